#include "kernels/row_spans.h"

#include "kernels/vector.h"

static void sum(const double *running, const prad_row_span *spans, size_t count, size_t length,
                double *sums) {
    for (size_t x = 0; x < length; x += LANES) {
        vector total = {0};
        for (const prad_row_span *span = spans; span < spans + count; span++) {
            total += vector_load(running + x + span->end) - vector_load(running + x + span->first);
        }
        vector_store(sums + x, total);
    }
}

PRAD_DEFINE_KERNELS(row_spans) = {.sum = sum};
