/* A random forest as a learner of its own. */
#include "learn/forest.h"

#include <math.h>
#include <string.h>

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    return prad_forest_grow(arena, context, fitted->settings, training, fitted->learned, NULL);
}

static size_t width(const void *learned) {
    return (size_t)((const prad_forest *)learned)->columns;
}

static void apply(const void *learned, const prad_batch *batch) {
    prad_forest_vote(learned, batch, 0, batch->rows, batch->scores);
    for (size_t index = 0; index < width(learned) * batch->rows; index++) {
        if (isnan(batch->values[index])) {
            batch->scores[index % batch->rows] = NAN;
        }
    }
}

static void explain(const void *learned, const prad_batch *batch, double *contributions) {
    memset(contributions, 0, width(learned) * batch->rows * sizeof *contributions);
    for (size_t row = 0; row < batch->rows; row++) {
        prad_forest_explain(learned, batch, row, 1, contributions);
    }
}

static double threshold(const void *learned) {
    return ((const prad_forest *)learned)->prevalence;
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)learned;
    const prad_forest_settings *own = settings;
    return prad_arena_format(arena,
                             "A random forest of %d tree%s, each grown on %.0f%% of the patients, "
                             "gives the score: the mean share of positives in a row's leaves.",
                             own->trees, prad_plural(own->trees), 100 * own->sample);
}

const prad_step prad_forest_step = {
    .component = {.name = "forest",
                  .help = "A random forest. The score is the trees' mean vote, from 0 to 1.",
                  .settings = prad_forest_settings_table,
                  .size = sizeof(prad_forest_settings)},
    .learned = {.name = "forest", .settings = prad_forest_table, .size = sizeof(prad_forest)},
    .is_learner = true,
    .refuses_gaps = true,
    .fit = fit,
    .restore = prad_forest_read,
    .apply = apply,
    .describe = describe,
    .threshold = threshold,
    .explain = explain,
    .width = width,
};
