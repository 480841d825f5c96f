/* From a function's symbol to the name that its author knows it by. */
#ifndef TOOLS_SITE_NAMES_H
#define TOOLS_SITE_NAMES_H

/* Demangles C++ and Fortran, and leaves out what the compiler has added. The caller frees it. */
char *site_readable_name(const char *symbol);

/* Shortens a demangled C++ name: drops its return type and parameters and, if it is still long, the
 * arguments of templates and then the outer scopes. The caller frees the result. */
char *site_short_name(const char *name);

#endif
