/* wtime info */
#include "tools/command/info.h"

#include <stdint.h>

#include "config.h"
#include "tools/command/command.h"
#include "tools/host/facts.h"
#include "tools/result/result.h"

static void print_facts(const char *title, const json_object *facts, const struct opal_column *list)
{
    printf("%s\n", title);
    for (; list->key != NULL; list++) {
        const json_object *value = opal_json_get(facts, list->key);
        printf("  %-22s", list->heading);
        if (value == NULL) {
            fputs("unknown", stdout);
        } else if (json_object_is_type(value, json_type_boolean)) {
            fputs(opal_json_flag(facts, list->key) ? "yes" : "no", stdout);
        } else if (list->unit == OPAL_TEXT) {
            opal_write_text(stdout, opal_json_text(facts, list->key), OPAL_FORMAT_TABLE);
        } else {
            fputs(opal_readable(opal_json_as_number(value), list->unit).text, stdout);
        }
        putchar('\n');
    }
    putchar('\n');
}

static void print_tables(const json_object *info)
{
    static const struct opal_column clock[] = {
        {"name", "in use", OPAL_TEXT},
        {"reason", "because", OPAL_TEXT},
        {"reference", "reference", OPAL_TEXT},
        {"tick_s", "tick", OPAL_SECONDS},
        {"cost_s", "cost of a read", OPAL_SECONDS},
        {NULL, NULL, OPAL_TEXT},
    };
    static const struct opal_column check[] = {
        {"passed", "passed", OPAL_TEXT},
        {"reads", "reads", OPAL_COUNT},
        {"backward_steps", "steps backwards", OPAL_COUNT},
        {"worst_deviation_s", "worst deviation", OPAL_SECONDS},
        {NULL, NULL, OPAL_TEXT},
    };
    static const struct opal_column clocks[] = {
        {"name", "Clocks compared", OPAL_TEXT},
        {"cost_s", "cost", OPAL_SECONDS},
        {"resolution_s", "observed resolution", OPAL_SECONDS},
        {NULL, NULL, OPAL_TEXT},
    };
    static const struct opal_column hosts[] = {
        {"name", "Hosts of the job", OPAL_TEXT},  {"first_rank", "first rank", OPAL_COUNT},
        {"offset_s", "offset", OPAL_SECONDS},     {"drift_ppm", "drift, ppm", OPAL_PLAIN},
        {"error_s", "error bound", OPAL_SECONDS}, {NULL, NULL, OPAL_TEXT},
    };
    print_facts("Clock", opal_json_get(info, "clock"), clock);
    print_facts("Self-check against the reference", opal_json_get(info, "self_check"), check);
    print_facts("Host", opal_json_get(info, "host"), opal_host_fact_list);
    opal_json_table_write(stdout, opal_json_get(info, "clocks"), SIZE_MAX, clocks,
                          OPAL_FORMAT_TABLE);
    if (opal_json_get(info, "hosts") != NULL) {
        putchar('\n');
        opal_json_table_write(stdout, opal_json_get(info, "hosts"), SIZE_MAX, hosts,
                              OPAL_FORMAT_TABLE);
    }
}

static int take_option(int option, const char *value, void *format)
{
    (void)option;
    return command_parse_format(value, "table or json", format);
}

static int parse(int argc, char **argv, enum opal_format *format)
{
    static const struct option words[] = {{"format", required_argument, NULL, 'f'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    static const struct command_options options = {":h", words, take_option};
    const int status = command_parse(argc, argv, &options, format);
    return status == COMMAND_CONTINUE && optind < argc
               ? command_misuse("unexpected argument '%s'", argv[optind])
               : status;
}

static int describe_host(json_object *info, enum opal_format format)
{
    const bool passed = info_check_clock(info);
    info_compare_clocks(info);
    if (format == OPAL_FORMAT_JSON) {
        opal_result_write(stdout, info);
    } else {
        print_tables(info);
    }
    return passed ? COMMAND_OK
                  : command_fail("the self-check failed; WTIME_CLOCK=system avoids the counter");
}

static int run_alone(int argc, char **argv)
{
    enum opal_format format = OPAL_FORMAT_TABLE;
    int status = parse(argc, argv, &format);
    if (status == COMMAND_CONTINUE) {
        json_object *info = opal_result_new("info", NULL, command_line);
        status = describe_host(info, format);
        json_object_put(info);
    }
    return status;
}

#if HAS_MPI
#include "mpi/bench/job.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"

static int run(int argc, char **argv)
{
    if (launcher_rank() < 0) {
        return run_alone(argc, argv);
    }
    const int rank = job_begin();
    enum opal_format format = OPAL_FORMAT_TABLE;
    int status = parse(argc, argv, &format);
    if (status == COMMAND_CONTINUE) {
        json_object *info =
            rank == 0 ? opal_result_new("info", sync_mpi_library(), command_line) : NULL;
        status = job_describe_clocks(info);
        status = rank == 0 && status == COMMAND_OK ? describe_host(info, format) : status;
        json_object_put(info);
    }
    return job_end(status);
}
#else
#define run run_alone
#endif

const struct command command_info = {
    "info",
    "show the clock in use, check it, and describe the host",
    "Usage: wtime info [--format table|json]\n"
    "\n"
    "Shows which clock answers MPI_Wtime and why, checks it against the kernel,\n"
    "describes the host, and compares its clocks. Under mpirun it also lists the\n"
    "offset, drift and error bound of each host's clock against rank 0's.\n"
    "\n"
    "Example:\n"
    "  wtime info --format json\n",
    run,
};
