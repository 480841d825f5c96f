/* A front is a library that defines MPI's names without knowing any MPI. Each name is an entry: a
 * jump through a table, which leaves the arguments and the return address as they are. On an
 * entry's first call, front_bind finds where it should lead. wrappers.awk writes each front's list
 * of entries. */
#ifndef MPI_FRONT_ENTRIES_H
#define MPI_FRONT_ENTRIES_H

#include <stddef.h>

#include "config.h"
#include "opal/base/compiler.h"
#include "opal/process/symbol.h"

#include FRONT_JUMP_HEADER

enum {
    FRONT_NAME_SIZE = 56
};

/* By entry. A Fortran name is spelled with one underscore at its end. */
extern OPAL_HIDDEN const char front_names[][FRONT_NAME_SIZE];
extern OPAL_HIDDEN _Atomic opal_function front_targets[];

/* Sets the entry's target, and returns it. `caller` is where the call will return to. */
OPAL_HIDDEN opal_function front_bind(size_t entry, const void *caller);

/* Used once in each front. Defines the code that an entry without a target jumps to, which calls
 * front_bind. */
#define FRONT_DEFINE_FIRST_CALL                                                                    \
    __asm__(".pushsection .text\n.p2align 4\n.hidden front_first_call\n" FRONT_LABEL(              \
        front_first_call) ".cfi_startproc\n" FRONT_FIRST_CALL ".cfi_endproc\n.popsection\n");

#define FRONT_LABEL(name) ".globl " #name "\n.type " #name ", %function\n" #name ":\n"
#define FRONT_ENTRY(entry, labels)                                                                 \
    __asm__(".pushsection .text\n.p2align 5\n" labels                                              \
            ".cfi_startproc\n" FRONT_JUMP(entry) ".cfi_endproc\n.popsection\n");

#define FRONT_C_ENTRY(entry, name) FRONT_ENTRY(entry, FRONT_LABEL(name))
/* Some compilers add a second underscore. For those that add none, see spellings.c. */
#define FRONT_FORTRAN_ENTRY(entry, name) FRONT_ENTRY(entry, FRONT_LABEL(name) FRONT_LABEL(name##_))

#endif
