#include "tools/result/read.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/result/parse.h"

#define MAX_GIB 4
#define MAX_BYTES ((int64_t)MAX_GIB << 30)

char *result_read_bytes(FILE *stream, size_t *size, struct problem *problem)
{
    struct stat status;
    const int64_t expected = fstat(fileno(stream), &status) == 0 ? status.st_size : 0;
    size_t room = expected > 0 ? (size_t)expected + 1 : 1 << 16;
    char *bytes = nullptr;
    *size = 0;
    while (expected <= MAX_BYTES && (int64_t)*size <= MAX_BYTES) {
        bytes = memory_checked(realloc(bytes, room + 1));
        *size += fread(bytes + *size, 1, room - *size, stream);
        if (ferror(stream)) {
            problem_is(problem, "%s", strerror(errno));
            free(bytes);
            return nullptr;
        }
        /* No text starts with a null, so an endless stream of them need not be read on. */
        if (*size < room || *bytes == '\0') {
            /* NOLINTNEXTLINE(*ArrayBound): there is one byte more than the room. */
            bytes[*size] = '\0';
            return bytes;
        }
        room += room / 4;
    }
    problem_is(problem, "it is larger than the limit of %d GiB", MAX_GIB);
    free(bytes);
    return nullptr;
}

/* What Windows PowerShell makes of a redirection. */
static bool parse_utf16(const char *bytes, size_t size, struct result *result,
                        struct problem *problem)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return problem_is(problem, "cannot convert it from UTF-16: %s", strerror(errno));
    }
    size_t room = size / 2 * 3;
    char *text = memory_allocate(room + 1, 1);
    char *from = (char *)bytes;
    char *to = text;
    const bool parsed = iconv(converter, &from, &size, &to, &room) == (size_t)-1
                            ? problem_is(problem, "it is cut short, or not valid UTF-16")
                            : result_parse(text, (size_t)(to - text), result, problem);
    iconv_close(converter);
    free(text);
    return parsed;
}

bool result_read(const char *path, struct result *result, struct problem *problem)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (stream == nullptr) {
        return problem_is(problem, "%s", strerror(errno));
    }
    size_t size = 0;
    char *bytes = result_read_bytes(stream, &size, problem);
    if (stream != stdin) {
        fclose(stream);
    }
    /* NOLINTNEXTLINE(*unix.Stream): a file that was opened here is never stdin. */
    if (bytes == nullptr) {
        return false;
    }
    const bool is_utf16 = strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
    const bool parsed = (is_utf16 ? parse_utf16 : result_parse)(bytes, size, result, problem);
    free(bytes);
    if (parsed) {
        result->origin.file = memory_copy_text(path);
    }
    return parsed;
}
