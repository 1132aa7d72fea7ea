/* Sets of columns, in the order that settles a tie: fewest first, then by their lowest columns. */
#ifndef PRAD_LEARN_SUBSET_H
#define PRAD_LEARN_SUBSET_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PRAD_LARGEST_SUBSET = 12
};

typedef struct prad_subset {
    size_t size;
    size_t items[PRAD_LARGEST_SUBSET]; /* Rising. */
} prad_subset;

/* The subsets of `size` among `columns`. It is exact below 2^49, and cannot overflow. */
double prad_subset_count(size_t columns, size_t size);

/* The subset that comes at `place` among those of its size. */
prad_subset prad_subset_at(size_t columns, size_t size, size_t place);

/* Moves on to the next of its size, unless it is the last. */
bool prad_subset_advance(prad_subset *subset, size_t columns);

bool prad_subset_precedes(const prad_subset *first, const prad_subset *second);

#endif
