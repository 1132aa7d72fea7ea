/* PyRadiomics' first-order features in the masked cube or square around each voxel. */
#include "features/binning.h"
#include "features/window_statistics.h"

#include "kernels/masked_pairs.h"

#include <math.h>
#include <string.h>

typedef struct map_settings {
    int window;
    int slice_axis;
    prad_discretisation discretisation;
    double shift;
    prad_texts features;
} map_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(map_settings, window, INTEGER), .fallback = "3", .minimum = 3,
     .maximum = PRAD_WIDEST_MASKED_WINDOW, .help = "The odd side of the window, in voxels"},
    {PRAD_FIELD(map_settings, slice_axis, INTEGER), .fallback = "-1", .minimum = -1, .maximum = 2,
     .help = "-1 for cubes, or the axis across square windows: 2 for axial ones"},
    PRAD_BINNING_SETTING(
        map_settings, bins, INTEGER, "32", PRAD_MOST_GREY_LEVELS,
        "For entropy and uniformity, the number of grey levels over the gland's range"),
    PRAD_BINNING_SETTING(
        map_settings, bin_width, NUMBER, "0", 1e300,
        "Above 0, the width of a grey level in the image's unit, in place of bins"),
    {PRAD_FIELD(map_settings, shift, NUMBER), .fallback = "0",
     .help = "Added to the values for their energy and root mean square"},
    {PRAD_FIELD(map_settings, features, TEXTS), .fallback = "",
     .help = "Such as firstorder_Mean, in order; by default all"},
    {0},
};

/* The last is given only when it is named. */
static const struct {
    const char *name;
    prad_statistic statistic;
    bool is_by_volume;
} features[] = {
    {"firstorder_10Percentile", {PRAD_STATISTIC_PERCENTILE, 10}, false},
    {"firstorder_90Percentile", {PRAD_STATISTIC_PERCENTILE, 90}, false},
    {"firstorder_Energy", {PRAD_STATISTIC_ENERGY, 0}, false},
    {"firstorder_Entropy", {PRAD_STATISTIC_ENTROPY, 0}, false},
    {"firstorder_InterquartileRange", {PRAD_STATISTIC_IQR, 0}, false},
    {"firstorder_Kurtosis", {PRAD_STATISTIC_KURTOSIS, 0}, false},
    {"firstorder_Maximum", {PRAD_STATISTIC_MAXIMUM, 0}, false},
    {"firstorder_MeanAbsoluteDeviation", {PRAD_STATISTIC_MEAN_DEVIATION, 0}, false},
    {"firstorder_Mean", {PRAD_STATISTIC_MEAN, 0}, false},
    {"firstorder_Median", {PRAD_STATISTIC_MEDIAN, 0}, false},
    {"firstorder_Minimum", {PRAD_STATISTIC_MINIMUM, 0}, false},
    {"firstorder_Range", {PRAD_STATISTIC_RANGE, 0}, false},
    {"firstorder_RobustMeanAbsoluteDeviation", {PRAD_STATISTIC_ROBUST_DEVIATION, 0}, false},
    {"firstorder_RootMeanSquared", {PRAD_STATISTIC_ROOT_MEAN_SQUARE, 0}, false},
    {"firstorder_Skewness", {PRAD_STATISTIC_SKEWNESS, 0}, false},
    {"firstorder_TotalEnergy", {PRAD_STATISTIC_ENERGY, 0}, true},
    {"firstorder_Uniformity", {PRAD_STATISTIC_UNIFORMITY, 0}, false},
    {"firstorder_Variance", {PRAD_STATISTIC_VARIANCE, 0}, false},
    {"firstorder_StandardDeviation", {PRAD_STATISTIC_DEVIATION, 0}, false},
};

typedef struct map_plan {
    map_settings settings;
    int radius[3];
    size_t *rows; /* Of `features`, by output. */
    prad_window_survey survey;
} map_plan;

static size_t row_of(const char *name) {
    size_t row = 0;
    while (row < PRAD_COUNT_OF(features) && strcmp(features[row].name, name) != 0) {
        row++;
    }
    return row;
}

