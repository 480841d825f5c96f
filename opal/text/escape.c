#include "opal/text/escape.h"

#include <string.h>

/* The length of the character at text, or 0 for a stray byte, an overlong form or a surrogate. */
static size_t utf8_length(const unsigned char *text)
{
    const unsigned char lead = text[0];
    if (lead < 0x80) {
        return 1;
    }
    const size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    unsigned char lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++) {
        if (text[i] < lowest || text[i] > highest) {
            return 0;
        }
        lowest = 0x80;
        highest = 0xbf;
    }
    return length;
}

static struct opal_escaped literal(const char *text, size_t length, size_t columns)
{
    struct opal_escaped escaped = {"", columns};
    memcpy(escaped.text, text, length);
    return escaped;
}

static struct opal_escaped in_hex(const char *prefix, unsigned char byte)
{
    static const char digits[] = "0123456789abcdef";
    const size_t length = strlen(prefix);
    struct opal_escaped escaped = literal(prefix, length, length + 2);
    escaped.text[length] = digits[byte >> 4];
    escaped.text[length + 1] = digits[byte & 15];
    return escaped;
}

static const char *replacement(char character, enum opal_format format)
{
    static const struct {
        enum opal_format format;
        char character;
        const char *text;
    } rules[] = {
        {OPAL_FORMAT_CSV, '"', "\"\""},    {OPAL_FORMAT_JSON, '"', "\\\""},
        {OPAL_FORMAT_JSON, '\\', "\\\\"},  {OPAL_FORMAT_HTML, '&', "&amp;"},
        {OPAL_FORMAT_HTML, '<', "&lt;"},   {OPAL_FORMAT_HTML, '>', "&gt;"},
        {OPAL_FORMAT_HTML, '"', "&quot;"}, {OPAL_FORMAT_HTML, '\'', "&#39;"},
        {OPAL_FORMAT_HTML, '\n', "\\n"},   {OPAL_FORMAT_TABLE, '\n', "\\n"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++) {
        if (rules[i].character == character && rules[i].format == format) {
            return rules[i].text;
        }
    }
    return nullptr;
}

struct opal_escaped opal_escape_next(const char **text, enum opal_format format)
{
    const char *start = *text;
    const unsigned char *bytes = (const unsigned char *)start;
    const size_t length = utf8_length(bytes);
    *text += length > 0 ? length : 1;
    if (length == 0) {
        return in_hex(format == OPAL_FORMAT_JSON ? "\\\\x" : "\\x", bytes[0]);
    }
    const char *rule = replacement(*start, format);
    if (rule != nullptr) {
        return literal(rule, strlen(rule), strlen(rule));
    }
    const bool is_control =
        bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
    if (is_control && format != OPAL_FORMAT_CSV && format != OPAL_FORMAT_UTF8) {
        return in_hex(format == OPAL_FORMAT_JSON ? "\\u00" : "\\x", bytes[length - 1]);
    }
    return literal(start, length, 1);
}

void opal_write_text(FILE *stream, const char *text, enum opal_format format)
{
    const bool is_csv = format == OPAL_FORMAT_CSV;
    const bool quoted = is_csv && strpbrk(text, ",;\"\r\n\t") != nullptr;
    if (quoted) {
        fputc('"', stream);
    }
    if (is_csv && *text != '\0' && strchr("=+-@\t\r", *text) != nullptr) {
        fputc('\'', stream);
    }
    while (*text != '\0') {
        const struct opal_escaped next = opal_escape_next(&text, format);
        fputs(next.text, stream);
    }
    if (quoted) {
        fputc('"', stream);
    }
}

size_t opal_text_columns(const char *text)
{
    size_t columns = 0;
    while (*text != '\0') {
        columns += opal_escape_next(&text, OPAL_FORMAT_TABLE).columns;
    }
    return columns;
}
