#include "mpi/job/launch_key.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "mpi/job/launcher.h"
#include "opal/base/hash.h"

enum {
    HYDRA_PATIENCE_MS = 30000
};

static uint64_t hash_of(const char *const *variables)
{
    uint64_t key = 0;
    for (; *variables != nullptr; variables++) {
        const char *value = getenv(*variables);
        key = value != nullptr ? opal_hash_mix(key, opal_hash_bytes(value, strlen(value))) : key;
    }
    return key;
}

/* Hydra puts no name of the launch in the environment, but answers this question of the PMI-1
 * protocol at any time. */
static uint64_t ask_hydra(void)
{
    static const char question[] = "cmd=get_my_kvsname\n";
    const char *number = getenv("PMI_FD");
    struct pollfd hydra = {.fd = number != nullptr ? (int)strtol(number, nullptr, 10) : -1,
                           .events = POLLIN};
    struct sockaddr_storage address = {};
    socklen_t address_size = sizeof address;
    char answer[512] = "";
    if (hydra.fd < 0 || getsockname(hydra.fd, (struct sockaddr *)&address, &address_size) != 0 ||
        address.ss_family != AF_UNIX ||
        send(hydra.fd, question, sizeof question - 1, MSG_NOSIGNAL) < 0) {
        return 0;
    }
    for (size_t length = 0; strchr(answer, '\n') == nullptr && length + 1 < sizeof answer;) {
        const int ready = poll(&hydra, 1, HYDRA_PATIENCE_MS);
        const ssize_t got =
            ready > 0 ? recv(hydra.fd, answer + length, sizeof answer - 1 - length, 0) : 0;
        if (ready >= 0 && got <= 0) {
            return 0;
        }
        length += (size_t)got; /* 0 if a signal interrupted the poll */
    }
    const char *name = strstr(answer, "kvsname=");
    return name != nullptr ? opal_hash_bytes(name, strcspn(name, " \n")) : 0;
}

/* Only variables that the launcher itself gives to every rank may go into the key. For example,
 * under mpirun in a Slurm job, the ranks on the first host have different SLURM_ variables from the
 * rest. */
uint64_t job_launch_key(void)
{
    switch (launcher_kind()) {
    case LAUNCHER_OPEN_MPI:
        return hash_of(
            (const char *[]){"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", nullptr});
    case LAUNCHER_HYDRA: {
        const uint64_t key = ask_hydra();
        return key != 0 ? key : hash_of((const char *[]){"PMIX_NAMESPACE", "PMI_PORT", nullptr});
    }
    case LAUNCHER_SLURM_PMIX:
    case LAUNCHER_SLURM_PMI2:
        return hash_of((const char *[]){"SLURM_CLUSTER_NAME", "SLURM_RESTART_COUNT", "PMI_JOBID",
                                        "PMIX_NAMESPACE", nullptr});
    default:
        return hash_of((const char *[]){"PMIX_NAMESPACE", "PMI_JOBID", "PMI_KVSNAME", "PMI_PORT",
                                        "PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID", "SLURM_JOB_ID",
                                        "SLURM_STEP_ID", nullptr});
    }
}
