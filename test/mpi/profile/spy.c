/* Preloaded ahead of the MPI, it sees the PMPI_ calls that the profiler makes. After MPI_Finalize
 * it prints how many ranks this one sent to, how many members it asked about, and how many calls it
 * made whose cost grows with the ranks or faster. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static unsigned long long partners;
static int members;
static int dense_calls;

#define NEXT(name)                                                                                 \
    typeof(name) *next = nullptr;                                                                  \
    void *address = dlsym(RTLD_NEXT, #name);                                                       \
    memcpy(&next, &address, sizeof next)

#define SPY_ON_SEND(name)                                                                          \
    int name(const void *bytes, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,      \
             MPI_Request *request)                                                                 \
    {                                                                                              \
        NEXT(name);                                                                                \
        partners |= to >= 0 ? 1ULL << to : 0;                                                      \
        return next(bytes, count, type, to, tag, comm, request);                                   \
    }
SPY_ON_SEND(PMPI_Isend)
SPY_ON_SEND(PMPI_Issend)

int PMPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                               int result[])
{
    NEXT(PMPI_Group_translate_ranks);
    members += count;
    return next(from, count, ranks, to, result);
}

int PMPI_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *result)
{
    NEXT(PMPI_Group_difference);
    dense_calls++;
    return next(one, other, result);
}

int PMPI_Alltoall(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm)
{
    NEXT(PMPI_Alltoall);
    dense_calls++;
    return next(out, out_count, out_type, in, in_count, in_type, comm);
}

static __attribute__((destructor)) void tell(void)
{
    if (members > 0) {
        printf("%d %d %d\n", __builtin_popcountll(partners), members, dense_calls);
    }
}
