#include "image/masked_mean.h"

#include "image/gaussian.h"
#include "image/separable.h"

#include <math.h>

/* Of the members' values, or of ones. The box stands alone, with zeros beyond it. */
static prad_status weighted_sums(prad_arena *arena, const prad_mean_weights *weights,
                                 const double *values, double **sums) {
    const prad_convolution how = {.isa = weights->isa, .border = PRAD_BORDER_ZERO};
    prad_patch patches[2] = {weights->reciprocals, weights->reciprocals};
    const size_t count = prad_box_count(&patches->box);
    PRAD_NEW_UNSET(arena, patches[0].values, count);
    PRAD_NEW_UNSET(arena, patches[1].values, count);
    for (size_t offset = 0; offset < count; offset++) {
        patches->values[offset] = !weights->is_member[offset] ? 0
                                  : values != NULL            ? values[offset]
                                                              : 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        PRAD_TRY(prad_patch_convolve(&how, &patches[axis % 2], axis, &weights->bells[axis],
                                     prad_target_all(&patches[1 - axis % 2])));
    }
    *sums = patches[1].values;
    return PRAD_OK;
}

prad_status prad_mean_weights_create(prad_arena *arena, prad_isa isa, const prad_patch *shape,
                                     const bool *is_member, double sigma_mm,
                                     prad_mean_weights *weights) {
    const double cutoff = 3;
    *weights = (prad_mean_weights){.isa = isa, .is_member = is_member, .reciprocals = *shape};
    prad_patch *patch = &weights->reciprocals;
    for (int axis = 0; axis < 3; axis++) {
        const int size = shape->box.size[axis];
        const double sigma = sigma_mm / prad_grid_spacing_mm(&shape->grid, axis);
        patch->box.start[axis] = 0;
        patch->grid.size[axis] = size;
        PRAD_TRY(prad_gaussian_taps(arena, sigma, fmin(cutoff, (size - 1) / sigma),
                                    &weights->bells[axis]));
    }
    PRAD_TRY(weighted_sums(arena, weights, NULL, &patch->values));
    for (size_t offset = 0; offset < prad_box_count(&patch->box); offset++) {
        patch->values[offset] = patch->values[offset] > 0 ? 1 / patch->values[offset] : NAN;
    }
    return PRAD_OK;
}

prad_status prad_masked_mean(const prad_mean_weights *weights, const double *values,
                             double *means) {
    PRAD_SCRATCH(scratch);
    double *sums = NULL;
    PRAD_TRY(weighted_sums(&scratch, weights, values, &sums));
    for (size_t offset = 0; offset < prad_box_count(&weights->reciprocals.box); offset++) {
        means[offset] = sums[offset] * weights->reciprocals.values[offset];
    }
    return PRAD_OK;
}
