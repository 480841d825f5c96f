# C tests print TAP through test/support/tap.h, shell tests through test/support/tap.sh.
# EMULATOR runs the programs of a cross build: make check EMULATOR=wine
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/config/tap-driver.sh
LOG_COMPILER = $(EMULATOR)
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = $(SHELL)
if !OS_WINDOWS
# Real executables, not libtool's wrapper scripts.
no_wrapper = -no-install
endif

# The defaults are those of the tests; the products set their own.
LDADD = libwtime.la libopal.la -lm
AM_LDFLAGS = $(no_wrapper) -pthread

TESTS = $(c_tests) $(shell_tests)
check_PROGRAMS = $(c_tests) $(mpi_programs) $(tool_programs)
EXTRA_PROGRAMS = $(benchmarks)
CLEANFILES += $(benchmarks)
EXTRA_DIST += $(all_shell_tests) test/samples test/support

c_tests = test/opal/base/arithmetic test/opal/clock/faults test/opal/clock/real \
    test/opal/region/region test/opal/statistics/statistics test/opal/text/text \
    test/opal/usage/usage test/mpi/wtime/interposed test/mpi/wtime/interposed_static

test_opal_clock_faults_SOURCES = test/opal/clock/faults.c test/opal/clock/injected_counter.h \
    opal/clock/epoch.c opal/clock/fast.c opal/clock/setting.c
test_opal_clock_faults_CPPFLAGS = $(AM_CPPFLAGS) \
    -DOPAL_INJECTED_COUNTER='"test/opal/clock/injected_counter.h"'
test_opal_clock_faults_LDADD =

test_opal_statistics_statistics_LDADD = libopal_statistics.la
test_opal_text_text_SOURCES = test/opal/text/text.c opal/text/parse.c
test_opal_text_text_CPPFLAGS = $(AM_CPPFLAGS)

test_mpi_wtime_interposed_static_SOURCES = test/mpi/wtime/interposed.c
test_mpi_wtime_interposed_static_LDFLAGS = $(AM_LDFLAGS) -static

if CPU_TIME_RUSAGE
c_tests += test/opal/usage/rusage
endif
if !OS_WINDOWS
c_tests += test/opal/clock/interrupted
endif

if BUILD_COMMAND
tool_programs = test/tools/rewrite
c_tests += test/mpi/cause/programs test/mpi/profile/schedule test/tools/deadlock test/tools/names \
    test/tools/suspects
endif
if BUILD_PROFILE
c_tests += test/mpi/profile/spin
endif
test_mpi_cause_programs_LDADD = libcause.la libopal.la -lm
test_tools_rewrite_LDADD = libtools.la libjob.la $(LDADD)
test_tools_deadlock_LDADD = $(test_tools_rewrite_LDADD)
test_tools_suspects_SOURCES = test/tools/suspects.c mpi/bench/health/rounds.c
test_tools_suspects_CPPFLAGS = $(AM_CPPFLAGS)
test_tools_suspects_LDADD = libtools.la libjob.la libopal_statistics.la $(LDADD)
test_tools_names_LDADD = $(test_tools_rewrite_LDADD)

if BUILD_FRONTS
c_tests += test/mpi/job/roll test/mpi/front/jumps test/opal/site/unwind
endif
test_opal_site_unwind_SOURCES = test/opal/site/unwind.c opal/site/modules.c opal/site/rule.c \
    opal/site/unwind.c
test_opal_site_unwind_CPPFLAGS = $(AM_CPPFLAGS)
test_mpi_job_roll_SOURCES = test/mpi/job/roll.c mpi/job/board.c mpi/job/roll.c
test_mpi_job_roll_CPPFLAGS = $(AM_CPPFLAGS)

# Other systems' back ends, on made-up readings.
if OS_LINUX
c_tests += test/opal/ports/apple test/opal/ports/win32 test/opal/ports/fallbacks
endif
test_opal_ports_apple_SOURCES = test/opal/ports/apple.c test/opal/ports/darwin/mach/mach.h \
    test/opal/ports/darwin/mach/mach_time.h \
    opal/base/arithmetic.c opal/clock/system_darwin.c opal/usage/thread_darwin.c
