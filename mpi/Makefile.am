libraries += libwtime.la
libwtime_la_SOURCES = $(opal_public_sources) \
    mpi/wtime/mpi_wtick.c mpi/wtime/mpi_wtime.c mpi/wtime/names.h mpi/wtime/pmpi.c
libwtime_la_LIBADD = libopal.la
libwtime_la_LDFLAGS = $(library_flags)
if OS_WINDOWS
libwtime_la_LDFLAGS += -export-symbols-regex '^(wtime_|P?MPI_)' -Wc,-static-libgcc
endif

if ELF
# A Fortran program names only its MPI's binding, so --as-needed would drop libwtime.
keep_flags = -Wl,--no-as-needed,-rpath,$${libdir}
# A static MPI may hold its PMPI_Wtime in an object that the program needs; ours comes first.
static_flags = -Wl,-u,MPI_Wtime,-u,MPI_Wtick,-u,PMPI_Wtime,--allow-multiple-definition
endif
pkgconfig_DATA += wtime.pc
EXTRA_DIST += mpi/wtime.pc.in
wtime.pc: mpi/wtime.pc.in Makefile
	$(make_pc) $(srcdir)/mpi/wtime.pc.in > $@

if OS_DARWIN
libraries += libwtime_interpose.la
libwtime_interpose_la_SOURCES = mpi/wtime/interpose_darwin.c
libwtime_interpose_la_LIBADD = libwtime.la
libwtime_interpose_la_LDFLAGS = -rpath $(libtool_libdir) -avoid-version -shared \
    -Wl,-undefined,dynamic_lookup
endif

if BUILD_MPI
# The inside of the global clock, which the three libraries below each link in.
noinst_LTLIBRARIES += libmpi_sync.la
libmpi_sync_la_SOURCES = mpi/job/launcher.h mpi/job/library.h mpi/sync/line.c mpi/sync/line.h \
    mpi/sync/machine.h mpi/sync/model.c mpi/sync/model.h mpi/sync/sync.c mpi/sync/sync.h \
    mpi/sync/tree.c mpi/sync/tree.h mpi/job/messages.c mpi/job/messages.h
if OS_LINUX
libmpi_sync_la_SOURCES += mpi/sync/machine_linux.c
else
libmpi_sync_la_SOURCES += mpi/sync/machine_posix.c
endif

# Where $ORIGIN will find libwtime, it is hidden from libtool: otherwise `make install` would
# relink these libraries in the build tree.
over_mpi = libmpi_sync.la libopal.la $(MPI_LIBS) -lm
over_mpi_flags = $(library_flags) $(beside_libraries)
if BUILD_GLOBAL
over_mpi_flags += -Wl,.libs/libwtime.so
else
over_mpi += libwtime.la
endif

libraries += libwtime_mpi.la
include_HEADERS += mpi/wtime_mpi.h
pkgconfig_DATA += wtime-mpi.pc
libwtime_mpi_la_SOURCES = mpi/sync/public.c mpi/sync/public.h mpi/sync/start.c \
    mpi/measure/measure.c mpi/measure/plan.c mpi/measure/plan.h mpi/measure/regions.c
libwtime_mpi_la_LIBADD = libopal_statistics.la $(over_mpi)
EXTRA_libwtime_mpi_la_DEPENDENCIES = libwtime.la
libwtime_mpi_la_LDFLAGS = $(over_mpi_flags)
endif
EXTRA_DIST += mpi/wtime-mpi.pc.in
wtime-mpi.pc: mpi/wtime-mpi.pc.in Makefile
	$(make_pc) $(srcdir)/mpi/wtime-mpi.pc.in > $@

interpose_sources = mpi/interpose/forward.c mpi/interpose/forward.h mpi/interpose/init.c \
    mpi/interpose/interpose.h mpi/interpose/schedule.h mpi/job/join.c mpi/job/join.h
wrapper_inputs = $(srcdir)/mpi/interpose/wrappers.awk $(srcdir)/mpi/interpose/calls.table
EXTRA_DIST += mpi/interpose/wrappers.awk mpi/interpose/calls.table
CLEANFILES += mpi.i global_wrappers.c profile_wrappers.c
mpi.i: Makefile
	$(AM_V_GEN)$(CC) -E $(MPI_CFLAGS) $(CPPFLAGS) -include mpi.h -x c /dev/null -o $@
