/* The functions are looked up as the program runs, because this file may have been compiled with an
 * older mpi.h of the same ABI, which has no sessions. */
#include "mpi/job/session.h"

#include <stdio.h>

#include "mpi/job/say.h"
#include "opal/process/symbol.h"

#define FIND(name, ...) ((int (*)(__VA_ARGS__))opal_symbol_find(OPAL_SYMBOL_FIRST, #name, nullptr))

/* An MPI's handles are all of one size. */
typedef MPI_Group session_handle;

static bool is_open;
static session_handle session;
static bool has_comm;
static MPI_Comm own_comm;

bool session_open(MPI_Group *world)
{
    is_open = FIND(PMPI_Session_init, MPI_Info, MPI_Errhandler,
                   session_handle *)(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session) == MPI_SUCCESS;
    return is_open && FIND(PMPI_Group_from_session_pset, session_handle, const char *,
                           MPI_Group *)(session, "mpi://WORLD", world) == MPI_SUCCESS;
}

bool session_make_comm(MPI_Group world, MPI_Comm *comm)
{
    char tag[64];
    snprintf(tag, sizeof tag, "wtime %s", job_tool_name);
    has_comm =
        FIND(PMPI_Comm_create_from_group, MPI_Group, const char *, MPI_Info, MPI_Errhandler,
             MPI_Comm *)(world, tag, MPI_INFO_NULL, MPI_ERRORS_RETURN, &own_comm) == MPI_SUCCESS;
    *comm = own_comm;
    return has_comm;
}

void session_close(void)
{
    /* Each flag is cleared first: ending MPI's last session runs attribute callbacks, which may
     * call this function again. */
    if (has_comm) {
        has_comm = false;
        PMPI_Comm_free(&own_comm);
    }
    if (is_open) {
        is_open = false;
        FIND(PMPI_Session_finalize, session_handle *)(&session);
    }
}
