/* An MPI call's arguments, in any binding. A wrapper takes each as a word and passes it on as that,
 * so one wrapper fits every version of an MPI. These functions give a word its meaning. */
#ifndef MPI_INTERPOSE_ARGUMENTS_H
#define MPI_INTERPOSE_ARGUMENTS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mpi/job/fortran.h"
#include "opal/base/compiler.h"

typedef uintptr_t argument_word;

/* Fortran passes everything by reference, and its handles are integers. */
enum binding {
    BINDING_C = 0,
    BINDING_FORTRAN = 1,
    BINDING_C_LARGE = 2,
    BINDING_FORTRAN_LARGE = BINDING_FORTRAN | BINDING_C_LARGE,
};

OPAL_INLINE bool binding_is_fortran(enum binding binding)
{
    return (binding & BINDING_FORTRAN) != 0;
}

OPAL_INLINE bool binding_is_large(enum binding binding)
{
    return (binding & BINDING_C_LARGE) != 0;
}

/* Counts or handles. Nothing is read until an item is asked for. */
struct argument_array {
    const void *items;
    enum binding binding;
};

/* NOLINTBEGIN(performance-no-int-to-ptr): a word may be an address. */

OPAL_INLINE int argument_int(enum binding binding, argument_word value)
{
    return binding_is_fortran(binding) ? (int)*(const job_fortran_int *)value : (int)value;
}

OPAL_INLINE int64_t argument_wide_count(enum binding binding, argument_word value)
{
    return binding_is_fortran(binding) ? *(const int64_t *)value : (int64_t)value;
}

OPAL_INLINE int64_t argument_count(enum binding binding, argument_word value)
{
    return binding_is_large(binding) ? argument_wide_count(binding, value)
                                     : argument_int(binding, value);
}

/* The size of a partition always has 64 bits, except in MPICH's Fortran. */
OPAL_INLINE int64_t argument_part_count(enum binding binding, argument_word value)
{
    return JOB_IS_MPICH && binding == BINDING_FORTRAN ? argument_int(binding, value)
                                                      : argument_wide_count(binding, value);
}

OPAL_INLINE MPI_Comm argument_comm(enum binding binding, argument_word value)
{
    return binding_is_fortran(binding) ? JOB_FROM_FORTRAN(Comm, argument_int(binding, value))
                                       : (MPI_Comm)value;
}

OPAL_INLINE MPI_Datatype argument_type(enum binding binding, argument_word value)
{
    return binding_is_fortran(binding) ? JOB_FROM_FORTRAN(Type, argument_int(binding, value))
                                       : (MPI_Datatype)value;
}

OPAL_INLINE struct argument_array argument_handles(enum binding binding, argument_word value)
{
    return (struct argument_array){.items = (const void *)value, .binding = binding};
}

/* NOLINTEND(performance-no-int-to-ptr) */

#define argument_counts argument_handles

static inline int64_t argument_count_at(struct argument_array counts, int index)
{
    if (binding_is_large(counts.binding)) {
        return ((const int64_t *)counts.items)[index];
    }
    return binding_is_fortran(counts.binding) ? ((const job_fortran_int *)counts.items)[index]
                                              : ((const int *)counts.items)[index];
}

#define ARGUMENT_HANDLE_AT(Kind, type, handles, index)                                             \
    (binding_is_fortran((handles).binding)                                                         \
         ? JOB_FROM_FORTRAN(Kind, ((const job_fortran_int *)(handles).items)[index])               \
         : ((const type *)(handles).items)[index])

#endif
