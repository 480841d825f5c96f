/* The collector of every call and region, written on the global clock in the Trace Event format. */
#ifndef MPI_PROFILE_TIMELINE_H
#define MPI_PROFILE_TIMELINE_H

#include "mpi/job/trace.h"
#include "mpi/profile/sites.h"
#include "mpi/sync/sync.h"

extern OPAL_HIDDEN bool profile_timeline_is_on;

void profile_timeline_begin(void);

/* Each call of the program's comes here when it returns. The site is null if it is not recorded. */
void profile_timeline_add(const struct profile_site *site, int64_t start_ns, int64_t end_ns);

/* These two are about the calling thread's last call. A negative number means that it has none. */
OPAL_COLD void profile_timeline_describe(int64_t bytes, int root);
bool profile_timeline_add_message(struct trace_message message); /* false if it is left out */

int64_t profile_timeline_room_for_messages(void);

void profile_timeline_add_region(const char *name, int64_t start_ns, int64_t end_ns);

/* The rest is safe in signal handlers. */

int64_t profile_timeline_left_out(void);

struct timeline_writing {
    struct opal_writer *out;
    const wtime_sync *clock; /* null if the ranks have not joined */
    bool is_for_reporter;    /* as records, not as JSON */
    int64_t written;         /* events so far */
    int64_t error_ns;        /* the largest bound of their times */
};

/* Each puts items of a list: the events that are not written yet; the lead thread's call and
 * regions that have not ended; and, last, the rank's label. */
void profile_timeline_put_events(struct timeline_writing *writing);
void profile_timeline_put_unfinished(struct timeline_writing *writing);
void profile_timeline_put_label(struct timeline_writing *writing);

/* Only for the reporter. */
void profile_timeline_put_messages(struct opal_writer *out);

#endif
