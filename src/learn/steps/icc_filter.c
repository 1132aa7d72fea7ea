/* Keeps the features that repeat. It reads the dataset's own values of the training rows, which are
 * on the same scale as their perturbed copies. */
#include "learn/repeats.h"
#include "learn/step.h"

#include <math.h>

typedef struct filter_settings {
    bool enabled;
    double above;
    bool needs_repeats;
} filter_settings;

typedef struct filter_learned {
    int offered;
    int kept;
    int lesions;
    bool from_copies;
} filter_learned;

/* Rows that a step made up are no measurements. */
static prad_status find_repeats(prad_arena *arena, const prad_training *training,
                                prad_repeats *repeats) {
    size_t *rows = NULL;
    size_t count = 0;
    PRAD_NEW(arena, rows, training->rows);
    for (size_t row = 0; row < training->rows; row++) {
        rows[count] = training->origin != NULL ? training->origin[row] : row;
        count += (training->synthetic == NULL || !training->synthetic[row]) &&
                 (count == 0 || rows[count] != rows[count - 1]);
    }
    return prad_repeats_find(arena, training->dataset, rows, count, repeats);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const filter_settings *settings = fitted->settings;
    if (!settings->enabled) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_repeats repeats;
    PRAD_TRY(find_repeats(&scratch, training, &repeats));
    if (!settings->needs_repeats && (repeats.lesions < PRAD_FEWEST_FOR_ICC || repeats.count < 2)) {
        return PRAD_OK;
    }
    if (!prad_repeats_suffice(&repeats)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "fewer than two training lesions have repeats for the step 'icc_filter'. "
                         "Put it before the step 'scans', or " PRAD_REPEATS_REMEDY);
    }
    double *icc = NULL;
    size_t *kept = NULL;
    size_t count = 0;
    PRAD_NEW_UNSET(arena, kept, training->columns);
    PRAD_NEW_UNSET(&scratch, icc, training->columns);
    PRAD_TRY(prad_repeats_icc(context->runtime->isa, &repeats, training->feature, training->columns,
                              icc));
    for (size_t column = 0; column < training->columns; column++) {
        kept[count] = column;
        count += icc[column] > settings->above || prad_training_is_covariate(training, column);
    }
    *(filter_learned *)fitted->learned = (filter_learned){(int)training->columns, (int)count,
                                                          (int)repeats.lesions, repeats.are_copies};
    fitted->kept = kept;
    fitted->kept_count = count;
    return prad_training_keep(arena, training, kept, count);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const filter_settings *own = settings;
    const filter_learned *counts = learned;
    if (!own->enabled) {
        return "No feature is filtered out by its ICC.";
    }
    if (counts->lesions == 0) {
        return "Fewer than ten lesions have repeats, so no feature is filtered out by its ICC.";
    }
    return prad_arena_format(
        arena,
        "Features are kept if their ICC(3,1) between the %s of the training lesions is above %g%s: "
        "%d of %d, over %d lesions.",
        counts->from_copies ? "perturbed copies" : "scans", own->above,
        counts->from_copies ? ", which measures robustness and not test-retest repeatability" : "",
        counts->kept, counts->offered, counts->lesions);
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(filter_settings, enabled, FLAG), .fallback = "true",
     .help = "If false, every feature is kept and no repeats are needed."},
    {PRAD_FIELD(filter_settings, above, NUMBER), .fallback = "0.8", .minimum = 0, .maximum = 1,
     .help = "The ICC(3,1) that a feature must exceed."},
    {PRAD_FIELD(filter_settings, needs_repeats, FLAG), .fallback = "true",
     .help = "If false, it keeps every feature where fewer than ten lesions have repeats."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(filter_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(filter_learned, kept, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(filter_learned, lesions, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(filter_learned, from_copies, FLAG)},
    {0},
};

const prad_step prad_icc_filter_step = {
    .component = {.name = "icc_filter",
                  .help = "Keeps the features that repeat between scans or perturbed copies.",
                  .settings = settings_table,
                  .size = sizeof(filter_settings)},
    .learned = {.name = "icc_filter", .settings = learned_table, .size = sizeof(filter_learned)},
    .fit = fit,
    .describe = describe,
};

double prad_icc_filter_threshold(const prad_instances *steps) {
    for (size_t index = 0; index < steps->count; index++) {
        const filter_settings *settings = steps->items[index].settings;
        if (prad_step_of(&steps->items[index]) == &prad_icc_filter_step && settings->enabled &&
            settings->needs_repeats) {
            return settings->above;
        }
    }
    return NAN;
}
