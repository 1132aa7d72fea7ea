/* Putting records and texts in order. Numbers are sorted by num/order.h. */
#ifndef PRAD_BASE_SORT_H
#define PRAD_BASE_SORT_H

#include "base/text.h"

/* -1, 0 or 1 as `first` is below, level with or above `second`. NaN is level with everything. */
#define PRAD_COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

/* Sets `order` to the positions below `count`, sorted by `compare`. Ties keep their order. */
prad_status prad_sort_positions(prad_arena *arena, size_t count,
                                int (*compare)(const void *shared, size_t first, size_t second),
                                const void *shared, size_t **order);

/* `compare` is strcmp or the like. */
void prad_sort_texts(prad_texts *texts, int (*compare)(const char *first, const char *second));

#endif
