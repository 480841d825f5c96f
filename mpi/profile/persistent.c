/* An MPI reuses its handles, and each creation overwrites the entry, so none is ever removed. */
#include "mpi/profile/persistent.h"

#include <pthread.h>
#include <stdlib.h>

#include "opal/base/arithmetic.h"

struct kept {
    int64_t bytes;
    int peer;
};

static struct opal_map kept_by_request;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t request_at(struct argument_array requests, int index)
{
    return (uintptr_t)ARGUMENT_HANDLE_AT(Request, MPI_Request, requests, index);
}

static void keep(uint64_t request, struct kept value)
{
    struct kept *kept = opal_map_find(&kept_by_request, 0, request);
    if (kept != NULL ||
        (kept = opal_map_add(&kept_by_request, 0, request, sizeof *kept, NULL)) != NULL) {
        *kept = value;
    }
}

void profile_persistent_keep(struct argument_array request, int64_t bytes, int peer)
{
    pthread_mutex_lock(&lock);
    keep(request_at(request, 0), (struct kept){.bytes = bytes, .peer = peer});
    pthread_mutex_unlock(&lock);
}

/* Open MPI may swap a request for a new one as it starts it. */
void profile_persistent_before_start(struct profile_starting *starting, int count,
                                     struct argument_array requests)
{
    if (requests.items == NULL) {
        return;
    }
    if (count > starting->room) {
        free(starting->requests);
        starting->requests = malloc((size_t)count * sizeof *starting->requests);
        starting->room = starting->requests != NULL ? count : 0;
    }
    for (int i = 0; i < count && i < starting->room; i++) {
        starting->requests[i] = request_at(requests, i);
    }
}

int64_t profile_persistent_started(const struct profile_starting *starting, int count,
                                   struct argument_array requests, struct profile_peers *peers)
{
    int64_t bytes = -1;
    struct profile_peer *last = NULL;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count && i < starting->room; i++) {
        const struct kept *kept = opal_map_find(&kept_by_request, 0, starting->requests[i]);
        if (kept == NULL) {
            continue;
        }
        if (request_at(requests, i) != starting->requests[i]) {
            keep(request_at(requests, i), *kept);
        }
        if (kept->bytes >= 0) {
            bytes = OPAL_MAX(bytes, 0) + kept->bytes;
        }
        if (kept->peer >= 0 && peers != NULL) {
            profile_peers_add(peers, &last, kept->peer, kept->bytes);
        }
    }
    pthread_mutex_unlock(&lock);
    return bytes;
}
