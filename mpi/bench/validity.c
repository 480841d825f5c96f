#include "mpi/bench/validity.h"

#include <string.h>

#include "mpi/bench/extent.h"
#include "mpi/bench/names.h"
#include "mpi/bench/options.h"
#include "tools/command/command.h"

#define ROOTED (BENCH_FROM_ROOT | BENCH_TO_ROOT)
#define UNPAIRED (BENCH_COLLECTIVE | BENCH_NEIGHBOURS)

static const struct use {
    int option;
    const char *name;
    unsigned flows; /* any of which will do */
    const char *operations;
} uses[] = {
    {'m', "-m", BENCH_MOVES, "operations that move data"},
    {'c', "-c", BENCH_MOVES, "operations that move data"},
    {'T', "--datatype", BENCH_MOVES, "operations that move data"},
    {BENCH_COLD, "--cold", BENCH_MOVES, "operations that move data"},
    {BENCH_OP, "--op", BENCH_REDUCES, "reductions"},
    {BENCH_ROOT, "--root", ROOTED, "collectives that have a root"},
    {'k', "-k", ROOTED, "collectives that have a root"},
    {BENCH_GROUPS, "--groups", UNPAIRED, "collectives; between pairs, use --pairs"},
    {BENCH_RANKS, "--ranks", UNPAIRED, "collectives; between pairs, use --pairs"},
    {'p', "--pairs", BENCH_PAIRED, "operations between pairs, such as bandwidth"},
    {'W', "--window", BENCH_STREAMS, "bandwidth and message rate"},
    {'R', "-R", BENCH_ALL_PAIRS, "osu_mbw_mr"},
    {'f', "-f", UNPAIRED, "collectives"},
    {'s', "-s", BENCH_ONE_SIDED, "one-sided operations"},
    {'w', "-w", BENCH_ONE_SIDED, "one-sided operations"},
    {'b', "-b", BENCH_PAIRED, "operations between pairs"},
    {'M', "-M", BENCH_MOVES, "operations that move data"},
    {BENCH_DIMS, "--dims", BENCH_NEIGHBOURS, "halo and the neighbor_ collectives"},
};

static int refuse_use(const struct bench_settings *settings, const char *option,
                      const char *operations)
{
    return command_misuse("%s does not apply to %s%s: it is for %s", option,
                          settings->choices->name,
                          settings->choice_count > 1 ? " or the others" : "", operations);
}

int bench_check_options(const struct bench_settings *settings, const bool *is_given)
{
    unsigned flows = 0;
    bool has_in_place = false;
    for (size_t i = 0; i < settings->choice_count; i++) {
        flows |= settings->choices[i].operation->flow;
        has_in_place = has_in_place || bench_can_be_in_place(settings->choices[i].operation->flow);
    }
    for (const struct use *use = uses; use < uses + OPAL_COUNT_OF(uses); use++) {
        if (is_given[use->option] && !(flows & use->flows)) {
            return refuse_use(settings, use->name, use->operations);
        }
    }
    if (settings->is_in_place && !has_in_place) {
        return refuse_use(settings, "--in-place", "collectives that take MPI_IN_PLACE");
    }
    if ((is_given['f'] || is_given['z'] || is_given['R']) && !settings->prints_osu &&
        !settings->has_osu_name) {
        return command_misuse(
            "-f, -z and -R are OSU's flags, and need --format osu or an osu_ name");
    }
    if (settings->shows_histograms && settings->prints_osu) {
        return command_misuse("OSU's columns have no --histogram; add --format table");
    }
    if (is_given['i'] && is_given[BENCH_TIME]) {
        return command_misuse("-i fixes the number of samples, so --time does not apply");
    }
    return settings->checks && settings->is_cold
               ? command_misuse(
                     "-c writes the buffers just before each call, so they cannot be --cold")
               : COMMAND_CONTINUE;
}

static int check_ranks(const struct bench_settings *settings)
{
    for (size_t i = 0; i < settings->rank_counts.count; i++) {
        const long long ranks = settings->rank_counts.values[i];
        if (ranks < 1 || ranks > settings->world_size) {
            return command_misuse("--ranks asks for %lld, but the job has %d", ranks,
                                  settings->world_size);
        }
        if (ranks % settings->groups != 0) {
            return command_misuse("%lld ranks do not make %lld equal groups", ranks,
                                  (long long)settings->groups);
        }
        if (settings->root >= ranks / settings->groups) {
            return command_misuse("--root names a rank that %lld ranks do not have",
                                  ranks / (long long)settings->groups);
        }
        if (settings->late_rank >= ranks) {
            return command_misuse("--delay names a rank that %lld ranks do not have", ranks);
        }
    }
    for (size_t i = 0; i < settings->pair_counts.count; i++) {
        const long long pairs = settings->pair_counts.values[i];
        if (pairs < 1 || 2 * pairs > settings->world_size) {
            return command_misuse("--pairs asks for %lld, but the job has ranks for %d", pairs,
                                  settings->world_size / 2);
        }
    }
    return COMMAND_CONTINUE;
}

static int check_choice(const struct bench_settings *settings, const struct bench_choice *choice)
{
    const unsigned flow = choice->operation->flow;
    const struct bench_type type = bench_type_for(settings, flow);
    if ((flow & BENCH_PAIRED) && (settings->world_size < 2 || settings->late_rank >= 0)) {
        return command_misuse("%s needs two ranks, and takes no --delay", choice->name);
    }
    if ((flow & BENCH_NEIGHBOURS) && bench_series_has(&settings->rank_counts, settings->groups)) {
        return command_misuse("%s needs two ranks: one alone has no neighbours", choice->name);
    }
    if ((flow & BENCH_ONE_SIDED) && settings->is_cold) {
        return command_misuse("%s always uses the same window, so it cannot be --cold",
                              choice->name);
    }
    const bool is_bitwise = settings->reduction.kind >= BENCH_BAND;
    if ((flow & BENCH_REDUCES) &&
        (strcmp(type.name, "byte") == 0 || (is_bitwise && type.kind >= BENCH_FLOAT))) {
        return command_misuse("%s cannot take the %s of %s values", choice->name,
                              settings->reduction.name, type.name);
    }
    /* A range skips the sizes that are not multiples of the type's size. In a list, every size must
     * be one. */
    size_t fitting = 0;
    for (size_t i = 0; i < settings->sizes.count; i++) {
        fitting += settings->sizes.values[i] % type.size == 0;
    }
    if ((flow & BENCH_MOVES) && fitting < (settings->sizes.is_listed ? settings->sizes.count : 1)) {
        return command_misuse("%s needs sizes that are multiples of %d bytes, the size of a %s",
                              choice->name, type.size, type.name);
    }
    return COMMAND_CONTINUE;
}

int bench_check_settings(const struct bench_settings *settings)
{
    int status = check_ranks(settings);
    for (size_t i = 0; i < settings->choice_count && status == COMMAND_CONTINUE; i++) {
        status = check_choice(settings, &settings->choices[i]);
    }
    return status;
}
