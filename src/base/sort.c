#include "base/sort.h"

#include <stdlib.h>

typedef struct comparison {
    int (*compare)(const void *shared, size_t first, size_t second);
    const void *shared;
} comparison;

static int compare_positions(const void *first_item, const void *second_item, void *argument) {
    const comparison *by = argument;
    const size_t first = *(const size_t *)first_item;
    const size_t second = *(const size_t *)second_item;
    const int order = by->compare(by->shared, first, second);
    return order != 0 ? order : PRAD_COMPARE(first, second);
}

prad_status prad_sort_positions(prad_arena *arena, size_t count,
                                int (*compare)(const void *shared, size_t first, size_t second),
                                const void *shared, size_t **order) {
    PRAD_NEW(arena, *order, count);
    for (size_t position = 0; position < count; position++) {
        (*order)[position] = position;
    }
    comparison by = {compare, shared};
    qsort_r(*order, count, sizeof **order, compare_positions, &by);
    return PRAD_OK;
}

static int compare_texts(const void *first, const void *second, void *argument) {
    int (**compare)(const char *, const char *) = argument;
    return (*compare)(*(const char *const *)first, *(const char *const *)second);
}

void prad_sort_texts(prad_texts *texts, int (*compare)(const char *first, const char *second)) {
    /* An empty list may have no array, which qsort_r must not be given. */
    if (texts->count > 1) {
        qsort_r((void *)texts->items, texts->count, sizeof *texts->items, compare_texts,
                (void *)&compare);
    }
}