global_wrappers.c: mpi.i $(wrapper_inputs)
	$(AM_V_GEN)$(AWK) -v tool=global -f $(wrapper_inputs) mpi.i > $@.new && mv $@.new $@
profile_wrappers.c: mpi.i $(wrapper_inputs)
	$(AM_V_GEN)$(AWK) -v tool=profile -f $(wrapper_inputs) mpi.i > $@.new && mv $@.new $@

if BUILD_GLOBAL
libraries += libwtime_global.la
libwtime_global_la_SOURCES = $(interpose_sources) \
    mpi/global/attribute.c mpi/global/global.c mpi/global/hooks.h
nodist_libwtime_global_la_SOURCES = global_wrappers.c
libwtime_global_la_CFLAGS = $(AM_CFLAGS) -fexceptions
libwtime_global_la_LIBADD = $(over_mpi)
EXTRA_libwtime_global_la_DEPENDENCIES = libwtime.la
libwtime_global_la_LDFLAGS = $(over_mpi_flags) -shared
endif

if BUILD_PROFILE
libraries += libwtime_profile.la
libwtime_profile_la_SOURCES = $(interpose_sources) \
    mpi/profile/blame.c mpi/interpose/comm.c mpi/interpose/comm.h mpi/profile/fatal.c \
    mpi/profile/finish.c mpi/profile/hooks.h mpi/profile/leftovers.c mpi/profile/life.c \
    mpi/profile/part.c mpi/profile/persistent.c \
    mpi/profile/record.c mpi/profile/state.h mpi/profile/timeline.c \
    mpi/profile/timer.c mpi/interpose/traffic.c mpi/interpose/traffic.h mpi/profile/waits.c \
    mpi/profile/waits.h opal/site/modules.c opal/site/modules.h opal/text/writer.c opal/text/writer.h
nodist_libwtime_profile_la_SOURCES = profile_wrappers.c
libwtime_profile_la_CFLAGS = $(AM_CFLAGS) -fexceptions
libwtime_profile_la_LIBADD = libmpi_profile.la libopal_result.la $(over_mpi)
EXTRA_libwtime_profile_la_DEPENDENCIES = libwtime.la
libwtime_profile_la_LDFLAGS = $(over_mpi_flags) -shared
endif

if BUILD_COMMAND
# Merging and summarising profiles, for the profiler and for `wtime report`.
noinst_LTLIBRARIES += libmpi_profile.la
libmpi_profile_la_SOURCES = tools/analysis/finding.c mpi/job/limits.h tools/analysis/merge.c \
    tools/analysis/merge.h tools/analysis/pairs.c tools/analysis/places.c tools/report/summary.c \
    tools/report/summary.h

commands += wtime
wtime_SOURCES = tools/report/bench_table.c tools/report/bench_table.h \
    tools/command/command.c tools/command/command.h \
    tools/command/compare.c tools/command/compare.h tools/analysis/comparison.c tools/command/compare_sides.c \
    tools/command/info.c tools/command/info.h tools/command/info_clocks.c \
    tools/command/launch.c tools/command/launch.h tools/command/main.c \
    tools/report/page.c tools/report/page.h tools/report/page_bench.c tools/report/page_profile.c \
    tools/command/profile.c tools/command/progress.c tools/command/progress.h tools/command/report.c tools/command/run.c
if ELF
wtime_SOURCES += tools/command/preload_elf.c
else
wtime_SOURCES += tools/command/preload_darwin.c
endif
wtime_LDADD = libwtime.la libmpi_profile.la libopal_result.la libopal_statistics.la libopal.la
if BUILD_MPI
wtime_SOURCES += mpi/bench/bench.c mpi/bench/bench.h mpi/bench/data.c \
    mpi/bench/memory.c mpi/bench/collectives.c mpi/bench/options.c \
    mpi/bench/row.c mpi/bench/job.c mpi/bench/job.h
wtime_LDADD += libwtime_mpi.la libmpi_sync.la $(MPI_LIBS)
endif
wtime_LDFLAGS = $(beside_command)
endif
