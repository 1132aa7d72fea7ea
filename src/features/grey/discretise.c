/* A region's values as grey levels, by IBSI's rules or PyRadiomics'. */
#include "features/grey/region.h"

#include "kernels/grey_levels.h"

#include <math.h>

/* The largest of 1, 2 or 5 times a power of ten that gives at least 32 levels. */
static double workable_width(double range) {
    const double most = range / 32;
    const double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

static prad_status refuse_width(double levels, double width, prad_span span, prad_error *error) {
    const double better = workable_width(span.high - span.low);
    if (levels <= 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "a bin width of %g puts all values from %g to %g in one grey level. Set "
                         "bin_width to about %g",
                         width, span.low, span.high, better);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "a bin width of %g gives %.0f grey levels from %g to %g, and the limit is %d. "
                     "Set bin_width to about %g",
                     width, levels, span.low, span.high, PRAD_MOST_GREY_LEVELS, better);
}

static prad_status scale_by_width(const prad_discretisation *how, prad_grey_convention convention,
                                  prad_span span, prad_grey_scale *scale, prad_error *error) {
    const double width = how->bin_width;
    *scale = (prad_grey_scale){.rule = PRAD_GREY_WIDTH, .low = span.low, .span = width};
    if (convention == PRAD_GREY_PYRADIOMICS) {
        /* Its edges are multiples of the width, rounded as NumPy's remainder and arange do. */
        const double rest = fmod(span.low, width);
        scale->rule = PRAD_GREY_EDGES;
        scale->low = span.low - (rest < 0 ? rest + width : rest);
        scale->span = (scale->low + width) - scale->low;
    } else if (how->bin_start.count > 0) {
        scale->low = how->bin_start.items[0];
        if (span.low < scale->low) {
            return PRAD_FAIL(
                error, PRAD_ERROR_INPUT,
                "the region has values down to %g, and the first bin starts at %g. "
                "Lower bin_start, or leave it out to start at the region's least value",
                span.low, scale->low);
        }
    }
    const double levels = floor((span.high - scale->low) / width) + 1;
    if (!(levels <= PRAD_MOST_GREY_LEVELS)) {
        return refuse_width(levels, width, (prad_span){scale->low, span.high}, error);
    }
    if (convention == PRAD_GREY_IBSI && span.low < span.high &&
        floor((span.low - scale->low) / width) + 1 == levels) {
        return refuse_width(1, width, span, error);
    }
    /* An edge that is rounded down can add a level. */
    scale->levels = (int)levels + 1;
    return PRAD_OK;
}

static prad_grey_scale scale_by_count(int bins, prad_grey_convention convention, prad_span span) {
    if (convention == PRAD_GREY_IBSI) {
        return (prad_grey_scale){PRAD_GREY_BINS, bins, span.low, span.high - span.low};
    }
    /* NumPy's histogram gives equal values a range of 1. */
    const double spare = span.low == span.high ? 0.5 : 0;
    const double low = span.low - spare;
    return (prad_grey_scale){PRAD_GREY_EDGES, bins, low, (span.high + spare - low) / bins};
}

static bool are_levels(const prad_numbers *values, prad_span span, int most) {
    bool are_whole = span.low >= 1 && span.high <= most;
    for (size_t index = 0; are_whole && index < values->count; index++) {
        are_whole = values->items[index] == floor(values->items[index]);
    }
    return are_whole;
}

static prad_status scale_as_given(const prad_numbers *values, prad_span span,
                                  prad_grey_scale *scale, prad_error *error) {
    *scale = (prad_grey_scale){PRAD_GREY_WIDTH, PRAD_MOST_GREY_LEVELS, 1, 1};
    return are_levels(values, span, PRAD_MOST_GREY_LEVELS)
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "the values from %g to %g are not grey levels, which are whole "
                           "numbers from 1 to %d. Set bins or bin_width",
                           span.low, span.high, PRAD_MOST_GREY_LEVELS);
}

prad_status prad_grey_scale_over(const prad_discretisation *how, prad_grey_convention convention,
                                 prad_span span, prad_grey_scale *scale, prad_error *error) {
    if (!isfinite((span.high - span.low) * PRAD_MOST_GREY_LEVELS)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the values from %g to %g are too large to put in bins. Scale the image",
                         span.low, span.high);
    }
    if (how->bin_width > 0) {
        return scale_by_width(how, convention, span, scale, error);
    }
    *scale = scale_by_count(how->bins, convention, span);
    return PRAD_OK;
}

/* A region cannot tell this: a dark lesion on a high-b image holds small whole numbers too. */
static bool holds_only_levels(const prad_volume *file, int most) {
    const prad_box whole = prad_grid_box(&file->grid);
    const size_t count = prad_box_count(&whole) * file->frames;
    bool is_level = true;
    bool has_first = false;
    for (size_t index = 0; is_level && index < count; index++) {
        double value = 0;
        prad_volume_values(file, index, 1, &value);
        is_level = are_levels(&(prad_numbers){.items = &value, .count = 1},
                              (prad_span){value, value}, most);
        has_first |= value == 1;
    }
    return is_level && has_first;
}

prad_status prad_discretise(prad_arena *arena, const prad_region_job *job,
                            const prad_grey_request *request, const prad_numbers *values,
                            prad_grey_levels *levels) {
    const prad_grey_levels_kernels *kernels = prad_grey_levels_kernels_for(job->isa);
    const prad_discretisation *how = &request->discretisation;
    double ends[PRAD_MOST_LANES] = {0};
    if (request->range != NULL) {
        ends[0] = request->range->low;
        ends[1] = request->range->high;
    } else {
        kernels->extremes(values->items, values->count, ends);
    }
    const prad_span span = {ends[0], ends[1]};
    prad_grey_scale scale;
    const bool is_kept = are_levels(values, span, how->keep_levels) && job->scene->file != NULL &&
                         holds_only_levels(job->scene->file, how->keep_levels);
    if (how->bin_width > 0 || (how->bins > 0 && !is_kept)) {
        PRAD_TRY(prad_grey_scale_over(how, request->convention, span, &scale, job->error));
    } else {
        PRAD_TRY(scale_as_given(values, span, &scale, job->error));
    }
    uint16_t end_levels[PRAD_MOST_LANES];
    kernels->quantise(ends, 2, &scale, end_levels);
    scale.levels = end_levels[1] + 1;
    uint16_t *made = NULL;
    PRAD_NEW(arena, made, values->count + PRAD_LEVEL_OVERHANG);
    kernels->quantise(values->items, values->count, &scale, made);
    for (size_t index = 0, count = values->count; index < count; index++) {
        made[index]++;
    }
    *levels = (prad_grey_levels){made, end_levels[0] + 1, scale.levels};
    return PRAD_OK;
}
