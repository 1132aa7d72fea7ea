#include "kernels/window_order.h"

/* The passes over a window, each of which some statistics need. */
enum {
    CENTRAL = 1,
    SHAPE = 2,
    SORTED = 4,
    BINNED = 8,
};

static const unsigned passes_of[PRAD_STATISTIC_KINDS] = {
    [PRAD_STATISTIC_MEDIAN] = SORTED,
    [PRAD_STATISTIC_KURTOSIS] = SHAPE,
    [PRAD_STATISTIC_SKEWNESS] = SHAPE,
    [PRAD_STATISTIC_ENTROPY] = SORTED | BINNED,
    [PRAD_STATISTIC_UNIFORMITY] = SORTED | BINNED,
    [PRAD_STATISTIC_IQR] = SORTED,
    [PRAD_STATISTIC_VARIATION] = CENTRAL,
    [PRAD_STATISTIC_DEVIATION] = CENTRAL,
    [PRAD_STATISTIC_MEDIAN_DEVIATION] = SORTED,
    [PRAD_STATISTIC_TOP_MEAN] = SORTED,
    [PRAD_STATISTIC_TOP_MEDIAN] = SORTED,
    [PRAD_STATISTIC_VARIANCE] = CENTRAL,
    [PRAD_STATISTIC_ENERGY] = CENTRAL,
    [PRAD_STATISTIC_ROOT_MEAN_SQUARE] = CENTRAL,
    [PRAD_STATISTIC_MEAN_DEVIATION] = SHAPE,
    [PRAD_STATISTIC_ROBUST_DEVIATION] = SORTED,
    [PRAD_STATISTIC_PERCENTILE] = SORTED,
};

/* A window in each lane. Sums are of differences from its centre, so a flat one has no spread. */
typedef struct lanes {
    ordered order;
    vector centre;
    vector minimum;
    vector maximum;
    vector shift; /* The mean less the centre. */
    vector distance;
    vector second;
    vector third;
    vector fourth;
    vector entropy;
    vector uniformity;
} lanes;

VECTOR_INLINE vector_mask is_present(vector value) {
    return value <= INFINITY;
}

/* Each row has its own sums, so that rows overlap in time. */
VECTOR_INLINE void gather(const double *middle, const prad_window_survey *survey, vector *pixels,
                          lanes *window) {
    const vector centre = vector_load(middle);
    vector count = vector_of(0);
    vector sum = vector_of(0);
    vector minimum = centre;
    vector maximum = centre;
    for (int row = 0; row < survey->row_count; row++) {
        const double *corner = middle + survey->rows[row];
        vector row_count = vector_of(0);
        vector row_sum = vector_of(0);
        for (int x = 0; x < survey->width; x++) {
            const vector value = vector_load(corner + x);
            *pixels++ = vector_min(value, vector_of(INFINITY));
            row_count += vector_one_where(is_present(value));
            row_sum += vector_select(is_present(value), value - centre, vector_of(0));
            minimum = vector_min(value, minimum);
            maximum = vector_max(value, maximum);
        }
        count += row_count;
        sum += row_sum;
    }
    window->order.counts = vector_max(count, vector_of(1));
    window->centre = centre;
    window->minimum = minimum;
    window->maximum = maximum;
    window->shift = sum / window->order.counts;
}

VECTOR_INLINE void sum_powers(const vector *pixels, const prad_window_survey *survey,
                              bool has_shape, lanes *window) {
    vector totals[4] = {0};
    for (int y = 0; y < survey->row_count; y++) {
        vector sums[4] = {0};
        for (int x = 0; x < survey->width; x++, pixels++) {
            const vector distance = vector_select(
                *pixels < INFINITY, (*pixels - window->centre) - window->shift, vector_of(0));
            const vector square = distance * distance;
            sums[1] += square;
            if (has_shape) {
                sums[0] += vector_abs(distance);
                sums[2] += square * distance;
                sums[3] += square * square;
            }
        }
        for (int power = 0; power < 4; power++) {
            totals[power] += sums[power];
        }
    }
    window->distance = totals[0];
    window->second = totals[1];
    window->third = totals[2];
    window->fourth = totals[3];
}

static void sort_pixels(const prad_window_survey *survey, vector *pixels) {
    const prad_exchange *end = survey->exchanges + survey->exchange_count;
    for (const prad_exchange *exchange = survey->exchanges; exchange < end; exchange++) {
        const prad_exchange places = *exchange;
        const vector one = pixels[places.low];
        const vector other = pixels[places.high];
        pixels[places.low] = vector_min(one, other);
        pixels[places.high] = vector_max(one, other);
    }
}

VECTOR_INLINE vector quotient(vector above, vector below) {
    return vector_select(below != 0, above / below, vector_of(0));
}

VECTOR_INLINE vector variance(const lanes *window, const prad_conventions *conventions) {
    const double spent = conventions->divisor == PRAD_DIVISOR_N ? 0 : 1;
    return quotient(window->second, window->order.counts - spent);
}

