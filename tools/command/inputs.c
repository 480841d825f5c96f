#include "tools/command/inputs.h"

#include <errno.h>
#include <unistd.h>

#include "tools/command/files.h"
#include "tools/command/rank_files.h"
#include "tools/result/read.h"

void inputs_begin(struct inputs *inputs, const char *output)
{
    *inputs = (struct inputs){.output = output, .merge.whole = &inputs->job.profile};
    result_clear(&inputs->job, RESULT_PROFILE);
}

static bool is_part(const struct result *result)
{
    return result->kind == RESULT_PROFILE && result->profile.part == FLAG_YES;
}

static int add_part(struct inputs *inputs, struct result *part)
{
    const char *path = part->origin.file;
    if (part->profile.ranks.count != 1) {
        return command_fail("%s: it is marked as one rank's part, but has %zu", path,
                            part->profile.ranks.count);
    }
    const uint64_t rank = (uint64_t)part->profile.ranks.items[0].rank;
    if (inputs->ranks_seen.count == 0) {
        record_copy(&origin_record, &inputs->job.origin, &part->origin);
    } else if (!rank_files_agree(&inputs->job, part)) {
        return command_fail("%s and %s are from different runs; report them apart",
                            inputs->job.origin.file, path);
    }
    if (opal_map_find(&inputs->ranks_seen, 0, rank) != nullptr) {
        return command_fail("%s: rank %d has been given already", path, (int)rank);
    }
    memory_checked(opal_map_add(&inputs->ranks_seen, 0, rank, 1, nullptr));
    merge_add(&inputs->merge, &part->profile);
    return COMMAND_OK;
}

static int check_output(const struct inputs *inputs, const char *path)
{
    return command_is_same_file(path, inputs->output)
               ? command_misuse("-o would overwrite the result in %s", path)
               : COMMAND_OK;
}

struct search {
    const struct result *whole; /* that is under the name already; or null */
    size_t taken;
    size_t of_other_runs;
    bool is_over;
    struct opal_map ranks;
};

/* The newest file says which run is meant. A job that is running may take its files away. */
static int add_found(struct inputs *inputs, const char *path, struct search *search)
{
    struct problem problem;
    struct result part;
    if (!result_read(path, &part, &problem)) {
        if (access(path, F_OK) == 0 && (search->whole == nullptr || search->taken > 0)) {
            command_note("%s is left out: %s", path, problem.text);
        }
        return COMMAND_OK;
    }
    int status = COMMAND_OK;
    if (!is_part(&part) || part.profile.ranks.count != 1 ||
        (search->taken > 0 && !rank_files_agree(&inputs->job, &part))) {
        search->of_other_runs++;
    } else if (search->taken == 0 && search->whole != nullptr &&
               !rank_file_is_later(&part, search->whole)) {
        search->is_over = true;
    } else if (++*MAP_AT(int, search->ranks, 0, map_key(part.profile.ranks.items->rank)) == 1) {
        search->taken++;
        status = check_output(inputs, path);
        status = status == COMMAND_OK ? add_part(inputs, &part) : status;
    }
    result_free(&part);
    return status;
}

/* Sets `has_found` if they are what the name stands for. */
static int add_rank_files(struct inputs *inputs, const char *path, const struct result *whole,
                          bool *has_found)
{
    text_list paths = rank_files_beside(path);
    struct search search = {.whole = whole};
    int status = COMMAND_OK;
    for (size_t i = 0; i < paths.count && status == COMMAND_OK && !search.is_over; i++) {
        status = add_found(inputs, paths.items[i], &search);
    }
    *has_found = search.taken > 0;
    if (*has_found && status == COMMAND_OK && whole != nullptr) {
        command_note("%s is from an earlier run; this is the later one, from its ranks' files",
                     path);
    } else if (*has_found && status == COMMAND_OK && search.of_other_runs > 0) {
        command_note("%zu files beside %s are from earlier runs, and are left out",
                     search.of_other_runs, path);
    }
    opal_map_free(&search.ranks);
    rank_files_free(&paths);
    return status;
}

int inputs_add(struct inputs *inputs, const char *path)
{
    struct problem problem;
    struct result result;
    bool has_found = false;
    int status = check_output(inputs, path);
    if (status == COMMAND_OK && strcmp(path, "-") != 0 && access(path, F_OK) != 0 &&
        errno == ENOENT) {
        status = add_rank_files(inputs, path, nullptr, &has_found);
    }
    if (status != COMMAND_OK || has_found) {
        return status;
    }
    if (!result_read(path, &result, &problem)) {
        return command_fail("%s: %s", path, problem.text);
    }
    if (is_part(&result)) {
        has_found = true;
        status = add_part(inputs, &result);
    } else if (result.kind == RESULT_PROFILE && strcmp(path, "-") != 0) {
        status = add_rank_files(inputs, path, &result, &has_found);
    }
    if (has_found) {
        result_free(&result);
        return status;
    }
    if (result.kind == RESULT_BENCH && result.bench.complete == FLAG_NO) {
        command_note("%s is from a run that did not finish", path);
    }
    result_list *list = result.kind == RESULT_BENCH ? &inputs->benches : &inputs->others;
    *LIST_ADD(*list) = result;
    return status;
}

void inputs_end(struct inputs *inputs, int status)
{
    if (inputs->ranks_seen.count > 0) {
        if (!merge_finish(&inputs->merge) && status == COMMAND_OK) {
            command_note("a rank's snapshots are damaged, so waiting is not analysed");
        }
        *LIST_ADD(inputs->others) = inputs->job;
    }
}

void inputs_free(struct inputs *inputs)
{
    opal_map_free(&inputs->ranks_seen);
    result_free_list(&inputs->benches);
    result_free_list(&inputs->others);
}
