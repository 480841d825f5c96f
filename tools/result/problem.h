/* Why a result could not be read, in words that follow the file's name. */
#ifndef TOOLS_RESULT_PROBLEM_H
#define TOOLS_RESULT_PROBLEM_H

#include <stdarg.h>
#include <stdio.h>

#include "opal/base/compiler.h"

struct problem {
    char text[256];
};

/* Returns false, for the caller to return. */
static inline OPAL_PRINTF(2, 3) bool problem_is(struct problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

#endif