VECTOR_INLINE vector kurtosis(const lanes *window, const prad_conventions *conventions) {
    const double normal = conventions->kurtosis == PRAD_KURTOSIS_EXCESS ? 3 : 0;
    const vector ratio = window->order.counts * window->fourth / (window->second * window->second);
    return vector_select(window->second != 0, ratio - normal, vector_of(0));
}

VECTOR_INLINE vector statistic_of_order(const lanes *window, prad_statistic statistic) {
    const ordered *order = &window->order;
    switch (statistic.kind) {
    case PRAD_STATISTIC_MEDIAN:
        return percentile(order, 50);
    case PRAD_STATISTIC_IQR:
        return percentile(order, 75) - percentile(order, 25);
    case PRAD_STATISTIC_ENTROPY:
        return window->entropy;
    case PRAD_STATISTIC_UNIFORMITY:
        return window->uniformity;
    case PRAD_STATISTIC_MEDIAN_DEVIATION:
        return by_count(order, 50, median_deviation_for);
    case PRAD_STATISTIC_TOP_MEAN:
        return between(order, 90, 100).mean;
    case PRAD_STATISTIC_TOP_MEDIAN:
        return top_median(order);
    case PRAD_STATISTIC_ROBUST_DEVIATION:
        return robust_deviation(order);
    default:
        return percentile(order, statistic.percent);
    }
}

VECTOR_INLINE vector statistic_of(const lanes *window, const prad_window_survey *survey,
                                  prad_statistic statistic) {
    const prad_conventions *conventions = &survey->conventions;
    const vector count = window->order.counts;
    const vector mean = window->centre + window->shift;
    const vector raised = mean + survey->shift;
    switch (statistic.kind) {
    case PRAD_STATISTIC_MEAN:
        return mean;
    case PRAD_STATISTIC_KURTOSIS:
        return kurtosis(window, conventions);
    case PRAD_STATISTIC_SKEWNESS:
        return quotient(window->third, window->second * vector_sqrt(window->second / count));
    case PRAD_STATISTIC_VARIATION:
        return quotient(vector_sqrt(variance(window, conventions)), mean);
    case PRAD_STATISTIC_DEVIATION:
        return vector_sqrt(variance(window, conventions));
    case PRAD_STATISTIC_VARIANCE:
        return variance(window, conventions);
    case PRAD_STATISTIC_MINIMUM:
        return window->minimum;
    case PRAD_STATISTIC_MAXIMUM:
        return window->maximum;
    case PRAD_STATISTIC_RANGE:
        return window->maximum - window->minimum;
    case PRAD_STATISTIC_COUNT:
        return count;
    case PRAD_STATISTIC_ENERGY:
        return window->second + count * raised * raised;
    case PRAD_STATISTIC_ROOT_MEAN_SQUARE:
        return vector_sqrt(window->second / count + raised * raised);
    case PRAD_STATISTIC_MEAN_DEVIATION:
        return window->distance / count;
    default:
        return statistic_of_order(window, statistic);
    }
}

VECTOR_INLINE void measure_lanes(const double *middle, unsigned passes,
                                 const prad_window_survey *survey, size_t place) {
    vector *pixels = (vector *)survey->room;
    lanes window = {.order = {.values = pixels,
                              .size = (size_t)survey->width * (size_t)survey->row_count,
                              .rule = survey->conventions.percentiles}};
    gather(middle, survey, pixels, &window);
    if (passes & SHAPE) {
        sum_powers(pixels, survey, true, &window);
    } else if (passes & CENTRAL) {
        sum_powers(pixels, survey, false, &window);
    }
    if (passes & SORTED) {
        sort_pixels(survey, pixels);
    }
    if (passes & BINNED) {
        bin_pixels(&window.order, survey, pixels + window.order.size, &window.entropy,
                   &window.uniformity);
    }
    for (size_t index = 0; index < survey->count; index++) {
        if (survey->values[index] != NULL) {
            const vector value = statistic_of(&window, survey, survey->statistics[index]);
            vector_store(survey->values[index] + place,
                         vector_select(is_present(window.centre), value, vector_of(NAN)));
        }
    }
}

static void measure(const prad_plane *plane, const prad_windows *windows,
                    const prad_window_survey *survey) {
    unsigned passes = 0;
    for (size_t index = 0; index < survey->count; index++) {
        passes |= survey->values[index] != NULL ? passes_of[survey->statistics[index].kind] : 0;
    }
    size_t done = 0;
    for (size_t index = 0; index < windows->run_count; index++) {
        const prad_pixel_run run = windows->runs[index];
        const double *middle = prad_plane_at(plane, run.x, run.y);
        for (size_t x = 0; x < (size_t)run.length; x += LANES) {
            measure_lanes(middle + x, passes, survey, done + x);
        }
        done += (size_t)run.length;
    }
}

PRAD_DEFINE_KERNELS(window_statistics) = {.measure = measure};
