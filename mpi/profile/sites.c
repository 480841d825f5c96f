#include "mpi/profile/sites.h"

#include <execinfo.h>

#include "opal/site/modules.h"

enum {
    /* Frames of ours that a backtrace may begin with. */
    OWN_FRAMES = 8
};

static _Atomic uint32_t site_count;

uint32_t profile_site_count(void)
{
    return site_count;
}

static struct profile_site *add_site(struct profile_sites *sites, const char *name, uint64_t key,
                                     const void *const *frames, int depth)
{
    const size_t frames_size = (size_t)depth * sizeof *frames;
    struct profile_site *site =
        opal_map_add(&sites->by_place, (uintptr_t)name, key, sizeof *site + frames_size, NULL);
    if (site == NULL) {
        return NULL;
    }
    for (int i = 0; i < depth; i++) {
        site->frames[i] = frames[i];
        if (opal_module_at(frames[i]) == NULL) {
            opal_modules_refresh();
        }
    }
    site->name = name;
    site->id = atomic_fetch_add(&site_count, 1);
    site->caller = frames[0];
    site->depth = depth;
    site->next = OPAL_LOAD(sites->first);
    atomic_store(&sites->first, site);
    return site;
}

struct profile_site *profile_sites_find(struct profile_sites *sites, const char *name,
                                        const void *caller, int depth)
{
    void *trace[PROFILE_MAX_DEPTH + OWN_FRAMES];
    const void *const *frames = &caller;
    uint64_t key = (uintptr_t)caller;
    int kept = 1;
    if (depth > 1) {
        const int found = backtrace(trace, depth + OWN_FRAMES);
        int own = 0;
        while (own < found && trace[own] != caller) {
            own++;
        }
        if (own < found) {
            frames = (const void *const *)trace + own;
            kept = OPAL_MIN(found - own, depth);
        }
        key = opal_hash_bytes(frames, (size_t)kept * sizeof *frames);
    }
    struct profile_site *site = opal_map_find(&sites->by_place, (uintptr_t)name, key);
    site = site != NULL ? site : add_site(sites, name, key, frames, kept);
    if (depth == 1) {
        sites->recent[(uintptr_t)caller / 4 % PROFILE_RECENT_SITES] = site;
    }
    return site;
}
