#include "mpi/profile/process.h"

#include <string.h>

struct profile_process profile;
struct sync_keeper profile_keeper = SYNC_KEEPER_IDLE;

void profile_own_path(char *path, size_t size, const char *job_path, const char *infix)
{
    char process[32] = "";
    if (profile.place.has_twin) {
        snprintf(process, sizeof process, ".pid%ld", (long)profile.pid);
    }
    const size_t length = strlen(job_path);
    const size_t stem =
        length > 5 && strcmp(job_path + length - 5, ".json") == 0 ? length - 5 : length;
    snprintf(path, size, "%.*s%s%s.rank%d.json", (int)stem, job_path, process, infix,
             profile.place.rank);
}
