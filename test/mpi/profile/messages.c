/* Messages that are easy to join wrongly, for two ranks. Each has a size of its own, and the
 * receiver prints what MPI says that it got, call by call. */
#include <mpi.h>
#include <stdio.h>

static char buffers[4][4096];
static int next_size = 1;

static void send_with(int tag, MPI_Comm comm)
{
    MPI_Send(buffers[0], next_size++, MPI_BYTE, 1, tag, comm);
}

static void print_size(const MPI_Status *status)
{
    int bytes = 0;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    printf("%d\n", bytes);
}

static void receive(int source, int tag, MPI_Comm comm)
{
    MPI_Status status;
    MPI_Recv(buffers[0], 4096, MPI_BYTE, source, tag, comm, &status);
    if (tag != 99) {
        print_size(&status);
    }
}

static void complete(MPI_Request *request)
{
    MPI_Status status;
    MPI_Wait(request, &status);
    print_size(&status);
}

static void send_all(MPI_Comm other)
{
    MPI_Request request = MPI_REQUEST_NULL;
    static const int tags[] = {5, 5 + 127, 7, 7, 7, 8, 8, 9, 9};
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        send_with(tags[i], MPI_COMM_WORLD);
    }
    send_with(1, other);
    send_with(1, MPI_COMM_WORLD);
    MPI_Send_init(buffers[0], 1000, MPI_BYTE, 1, 2, MPI_COMM_WORLD, &request);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    send_with(99, MPI_COMM_WORLD);
    send_with(99, MPI_COMM_WORLD);
    /* The profiler sees only the second of these. */
    PMPI_Send(buffers[0], 2000, MPI_BYTE, 1, 3, MPI_COMM_WORLD);
    send_with(3, MPI_COMM_WORLD);
}

static void receive_all(MPI_Comm other, MPI_Request *early)
{
    MPI_Request requests[3];
    MPI_Status status;
    /* Two tags that share a lane, out of order. */
    receive(0, 5 + 127, MPI_COMM_WORLD);
    receive(0, 5, MPI_COMM_WORLD);
    /* Completed in another order than they were posted, with a wildcard among them. */
    for (int i = 0; i < 3; i++) {
        MPI_Irecv(buffers[i + 1], 4096, MPI_BYTE, i == 0 ? MPI_ANY_SOURCE : 0, 7, MPI_COMM_WORLD,
                  &requests[i]);
    }
    for (int i = 3; i-- > 0;) {
        complete(&requests[i]);
    }
    receive(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD);
    receive(0, MPI_ANY_TAG, MPI_COMM_WORLD);
    complete(early);
    receive(0, 9, MPI_COMM_WORLD);
    receive(0, 1, MPI_COMM_WORLD);
    receive(0, 1, other);
    MPI_Recv_init(buffers[0], 4096, MPI_BYTE, 0, 2, MPI_COMM_WORLD, requests);
    for (int i = 0; i < 2; i++) {
        MPI_Start(requests);
        complete(requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE); /* inactive, and so receives nothing */
    }
    MPI_Request_free(requests);
    MPI_Pcontrol(0);
    receive(0, 99, MPI_COMM_WORLD);
    MPI_Pcontrol(1);
    MPI_Recv(buffers[0], 4096, MPI_BYTE, 0, 99, MPI_COMM_WORLD, &status);
    print_size(&status);
    for (int i = 0; i < 2; i++) {
        MPI_Recv(buffers[0], 4096, MPI_BYTE, 0, 3, MPI_COMM_WORLD, &status);
    }
}

/* For three ranks. */
static void send_small(int rank)
{
    MPI_Request requests[2];
    for (int i = 0; rank == 0 && i < 2; i++) {
        MPI_Isend(buffers[0], 8, MPI_BYTE, i + 1, 0, MPI_COMM_WORLD, &requests[i]);
    }
    for (int i = 0; rank == 0 && i < 2; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    if (rank != 0) {
        receive(0, 0, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Comm other = MPI_COMM_NULL;
    MPI_Request early[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1) {
        send_small(rank);
        return MPI_Finalize();
    }
    /* The first of two receives is cancelled, and the second gets its message. */
    for (int i = 0; rank == 1 && i < 2; i++) {
        MPI_Irecv(buffers[3] + 2048, 2048, MPI_BYTE, 0, 9, MPI_COMM_WORLD, &early[i]);
    }
    if (rank == 1) {
        MPI_Cancel(&early[0]);
        MPI_Wait(&early[0], MPI_STATUS_IGNORE);
    }
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Barrier(other);
    if (rank == 0) {
        send_all(other);
    } else {
        receive_all(other, &early[1]);
    }
    MPI_Bcast(buffers[0], 300, MPI_BYTE, 1, other);
    MPI_Finalize();
    return 0;
}
