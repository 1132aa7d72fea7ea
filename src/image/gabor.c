#include "image/gabor.h"

#include "kernels/wave.h"

#include <math.h>
#include <string.h>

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

/* The responses to the cosine and sine down the columns, at the pixels. */
static prad_status respond_down(prad_arena *arena, prad_isa isa, const prad_gabor_taps *wave,
                                const prad_plane *rows, const prad_windows *pixels,
                                double *responses[2]) {
    for (size_t part = 0; part < 2; part++) {
        PRAD_NEW_UNSET(arena, responses[part], pixels->count + PRAD_MOST_LANES);
        memset(responses[part] + pixels->count, 0, PRAD_MOST_LANES * sizeof(double));
    }
    prad_wave_kernels_for(isa)->down(rows, (prad_taps[]){wave->cosine, wave->sine}, pixels,
                                     responses);
    return PRAD_OK;
}

/* With c and s for the cosine and sine, first across and then down, the response is
 * (cc + ss) + i(sc - cs). The mirror image changes the sign of the sine across. */
prad_status prad_gabor_pair_apply(prad_isa isa, const prad_gabor_pair *pair,
                                  const prad_plane *source, const prad_windows *pixels,
                                  double *const moduli[2]) {
    PRAD_SCRATCH(scratch);
    const prad_wave_kernels *kernels = prad_wave_kernels_for(isa);
    const prad_rectangle taller = prad_rectangle_widen(&pixels->cover, 0, pair->down.plain.radius);
    prad_plane rows[2];
    PRAD_TRY(prad_plane_create(&scratch, &taller, &rows[0]));
    PRAD_TRY(prad_plane_create(&scratch, &taller, &rows[1]));
    kernels->across(source, (prad_taps[]){pair->across.cosine, pair->across.sine}, rows);
    double *cosine[2];
    PRAD_TRY(respond_down(&scratch, isa, &pair->down, &rows[0], pixels, cosine));
    double *sine[2] = {cosine[0], cosine[1]};
    if (!pair->is_upright) {
        PRAD_TRY(respond_down(&scratch, isa, &pair->down, &rows[1], pixels, sine));
    }
    for (int side = 0; side < 2; side++) {
        if (moduli[side] != NULL) {
            kernels->modulus(cosine, pair->is_upright ? 0 : 1 - 2 * side, sine, pixels->count,
                             moduli[side]);
        }
    }
    return PRAD_OK;
}
