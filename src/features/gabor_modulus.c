/* The modulus of a Gabor filter's response at each pixel, for each wavelength and direction. */
#include "features/family.h"

#include "base/number.h"
#include "image/gabor.h"

#include <math.h>

typedef struct modulus_settings {
    prad_numbers wavelengths;
    int directions;
    double width;
} modulus_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(modulus_settings, wavelengths, NUMBERS),
     .fallback = "2.8284271247461903, 5.656854249492381, 8.2, 11.313708498984761, "
                 "22.627416997969522, 45.254833995939045",
     .minimum = 2, .maximum = 128, .fewest = 1, .help = "Of the wave, in pixels"},
    {PRAD_FIELD(modulus_settings, directions, INTEGER), .fallback = "8", .minimum = 1,
     .maximum = 64, .help = "The number of equal steps from 0 to 180 degrees"},
    {PRAD_FIELD(modulus_settings, width, NUMBER), .fallback = "0.56", .minimum = 0.2, .maximum = 1,
     .help = "The Gaussian's standard deviation, in wavelengths"},
    {0},
};

/* A part is a direction up to 90 degrees, with its mirror image as the second output. */
static prad_status add_pair(prad_layout *layout, double sigma, double wavelength, double angle,
                            size_t *part) {
    prad_gabor_pair *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    PRAD_TRY(prad_gabor_pair_create(layout->arena, sigma, 1 / wavelength, angle, plan));
    const int radius = plan->across.plain.radius;
    const prad_part_outline outline = {
        .plan = plan, .output_count = 2, .margin = {radius, radius, 0}};
    return prad_layout_part(layout, &outline, part);
}

static prad_status add_wavelength(prad_layout *layout, const modulus_settings *chosen,
                                  double wavelength) {
    const size_t directions = (size_t)chosen->directions;
    size_t first_part = 0;
    for (size_t step = 0; step < directions; step++) {
        const bool is_mirrored = 2 * step > directions;
        const double share = (double)step / (double)directions;
        if (!is_mirrored) {
            PRAD_TRY(add_pair(layout, chosen->width * wavelength, wavelength, share * M_PI,
                              step == 0 ? &first_part : NULL));
        }
        char digits[2][PRAD_NUMBER_SIZE] = {0};
        prad_number_format(round(100 * wavelength) / 100, digits[0]);
        prad_number_format(round(1800 * share) / 10, digits[1]);
        PRAD_TRY(prad_layout_feature(
            layout, first_part + (is_mirrored ? directions - step : step), is_mirrored,
            (prad_support){.side = 1},
            prad_arena_format(layout->arena, "gabor_modulus(%s,%s)", digits[0], digits[1])));
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const modulus_settings *chosen = settings;
    for (size_t index = 0; index < chosen->wavelengths.count; index++) {
        PRAD_TRY(add_wavelength(layout, chosen, chosen->wavelengths.items[index]));
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    return prad_gabor_pair_apply(job->isa, job->plan, job->image, &job->requests->windows,
                                 job->requests->values);
}

const prad_family prad_gabor_modulus_family = {
    .component = {.name = "gabor_modulus",
                  .help = "Maps of the modulus of Gabor responses, by wavelength and direction",
                  .settings = setting_table,
                  .size = sizeof(modulus_settings)},
    .kind = {.family = "Gabor"},
    .stems = {"gabor_modulus"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
