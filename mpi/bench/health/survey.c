#include "mpi/bench/health/survey.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/bench/health/deadline.h"
#include "mpi/bench/job.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "tools/base/index.h"
#include "tools/command/command.h"
#include "tools/host/facts.h"

enum {
    /* More than the caches hold. A host's ranks divide it, but each gets at least an eighth. */
    MEMORY_BYTES = 1 << 27
};

void survey_expect_everyone(const struct survey *survey, double busy_s)
{
    if (survey->rank == 0) {
        health_set_deadline(
            2 * SURVEY_SILENCE_S + busy_s,
            "from some host, or over some link; to find which, run on each half of the hosts");
    }
}

/* Containers on one machine are hosts to the MPI, but have one kernel and the same cores. */
static struct job_text kernel_id(int host_index)
{
    struct job_text id;
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file == nullptr || fgets(id.text, sizeof id.text, file) == nullptr) {
        snprintf(id.text, sizeof id.text, "%d", host_index);
    }
    if (file != nullptr) {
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
    struct index ids = {};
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
    for (int i = 0; cpus != nullptr && i < survey->hosts; i++) {
        struct health_host *host = record_append(&health_host_record, &health->hosts.any);
        host->name = memory_copy_text(survey->names[i].text);
        host->cpu = memory_copy_text(*cpus[i].text != '\0' ? cpus[i].text : nullptr);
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
    for (int rank = 0; all != nullptr && rank < ranks; rank++) {
        const char *binding = all[rank].binding.text;
        struct health_host *host = &health->hosts.items[all[rank].host];
        *LIST_ADD(health->cores) =
            (struct health_core){.rank = rank,
                                 .host = all[rank].host,
                                 .binding = memory_copy_text(*binding != '\0' ? binding : nullptr)};
        host->first_rank = fmin(host->first_rank, rank);
        host->ranks++;
    }
    free(all);
}

int survey_begin(struct survey *survey, int64_t most_rounds, struct health *health)
{
    int place = 0;
    int ranks_here = 0;
    *survey = (struct survey){};
    MPI_Comm_rank(MPI_COMM_WORLD, &survey->rank);
    survey_expect_everyone(survey, 0);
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
