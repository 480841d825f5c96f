#include "tools/site/names.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "tools/base/memory.h"

enum {
    LONGEST_WITH_TEMPLATES = 60,
    LONGEST = 90,
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Past the bracket that closes the one at `at`. Inside round ones, < and > may be comparisons. */
static const char *past_brackets(const char *at)
{
    int round = 0;
    int other = 0;
    do {
        round += (*at == '(') - (*at == ')');
        other += round == 0 ? (*at == '<' || *at == '[') - (*at == '>' || *at == ']') : 0;
    } while (*++at != '\0' && (round > 0 || other > 0));
    return at;
}

/* The end of the word or the bracketed group that begins here. An operator's symbols count as part
 * of the word "operator". */
static const char *past_piece(const char *at)
{
    const char *end = at;
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    if (end - at == (long)strlen("operator") && starts_with(at, "operator")) {
        const bool has_brackets = starts_with(end, "()") || starts_with(end, "[]");
        end += has_brackets ? 2 : *end == ' ' ? strcspn(end, "(<") : strspn(end, "<>=!+-*/%&|^~,");
        return end + starts_with(end, " <");
    }
    if (end > at) {
        return end;
    }
    return strchr("(<[", *at) != nullptr ? past_brackets(at) : at + 1;
}

static const char *past_qualifiers(const char *at)
{
    while (starts_with(at, " const") || starts_with(at, " volatile") || starts_with(at, " &")) {
        at = at[1] == '&' ? at + 1 + strspn(at + 1, "&") : past_piece(at + 1);
    }
    return at;
}

/* `text` must have room for three times the name's length. */
static void copy_pieces(const char *name, char *text, bool keeps_templates)
{
    char *out = text;
    for (const char *at = name, *end = nullptr; *at != '\0'; at = end) {
        end = past_piece(at);
        if (starts_with(at, "(anonymous namespace)::")) {
            end += 2;
        } else if (*at == '(') {
            end = past_qualifiers(end);
        } else if (*at == ' ') {
            out = text; /* what came before was the return type */
        } else if (*at == '<' && !keeps_templates) {
            out = stpcpy(out, "<...>");
        } else if (*at != '[') {
            out = (char *)memcpy(out, at, (size_t)(end - at)) + (end - at);
        }
    }
    *out = '\0';
}

char *site_short_name(const char *name)
{
    char *text = memory_allocate(3 * strlen(name) + 6, 1);
    copy_pieces(name, text, true);
    if (strlen(text) > LONGEST_WITH_TEMPLATES) {
        copy_pieces(name, text, false);
    }
    const char *kept = text;
    while (strlen(kept) > LONGEST && strstr(kept, "::") != nullptr) {
        kept = strstr(kept, "::") + 2;
    }
    char *result = memory_format("%s%s", kept != text ? "...::" : "", *kept != '\0' ? kept : name);
    free(text);
    return result;
}

/* The C++ library is loaded only if there is a C++ name to read. Null if it is none. */
static char *name_in_cpp(const char *symbol)
{
    static char *(*demangle)(const char *, char *, size_t *, int *);
    if (!starts_with(symbol, "_Z")) {
        return nullptr;
    }
    void *library = demangle == nullptr ? dlopen("libstdc++.so.6", RTLD_LAZY) : nullptr;
    if (library != nullptr) {
        void *address = dlsym(library, "__cxa_demangle");
        memcpy(&demangle, &address, sizeof address);
    }
    char *readable = demangle != nullptr ? demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
    char *name = readable != nullptr ? site_short_name(readable) : nullptr;
    free(readable);
    return name;
}

/* Procedures of modules, as GNU's, LLVM's and Intel's compilers write them; and others, which end
 * in an underscore. Null if it is none of those. */
static char *name_in_fortran(const char *symbol)
{
    static const struct {
        const char *start;
        const char *middle;
        const char *end;
    } forms[] = {{"__", "_MOD_", ""}, {"_QM", "P", ""}, {"", "_mp_", "_"}};
    const int length = (int)strlen(symbol);
    for (size_t i = 0; i < OPAL_COUNT_OF(forms); i++) {
        const char *middle = starts_with(symbol, forms[i].start) && length > 4
                                 ? strstr(symbol + strlen(forms[i].start) + 1, forms[i].middle)
                                 : nullptr;
        const char *name = middle != nullptr ? middle + strlen(forms[i].middle) : "";
        const int name_length = (int)(strlen(name) - strlen(forms[i].end));
        if (name_length > 0 && strcmp(name + name_length, forms[i].end) == 0) {
            const char *module = symbol + strlen(forms[i].start);
            return memory_format("%.*s::%.*s", (int)(middle - module), module, name_length, name);
        }
    }
    if (strcmp(symbol, "MAIN__") == 0 || strcmp(symbol, "_QQmain") == 0) {
        return memory_copy_text("MAIN");
    }
    if (starts_with(symbol, "_QP")) {
        return memory_copy_text(symbol + strlen("_QP"));
    }
    const bool is_external =
        islower((unsigned char)*symbol) && symbol[length - 1] == '_' &&
        strspn(symbol, "abcdefghijklmnopqrstuvwxyz0123456789_") == (size_t)length;
    return is_external ? memory_format("%.*s", length - 1, symbol) : nullptr;
}

char *site_readable_name(const char *symbol)
{
    /* A compiler's copies of a function have endings such as .cold and .isra.0. */
    char *plain =
        memory_format("%.*s", (int)(*symbol != '\0' ? 1 + strcspn(symbol + 1, ".@") : 0), symbol);
    char *name = name_in_cpp(plain);
    name = name != nullptr ? name : name_in_fortran(plain);
    if (name == nullptr) {
        return plain;
    }
    free(plain);
    return name;
}
