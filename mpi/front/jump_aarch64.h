/* The code of an entry (entries.h), and of its first call, which saves the argument registers
 * around front_bind. No MPI argument is a floating-point number. "hint 34" is BTI C, which marks a
 * valid target for indirect calls. */
#ifndef MPI_FRONT_JUMP_AARCH64_H
#define MPI_FRONT_JUMP_AARCH64_H

#define FRONT_JUMP(entry)                                                                          \
    "hint 34\n"                                                                                    \
    "adrp x16, front_targets + 8 * " #entry "\n"                                                   \
    "add x16, x16, :lo12:front_targets + 8 * " #entry "\n"                                         \
    "ldar x17, [x16]\n"                                                                            \
    "cbz x17, 1f\n"                                                                                \
    "br x17\n"                                                                                     \
    "1: mov x17, " #entry "\n"                                                                     \
    "b front_first_call\n"

#define FRONT_FIRST_CALL                                                                           \
    "stp x29, x30, [sp, -80]!\n"                                                                   \
    ".cfi_def_cfa_offset 80\n"                                                                     \
    ".cfi_offset x29, -80\n"                                                                       \
    ".cfi_offset x30, -72\n"                                                                       \
    "mov x29, sp\n"                                                                                \
    "stp x0, x1, [sp, 16]\n"                                                                       \
    "stp x2, x3, [sp, 32]\n"                                                                       \
    "stp x4, x5, [sp, 48]\n"                                                                       \
    "stp x6, x7, [sp, 64]\n"                                                                       \
    "mov x0, x17\n"                                                                                \
    "mov x1, x30\n"                                                                                \
    "bl front_bind\n"                                                                              \
    "mov x17, x0\n"                                                                                \
    "ldp x0, x1, [sp, 16]\n"                                                                       \
    "ldp x2, x3, [sp, 32]\n"                                                                       \
    "ldp x4, x5, [sp, 48]\n"                                                                       \
    "ldp x6, x7, [sp, 64]\n"                                                                       \
    "ldp x29, x30, [sp], 80\n"                                                                     \
    ".cfi_def_cfa_offset 0\n"                                                                      \
    ".cfi_restore x29\n"                                                                           \
    ".cfi_restore x30\n"                                                                           \
    "br x17\n"

/* The relocations that fill in the address of a function to call. */
#define FRONT_IS_CALL_SLOT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)

#endif
