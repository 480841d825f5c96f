/* Walking a stack, or a copy of its top, at a few nanoseconds a frame. */
#ifndef OPAL_SITE_UNWIND_H
#define OPAL_SITE_UNWIND_H

#include <stddef.h>

#include "opal/site/modules.h"
#include "opal/site/registers.h"
#include "opal/site/rule.h"

enum {
    OPAL_KNOWN_STEPS = 1024
};

/* A cache of the frames and rules of the addresses seen so far. For one thread at a time. Starts
 * zeroed. */
struct opal_unwinder {
    uint64_t unloads;
    struct opal_step {
        uintptr_t code;
        struct opal_frame frame;
        struct opal_rule rule;
    } steps[OPAL_KNOWN_STEPS];
};

/* Nothing outside `bytes` is ever read. */
struct opal_walk {
    struct opal_unwinder *unwinder;
    struct opal_registers registers;
    const unsigned char *bytes;
    size_t size;
    uintptr_t origin; /* the address that the first byte has on the stack */
};

/* The caller's registers, as they will be when this function has returned. */
struct opal_registers opal_registers_here(void);

/* The next frame outwards; null at the end. The result is valid until the next call. */
const struct opal_step *opal_walk_next(struct opal_walk *walk);

#endif
