#include "report/picture.h"

#include "codec/base64.h"
#include "codec/html.h"
#include "num/clamp.h"
#include "num/order.h"
#include "report/chart.h"
#include "report/colour.h"

#include <math.h>

enum {

    /* The drawing is a square of this many units, with the slice in its middle. */
    SIDE = 240,
};

static size_t pixel_count(const prad_picture *picture) {
    const bool has_size = picture->pixel_width_mm > 0 && picture->pixel_height_mm > 0;
    return has_size && picture->image != NULL ? picture->width * picture->height : 0;
}

static double image_at(const prad_picture *picture, size_t index) {
    return picture->image[index];
}

/* Where the gland is known, the tissue around it stays grey as a landmark. */
static double feature_at(const prad_picture *picture, size_t index) {
    const bool is_outlined = picture->gland == NULL || picture->gland[index] ||
                             (picture->lesion != NULL && picture->lesion[index]);
    return picture->feature != NULL && is_outlined ? picture->feature[index] : NAN;
}

typedef double (*pixel_reader)(const prad_picture *picture, size_t index);

/* Leaves out the tails, so that a few wild voxels do not flatten the rest. */
static prad_status range_of(const prad_picture *picture, pixel_reader value_at,
                            prad_display_range *range) {
    PRAD_SCRATCH(scratch);
    double *finite = NULL;
    PRAD_NEW_UNSET(&scratch, finite, pixel_count(picture));
    size_t kept = 0;
    for (size_t index = 0; index < pixel_count(picture); index++) {
        finite[kept] = value_at(picture, index);
        kept += isfinite(finite[kept]) != 0;
    }
    range->low = prad_quantile(finite, kept, 0.002);
    range->high = prad_quantile(finite, kept, 0.998);
    return PRAD_OK;
}

/* The median of each end, so that one very bright exam does not leave the others black. */
static prad_status fit_range(const prad_picture *const *pictures, size_t count,
                             pixel_reader value_at, prad_display_range *range) {
    PRAD_SCRATCH(scratch);
    double *lows = NULL;
    double *highs = NULL;
    PRAD_NEW(&scratch, lows, count);
    PRAD_NEW(&scratch, highs, count);
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        PRAD_TRY(range_of(pictures[index], value_at, range));
        lows[kept] = range->low;
        highs[kept] = range->high;
        kept += isfinite(range->high - range->low) != 0;
    }
    range->low = prad_quantile(lows, kept, 0.5);
    range->high = prad_quantile(highs, kept, 0.5);
    return PRAD_OK;
}

prad_status prad_picture_fit_display(const prad_picture *const *pictures, size_t count,
                                     prad_display *display) {
    PRAD_TRY(fit_range(pictures, count, image_at, &display->image));
    return fit_range(pictures, count, feature_at, &display->feature);
}

/* NaN has the lowest level. */
static int level_of(double value, prad_display_range shown, int levels) {
    const double share = value == shown.low && value == shown.high
                             ? 0.5
                             : (value - shown.low) / (shown.high - shown.low);
    return (int)prad_clamp(share * levels, 0, levels - 1);
}

/* One palette holds the greys, and then each colour in each of its shades. */
typedef struct palette_plan {
    int greys;
    int colours;
    int shades;
} palette_plan;

static size_t fill_palette(const palette_plan *plan, prad_colour *palette) {
    size_t count = 0;
    for (int level = 0; level < plan->greys; level++) {
        palette[count++] = prad_colour_at(&prad_scale_grey, level / (plan->greys - 1.0));
    }
    for (int level = 0; level < plan->colours; level++) {
        const prad_colour pure =
            prad_colour_at(&prad_scale_sequential, level / (plan->colours - 1.0));
        for (int shade = 0; shade < plan->shades; shade++) {
            const prad_colour grey = prad_colour_at(&prad_scale_grey, (shade + 0.5) / plan->shades);
            palette[count++] =
                prad_colour_at(&(prad_colour_scale){2, {pure, grey}}, plan->shades > 1 ? 0.35 : 0);
        }
    }
    return count;
}

static prad_status add_pixels(prad_text *html, const prad_picture *picture,
                              const prad_display *display) {
    PRAD_SCRATCH(scratch);
    const palette_plan plan = picture->is_translucent
                                  ? (palette_plan){64, 24, 8}
                                  : (palette_plan){128, picture->feature != NULL ? 128 : 0, 1};
    const size_t count = pixel_count(picture);
    uint8_t *pixels = NULL;
    PRAD_NEW_UNSET(&scratch, pixels, count);
    for (size_t index = 0; index < count; index++) {
        const double feature = feature_at(picture, index);
        const double value = picture->image[index];
        pixels[index] =
            (uint8_t)(isfinite(feature)
                          ? plan.greys +
                                plan.shades * level_of(feature, display->feature, plan.colours) +
                                level_of(value, display->image, plan.shades)
                          : level_of(value, display->image, plan.greys));
    }
    prad_colour palette[256];
    const prad_raster raster = {picture->width, picture->height, pixels,
                                fill_palette(&plan, palette), palette};
    prad_bytes encoded;
    PRAD_TRY(prad_png_encode(&scratch, &raster, &encoded));
    prad_html_add(html, "<image width=\"%zu\" height=\"%zu\" href=\"data:image/png;base64,",
                  picture->width, picture->height);
    prad_base64_add(html, encoded.data, encoded.size);
    prad_text_add(html, "\"/>\n");
    return PRAD_OK;
}

