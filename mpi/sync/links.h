/* The keeper's messages, called notes, between neighbours in the tree of clocks. Only
 * sync_links_close waits for another rank. */
#ifndef MPI_SYNC_LINKS_H
#define MPI_SYNC_LINKS_H

#include "mpi/sync/sync.h"

enum sync_note_kind {
    SYNC_KNOCK,  /* a child asks for the time */
    SYNC_ANSWER, /* the parent replies with its time */
    SYNC_THANKS, /* the child needs no more rounds in this window */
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
    int64_t served_window; /* the last window in which this link's child completed a burst */
    struct sync_outbox outboxes[2]; /* the second is for SYNC_NEWS, the first for all other notes */
};

struct sync_links {
    MPI_Comm comm;
    bool has_parent; /* if so, items[0] is the link to the parent */
    int count;
    struct sync_link items[1 + 2 * SYNC_MOST_CHILDREN];
};

void sync_links_open(struct sync_links *links, const wtime_sync *sync);

/* False if the note was not sent, as when the previous one in its outbox is still in flight. */
bool sync_links_send(const struct sync_links *links, struct sync_link *link,
                     const struct sync_note *note);

/* Receives one note, and returns the link that it came over; null if none has arrived. */
struct sync_link *sync_links_receive(struct sync_links *links, struct sync_note *note);

/* All ranks call it. Afterwards no note is in flight. */
void sync_links_close(struct sync_links *links);

#endif
