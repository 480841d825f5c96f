#include "mpi/wtime/names.h"

#ifndef MPI_NAMES_ARE_ALIASES
#include <stddef.h>

#include "opal/process/symbol.h"
#include "opal/wtime.h"

static mpi_timer tool;

/* A tool that was loaded after us; see mpi_wtime.c. */
static OPAL_CONSTRUCTOR void find_tool(void)
{
    tool = (mpi_timer)opal_symbol_find(OPAL_SYMBOL_NEXT, "MPI_Wtick", "PMPI_Wtick");
}

MPI_NAME_LINKAGE double MPI_Wtick(void)
{
    return tool != nullptr ? tool() : wtime_tick();
}
#endif
