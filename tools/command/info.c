/* wtime info */
#include "tools/command/info.h"

#include "mpi/job/launcher.h"
#include "tools/command/info_clocks.h"
#include "tools/command/options.h"
#include "tools/command/parts.h"
#include "tools/command/subcommands.h"
#include "tools/host/origin.h"
#include "tools/report/info_table.h"
#include "tools/result/write.h"

static int take_option(int option, const char *value, void *format)
{
    return option == 'f' ? command_parse_format(value, "table or json", format) : COMMAND_CONTINUE;
}

int info_parse(int argc, char **argv, enum opal_format *format)
{
    static const struct option words[] = {{"format", required_argument, nullptr, 'f'},
                                          {"mpi", required_argument, nullptr, 'M'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {":h", words, take_option};
    const int status = command_parse(argc, argv, &options, format);
    return status == COMMAND_CONTINUE && optind < argc
               ? command_misuse("unexpected argument '%s'", argv[optind])
               : status;
}

int info_finish(struct result *result, enum opal_format format)
{
    result->info.self_check = info_check_clock();
    info_compare_clocks(&result->info);
    result->origin.clock.cost_s = result->info.clocks.items[0].cost_s;
    if (format == OPAL_FORMAT_JSON) {
        result_write(stdout, result);
    } else {
        info_write_tables(stdout, result, format);
    }
    const bool passed = result->info.self_check.passed == FLAG_YES;
    result_free(result);
    return passed ? COMMAND_OK
                  : command_fail("the self-check failed; WTIME_CLOCK=system avoids the counter");
}

static int run(int argc, char **argv)
{
    const struct parts_names installed = parts_list();
    /* A task that srun starts alone may have no way to start MPI, and has no need to. */
    const bool is_rank =
        launcher_rank() >= 0 && (launcher_kind() != LAUNCHER_OTHER || launcher_size() != 1);
    if (parts_wanted() != nullptr || (is_rank && *installed.text != '\0')) {
        return parts_start_job();
    }
    enum opal_format format = OPAL_FORMAT_TABLE;
    int status = info_parse(argc, argv, &format);
    if (status != COMMAND_CONTINUE) {
        return status;
    }
    struct result result;
    host_begin_result(&result, RESULT_INFO, nullptr, command_line);
    status = info_finish(&result, format);
    if (format == OPAL_FORMAT_TABLE) {
        printf("\nBuilt for these MPIs: %s\n", *installed.text != '\0' ? installed.text : "none");
    }
    return status;
}

const struct command subcommand_info = {
    "info",
    "show the clock in use, check it, and describe the host",
    "Usage: wtime info [--format table|json] [--mpi NAME]\n"
    "\n"
    "Shows which clock answers MPI_Wtime and why, checks it against the kernel,\n"
    "describes the host, compares its clocks, and lists the MPIs that wtime is built\n"
    "for. Under a launcher it lists the offset, drift and error bound of each host's\n"
    "clock against rank 0's; --mpi names the MPI where the launcher does not tell.\n"
    "\n"
    "Example:\n"
    "  wtime info --format json\n",
    run,
};
