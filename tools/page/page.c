#include "tools/page/page.h"

#include "opal/text/escape.h"
#include "page_text.h"

void page_begin(FILE *page)
{
    fputs(page_start, page);
}

void page_end(FILE *page)
{
    fputs(page_finish, page);
}

void page_text(FILE *page, const char *text)
{
    opal_write_text(page, or_empty(text), OPAL_FORMAT_HTML);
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
    fputs(": <code>", page);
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
