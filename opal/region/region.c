/* Beginning and ending regions. */

#include "opal/base/arithmetic.h"
#include "opal/clock/clock.h"
#include "opal/process/runtime.h"
#include "opal/region/tree.h"

struct opal_regions opal_process_regions;

static OPAL_THREAD_LOCAL struct opal_region_thread *own_thread;

/* Whatever the last owner left open is abandoned. */
static bool prepare_thread(struct opal_region_thread *thread)
{
    if (atomic_load(&thread->root) == nullptr) {
        atomic_store(&thread->root,
                     opal_map_add(&thread->by_name, 0, 0, offsetof(struct opal_region, name), ""));
    }
    for (struct opal_region *open = thread->current; open != nullptr; open = open->parent) {
        OPAL_STORE(open->started_ns, 0);
    }
    thread->current = atomic_load(&thread->root);
    thread->guess = thread->current != nullptr ? &thread->current->first_guess : nullptr;
    thread->shared = &opal_process_regions;
    thread->refused_depth = 0;
    return thread->current != nullptr;
}

OPAL_COLD struct opal_region_thread *opal_region_thread(void)
{
    if (own_thread == nullptr && wtime_runtime()->regions != &opal_process_regions) {
        own_thread = wtime_runtime()->region_thread();
    } else if (own_thread == nullptr) {
        struct opal_region_thread *thread =
            opal_pool_take(&opal_process_regions.threads, sizeof *thread);
        own_thread = thread != nullptr && prepare_thread(thread) ? thread : nullptr;
    }
    return own_thread;
}

static int find_child(struct opal_region_thread *thread, const char *name)
{
    struct opal_region *parent = thread->current;
    const size_t name_offset = offsetof(struct opal_region, name);
    uint64_t key = 0;
    struct opal_region *child =
        opal_map_find_name(&thread->by_name, parent, name, name_offset, &key);
    if (child == nullptr) {
        if (parent->depth == WTIME_REGION_MAX_DEPTH) {
            return WTIME_ERR_REGION_DEPTH;
        }
        child = opal_map_add(&thread->by_name, (uintptr_t)parent, key, name_offset, name);
        if (child == nullptr) {
            return WTIME_ERR_MEMORY;
        }
        child->parent = parent;
        child->depth = parent->depth + 1;
        OPAL_STORE(child->min_ns, INT64_MAX);
        atomic_store(parent->last_child != nullptr ? &parent->last_child->next_sibling
                                                   : &parent->first_child,
                     child);
        parent->last_child = child;
    }
    *thread->guess = child;
    return WTIME_SUCCESS;
}

static OPAL_COLD void start_cpu_time(struct opal_region *region)
{
    region->has_usage = wtime_usage_read(WTIME_THREAD, &region->usage) == WTIME_SUCCESS;
}

static OPAL_COLD void stop_cpu_time(struct opal_region *region)
{
    wtime_usage now;
    if (wtime_usage_read(WTIME_THREAD, &now) == WTIME_SUCCESS) {
        OPAL_ADD(region->user_ns, OPAL_MAX(now.user_ns - region->usage.user_ns, 0));
        OPAL_ADD(region->system_ns, OPAL_MAX(now.system_ns - region->usage.system_ns, 0));
    }
    region->has_usage = false;
}

OPAL_INLINE int open_region(struct opal_region_thread *thread, struct opal_region *region,
                            int64_t now_ns)
{
    thread->current = region;
    thread->guess = &region->first_guess;
    OPAL_STORE(region->started_ns, now_ns + 1);
    if (OPAL_UNLIKELY(OPAL_LOAD(thread->shared->takes_cpu_time))) {
        start_cpu_time(region);
    }
    return WTIME_SUCCESS;
}

/* The clock is read last, so that a region's time has none of this in it. */
static OPAL_NOINLINE int begin_unexpected(const char *name, bool is_handle)
{
    struct opal_region_thread *thread = own_thread != nullptr ? own_thread : opal_region_thread();
    if (name == nullptr || thread == nullptr) {
        return name == nullptr ? WTIME_ERR_ARGUMENT : WTIME_ERR_MEMORY;
    }
    const int status =
        thread->refused_depth > 0 ? WTIME_ERR_REGION_DEPTH : find_child(thread, name);
    if (status != WTIME_SUCCESS) {
        static struct opal_region *nothing;
        thread->guess = &nothing;
        thread->refused_depth++;
        return status;
    }
    struct opal_region *region = *thread->guess;
    region->handle = is_handle ? name : region->handle;
    return open_region(thread, region, (int64_t)opal_clock_ns(&opal_process_clock));
}

OPAL_INLINE bool is_named(const struct opal_region *region, const char *name, bool is_handle)
{
    return (is_handle && OPAL_LIKELY(region->handle == name)) ||
           OPAL_LIKELY(strcmp(region->name, name) == 0);
}

OPAL_INLINE int begin(const char *name, bool is_handle)
{
    struct opal_region_thread *thread = own_thread;
    struct opal_region *guess = OPAL_LIKELY(thread != nullptr) ? *thread->guess : nullptr;
    if (OPAL_UNLIKELY(guess == nullptr || name == nullptr) || !is_named(guess, name, is_handle)) {
        return begin_unexpected(name, is_handle);
    }
    return open_region(thread, guess, (int64_t)opal_clock_ns(&opal_process_clock));
}

