#include "mpi/profile/waits.h"

#include <pthread.h>
#include <stdlib.h>

#include "mpi/interpose/comm.h"
#include "mpi/interpose/schedule.h"
#include "mpi/job/reserve.h"
#include "mpi/profile/blame.h"
#include "mpi/profile/leftovers.h"
#include "mpi/profile/process.h"
#include "opal/clock/fast.h"

enum {
    SYNC_ROUNDS = 8,
    GROUP_TAG = 2, /* Open MPI sends with it on the wire, so it is not the ping-pongs' */
};

struct entry {
    int64_t start_ns;
    int64_t length_ns;
    struct profile_site *site; /* null if this rank does not wait in the call */
    bool is_awaited;
    bool is_prefix;
};

struct profile_waits {
    struct interpose_schedule schedule;
    struct comm *comm;
    struct profile_waits *next;
    struct profile_waits **link; /* the pointer to this one */
    int64_t id;                  /* the same on all its ranks */
    int64_t exchanged_ns;
    bool has_one_clock;
    int64_t shift_ns; /* with one clock: from wtime_ns to the communicator's time */
    wtime_sync *sync; /* with several; null until its ranks could all take the wire */
    wtime_sync own_sync;
    struct entry entries[INTERPOSE_MOST_CALLS];
};

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct profile_waits *open_waits;

/* Ping-pongs of all communicators share one wire, so a process is in one refresh at a time. It is
 * only ever tried: threads that waited for it could deadlock. */
static pthread_mutex_t wire_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_world(const struct profile_waits *waits)
{
    return waits->comm->handle == MPI_COMM_WORLD;
}

/* Blocking, like all that is done on the program's communicator: under Open MPI, a nonblocking
 * collective gets tangled with a pending MPI_Comm_idup. */
static void reduce(const struct profile_waits *waits, int64_t *values, int count)
{
    sync_allreduce(values, count, MPI_INT64_T, MPI_MAX, waits->comm->handle, false);
}

static void introduce(struct profile_waits *waits)
{
    static _Atomic int64_t next_id = 1;
    const int64_t origin_ns = profile.world.origin_ns;
    const int leader = profile.world.tree.leader;
    int64_t largest[] = {atomic_fetch_add(&next_id, 1) * profile.place.size + profile.place.rank,
                         origin_ns, leader, -leader};
    reduce(waits, largest, OPAL_COUNT_OF(largest));
    waits->id = largest[0];
    waits->shift_ns = origin_ns - largest[1];
    waits->has_one_clock = largest[2] == -largest[3];
    waits->schedule.is_patient = waits->has_one_clock;
    waits->sync = is_world(waits) && !waits->has_one_clock ? &profile.world : NULL;
    waits->exchanged_ns = (int64_t)wtime_ns();
}

/* Fills the stays, and the arrivals that others may be waiting for. Without a clock, none. */
static void place_in_time(const struct profile_waits *waits, const wtime_sync *sync,
                          struct profile_stay *stays, int64_t *arrivals)
{
    const int64_t lead_ns = OPAL_LOAD(profile.clock->error_ns);
    const bool has_clock = waits->has_one_clock || sync != NULL;
    int64_t error_ns = 0;
    for (int i = 0; i < waits->schedule.calls; i++) {
        const struct entry *entry = &waits->entries[i];
        const int64_t shifted_ns = entry->start_ns + waits->shift_ns;
        const struct sync_time time =
            sync != NULL ? sync_convert(sync, entry->start_ns)
                         : (struct sync_time){shifted_ns - lead_ns, shifted_ns, shifted_ns};
        stays[i] =
            (struct profile_stay){entry->site, time.likely_ns, time.latest_ns, entry->length_ns};
        arrivals[i] = entry->is_awaited && has_clock
                          ? profile_arrival(time.earliest_ns, profile.place.rank)
                          : PROFILE_NOBODY;
        error_ns = OPAL_MAX(error_ns, sync_time_error_ns(time));
    }
    if (error_ns > OPAL_LOAD(profile.clock_error_ns)) {
        OPAL_STORE(profile.clock_error_ns, error_ns);
    }
    if (!has_clock) {
        atomic_fetch_add(&profile.unanalysed_calls, waits->schedule.calls);
    }
}

/* On the heap, because the program's threads may have small stacks. */
struct batch {
    struct profile_stay stays[INTERPOSE_MOST_CALLS];
    int64_t arrivals[INTERPOSE_MOST_CALLS];
    int64_t lower_arrivals[INTERPOSE_MOST_CALLS];
};

static void find_last_arrivals(const struct profile_waits *waits, struct batch *batch)
{
    const int calls = waits->schedule.calls;
    bool has_prefix = false;
    for (int i = 0; i < calls; i++) {
        has_prefix |= waits->entries[i].is_prefix;
    }
    if (has_prefix) {
        PMPI_Exscan(batch->arrivals, batch->lower_arrivals, calls, MPI_INT64_T, MPI_MAX,
                    waits->comm->handle);
    }
    reduce(waits, batch->arrivals, calls);
}

/* The set-up splits a communicator, so it is given one of its own, for just that long. */
static void refresh_clock(struct profile_waits *waits)
{
    MPI_Comm own = MPI_COMM_NULL;
    if (waits->sync != NULL) {
        sync_refresh(waits->sync, SYNC_ROUNDS);
    } else if (PMPI_Comm_create_group(profile.world.wire, waits->comm->peer_group, GROUP_TAG,
                                      &own) == MPI_SUCCESS) {
        if (sync_attach(&waits->own_sync, own, profile.world.wire, SYNC_ROUNDS) == WTIME_SUCCESS) {
            waits->sync = &waits->own_sync;
            waits->sync->comm = waits->comm->handle;
            waits->sync->comm_is_borrowed = true;
        }
        PMPI_Comm_free(&own);
    }
}

