#include "tools/command/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "mpi/job/file_name.h"

bool command_is_same_file(const char *a, const char *b)
{
    struct stat one;
    struct stat other;
    return b != nullptr && stat(a, &one) == 0 && stat(b, &other) == 0 && S_ISREG(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static int explain(int error, const char *path)
{
    return error == 0 ? COMMAND_OK : command_fail("cannot write %s: %s", path, strerror(error));
}

int command_probe(const char *path)
{
    return explain(opal_output_probe(path), path);
}

int command_open(struct opal_output *output, const char *path)
{
    return explain(opal_output_open(output, path), path);
}

int command_commit(struct opal_output *output)
{
    return explain(opal_output_commit(output),
                   output->path[0] != '\0' ? output->path : "the output");
}

void command_name_partial(const char *path, char partial[PATH_MAX + 8])
{
    struct stat earlier;
    *partial = '\0';
    if (path != nullptr && strcmp(path, "-") != 0 &&
        (stat(path, &earlier) != 0 || S_ISREG(earlier.st_mode))) {
        snprintf(partial, PATH_MAX + 8, "%s.partial", path);
    }
}

int command_take_output(const char *pattern, char path[PATH_MAX])
{
    return job_expand_name(pattern, path) ? COMMAND_CONTINUE : explain(ENAMETOOLONG, pattern);
}
