#include "tools/analysis/suspects.h"

#include <stdlib.h>

#include "tools/base/index.h"
#include "tools/base/text.h"

enum {
    MOST_NAMED = 8 /* in the verdict */
};

static const struct words {
    const char *measure;
    const char *before; /* the text before the value */
    enum opal_unit unit;
    const char *symbol;
    const char *after;
} words[FAULT_MEASURES] = {
    [FAULT_LATENCY] = {"latency", "a latency of ", OPAL_SECONDS, "", ""},
    [FAULT_BANDWIDTH] = {"bandwidth", "a bandwidth of ", OPAL_RATE, " MB/s", ""},
    [FAULT_NOISE] = {"noise", "is interrupted for ", OPAL_SHARE, "", " of its time"},
    [FAULT_WORK] = {"work", "takes ", OPAL_SECONDS, "", " for the fixed work"},
    [FAULT_MEMORY] = {"memory", "its memory moves ", OPAL_RATE, " MB/s", ""},
    [FAULT_CLOCK_OFFSET] = {"clock offset", "its time of day is off by ", OPAL_SECONDS, "", ""},
    [FAULT_CLOCK_DRIFT] = {"clock drift", "its clock's rate is off by ", OPAL_RATE, " ppm", ""},
    [FAULT_CLOCK_COST] = {"clock cost", "a read of its clock takes ", OPAL_SECONDS, "", ""},
};

/* `lead` is the start of the reason's text. This function frees it. */
static void add_suspect(struct health *health, size_t host, const char *peer,
                        const struct fault *fault, char *lead)
{
    /* NOLINTNEXTLINE(*NullDereference): a host with faulty links has a mildest one. */
    const struct words *said = &words[fault->measure];
    struct text text;
    FILE *reason = text_begin(&text);
    fprintf(reason, "%s%s%s%s%s, where %s is %s%s", lead, said->before,
            opal_readable(fault->value, said->unit).text, said->symbol, said->after,
            fault->is_against_limit ? "the limit" : "the usual",
            opal_readable(fault->against, said->unit).text, said->symbol);
    if (fault->measure == FAULT_NOISE && fault->core != nullptr) {
        fprintf(reason, ": %s times a second, for up to %s",
                opal_readable(fault->core->interruptions_per_s, OPAL_RATE).text,
                opal_readable(fault->core->longest_s, OPAL_SECONDS).text);
    }
    *LIST_ADD(health->suspects) =
        (struct health_suspect){.host = memory_copy_text(health->hosts.items[host].name),
                                .peer = memory_copy_text(peer),
                                .measure = memory_copy_text(said->measure),
                                .reason = text_end(&text)};
    free(lead);
}

/* One host's links, leaving out those that touch a host already blamed. */
struct tally {
    double links;
    double faulty;
    const struct fault *mildest;
    bool is_blamed;
};

static void ends_of(const struct health_link *link, size_t ends[2])
{
    ends[0] = (size_t)link->host;
    ends[1] = (size_t)link->peer;
}

static void count_links(const struct health *health, const fault_list *faults,
                        enum fault_measure measure, struct tally *tallies)
{
    size_t ends[2];
    for (size_t i = 0; i < health->hosts.count; i++) {
        tallies[i] = (struct tally){.is_blamed = tallies[i].is_blamed};
    }
    LIST_EACH (link, health->links) {
        ends_of(link, ends);
        for (int end = 0; end < 2 && !tallies[ends[0]].is_blamed && !tallies[ends[1]].is_blamed;
             end++) {
            tallies[ends[end]].links++;
        }
    }
    LIST_EACH (fault, *faults) {
        if (fault->measure != measure) {
            continue;
        }
        ends_of(&health->links.items[fault->index], ends);
        for (int end = 0; end < 2 && !tallies[ends[0]].is_blamed && !tallies[ends[1]].is_blamed;
             end++) {
            struct tally *tally = &tallies[ends[end]];
            tally->faulty++;
            if (tally->mildest == nullptr ||
                (fault->value < tally->mildest->value) == (measure == FAULT_LATENCY)) {
                tally->mildest = fault;
            }
        }
    }
}

/* A single bad link does not show which of its ends is at fault. */
static double faulty_share(const struct tally *tally)
{
    return tally->faulty >= 2 ? tally->faulty / tally->links : 0;
}

