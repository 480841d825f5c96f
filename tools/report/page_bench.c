/* Latency against size, on log axes: a chart for each collective, a curve for each file and rank
 * count. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/report/bench_table.h"
#include "tools/report/page.h"

enum {
    WIDTH = 350,
    HEIGHT = 235,
    LEFT = 58,
    RIGHT = WIDTH - 24,
    TOP = 10,
    BOTTOM = HEIGHT - 24,
};

/* Okabe and Ito's palette, which people with any colour vision can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

struct axes {
    double least_x;
    double most_x;
    double least_y;
    double most_y;
};

/* 0 bytes stands one step below 1. */
static double size_position(const json_object *row)
{
    return log2(fmax(opal_json_amount(row, "bytes"), 0.5));
}

static double time_position(const json_object *row, const char *key)
{
    return log10(fmax(opal_json_amount(row, key), 1e-9));
}

static double to_x(const struct axes *axes, double position)
{
    const double span = axes->most_x - axes->least_x;
    return LEFT + (RIGHT - LEFT) * (span > 0 ? (position - axes->least_x) / span : 0.5);
}

static double to_y(const struct axes *axes, double position)
{
    return BOTTOM - (BOTTOM - TOP) * (position - axes->least_y) / (axes->most_y - axes->least_y);
}

static struct axes fit_axes(json_object *curves)
{
    struct axes axes = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    json_object_object_foreach (curves, label, rows) {
        (void)label;
        for (size_t i = 0; i < opal_json_length(rows); i++) {
            const json_object *row = opal_json_at(rows, i);
            axes = (struct axes){fmin(axes.least_x, size_position(row)),
                                 fmax(axes.most_x, size_position(row)),
                                 fmin(axes.least_y, floor(time_position(row, "ci_low_s"))),
                                 fmax(axes.most_y, ceil(time_position(row, "ci_high_s")))};
        }
    }
    axes.most_y = fmax(axes.most_y, axes.least_y + 1);
    return axes;
}

static void draw_axes(FILE *page, const struct axes *axes)
{
    static const char *const units[] = {"ns", "&micro;s", "ms", "s"};
    for (int power = (int)axes->least_y; power <= (int)axes->most_y; power++) {
        const int unit = power >= 0 ? 3 : power >= -3 ? 2 : power >= -6 ? 1 : 0;
        const double y = to_y(axes, power);
        fprintf(
            page,
            "<path class=grid d=\"M%d %.1fH%d\"/><text x=%d y=%.1f text-anchor=end>%g %s</text>\n",
            LEFT, y, RIGHT, LEFT - 7, y + 4, pow(10, power + 9 - 3 * unit), units[unit]);
    }
    const int first = (int)ceil(axes->least_x);
    const int step = (int)fmax(ceil((axes->most_x - axes->least_x) / 4), 1);
    for (int power = first < 0 && axes->most_x >= 0 && step > 1 ? 0 : first;
         power <= (int)floor(axes->most_x); power += step) {
        const double x = to_x(axes, power);
        fprintf(
            page,
            "<path class=grid d=\"M%.1f %dV%d\"/><text x=%.1f y=%d text-anchor=middle>%s</text>\n",
            x, TOP, BOTTOM, x, BOTTOM + 17, opal_readable(floor(ldexp(1, power)), OPAL_BYTES).text);
    }
}

static int smallest_first(const void *left, const void *right)
{
    const double a = opal_json_amount(*(json_object *const *)left, "bytes");
    const double b = opal_json_amount(*(json_object *const *)right, "bytes");
    return (a > b) - (a < b);
}

static void trace(FILE *page, const struct axes *axes, const json_object *rows, const char *key,
                  bool backwards)
{
    const size_t count = opal_json_length(rows);
    for (size_t i = 0; i < count; i++) {
        const json_object *row = opal_json_at(rows, backwards ? count - 1 - i : i);
        fprintf(page, "%.1f,%.1f ", to_x(axes, size_position(row)),
                to_y(axes, time_position(row, key)));
    }
}

