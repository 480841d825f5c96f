/* The last calls on a communicator that has been freed.
 *
 * They cannot be exchanged on it: MPI_Comm_free may not block, Open MPI crashes on a nonblocking
 * collective whose communicator is freed, and MPICH would put off the program's attribute
 * callbacks until it ends. So they wait for an exchange of the whole world, where each call is
 * sent to a rank picked by its hash, which tells the senders who came last. */
#include "mpi/profile/leftovers.h"

#include <pthread.h>
#include <stdlib.h>

#include "mpi/job/reserve.h"
#include "opal/base/arithmetic.h"

#define NOT_YET INT64_MAX

enum {
    MOST_LEFTOVERS = 1 << 16
};

struct item {
    struct profile_leftover shared;
    struct profile_stay stay;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct item *items;
static _Atomic int item_count;

void profile_leftovers_add(const struct profile_leftover *leftover, const struct profile_stay *stay)
{
    pthread_mutex_lock(&lock);
    items = items != NULL ? items : malloc(MOST_LEFTOVERS * sizeof *items);
    if (items != NULL && item_count < MOST_LEFTOVERS) {
        items[item_count++] = (struct item){*leftover, *stay};
    } else {
        atomic_fetch_add(&profile.unanalysed_calls, 1);
    }
    pthread_mutex_unlock(&lock);
}

bool profile_leftovers_exist(void)
{
    return item_count > 0;
}

static int judge_of(const struct profile_leftover *call)
{
    return (int)(opal_hash_mix((uint64_t)call->comm_id << 16, (uint64_t)call->index) %
                 (uint64_t)profile.place.size);
}

static int compare_judges(const void *a, const void *b)
{
    return judge_of(a) - judge_of(b);
}

static int compare_calls(const struct profile_leftover *a, const struct profile_leftover *b)
{
    return a->comm_id != b->comm_id ? (a->comm_id > b->comm_id) - (a->comm_id < b->comm_id)
                                    : a->index - b->index;
}

static int compare_by_call_and_rank(const void *left, const void *right)
{
    const struct profile_leftover *a = *(struct profile_leftover *const *)left;
    const struct profile_leftover *b = *(struct profile_leftover *const *)right;
    return compare_calls(a, b) != 0 ? compare_calls(a, b) : a->rank - b->rank;
}

/* Replaces each arrival with the last one that its rank depends on. Ranks that are missing at the
 * end have dropped the call, which can only hide a wait, not invent one. */
static void judge(struct profile_leftover *calls, int count, bool is_last)
{
    struct profile_leftover **order = reserve_allocate((size_t)count * sizeof *order);
    for (int i = 0; i < count; i++) {
        order[i] = &calls[i];
    }
    qsort(order, (size_t)count, sizeof *order, compare_by_call_and_rank);
    for (int first = 0, end = 0; first < count; first = end) {
        int64_t last = PROFILE_NOBODY;
        for (; end < count && compare_calls(order[first], order[end]) == 0; end++) {
            const int64_t own = order[end]->arrival;
            order[end]->arrival = last;
            last = OPAL_MAX(last, own);
        }
        const bool is_whole = is_last || end - first == order[first]->size;
        for (int i = first; i < end; i++) {
            order[i]->arrival = !is_whole             ? NOT_YET
                                : order[i]->is_prefix ? order[i]->arrival
                                                      : last;
        }
    }
    free(order);
}

/* A count for each rank, and then where its share starts. */
struct shares {
    int *counts;
    int *starts;
    int total;
};

static struct shares new_shares(void)
{
    int *both = reserve_allocate(2 * (size_t)profile.place.size * sizeof *both);
    return (struct shares){both, both + profile.place.size, 0};
}

static void lay_out(struct shares *shares)
{
    for (int rank = 0; rank < profile.place.size; rank++) {
        shares->starts[rank] = shares->total;
        shares->total += shares->counts[rank];
    }
}

static void trade(const void *out, const struct shares *outgoing, void *in,
                  const struct shares *incoming, MPI_Datatype type)
{
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ialltoallv(out, outgoing->counts, outgoing->starts, type, in, incoming->counts,
                    incoming->starts, type, profile.world.comm, &request);
    sync_wait(&request);
}

/* The calls are sorted by judge, and come back with the verdicts in place of their arrivals. */
static void ask_judges(struct profile_leftover *calls, int count, bool is_last)
{
    struct shares sent = new_shares();
    struct shares received = new_shares();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    for (int i = 0; i < count; i++) {
        sent.counts[judge_of(&calls[i])]++;
    }
    PMPI_Ialltoall(sent.counts, 1, MPI_INT, received.counts, 1, MPI_INT, profile.world.comm,
                   &request);
    sync_wait(&request);
    lay_out(&sent);
    lay_out(&received);

    struct profile_leftover *cases = reserve_allocate((size_t)received.total * sizeof *cases);
    PMPI_Type_contiguous(sizeof *cases, MPI_BYTE, &type);
    PMPI_Type_commit(&type);
    trade(calls, &sent, cases, &received, type);
    judge(cases, received.total, is_last);
    trade(cases, &received, calls, &sent, type);
    PMPI_Type_free(&type);
    free(cases);
    free(sent.counts);
    free(received.counts);
}

void profile_leftovers_settle(bool is_last)
{
    /* Taken out, so that other threads can free communicators meanwhile. */
    pthread_mutex_lock(&lock);
    struct item *taken = items;
    const int count = atomic_exchange(&item_count, 0);
    items = NULL;
    pthread_mutex_unlock(&lock);

    struct profile_leftover *calls = reserve_allocate((size_t)count * sizeof *calls);
    if (count > 0) {
        qsort(taken, (size_t)count, sizeof *taken, compare_judges);
    }
    for (int i = 0; i < count; i++) {
        calls[i] = taken[i].shared;
    }
    ask_judges(calls, count, is_last);
    for (int i = 0; i < count; i++) {
        if (calls[i].arrival == NOT_YET) {
            profile_leftovers_add(&taken[i].shared, &taken[i].stay);
        } else {
            profile_blame(&taken[i].stay, calls[i].arrival);
        }
    }
    free(calls);
    free(taken);
}
