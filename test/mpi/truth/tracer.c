/* A PMPI tool that keeps every operation of a program with one thread. It shares no code with the
 * profiler, and runs behind it in the same job. */
#include <mpi.h>
#include <stdio.h>

#include "test/mpi/truth/trace.h"
#include "test/support/truth.h"

enum {
    MOST_OPERATIONS = 1 << 23,
    MOST_RANKS = 16,
    SLOTS = 1 << 14,
    MOST_REQUESTS = 256,
};

struct members {
    int64_t id;
    int ranks[MOST_RANKS];
};

struct request {
    MPI_Request handle;
    int is_used;
    struct members members;
    struct trace_operation persistent;
    struct trace_operation *operation;
};

static struct trace_operation operations[MOST_OPERATIONS];
static size_t count;
static struct request requests[SLOTS];
static int key = MPI_KEYVAL_INVALID;

static void insist(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "tracer: %s\n", what);
        abort();
    }
}

/* Collective. */
static void name_comm(MPI_Comm comm)
{
    static int64_t named;
    if (comm == MPI_COMM_NULL) {
        return;
    }
    struct members *members = calloc(1, sizeof *members);
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    members->id = ++named * MOST_RANKS + rank;
    PMPI_Bcast(&members->id, 1, MPI_INT64_T, 0, comm);
    PMPI_Allgather(&rank, 1, MPI_INT, members->ranks, 1, MPI_INT, comm);
    PMPI_Comm_set_attr(comm, key, members);
}

static const struct members *members_of(MPI_Comm comm)
{
    struct members *members = nullptr;
    int is_named = 0;
    PMPI_Comm_get_attr(comm, key, &members, &is_named);
    insist(is_named, "a communicator was made by a call that is not traced");
    return members;
}

static int started(int status)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, nullptr);
    name_comm(MPI_COMM_WORLD);
    name_comm(MPI_COMM_SELF);
    return status;
}

int MPI_Init(int *argc, char ***argv)
{
    return started(PMPI_Init(argc, argv));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return started(PMPI_Init_thread(argc, argv, required, provided));
}

static struct trace_operation describe(enum trace_kind kind, int peer, int tag, MPI_Comm comm)
{
    const struct members *members = members_of(comm);
    return (struct trace_operation){.kind = peer == MPI_PROC_NULL ? TRACE_VOID : kind,
                                    .comm = members->id,
                                    .peer = peer >= 0 ? members->ranks[peer] : -1,
                                    .tag = tag};
}

static struct trace_operation *post(struct trace_operation operation)
{
    insist(count < MOST_OPERATIONS, "the trace is full");
    operations[count] = operation;
    operations[count].posted_ns = true_ns();
    return &operations[count++];
}

static void complete(struct trace_operation *operation, int64_t start_ns, int64_t end_ns,
                     const struct members *members, const MPI_Status *status)
{
    operation->call_start_ns = start_ns;
    operation->call_end_ns = end_ns;
    if (operation->kind == TRACE_RECEIVE && status != nullptr) {
        operation->peer = members->ranks[status->MPI_SOURCE];
        operation->tag = status->MPI_TAG;
    }
}

static struct request *request_of(MPI_Request handle)
{
    size_t slot = (uintptr_t)handle * 2654435761U / 16 % SLOTS;
    while (requests[slot].is_used && requests[slot].handle != handle) {
        slot = (slot + 1) % SLOTS;
    }
    requests[slot].is_used = 1;
    requests[slot].handle = handle;
    return &requests[slot];
}

static int keep(int status, const MPI_Request *handle, struct trace_operation *operation,
                MPI_Comm comm)
{
    struct request *request = request_of(*handle);
    request->operation = operation;
    request->members = *members_of(comm);
    return status;
}

