/* Sums over a neighbourhood that is a stack of rows, from the running sums along those rows. */
#ifndef PRAD_KERNELS_ROW_SPANS_H
#define PRAD_KERNELS_ROW_SPANS_H

#include "kernels/dispatch.h"

/* Offsets from the neighbourhood's centre. */
typedef struct prad_row_span {
    ptrdiff_t first;
    ptrdiff_t end;
} prad_row_span;

typedef struct prad_row_spans_kernels {
    /* For `length` centres in a row, from `running` on. Both arrays have room for a vector more. */
    void (*sum)(const double *running, const prad_row_span *spans, size_t count, size_t length,
                double *sums);
} prad_row_spans_kernels;

PRAD_DECLARE_KERNELS(row_spans)

#endif
