/* libwtime_profile. MPI_Wtime is no entry, because it must be safe in a signal handler, where a
 * part cannot be loaded. */
#include "mpi/front/bind.h"
#include "mpi/front/tool.h"
#include "mpi/job/say.h"
#include "mpi/wtime/names.h"

const char job_tool_name[] = "profile";
const struct front_tool front_tool = {
    .part_file = "profile.so", .loss = "there is no profile", .needs_every_call = true};

static front_timer next_timer = PMPI_Wtime;

/* Another tool's, or libwtime's; never the MPI's own, which is another clock. */
static OPAL_CONSTRUCTOR void find_next_timer(void)
{
    const opal_function next = opal_symbol_find(OPAL_SYMBOL_NEXT, "MPI_Wtime", "PMPI_Init");
    next_timer = next != NULL ? (front_timer)next : next_timer;
}

OPAL_HOT double MPI_Wtime(void)
{
    const struct front_part *part = front_loaded_part;
    return part != NULL ? part->read_timer(next_timer) : next_timer();
}
