/* An MPI call's arguments, in any binding. A wrapper takes each as a word and passes it on as that,
 * so one wrapper fits every version of an MPI. These functions give a word its meaning. */
#ifndef MPI_INTERPOSE_ARGUMENTS_H
#define MPI_INTERPOSE_ARGUMENTS_H

#include <mpi.h>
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

/* A window or a file. Its handle is not converted between C and Fortran, since not every MPI has
 * the functions for that. So it is recognised only in calls from the language that created it. */
struct argument_object {
    uint64_t kind; /* tells windows from files, and C from Fortran */
    uint64_t handle;
};

#define ARGUMENT_OBJECT(is_file, binding, c_handle, address)                                       \
    ((struct argument_object){.kind = 2 * (is_file) + binding_is_fortran(binding),                 \
                              .handle = binding_is_fortran(binding)                                \
                                            ? (uint64_t)*(const job_fortran_int *)(address)        \
                                            : (uint64_t)(uintptr_t)(c_handle)})

OPAL_INLINE struct argument_object argument_window(enum binding binding, argument_word value)
{
    return ARGUMENT_OBJECT(false, binding, (MPI_Win)value, value);
}

OPAL_INLINE struct argument_object argument_file(enum binding binding, argument_word value)
{
    return ARGUMENT_OBJECT(true, binding, value, value);
}

/* These two read a handle that is passed by its address, which the MPI has not yet checked. */

OPAL_INLINE struct argument_object argument_window_at(enum binding binding, argument_word value)
{
    return value != 0 ? ARGUMENT_OBJECT(false, binding, *(const MPI_Win *)value, value)
                      : (struct argument_object){};
}

OPAL_INLINE struct argument_object argument_file_at(enum binding binding, argument_word value)
{
    return value != 0 ? ARGUMENT_OBJECT(true, binding, *(const argument_word *)value, value)
                      : (struct argument_object){};
}

/* NOLINTEND(performance-no-int-to-ptr) */

#define argument_counts argument_handles
#define argument_results argument_handles

/* A request that C passes by its value, as an array of one. Our systems are all little-endian. */
#define argument_request(binding, value)                                                           \
    argument_handles(binding, binding_is_fortran(binding) ? (value) : (argument_word) & (value))

/* The wrapper's own parameter, so that a tool can put statuses of its own in its place. */
struct argument_statuses {
    argument_word *address;
    enum binding binding;
};

#define argument_statuses(of_binding, value)                                                       \
    ((struct argument_statuses){.address = &(value), .binding = (of_binding)})

OPAL_INLINE int argument_int_at(struct argument_array values, int index)
{
    return binding_is_fortran(values.binding) ? (int)((const job_fortran_int *)values.items)[index]
                                              : ((const int *)values.items)[index];
}

static inline int64_t argument_count_at(struct argument_array counts, int index)
{
    return binding_is_large(counts.binding) ? ((const int64_t *)counts.items)[index]
                                            : argument_int_at(counts, index);
}

#define ARGUMENT_HANDLE_AT(Kind, type, handles, index)                                             \
    (binding_is_fortran((handles).binding)                                                         \
         ? JOB_FROM_FORTRAN(Kind, ((const job_fortran_int *)(handles).items)[index])               \
         : ((const type *)(handles).items)[index])

#endif
