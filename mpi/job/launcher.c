#include "mpi/job/launcher.h"

#include <stdlib.h>
#include <unistd.h>

const char *launcher_first_of(const char *const *variables)
{
    for (; *variables != nullptr; variables++) {
        const char *value = getenv(*variables);
        if (value != nullptr && *value != '\0') {
            return value;
        }
    }
    return nullptr;
}

static int number_in(const char *const *variables)
{
    const char *number = launcher_first_of(variables);
    return number != nullptr ? (int)strtol(number, nullptr, 10) : -1;
}

/* A batch script and an interactive shell have Slurm's variables too, but are not ranks. Slurm
 * numbers its own steps from the top of the range down. */
static bool is_slurm_task(void)
{
    const char *step = getenv("SLURM_STEP_ID");
    return step != nullptr && strtoul(step, nullptr, 10) < 0xfffffff0 &&
           getenv("SLURM_PTY_PORT") == nullptr;
}

/* mpirun may itself run inside a Slurm step, so Slurm's variables count last. */
enum launcher_kind launcher_kind(void)
{
    if (getenv("OMPI_COMM_WORLD_RANK") != nullptr) {
        return LAUNCHER_OPEN_MPI;
    }
    if (getenv("MPI_LOCALNRANKS") != nullptr && launcher_rank() >= 0) {
        return LAUNCHER_HYDRA;
    }
    if (is_slurm_task() && getenv("PMIX_RANK") != nullptr) {
        return LAUNCHER_SLURM_PMIX;
    }
    if (is_slurm_task() && getenv("PMI_RANK") != nullptr) {
        return LAUNCHER_SLURM_PMI2;
    }
    return launcher_rank() >= 0 ? LAUNCHER_OTHER : LAUNCHER_NONE;
}

int launcher_rank(void)
{
    return number_in((const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PMI_ID",
                                      "PALS_RANKID", is_slurm_task() ? "SLURM_PROCID" : nullptr,
                                      nullptr});
}

int launcher_size(void)
{
    return number_in((const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                      is_slurm_task() ? "SLURM_STEP_NUM_TASKS" : nullptr, nullptr});
}

bool launcher_has_one_host(void)
{
    const int here =
        number_in((const char *[]){"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", nullptr});
    return here > 0 ? here == launcher_size()
                    : number_in((const char *[]){"SLURM_STEP_NUM_NODES", nullptr}) == 1;
}

bool launcher_started_this_process(void)
{
    return number_in((const char *[]){"WTIME_PID", nullptr}) == getpid();
}

const char *launcher_folder(char space[PATH_MAX])
{
    const char *folder = launcher_first_of((const char *[]){"WTIME_FOLDER", nullptr});
    return folder != nullptr ? folder : getcwd(space, PATH_MAX);
}

const char *launcher_remedy(void)
{
    const enum launcher_kind kind = launcher_kind();
    return is_slurm_task() && kind != LAUNCHER_OPEN_MPI && kind != LAUNCHER_HYDRA
               ? "give srun --mpi=pmi2 or --mpi=pmix, whichever suits"
               : "use the mpirun of";
}
