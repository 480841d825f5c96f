#include "mpi/cause/work.h"

#include "opal/base/arithmetic.h"

struct cause_rank *cause_find_rank(const struct cause_work *work, int rank)
{
    const struct cause_job *job = work->job;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, job->rank_count, job->ranks[index].log->rank >= rank);
    return index < job->rank_count && job->ranks[index].log->rank == rank ? &job->ranks[index]
                                                                          : nullptr;
}

void cause_route(struct cause_work *work, struct cause_list *items, size_t item_size)
{
    const struct cause_network *network = &work->job->network;
    if (network->route != nullptr && !network->route(network->context, items, item_size)) {
        work->has_failed = true;
    }
}

void cause_reduce(const struct cause_work *work, uint64_t *values, size_t count,
                  enum cause_operation operation)
{
    const struct cause_network *network = &work->job->network;
    if (network->reduce != nullptr && count > 0) {
        network->reduce(network->context, values, count, operation);
    }
}

uint64_t cause_greatest(const struct cause_work *work, uint64_t value)
{
    cause_reduce(work, &value, 1, CAUSE_MAX);
    return value;
}

/* Neighbouring instants go to different ranks, which are spread over the job. */
int32_t cause_owner_of(const struct cause_work *work, size_t instant)
{
    const size_t size = (size_t)work->job->size;
    return (int32_t)(instant * OPAL_MAX(size / OPAL_MAX(work->instants, 1), 1) % size);
}

size_t cause_first_stay(const struct cause_log *log, uint32_t thread, int64_t time_ns)
{
    const struct cause_stay *stays = log->stays.items;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, log->stays.count,
                 stays[index].thread > thread ||
                     (stays[index].thread == thread && stays[index].deadline_ns >= time_ns));
    return index;
}

const struct cause_need *cause_need_on(const struct cause_log *log, const struct cause_stay *stay,
                                       uint64_t lane)
{
    const size_t end = (size_t)stay->first_need + stay->need_count;
    size_t index = 0;
    CAUSE_SEARCH(index, stay->first_need, end, log->needs.items[index].lane >= lane);
    return index < end && log->needs.items[index].lane == lane ? &log->needs.items[index] : nullptr;
}

void cause_note_post(struct cause_lateness *lateness, const struct cause_stay *stay,
                     struct cause_estimate at, int32_t rank, uint32_t thread)
{
    if (at.ns - at.error_ns > stay->deadline_ns) {
        return;
    }
    lateness->maybe_until_ns = OPAL_MAX(lateness->maybe_until_ns, at.ns + at.error_ns);
    /* A needed post can seem to follow the deadline only through clock error. Its time is mirrored
     * about the deadline, so that the later it seems, the less likely it is to be chosen. */
    const int64_t until_ns = at.ns <= stay->deadline_ns ? at.ns : 2 * stay->deadline_ns - at.ns;
    if (until_ns > lateness->until_ns) {
        lateness->until_ns = until_ns;
        lateness->error_ns = at.error_ns;
        lateness->rank = rank;
        lateness->thread = thread;
    }
}
