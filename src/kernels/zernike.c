#include "kernels/zernike.h"

#include "kernels/vector.h"

typedef struct moments {
    vector real[PRAD_ZERNIKE_GROUP];
    vector imaginary[PRAD_ZERNIKE_GROUP];
} moments;

/* cos(mφ) is even in y, and in x has the parity of m. sin(mφ) is the opposite in both. */
VECTOR_INLINE moments project(const double *centre, ptrdiff_t stride, int radius,
                              const int *row_lengths, const prad_zernike_weights *weights,
                              bool is_odd) {
    moments sums = {0};
    for (int y = 0; y <= radius; y++) {
        const double *below = centre + y * stride;
        const double *above = centre - y * stride;
        for (int x = 0; x < row_lengths[y]; x++, weights++) {
            const vector right_sum = vector_load(below + x) + vector_load(above + x);
            const vector right_difference = vector_load(below + x) - vector_load(above + x);
            const vector left_sum = vector_load(below - x) + vector_load(above - x);
            const vector left_difference = vector_load(below - x) - vector_load(above - x);
            const vector with_cosine = is_odd ? right_sum - left_sum : right_sum + left_sum;
            const vector with_sine =
                is_odd ? right_difference + left_difference : right_difference - left_difference;
            for (int index = 0; index < PRAD_ZERNIKE_GROUP; index++) {
                sums.real[index] += weights->real[index] * with_cosine;
                sums.imaginary[index] += weights->imaginary[index] * with_sine;
            }
        }
    }
    return sums;
}

VECTOR_INLINE bool is_wanted(const prad_zernike_group *group, double *const *values) {
    bool wanted = false;
    for (size_t index = 0; index < group->count; index++) {
        wanted |= values[group->outputs[index]] != NULL;
    }
    return wanted;
}

VECTOR_INLINE void store_moduli(const prad_zernike_group *group, const moments *sums, vector total,
                                double *const *values, size_t position) {
    for (size_t index = 0; index < group->count; index++) {
        double *output = values[group->outputs[index]];
        if (output != NULL) {
            const vector real = sums->real[index] / total;
            const vector imaginary = sums->imaginary[index] / total;
            /* The last product keeps an overflow of the total visible. */
            const vector modulus = vector_sqrt(real * real + imaginary * imaginary) + 0 * total;
            vector_store(output + position,
                         vector_select(total == 0, total, group->factors[index] * modulus));
        }
    }
}

static void moduli(const prad_plane *plane, const prad_windows *windows,
                   const prad_zernike_basis *basis, double *const *values) {
    const int radius = windows->side / 2;
    size_t done = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        for (int x = 0; x < run->length; x += (int)LANES) {
            const double *centre = prad_plane_at(plane, run->x + x, run->y);
            vector total = vector_of(0);
            for (size_t index = 0; index < basis->group_count; index++) {
                const prad_zernike_group *group = &basis->groups[index];
                if (index > 0 && !is_wanted(group, values)) {
                    continue;
                }
                const moments sums = group->is_odd
                                         ? project(centre, plane->stride, radius,
                                                   basis->row_lengths, group->weights, true)
                                         : project(centre, plane->stride, radius,
                                                   basis->row_lengths, group->weights, false);
                total = index == 0 ? sums.real[0] : total;
                store_moduli(group, &sums, total, values, done + (size_t)x);
            }
        }
        done += (size_t)run->length;
    }
}

PRAD_DEFINE_KERNELS(zernike) = {.moduli = moduli};
