#include "mpi/profile/stacks.h"

#include "mpi/cause/log.h"
#include "mpi/profile/frames.h"
#include "mpi/profile/process.h"
#include "mpi/profile/spin.h"

enum {
    MOST_NODES = 1 << 14,
    SLOTS = 2 * MOST_NODES,
    MOST_STEPS = 32,
    MOST_TRIES = 4,
    MOST_SAMPLES = 2048,
};

struct node {
    struct opal_frame frame;
    int64_t total_ns; /* with that of its children */
    uint16_t parent;
    uint16_t kind;
    uint16_t written_as; /* its index in the file, or that of its nearest ancestor there */
};

/* For reports on a part of the run. */
struct sample {
    int64_t at_ns;
    int64_t weight_ns;
    uint32_t node;
    uint32_t region;
};

/* The arrays take no physical memory until used. The first STACK_STATES nodes are the roots, one
 * for each state. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct opal_unwinder unwinder;
static struct node nodes[MOST_NODES];
static size_t node_count = STACK_STATES;
static uint16_t slots[SLOTS];
static struct sample samples[MOST_SAMPLES];
static size_t sample_count;
static int64_t least_weight_ns;
static struct stacks_latest latest;

void stacks_lock(void)
{
    spin_lock(&lock);
}

void stacks_unlock(void)
{
    spin_unlock(&lock);
}

bool stacks_try_lock(void)
{
    for (int tries = 0; atomic_flag_test_and_set(&lock); tries++) {
        if (tries == MOST_TRIES) {
            return false;
        }
        sched_yield();
    }
    return true;
}

static OPAL_THREAD_LOCAL bool has_locked_for_fork;

void stacks_before_fork(void)
{
    has_locked_for_fork = spin_try_for(&lock, SPIN_PATIENCE_MS);
}

void stacks_after_fork(void)
{
    if (has_locked_for_fork) {
        spin_unlock(&lock);
    }
}

/* Returns the parent if the tree is full. */
static uint16_t child_of(uint16_t parent, enum stack_kind kind, struct opal_frame frame)
{
    size_t slot = opal_hash_mix(opal_hash_mix(parent, frame.address), kind) % SLOTS;
    for (; slots[slot] != 0; slot = (slot + 1) % SLOTS) {
        const struct node *node = &nodes[slots[slot]];
        if (node->parent == parent && node->kind == kind && node->frame.module == frame.module &&
            node->frame.address == frame.address) {
            return slots[slot];
        }
    }
    /* The last quarter of the nodes is reserved for functions. */
    if (node_count >= (kind == STACK_FUNCTION ? MOST_NODES : MOST_NODES / 4 * 3)) {
        return parent;
    }
    nodes[node_count] = (struct node){.frame = frame, .parent = parent, .kind = kind};
    return slots[slot] = (uint16_t)node_count++;
}

/* Merges two samples: picks one with a chance in proportion to its weight, and gives it the weight
 * of both. */
static struct sample joined(struct sample one, struct sample other)
{
    const int64_t weight_ns = one.weight_ns + other.weight_ns;
    const uint64_t lot =
        opal_hash_mix(opal_hash_mix(0, (uint64_t)other.at_ns), (uint64_t)weight_ns);
    struct sample sample = (int64_t)(lot % (uint64_t)weight_ns) < one.weight_ns ? one : other;
    sample.weight_ns = weight_ns;
    return sample;
}

static void keep_sample(struct sample sample)
{
    if (sample_count > 0 && samples[sample_count - 1].weight_ns < least_weight_ns) {
        samples[sample_count - 1] = joined(samples[sample_count - 1], sample);
        return;
    }
    if (sample_count == MOST_SAMPLES) {
        int64_t sum_ns = 0;
        sample_count /= 2;
        for (size_t i = 0; i < sample_count; i++) {
            samples[i] = joined(samples[2 * i], samples[2 * i + 1]);
            sum_ns += samples[i].weight_ns;
        }
        least_weight_ns = sum_ns / (int64_t)sample_count;
    }
    samples[sample_count++] = sample;
}

