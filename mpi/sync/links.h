/* The keeper's messages between neighbours in the tree of clocks. None of these functions waits for
 * another rank, except the last. */
#ifndef MPI_SYNC_LINKS_H
#define MPI_SYNC_LINKS_H

#include "mpi/sync/sync.h"

enum sync_note_kind {
    SYNC_KNOCK,  /* a child asks for the time */
    SYNC_ANSWER, /* its parent tells it */
    SYNC_THANKS, /* the child has had enough for this window */
    SYNC_NEWS,   /* to a child, the parent's model has changed; to a parent, a shift is wanted */
    SYNC_GOODBYE,
};

struct sync_note {
    int64_t kind;
    int64_t now_ns; /* on the sender's system clock */
    int64_t window;
    int64_t shift_ns;
    struct sync_summary model;
};

struct sync_outbox {
    bool is_sending;
    MPI_Request request;
    struct sync_note note;
};

struct sync_link {
    int rank;
    bool is_across; /* the neighbour has another clock */
    bool owes_answer;
    bool owes_news;
    bool has_said_goodbye;
    int64_t served_window;          /* the last in which the child of the two had its burst */
    struct sync_outbox outboxes[2]; /* news has its own */
};

struct sync_links {
    MPI_Comm comm;
    bool has_parent; /* which is then the first */
    int count;
    struct sync_link items[1 + 2 * SYNC_MOST_CHILDREN];
};

void sync_links_open(struct sync_links *links, const wtime_sync *sync);

/* False if the last such note has not left yet. */
bool sync_links_send(const struct sync_links *links, struct sync_link *link,
                     const struct sync_note *note);

/* The link that a note has come over; null if none has. */
struct sync_link *sync_links_receive(struct sync_links *links, struct sync_note *note);

/* All ranks call it. Afterwards no note is on its way. */
void sync_links_close(struct sync_links *links);

#endif
