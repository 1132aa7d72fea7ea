#include "image/wavelets.h"

#define WAVELET(name, dual, ...) name,
const char *const prad_wavelet_names[] = {
#include "image/wavelet_table.inc"
    NULL,
};
#undef WAVELET

#define WAVELET(name, dual, ...)                                                                   \
    {dual, PRAD_COUNT_OF(((const double[]){__VA_ARGS__})), (const double[]){__VA_ARGS__}},
static const struct {
    int dual; /* How many rows on is the wavelet that reconstructs this one. */
    int length;
    const double *low;
} table[] = {
#include "image/wavelet_table.inc"
};

int prad_wavelet_radius(int wavelet) {
    return table[wavelet].length / 2;
}

prad_status prad_wavelet_taps(prad_arena *arena, int wavelet, bool is_high, int level,
                              prad_taps *taps) {
    const int length = table[wavelet].length;
    const double *dual = table[wavelet + table[wavelet].dual].low;
    const int step = 1 << (level - 1);
    double *weights = NULL;
    PRAD_NEW(arena, weights, (size_t)(length * step + 1));
    for (ptrdiff_t tap = 0; tap < length; tap++) {
        const double mirrored = dual[length - 1 - tap];
        weights[tap * step] = !is_high       ? table[wavelet].low[tap]
                              : tap % 2 == 0 ? -mirrored
                                             : mirrored;
    }
    *taps = (prad_taps){length / 2 * step, weights};
    return PRAD_OK;
}
