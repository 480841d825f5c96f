/* What the profiler knows in one process. Records are only ever added, to lists that a signal
 * handler can walk; the maps beside them are for their owners. */
#ifndef MPI_PROFILE_STATE_H
#define MPI_PROFILE_STATE_H

#include <limits.h>
#include <sys/types.h>

#include "mpi/interpose/interpose.h"
#include "mpi/job/limits.h"
#include "mpi/sync/sync.h"
#include "opal/region/tree.h"

struct profile_blame {
    struct profile_blame *next;
    int rank;
    _Atomic int64_t wait_ns;
};

/* One call from one place, in one thread. */
struct profile_site {
    _Atomic int64_t count;
    _Atomic int64_t time_ns;
    _Atomic int64_t max_ns;
    _Atomic int64_t bytes;

    /* What the last call here used, which the next will probably use too. */
    MPI_Datatype type;
    int64_t type_size; /* 0 unless the type is predefined: other handles get reused */
    MPI_Comm comm;
    struct profile_comm *comm_state;
    uint64_t comm_generation;

    struct profile_site *next;
    const char *name;
    struct profile_blame *_Atomic blames;
    _Atomic int64_t sizes[PROFILE_SIZE_CLASSES];
    int depth;
    const void *frames[];
};

/* Point-to-point messages to one rank of MPI_COMM_WORLD. */
struct profile_peer {
    struct profile_peer *next;
    int rank;
    _Atomic int64_t count;
    _Atomic int64_t bytes;
};

struct profile_thread {
    struct opal_pooled pooled;
    struct opal_map site_map;
    struct opal_map peer_map;
    struct opal_region_thread *regions;
    struct profile_site *_Atomic inside; /* the call in progress */
    _Atomic int64_t inside_since_ns;
    _Atomic int64_t wtime_calls;
    struct profile_site *_Atomic sites;
    struct profile_peer *_Atomic peers;
    uint64_t *starting; /* the requests that MPI_Startall was given */
    int starting_room;
};

enum profile_phase {
    PROFILE_NOT_BEGUN,
    PROFILE_RECORDING,
    PROFILE_PAUSED,
    PROFILE_ENDED,
};

/* The same on all ranks, if they are joined. */
struct profile_settings {
    char job[64];
    char output[PATH_MAX];
    char timeline[PATH_MAX]; /* empty for none */
    int64_t timeline_events;
    int64_t depth;
};

struct profile_process {
    _Atomic enum profile_phase phase;
    bool is_joined; /* all ranks take part, and `world` is set */
    bool has_world; /* MPI_COMM_WORLD exists, as it need not with sessions */
    bool has_timeline;
    _Atomic bool is_finalizing;
    _Atomic bool has_ended_session;
    int rank;
    int size;
    pid_t pid;
    struct opal_clock *clock;
    opal_pool threads;
    wtime_stopwatch lifetime; /* stopped while paused */
    _Atomic int64_t threadless_wtime_calls;
    _Atomic int64_t exchange_ns;
    _Atomic int64_t unanalysed_calls;
    _Atomic int64_t clock_error_ns; /* the largest bound of any arrival */
    char **command;
    char host[256];
    char *part_header; /* the fields that every result has, as JSON with no closing brace */
    char part_path[PATH_MAX + 64];
    struct profile_settings settings;
    wtime_sync world;
};

extern OPAL_HIDDEN struct profile_process profile;

/* ---- life.c ---- */

/* For a call that came with no MPI_Init before it. */
void profile_begin_alone(void);

/* ---- record.c ---- */

/* Null until the thread first makes a wrapped call. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL struct profile_thread *profile_own_thread;

/* ---- part.c: this rank's figures, as a profile of one rank ---- */

/* Stores the path of this rank's own copy of a job-wide file. */
void profile_own_path(char *path, size_t size, const char *job_path);

/* `ended` says why; `trace` adds the call in progress and a backtrace. The first is safe in signal
 * handlers, and leaves the file at part_path. The second is a sync_text_writer. */
bool profile_save_part(const char *ended, bool trace);
void profile_write_part(void *unused, FILE *stream);

/* ---- fatal.c ---- */

void profile_catch_signals(void);
void profile_release_signals(void);

/* Saves the part because the process is about to end. The first such reason stands. */
void profile_save_last_words(const char *ended);

/* ---- timeline.c ---- */

void profile_timeline_begin(void);
void profile_timeline_add(const char *name, int64_t start_ns, int64_t end_ns);
void profile_timeline_end(void); /* collective if the ranks are joined */

/* ---- finish.c: collective if the ranks are joined ---- */

void profile_finish(void);

#endif
