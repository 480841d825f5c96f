/* What all result files have in common. */
#ifndef TOOLS_RESULT_RESULT_H
#define TOOLS_RESULT_RESULT_H

#include "tools/result/json.h"

#define OPAL_RESULT_FORMAT 1

/* The format, the kind, the date, the host, the clock, and the given MPI library and command. */
json_object *opal_result_new(const char *kind, const char *mpi_library, char *const *command);

/* The same with only the host's name, which spares some 20 ms. */
json_object *opal_result_new_brief(const char *kind, const char *mpi_library, char *const *command);

void opal_result_write(FILE *stream, json_object *result);

#endif
