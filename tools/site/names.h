/* From a function's symbol to the name that its author knows it by. */
#ifndef TOOLS_SITE_NAMES_H
#define TOOLS_SITE_NAMES_H

/* Demangles C++ and Fortran, and leaves out what the compiler has added. The caller frees it. */
char *site_readable_name(const char *symbol);

/* Of a demangled C++ name: without its result and parameters and, if it is long, without the
 * arguments of templates and then the outer scopes. The caller frees it. */
char *site_short_name(const char *name);

#endif
