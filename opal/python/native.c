/* wtime._native: the part of the Python package that has to be quick. It keeps to Python's stable
 * ABI, so that one build serves every version from 3.6 on. */
#define Py_LIMITED_API 0x03060000
#include <Python.h>

#include "wtime.h"

/* It has no state of its own, so one object serves every use of a name, in every thread. */
struct region {
    PyObject_HEAD const wtime_region *handle;
};

static PyObject *region_type;
static PyObject *regions_by_name;
static PyObject *decorate; /* written in Python; see set_decorator */

static PyObject *fail_with(int code)
{
    PyErr_SetString(code == WTIME_ERR_MEMORY ? PyExc_MemoryError : PyExc_OSError,
                    wtime_strerror(code));
    return nullptr;
}

/* Like the C functions' errors, a region that cannot begin or end never stops the program. */
static PyObject *region_enter(PyObject *self, PyObject *)
{
    wtime_region_enter(((struct region *)self)->handle);
    Py_INCREF(self);
    return self;
}

static PyObject *region_exit(PyObject *self, [[maybe_unused]] PyObject *exception)
{
    wtime_region_close(((struct region *)self)->handle);
    Py_RETURN_NONE;
}

static PyObject *region_call(PyObject *self, PyObject *arguments,
                             [[maybe_unused]] PyObject *keywords)
{
    PyObject *function = nullptr;
    return PyArg_UnpackTuple(arguments, "region", 1, 1, &function)
               ? PyObject_CallFunctionObjArgs(decorate, function, self, nullptr)
               : nullptr;
}

static PyObject *region_new([[maybe_unused]] PyTypeObject *type,
                            [[maybe_unused]] PyObject *arguments,
                            [[maybe_unused]] PyObject *keywords)
{
    return PyErr_Format(PyExc_TypeError, "a region is made by wtime.region(name)");
}

static PyObject *add_region(PyObject *name)
{
    PyObject *bytes = PyUnicode_AsEncodedString(name, "utf-8", "surrogateescape");
    const wtime_region *handle = nullptr;
    char *text = nullptr;
    /* Without a length to return, this refuses a name that has a null byte in it. */
    if (bytes == nullptr || PyBytes_AsStringAndSize(bytes, &text, nullptr) != 0) {
        Py_XDECREF(bytes);
        return nullptr;
    }
    const int code = wtime_region_handle(text, &handle);
    Py_DECREF(bytes);
    PyObject *region = code == WTIME_SUCCESS ? PyType_GenericAlloc((PyTypeObject *)region_type, 0)
                                             : fail_with(code);
    if (region != nullptr) {
        ((struct region *)region)->handle = handle;
        if (PyDict_SetItem(regions_by_name, name, region) != 0) {
            Py_CLEAR(region);
        }
    }
    return region;
}

static PyObject *region([[maybe_unused]] PyObject *module, PyObject *name)
{
    if (!PyUnicode_CheckExact(name) && !PyUnicode_Check(name)) {
        return PyObject_CallFunctionObjArgs(decorate, name, nullptr);
    }
    PyObject *known = PyDict_GetItemWithError(regions_by_name, name);
    Py_XINCREF(known);
    return known != nullptr || PyErr_Occurred() ? known : add_region(name);
}

static PyObject *set_decorator([[maybe_unused]] PyObject *module, PyObject *function)
{
    Py_INCREF(function);
    decorate = function;
    Py_RETURN_NONE;
}

