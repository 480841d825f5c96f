/* The bytes of persistent requests. An MPI reuses its handles, and each creation overwrites the
 * entry, so none is ever removed. */
#include <pthread.h>
#include <stdlib.h>

#include "mpi/interpose/traffic.h"

struct kept {
    int64_t bytes;
    int peer;
};

static struct opal_map kept_by_request;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t request_at(traffic_array requests, int index)
{
    return (uintptr_t)(requests.is_fortran
                           ? PMPI_Request_f2c(((const MPI_Fint *)requests.items)[index])
                           : ((const MPI_Request *)requests.items)[index]);
}

static void keep(uint64_t request, struct kept value)
{
    struct kept *kept = opal_map_find(&kept_by_request, 0, request);
    if (kept != NULL ||
        (kept = opal_map_add(&kept_by_request, 0, request, sizeof *kept, NULL)) != NULL) {
        *kept = value;
    }
}

void traffic_keep(struct tool_call *call, traffic_array request)
{
    pthread_mutex_lock(&lock);
    keep(request_at(request, 0), (struct kept){call->bytes, call->peer});
    pthread_mutex_unlock(&lock);
    call->bytes = -1;
}

/* Open MPI may swap a request for a new one as it starts it. */
void traffic_before_start(struct tool_call *call, int count, traffic_array requests)
{
    struct profile_thread *thread = call->thread;
    if (thread == NULL || requests.items == NULL) {
        return;
    }
    if (count > thread->starting_room) {
        free(thread->starting);
        thread->starting = malloc((size_t)count * sizeof *thread->starting);
        thread->starting_room = thread->starting != NULL ? count : 0;
    }
    for (int i = 0; i < count && i < thread->starting_room; i++) {
        thread->starting[i] = request_at(requests, i);
    }
}

void traffic_start(struct tool_call *call, int count, traffic_array requests)
{
    struct profile_thread *thread = call->thread;
    pthread_mutex_lock(&lock);
    for (int i = 0; thread != NULL && i < count && i < thread->starting_room; i++) {
        const struct kept *kept = opal_map_find(&kept_by_request, 0, thread->starting[i]);
        if (kept == NULL) {
            continue;
        }
        if (request_at(requests, i) != thread->starting[i]) {
            keep(request_at(requests, i), *kept);
        }
        if (kept->bytes >= 0) {
            call->bytes = OPAL_MAX(call->bytes, 0) + kept->bytes;
        }
        if (kept->peer >= 0 && call->site != NULL) {
            profile_count_message(thread, kept->peer, kept->bytes);
        }
    }
    pthread_mutex_unlock(&lock);
}
