dist_man_MANS = docs/man/wtime.1 docs/man/wtime.3
dist_doc_DATA = docs/architecture.md docs/benchmarking.md docs/building.md docs/cluster.md docs/file-formats.md \
    docs/global-clock.md docs/hangs.md docs/performance.md docs/platforms.md docs/profiling.md docs/report.png \
    docs/comparing.md docs/glossary.md docs/pages.md docs/slurm.md docs/timing.md docs/tutorial.md
examplesdir = $(docdir)/examples
dist_examples_DATA = docs/examples/CMakeLists.txt docs/examples/allreduce.c \
    docs/examples/global_clock.c docs/examples/late_rank.c docs/examples/measure.c \
    docs/examples/pmpi_tool.c docs/examples/regions.c docs/examples/regions.f90 \
    docs/examples/mandelbrot.c docs/examples/regions.cpp docs/examples/regions.py \
    docs/examples/stopwatch.c docs/examples/wrong_tag.c
