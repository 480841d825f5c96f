#include "tools/report/info_table.h"

#include "tools/report/table.h"

static void write_facts(FILE *stream, const char *title, const struct record *record,
                        const void *item, enum opal_format format)
{
    const struct table table = {.record = record, .items = item, .count = 1};
    table_write_line(stream, "h2", title, format);
    if (format == OPAL_FORMAT_HTML) {
        table_write(stream, table, format);
    } else if (format == OPAL_FORMAT_TABLE) {
        table_write_facts(stream, record, item);
        fputc('\n', stream);
    }
}

void info_write_tables(FILE *stream, const struct result *result, enum opal_format format)
{
    const struct info *info = &result->info;
    write_facts(stream, "Clock", &origin_clock_record, &result->origin.clock, format);
    write_facts(stream, "Self-check against the reference", &info_check_record, &info->self_check,
                format);
    write_facts(stream, "Host", &origin_host_record, &result->origin.host, format);
    table_write(stream, TABLE_OF(info_clock_record, info->clocks), format);
    if (info->hosts.count > 0 && format != OPAL_FORMAT_CSV) {
        fputc('\n', stream);
        table_write(stream, TABLE_OF(info_host_record, info->hosts), format);
    }
}
