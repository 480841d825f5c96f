#include "opal/site/rule.h"

#include <link.h>
#include <string.h>

#include "opal/site/registers.h"

/* libgcc's, and the same in LLVM's libunwind. No header declares it. */
struct bases {
    void *text;
    void *data;
    void *function;
};
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
const void *_Unwind_Find_FDE(const void *address, struct bases *bases);

/* DWARF 5, section 7.24. The first three have an operand in their low six bits. */
enum operation {
    ADVANCE = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
    NOTHING = 0x00,
    ADVANCE_1 = 0x02,
    ADVANCE_2 = 0x03,
    ADVANCE_4 = 0x04,
    OFFSET_EXTENDED = 0x05,
    RESTORE_EXTENDED = 0x06,
    UNDEFINED = 0x07,
    SAME_VALUE = 0x08,
    IN_REGISTER = 0x09,
    REMEMBER = 0x0a,
    RECALL = 0x0b,
    BASE = 0x0c,
    BASE_REGISTER = 0x0d,
    BASE_OFFSET = 0x0e,
    OFFSET_SIGNED = 0x11,
    SIGNING = 0x2d,
    ARGUMENTS_SIZE = 0x2e,
};

enum {
    MOST_REMEMBERED = 8,
    /* In place of an offset: the register is undefined, or is kept in another register. */
    UNFOLLOWED = INT32_MAX,
};

struct row {
    uint64_t base_register;
    int32_t base_offset;
    int32_t return_offset;
    int32_t frame_offset;
};

struct machine {
    const uint8_t *next;
    uint64_t code_step;
    int64_t data_step;
    uint64_t return_register;
    uintptr_t address;
    struct row row;
    struct row first_row;
    struct row remembered[MOST_REMEMBERED];
    int remembered_count;
};

static uint64_t take_fixed(struct machine *machine, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, machine->next, size);
    machine->next += size;
    return value;
}

