## One line for each source:  libpar_la_SOURCES += plugin/gcc/NAME.cc
