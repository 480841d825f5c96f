#include "mpi/bench/tune/mpich_file.h"

#include <ctype.h>
#include <dlfcn.h>
#include <json.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/bench/tune/variables.h"
#include "opal/base/arithmetic.h"
#include "tools/command/files.h"
#include "tools/result/read.h"

const struct mpich_algorithm mpich_algorithms[] = {
    {"allgather", "brucks", 0},
    {"allgather", "recursive_doubling", MPICH_POWER_OF_TWO},
    {"allgather", "ring", 0},
    {"allgatherv", "brucks", 0},
    {"allgatherv", "recursive_doubling", MPICH_POWER_OF_TWO},
    {"allgatherv", "ring", 0},
    {"allreduce", "recursive_doubling", 0},
    {"allreduce", "reduce_scatter_allgather", MPICH_BUILT_IN_OP | MPICH_ELEMENT_EACH},
    {"allreduce", "ring", MPICH_COMMUTATIVE},
    {"allreduce", "smp", MPICH_COMMUTATIVE | MPICH_WHOLE_COMM},
    {"alltoall", "brucks", MPICH_NOT_IN_PLACE},
    {"alltoall", "pairwise", MPICH_NOT_IN_PLACE},
    {"alltoall", "scattered", MPICH_NOT_IN_PLACE},
    {"barrier", "dissemination", 0},
    {"barrier", "smp", MPICH_WHOLE_COMM},
    {"bcast", "binomial", 0},
    {"bcast", "scatter_recursive_doubling_allgather", 0},
    {"bcast", "scatter_ring_allgather", 0},
    {"bcast", "smp", MPICH_WHOLE_COMM},
    {"reduce", "binomial", 0},
    {"reduce", "reduce_scatter_gather", MPICH_BUILT_IN_OP | MPICH_ELEMENT_EACH},
    {"reduce", "smp", MPICH_COMMUTATIVE | MPICH_WHOLE_COMM},
    {"reduce_scatter", "pairwise", MPICH_COMMUTATIVE},
    {"reduce_scatter", "recursive_doubling", 0},
    {"reduce_scatter", "recursive_halving", MPICH_COMMUTATIVE},
    {"reduce_scatter_block", "noncommutative", MPICH_POWER_OF_TWO},
    {"reduce_scatter_block", "pairwise", MPICH_COMMUTATIVE},
    {"reduce_scatter_block", "recursive_doubling", 0},
    {"reduce_scatter_block", "recursive_halving", MPICH_COMMUTATIVE},
    {"", "nb", 0}, /* the nonblocking form, and a wait */
    {nullptr, nullptr, 0},
};

bool mpich_is_for(const struct mpich_algorithm *algorithm, const char *collective)
{
    return *algorithm->collective == '\0' || strcmp(algorithm->collective, collective) == 0;
}

enum layer {
    GENERIC,
    DEVICE,
    LAYERS
};

static const struct {
    const char *variable;
    const char *ending; /* of its file's name */
    const char *mark;   /* a string that only this layer's tree contains */
} layers[LAYERS] = {
    [GENERIC] = {"MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE", "", "algorithm=MPIR_Allreduce_intra"},
    [DEVICE] = {"MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE", TUNE_SECOND_FILE,
                "composition=MPIDI_Allreduce"},
};

static json_object *trees[LAYERS];

static json_object *find_built_in(const char *bytes, size_t size, enum layer layer)
{
    static const char start[] = "{\"collective=";
    for (const char *text = bytes;
         (text = memmem(text, size - (size_t)(text - bytes), start, strlen(start))) != nullptr;
         text += strlen(text)) {
        if (strstr(text, layers[layer].mark) != nullptr) {
            return json_tokener_parse(text);
        }
    }
    return nullptr;
}

static char *read_library(size_t *size)
{
    Dl_info library;
    struct problem problem;
    void *function = dlsym(RTLD_NEXT, "PMPI_T_cvar_get_index");
    FILE *file = function != nullptr && dladdr(function, &library) != 0
                     ? fopen(library.dli_fname, "re")
                     : nullptr;
    char *bytes = file != nullptr ? result_read_bytes(file, size, &problem) : nullptr;
    if (file != nullptr) {
        fclose(file);
    }
    return bytes;
}

/* A file that the job already uses is the default, and the new one builds on it. */
int mpich_read_trees(void)
{
    size_t size = 0;
    char *library = read_library(&size);
    bool has_all = true;
    for (enum layer layer = GENERIC; layer < LAYERS; layer++) {
        const char *path = getenv(layers[layer].variable);
        if (path != nullptr && *path != '\0') {
            trees[layer] = json_object_from_file(path);
        } else if (library != nullptr) {
            trees[layer] = find_built_in(library, size, layer);
        }
        has_all = has_all &&
                  (trees[layer] != nullptr || tune_find_variable(layers[layer].variable).index < 0);
    }
    free(library);
    return has_all && trees[GENERIC] != nullptr
               ? COMMAND_OK
               : command_fail("cannot find this MPICH's own selection of algorithms, which a tuned "
                              "file must hold");
}

