#include "mpi/front/attribute.h"

#include "mpi/front/bind.h"

static struct abi abi;

/* The value to report for the attribute. Null leaves the MPI's answer alone, when another library
 * has replaced libwtime's PMPI_Wtime. */
static const int *is_global(void)
{
    static const int never = 0;
    const struct front_part *part = front_loaded_part;
    if (part != nullptr && part->timer_is_global != nullptr) {
        return part->timer_is_global;
    }
    return opal_symbol_find(OPAL_SYMBOL_FIRST, "PMPI_Wtime", "wtime_now") == nullptr ? &never
                                                                                     : nullptr;
}

typedef int (*c_getter)(uintptr_t comm, int key, const int **value, int *is_found);
typedef void (*fortran_getter)(const int32_t *comm, const int32_t *key, void *value,
                               int32_t *is_found, void *status);

static int get_in_c(opal_function next, uintptr_t comm, int key, const int **value, int *is_found)
{
    const int status = ((c_getter)next)(comm, key, value, is_found);
    const int *answer = status == 0 && key == abi.is_global_key ? is_global() : nullptr;
    const bool is_world = (abi.has_int_handles ? (uint32_t)comm : comm) == abi.world;
    if (answer != nullptr && (*is_found || (is_world && *answer))) {
        *value = answer;
        *is_found = 1;
    }
    return status;
}

/* Returns the value to store, or null. */
static const int *get_in_fortran(opal_function next, const int32_t *comm, const int32_t *key,
                                 void *value, int32_t *is_found, void *status)
{
    ((fortran_getter)next)(comm, key, value, is_found, status);
    const int *answer = *key == abi.fortran_is_global_key ? is_global() : nullptr;
    if (answer != nullptr && !*is_found && *comm == abi.fortran_world && *answer) {
        *is_found = 1;
    }
    return answer != nullptr && *is_found ? answer : nullptr;
}

#define C_GETTER(name)                                                                             \
    static _Atomic opal_function next_##name;                                                      \
    static int wrap_##name(uintptr_t comm, int key, const int **value, int *is_found)              \
    {                                                                                              \
        return get_in_c(next_##name, comm, key, value, is_found);                                  \
    }

#define FORTRAN_GETTER(name, type)                                                                 \
    static _Atomic opal_function next_##name;                                                      \
    static void wrap_##name(const int32_t *comm, const int32_t *key, type *value,                  \
                            int32_t *is_found, void *status)                                       \
    {                                                                                              \
        const int *answer = get_in_fortran(next_##name, comm, key, value, is_found, status);       \
        if (answer != nullptr) {                                                                   \
            *value = *answer;                                                                      \
        }                                                                                          \
    }

C_GETTER(MPI_Comm_get_attr)
C_GETTER(MPI_Attr_get)
FORTRAN_GETTER(mpi_comm_get_attr_, intptr_t)
FORTRAN_GETTER(mpi_comm_get_attr_f08_, intptr_t)
FORTRAN_GETTER(mpi_attr_get_, int32_t)

const struct front_wrapper *attribute_wrappers(const struct abi *found)
{
    static const struct front_wrapper wrappers[] = {
        FRONT_WRAPPER(MPI_Comm_get_attr),      FRONT_WRAPPER(MPI_Attr_get),
        FRONT_WRAPPER(mpi_comm_get_attr_),     FRONT_WRAPPER(mpi_attr_get_),
        FRONT_WRAPPER(mpi_comm_get_attr_f08_), {.name = nullptr}};
    if (abi.library == nullptr) {
        abi = *found;
    }
    return abi.has_constants ? wrappers : nullptr;
}
