/* From JSON in UTF-8 to a result. */
#ifndef TOOLS_RESULT_PARSE_H
#define TOOLS_RESULT_PARSE_H

#include "tools/result/problem.h"
#include "tools/result/result.h"

/* A null follows the bytes. A field of the wrong type is taken as unknown, unless it is required.
 * On failure there is nothing to free. */
bool result_parse(const char *bytes, size_t size, struct result *result, struct problem *problem);

#endif
