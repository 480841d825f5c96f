include_HEADERS += opal/wtime.h opal/wtime.hpp opal/wtime.f90

# Needs only the C library and holds no shared state, so every library and the command link their
# own hidden copy of what they use.
noinst_LTLIBRARIES += libopal.la
libopal_la_SOURCES = \
    opal/base/arithmetic.c opal/base/arithmetic.h opal/base/compiler.h opal/base/hash.h opal/base/relaxed.h \
    opal/clock/reading.h opal/clock/counter.h opal/clock/counter_aarch64.h opal/clock/counter_none.h \
    opal/clock/counter_x86_64.h opal/clock/epoch.c opal/clock/epoch.h opal/clock/fast.c \
    opal/clock/fast.h opal/clock/setting.c opal/clock/source.h opal/clock/step.c \
    opal/clock/step.h opal/clock/system.h \
    opal/base/map.c opal/base/map.h \
    opal/process/hooks.h opal/process/pool.c opal/process/pool.h opal/process/symbol.h \
    opal/region/line.h opal/region/summary.c opal/region/summary.h opal/region/summary_table.c opal/region/tree.h \
    opal/text/escape.c opal/text/escape.h opal/text/table.c opal/text/table.h \
    opal/text/units.c opal/text/units.h

# Apart, because it needs libm.
noinst_LTLIBRARIES += libopal_statistics.la
libopal_statistics_la_SOURCES = opal/statistics/statistics.c opal/statistics/statistics.h
libopal_statistics_la_LIBADD = -lm

# The state of the process and the public functions: in libwtime alone.
opal_public_sources = \
    opal/base/error.c opal/clock/clock.c opal/clock/clock.h \
    opal/process/runtime.c opal/process/runtime.h \
    opal/region/handle.c opal/region/region.c opal/region/report.c \
    opal/usage/cpu.h opal/usage/rusage.h opal/usage/usage.c

if CLOCK_POSIX
libopal_la_SOURCES += opal/clock/system_posix.c
endif
if CLOCK_GETTIMEOFDAY
libopal_la_SOURCES += opal/clock/system_gettimeofday.c
endif
if CLOCK_DARWIN
libopal_la_SOURCES += opal/clock/system_darwin.c
endif
if CLOCK_WINDOWS
libopal_la_SOURCES += opal/clock/system_windows.c
endif
if SOURCE_LINUX
libopal_la_SOURCES += opal/clock/source_linux.c
else
libopal_la_SOURCES += opal/clock/source_none.c
endif
if OS_WINDOWS
libopal_la_SOURCES += opal/process/hooks_windows.c
else
libopal_la_SOURCES += opal/process/hooks_posix.c
endif
if ELF
libopal_la_SOURCES += opal/process/symbol_dlsym.c
else
libopal_la_SOURCES += opal/process/symbol_none.c
endif

if CPU_TIME_RUSAGE
opal_public_sources += opal/usage/process_rusage.c opal/usage/thread_rusage.c
endif
if CPU_TIME_PROCESS_RUSAGE
opal_public_sources += opal/usage/process_rusage.c opal/usage/thread_none.c
endif
if CPU_TIME_DARWIN
opal_public_sources += opal/usage/process_rusage.c opal/usage/thread_darwin.c
endif
if CPU_TIME_WINDOWS
opal_public_sources += opal/usage/windows.c
endif
if CPU_TIME_TIMES
opal_public_sources += opal/usage/process_times.c opal/usage/thread_none.c
endif

# Apart, because it needs POSIX.
if BUILD_COMMAND
noinst_LTLIBRARIES += libopal_files.la
endif
libopal_files_la_SOURCES = opal/text/output.c opal/text/output.h opal/text/parse.c opal/text/parse.h \
    opal/text/writer.c opal/text/writer.h

# The Python package. It is laid out in .libs just as it is installed in $(libdir).
python_package = wtime-python/wtime
EXTRA_DIST += opal/python/__init__.py
if BUILD_PYTHON
noinst_LTLIBRARIES += native.la
python_files = .libs/$(python_package)/__init__.py
install_python = $(MKDIR_P) "$(DESTDIR)$(libdir)/$(python_package)" && \
    $(INSTALL_DATA) $(python_files) .libs/$(python_package)/_native.abi3.so \
    "$(DESTDIR)$(libdir)/$(python_package)"
endif
native_la_LIBTOOLFLAGS = $(compile_once)
native_la_SOURCES = opal/python/native.c
native_la_CPPFLAGS = -I$(srcdir)/opal $(PYTHON_CFLAGS)
native_la_LDFLAGS = $(module_flags)
EXTRA_native_la_DEPENDENCIES = libwtime.la

.libs/$(python_package)/__init__.py: opal/python/__init__.py native.la
	$(AM_V_GEN)rm -rf $(@D) && $(MKDIR_P) $(@D) && cp .libs/native.so $(@D)/_native.abi3.so && \
	    cat $(srcdir)/opal/python/__init__.py > $@
