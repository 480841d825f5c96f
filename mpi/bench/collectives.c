/* What `wtime bench` can time. The calls go through the MPI_ names, so a PMPI tool sees them. */
#include "mpi/bench/collectives.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "tools/command/command.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#define BLOCK c->count, c->type.handle
#define BLOCKS c->counts, c->offsets, c->type.handle
#define TYPED_BLOCKS c->counts, c->offsets, c->types
#define REDUCTION c->type.handle, c->reduction.handle, c->comm

#define GATHERS (BENCH_MOVES | BENCH_RECEIVES_EACH)
#define SCATTERS (BENCH_MOVES | BENCH_SENDS_EACH)
#define REDUCES (BENCH_MOVES | BENCH_REDUCES)

/* The name, as MPI writes it in the blocking and the other forms; the flow; the arguments. */
#define COLLECTIVES(X)                                                                             \
    X(barrier, Barrier, 0, c->comm)                                                                \
    X(bcast, Bcast, BENCH_MOVES | BENCH_FROM_ROOT | BENCH_ONE_BUFFER,                              \
      c->rank == c->root ? c->send : c->receive, BLOCK, c->root, c->comm)                          \
    X(gather, Gather, GATHERS | BENCH_TO_ROOT, c->send, BLOCK, c->receive, BLOCK, c->root,         \
      c->comm)                                                                                     \
    X(gatherv, Gatherv, GATHERS | BENCH_TO_ROOT | BENCH_OFFSETS, c->send, BLOCK, c->receive,       \
      BLOCKS, c->root, c->comm)                                                                    \
    X(scatter, Scatter, SCATTERS | BENCH_FROM_ROOT, c->send, BLOCK, c->receive, BLOCK, c->root,    \
      c->comm)                                                                                     \
    X(scatterv, Scatterv, SCATTERS | BENCH_FROM_ROOT | BENCH_OFFSETS, c->send, BLOCKS, c->receive, \
      BLOCK, c->root, c->comm)                                                                     \
    X(allgather, Allgather, GATHERS, c->send, BLOCK, c->receive, BLOCK, c->comm)                   \
    X(allgatherv, Allgatherv, GATHERS | BENCH_OFFSETS, c->send, BLOCK, c->receive, BLOCKS,         \
      c->comm)                                                                                     \
    X(alltoall, Alltoall, GATHERS | SCATTERS, c->send, BLOCK, c->receive, BLOCK, c->comm)          \
    X(alltoallv, Alltoallv, GATHERS | SCATTERS | BENCH_OFFSETS, c->send, BLOCKS, c->receive,       \
      BLOCKS, c->comm)                                                                             \
    X(alltoallw, Alltoallw, GATHERS | SCATTERS | BENCH_BYTE_OFFSETS, c->send, TYPED_BLOCKS,        \
      c->receive, TYPED_BLOCKS, c->comm)                                                           \
    X(reduce, Reduce, REDUCES | BENCH_TO_ROOT, c->send, c->receive, BLOCK, c->reduction.handle,    \
      c->root, c->comm)                                                                            \
    X(allreduce, Allreduce, REDUCES, c->send, c->receive, c->count, REDUCTION)                     \
    X(reduce_scatter, Reduce_scatter, REDUCES | SCATTERS, c->send, c->receive, c->counts,          \
      REDUCTION)                                                                                   \
    X(reduce_scatter_block, Reduce_scatter_block, REDUCES | SCATTERS, c->send, c->receive,         \
      c->count, REDUCTION)                                                                         \
    X(scan, Scan, REDUCES | BENCH_UP_TO_SELF, c->send, c->receive, c->count, REDUCTION)            \
    X(exscan, Exscan, REDUCES | BENCH_BELOW_SELF, c->send, c->receive, c->count, REDUCTION)

#define DEFINE(function, call)                                                                     \
    static int function(struct bench_call *c)                                                      \
    {                                                                                              \
        return call;                                                                               \
    }

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT_NAME(Name) MPI_##Name##_init
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PERSISTENT_NAME(Name) MPIX_##Name##_init
#endif

