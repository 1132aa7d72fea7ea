#include "report/colour.h"

#include "codec/html.h"
#include "num/clamp.h"
#include "report/chart.h"

#include <math.h>

const prad_colour_scale prad_scale_grey = {2, {{0, 0, 0}, {255, 255, 255}}};

/* Samples of viridis (Smith and van der Walt, CC0). */
const prad_colour_scale prad_scale_sequential = {9,
                                                 {{68, 1, 84},
                                                  {71, 45, 123},
                                                  {59, 82, 139},
                                                  {44, 114, 142},
                                                  {33, 145, 140},
                                                  {40, 174, 128},
                                                  {94, 201, 98},
                                                  {173, 220, 48},
                                                  {253, 231, 37}}};

/* Blue to orange, light enough throughout for dark text. */
const prad_colour_scale prad_scale_diverging = {3,
                                                {{74, 150, 209}, {250, 250, 250}, {232, 128, 48}}};

static uint8_t blend(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

prad_colour prad_colour_at(const prad_colour_scale *scale, double share) {
    const double steps = (double)scale->count - 1;
    const double position = prad_clamp(share, 0, 1) * steps;
    const double step = fmin(floor(position), steps - 1);
    const prad_colour *pair = &scale->stops[(size_t)step];
    return (prad_colour){blend(pair[0].red, pair[1].red, position - step),
                         blend(pair[0].green, pair[1].green, position - step),
                         blend(pair[0].blue, pair[1].blue, position - step)};
}

void prad_colour_add(prad_text *html, prad_colour colour) {
    prad_text_add_format(html, "#%02x%02x%02x", colour.red, colour.green, colour.blue);
}

void prad_colour_bar(prad_text *html, const prad_colour_scale *scale, double low, double high,
                     const char *unit) {
    prad_text_add(html, "<div class=\"colours\"><i style=\"background:linear-gradient(90deg");
    for (size_t stop = 0; stop < scale->count; stop++) {
        prad_text_add(html, ",");
        prad_colour_add(html, scale->stops[stop]);
    }
    const prad_notation notation = prad_notation_for(low, high, (high - low) / 20);
    prad_html_add(html, ")\"></i><span>%.*f</span><span>%s</span><span>%.*f</span></div>\n",
                  notation.decimals, low / notation.factor,
                  prad_notation_unit(html->arena, &notation, unit), notation.decimals,
                  high / notation.factor);
}
