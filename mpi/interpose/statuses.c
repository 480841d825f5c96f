#include "mpi/interpose/statuses.h"

/* The standard's names for the addresses that stand for MPI_STATUS_IGNORE in Fortran. Not every MPI
 * has all of them, and MPICH sets the first two only in its first call from Fortran. */
#define SENTINEL(own_name, name)                                                                   \
    extern const argument_word own_name __asm__(name) __attribute__((weak, visibility("default")))
SENTINEL(one, "MPI_F_STATUS_IGNORE");
SENTINEL(several, "MPI_F_STATUSES_IGNORE");
SENTINEL(one_f08, "MPI_F08_STATUS_IGNORE");
SENTINEL(several_f08, "MPI_F08_STATUSES_IGNORE");

static bool is(const volatile argument_word *sentinel, argument_word address)
{
    return sentinel != nullptr && *sentinel == address;
}

bool statuses_are_known_in_fortran(void)
{
    return &one != nullptr;
}

bool statuses_are_ignored_in_fortran(argument_word address)
{
    return !statuses_are_known_in_fortran() || is(&one, address) || is(&several, address) ||
           is(&one_f08, address) || is(&several_f08, address);
}
