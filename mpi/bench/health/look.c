/* One look: measures the links, one time slot after another, and then the hosts. Hosts that share a
 * machine take turns. */
#include <stdlib.h>
#include <time.h>

#include "mpi/bench/health/deadline.h"
#include "mpi/bench/health/link.h"
#include "mpi/bench/health/probes.h"
#include "mpi/bench/health/survey.h"
#include "mpi/bench/job.h"
#include "mpi/job/messages.h"

/* Hosts that take turns divide the time for watching noise, down to this. */
static constexpr double SHORTEST_WATCH_S = 0.1;

static void meet(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ibarrier(comm, &request);
    job_sleep_until_done(&request);
}

struct rank_figures {
    struct health_noise noise;
    double work_s;
    double memory_bytes_per_s;
    double time_of_day_s; /* less the global clock */
    double drift;
    double drift_error;
};

static void probe(const struct survey *survey, double noise_s, struct rank_figures *own)
{
    int nothing = 0;
    own->noise = health_watch_noise(noise_s);
    own->work_s = health_time_work();
    /* The host's ranks load its memory all at once. */
    sync_allreduce(&nothing, 1, MPI_INT, MPI_MAX, survey->host, true);
    own->memory_bytes_per_s = health_copy_memory(survey->buffer, survey->buffer_size);
}

static void read_clocks(const struct survey *survey, struct rank_figures *own)
{
    struct timespec day;
    wtime_sync_info info;
    const bool is_known = wtime_sync_update(survey->sync) == WTIME_SUCCESS;
    wtime_sync_query(survey->sync, &info);
    clock_gettime(CLOCK_REALTIME, &day);
    own->time_of_day_s =
        (double)day.tv_sec - wtime_sync_now(survey->sync) + (double)day.tv_nsec * 1e-9;
    own->time_of_day_s = is_known ? own->time_of_day_s : NAN;
    own->drift = is_known ? info.drift : NAN;
    /* The drift comes from two offsets, at the start and now. Each is uncertain both here and on
     * the host that this one is compared with, hence the 4. */
    own->drift_error = 4 * wtime_sync_error(survey->sync) / (wtime_now() - survey->start_s);
}

static void take_figures(struct health *health, const struct rank_figures *all)
{
    LIST_EACH (host, health->hosts) {
        const struct rank_figures *first = &all[(size_t)host->first_rank];
        host->memory_megabytes_per_s = 0;
        host->clock_offset_s = first->time_of_day_s;
        host->drift_ppm = first->drift * 1e6;
        host->drift_error_ppm = first->drift_error * 1e6;
        host->clock_cost_s = first->noise.clock_cost_s;
    }
    LIST_EACH (core, health->cores) {
        const struct rank_figures *figures = &all[(size_t)core->rank];
        core->noise = figures->noise.share;
        core->interruptions_per_s = figures->noise.interruptions_per_s;
        core->longest_s = figures->noise.longest_s;
        core->work_s = figures->work_s;
        health->hosts.items[(size_t)core->host].memory_megabytes_per_s +=
            figures->memory_bytes_per_s / 1e6;
    }
}

static void look_at_hosts(const struct survey *survey, double noise_s, struct health *health)
{
    const double watch_s = fmax(noise_s / survey->turns, fmin(noise_s, SHORTEST_WATCH_S));
    const double turn_s = watch_s + HEALTH_COPYING_S;
    const struct timespec turn = {.tv_sec = (time_t)turn_s,
                                  .tv_nsec = (long)(fmod(turn_s, 1) * 1e9)};
    struct rank_figures own = {};
    for (int i = 0; i < survey->turns; i++) {
        survey_expect_everyone(survey, turn_s);
        meet(MPI_COMM_WORLD);
        if (i == survey->turn) {
            probe(survey, watch_s, &own);
        } else {
            nanosleep(&turn, nullptr);
        }
    }
    meet(MPI_COMM_WORLD);
    read_clocks(survey, &own);
    struct rank_figures *all = job_gather(&own, sizeof own, MPI_COMM_WORLD);
    if (all != nullptr) {
        take_figures(health, all);
    }
    free(all);
}

/* `directions` has two items for the pair. This end fills in the one that it sends in. */
static void measure_pair(const struct survey *survey, const struct health_pair *pair,
                         struct health_direction *directions)
{
    const int peer = pair->hosts[pair->hosts[0] == survey->host_index];
    const struct health_line line = {.comm = survey->leaders,
                                     .peer = peer,
                                     .is_suspect = pair->is_suspect,
                                     .buffer = survey->buffer,
                                     .yields = survey->turns > 1};
    health_set_deadline(SURVEY_SILENCE_S, "on the link between %s and %s, which is suspect",
                        survey->names[pair->hosts[0]].text, survey->names[pair->hosts[1]].text);
    for (int end = 0; end < 2; end++) {
        if (pair->hosts[end] == survey->host_index) {
            directions[end] = health_measure_link(&line);
        } else {
            health_answer_link(&line);
        }
    }
    health_clear_deadline();
}

static void take_links(const struct survey *survey, const struct health_direction *directions,
                       struct health *health)
{
    health->links.count = 0;
    LIST_EACH (pair, survey->pairs) {
        *LIST_ADD(health->links) = (struct health_link){
            .host = pair->hosts[0],
            .peer = pair->hosts[1],
            .latency_s = fmin(directions[0].latency_s, directions[1].latency_s),
            .out_megabytes_per_s = directions[0].megabytes_per_s,
            .back_megabytes_per_s = directions[1].megabytes_per_s};
        directions += 2;
    }
}

static void look_at_links(struct survey *survey, struct health *health)
{
    health_pair_list *pairs = &survey->pairs;
    sync_broadcast(pairs->items, (int)(pairs->count * sizeof *pairs->items), survey->leaders, true);
    const int slots = health_schedule(pairs, survey->machines, survey->hosts);
    size_t *own_pairs = memory_allocate((size_t)slots, sizeof *own_pairs); /* counted from 1 */
    struct health_direction *directions = memory_allocate(2 * pairs->count, sizeof *directions);
    LIST_EACH (pair, *pairs) {
        if (pair->hosts[0] == survey->host_index || pair->hosts[1] == survey->host_index) {
            own_pairs[pair->slot] = (size_t)(pair - pairs->items) + 1;
        }
    }
    for (int slot = 0; slot < slots; slot++) {
        survey_expect_everyone(survey, 0);
        meet(survey->leaders);
        if (own_pairs[slot] > 0) {
            measure_pair(survey, &pairs->items[own_pairs[slot] - 1],
                         &directions[2 * (own_pairs[slot] - 1)]);
        }
    }
    survey_expect_everyone(survey, 0);
    meet(survey->leaders);
    sync_allreduce(directions, 4 * (int)pairs->count, MPI_DOUBLE, MPI_SUM, survey->leaders, true);
    if (survey->rank == 0) {
        take_links(survey, directions, health);
    }
    free(own_pairs);
    free(directions);
}

void survey_look(struct survey *survey, double noise_s, struct health *health)
{
    if (survey->pairs.count > 0) {
        look_at_links(survey, health);
    }
    look_at_hosts(survey, noise_s, health);
}
