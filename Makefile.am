# One Makefile builds everything. Each folder lists its own files in its Makefile.inc.

ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_srcdir)/plugin -I$(top_builddir)/plugin \
    $(PLUGIN_DEPS_CFLAGS)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = -std=gnu++17 -fno-rtti -isystem $(GCC_PLUGIN_DIR)/include $(WARNINGS)
AM_YFLAGS = -d -Wno-yacc
AM_LIBTOOLFLAGS = --tag=disable-static

# Both land in .libs/, where the uninstalled plugin finds the runtime beside itself.
lib_LTLIBRARIES = libparrt.la libpar.la
noinst_LTLIBRARIES = libfootprint.la libcore.la

# The evaluator of guards, for the plugin and the runtime alike.
libfootprint_la_SOURCES =

# The C side of the plugin, which the unit tests link too. It has no flags of its own, so that the
# files made by flex and bison keep their plain names.
libcore_la_SOURCES =
libcore_la_LIBADD = libfootprint.la $(PLUGIN_DEPS_LIBS) -lm

libpar_la_SOURCES =
nodist_EXTRA_libpar_la_SOURCES = link-as-c++.cc
libpar_la_LIBADD = libcore.la
libpar_la_LDFLAGS = -module -avoid-version -shared -Wl,--version-script=$(srcdir)/plugin/exports.map
EXTRA_libpar_la_DEPENDENCIES = plugin/exports.map

libparrt_la_SOURCES =
libparrt_la_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)
libparrt_la_CFLAGS = $(AM_CFLAGS) -pthread
libparrt_la_LIBTOOLFLAGS =
libparrt_la_LIBADD = libfootprint.la
libparrt_la_LDFLAGS = -version-info 1:0:0

# A unit test is one program, built from the source of the same name.
check_PROGRAMS =
LDADD = libcore.la $(CHECK_LIBS)

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README NEWS LICENSE bootstrap doc plugin/exports.map setup.cfg .clang-format .clang-tidy .ci/run

include footprint/Makefile.inc
include runtime/Makefile.inc
include plugin/Makefile.inc
include plugin/ir/Makefile.inc
include plugin/graph/Makefile.inc
include plugin/rules/Makefile.inc
include plugin/plan/Makefile.inc
include plugin/emit/Makefile.inc
include plugin/nests/Makefile.inc
include plugin/profile/Makefile.inc
include plugin/report/Makefile.inc
include plugin/summary/Makefile.inc
include plugin/mining/Makefile.inc
include plugin/gcc/Makefile.inc
include timers/Makefile.inc
include tools/report/Makefile.inc
include testsuite/unit/Makefile.inc
include testsuite/Makefile.inc
include packaging/Makefile.inc

SOURCE_FOLDERS = abi footprint plugin runtime support timers tools

# Headers and tests need no listing.
dist-hook:
	cd $(srcdir) && find $(SOURCE_FOLDERS) testsuite -type f \( -name '*.h' -o -name '*.def' -o -path 'testsuite/*' \
	    \( -name '*.c' -o -name '*.cc' -o -name '*.f90' -o -name '*.py' -o -name '*.txt' \) \) \
	    -exec cp -np --parents -t $(abspath $(distdir)) {} +

# 'make lint' is all of the checks below; each also works alone.
# With its default limit on paths, the analyser takes ten times as long.
TIDY = xargs -r -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(DEFS) -I. $(AM_CPPFLAGS) \
    -Xclang -analyzer-config -Xclang max-nodes=20000
FIND_CODE = find $(addprefix $(srcdir)/,$(SOURCE_FOLDERS) testsuite)

.PHONY: lint lint-format lint-tidy lint-scripts
lint: lint-format lint-scripts lint-tidy

lint-format:
	$(FIND_CODE) -name '*.[ch]' -o -name '*.cc' | xargs clang-format --dry-run -Werror

# A twin differs from its workload by a few lines, and needs OpenMP's headers.
lint-tidy: $(BUILT_SOURCES)
	$(FIND_CODE) -name '*.c' ! -name '*.omp.c' | $(TIDY) $(AM_CFLAGS)
	$(FIND_CODE) -name '*.cc' | $(TIDY) $(AM_CXXFLAGS)

lint-scripts:
	cd $(srcdir) && shellcheck bootstrap .ci/run && flake8 testsuite && \
	    mypy --cache-dir=$(abs_builddir)/.mypy_cache testsuite

# Only an installation for the whole system may write outside its prefix. There the loader's cache
# lets -fplugin=libpar.so find the plugin, and a link in GCC's own folder does so for -fplugin=libpar.
IS_SYSTEM_INSTALL = test -z "$(DESTDIR)" && case "$(prefix)" in /usr | /usr/ | /usr/local | /usr/local/) ;; \
    *) false ;; esac

## Without its .la files libtool cannot uninstall, so the second hook does.
install-exec-hook:
	cd "$(DESTDIR)$(libdir)" && rm -f $(lib_LTLIBRARIES)
	if $(IS_SYSTEM_INSTALL); then \
	    $(LN_S) -f "$(libdir)/libpar.so" "$(GCC_PLUGIN_DIR)/libpar.so" && /sbin/ldconfig; \
	fi

uninstall-hook:
	for name in $(lib_LTLIBRARIES:.la=); do \
	    rm -f "$(DESTDIR)$(libdir)/$$name".a "$(DESTDIR)$(libdir)/$$name".so* || exit; \
	done
	if $(IS_SYSTEM_INSTALL); then rm -f "$(GCC_PLUGIN_DIR)/libpar.so" && /sbin/ldconfig; fi
