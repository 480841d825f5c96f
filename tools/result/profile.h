/* A profile: of a whole job, or of one rank as that rank wrote it. docs/file-formats.md explains
 * the fields. A site's id is its index in `sites`. */
#ifndef TOOLS_RESULT_PROFILE_H
#define TOOLS_RESULT_PROFILE_H

#include "opal/region/line.h"
#include "tools/result/record.h"

/* A return address, as a rank wrote it. */
struct profile_frame {
    char *module;
    double modified_s;
    double address;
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

struct profile_site {
    char *name; /* of the call */
    struct profile_figures figures;
    struct profile_place place;
    char *callers; /* the stack after its first frame, as one text */
    text_list stack;
    /* Only as a rank wrote it: */
    profile_frame_list frames;
    number_list waited;
    double thread;
    double id;
};

struct profile_blame {
    double rank;
    double wait_s;
    double site; /* its id; a file names it by the three texts */
    char *name;
    char *location;
    char *function;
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
    double id; /* only as a rank wrote it */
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
    double size;
    enum flag waits_analysed;
    char *waits_cover;
    enum flag part;
    enum flag complete;
    char *finding;
    char *finding_kind;
    double blamed_rank;
    number_list blamed_ranks;
    double gain_s;
    double parallel_efficiency;
    double load_balance;
    double communication_efficiency;
    LIST_OF(struct profile_phase) phases;
    LIST_OF(struct profile_snapshots) snapshots;
    LIST_OF(struct profile_blame) blame;
    LIST_OF(struct profile_call) calls;
    LIST_OF(struct profile_site) sites;
    LIST_OF(struct profile_rank) ranks;
    LIST_OF(struct profile_region) regions;
    double mismatched_region_ends;
};

extern const struct record profile_record;
extern const struct record profile_place_record;
extern const struct record profile_call_record;
extern const struct record profile_site_record;
extern const struct record profile_blame_record;
extern const struct record profile_rank_record;
extern const struct record profile_region_record;
extern const struct record profile_phase_record;
extern const struct record profile_snapshots_record;

/* If not, the file is from before waiting was found in any calls but blocking collectives. */
bool profile_covers_all_waiting(const struct profile *profile);

/* Fills the fields that follow from the others: after reading, and after merging. */
void profile_derive(struct profile *profile);

/* "solve at solver.c:212". The caller frees it. */
char *profile_place_text(const struct profile_place *place);

/* Appends a frame to a list of callers, "a < b", which may be null and is replaced. */
void profile_append_caller(char **callers, const char *frame);

#endif
