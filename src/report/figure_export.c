/* A figure as files of its own. */
#include "report/figure.h"

#include "base/embedded.h"
#include "codec/html.h"

#include <math.h>
#include <string.h>

enum {
    LINE_HEIGHT = 18,
    LETTER_WIDTH = 7,
    KEY_INDENT = 48,
};

/* XML allows no control characters, and a legend's line has no breaks. */
static const char *one_line(prad_arena *arena, const char *text) {
    prad_text line = {.arena = arena};
    for (; text != NULL && *text != '\0'; text++) {
        prad_text_add_bytes(&line, (unsigned char)*text < ' ' ? " " : text, 1);
    }
    return prad_text_get(&line);
}

static void add_styles(prad_text *svg) {
    prad_text_add(svg, "<style>\n");
    for (const prad_embedded_file *asset = prad_report_assets; asset->name != NULL; asset++) {
        prad_text_add(svg, strcmp(asset->name, "chart.css") == 0 ? asset->text : "");
    }
    prad_text_add(svg, "</style>\n");
}

prad_status prad_figure_to_svg(const prad_figure *figure, prad_text *svg) {
    prad_arena *arena = svg->arena;
    const double *box = figure->box;
    double width = box[2];
    for (size_t index = 0; index < figure->keys.count; index++) {
        const char *label = one_line(arena, figure->keys.items[index].label);
        width = fmax(width, KEY_INDENT + LETTER_WIDTH * (double)strlen(label));
    }
    const double height = box[3] + LINE_HEIGHT * (double)figure->keys.count + 4;
    prad_html_add(svg,
                  PRAD_FIGURE_SIGNATURE
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" width=\"%.0f\" "
                  "height=\"%.0f\" viewBox=\"%.0f %.0f %.0f %.0f\" font-family=\"sans-serif\">\n"
                  "<title>%s</title>\n",
                  width, height, box[0], box[1], width, height, one_line(arena, figure->title));
    add_styles(svg);
    prad_text_add(svg, one_line(arena, figure->shapes));
    for (size_t index = 0; index < figure->keys.count; index++) {
        const prad_legend_key *key = &figure->keys.items[index];
        prad_html_add(svg, "\n<g transform=\"translate(%.0f %.0f)\">", box[0] + 12,
                      box[1] + box[3] + LINE_HEIGHT * (double)index);
        prad_legend_key_add_shape(svg, key);
        prad_html_add(svg, "<text class=\"start\" x=\"34\" y=\"10\">%s</text></g>",
                      one_line(arena, key->label));
    }
    prad_text_add(svg, "\n</svg>\n");
    return prad_arena_status(arena);
}

static prad_status add_texts(prad_arena *arena, const prad_figure *figure, const char *name,
                             size_t offset, prad_table *table) {
    prad_column column = {.name = name};
    bool is_used = false;
    PRAD_NEW(arena, column.texts, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text = *(const char *const *)((const char *)&figure->data.items[row] + offset);
        column.texts[row] = text != NULL ? text : "";
        is_used |= text != NULL;
    }
    table->columns[table->column_count] = column;
    table->column_count += is_used;
    return PRAD_OK;
}

static prad_status add_numbers(prad_arena *arena, const prad_figure *figure, const char *name,
                               size_t offset, prad_table *table) {
    prad_column column = {.name = name != NULL && *name != '\0' ? name : "value"};
    bool is_used = offset == offsetof(prad_datum, x);
    PRAD_NEW(arena, column.numbers, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        column.numbers[row] = *(const double *)((const char *)&figure->data.items[row] + offset);
        is_used |= !isnan(column.numbers[row]);
    }
    table->columns[table->column_count] = column;
    table->column_count += is_used;
    return PRAD_OK;
}

static prad_status add_warning(prad_arena *arena, const char *warning, prad_table *table) {
    prad_column *column = &table->columns[table->column_count++];
    *column = (prad_column){.name = "caution"};
    PRAD_NEW(arena, column->texts, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        column->texts[row] = warning;
    }
    return PRAD_OK;
}

prad_status prad_figure_to_table(prad_arena *arena, const prad_figure *figure, prad_table *table) {
    *table = (prad_table){.row_count = figure->data.count};
    PRAD_NEW(arena, table->columns, 7);
    PRAD_TRY(add_texts(arena, figure, "series", offsetof(prad_datum, series), table));
    PRAD_TRY(add_texts(arena, figure, "group", offsetof(prad_datum, group), table));
    PRAD_TRY(add_numbers(arena, figure, figure->x_title, offsetof(prad_datum, x), table));
    PRAD_TRY(add_numbers(arena, figure, figure->y_title, offsetof(prad_datum, y), table));
    PRAD_TRY(add_numbers(arena, figure, "low", offsetof(prad_datum, low), table));
    PRAD_TRY(add_numbers(arena, figure, "high", offsetof(prad_datum, high), table));
    return figure->warning != NULL ? add_warning(arena, figure->warning, table) : PRAD_OK;
}
