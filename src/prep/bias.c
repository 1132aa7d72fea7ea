#include "prep/bias.h"

#include "image/resample.h"
#include "num/order.h"
#include "num/products.h"
#include "prep/itk_adapter.h"
#include "prep/shrink.h"

#include <math.h>
#include <string.h>

/* On a narrower crop the spline follows the zones of the gland, and flattens them. */
static const double margin_mm = 20;
/* The spans of the spline are some 40 mm long, so finer voxels would only cost time. */
static const double shrunk_mm = 6;
/* Of the median. Air and bone below this hold noise, which the field does not scale. */
static const double tissue_share = 0.15;
/* N4 sharpens the peaks of tissues in the histogram, and blocks that mix tissues fill the gaps
 * between those. Such a block's variance, over its squared mean, is above both this multiple of the
 * median block's and the floor. */
static const double uneven_multiple = 4;
static const double uneven_floor = 0.1 * 0.1;
/* ITK's default blur of 0.15 suits the brain. An endorectal coil's field is several times as
 * strong, and would still be mostly there after hundreds of iterations. */
static const prad_itk_n4 n4_settings = {
    .levels = PRAD_BIAS_LEVELS, .iterations = 20, .tolerance = 1e-3, .blur = 0.5};

/* The weight of each knot at one index along an axis. */
typedef struct knot_weights {
    double of[PRAD_BIAS_KNOTS];
} knot_weights;

static knot_weights weights_at(const prad_bias_field *field, int axis, int index) {
    const int spans = PRAD_BIAS_KNOTS - 3;
    const double share = (index - field->first[axis]) / (field->last[axis] - field->first[axis]);
    const double position = spans * fmin(fmax(share, 0), 1);
    knot_weights weights;
    for (int knot = 0; knot < PRAD_BIAS_KNOTS; knot++) {
        const double outer = fmax(2 - fabs(position + 1 - knot), 0);
        const double inner = fmax(outer - 1, 0);
        weights.of[knot] = (outer * outer * outer - 4 * inner * inner * inner) / 6;
    }
    return weights;
}

/* The lattice along x, once the other two axes are fixed. */
static knot_weights lattice_row(const prad_bias_field *field, int y, int z) {
    const knot_weights down = weights_at(field, 1, y);
    const knot_weights through = weights_at(field, 2, z);
    knot_weights row = {0};
    for (int slice = 0; slice < PRAD_BIAS_KNOTS; slice++) {
        for (int line = 0; line < PRAD_BIAS_KNOTS; line++) {
            for (int knot = 0; knot < PRAD_BIAS_KNOTS; knot++) {
                row.of[knot] +=
                    through.of[slice] * down.of[line] * field->lattice[slice][line][knot];
            }
        }
    }
    return row;
}

prad_status prad_bias_remove(const prad_bias_field *field, prad_patch *patch) {
    const prad_box *box = &patch->box;
    PRAD_SCRATCH(scratch);
    knot_weights *across = NULL;
    PRAD_NEW_UNSET(&scratch, across, (size_t)box->size[0]);
    for (int x = 0; x < box->size[0]; x++) {
        across[x] = weights_at(field, 0, box->start[0] + x);
    }
    double *value = patch->values;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const knot_weights row = lattice_row(field, y, z);
            for (int x = 0; x < box->size[0]; x++) {
                *value++ *= exp(-prad_sum_products(row.of, across[x].of, PRAD_BIAS_KNOTS));
            }
        }
    }
    return PRAD_OK;
}

/* The weights sum to 1, so a constant taken from every knot is taken from the field. */
static void level_over(const prad_box *box, prad_bias_field *field) {
    knot_weights across = {0};
    for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
        const knot_weights weights = weights_at(field, 0, x);
        for (int knot = 0; knot < PRAD_BIAS_KNOTS; knot++) {
            across.of[knot] += weights.of[knot];
        }
    }
    double sum = 0;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const knot_weights row = lattice_row(field, y, z);
            sum += prad_sum_products(row.of, across.of, PRAD_BIAS_KNOTS);
        }
    }
    const int knots = PRAD_BIAS_KNOTS;
    for (int point = 0; point < knots * knots * knots; point++) {
        field->lattice[point / knots / knots][point / knots % knots][point % knots] -=
            sum / (double)prad_box_count(box);
    }
}

