/* PyRadiomics' wavelet images. It makes the image even in size with a copy of its first voxels, and
 * takes PyWavelets' first stationary level again and again, without spreading the weights. */
#include "features/responses/shared.h"

#include "image/wavelets.h"

#include <math.h>
#include <string.h>

typedef struct stationary_settings {
    int wavelet;
    int level;
    int start_level;
    int axes;
} stationary_settings;

static const char *const axes_names[] = {"xyz", "xy", "xz", "yz", "x", "y", NULL};

static const prad_setting setting_table[] = {
    {PRAD_FIELD(stationary_settings, wavelet, CHOICE), .fallback = "coif1",
     .choices = prad_wavelet_names, .help = "The wavelet"},
    {PRAD_FIELD(stationary_settings, level, INTEGER), .fallback = "1", .minimum = 1, .maximum = 8,
     .help = "The number of levels that give responses"},
    {PRAD_FIELD(stationary_settings, start_level, INTEGER), .fallback = "0", .minimum = 0,
     .maximum = 8, .help = "The number of levels before them"},
    {PRAD_FIELD(stationary_settings, axes, CHOICE), .fallback = "xyz", .choices = axes_names,
     .help = "The axes that are filtered"},
    {0},
};

static int dimensions_of(const stationary_settings *chosen) {
    return (int)strlen(axes_names[chosen->axes]);
}

/* A band's bits say which axes are high-pass, the first in the highest. Band 0 of the last level
 * comes after all the others. */
static size_t response_of(const stationary_settings *chosen, int level, int band) {
    const int details = (1 << dimensions_of(chosen)) - 1;
    return (size_t)(band > 0 ? level * details + band - 1 : chosen->level * details);
}

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const stationary_settings *chosen = settings;
    const int dimensions = dimensions_of(chosen);
    for (int level = 1; level <= chosen->level; level++) {
        for (int band = 1; band < (1 << dimensions) + (level == chosen->level); band++) {
            char letters[4] = {0};
            for (int step = 0; step < dimensions; step++) {
                letters[step] = "LH"[band >> (dimensions - 1 - step) & 1];
            }
            PRAD_TRY(level == 1 ? PRAD_NOTE(arena, names, "wavelet-%s", letters)
                                : PRAD_NOTE(arena, names, "wavelet%d-%s", level, letters));
        }
    }
    return PRAD_OK;
}

static prad_grid made_even(prad_grid grid) {
    for (int axis = 0; axis < 3; axis++) {
        grid.size[axis] += grid.size[axis] % 2;
    }
    return grid;
}

/* What some levels read of the even image. */
static prad_box read_by(const stationary_settings *chosen, int levels, const prad_grid *even,
                        const prad_box *box) {
    int radius[3] = {0};
    for (const char *axis = axes_names[chosen->axes]; *axis != '\0'; axis++) {
        radius[*axis - 'x'] = levels * prad_wavelet_radius(chosen->wavelet);
    }
    return prad_separable_reach(PRAD_BORDER_PERIODIC, even, box, radius);
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const stationary_settings *chosen = settings;
    const prad_grid even = made_even(*grid);
    const prad_box read = read_by(chosen, chosen->start_level + chosen->level, &even, box);
    return prad_border_sources(PRAD_BORDER_PERIODIC, grid, &read);
}

typedef struct decomposition {
    const prad_filter_job *job;
    prad_convolution how;
    prad_taps taps[2];
    int level; /* From 0 at the first that gives responses. */
} decomposition;

static bool wants_any(const decomposition *work, int first, int count) {
    const stationary_settings *chosen = work->job->settings;
    bool wants = false;
    for (int band = first; band < first + count; band++) {
        wants |= (band > 0 || work->level == chosen->level - 1) &&
                 work->job->wanted[response_of(chosen, work->level, band)];
    }
    return wants;
}