/* Fills in the frames of `latest`, and returns the start of the first one's function. */
static struct opal_frame find_frames(struct opal_walk walk)
{
    struct opal_frame function = {};
    const struct opal_step *step = nullptr;
    walk.unwinder = &unwinder;
    for (int i = 0; i < MOST_STEPS && latest.depth < STACK_MOST_FRAMES &&
                    (step = opal_walk_next(&walk)) != nullptr;
         i++) {
        if (!opal_frame_is_users(step->frame) || step->rule.is_outermost) {
            continue;
        }
        if (latest.depth == 0) {
            function = step->frame;
            function.address -= step->rule.function != 0 ? step->code - 1 - step->rule.function : 0;
        }
        latest.frames[latest.depth++] = step->frame;
    }
    return function;
}

void stacks_add(enum stack_kind state, struct opal_walk walk, int64_t at_ns, uint32_t region,
                int64_t weight_ns)
{
    latest = (struct stacks_latest){.at_ns = at_ns, .state = state};
    const struct opal_frame function = find_frames(walk);
    uint16_t node = (uint16_t)state;
    nodes[node].total_ns += weight_ns;
    for (int i = 0; latest.depth > 0 && i <= latest.depth; i++) {
        const enum stack_kind outer_kind = i < latest.depth ? STACK_CALLER : STACK_PLACE;
        const uint16_t child = i == 0 ? child_of(node, STACK_FUNCTION, function)
                                      : child_of(node, outer_kind, latest.frames[i % latest.depth]);
        if (child == node) {
            break;
        }
        node = child;
        nodes[node].total_ns += weight_ns;
    }
    keep_sample(
        (struct sample){.at_ns = at_ns, .weight_ns = weight_ns, .node = node, .region = region});
}

struct stacks_latest stacks_latest(void)
{
    struct stacks_latest copy = {};
    if (spin_try_for(&lock, SPIN_PATIENCE_MS)) {
        copy = latest;
        spin_unlock(&lock);
    }
    return copy;
}

static int64_t count_nodes(int64_t least_ns)
{
    int64_t count = 0;
    for (size_t i = STACK_STATES; i < node_count; i++) {
        count += nodes[i].total_ns >= least_ns;
    }
    return count;
}

/* A node's total is never more than its parent's, so what is kept is still a tree. */
static void put_nodes(struct opal_writer *out, int64_t most)
{
    int64_t least_ns = 1 << 20;
    while (count_nodes(least_ns) > most) {
        least_ns += least_ns / 4;
    }
    uint16_t written = 0;
    opal_put_open(out, "code", "[");
    for (size_t i = 0; i < node_count; i++) {
        struct node *node = &nodes[i];
        if (i >= STACK_STATES && node->total_ns < least_ns) {
            node->written_as = nodes[node->parent].written_as;
            continue;
        }
        node->written_as = written++;
        opal_put_count(out, nullptr, i < STACK_STATES ? -1 : nodes[node->parent].written_as);
        opal_put_count(out, nullptr, i < STACK_STATES ? (int64_t)i : node->kind);
        frames_put_short(out, node->frame);
        opal_put_decimal(out, nullptr, node->total_ns / 1000, 6);
    }
    opal_put(out, "]");
}

static void put_samples(struct opal_writer *out, size_t most)
{
    const size_t each = (sample_count + most - 1) / most;
    opal_put_open(out, "samples", "[");
    for (size_t first = 0; first < sample_count; first += each) {
        struct sample sample = samples[first];
        for (size_t i = first + 1; i < first + each && i < sample_count; i++) {
            sample = joined(sample, samples[i]);
        }
        opal_put_decimal(out, nullptr, OPAL_MAX(sample.at_ns - profile.began_ns, 0) / 100000, 4);
        opal_put_count(out, nullptr, nodes[sample.node].written_as);
        opal_put_count(out, nullptr, cause_id_or_minus_one(sample.region));
        opal_put_decimal(out, nullptr, sample.weight_ns / 10000, 5);
    }
    opal_put(out, "]");
}

void stacks_put(struct opal_writer *out)
{
    const int64_t most = profile_most_details(profile.place.size);
    if (spin_try_for(&lock, SPIN_PATIENCE_MS)) {
        put_nodes(out, OPAL_MAX(most / 4, 32));
        put_samples(out, (size_t)most / 4);
        spin_unlock(&lock);
    }
}
