/* JSON from a signal handler, where neither json-c nor printf may be called. */
#ifndef OPAL_TEXT_WRITER_H
#define OPAL_TEXT_WRITER_H

#include <stddef.h>
#include <stdint.h>

/* Takes the next piece of the text. */
typedef void (*opal_writer_sink)(const char *bytes, size_t size);

/* Starts zeroed, but for one of the first two. */
struct opal_writer {
    opal_writer_sink sink; /* if not null, used instead of the descriptor */
    int file;
    bool failed;
    char last; /* character: it says whether a comma is due */
    size_t used;
    char buffer[4096];
};

/* As it is: brackets, or JSON that was made beforehand. */
void opal_put(struct opal_writer *writer, const char *text);
void opal_put_bytes(struct opal_writer *writer, const void *bytes, size_t size);

/* Each puts any comma that is due, then the key unless that is null, then a value or its start. */
void opal_put_open(struct opal_writer *writer, const char *key, const char *bracket);
void opal_put_text(struct opal_writer *writer, const char *key, const char *text);
void opal_put_decimal(struct opal_writer *writer, const char *key, int64_t value, int decimals);

static inline void opal_put_count(struct opal_writer *writer, const char *key, int64_t count)
{
    opal_put_decimal(writer, key, count, 0);
}

/* Items of a list. */
void opal_put_counts(struct opal_writer *writer, const int64_t *counts, size_t count);
#define OPAL_PUT_COUNTS(writer, ...)                                                               \
    opal_put_counts(writer, (const int64_t[]){__VA_ARGS__},                                        \
                    sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static inline void opal_put_flag(struct opal_writer *writer, const char *key, bool flag)
{
    opal_put_open(writer, key, flag ? "true" : "false");
}

static inline void opal_put_seconds(struct opal_writer *writer, const char *key, int64_t ns)
{
    opal_put_decimal(writer, key, ns, 9);
}

/* False if anything could not be written. */
bool opal_writer_flush(struct opal_writer *writer);

#endif
