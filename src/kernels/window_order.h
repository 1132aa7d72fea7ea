/* The statistics that need a window's pixels in order, for window_statistics.c. */
#ifndef PRAD_KERNELS_WINDOW_ORDER_H
#define PRAD_KERNELS_WINDOW_ORDER_H

#include "kernels/grey_edges.h"
#include "kernels/window_statistics.h"

#include <math.h>

/* A window in each lane, in rising order. Infinities stand for the pixels that it lacks. */
typedef struct ordered {
    const vector *values;
    size_t size;
    vector counts; /* At least 1. */
    prad_percentile_rule rule;
} ordered;

/* Lanes differ in their counts only at the edge of the gland. So whatever depends on the count is
 * computed for all lanes, once for each count that occurs. */
VECTOR_INLINE vector by_count(const ordered *window, int argument,
                              vector (*compute)(const ordered *window, size_t count,
                                                int argument)) {
    vector result = vector_of(0);
    for (unsigned left = (1U << LANES) - 1; left != 0;) {
        const double count = window->counts[__builtin_ctz(left)];
        const vector_mask same = window->counts == count;
        result = vector_select(same, compute(window, (size_t)count, argument), result);
        left &= ~vector_lanes_set(same);
    }
    return result;
}

VECTOR_INLINE vector percentile_for(const ordered *window, size_t count, int percent) {
    const double position = prad_percentile_position(window->rule, percent, count);
    const int below = (int)position;
    const vector *values = window->values + below;
    return position > below ? values[0] + (position - below) * (values[1] - values[0]) : values[0];
}

static vector percentile(const ordered *window, int percent) {
    return by_count(window, percent, percentile_for);
}

/* The values nearest to the median follow each other, so the greatest distance among the nearest
 * `rank` + 1 is the least over all runs of that length. */
VECTOR_INLINE vector ranked_distance(const vector *values, size_t count, vector median,
                                     size_t rank) {
    vector least = vector_of(INFINITY);
    for (size_t first = 0; first + rank < count; first++) {
        least =
            vector_min(least, vector_max(median - values[first], values[first + rank] - median));
    }
    return least;
}

VECTOR_INLINE vector median_deviation_for(const ordered *window, size_t count, int percent) {
    const vector median = percentile_for(window, count, percent);
    const vector upper = ranked_distance(window->values, count, median, count / 2);
    return count % 2 == 1
               ? upper
               : (ranked_distance(window->values, count, median, count / 2 - 1) + upper) / 2;
}

/* The values from `low` to `high`, both included. */
typedef struct slice_of_values {
    vector low;
    vector high;
    vector count;
    vector mean;
} slice_of_values;

static slice_of_values between(const ordered *window, int lowest, int highest) {
    slice_of_values part = {.low = percentile(window, lowest), .high = percentile(window, highest)};
    vector sum = vector_of(0);
    for (size_t index = 0; index < window->size; index++) {
        const vector value = window->values[index];
        const vector_mask is_kept = (value >= part.low) & (value <= part.high);
        part.count += vector_one_where(is_kept);
        sum += vector_select(is_kept, value - part.low, vector_of(0));
    }
    part.count = vector_max(part.count, vector_of(1));
    part.mean = part.low + sum / part.count;
    return part;
}

static vector robust_deviation(const ordered *window) {
    const slice_of_values part = between(window, 10, 90);
    vector sum = vector_of(0);
    for (size_t index = 0; index < window->size; index++) {
        const vector value = window->values[index];
        sum += vector_select((value >= part.low) & (value <= part.high),
                             vector_abs(value - part.mean), vector_of(0));
    }
    return sum / part.count;
}

static vector top_median(const ordered *window) {
    const vector kept = vector_min(between(window, 90, 100).count, window->counts);
    double medians[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t count = (size_t)kept[lane];
        const ordered top = {.values = window->values + ((size_t)window->counts[lane] - count)};
        medians[lane] = percentile_for(&top, count, 50)[lane];
    }
    return vector_load(medians);
}

/* The floor of bins * (value - low) / width, held to the bins there are. */
VECTOR_INLINE vector bin_of(vector value, double bins, double low, double width, double per_width) {
    const double rounder = 0x1.8p52;
    const vector scaled = bins * (value - low);
    const vector nearest = (scaled * per_width + rounder) - rounder;
    const vector bin = vector_select(nearest * width > scaled, nearest - 1, nearest);
    return vector_min(vector_max(bin, vector_of(0)), vector_of(bins - 1));
}

enum {
    FACTORS_AT_ONCE = 64 /* The product of so many shares of a window cannot underflow. */
};

/* Each pixel learns the count c of its bin. Then uniformity is the mean of c / n, and entropy is
 * that of -log2(c / n). `runs` is room for a vector per pixel. */
static void bin_pixels(const ordered *window, const prad_window_survey *survey, vector *runs,
                       vector *entropy, vector *uniformity) {
    const prad_span binned = survey->binned;
    const double width = binned.high - binned.low;
    const double per_width = width > 0 ? 1 / width : 0;
    vector previous = vector_of(-1);
    vector run = vector_of(0);
    for (size_t index = 0; index < window->size; index++) {
        const vector bin = survey->edges.levels > 0
                               ? vector_min(edge_below(window->values[index], &survey->edges),
                                            vector_of(survey->edges.levels - 1))
                               : bin_of(window->values[index], survey->conventions.bins, binned.low,
                                        width, per_width);
        run = vector_select(bin == previous, run + 1, vector_of(1));
        runs[index] = vector_select(window->values[index] < INFINITY, run, vector_of(0));
        previous = bin;
    }
    const vector per_count = 1 / window->counts;
    vector total = vector_of(0);
    vector later = vector_of(0);
    vector sum = vector_of(0);
    vector product = vector_of(1);
    vector logarithm = vector_of(0);
    for (size_t index = window->size; index-- > 0;) {
        total = vector_select(later > 1, total, runs[index]);
        later = runs[index];
        sum += total;
        product *= vector_select(total > 0, total * per_count, vector_of(1));
        if (index % FACTORS_AT_ONCE == 0) {
            logarithm += vector_log(product);
            product = vector_of(1);
        }
    }
    *uniformity = sum / (window->counts * window->counts);
    *entropy = vector_select(*uniformity < 1, logarithm * per_count * -M_LOG2E, vector_of(0));
}

#endif
