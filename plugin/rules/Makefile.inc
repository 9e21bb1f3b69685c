## One line for each source:  libcore_la_SOURCES += plugin/rules/NAME.c
## A .y or .l file is listed likewise; add the header of a .y file to BUILT_SOURCES.
