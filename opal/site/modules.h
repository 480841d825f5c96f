/* Which loaded object an address is in, in a form that a signal handler can ask for. */
#ifndef OPAL_SITE_MODULES_H
#define OPAL_SITE_MODULES_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "opal/base/compiler.h"

/* A module describes one loaded object. It lasts as long as the process, even if the object is
 * unloaded. */
struct opal_module {
    struct opal_module *next;
    uint32_t id;    /* from 0 */
    uintptr_t bias; /* an address less this is the address in the file */
    uintptr_t start;
    uintptr_t end;
    /* These two keep a rebuilt file from being read by mistake. The ID may be empty. */
    int64_t modified_s;
    char build_id[41];
    bool is_runtime; /* the system's, a language's, the MPI's or ours: not the user's code */
    _Atomic bool is_gone;
    /* Set by whoever writes frames out, to list only the modules that they refer to. */
    _Atomic bool is_used;
    uint64_t last_seen;
    /* Not null in a module that stands for one function of a script. Its addresses are lines. */
    const char *function;
    char path[];
};

/* A return address: as in the module's file or, if the module is null, as in memory. */
struct opal_frame {
    struct opal_module *module;
    uintptr_t address;
};

/* Notes what has been loaded and unloaded since the last call. Keeps errno. */
void opal_modules_refresh(void);

/* Grows whenever a refresh finds that an object has been unloaded. */
extern OPAL_HIDDEN _Atomic uint64_t opal_modules_unloads;

/* Null without memory. */
struct opal_module *opal_module_of_script(const char *path, const char *function);

/* These two see only what earlier refreshes have found, and are safe in signal handlers. */
/* The head of the list, which includes unloaded modules. */
const struct opal_module *opal_modules(void);
struct opal_frame opal_known_frame_at(uintptr_t address);

/* Refreshes the modules if the address is in none. */
struct opal_frame opal_frame_at(uintptr_t address);

static inline bool opal_frame_is_users(struct opal_frame frame)
{
    return frame.module != nullptr && !frame.module->is_runtime;
}

#endif