/* One before the first pixel wraps around to a position that is outside too. */
static bool is_inside(const prad_picture *picture, const uint8_t *mask, size_t x, size_t y) {
    return x < picture->width && y < picture->height && mask[y * picture->width + x] != 0;
}

/* The edges between each row and the one above, or else between columns, joined into runs. */
static void add_edges(prad_text *html, const prad_picture *picture, const uint8_t *mask,
                      bool is_level) {
    const size_t lines = is_level ? picture->height : picture->width;
    const size_t length = is_level ? picture->width : picture->height;
    for (size_t line = 0; line <= lines; line++) {
        size_t run = 0;
        for (size_t place = 0; place <= length; place++) {
            const size_t x = is_level ? place : line;
            const size_t y = is_level ? line : place;
            if (is_inside(picture, mask, x, y) !=
                is_inside(picture, mask, x - !is_level, y - is_level)) {
                run++;
            } else if (run > 0) {
                prad_html_add(html, "M%zu %zu%s-%zu", x, y, is_level ? "h" : "v", run);
                run = 0;
            }
        }
    }
}

/* Follows the pixels' edges, so that it shows exactly which of them belong to the mask. */
static void add_outline(prad_text *html, const prad_picture *picture, const uint8_t *mask,
                        const char *style) {
    if (mask != NULL) {
        prad_html_add(html, "<path class=\"line %s\" d=\"", style);
        add_edges(html, picture, mask, true);
        add_edges(html, picture, mask, false);
        prad_text_add(html, "\"/>\n");
    }
}

static void add_centre(prad_text *html, const prad_picture *picture) {
    double count = 0;
    double x = 0;
    double y = 0;
    for (size_t row = 0; row < picture->height; row++) {
        for (size_t column = 0; column < picture->width; column++) {
            const double is_inside = picture->lesion[row * picture->width + column] != 0;
            count += is_inside;
            x += is_inside * ((double)column + 0.5);
            y += is_inside * ((double)row + 0.5);
        }
    }
    if (count > 0) {
        prad_html_add(html, "<path class=\"line lesion\" d=\"M%.1f %.1fm-3 0h6m-3-3v6\"/>\n",
                      x / count, y / count);
    }
}

static void add_scale_bar(prad_text *html, double side_mm) {
    const double length_mm = prad_chart_axis_over(NULL, 0, 0.7 * side_mm).step;
    const double length = SIDE * length_mm / side_mm;
    prad_html_add(html,
                  "<rect class=\"ruler\" x=\"10\" y=\"%d\" width=\"%.1f\" height=\"4\"/>"
                  "<text class=\"ruler\" x=\"10\" y=\"%d\">%.2g mm</text>\n",
                  SIDE - 13, length, SIDE - 18, length_mm);
}

static prad_status add_drawing(prad_text *html, const prad_picture *picture,
                               const prad_display *display) {
    const double width_mm = (double)picture->width * picture->pixel_width_mm;
    const double height_mm = (double)picture->height * picture->pixel_height_mm;
    const double side_mm = fmax(width_mm, height_mm);
    const double zoom = SIDE / side_mm;
    prad_html_add(html,
                  "<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %d\">"
                  "<g transform=\"translate(%.2f %.2f) scale(%.4f %.4f)\">\n",
                  picture->title, SIDE, SIDE, zoom * (side_mm - width_mm) / 2,
                  zoom * (side_mm - height_mm) / 2, zoom * picture->pixel_width_mm,
                  zoom * picture->pixel_height_mm);
    PRAD_TRY(add_pixels(html, picture, display));
    add_outline(html, picture, picture->gland, "gland");
    add_outline(html, picture, picture->lesion, "lesion");
    if (picture->marks_centre) {
        add_centre(html, picture);
    }
    prad_text_add(html, "</g>");
    add_scale_bar(html, side_mm);
    prad_text_add(html, "</svg>\n");
    return PRAD_OK;
}

prad_status prad_picture_draw(prad_text *html, const prad_picture *picture,
                              const prad_display *display) {
    if (pixel_count(picture) == 0) {
        return PRAD_OK;
    }
    prad_text_add(html, "<figure class=\"picture\">");
    PRAD_TRY(add_drawing(html, picture, display));
    const bool is_map = picture->feature != NULL;
    const prad_display_range shown = is_map ? display->feature : display->image;
    if (isnan(shown.low)) {
        prad_text_add(html, "<p class=\"aside\">No values to show.</p>");
    } else {
        prad_colour_bar(html, is_map ? &prad_scale_sequential : &prad_scale_grey, shown.low,
                        shown.high, picture->unit);
    }
    prad_html_add(html, "<figcaption class=\"name\">%s</figcaption></figure>\n", picture->title);
    return PRAD_OK;
}

void prad_picture_gallery_begin(prad_text *html, size_t count, bool is_hidden) {
    prad_html_add(html, "<div class=\"gallery\" style=\"--columns:%zu\"%s>\n",
                  count == 5 || count == 6 ? count : 4, is_hidden ? " hidden" : "");
}
