/* What one rank measures on its own core. No MPI call is made. */
#ifndef MPI_BENCH_HEALTH_PROBES_H
#define MPI_BENCH_HEALTH_PROBES_H

#include <stddef.h>

struct health_noise {
    double share; /* of the time, lost in interruptions */
    double interruptions_per_s;
    double longest_s;
    double clock_cost_s;
};

/* Reads the clock again and again for that long. Any gap between two reads is an interruption. */
struct health_noise health_watch_noise(double seconds);

/* The time of a fixed piece of arithmetic, at best of several. */
double health_time_work(void);

/* Copies one half of the buffer to the other for HEALTH_COPYING_S. Returns the bytes read and
 * written in a second. */
static constexpr double HEALTH_COPYING_S = 0.02;
double health_copy_memory(char *buffer, size_t size);

#endif
