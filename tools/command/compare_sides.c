#include "tools/command/compare_sides.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/command/command.h"
#include "tools/result/parse.h"
#include "tools/result/read.h"

static bool is_data_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && access(path, X_OK) != 0;
}

bool compare_names_files(const char *operand)
{
    glob_t found;
    const char *dot = strrchr(operand, '.');
    const bool is_one_word = glob(operand, 0, NULL, &found) == 0 || strchr(operand, ' ') == NULL;
    globfree(&found);
    return is_data_file(operand) || (is_one_word && dot != NULL && strcasecmp(dot, ".json") == 0);
}

static int add_launch(result_list *launches, const struct result *result)
{
    *LIST_ADD(*launches) = *result;
    return result->kind == RESULT_BENCH
               ? COMMAND_OK
               : command_fail("%s: its kind is %s, not bench", result->origin.file,
                              result_types[result->kind].name);
}

static int load_file(const char *path, result_list *launches)
{
    struct problem problem;
    struct result result;
    return result_read(path, &result, &problem) ? add_launch(launches, &result)
                                                : command_fail("%s: %s", path, problem.text);
}

int compare_load(const char *pattern, result_list *launches)
{
    glob_t found;
    if (access(pattern, F_OK) == 0 || glob(pattern, 0, NULL, &found) != 0) {
        return load_file(pattern, launches);
    }
    int status = COMMAND_OK;
    for (size_t i = 0; i < found.gl_pathc && status == COMMAND_OK; i++) {
        status = load_file(found.gl_pathv[i], launches);
    }
    globfree(&found);
    return status;
}

/* Launchers and job scripts print lines of their own, before the result and after it. */
static int take_result(char *output, const char *command, result_list *launches)
{
    struct problem problem;
    struct result result;
    char *start = strstr(output, "{\n  \"format\"");
    char *end = start != NULL ? strstr(start, "\n}\n") : NULL;
    if (end == NULL) {
        return command_fail(
            "%s: it printed no result; a command must end in 'wtime bench' and its arguments",
            command);
    }
    end[2] = '\0';
    if (!result_parse(start, strlen(start), &result, &problem)) {
        return command_fail("%s: %s", command, problem.text);
    }
    result.origin.file = memory_copy_text(command);
    return add_launch(launches, &result);
}

int compare_launch(const char *command, result_list *launches)
{
    size_t length = strlen(command);
    while (length > 0 && strchr(" \t\r\n;", command[length - 1]) != NULL) {
        length--;
    }
    char *line = memory_format("%.*s --format json -o - </dev/null", (int)length, command);
    FILE *pipe = popen(line, "r");
    free(line);
    if (pipe == NULL) {
        return command_fail("cannot start '%s': %s", command, strerror(errno));
    }
    struct problem problem;
    size_t size = 0;
    char *output = result_read_bytes(pipe, &size, &problem);
    const int ended = pclose(pipe);
    int status = COMMAND_FAILED;
    if (ended != 0) {
        command_fail("'%s' failed with status %d", command,
                     WIFEXITED(ended) ? WEXITSTATUS(ended) : 128 + WTERMSIG(ended));
    } else if (output == NULL) {
        command_fail("%s: %s", command, problem.text);
    } else {
        status = take_result(output, command, launches);
    }
    free(output);
    return status;
}
