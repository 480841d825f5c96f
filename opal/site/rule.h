/* How to get from a function's frame to its caller's, by the tables that compilers emit for
 * exceptions.
 *
 * wtime must not load a library into a rank for this, and the compiler's own unwinder walks only
 * the stack that it runs on, at microseconds a time. So the simple cases of DWARF's call frame
 * information are interpreted here. Anything else ends the walk. */
#ifndef OPAL_SITE_RULE_H
#define OPAL_SITE_RULE_H

#include <stdint.h>

/* A function's "base" is the stack pointer as it was before the call: DWARF's canonical frame
 * address. */
struct opal_rule {
    uintptr_t function; /* where it starts; 0 if that is unknown */
    int32_t base_offset;
    int32_t return_offset; /* from the base; 0 if the address is still in its register */
    int32_t frame_offset;  /* likewise, of the caller's frame pointer */
    bool is_from_frame;    /* the base is an offset from the frame pointer, not the stack pointer */
    bool is_known;
    bool is_outermost; /* the tables say that it has no caller */
};

/* The rule for the instruction at this address. Safe even if its object has been unloaded. */
struct opal_rule opal_rule_at(uintptr_t address);

#endif
