/* An output file that appears whole or not at all, so that a failure never spoils an older one. */
#ifndef OPAL_TEXT_OUTPUT_H
#define OPAL_TEXT_OUTPUT_H

#include <limits.h>
#include <stdio.h>

struct opal_output {
    FILE *stream;
    char path[PATH_MAX];
    char scratch_path[PATH_MAX + 32]; /* empty when writing in place: to a device or a pipe */
};

/* All return 0 or an errno value. A null path or "-" is standard output. */
int opal_output_open(struct opal_output *output, const char *path);
int opal_output_commit(struct opal_output *output);

/* Would opal_output_open succeed? Leaves nothing behind. */
int opal_output_probe(const char *path);

#endif
