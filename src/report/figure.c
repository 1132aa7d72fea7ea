#include "report/figure.h"

#include "codec/html.h"

#include <string.h>

static prad_status append(prad_figures *figures, prad_figure *figure) {
    PRAD_GROW(figures->arena, figures->items, figures->count);
    figures->items[figures->count++] = figure;
    return PRAD_OK;
}

prad_status prad_figures_append(prad_figures *figures, const prad_figures *more) {
    for (size_t index = 0; index < more->count; index++) {
        PRAD_TRY(append(figures, more->items[index]));
    }
    return PRAD_OK;
}

/* A plot's texts may not live as long as its figure. */
static const char *keep(const prad_canvas *canvas, const char *text) {
    return text != NULL ? prad_html_plain(canvas->figures->arena, "%s", text) : NULL;
}

prad_figure *prad_figure_start(const prad_canvas *canvas) {
    if (canvas->figures == NULL) {
        return NULL;
    }
    prad_figure *figure = prad_arena_zeroed(canvas->figures->arena, 1, sizeof *figure);
    if (figure == NULL || append(canvas->figures, figure) != PRAD_OK) {
        return NULL;
    }
    figure->title = keep(canvas, canvas->title);
    figure->warning = keep(canvas, canvas->warning);
    return figure;
}

void prad_figure_name_axes(const prad_canvas *canvas, prad_figure *figure, const char *x_title,
                           const char *y_title) {
    if (figure != NULL) {
        figure->x_title = keep(canvas, x_title);
        figure->y_title = keep(canvas, y_title);
    }
}

/* Data come in runs with one name, which share its copy. */
static const char *keep_name(const prad_canvas *canvas, const char *name, const char *last) {
    return name != NULL && last != NULL && strcmp(name, last) == 0 ? last : keep(canvas, name);
}

static prad_status add_datum(const prad_canvas *canvas, prad_figure *figure, prad_datum datum) {
    PRAD_GROW(canvas->figures->arena, figure->data.items, figure->data.count);
    const prad_datum *last = &figure->data.items[figure->data.count - (figure->data.count > 0)];
    datum.series = keep_name(canvas, datum.series, last->series);
    datum.group = keep_name(canvas, datum.group, last->group);
    figure->data.items[figure->data.count++] = datum;
    return PRAD_OK;
}

void prad_figure_add_datum(const prad_canvas *canvas, prad_figure *figure, prad_datum datum) {
    if (figure != NULL) {
        (void)add_datum(canvas, figure, datum);
    }
}

static prad_status add_key(const prad_canvas *canvas, prad_figure *figure, prad_legend_key key) {
    PRAD_GROW(canvas->figures->arena, figure->keys.items, figure->keys.count);
    figure->keys.items[figure->keys.count++] =
        (prad_legend_key){keep(canvas, key.style), key.is_filled, keep(canvas, key.label)};
    return PRAD_OK;
}

void prad_figure_add_key(const prad_canvas *canvas, prad_figure *figure, prad_legend_key key) {
    if (figure != NULL) {
        (void)add_key(canvas, figure, key);
    }
}

size_t prad_figure_begin_drawing(const prad_canvas *canvas, prad_figure *figure,
                                 const char *description, const double box[4]) {
    prad_html_add(canvas->html,
                  "<svg class=\"chart\" role=\"img\" aria-label=\"%s\" width=\"%.0f\" "
                  "viewBox=\"%.0f %.0f %.0f %.0f\">\n",
                  description, box[2], box[0], box[1], box[2], box[3]);
    if (figure != NULL) {
        memcpy(figure->box, box, sizeof figure->box);
    }
    return canvas->html->length;
}

void prad_figure_end_drawing(const prad_canvas *canvas, prad_figure *figure, size_t start) {
    if (figure != NULL) {
        figure->shapes = keep(canvas, prad_text_get(canvas->html) + start);
    }
    prad_text_add(canvas->html, "</svg>\n");
}

void prad_legend_key_add_shape(prad_text *html, const prad_legend_key *key) {
    prad_html_add(html, "<path class=\"%s%s\" d=\"%s\"/>", key->is_filled ? "" : "line ",
                  key->style, key->is_filled ? "M7 1H21V11H7Z" : "M0 6H28");
}
