## One line for each source:  libcore_la_SOURCES += plugin/rules/NAME.c
## A .y or .l file is listed likewise; add the header of a .y file to BUILT_SOURCES.
libcore_la_SOURCES += plugin/rules/check.c
libcore_la_SOURCES += plugin/rules/facts.c
libcore_la_SOURCES += plugin/rules/lexer.l
libcore_la_SOURCES += plugin/rules/match.c
libcore_la_SOURCES += plugin/rules/nodes.c
libcore_la_SOURCES += plugin/rules/order.c
libcore_la_SOURCES += plugin/rules/parser.y
libcore_la_SOURCES += plugin/rules/proposal.c
libcore_la_SOURCES += plugin/rules/reach.c
libcore_la_SOURCES += plugin/rules/syntax.c
libcore_la_SOURCES += plugin/rules/verbs.c
BUILT_SOURCES += plugin/rules/parser.h

## The built-in patterns, as the bytes of an array.
BUILT_SOURCES += plugin/rules/patterns.inc
CLEANFILES += plugin/rules/patterns.inc
EXTRA_DIST += patterns.def
plugin/rules/patterns.inc: patterns.def
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -td1 $< | sed 's/[0-9][0-9]*/&,/g' >$@
libcore_la_SOURCES += plugin/rules/early.c
libcore_la_SOURCES += plugin/rules/files.c
libcore_la_SOURCES += plugin/rules/actions/aggregate.c
libcore_la_SOURCES += plugin/graph/declared.c
libcore_la_SOURCES += plugin/rules/actions/declare.c
libcore_la_SOURCES += plugin/rules/actions/hooks.c
libcore_la_SOURCES += plugin/rules/actions/private.c
libcore_la_SOURCES += plugin/rules/actions/reduction.c
libcore_la_SOURCES += plugin/rules/actions/variables.c
libcore_la_SOURCES += plugin/rules/actions/places.c
libcore_la_SOURCES += plugin/rules/actions/specialise.c
libcore_la_SOURCES += plugin/rules/actions/support.c
libcore_la_SOURCES += plugin/rules/actions/timer.c
libcore_la_SOURCES += plugin/rules/checkpoint/changes.c
libcore_la_SOURCES += plugin/rules/checkpoint/checkpoint.c
libcore_la_SOURCES += plugin/rules/checkpoint/state.c
libcore_la_SOURCES += plugin/rules/remote/batches.c
libcore_la_SOURCES += plugin/rules/remote/manners.c
libcore_la_SOURCES += plugin/rules/remote/route.c
libcore_la_SOURCES += plugin/rules/remote/scout.c
libcore_la_SOURCES += plugin/rules/remote/slice.c

## The plugin looks for these in a folder beside itself, in the build tree too.
rulesdir = $(libdir)/libpar
dist_rules_DATA = plugin/rules/shipped/checkpoint.rules plugin/rules/shipped/hiredis.rules \
    plugin/rules/shipped/timers.rules
noinst_DATA = plugin/rules/shipped.stamp
CLEANFILES += plugin/rules/shipped.stamp
plugin/rules/shipped.stamp: $(dist_rules_DATA)
	$(AM_V_GEN)$(MKDIR_P) .libs/libpar $(@D) && cp -f $^ .libs/libpar && touch $@

include support/Makefile.inc
