libraries += libwtime.la
libwtime_la_SOURCES = $(opal_public_sources) \
    mpi/wtime/foreign.c mpi/wtime/foreign.h mpi/wtime/mpi_wtick.c mpi/wtime/mpi_wtime.c mpi/wtime/names.h mpi/wtime/pmpi.c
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

# What can be known of a job without MPI.
if !OS_WINDOWS
noinst_LTLIBRARIES += libjob.la libcause.la
endif
libjob_la_LIBTOOLFLAGS = $(compile_once)
libjob_la_SOURCES = mpi/job/facts.c mpi/job/facts.h mpi/job/file_name.c mpi/job/file_name.h \
    mpi/job/launcher.c mpi/job/launcher.h mpi/job/limits.h mpi/job/machine.h \
    mpi/job/stack_kinds.h mpi/job/trace.h
if OS_LINUX
libjob_la_SOURCES += mpi/job/machine_linux.c
else
libjob_la_SOURCES += mpi/job/machine_posix.c
endif

# Who waited for whom: in the ranks at the end of a job, and in the command for one that was killed.
libcause_la_LIBTOOLFLAGS = $(compile_once)
libcause_la_SOURCES = mpi/cause/analysis.c mpi/cause/analysis.h mpi/cause/chains.c \
    mpi/cause/chains.h mpi/cause/company.h mpi/cause/doubts.c mpi/cause/doubts.h \
    mpi/cause/history.c mpi/cause/history.h mpi/cause/instants.h mpi/cause/lane.h mpi/cause/list.c \
    mpi/cause/list.h mpi/cause/log.c mpi/cause/log.h mpi/cause/moment.c mpi/cause/moment.h \
    mpi/cause/peers.c mpi/cause/peers.h mpi/cause/tally.c mpi/cause/tally.h mpi/cause/teams.c \
    mpi/cause/teams.h mpi/cause/work.c mpi/cause/work.h

generate_calls = $(AWK) -f $(srcdir)/mpi/interpose/wrappers.awk \
    -v tool=`echo $@ | $(SED) 's/_.*//'` -v output=`echo $@ | $(SED) 's/.*_//; s/\.c//'` \
    $(srcdir)/mpi/interpose/calls.table
generated_calls = run_entries.c global_entries.c profile_entries.c global_wrappers.c profile_wrappers.c
$(generated_calls): mpi/interpose/wrappers.awk mpi/interpose/calls.table
	$(AM_V_GEN)$(generate_calls) > $@.new && mv $@.new $@
EXTRA_DIST += mpi/interpose/wrappers.awk mpi/interpose/calls.table
CLEANFILES += $(generated_calls)

# The fronts, which serve every MPI by loading its part.
if BUILD_FRONTS
front_flags = $(library_flags) $(beside_libraries) $(over_libwtime)
# Link-time optimisation does not see what the entries' assembly code defines and uses.
front_cflags = $(AM_CFLAGS) -fno-lto

noinst_LTLIBRARIES += libfront_load.la libfront.la
libfront_load_la_SOURCES = mpi/front/abi.c mpi/front/abi.h mpi/front/load.c mpi/front/load.h \
    mpi/front/lookup.c mpi/front/lookup.h mpi/front/objects.c mpi/front/objects.h \
    mpi/front/part.h mpi/front/tool.h mpi/job/say.c mpi/job/say.h
libfront_load_la_LIBADD = libjob.la libopal.la
libfront_la_SOURCES = mpi/front/attribute.c mpi/front/attribute.h mpi/front/bind.c mpi/front/bind.h \
    mpi/front/entries.h mpi/front/exec.c mpi/front/executable.c mpi/front/executable.h \
    mpi/front/jump_aarch64.h mpi/front/jump_x86_64.h mpi/front/slots.c mpi/front/slots.h \
    mpi/front/spellings.c mpi/front/spellings.h mpi/front/unseen.c mpi/front/weak.c mpi/front/weak.h
libfront_la_CFLAGS = $(front_cflags)
libfront_la_LIBADD = libfront_load.la

libraries += libwtime_run.la libwtime_global.la libwtime_profile.la libwtime_mpi.la
libwtime_run_la_SOURCES = mpi/front/tool_run.c
nodist_libwtime_run_la_SOURCES = run_entries.c
libwtime_run_la_CFLAGS = $(front_cflags)
libwtime_run_la_LIBADD = libfront.la
libwtime_run_la_LDFLAGS = $(front_flags)
EXTRA_libwtime_run_la_DEPENDENCIES = libwtime.la

libwtime_global_la_SOURCES = mpi/front/tool_global.c
nodist_libwtime_global_la_SOURCES = global_entries.c
libwtime_global_la_CFLAGS = $(front_cflags)
libwtime_global_la_LIBADD = libfront.la
libwtime_global_la_LDFLAGS = $(front_flags)
EXTRA_libwtime_global_la_DEPENDENCIES = libwtime.la

libwtime_profile_la_SOURCES = mpi/front/signals.c mpi/front/tool_profile.c mpi/front/unloading.c
nodist_libwtime_profile_la_SOURCES = profile_entries.c
libwtime_profile_la_CFLAGS = $(front_cflags)
libwtime_profile_la_LIBADD = libfront.la
libwtime_profile_la_LDFLAGS = $(front_flags)
EXTRA_libwtime_profile_la_DEPENDENCIES = libwtime.la

libwtime_mpi_la_SOURCES = mpi/front/tool_mpi.c mpi/front/any_mpi/mpi.h mpi/sync/line.c
libwtime_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/mpi/front/any_mpi
libwtime_mpi_la_LIBADD = libfront_load.la -lm
libwtime_mpi_la_LDFLAGS = $(front_flags)
EXTRA_libwtime_mpi_la_DEPENDENCIES = libwtime.la
else
# Without fronts, libwtime_mpi is the real thing, for one MPI.
if BUILD_MPI
libraries += libwtime_mpi.la
libwtime_mpi_la_SOURCES =
libwtime_mpi_la_LIBADD = libmeasure.la libwtime.la $(MPI_LIBS)
libwtime_mpi_la_LDFLAGS = $(library_flags)
endif
endif

if BUILD_MPI
include_HEADERS += mpi/wtime_mpi.h
pkgconfig_DATA += wtime-mpi.pc
endif
EXTRA_DIST += mpi/wtime-mpi.pc.in
wtime-mpi.pc: mpi/wtime-mpi.pc.in Makefile
	$(make_pc) $(srcdir)/mpi/wtime-mpi.pc.in > $@
