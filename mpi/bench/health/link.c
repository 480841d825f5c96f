#include "mpi/bench/health/link.h"

#include <math.h>
#include <sched.h>

#include "opal/statistics/statistics.h"
#include "opal/wtime.h"

enum {
    ANSWER_TAG,
    END_TAG,
    FEWEST_TRIPS = 3,
    MOST_TRIPS = 31,
    FIRST_BYTES = 1 << 14,
    SUSPECT_TRIES = 16,
};

/* A step of the measurement that takes this long is not made longer, or repeated. */
static constexpr double LONG_S = 5e-3;

static MPI_Status finish(const struct health_line *line, MPI_Request *request)
{
    MPI_Status status;
    for (int done = 0; MPI_Test(request, &done, &status) == MPI_SUCCESS && !done;) {
        if (line->yields) {
            sched_yield();
        }
    }
    return status;
}

static void send_bytes(const struct health_line *line, int bytes, int tag)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(line->buffer, bytes, MPI_BYTE, line->peer, tag, line->comm, &request);
    finish(line, &request);
}

/* Returns the tag. */
static int receive_bytes(const struct health_line *line)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(line->buffer, HEALTH_LINK_BYTES, MPI_BYTE, line->peer, MPI_ANY_TAG, line->comm,
              &request);
    return finish(line, &request).MPI_TAG;
}

void health_answer_link(const struct health_line *line)
{
    while (receive_bytes(line) == ANSWER_TAG) {
        send_bytes(line, 1, ANSWER_TAG);
    }
}

static double time_trip(const struct health_line *line, int bytes)
{
    const double start_s = wtime_now();
    send_bytes(line, bytes, ANSWER_TAG);
    receive_bytes(line);
    return wtime_now() - start_s;
}

static double usual_trip_s(const struct health_line *line)
{
    double trips_s[MOST_TRIPS];
    double quickest_s = INFINITY;
    size_t trips = 0;
    time_trip(line, 1); /* which may have to make the connection */
    /* Only a slow link may cut this short. If stalls could, they would be most of the sample. */
    while (trips < FEWEST_TRIPS || (trips < MOST_TRIPS && quickest_s * (double)trips < LONG_S)) {
        trips_s[trips] = time_trip(line, 1);
        quickest_s = fmin(quickest_s, trips_s[trips++]);
    }
    return opal_summarise(trips_s, trips).median;
}

static double best_trip_s(const struct health_line *line, int bytes)
{
    /* A rank that loses its core to another program makes a sound link look slow, so a link gets
     * more tries before it is blamed. */
    const int usual_tries = bytes == HEALTH_LINK_BYTES ? 4 : 2;
    const int tries = line->is_suspect ? SUSPECT_TRIES : usual_tries;
    double best_s = INFINITY;
    double spent_s = 0;
    for (int i = 0; i < tries && spent_s < 10 * LONG_S; i++) {
        const double trip_s = time_trip(line, bytes);
        best_s = fmin(best_s, trip_s);
        spent_s += trip_s;
    }
    return best_s;
}

/* The messages grow until they take much longer than a round trip. Only the last size is reported,
 * since a throttled link may let a small message through at full speed. */
struct health_direction health_measure_link(const struct health_line *line)
{
    const double trip_s = usual_trip_s(line);
    double bytes_per_s = 0;
    double best_s = 0;
    for (int bytes = FIRST_BYTES; bytes <= HEALTH_LINK_BYTES && best_s < fmax(LONG_S, 8 * trip_s);
         bytes *= 4) {
        best_s = best_trip_s(line, bytes);
        bytes_per_s = bytes / best_s;
    }
    send_bytes(line, 0, END_TAG);
    return (struct health_direction){.latency_s = trip_s / 2, .megabytes_per_s = bytes_per_s / 1e6};
}
