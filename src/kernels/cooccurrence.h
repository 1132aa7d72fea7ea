/* Symmetric co-occurrence matrices in windows, one direction at a time. */
#ifndef PRAD_KERNELS_COOCCURRENCE_H
#define PRAD_KERNELS_COOCCURRENCE_H

#include "kernels/pair_measures.h"
#include "kernels/plane.h"

#include <stdint.h>

/* The kernel gives the sums before this one. With up to 256 levels, those of the widest window fit
 * its whole numbers. */
enum {
    PRAD_DIRECTED_SUMS = PRAD_SUM_JOINT_ENTROPY
};

/* What one pair adds to the sums. */
typedef struct prad_pair_terms {
    uint32_t whole __attribute__((vector_size(16))); /* The first four, by prad_pair_sum. */
    uint64_t closeness;
    uint32_t entry; /* What the entry (i, j) gains: 2 on the diagonal, else 1. */
} prad_pair_terms;

/* Cells number the entries on and below the diagonal. */
static inline unsigned prad_pair_cell(unsigned first, unsigned second) {
    const unsigned high = first > second ? first : second;
    return high * (high + 1) / 2 + (first + second - high);
}

/* The pairs at one offset in a rectangle of levels. */
typedef struct prad_pair_field {
    prad_rectangle area;
    const uint16_t *levels; /* Row after row, without padding. */
    int across;
    int down; /* Not negative. */
    size_t cell_count;
    const prad_pair_terms *terms; /* By cell. */
    uint16_t *cells;              /* Room to work in: one per pixel. */
    uint32_t *entries;            /* Room to work in: one per cell. */
} prad_pair_field;

typedef struct prad_cooccurrence_kernels {
    void (*gather)(const prad_pair_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums);
} prad_cooccurrence_kernels;

PRAD_DECLARE_KERNELS(cooccurrence)

#endif
