/* A profile: of a whole job, or of one rank as that rank wrote it. docs/file-formats.md explains
 * the fields. Sites and callers share one series of ids, and regions have another. */
#ifndef TOOLS_RESULT_PROFILE_H
#define TOOLS_RESULT_PROFILE_H

#include "mpi/job/stack_kinds.h"
#include "opal/region/line.h"
#include "tools/result/record.h"

/* A return address, as a rank wrote it. */
struct profile_frame {
    char *module;
    double modified_s;
    char *build_id;
    char *function;    /* only of a script, whose addresses are lines */
    enum flag runtime; /* it is not the user's code */
    double address;
    double id; /* only in a list of modules, which have no address */
};
typedef LIST_OF(struct profile_frame) profile_frame_list;

/* Where a frame is in the source. Without a line, the location is the module and the address. */
struct profile_place {
    char *location;
    char *function;
    char *file;
    double line;
};
typedef LIST_OF(struct profile_place) profile_place_list;

struct profile_figures {
    double count;
    double time_s;
    double wait_s;
    double undecided_s;
    double bytes;
    double usual_bytes;
    double max_s;
    number_list sizes;
    number_list size_bytes;
    /* Of time_s, among the ranks that have any: */
    double ranks;
    double rank_min_s;
    double min_rank;
    double rank_max_s;
    double max_rank;
};

struct profile_call {
    char *name;
    struct profile_figures figures;
};

/* A site; or, in the list of callers, those of its calls that came one way. */
struct profile_site {
    char *name; /* of the call */
    struct profile_figures figures;
    struct profile_place place;
    text_list stack;
    double id;
    double site; /* the id of a caller's site */
    /* Worked out from the stacks: */
    char *callers;
    char *called_from; /* what tells it from others at its place; null if nothing has to */
    /* Only as a rank wrote it: */
    profile_frame_list frames;
    number_list addresses;
    number_list waited;
    double thread;
};
typedef LIST_OF(struct profile_site) profile_site_list;

struct profile_blame {
    double rank;
    double wait_s;
    double at;   /* the id of its site, or of the caller that has most of it */
    double site; /* the index of its site, which older files name only by the three texts */
    char *called_from;
    char *name;
    char *location;
    char *function;
};

/* An operation that a rank's call is waiting for. */
struct profile_await {
    char *what; /* "send", "receive", "collective" or "unknown" */
    char *call; /* that began it */
    char *comm;
    double comm_lane;
    double members;
    double peer; /* these two are unknown in a receive that takes any */
    double tag;
    double tag_class; /* only of such a receive, if it has a tag */
    double root;
    double lane;
    double number;
    enum flag uncounted; /* in the rank's own numbers of its lanes */
};

/* How many collectives a rank has made on a communicator, a window or a file, and the last. */
struct profile_team {
    double lane;
    double number;
    char *call;
};

/* The numbers in one item of a rank's flat lists. */
enum {
    HISTORY_NUMBERS =
        4, /* as a rank wrote it: struct cause_sight. Once merged, one: a state's index */
    STRETCH_NUMBERS = 4, /* the sites before and after, the region, the seconds */
    CODE_NUMBERS = 5,    /* the parent, enum stack_kind, the module, the address, the seconds */
    SAMPLE_NUMBERS = 4,  /* when, the node or the stack, the region, the seconds */
    LANE_NUMBERS = 3,    /* the lane, its last number, the last tag sent on it */
};

struct profile_rank {
    double rank;
    char *host;
    char *binding;
    double wall_s;
    double user_s;
    double system_s;
    double outside_s;
    double mpi_s;
    double wait_s;
    double undecided_s;
    double caused_wait_s;
    double caused_computing_s;
    double caused_in_mpi_s;
    double together_s;
    double alone_s;
    double alone_from_s;
    double starved_s;
    double init_s;
    double snapshots;
    double threads;
    double threads_s;
    number_list thread_mpi_s;
    number_list thread_wait_s;
    number_list thread_undecided_s;
    double exchange_s;
    double unanalysed_calls;
    double clock_error_s;
    char *ended;
    char *in_call;
    double in_call_s;
    char *unsampled;
    number_list history;
    number_list stretches;
    number_list stack_s; /* pairs of a stack's index and seconds */
    number_list samples;
    /* Only if it has not finished: */
    double saved_s;
    double stalled_s;
    double in_site;
    double after_site;
    char *doing;
    enum flag polls;
    enum flag has_free_thread;
    enum flag allows_threads;
    LIST_OF(struct profile_await) awaits;
    LIST_OF(struct profile_team) teams;
    number_list lanes;
    enum flag has_all_lanes;

