#include "report/chart.h"

#include "codec/html.h"
#include "num/clamp.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MARGIN_LEFT = 60,
    MARGIN_RIGHT = 22,
    MARGIN_TOP = 22,
    MARGIN_BOTTOM = 44,
    MOST_STEPS = 6,
    MOST_DECIMALS = 9,
    LETTER_WIDTH = 7,
    WIDEST_NAME = 260,
};

prad_notation prad_notation_for(double low, double high, double step) {
    const double largest = fmax(fabs(low), fabs(high));
    prad_notation notation = {.factor = 1};
    if (!isnormal(largest)) {
        return notation;
    }
    if (largest < 0.01 || largest >= 1e5) {
        notation.exponent = 3 * (int)floor(log10(largest) / 3);
        notation.factor = pow(10, notation.exponent);
    }
    const double finest = (step > 0 ? step : largest / 100) / notation.factor;
    notation.decimals = (int)prad_clamp(ceil(-log10(finest) - 1e-9), 0, MOST_DECIMALS);
    return notation;
}

const char *prad_notation_unit(prad_arena *arena, const prad_notation *notation, const char *unit) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (notation->exponent == 0) {
        return unit;
    }
    char digits[16];
    snprintf(digits, sizeof digits, "%d", notation->exponent);
    prad_text power = {.arena = arena};
    for (const char *digit = digits; *digit != '\0'; digit++) {
        prad_text_add(&power, *digit == '-' ? "⁻" : raised[*digit - '0']);
    }
    return prad_html_plain(arena, "×10%s %s", prad_text_get(&power), unit);
}

prad_chart_axis prad_chart_axis_over(const char *title, double low, double high) {
    if (!(high - low > fmax(1e-9 * fabs(low), 1e-300))) {
        const double margin = fmax(0.5, fabs(low) / 10);
        low -= margin;
        high += margin;
    }
    const double least = high / MOST_STEPS - low / MOST_STEPS;
    const double power = pow(10, floor(log10(least)));
    const double multiple = least <= power       ? 1
                            : least <= 2 * power ? 2
                            : least <= 5 * power ? 5
                                                 : 10;
    const double step = multiple * power;
    const double first = floor(low / step + 1e-9);
    return (prad_chart_axis){title, first * step, step, (int)(ceil(high / step - 1e-9) - first),
                             NULL};
}

prad_chart_axis prad_chart_bands(const prad_texts *names) {
    return (prad_chart_axis){"", -(double)names->count, 1, (int)names->count, names->items};
}

const char *prad_chart_series_style(size_t index) {
    static const char *const others[] = {"second", "third", "fourth", "fifth"};
    return index == 0 ? "first" : others[(index - 1) % PRAD_COUNT_OF(others)];
}

static double share_of(const prad_chart_axis *axis, double value) {
    return (value / axis->step - axis->low / axis->step) / axis->steps;
}

static double across(const prad_chart *chart, double x) {
    return chart->width * share_of(&chart->x, x);
}

static double down(const prad_chart *chart, double y) {
    return chart->height * (1 - share_of(&chart->y, y));
}

/* Draws the grid lines and their labels, and returns the axis's title. */
static const char *add_ticks(const prad_chart *chart, const prad_chart_axis *axis) {
    const prad_notation notation =
        prad_notation_for(axis->low, prad_chart_axis_end(axis), axis->step);
    for (int tick = 0; tick <= axis->steps; tick++) {
        const double value = axis->low + tick * axis->step;
        if (axis == &chart->x) {
            prad_html_add(chart->html,
                          "<path class=\"grid\" d=\"M%.1f 0V%.0f\"/><text x=\"%.1f\" y=\"%.0f\">",
                          across(chart, value), chart->height, across(chart, value),
                          chart->height + 17);
        } else {
            prad_html_add(chart->html,
                          "<path class=\"grid\" d=\"M0 %.1fH%.0f\"/>"
                          "<text class=\"end\" x=\"-7\" y=\"%.1f\">",
                          down(chart, value), chart->width, down(chart, value) + 4);
        }
        prad_html_add(chart->html, "%.*f</text>\n", notation.decimals, value / notation.factor);
    }
    prad_arena *arena = chart->html->arena;
    return prad_html_plain(arena, "%s %s", axis->title, prad_notation_unit(arena, &notation, ""));
}

static const char *add_band_names(const prad_chart *chart) {
    for (int band = 0; band < chart->y.steps; band++) {
        prad_html_add(chart->html, "<text class=\"end\" x=\"-7\" y=\"%.1f\">%s</text>\n",
                      down(chart, -band - 0.5) + 4, chart->y.names[band]);
    }
    return "";
}

static int left_margin(const prad_chart_axis *y) {
    double margin = MARGIN_LEFT;
    for (int band = 0; y->names != NULL && band < y->steps; band++) {
        margin = fmax(margin, 12 + LETTER_WIDTH * (double)strlen(y->names[band]));
    }
    return (int)fmin(margin, WIDEST_NAME);
}

