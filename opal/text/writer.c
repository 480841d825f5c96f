#include "opal/text/writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "opal/text/escape.h"

bool opal_writer_flush(struct opal_writer *writer)
{
    if (writer->sink != nullptr) {
        writer->sink(writer->buffer, writer->used);
        writer->used = 0;
    }
    for (size_t done = 0; done < writer->used && !writer->failed;) {
        const ssize_t written = write(writer->file, writer->buffer + done, writer->used - done);
        writer->failed = written == 0 || (written < 0 && errno != EINTR);
        done += written > 0 ? (size_t)written : 0;
    }
    writer->used = 0;
    return !writer->failed;
}

static inline void put_byte(struct opal_writer *writer, char byte)
{
    if (writer->used == sizeof writer->buffer) {
        opal_writer_flush(writer);
    }
    writer->last = writer->buffer[writer->used++] = byte;
}

void opal_put(struct opal_writer *writer, const char *text)
{
    for (; *text != '\0'; text++) {
        put_byte(writer, *text);
    }
}

void opal_put_bytes(struct opal_writer *writer, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        put_byte(writer, ((const char *)bytes)[i]);
    }
}

void opal_put_open(struct opal_writer *writer, const char *key, const char *bracket)
{
    if (writer->last != '\0' && writer->last != '{' && writer->last != '[') {
        opal_put(writer, *bracket == '{' || *bracket == '[' ? ",\n" : ",");
    }
    if (key != nullptr) {
        opal_put(writer, "\"");
        opal_put(writer, key);
        opal_put(writer, "\":");
    }
    opal_put(writer, bracket);
}

void opal_put_text(struct opal_writer *writer, const char *key, const char *text)
{
    opal_put_open(writer, key, "\"");
    while (*text != '\0') {
        const struct opal_escaped next = opal_escape_next(&text, OPAL_FORMAT_JSON);
        opal_put(writer, next.text);
    }
    opal_put(writer, "\"");
}

void opal_put_decimal(struct opal_writer *writer, const char *key, int64_t value, int decimals)
{
    char text[32] = "";
    char *start = text + sizeof text - 1;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && decimals > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + rest % 10);
    }
    if (value < 0) {
        *--start = '-';
    }
    opal_put_open(writer, key, start);
}

void opal_put_counts(struct opal_writer *writer, const int64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        opal_put_count(writer, nullptr, counts[i]);
    }
}
