/* A wrapper script that sets LD_PRELOAD for reasons of its own would drop wtime's libraries. The
 * shell that runs it has this library loaded, so they are put back as it starts the program. The
 * command lists them in WTIME_PRELOAD; an environment without that is left alone.
 *
 * The exec functions may run after vfork, so they use no memory but the stack's. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/job/launcher.h"
#include "mpi/job/say.h"
#include "opal/base/hash.h"
#include "opal/process/symbol.h"

#define OURS "WTIME_PRELOAD="
#define PRELOAD "LD_PRELOAD="
/* Holds a mark (a short hash) for each command for which this process or an ancestor has put the
 * libraries back. */
#define MARKS "WTIME_PRELOAD_MARKS="

enum {
    /* Small, for the sake of threads with small stacks. A larger environment is left alone. */
    MOST_VARIABLES = 4096,
    LONGEST_PRELOAD = 8192,
    MARK_SIZE = 8,
    MOST_MARKS = 16,
};

static struct {
    typeof(execve) *execve;
    typeof(execvpe) *execvpe;
    typeof(system) *system;
    typeof(popen) *popen;
    typeof(posix_spawn) *posix_spawn;
    typeof(posix_spawnp) *posix_spawnp;
} next;

#define FIND(name) next.name = (typeof(name) *)opal_symbol_find(OPAL_SYMBOL_NEXT, #name, nullptr)

/* This process's ID, if the wtime command exec'd it and it is the first or only rank; otherwise
 * 0. */
static pid_t launched;

static __attribute__((constructor)) void find_next(void)
{
    if (next.posix_spawnp == nullptr) {
        launched = launcher_started_this_process() && launcher_rank() <= 0 ? getpid() : 0;
        FIND(execve);
        FIND(execvpe);
        FIND(system);
        FIND(popen);
        FIND(posix_spawn);
        FIND(posix_spawnp);
    }
}

struct survey {
    size_t count;
    const char *ours;
    const char *theirs;
    size_t preload_size; /* of the new LD_PRELOAD; 0 if none is needed */
    char marks[sizeof MARKS + MOST_MARKS * MARK_SIZE];
};

static const char *value_after(const char *start, const char *variable, const char *otherwise)
{
    return strncmp(variable, start, strlen(start)) == 0 ? variable + strlen(start) : otherwise;
}

/* A script may re-execute itself until LD_PRELOAD is exactly what it wants, and would then loop for
 * ever. So the libraries are put back only once for each command. False if that has been done. */
static bool add_mark(struct survey *survey, const char *marks, const char *path,
                     char *const *arguments)
{
    const char *first = arguments != nullptr && arguments[0] != nullptr ? arguments[1] : nullptr;
    uint64_t hash = opal_hash_bytes(path, strlen(path));
    hash = opal_hash_mix(hash, first != nullptr ? opal_hash_bytes(first, strlen(first)) : 0);
    char mark[MARK_SIZE + 1] = "";
    for (int i = 0; i < MARK_SIZE; i++, hash /= 26) {
        mark[i] = (char)('a' + hash % 26);
    }
    if (strlen(marks) > (MOST_MARKS - 1) * MARK_SIZE || strstr(marks, mark) != nullptr) {
        return false;
    }
    stpcpy(stpcpy(stpcpy(survey->marks, MARKS), marks), mark);
    return true;
}

static struct survey survey_of(const char *path, char *const *arguments, char *const *variables)
{
    struct survey survey = {.theirs = ""};
    const char *marks = "";
    for (; variables != nullptr && variables[survey.count] != nullptr; survey.count++) {
        survey.ours = value_after(OURS, variables[survey.count], survey.ours);
        survey.theirs = value_after(PRELOAD, variables[survey.count], survey.theirs);
        marks = value_after(MARKS, variables[survey.count], marks);
    }
    if (survey.ours == nullptr || strstr(survey.theirs, survey.ours) != nullptr) {
        return survey;
    }
    const size_t size = sizeof PRELOAD + strlen(survey.ours) + 1 + strlen(survey.theirs);
    if (size <= LONGEST_PRELOAD && survey.count <= MOST_VARIABLES &&
        add_mark(&survey, marks, path, arguments)) {
        survey.preload_size = size;
    } else if (launcher_rank() <= 0) {
        job_say(
            "%.900s insists on an LD_PRELOAD of its own, and runs without wtime; put 'wtime %s' "
            "inside the script, just before the program",
            path, job_tool_name);
    }
    return survey;
}

