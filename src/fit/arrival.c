/* When the contrast reaches the gland. */
#include "fit/kinetics.h"

#include "num/moments.h"

#include <math.h>

/* Of the rise to the peak: what a curve must gain, and keep, for the contrast to have arrived. */
static const double arrival_share = 0.05;
/* Of the baseline: a smaller rise is drift. */
static const double least_enhancement = 0.05;
/* About the size of a gland. Further out lie arteries, which fill a frame or two sooner. */
static const double middle_mm = 40;

static prad_status check_times(const prad_volume *series, prad_error *error) {
    const prad_numbers *times = &series->times_s;
    if (series->frames < 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "it has one frame, and kinetics need some before and after the contrast. "
                         "Give the whole series");
    }
    if (times->count != series->frames) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "it has %zu frames and %zu times. Give a time in seconds for each, as "
                         "FrameTimesStart in a .json file of the same name, with --times for fit, "
                         "or in input.times_s",
                         series->frames, times->count);
    }
    for (size_t frame = 1; frame < times->count; frame++) {
        if (times->items[frame] <= times->items[frame - 1]) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "frame %zu, at %g s, is not later than the one before. Give the "
                             "frames and their times in order",
                             frame + 1, times->items[frame]);
        }
    }
    return PRAD_OK;
}

static prad_status frame_at(const prad_numbers *times, double time_s, size_t *arrival,
                            prad_error *error) {
    const double *at = times->items;
    const size_t last = times->count - 1;
    *arrival = 0;
    for (size_t frame = 1; frame <= last; frame++) {
        *arrival = fabs(at[frame] - time_s) <= fabs(at[*arrival] - time_s) ? frame : *arrival;
    }
    if (*arrival == 0 || time_s > at[last] + (at[last] - at[last - 1]) / 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "an arrival at %g s leaves no frame %s it. Give a time from %g to %g s",
                         time_s, *arrival == 0 ? "before" : "after", at[1], at[last]);
    }
    return PRAD_OK;
}

static prad_status mean_curve(const prad_volume *series, const prad_region *tissue, double *curve) {
    for (size_t frame = 0; frame < series->frames; frame++) {
        PRAD_SCRATCH(scratch);
        prad_patch patch;
        prad_numbers values;
        PRAD_TRY(prad_volume_patch(&scratch, series, frame, &tissue->box, &patch));
        PRAD_TRY(prad_region_values(&scratch, tissue, &patch, &values));
        curve[frame] = prad_moments_of(values.items, values.count).mean;
    }
    return PRAD_OK;
}

/* The first frame from which the curve stays clear of the mean of the earlier ones until its peak,
 * or 0 if there is none. */
static size_t find_rise(const double *curve, size_t count) {
    size_t peak = 1;
    for (size_t frame = 2; frame < count; frame++) {
        peak = curve[frame] > curve[peak] ? frame : peak;
    }
    double sum = 0;
    for (size_t arrival = 1; arrival <= peak; arrival++) {
        sum += curve[arrival - 1];
        const double baseline = sum / (double)arrival;
        const double rise = curve[peak] - baseline;
        size_t frame = arrival;
        while (frame <= peak && curve[frame] > baseline + arrival_share * rise) {
            frame++;
        }
        if (frame > peak && rise > least_enhancement * fabs(baseline)) {
            return arrival;
        }
    }
    return 0;
}

prad_status prad_kinetics_arrival(const prad_volume *series, const prad_numbers *given_s,
                                  const prad_region *tissue, size_t *arrival, prad_error *error) {
    PRAD_TRY(check_times(series, error));
    if (given_s->count > 0) {
        return frame_at(&series->times_s, given_s->items[0], arrival, error);
    }
    PRAD_SCRATCH(scratch);
    prad_region middle;
    if (tissue->count == 0) {
        const prad_box box = prad_grid_middle(&series->grid, middle_mm);
        PRAD_TRY(prad_region_of_box(&scratch, &series->grid, &box, &middle));
    }
    double *curve = NULL;
    PRAD_NEW(&scratch, curve, series->frames);
    PRAD_TRY(mean_curve(series, tissue->count > 0 ? tissue : &middle, curve));
    *arrival = find_rise(curve, series->frames);
    return *arrival > 0
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "the mean curve of %s shows no arrival of contrast. Give its time, with "
                           "--arrival for fit or in input.arrival_s",
                           tissue->count > 0 ? "the mask" : "the image's middle");
}
