/* libwtime_global. libwtime's MPI_Wtime finds this PMPI_Wtime, and forwards to it. */
#include "mpi/front/bind.h"
#include "mpi/front/tool.h"
#include "mpi/job/say.h"
#include "mpi/wtime/names.h"
#include "opal/wtime.h"

const char job_tool_name[] = "run --global";
const struct front_tool front_tool = {.part_file = "global.so",
                                      .loss = "MPI_Wtime is not the global clock"};

OPAL_HOT double PMPI_Wtime(void)
{
    const struct front_part *part = front_loaded_part;
    return part != nullptr ? part->read_timer(wtime_now) : wtime_now();
}
