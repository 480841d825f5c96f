/* The interface between a front (entries.h) and a part. A part is the library that holds a tool's
 * code as built for one MPI; the front loads it at run time. */
#ifndef MPI_FRONT_PART_H
#define MPI_FRONT_PART_H

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

#include "opal/base/compiler.h"
#include "opal/process/symbol.h"

typedef double (*front_timer)(void);

struct front_wrapper {
    const char *name; /* of the entry; null ends a list */
    opal_function function;
    _Atomic opal_function *next; /* where the front puts the definition to forward to */
};

/* For a function wrap_NAME that forwards to next_NAME. */
#define FRONT_WRAPPER(entry)                                                                       \
    {.name = #entry, .function = (opal_function)wrap_##entry, .next = &next_##entry}

struct front_part {
    /* Must stay first; the other members are valid only if it equals the front's version. */
    const char *version;
    const struct front_wrapper *wrappers[2];
    double (*read_timer)(front_timer next); /* called in place of the timer `next` */
    /* Called after each sigaction of the program's, and may change the old action that is reported.
     * May be null. */
    void (*review_signal)(int number, struct sigaction *old, bool is_set);
    void (*review_objects)(void); /* before and after each dlclose; may be null */
    /* The value of MPI_WTIME_IS_GLOBAL; null if the part's timer is never global. */
    const int *timer_is_global;
    const void *_Atomic *front; /* the front stores one of its own addresses here */
};

/* Each part defines it. */
OPAL_EXPORT extern const struct front_part wtime_part;

#endif
