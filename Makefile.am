ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/opal -I$(srcdir)/mpi $(JSONC_CFLAGS) $(HWLOC_CFLAGS) \
    $(LIBDW_CFLAGS) $(PAPI_CFLAGS)
# Only for what needs mpi.h: an MPI's include folder may hold other packages' headers.
with_mpi_flags = $(AM_CPPFLAGS) $(MPI_CFLAGS)
AM_CFLAGS = -std=c23 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
    -fvisibility=hidden $(platform_cflags)

# libtool compiles each file twice unless it is told that no static library needs it.
compile_once = --tag=disable-static

library_flags = -rpath $(libtool_libdir) -version-info $(LIBRARY_VERSION) -no-undefined
if ELF
platform_cflags = -fno-plt
# Thread-exit and fork handlers point into the libraries, so dlclose must leave them loaded.
library_flags += -Wl,-z,nodelete
beside_libraries = -Wl,-rpath,'$$ORIGIN'
beside_command = -Wl,-rpath,'$$ORIGIN/../lib:$$ORIGIN'
above_part = -Wl,-rpath,'$$ORIGIN/../..'
endif

# libwtime is hidden from libtool, or else `make install` would relink its users in the build tree.
over_libwtime = -shared -Wl,--gc-sections -Wl,.libs/libwtime.so
# For what is loaded with dlopen, from two folders below libwtime.
module_flags = -module -avoid-version -rpath $(libtool_libdir) -Wl,-z,nodelete $(above_part) \
    $(over_libwtime)

# What is in these two lists is installed by install-exec-local, below.
libraries =
commands =
noinst_LTLIBRARIES = $(libraries)
noinst_PROGRAMS = $(commands)

include_HEADERS =
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA =
BUILT_SOURCES =
CLEANFILES = $(pkgconfig_DATA) $(BUILT_SOURCES)
EXTRA_DIST = quickstart .clang-format .clang-tidy

include opal/Makefile.am
include mpi/Makefile.am
include mpi/parts.am
include tools/Makefile.am
include docs/Makefile.am
include test/Makefile.am

all-local: all-parts $(python_files)

# libtool installs into a scratch folder, because it splits a destination at spaces. Its .la files,
# and its advice about that folder, are left behind.
install-exec-local: $(libraries) $(commands) all-parts $(python_files)
	$(MKDIR_P) "$(DESTDIR)$(libdir)" "$(DESTDIR)$(bindir)"
	set -e; stage=`mktemp -d`; trap 'rm -rf "$$stage"' EXIT; \
	lib="$$stage$(libtool_libdir)"; $(MKDIR_P) "$$lib" "$$lib/../bin"; \
	install="$(LIBTOOL) --silent --mode=install $(INSTALL) $(INSTALL_STRIP_FLAG)"; \
	{ $$install $(libraries) "$$lib" && \
	    { test -z "$(commands)" || $$install $(commands) "$$lib/../bin"; }; } >"$$stage/log" 2>&1 || \
	    { cat "$$stage/log"; exit 1; }; \
	rm "$$lib"/*.la; mv -f "$$lib"/* "$(DESTDIR)$(libdir)"; \
	for file in "$$lib"/../bin/*; do test ! -f "$$file" || mv -f "$$file" "$(DESTDIR)$(bindir)"; done
	$(install_parts)
	$(install_python)

uninstall-local:
	rm -rf "$(DESTDIR)$(libdir)/wtime-mpi" "$(DESTDIR)$(libdir)/libwtime_mpi.a" \
	    "$(DESTDIR)$(libdir)/wtime-python"
	for name in $(libraries:.la=); do \
	    rm -f "$(DESTDIR)$(libdir)/$$name".* "$(DESTDIR)$(bindir)/$$name"-*.dll; done
	for name in $(commands); do rm -f "$(DESTDIR)$(bindir)/$$name"; done

# pkg-config wants a backslash before each space in a path.
make_pc = $(AM_V_GEN)$(SED) -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
    -e 's|@includedir[@]|$(includedir)|' -e '/^[a-z_]*=/s| |\\ |g' \
    -e 's|@VERSION[@]|$(VERSION)|' -e 's|@LIBS[@]|$(LIBS)|' \
    -e 's|@keep_flags[@]|$(keep_flags)|' -e 's|@static_flags[@]|$(static_flags)|'
