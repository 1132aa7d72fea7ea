#include "image/fourier.h"

#include "image/border.h"
#include "kernels/lines.h"

#include <math.h>

enum {
    STRIP = 3 * PRAD_MOST_LANES
};

static void factorise(int length, int *radices) {
    for (; length % 4 == 0; length /= 4) {
        *radices++ = 4;
    }
    for (int factor = 2; length > 1; factor++) {
        for (; length % factor == 0; length /= factor) {
            *radices++ = factor;
        }
    }
}

prad_status prad_fourier_create(prad_arena *arena, int length, prad_fourier *fourier) {
    *fourier = (prad_fourier){.length = length};
    factorise(length, fourier->radices);
    PRAD_NEW(arena, fourier->roots, 2 * (size_t)length);
    PRAD_NEW(arena, fourier->places, (size_t)length);
    PRAD_NEW_UNSET(arena, fourier->room, (size_t)length * 4 * PRAD_MOST_LANES);
    for (ptrdiff_t frequency = 0; frequency < length; frequency++) {
        const double angle = -2 * M_PI * (double)frequency / length;
        fourier->roots[2 * frequency] = cos(angle);
        fourier->roots[2 * frequency + 1] = sin(angle);
        int digits = (int)frequency;
        int block = length;
        for (const int *radix = fourier->radices; *radix != 0; digits /= *radix++) {
            block /= *radix;
            fourier->places[frequency] += digits % *radix * block;
        }
    }
    return PRAD_OK;
}

int prad_fourier_fast_length(int least) {
    for (int length = least;; length++) {
        int rest = length;
        for (int factor = 2; factor <= 5; factor++) {
            while (rest % factor == 0) {
                rest /= factor;
            }
        }
        if (rest == 1) {
            return length;
        }
    }
}

prad_status prad_spectrum_create(prad_arena *arena, prad_isa isa, int width, int height,
                                 prad_spectrum *spectrum) {
    spectrum->isa = isa;
    PRAD_TRY(prad_fourier_create(arena, width, &spectrum->across));
    PRAD_TRY(prad_fourier_create(arena, height, &spectrum->down));
    /* Rows of an odd number of vectors keep a column from crowding into a few sets of the cache. */
    const prad_rectangle turned = {
        0, 0, (int)prad_padded_to_lanes((size_t)height) | PRAD_MOST_LANES, width};
    const prad_rectangle upright = {
        0, 0, (int)prad_padded_to_lanes((size_t)width) | PRAD_MOST_LANES, height};
    for (int part = 0; part < 2; part++) {
        PRAD_TRY(prad_plane_of_zeros(arena, &turned, &spectrum->parts[part]));
        PRAD_TRY(prad_plane_of_zeros(arena, &turned, &spectrum->turned[part]));
        PRAD_TRY(prad_plane_of_zeros(arena, &upright, &spectrum->upright[part]));
    }
    return PRAD_OK;
}

static prad_columns columns_of(const prad_plane parts[2], int first, int count) {
    return (prad_columns){{parts[0].values, parts[1].values}, parts[0].stride, first, count};
}

static void turn(prad_isa isa, const prad_columns *source, int width, const prad_columns *result) {
    for (int part = 0; part < 2; part++) {
        prad_lines_kernels_for(isa)->transpose(&(prad_rows){source->parts[part], source->stride,
                                                            result->parts[part], result->stride,
                                                            width, source->count});
    }
}

void prad_spectrum_take(const prad_spectrum *spectrum, const prad_columns *plane) {
    const prad_fourier_kernels *kernels = prad_fourier_kernels_for(spectrum->isa);
    const int width = spectrum->across.length;
    const int height = spectrum->down.length;
    const prad_columns upright = columns_of(spectrum->upright, 0, height);
    const prad_columns turned = columns_of(spectrum->turned, 0, width);
    const prad_columns parts = columns_of(spectrum->parts, 0, width);
    kernels->transform(&spectrum->down, plane, NULL, width, &upright);
    turn(spectrum->isa, &upright, width, &turned);
    kernels->transform(&spectrum->across, &turned, NULL, height, &parts);
}

static bool passes(const prad_spectrum *spectrum, const double *gains, int axis, int frequency,
                   double least) {
    const ptrdiff_t steps[] = {spectrum->parts->stride, 1};
    const int others = axis == 0 ? spectrum->down.length : spectrum->across.length;
    for (ptrdiff_t other = 0; other < others; other++) {
        if (fabs(gains[frequency * steps[axis] + other * steps[1 - axis]]) > least) {
            return true;
        }
    }
    return false;
}