#ifdef PERSISTENT_NAME
#define DEFINE_PERSISTENT(name, Name, flow, ...)                                                   \
    DEFINE(prepare_##name, PERSISTENT_NAME(Name)(__VA_ARGS__, MPI_INFO_NULL, &c->request))
#define PERSISTENT(name) prepare_##name
COLLECTIVES(DEFINE_PERSISTENT)
#else
#define PERSISTENT(name) NULL
#endif

#define DEFINE_PLAIN(name, Name, flow, ...)                                                        \
    DEFINE(call_##name, MPI_##Name(__VA_ARGS__))                                                   \
    DEFINE(post_##name, MPI_I##name(__VA_ARGS__, &c->request))
COLLECTIVES(DEFINE_PLAIN)

/* Each side sends from a buffer that it does not receive into, as OSU's and IMB's do. */
static int ping_pong(struct bench_call *c)
{
    const int other = 1 - c->rank;
    int status = c->rank == 0 ? MPI_Send(c->send, BLOCK, other, 0, c->comm) : MPI_SUCCESS;
    status |= MPI_Recv(c->receive, BLOCK, other, 0, c->comm, MPI_STATUS_IGNORE);
    return c->rank == 0 ? status : status | MPI_Send(c->send, BLOCK, other, 0, c->comm);
}

#define ROW(name, Name, flow, ...) {#name, flow, {call_##name, post_##name, PERSISTENT(name)}},
static const struct bench_collective collectives[] = {
    COLLECTIVES(ROW){"pingpong", BENCH_MOVES | BENCH_ROUND_TRIP, {ping_pong, NULL, NULL}},
};

static const char *without_prefix(const char *name)
{
    return strncasecmp(name, "MPI_", 4) == 0 ? name + 4 : name;
}

static bool is_chosen(const struct bench_choice *choice, const char *name)
{
    static const char *const groups[] = {"blocking", "nonblocking", "persistent"};
    const bool is_ping_pong = choice->collective->flow & BENCH_ROUND_TRIP;
    if (strcasecmp(name, choice->name) == 0 ||
        (is_ping_pong && strcasecmp(name, "ping-pong") == 0)) {
        return true;
    }
    return !is_ping_pong &&
           (strcasecmp(name, groups[choice->form]) == 0 || strcasecmp(name, "all") == 0);
}

static void add_choice(struct bench_settings *settings, const struct bench_choice *choice)
{
    for (size_t i = 0; i < settings->choice_count; i++) {
        if (strcmp(settings->choices[i].name, choice->name) == 0) {
            return;
        }
    }
    settings->choices[settings->choice_count++] = *choice;
}

int bench_choose(struct bench_settings *settings, const char *name)
{
    bool is_known = false;
    bool is_available = false;
    for (enum bench_form form = BENCH_BLOCKING; form < BENCH_FORMS; form++) {
        for (size_t i = 0; i < OPAL_COUNT_OF(collectives); i++) {
            struct bench_choice choice = {&collectives[i], form, ""};
            snprintf(choice.name, sizeof choice.name, "%s%s%s",
                     form == BENCH_NONBLOCKING ? "i" : "", collectives[i].name,
                     form == BENCH_PERSISTENT ? "_init" : "");
            const bool chosen = is_chosen(&choice, without_prefix(name));
            is_known = is_known || chosen;
            if (chosen && collectives[i].forms[form] != NULL) {
                is_available = true;
                add_choice(settings, &choice);
            }
        }
    }
    if (!is_available) {
        return command_misuse(is_known ? "this MPI has no '%s'" : "unknown collective '%s'", name);
    }
    return COMMAND_CONTINUE;
}

bool bench_find_type(const char *name, struct bench_type *type)
{
    const struct bench_type types[] = {
        {"byte", MPI_BYTE, BENCH_BYTE, 1},
        {"char", MPI_CHAR, BENCH_BYTE, 1},
        {"int", MPI_INT, BENCH_INT, sizeof(int)},
        {"long", MPI_LONG, BENCH_LONG, sizeof(long)},
        {"float", MPI_FLOAT, BENCH_FLOAT, sizeof(float)},
        {"double", MPI_DOUBLE, BENCH_DOUBLE, sizeof(double)},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(types); i++) {
        if (strcasecmp(without_prefix(name), types[i].name) == 0) {
            *type = types[i];
            return true;
        }
    }
    return false;
}

bool bench_find_reduction(const char *name, struct bench_reduction *reduction)
{
    const struct bench_reduction reductions[] = {
        {"sum", MPI_SUM, BENCH_SUM},    {"prod", MPI_PROD, BENCH_PROD}, {"min", MPI_MIN, BENCH_MIN},
        {"max", MPI_MAX, BENCH_MAX},    {"band", MPI_BAND, BENCH_BAND}, {"bor", MPI_BOR, BENCH_BOR},
        {"bxor", MPI_BXOR, BENCH_BXOR},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(reductions); i++) {
        if (strcasecmp(without_prefix(name), reductions[i].name) == 0) {
            *reduction = reductions[i];
            return true;
        }
    }
    return false;
}

struct bench_type bench_type_for(const struct bench_settings *settings, unsigned flow)
{
    struct bench_type type = settings->type;
    if (type.name == NULL) {
        const char *for_reductions = settings->reduction.kind >= BENCH_BAND ? "int" : "float";
        bench_find_type(flow & BENCH_REDUCES ? for_reductions : "byte", &type);
    }
    return type;
}
