/* wtime across ranks: one clock with a known error, and timings made on it.
 *
 * Every function that returns int returns WTIME_SUCCESS or a code that wtime_strerror explains. A
 * collective function is called by all ranks of the communicator, in the same order as their other
 * collectives on it. Its messages travel on a private communicator, through the PMPI_ names. */
#ifndef WTIME_MPI_H
#define WTIME_MPI_H

#include <mpi.h>

#include "wtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The global clock. wtime_sync_now is safe in any thread at any time; for the rest, one
 * thread uses a wtime_sync at a time. ---- */

typedef struct wtime_sync wtime_sync;

/* Collective, on any intracommunicator. Stores null on failure. */
WTIME_API int wtime_sync_create(MPI_Comm comm, wtime_sync **sync);

/* Collective. Measures the offsets again, and so learns the drift. Never steps the time back.
 * Takes up to 8 ms for each doubling of the number of hosts, and no time on one. */
WTIME_API int wtime_sync_update(wtime_sync *sync);

/* Collective. Stores null. */
WTIME_API int wtime_sync_free(wtime_sync **sync);

/* Seconds on the clock of the communicator's rank 0, from that rank's origin. Ordered like
 * wtime_now, and never backwards on a rank. If an update finds that rank 0's clock has lost more
 * than 10 ms, as in a suspend, the lost time is added on all ranks. */
WTIME_HOT_API double wtime_sync_now(const wtime_sync *sync);

/* How far wtime_sync_now can be, now, from the system clock of rank 0, in seconds. It holds while
 * the two oscillators keep to the limits below, and grows between updates. */
WTIME_API double wtime_sync_error(const wtime_sync *sync);

#define WTIME_SYNC_MAX_DRIFT 500e-6        /* their rates differ by at most 500 ppm */
#define WTIME_SYNC_MAX_WANDER_PER_S 0.2e-6 /* and that changes by at most 0.2 ppm a second */

/* The global time of an earlier wtime_now reading, interpolated between the updates around it.
 * Stores its error bound in *error_s unless that is null. */
WTIME_API double wtime_sync_convert(const wtime_sync *sync, double local_s, double *error_s);

typedef struct wtime_sync_info {
    int clocks;       /* how many different clocks the ranks have */
    int clock_leader; /* the lowest rank that has this rank's clock */
    int crowded;      /* 1 if some host has more of the ranks than cores for them */
    int recoveries;   /* updates that contradicted the model on some rank */
    double offset_s;  /* this host's system clock less rank 0's */
    double drift;     /* how much faster it runs: 1e-6 is 1 ppm */
} wtime_sync_info;

WTIME_API int wtime_sync_query(const wtime_sync *sync, wtime_sync_info *info);

typedef struct wtime_start {
    double instant_s; /* the agreed instant, on the global clock */
    double slack_s;   /* how long after the last rank's arrival that was */
    int missed;       /* 1 if this rank left late */
} wtime_start;

/* Collective. All ranks return at one instant. `start` may be null. */
WTIME_API int wtime_sync_start(wtime_sync *sync, wtime_start *start);

/* Collective. Stores how many ranks missed the last start. Call it after the work that the start
 * was for: finding out takes messages, which would spoil the start if they came first. */
WTIME_API int wtime_sync_missed(wtime_sync *sync, int *ranks);

/* ---- Timing an operation across ranks. ---- */

/* Returns 0, or anything else to end the measurement on all ranks with WTIME_ERR_CALLBACK. After a
 * failure it may still be called some hundreds of times, until the other ranks learn of it. */
typedef int (*wtime_operation)(void *argument);

#define WTIME_MEASURE_MAX_SAMPLES 10000000

/* Start from wtime_measure_defaults. Only rank 0's numeric options are used. */
typedef struct wtime_measure_options {
    double precision;        /* stop when half the interval is this share of the median: 0.01 */
    double budget_s;         /* or after this long, given at least 9 samples: 1 */
    int64_t samples;         /* if not 0, take exactly this many instead */
    int64_t warmups;         /* untimed calls first; -1 picks from 2 to 100 */
    wtime_operation prepare; /* if not null, runs before each call, untimed */
    wtime_operation verify;  /* if not null, runs after each call, untimed */
} wtime_measure_options;

WTIME_API wtime_measure_options wtime_measure_defaults(void);

/* A sample lasts from an aligned start until the last rank leaves the operation, on the global
 * clock. It includes one clock read. All but the own_ fields are the same on every rank.
 *
 * The samples fall into nine consecutive groups, called passes, which together last at least a
 * quarter of the budget. median_s is the median of the passes' medians, and its interval is drawn
 * from those. So the interval holds only for the time in which the measurement ran. It cannot show
 * changes of the machine that are slower than a pass, nor how launches differ. With fewer than six
 * samples, it is their whole range. */
typedef struct wtime_measurement {
    int64_t samples;
    int64_t dropped; /* because a rank missed their start */
    double median_s;
    double ci_low_s; /* a distribution-free 95% confidence interval of median_s */
    double ci_high_s;
    double min_s;
    double mean_s;
    double p99_s;
    double clock_error_s; /* the largest error bound of any rank's timestamps */
    double start_skew_s;  /* the median time between the first rank's start and the last's */
    double mean_local_s;  /* own_mean_s averaged over the ranks: what OSU and IMB report */
    double own_mean_s;    /* this rank's time in the operation */
    int64_t own_last;     /* in how many samples this rank left last */
    double slowest_share; /* the share of samples in which slowest_rank left last */
    int slowest_rank;     /* the rank that left last most often */
    int converged;        /* the interval reached the precision */
    int disturbed;        /* many starts were missed, or ranks outnumber cores */
    int resolved;         /* the median is longer than the clock's error bound and tick */
} wtime_measurement;

/* Collective on the clock's communicator, which it updates as needed. `options` may be null. */
WTIME_API int wtime_measure(wtime_sync *sync, wtime_operation operation, void *argument,
                            const wtime_measure_options *options, wtime_measurement *result);

/* Collective, on any intracommunicator. Like wtime_region_report, on rank 0, with each region's
 * least, mean and greatest total over the ranks that have it. Imbalance is greatest / mean - 1. */
WTIME_API int wtime_region_report_ranks(MPI_Comm comm, FILE *stream, wtime_format format);

#ifdef __cplusplus
}
#endif

#endif
