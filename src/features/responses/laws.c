/* IBSI's Laws filters, and their energy. */
#include "features/responses/shared.h"

#include "image/laws.h"

#include <math.h>
#include <string.h>

typedef struct laws_settings {
    const char *kernels;
    prad_pooling pooling;
    int energy_distance;
    prad_border padding;
} laws_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(laws_settings, kernels, TEXT), .fallback = "L5E5E5",
     .help = "For x, y and z, or for x and y in 2D: L3, E3, S3, L5, E5, S5, W5 or R5"},
    PRAD_POOLING_SETTING(laws_settings),
    {PRAD_FIELD(laws_settings, energy_distance, INTEGER), .fallback = "0", .minimum = 0,
     .maximum = 50, .help = "Above 0: the mean absolute response within this many voxels"},
    PRAD_PADDING_SETTING(laws_settings, "mirror"),
    {0},
};

/* NULL if the two characters name none. */
static const prad_taps *kernel_named(const char *name) {
    const char *letter = strchr(PRAD_LAWS_LETTERS, name[0]);
    const size_t index = letter != NULL ? PRAD_LAWS_KERNELS - strlen(letter) : PRAD_LAWS_KERNELS;
    return name[1] == '5' && index < PRAD_LAWS_KERNELS         ? &prad_laws_taps[index]
           : name[1] == '3' && index < PRAD_SHORT_LAWS_KERNELS ? &prad_short_laws_taps[index]
                                                               : NULL;
}

static int dimensions_of(const laws_settings *chosen) {
    return (int)strlen(chosen->kernels) / 2;
}

static prad_status check(const void *settings, prad_error *error) {
    const char *kernels = ((const laws_settings *)settings)->kernels;
    bool is_valid = strlen(kernels) == 4 || strlen(kernels) == 6;
    for (const char *next = kernels; is_valid && *next != '\0'; next += 2) {
        is_valid = kernel_named(next) != NULL;
    }
    return is_valid ? PRAD_OK
                    : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                "'%s' names no Laws filter. Join two or three of L3, E3, S3, L5, "
                                "E5, S5, W5 and R5, as in L5E5E5",
                                kernels);
}

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const laws_settings *chosen = settings;
    const char *pooled = prad_pooling_suffixes[chosen->pooling];
    return chosen->energy_distance == 0
               ? PRAD_NOTE(arena, names, "laws-%s%s", chosen->kernels, pooled)
               : PRAD_NOTE(arena, names, "laws-%s%s-energy%d", chosen->kernels, pooled,
                           chosen->energy_distance);
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const laws_settings *chosen = settings;
    return prad_filter_reach(chosen->padding, dimensions_of(chosen),
                             PRAD_LAWS_RADIUS + chosen->energy_distance, grid, box);
}

/* Each kernel is scaled to a length of 1. That is done last, so whole numbers cancel exactly. */
static prad_status design(prad_arena *arena, const laws_settings *chosen, prad_separable *filter) {
    prad_cascade cascades[3];
    double scale = 1;
    for (ptrdiff_t axis = 0; axis < dimensions_of(chosen); axis++) {
        const prad_taps *taps = kernel_named(chosen->kernels + 2 * axis);
        double squares = 0;
        for (int tap = 0; tap <= 2 * taps->radius; tap++) {
            squares += taps->weights[tap] * taps->weights[tap];
        }
        scale /= sqrt(squares);
        cascades[axis] = (prad_cascade){.count = 1, .taps = {*taps}};
    }
    PRAD_TRY(
        prad_separable_pooled(arena, cascades, dimensions_of(chosen), chosen->pooling, filter));
    for (size_t term = 0; term < filter->count; term++) {
        filter->terms[term].factors[0] *= scale;
        filter->terms[term].factors[1] *= scale;
    }
    return PRAD_OK;
}

static prad_status apply(const prad_filter_job *job) {
    const laws_settings *chosen = job->settings;
    const prad_convolution how = {.isa = job->isa, .border = chosen->padding};
    const int dimensions = dimensions_of(chosen);
    const int distance = chosen->energy_distance;
    const prad_box box =
        prad_filter_reach(chosen->padding, dimensions, distance, &job->image->grid, &job->box);
    prad_separable filter;
    prad_patch response;
    PRAD_TRY(design(job->scratch, chosen, &filter));
    PRAD_TRY(prad_separable_apply(job->scratch, &how, &filter, job->image, &box, &response));
    if (distance > 0) {
        for (size_t voxel = 0; voxel < prad_box_count(&box); voxel++) {
            response.values[voxel] = fabs(response.values[voxel]);
        }
        PRAD_TRY(prad_filter_mean(job->scratch, &how, dimensions, distance, &response, &job->box,
                                  &response));
    }
    return job->deliver(job, 0, &response);
}

const prad_filter prad_laws_filter = {
    .component = {.name = "laws",
                  .help = "A Laws filter or its energy, as IBSI defines them",
                  .settings = setting_table,
                  .size = sizeof(laws_settings),
                  .check = check},
    .name = name,
    .reach = reach,
    .apply = apply,
};