/* These wrappers take every argument as a word, so that one macro fits many calls. */
typedef uintptr_t word;
#define WORDS                                                                                      \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l
#define PASSED a, b, c, d, e, f, g, h, i, j, k, l
#define WRAP(name)                                                                                 \
    int real_##name(WORDS) __asm__("PMPI_" #name);                                                 \
    int traced_##name(WORDS) __asm__("MPI_" #name);                                                \
    int traced_##name(WORDS)

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define BLOCKING(name, kind, peer, tag, comm, afterwards)                                          \
    WRAP(name)                                                                                     \
    {                                                                                              \
        struct trace_operation *operation =                                                        \
            post(describe(kind, (int)(peer), (int)(tag), (MPI_Comm)(comm)));                       \
        const int status = real_##name(PASSED);                                                    \
        afterwards;                                                                                \
        complete(operation, operation->posted_ns, true_ns(), nullptr, nullptr);                    \
        return status;                                                                             \
    }
#define NONBLOCKING(name, kind, peer, tag, comm, request)                                          \
    WRAP(name)                                                                                     \
    {                                                                                              \
        struct trace_operation *operation =                                                        \
            post(describe(kind, (int)(peer), (int)(tag), (MPI_Comm)(comm)));                       \
        return keep(real_##name(PASSED), (MPI_Request *)(request), operation, (MPI_Comm)(comm));   \
    }
#define PERSISTENT(name, kind)                                                                     \
    WRAP(name)                                                                                     \
    {                                                                                              \
        const int status = keep(real_##name(PASSED), (MPI_Request *)g, nullptr, (MPI_Comm)f);      \
        request_of(*(MPI_Request *)g)->persistent = describe(kind, (int)d, (int)e, (MPI_Comm)f);   \
        return status;                                                                             \
    }
#define COLLECTIVE(name, comm) BLOCKING(name, TRACE_COLLECTIVE, 0, 0, comm, (void)0)
#define MAKING(name, made) BLOCKING(name, TRACE_COLLECTIVE, 0, 0, a, name_comm(*(MPI_Comm *)(made)))

BLOCKING(Send, TRACE_SEND, d, e, f, (void)0)
BLOCKING(Ssend, TRACE_SEND, d, e, f, (void)0)
BLOCKING(Rsend, TRACE_SEND, d, e, f, (void)0)
NONBLOCKING(Isend, TRACE_SEND, d, e, f, g)
NONBLOCKING(Issend, TRACE_SEND, d, e, f, g)
NONBLOCKING(Irecv, TRACE_RECEIVE, d, e, f, g)
NONBLOCKING(Iallreduce, TRACE_COLLECTIVE, 0, 0, f, g)
NONBLOCKING(Ibarrier, TRACE_COLLECTIVE, 0, 0, a, b)
PERSISTENT(Send_init, TRACE_SEND)
PERSISTENT(Recv_init, TRACE_RECEIVE)
COLLECTIVE(Barrier, a)
COLLECTIVE(Bcast, e)
COLLECTIVE(Allreduce, f)
COLLECTIVE(Scan, f)
COLLECTIVE(Exscan, f)
COLLECTIVE(Reduce_scatter, f)
COLLECTIVE(Reduce_scatter_block, f)
COLLECTIVE(Reduce, g)
COLLECTIVE(Allgather, g)
COLLECTIVE(Alltoall, g)
COLLECTIVE(Allgatherv, h)
COLLECTIVE(Gather, h)
COLLECTIVE(Scatter, h)
COLLECTIVE(Gatherv, i)
COLLECTIVE(Scatterv, i)
COLLECTIVE(Alltoallv, i)
MAKING(Comm_dup, b)
MAKING(Comm_create, c)
MAKING(Cart_sub, c)
MAKING(Comm_split, d)
MAKING(Comm_split_type, e)
MAKING(Cart_create, f)

WRAP(Recv)
{
    MPI_Status own;
    g = g != (word)MPI_STATUS_IGNORE ? g : (word)&own;
    struct trace_operation *operation = post(describe(TRACE_RECEIVE, (int)d, (int)e, (MPI_Comm)f));
    const int status = real_Recv(PASSED);
    complete(operation, operation->posted_ns, true_ns(), members_of((MPI_Comm)f), (MPI_Status *)g);
    return status;
}

WRAP(Sendrecv)
{
    MPI_Status own;
    l = l != (word)MPI_STATUS_IGNORE ? l : (word)&own;
    struct trace_operation *send = post(describe(TRACE_SEND, (int)d, (int)e, (MPI_Comm)k));
    struct trace_operation *receive = post(describe(TRACE_RECEIVE, (int)i, (int)j, (MPI_Comm)k));
    const int status = real_Sendrecv(PASSED);
    complete(receive, send->posted_ns, true_ns(), members_of((MPI_Comm)k), (MPI_Status *)l);
    complete(send, send->posted_ns, receive->call_end_ns, nullptr, nullptr);
    return status;
}
/* NOLINTEND(performance-no-int-to-ptr) */

int MPI_Startall(int number, MPI_Request handles[])
{
    for (int i = 0; i < number; i++) {
        request_of(handles[i])->operation = post(request_of(handles[i])->persistent);
    }
    return PMPI_Startall(number, handles);
}

int MPI_Start(MPI_Request *request)
{
    request_of(*request)->operation = post(request_of(*request)->persistent);
    return PMPI_Start(request);
}

struct completion {
    int64_t start_ns;
    MPI_Request handles[MOST_REQUESTS];
    MPI_Status own[MOST_REQUESTS];
    MPI_Status *statuses;
};
static struct completion now;

static MPI_Status *begin(int number, const MPI_Request *handles, MPI_Status *statuses)
{
    insist(number <= MOST_REQUESTS, "a call has too many requests");
    for (int i = 0; i < number; i++) {
        now.handles[i] = handles[i];
    }
    now.start_ns = true_ns();
    return now.statuses = statuses != MPI_STATUS_IGNORE ? statuses : now.own;
}

/* Without indices, the first so many are done. */
static void end(int done, const int *indices)
{
    const int64_t end_ns = true_ns();
    for (int i = 0; i < done; i++) {
        struct request *request = request_of(now.handles[indices != nullptr ? indices[i] : i]);
        if (request->operation != nullptr) {
            complete(request->operation, now.start_ns, end_ns, &request->members, &now.statuses[i]);
        }
        request->operation = nullptr;
    }
}

#define COMPLETING(call, done, indices)                                                            \
    const int result = call;                                                                       \
    end(done, indices);                                                                            \
    return result

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    COMPLETING(PMPI_Wait(request, begin(1, request, status)), 1, nullptr);
}

int MPI_Waitall(int number, MPI_Request handles[], MPI_Status statuses[])
{
    COMPLETING(PMPI_Waitall(number, handles, begin(number, handles, statuses)), number, nullptr);
}

int MPI_Waitany(int number, MPI_Request handles[], int *index, MPI_Status *status)
{
    COMPLETING(PMPI_Waitany(number, handles, index, begin(number, handles, status)), *index >= 0,
               index);
}

int MPI_Waitsome(int number, MPI_Request handles[], int *done, int indices[], MPI_Status statuses[])
{
    COMPLETING(PMPI_Waitsome(number, handles, done, indices, begin(number, handles, statuses)),
               *done, indices);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    COMPLETING(PMPI_Test(request, flag, begin(1, request, status)), *flag, nullptr);
}

int MPI_Testall(int number, MPI_Request handles[], int *flag, MPI_Status statuses[])
{
    COMPLETING(PMPI_Testall(number, handles, flag, begin(number, handles, statuses)),
               *flag ? number : 0, nullptr);
}

int MPI_Finalize(void)
{
    char name[32];
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct trace_operation *last = post(describe(TRACE_COLLECTIVE, 0, 0, MPI_COMM_WORLD));
    const int status = PMPI_Finalize();
    complete(last, last->posted_ns, true_ns(), nullptr, nullptr);
    snprintf(name, sizeof name, "trace.%d", rank);
    FILE *file = fopen(name, "w");
    insist(file != nullptr && fwrite(operations, sizeof *operations, count, file) == count &&
               fclose(file) == 0,
           "cannot write the trace");
    return status;
}
