#include "tools/result/profile.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/cause/analysis.h"

#define RECORD struct profile_frame
static const struct field frame_fields[] = {{FIELD(module, TEXT)},   {FIELD(modified_s, NUMBER)},
                                            {FIELD(build_id, TEXT)}, {FIELD(function, TEXT)},
                                            {FIELD(runtime, FLAG)},  {FIELD(address, NUMBER)},
                                            {FIELD(id, NUMBER)},     FIELDS_END};
const struct record profile_frame_record = {sizeof(RECORD), frame_fields};
#undef RECORD

#define RECORD struct profile_place
static const struct field place_fields[] = {{FIELD(location, TEXT)},
                                            {FIELD(function, TEXT)},
                                            {FIELD(file, TEXT)},
                                            {FIELD(line, NUMBER)},
                                            FIELDS_END};
const struct record profile_place_record = {sizeof(RECORD), place_fields};
#undef RECORD

/* clang-format off */
#define SUM(member, title, measure, need)                                                          \
    {FIELD_IN(figures., member, NUMBER), .heading = title, .unit = measure,                        \
     .traits = FIELD_SUMMED | (need)}
#define SPREAD(member, title, measure)                                                             \
    {FIELD_IN(figures., member, NUMBER), .heading = title, .unit = measure,                        \
     .traits = FIELD_CSV | FIELD_LATER}
#define CALL_FIELDS(need)                                                                          \
    {FIELD(name, TEXT), .heading = "call", .traits = need},                                        \
    SUM(count, "count", OPAL_COUNT, need),                                                         \
    SUM(time_s, "time", OPAL_SECONDS, need),                                                       \
    SUM(wait_s, "waiting", OPAL_SECONDS, need),                                                    \
    SUM(undecided_s, "undecided", OPAL_SECONDS, FIELD_LATER),                                      \
    SUM(bytes, "bytes", OPAL_BYTES, need),                                                         \
    {FIELD_IN(figures., usual_bytes, NUMBER), .heading = "usual size", .unit = OPAL_BYTES},        \
    {FIELD_IN(figures., max_s, NUMBER), .traits = FIELD_GREATEST | FIELD_CSV},                     \
    {FIELD_IN(figures., sizes, NUMBERS), .traits = FIELD_SUMMED | FIELD_ALWAYS},                  \
    {FIELD_IN(figures., size_bytes, NUMBERS), .traits = FIELD_SUMMED},                             \
    SPREAD(ranks, nullptr, OPAL_COUNT),                                                               \
    SPREAD(rank_min_s, "least", OPAL_SECONDS),                                                     \
    SPREAD(min_rank, nullptr, OPAL_COUNT),                                                            \
    SPREAD(rank_max_s, "most", OPAL_SECONDS),                                                      \
    SPREAD(max_rank, "on rank", OPAL_COUNT)
/* clang-format on */

#define RECORD struct profile_call
static const struct field call_fields[] = {CALL_FIELDS(FIELD_REQUIRED), FIELDS_END};
const struct record profile_call_record = {sizeof(RECORD), call_fields};
#undef RECORD

#define RECORD struct profile_site
static const struct field site_fields[] = {
    CALL_FIELDS(0),
    {FIELD_IN(place., location, TEXT), .heading = "at"},
    {FIELD_IN(place., function, TEXT), .heading = "in"},
    {FIELD(callers, TEXT), .heading = "called from", .traits = FIELD_UNSAVED},
    {FIELD_IN(place., file, TEXT), .traits = FIELD_CSV},
    {FIELD_IN(place., line, NUMBER), .traits = FIELD_CSV},
    {FIELD(called_from, TEXT), .traits = FIELD_UNSAVED},
    {FIELD(site, NUMBER), .traits = FIELD_UNSAVED},
    {FIELD(stack, TEXTS)},
    {FIELD(frames, ROWS), .record = &profile_frame_record},
    {FIELD(waited, NUMBERS)},
    {FIELD(thread, NUMBER)},
    {FIELD(id, NUMBER)},
    FIELDS_END,
};
const struct record profile_site_record = {sizeof(RECORD), site_fields};

