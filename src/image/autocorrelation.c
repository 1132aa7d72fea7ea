/* A sum over pairs of a function of their offset is a sum over frequencies (Parseval), once the box
 * is padded so that no offset wraps around. No transform back is needed, so only one plane of
 * frequencies is ever held in full. */
#include "image/autocorrelation.h"

#include "data/distance.h"
#include "image/border.h"
#include "image/fourier.h"

#include <string.h>

enum {
    ONES,
    VALUES,
    SQUARES,
    WEIGHTS, /* By offset, so mirrored around 0. Their transform is real. */
    FIELDS
};

static prad_status sum_directly(const prad_region *region, const double *values,
                                prad_weighted_pairs *sums) {
    PRAD_SCRATCH(scratch);
    double(*points)[3] = NULL;
    double spacing_mm[3];
    size_t count = 0;
    PRAD_NEW_UNSET(&scratch, points, region->count);
    prad_grid_spacings_mm(&region->grid, spacing_mm);
    for (prad_region_run run = {0}; prad_region_next_run(region, &run);) {
        for (int x = run.x; x < run.x + run.length; x++, count++) {
            points[count][0] = x * spacing_mm[0];
            points[count][1] = run.y * spacing_mm[1];
            points[count][2] = run.z * spacing_mm[2];
            const double own = values[count];
            for (size_t other = 0; other < count; other++) {
                const double weight = 1 / prad_distance(points[count], points[other]);
                sums->ones += 2 * weight;
                sums->products += 2 * weight * own * values[other];
                sums->squares += weight * (own * own + values[other] * values[other]);
            }
        }
    }
    return PRAD_OK;
}

typedef struct spectra {
    const int *size;
    prad_fourier through;
    /* By field, after the transform through the slices: a plane of the box for each frequency that
     * is not the conjugate of another. */
    prad_columns planes[FIELDS];
    prad_plane padded[2];
    prad_spectrum fields[FIELDS];
} spectra;

static prad_status create_spectra(prad_arena *arena, prad_isa isa, spectra *work) {
    int periods[3];
    for (int axis = 0; axis < 3; axis++) {
        periods[axis] = prad_fourier_fast_length(2 * work->size[axis] - 1);
    }
    PRAD_TRY(prad_fourier_create(arena, periods[2], &work->through));
    PRAD_TRY(prad_spectrum_create(arena, isa, periods[0], periods[1], work->fields));
    for (int field = 0; field < FIELDS; field++) {
        prad_columns *planes = &work->planes[field];
        *planes = (prad_columns){.stride = (ptrdiff_t)work->size[0] * work->size[1],
                                 .count = periods[2] / 2 + 1};
        /* The fields share all but their results. */
        work->fields[field] = work->fields[0];
        for (int part = 0; part < 2; part++) {
            prad_plane *result = &work->fields[field].parts[part];
            PRAD_TRY(prad_plane_of_zeros(arena, &work->fields[0].turned[0].area, result));
            if (field != WEIGHTS || part == 0) {
                PRAD_NEW_UNSET(arena, planes->parts[part],
                               (size_t)(planes->stride * planes->count) + PRAD_MOST_LANES);
            }
        }
    }
    const prad_rectangle area = {0, 0, periods[0], periods[1]};
    PRAD_TRY(prad_plane_of_zeros(arena, &area, &work->padded[0]));
    return prad_plane_of_zeros(arena, &area, &work->padded[1]);
}

/* Offsets through the slices count twice, since the real part of their transform is half that of
 * both signs. */
static void fill_weights(const prad_region *region, double *weights) {
    double spacing_mm[3];
    prad_grid_spacings_mm(&region->grid, spacing_mm);
    for (int z = 0; z < region->box.size[2]; z++) {
        for (int y = 0; y < region->box.size[1]; y++) {
            for (int x = 0; x < region->box.size[0]; x++) {
                const double offset[3] = {x * spacing_mm[0], y * spacing_mm[1], z * spacing_mm[2]};
                *weights++ = x + y + z > 0 ? (z > 0 ? 2 : 1) / sqrt(prad_dot(offset, offset)) : 0;
            }
        }
    }
}