#define DEFINE_READ(name, convert)                                                                 \
    static PyObject *read_##name(PyObject *module, PyObject *unused)                               \
    {                                                                                              \
        (void)module;                                                                              \
        (void)unused;                                                                              \
        return convert(wtime_##name());                                                            \
    }
DEFINE_READ(now, PyFloat_FromDouble)
DEFINE_READ(tick, PyFloat_FromDouble)
DEFINE_READ(ns, PyLong_FromUnsignedLongLong)
DEFINE_READ(cycles, PyLong_FromUnsignedLongLong)
DEFINE_READ(cycles_per_second, PyFloat_FromDouble)

static PyObject *read_usage([[maybe_unused]] PyObject *module, PyObject *of_thread)
{
    wtime_usage usage;
    const int code = wtime_usage_read(of_thread == Py_True ? WTIME_THREAD : WTIME_PROCESS, &usage);
    return code == WTIME_SUCCESS
               ? Py_BuildValue("LLL", (long long)usage.wall_ns, (long long)usage.user_ns,
                               (long long)usage.system_ns)
               : fail_with(code);
}

static PyObject *take_cpu_time([[maybe_unused]] PyObject *module, PyObject *arguments)
{
    int is_enabled = 1;
    if (!PyArg_ParseTuple(arguments, "|p:take_cpu_time", &is_enabled)) {
        return nullptr;
    }
    const int code = wtime_region_take_cpu_time(is_enabled);
    return code == WTIME_SUCCESS ? Py_BuildValue("") : fail_with(code);
}

static PyObject *report_text([[maybe_unused]] PyObject *module, PyObject *as_csv)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream == nullptr) {
        return PyErr_NoMemory();
    }
    const int code = wtime_region_report(stream, as_csv == Py_True ? WTIME_CSV : WTIME_TABLE);
    PyObject *report = fclose(stream) == 0 && code == WTIME_SUCCESS
                           ? PyUnicode_FromStringAndSize(text, (Py_ssize_t)size)
                           : PyErr_NoMemory();
    free(text);
    return report;
}

static PyMethodDef functions[] = {
    {"region", region, METH_O,
     "region(name)\n--\n\nA named timer, for a with statement or as a decorator.\n\n"
     "As a bare decorator, @wtime.region, it takes the function's name."},
    {"now", read_now, METH_NOARGS, "now()\n--\n\nSeconds since the origin; never backwards."},
    {"tick", read_tick, METH_NOARGS, "tick()\n--\n\nThe smallest step of now(), in seconds."},
    {"ns", read_ns, METH_NOARGS, "ns()\n--\n\nnow(), in whole nanoseconds."},
    {"cycles", read_cycles, METH_NOARGS, "cycles()\n--\n\nThe CPU's raw counter."},
    {"cycles_per_second", read_cycles_per_second, METH_NOARGS,
     "cycles_per_second()\n--\n\nThe rate of cycles(). The first call takes 10 ms."},
    {"take_cpu_time", take_cpu_time, METH_VARARGS,
     "take_cpu_time(enabled=True, /)\n--\n\nWhether later regions also take CPU time."},
    {"read_usage", read_usage, METH_O, nullptr},
    {"report_text", report_text, METH_O, nullptr},
    {"set_decorator", set_decorator, METH_O, nullptr},
    {nullptr, nullptr, 0, nullptr},
};

WTIME_API PyObject *PyInit__native(void);

PyObject *PyInit__native(void)
{
    static PyMethodDef methods[] = {{"__enter__", region_enter, METH_NOARGS, nullptr},
                                    {"__exit__", region_exit, METH_VARARGS, nullptr},
                                    {nullptr, nullptr, 0, nullptr}};
    static PyType_Slot slots[] = {
        {Py_tp_methods, methods}, {Py_tp_call, region_call}, {Py_tp_new, region_new}, {0, nullptr}};
    static PyType_Spec type = {.name = "wtime.Region",
                               .basicsize = sizeof(struct region),
                               .flags = Py_TPFLAGS_DEFAULT,
                               .slots = slots};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "wtime._native", .m_size = -1,
                                 .m_methods = functions};
    region_type = PyType_FromSpec(&type);
    regions_by_name = region_type != nullptr ? PyDict_New() : nullptr;
    return regions_by_name != nullptr ? PyModule_Create(&module) : nullptr;
}
