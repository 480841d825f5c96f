#include "tools/page/profile.h"

#include <stdlib.h>

#include "tools/analysis/shares.h"
#include "tools/page/page.h"
#include "tools/report/headline.h"
#include "tools/report/summary.h"

enum {
    MOST_GROUPS = 64,
    LABEL_WIDTH = 92,
    BAR_WIDTH = 560,
    CAUSED_LEFT = LABEL_WIDTH + BAR_WIDTH + 50,
    CAUSED_WIDTH = 210,
    MATRIX_LEFT = 62,
    MATRIX_TOP = 38,
    MATRIX_SIDE = 448,
};

static const char *const colours[SHARES] = {"#b9c4d2", "#0072b2", "#e69f00", "#8d6fb0"};
#define CAUSED_COLOUR "#c8401a"

struct grouping {
    int ranks;
    int each;
    int count;
};

static struct grouping group_ranks(const struct profile *profile, int most)
{
    double size = fmin(fmax(profile->size, 1), RESULT_MAX_RANKS);
    LIST_EACH (rank, profile->ranks) {
        size = fmax(size, rank->rank + 1);
    }
    const int each = ((int)size + most - 1) / most;
    return (struct grouping){(int)size, each, ((int)size + each - 1) / each};
}

static struct opal_number label_of(const struct grouping *groups, int group)
{
    struct opal_number label;
    const int first = group * groups->each;
    const int last =
        first + groups->each > groups->ranks ? groups->ranks - 1 : first + groups->each - 1;
    snprintf(label.text, sizeof label.text, last > first ? "%d-%d" : "%d", first, last);
    return label;
}

struct bar {
    double ranks;
    double parts_s[SHARES];
    double caused_s; /* by the worst of its ranks */
    double worst_rank;
};

static void add_to_bar(struct bar *bar, const struct profile_rank *rank)
{
    const struct shares own = shares_of_rank(rank);
    bar->ranks++;
    for (enum share share = 0; share < SHARES; share++) {
        bar->parts_s[share] += own.parts_s[share];
    }
    if (rank->caused_wait_s > bar->caused_s) {
        bar->caused_s = rank->caused_wait_s;
        bar->worst_rank = rank->rank;
    }
}

static void draw_bar(FILE *page, const struct profile *profile, const struct bar *bar, int top,
                     int height, double longest_s)
{
    double left = LABEL_WIDTH;
    for (enum share part = 0; part < SHARES && bar->ranks > 0; part++) {
        const double mean_s = bar->parts_s[part] / bar->ranks;
        const double width = BAR_WIDTH * mean_s / longest_s;
        fprintf(page,
                "<rect x=%.1f y=%d width=%.1f height=%d fill=\"%s\"><title>%s %s</title></rect>",
                left, top, width, height, colours[part], opal_readable(mean_s, OPAL_SECONDS).text,
                or_empty(summary_share_name(profile, part)));
        left += width;
    }
}