/* Reads a LEB128 number. */
static uint64_t take_number(struct machine *machine, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte = 0x80;
    for (; (byte & 0x80) != 0 && shift < 64; shift += 7) {
        byte = *machine->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return is_signed && (byte & 0x40) != 0 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static int32_t take_offset(struct machine *machine, bool is_signed)
{
    return (int32_t)(take_number(machine, is_signed) * (uint64_t)machine->data_step);
}

static void place(struct machine *machine, uint64_t number, int32_t offset)
{
    if (number == machine->return_register) {
        machine->row.return_offset = offset;
    } else if (number == OPAL_DWARF_FRAME) {
        machine->row.frame_offset = offset;
    }
}

static void restore(struct machine *machine, uint64_t number)
{
    const struct row *first = &machine->first_row;
    place(machine, number, number == OPAL_DWARF_FRAME ? first->frame_offset : first->return_offset);
}

static bool step_on_register(struct machine *machine, unsigned operation)
{
    const uint64_t number = take_number(machine, false);
    switch (operation) {
    case OFFSET_EXTENDED:
    case OFFSET_SIGNED:
        place(machine, number, take_offset(machine, operation == OFFSET_SIGNED));
        return true;
    case RESTORE_EXTENDED:
        restore(machine, number);
        return true;
    case IN_REGISTER:
        take_number(machine, false);
        place(machine, number, UNFOLLOWED);
        return true;
    case UNDEFINED:
    case SAME_VALUE:
        place(machine, number, operation == UNDEFINED ? UNFOLLOWED : 0);
        return true;
    case BASE:
        machine->row.base_register = number;
        machine->row.base_offset = (int32_t)take_number(machine, false);
        return true;
    case BASE_REGISTER:
        machine->row.base_register = number;
        return true;
    case BASE_OFFSET:
        machine->row.base_offset = (int32_t)number;
        return true;
    default:
        return operation == ARGUMENTS_SIZE;
    }
}

/* False for an operation that is not understood. */
static bool step(struct machine *machine)
{
    const unsigned byte = *machine->next++;
    const unsigned operation = byte >= ADVANCE ? byte & RESTORE : byte;
    const unsigned operand = byte - operation;
    switch (operation) {
    case ADVANCE:
        machine->address += operand * machine->code_step;
        return true;
    case ADVANCE_1:
    case ADVANCE_2:
    case ADVANCE_4:
        machine->address +=
            take_fixed(machine, (size_t)1 << (operation - ADVANCE_1)) * machine->code_step;
        return true;
    case OFFSET:
        place(machine, operand, take_offset(machine, false));
        return true;
    case RESTORE:
        restore(machine, operand);
        return true;
    case REMEMBER:
        if (machine->remembered_count == MOST_REMEMBERED) {
            return false;
        }
        machine->remembered[machine->remembered_count++] = machine->row;
        return true;
    case RECALL:
        if (machine->remembered_count == 0) {
            return false;
        }
        machine->row = machine->remembered[--machine->remembered_count];
        return true;
    case NOTHING:
    case SIGNING:
        return true;
    default:
        return step_on_register(machine, operation);
    }
}

static bool run(struct machine *machine, const uint8_t *end, uintptr_t until)
{
    bool is_understood = true;
    while (is_understood && machine->next < end && machine->address <= until) {
        is_understood = step(machine);
    }
    return is_understood;
}

/* The size of a pointer in that DW_EH_PE encoding; 0 if it has no fixed size. */
static size_t size_of(unsigned encoding)
{
    static const uint8_t sizes[8] = {[0] = sizeof(void *), [2] = 2, [3] = 4, [4] = 8};
    return sizes[encoding % 8];
}

/* Runs a common information entry (CIE), which many functions share. Returns the size of the
 * pointers in their own entries, or 0 on failure. */
static size_t run_common_entry(struct machine *machine, const uint8_t *entry)
{
    machine->next = entry;
    const uint8_t *end = entry + 4 + take_fixed(machine, 4);
    const char *letters = (const char *)entry + 9;
    size_t pointer_size = sizeof(void *);
    if (*letters != 'z' || strchr(letters, 'S') != nullptr) {
        return 0;
    }
    machine->next = (const uint8_t *)letters + strlen(letters) + 1;
    machine->code_step = take_number(machine, false);
    machine->data_step = (int64_t)take_number(machine, true);
    machine->return_register = take_number(machine, false);
    const size_t data_size = take_number(machine, false);
    const uint8_t *data = machine->next;
    machine->next += data_size;
    for (letters++; *letters == 'P' || *letters == 'L' || *letters == 'R'; letters++) {
        pointer_size = *letters == 'R' ? size_of(*data) : pointer_size;
        data += 1 + (*letters == 'P' ? size_of(*data) : 0);
    }
    return run(machine, end, UINTPTR_MAX) ? pointer_size : 0;
}

static struct opal_rule read_rule(uintptr_t address)
{
    struct bases bases = {};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address comes from a register. */
    const uint8_t *entry = _Unwind_Find_FDE((const void *)address, &bases);
    if (entry == nullptr) {
        return (struct opal_rule){};
    }
    struct machine machine = {.next = entry};
    const uint8_t *end = entry + 4 + take_fixed(&machine, 4);
    const size_t pointer_size = run_common_entry(&machine, entry + 4 - take_fixed(&machine, 4));
    if (pointer_size == 0) {
        return (struct opal_rule){.function = (uintptr_t)bases.function};
    }
    machine.first_row = machine.row;
    machine.address = (uintptr_t)bases.function;
    machine.next = entry + 8 + 2 * pointer_size;
    const size_t data_size = take_number(&machine, false);
    machine.next += data_size;
    const bool is_understood = run(&machine, end, address);
    const struct row row = machine.row;
    return (struct opal_rule){.function = (uintptr_t)bases.function,
                              .base_offset = row.base_offset,
                              .return_offset = row.return_offset,
                              .frame_offset = row.frame_offset,
                              .is_from_frame = row.base_register == OPAL_DWARF_FRAME,
                              .is_outermost = row.return_offset == UNFOLLOWED,
                              .is_known = is_understood && row.return_offset != UNFOLLOWED &&
                                          row.frame_offset != UNFOLLOWED &&
                                          (row.base_register == OPAL_DWARF_FRAME ||
                                           row.base_register == OPAL_DWARF_STACK)};
}

struct question {
    uintptr_t address;
    struct opal_rule rule;
};

/* Runs as a callback of dl_iterate_phdr only so that no object can be unloaded meanwhile. */
static int answer([[maybe_unused]] struct dl_phdr_info *first, [[maybe_unused]] size_t size,
                  void *data)
{
    struct question *question = data;
    question->rule = read_rule(question->address);
    return 1;
}

struct opal_rule opal_rule_at(uintptr_t address)
{
    struct question question = {.address = address};
    dl_iterate_phdr(answer, &question);
    return question.rule;
}
