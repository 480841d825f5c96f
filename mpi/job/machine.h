/* What a rank can tell of the machine under it. The build picks one machine_*.c. */
#ifndef MPI_JOB_MACHINE_H
#define MPI_JOB_MACHINE_H

struct job_machine {
    /* Ranks share a clock only if this is known and equal. The host's name is part of it because
     * virtual machines cloned from one snapshot agree on the rest. */
    struct {
        char kernel[256];
        char host[256];
        char time_namespace[64];
    } clock;
    bool clock_is_known;
    unsigned char cores[512]; /* a bit for each core that this rank may run on */
    bool cores_are_known;     /* if not, every core of the host has its bit set */
};

void job_machine_describe(struct job_machine *machine);

#endif
