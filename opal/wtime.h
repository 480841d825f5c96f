/* wtime: the wall clock, CPU time and region timers of one process. Needs no MPI.
 *
 * Clock reads cannot fail. Every function that returns int returns WTIME_SUCCESS or a code that
 * wtime_strerror explains. Nothing here exits, aborts, starts a thread or changes errno.
 *
 * The library also defines MPI_Wtime, MPI_Wtick and their PMPI_ names; mpi.h declares those. */
#ifndef WTIME_H
#define WTIME_H

#include <stdint.h>
#include <stdio.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define WTIME_API __attribute__((visibility("default")))
#else
#define WTIME_API
#endif

/* Reads are called through the address table, which saves a jump. */
#if defined(__ELF__) && defined(__has_attribute)
#if __has_attribute(noplt)
#define WTIME_HOT_API WTIME_API __attribute__((noplt))
#endif
#endif
#ifndef WTIME_HOT_API
#define WTIME_HOT_API WTIME_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum wtime_error {
    WTIME_SUCCESS = 0,
    WTIME_ERR_ARGUMENT = 1,
    WTIME_ERR_MEMORY = 2,
    WTIME_ERR_SYSTEM = 3,
    WTIME_ERR_UNSUPPORTED = 4,
    WTIME_ERR_STOPWATCH = 5,
    WTIME_ERR_REGION_MISMATCH = 6,
    WTIME_ERR_REGION_DEPTH = 7,
    WTIME_ERR_WRITE = 8,
    WTIME_ERR_MPI_STATE = 9,
    WTIME_ERR_NULL_COMM = 10,
    WTIME_ERR_INTERCOMM = 11,
    WTIME_ERR_MPI = 12,
    WTIME_ERR_CALLBACK = 13
};

/* A constant sentence for any code; never null. */
WTIME_API const char *wtime_strerror(int code);

/* ---- The clock. Safe in any thread, in signal handlers and in forked children. ---- */

/* Fixes the origin. Optional, any number of times: loading the library, or a read that comes
 * earlier still, does the same. */
WTIME_API void wtime_init(void);

/* Seconds since the origin: what PMPI_Wtime returns. The read is made after all earlier
 * instructions of the thread, and never runs backwards, in a thread or across threads. */
WTIME_HOT_API double wtime_now(void);

/* The smallest step, in seconds, between two reads of wtime_now: what PMPI_Wtick returns. The
 * first call measures it, in under a millisecond. */
WTIME_API double wtime_tick(void);

/* wtime_now, in nanoseconds. */
WTIME_HOT_API uint64_t wtime_ns(void);

/* wtime_ns at half the cost, for tools. The CPU may make this read before earlier instructions
 * finish, so it can miss a microsecond of work, and can run backwards across threads. */
WTIME_HOT_API uint64_t wtime_ns_relaxed(void);

/* The CPU's raw counter, ordered like wtime_now, with no origin and no protection against
 * resets. On CPUs other than x86-64 and AArch64 it is the system clock, in nanoseconds. */
WTIME_HOT_API uint64_t wtime_cycles(void);

/* The rate of wtime_cycles, measured against the system clock. The first call spins for 10 ms. */
WTIME_API double wtime_cycles_per_second(void);

typedef struct wtime_clock_info {
    int uses_counter;         /* 1: frequent reads use the CPU's counter. 0: the system clock. */
    const char *reason;       /* why, as a constant sentence */
    const char *counter;      /* the counter's name, such as "tsc", or "none" */
    const char *system_clock; /* the reference, such as "CLOCK_MONOTONIC_RAW" */
    uint64_t origin_ns;       /* the system clock's reading at the origin */
    uint64_t error_ns;        /* the most that any read so far can have been ahead of it */
    uint64_t epochs;          /* how many times the counter has been tied to it */
} wtime_clock_info;

/* Says which clock answers, and why. Fails only for a null pointer. */
WTIME_API int wtime_clock_query(wtime_clock_info *info);

/* ---- CPU time. Safe in any thread. ---- */

