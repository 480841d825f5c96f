#include "mpi/profile/python.h"

#include <dlfcn.h>
#include <errno.h>

#include "mpi/front/slots.h"
#include "mpi/profile/process.h"
#include "mpi/profile/spin.h"
#include "mpi/profile/thread.h"
#include "opal/process/symbol.h"

enum {
    CALLERS = 4,
    MOST_FUNCTIONS = 1 << 16, /* a limit, since a script may go on compiling new functions */
    /* Calls that take this long can always afford to note their callers. */
    LONG_CALL_NS = 2000,
};

typedef void *object;

/* All are in the stable ABI, and in every Python 3. */
#define PYTHON_FUNCTIONS(X)                                                                        \
    X(int, Py_IsInitialized, (void))                                                               \
    X(void, Py_DecRef, (object))                                                                   \
    X(void, Py_IncRef, (object))                                                                   \
    X(char *, PyBytes_AsString, (object))                                                          \
    X(void, PyErr_Clear, (void))                                                                   \
    X(object, PyErr_Occurred, (void))                                                              \
    X(object, PyEval_GetFrame, (void))                                                             \
    X(void, PyEval_RestoreThread, (void *))                                                        \
    X(void *, PyEval_SaveThread, (void))                                                           \
    X(int, PyFrame_GetLineNumber, (object))                                                        \
    X(int, PyGILState_Ensure, (void))                                                              \
    X(void *, PyGILState_GetThisThreadState, (void))                                               \
    X(void, PyGILState_Release, (int))                                                             \
    X(object, PyObject_GetAttr, (object, object))                                                  \
    X(object, PyObject_GetAttrString, (object, const char *))                                      \
    X(object, PyUnicode_AsEncodedString, (object, const char *, const char *))                     \
    X(object, PyUnicode_InternFromString, (const char *))

#define DECLARE(result, name, parameters) result(*name) parameters;
static struct {
    PYTHON_FUNCTIONS(DECLARE)
    object none;
    object _Atomic f_code;
    object _Atomic f_back;
} python;

static const struct opal_module *_Atomic mpi4py;

/* A code object of the script's. A reference to it is kept, so that no other gets its address. */
struct function {
    struct opal_module *module;
    _Atomic bool wants_callers;
};

static atomic_flag functions_lock = ATOMIC_FLAG_INIT;
static struct opal_map functions;

/* Where one thread's script was when it last gave the interpreter's lock up. */
struct note {
    struct opal_pooled pooled;
    bool is_current; /* the thread has not taken the lock back since */
    bool has_callers;
    struct function *function;
    int depth;
    struct opal_frame frames[PROFILE_MAX_DEPTH];
};

static opal_pool notes;
static OPAL_THREAD_LOCAL struct note *own_note;

/* Returns a new reference, or null on failure. */
static object bytes_of(object code, const char *attribute)
{
    object text = python.PyObject_GetAttrString(code, attribute);
    object bytes = text != nullptr
                       ? python.PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape")
                       : nullptr;
    python.Py_DecRef(text);
    return bytes;
}

static struct function *add_function(object code)
{
    object file = bytes_of(code, "co_filename");
    object name = file != nullptr ? bytes_of(code, "co_name") : nullptr;
    struct opal_module *module =
        name != nullptr
            ? opal_module_of_script(python.PyBytes_AsString(file), python.PyBytes_AsString(name))
            : nullptr;
    python.Py_DecRef(name);
    python.Py_DecRef(file);
    spin_lock(&functions_lock);
    struct function *function = opal_map_find(&functions, 0, (uintptr_t)code);
    if (function == nullptr && module != nullptr &&
        (function = opal_map_add(&functions, 0, (uintptr_t)code, sizeof *function, nullptr)) !=
            nullptr) {
        function->module = module;
        python.Py_IncRef(code);
    }
    spin_unlock(&functions_lock);
    return function;
}

static struct function *function_of(object frame)
{
    object code = python.PyObject_GetAttr(frame, python.f_code);
    spin_lock(&functions_lock);
    struct function *function = opal_map_find(&functions, 0, (uintptr_t)code);
    const bool has_room = functions.count < MOST_FUNCTIONS;
    spin_unlock(&functions_lock);
    if (function == nullptr && code != nullptr && has_room) {
        function = add_function(code);
    }
    python.Py_DecRef(code);
    return function;
}

static bool wants_more(struct note *note)
{
    if (note->depth < profile.settings.depth) {
        return true;
    }
    if (note->depth == 1) {
        const struct profile_thread *thread = profile_own_thread;
        note->has_callers = thread == nullptr || OPAL_LOAD(note->function->wants_callers) ||
                            (int64_t)wtime_ns_relaxed() >= thread->paths.due_ns;
    }
    return note->has_callers && note->depth <= CALLERS;
}

