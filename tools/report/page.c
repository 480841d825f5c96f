#include "tools/report/page.h"

static const char style[] =
    "body{font:15px/1.45 "
    "system-ui,sans-serif;color:#1d2430;background:#fff;max-width:1120px;margin:28px "
    "auto;padding:0 18px}"
    "h1{font-size:25px;line-height:1.25;margin:34px 0 "
    "8px;overflow-wrap:anywhere}h1::first-letter{text-transform:uppercase}"
    "h3{font-size:17px;margin:26px 0 6px}p{margin:4px 0}"
    ".note{color:#5b6575;font-size:13px;overflow-wrap:anywhere}"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums;display:block;"
    "overflow-x:auto}"
    "th,td{text-align:right;padding:3px 10px;white-space:nowrap;border-bottom:1px solid #e6e9ee}"
    "th{color:#5b6575;font-weight:600}.text{text-align:left}"
    "svg{max-width:100%;height:auto;display:block}svg text{font-size:12px;fill:#5b6575}"
    ".grid{stroke:#e6e9ee}.charts{display:flex;flex-wrap:wrap;gap:0 28px}"
    ".charts>div{flex:0 1 auto;min-width:0}.pair>div{width:530px}"
    ".key{display:inline-block;width:11px;height:11px;margin-right:5px;border-radius:2px}"
    ".keys span{margin-right:18px}summary{cursor:pointer;margin:14px 0 6px}";

void page_begin(FILE *page)
{
    fprintf(
        page,
        "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
        "<meta http-equiv=Content-Security-Policy "
        "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
        "<link rel=icon href=\"data:,\">\n<title>wtime report</title>\n<style>%s</style>\n<body>\n",
        style);
}

void page_end(FILE *page)
{
    fputs("</body>\n</html>\n", page);
}

void page_text(FILE *page, const char *text)
{
    opal_write_text(page, text != NULL ? text : "", OPAL_FORMAT_HTML);
}

void page_origin(FILE *page, const json_object *result)
{
    const json_object *command = opal_json_get(result, "command");
    const json_object *host = opal_json_get(result, "host");
    const char *const facts[] = {
        opal_json_text(result, "date"), opal_json_text(result, "mpi_library"),
        opal_json_text(host, "name"), opal_json_text(host, "cpu_model_name")};
    fputs("<p class=note>", page);
    page_text(page, opal_json_text(result, "file"));
    fputs(": <code>", page);
    for (size_t i = 0; i < opal_json_length(command); i++) {
        fputs(i > 0 ? " " : "", page);
        page_text(page, json_object_get_string(opal_json_at(command, i)));
    }
    fputs("</code>", page);
    for (size_t i = 0; i < OPAL_COUNT_OF(facts); i++) {
        fputs(*facts[i] != '\0' ? " &middot; " : "", page);
        page_text(page, facts[i]);
    }
    fputs("</p>\n", page);
}