static void draw_curve(FILE *page, const struct axes *axes, json_object *rows, const char *colour)
{
    json_object_array_sort(rows, smallest_first);
    fprintf(page, "<g stroke=\"%s\" fill=\"%s\"><polygon stroke=none opacity=.22 points=\"", colour,
            colour);
    trace(page, axes, rows, "ci_low_s", false);
    trace(page, axes, rows, "ci_high_s", true);
    fputs("\"/><polyline fill=none stroke-width=1.6 points=\"", page);
    trace(page, axes, rows, "median_s", false);
    fputs("\"/>\n", page);
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        const json_object *row = opal_json_at(rows, i);
        const double x = to_x(axes, size_position(row));
        fprintf(page,
                "<path d=\"M%.1f %.1fV%.1f\"/><circle cx=%.1f cy=%.1f r=2.6%s><title>%s: %s (%s to "
                "%s)</title></circle>\n",
                x, to_y(axes, time_position(row, "ci_low_s")),
                to_y(axes, time_position(row, "ci_high_s")), x,
                to_y(axes, time_position(row, "median_s")),
                *opal_json_text(row, "marks") != '\0' ? " fill=white" : "",
                opal_readable(opal_json_amount(row, "bytes"), OPAL_BYTES).text,
                opal_readable(opal_json_amount(row, "median_s"), OPAL_SECONDS).text,
                opal_readable(opal_json_amount(row, "ci_low_s"), OPAL_SECONDS).text,
                opal_readable(opal_json_amount(row, "ci_high_s"), OPAL_SECONDS).text);
    }
    fputs("</g>\n", page);
}

static const char *colour_of(const json_object *labels, const char *label)
{
    return colours[(size_t)opal_json_amount(labels, label) % OPAL_COUNT_OF(colours)];
}

static void draw_chart(FILE *page, const char *collective, json_object *curves,
                       const json_object *labels)
{
    const struct axes axes = fit_axes(curves);
    fputs("<div><h3>", page);
    page_text(page, collective);
    fprintf(
        page,
        "</h3><svg role=img aria-label=\"latency against size\" width=%d viewBox=\"0 0 %d %d\">\n",
        WIDTH, WIDTH, HEIGHT);
    draw_axes(page, &axes);
    json_object_object_foreach (curves, label, rows) {
        draw_curve(page, &axes, rows, colour_of(labels, label));
    }
    fputs("</svg></div>\n", page);
}

/* charts[collective][label] gets the row, and labels[label] a number for its colour. */
static void file_row(json_object *charts, json_object *labels, const char *file, json_object *row)
{
    const double ranks = opal_json_amount(row, "ranks");
    const char *collective = opal_json_text(row, "collective");
    char label[4200];
    snprintf(label, sizeof label, "%s, %.0f rank%s", file, ranks, ranks == 1 ? "" : "s");
    if (opal_json_get(labels, label) == NULL) {
        opal_json_set_number(labels, label, json_object_object_length(labels));
    }
    if (opal_json_get(charts, collective) == NULL) {
        json_object_object_add(charts, collective, json_object_new_object());
    }
    json_object *curves = opal_json_get(charts, collective);
    json_object *rows = opal_json_get(curves, label);
    json_object_array_add(rows != NULL ? rows : opal_json_add_array(curves, label),
                          json_object_get(row));
}

void page_bench(FILE *page, const json_object *results)
{
    json_object *charts = json_object_new_object();
    json_object *labels = json_object_new_object();
    json_object *rows = bench_rows_of(results);
    fputs("<h1>Time until the last rank leaves, by message size</h1>\n", page);
    for (size_t i = 0; i < opal_json_length(results); i++) {
        page_origin(page, opal_json_at(results, i));
    }
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        file_row(charts, labels, opal_json_text(opal_json_at(rows, i), "file"),
                 opal_json_at(rows, i));
    }
    fputs("<p class=keys>", page);
    json_object_object_foreach (labels, label, number) {
        (void)number;
        fprintf(page, "<span><i class=key style=\"background:%s\"></i>", colour_of(labels, label));
        page_text(page, label);
        fputs("</span> ", page);
    }
    fputs("</p>\n<p class=note>Medians, with their 95% intervals as bands and bars. A hollow point "
          "is marked in the table.</p>\n<div class=charts>\n",
          page);
    json_object_object_foreach (charts, collective, curves) {
        draw_chart(page, collective, curves, labels);
    }
    fputs("</div>\n<details><summary>The table</summary>\n", page);
    bench_write_table(page, rows, opal_json_length(results) > 1, OPAL_FORMAT_HTML);
    fputs("</details>\n", page);
    json_object_put(rows);
    json_object_put(labels);
    json_object_put(charts);
}