static void draw_ranks(FILE *page, const struct profile *profile)
{
    const struct grouping groups = group_ranks(profile, MOST_GROUPS / 2);
    struct bar bars[MOST_GROUPS / 2] = {{0}};
    double longest_s = 1e-9;
    double most_caused_s = 1e-9;
    LIST_EACH (rank, profile->ranks) {
        add_to_bar(&bars[(int)rank->rank / groups.each], rank);
        longest_s = fmax(longest_s, rank->wall_s);
        most_caused_s = fmax(most_caused_s, rank->caused_wait_s);
    }
    /* On the scale of the run, so that a little noise looks like little. */
    const double caused_scale_s = fmax(most_caused_s, longest_s / 2);
    const int pitch = groups.count <= 8 ? 28 : 15;
    fprintf(page,
            "<svg role=img aria-label=\"time by rank\" width=1080 viewBox=\"0 0 1080 %d\">\n"
            "<text x=%d y=14>%s, of %s</text><text x=%d y=14>how long %s kept the others "
            "waiting</text>\n",
            26 + groups.count * pitch, LABEL_WIDTH,
            groups.each > 1 ? "mean time of the ranks" : "time of each rank",
            opal_readable(longest_s, OPAL_SECONDS).text, CAUSED_LEFT,
            groups.each > 1 ? "the worst of them" : "it");
    for (int group = 0; group < groups.count; group++) {
        const struct bar *bar = &bars[group];
        const int top = 22 + group * pitch;
        const int baseline = top + pitch / 2 + 3;
        const double width = CAUSED_WIDTH * bar->caused_s / caused_scale_s;
        fprintf(page, "<text x=%d y=%d text-anchor=end>%s%s</text>", LABEL_WIDTH - 8, baseline,
                groups.each > 1 ? "" : "rank ", label_of(&groups, group).text);
        draw_bar(page, profile, bar, top, pitch - 3, longest_s);
        if (bar->ranks == 0) {
            fprintf(page, "<text x=%d y=%d>left no figures</text>", LABEL_WIDTH, baseline);
        } else if (bar->caused_s > 0) {
            fprintf(page,
                    "<rect x=%d y=%d width=%.1f height=%d fill=\"" CAUSED_COLOUR
                    "\"/><text x=%.1f y=%d>%s",
                    CAUSED_LEFT, top, width, pitch - 3, CAUSED_LEFT + width + 6, baseline,
                    opal_readable(bar->caused_s, OPAL_SECONDS).text);
            fprintf(page, groups.each > 1 ? ", rank %.0f</text>" : "</text>", bar->worst_rank);
        }
        fputc('\n', page);
    }
    fputs("</svg>\n", page);
}

struct matrix {
    const char *title;
    size_t ranks_offset; /* of two lists in struct profile_rank */
    size_t amounts_offset;
    const char *rows;
    const char *columns;
    const char *colour;
    enum opal_unit unit;
};

/* Returns the largest cell. */
static double fill_cells(double *cells, const struct profile *profile, const struct matrix *matrix,
                         const struct grouping *groups)
{
    double largest = 0;
    LIST_EACH (rank, profile->ranks) {
        const number_list *others = (const void *)((const char *)rank + matrix->ranks_offset);
        const number_list *amounts = (const void *)((const char *)rank + matrix->amounts_offset);
        double *row = cells + (size_t)((int)rank->rank / groups->each * MOST_GROUPS);
        for (size_t j = 0; j < others->count && j < amounts->count; j++) {
            const double other = others->items[j];
            const double amount = amounts->items[j];
            if (other >= 0 && other < groups->ranks && amount > 0) {
                largest = fmax(largest, row[(int)other / groups->each] += amount);
            }
        }
    }
    return largest;
}

static void draw_cells(FILE *page, const double *cells, double largest, const struct matrix *matrix,
                       const struct grouping *groups)
{
    const int side = groups->count <= 4 ? 72 : MATRIX_SIDE / groups->count;
    const int whole = side * groups->count;
    fprintf(
        page,
        "<svg role=img aria-label=\"%s\" width=%d viewBox=\"0 0 %d %d\">\n<text x=%d y=13>%s</text>"
        "<text transform=\"translate(12 %d) rotate(-90)\" text-anchor=end>%s</text>"
        "<rect class=grid fill=none x=%d y=%d width=%d height=%d />\n",
        matrix->title, MATRIX_LEFT + MATRIX_SIDE + 8, MATRIX_LEFT + MATRIX_SIDE + 8,
        MATRIX_TOP + whole + 4, MATRIX_LEFT, matrix->columns, MATRIX_TOP, matrix->rows, MATRIX_LEFT,
        MATRIX_TOP, whole, whole);
    for (int group = 0; group < groups->count; group += (groups->count + 7) / 8) {
        const int middle = group * side + side / 2;
        fprintf(page,
                "<text x=%d y=%d text-anchor=middle>%d</text><text x=%d y=%d "
                "text-anchor=end>%d</text>\n",
                MATRIX_LEFT + middle, MATRIX_TOP - 6, group * groups->each, MATRIX_LEFT - 6,
                MATRIX_TOP + middle + 4, group * groups->each);
    }
    for (int cell = 0; cell < MOST_GROUPS * MOST_GROUPS; cell++) {
        const int x = MATRIX_LEFT + cell % MOST_GROUPS * side;
        const int y = MATRIX_TOP + cell / MOST_GROUPS * side;
        if (cells[cell] <= 0) {
            continue;
        }
        const struct opal_number amount = opal_readable(cells[cell], matrix->unit);
        const double shade = 0.06 + 0.94 * fmin(cells[cell] / largest, 1);
        fprintf(page,
                "<rect x=%d y=%d width=%d height=%d fill=\"%s\" opacity=%.2f><title>%s %s, %s %s: "
                "%s</title></rect>\n",
                x, y, side, side, matrix->colour, shade, matrix->rows,
                label_of(groups, cell / MOST_GROUPS).text, matrix->columns,
                label_of(groups, cell % MOST_GROUPS).text, amount.text);
        if (side >= 56) {
            fprintf(page, "<text x=%d y=%d text-anchor=middle style=\"fill:%s\">%s</text>\n",
                    x + side / 2, y + side / 2 + 4, shade > 0.6 ? "#fff" : "#1d2430", amount.text);
        }
    }
    fputs("</svg>\n", page);
}

