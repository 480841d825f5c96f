#include "opal/text/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path)
{
    return path == nullptr || strcmp(path, "-") == 0;
}

static bool is_special(const struct stat *status)
{
    return !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode);
}

int opal_output_open(struct opal_output *output, const char *path)
{
    *output = (struct opal_output){.stream = stdout};
    if (is_standard_output(path)) {
        return 0;
    }
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->stream = fopen(path, "we");
        return output->stream != nullptr ? 0 : errno;
    }
    if (*path == '\0' || (exists && access(path, W_OK) != 0)) {
        return *path == '\0' ? ENOENT : errno;
    }
    /* Renaming onto a symbolic link would replace the link, not its file. */
    if (realpath(path, output->path) == nullptr &&
        snprintf(output->path, sizeof output->path, "%s", path) >= (int)sizeof output->path) {
        return ENAMETOOLONG;
    }
    snprintf(output->scratch_path, sizeof output->scratch_path, "%s.%ld.part", output->path,
             (long)getpid());
    output->stream = fopen(output->scratch_path, "wxe");
    if (output->stream == nullptr) {
        return errno;
    }
    if (exists) {
        fchmod(fileno(output->stream), old.st_mode & 0777);
    }
    return 0;
}

int opal_output_commit(struct opal_output *output)
{
    int error = 0;
    if (fflush(output->stream) != 0 || ferror(output->stream)) {
        error = errno != 0 ? errno : EIO;
    }
    if (output->stream != stdout && fclose(output->stream) != 0 && error == 0) {
        error = errno;
    }
    if (output->scratch_path[0] != '\0') {
        if (error == 0 && rename(output->scratch_path, output->path) != 0) {
            error = errno;
        }
        if (error != 0) {
            unlink(output->scratch_path);
        }
    }
    return error;
}

int opal_output_probe(const char *path)
{
    struct stat status;
    if (is_standard_output(path)) {
        return 0;
    }
    /* Opening and closing a pipe would end its reader. */
    if (stat(path, &status) == 0 && is_special(&status)) {
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    struct opal_output output;
    const int error = opal_output_open(&output, path);
    if (error == 0) {
        fclose(output.stream);
        unlink(output.scratch_path);
    }
    return error;
}
