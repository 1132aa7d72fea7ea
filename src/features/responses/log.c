/* IBSI's Laplacian of a Gaussian: a sum of separable terms, one for each axis. */
#include "features/responses/shared.h"

#include "image/gaussian.h"

#include <math.h>

typedef struct log_settings {
    double sigma_mm;
    double cutoff;
    int dimensions;
    prad_border padding;
} log_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(log_settings, sigma_mm, NUMBER), .fallback = "1.5", .minimum = 0.01, .maximum = 100,
     .help = "The Gaussian's standard deviation"},
    {PRAD_FIELD(log_settings, cutoff, NUMBER), .fallback = "4", .minimum = 1, .maximum = 10,
     .help = "Where the kernel ends, in sigmas"},
    PRAD_DIMENSIONS_SETTING(log_settings),
    PRAD_PADDING_SETTING(log_settings, "mirror"),
    {0},
};

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const log_settings *chosen = settings;
    return PRAD_NOTE(arena, names, "log-%smm-%dD", prad_text_of_number(arena, chosen->sigma_mm),
                     chosen->dimensions);
}

static double sigma_along(const log_settings *chosen, const prad_grid *grid, int axis) {
    return axis < chosen->dimensions ? chosen->sigma_mm / prad_grid_spacing_mm(grid, axis) : 0;
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const log_settings *chosen = settings;
    int radius[3];
    for (int axis = 0; axis < 3; axis++) {
        radius[axis] =
            (int)fmin(chosen->cutoff * sigma_along(chosen, grid, axis) + 0.5, PRAD_WIDEST_REACH);
    }
    return prad_separable_reach(chosen->padding, grid, box, radius);
}

/* The derivative is per voxel of the finest axis, along which sigma is `widest`. */
static prad_status differentiate(prad_arena *arena, const prad_taps *bell, double sigma,
                                 double widest, prad_taps *curvature) {
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, 2 * (size_t)bell->radius + 1);
    for (int tap = 0; tap <= 2 * bell->radius; tap++) {
        const double distance = (tap - bell->radius) / sigma;
        weights[tap] = bell->weights[tap] * (distance * distance - 1) / (widest * widest);
    }
    *curvature = (prad_taps){bell->radius, weights};
    return PRAD_OK;
}

static prad_status apply(const prad_filter_job *job) {
    const log_settings *chosen = job->settings;
    const prad_grid *grid = &job->image->grid;
    double widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        widest = fmax(widest, sigma_along(chosen, grid, axis));
    }
    if (chosen->cutoff * widest > PRAD_WIDEST_REACH) {
        *job->reason = prad_too_wide;
        return PRAD_OK;
    }
    prad_cascade bells[3] = {0};
    prad_cascade curvatures[3] = {0};
    prad_separable filter = {.count = (size_t)chosen->dimensions};
    for (int axis = 0; axis < chosen->dimensions; axis++) {
        const double sigma = sigma_along(chosen, grid, axis);
        bells[axis].count = curvatures[axis].count = 1;
        PRAD_TRY(prad_gaussian_taps(job->scratch, sigma, chosen->cutoff, bells[axis].taps));
        PRAD_TRY(
            differentiate(job->scratch, bells[axis].taps, sigma, widest, curvatures[axis].taps));
        filter.terms[axis] = (prad_separable_term){{&bells[0], &bells[1], &bells[2]}, {1, 1}};
        filter.terms[axis].along[axis] = &curvatures[axis];
    }
    const prad_convolution how = {.isa = job->isa, .border = chosen->padding};
    prad_patch response;
    PRAD_TRY(prad_separable_apply(job->scratch, &how, &filter, job->image, &job->box, &response));
    return job->deliver(job, 0, &response);
}

const prad_filter prad_log_filter = {
    .component = {.name = "log",
                  .help = "The Laplacian of a Gaussian, as IBSI defines it",
                  .settings = setting_table,
                  .size = sizeof(log_settings)},
    .name = name,
    .reach = reach,
    .apply = apply,
};
