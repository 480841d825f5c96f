/* A wrapper script that sets LD_PRELOAD for reasons of its own would drop wtime's libraries. The
 * shell that runs it has this library loaded, so they are put back as it starts the program. The
 * command lists them in WTIME_PRELOAD; an environment without that is left alone.
 *
 * These functions may run after vfork, so they use no memory but the stack's. */
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "opal/base/compiler.h"
#include "opal/process/symbol.h"

#define OURS "WTIME_PRELOAD="
#define PRELOAD "LD_PRELOAD="

enum {
    /* Small, for the sake of threads with small stacks. A larger environment is left alone. */
    MOST_VARIABLES = 4096,
    LONGEST_PRELOAD = 8192,
};

static struct {
    __typeof__(execve) *execve;
    __typeof__(execvpe) *execvpe;
    __typeof__(posix_spawn) *posix_spawn;
    __typeof__(posix_spawnp) *posix_spawnp;
} next;

#define FIND(name) next.name = (__typeof__(name) *)opal_symbol_find(OPAL_SYMBOL_NEXT, #name, NULL)

static __attribute__((constructor)) void find_next(void)
{
    if (next.posix_spawnp == NULL) {
        FIND(execve);
        FIND(execvpe);
        FIND(posix_spawn);
        FIND(posix_spawnp);
    }
}

struct survey {
    size_t count;
    const char *ours;
    const char *theirs;
    size_t preload_size; /* of the new LD_PRELOAD; 0 if none is needed */
};

static struct survey survey_of(char *const *variables)
{
    struct survey survey = {.theirs = ""};
    for (; variables != NULL && variables[survey.count] != NULL; survey.count++) {
        const char *variable = variables[survey.count];
        if (strncmp(variable, OURS, strlen(OURS)) == 0) {
            survey.ours = variable + strlen(OURS);
        } else if (strncmp(variable, PRELOAD, strlen(PRELOAD)) == 0) {
            survey.theirs = variable + strlen(PRELOAD);
        }
    }
    if (survey.ours != NULL && strstr(survey.theirs, survey.ours) == NULL) {
        const size_t size = sizeof PRELOAD + strlen(survey.ours) + 1 + strlen(survey.theirs);
        survey.preload_size = size <= LONGEST_PRELOAD && survey.count <= MOST_VARIABLES ? size : 0;
    }
    return survey;
}

static char *const *mend(char *const *variables, const struct survey *survey, char **copy,
                         char *preload)
{
    if (survey->preload_size == 0) {
        return variables;
    }
    char *end = stpcpy(stpcpy(preload, PRELOAD), survey->ours);
    stpcpy(stpcpy(end, *survey->theirs != '\0' ? ":" : ""), survey->theirs);
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (strncmp(variables[i], PRELOAD, strlen(PRELOAD)) != 0) {
            copy[count++] = variables[i];
        }
    }
    copy[count++] = preload;
    copy[count] = NULL;
    return copy;
}

/* Calls the next definition, with the mended environment as its last argument. */
#define FORWARD(name, variables, ...)                                                              \
    find_next();                                                                                   \
    const struct survey survey = survey_of(variables);                                             \
    char *copy[survey.preload_size > 0 ? survey.count + 2 : 1];                                    \
    char preload[survey.preload_size + 1];                                                         \
    return next.name(__VA_ARGS__, mend(variables, &survey, copy, preload))

OPAL_EXPORT int execve(const char *path, char *const arguments[], char *const variables[])
{
    FORWARD(execve, variables, path, arguments);
}

OPAL_EXPORT int execv(const char *path, char *const arguments[])
{
    FORWARD(execve, environ, path, arguments);
}

OPAL_EXPORT int execvpe(const char *file, char *const arguments[], char *const variables[])
{
    FORWARD(execvpe, variables, file, arguments);
}

OPAL_EXPORT int execvp(const char *file, char *const arguments[])
{
    FORWARD(execvpe, environ, file, arguments);
}

OPAL_EXPORT int posix_spawn(pid_t *child, const char *path,
                            const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const arguments[],
                            char *const variables[])
{
    FORWARD(posix_spawn, variables, child, path, actions, attributes, arguments);
}

OPAL_EXPORT int posix_spawnp(pid_t *child, const char *file,
                             const posix_spawn_file_actions_t *actions,
                             const posix_spawnattr_t *attributes, char *const arguments[],
                             char *const variables[])
{
    FORWARD(posix_spawnp, variables, child, file, actions, attributes, arguments);
}