test_opal_ports_apple_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/test/opal/ports/darwin
test_opal_ports_apple_LDADD =
test_opal_ports_win32_SOURCES = test/opal/ports/win32.c test/opal/ports/windows/windows.h \
    opal/base/arithmetic.c opal/clock/system_windows.c opal/usage/windows.c
test_opal_ports_win32_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/test/opal/ports/windows
test_opal_ports_win32_LDADD =
test_opal_ports_fallbacks_SOURCES = test/opal/ports/fallbacks.c \
    opal/base/arithmetic.c opal/clock/system_gettimeofday.c opal/usage/process_times.c
test_opal_ports_fallbacks_CPPFLAGS = $(AM_CPPFLAGS) \
    -Dgettimeofday=made_up_gettimeofday -Dtimes=made_up_times
test_opal_ports_fallbacks_LDADD =

# Programs that the shell tests start on several ranks.
with_mpi = libwtime.la libwtime_mpi.la $(MPI_LIBS) -lm
if BUILD_MPI
c_tests += test/mpi/sync/simulation test/mpi/measure/passes
mpi_programs = test/mpi/measure/ranks test/mpi/sync/pace test/mpi/sync/ranks
endif
if BUILD_JOB
c_tests += test/mpi/bench/extent
endif
test_mpi_bench_extent_CPPFLAGS = $(with_mpi_flags)
test_mpi_bench_extent_LDADD = libbench.la libwtime.la $(MPI_LIBS)
test_mpi_measure_passes_CPPFLAGS = $(with_mpi_flags)
test_mpi_measure_passes_LDADD = libmeasure.la libwtime.la $(MPI_LIBS)
test_mpi_sync_simulation_CPPFLAGS = $(with_mpi_flags)
test_mpi_sync_simulation_LDADD = libsync.la libjob.la $(LDADD) $(MPI_LIBS)
test_mpi_measure_ranks_CPPFLAGS = $(with_mpi_flags)
test_mpi_measure_ranks_LDADD = $(with_mpi)
test_mpi_sync_pace_CPPFLAGS = $(with_mpi_flags)
test_mpi_sync_pace_LDADD = $(with_mpi)
test_mpi_sync_ranks_CPPFLAGS = $(with_mpi_flags)
test_mpi_sync_ranks_LDADD = $(with_mpi)
$(test_mpi_sync_simulation_OBJECTS) $(test_mpi_measure_ranks_OBJECTS) \
    $(test_mpi_bench_extent_OBJECTS) $(test_mpi_measure_passes_OBJECTS) \
    $(test_mpi_sync_pace_OBJECTS) $(test_mpi_sync_ranks_OBJECTS): Makefile

# These run programs of the build machine, so a cross build leaves them out: shell_tests=
shell_tests = $(all_shell_tests)
all_shell_tests = \
    test/mpi/truth/patterns.sh test/mpi/truth/real.sh test/mpi/profile/harmless.sh \
    test/mpi/profile/hanging.sh test/mpi/profile/code.sh test/mpi/profile/sites.sh \
    test/mpi/job/joining.sh test/mpi/job/slurm.sh test/docs/examples.sh test/mpi/front/mpis.sh \
    test/mpi/profile/reporting.sh test/install/install.sh test/opal/text/locale.sh \
    test/tools/compare_profiles.sh test/mpi/profile/timeline.sh \
    test/tools/browser.sh test/tools/report.sh test/opal/region/guard.sh test/opal/python/python.sh \
    test/mpi/global/global.sh test/mpi/sync/hosts.sh test/mpi/sync/sync.sh \
    test/mpi/measure/measure.sh test/mpi/bench/bench.sh test/mpi/bench/bench_checks.sh \
    test/mpi/bench/families.sh test/mpi/bench/health.sh test/mpi/bench/tune.sh \
    test/mpi/profile/counting.sh test/mpi/profile/ending.sh test/mpi/profile/waiting.sh \
    test/mpi/front/front.sh test/mpi/interpose/table.sh \
    test/tools/compare.sh test/tools/info.sh test/tools/run.sh test/layout.sh \
    test/mpi/wtime/applications.sh test/mpi/wtime/bindings.sh test/mpi/wtime/exports.sh \
    test/mpi/wtime/linking.sh test/mpi/profile/crowded.sh