static void read_frames(struct note *note)
{
    object frame = python.PyEval_GetFrame();
    python.Py_IncRef(frame);
    while (frame != nullptr && frame != python.none) {
        struct function *function = function_of(frame);
        if (function == nullptr) {
            break;
        }
        if (!function->module->is_runtime) {
            note->function = note->depth == 0 ? function : note->function;
            note->frames[note->depth++] =
                (struct opal_frame){.module = function->module,
                                    .address = (unsigned)python.PyFrame_GetLineNumber(frame)};
            if (!wants_more(note)) {
                break;
            }
        }
        object caller = python.PyObject_GetAttr(frame, python.f_back);
        python.Py_DecRef(frame);
        frame = caller;
    }
    python.Py_DecRef(frame);
}

/* Records the script's position. The caller holds the interpreter's lock. Records no frames while a
 * Python exception is pending, so as not to disturb it. */
static void take_note(void)
{
    own_note = own_note != nullptr ? own_note : opal_pool_take(&notes, sizeof *own_note);
    if (own_note == nullptr) {
        return;
    }
    own_note->depth = 0;
    own_note->has_callers = false;
    if (python.PyErr_Occurred() != nullptr) {
        return;
    }
    const int saved_errno = errno;
    if (python.f_back == nullptr) {
        python.f_code = python.PyUnicode_InternFromString("f_code");
        python.f_back =
            python.f_code != nullptr ? python.PyUnicode_InternFromString("f_back") : nullptr;
    }
    if (python.f_back != nullptr) {
        read_frames(own_note);
    }
    python.PyErr_Clear();
    errno = saved_errno;
}

static void *save_thread(void)
{
    if (profile_is_running()) {
        take_note();
    }
    if (own_note != nullptr) {
        own_note->is_current = true;
    }
    return python.PyEval_SaveThread();
}

static void restore_thread(void *state)
{
    if (own_note != nullptr) {
        own_note->is_current = false;
    }
    python.PyEval_RestoreThread(state);
}

bool python_is_caller(const void *address)
{
    const struct opal_module *module = atomic_load_explicit(&mpi4py, memory_order_acquire);
    return module != nullptr && (uintptr_t)address >= module->start &&
           (uintptr_t)address < module->end;
}

static bool lead_here(const struct slot *slot, void **target)
{
    const bool saves = strcmp(slot->name, "PyEval_SaveThread") == 0;
    const opal_function ours = saves ? (opal_function)save_thread : (opal_function)restore_thread;
    memcpy(target, &ours, sizeof *target);
    return python_is_caller(slot->place) &&
           (saves || strcmp(slot->name, "PyEval_RestoreThread") == 0);
}

static bool find_functions(void)
{
    bool has_all = (python.none = dlsym(RTLD_DEFAULT, "_Py_NoneStruct")) != nullptr;
#define FIND(result, name, parameters)                                                             \
    python.name = (result(*) parameters)opal_symbol_find(OPAL_SYMBOL_FIRST, #name, nullptr);       \
    has_all = has_all && python.name != nullptr;
    PYTHON_FUNCTIONS(FIND)
    return has_all;
}

void python_begin(void)
{
    static atomic_flag has_tried = ATOMIC_FLAG_INIT;
    for (const struct opal_module *module = opal_modules(); module != nullptr;
         module = module->next) {
        if (module->is_runtime && module->function == nullptr &&
            strstr(module->path, "/mpi4py/MPI.") != nullptr &&
            !atomic_flag_test_and_set(&has_tried) && find_functions()) {
            mpi4py = module;
            slots_review(lead_here, false);
        }
    }
}

int python_frames(const void *caller, const struct opal_frame **frames)
{
    if (!python_is_caller(caller)) {
        return 0;
    }
    if (own_note == nullptr || !own_note->is_current) {
        /* mpi4py has kept the lock for this call, so asking for it takes no time. */
        if (!python.Py_IsInitialized() || python.PyGILState_GetThisThreadState() == nullptr) {
            return 0;
        }
        const int before = python.PyGILState_Ensure();
        take_note();
        python.PyGILState_Release(before);
    }
    *frames = own_note != nullptr ? own_note->frames : nullptr;
    return own_note != nullptr ? OPAL_MIN(own_note->depth, (int)profile.settings.depth) : 0;
}

int python_callers(const struct profile_site *site, const struct opal_frame **callers)
{
    const struct note *note = own_note;
    /* The note may be of another call, if a Python callback has called MPI in the meantime. */
    if (note == nullptr || note->depth == 0 ||
        memcmp(note->frames, site->frames, sizeof *note->frames) != 0) {
        return 0;
    }
    if (!note->has_callers && OPAL_LOAD(site->time_ns) / LONG_CALL_NS > OPAL_LOAD(site->count)) {
        OPAL_STORE(note->function->wants_callers, true);
    }
    *callers = note->frames + 1;
    return note->depth - 1;
}
