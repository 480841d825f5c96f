/* A result as JSON, with a line for each field and each row: fit for grep and diff. */
#ifndef TOOLS_RESULT_WRITE_H
#define TOOLS_RESULT_WRITE_H

#include <stdio.h>

#include "tools/result/result.h"

void result_write(FILE *stream, const struct result *result);

#endif