static prad_status check(const void *settings, prad_error *error) {
    const map_settings *chosen = settings;
    for (size_t index = 0; index < chosen->features.count; index++) {
        if (row_of(chosen->features.items[index]) == PRAD_COUNT_OF(features)) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "'%s' is not a first-order feature. Name one as in firstorder_Mean",
                             chosen->features.items[index]);
        }
    }
    if (chosen->discretisation.bins == 0 && chosen->discretisation.bin_width == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "there are no grey levels. Set bins or bin_width");
    }
    return prad_check_odd_side(chosen->window, error);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const map_settings *chosen = settings;
    const prad_texts *named = &chosen->features;
    const size_t count = named->count > 0 ? named->count : PRAD_COUNT_OF(features) - 1;
    map_plan *plan = NULL;
    prad_statistic *statistics = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    PRAD_NEW(layout->arena, statistics, count);
    *plan = (map_plan){*chosen, .survey = {.conventions.kurtosis = PRAD_KURTOSIS_PEARSON,
                                           .shift = chosen->shift,
                                           .count = count,
                                           .statistics = statistics}};
    PRAD_NEW(layout->arena, plan->rows, count);
    prad_part_outline outline = {.plan = plan, .output_count = count, .uses_gland = true};
    int voxels = 1;
    for (int axis = 0; axis < 3; axis++) {
        plan->radius[axis] = outline.margin[axis] =
            axis != chosen->slice_axis ? chosen->window / 2 : 0;
        voxels *= 2 * plan->radius[axis] + 1;
    }
    size_t part = 0;
    PRAD_TRY(prad_window_plan_sorting(layout->arena, voxels, &plan->survey));
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < count; output++) {
        plan->rows[output] = named->count > 0 ? row_of(named->items[output]) : output;
        statistics[output] = features[plan->rows[output]].statistic;
        PRAD_TRY(prad_layout_feature(layout, part, output, (prad_support){.side = 1},
                                     prad_arena_format(layout->arena, "%d-%s", chosen->window,
                                                       features[plan->rows[output]].name)));
    }
    return PRAD_OK;
}

/* The slices that the windows reach, one under the other, with NaN where no window looks. */
static prad_status cut_slab(const prad_slice_job *job, const int radius[3], prad_plane *middle) {
    const prad_rectangle area = prad_rectangle_widen(&job->cover, radius[0], radius[1]);
    prad_rectangle tall = area;
    tall.height *= 2 * radius[2] + 1;
    prad_plane slab;
    PRAD_TRY(prad_plane_create(job->scratch, &tall, &slab));
    *middle = (prad_plane){area, slab.stride, slab.values};
    const size_t length = prad_plane_length(middle);
    for (int z = -radius[2]; z <= radius[2]; z++, middle->values += length) {
        prad_scene_confine(job->scene, job->original, job->slice + z, middle);
    }
    middle->values = slab.values + (size_t)radius[2] * length;
    return PRAD_OK;
}

static prad_status set_bins(const prad_slice_job *job, prad_window_survey *survey) {
    const map_plan *plan = job->plan;
    for (size_t output = 0; output < survey->count; output++) {
        if (survey->values[output] != NULL && prad_statistic_has_bins(survey->statistics[output])) {
            return prad_grey_scale_over(&plan->settings.discretisation, PRAD_GREY_PYRADIOMICS,
                                        job->grey, &survey->edges, job->error);
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const map_plan *plan = job->plan;
    const prad_windows *windows = &job->requests->windows;
    prad_window_survey survey = plan->survey;
    prad_plane plane;
    survey.values = job->requests->values;
    PRAD_TRY(set_bins(job, &survey));
    PRAD_TRY(cut_slab(job, plan->radius, &plane));
    PRAD_TRY(prad_window_measure(job, &plane, plan->radius, &survey));
    const double volume = fabs(prad_affine_determinant(&job->original->grid.index_to_world));
    for (size_t output = 0; output < survey.count; output++) {
        double *values = features[plan->rows[output]].is_by_volume ? survey.values[output] : NULL;
        for (size_t index = 0; values != NULL && index < windows->count; index++) {
            values[index] *= volume;
        }
    }
    return PRAD_OK;
}

/* Its names are those of statistics behind the window's side, so that family recognises them. */
const prad_family prad_statistic_maps_family = {
    .component = {.name = "statistic_maps",
                  .help = "PyRadiomics' first-order features in the window around each voxel",
                  .settings = setting_table,
                  .size = sizeof(map_settings),
                  .check = check},
    .kind = {.family = "Local first order"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
