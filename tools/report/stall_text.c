#include "tools/report/stall_text.h"

#include <stdlib.h>

#include "tools/analysis/deadlock.h"

#define SECONDS(value) opal_readable(value, OPAL_SECONDS).text

enum {
    MOST_LINKS = 3
};

void stall_write_comm(FILE *stream, const struct profile_await *await)
{
    if (*or_empty(await->comm) != '\0') {
        fprintf(stream, "%.60s", await->comm);
    } else if (!isnan(await->comm_lane)) {
        fprintf(stream, "communicator %04x of %.0f ranks",
                (unsigned)(map_key(await->comm_lane) & 0xffff), or_zero(await->members));
    }
}

static void write_on_comm(FILE *stream, const struct profile_await *await)
{
    if (!isnan(await->comm_lane) && strcmp(or_empty(await->comm), "the job") != 0) {
        fputs(" on ", stream);
        stall_write_comm(stream, await);
    }
}

static void write_rank_or(FILE *stream, double rank, const char *otherwise)
{
    if (isnan(rank)) {
        fputs(otherwise, stream);
    } else {
        fprintf(stream, "rank %.0f", rank);
    }
}

void stall_write_await(FILE *stream, const struct partners *partners,
                       const struct profile_rank *rank, const struct profile_await *await)
{
    const bool has_begun = partners_state(partners, rank, await) == PARTNER_HAS_BEGUN;
    const double other = partners_awaited_rank(partners, await);
    if (await_is(await, "receive") || await_is(await, "send")) {
        fputs(await_is(await, "send") ? "its message to " : "a message from ", stream);
        write_rank_or(stream, other, "any rank");
        if (!isnan(await->tag)) {
            fprintf(stream, " with tag %.0f", await->tag);
        } else if (isnan(await->lane)) {
            fputs(" with any tag", stream);
        }
        write_on_comm(stream, await);
        fputs(await_is(await, "send") && !has_begun ? " to be received" : "", stream);
        fputs(has_begun ? ", which both sides have begun" : "", stream);
    } else if (await_is(await, "collective") && has_begun) {
        fprintf(stream, "the end of %.80s", or_empty(await->call));
        write_on_comm(stream, await);
        fputs(", which all members have begun", stream);
    } else if (await_is(await, "collective")) {
        write_rank_or(stream, other, "a member");
        if (strcmp(or_empty(await->call), or_empty(rank->in_call)) != 0) {
            fprintf(stream, " to come to %.80s", or_empty(await->call));
        }
        write_on_comm(stream, await);
    } else {
        fputs("something unknown", stream);
    }
}

static void write_site(FILE *stream, const struct partners *partners, double id,
                       const char *otherwise)
{
    char *text = lookup_site_text(&partners->lookup, id, otherwise);
    fputs(text, stream);
    free(text);
}

/* "rank 2 waits in MPI_Recv at a.c:3 for a message from rank 1 ...". */
static void write_link(FILE *stream, const struct partners *partners,
                       const struct profile_rank *rank)
{
    const struct profile_await *await = partners_main_await(partners, rank);
    fprintf(stream, "rank %.0f %s in ", rank->rank, rank->polls == FLAG_YES ? "polls" : "waits");
    write_site(stream, partners, rank->in_site, or_empty(rank->in_call));
    if (await != nullptr) {
        fputs(" for ", stream);
        stall_write_await(stream, partners, rank, await);
    }
}

static void write_other_tag(FILE *stream, const struct partners *partners,
                            const struct stall *stall)
{
    const double tag = partners_other_tag(partners, stall->rank, stall->await);
    if (!isnan(tag)) {
        fprintf(
            stream,
            ". Rank %.0f has sent rank %.0f a message with tag %.0f%s, which it has not received",
            stall->other, stall->rank->rank, tag,
            tag == stall->await->tag ? " on another communicator" : "");
    }
}

static void write_cycle(FILE *stream, const struct partners *partners, const struct stall *stall)
{
    const struct profile_rank *rank = stall->rank;
    if (stall->cycle_length > 1) {
        fprintf(stream, " in a cycle of %zu ranks: ", stall->cycle_length);
    } else {
        fputs(" on a rank that waits for itself: ", stream);
    }
    for (size_t i = 0; i < stall->cycle_length && i < MOST_LINKS; i++) {
        const struct profile_await *await = partners_main_await(partners, rank);
        fputs(i > 0 ? "; " : "", stream);
        write_link(stream, partners, rank);
        const struct profile_rank *next =
            await != nullptr
                ? lookup_rank(&partners->lookup, partners_awaited_rank(partners, await))
                : nullptr;
        rank = next != nullptr ? next : rank;
    }
    if (stall->cycle_length > MOST_LINKS) {
        fprintf(stream, "; and so on, back to rank %.0f", stall->rank->rank);
    }
    write_other_tag(stream, partners, stall);
}

