/* Open MPI: the algorithms of its "tuned" component, and that component's file of dynamic rules. */
#include <stdlib.h>
#include <string.h>

#include "mpi/bench/tune/library.h"
#include "mpi/bench/tune/variables.h"
#include "mpi/job/facts.h"
#include "mpi/job/messages.h"
#include "tools/command/files.h"

#define USES_RULES "OMPI_MCA_coll_tuned_use_dynamic_rules"
#define RULES_FILE "OMPI_MCA_coll_tuned_dynamic_rules_filename"

static const struct collective {
    const char *name;
    int id;
    bool counts_all_blocks; /* in the size that picks a rule */
    unsigned promise;       /* without which only these algorithms are right: */
    const char *always_right;
} collectives[] = {
    {"allgather", 0, true, 0, ""},
    {"allgatherv", 1, false, 0, ""},
    {"allreduce", 2, false, TUNE_COMMUTATIVE, " basic_linear nonoverlapping recursive_doubling "},
    {"alltoall", 3, true, 0, ""},
    {"barrier", 6, false, 0, ""},
    {"bcast", 7, false, TUNE_SAME_TYPES,
     " basic_linear chain pipeline binary_tree binomial knomial "},
    {"reduce", 11, false, TUNE_COMMUTATIVE, " linear in-order_binary "},
    {"reduce_scatter", 12, true, TUNE_COMMUTATIVE, " non-overlapping "},
    {"reduce_scatter_block", 13, true, TUNE_COMMUTATIVE, " basic_linear "},
};

static const struct collective *find_collective(const char *name)
{
    const struct collective *collective = collectives;
    while (strcmp(collective->name, name) != 0) {
        collective++;
    }
    return collective;
}

static struct job_text variable_of(const char *prefix, const char *collective, const char *ending)
{
    struct job_text name;
    snprintf(name.text, sizeof name.text, "%scoll_tuned_%s_algorithm%s", prefix, collective,
             ending);
    return name;
}

/* Under Open MPI 4, a file's rules would override the algorithm that is being tried. */
static char *prepare(void)
{
    const char *earlier = getenv(RULES_FILE);
    char *note = earlier != nullptr && *earlier != '\0'
                     ? memory_format("The default here is Open MPI's own choice, not that of %s, "
                                     "which the new file replaces.",
                                     earlier)
                     : nullptr;
    setenv(USES_RULES, "1", 1);
    setenv(RULES_FILE, "", 1);
    return note;
}

/* HAN takes over where there are several hosts, and several ranks on one. */
static bool is_left_to_han(void)
{
    MPI_Comm host = MPI_COMM_NULL;
    int here = 0;
    int ranks = 0;
    PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    PMPI_Comm_size(host, &here);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PMPI_Comm_free(&host);
    int is_left = here > 1 && here < ranks &&
                  tune_read("coll_han_priority", -1) > tune_read("coll_tuned_priority", 0);
    sync_allreduce(&is_left, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, true);
    return is_left;
}

static int open_library(void)
{
    if (tune_find_variable(variable_of("", "allreduce", "").text).index < 0) {
        return command_fail(
            "this Open MPI runs without its 'tuned' component, which is what reads the rules");
    }
    if (is_left_to_han()) {
        return command_fail(
            "on these hosts Open MPI's HAN runs the collectives, and reads no such rules; "
            "to tune and run without it, set OMPI_MCA_coll=^han");
    }
    return COMMAND_OK;
}

static bool may_try(const struct collective *collective, const char *name, int ranks,
                    unsigned promises)
{
    char *word = memory_format(" %s ", name);
    const bool is_safe =
        (collective->promise & ~promises) == 0 || strstr(collective->always_right, word) != nullptr;
    free(word);
    return is_safe && (ranks == 2 || strcmp(name, "two_proc") != 0);
}

static tune_algorithm_list list(const char *collective, int ranks, unsigned promises)
{
    const struct job_text name = variable_of("", collective, "");
    const struct tune_variable variable = tune_find_variable(name.text);
    tune_algorithm_list algorithms = {};
    const int forced = tune_read(name.text, 0);
    int count = 0;
    int length = 0;
    *LIST_ADD(algorithms) = (struct tune_algorithm){.name = "default", .value = forced};
    if (variable.names != MPI_T_ENUM_NULL) {
        MPI_T_enum_get_info(variable.names, &count, nullptr, &length);
    }
    for (int i = 0; i < count; i++) {
        struct tune_algorithm algorithm = {};
        length = sizeof algorithm.name;
        MPI_T_enum_get_item(variable.names, i, &algorithm.value, algorithm.name, &length);
        if (algorithm.value == 0 && forced != 0) {
            *LIST_ADD(algorithms) = (struct tune_algorithm){.name = "the MPI's own choice"};
        } else if (algorithm.value != 0 && algorithm.value != forced &&
                   may_try(find_collective(collective), algorithm.name, ranks, promises)) {
            *LIST_ADD(algorithms) = algorithm;
        }
    }
    return algorithms;
}