static void fill_field(const prad_region *region, const double *values, int field, double *dense) {
    for (size_t voxel = 0, count = prad_box_count(&region->box); voxel < count; voxel++) {
        const double value = region->inside[voxel] != 0 ? *values++ : 0;
        dense[voxel] = field == ONES     ? region->inside[voxel]
                       : field == VALUES ? value
                                         : value * value;
    }
}

static void transform_plane(const spectra *work, int field, int frequency) {
    const prad_columns *planes = &work->planes[field];
    const prad_plane *padded = work->padded;
    const int width = padded->area.width;
    const int height = padded->area.height;
    const bool is_even = field == WEIGHTS;
    for (int part = 0; part < (is_even ? 1 : 2); part++) {
        const double *source = planes->parts[part] + frequency * planes->stride;
        for (int y = 0; y < work->size[1]; y++, source += work->size[0]) {
            double *row = prad_plane_at(&padded[part], 0, y);
            memcpy(row, source, (size_t)work->size[0] * sizeof *row);
            for (int x = 1; x < work->size[0]; x++) {
                row[width - x] = is_even ? source[x] : 0;
            }
            if (is_even && y > 0) {
                memcpy(prad_plane_at(padded, 0, height - y), row, (size_t)width * sizeof *row);
            }
        }
    }
    const prad_columns plane = {{padded[0].values, is_even ? NULL : padded[1].values},
                                padded->stride,
                                .count = is_even ? height : work->size[1]};
    prad_spectrum_take(&work->fields[field], &plane);
}

static void add_plane(const spectra *work, double share, prad_weighted_pairs *sums) {
    const prad_spectrum *fields = work->fields;
    prad_weighted_pairs own = {0};
    for (ptrdiff_t row = 0; row < fields->across.length; row++) {
        const ptrdiff_t first = row * fields->parts->stride;
        for (ptrdiff_t at = first; at < first + fields->down.length; at++) {
            double products[WEIGHTS];
            for (int field = 0; field < WEIGHTS; field++) {
                const prad_plane *one = fields[field].parts;
                const prad_plane *other = fields[field == SQUARES ? ONES : field].parts;
                products[field] =
                    fields[WEIGHTS].parts->values[at] * (one[0].values[at] * other[0].values[at] +
                                                         one[1].values[at] * other[1].values[at]);
            }
            own.ones += products[ONES];
            own.products += products[VALUES];
            own.squares += products[SQUARES];
        }
    }
    sums->ones += share * own.ones;
    sums->products += share * own.products;
    sums->squares += share * own.squares;
}

static prad_status sum_by_frequency(prad_isa isa, const prad_region *region, const double *values,
                                    prad_weighted_pairs *sums) {
    PRAD_SCRATCH(scratch);
    spectra work = {.size = region->box.size};
    PRAD_TRY(create_spectra(&scratch, isa, &work));
    prad_columns dense = {.stride = work.planes->stride, .count = work.size[2]};
    PRAD_NEW(&scratch, dense.parts[0], prad_box_count(&region->box) + PRAD_MOST_LANES);
    for (int field = 0; field < FIELDS; field++) {
        if (field == WEIGHTS) {
            fill_weights(region, dense.parts[0]);
        } else {
            fill_field(region, values, field, dense.parts[0]);
        }
        prad_fourier_kernels_for(isa)->transform(&work.through, &dense, NULL, dense.stride,
                                                 &work.planes[field]);
    }
    const double frequencies =
        (double)work.through.length * work.fields->across.length * work.fields->down.length;
    for (int frequency = 0; frequency < work.planes->count; frequency++) {
        for (int field = 0; field < FIELDS; field++) {
            transform_plane(&work, field, frequency);
        }
        const bool is_own_conjugate = 2 * frequency % work.through.length == 0;
        add_plane(&work, (is_own_conjugate ? 1 : 2) / frequencies, sums);
    }
    return PRAD_OK;
}

prad_status prad_sum_pairs(prad_isa isa, const prad_region *region, const double *values,
                           prad_weighted_pairs *sums) {
    /* A voxel of the box costs the transforms about as much as this many ordered pairs. */
    const double pairs_per_voxel = 200;
    const double count = (double)region->count;
    *sums = (prad_weighted_pairs){0};
    return count * count <= pairs_per_voxel * (double)prad_box_count(&region->box)
               ? sum_directly(region, values, sums)
               : sum_by_frequency(isa, region, values, sums);
}