/* Blames the hosts with the greatest share of faulty links, if that share is over half. */
static bool blame_worst_hosts(struct health *health, struct tally *tallies)
{
    double worst = 0;
    for (size_t i = 0; i < health->hosts.count; i++) {
        worst = fmax(worst, faulty_share(&tallies[i]));
    }
    for (size_t i = 0; i < health->hosts.count && worst > 0.5; i++) {
        if (faulty_share(&tallies[i]) == worst) {
            tallies[i].is_blamed = true;
            add_suspect(health, i, nullptr, tallies[i].mildest,
                        memory_format("%.0f of %.0f links have at best ", tallies[i].faulty,
                                      tallies[i].links));
        }
    }
    return worst > 0.5;
}

static void blame_links(struct health *health, const fault_list *faults, enum fault_measure measure)
{
    struct tally *tallies = memory_allocate(health->hosts.count, sizeof *tallies);
    do {
        count_links(health, faults, measure, tallies);
    } while (blame_worst_hosts(health, tallies));
    LIST_EACH (fault, *faults) {
        size_t ends[2];
        if (fault->measure != measure) {
            continue;
        }
        ends_of(&health->links.items[fault->index], ends);
        if (!tallies[ends[0]].is_blamed && !tallies[ends[1]].is_blamed) {
            const char *peer = health->hosts.items[ends[1]].name;
            add_suspect(health, ends[0], peer, fault, memory_format("its link to %s has ", peer));
        }
    }
    free(tallies);
}

static void blame_host(struct health *health, const struct fault *fault)
{
    const struct health_core *core = fault->core;
    char *lead = nullptr;
    const bool is_of_both = health->hosts.count == 2 && (fault->measure == FAULT_CLOCK_OFFSET ||
                                                         fault->measure == FAULT_CLOCK_DRIFT);
    const char *peer = is_of_both ? health->hosts.items[0].name : nullptr;
    if (peer != nullptr) {
        lead = memory_format("against %s, ", peer);
    } else if (core == nullptr) {
        lead = memory_format("%s", "");
    } else if (core->binding == nullptr) {
        lead = memory_format("rank %.0f ", core->rank);
    } else {
        lead = memory_format("rank %.0f, on CPU %s, ", core->rank, core->binding);
    }
    add_suspect(health, fault->index, peer, fault, lead);
}

static void write_names(FILE *stream, const struct health *health)
{
    struct index named = {};
    size_t count = 0;
    fputs("Suspect: ", stream);
    LIST_EACH (suspect, health->suspects) {
        char *name = suspect->peer != nullptr
                         ? memory_format("the link between %s and %s", suspect->host, suspect->peer)
                         : memory_copy_text(suspect->host);
        if (index_add(&named, name) == count && count++ < MOST_NAMED) {
            fprintf(stream, "%s%s", count > 1 ? ", " : "", name);
        }
        free(name);
    }
    if (count > MOST_NAMED) {
        fprintf(stream, " and %zu more", count - MOST_NAMED);
    }
    fputc('.', stream);
    index_free(&named);
}

static char *verdict_of(const struct health *health)
{
    const size_t hosts = health->hosts.count;
    const size_t pairs = hosts * (hosts - 1) / 2;
    const size_t unmatched = faults_unmatched_hosts(health);
    struct text text;
    FILE *stream = text_begin(&text);
    if (health->suspects.count > 0) {
        write_names(stream, health);
    } else {
        fputs("No suspect.", stream);
    }
    if (hosts == 1) {
        fputs(" There is one host, so only its cores were compared.", stream);
    } else if (hosts == 2) {
        fputs(" Two hosts have one link, which only --max-latency and --min-bandwidth can judge.",
              stream);
    } else if (health->links.count < pairs) {
        fprintf(
            stream,
            " %zu hosts and %zu of their %zu links were compared; --rounds all takes every link.",
            hosts, health->links.count, pairs);
    } else {
        fprintf(stream, " %zu hosts and all their %zu links were compared.", hosts, pairs);
    }
    if (hosts > 1 && unmatched > 0) {
        fprintf(stream,
                " For work and memory, %zu had no other with the same CPU and as many ranks.",
                unmatched);
    }
    return text_end(&text);
}

void suspects_name(struct health *health, const fault_list *faults)
{
    blame_links(health, faults, FAULT_LATENCY);
    blame_links(health, faults, FAULT_BANDWIDTH);
    LIST_EACH (fault, *faults) {
        if (!fault_is_of_link(fault)) {
            blame_host(health, fault);
        }
    }
    health->verdict = verdict_of(health);
}
