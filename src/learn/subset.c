#include "learn/subset.h"

double prad_subset_count(size_t columns, size_t size) {
    double count = size <= columns;
    for (size_t taken = 0; taken < size && taken < columns; taken++) {
        count = count * (double)(columns - taken) / (double)(taken + 1);
    }
    return count;
}

prad_subset prad_subset_at(size_t columns, size_t size, size_t place) {
    prad_subset subset = {0};
    for (size_t column = 0; subset.size < size && column < columns; column++) {
        const size_t with_it =
            (size_t)prad_subset_count(columns - column - 1, size - subset.size - 1);
        if (place < with_it) {
            subset.items[subset.size++] = column;
        } else {
            place -= with_it;
        }
    }
    return subset;
}

bool prad_subset_advance(prad_subset *subset, size_t columns) {
    for (size_t index = subset->size; index-- > 0;) {
        if (subset->items[index] + subset->size - index < columns) {
            for (size_t next = subset->items[index] + 1; index < subset->size; index++) {
                subset->items[index] = next++;
            }
            return true;
        }
    }
    return false;
}

bool prad_subset_precedes(const prad_subset *first, const prad_subset *second) {
    if (first->size != second->size) {
        return first->size < second->size;
    }
    for (size_t index = 0; index < first->size; index++) {
        if (first->items[index] != second->items[index]) {
            return first->items[index] < second->items[index];
        }
    }
    return false;
}
