/* Statistics of the region's values, wherever they lie. */
#include "features/family.h"

typedef struct first_order_settings {
    prad_integers percentiles;
} first_order_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(first_order_settings, percentiles, INTEGERS),
     .fallback = "0, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 100", .minimum = 0, .maximum = 100,
     .help = "The percentiles to give, beside the range and the four moments"},
    {0},
};

static const struct {
    const char *name;
    prad_statistic_kind kind;
} moments[] = {{"range", PRAD_STATISTIC_RANGE},
               {"mean", PRAD_STATISTIC_MEAN},
               {"stddev", PRAD_STATISTIC_DEVIATION},
               {"kurtosis", PRAD_STATISTIC_KURTOSIS},
               {"skewness", PRAD_STATISTIC_SKEWNESS}};

/* Outputs 0 to 100 are the percentiles. */
enum {
    FIRST_MOMENT = 101,
    OUTPUTS = FIRST_MOMENT + PRAD_COUNT_OF(moments)
};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const prad_integers *percentiles = &((const first_order_settings *)settings)->percentiles;
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &(prad_part_outline){.output_count = OUTPUTS}, &part));
    for (size_t index = 0; index < percentiles->count; index++) {
        const int percent = percentiles->items[index];
        const char *name = prad_arena_format(layout->arena, "all-stats(p%03d)", percent);
        PRAD_TRY(prad_layout_feature(layout, part, (size_t)percent, (prad_support){0}, name));
    }
    for (size_t output = FIRST_MOMENT; output < OUTPUTS; output++) {
        const char *name =
            prad_arena_format(layout->arena, "all-stats(%s)", moments[output - FIRST_MOMENT].name);
        PRAD_TRY(prad_layout_feature(layout, part, output, (prad_support){0}, name));
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    prad_numbers voxels;
    PRAD_TRY(prad_region_values(job->scratch, job->region, job->patch, &voxels));
    prad_observations seen = prad_observe(voxels.items, voxels.count, &(prad_conventions){0});
    for (int output = 0; output < OUTPUTS; output++) {
        if (job->wanted[output]) {
            const prad_statistic_kind kind = output < FIRST_MOMENT
                                                 ? PRAD_STATISTIC_PERCENTILE
                                                 : moments[output - FIRST_MOMENT].kind;
            job->values[output] = prad_statistic_of(&seen, (prad_statistic){kind, output});
        }
    }
    return PRAD_OK;
}

const prad_family prad_first_order_family = {
    .component = {.name = "first_order",
                  .help = "Percentiles, range and moments of the region's values",
                  .settings = setting_table,
                  .size = sizeof(first_order_settings)},
    .kind = {.family = "First order", .is_first_order = true},
    .stems = {"all-stats"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
