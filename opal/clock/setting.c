#include <ctype.h>

#include "opal/clock/fast.h"

static bool is_word(const char *text, const char *word)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    for (; *word != '\0'; word++, text++) {
        if (*text != *word && *text != *word - 'a' + 'A') {
            return false;
        }
    }
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return *text == '\0';
}

enum opal_counter_verdict opal_clock_setting(const char *value)
{
    if (value == nullptr || is_word(value, "") || is_word(value, "auto")) {
        return OPAL_COUNTER_TRUSTED;
    }
    return is_word(value, "system") ? OPAL_COUNTER_SWITCHED_OFF : OPAL_COUNTER_BAD_SETTING;
}