static void draw_matrix(FILE *page, const struct profile *profile, const struct matrix *matrix)
{
    const struct grouping groups = group_ranks(profile, MOST_GROUPS);
    double *cells = memory_allocate((size_t)MOST_GROUPS * MOST_GROUPS, sizeof *cells);
    const double largest = fill_cells(cells, profile, matrix, &groups);
    if (largest > 0) {
        fprintf(page, "<div><h3>%s</h3>\n", matrix->title);
        draw_cells(page, cells, largest, matrix, &groups);
        fprintf(page, "<p class=note>The darkest cell is %s.",
                opal_readable(largest, matrix->unit).text);
        fprintf(page,
                groups.each > 1 ? " A cell sums %d ranks each way.</p></div>\n" : "</p></div>\n",
                groups.each);
    }
    free(cells);
}

void page_profile(FILE *page, const struct result *result)
{
    static const struct matrix matrices[] = {
        {.title = "Who waited for whom",
         .ranks_offset = offsetof(struct profile_rank, waited_for),
         .amounts_offset = offsetof(struct profile_rank, waited_s),
         .rows = "waiting rank",
         .columns = "late rank",
         .colour = CAUSED_COLOUR,
         .unit = OPAL_SECONDS},
        {.title = "Point-to-point traffic",
         .ranks_offset = offsetof(struct profile_rank, sent_to),
         .amounts_offset = offsetof(struct profile_rank, sent_bytes),
         .rows = "sender",
         .columns = "receiver",
         .colour = "#0072b2",
         .unit = OPAL_BYTES},
    };
    const struct profile *profile = &result->profile;
    const struct finding finding = finding_of(profile);
    const struct shares all = shares_of(profile);
    char *headline = headline_of(profile, &finding);
    fputs("<h1>", page);
    page_text(page, headline);
    fputs("</h1>\n", page);
    free(headline);
    page_origin(page, &result->origin);
    summary_write_efficiency(page, profile, OPAL_FORMAT_HTML);
    summary_write_caveats(page, profile, OPAL_FORMAT_HTML);
    section_write(page, profile, SECTION_PLACES, SECTION_LONG, OPAL_FORMAT_HTML);
    section_write(page, profile, SECTION_ENDS, SECTION_LONG, OPAL_FORMAT_HTML);

    fputs("<h3>Where the time went</h3>\n<p class=keys>", page);
    for (enum share share = 0; share < SHARES; share++) {
        if (summary_share_name(profile, share) != NULL) {
            fprintf(page, "<span><i class=key style=\"background:%s\"></i>%s %s</span> ",
                    colours[share], opal_readable(share_of(&all, share), OPAL_SHARE).text,
                    summary_share_name(profile, share));
        }
    }
    fputs("</p>\n", page);
    draw_ranks(page, profile);
    fputs("<div class=\"charts pair\">\n", page);
    for (size_t i = 0; i < OPAL_COUNT_OF(matrices); i++) {
        draw_matrix(page, profile, &matrices[i]);
    }
    fputs("</div>\n", page);
    for (enum section section = SECTION_ENDS + 1; section < SECTIONS; section++) {
        section_write(page, profile, section, SECTION_LONG, OPAL_FORMAT_HTML);
    }
}
