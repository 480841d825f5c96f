/* Messages between pairs of ranks, in the patterns by which OSU defines latency and bandwidth. As
 * there, all the messages of a window go from one buffer to one other. */
#include <stddef.h>

#include "mpi/bench/data.h"
#include "mpi/bench/families.h"
#include "tools/base/memory.h"

enum {
    DATA_TAG,
    RECEIPT_TAG
};

static int ping_pong(struct bench_call *c)
{
    const int other = bench_partner(c);
    const bool leads = bench_leads(c);
    int status = leads ? MPI_Send(c->send, BLOCK, other, DATA_TAG, c->comm) : MPI_SUCCESS;
    status |= MPI_Recv(c->receive, BLOCK, other, DATA_TAG, c->comm, MPI_STATUS_IGNORE);
    return leads ? status : status | MPI_Send(c->send, BLOCK, other, DATA_TAG, c->comm);
}

static int post_sends(struct bench_call *c, MPI_Request *requests)
{
    const int other = bench_partner(c);
    int status = MPI_SUCCESS;
    for (int i = 0; i < c->messages; i++) {
        status |= MPI_Isend(c->send, BLOCK, other, DATA_TAG, c->comm, &requests[i]);
    }
    return status;
}

static int post_receives(struct bench_call *c, MPI_Request *requests)
{
    const int other = bench_partner(c);
    int status = MPI_SUCCESS;
    for (int i = 0; i < c->messages; i++) {
        status |= MPI_Irecv(c->receive, BLOCK, other, DATA_TAG, c->comm, &requests[i]);
    }
    return status;
}

/* A finished send may only have been buffered, so the receiver says when all have arrived. */
static int stream_one_way(struct bench_call *c)
{
    const int other = bench_partner(c);
    char receipt = 0;
    int status = (bench_leads(c) ? post_sends : post_receives)(c, c->requests);
    status |= MPI_Waitall(c->messages, c->requests, c->statuses);
    return status | (bench_leads(c) ? MPI_Recv(&receipt, 1, MPI_CHAR, other, RECEIPT_TAG, c->comm,
                                               MPI_STATUS_IGNORE)
                                    : MPI_Send(&receipt, 1, MPI_CHAR, other, RECEIPT_TAG, c->comm));
}

static int stream_both_ways(struct bench_call *c)
{
    int status = post_receives(c, c->requests);
    status |= post_sends(c, c->requests + c->messages);
    return status | MPI_Waitall(2 * c->messages, c->requests, c->statuses);
}

#define PAIRED (BENCH_MOVES | BENCH_PAIRED)
static const struct bench_operation operations[] = {
    {"pingpong", PAIRED | BENCH_ROUND_TRIP, {ping_pong}},
    {"multi_pingpong", PAIRED | BENCH_ROUND_TRIP | BENCH_ALL_PAIRS, {ping_pong}},
    {"bandwidth", PAIRED | BENCH_STREAMS, {stream_one_way}},
    {"bibandwidth", PAIRED | BENCH_STREAMS | BENCH_BOTH_WAYS, {stream_both_ways}},
    {"message_rate", PAIRED | BENCH_STREAMS | BENCH_ALL_PAIRS, {stream_one_way}},
    {.name = nullptr},
};

static struct bench_room room([[maybe_unused]] const struct bench_call *call)
{
    return (struct bench_room){.send = 1, .receive = 1};
}

static int set_up(struct bench_call *call)
{
    call->requests = memory_allocate(2 * (size_t)call->messages, sizeof(MPI_Request));
    call->statuses = memory_allocate(2 * (size_t)call->messages, sizeof(MPI_Status));
    return MPI_SUCCESS;
}

static void fill(const struct bench_call *call, uint64_t round)
{
    bench_write(call, round, call->send, call->count);
    bench_spoil(call, call->receive, call->count);
}

static bool check(const struct bench_call *call, uint64_t round)
{
    const bool receives = !bench_leads(call) || (call->flow & (BENCH_ROUND_TRIP | BENCH_BOTH_WAYS));
    return !receives || bench_holds(call, round, call->receive,
                                    (struct bench_source){.rank = bench_partner(call)});
}

const struct bench_family bench_pairs = {.name = "pairs",
                                         .operations = operations,
                                         .room = room,
                                         .set_up = set_up,
                                         .fill = fill,
                                         .check = check};