static void write_side(FILE *stream, const struct partners *partners, const struct stall_side *side,
                       bool with_root)
{
    const bool is_inside = strcmp(or_empty(side->rank->in_call), side->call) == 0;
    fprintf(stream, "rank %.0f", side->rank->rank);
    if (side->ranks > 1) {
        fprintf(stream, " and %zu other%s", side->ranks - 1, side->ranks > 2 ? "s" : "");
    }
    fputs(" called ", stream);
    write_site(stream, partners, is_inside ? side->rank->in_site : NAN, side->call);
    if (with_root) {
        fprintf(stream, " with root %.0f", side->root);
    }
}

static void write_mismatch(FILE *stream, const struct partners *partners, const struct stall *stall)
{
    const bool differs_in_root = strcmp(stall->sides[0].call, stall->sides[1].call) == 0;
    fputs(" in a mismatched collective", stream);
    write_on_comm(stream, stall->await);
    fputs(": ", stream);
    write_side(stream, partners, &stall->sides[0], differs_in_root);
    fputs(", but ", stream);
    write_side(stream, partners, &stall->sides[1], differs_in_root);
}

static void write_never_came(FILE *stream, const struct partners *partners,
                             const struct stall *stall)
{
    const struct profile_rank *other = lookup_rank(&partners->lookup, stall->other);
    fprintf(stream, ": rank %.0f never came, and has gone on to ", stall->other);
    write_site(stream, partners, other != nullptr ? other->in_site : NAN, "its end");
    fputs("; ", stream);
    write_link(stream, partners, stall->rank);
    write_other_tag(stream, partners, stall);
}

/* What the rank that is waited for was doing. */
static void write_absent(FILE *stream, const struct partners *partners, const struct stall *stall)
{
    const struct profile_rank *other = lookup_rank(&partners->lookup, stall->other);
    fprintf(stream, "rank %.0f ", stall->other);
    if (other == nullptr) {
        fputs("has left no figures", stream);
    } else if (other->saved_s < stall->rank->saved_s - fmax(stall->rank->in_call_s, 20)) {
        fprintf(stream, "has saved nothing since %s into the run, and may be dead or stopped",
                SECONDS(other->saved_s));
    } else if (other->in_call != nullptr) {
        fputs("is elsewhere, in ", stream);
        write_site(stream, partners, other->in_site, other->in_call);
    } else {
        fprintf(stream, "has been outside MPI for %s, since ", SECONDS(fmax(other->stalled_s, 0)));
        write_site(stream, partners, other->after_site, "the start");
        if (other->doing != nullptr) {
            fprintf(stream, ", and is %.40s", other->doing);
        }
        if (other->backtrace.count > 0) {
            char *place = profile_place_text(other->backtrace.items);
            fprintf(stream, "%s in %.300s", other->doing != nullptr ? "" : ", and is", place);
            free(place);
        }
    }
}

static void write_held_up(FILE *stream, const struct partners *partners, const struct stall *stall)
{
    fprintf(stream, "%s into the run, %zu rank%s been in one call for up to %s: ",
            SECONDS(stall->rank->saved_s), stall->ranks, stall->ranks == 1 ? " has" : "s have",
            SECONDS(stall->longest_s));
    if (stall->await != nullptr && !isnan(stall->other) &&
        partners_state(partners, stall->rank, stall->await) != PARTNER_HAS_BEGUN) {
        write_absent(stream, partners, stall);
        fputs("; ", stream);
    }
    write_link(stream, partners, stall->rank);
}

void stall_write(FILE *stream, const struct profile *profile, const struct stall *stall)
{
    struct partners partners = deadlock_find(profile);
    if (stall->kind != STALL_HELD_UP) {
        fputs(stall->is_polling ? "unless a loop of polls gives up, " : "", stream);
        fputs(stall->allows_threads && !stall->is_polling ? "unless another thread calls MPI, "
                                                          : "",
              stream);
        fputs("the job is stuck", stream);
    }
    switch (stall->kind) {
    case STALL_HELD_UP:
        write_held_up(stream, &partners, stall);
        break;
    case STALL_MISMATCH:
        write_mismatch(stream, &partners, stall);
        break;
    case STALL_NEVER_CAME:
        write_never_came(stream, &partners, stall);
        break;
    case STALL_CYCLE:
        write_cycle(stream, &partners, stall);
        break;
    default:
        fputs(": ", stream);
        write_link(stream, &partners, stall->rank);
        fputs(", and all ranks that could end that are waiting too", stream);
    }
    partners_close(&partners);
}
