#include "image/fourier.h"

#include "image/border.h"
#include "kernels/lines.h"

#include <math.h>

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

static bool passes(const prad_spectrum *spectrum, const double *gains, double least) {
    for (ptrdiff_t x = 0; x < spectrum->across.length; x++) {
        if (fabs(gains[x * spectrum->parts->stride]) > least) {
            return true;
        }
    }
    return false;
}

void prad_gains_narrow(const prad_spectrum *spectrum, double least, prad_gains *gains) {
    const int height = spectrum->down.length;
    gains->first = 0;
    gains->count = height;
    for (int y = 0, gap = 0; y < 2 * height && gap < height - 1; y++) {
        gap = passes(spectrum, gains->values + y % height, least) ? 0 : gap + 1;
        if (height - gap < gains->count) {
            gains->first = (y + 1) % height;
            gains->count = height - gap;
        }
    }
}

static prad_columns shifted(prad_columns columns, ptrdiff_t offset) {
    columns.parts[0] += offset;
    columns.parts[1] += offset;
    return columns;
}

void prad_spectrum_filter(const prad_spectrum *spectrum, const prad_gains *gains, int x, int width,
                          const prad_columns *result) {
    const prad_fourier_kernels *kernels = prad_fourier_kernels_for(spectrum->isa);
    const int height = spectrum->down.length;
    const prad_columns parts =
        prad_columns_swapped(columns_of(spectrum->parts, 0, spectrum->across.length));
    const prad_columns turned = columns_of(spectrum->turned, x, width);
    const prad_columns upright = columns_of(spectrum->upright, gains->first, gains->count);
    const prad_columns swapped = prad_columns_swapped(*result);
    for (int done = 0, count = 0; done < gains->count; done += count) {
        const int y = (gains->first + done) % height;
        count = gains->count - done < height - y ? gains->count - done : height - y;
        /* Whole vectors from the start of one are the fastest to read. */
        const int before = y % PRAD_MOST_LANES;
        const prad_columns source = shifted(parts, y - before);
        const prad_columns band = shifted(turned, before);
        const prad_columns rows = shifted(upright, done * upright.stride);
        kernels->transform(&spectrum->across, &source, gains->values + y - before,
                           (ptrdiff_t)prad_padded_to_lanes((size_t)before + (size_t)count),
                           &turned);
        turn(spectrum->isa, &band, count, &rows);
    }
    kernels->transform(&spectrum->down, &upright, NULL, width, &swapped);
}
