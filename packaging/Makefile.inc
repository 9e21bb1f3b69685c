## What other build systems need to find libpar, and the Debian package.
dist_man_MANS = packaging/libpar.7
EXTRA_DIST += packaging/debian packaging/libpar.pc.in packaging/libpar-config.cmake.in \
    packaging/libpar-config-version.cmake.in

## These are filled in when installing, since 'make install prefix=P' may move libdir.
FILL_IN = sed -e 's|[@]libdir@|$(libdir)|g' -e 's|[@]VERSION@|$(VERSION)|g'
PACKAGE_FILES = pkgconfig/libpar.pc cmake/libpar/libpar-config.cmake cmake/libpar/libpar-config-version.cmake

install-data-local:
	umask 022 && for file in $(PACKAGE_FILES); do \
	    $(MKDIR_P) "$(DESTDIR)$(libdir)/$${file%/*}" && \
	    $(FILL_IN) "$(srcdir)/packaging/$${file##*/}.in" >"$(DESTDIR)$(libdir)/$$file" || exit; \
	done

uninstall-local:
	for file in $(PACKAGE_FILES); do rm -f "$(DESTDIR)$(libdir)/$$file"; done

.PHONY: deb
deb: distdir
	cp -r $(srcdir)/packaging/debian $(distdir)/debian
	cd $(distdir) && env -u MAKEFLAGS dpkg-buildpackage --build=binary --no-sign
	rm -rf $(distdir)

CLEANFILES += libpar*.deb libpar_*.buildinfo libpar_*.changes