static OPAL_PRINTF(3, 4) void add_branch(json_object *node, json_object *below, const char *format,
                                         ...)
{
    char condition[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(condition, sizeof condition, format, arguments);
    va_end(arguments);
    json_object_object_add(node, condition, below);
}

static json_object *new_node(void)
{
    return memory_checked(json_object_new_object());
}

/* Puts `tuned` below tests of its needs. MPICH's search never backtracks, so each failing branch
 * gets the usual tree. */
static json_object *guarded(json_object *tuned, unsigned needs, json_object *usual)
{
    static const struct {
        unsigned need;
        const char *conditions[2];
        int met; /* which of them */
    } guards[] = {
        {MPICH_COMMUTATIVE, {"is_commutative=yes", "is_commutative=no"}, 0},
        {MPICH_BUILT_IN_OP, {"is_op_built_in=yes", "is_op_built_in=no"}, 0},
        {MPICH_ELEMENT_EACH, {"count<pow2", "count=any"}, 1},
        {MPICH_NOT_IN_PLACE, {"is_sendbuf_inplace=yes", "is_sendbuf_inplace=no"}, 1},
        {MPICH_WHOLE_COMM, {"comm_hierarchy=parent", "comm_hierarchy=any"}, 0},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(guards); i++) {
        if (needs & guards[i].need) {
            json_object *node = new_node();
            for (int way = 0; way < 2; way++) {
                add_branch(node, way == guards[i].met ? tuned : json_object_get(usual), "%s",
                           guards[i].conditions[way]);
            }
            tuned = node;
        }
    }
    return tuned;
}

static json_object *tree_of_rule(const struct tune_rule *rule, enum layer layer, json_object *usual)
{
    const struct mpich_algorithm *known = mpich_algorithms;
    while (known->collective != nullptr && (!mpich_is_for(known, rule->collective) ||
                                            strcmp(known->name, rule->algorithm.name) != 0)) {
        known++;
    }
    if (layer == DEVICE ? !rule->algorithm.is_generic : known->collective == nullptr) {
        return json_object_get(usual);
    }
    json_object *node = new_node();
    if (layer == DEVICE) {
        /* The device's tree must give no answer here, so that the generic one is asked. MPICH
         * refuses an empty tree, so this has two conditions that cannot both hold. */
        json_object *never = new_node();
        add_branch(never, json_object_get(usual), "is_multi_threaded=no");
        add_branch(node, never, "is_multi_threaded=yes");
    } else {
        add_branch(node, new_node(), "algorithm=MPIR_%c%s_%s_%s", toupper(*rule->collective),
                   rule->collective + 1, *known->collective != '\0' ? "intra" : "allcomm",
                   known->name);
    }
    return guarded(node, layer == GENERIC ? known->needs & ~(unsigned)MPICH_NOT_IN_PLACE : 0,
                   usual);
}

/* Drops the test of `size` at the top of the tree, if its first branch is taken for all sizes below
 * `end`. */
static json_object *shortened(json_object *tree, const char *size, int64_t end)
{
    struct json_object_iterator first = json_object_iter_begin(tree);
    const char *condition =
        json_object_object_length(tree) > 0 ? json_object_iter_peek_name(&first) : "";
    if (strncmp(condition, size, strlen(size)) != 0) {
        return json_object_get(tree);
    }
    condition += strlen(size);
    const int64_t bound = strtoll(condition + strspn(condition, "<="), nullptr, 10) +
                          (strncmp(condition, "<=", 2) == 0);
    return json_object_get(strcmp(condition, "=any") == 0 || end <= bound
                               ? json_object_iter_peek_value(&first)
                               : tree);
}

/* Every call pays for the tests on its way, so the smallest sizes come first. */
static json_object *tree_of_sizes(const struct tune_rule *rule, const struct tune_rule *end,
                                  enum layer layer, json_object *usual)
{
    const char *name = rule->collective;
    if (strcmp(name, "barrier") == 0) {
        return tree_of_rule(rule, layer, usual);
    }
    const bool is_total =
        strstr(name, "allgather") != nullptr || strstr(name, "reduce_scatter") != nullptr;
    const char *size = is_total ? "total_msg_size" : "avg_msg_size";
    const int64_t blocks = is_total ? rule->ranks : 1;
    json_object *node = new_node();
    /* MPICH reads the sizes as ints. */
    for (int64_t covered = 0; rule < end && rule->from_bytes * blocks < INT_MAX; rule++) {
        if (rule->from_bytes > covered) {
            add_branch(node, shortened(usual, size, rule->from_bytes * blocks), "%s<%lld", size,
                       (long long)rule->from_bytes * blocks);
        }
        while (layer == DEVICE && rule + 1 < end && rule[1].from_bytes == rule->end_bytes &&
               rule[1].algorithm.is_generic == rule->algorithm.is_generic) {
            rule++;
        }
        covered = rule->end_bytes;
        add_branch(node, tree_of_rule(rule, layer, usual), "%s<%lld", size,
                   (long long)OPAL_MIN(covered * blocks, INT_MAX));
    }
    add_branch(node, json_object_get(usual), "%s=any", size);
    /* This test comes first, since the send size of an in-place call may be meaningless. */
    return guarded(node, strcmp(name, "alltoall") == 0 ? MPICH_NOT_IN_PLACE : 0, usual);
}

/* MPICH answers the questions about a communicator once, when it makes it, but only while they come
 * first in the tree. So the sizes go in below them.
 * NOLINTNEXTLINE(misc-no-recursion): json-c limits the depth. */
static json_object *with_sizes(const struct tune_rule *rule, const struct tune_rule *end,
                               enum layer layer, json_object *usual)
{
    struct json_object_iterator first = json_object_iter_begin(usual);
    if (json_object_object_length(usual) == 0 ||
        strncmp(json_object_iter_peek_name(&first), "comm_", 5) != 0) {
        return tree_of_sizes(rule, end, layer, usual);
    }
    json_object *node = new_node();
    json_object_object_foreach (usual, condition, below) {
        add_branch(node,
                   strcmp(condition, "comm_type=inter") == 0 ? json_object_get(below)
                                                             : with_sizes(rule, end, layer, below),
                   "%s", condition);
    }
    return node;
}

static json_object *tree_of_ranks(const struct tune_rule *rule, const struct tune_rule *end,
                                  enum layer layer, json_object *usual)
{
    json_object *by_ranks = new_node();
    for (const struct tune_rule *next = rule; rule < end; rule = next) {
        while (next < end && next->ranks == rule->ranks) {
            next++;
        }
        add_branch(by_ranks, json_object_get(usual), "comm_size<%d", rule->ranks);
        add_branch(by_ranks, with_sizes(rule, next, layer, usual), "comm_size<=%d", rule->ranks);
    }
    add_branch(by_ranks, json_object_get(usual), "comm_size=any");
    json_object *node = new_node();
    add_branch(node, by_ranks, "comm_type=intra");
    add_branch(node, json_object_get(usual), "comm_type=inter");
    return node;
}

/* The caller frees it. */
static json_object *tree_with(const tune_rule_list *rules, enum layer layer)
{
    json_object *tree = nullptr;
    json_object_deep_copy(trees[layer], &tree, nullptr);
    for (size_t first = 0, end = 0; first < rules->count; first = end) {
        const char *name = rules->items[first].collective;
        while (end < rules->count && strcmp(rules->items[end].collective, name) == 0) {
            end++;
        }
        char *key = memory_format("collective=%s", name);
        json_object *usual = json_object_object_get(memory_checked(tree), key);
        if (usual != nullptr) {
            add_branch(tree, tree_of_ranks(&rules->items[first], &rules->items[end], layer, usual),
                       "%s", key);
        }
        free(key);
    }
    return tree;
}

static int write_tree(const char *path, json_object *tree, enum layer layer)
{
    struct opal_output output;
    const char *text = json_object_to_json_string_ext(tree, JSON_C_TO_STRING_PRETTY);
    /* MPICH reads it with json-c too, and stops every program if that fails. */
    json_object *reread = json_tokener_parse(text);
    if (reread == nullptr) {
        return command_fail(
            "on top of the file in %s, the rules would nest deeper than MPICH reads; unset it",
            layers[layer].variable);
    }
    json_object_put(reread);
    if (command_open(&output, path) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    fprintf(output.stream, "%s\n", text);
    return command_commit(&output);
}

int mpich_write_trees(const char *path, const tune_rule_list *rules, FILE *line)
{
    int status = COMMAND_OK;
    for (enum layer layer = GENERIC;
         layer < LAYERS && trees[layer] != nullptr && status == COMMAND_OK; layer++) {
        char *own_path = memory_format("%s%s", path, layers[layer].ending);
        json_object *tree = tree_with(rules, layer);
        status = write_tree(own_path, tree, layer);
        tune_export_path(line, layers[layer].variable, own_path);
        json_object_put(tree);
        free(own_path);
    }
    return status;
}