static char *const *mend(char *const *variables, struct survey *survey, char **copy, char *preload)
{
    if (survey->preload_size == 0) {
        return variables;
    }
    char *end = stpcpy(stpcpy(preload, PRELOAD), survey->ours);
    stpcpy(stpcpy(end, *survey->theirs != '\0' ? ":" : ""), survey->theirs);
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (value_after(PRELOAD, variables[i], value_after(MARKS, variables[i], nullptr)) ==
            nullptr) {
            copy[count++] = variables[i];
        }
    }
    copy[count++] = preload;
    copy[count++] = survey->marks;
    copy[count] = nullptr;
    return copy;
}

/* Warns if the launched process replaces itself under an environment without WTIME_PRELOAD. Its
 * children get no warning, since helpers are often given an empty environment. */
static void notice_clearing(const char *path, char *const *variables)
{
    for (; variables != nullptr && *variables != nullptr; variables++) {
        if (value_after(OURS, *variables, nullptr) != nullptr) {
            return;
        }
    }
    if (launched == getpid()) {
        launched = 0;
        job_say("%.900s is started with a cleared environment, and runs without wtime; put "
                "'wtime %s' just before it",
                path, job_tool_name);
    }
}

/* Calls the next definition, with the mended environment as its last argument. The caller has
 * `path` and `arguments`. */
#define FORWARD(name, variables, ...)                                                              \
    find_next();                                                                                   \
    struct survey survey = survey_of(path, arguments, variables);                                  \
    char *copy[survey.preload_size > 0 ? survey.count + 3 : 1];                                    \
    char preload[survey.preload_size + 1];                                                         \
    return next.name(__VA_ARGS__, mend(variables, &survey, copy, preload))

#define REPLACE_PROCESS(name, variables)                                                           \
    notice_clearing(path, variables);                                                              \
    FORWARD(name, variables, path, arguments)

OPAL_EXPORT int execve(const char *path, char *const arguments[], char *const variables[])
{
    REPLACE_PROCESS(execve, variables);
}

OPAL_EXPORT int execv(const char *path, char *const arguments[])
{
    REPLACE_PROCESS(execve, environ);
}

OPAL_EXPORT int execvpe(const char *path, char *const arguments[], char *const variables[])
{
    REPLACE_PROCESS(execvpe, variables);
}

OPAL_EXPORT int execvp(const char *path, char *const arguments[])
{
    REPLACE_PROCESS(execvpe, environ);
}

OPAL_EXPORT int posix_spawn(pid_t *child, const char *path,
                            const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const arguments[],
                            char *const variables[])
{
    FORWARD(posix_spawn, variables, child, path, actions, attributes, arguments);
}

OPAL_EXPORT int posix_spawnp(pid_t *child, const char *path,
                             const posix_spawn_file_actions_t *actions,
                             const posix_spawnattr_t *attributes, char *const arguments[],
                             char *const variables[])
{
    FORWARD(posix_spawnp, variables, child, path, actions, attributes, arguments);
}

/* system and popen start their shell without going through the functions above, so the command is
 * prefixed with an export that puts the libraries back. Returns the new command, which the caller
 * frees; or null if no change is needed. */
static char *mend_command(const char *command)
{
    char *mended = nullptr;
    find_next();
    if (command == nullptr) {
        return nullptr;
    }
    const struct survey survey = survey_of(command, nullptr, environ);
    const bool is_mended =
        survey.preload_size > 0 &&
        asprintf(&mended,
                 "export " PRELOAD "\"$WTIME_PRELOAD${LD_PRELOAD:+:$LD_PRELOAD}\" " MARKS
                 "\"${WTIME_PRELOAD_MARKS}%s\"; %s",
                 survey.marks + strlen(survey.marks) - MARK_SIZE, command) >= 0;
    return is_mended ? mended : nullptr;
}

OPAL_EXPORT int system(const char *command)
{
    char *mended = mend_command(command);
    const int status = next.system(mended != nullptr ? mended : command);
    free(mended);
    return status;
}

OPAL_EXPORT FILE *popen(const char *command, const char *mode)
{
    char *mended = mend_command(command);
    FILE *pipe = next.popen(mended != nullptr ? mended : command, mode);
    free(mended);
    return pipe;
}
