/* Statistics of the region's values and of its grey levels: IBSI's intensity statistics and
 * intensity histogram, and PyRadiomics' first order. */
#include "features/binning.h"
#include "features/catalogue.h"
#include "features/level_counts.h"

#include "kernels/grey_levels.h"
#include "num/quotient.h"

#include <math.h>

/* Outputs below PRAD_STATISTIC_KINDS are those statistics. */
enum {
    P10 = PRAD_STATISTIC_KINDS,
    P90,
    FROM_MEDIAN,
    QUARTILE_DISPERSION,
    TOTAL_ENERGY,
    MODE,
    STEEPEST_RISE,
    RISE_LEVEL,
    STEEPEST_FALL,
    FALL_LEVEL,
    OUTPUTS
};

#define STATISTIC(text, kind)                                                                      \
    { .name = (text), .output = PRAD_STATISTIC_##kind }
#define OTHER(text, kind)                                                                          \
    { .name = (text), .output = (kind) }
#define LOCATIONS(prefix)                                                                          \
    STATISTIC(prefix "mean", MEAN), STATISTIC(prefix "var", VARIANCE),                             \
        STATISTIC(prefix "skew", SKEWNESS), STATISTIC(prefix "kurt", KURTOSIS),                    \
        STATISTIC(prefix "median", MEDIAN), STATISTIC(prefix "min", MINIMUM),                      \
        OTHER(prefix "p10", P10), OTHER(prefix "p90", P90), STATISTIC(prefix "max", MAXIMUM)
#define SPREADS(prefix)                                                                            \
    STATISTIC(prefix "iqr", IQR), STATISTIC(prefix "range", RANGE),                                \
        STATISTIC(prefix "mad", MEAN_DEVIATION), STATISTIC(prefix "rmad", ROBUST_DEVIATION),       \
        OTHER(prefix "medad", FROM_MEDIAN), STATISTIC(prefix "cov", VARIATION),                    \
        OTHER(prefix "qcod", QUARTILE_DISPERSION)

static const prad_catalogued of_values[] = {LOCATIONS("stat_"),
                                            SPREADS("stat_"),
                                            STATISTIC("stat_energy", ENERGY),
                                            STATISTIC("stat_rms", ROOT_MEAN_SQUARE),
                                            {0}};

static const prad_catalogued of_levels[] = {LOCATIONS("ih_"),
                                            OTHER("ih_mode", MODE),
                                            SPREADS("ih_"),
                                            STATISTIC("ih_entropy", ENTROPY),
                                            STATISTIC("ih_uniformity", UNIFORMITY),
                                            OTHER("ih_max_grad", STEEPEST_RISE),
                                            OTHER("ih_max_grad_g", RISE_LEVEL),
                                            OTHER("ih_min_grad", STEEPEST_FALL),
                                            OTHER("ih_min_grad_g", FALL_LEVEL),
                                            {0}};

static const prad_catalogued first_order[] = {
    OTHER("firstorder_10Percentile", P10),
    OTHER("firstorder_90Percentile", P90),
    STATISTIC("firstorder_Energy", ENERGY),
    STATISTIC("firstorder_Entropy", ENTROPY),
    STATISTIC("firstorder_InterquartileRange", IQR),
    STATISTIC("firstorder_Kurtosis", KURTOSIS),
    STATISTIC("firstorder_Maximum", MAXIMUM),
    STATISTIC("firstorder_MeanAbsoluteDeviation", MEAN_DEVIATION),
    STATISTIC("firstorder_Mean", MEAN),
    STATISTIC("firstorder_Median", MEDIAN),
    STATISTIC("firstorder_Minimum", MINIMUM),
    STATISTIC("firstorder_Range", RANGE),
    STATISTIC("firstorder_RobustMeanAbsoluteDeviation", ROBUST_DEVIATION),
    STATISTIC("firstorder_RootMeanSquared", ROOT_MEAN_SQUARE),
    STATISTIC("firstorder_Skewness", SKEWNESS),
    {"firstorder_StandardDeviation", PRAD_STATISTIC_DEVIATION, .is_on_request = true},
    OTHER("firstorder_TotalEnergy", TOTAL_ENERGY),
    STATISTIC("firstorder_Uniformity", UNIFORMITY),
    STATISTIC("firstorder_Variance", VARIANCE),
    {0}};

typedef struct statistics_settings {
    prad_grey_convention convention;
    double shift;
    prad_discretisation discretisation;
    prad_texts features;
} statistics_settings;

/* The histogram has all but the first two. */
static const prad_setting setting_table[] = {
    PRAD_CONVENTION_SETTING(statistics_settings),
    {PRAD_FIELD(statistics_settings, shift, NUMBER), .fallback = "0",
     .help = "Added to the values for their energy and root mean square"},
    PRAD_BINNING_SETTINGS(statistics_settings, "32"),
    PRAD_CATALOGUE_SETTING(statistics_settings),
    {0},
};

static double percentile(prad_observations *seen, int percent) {
    return prad_statistic_of(seen, (prad_statistic){PRAD_STATISTIC_PERCENTILE, percent});
}

static double quartile_dispersion(prad_observations *seen) {
    const double lower = percentile(seen, 25);
    const double upper = percentile(seen, 75);
    return prad_quotient_or_zero(upper - lower, upper + lower);
}

static double measure_values(const prad_region_job *job, prad_observations *seen, int output) {
    prad_observations shifted = *seen;
    shifted.moments.mean += ((const statistics_settings *)job->plan)->shift;
    switch (output) {
    case P10:
        return percentile(seen, 10);
    case P90:
        return percentile(seen, 90);
    case FROM_MEDIAN:
        return prad_mean_distance(seen, percentile(seen, 50));
    case QUARTILE_DISPERSION:
        return quartile_dispersion(seen);
    case TOTAL_ENERGY:
        return measure_values(job, seen, PRAD_STATISTIC_ENERGY) *
               prad_grid_voxel_mm3(&job->patch->grid);
    case PRAD_STATISTIC_ENERGY:
    case PRAD_STATISTIC_ROOT_MEAN_SQUARE:
        return prad_statistic_of(&shifted, (prad_statistic){.kind = (prad_statistic_kind)output});
    default:
        return prad_statistic_of(seen, (prad_statistic){.kind = (prad_statistic_kind)output});
    }
}

/* `counts` is read only for entropy and uniformity. */
static void measure(const prad_region_job *job, prad_observations *seen,
                    const prad_level_counts *counts) {
    for (int output = 0; output < MODE; output++) {
        if (job->wanted[output]) {
            job->values[output] = output == PRAD_STATISTIC_ENTROPY ? prad_level_entropy(counts)
                                  : output == PRAD_STATISTIC_UNIFORMITY
                                      ? prad_level_uniformity(counts)
                                      : measure_values(job, seen, output);
        }
    }
}

static prad_status count_levels(const prad_region_job *job, const prad_numbers *values,
                                prad_level_counts *counts) {
    const statistics_settings *chosen = job->plan;
    const prad_grey_request request = {.discretisation = chosen->discretisation,
                                       .convention = chosen->convention};
    return prad_count_levels(job, &request, values, counts);
}

static prad_status describe_values(const prad_region_job *job) {
    const bool is_ibsi = ((const statistics_settings *)job->plan)->convention == PRAD_GREY_IBSI;
    const prad_conventions conventions = {.kurtosis = is_ibsi ? PRAD_KURTOSIS_EXCESS
                                                              : PRAD_KURTOSIS_PEARSON};
    prad_numbers values;
    prad_level_counts counts = {0};
    PRAD_TRY(prad_job_values(job, &values));
    if (job->wanted[PRAD_STATISTIC_ENTROPY] || job->wanted[PRAD_STATISTIC_UNIFORMITY]) {
        PRAD_TRY(count_levels(job, &values, &counts));
    }
    double ends[2];
    prad_grey_levels_kernels_for(job->isa)->extremes(values.items, values.count, ends);
    PRAD_TRY(prad_sort_spread(values.items, values.count, ends[0], ends[1]));
    prad_observations seen = prad_observe(values.items, values.count, &conventions);
    seen.is_sorted = true;
    measure(job, &seen, &counts);
    return PRAD_OK;
}

/* Of several, the one nearest to the mean, and then the lower. */
static int mode_of(const prad_level_counts *counts, double mean) {
    int mode = 1;
    for (int level = 2; level <= counts->highest; level++) {
        if (counts->items[level] > counts->items[mode] ||
            (counts->items[level] == counts->items[mode] &&
             fabs(level - mean) < fabs(mode - mean) - 1e-9)) {
            mode = level;
        }
    }
    return mode;
}

/* Central differences, one-sided at the ends. The lowest level wins a tie. */
static void measure_gradient(const prad_level_counts *counts, double *values) {
    for (int level = 1; level <= counts->highest; level++) {
        const int below = level - (level > 1);
        const int above = level + (level < counts->highest);
        const double rise = (double)counts->items[above] - (double)counts->items[below];
        const double gradient = above - below == 2 ? rise / 2 : rise;
        if (level == 1 || gradient > values[STEEPEST_RISE]) {
            values[STEEPEST_RISE] = gradient;
            values[RISE_LEVEL] = level;
        }
        if (level == 1 || gradient < values[STEEPEST_FALL]) {
            values[STEEPEST_FALL] = gradient;
            values[FALL_LEVEL] = level;
        }
    }
}

static prad_status describe_levels(const prad_region_job *job) {
    prad_numbers values;
    prad_level_counts counts;
    PRAD_TRY(prad_job_values(job, &values));
    PRAD_TRY(count_levels(job, &values, &counts));
    double *next = values.items;
    for (int level = 1; level <= counts.highest; level++) {
        for (size_t copy = 0; copy < counts.items[level]; copy++) {
            *next++ = level;
        }
    }
    prad_observations seen = prad_observe(values.items, values.count, &(prad_conventions){0});
    seen.is_sorted = true;
    measure(job, &seen, &counts);
    job->values[MODE] = mode_of(&counts, seen.moments.mean);
    measure_gradient(&counts, job->values);
    return PRAD_OK;
}

static const prad_catalogued *catalogue_of(const statistics_settings *chosen) {
    return chosen->convention == PRAD_GREY_IBSI ? of_values : first_order;
}

static prad_status check(const statistics_settings *chosen, const prad_catalogued *catalogue,
                         prad_error *error) {
    PRAD_TRY(prad_binning_check(&chosen->discretisation, chosen->convention, error));
    return prad_catalogue_check(catalogue, &chosen->features, error);
}

static prad_status check_values(const void *settings, prad_error *error) {
    return check(settings, catalogue_of(settings), error);
}

static prad_status check_levels(const void *settings, prad_error *error) {
    return check(settings, of_levels, error);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const statistics_settings *chosen = settings;
    const bool is_histogram = layout->family->compute_region == describe_levels;
    return prad_catalogue_lay_out(
        layout, &(prad_part_outline){.plan = chosen, .output_count = OUTPUTS},
        is_histogram ? of_levels : catalogue_of(chosen), &chosen->features);
}

const prad_family prad_statistics_family = {
    .component = {.name = "statistics",
                  .help = "IBSI's intensity statistics, or PyRadiomics' first order",
                  .settings = setting_table,
                  .size = sizeof(statistics_settings),
                  .check = check_values},
    .kind = {.family = "First order", .is_first_order = true},
    .catalogues = {of_values, first_order},
    .lay_out = lay_out,
    .compute_region = describe_values,
};

const prad_family prad_histogram_family = {
    .component = {.name = "histogram",
                  .help = "IBSI's intensity histogram: statistics of the region's grey levels",
                  .settings = setting_table + 2,
                  .size = sizeof(statistics_settings),
                  .check = check_levels},
    .kind = {.family = "Intensity histogram", .is_first_order = true},
    .catalogues = {of_levels},
    .lay_out = lay_out,
    .compute_region = describe_levels,
};
