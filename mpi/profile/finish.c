/* At MPI_Finalize: rank 0 merges every rank's part, and writes the file and the summary. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "mpi/job/library.h"
#include "mpi/profile/waits.h"
#include "opal/text/output.h"
#include "tools/analysis/merge.h"
#include "tools/report/summary.h"
#include "tools/result/read.h"
#include "tools/result/result.h"

static void add_part(void *merge, int rank, const char *text, size_t size)
{
    struct opal_problem problem = {"there was no memory for them"};
    json_object *part = text != NULL ? opal_result_parse(text, size, &problem) : NULL;
    if (part == NULL) {
        interpose_say("rank %d's figures are lost: %s", rank, problem.text);
    } else {
        profile_merge_add(merge, part);
    }
    json_object_put(part);
}

static int write_file(json_object *result, const char *path)
{
    struct opal_output output;
    const int error = opal_output_open(&output, path);
    if (error != 0) {
        return error;
    }
    opal_result_write(output.stream, result);
    return opal_output_commit(&output);
}

static void write_summary(void *result, FILE *stream)
{
    fputs("\nwtime profile: ", stream);
    profile_write_summary(stream, result, false);
}

/* In one write, so that other ranks' lines do not cut into it. */
static void show_summary(void *unused, int rank, const char *text, size_t size)
{
    (void)unused;
    (void)rank;
    (void)size;
    dprintf(STDERR_FILENO, "%s\n", text != NULL ? text : "");
}

static void report(void)
{
    struct profile_merge merge = {0};
    sync_pass_text(profile.rank, profile_write_part, add_part, &merge);
    for (int rank = 1; profile.is_joined && rank < profile.size; rank++) {
        sync_take_text(rank, profile.world.wire, add_part, &merge);
    }
    json_object *result = opal_result_new("profile", sync_mpi_library(), profile.command);
    profile_merge_finish(&merge, result);
    if (profile.is_joined) {
        sync_pass_text(0, write_summary, show_summary, result);
    }
    const char *path = profile.is_joined ? profile.settings.output : profile.part_path;
    const int error = write_file(result, path);
    if (error != 0) {
        interpose_say("cannot write %s: %s", path, strerror(error));
    } else {
        interpose_say("for more, run: wtime report %s", path);
    }
    json_object_put(result);
}

void profile_finish(void)
{
    wtime_usage_stop(&profile.lifetime, NULL);
    atomic_store(&profile.phase, PROFILE_PAUSED);
    if (profile.is_joined) {
        /* Until the last rank gets here, the job may yet be killed, and this rank asked where it
         * is. */
        int nothing = 0;
        profile.is_finalizing = true;
        sync_allreduce(&nothing, 1, MPI_INT, MPI_MAX, profile.world.comm, true);
        profile_waits_end();
    }
    atomic_store(&profile.phase, PROFILE_ENDED);
    profile_release_signals();
    if (!profile.is_joined || profile.rank == 0) {
        report();
    } else {
        sync_give_text(0, profile.world.wire, profile_write_part, NULL);
    }
    profile_timeline_end();
}