/* Scales the patch to a median of 1 and sets what is no tissue to 0. False if the rest is flat. */
static bool keep_tissue(prad_patch *patch, double *sorted) {
    const size_t count = prad_box_count(&patch->box);
    size_t positive = 0;
    for (size_t voxel = 0; voxel < count; voxel++) {
        sorted[positive] = patch->values[voxel];
        positive += patch->values[voxel] > 0;
    }
    const double median = prad_quantile(sorted, positive, 0.5);
    bool varies = false;
    for (size_t voxel = 0; voxel < count; voxel++) {
        const double scaled = patch->values[voxel] / median;
        patch->values[voxel] = scaled > tissue_share ? scaled : 0;
        varies |= scaled > tissue_share && fabs(scaled - 1) > 1e-4;
    }
    return varies;
}

/* Sets the uneven blocks of `shrunk` to 0. It squares the patch that they were made from. */
static prad_status keep_even(prad_patch *patch, prad_patch *shrunk, double *sorted) {
    PRAD_SCRATCH(scratch);
    prad_patch spread;
    for (size_t voxel = 0; voxel < prad_box_count(&patch->box); voxel++) {
        patch->values[voxel] *= patch->values[voxel];
    }
    PRAD_TRY(prad_patch_shrink(&scratch, patch, shrunk_mm, &spread));
    const size_t count = prad_box_count(&shrunk->box);
    size_t tissue = 0;
    for (size_t block = 0; block < count; block++) {
        const double mean = shrunk->values[block];
        if (mean > 0) {
            sorted[tissue++] = spread.values[block] = spread.values[block] / (mean * mean) - 1;
        }
    }
    const double limit = fmax(uneven_multiple * prad_quantile(sorted, tissue, 0.5), uneven_floor);
    for (size_t block = 0; block < count; block++) {
        shrunk->values[block] = spread.values[block] <= limit ? shrunk->values[block] : 0;
    }
    return PRAD_OK;
}

prad_status prad_bias_estimate(const prad_volume *image, const prad_box *gland,
                               prad_bias_field *field, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_patch shrunk;
    double *sorted = NULL;
    const prad_box reach = prad_box_widen_mm(gland, margin_mm, &image->grid);
    prad_patch patch;
    PRAD_TRY(prad_volume_mean(&scratch, image, NULL, &reach, &patch));
    PRAD_TRY(prad_patch_shrink(&scratch, &patch, shrunk_mm, &shrunk));
    PRAD_NEW_UNSET(&scratch, sorted, prad_box_count(&shrunk.box));
    const int *size = shrunk.grid.size;
    if (size[0] < 2 || size[1] < 2 || size[2] < 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "N4 needs a volume, and this is one slice. Give the whole volume, or set "
                         "bias_correction to never");
    }
    const prad_affine to_fine = prad_grid_index_map(&shrunk.grid, &image->grid);
    *field = (prad_bias_field){0};
    prad_affine_apply(&to_fine, (double[3]){0}, field->first);
    prad_affine_apply(&to_fine, (double[]){size[0] - 1, size[1] - 1, size[2] - 1}, field->last);
    PRAD_TRY(keep_even(&patch, &shrunk, sorted));
    if (!keep_tissue(&shrunk, sorted)) {
        return PRAD_OK;
    }
    double lattice[PRAD_BIAS_KNOTS * PRAD_BIAS_KNOTS * PRAD_BIAS_KNOTS];
    const prad_status status = prad_itk_bias_field(
        &(prad_itk_array){{size[0], size[1], size[2]}, shrunk.values}, &n4_settings, lattice);
    PRAD_TRY(status == PRAD_ERROR_MEMORY ? status : PRAD_OK);
    if (status == PRAD_OK) {
        memcpy(field->lattice, lattice, sizeof lattice);
        level_over(gland, field);
    }
    return status == PRAD_OK && isfinite(field->lattice[0][0][0])
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "N4 found no bias field. Check the image, or set bias_correction to "
                           "never");
}
