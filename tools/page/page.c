#include "tools/page/page.h"

#include <stdlib.h>
#include <string.h>

#include "opal/text/escape.h"

static const unsigned char style[] = {
#embed "page.css"
};

static const unsigned char script[] = {
#embed "base.js" suffix(, )
#embed "numbers.js" suffix(, )
#embed "table.js" suffix(, )
#embed "chart.js" suffix(, )
#embed "heat.js" suffix(, )
#embed "map.js" suffix(, )
#embed "lookup.js" suffix(, )
#embed "curves.js" suffix(, )
#embed "runs.js" suffix(, )
#embed "main.js"
};

void page_begin(FILE *page, const struct result *first, size_t others)
{
    const struct origin *origin = &first->origin;
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
          "<link rel=icon href=\"data:,\">\n<title>\n",
          page);
    page_text(page, origin->label != nullptr ? origin->label : origin->file);
    for (size_t i = 2; origin->file == nullptr && i < origin->command.count; i++) {
        fputs(i > 2 ? " " : "", page);
        page_text(page, origin->command.items[i]);
    }
    if (others > 0) {
        fprintf(page, " and %zu more", others);
    }
    fprintf(page, ": wtime %s ", result_types[first->kind].name);
    page_text(page, origin->date);
    fputs("</title>\n<style>\n", page);
    fwrite(style, 1, sizeof style, page);
    fputs("</style>\n<body>\n<main>\n<noscript><p>The tables and charts need JavaScript. "
          "<code>wtime report</code> prints them as text too.</p></noscript>\n",
          page);
}

void page_end(FILE *page)
{
    fputs("</main>\n<script>\n'use strict';\n", page);
    fwrite(script, 1, sizeof script, page);
    fputs("</script>\n</body>\n</html>\n", page);
}

void page_text(FILE *page, const char *text)
{
    opal_write_text(page, or_empty(text), OPAL_FORMAT_HTML);
}

/* The first sentence is in larger type than the rest. */
void page_begin_article(FILE *page, const char *finding)
{
    const char *rest = strstr(finding, ". ");
    rest = rest != nullptr ? rest + 1 : finding + strlen(finding);
    char *first = memory_format("%.*s", (int)(rest - finding), finding);
    fputs("<article>\n<h1>", page);
    page_text(page, first);
    fputs("<small>", page);
    page_text(page, rest);
    fputs("</small></h1>\n", page);
    free(first);
}

void page_end_article(FILE *page)
{
    fputs("</article>\n", page);
}

void page_view(FILE *page, const char *name)
{
    fprintf(page, "<section data-view=%s></section>\n", name);
}

void page_data(FILE *page, const char *name, struct table table)
{
    table.name = name;
    table.is_hidden = true;
    table_write(page, table, OPAL_FORMAT_HTML);
}

void page_origin(FILE *page, const struct origin *origin)
{
    const struct {
        const char *lead;
        const char *text;
    } facts[] = {{"", origin->label},     {"job ", origin->job_id},
                 {"", origin->date},      {"", origin->mpi_library},
                 {"", origin->host.name}, {"", origin->host.cpu_model_name}};
    fputs("<p class=note>", page);
    page_text(page, origin->file);
    fputs(origin->file != nullptr ? ": <code>" : "<code>", page);
    LIST_EACH (word, origin->command) {
        fputs(word > origin->command.items ? " " : "", page);
        page_text(page, *word);
    }
    fputs("</code>", page);
    for (size_t i = 0; i < OPAL_COUNT_OF(facts); i++) {
        if (*or_empty(facts[i].text) != '\0') {
            fprintf(page, " &middot; %s", facts[i].lead);
            page_text(page, facts[i].text);
        }
    }
    LIST_EACH (variable, origin->mpi_variables) {
        fputs(" &middot; <code>", page);
        page_text(page, variable->name);
        fputs("=", page);
        page_text(page, variable->value);
        fputs("</code>", page);
    }
    fputs("</p>\n", page);
}
