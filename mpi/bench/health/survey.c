#include "mpi/bench/health/survey.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mpi/bench/health/deadline.h"
#include "mpi/bench/health/link.h"
#include "mpi/bench/health/probes.h"
#include "mpi/bench/job.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "tools/base/index.h"
#include "tools/command/command.h"
#include "tools/host/facts.h"

enum {
    /* For each host, and an eighth of it for a rank at least: more than the caches hold. */
    MEMORY_BYTES = 1 << 27
};

/* Hosts that take turns divide the time for watching noise, down to this. */
#define SHORTEST_WATCH_S 0.1

#define SILENCE_S 30.0

/* Rank 0 waits longer than the ends of a link do, which can say more. */
static void expect_everyone(const struct survey *survey, double busy_s)
{
    if (survey->rank == 0) {
        health_set_deadline(
            2 * SILENCE_S + busy_s,
            "from some host, or over some link; to find which, run on each half of the hosts");
    }
}

static void meet(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ibarrier(comm, &request);
    job_sleep_until_done(&request);
}

/* Containers on one machine are hosts to the MPI, but have one kernel and the same cores. */
static struct job_text kernel_id(int host_index)
{
    struct job_text id;
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file == NULL || fgets(id.text, sizeof id.text, file) == NULL) {
        snprintf(id.text, sizeof id.text, "%d", host_index);
    }
    if (file != NULL) {
        fclose(file);
    }
    return id;
}

static struct job_text *share_texts(const struct survey *survey, struct job_text own)
{
    MPI_Request request = MPI_REQUEST_NULL;
    struct job_text *all = memory_allocate((size_t)survey->hosts, sizeof *all);
    PMPI_Iallgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, survey->leaders,
                    &request);
    sync_wait(&request);
    return all;
}

static void find_machines(struct survey *survey)
{
    struct job_text *kernels = share_texts(survey, kernel_id(survey->host_index));
    int *hosts_on = memory_allocate((size_t)survey->hosts, sizeof *hosts_on);
    struct index ids = {0};
    survey->machines = memory_allocate((size_t)survey->hosts, sizeof *survey->machines);
    for (int host = 0; host < survey->hosts; host++) {
        const size_t machine = index_add(&ids, kernels[host].text);
        survey->machines[host] = (int)machine;
        survey->turn = host == survey->host_index ? hosts_on[machine] : survey->turn;
        hosts_on[machine]++;
        survey->turns = OPAL_MAX(survey->turns, hosts_on[machine]);
    }
    index_free(&ids);
    free(hosts_on);
    free(kernels);
}

static void describe_hosts(const struct survey *survey, struct health *health)
{
    struct origin_host facts;
    struct job_text cpu = {""};
    record_clear(&origin_host_record, &facts);
    host_describe(&facts);
    snprintf(cpu.text, sizeof cpu.text, "%s", or_empty(facts.cpu_model_name));
    record_free(&origin_host_record, &facts);
    struct job_text *cpus = job_gather(&cpu, sizeof cpu, survey->leaders);
    for (int i = 0; cpus != NULL && i < survey->hosts; i++) {
        struct health_host *host = record_append(&health_host_record, &health->hosts.any);
        host->name = memory_copy_text(survey->names[i].text);
        host->cpu = memory_copy_text(*cpus[i].text != '\0' ? cpus[i].text : NULL);
        host->ranks = 0;
    }
    free(cpus);
}

static void describe_cores(const struct survey *survey, struct health *health)
{
    const struct place {
        int host;
        struct job_text binding;
    } own = {survey->host_index, job_binding()};
    struct place *all = job_gather(&own, sizeof own, MPI_COMM_WORLD);
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int rank = 0; all != NULL && rank < ranks; rank++) {
        const char *binding = all[rank].binding.text;
        struct health_host *host = &health->hosts.items[all[rank].host];
        *LIST_ADD(health->cores) =
            (struct health_core){.rank = rank,
                                 .host = all[rank].host,
                                 .binding = memory_copy_text(*binding != '\0' ? binding : NULL)};
        host->first_rank = fmin(host->first_rank, rank);
        host->ranks++;
    }
    free(all);
}

int survey_begin(struct survey *survey, int64_t most_rounds, struct health *health)
{
    int place = 0;
    int ranks_here = 0;
    *survey = (struct survey){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &survey->rank);
    expect_everyone(survey, 0);
    if (job_synchronise(MPI_COMM_WORLD, &survey->sync) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    survey->start_s = wtime_now();
    PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &survey->host);
    PMPI_Comm_rank(survey->host, &place);
    PMPI_Comm_size(survey->host, &ranks_here);
    PMPI_Comm_split(MPI_COMM_WORLD, place == 0 ? 0 : MPI_UNDEFINED, 0, &survey->leaders);
    if (place == 0) {
        PMPI_Comm_rank(survey->leaders, &survey->host_index);
        PMPI_Comm_size(survey->leaders, &survey->hosts);
        survey->names = share_texts(survey, job_host());
        survey->pairs = health_pairs_of(survey->hosts, most_rounds);
        find_machines(survey);
        describe_hosts(survey, health);
    }
    int *const of_host[] = {&survey->host_index, &survey->turn, &survey->turns};
    for (size_t i = 0; i < OPAL_COUNT_OF(of_host); i++) {
        sync_broadcast(of_host[i], sizeof(int), survey->host, true);
    }
    describe_cores(survey, health);
    survey->buffer_size = MEMORY_BYTES / (size_t)OPAL_MIN(ranks_here, 8);
    survey->buffer = memory_allocate(survey->buffer_size, 1);
    memset(survey->buffer, 1, survey->buffer_size);
    return COMMAND_OK;
}

void survey_end(struct survey *survey)
{
    health_clear_deadline();
    if (survey->leaders != MPI_COMM_NULL) {
        PMPI_Comm_free(&survey->leaders);
    }
    PMPI_Comm_free(&survey->host);
    wtime_sync_free(&survey->sync);
    free(survey->buffer);
    free(survey->names);
    free(survey->machines);
    free(survey->pairs.items);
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
    /* The offset is uncertain at both ends of the time, here and on the host that it is held
     * against. */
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
    struct rank_figures own = {0};
    for (int i = 0; i < survey->turns; i++) {
        expect_everyone(survey, turn_s);
        meet(MPI_COMM_WORLD);
        if (i == survey->turn) {
            probe(survey, watch_s, &own);
        } else {
            nanosleep(&turn, NULL);
        }
    }
    meet(MPI_COMM_WORLD);
    read_clocks(survey, &own);
    struct rank_figures *all = job_gather(&own, sizeof own, MPI_COMM_WORLD);
    if (all != NULL) {
        take_figures(health, all);
    }
    free(all);
}

/* `directions` has two for the pair, of which this end sets its own. */
static void measure_pair(const struct survey *survey, const struct health_pair *pair,
                         struct health_direction *directions)
{
    const int peer = pair->hosts[pair->hosts[0] == survey->host_index];
    const struct health_line line = {.comm = survey->leaders,
                                     .peer = peer,

                                     .buffer = survey->buffer,
                                     .yields = survey->turns > 1};
    health_set_deadline(SILENCE_S, "on the link between %s and %s, which is suspect",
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
        expect_everyone(survey, 0);
        meet(survey->leaders);
        if (own_pairs[slot] > 0) {
            measure_pair(survey, &pairs->items[own_pairs[slot] - 1],
                         &directions[2 * (own_pairs[slot] - 1)]);
        }
    }
    expect_everyone(survey, 0);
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
