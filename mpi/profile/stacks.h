/* The collector of where the lead thread spends its time outside MPI. Only the user's own code
 * counts: time in the C library, say, is that of the function which called it. */
#ifndef MPI_PROFILE_STACKS_H
#define MPI_PROFILE_STACKS_H

#include "mpi/job/stack_kinds.h"
#include "opal/site/unwind.h"
#include "opal/text/writer.h"

void stacks_lock(void);
void stacks_unlock(void);

/* The program's threads must use this. They may hold the dynamic loader's lock, which the watcher
 * may be waiting for while it holds this one. */
bool stacks_try_lock(void);

/* Keep the watcher from walking a stack during a fork. A walk takes the dynamic loader's lock,
 * which the child must not inherit locked. */
void stacks_before_fork(void);
void stacks_after_fork(void);

/* Adds a sample that represents weight_ns of time. The caller holds the lock, and need not set the
 * walk's `unwinder`. */
void stacks_add(enum stack_kind state, struct opal_walk walk, int64_t at_ns, uint32_t region,
                int64_t weight_ns);

struct stacks_latest {
    int64_t at_ns; /* 0 if there has been no sample */
    enum stack_kind state;
    int depth;
    struct opal_frame frames[STACK_MOST_FRAMES];
};

/* These are safe in signal handlers, and take the lock themselves. */
struct stacks_latest stacks_latest(void);
void stacks_put(struct opal_writer *out);

#endif
