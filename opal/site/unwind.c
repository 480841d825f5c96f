#include "opal/site/unwind.h"

#include <string.h>

#include "opal/base/hash.h"

/* A live stack has AddressSanitizer's red zones between its variables. */
#define READS_THE_STACK __attribute__((no_sanitize("address")))

/* Asking for the frame's address makes the compiler save the caller's frame pointer there. */
READS_THE_STACK OPAL_NOINLINE struct opal_registers opal_registers_here(void)
{
    return (struct opal_registers){.code =
                                       (uintptr_t)__builtin_return_address(0) & OPAL_ADDRESS_BITS,
                                   .stack = (uintptr_t)__builtin_dwarf_cfa(),
                                   .frame = *(const uintptr_t *)__builtin_frame_address(0)};
}

static const struct opal_step *step_at(struct opal_unwinder *unwinder, uintptr_t code)
{
    const uint64_t unloads = atomic_load(&opal_modules_unloads);
    if (OPAL_UNLIKELY(unwinder->unloads != unloads)) {
        memset(unwinder, 0, sizeof *unwinder);
        unwinder->unloads = unloads;
    }
    /* The cache is two-way, so that two frames of one stack hardly ever evict each other. */
    struct opal_step *pair = &unwinder->steps[opal_hash_mix(0, code) % (OPAL_KNOWN_STEPS / 2) * 2];
    if (pair[0].code == code || pair[1].code == code) {
        return &pair[pair[1].code == code];
    }
    pair[1] = pair[0];
    /* code - 1 is inside the call instruction, which may be the last of its function. */
    pair[0] = (struct opal_step){
        .code = code, .frame = opal_frame_at(code), .rule = opal_rule_at(code - 1)};
    return pair;
}

static READS_THE_STACK uintptr_t word_at(const struct opal_walk *walk, uintptr_t address)
{
    const uintptr_t offset = address - walk->origin;
    return offset < walk->size && walk->size - offset >= sizeof address &&
                   offset % sizeof address == 0
               ? *(const uintptr_t *)(const void *)(walk->bytes + offset)
               : 0;
}

static struct opal_registers caller_of(const struct opal_walk *walk, const struct opal_rule *rule)
{
    const struct opal_registers *own = &walk->registers;
    const uintptr_t from = rule->is_from_frame ? own->frame : own->stack;
    const uintptr_t base = from + (uintptr_t)(intptr_t)rule->base_offset;
    if (!rule->is_known || from == 0 || base < own->stack) {
        return (struct opal_registers){};
    }
    const uintptr_t return_at = base + (uintptr_t)(intptr_t)rule->return_offset;
    const uintptr_t frame_at = base + (uintptr_t)(intptr_t)rule->frame_offset;
    /* Near a function's end, the tables still name the place of a register that has been popped. */
    return (struct opal_registers){
        .code =
            (rule->return_offset != 0 ? word_at(walk, return_at) : own->link) & OPAL_ADDRESS_BITS,
        .stack = base,
        .frame = rule->frame_offset != 0 && frame_at >= own->stack ? word_at(walk, frame_at)
                                                                   : own->frame};
}

const struct opal_step *opal_walk_next(struct opal_walk *walk)
{
    if (walk->registers.code == 0) {
        return nullptr;
    }
    const struct opal_step *step = step_at(walk->unwinder, walk->registers.code);
    walk->registers = caller_of(walk, &step->rule);
    return step;
}
