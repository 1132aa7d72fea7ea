#include "image/gabor.h"

#include <math.h>

prad_status prad_gabor_taps_create(prad_arena *arena, double sigma, double frequency, double share,
                                   int radius, double gain, prad_gabor_taps *taps) {
    const size_t count = 2 * (size_t)radius + 1;
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, 3 * count);
    for (size_t index = 0; index < count; index++) {
        const double offset = (double)index - radius;
        const double phase = 2 * M_PI * frequency * share * offset;
        weights[index] =
            gain * exp(-offset * offset / (2 * sigma * sigma)) / (sqrt(2 * M_PI) * sigma);
        weights[count + index] = weights[index] * cos(phase);
        weights[2 * count + index] = weights[index] * sin(phase);
    }
    *taps = (prad_gabor_taps){
        {radius, weights}, {radius, weights + count}, {radius, weights + 2 * count}};
    return PRAD_OK;
}

/* The two diagonal waves add up to 2 cos(ax) exp(iay), and each axis takes the root of that 2. */
prad_status prad_gabor_create(prad_arena *arena, double sigma, double frequency,
                              prad_gabor *gabor) {
    PRAD_TRY(prad_gabor_taps_create(arena, sigma, frequency, 1, (int)ceil(3 * sigma), 1,
                                    &gabor->straight));
    return prad_gabor_taps_create(arena, sigma, frequency, M_SQRT1_2,
                                  (int)ceil(3 * sigma * M_SQRT1_2), M_SQRT2, &gabor->diagonal);
}

prad_status prad_gabor_apply(prad_arena *arena, prad_isa isa, const prad_gabor *gabor,
                             const prad_plane *source, const prad_rectangle *area, prad_plane *real,
                             prad_plane *imaginary) {
    PRAD_SCRATCH(scratch);
    const prad_gabor_taps *straight = &gabor->straight;
    const prad_gabor_taps *diagonal = &gabor->diagonal;
    prad_plane smooth;
    prad_plane slanted;
    PRAD_TRY(prad_convolve_rows(&scratch, isa, source, &straight->plain, area,
                                straight->plain.radius, &smooth));
    PRAD_TRY(prad_convolve_rows(&scratch, isa, source, &diagonal->cosine, area,
                                diagonal->cosine.radius, &slanted));
    const struct {
        prad_plane *result;
        const prad_taps *straight;
        const prad_taps *diagonal;
    } parts[] = {{real, &straight->cosine, &diagonal->cosine},
                 {imaginary, &straight->sine, &diagonal->sine}};
    for (size_t part = 0; part < PRAD_COUNT_OF(parts) && parts[part].result != NULL; part++) {
        prad_plane *result = parts[part].result;
        const prad_taps *wave = parts[part].straight;
        *result = (prad_plane){0};
        PRAD_TRY(prad_convolve(arena, isa, source, wave, &straight->plain, area, result));
        PRAD_TRY(prad_convolve_columns(arena, isa, &smooth, wave, area, result));
        PRAD_TRY(prad_convolve_columns(arena, isa, &slanted, parts[part].diagonal, area, result));
    }
    return PRAD_OK;
}

prad_status prad_gabor_pair_create(prad_arena *arena, double sigma, double frequency, double angle,
                                   prad_gabor_pair *pair) {
    const int radius = (int)floor(3 * sigma);
    const double gain = sqrt(2 * M_PI) * sigma;
    pair->is_upright = angle == M_PI_2;
    PRAD_TRY(prad_gabor_taps_create(arena, sigma, frequency, pair->is_upright ? 0 : cos(angle),
                                    radius, gain, &pair->across));
    return prad_gabor_taps_create(arena, sigma, frequency, sin(angle), radius, gain, &pair->down);
}

/* Makes the responses to a wave's cosine and sine along one axis. */
static prad_status apply_wave(prad_arena *arena, prad_isa isa, const prad_gabor_taps *wave,
                              const prad_plane *source, ptrdiff_t step, const prad_rectangle *area,
                              prad_plane responses[2]) {
    PRAD_TRY(prad_plane_create(arena, area, &responses[0]));
    PRAD_TRY(prad_plane_create(arena, area, &responses[1]));
    prad_filter_kernels_for(isa)->convolve_pair(source, (prad_taps[]){wave->cosine, wave->sine},
                                                step, responses);
    return PRAD_OK;
}

/* With c and s for the cosine and sine, first across and then down, the response is
 * (cc + ss) + i(sc - cs). The mirror image changes the sign of the sine across. */
prad_status prad_gabor_pair_apply(prad_arena *arena, prad_isa isa, const prad_gabor_pair *pair,
                                  const prad_plane *source, const prad_rectangle *area,
                                  prad_plane *const moduli[2]) {
    PRAD_SCRATCH(scratch);
    const prad_filter_kernels *kernels = prad_filter_kernels_for(isa);
    const prad_rectangle taller = prad_rectangle_widen(area, 0, pair->down.plain.radius);
    prad_plane rows[2];
    prad_plane cosine[2];
    PRAD_TRY(apply_wave(&scratch, isa, &pair->across, source, 1, &taller, rows));
    PRAD_TRY(apply_wave(&scratch, isa, &pair->down, &rows[0], rows[0].stride, area, cosine));
    prad_plane sine[2] = {cosine[0], cosine[1]};
    if (!pair->is_upright) {
        PRAD_TRY(apply_wave(&scratch, isa, &pair->down, &rows[1], rows[1].stride, area, sine));
    }
    prad_plane imaginary;
    PRAD_TRY(prad_plane_create(&scratch, area, &imaginary));
    for (int side = 0; side < 2; side++) {
        if (moduli[side] != NULL) {
            const double sign = pair->is_upright ? 0 : 1 - 2 * side;
            PRAD_TRY(prad_plane_create(arena, area, moduli[side]));
            kernels->combine(&cosine[0], sign, &sine[1], moduli[side]);
            kernels->combine(&cosine[1], -sign, &sine[0], &imaginary);
            kernels->modulus(moduli[side], &imaginary, 1, moduli[side]);
        }
    }
    return PRAD_OK;
}
