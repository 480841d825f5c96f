/* A front cannot simply define mpi_send or MPI_SEND: C programs have functions and variables of
 * their own with names like mpi_init and mpi_start, and would get ours. So where such a name really
 * is MPI's, the tables through which the loaded objects call it are pointed at our entry. */
#include "mpi/front/spellings.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "mpi/front/entries.h"
#include "mpi/front/lookup.h"
#include "mpi/front/slots.h"

void *spellings_find_next(const char *name, const void *caller)
{
    const size_t length = strlen(name);
    char other[FRONT_NAME_SIZE + 1];
    void *next = lookup_next(name, caller);
    if (next != nullptr || name[length - 1] != '_') {
        return next;
    }
    snprintf(other, sizeof other, "%s_", name);
    if ((next = lookup_next(other, caller)) != nullptr) {
        return next;
    }
    other[length - 1] = '\0';
    if ((next = lookup_next(other, caller)) != nullptr) {
        return next;
    }
    for (char *letter = other; *letter != '\0'; letter++) {
        *letter = (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    }
    return lookup_next(other, caller);
}

/* Our entry for a Fortran name without a trailing underscore, if an MPI defines that name;
 * otherwise null. An MPI is recognised by also defining the name with a P in front. */
static void *entry_for(const char *name)
{
    char twin[FRONT_NAME_SIZE + 1];
    char own[FRONT_NAME_SIZE + 1] = "";
    const size_t length = strlen(name);
    const bool is_upper = *name == 'M';
    if (strncasecmp(name, "mpi_", 4) != 0 || length >= FRONT_NAME_SIZE || name[length - 1] == '_') {
        return nullptr;
    }
    for (size_t i = 0; i < length; i++) {
        const bool is_capital = name[i] >= 'A' && name[i] <= 'Z';
        if (is_upper ? name[i] >= 'a' : is_capital) {
            return nullptr; /* mixed case, so a C name */
        }
        own[i] = (char)(is_capital ? name[i] - 'A' + 'a' : name[i]);
    }
    own[length] = '_';
    snprintf(twin, sizeof twin, "%c%s", is_upper ? 'P' : 'p', name);
    void *entry = lookup_beside(front_targets, own);
    return lookup_is_in_front(entry) &&
                   opal_in_one_object(dlsym(RTLD_NEXT, name), dlsym(RTLD_NEXT, twin))
               ? entry
               : nullptr;
}

static bool redirect(const struct slot *slot, void **target)
{
    *target = entry_for(slot->name);
    return *target != nullptr;
}

static __attribute__((constructor)) void catch_plain_spellings(void)
{
    const int saved_errno = errno;
    if (dlsym(RTLD_NEXT, "pmpi_init") != nullptr || dlsym(RTLD_NEXT, "PMPI_INIT") != nullptr) {
        slots_review(redirect, false);
    }
    dlerror();
    errno = saved_errno;
}