# What runs under AddressSanitizer and UBSan.
sanitized_shell_tests = test/mpi/truth/patterns.sh test/mpi/profile/harmless.sh \
    test/mpi/profile/hanging.sh test/mpi/profile/code.sh test/mpi/profile/sites.sh \
    test/mpi/job/joining.sh test/mpi/global/global.sh test/mpi/sync/hosts.sh test/mpi/sync/sync.sh \
    test/mpi/measure/measure.sh test/mpi/profile/counting.sh test/mpi/profile/ending.sh \
    test/mpi/profile/waiting.sh test/mpi/bench/bench.sh test/tools/report.sh test/tools/compare.sh \
    test/mpi/bench/families.sh test/tools/info.sh test/mpi/wtime/exports.sh test/mpi/wtime/linking.sh \
    test/opal/region/guard.sh test/tools/compare_profiles.sh test/mpi/profile/timeline.sh

# What the shell tests compile for themselves.
EXTRA_DIST += test/mpi/bench/latency.c test/mpi/bench/favour.c test/mpi/bench/ordered.c \
    test/mpi/bench/planted.c test/mpi/cause/made_up.h test/mpi/front/by_handle.c \
    test/mpi/front/objects.c test/mpi/global/drifting.c test/mpi/global/ranks.F90 \
    test/mpi/global/ranks.c test/mpi/job/stepped.sh test/mpi/job/steps.c test/mpi/profile/code.c \
    test/mpi/profile/code.f90 test/mpi/profile/code.py test/mpi/profile/counting.F90 \
    test/mpi/profile/counting.c test/mpi/profile/counting.py test/mpi/profile/ending.c \
    test/mpi/profile/forbid.c test/mpi/profile/hanging.c test/mpi/profile/harmless.c \
    test/mpi/profile/held_lock.py test/mpi/profile/hung.sh test/mpi/profile/late_end.c \
    test/mpi/profile/limited.c test/mpi/profile/loader.c test/mpi/profile/phases.c \
    test/mpi/profile/profiled.sh test/mpi/profile/scenario.h test/mpi/profile/second_tool.c \
    test/mpi/profile/sites.c test/mpi/profile/spy.c test/mpi/profile/standard_names.c \
    test/mpi/profile/waiting.F90 test/mpi/profile/waiting.c test/mpi/sync/truth.h \
    test/mpi/truth/diffusion.c test/mpi/truth/judge.c test/mpi/truth/patterns.c \
    test/mpi/truth/trace.h test/mpi/truth/traced.sh test/mpi/truth/tracer.c \
    test/mpi/wtime/client.c test/mpi/wtime/exports.txt test/mpi/wtime/mock_mpi.c \
    test/mpi/wtime/tool.c test/mpi/wtime/two_copies.c test/mpi/wtime/whose_clock.F90 \
    test/mpi/wtime/whose_clock.c test/mpi/wtime/whose_clock.py test/mpi/wtime/witness.c \
    test/opal/python/module.py test/opal/python/ranks.py test/opal/region/guard.cpp \
    test/tools/edited.c test/tools/fuzz.c test/tools/pages.py test/mpi/profile/messages.c \
    test/mpi/profile/perfetto.py

benchmarks = test/perf/load test/perf/peak test/perf/usage
test_perf_usage_LDADD = libwtime.la $(PAPI_LIBS)
EXTRA_DIST += test/perf/bench.sh test/perf/clock.F90 test/perf/clock.c test/perf/clock.py \
    test/perf/compare.h test/perf/own_timer.h test/perf/profile.c test/perf/regions.c \
    test/perf/regions.f90 test/perf/guard.cpp test/perf/regions.py test/perf/page.py \
    test/perf/stolen.c test/perf/sync.c

bench: all $(benchmarks)
	@srcdir='$(srcdir)' ONLY='$(ONLY)' $(SHELL) $(srcdir)/test/perf/bench.sh
.PHONY: bench
