/* What differs between the fronts. Each has a tool_*.c that defines this, and job_tool_name. */
#ifndef MPI_FRONT_TOOL_H
#define MPI_FRONT_TOOL_H

struct front_tool {
    const char *part_file; /* null if it needs no part */
    const char *loss;      /* what the user loses if the tool cannot work, in words, for warnings */
    bool needs_every_call; /* true for the profiler, false for the timer */
};

extern const struct front_tool front_tool;

#endif
