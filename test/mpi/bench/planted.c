/* A PMPI tool that spoils collectives, for `wtime bench` to notice.
 *
 *   PLANT_WRONG=1  flips a bit of what one rank receives
 *   PLANT_NS=N     makes each call busy for that long first; also each nonblocking send and
 * one-sided call */
#include <mpi.h>

#include "test/support/truth.h"
#include "test/support/work.h"

static int spoil(int status, void *received, int on_root)
{
    int rank = 0;
    int size = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == (on_root ? 0 : size - 1) && test_setting("PLANT_WRONG") > 0) {
        *(char *)received ^= 1;
    }
    return status;
}

#define IN const void *sendbuf
#define OUT void *recvbuf
#define SENT int sendcount, MPI_Datatype sendtype
#define RECEIVED int recvcount, MPI_Datatype recvtype
#define SPREAD const int recvcounts[], const int displs[], MPI_Datatype recvtype
#define REDUCED MPI_Datatype datatype, MPI_Op op
#define PLANT(name, on_root, parameters, ...)                                                      \
    int MPI_##name parameters                                                                      \
    {                                                                                              \
        work_spin_ns((int64_t)test_setting("PLANT_NS"));                                           \
        return spoil(PMPI_##name(__VA_ARGS__, comm), recvbuf, on_root);                            \
    }

PLANT(Bcast, 0, (OUT, RECEIVED, int root, MPI_Comm comm), recvbuf, recvcount, recvtype, root)
PLANT(Gather, 1, (IN, SENT, OUT, RECEIVED, int root, MPI_Comm comm), sendbuf, sendcount, sendtype,
      recvbuf, recvcount, recvtype, root)
PLANT(Gatherv, 1, (IN, SENT, OUT, SPREAD, int root, MPI_Comm comm), sendbuf, sendcount, sendtype,
      recvbuf, recvcounts, displs, recvtype, root)
PLANT(Scatter, 0, (IN, SENT, OUT, RECEIVED, int root, MPI_Comm comm), sendbuf, sendcount, sendtype,
      recvbuf, recvcount, recvtype, root)
PLANT(Scatterv, 0,
      (IN, const int counts[], const int displs[], MPI_Datatype type, OUT, RECEIVED, int root,
       MPI_Comm comm),
      sendbuf, counts, displs, type, recvbuf, recvcount, recvtype, root)
PLANT(Allgather, 0, (IN, SENT, OUT, RECEIVED, MPI_Comm comm), sendbuf, sendcount, sendtype, recvbuf,
      recvcount, recvtype)
PLANT(Allgatherv, 0, (IN, SENT, OUT, SPREAD, MPI_Comm comm), sendbuf, sendcount, sendtype, recvbuf,
      recvcounts, displs, recvtype)
PLANT(Alltoall, 0, (IN, SENT, OUT, RECEIVED, MPI_Comm comm), sendbuf, sendcount, sendtype, recvbuf,
      recvcount, recvtype)
PLANT(Alltoallv, 0,
      (IN, const int counts[], const int starts[], MPI_Datatype type, OUT, SPREAD, MPI_Comm comm),
      sendbuf, counts, starts, type, recvbuf, recvcounts, displs, recvtype)
PLANT(Alltoallw, 0,
      (IN, const int counts[], const int starts[], const MPI_Datatype types[], OUT,
       const int recvcounts[], const int displs[], const MPI_Datatype recvtypes[], MPI_Comm comm),
      sendbuf, counts, starts, types, recvbuf, recvcounts, displs, recvtypes)
PLANT(Reduce, 1, (IN, OUT, int count, REDUCED, int root, MPI_Comm comm), sendbuf, recvbuf, count,
      datatype, op, root)
PLANT(Allreduce, 0, (IN, OUT, int count, REDUCED, MPI_Comm comm), sendbuf, recvbuf, count, datatype,
      op)
PLANT(Reduce_scatter, 0, (IN, OUT, const int counts[], REDUCED, MPI_Comm comm), sendbuf, recvbuf,
      counts, datatype, op)
PLANT(Reduce_scatter_block, 0, (IN, OUT, int count, REDUCED, MPI_Comm comm), sendbuf, recvbuf,
      count, datatype, op)
PLANT(Scan, 0, (IN, OUT, int count, REDUCED, MPI_Comm comm), sendbuf, recvbuf, count, datatype, op)
PLANT(Exscan, 0, (IN, OUT, int count, REDUCED, MPI_Comm comm), sendbuf, recvbuf, count, datatype,
      op)
PLANT(Neighbor_alltoall, 0, (IN, SENT, OUT, RECEIVED, MPI_Comm comm), sendbuf, sendcount, sendtype,
      recvbuf, recvcount, recvtype)

/* These spoil a message by leaving out its last element. */
static int shortened(int count)
{
    work_spin_ns((int64_t)test_setting("PLANT_NS"));
    return count - (test_setting("PLANT_WRONG") > 0);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return PMPI_Isend(buf, shortened(count), datatype, dest, tag, comm, request);
}

#define TRANSFER                                                                                   \
    int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,         \
        int target_count, MPI_Datatype target_datatype
#define SHORTENED                                                                                  \
    origin_addr, shortened(origin_count), origin_datatype, target_rank, target_disp,               \
        target_count - (test_setting("PLANT_WRONG") > 0), target_datatype

int MPI_Put(const void *origin_addr, TRANSFER, MPI_Win win)
{
    return PMPI_Put(SHORTENED, win);
}

int MPI_Get(void *origin_addr, TRANSFER, MPI_Win win)
{
    return PMPI_Get(SHORTENED, win);
}

int MPI_Accumulate(const void *origin_addr, TRANSFER, MPI_Op op, MPI_Win win)
{
    return PMPI_Accumulate(SHORTENED, op, win);
}
