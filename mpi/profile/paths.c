#include "mpi/profile/paths.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "mpi/profile/process.h"
#include "mpi/profile/python.h"
#include "opal/site/unwind.h"

enum {
    /* The budget is one stack walk in this time, of which a walk takes under a thousandth. Up to
     * MOST_SAVED_LOOKS unused walks may be saved up. */
    LOOK_EVERY_NS = 500000,
    MOST_SAVED_LOOKS = 256,
    MOST_CALLERS = 8,
    MOST_STEPS = 32,
    MOST_PATHS = 4096,
};

static OPAL_THREAD_LOCAL struct {
    bool is_sought;
    void *lowest;
    size_t size;
} stack;

void profile_paths_prepare(void)
{
    pthread_attr_t attributes;
    if (!stack.is_sought && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    stack.is_sought = true;
}

static bool prepare(struct profile_paths *paths)
{
    profile_paths_prepare();
    if (paths->unwinder == nullptr) {
        paths->unwinder = calloc(1, sizeof *paths->unwinder);
    }
    return paths->unwinder != nullptr;
}

/* Finds no callers on a stack that the program has allocated itself, since its bounds are
 * unknown. */
static int find_callers(struct profile_paths *paths, struct opal_frame site,
                        struct opal_frame *callers)
{
    struct opal_walk walk = {.unwinder = paths->unwinder, .registers = opal_registers_here()};
    const size_t below = walk.registers.stack - (uintptr_t)stack.lowest;
    if (below >= stack.size) {
        return 0;
    }
    walk.origin = walk.registers.stack;
    walk.bytes = (const unsigned char *)stack.lowest + below;
    walk.size = stack.size - below;
    int count = 0;
    bool is_past_site = false;
    const struct opal_step *step = nullptr;
    for (int i = 0; i < MOST_STEPS && count < MOST_CALLERS && (step = opal_walk_next(&walk)); i++) {
        /* The outermost frame is the program's entry point, which is not the user's either. */
        if (is_past_site && opal_frame_is_users(step->frame) && !step->rule.is_outermost) {
            callers[count++] = step->frame;
        }
        is_past_site |= step->frame.module == site.module && step->frame.address == site.address;
    }
    return count;
}

static struct profile_path *find_path(struct profile_paths *paths, struct profile_site *site,
                                      const struct opal_frame *callers, int depth)
{
    const size_t size = (size_t)depth * sizeof *callers;
    const uint64_t key = opal_hash_bytes(callers, size);
    struct profile_path *path = opal_map_find(&paths->by_callers, (uintptr_t)site, key);
    if (path != nullptr || paths->by_callers.count >= MOST_PATHS) {
        return path;
    }
    path = opal_map_add(&paths->by_callers, (uintptr_t)site, key, sizeof *path + size, nullptr);
    if (path != nullptr) {
        *path = (struct profile_path){.site = site,
                                      .id = profile_site_take_id(),
                                      .depth = depth,
                                      .callers = memcpy(path + 1, callers, size),
                                      .next = OPAL_LOAD(site->paths)};
        atomic_store(&site->paths, path);
    }
    return path;
}

OPAL_COLD struct profile_path *profile_paths_take(struct profile_paths *paths,
                                                  struct profile_site *site, int64_t now_ns)
{
    const int saved_errno = errno;
    struct opal_frame found[MOST_CALLERS];
    const struct opal_frame *callers = found;
    const struct opal_module *module = site->frames->module;
    int depth = 0;
    paths->due_ns =
        OPAL_MIN(OPAL_MAX(paths->due_ns, now_ns - MOST_SAVED_LOOKS * LOOK_EVERY_NS), now_ns) +
        LOOK_EVERY_NS;
    if (profile.settings.depth > 1) {
        paths->due_ns = INT64_MAX; /* the site has its callers already */
    } else if (module != nullptr && module->function != nullptr) {
        depth = python_callers(site, &callers);
    } else if (prepare(paths)) {
        depth = find_callers(paths, site->frames[0], found);
    }
    struct profile_path *path = depth > 0 ? find_path(paths, site, callers, depth) : nullptr;
    errno = saved_errno;
    if (path == nullptr) {
        return &site->own;
    }
    OPAL_ADD(path->count, profile_is_recording());
    return path;
}