    number_list sent_to;
    number_list sent_bytes;
    number_list sent_count;
    double sent_elsewhere_bytes;
    number_list waited_for;
    number_list waited_s;
    /* Only as a rank wrote it: */
    number_list sent;
    number_list awaited;
    double phases_s;
    number_list phases;
    double history_s;
    number_list code;
    profile_frame_list in_call_frames;
    profile_frame_list frames;
    /* The same frames, once merging has resolved them: */
    profile_place_list in_call_places;
    profile_place_list backtrace;
};

struct profile_region {
    char *name;
    struct opal_region_line line;
    double wait_s;
    double wait_share;
    double self_wait_s;
    double id;
};

/* One of the equal parts of the run. The shares are over all ranks. */
struct profile_phase {
    double from_s;
    double to_s;
    double outside_share;
    double communicating_share;
    double wait_share;
    double undecided_share;
    double rank; /* whose computing caused the most waiting */
    double caused_s;
};

/* What a rank may be doing at an instant. */
struct profile_state {
    double state;  /* enum cause_state */
    double site;   /* of its call; outside MPI, of the next one */
    double before; /* outside MPI, the site of the last call */
    double cause;  /* the rank, if it is waiting */
    double region;
};

/* Where samples were taken. */
struct profile_stack {
    char *state;
    text_list functions; /* the innermost first */
};

/* What a rank that did not finish has left for the analysis. */
struct profile_snapshots {
    double level;
    double clock;
    double host_shift_ns;
    double known_until_ns;
    number_list marks;
    number_list posts;
    number_list stays;
};

struct profile {
    char *job;
    char *launch; /* in place of that, if the ranks have not joined */
    char *scope;  /* null, unless this is only a part of the run: "from 2 s to 3 s" */
    double size;
    enum flag waits_analysed;
    char *waits_cover;
    enum flag part;
    enum flag complete;
    char *finding;
    char *finding_kind;
    double blamed_rank;
    number_list blamed_ranks;
    char *blamed_function;
    char *blamed_region;
    text_list blamed_between;
    double gain_s;
    double parallel_efficiency;
    double load_balance;
    double communication_efficiency;
    LIST_OF(struct profile_phase) phases;
    LIST_OF(struct profile_snapshots) snapshots;
    LIST_OF(struct profile_blame) blame;
    LIST_OF(struct profile_call) calls;
    profile_site_list sites;
    profile_site_list callers;
    profile_frame_list modules;
    double history_s;
    LIST_OF(struct profile_state) states;
    LIST_OF(struct profile_stack) stacks;
    LIST_OF(struct profile_rank) ranks;
    LIST_OF(struct profile_region) regions;
    double mismatched_region_ends;
};

extern const struct record profile_record;
extern const struct record profile_frame_record;
extern const struct record profile_place_record;
extern const struct record profile_caller_record;
extern const struct record profile_stack_record;
extern const struct record profile_call_record;
extern const struct record profile_site_record;
extern const struct record profile_blame_record;
extern const struct record profile_rank_record;
extern const struct record profile_region_record;
extern const struct record profile_phase_record;
extern const struct record profile_snapshots_record;

/* If not, the file is from before waiting was found in any calls but blocking collectives. */
bool profile_covers_all_waiting(const struct profile *profile);

/* Whether any rank was seen to be paused by MPI_Pcontrol. */
bool profile_was_paused(const struct profile *profile);

/* Of a merged profile. Null if the rank's history has nothing for that instant. */
const struct profile_state *profile_state_at(const struct profile *profile,
                                             const struct profile_rank *rank, size_t instant);

enum stack_kind profile_stack_state(const struct profile_stack *stack);

/* "solve at solver.c:212". The caller frees it. */
char *profile_place_text(const struct profile_place *place);

/* Appends a frame to a list of callers, "a < b", which may be null and is replaced. */
void profile_append_caller(char **callers, const char *frame);

#endif
