/* What passes between a front and its tool's part for one MPI, which the front loads. */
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
    {                                                                                              \
        .name = #entry, .function = (opal_function)wrap_##entry, .next = &next_##entry             \
    }

struct front_part {
    const char *version; /* stays first; the rest is meaningful only if it is the front's own */
    const struct front_wrapper *wrappers[2];
    double (*read_timer)(front_timer next); /* stands between the program and the timer */
    /* Told of each sigaction of the program's, whose result it may change. May be null. */
    void (*review_signal)(int number, struct sigaction *old, bool is_set);
    void (*review_objects)(void); /* before and after each dlclose; may be null */
    const int *timer_is_global;   /* null if it never is */
    const void *_Atomic *front;   /* where the front puts an address in itself */
};

/* Each part defines it. */
OPAL_EXPORT extern const struct front_part wtime_part;

#endif
