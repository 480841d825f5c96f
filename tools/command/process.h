/* The processes above this one, as Linux shows them in /proc. */
#ifndef TOOLS_COMMAND_PROCESS_H
#define TOOLS_COMMAND_PROCESS_H

struct process {
    long id;
    long parent;   /* 0 if it is unknown */
    char name[32]; /* empty if it is unknown */
};

struct process process_describe(long id);

/* Whether it is an MPI's launcher, or the daemon that one starts on each host. */
bool process_is_launcher(const struct process *process);

#endif
