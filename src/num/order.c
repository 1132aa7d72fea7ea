#include "num/order.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    SHORT_RUN = 16
};

static void insertion_sort(double *values, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const double value = values[next];
        size_t place = next;
        for (; place > 0 && values[place - 1] > value; place--) {
            values[place] = values[place - 1];
        }
        values[place] = value;
    }
}

/* Moves the values below `bound` to the front, without branches, and returns their number. */
static size_t partition(double *values, size_t count, double bound) {
    size_t below = 0;
    for (size_t index = 0; index < count; index++) {
        const double value = values[index];
        values[index] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

static double pivot_of(const double *values, size_t count) {
    double sample[] = {values[count / 7], values[count / 2], values[count - 1 - count / 5]};
    insertion_sort(sample, 3);
    return sample[1];
}

static int compare_numbers(const void *first, const void *second) {
    const double one = *(const double *)first;
    const double other = *(const double *)second;
    return (one > other) - (one < other);
}

/* Puts the right values at positions [first, end), and none that belongs after them before them.
 * Quicksort, which leaves alone the parts outside that range. */
static void sort_range(double *values, size_t count, size_t first, size_t end, int depth_left) {
    for (; count > SHORT_RUN; depth_left--) {
        if (depth_left == 0) {
            qsort(values, count, sizeof *values, compare_numbers);
            return;
        }
        const double pivot = pivot_of(values, count);
        size_t settled = partition(values, count, pivot);
        if (settled == 0) {
            /* The pivot is the least value, so its copies are in place once they are in front. */
            settled = partition(values, count, nextafter(pivot, INFINITY));
        } else if (first < settled) {
            sort_range(values, settled, first, end < settled ? end : settled, depth_left - 1);
        }
        if (end <= settled) {
            return;
        }
        values += settled;
        count -= settled;
        first = first > settled ? first - settled : 0;
        end -= settled;
    }
    insertion_sort(values, count);
}

enum {
    DEPTH_LIMIT = 96
};

/* Counts whole numbers that lie close together, as most images hold. False for other values. */
static bool sort_by_counting(double *values, size_t count) {
    enum {
        REACH = 2048,
        FEWEST = 512
    };
    if (count < FEWEST || count > UINT32_MAX || !(fabs(values[0]) < 0x1p30) ||
        values[0] != (int)values[0]) {
        return false;
    }
    uint32_t copies[2 * REACH] = {0};
    const double origin = values[0] - REACH;
    int lowest = REACH;
    for (size_t index = 0; index < count; index++) {
        const double above = values[index] - origin;
        if (!(above >= 0 && above < 2 * REACH) || origin + (int)above != values[index]) {
            return false;
        }
        copies[(int)above]++;
        lowest = (int)above < lowest ? (int)above : lowest;
    }
    for (size_t done = 0; done < count; done += copies[lowest++]) {
        for (size_t copy = 0; copy < copies[lowest]; copy++) {
            values[done + copy] = origin + lowest;
        }
    }
    return true;
}

void prad_sort(double *values, size_t count) {
    if (!sort_by_counting(values, count)) {
        sort_range(values, count, 0, count, DEPTH_LIMIT);
    }
}

/* Deals the values into as many equal buckets. Once the few crowded ones are sorted, no value is
 * more than a short run from its place. */
prad_status prad_sort_spread(double *values, size_t count, double least, double greatest) {
    const double scale = (double)(count - 1) / (greatest - least);
    if (count > UINT32_MAX || !isnormal(scale)) {
        prad_sort(values, count);
        return PRAD_OK;
    }
    if (sort_by_counting(values, count)) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    uint32_t *places = NULL;
    double *dealt = NULL;
    PRAD_NEW(&scratch, places, count + 1);
    PRAD_NEW_UNSET(&scratch, dealt, count);
    for (size_t index = 0; index < count; index++) {
        dealt[index] = values[index];
        places[(uint32_t)((dealt[index] - least) * scale) + (size_t)1]++;
    }
    for (size_t bucket = 1; bucket < count; bucket++) {
        places[bucket] += places[bucket - 1];
    }
    for (size_t index = 0; index < count; index++) {
        values[places[(uint32_t)((dealt[index] - least) * scale)]++] = dealt[index];
    }
    for (size_t bucket = 0, first = 0; bucket < count; first = places[bucket++]) {
        if (places[bucket] - first > SHORT_RUN) {
            prad_sort(values + first, places[bucket] - first);
        }
    }
    insertion_sort(values, count);
    return PRAD_OK;
}

double prad_interpolate_sorted(const double *sorted, double position) {
    const size_t below = (size_t)position;
    const double beyond = position - (double)below;
    return beyond > 0 ? sorted[below] + beyond * (sorted[below + 1] - sorted[below])
                      : sorted[below];
}

double prad_select(double *values, size_t count, double position) {
    const size_t below = (size_t)position;
    sort_range(values, count, below, below + 2 < count ? below + 2 : count, DEPTH_LIMIT);
    return prad_interpolate_sorted(values, position);
}

double prad_quantile_of_sorted(const double *sorted, size_t count, double share) {
    return count > 0 ? prad_interpolate_sorted(sorted, share * (double)(count - 1)) : NAN;
}

double prad_quantile(double *values, size_t count, double share) {
    return count > 0 ? prad_select(values, count, share * (double)(count - 1)) : NAN;
}

/* The number of sorted values below `value`. */
static size_t count_below(const double *sorted, size_t count, double value) {
    const double *base = sorted;
    for (; count > 1; count -= count / 2) {
        /* A mask, since a compiler would make a branch of a condition. */
        base += count / 2 & -(size_t)(base[count / 2 - 1] < value);
    }
    return (size_t)(base - sorted);
}

prad_status prad_sort_order(const double *values, size_t count, size_t *order) {
    PRAD_SCRATCH(scratch);
    double *sorted = NULL;
    size_t *copies_placed = NULL;
    PRAD_NEW_UNSET(&scratch, sorted, count);
    PRAD_NEW(&scratch, copies_placed, count);
    for (size_t index = 0; index < count; index++) {
        sorted[index] = values[index];
    }
    prad_sort(sorted, count);
    for (size_t index = 0; index < count; index++) {
        const size_t first_copy = count_below(sorted, count, values[index]);
        order[first_copy + copies_placed[first_copy]++] = index;
    }
    return PRAD_OK;
}

prad_status prad_ranks(const double *values, size_t count, double *ranks) {
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    PRAD_NEW(&scratch, order, count);
    PRAD_TRY(prad_sort_order(values, count, order));
    for (size_t first = 0; first < count;) {
        size_t end = first + 1;
        while (end < count && values[order[end]] == values[order[first]]) {
            end++;
        }
        const double rank = (double)(first + 1 + end) / 2;
        for (; first < end; first++) {
            ranks[order[first]] = rank;
        }
    }
    return PRAD_OK;
}
