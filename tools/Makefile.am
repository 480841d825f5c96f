# All of the command but its main, which the program of each part uses too. It links no MPI.
if BUILD_COMMAND
noinst_LTLIBRARIES += libtools.la
commands += wtime
endif
libtools_la_LIBTOOLFLAGS = $(compile_once)
libtools_la_SOURCES = tools/analysis/blames.c tools/analysis/blames.h tools/analysis/booking.c \
    tools/analysis/booking.h tools/analysis/changes.c tools/analysis/changes.h \
    tools/analysis/code.c tools/analysis/code.h tools/analysis/common_span.c \
    tools/analysis/common_span.h tools/analysis/comparison.c \
    tools/analysis/comparison.h tools/analysis/deadlock.c tools/analysis/deadlock.h \
    tools/analysis/excess.c tools/analysis/excess.h tools/analysis/faults.c \
    tools/analysis/faults.h tools/analysis/finding.c tools/analysis/finding.h \
    tools/analysis/finding_collectives.c tools/analysis/finding_collectives.h \
    tools/analysis/finding_ending.c tools/analysis/finding_ending.h tools/analysis/functions.c \
    tools/analysis/functions.h tools/analysis/hosts.c tools/analysis/hosts.h \
    tools/analysis/locate.c tools/analysis/locate.h tools/analysis/lookup.c \
    tools/analysis/lookup.h tools/analysis/merge.c tools/analysis/merge.h \
    tools/analysis/merge_code.c tools/analysis/merge_code.h tools/analysis/merge_sites.c \
    tools/analysis/merge_sites.h tools/analysis/merging.h tools/analysis/onset.c \
    tools/analysis/onset.h tools/analysis/pairs.c tools/analysis/pairs.h tools/analysis/partners.c \
    tools/analysis/partners.h tools/analysis/phases.c tools/analysis/phases.h \
    tools/analysis/places.c tools/analysis/places.h tools/analysis/regions.c \
    tools/analysis/regions.h tools/analysis/runs.c tools/analysis/runs.h tools/analysis/shares.c \
    tools/analysis/shares.h tools/analysis/site_matching.c tools/analysis/site_matching.h \
    tools/analysis/snapshots.c tools/analysis/snapshots.h tools/analysis/spans.c \
    tools/analysis/spans.h tools/analysis/stall.c tools/analysis/stall.h tools/analysis/suspects.c \
    tools/analysis/suspects.h tools/analysis/unfinished.c tools/analysis/unfinished.h \
    tools/analysis/window.c tools/analysis/window.h tools/analysis/winners.c \
    tools/analysis/winners.h tools/base/index.c tools/base/index.h tools/base/map.h \
    tools/base/memory.c tools/base/memory.h tools/base/text.h tools/command/bench.c \
    tools/command/command.c tools/command/command.h tools/command/compare.c \
    tools/command/compare_profiles.c tools/command/compare_profiles.h \
    tools/command/compare_sides.c tools/command/compare_sides.h tools/command/environment.c \
    tools/command/environment.h tools/command/files.c tools/command/files.h tools/command/finish.c \
    tools/command/health.c tools/command/info.c tools/command/info.h tools/command/info_clocks.c \
    tools/command/info_clocks.h tools/command/inputs.c tools/command/inputs.h \
    tools/command/launch.c tools/command/launch.h tools/command/options.c tools/command/options.h \
    tools/command/parts.c tools/command/parts.h tools/command/preload.h tools/command/process.c \
    tools/command/process.h tools/command/profile.c tools/command/progress.c \
    tools/command/progress.h tools/command/rank_files.c tools/command/rank_files.h \
    tools/command/report.c tools/command/run.c tools/command/subcommands.h tools/command/tune.c \
    tools/host/facts.c tools/host/facts.h tools/host/hypervisor.h tools/host/origin.c \
    tools/host/origin.h tools/page/bench.c tools/page/bench.h tools/page/page.c tools/page/page.h \
    tools/page/peers.c tools/page/peers.h tools/page/profile.c tools/page/profile.h \
    tools/page/ranks.c tools/page/ranks.h tools/page/verdicts.c tools/page/verdicts.h \
    tools/report/bench_table.c tools/report/bench_table.h tools/report/ends.c tools/report/ends.h \
    tools/report/headline.c tools/report/headline.h tools/report/info_table.c \
    tools/report/info_table.h tools/report/osu_table.c tools/report/osu_table.h \
    tools/report/rank_list.c tools/report/rank_list.h tools/report/runs_text.c \
    tools/report/runs_text.h tools/report/sections.c tools/report/sections.h \
    tools/report/stall_text.c tools/report/stall_text.h tools/report/summary.c \
    tools/report/summary.h tools/report/table.c tools/report/table.h tools/report/table_data.c \
    tools/report/table_data.h tools/report/verdicts.c tools/report/verdicts.h tools/result/bench.c \
    tools/result/bench.h tools/result/comparison.c tools/result/comparison.h tools/result/derive.c \
    tools/result/derive.h tools/result/health.c tools/result/health.h tools/result/info.c \
    tools/result/info.h tools/result/origin.c tools/result/origin.h tools/result/parse.c \
    tools/result/parse.h tools/result/problem.h tools/result/profile.c tools/result/profile.h \
    tools/result/read.c tools/result/read.h tools/result/record.c tools/result/record.h \
    tools/result/result.c tools/result/result.h tools/result/scan.c tools/result/scan.h \
    tools/result/tuning.c tools/result/tuning.h tools/result/write.c tools/result/write.h \
    tools/site/names.c tools/site/names.h tools/site/resolve.h tools/timeline/join.c \
    tools/timeline/read.c tools/timeline/timeline.h tools/timeline/write.c
if ELF
libtools_la_SOURCES += tools/command/preload_elf.c
else
libtools_la_SOURCES += tools/command/preload_darwin.c
endif
if CPU_X86_64
libtools_la_SOURCES += tools/host/hypervisor_x86_64.c
else
libtools_la_SOURCES += tools/host/hypervisor_none.c
endif
if HAVE_LIBDW
libtools_la_SOURCES += tools/site/resolve_libdw.c
else
libtools_la_SOURCES += tools/site/resolve_none.c
endif
libtools_la_LIBADD = libcause.la libopal_files.la $(JSONC_LIBS) $(HWLOC_LIBS) $(LIBDW_LIBS) -lm
if OS_DARWIN
libtools_la_LIBADD += -liconv
endif

# page.c embeds these.
EXTRA_DIST += tools/page/page.css tools/page/base.js tools/page/numbers.js tools/page/table.js \
    tools/page/chart.js tools/page/heat.js tools/page/map.js tools/page/lookup.js \
    tools/page/curves.js tools/page/runs.js tools/page/main.js

wtime_SOURCES = tools/command/main.c
wtime_LDADD = libtools.la libjob.la libopal_statistics.la libopal.la libwtime.la
wtime_LDFLAGS = $(beside_command)