/* Delivers the bands that begin with the `step` bits of `band`, whose passes made `source`. */
static prad_status split(const decomposition *work, const prad_patch *source, prad_box read,
                         int step, int band) {
    const prad_filter_job *job = work->job;
    const stationary_settings *chosen = job->settings;
    const int left = dimensions_of(chosen) - step;
    if (left == 0) {
        const prad_patch response = {job->image->grid, source->box, source->values};
        return job->deliver(job, response_of(chosen, work->level, band), &response);
    }
    PRAD_SCRATCH(scratch);
    const int axis = axes_names[chosen->axes][step] - 'x';
    const prad_box box = prad_box_along(read, axis, &job->box);
    prad_patch half;
    PRAD_TRY(prad_patch_create(&scratch, &source->grid, &box, &half));
    for (int high = 0; high < 2; high++) {
        if (wants_any(work, (2 * band + high) << (left - 1), 1 << (left - 1))) {
            PRAD_TRY(prad_patch_convolve(&work->how, source, axis, &work->taps[high],
                                         prad_target_all(&half)));
            PRAD_TRY(split(work, &half, box, step + 1, 2 * band + high));
        }
    }
    return PRAD_OK;
}

/* Replaces the image with its approximation, where that many further levels read it. */
static prad_status approximate(prad_arena *owner, const decomposition *work, int further,
                               prad_patch *image) {
    const stationary_settings *chosen = work->job->settings;
    const prad_box kept = read_by(chosen, further, &image->grid, &work->job->box);
    prad_box box = read_by(chosen, 1, &image->grid, &kept);
    for (const char *axis = axes_names[chosen->axes]; *axis != '\0'; axis++) {
        PRAD_SCRATCH(earlier);
        prad_arena_adopt(&earlier, owner);
        const prad_patch source = *image;
        box = prad_box_along(box, *axis - 'x', &kept);
        PRAD_TRY(prad_patch_create(owner, &source.grid, &box, image));
        PRAD_TRY(prad_patch_convolve(&work->how, &source, *axis - 'x', &work->taps[0],
                                     prad_target_all(image)));
    }
    return PRAD_OK;
}

/* PyWavelets holds a coiflet's floats without their factor of root 2. */
static prad_status round_weights(prad_arena *arena, int wavelet, prad_taps *taps) {
    const double factor = strncmp(prad_wavelet_names[wavelet], "coif", 4) == 0 ? M_SQRT2 : 1;
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, 2 * (size_t)taps->radius + 1);
    for (int tap = 0; tap <= 2 * taps->radius; tap++) {
        weights[tap] = (float)(taps->weights[tap] / factor) * (float)factor;
    }
    taps->weights = weights;
    return PRAD_OK;
}

static prad_status apply(const prad_filter_job *job) {
    PRAD_SCRATCH(owner);
    const stationary_settings *chosen = job->settings;
    decomposition work = {
        job, {job->isa, PRAD_BORDER_PERIODIC, job->is_single, true}, .level = -chosen->start_level};
    for (int high = 0; high < 2; high++) {
        PRAD_TRY(prad_wavelet_taps(job->scratch, chosen->wavelet, high, 1, &work.taps[high]));
        PRAD_TRY(job->is_single ? round_weights(job->scratch, chosen->wavelet, &work.taps[high])
                                : PRAD_OK);
    }
    const prad_grid even = made_even(job->image->grid);
    const prad_box read = read_by(chosen, chosen->start_level + chosen->level, &even, &job->box);
    prad_patch image;
    PRAD_TRY(prad_patch_pad(&owner, job->image, PRAD_BORDER_PERIODIC, &read, &image));
    image.grid = even;
    for (; work.level < chosen->level; work.level++) {
        const int further = chosen->level - 1 - work.level;
        PRAD_TRY(work.level >= 0 ? split(&work, &image, read_by(chosen, 1, &even, &job->box), 0, 0)
                                 : PRAD_OK);
        PRAD_TRY(further > 0 ? approximate(&owner, &work, further, &image) : PRAD_OK);
    }
    return PRAD_OK;
}

const prad_filter prad_pyradiomics_wavelet_filter = {
    .component = {.name = "pyradiomics_wavelet",
                  .help = "All the bands of a wavelet, as PyRadiomics makes them",
                  .settings = setting_table,
                  .size = sizeof(stationary_settings)},
    .name = name,
    .reach = reach,
    .apply = apply,
};
