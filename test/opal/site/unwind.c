/* Our walk of a stack, against the C library's. */
#include "opal/site/unwind.h"

#include <alloca.h>
#include <execinfo.h>
#include <stdlib.h>
#include <string.h>

#include "opal/base/hash.h"
#include "test/support/tap.h"

enum {
    MOST_FRAMES = 128,
    WALKS = 300,
};

static struct opal_unwinder unwinder;
static const unsigned char *top;
static uint64_t choices;
static int wrong;
static int wrong_in_copies;
static int frames;
static volatile int sink;

/* Returns how many frames agree; negative if one does not. Both begin in different places of the
 * first function, and a sanitizer adds a frame of its own. */
static int compare(struct opal_walk walk, void *const *truth, int count)
{
    opal_walk_next(&walk);
    const struct opal_step *step = opal_walk_next(&walk);
    const int first = step != nullptr && step->code != (uintptr_t)truth[1] ? 2 : 1;
    int agreed = 0;
    for (; step != nullptr && first + agreed < count; step = opal_walk_next(&walk)) {
        if (step->code != (uintptr_t)truth[first + agreed++]) {
            return -1;
        }
    }
    return agreed;
}

static OPAL_NOINLINE __attribute__((no_sanitize("address"))) void look(int depth)
{
    static alignas(uintptr_t) unsigned char copy[2048];
    static void *truth[MOST_FRAMES];
    const int count = backtrace(truth, MOST_FRAMES);
    struct opal_walk walk = {.unwinder = &unwinder, .registers = opal_registers_here()};
    walk.origin = walk.registers.stack;
    walk.size = (uintptr_t)top - walk.origin;
    walk.bytes = top - walk.size;
    const int agreed = compare(walk, truth, count);
    wrong += agreed < depth;
    frames += agreed;

    walk.size = walk.size < sizeof copy ? walk.size : sizeof copy;
    for (size_t i = 0; i < walk.size; i++) {
        copy[i] = ((const volatile unsigned char *)walk.bytes)[i];
    }
    walk.bytes = copy;
    wrong_in_copies += compare(walk, truth, count) < 0;
}

/* NOLINTBEGIN(misc-no-recursion): frames of different shapes, in any order. */
static void descend(int depth);

static OPAL_NOINLINE void with_array(int depth)
{
    volatile char array[700];
    array[depth] = 1;
    descend(depth);
    sink += array[depth];
}

static OPAL_NOINLINE void with_frame_pointer(int depth)
{
    volatile char *space = alloca((size_t)depth * 8 + 1);
    *space = 1;
    descend(depth);
    sink += *space;
}

static int go_on(const void *depth, const void *)
{
    descend(*(const int *)depth);
    return sink > 0;
}

static OPAL_NOINLINE void through_the_library(int depth)
{
    int pair[] = {depth, depth};
    static int (*volatile compare_items)(const void *, const void *) = go_on;
    static typeof(bsearch) *volatile search = bsearch;
    sink += search(pair, pair, 1, sizeof *pair, compare_items) != nullptr;
}

static OPAL_NOINLINE void descend(int depth)
{
    static void (*const shapes[])(int) = {with_array, with_frame_pointer, through_the_library};
    const uint64_t choice = choices % 4;
    choices /= 4;
    if (choice < OPAL_COUNT_OF(shapes) && depth < 16) {
        shapes[choice](depth + 1);
    } else {
        look(2 * depth + 1);
    }
    sink++;
}
/* NOLINTEND(misc-no-recursion) */

int main(void)
{
    top = __builtin_frame_address(0);
    for (uint64_t walk = 0; walk < WALKS; walk++) {
        choices = opal_hash_mix(opal_hash_mix(walk, 1), 2);
        descend(0);
    }
    tap_check(wrong == 0 && frames > 4 * WALKS,
              "%d walks find the callers that backtrace does: %d wrong, of %d frames", WALKS, wrong,
              frames);
    tap_check(wrong_in_copies == 0,
              "a copy of the stack's top ends a walk early, but never wrongly");
    tap_check(!opal_rule_at(1).is_known, "an address in no object has no rule");
    return tap_done();
}
