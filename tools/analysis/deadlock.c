#include "tools/analysis/deadlock.h"

#include <stdlib.h>

#include "mpi/cause/list.h"

/* The nodes are the ranks, then the teams, and then these two. */
enum {
    ANY_RANK,
    UNKNOWN,
    EXTRA_NODES,
};

struct edge {
    size_t awaited;
    size_t waiting;
};

struct graph {
    const struct partners *partners;
    size_t ranks;
    size_t extra; /* the index of the node ANY_RANK */
    LIST_OF(struct edge) edges;
    /* By node: how many more of the nodes that it waits for must continue, minus one. */
    size_t *needs;
};

static void add_edge(struct graph *graph, size_t waiting, size_t awaited)
{
    *LIST_ADD(graph->edges) = (struct edge){.awaited = awaited, .waiting = waiting};
}

static size_t node_of(const struct graph *graph, const struct profile_rank *rank)
{
    return rank != nullptr ? (size_t)(rank - graph->partners->lookup.profile->ranks.items)
                           : graph->extra + UNKNOWN;
}

/* If the rank needs all its receives to complete, adds an edge for each whose send has not begun,
 * and returns their number. Otherwise returns 0. */
static size_t add_needed_senders(struct graph *graph, const struct profile_rank *rank)
{
    const bool needs_all = strstr(rank->in_call, "any") == nullptr &&
                           strstr(rank->in_call, "some") == nullptr && !(rank->threads > 1);
    size_t count = 0;
    LIST_EACH (await, rank->awaits) {
        if (needs_all && await_is(await, "receive") && !isnan(await->lane) &&
            partners_state(graph->partners, rank, await) == PARTNER_IS_MISSING) {
            add_edge(graph, node_of(graph, rank),
                     node_of(graph, lookup_rank(&graph->partners->lookup, await->peer)));
            count++;
        }
    }
    return count;
}

static void add_possible_partners(struct graph *graph, const struct profile_rank *rank)
{
    const struct partners *partners = graph->partners;
    const size_t own = node_of(graph, rank);
    bool lacks_partner = false;
    LIST_EACH (await, rank->awaits) {
        const struct partners_team *team = partners_team_of(partners, await);
        const enum partner_state state = partners_state(partners, rank, await);
        lacks_partner |= state == PARTNER_IS_MISSING;
        if (team != nullptr) {
            /* If some members are unknown, or all have begun the collective, the rank may be
             * waiting for any rank. */
            const bool knows_all = (double)team->members.count >= await->members;
            add_edge(graph, own, graph->ranks + team->index);
            if (!knows_all || state == PARTNER_HAS_BEGUN) {
                add_edge(graph, own, graph->extra + ANY_RANK);
            }
        } else if (await_is(await, "receive") && isnan(await->lane) &&
                   state != PARTNER_IS_MISSING) {
            add_edge(graph, own, graph->extra + UNKNOWN);
        } else if (await_is(await, "receive") && isnan(await->peer)) {
            add_edge(graph, own, graph->extra + ANY_RANK);
        } else {
            add_edge(graph, own, node_of(graph, lookup_rank(&partners->lookup, await->peer)));
        }
    }
    if (!lacks_partner) {
        add_edge(graph, own, graph->extra + UNKNOWN);
    }
}

static void add_rank(struct graph *graph, const struct profile_rank *rank)
{
    const size_t own = node_of(graph, rank);
    add_edge(graph, graph->extra + ANY_RANK, own);
    if (rank->in_call == nullptr || !(rank->in_call_s >= PARTNERS_STILL_S) ||
        rank->has_free_thread == FLAG_YES) {
        add_edge(graph, own, graph->extra + UNKNOWN);
        return;
    }
    const size_t senders = add_needed_senders(graph, rank);
    if (senders > 0) {
        graph->needs[own] = senders - 1;
    } else {
        add_possible_partners(graph, rank);
    }
}

static void add_teams(struct graph *graph)
{
    const struct opal_map *teams = &graph->partners->teams;
    for (size_t i = 0; i < teams->capacity; i++) {
        const struct partners_team *team = teams->slots[i].value;
        for (size_t j = 0; team != nullptr && j < team->members.count; j++) {
            const struct profile_rank *member = team->members.items[j];
            if (partners_count(graph->partners, member, (double)teams->slots[i].second) <
                team->most_awaited) {
                add_edge(graph, graph->ranks + team->index, node_of(graph, member));
            }
        }
    }
}

static int by_awaited(const void *left, const void *right)
{
    CAUSE_ORDER_BY(((const struct edge *)left)->awaited, ((const struct edge *)right)->awaited)
    return 0;
}

static bool *find_stuck(const struct partners *partners)
{
    const struct profile *profile = partners->lookup.profile;
    struct graph graph = {.partners = partners,
                          .ranks = profile->ranks.count,
                          .extra = profile->ranks.count + partners->teams.count};
    const size_t nodes = graph.extra + EXTRA_NODES;
    graph.needs = memory_allocate(nodes, sizeof *graph.needs);
    LIST_EACH (rank, profile->ranks) {
        add_rank(&graph, rank);
    }
    add_teams(&graph);
    if ((double)profile->ranks.count < profile->size) {
        add_edge(&graph, graph.extra + ANY_RANK, graph.extra + UNKNOWN);
    }
    LIST_SORT(graph.edges, by_awaited);

    bool *is_stuck = memset(memory_allocate(nodes, sizeof *is_stuck), true, nodes);
    size_t *freed = memory_allocate(nodes, sizeof *freed);
    size_t count = 0;
    is_stuck[freed[count++] = graph.extra + UNKNOWN] = false;
    for (size_t next = 0; next < count; next++) {
        size_t i = 0;
        CAUSE_SEARCH(i, 0, graph.edges.count, graph.edges.items[i].awaited >= freed[next]);
        for (; i < graph.edges.count && graph.edges.items[i].awaited == freed[next]; i++) {
            const size_t waiting = graph.edges.items[i].waiting;
            if (is_stuck[waiting] && graph.needs[waiting]-- == 0) {
                is_stuck[freed[count++] = waiting] = false;
            }
        }
    }
    free(freed);
    free(graph.needs);
    free(graph.edges.items);
    return is_stuck;
}

struct partners deadlock_find(const struct profile *profile)
{
    struct partners partners = partners_open(profile);
    partners.is_stuck = find_stuck(&partners);
    return partners;
}
