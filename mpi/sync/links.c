#include "mpi/sync/links.h"

#include <sched.h>

enum {
    TAG = 2
};

static void add_link(struct sync_links *links, int rank, bool is_across)
{
    links->items[links->count++] = (struct sync_link){.rank = rank, .is_across = is_across};
}

void sync_links_open(struct sync_links *links, const wtime_sync *sync)
{
    const struct sync_tree *tree = &sync->tree;
    const bool leads = tree->within.parent == MPI_PROC_NULL;
    const int parent = leads ? tree->across.parent : tree->within.parent;
    links->comm = sync->comm;
    links->count = 0;
    links->has_parent = parent != MPI_PROC_NULL;
    if (links->has_parent) {
        add_link(links, parent, leads);
    }
    for (int i = 0; i < tree->across.count; i++) {
        add_link(links, tree->across.children[i], true);
    }
    for (int i = 0; i < tree->within.count; i++) {
        add_link(links, tree->within.children[i], false);
    }
}

static bool is_free(struct sync_outbox *outbox)
{
    int has_left = 0;
    if (outbox->is_sending &&
        PMPI_Test(&outbox->request, &has_left, MPI_STATUS_IGNORE) == MPI_SUCCESS) {
        outbox->is_sending = !has_left;
    }
    return !outbox->is_sending;
}

/* News is sent synchronously, so that it cannot pile up at a rank that is not looking. */
bool sync_links_send(const struct sync_links *links, struct sync_link *link,
                     const struct sync_note *note)
{
    struct sync_outbox *outbox = &link->outboxes[note->kind == SYNC_NEWS];
    if (!is_free(outbox)) {
        return false;
    }
    outbox->note = *note;
    outbox->is_sending = (note->kind == SYNC_NEWS ? PMPI_Issend : PMPI_Isend)(
                             &outbox->note, sizeof outbox->note, MPI_BYTE, link->rank, TAG,
                             links->comm, &outbox->request) == MPI_SUCCESS;
    return outbox->is_sending;
}

struct sync_link *sync_links_receive(struct sync_links *links, struct sync_note *note)
{
    MPI_Status status;
    int has_come = 0;
    /* A probe may report a message only after the call in which it has arrived. */
    for (int tries = 0; tries < 2 && !has_come; tries++) {
        if (PMPI_Iprobe(MPI_ANY_SOURCE, TAG, links->comm, &has_come, &status) != MPI_SUCCESS) {
            return nullptr;
        }
    }
    if (!has_come || PMPI_Recv(note, sizeof *note, MPI_BYTE, status.MPI_SOURCE, TAG, links->comm,
                               MPI_STATUS_IGNORE) != MPI_SUCCESS) {
        return nullptr;
    }
    struct sync_link *link = links->items;
    while (link->rank != status.MPI_SOURCE) {
        link++;
    }
    link->has_said_goodbye = note->kind == SYNC_GOODBYE;
    return link;
}

void sync_links_close(struct sync_links *links)
{
    const struct sync_note goodbye = {.kind = SYNC_GOODBYE};
    for (int said = 0, finished = 0; finished < links->count;) {
        struct sync_link *link = &links->items[finished];
        struct sync_note ignored;
        said += said < links->count && sync_links_send(links, &links->items[said], &goodbye);
        if (finished < said && link->has_said_goodbye && is_free(&link->outboxes[0]) &&
            is_free(&link->outboxes[1])) {
            finished++;
        } else if (sync_links_receive(links, &ignored) == nullptr) {
            sched_yield();
        }
    }
}
