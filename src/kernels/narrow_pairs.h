/* The sums of kernels/pooled_pairs.h, to the bit, for the narrowest window. */
#ifndef PRAD_KERNELS_NARROW_PAIRS_H
#define PRAD_KERNELS_NARROW_PAIRS_H

#include "kernels/pooled_pairs.h"

enum {
    PRAD_NARROW_SIDE = 3
};

typedef struct prad_narrow_pairs_kernels {
    /* The field needs no room to work in. */
    void (*gather)(const prad_pooled_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums);
} prad_narrow_pairs_kernels;

PRAD_DECLARE_KERNELS(narrow_pairs)

#endif
