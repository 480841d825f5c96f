#include "tools/command/rank_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "mpi/job/file_name.h"

/* Ranks of one launch start MPI within so long of each other. */
static constexpr double STARTING_S = 120;

struct found {
    char *path;
    double modified_s;
};

static double modified_s_of(const char *path)
{
    struct stat status;
    return path != nullptr && stat(path, &status) == 0
               ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9
               : 0;
}

static int newest_first(const void *left, const void *right)
{
    const struct found *a = left;
    const struct found *b = right;
    const int order = order_of(b->modified_s, a->modified_s);
    return order != 0 ? order : strcmp(a->path, b->path);
}

static bool is_rank_ending(const char *text)
{
    text += strncmp(text, ".later", strlen(".later")) == 0 ? strlen(".later") : 0;
    if (strncmp(text, ".rank", strlen(".rank")) != 0) {
        return false;
    }
    const size_t digits = strspn(text += strlen(".rank"), "0123456789");
    return digits > 0 && strcmp(text + digits, ".json") == 0;
}

text_list rank_files_beside(const char *path)
{
    const char *name = strrchr(path, '/') != nullptr ? strrchr(path, '/') + 1 : path;
    const size_t stem = job_stem_length(name);
    char *folder = memory_format("%.*s", (int)(name - path), path);
    DIR *entries = opendir(*folder != '\0' ? folder : ".");
    LIST_OF(struct found) all = {};
    for (const struct dirent *entry = nullptr;
         entries != nullptr && (entry = readdir(entries)) != nullptr;) {
        if (strncmp(entry->d_name, name, stem) == 0 && is_rank_ending(entry->d_name + stem)) {
            char *own = memory_format("%s%s", folder, entry->d_name);
            *LIST_ADD(all) = (struct found){.path = own, .modified_s = modified_s_of(own)};
        }
    }
    if (entries != nullptr) {
        closedir(entries);
    }
    LIST_SORT(all, newest_first);
    text_list paths = {};
    LIST_EACH (found, all) {
        *LIST_ADD(paths) = found->path;
    }
    free(all.items);
    free(folder);
    return paths;
}

void rank_files_free(text_list *paths)
{
    LIST_EACH (path, *paths) {
        free(*path);
    }
    free(paths->items);
}

static double started_s_of(const struct result *result)
{
    struct tm date = {};
    return strptime(or_empty(result->origin.date), "%Y-%m-%dT%H:%M:%S", &date) != nullptr
               ? (double)timegm(&date)
               : NAN;
}

bool rank_files_agree(const struct result *one, const struct result *other)
{
    const struct profile *a = &one->profile;
    const struct profile *b = &other->profile;
    const bool is_named = a->job != nullptr || a->launch != nullptr;
    return strcmp(or_empty(a->job), or_empty(b->job)) == 0 &&
           strcmp(or_empty(a->launch), or_empty(b->launch)) == 0 &&
           or_zero(a->size) == or_zero(b->size) &&
           strcmp(or_empty(is_named ? nullptr : one->origin.job_id),
                  or_empty(is_named ? nullptr : other->origin.job_id)) == 0 &&
           (is_named || !(fabs(started_s_of(one) - started_s_of(other)) > STARTING_S));
}

bool rank_file_is_later(const struct result *part, const struct result *whole)
{
    if (!rank_files_agree(part, whole)) {
        const double later_s = started_s_of(part) - started_s_of(whole);
        return later_s != 0 ? later_s > 0
                            : modified_s_of(part->origin.file) > modified_s_of(whole->origin.file);
    }
    double wall_s = 0;
    LIST_EACH (rank, whole->profile.ranks) {
        wall_s = fmax(wall_s, rank->wall_s);
    }
    return part->profile.ranks.count == 1 && part->profile.ranks.items->wall_s > wall_s;
}
