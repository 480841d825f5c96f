#include "tools/result/read.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/result/result.h"

#define SPACES " \t\r\n"

static OPAL_PRINTF(2, 3) void *refuse(struct opal_problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return NULL;
}

char *opal_result_slurp(FILE *stream, size_t *size, struct opal_problem *problem)
{
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && status.st_size > OPAL_RESULT_MAX_BYTES;
    char *bytes = NULL;
    char block[1 << 16];
    FILE *memory = open_memstream(&bytes, size);
    if (memory == NULL) {
        return refuse(problem, "%s", strerror(errno));
    }
    for (size_t got = 1; got > 0 && !too_large; too_large = ftell(memory) > OPAL_RESULT_MAX_BYTES) {
        got = fread(block, 1, sizeof block, stream);
        fwrite(block, 1, got, memory);
    }
    const int error = ferror(stream) || ferror(memory) ? errno : 0;
    fclose(memory);
    if (too_large || error != 0) {
        free(bytes);
        return too_large ? refuse(problem, "it is larger than the limit of %d MiB",
                                  OPAL_RESULT_MAX_BYTES >> 20)
                         : refuse(problem, "%s", strerror(error));
    }
    return bytes;
}

static int line_at(const char *bytes, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += bytes[i] == '\n';
    }
    return line;
}

static json_object *parse_utf8(const char *bytes, size_t size, struct opal_problem *problem)
{
    const size_t mark = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const size_t start = mark + strspn(bytes + mark, SPACES);
    if (start == size || bytes[start] != '{') {
        return refuse(problem, start == size ? "it is empty" : "it is not a result in JSON");
    }
    json_tokener *tokener = json_tokener_new_ex(OPAL_RESULT_MAX_DEPTH);
    json_object *result = json_tokener_parse_ex(tokener, bytes + start, (int)(size - start));
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = start + json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (error == json_tokener_continue) {
        return refuse(problem, "it is cut short");
    }
    if (error != json_tokener_success) {
        return refuse(problem, "line %d: %s", line_at(bytes, end), json_tokener_error_desc(error));
    }
    if (end + strspn(bytes + end, SPACES) < size) {
        json_object_put(result);
        return refuse(problem, "line %d: text follows the result", line_at(bytes, end));
    }
    return result;
}

/* What Windows PowerShell makes of a redirection. */
static json_object *parse_utf16(const char *bytes, size_t size, struct opal_problem *problem)
{
    size_t room = size / 2 * 3;
    char *text = calloc(room + 1, 1);
    char *from = (char *)bytes;
    char *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (text == NULL || (intptr_t)converter == -1) {
        free(text);
        return refuse(problem, "cannot convert it from UTF-16: %s", strerror(errno));
    }
    json_object *result = iconv(converter, &from, &size, &to, &room) == (size_t)-1
                              ? refuse(problem, "it is cut short, or not valid UTF-16")
                              : parse_utf8(text, (size_t)(to - text), problem);
    iconv_close(converter);
    free(text);
    return result;
}

static const struct list {
    const char *kind;
    const char *key;
    const char *name;
    const char *numbers[7];
} lists[] = {
    {"bench",
     "results",
     "collective",
     {"bytes", "ranks", "samples", "median_s", "ci_low_s", "ci_high_s"}},
    {"profile", "calls", "name", {"count", "bytes", "time_s", "wait_s"}},
    {"profile", "ranks", NULL, {"rank", "wall_s", "mpi_s", "wait_s", "caused_wait_s"}},
    {"profile", "regions", "name", {"depth", "count", "total_s"}},
};

static bool check_list(const json_object *result, const struct list *list,
                       struct opal_problem *problem)
{
    const json_object *rows = opal_json_get(result, list->key);
    if (!json_object_is_type(rows, json_type_array)) {
        return refuse(problem, "it has no list \"%s\"", list->key);
    }
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        const json_object *row = opal_json_at(rows, i);
        if (list->name != NULL &&
            !json_object_is_type(opal_json_get(row, list->name), json_type_string)) {
            return refuse(problem, "%s[%zu].%s is not a text", list->key, i, list->name);
        }
        for (const char *const *key = list->numbers; *key != NULL; key++) {
            const double number = opal_json_number(row, *key);
            const double most = strncmp(*key, "rank", 4) == 0 ? OPAL_RESULT_MAX_RANKS : 0x1p64;
            if (!(number >= 0 && number <= most)) {
                return refuse(problem, "%s[%zu].%s is not a number from 0 to %.0f", list->key, i,
                              *key, most);
            }
        }
    }
    return true;
}

static bool check(const json_object *result, struct opal_problem *problem)
{
    const double format = opal_json_number(result, "format");
    const char *kind = opal_json_text(result, "kind");
    if (format > OPAL_RESULT_FORMAT) {
        return refuse(problem, "it has format %g, from a later wtime; this one reads format %d",
                      format, OPAL_RESULT_FORMAT);
    }
    if (format != OPAL_RESULT_FORMAT) {
        return refuse(problem, "it is not a wtime result: it has no \"format\": %d",
                      OPAL_RESULT_FORMAT);
    }
    bool is_known = false;
    for (size_t i = 0; i < OPAL_COUNT_OF(lists); i++) {
        const bool applies = strcmp(kind, lists[i].kind) == 0;
        if (applies && !check_list(result, &lists[i], problem)) {
            return false;
        }
        is_known = is_known || applies;
    }
    return is_known || refuse(problem, "its kind is \"%.40s\", not bench or profile", kind);
}

json_object *opal_result_parse(const char *bytes, size_t size, struct opal_problem *problem)
{
    const bool is_utf16 = strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
    json_object *result = (is_utf16 ? parse_utf16 : parse_utf8)(bytes, size, problem);
    if (result != NULL && !check(result, problem)) {
        json_object_put(result);
        return NULL;
    }
    return result;
}

json_object *opal_result_read(const char *path, struct opal_problem *problem)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (stream == NULL) {
        return refuse(problem, "%s", strerror(errno));
    }
    size_t size = 0;
    char *bytes = opal_result_slurp(stream, &size, problem);
    if (stream != stdin) {
        fclose(stream);
    }
    json_object *result = bytes != NULL ? opal_result_parse(bytes, size, problem) : NULL;
    free(bytes);
    return result;
}
