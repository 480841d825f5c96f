/* What results record of the job and of this rank. Needs no MPI. */
#ifndef MPI_JOB_FACTS_H
#define MPI_JOB_FACTS_H

struct job_text {
    char text[256];
};

/* The batch system's name for the job, or null outside one. */
const char *job_id(void);

/* Now, in UTC: 2027-01-02T14:01:30Z. */
struct job_text job_date(void);

struct job_text job_host(void);

/* The CPUs that this thread may run on, as in "0-3,8"; empty where the system does not say. */
struct job_text job_binding(void);

/* Calls visit for each environment variable that tunes an MPI or its network. What a launcher sets
 * for its own use, and whatever may be a secret, is left out. */
typedef void (*job_variable_visitor)(void *context, const char *name, const char *value);
void job_visit_tuning(job_variable_visitor visit, void *context);

#endif
