/* A part of a report that an analysis writes itself, from words, tables and plots. Every text is
 * plain, and every format is that of prad_html_plain. A failed allocation marks the arena. */
#ifndef PRAD_REPORT_CHAPTER_H
#define PRAD_REPORT_CHAPTER_H

#include "data/setting.h"
#include "report/page.h"
#include "report/picture.h"
#include "report/plot.h"
#include "report/plot_groups.h"
#include "report/plot_points.h"
#include "report/viewer.h"

/* Start one as `{.title = "Grades", .html.arena = arena}`. */
typedef struct prad_chapter {
    const char *title;
    const char *warning; /* Such as "optimistic". It marks each table and plot from now on. */
    prad_text html;
    const char *heading; /* The latest, which names the plots under it. */
    prad_figures figures;
} prad_chapter;

typedef PRAD_LIST_OF(prad_chapter) prad_chapters;

void prad_chapter_heading(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);
void prad_chapter_paragraph(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);
/* Small print. */
void prad_chapter_aside(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);

/* What lies between these shows when the reader opens it. */
void prad_chapter_fold_begin(prad_chapter *chapter, const char *summary);
void prad_chapter_fold_end(prad_chapter *chapter);

/* A table is its headings, which end with NULL, then rows that each begin with a name. */
void prad_chapter_table_begin(prad_chapter *chapter, const char *const *headings);
void prad_chapter_row(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);
/* A cell of figures, which is set to the right on one line. */
void prad_chapter_cell(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);
/* A cell of words or names, which wraps. */
void prad_chapter_words(prad_chapter *chapter, const char *format, ...) PRAD_PRINTF(2);
/* "0.03" or "<0.001"; a dash for NaN. */
void prad_chapter_p_value(prad_chapter *chapter, double p);
/* A count on a background that darkens with `share`, as in a confusion matrix. */
void prad_chapter_shaded_count(prad_chapter *chapter, size_t count, double share);
void prad_chapter_table_end(prad_chapter *chapter);

/* Plots that follow one another stand side by side, as far as the page is wide. */
void prad_chapter_roc(prad_chapter *chapter, const char *caption, const prad_named_curve *curves,
                      size_t count);
void prad_chapter_points(prad_chapter *chapter, const char *caption, const prad_point_plot *plot);
void prad_chapter_boxes(prad_chapter *chapter, const char *caption, const prad_box_plot *plot);
void prad_chapter_bars(prad_chapter *chapter, const char *caption, const prad_bar_plot *plot);
void prad_chapter_waterfall(prad_chapter *chapter, const char *caption,
                            const prad_two_classes *classes);
void prad_chapter_null(prad_chapter *chapter, const char *caption, const prad_null_plot *plot);

prad_status prad_chapter_pictures(prad_chapter *chapter, const prad_example *example);
prad_status prad_chapter_viewer(prad_chapter *chapter, const prad_viewer *viewer);

/* `figures` gains theirs, unless it is NULL. */
prad_status prad_chapters_add_to(prad_page *page, const prad_chapters *chapters,
                                 prad_figures *figures);

/* A page of chapters alone, under a title and the result in a sentence. */
prad_status prad_chapters_render(const char *kind, const char *title, const char *sentence,
                                 const prad_chapters *chapters, prad_text *html,
                                 prad_figures *figures);

#endif
