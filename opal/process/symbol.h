/* Definitions in the other objects of the process. The build picks one symbol_*.c. */
#ifndef OPAL_PROCESS_SYMBOL_H
#define OPAL_PROCESS_SYMBOL_H

typedef void (*opal_function)(void);

enum opal_symbol_scope {
    OPAL_SYMBOL_FIRST, /* in load order */
    OPAL_SYMBOL_NEXT,  /* after the library that this code is linked into */
};

/* The definition of `name`. Null if there is none, or if the object that defines it also supplies
 * the symbol `unless_beside` (which may be null). Keeps errno, and leaves no message for
 * dlerror. */
opal_function opal_symbol_find(enum opal_symbol_scope scope, const char *name,
                               const char *unless_beside);

/* On ELF systems only. False if `b` is null. */
bool opal_in_one_object(const void *a, const void *b);

#endif
