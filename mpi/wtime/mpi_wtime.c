#include "mpi/wtime/names.h"

#ifndef MPI_NAMES_ARE_ALIASES
#include "mpi/wtime/foreign.h"
#include "opal/base/relaxed.h"
#include "opal/clock/clock.h"
#include "opal/process/symbol.h"

static _Atomic mpi_timer detour;
static mpi_timer tool;

/* A tool that forwards with dlsym(RTLD_NEXT) reaches the MPI's own timer. That is detected on the
 * first call, by checking that the tool's result lies between two readings of ours. */
static double try_tool(void)
{
    const double before_s = PMPI_Wtime();
    const double now_s = tool();
    if (now_s < before_s || now_s > PMPI_Wtime()) {
        OPAL_STORE(mpi_foreign_timer, tool);
    }
    OPAL_STORE(detour, tool);
    return now_s;
}

/* Between shared libraries the first definition wins, weak or not. So MPI_Wtime forwards to a tool
 * that was loaded after this library, or else to a PMPI_Wtime that was loaded ahead of it to
 * replace the clock. A library that defines both names is an MPI, not a tool, and is ignored. */
static OPAL_CONSTRUCTOR void find_detour(void)
{
    tool = (mpi_timer)opal_symbol_find(OPAL_SYMBOL_NEXT, "MPI_Wtime", "PMPI_Wtime");
    if (tool != nullptr) {
        detour = try_tool;
    } else if (opal_symbol_find(OPAL_SYMBOL_FIRST, "PMPI_Wtime", "wtime_now") != nullptr) {
        detour = (mpi_timer)opal_symbol_find(OPAL_SYMBOL_FIRST, "PMPI_Wtime", "PMPI_Init");
    }
}

OPAL_HOT MPI_NAME_LINKAGE double MPI_Wtime(void)
{
    const mpi_timer other = OPAL_LOAD(detour);
    if (OPAL_UNLIKELY(other != nullptr)) {
        return other();
    }
    return opal_clock_seconds(&opal_process_clock);
}
#endif
