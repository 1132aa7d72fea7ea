/* Statistics of Gabor responses in windows. */
#include "features/family.h"

#include "base/number.h"
#include "image/gabor.h"
#include "kernels/window.h"

typedef struct gabor_settings {
    prad_numbers sigmas;
    prad_numbers frequencies;
} gabor_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(gabor_settings, sigmas, NUMBERS), .fallback = "1, 2, 3", .minimum = 0.25,
     .maximum = 32, .fewest = 1, .help = "Standard deviations of the Gaussian, in pixels"},
    {PRAD_FIELD(gabor_settings, frequencies, NUMBERS), .fallback = "0.1, 0.2, 0.3, 0.4, 0.5",
     .minimum = 0.001, .maximum = 0.5, .fewest = 1,
     .help = "Frequencies of the wave, in cycles per pixel"},
    {0},
};

enum {
    MEAN,
    VARIANCE,
    ABSOLUTE_MEAN,
    MODULUS,
    OUTPUTS
};

static const char *const output_names[OUTPUTS] = {"mean", "var", "absmean", "mag"};

static prad_status add_filter(prad_layout *layout, double sigma, double frequency, size_t *part) {
    prad_gabor *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    PRAD_TRY(prad_gabor_create(layout->arena, sigma, frequency, plan));
    const int radius = plan->straight.plain.radius;
    return prad_layout_part(
        layout,
        &(prad_part_outline){.plan = plan, .output_count = OUTPUTS, .margin = {radius, radius, 0}},
        part);
}

static prad_status add_features(prad_layout *layout, size_t part, int side, double sigma,
                                double frequency) {
    char digits[2][PRAD_NUMBER_SIZE] = {0};
    prad_number_format(sigma, digits[0]);
    prad_number_format(frequency, digits[1]);
    for (size_t output = 0; output < OUTPUTS; output++) {
        PRAD_TRY(PRAD_WINDOW_FEATURE(layout, part, output, side, "gabor(%s,%s,%s)", digits[0],
                                     digits[1], output_names[output]));
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const gabor_settings *chosen = settings;
    const size_t frequencies = chosen->frequencies.count;
    size_t first_part = 0;
    for (size_t window = 0; window < layout->scale->windows.count; window++) {
        for (size_t filter = 0; filter < chosen->sigmas.count * frequencies; filter++) {
            const double sigma = chosen->sigmas.items[filter / frequencies];
            const double frequency = chosen->frequencies.items[filter % frequencies];
            if (window == 0) {
                PRAD_TRY(add_filter(layout, sigma, frequency, filter == 0 ? &first_part : NULL));
            }
            PRAD_TRY(add_features(layout, first_part + filter, layout->scale->windows.items[window],
                                  sigma, frequency));
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const prad_window_kernels *kernels = prad_window_kernels_for(job->isa);
    const bool wants_modulus = prad_slice_job_wants(job, MODULUS, 1);
    prad_plane real;
    prad_plane modulus;
    PRAD_TRY(prad_gabor_apply(job->scratch, job->isa, job->plan, job->image, &job->cover, &real,
                              wants_modulus ? &modulus : NULL));
    if (wants_modulus) {
        prad_filter_kernels_for(job->isa)->modulus(&real, &modulus, 1, &modulus);
    }
    for (size_t index = 0; index < job->request_count; index++) {
        const prad_windows *windows = &job->requests[index].windows;
        double *const *values = job->requests[index].values;
        const prad_rectangle whole = prad_whole_window(windows->side);
        if (values[MEAN] != NULL || values[VARIANCE] != NULL) {
            kernels->spread(&real, windows, values[MEAN], values[VARIANCE], NULL);
        }
        if (values[ABSOLUTE_MEAN] != NULL) {
            kernels->absolute_mean(&real, windows, &whole, values[ABSOLUTE_MEAN]);
        }
        if (values[MODULUS] != NULL) {
            kernels->absolute_mean(&modulus, windows, &whole, values[MODULUS]);
        }
    }
    return PRAD_OK;
}

const prad_family prad_gabor_family = {
    .component = {.name = "gabor",
                  .help = "Four statistics in each window of Gabor responses, added over four "
                          "directions",
                  .settings = setting_table,
                  .size = sizeof(gabor_settings)},
    .kind = {.family = "Gabor"},
    .stems = {"#-gabor"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