void prad_chart_begin(prad_chart *chart) {
    const double left = left_margin(&chart->y);
    const double box[] = {-left, -MARGIN_TOP, left + chart->width + MARGIN_RIGHT,
                          MARGIN_TOP + chart->height + MARGIN_BOTTOM};
    chart->html = chart->canvas->html;
    chart->figure = prad_figure_start(chart->canvas);
    chart->start = prad_figure_begin_drawing(chart->canvas, chart->figure, chart->description, box);
    prad_figure_name_axes(chart->canvas, chart->figure, chart->x.title, chart->y.title);
    const char *x_title = add_ticks(chart, &chart->x);
    const char *y_title =
        chart->y.names != NULL ? add_band_names(chart) : add_ticks(chart, &chart->y);
    prad_html_add(chart->html,
                  "<text class=\"title\" x=\"%.0f\" y=\"%.0f\">%s</text>\n"
                  "<text class=\"title\" transform=\"rotate(-90)\" x=\"%.0f\" y=\"-46\">%s</text>\n"
                  "<path class=\"axis\" d=\"M0 0V%.0fH%.0f\"/>\n",
                  chart->width / 2, chart->height + 37, x_title, -chart->height / 2, y_title,
                  chart->height, chart->width);
}

void prad_chart_end(const prad_chart *chart) {
    if (chart->canvas->warning != NULL) {
        prad_html_add(chart->html, "<text class=\"end stamp\" x=\"%.0f\" y=\"-8\">%s</text>\n",
                      chart->width, chart->canvas->warning);
    }
    prad_figure_end_drawing(chart->canvas, chart->figure, chart->start);
}

void prad_chart_line(const prad_chart *chart, const char *style, const double *x, const double *y,
                     size_t count) {
    prad_html_add(chart->html, "<polyline class=\"line %s\" points=\"", style);
    double drawn[2] = {INFINITY, INFINITY};
    for (size_t index = 0; index < count; index++) {
        const double point[2] = {across(chart, x[index]), down(chart, y[index])};
        /* Steps of less than a pixel would only make the page larger. */
        const bool shows = hypot(point[0] - drawn[0], point[1] - drawn[1]) >= 1;
        if (isfinite(point[0] + point[1]) && (shows || index + 1 == count)) {
            prad_html_add(chart->html, "%.1f,%.1f ", point[0], point[1]);
            drawn[0] = point[0];
            drawn[1] = point[1];
        }
    }
    prad_text_add(chart->html, "\"/>\n");
}

/* Each is a line of no length with round ends, the shortest way to write one. */
void prad_chart_dots(const prad_chart *chart, const char *style, const double *x, const double *y,
                     size_t count) {
    prad_html_add(chart->html, "<path class=\"dots %s%s\" d=\"", style, count > 300 ? " many" : "");
    for (size_t index = 0; index < count; index++) {
        if (isfinite(x[index] + y[index])) {
            prad_html_add(chart->html, "M%.0f %.0fh0", across(chart, x[index]),
                          down(chart, y[index]));
        }
    }
    prad_text_add(chart->html, "\"/>\n");
}

void prad_chart_band(const prad_chart *chart, const char *style, const double *x, const double *low,
                     const double *high, size_t count) {
    prad_html_add(chart->html, "<polygon class=\"band %s\" points=\"", style);
    for (size_t step = 0; step < 2 * count; step++) {
        const size_t index = step < count ? step : 2 * count - 1 - step;
        if (isfinite(x[index] + low[index] + high[index])) {
            prad_html_add(chart->html, "%.1f,%.1f ", across(chart, x[index]),
                          down(chart, step < count ? low[index] : high[index]));
        }
    }
    prad_text_add(chart->html, "\"/>\n");
}

void prad_chart_segment(const prad_chart *chart, const char *style, double from_x, double from_y,
                        double to_x, double to_y) {
    prad_chart_line(chart, style, (double[]){from_x, to_x}, (double[]){from_y, to_y}, 2);
}

void prad_chart_rectangle(const prad_chart *chart, const char *style, double left, double right,
                          double bottom, double top) {
    prad_html_add(chart->html, "<path class=\"%s\" d=\"M%.1f %.1fV%.1fH%.1fV%.1fZ\"/>\n", style,
                  across(chart, left), down(chart, bottom), down(chart, top), across(chart, right),
                  down(chart, bottom));
}

void prad_chart_key(prad_text *html, const char *style, bool is_filled, const char *label) {
    prad_text_add(html, "<div class=\"key\"><svg viewBox=\"0 0 28 12\">");
    prad_legend_key_add_shape(html, &(prad_legend_key){style, is_filled, label});
    prad_html_add(html, "</svg><span>%s</span></div>\n", label);
}

const char *prad_chart_solid_style(prad_arena *arena, size_t index) {
    return prad_html_plain(arena, "solid %s", prad_chart_series_style(index));
}

void prad_chart_legend(const prad_chart *chart, const char *style, bool is_filled,
                       const char *label) {
    prad_chart_key(chart->html, style, is_filled, label);
    prad_figure_add_key(chart->canvas, chart->figure, (prad_legend_key){style, is_filled, label});
}

void prad_chart_series_legend(const prad_chart *chart, size_t index, bool is_filled,
                              const char *label) {
    prad_chart_legend(chart,
                      is_filled ? prad_chart_solid_style(chart->html->arena, index)
                                : prad_chart_series_style(index),
                      is_filled, label);
}

void prad_chart_record(const prad_chart *chart, const char *series, const char *group, double x,
                       double y) {
    prad_figure_add_datum(chart->canvas, chart->figure,
                          (prad_datum){series, group, x, y, NAN, NAN});
}