static void pick(const char *collective, const struct tune_algorithm *algorithm)
{
    tune_write(variable_of("", collective, "").text, algorithm->value);
}

/* An entry of Open MPI's file, which applies from its size, or its number of ranks, up to the next
 * entry's. So gaps between rules need entries too, with algorithm 0. */
struct step {
    int64_t from;
    const struct tune_rule *rule; /* null for a gap */
};
typedef LIST_OF(struct step) step_list;

static void add_step(step_list *steps, int64_t from, int64_t end, const struct tune_rule *rule)
{
    /* It replaces a gap that would be empty. */
    steps->count -= steps->count > 0 && steps->items[steps->count - 1].from == from;
    *LIST_ADD(*steps) = (struct step){.from = from, .rule = rule};
    *LIST_ADD(*steps) = (struct step){.from = end};
}

static bool is_alike(const struct tune_rule *a, const struct tune_rule *b, bool in_ranks_too)
{
    return strcmp(a->collective, b->collective) == 0 && (!in_ranks_too || a->ranks == b->ranks);
}

static void write_sizes(FILE *file, const struct tune_rule *first, const struct tune_rule *end)
{
    const char *name = first->collective;
    const int64_t blocks = find_collective(name)->counts_all_blocks ? first->ranks : 1;
    /* As they were while the algorithms were tried. */
    const int fan_out = tune_read(variable_of("", name, "_chain_fanout").text, 0);
    const int segment = tune_read(variable_of("", name, "_segmentsize").text, 0);
    step_list steps = {};
    LIST_ADD(steps);
    for (const struct tune_rule *rule = first; rule < end && is_alike(rule, first, true); rule++) {
        add_step(&steps, rule->from_bytes * blocks, rule->end_bytes * blocks, rule);
    }
    fprintf(file, "%zu # sizes\n", steps.count);
    LIST_EACH (step, steps) {
        const struct tune_rule *rule = step->rule;
        fprintf(file, "    %lld %d %d %d # %s\n", (long long)step->from,
                rule != nullptr ? rule->algorithm.value : 0, fan_out, segment,
                rule != nullptr ? rule->algorithm.name : "the MPI's own choice");
    }
    free(steps.items);
}

/* Returns the first rule of the next collective. */
static const struct tune_rule *write_collective(FILE *file, const struct tune_rule *first,
                                                const struct tune_rule *end)
{
    const struct tune_rule *rule = first;
    step_list steps = {};
    LIST_ADD(steps)->from = 1;
    for (; rule < end && is_alike(rule, first, false); rule++) {
        if (rule == first || rule->ranks != rule[-1].ranks) {
            add_step(&steps, rule->ranks, rule->ranks + 1, rule);
        }
    }
    fprintf(file, "%d # %s\n%zu # numbers of ranks\n", find_collective(first->collective)->id,
            first->collective, steps.count);
    LIST_EACH (step, steps) {
        fprintf(file, "  %lld # ranks and more\n  ", (long long)step->from);
        if (step->rule != nullptr) {
            write_sizes(file, step->rule, end);
        } else {
            fputs("1 # size\n    0 0 0 0 # the MPI's own choice\n", file);
        }
    }
    free(steps.items);
    return rule;
}

static int write_file(const char *path, const tune_rule_list *rules, FILE *line)
{
    struct opal_output output;
    size_t count = 0;
    if (command_open(&output, path) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    tune_export(line, USES_RULES, "1");
    LIST_EACH (rule, *rules) {
        if (rule == rules->items || !is_alike(rule, rule - 1, false)) {
            count++;
            if (rule->was_forced) {
                tune_export(line, variable_of("OMPI_MCA_", rule->collective, "").text, "0");
            }
        }
    }
    fprintf(output.stream,
            "# Open MPI's dynamic rules, from wtime tune. A size's line has its least bytes, the\n"
            "# algorithm, the fan-out and the segment size.\n%zu # collectives\n",
            count);
    for (size_t next = 0; next < rules->count;) {
        next = (size_t)(write_collective(output.stream, &rules->items[next],
                                         rules->items + rules->count) -
                        rules->items);
    }
    const int status = command_commit(&output);
    tune_export_path(line, RULES_FILE, path);
    return status;
}

const struct tune_library tune_open_mpi = {
    .prepare = prepare, .open = open_library, .list = list, .pick = pick, .write = write_file};
