#include "base/name_index.h"

#include "base/sort.h"

#include <string.h>

static int compare_names(const void *shared, size_t first, size_t second) {
    const prad_texts *names = shared;
    return strcmp(names->items[first], names->items[second]);
}

prad_status prad_name_index_create(prad_arena *arena, const prad_texts *names,
                                   prad_name_index *index) {
    index->names = *names;
    return prad_sort_positions(arena, names->count, compare_names, names, &index->order);
}

size_t prad_name_index_find(const prad_name_index *index, const char *name) {
    const prad_texts *names = &index->names;
    size_t low = 0;
    for (size_t high = names->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(names->items[index->order[middle]], name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < names->count && strcmp(names->items[index->order[low]], name) == 0
               ? index->order[low]
               : names->count;
}
