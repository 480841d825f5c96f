/* A text that is written piece by piece. */
#ifndef TOOLS_BASE_TEXT_H
#define TOOLS_BASE_TEXT_H

#include <stdio.h>

#include "tools/base/memory.h"

struct text {
    FILE *stream;
    char *bytes;
    size_t size;
};

/* Returns the stream to write to. The struct must stay where it is. */
static inline FILE *text_begin(struct text *text)
{
    *text = (struct text){};
    return text->stream = memory_checked(open_memstream(&text->bytes, &text->size));
}

/* The caller frees it. */
static inline char *text_end(struct text *text)
{
    return memory_checked(fclose(text->stream) == 0 ? text->bytes : nullptr);
}

#endif
