/* MPICH: its generic algorithms, which are tried in place of the device's own collectives. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/bench/tune/mpich_file.h"
#include "mpi/bench/tune/variables.h"
#include "mpi/job/facts.h"
#include "mpi/job/messages.h"
#include "tools/command/command.h"

#define ALGORITHM "INTRA_ALGORITHM"
#define ON_DEVICE "DEVICE_COLLECTIVE"

static struct job_text variable_of(const char *collective, const char *ending)
{
    struct job_text name;
    snprintf(name.text, sizeof name.text, "MPIR_CVAR_%s_%s", collective, ending);
    for (char *letter = name.text; *letter != '\0'; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return name;
}

static char *prepare(void)
{
    /* "percoll" behaves like "all" by default, but lets each collective be switched away from the
     * device. */
    const char *device = getenv("MPIR_CVAR_DEVICE_COLLECTIVES");
    if (device != nullptr && strcmp(device, "all") == 0) {
        setenv("MPIR_CVAR_DEVICE_COLLECTIVES", "percoll", 1);
    }
    setenv("MPIR_CVAR_COLLECTIVE_FALLBACK", "silent", 1);
    return nullptr;
}

static int open_library(void)
{
    int rank = 0;
    int status = COMMAND_OK;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (tune_find_variable(variable_of("allreduce", ALGORITHM).text).index < 0) {
        return command_fail(
            "only Open MPI and MPICH can be tuned, and this MPI has the variables of neither");
    }
    status = rank == 0 ? mpich_read_trees() : status;
    sync_broadcast(&status, sizeof status, MPI_COMM_WORLD, true);
    return status;
}

/* MPI_T gives no names for the values. The description has them in order, each before " - ".
 * Returns -1 for a name that it lacks. */
static int value_of(const char *description, const char *name)
{
    const size_t length = strlen(name);
    int value = 0;
    for (const char *dash = description; (dash = strstr(dash, " - ")) != nullptr; dash++, value++) {
        const char *end = dash;
        while (end > description && end[-1] == ' ') {
            end--;
        }
        if ((size_t)(end - description) > length && strncmp(end - length, name, length) == 0 &&
            *(end - length - 1) != '_') {
            return value;
        }
    }
    return -1;
}

static tune_algorithm_list list(const char *collective, int ranks, unsigned promises)
{
    (void)promises; /* MPICH's file tests these conditions in each call */
    const struct job_text name = variable_of(collective, ALGORITHM);
    const struct tune_variable variable = tune_find_variable(name.text);
    const struct tune_algorithm usual = {
        .name = "default",
        .value = tune_read(name.text, 0),
        .is_generic = !tune_read(variable_of(collective, ON_DEVICE).text, true)};
    tune_algorithm_list algorithms = {};
    *LIST_ADD(algorithms) = usual;
    if (usual.value != 0) {
        *LIST_ADD(algorithms) =
            (struct tune_algorithm){.name = "the MPI's own choice", .is_generic = usual.is_generic};
    }
    for (const struct mpich_algorithm *known = mpich_algorithms; known->collective != nullptr;
         known++) {
        struct tune_algorithm algorithm = {.value = value_of(variable.description, known->name),
                                           .is_generic = true};
        if (!mpich_is_for(known, collective) || algorithm.value < 0 ||
            ((known->needs & MPICH_POWER_OF_TWO) && (ranks & (ranks - 1)) != 0)) {
            continue;
        }
        snprintf(algorithm.name, sizeof algorithm.name, "%s", known->name);
        *LIST_ADD(algorithms) = algorithm;
        if (algorithm.value == usual.value) {
            memcpy(algorithms.items->name, algorithm.name, sizeof algorithm.name);
        }
    }
    /* A forced algorithm that takes parameters cannot be written to a file, so no others are tried
     * and it stays in force. */
    algorithms.count =
        usual.value != 0 && strcmp(algorithms.items->name, usual.name) == 0 ? 1 : algorithms.count;
    return algorithms;
}

static void pick(const char *collective, const struct tune_algorithm *algorithm)
{
    tune_write(variable_of(collective, ALGORITHM).text, algorithm->value);
    tune_write(variable_of(collective, ON_DEVICE).text, !algorithm->is_generic);
}

static int write_file(const char *path, const tune_rule_list *rules, FILE *line)
{
    LIST_EACH (rule, *rules) {
        if (rule->was_forced &&
            (rule == rules->items || strcmp(rule->collective, rule[-1].collective) != 0)) {
            tune_export(line, variable_of(rule->collective, ALGORITHM).text, "auto");
        }
    }
    return mpich_write_trees(path, rules, line);
}

const struct tune_library tune_mpich = {.lookup_s = 50e-9,
                                        .prepare = prepare,
                                        .open = open_library,
                                        .list = list,
                                        .pick = pick,
                                        .write = write_file};
