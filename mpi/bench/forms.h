/* Makes a collective's blocking, nonblocking and persistent forms from one line of a table. The
 * line has its name in lower case (as in MPI_Ibcast) and capitalised (as in MPI_Bcast), its
 * bench_flow flags, and its arguments. */
#ifndef MPI_BENCH_FORMS_H
#define MPI_BENCH_FORMS_H

#include "mpi/bench/families.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#define BLOCKS c->counts, c->offsets, c->type.handle
#define GATHERS (BENCH_MOVES | BENCH_RECEIVES_EACH)
#define SCATTERS (BENCH_MOVES | BENCH_SENDS_EACH)
#define EXCHANGES (GATHERS | BENCH_SENDS_EACH)

#define DEFINE(function, call)                                                                     \
    static int function(struct bench_call *c)                                                      \
    {                                                                                              \
        return call;                                                                               \
    }

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT_NAME(Name) MPI_##Name##_init
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PERSISTENT_NAME(Name) MPIX_##Name##_init
#endif

#ifdef PERSISTENT_NAME
#define DEFINE_PERSISTENT(name, Name, ...)                                                         \
    DEFINE(prepare_##name, PERSISTENT_NAME(Name)(__VA_ARGS__, MPI_INFO_NULL, &c->request))
#define PERSISTENT(name) prepare_##name
#else
#define DEFINE_PERSISTENT(name, Name, ...)
#define PERSISTENT(name) nullptr
#endif

#define DEFINE_FORMS(name, Name, flow, ...)                                                        \
    DEFINE(call_##name, MPI_##Name(__VA_ARGS__))                                                   \
    DEFINE(post_##name, MPI_I##name(__VA_ARGS__, &c->request))                                     \
    DEFINE_PERSISTENT(name, Name, __VA_ARGS__)

#define FORMS_OF(name) {call_##name, post_##name, PERSISTENT(name)}

#endif
