/* Reading result files back. */
#ifndef TOOLS_RESULT_READ_H
#define TOOLS_RESULT_READ_H

#include "tools/result/problem.h"
#include "tools/result/result.h"

/* All the bytes of a stream, with a null after them, or null. The caller frees them. */
char *result_read_bytes(FILE *stream, size_t *size, struct problem *problem);

/* In UTF-8 or UTF-16; "-" is standard input. On failure there is nothing to free. */
bool result_read(const char *path, struct result *result, struct problem *problem);

#endif
