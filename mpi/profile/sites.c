#include "mpi/profile/sites.h"

#include <execinfo.h>

enum {
    /* Frames of ours that a backtrace may begin with. */
    OWN_FRAMES = 8
};

static _Atomic uint32_t site_count;

uint32_t profile_site_count(void)
{
    return site_count;
}

uint32_t profile_site_take_id(void)
{
    return atomic_fetch_add(&site_count, 1);
}

static struct profile_site *add_site(struct profile_sites *sites, const char *name, uint64_t key,
                                     const struct opal_frame *frames, int depth)
{
    const size_t frames_size = (size_t)depth * sizeof *frames;
    struct profile_site *site =
        opal_map_add(&sites->by_place, (uintptr_t)name, key, sizeof *site + frames_size, nullptr);
    if (site == nullptr) {
        return nullptr;
    }
    memcpy(site->frames, frames, frames_size);
    site->depth = depth;
    site->name = name;
    site->aim.envelope = (struct profile_envelope){.call = name, .root = -1};
    site->own.site = site;
    site->own.id = profile_site_take_id();
    site->next = OPAL_LOAD(sites->first);
    atomic_store(&sites->first, site);
    return site;
}

static bool is_unloaded(const struct profile_site *site)
{
    for (int i = 0; i < site->depth; i++) {
        if (site->frames[i].module != nullptr && site->frames[i].module->is_gone) {
            return true;
        }
    }
    return false;
}

void profile_sites_forget_unloaded(const struct profile_sites *sites)
{
    EACH_SITE (site, *sites) {
        if (is_unloaded(site)) {
            OPAL_STORE(site->caller, nullptr);
        }
    }
}

struct profile_site *profile_sites_find_in_script(struct profile_sites *sites, const char *name,
                                                  const struct opal_frame *frames, int depth)
{
    const uint64_t key = opal_hash_bytes(frames, (size_t)depth * sizeof *frames);
    struct profile_site *site = opal_map_find(&sites->by_place, (uintptr_t)name, key);
    return site != nullptr ? site : add_site(sites, name, key, frames, depth);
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
    struct profile_site *site = nullptr;
    /* Skips sites of unloaded code that once had the same addresses. */
    while ((site = opal_map_find(&sites->by_place, (uintptr_t)name, key)) != nullptr &&
           is_unloaded(site)) {
        key = opal_hash_mix(key, 1);
    }
    if (site == nullptr) {
        struct opal_frame resolved[PROFILE_MAX_DEPTH];
        for (int i = 0; i < kept; i++) {
            resolved[i] = opal_frame_at((uintptr_t)frames[i]);
        }
        site = add_site(sites, name, key, resolved, kept);
    }
    if (site != nullptr && depth == 1) {
        OPAL_STORE(site->caller, caller);
        sites->recent[(uintptr_t)caller / 4 % PROFILE_RECENT_SITES] = site;
    }
    return site;
}
