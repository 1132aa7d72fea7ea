/* IBSI's intensity-volume histogram: the share of the region at or above each intensity. */
#include "features/binning.h"
#include "features/catalogue.h"
#include "features/level_counts.h"

#include <math.h>

enum {
    VOLUME_AT_10,
    VOLUME_AT_90,
    INTENSITY_AT_10,
    INTENSITY_AT_90,
    VOLUME_DIFFERENCE,
    INTENSITY_DIFFERENCE,
    OUTPUTS
};

static const prad_catalogued catalogue[] = {{"ivh_v10", .output = VOLUME_AT_10},
                                            {"ivh_v90", .output = VOLUME_AT_90},
                                            {"ivh_i10", .output = INTENSITY_AT_10},
                                            {"ivh_i90", .output = INTENSITY_AT_90},
                                            {"ivh_diff_v10_v90", .output = VOLUME_DIFFERENCE},
                                            {"ivh_diff_i10_i90", .output = INTENSITY_DIFFERENCE},
                                            {0}};

typedef struct curve_settings {
    prad_discretisation discretisation;
    prad_numbers bin_end;
    bool discrete;
} curve_settings;

static const prad_setting setting_table[] = {
    PRAD_BINNING_SETTINGS(curve_settings, "1000"),
    {PRAD_FIELD(curve_settings, bin_end, NUMBERS), .fallback = "",
     .help = "The value at which the bins of that width end; by default the region's greatest"},
    {PRAD_FIELD(curve_settings, discrete, FLAG), .fallback = "false",
     .help = "Whether values come in steps of that width, so that a bin stands for its start and "
             "not for its middle"},
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const curve_settings *chosen = settings;
    if ((chosen->bin_end.count > 0 || chosen->discrete) && chosen->discretisation.bin_width == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "bin_end and discrete apply to a bin_width. Remove them, or set that");
    }
    if (chosen->bin_end.count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "bin_end has several values. Give one");
    }
    return prad_binning_check(&chosen->discretisation, PRAD_GREY_IBSI, error);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    return prad_catalogue_lay_out(layout,
                                  &(prad_part_outline){.plan = settings, .output_count = OUTPUTS},
                                  catalogue, &(prad_texts){0});
}

/* The intensities that the levels from 1 to `levels` stand for. */
typedef struct intensity_axis {
    double first;
    double step;
    double levels;
} intensity_axis;

static prad_status calibrate(const prad_region_job *job, const prad_numbers *values,
                             intensity_axis *axis) {
    const curve_settings *chosen = job->plan;
    const prad_numbers *start = &chosen->discretisation.bin_start;
    const prad_moments moments = prad_moments_of(values->items, values->count);
    const double low = start->count > 0 ? start->items[0] : moments.minimum;
    const double high = chosen->bin_end.count > 0 ? chosen->bin_end.items[0] : moments.maximum;
    if (moments.maximum > high) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "the region has values up to %g, and the bins end at %g. Raise bin_end, "
                         "or leave it out to end at the region's greatest value",
                         moments.maximum, high);
    }
    const double width = chosen->discretisation.bin_width;
    const double steps = (high - low) / width;
    *axis = chosen->discrete ? (intensity_axis){low, width, floor(steps) + 1}
                             : (intensity_axis){low + width / 2, width, fmax(ceil(steps), 1)};
    return PRAD_OK;
}

/* The share of the voxels that lie at least `percent` of the way along the axis. */
static double volume_at(const prad_level_counts *counts, const intensity_axis *axis, int percent) {
    size_t above = 0;
    for (int level = counts->highest;
         level > 0 && 100.0 * (level - 1) >= percent * (axis->levels - 1); level--) {
        above += counts->items[level];
    }
    return (double)above / (double)counts->total;
}

/* The least intensity that at most `percent` of the voxels reach, or else the axis's last. */
static double intensity_at(const prad_level_counts *counts, const intensity_axis *axis,
                           size_t percent) {
    int level = 1;
    for (size_t above = counts->total; 100 * above > percent * counts->total; level++) {
        above -= counts->items[level];
    }
    return axis->first + (fmin(level, axis->levels) - 1) * axis->step;
}

static prad_status compute_region(const prad_region_job *job) {
    const curve_settings *chosen = job->plan;
    prad_numbers values;
    prad_level_counts counts;
    PRAD_TRY(prad_job_values(job, &values));
    PRAD_TRY(prad_count_levels(job, &(prad_grey_request){.discretisation = chosen->discretisation},
                               &values, &counts));
    intensity_axis axis = {1, 1, counts.highest};
    PRAD_TRY(chosen->discretisation.bin_width > 0 ? calibrate(job, &values, &axis) : PRAD_OK);
    double *results = job->values;
    results[VOLUME_AT_10] = volume_at(&counts, &axis, 10);
    results[VOLUME_AT_90] = volume_at(&counts, &axis, 90);
    results[INTENSITY_AT_10] = intensity_at(&counts, &axis, 10);
    results[INTENSITY_AT_90] = intensity_at(&counts, &axis, 90);
    results[VOLUME_DIFFERENCE] = results[VOLUME_AT_10] - results[VOLUME_AT_90];
    results[INTENSITY_DIFFERENCE] = results[INTENSITY_AT_10] - results[INTENSITY_AT_90];
    return PRAD_OK;
}

const prad_family prad_volume_histogram_family = {
    .component = {.name = "volume_histogram",
                  .help = "IBSI's intensity-volume histogram",
                  .settings = setting_table,
                  .size = sizeof(curve_settings),
                  .check = check},
    .kind = {.family = "Intensity-volume histogram", .is_first_order = true},
    .catalogues = {catalogue},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
