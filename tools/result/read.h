/* Reading result files back. */
#ifndef TOOLS_RESULT_READ_H
#define TOOLS_RESULT_READ_H

#include "tools/result/json.h"

enum {
    OPAL_RESULT_MAX_BYTES = 128 << 20,
    OPAL_RESULT_MAX_DEPTH = 32,
    OPAL_RESULT_MAX_RANKS = 1 << 24,
};

/* Why a read failed, to follow the file's name. */
struct opal_problem {
    char text[256];
};

/* All the bytes of a stream, with a null after them, or null. The caller frees them. */
char *opal_result_slurp(FILE *stream, size_t *size, struct opal_problem *problem);

/* A bench or profile result whose fixed fields are all there and in range, or null. */
json_object *opal_result_parse(const char *bytes, size_t size, struct opal_problem *problem);

/* Both. "-" is standard input. */
json_object *opal_result_read(const char *path, struct opal_problem *problem);

#endif
