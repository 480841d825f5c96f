/* wtime finish, which the profiler starts at MPI_Finalize. Merging and reporting are done in this
 * process, so that running out of memory or disk cannot hurt the program.
 *
 * Standard input is a socket. Each rank's figures come through it as JSON with a NUL byte after it,
 * and one byte goes back to say that they have been dealt with. A second process makes the
 * timeline. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/job/file_name.h"
#include "opal/text/output.h"
#include "tools/analysis/code.h"
#include "tools/analysis/merge.h"
#include "tools/analysis/shares.h"
#include "tools/command/subcommands.h"
#include "tools/host/facts.h"
#include "tools/report/headline.h"
#include "tools/report/summary.h"
#include "tools/result/parse.h"
#include "tools/result/write.h"
#include "tools/timeline/timeline.h"

static void add_part(struct result *result, struct merge *merge, const char *text, size_t size)
{
    struct problem problem = {"they are not the figures of one rank"};
    struct result part;
    if (!result_parse(text, size, &part, &problem)) {
        command_note("a rank's figures are lost: %s", problem.text);
        return;
    }
    if (part.kind == RESULT_PROFILE && part.profile.ranks.count == 1) {
        if (result->profile.ranks.count == 0) {
            record_copy(&origin_record, &result->origin, &part.origin);
        }
        merge_add(merge, &part.profile);
    }
    result_free(&part);
}

/* What reports work out for themselves, for the sake of other readers of the file. */
static void conclude(struct profile *profile)
{
    const struct finding finding = finding_of(profile);
    const struct efficiency efficiency = efficiency_of(profile);
    profile->finding = headline_of(profile, &finding);
    profile->finding_kind = memory_copy_text(finding_names[finding.kind]);
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(&finding, rank)) {
            *LIST_ADD(profile->blamed_ranks) = rank->rank;
            profile->blamed_rank = finding.rank->rank;
        }
    }
    struct code code = code_of(profile, &finding);
    profile->blamed_function = memory_copy_text(code.function);
    profile->blamed_region = memory_copy_text(code.region);
    if (code.before != nullptr) {
        *LIST_ADD(profile->blamed_between) = memory_copy_text(code.before);
        *LIST_ADD(profile->blamed_between) = memory_copy_text(code.after);
    }
    code_free(&code);
    profile->gain_s = profile->waits_analysed == FLAG_YES ? finding.gain_s : NAN;
    profile->parallel_efficiency = efficiency.parallel;
    profile->load_balance = efficiency.load_balance;
    profile->communication_efficiency = efficiency.communication;
}

static void gather(struct result *result)
{
    struct merge merge = {.whole = &result->profile};
    char *text = nullptr;
    size_t room = 0;
    while (getdelim(&text, &room, '\0', stdin) > 0) {
        add_part(result, &merge, text, strlen(text));
    }
    if (!feof(stdin)) {
        memory_run_out();
    }
    free(text);
    merge_finish(&merge);
    host_describe(&result->origin.host);
    conclude(&result->profile);
}

/* In one write, so that the ranks' own lines do not cut into it. */
static void show_summary(const struct result *result)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = memory_checked(open_memstream(&text, &size));
    summary_write(stream, result, SECTION_BRIEF);
    dprintf(STDERR_FILENO, "\nwtime profile: %s\n", fclose(stream) == 0 ? text : "");
    free(text);
}

static int write_file(const struct result *result, const char *path)
{
    struct opal_output output;
    const int error = opal_output_open(&output, path);
    if (error != 0) {
        return error;
    }
    result_write(output.stream, result);
    return opal_output_commit(&output);
}

static void save(const struct result *result, const char *path, bool is_quiet)
{
    const int error = write_file(result, path);
    if (error == 0) {
        if (!is_quiet) {
            command_note("for more, run: wtime report %s", path);
        }
        return;
    }
    char spare[PATH_MAX];
    char *name = memory_format("wtime-profile-%ld.json", (long)getpid());
    job_spare_name(name, spare);
    free(name);
    if (write_file(result, spare) == 0) {
        command_note("cannot write %s: %s; it is in %s instead", path, strerror(error), spare);
    } else {
        command_note("cannot write %s: %s; the profile is lost", path, strerror(error));
    }
}

static bool finish_profile(const char *path, bool is_quiet)
{
    struct result result;
    result_clear(&result, RESULT_PROFILE);
    gather(&result);
    const bool has_figures = result.profile.ranks.count > 0;
    /* Ranks that have not joined have no name for their job, and would each show a summary. */
    if (has_figures && !is_quiet && result.profile.job != nullptr) {
        show_summary(&result);
    }
    if (has_figures) {
        save(&result, path, is_quiet);
    }
    result_free(&result);
    return has_figures;
}

static void save_timeline(const struct timeline *timeline, const char *path, bool is_quiet)
{
    struct opal_output output;
    int error = opal_output_open(&output, path);
    const int64_t left_out = error == 0 ? timeline_write(timeline, output.stream) : 0;
    error = error == 0 ? opal_output_commit(&output) : error;
    if (error != 0) {
        command_note("cannot write %s: %s", path, strerror(error));
    } else if (left_out > 0) {
        command_note("the timeline in %s leaves out %lld events; --timeline-events makes room",
                     path, (long long)left_out);
    } else if (!is_quiet) {
        command_note("the timeline is in %s", path);
    }
}

static bool finish_timeline(const char *path, bool is_quiet)
{
    struct timeline timeline = {};
    const bool is_read = timeline_read(&timeline, stdin);
    if (is_read) {
        timeline_join(&timeline);
        save_timeline(&timeline, path, is_quiet);
    }
    timeline_free(&timeline);
    return is_read;
}

static int run(int argc, char **argv)
{
    if (argc != 4) {
        return command_fail("it is for the profiler's own use");
    }
    command_current = &subcommand_profile;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const bool is_quiet = strcmp(argv[3], "quiet") == 0;
    const bool is_done = strcmp(argv[1], "timeline") == 0 ? finish_timeline(argv[2], is_quiet)
                                                          : finish_profile(argv[2], is_quiet);
    return is_done && write(STDIN_FILENO, "", 1) == 1 ? COMMAND_OK : COMMAND_FAILED;
}

const struct command subcommand_finish = {
    "finish",
    nullptr,
    "Usage: wtime finish profile|timeline FILE quiet|summary\n",
    run,
};
