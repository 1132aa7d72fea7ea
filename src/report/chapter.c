#include "report/chapter.h"

#include "report/colour.h"
#include "report/element.h"

#include <math.h>

/* Defines a function that writes its formatted text between two pieces of markup. */
#define DEFINE_ELEMENT(name, opening, closing)                                                     \
    void name(prad_chapter *chapter, const char *format, ...) {                                    \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        prad_html_add(&chapter->html, opening "%s" closing,                                        \
                      prad_html_plain_from(chapter->html.arena, format, &arguments));              \
        va_end(arguments);                                                                         \
    }

DEFINE_ELEMENT(prad_chapter_paragraph, "<p>", "</p>\n")
DEFINE_ELEMENT(prad_chapter_aside, "<p class=\"aside\">", "</p>\n")
DEFINE_ELEMENT(prad_chapter_row, "\n<tr><th>", "")
DEFINE_ELEMENT(prad_chapter_cell, "<td>", "")
DEFINE_ELEMENT(prad_chapter_words, "<td class=\"words\">", "")

void prad_chapter_heading(prad_chapter *chapter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    chapter->heading = prad_html_plain_from(chapter->html.arena, format, &arguments);
    va_end(arguments);
    prad_html_add(&chapter->html, "<h3>%s</h3>\n", chapter->heading);
}

void prad_chapter_fold_begin(prad_chapter *chapter, const char *summary) {
    prad_element_fold_begin(&chapter->html, summary);
}

void prad_chapter_fold_end(prad_chapter *chapter) {
    prad_element_fold_end(&chapter->html);
}

void prad_chapter_table_begin(prad_chapter *chapter, const char *const *headings) {
    prad_element_table_begin(&chapter->html, "numbers snug");
    prad_html_add(&chapter->html, "<thead><tr><th class=\"words\">%s", headings[0]);
    prad_element_badge(&chapter->html, chapter->warning);
    for (size_t index = 1; headings[index] != NULL; index++) {
        prad_html_add(&chapter->html, "<th>%s", headings[index]);
    }
    prad_text_add(&chapter->html, "</thead>");
}

void prad_chapter_p_value(prad_chapter *chapter, double p) {
    if (p < 0.001) {
        prad_chapter_cell(chapter, "<0.001");
    } else {
        prad_chapter_cell(chapter, "%.*f", p < 0.1 ? 3 : 2, p);
    }
}

void prad_chapter_shaded_count(prad_chapter *chapter, size_t count, double share) {
    prad_text_add(&chapter->html, "<td style=\"background:");
    prad_colour_add(&chapter->html,
                    prad_colour_at(&prad_scale_diverging, 0.5 - fmax(share, 0) / 2));
    prad_html_add(&chapter->html, "\">%zu", count);
}

void prad_chapter_table_end(prad_chapter *chapter) {
    prad_element_table_end(&chapter->html);
}

static prad_canvas begin_plot(prad_chapter *chapter, const char *caption) {
    prad_arena *arena = chapter->html.arena;
    const char *title = prad_html_plain(
        arena, "%s. %s", chapter->heading != NULL ? chapter->heading : chapter->title, caption);
    chapter->figures.arena = arena;
    prad_text_add(&chapter->html, "<figure class=\"plot\">");
    return (prad_canvas){&chapter->html, chapter->warning, title, &chapter->figures};
}

static void end_plot(prad_chapter *chapter, const char *caption) {
    prad_html_add(&chapter->html, "<figcaption>%s</figcaption></figure>\n", caption);
}

void prad_chapter_roc(prad_chapter *chapter, const char *caption, const prad_named_curve *curves,
                      size_t count) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_roc(&canvas, curves, count, 252);
    end_plot(chapter, caption);
}

void prad_chapter_points(prad_chapter *chapter, const char *caption, const prad_point_plot *plot) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_points(&canvas, plot);
    end_plot(chapter, caption);
}

void prad_chapter_boxes(prad_chapter *chapter, const char *caption, const prad_box_plot *plot) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_boxes(&canvas, plot);
    end_plot(chapter, caption);
}

void prad_chapter_bars(prad_chapter *chapter, const char *caption, const prad_bar_plot *plot) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_bars(&canvas, plot);
    end_plot(chapter, caption);
}

void prad_chapter_waterfall(prad_chapter *chapter, const char *caption,
                            const prad_two_classes *classes) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_waterfall(&canvas, classes);
    end_plot(chapter, caption);
}

void prad_chapter_null(prad_chapter *chapter, const char *caption, const prad_null_plot *plot) {
    const prad_canvas canvas = begin_plot(chapter, caption);
    prad_plot_null(&canvas, plot);
    end_plot(chapter, caption);
}

prad_status prad_chapter_pictures(prad_chapter *chapter, const prad_example *example) {
    return prad_example_draw(&chapter->html, example, example, 1, chapter->warning);
}

prad_status prad_chapter_viewer(prad_chapter *chapter, const prad_viewer *viewer) {
    return prad_viewer_add(&chapter->html, viewer);
}

prad_status prad_chapters_add_to(prad_page *page, const prad_chapters *chapters,
                                 prad_figures *figures) {
    for (size_t index = 0; index < chapters->count; index++) {
        const prad_chapter *chapter = &chapters->items[index];
        PRAD_TRY(prad_arena_status(chapter->html.arena));
        PRAD_TRY(figures != NULL ? prad_figures_append(figures, &chapter->figures) : PRAD_OK);
        prad_page_add_section(page, prad_html_plain(page->body.arena, "chapter-%zu", index + 1),
                              chapter->title, &chapter->html);
    }
    return PRAD_OK;
}

prad_status prad_chapters_render(const char *kind, const char *title, const char *sentence,
                                 const prad_chapters *chapters, prad_text *html,
                                 prad_figures *figures) {
    PRAD_SCRATCH(scratch);
    prad_page page = prad_page_start(&scratch);
    prad_html_add(&page.header,
                  "<p class=\"brand\">prostrad %s</p>\n<h1>%s</h1>\n<p class=\"result\">%s</p>\n",
                  kind, title, sentence);
    PRAD_TRY(prad_chapters_add_to(&page, chapters, figures));
    return prad_page_render(&page, kind, title, html);
}
