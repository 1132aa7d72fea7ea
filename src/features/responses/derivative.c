/* PyRadiomics' images of derivatives, which ITK gives as floats. */
#include "features/responses/shared.h"

#include "image/deriche.h"

#include <math.h>
#include <string.h>

typedef struct laplacian_settings {
    double sigma_mm;
    int dimensions;
    const char *label;
} laplacian_settings;

static const prad_setting laplacian_table[] = {
    {PRAD_FIELD(laplacian_settings, sigma_mm, NUMBER), .minimum = 0.01, .maximum = 100,
     .help = "The Gaussian's standard deviation"},
    PRAD_DIMENSIONS_SETTING(laplacian_settings),
    {PRAD_FIELD(laplacian_settings, label, TEXT), .fallback = "",
     .help = "Sigma as the name has it; by default as in 3-0 and 1-5"},
    {0},
};

static prad_status name_laplacian(prad_arena *arena, const void *settings, prad_texts *names) {
    const laplacian_settings *chosen = settings;
    const char *digits = prad_text_of_number(arena, chosen->sigma_mm);
    const int whole = (int)strcspn(digits, ".");
    return chosen->label[0] != '\0'
               ? PRAD_NOTE(arena, names, "log-sigma-%s-mm-3D", chosen->label)
               : PRAD_NOTE(arena, names, "log-sigma-%.*s-%s-mm-3D", whole, digits,
                           digits[whole] == '.' ? digits + whole + 1 : "0");
}

static prad_box reach_laplacian(const void *settings, const prad_grid *grid, const prad_box *box) {
    const laplacian_settings *chosen = settings;
    return prad_deriche_reach(chosen->sigma_mm, chosen->dimensions, grid, box);
}

static prad_status apply_laplacian(const prad_filter_job *job) {
    const laplacian_settings *chosen = job->settings;
    const prad_grid *grid = &job->image->grid;
    for (int axis = 0; axis < chosen->dimensions; axis++) {
        if (grid->size[axis] <
            fmax(4, ceil(chosen->sigma_mm / prad_grid_spacing_mm(grid, axis)) + 1)) {
            *job->reason =
                "PyRadiomics' Laplacian needs at least 4 voxels along each axis, and one "
                "more than sigma spans";
            return PRAD_OK;
        }
    }
    prad_patch response;
    PRAD_TRY(prad_deriche_laplacian(job->scratch, job->isa, chosen->sigma_mm, chosen->dimensions,
                                    job->image, &job->box, &response));
    return job->deliver(job, 0, &response);
}

const prad_filter prad_pyradiomics_log_filter = {
    .component = {.name = "pyradiomics_log",
                  .help = "The recursive Laplacian of a Gaussian, as PyRadiomics makes it",
                  .settings = laplacian_table,
                  .size = sizeof(laplacian_settings)},
    .name = name_laplacian,
    .reach = reach_laplacian,
    .apply = apply_laplacian,
};

typedef struct gradient_settings {
    bool use_spacing;
} gradient_settings;

static const prad_setting gradient_table[] = {
    {PRAD_FIELD(gradient_settings, use_spacing, FLAG), .fallback = "true",
     .help = "Differences are per mm, and not per voxel"},
    {0},
};

static prad_box reach_gradient(const void *settings, const prad_grid *grid, const prad_box *box) {
    (void)settings;
    return prad_filter_reach(PRAD_BORDER_NEAREST, 3, 1, grid, box);
}

static prad_status apply_gradient(const prad_filter_job *job) {
    const prad_convolution how = {.isa = job->isa, .border = PRAD_BORDER_NEAREST};
    const prad_grid *grid = &job->image->grid;
    const bool uses_spacing = ((const gradient_settings *)job->settings)->use_spacing;
    prad_patch slopes[3];
    for (int axis = 0; axis < 3; axis++) {
        const double half = 0.5 / (uses_spacing ? prad_grid_spacing_mm(grid, axis) : 1);
        PRAD_TRY(prad_patch_create(job->scratch, grid, &job->box, &slopes[axis]));
        PRAD_TRY(prad_patch_convolve(&how, job->image, axis,
                                     &(prad_taps){1, (double[]){half, 0, -half}},
                                     prad_target_all(&slopes[axis])));
    }
    double *x = slopes[0].values;
    const double *y = slopes[1].values;
    const double *z = slopes[2].values;
    for (size_t voxel = 0; voxel < prad_box_count(&job->box); voxel++) {
        x[voxel] = (float)sqrt(x[voxel] * x[voxel] + y[voxel] * y[voxel] + z[voxel] * z[voxel]);
    }
    return job->deliver(job, 0, slopes);
}

const prad_filter prad_gradient_filter = {
    .component = {.name = "gradient",
                  .help = "The length of the gradient, by central differences",
                  .settings = gradient_table,
                  .size = sizeof(gradient_settings)},
    .stem = "gradient",
    .reach = reach_gradient,
    .apply = apply_gradient,
};
