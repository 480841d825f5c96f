/* The numbers in a rank's tree of sampled stacks, which the profiler and its reports agree on. */
#ifndef MPI_JOB_STACK_KINDS_H
#define MPI_JOB_STACK_KINDS_H

/* The tree's levels are, from the root: a state, the function that the thread was in, that
 * function's callers, and last the exact address in the function. So where the tree is cut short,
 * the least important detail is lost. */
enum stack_kind {
    STACK_RUNNING,
    STACK_ASLEEP,
    STACK_IN_IO,
    STACK_STATES,
    STACK_FUNCTION = STACK_STATES,
    STACK_CALLER,
    STACK_PLACE,
};

enum {
    STACK_MOST_FRAMES = 8
};

static inline const char *stack_state_name(enum stack_kind state)
{
    static const char *const names[STACK_STATES] = {"computing", "asleep", "blocked in I/O"};
    return names[state];
}

#endif
