/* Reading statuses, in any binding. Each MPI lays Fortran's out as C's, integer for integer. */
#ifndef MPI_INTERPOSE_STATUSES_H
#define MPI_INTERPOSE_STATUSES_H

#include "mpi/interpose/event.h"

enum {
    STATUS_INTEGERS = sizeof(MPI_Status) / sizeof(int),
    STATUS_LARGEST_SIZE = STATUS_INTEGERS * sizeof(job_fortran_int),
};

bool statuses_are_ignored_in_fortran(argument_word address);

/* Also true where that cannot be told. */
OPAL_INLINE bool statuses_are_ignored(enum binding binding, argument_word address)
{
    const argument_word ignored[] = {(argument_word)MPI_STATUS_IGNORE,
                                     (argument_word)MPI_STATUSES_IGNORE};
    const bool is_ignored_in_c = address == ignored[0] || address == ignored[1];
    return binding_is_fortran(binding) ? statuses_are_ignored_in_fortran(address) : is_ignored_in_c;
}

/* statuses_may_be_replaced: whether the statuses are certainly ignored, so that the tool may pass
 * its own instead. */
bool statuses_are_known_in_fortran(void);

OPAL_INLINE bool statuses_may_be_replaced(enum binding binding, argument_word address)
{
    return statuses_are_ignored(binding, address) &&
           (!binding_is_fortran(binding) || statuses_are_known_in_fortran());
}

/* The message does not exist if the statuses were ignored, or name no rank. */
OPAL_INLINE struct event_message status_message(enum binding binding, argument_word address,
                                                int index)
{
    if (statuses_are_ignored(binding, address)) {
        return (struct event_message){};
    }
    const struct argument_array integers = argument_results(binding, address);
    const int first = index * STATUS_INTEGERS;
    const int rank =
        argument_int_at(integers, first + (int)(offsetof(MPI_Status, MPI_SOURCE) / sizeof(int)));
    const int tag =
        argument_int_at(integers, first + (int)(offsetof(MPI_Status, MPI_TAG) / sizeof(int)));
    return (struct event_message){.exists = rank >= 0 && tag >= 0, .rank = rank, .tag = tag};
}

#endif