void prad_gains_narrow(const prad_spectrum *spectrum, double least, prad_gains *gains) {
    for (int axis = 0; axis < 2; axis++) {
        const int length = axis == 0 ? spectrum->across.length : spectrum->down.length;
        gains->first[axis] = 0;
        gains->count[axis] = length;
        /* The widest gap may lie across the end, so a second round goes on until that one closes.
         */
        for (int next = 0, gap = 0; (next < length || gap > 0) && gap < length - 1; next++) {
            gap = passes(spectrum, gains->values, axis, next % length, least) ? 0 : gap + 1;
            if (length - gap < gains->count[axis]) {
                gains->first[axis] = (next + 1) % length;
                gains->count[axis] = length - gap;
            }
        }
    }
}

static prad_columns shifted(prad_columns columns, ptrdiff_t offset) {
    for (int part = 0; part < 2; part++) {
        columns.parts[part] = columns.parts[part] != NULL ? columns.parts[part] + offset : NULL;
    }
    return columns;
}

/* Frequencies along y that follow each other. Returns their number, and 0 for a run that is not. */
static int band_run(const prad_spectrum *spectrum, const prad_gains *gains, int run, int *first) {
    const int beyond = gains->first[1] + gains->count[1] - spectrum->down.length;
    const int wrapped = beyond > 0 ? beyond : 0;
    *first = run == 0 ? gains->first[1] : 0;
    return run == 0 ? gains->count[1] - wrapped : wrapped;
}

static void invert_across(const prad_spectrum *spectrum, const prad_gains *gains,
                          const prad_columns *turned) {
    const prad_columns parts =
        prad_columns_swapped(columns_of(spectrum->parts, gains->first[0], gains->count[0]));
    for (int run = 0, y = 0; run < 2; run++) {
        const int count = band_run(spectrum, gains, run, &y);
        /* Whole vectors from the start of one are the fastest to read. */
        const int start = y - y % PRAD_MOST_LANES;
        const size_t width = prad_padded_to_lanes((size_t)count + (size_t)y % PRAD_MOST_LANES);
        const prad_columns source = shifted(parts, start);
        const prad_columns result = shifted(*turned, start);
        prad_fourier_kernels_for(spectrum->isa)
            ->transform(&spectrum->across, &source, gains->values + start, (ptrdiff_t)width,
                        &result);
    }
}

/* The pass along y takes a strip of columns at a time, which stays in the cache. */
static void invert(const prad_spectrum *spectrum, const prad_gains *gains, int x, int width,
                   bool adds_moduli, const prad_columns *result) {
    const prad_fourier_kernels *kernels = prad_fourier_kernels_for(spectrum->isa);
    const prad_columns turned = columns_of(spectrum->turned, x, width);
    prad_columns upright = columns_of(spectrum->upright, gains->first[1], gains->count[1]);
    upright.stride = upright.stride < STRIP ? upright.stride : STRIP;
    invert_across(spectrum, gains, &turned);
    for (int done = 0; done < width; done += STRIP) {
        const int columns = width - done < STRIP ? width - done : STRIP;
        for (int run = 0, y = 0; run < 2; run++) {
            const int count = band_run(spectrum, gains, run, &y);
            prad_columns band = shifted(turned, done * turned.stride + y);
            const prad_columns rows = shifted(upright, y * upright.stride);
            band.count = columns;
            turn(spectrum->isa, &band, count, &rows);
        }
        const prad_columns strip =
            shifted(adds_moduli ? *result : prad_columns_swapped(*result), done);
        if (adds_moduli) {
            kernels->add_moduli(&spectrum->down, &upright, columns, &strip);
        } else {
            kernels->transform(&spectrum->down, &upright, NULL, columns, &strip);
        }
    }
}

void prad_spectrum_filter(const prad_spectrum *spectrum, const prad_gains *gains, int x, int width,
                          const prad_columns *result) {
    invert(spectrum, gains, x, width, false, result);
}

void prad_spectrum_add_moduli(const prad_spectrum *spectrum, const prad_gains *gains, int x,
                              int width, const prad_columns *sums) {
    invert(spectrum, gains, x, width, true, sums);
}
