#include "mpi/job/facts.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/job/launcher.h"
#include "mpi/job/machine.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

const char *job_id(void)
{
    return launcher_first_of((const char *[]){"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                              "FLUX_JOB_ID", "COBALT_JOBID", nullptr});
}

struct job_text job_date(void)
{
    struct job_text date = {""};
    const time_t now = time(nullptr);
    struct tm utc;
    strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return date;
}

struct job_text job_host(void)
{
    struct job_text host = {""};
    gethostname(host.text, sizeof host.text - 1);
    return host;
}

static bool may_use(const struct job_machine *machine, int core)
{
    return core < 8 * (int)sizeof machine->cores && (machine->cores[core / 8] >> core % 8 & 1);
}

struct job_text job_binding(void)
{
    struct job_text binding = {""};
    struct job_machine machine;
    job_machine_describe(&machine);
    for (int first = 0; machine.cores_are_known && first < 8 * (int)sizeof machine.cores; first++) {
        if (!may_use(&machine, first)) {
            continue;
        }
        int last = first;
        while (may_use(&machine, last + 1)) {
            last++;
        }
        const size_t length = strlen(binding.text);
        const size_t room = sizeof binding.text - length;
        if (room < sizeof ",4095-4095,...") {
            snprintf(binding.text + length, room, ",...");
            break;
        }
        snprintf(binding.text + length, room, last > first ? "%s%d-%d" : "%s%d",
                 length > 0 ? "," : "", first, last);
        first = last;
    }
    return binding;
}

static bool matches(const char *name, const char *const *patterns, int flags)
{
    while (*patterns != nullptr && fnmatch(*patterns, name, flags) != 0) {
        patterns++;
    }
    return *patterns != nullptr;
}

static bool is_tuning(const char *name)
{
    static const char *const tuning[] = {"OMPI_MCA_*", "MPIR_CVAR_*", "MPICH_*", "I_MPI_*", "MV2_*",
                                         "MVP_*",      "UCX_*",       "UCC_*",   "HCOLL_*", "FI_*",
                                         "PSM[23]_*",  "OMP_*",       nullptr};
    static const char *const launchers[] = {"OMPI_MCA_orte_*",
                                            "OMPI_MCA_ess*",
                                            "OMPI_MCA_plm*",
                                            "OMPI_MCA_pmix",
                                            "OMPI_MCA_initial_wdir",
                                            "OMPI_MCA_num_procs",
                                            "OMPI_MCA_cpu_type",
                                            "OMPI_MCA_PREFIXES",
                                            "OMPI_MCA_mpi_oversubscribe",
                                            "OMPI_MCA_shmem_RUNTIME_QUERY_hint",
                                            "*_INTERFACE_HOSTNAME",
                                            "I_MPI_HYDRA_*",
                                            "I_MPI_INFO_*",
                                            nullptr};
    static const char *const secrets[] = {"*KEY*",  "*TOKEN*", "*SECRET*", "*PASSW*",
                                          "*AUTH*", "*CRED*",  "*UUID*",   nullptr};
    return matches(name, tuning, 0) && !matches(name, launchers, 0) &&
           !matches(name, secrets, FNM_CASEFOLD);
}

void job_visit_tuning(job_variable_visitor visit, void *context)
{
    for (char **entry = environ; entry != nullptr && *entry != nullptr; entry++) {
        char name[128];
        const size_t length = strspn(*entry, NAME_LETTERS);
        if (length >= sizeof name || (*entry)[length] != '=') {
            continue;
        }
        snprintf(name, sizeof name, "%.*s", (int)length, *entry);
        if (is_tuning(name)) {
            visit(context, name, *entry + length + 1);
        }
    }
}
