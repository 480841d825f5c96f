/* judge RANKS: matches every operation in the traces exactly, and prints each rank's waiting and
 * the waiting that it caused, in seconds, as JSON.
 *
 * A call waits from its start until the last post that matches one of its operations and comes
 * before its end. At each moment, the cause is the rank at the end of the chain. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "test/mpi/truth/trace.h"

enum {
    MOST_RANKS = 16
};

struct entry {
    struct trace_operation operation;
    int64_t rank;
    int64_t order;
    int64_t from; /* with `to`, the comm and the tag: the envelope */
    int64_t to;
    int64_t number; /* among the rank's operations of that kind and envelope */
    int64_t until_ns;
    int64_t awaited;
};

struct change {
    int64_t at_ns;
    int64_t rank;
    int64_t awaited; /* -1 for nobody */
};

static struct entry *entries;
static size_t count;

static void insist(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "judge: %s\n", what);
        exit(1);
    }
}

static void read_trace(int rank)
{
    char name[32];
    struct stat status;
    struct trace_operation operation;
    snprintf(name, sizeof name, "trace.%d", rank);
    FILE *file = fopen(name, "r");
    insist(file != nullptr && stat(name, &status) == 0, "a trace is missing");
    struct entry *more =
        realloc(entries, (count + 1 + (size_t)status.st_size / sizeof operation) * sizeof *entries);
    insist(more != nullptr, "out of memory");
    entries = more;
    while (fread(&operation, sizeof operation, 1, file) == 1) {
        const int is_message = operation.kind != TRACE_COLLECTIVE;
        const int is_send = operation.kind == TRACE_SEND;
        entries[count] = (struct entry){
            .operation = operation, .rank = rank, .order = (int64_t)count, .from = -1, .to = -1};
        if (is_message) {
            entries[count].from = is_send ? rank : operation.peer;
            entries[count].to = is_send ? operation.peer : rank;
        }
        count += operation.kind != TRACE_VOID;
    }
    fclose(file);
}

#define BY(member)                                                                                 \
    if (a->member != b->member) {                                                                  \
        return a->member < b->member ? -1 : 1;                                                     \
    }
#define COMPARISON(name, type, keys)                                                               \
    static int name(const void *left, const void *right)                                           \
    {                                                                                              \
        const struct type *a = left;                                                               \
        const struct type *b = right;                                                              \
        keys return 0;                                                                             \
    }
#define ENVELOPE BY(operation.comm) BY(from) BY(to) BY(operation.tag)

COMPARISON(by_queue, entry, ENVELOPE BY(rank) BY(operation.kind))
COMPARISON(by_place_in_queue, entry, ENVELOPE BY(rank) BY(operation.kind) BY(order))
COMPARISON(by_match, entry, ENVELOPE BY(number))
COMPARISON(by_call, entry, BY(rank) BY(operation.call_start_ns) BY(until_ns))
COMPARISON(by_time, change, BY(at_ns) BY(awaited))

static void match(void)
{
    qsort(entries, count, sizeof *entries, by_place_in_queue);
    for (size_t i = 1; i < count; i++) {
        entries[i].number =
            by_queue(&entries[i - 1], &entries[i]) == 0 ? entries[i - 1].number + 1 : 0;
    }
    qsort(entries, count, sizeof *entries, by_match);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_match(&entries[first], &entries[end]) == 0) {
            end++;
        }
        insist(entries[first].from < 0 || end - first == 2, "a message has no match");
        for (struct entry *own = entries + first; own < entries + end; own++) {
            for (const struct entry *other = entries + first; other < entries + end; other++) {
                const int64_t at_ns = other->operation.posted_ns;
                if (other->rank != own->rank && at_ns > own->until_ns &&
                    at_ns <= own->operation.call_end_ns) {
                    own->until_ns = at_ns;
                    own->awaited = other->rank;
                }
            }
        }
    }
}

static size_t list_changes(struct change *changes)
{
    size_t listed = 0;
    qsort(entries, count, sizeof *entries, by_call);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        const int64_t start_ns = entry->operation.call_start_ns;
        const int is_last = entry + 1 == entries + count || entry[1].rank != entry->rank ||
                            entry[1].operation.call_start_ns != start_ns;
        if (is_last && entry->until_ns > start_ns) {
            changes[listed++] =
                (struct change){.at_ns = start_ns, .rank = entry->rank, .awaited = entry->awaited};
            changes[listed++] =
                (struct change){.at_ns = entry->until_ns, .rank = entry->rank, .awaited = -1};
        }
    }
    qsort(changes, listed, sizeof *changes, by_time);
    return listed;
}

static void print_list(const char *lead, const double *seconds, int ranks)
{
    for (int i = 0; i < ranks; i++) {
        printf("%s%f", i == 0 ? lead : ", ", seconds[i]);
    }
}

int main(int argc, char **argv)
{
    const int ranks = argc == 2 ? (int)strtol(argv[1], nullptr, 10) : 0;
    insist(ranks > 0 && ranks <= MOST_RANKS, "give the number of ranks");
    int64_t awaited[MOST_RANKS];
    double wait_s[MOST_RANKS] = {};
    double caused_s[MOST_RANKS] = {};
    for (int rank = 0; rank < ranks; rank++) {
        read_trace(rank);
        awaited[rank] = -1;
    }
    match();
    struct change *changes = calloc(2 * count + 1, sizeof *changes);
    const size_t listed = list_changes(changes);
    for (size_t i = 0; i + 1 < listed; i++) {
        const double span_s = (double)(changes[i + 1].at_ns - changes[i].at_ns) * 1e-9;
        awaited[changes[i].rank] = changes[i].awaited;
        for (int rank = 0; rank < ranks; rank++) {
            int64_t cause = rank;
            for (int steps = 0; steps < ranks && awaited[cause] >= 0; steps++) {
                cause = awaited[cause];
            }
            wait_s[rank] += awaited[rank] >= 0 ? span_s : 0;
            caused_s[cause] += awaited[rank] >= 0 ? span_s : 0;
        }
    }
    print_list("{\"wait_s\": [", wait_s, ranks);
    print_list("], \"caused_s\": [", caused_s, ranks);
    puts("]}");
    free(changes);
    return 0;
}
