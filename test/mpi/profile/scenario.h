/* A test program of named scenarios: the first argument picks one, which runs between MPI_Init and
 * MPI_Finalize. */
#ifndef TEST_MPI_PROFILE_SCENARIO_H
#define TEST_MPI_PROFILE_SCENARIO_H

#include <string.h>

#include "opal/base/compiler.h"
#include "test/support/ranks.h"

struct scenario {
    const char *name;
    void (*play)(void);
};

#define SCENARIO(function) {#function, function}

static inline int play(const char *name, const struct scenario *scenarios, size_t count)
{
    ranks_begin(strstr(name, "threads") != nullptr ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, scenarios[i].name) == 0) {
            scenarios[i].play();
            return MPI_Finalize();
        }
    }
    return 2;
}

#endif
