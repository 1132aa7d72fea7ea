#include "num/order.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

/* While it is sorted, a position carries a coarse key of its value in its highest bytes. */
enum {
    KEY_BYTES = 3,
    POSITION_BITS = 64 - 8 * KEY_BYTES,
    FEWEST_TO_DEAL = 32
};

static const uint64_t position_mask = (UINT64_C(1) << POSITION_BITS) - 1;

/* Whole numbers in the order of the values. Adding 0 makes both zeros one. */
static uint64_t ordered_bits(double value) {
    const double same = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &same, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static void insert_positions(const double *values, size_t *order, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const size_t position = order[next];
        size_t place = next;
        for (; place > 0 && values[order[place - 1]] > values[position]; place--) {
            order[place] = order[place - 1];
        }
        order[place] = position;
    }
}

/* The keys span the values' own range. False if the values are all equal. */
static bool add_keys(const double *values, const size_t *order, size_t count, uint64_t *keyed) {
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t index = 0; index < count; index++) {
        const uint64_t bits = ordered_bits(values[order[index]]);
        keyed[index] = bits;
        least = bits < least ? bits : least;
        greatest = bits > greatest ? bits : greatest;
    }
    if (least == greatest) {
        return false;
    }
    const int unused_bits = __builtin_clzll(greatest - least);
    for (size_t index = 0; index < count; index++) {
        keyed[index] = ((keyed[index] - least) << unused_bits & ~position_mask) | order[index];
    }
    return true;
}

/* A radix sort, from the key's lowest byte. Returns whichever of the two lists it ends in. */
static uint64_t *deal_by_key(uint64_t *keyed, uint64_t *spare, size_t count) {
    size_t places[KEY_BYTES][UINT8_MAX + 1] = {0};
    for (size_t index = 0; index < count; index++) {
        for (int byte = 0; byte < KEY_BYTES; byte++) {
            places[byte][(uint8_t)(keyed[index] >> (POSITION_BITS + 8 * byte))]++;
        }
    }
    size_t totals[KEY_BYTES] = {0};
    for (int digit = 0; digit <= UINT8_MAX; digit++) {
        for (int byte = 0; byte < KEY_BYTES; byte++) {
            const size_t copies = places[byte][digit];
            places[byte][digit] = totals[byte];
            totals[byte] += copies;
        }
    }
    for (int byte = 0; byte < KEY_BYTES; byte++) {
        uint64_t *dealt = spare;
        for (size_t index = 0; index < count; index++) {
            const uint64_t item = keyed[index];
            dealt[places[byte][(uint8_t)(item >> (POSITION_BITS + 8 * byte))]++] = item;
        }
        spare = keyed;
        keyed = dealt;
    }
    return keyed;
}

/* Positions that share a key are sorted again by finer keys, which 64 bits allow twice. */
static void sort_positions(const double *values, size_t *order, size_t count, uint64_t *keyed,
                           uint64_t *spare) {
    if (count < FEWEST_TO_DEAL) {
        insert_positions(values, order, count);
        return;
    }
    if (!add_keys(values, order, count, keyed)) {
        return;
    }
    const uint64_t *dealt = deal_by_key(keyed, spare, count);
    for (size_t first = 0, end = 1; end <= count; end++) {
        order[end - 1] = dealt[end - 1] & position_mask;
        if (end == count || (dealt[end] ^ dealt[first]) > position_mask) {
            if (end - first > 1) {
                sort_positions(values, order + first, end - first, keyed + first, spare + first);
            }
            first = end;
        }
    }
}

prad_status prad_sort_order(const double *values, size_t count, size_t *order) {
    PRAD_SCRATCH(scratch);
    uint64_t *keyed = NULL;
    PRAD_NEW_UNSET(&scratch, keyed, 2 * count);
    for (size_t index = 0; index < count; index++) {
        order[index] = index;
    }
    sort_positions(values, order, count, keyed, keyed + count);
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