typedef enum wtime_scope {
    WTIME_PROCESS = 0, /* all threads, living and ended; not child processes */
    WTIME_THREAD = 1   /* the calling thread */
} wtime_scope;

typedef struct wtime_usage {
    int64_t wall_ns; /* wtime_ns */
    int64_t user_ns;
    int64_t system_ns;
} wtime_usage;

/* CPU times count from the start of the process or thread. WTIME_ERR_UNSUPPORTED where the system
 * keeps no time per thread. */
WTIME_API int wtime_usage_read(wtime_scope scope, wtime_usage *usage);

/* Field by field. Results stop at the ends of int64_t; they do not wrap. */
WTIME_API wtime_usage wtime_usage_zero(void);
WTIME_API wtime_usage wtime_usage_add(wtime_usage a, wtime_usage b);
WTIME_API wtime_usage wtime_usage_subtract(wtime_usage later, wtime_usage earlier);
WTIME_API int64_t wtime_usage_cpu_ns(wtime_usage usage); /* user plus system */

/* Zero it before the first start. One thread uses it at a time; with WTIME_THREAD, the thread
 * that starts a lap stops it. */
typedef struct wtime_stopwatch {
    wtime_usage total; /* of the finished laps */
    wtime_usage started;
    wtime_scope scope;
    int running;
} wtime_stopwatch;

/* Stop adds the lap to the total, and stores it in *lap unless that is null. Starting twice or
 * stopping twice is WTIME_ERR_STOPWATCH, and changes nothing. */
WTIME_API int wtime_usage_start(wtime_stopwatch *stopwatch, wtime_scope scope);
WTIME_API int wtime_usage_stop(wtime_stopwatch *stopwatch, wtime_usage *lap);

typedef struct wtime_granularity {
    int64_t wall_ns;
    int64_t cpu_ns;   /* the step of user plus system time */
    int64_t split_ns; /* how often the system samples which of the two is running */
} wtime_granularity;

WTIME_API int wtime_usage_granularity(wtime_scope scope, wtime_granularity *granularity);

/* ---- Regions: named timers that nest into a tree. Each thread has a tree of its own, so there is
 * no contention. Not for signal handlers. ---- */

#define WTIME_REGION_MAX_DEPTH 10000

/* The name is any text, and is copied. A region that is begun inside itself is a child like any
 * other. If a begin fails, so does its end, and so do all the regions between them. */
WTIME_HOT_API int wtime_region_begin(const char *name);

/* Ends the thread's innermost region. If that has another name, nothing ends, and the result is
 * WTIME_ERR_REGION_MISMATCH. */
WTIME_HOT_API int wtime_region_end(const char *name);

/* The same by a handle, which saves comparing names. A handle serves all threads, for good. */
typedef struct wtime_region wtime_region;
WTIME_API int wtime_region_handle(const char *name, const wtime_region **region);
WTIME_HOT_API int wtime_region_enter(const wtime_region *region);
WTIME_HOT_API int wtime_region_leave(const wtime_region *region);

/* For scope guards, such as those of wtime.hpp. Open begins a region and gives its handle, so the
 * name need not outlive the call. Pass that handle to close, even if open has failed.
 *
 * Close ends the thread's innermost open region of that name. Regions that are still open inside
 * it, as after an exception, end with it. Each of those counts as a mismatch, and so does a close
 * that finds nothing to end; the result is then WTIME_ERR_REGION_MISMATCH. */
WTIME_HOT_API int wtime_region_open(const char *name, const wtime_region **region);
WTIME_HOT_API int wtime_region_close(const wtime_region *region);

/* Whether regions that begin from now on, in any thread, also take their thread's user and system
 * time. That costs a system call at each end of a region. */
WTIME_API int wtime_region_take_cpu_time(int enabled);

typedef enum wtime_format {
    WTIME_TABLE = 0,
    WTIME_CSV = 1 /* in seconds */
} wtime_format;

/* Writes all threads' regions, added up by their path in the tree, to the stream or, if that is
 * null, to standard output. Open regions count up to now. Safe while other threads go on. */
WTIME_API int wtime_region_report(FILE *stream, wtime_format format);

#ifdef __cplusplus
}
#endif

#endif
