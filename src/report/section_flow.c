/* The flow diagram: from the rows of the table, past each cause of exclusion, to those analysed. */
#include "report/remarks.h"
#include "report/section.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CAUSES = 4,
    LONGEST_CAUSE = 44, /* A longer one is a message about one file, and would not fit. */
    LINE = 18,
    PADDING = 10,
    GAP = 16,
    STEM = 120, /* Where the arrow runs down. */
    SIDE_LEFT = 170,
    SIDE_WIDTH = 370,
};

typedef struct diagram {
    prad_canvas canvas;
    prad_figure *figure;
} diagram;

static double height_of(const prad_texts *lines) {
    return 2 * PADDING + LINE * (double)lines->count;
}

static void add_box(prad_text *html, double left, double top, double width,
                    const prad_texts *lines) {
    prad_html_add(
        html,
        "<rect class=\"step\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" rx=\"5\"/>\n",
        left, top, width, height_of(lines));
    for (size_t line = 0; line < lines->count; line++) {
        prad_html_add(html, "<text class=\"start%s\" x=\"%.0f\" y=\"%.0f\">%s</text>\n",
                      line == 0 ? " title" : "", left + PADDING,
                      top + PADDING + LINE * (double)line + 13, lines->items[line]);
    }
}

/* Adds "COUNT: NAME" to a box, and to the figure's numbers. */
static prad_status add_line(const diagram *flow, const char *step, const char *name, size_t count,
                            prad_texts *lines) {
    prad_arena *arena = flow->canvas.html->arena;
    prad_figure_add_datum(&flow->canvas, flow->figure,
                          (prad_datum){step, name, (double)count, NAN, NAN, NAN});
    return prad_texts_add(arena, lines, prad_html_plain(arena, "%s: %zu", name, count));
}

static prad_status list_causes(const diagram *flow, const prad_row_remarks *exclusions,
                               prad_texts *lines) {
    prad_remark_groups groups;
    size_t rest = exclusions->count;
    PRAD_TRY(prad_remarks_group(flow->canvas.html->arena, exclusions, &groups));
    PRAD_TRY(add_line(flow, "left out", "Rows left out", rest, lines));
    for (size_t index = 0; index < groups.count && lines->count <= MOST_CAUSES; index++) {
        const char *cause = groups.items[index].remarks[0]->text;
        if (cause != NULL && strlen(cause) <= LONGEST_CAUSE) {
            PRAD_TRY(add_line(flow, "left out", cause, groups.items[index].count, lines));
            rest -= groups.items[index].count;
        }
    }
    return rest > 0
               ? add_line(flow, "left out", "For the problems that are listed below", rest, lines)
               : PRAD_OK;
}

static prad_status list_analysed(const diagram *flow, const prad_report *report,
                                 prad_texts *lines) {
    const prad_evaluation *headline = report->headline;
    PRAD_TRY(add_line(flow, "analysed", "Rows analysed",
                      report->table_rows - report->exclusions.count, lines));
    if (headline == NULL) {
        return PRAD_OK;
    }
    PRAD_TRY(add_line(flow, "analysed", "Patients", headline->patients, lines));
    if (report->has_grade_sets) {
        return PRAD_OK;
    }
    prad_arena *arena = flow->canvas.html->arena;
    const char *noun = prad_phrase_row(report);
    PRAD_TRY(add_line(flow, "analysed", prad_html_plain(arena, "Positive %ss", noun),
                      headline->positives, lines));
    return add_line(flow, "analysed", prad_html_plain(arena, "Negative %ss", noun),
                    headline->rows - headline->positives, lines);
}

prad_status prad_section_flow(const prad_report *report, prad_text *html) {
    if (report->table_rows == 0 || report->table_rows < report->exclusions.count) {
        return PRAD_OK;
    }
    diagram flow = {.canvas = {.html = html, .title = "Flow of rows", .figures = report->figures}};
    flow.figure = prad_figure_start(&flow.canvas);
    prad_figure_name_axes(&flow.canvas, flow.figure, "count", NULL);
    prad_texts boxes[3] = {0};
    PRAD_TRY(add_line(&flow, "table", "Rows in the table", report->table_rows, &boxes[0]));
    PRAD_TRY(list_causes(&flow, &report->exclusions, &boxes[1]));
    PRAD_TRY(list_analysed(&flow, report, &boxes[2]));
    const double side = height_of(&boxes[0]) + GAP;
    const double last = side + height_of(&boxes[1]) + GAP;
    const double middle = side + height_of(&boxes[1]) / 2;
    prad_text_add(html, "<figure class=\"plot\">");
    const size_t start = prad_figure_begin_drawing(
        &flow.canvas, flow.figure, "Flow diagram",
        (double[]){-1, -1, SIDE_LEFT + SIDE_WIDTH + 2, last + height_of(&boxes[2]) + 2});
    prad_html_add(
        html, "<path class=\"axis\" d=\"M%d %.0fV%.0fm-5-7l5 7l5-7M%d %.0fH%dm-7-5l7 5l-7 5\"/>\n",
        STEM, height_of(&boxes[0]), last, STEM, middle, SIDE_LEFT);
    add_box(html, 0, 0, 2 * STEM, &boxes[0]);
    add_box(html, SIDE_LEFT, side, SIDE_WIDTH, &boxes[1]);
    add_box(html, 0, last, 2 * STEM, &boxes[2]);
    prad_figure_end_drawing(&flow.canvas, flow.figure, start);
    prad_text_add(html, "</figure>\n");
    return PRAD_OK;
}
