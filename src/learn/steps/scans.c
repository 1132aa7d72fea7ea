/* Leaves one training row for each lesion: one of its scans, or their average. */
#include "learn/repeats.h"
#include "learn/step.h"

#include <math.h>

typedef struct scans_settings {
    prad_scan_use train_on;
} scans_settings;

typedef struct scans_learned {
    int offered;
    int kept;
} scans_learned;

/* The row in [start, end) with the lowest scan, other than `taken`; that one if there is no other.
 */
static size_t earliest(const prad_training *training, size_t start, size_t end, size_t taken) {
    size_t found = taken;
    for (size_t row = start; row < end; row++) {
        if (row != taken && (found == taken || training->scan[row] < training->scan[found])) {
            found = row;
        }
    }
    return found;
}

/* Of the values that are present. No sum overflows, and equal values give that value. */
static double mean_of(const double *values, size_t count) {
    double mean = NAN;
    double present = 0;
    for (size_t index = 0; index < count; index++) {
        if (!isnan(values[index])) {
            present++;
            mean = present == 1 ? values[index] : mean + (values[index] / present - mean / present);
        }
    }
    return mean;
}

/* `starts` has the first row of each lesion, and then the number of rows. */
static prad_status average(prad_arena *arena, prad_training *training, const size_t *starts,
                           size_t lesions) {
    double *scans = NULL;
    double *means = NULL;
    PRAD_NEW_UNSET(arena, scans, training->rows);
    PRAD_NEW_UNSET(arena, means, training->columns * lesions);
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, scans);
        for (size_t lesion = 0; lesion < lesions; lesion++) {
            means[column * lesions + lesion] =
                mean_of(scans + starts[lesion], starts[lesion + 1] - starts[lesion]);
        }
    }
    return prad_training_replace_rows(arena, training, starts, lesions, means);
}

prad_status prad_training_use_scans(prad_arena *arena, prad_training *training, prad_scan_use use) {
    size_t *starts = NULL;
    size_t lesions = 0;
    PRAD_NEW(arena, starts, training->rows + 1);
    for (size_t row = 0; row < training->rows; row++) {
        starts[lesions] = row;
        lesions += row == 0 || training->lesion == NULL ||
                   training->lesion[row] != training->lesion[row - 1];
    }
    starts[lesions] = training->rows;
    if (use == PRAD_USE_ALL || lesions == training->rows) {
        return PRAD_OK;
    }
    if (use == PRAD_USE_AVERAGE) {
        return average(arena, training, starts, lesions);
    }
    for (size_t lesion = 0; lesion < lesions; lesion++) {
        const size_t start = starts[lesion];
        const size_t end = starts[lesion + 1];
        const size_t first = earliest(training, start, end, end);
        starts[lesion] = use == PRAD_USE_FIRST ? first : earliest(training, start, end, first);
    }
    return prad_training_keep_rows(arena, training, starts, lesions);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)context;
    (void)error;
    const size_t rows = training->rows;
    PRAD_TRY(prad_training_use_scans(arena, training,
                                     ((const scans_settings *)fitted->settings)->train_on));
    *(scans_learned *)fitted->learned = (scans_learned){(int)rows, (int)training->rows};
    return PRAD_OK;
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    static const char *const phrases[] = {"the average of its scans' features", "its first scan",
                                          "its second scan, where it has one", "each of its scans"};
    const scans_learned *counts = learned;
    if (counts->offered == counts->kept) {
        return "Every scan of a training lesion is used as it is.";
    }
    return prad_arena_format(arena,
                             "In training a lesion is represented by %s; a new scan is scored on "
                             "its own.",
                             phrases[((const scans_settings *)settings)->train_on]);
}

static const char *const uses[] = {"average", "first", "second", "all", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(scans_settings, train_on, CHOICE), .fallback = "average", .choices = uses,
     .help = "The average of each lesion's scans, its first, its second, or all as rows."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(scans_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(scans_learned, kept, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_scans_step = {
    .component = {.name = "scans",
                  .help = "Chooses what stands for a lesion with several scans in training.",
                  .settings = settings_table,
                  .size = sizeof(scans_settings)},
    .learned = {.name = "scans", .settings = learned_table, .size = sizeof(scans_learned)},
    .fit = fit,
    .describe = describe,
};

bool prad_pipeline_joins_scans(const prad_instances *steps) {
    bool found = false;
    for (size_t index = 0; index < steps->count; index++) {
        found |= prad_step_of(&steps->items[index]) == &prad_scans_step;
    }
    return found;
}
