/* Where the launches of a comparison come from: a command, or saved files. */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/command/command.h"
#include "tools/command/compare.h"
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

static int add_launch(json_object *launches, json_object *result, const char *source,
                      const struct opal_problem *problem)
{
    if (result == NULL) {
        return command_fail("%s: %s", source, problem->text);
    }
    opal_json_set_text(result, "file", source);
    json_object_array_add(launches, result);
    return strcmp(opal_json_text(result, "kind"), "bench") == 0
               ? COMMAND_OK
               : command_fail("%s: it is a profile, not a bench result", source);
}

static int load_file(const char *path, json_object *launches)
{
    struct opal_problem problem;
    return add_launch(launches, opal_result_read(path, &problem), path, &problem);
}

int compare_load(const char *pattern, json_object *launches)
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
static json_object *find_result(char *output, struct opal_problem *problem)
{
    char *start = strstr(output, "{\n  \"format\"");
    char *end = start != NULL ? strstr(start, "\n}\n") : NULL;
    if (end == NULL) {
        snprintf(problem->text, sizeof problem->text,
                 "it printed no result; a command must end in 'wtime bench' and its arguments");
        return NULL;
    }
    end[2] = '\0';
    return opal_result_parse(start, strlen(start), problem);
}

int compare_launch(const char *command, json_object *launches)
{
    static const char ending[] = " --format json -o - </dev/null";
    size_t length = strlen(command);
    while (length > 0 && strchr(" \t\r\n;", command[length - 1]) != NULL) {
        length--;
    }
    char *line = command_allocate(length + sizeof ending, 1);
    snprintf(line, length + sizeof ending, "%.*s%s", (int)length, command, ending);
    FILE *pipe = popen(line, "r");
    free(line);
    if (pipe == NULL) {
        return command_fail("cannot start '%s': %s", command, strerror(errno));
    }
    struct opal_problem problem;
    size_t size = 0;
    char *output = opal_result_slurp(pipe, &size, &problem);
    const int ended = pclose(pipe);
    const int status =
        ended != 0 ? command_fail("'%s' failed with status %d", command,
                                  WIFEXITED(ended) ? WEXITSTATUS(ended) : 128 + WTERMSIG(ended))
                   : add_launch(launches, output != NULL ? find_result(output, &problem) : NULL,
                                command, &problem);
    free(output);
    return status;
}