static OPAL_NOINLINE void exchange(struct profile_waits *waits)
{
    const int64_t start_ns = (int64_t)wtime_ns();
    const bool has_wire = !waits->has_one_clock && pthread_mutex_trylock(&wire_lock) == 0;
    int64_t agreed[] = {start_ns - waits->exchanged_ns, !has_wire,
                        is_world(waits) && profile_leftovers_exist()};
    reduce(waits, agreed, OPAL_COUNT_OF(agreed));
    if (!agreed[1]) {
        refresh_clock(waits);
    }
    if (has_wire) {
        pthread_mutex_unlock(&wire_lock);
    }

    struct batch *batch = reserve_allocate(sizeof *batch);
    place_in_time(waits, waits->sync, batch->stays, batch->arrivals);
    find_last_arrivals(waits, batch);
    for (int i = 0; i < waits->schedule.calls; i++) {
        profile_blame(&batch->stays[i],
                      (waits->entries[i].is_prefix ? batch->lower_arrivals : batch->arrivals)[i]);
    }
    free(batch);
    if (agreed[2]) {
        profile_leftovers_settle(false);
    }
    interpose_reschedule(&waits->schedule, agreed[0], INTERPOSE_LONGEST_INTERVAL);
    waits->exchanged_ns = (int64_t)wtime_ns();
    atomic_fetch_add(&profile.exchange_ns, waits->exchanged_ns - start_ns);
}

static OPAL_COLD void decide_on_waits(struct comm *comm)
{
    comm->is_known_to_tool = true;
    if (comm->is_inter || comm->size == 1 || !comm_is_within_world(comm)) {
        return;
    }
    struct profile_waits *waits = reserve_allocate(sizeof *waits);
    const int64_t start_ns = (int64_t)wtime_ns();
    waits->comm = comm;
    introduce(waits);
    if (OPAL_LOAD(profile.phase) == PROFILE_RECORDING) {
        atomic_fetch_add(&profile.exchange_ns, waits->exchanged_ns - start_ns);
    }
    pthread_mutex_lock(&list_lock);
    waits->next = open_waits;
    waits->link = &open_waits;
    if (open_waits != NULL) {
        open_waits->link = &waits->next;
    }
    open_waits = waits;
    pthread_mutex_unlock(&list_lock);
    comm->tool_state = waits;
}

OPAL_INLINE struct profile_waits *waits_of(struct event_memo *memo, MPI_Comm handle)
{
    if (!profile_is_joined() || OPAL_LOAD(profile.phase) == PROFILE_ENDED) {
        return NULL;
    }
    struct comm *comm = comm_of(memo, handle);
    if (OPAL_UNLIKELY(comm != NULL && !comm->is_known_to_tool)) {
        decide_on_waits(comm);
    }
    return comm != NULL ? comm->tool_state : NULL;
}

void profile_waits_open(MPI_Comm handle)
{
    waits_of(NULL, handle);
}

/* A paused rank goes on counting and arriving, so that it keeps step with those that are not. */
OPAL_HOT void profile_waits_add(struct profile_site *site, MPI_Comm handle, enum event_need need,
                                int root, int64_t start_ns, int64_t end_ns)
{
    struct profile_waits *waits = waits_of(site != NULL ? &site->memo : NULL, handle);
    if (waits == NULL) {
        return;
    }
    const struct comm *comm = waits->comm;
    const bool is_prefix = need == EVENT_NEEDS_LOWER_RANKS;
    const bool may_wait =
        is_prefix ? comm->rank > 0 : need != EVENT_ROOT_NEEDS_ALL || comm->rank == root;
    waits->entries[waits->schedule.calls] =
        (struct entry){start_ns, OPAL_MAX(end_ns - start_ns, 0), may_wait ? site : NULL,
                       need != EVENT_NEEDS_ROOT || comm->rank == root, is_prefix};
    if (OPAL_UNLIKELY(interpose_count_call(&waits->schedule, need))) {
        exchange(waits);
    }
}

void profile_waits_close(struct comm *comm)
{
    struct profile_waits *waits = comm->tool_state;
    if (waits == NULL) {
        return;
    }
    struct batch *batch = reserve_allocate(sizeof *batch);
    /* If it never got a clock of its own, none of its ranks has one, and the world's will do. */
    const bool borrows =
        !waits->has_one_clock && waits->sync == NULL && pthread_mutex_trylock(&wire_lock) == 0;
    place_in_time(waits, borrows ? &profile.world : waits->sync, batch->stays, batch->arrivals);
    if (borrows) {
        pthread_mutex_unlock(&wire_lock);
    }
    for (int i = 0; i < waits->schedule.calls; i++) {
        const struct profile_leftover leftover = {
            waits->id,         batch->arrivals[i], i,
            waits->comm->rank, waits->comm->size,  waits->entries[i].is_prefix};
        profile_leftovers_add(&leftover, &batch->stays[i]);
    }
    free(batch);
    pthread_mutex_lock(&list_lock);
    *waits->link = waits->next;
    if (waits->next != NULL) {
        waits->next->link = waits->link;
    }
    pthread_mutex_unlock(&list_lock);
    waits->comm->tool_state = NULL;
    free(waits);
}

void profile_waits_end(void)
{
    sync_refresh(&profile.world, SYNC_USUAL_ROUNDS);
    while (open_waits != NULL) {
        profile_waits_close(
            open_waits->comm); /* NOLINT(clang-analyzer-unix.Malloc): it unlinks itself */
    }
    profile_leftovers_settle(true);
}