static const struct field caller_fields[] = {
    {FIELD(name, TEXT), .heading = "call"},
    {FIELD_IN(figures., count, NUMBER), .heading = "count", .unit = OPAL_COUNT},
    SUM(time_s, "time", OPAL_SECONDS, 0),
    SUM(wait_s, "waiting", OPAL_SECONDS, 0),
    {FIELD_IN(place., location, TEXT), .heading = "at"},
    {FIELD_IN(place., function, TEXT), .heading = "in"},
    {FIELD(callers, TEXT), .heading = "called from", .traits = FIELD_UNSAVED},
    {FIELD(called_from, TEXT), .traits = FIELD_UNSAVED},
    {FIELD(stack, TEXTS)},
    {FIELD(addresses, NUMBERS)},
    {FIELD(waited, NUMBERS)},
    {FIELD(id, NUMBER)},
    {FIELD(site, NUMBER)},
    FIELDS_END,
};
const struct record profile_caller_record = {sizeof(RECORD), caller_fields};
#undef RECORD

#define RECORD struct profile_blame
static const struct field blame_fields[] = {
    {FIELD(rank, NUMBER), .heading = "late rank", .unit = OPAL_COUNT},
    {FIELD(wait_s, NUMBER), .heading = "others waited", .unit = OPAL_SECONDS,
     .traits = FIELD_REQUIRED},
    {FIELD(site, NUMBER), .traits = FIELD_UNSAVED},
    {FIELD(name, TEXT), .heading = "call"},
    {FIELD(location, TEXT), .heading = "at"},
    {FIELD(function, TEXT), .heading = "in"},
    {FIELD(called_from, TEXT), .heading = "mostly called from",
     .traits = FIELD_UNSAVED | FIELD_LATER},
    {FIELD(at, NUMBER)},
    FIELDS_END,
};
const struct record profile_blame_record = {sizeof(RECORD), blame_fields};
#undef RECORD

#define RECORD struct profile_await
static const struct field await_fields[] = {
    {FIELD(what, TEXT)},
    {FIELD(call, TEXT)},
    {FIELD(comm, TEXT)},
    {FIELD(comm_lane, NUMBER)},
    {FIELD(members, NUMBER)},
    {FIELD(peer, NUMBER)},
    {FIELD(tag, NUMBER)},
    {FIELD(tag_class, NUMBER)},
    {FIELD(root, NUMBER)},
    {FIELD(lane, NUMBER)},
    {FIELD(number, NUMBER)},
    {FIELD(uncounted, FLAG)},
    FIELDS_END,
};
static const struct record await_record = {sizeof(RECORD), await_fields};
#undef RECORD

#define RECORD struct profile_team
static const struct field team_fields[] = {
    {FIELD(lane, NUMBER)},
    {FIELD(number, NUMBER)},
    {FIELD(call, TEXT)},
    FIELDS_END,
};
static const struct record team_record = {sizeof(RECORD), team_fields};
#undef RECORD

#define RECORD struct profile_rank
#define TIME(member, title, need)                                                                  \
    {FIELD(member, NUMBER), .heading = title, .unit = OPAL_SECONDS, .traits = need}
