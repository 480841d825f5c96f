/* Each thread's tree of regions. Its owner alone writes it, and only ever adds to it, so other
 * threads and signal handlers can read it without a lock.
 *
 * The profiler also reads the trees of a program that has an older libwtime linked in, so these
 * structs must stay as they are. */
#ifndef OPAL_REGION_TREE_H
#define OPAL_REGION_TREE_H

#include "opal/base/map.h"
#include "opal/base/relaxed.h"
#include "opal/process/pool.h"
#include "opal/wtime.h"

struct opal_region {
    wtime_usage usage;
    _Atomic int64_t user_ns;
    _Atomic int64_t system_ns;
    _Atomic int64_t self_mpi_ns; /* the profiler adds to this */
    struct opal_region *_Atomic first_child;
    struct opal_region *_Atomic next_sibling;
    struct opal_region *last_child;

    /* The members that every begin and end touches lie next to the name. Programs repeat
     * themselves, so the region that came next last time is tried before any look-up. */
    struct opal_region *first_guess; /* among the children */
    struct opal_region *next_guess;  /* among the siblings */
    struct opal_region *parent;
    const char *handle;
    _Atomic int64_t started_ns; /* the start time plus one; 0 while the region is not open */
    _Atomic int64_t count;
    _Atomic int64_t total_ns;
    _Atomic int64_t min_ns;
    _Atomic int64_t max_ns;
    int depth;
    bool has_usage; /* `usage` was read when the region began */
    char name[];
};

struct opal_region_thread {
    struct opal_pooled pooled;
    struct opal_region *current;
    struct opal_region **guess;
    struct opal_regions *shared;
    int64_t refused_depth; /* begins that failed, whose ends must close nothing */
    struct opal_region *_Atomic root;
    _Atomic int64_t mismatches;
    struct opal_map by_name;
};

typedef void (*opal_region_observer)(const char *name, int64_t start_ns, int64_t end_ns);

struct opal_regions {
    opal_pool threads;
    _Atomic bool takes_cpu_time;
    _Atomic opal_region_observer observer; /* called as each region ends */
};

/* Both are private to libwtime; other libraries reach them through wtime_runtime. The function
 * returns null without memory. */
extern OPAL_HIDDEN struct opal_regions opal_process_regions;
struct opal_region_thread *opal_region_thread(void);

#endif
