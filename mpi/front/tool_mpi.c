/* The shared libwtime_mpi. Each function hands its call to the part for the program's MPI. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "mpi/front/load.h"
#include "mpi/front/tool.h"
#include "mpi/job/say.h"
#include "mpi/sync/line.h"
#include "mpi/wtime_mpi.h"
#include "opal/process/symbol.h"

const char job_tool_name[] = "library";
const struct front_tool front_tool = {.part_file = "mpi.so",
                                      .loss = "the functions of wtime_mpi.h fail"};

static opal_function find_in_part(_Atomic opal_function *found, const char *name,
                                  const void *caller)
{
    if (OPAL_UNLIKELY(*found == nullptr)) {
        const int saved_errno = errno;
        const struct abi abi = abi_find(caller);
        void *part = abi.library != nullptr ? load_part(&abi) : nullptr;
        void *address = part != nullptr ? dlsym(part, name) : nullptr;
        opal_function function = nullptr;
        memcpy(&function, &address, sizeof function);
        *found = function;
        errno = saved_errno;
    }
    return *found;
}

/* Declares `own`: the part's function of that name, or null. */
#define FIND(name)                                                                                 \
    static _Atomic opal_function found;                                                            \
    typeof(name) *const own =                                                                      \
        (typeof(name) *)find_in_part(&found, #name, __builtin_return_address(0))

#define FORWARD(name, ...)                                                                         \
    FIND(name);                                                                                    \
    return own != nullptr ? own(__VA_ARGS__) : WTIME_ERR_MPI

int wtime_sync_create(MPI_Comm comm, wtime_sync **sync)
{
    if (sync != nullptr) {
        *sync = nullptr;
    }
    FORWARD(wtime_sync_create, comm, sync);
}

int wtime_sync_update(wtime_sync *sync)
{
    FORWARD(wtime_sync_update, sync);
}

int wtime_sync_free(wtime_sync **sync)
{
    FORWARD(wtime_sync_free, sync);
}

/* Done here, because forwarding to the part would cost too much. Under every MPI, `lines` is the
 * first member of a wtime_sync. */
OPAL_HOT double wtime_sync_now(const wtime_sync *sync)
{
    return sync_lines_now((const struct sync_lines *)sync);
}

/* `own` cannot be null: a wtime_sync exists only if the part was loaded. */
double wtime_sync_error(const wtime_sync *sync)
{
    FIND(wtime_sync_error);
    return own(sync);
}

double wtime_sync_convert(const wtime_sync *sync, double local_s, double *error_s)
{
    FIND(wtime_sync_convert);
    return own(sync, local_s, error_s);
}

int wtime_sync_query(const wtime_sync *sync, wtime_sync_info *info)
{
    FORWARD(wtime_sync_query, sync, info);
}

int wtime_sync_start(wtime_sync *sync, wtime_start *start)
{
    FORWARD(wtime_sync_start, sync, start);
}

int wtime_sync_missed(wtime_sync *sync, int *ranks)
{
    FORWARD(wtime_sync_missed, sync, ranks);
}

wtime_measure_options wtime_measure_defaults(void)
{
    FIND(wtime_measure_defaults);
    return own != nullptr ? own() : (wtime_measure_options){};
}

int wtime_measure(wtime_sync *sync, wtime_operation operation, void *argument,
                  const wtime_measure_options *options, wtime_measurement *result)
{
    FORWARD(wtime_measure, sync, operation, argument, options, result);
}

int wtime_region_report_ranks(MPI_Comm comm, FILE *stream, wtime_format format)
{
    FORWARD(wtime_region_report_ranks, comm, stream, format);
}

/* wtime.f90 declares it. */
OPAL_EXPORT void wtime_region_report_ranks_fortran(int comm, int format, int *status);

void wtime_region_report_ranks_fortran(int comm, int format, int *status)
{
    FIND(wtime_region_report_ranks_fortran);
    *status = WTIME_ERR_MPI;
    if (own != nullptr) {
        own(comm, format, status);
    }
}
