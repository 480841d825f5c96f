#include "mpi/profile/process.h"

#include "mpi/job/file_name.h"

struct profile_process profile;
struct sync_keeper profile_keeper = SYNC_KEEPER_IDLE;

void profile_own_path(char *path, size_t size, const char *job_path, const char *infix)
{
    char process[32] = "";
    if (profile.place.has_twin) {
        snprintf(process, sizeof process, ".pid%ld", (long)profile.pid);
    }
    snprintf(path, size, "%.*s%s%s.rank%d.json", (int)job_stem_length(job_path), job_path, process,
             infix, profile.place.rank);
}
