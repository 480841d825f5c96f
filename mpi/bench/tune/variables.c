#include "mpi/bench/tune/variables.h"

#include <stdlib.h>
#include <string.h>

struct tune_variable tune_find_variable(const char *name)
{
    struct tune_variable variable = {.names = MPI_T_ENUM_NULL};
    MPI_Datatype type = MPI_DATATYPE_NULL;
    int name_length = 0;
    int length = sizeof variable.description;
    int verbosity = 0;
    int binding = 0;
    int scope = 0;
    if (MPI_T_cvar_get_index(name, &variable.index) != MPI_SUCCESS ||
        MPI_T_cvar_get_info(variable.index, nullptr, &name_length, &verbosity, &type,
                            &variable.names, variable.description, &length, &binding,
                            &scope) != MPI_SUCCESS) {
        variable.index = -1;
    }
    return variable;
}

static bool access_value(const char *name, int *value, bool writes)
{
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    int index = 0;
    int count = 0;
    if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
        MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS) {
        return false;
    }
    const int status = writes ? MPI_T_cvar_write(handle, value) : MPI_T_cvar_read(handle, value);
    MPI_T_cvar_handle_free(&handle);
    return status == MPI_SUCCESS;
}

int tune_read(const char *name, int otherwise)
{
    int value = 0;
    return access_value(name, &value, false) ? value : otherwise;
}

bool tune_write(const char *name, int value)
{
    return access_value(name, &value, true);
}

void tune_export(FILE *line, const char *name, const char *value)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = value[strspn(value, plain)] != '\0' ? "'" : "";
    fprintf(line, " %s=%s", name, quote);
    for (; *value != '\0'; value++) {
        if (*value == '\'') {
            fputs("'\\'", line);
        }
        fputc(*value, line);
    }
    fputs(quote, line);
}

void tune_export_path(FILE *line, const char *name, const char *path)
{
    char *whole = realpath(path, nullptr);
    tune_export(line, name, whole != nullptr ? whole : path);
    free(whole);
}