static const struct field rank_fields[] = {
    {FIELD(rank, NUMBER), .heading = "rank", .unit = OPAL_COUNT,
     .traits = FIELD_REQUIRED | FIELD_RANK},
    {FIELD(host, TEXT), .heading = "host"},
    TIME(wall_s, "wall", FIELD_REQUIRED),
    TIME(user_s, "user", 0),
    TIME(system_s, "system", 0),
    TIME(outside_s, "outside MPI", FIELD_LATER),
    TIME(mpi_s, "in MPI", FIELD_REQUIRED),
    TIME(wait_s, "waiting", FIELD_REQUIRED),
    TIME(undecided_s, "undecided", FIELD_LATER),
    TIME(caused_wait_s, "others waited", FIELD_REQUIRED),
    {FIELD(exchange_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(binding, TEXT), .heading = "CPUs"},
    TIME(caused_computing_s, nullptr, FIELD_CSV | FIELD_LATER),
    TIME(caused_in_mpi_s, nullptr, FIELD_CSV | FIELD_LATER),
    TIME(starved_s, nullptr, FIELD_CSV | FIELD_LATER),
    TIME(init_s, nullptr, FIELD_CSV | FIELD_LATER),
    {FIELD(together_s, NUMBER)},
    {FIELD(alone_s, NUMBER)},
    {FIELD(alone_from_s, NUMBER)},
    {FIELD(snapshots, NUMBER)},
    {FIELD(threads, NUMBER)},
    {FIELD(threads_s, NUMBER)},
    {FIELD(thread_mpi_s, NUMBERS)},
    {FIELD(thread_wait_s, NUMBERS)},
    {FIELD(thread_undecided_s, NUMBERS)},
    {FIELD(unanalysed_calls, NUMBER)},
    {FIELD(clock_error_s, NUMBER)},
    {FIELD(ended, TEXT)},
    {FIELD(in_call, TEXT)},
    {FIELD(in_call_s, NUMBER)},
    {FIELD(unsampled, TEXT)},
    {FIELD(saved_s, NUMBER)},
    {FIELD(stalled_s, NUMBER)},
    {FIELD(in_site, NUMBER)},
    {FIELD(after_site, NUMBER)},
    {FIELD(doing, TEXT)},
    {FIELD(polls, FLAG)},
    {FIELD(has_free_thread, FLAG)},
    {FIELD(allows_threads, FLAG)},
    {FIELD(lanes, NUMBERS)},
    {FIELD(has_all_lanes, FLAG)},
    {FIELD(awaits, ROWS), .record = &await_record},
    {FIELD(teams, ROWS), .record = &team_record},
    {FIELD(sent_to, NUMBERS)},
    {FIELD(sent_bytes, NUMBERS)},
    {FIELD(sent_count, NUMBERS)},
    {FIELD(sent_elsewhere_bytes, NUMBER)},
    {FIELD(waited_for, NUMBERS)},
    {FIELD(waited_s, NUMBERS)},
    {FIELD(sent, NUMBERS)},
    {FIELD(awaited, NUMBERS)},
    {FIELD(phases_s, NUMBER)},
    {FIELD(phases, NUMBERS)},
    {FIELD(history_s, NUMBER)},
    {FIELD(code, NUMBERS)},
    {FIELD(stack_s, NUMBERS)},
    {FIELD(stretches, NUMBERS)},
    {FIELD(samples, NUMBERS)},
    {FIELD(history, NUMBERS)},
    {FIELD(in_call_frames, ROWS), .record = &profile_frame_record},
    {FIELD(frames, ROWS), .record = &profile_frame_record},
    {FIELD(in_call_places, ROWS), .record = &profile_place_record, .traits = FIELD_UNSAVED},
    {FIELD(backtrace, ROWS), .record = &profile_place_record, .traits = FIELD_UNSAVED},
    FIELDS_END,
};
const struct record profile_rank_record = {sizeof(RECORD), rank_fields};
#undef RECORD

#define RECORD struct profile_region
#define IS(member, other) (offsetof(RECORD, line.member) == offsetof(RECORD, line.other))
#define REGION_FIELD(member, heading_alone, title, measure)                                        \
    {FIELD_IN(line., member, NUMBER), .heading = title, .unit = measure,                           \
     .traits = FIELD_CSV | IS(member, depth) * FIELD_INDENTS |                                     \
               (IS(member, depth) + IS(member, count) + IS(member, total_s)) * FIELD_REQUIRED},
static const struct field region_fields[] = {
    {FIELD(name, TEXT), .heading = "region", .traits = FIELD_REQUIRED},
    OPAL_REGION_TOTALS(REGION_FIELD)
        OPAL_REGION_SPREAD(REGION_FIELD){FIELD(wait_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(wait_share, NUMBER), .heading = "waiting", .unit = OPAL_SHARE},
    {FIELD(self_wait_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(id, NUMBER)},
    FIELDS_END,
};
const struct record profile_region_record = {sizeof(RECORD), region_fields};
#undef RECORD

#define RECORD struct profile_phase
static const struct field phase_fields[] = {
    TIME(from_s, "from", FIELD_REQUIRED),
    TIME(to_s, "to", FIELD_REQUIRED),
    {FIELD(outside_share, NUMBER), .heading = "outside MPI", .unit = OPAL_SHARE},
    {FIELD(communicating_share, NUMBER), .heading = "communicating", .unit = OPAL_SHARE},
    {FIELD(wait_share, NUMBER), .heading = "waiting", .unit = OPAL_SHARE},
    {FIELD(undecided_share, NUMBER), .heading = "undecided", .unit = OPAL_SHARE},
    {FIELD(rank, NUMBER), .heading = "slowest rank", .unit = OPAL_COUNT},
    TIME(caused_s, "others waited", 0),
    FIELDS_END,
};
const struct record profile_phase_record = {sizeof(RECORD), phase_fields};
#undef RECORD

#define RECORD struct profile_state
static const struct field state_fields[] = {
    {FIELD(state, NUMBER)}, {FIELD(site, NUMBER)},   {FIELD(before, NUMBER)},
    {FIELD(cause, NUMBER)}, {FIELD(region, NUMBER)}, FIELDS_END,
};
static const struct record state_record = {sizeof(RECORD), state_fields};
#undef RECORD

#define RECORD struct profile_stack
static const struct field stack_fields[] = {
    {FIELD(state, TEXT)},
    {FIELD(functions, TEXTS)},
    FIELDS_END,
};
const struct record profile_stack_record = {sizeof(RECORD), stack_fields};
#undef RECORD

#define RECORD struct profile_snapshots
static const struct field snapshot_fields[] = {
    {FIELD(level, NUMBER)},         {FIELD(clock, NUMBER)},
    {FIELD(host_shift_ns, NUMBER)}, {FIELD(known_until_ns, NUMBER)},
    {FIELD(marks, NUMBERS)},        {FIELD(posts, NUMBERS)},
    {FIELD(stays, NUMBERS)},        FIELDS_END,
};
const struct record profile_snapshots_record = {sizeof(RECORD), snapshot_fields};
#undef RECORD

#define RECORD struct profile
static const struct field profile_fields[] = {
    {FIELD(job, TEXT)},
    {FIELD(launch, TEXT)},
    {FIELD(scope, TEXT), .traits = FIELD_UNSAVED},
    {FIELD(size, NUMBER)},
    {FIELD(waits_analysed, FLAG)},
    {FIELD(waits_cover, TEXT)},
    {FIELD(part, FLAG)},
    {FIELD(complete, FLAG)},
    {FIELD(finding, TEXT)},
    {FIELD(finding_kind, TEXT)},
    {FIELD(blamed_rank, NUMBER), .traits = FIELD_ALWAYS},
    {FIELD(blamed_ranks, NUMBERS)},
    {FIELD(blamed_function, TEXT)},
    {FIELD(blamed_region, TEXT)},
    {FIELD(blamed_between, TEXTS)},
    {FIELD(gain_s, NUMBER)},
    {FIELD(parallel_efficiency, NUMBER)},
    {FIELD(load_balance, NUMBER)},
    {FIELD(communication_efficiency, NUMBER)},
    {FIELD(phases, ROWS), .record = &profile_phase_record},
    {FIELD(snapshots, ROWS), .record = &profile_snapshots_record},
    {FIELD(blame, ROWS), .record = &profile_blame_record, .traits = FIELD_ALWAYS},
    {FIELD(calls, ROWS), .record = &profile_call_record, .traits = FIELD_REQUIRED},
    {FIELD(sites, ROWS), .record = &profile_site_record, .traits = FIELD_ALWAYS},
    {FIELD(callers, ROWS), .record = &profile_caller_record},
    {FIELD(ranks, ROWS), .record = &profile_rank_record, .traits = FIELD_REQUIRED},
    {FIELD(regions, ROWS), .record = &profile_region_record, .traits = FIELD_REQUIRED},
    {FIELD(mismatched_region_ends, NUMBER)},
    {FIELD(modules, ROWS), .record = &profile_frame_record},
    {FIELD(stacks, ROWS), .record = &profile_stack_record},
    {FIELD(history_s, NUMBER)},
    {FIELD(states, ROWS), .record = &state_record},
    FIELDS_END,
};
const struct record profile_record = {sizeof(RECORD), profile_fields};

bool profile_covers_all_waiting(const struct profile *profile)
{
    return strcmp(or_empty(profile->waits_cover), "all") == 0;
}

bool profile_was_paused(const struct profile *profile)
{
    bool was_paused = false;
    LIST_EACH (state, profile->states) {
        was_paused = was_paused || state->state == CAUSE_PAUSED;
    }
    return was_paused;
}

const struct profile_state *profile_state_at(const struct profile *profile,
                                             const struct profile_rank *rank, size_t instant)
{
    const double index = instant < rank->history.count ? rank->history.items[instant] : NAN;
    return index >= 0 && index < (double)profile->states.count
               ? &profile->states.items[(size_t)index]
               : nullptr;
}

enum stack_kind profile_stack_state(const struct profile_stack *stack)
{
    enum stack_kind state = STACK_STATES - 1;
    while (state > STACK_RUNNING && strcmp(or_empty(stack->state), stack_state_name(state)) != 0) {
        state--;
    }
    return state;
}

char *profile_place_text(const struct profile_place *place)
{
    const char *function = or_empty(place->function);
    return memory_format("%s%s%s", function, *function != '\0' ? " at " : "",
                         or_empty(place->location));
}

void profile_append_caller(char **callers, const char *frame)
{
    char *before = *callers;
    *callers = memory_format("%s%s%s", or_empty(before), before != nullptr ? " < " : "", frame);
    free(before);
}