static OPAL_COLD int refuse_end(struct opal_region_thread *thread, const char *name)
{
    if (name == nullptr || thread == nullptr) {
        return name == nullptr ? WTIME_ERR_ARGUMENT : WTIME_ERR_MEMORY;
    }
    if (thread->refused_depth == 0) {
        OPAL_ADD(thread->mismatches, 1);
        return WTIME_ERR_REGION_MISMATCH;
    }
    if (--thread->refused_depth == 0) {
        thread->guess = &thread->current->first_guess;
    }
    return WTIME_ERR_REGION_DEPTH;
}

OPAL_INLINE int end_innermost(struct opal_region_thread *thread, int64_t now_ns)
{
    struct opal_region *region = thread->current;
    const int64_t started_ns = OPAL_LOAD(region->started_ns) - 1;
    const int64_t elapsed_ns = now_ns - started_ns;
    OPAL_STORE(region->started_ns, 0);
    OPAL_ADD(region->count, 1);
    OPAL_ADD(region->total_ns, elapsed_ns);
    if (OPAL_UNLIKELY(elapsed_ns < OPAL_LOAD(region->min_ns))) {
        OPAL_STORE(region->min_ns, elapsed_ns);
    }
    if (OPAL_UNLIKELY(elapsed_ns > OPAL_LOAD(region->max_ns))) {
        OPAL_STORE(region->max_ns, elapsed_ns);
    }
    thread->current = region->parent;
    thread->guess = &region->next_guess;
    if (OPAL_UNLIKELY(region->has_usage)) {
        stop_cpu_time(region);
    }
    const opal_region_observer observer = OPAL_LOAD(thread->shared->observer);
    if (OPAL_UNLIKELY(observer != nullptr)) {
        observer(region->name, started_ns, now_ns);
    }
    return WTIME_SUCCESS;
}

OPAL_INLINE bool has_open_region(const struct opal_region_thread *thread)
{
    return thread != nullptr && thread->refused_depth == 0 && thread->current->parent != nullptr;
}

OPAL_INLINE int end(const char *name, bool is_handle)
{
    const int64_t now_ns = (int64_t)opal_clock_ns(&opal_process_clock);
    struct opal_region_thread *thread =
        OPAL_LIKELY(own_thread != nullptr) ? own_thread : opal_region_thread();
    if (OPAL_UNLIKELY(name == nullptr || !has_open_region(thread)) ||
        !is_named(thread->current, name, is_handle)) {
        return refuse_end(thread, name);
    }
    return end_innermost(thread, now_ns);
}

static OPAL_NOINLINE int close_unexpected(const char *name, int64_t now_ns)
{
    struct opal_region_thread *thread = opal_region_thread();
    const struct opal_region *region =
        name != nullptr && has_open_region(thread) ? thread->current : nullptr;
    while (region != nullptr && !is_named(region, name, true)) {
        region = region->parent;
    }
    if (region == nullptr || region->parent == nullptr) {
        return refuse_end(thread, name);
    }
    const int left_open = thread->current->depth - region->depth;
    OPAL_ADD(thread->mismatches, left_open);
    for (int i = 0; i <= left_open; i++) {
        end_innermost(thread, now_ns);
    }
    return left_open > 0 ? WTIME_ERR_REGION_MISMATCH : WTIME_SUCCESS;
}

OPAL_HOT int wtime_region_begin(const char *name)
{
    return begin(name, false);
}

OPAL_HOT int wtime_region_end(const char *name)
{
    return end(name, false);
}

/* A handle is the library's own copy of a name, so the same address means the same name. */
OPAL_HOT int wtime_region_enter(const wtime_region *region)
{
    return begin((const char *)region, true);
}

OPAL_HOT int wtime_region_leave(const wtime_region *region)
{
    return end((const char *)region, true);
}

/* A tree's copy of a name is never freed, and so serves as a handle. */
OPAL_HOT int wtime_region_open(const char *name, const wtime_region **region)
{
    if (OPAL_UNLIKELY(region == nullptr)) {
        return WTIME_ERR_ARGUMENT;
    }
    const int status = begin(name, false);
    if (OPAL_LIKELY(status == WTIME_SUCCESS)) {
        *region = (const wtime_region *)own_thread->current->name;
    } else {
        /* A begin that was counted as refused needs an end to undo that; any name will do. */
        *region = name != nullptr && own_thread != nullptr ? (const wtime_region *)"" : nullptr;
    }
    return status;
}

OPAL_HOT int wtime_region_close(const wtime_region *region)
{
    const int64_t now_ns = (int64_t)opal_clock_ns(&opal_process_clock);
    const char *name = (const char *)region;
    struct opal_region_thread *thread = own_thread;
    if (OPAL_LIKELY(name != nullptr && has_open_region(thread) &&
                    (thread->current->name == name || thread->current->handle == name))) {
        return end_innermost(thread, now_ns);
    }
    return close_unexpected(name, now_ns);
}

int wtime_region_take_cpu_time(int enabled)
{
    wtime_usage usage;
    const int status = enabled ? wtime_usage_read(WTIME_THREAD, &usage) : WTIME_SUCCESS;
    atomic_store(&wtime_runtime()->regions->takes_cpu_time, enabled && status == WTIME_SUCCESS);
    return status;
}
