/* libwtime_profile. MPI_Wtime is an ordinary function and not an entry (entries.h). An entry's
 * first call loads the part, which is not safe in a signal handler, as MPI_Wtime must be. */
#include "mpi/front/bind.h"
#include "mpi/front/tool.h"
#include "mpi/job/say.h"
#include "mpi/wtime/names.h"

const char job_tool_name[] = "profile";
const struct front_tool front_tool = {
    .part_file = "profile.so", .loss = "there is no profile", .needs_every_call = true};

static front_timer next_timer = PMPI_Wtime;

/* Finds another tool's MPI_Wtime, or libwtime's; never the MPI's own, which reads another clock. */
static OPAL_CONSTRUCTOR void find_next_timer(void)
{
    const opal_function next = opal_symbol_find(OPAL_SYMBOL_NEXT, "MPI_Wtime", "PMPI_Init");
    next_timer = next != nullptr ? (front_timer)next : next_timer;
}

OPAL_HOT double MPI_Wtime(void)
{
    const struct front_part *part = front_loaded_part;
    return part != nullptr ? part->read_timer(next_timer) : next_timer();
}
