#include "report/plot.h"

#include "num/clamp.h"
#include "report/chart.h"
#include "report/colour.h"
#include "report/element.h"
#include "report/plot_points.h"

#include <math.h>

enum {
    MOST_BINS = 32
};

void prad_plot_roc(const prad_canvas *canvas, const prad_named_curve *curves, size_t count,
                   double side) {
    static const double ends[] = {0, 1};
    prad_chart chart = {
        .canvas = canvas,
        .description = "ROC curve",
        .width = side,
        .height = side,
        .x = prad_chart_axis_over("1 − specificity", 0, 1),
        .y = prad_chart_axis_over("Sensitivity", 0, 1),
    };
    prad_chart_begin(&chart);
    prad_chart_line(&chart, "chance", ends, ends, 2);
    for (size_t index = count; index-- > 0;) {
        const prad_curve *curve = curves[index].curve;
        prad_chart_line(&chart, prad_chart_series_style(index), curve->false_positive_rate,
                        curve->true_positive_rate, curve->count);
    }
    prad_chart_end(&chart);
    prad_text_add(canvas->html, "<div class=\"legend\">\n");
    for (size_t index = 0; index < count; index++) {
        const prad_curve *curve = curves[index].curve;
        prad_chart_series_legend(&chart, index, false, curves[index].label);
        for (size_t corner = 0; corner < curve->count; corner++) {
            prad_chart_record(&chart, curves[index].label, NULL, curve->false_positive_rate[corner],
                              curve->true_positive_rate[corner]);
        }
    }
    prad_text_add(canvas->html, "</div>\n");
}

typedef struct histogram {
    prad_chart_axis axis;
    int bins;
    double bin_width;
    size_t totals[2];
    double percents[2][MOST_BINS];
    double tallest;
} histogram;

static histogram count_classes(const prad_two_classes *classes) {
    histogram counted = {0};
    prad_plot_span span = {NAN, NAN};
    prad_plot_span_add(&span, classes->values, classes->count);
    for (size_t row = 0; row < classes->count; row++) {
        counted.totals[classes->positive[row]] += isfinite(classes->values[row]) != 0;
    }
    counted.axis = prad_plot_span_axis(&span, classes->title);
    const int per_step = counted.totals[0] > 150 && counted.totals[1] > 150 ? 4 : 2;
    counted.bins = per_step * counted.axis.steps;
    counted.bin_width = counted.axis.step / per_step;
    for (size_t row = 0; row < classes->count; row++) {
        if (isfinite(classes->values[row])) {
            const double place = (classes->values[row] - counted.axis.low) / counted.bin_width;
            const bool positive = classes->positive[row];
            double *bin = &counted.percents[positive][(int)prad_clamp(place, 0, counted.bins - 1)];
            *bin += 100.0 / (double)counted.totals[positive];
            counted.tallest = fmax(counted.tallest, *bin);
        }
    }
    return counted;
}

void prad_plot_histogram(const prad_canvas *canvas, const prad_two_classes *classes) {
    static const char *const styles[] = {"negative", "positive"};
    const histogram counted = count_classes(classes);
    prad_chart chart = {
        .canvas = canvas,
        .description = "Histogram by class",
        .width = 400,
        .height = 340,
        .x = counted.axis,
        .y = prad_chart_axis_over("Share of the class (%)", 0, fmax(counted.tallest, 1)),
    };
    prad_chart_begin(&chart);
    for (int bin = 0; bin < counted.bins; bin++) {
        for (int side = 0; side < 2; side++) {
            const double left = counted.axis.low + (bin + 0.1 + 0.4 * side) * counted.bin_width;
            prad_chart_record(&chart, classes->names[side], NULL,
                              counted.axis.low + (bin + 0.5) * counted.bin_width,
                              counted.percents[side][bin]);
            if (counted.percents[side][bin] > 0) {
                prad_chart_rectangle(&chart, styles[side], left, left + 0.4 * counted.bin_width, 0,
                                     counted.percents[side][bin]);
            }
        }
    }
    prad_chart_end(&chart);
    for (int side = 0; side < 2; side++) {
        prad_chart_legend(&chart, styles[side], true,
                          prad_html_plain(canvas->html->arena, "%s (n = %zu)", classes->names[side],
                                          counted.totals[side]));
    }
}

/* A table rather than a drawing, so that long names wrap and the numbers can be copied. */
void prad_plot_heat_map(prad_text *html, const prad_correlations *correlations, size_t count,
                        const char *measure) {
    prad_element_table_begin(html, "heat");
    prad_text_add(html, "<tr><th><th>");
    for (size_t column = 0; column < count; column++) {
        prad_html_add(html, "<th>%zu", column + 1);
    }
    for (size_t row = 0; row < count; row++) {
        prad_html_add(html, "\n<tr><th class=\"name\">%s<th>%zu", correlations->names.items[row],
                      row + 1);
        for (size_t column = 0; column < count; column++) {
            const double value = correlations->values[row * correlations->names.count + column];
            prad_text_add(html, "<td style=\"background:");
            prad_colour_add(html, prad_colour_at(&prad_scale_diverging,
                                                 isfinite(value) ? (value + 1) / 2 : 0.5));
            prad_html_add(html, "\">%.2f", value);
        }
    }
    prad_element_table_end(html);
    prad_colour_bar(html, &prad_scale_diverging, -1, 1, measure);
}
