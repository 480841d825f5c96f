/* The code of an entry (entries.h), and of its first call, which saves the argument registers
 * around front_bind. No MPI argument is a floating-point number. */
#ifndef MPI_FRONT_JUMP_X86_64_H
#define MPI_FRONT_JUMP_X86_64_H

#define FRONT_JUMP(entry)                                                                          \
    "endbr64\n"                                                                                    \
    "movq front_targets + 8 * " #entry "(%rip), %r11\n"                                            \
    "testq %r11, %r11\n"                                                                           \
    "jz 1f\n"                                                                                      \
    "jmp *%r11\n"                                                                                  \
    "1: movl $" #entry ", %r11d\n"                                                                 \
    "jmp front_first_call\n"

/* Seven words also leave the stack aligned. */
#define FRONT_FIRST_CALL                                                                           \
    ".irp saved, rdi, rsi, rdx, rcx, r8, r9, rax\n"                                                \
    "pushq %\\saved\n"                                                                             \
    ".cfi_adjust_cfa_offset 8\n"                                                                   \
    ".endr\n"                                                                                      \
    "movl %r11d, %edi\n"                                                                           \
    "movq 56(%rsp), %rsi\n"                                                                        \
    "call front_bind\n"                                                                            \
    "movq %rax, %r11\n"                                                                            \
    ".irp saved, rax, r9, r8, rcx, rdx, rsi, rdi\n"                                                \
    "popq %\\saved\n"                                                                              \
    ".cfi_adjust_cfa_offset -8\n"                                                                  \
    ".endr\n"                                                                                      \
    "jmp *%r11\n"

/* The relocations that fill in the address of a function to call. */
#define FRONT_IS_CALL_SLOT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)

#endif
