#include "tools/command/compare_sides.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/base/text.h"
#include "tools/command/files.h"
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
    const bool is_one_word =
        glob(operand, 0, nullptr, &found) == 0 || strchr(operand, ' ') == nullptr;
    globfree(&found);
    return is_data_file(operand) ||
           (is_one_word && dot != nullptr && strcasecmp(dot, ".json") == 0);
}

bool compare_has_file(const char *operand, const char *path)
{
    glob_t found;
    bool has_it = command_is_same_file(operand, path);
    const size_t count = glob(operand, 0, nullptr, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        has_it = has_it || command_is_same_file(found.gl_pathv[i], path);
    }
    globfree(&found);
    return has_it;
}

static int add_launch(result_list *launches, const struct result *result)
{
    *LIST_ADD(*launches) = *result;
    const struct profile *profile = &result->profile;
    if (result->kind == RESULT_BENCH) {
        return COMMAND_OK;
    }
    if (result->kind != RESULT_PROFILE) {
        return command_fail("%s: its kind is %s, not bench or profile", result->origin.file,
                            result_types[result->kind].name);
    }
    return profile->complete != FLAG_NO && profile->part != FLAG_YES && profile->ranks.count > 0
               ? COMMAND_OK
               : command_fail(
                     "%s is not the profile of a whole job that has finished, so it has no "
                     "run time to compare",
                     result->origin.file);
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
    if (access(pattern, F_OK) == 0 || glob(pattern, 0, nullptr, &found) != 0) {
        return load_file(pattern, launches);
    }
    int status = COMMAND_OK;
    for (size_t i = 0; i < found.gl_pathc && status == COMMAND_OK; i++) {
        status = load_file(found.gl_pathv[i], launches);
    }
    globfree(&found);
    return status;
}

/* The line that opens a result, and the label that a launcher has put before each of its lines. */
static char *find_opening(char *output, char **label)
{
    static const char second_line[] = "  \"format\"";
    for (char *line = output, *end = nullptr; (end = strchr(line, '\n')) != nullptr;
         line = end + 1) {
        const size_t length = (size_t)(end - line) - 1;
        if (end > line && end[-1] == '{' && strncmp(end + 1, line, length) == 0 &&
            strncmp(end + 1 + length, second_line, strlen(second_line)) == 0) {
            *label = memory_format("%.*s", (int)length, line);
            return line;
        }
    }
    return nullptr;
}

/* A launcher may break a long line anywhere, and label each piece. Lines without the label are
 * another rank's. The caller frees the text, which is null if the result does not end. */
static char *without_labels(char *lines, const char *label)
{
    const size_t length = strlen(label);
    struct text text;
    FILE *stream = text_begin(&text);
    bool has_ended = false;
    bool is_in_list = false;
    for (char *line = strtok(lines, "\n"); line != nullptr && !has_ended;
         line = strtok(nullptr, "\n")) {
        if (strncmp(line, label, length) != 0) {
            continue;
        }
        line += length;
        /* A piece of a long line may be a brace too, but then the last list is still open. */
        has_ended = strcmp(line, "}") == 0 && !is_in_list;
        is_in_list = strncmp(line, "  ]", 3) != 0 && (is_in_list || strncmp(line, "    {", 5) == 0);
        for (char *next = nullptr; length > 0 && (next = strstr(line, label)) != nullptr;
             line = next + length) {
            fwrite(line, 1, (size_t)(next - line), stream);
        }
        fputs(line, stream);
    }
    char *bytes = text_end(&text);
    if (!has_ended) {
        free(bytes);
    }
    return has_ended ? bytes : nullptr;
}

/* Launchers and job scripts print lines of their own, before the result and after it. */
static int take_result(char *output, const char *command, result_list *launches)
{
    struct problem problem;
    struct result result;
    char *label = nullptr;
    char *opening = find_opening(output, &label);
    char *text = opening != nullptr ? without_labels(opening, label) : nullptr;
    free(label);
    if (text == nullptr) {
        return command_fail(
            "%s: it printed no result; a command must end in 'wtime bench' and its arguments",
            command);
    }
    const bool is_read = result_parse(text, strlen(text), &result, &problem);
    free(text);
    if (!is_read) {
        return command_fail("%s: %s", command, problem.text);
    }
    result.origin.file = memory_copy_text(command);
    return add_launch(launches, &result);
}

int compare_launch(const char *command, result_list *launches)
{
    size_t length = strlen(command);
    while (length > 0 && strchr(" \t\r\n;", command[length - 1]) != nullptr) {
        length--;
    }
    char *line = memory_format("%.*s --format json -o - </dev/null", (int)length, command);
    /* NOLINTNEXTLINE(bugprone-command-processor): the line is the user's own command. */
    FILE *pipe = popen(line, "r");
    free(line);
    if (pipe == nullptr) {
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
    } else if (output == nullptr) {
        command_fail("%s: %s", command, problem.text);
    } else {
        status = take_result(output, command, launches);
    }
    free(output);
    return status;
}
