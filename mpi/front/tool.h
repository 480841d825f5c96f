/* What differs between the fronts. Each has a tool_*.c that defines this, and job_tool_name. */
#ifndef MPI_FRONT_TOOL_H
#define MPI_FRONT_TOOL_H

#include <stdbool.h>

struct front_tool {
    const char *part_file; /* null if it needs no part */
    const char *loss;      /* what the user goes without if the tool cannot work */
    bool needs_every_call; /* as the profiler does, and the timer does not */
};

extern const struct front_tool front_tool;

#endif
