#ifndef MPI_JOB_LIBRARY_H
#define MPI_JOB_LIBRARY_H

#include <mpi.h>
#include <string.h>

/* The first line of the MPI's description of itself. The text is static. */
static inline const char *job_mpi_library(void)
{
    static char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    PMPI_Get_library_version(text, &length);
    text[strcspn(text, ",\n")] = '\0';
    for (char *tab = strchr(text, '\t'); tab != nullptr; tab = strchr(tab, '\t')) {
        *tab = ' ';
    }
    return text;
}

#endif
