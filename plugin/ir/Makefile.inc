## One line for each source:  libcore_la_SOURCES += plugin/ir/NAME.c
libcore_la_SOURCES += plugin/ir/arena.c
libcore_la_SOURCES += plugin/ir/query.c
libcore_la_SOURCES += plugin/ir/draft.c
libcore_la_SOURCES += plugin/ir/draft_flow.c
libcore_la_SOURCES += plugin/ir/draft_stmts.c
