/* The registers that it takes to find a caller, as DWARF and perf_event_open number them. */
#ifndef OPAL_SITE_REGISTERS_H
#define OPAL_SITE_REGISTERS_H

#include <stdint.h>

#if defined(__x86_64__)
enum {
    OPAL_DWARF_FRAME = 6,
    OPAL_DWARF_STACK = 7,
};
#define OPAL_PERF_REGISTERS (UINT64_C(1) << 6 | UINT64_C(1) << 7 | UINT64_C(1) << 8)
#define OPAL_REGISTERS_OF_PERF(words) {.frame = (words)[0], .stack = (words)[1], .code = (words)[2]}
#define OPAL_ADDRESS_BITS UINTPTR_MAX
#elif defined(__aarch64__)
enum {
    OPAL_DWARF_FRAME = 29,
    OPAL_DWARF_STACK = 31,
};
#define OPAL_PERF_REGISTERS (UINT64_C(15) << 29)
#define OPAL_REGISTERS_OF_PERF(words)                                                              \
    {.frame = (words)[0], .link = (words)[1], .stack = (words)[2], .code = (words)[3]}
/* A return address may be signed in its upper bits. */
#define OPAL_ADDRESS_BITS ((UINT64_C(1) << 48) - 1)
#endif

/* What is unknown is 0. */
struct opal_registers {
    uintptr_t code; /* a return address; for an interrupted thread, its program counter plus one */
    uintptr_t stack;
    uintptr_t frame;
    uintptr_t link; /* holds the return address until a function saves it, on CPUs that have one */
};

#endif
