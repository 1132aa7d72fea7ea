/* The plots of a page, kept with their numbers so that each can be saved on its own. */
#ifndef PRAD_REPORT_FIGURE_H
#define PRAD_REPORT_FIGURE_H

#include "base/text.h"
#include "data/setting.h"
#include "data/table.h"

/* One point, bar or value. What it lacks is NULL or NaN. */
typedef struct prad_datum {
    const char *series;
    const char *group;
    double x;
    double y;
    double low;
    double high;
} prad_datum;

typedef struct prad_legend_key {
    const char *style;
    bool is_filled;
    const char *label;
} prad_legend_key;

typedef struct prad_figure {
    const char *title;
    const char *warning; /* Or NULL. */
    const char *x_title;
    const char *y_title;
    double box[4]; /* Left, top, width and height of the drawing, which is the SVG in `shapes`. */
    const char *shapes;
    PRAD_LIST_OF(prad_legend_key) keys;
    PRAD_LIST_OF(prad_datum) data;
} prad_figure;

typedef struct prad_figures {
    prad_arena *arena;
    size_t count;
    prad_figure **items;
} prad_figures;

/* Where a plot goes. */
typedef struct prad_canvas {
    prad_text *html;
    const char *warning; /* Stamped on the plot, so that it stays with a copy; or NULL. */
    const char *title;
    prad_figures *figures; /* NULL if it is not to be kept. */
} prad_canvas;

/* Adds an empty figure to the canvas's. Like the next three, it marks the arena if memory runs out.
 * It then returns NULL, as it does if figures are not kept, and they accept that. */
prad_figure *prad_figure_start(const prad_canvas *canvas);
void prad_figure_name_axes(const prad_canvas *canvas, prad_figure *figure, const char *x_title,
                           const char *y_title);
void prad_figure_add_datum(const prad_canvas *canvas, prad_figure *figure, prad_datum datum);
void prad_figure_add_key(const prad_canvas *canvas, prad_figure *figure, prad_legend_key key);

/* Opens the drawing on the page, and returns where its shapes begin. */
size_t prad_figure_begin_drawing(const prad_canvas *canvas, prad_figure *figure,
                                 const char *description, const double box[4]);
void prad_figure_end_drawing(const prad_canvas *canvas, prad_figure *figure, size_t start);

/* The mark of a legend's line, 28 by 12 units. */
void prad_legend_key_add_shape(prad_text *html, const prad_legend_key *key);

prad_status prad_figures_append(prad_figures *figures, const prad_figures *more);

/* How every saved drawing begins. */
#define PRAD_FIGURE_SIGNATURE "<!-- A figure by prostrad. -->\n"

/* A file of its own, with its title, styles and legend. */
prad_status prad_figure_to_svg(const prad_figure *figure, prad_text *svg);

/* A row per datum, in the columns that any has. */
prad_status prad_figure_to_table(prad_arena *arena, const prad_figure *figure, prad_table *table);

#endif
