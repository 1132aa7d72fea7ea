/* Nearest neighbours, by the correlation of two rows across their features. */
#include "learn/neighbours.h"

#include <math.h>

/* Correlations that differ by less are tied, and values that do, for their size, are equal. */
static const double rounding = 1e-12;

typedef struct knn_learned {
    int k;
    int features;
    prad_integers labels;
    prad_numbers profiles; /* At [feature * rows + row]. */
} knn_learned;

/* Gives a row mean 0 and length 1, so that a dot product is a correlation. Equal values become 0.
 */
static void make_profile(double *values, size_t count, size_t stride) {
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        largest = fabs(values[index * stride]) > largest ? fabs(values[index * stride]) : largest;
    }
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        values[index * stride] /= largest > 0 ? largest : 1;
        sum += values[index * stride];
    }
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        values[index * stride] -= sum / (double)count;
        squares += values[index * stride] * values[index * stride];
    }
    const double factor = squares > rounding * rounding ? 1 / sqrt(squares) : 0;
    for (size_t index = 0; index < count; index++) {
        values[index * stride] *= factor;
    }
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)context;
    (void)error;
    const size_t rows = training->rows;
    knn_learned *model = fitted->learned;
    model->k = (int)fmin(((const prad_knn_settings *)fitted->settings)->k, (double)rows);
    model->features = (int)training->columns;
    model->labels.count = rows;
    model->profiles.count = rows * training->columns;
    PRAD_NEW_UNSET(arena, model->labels.items, rows);
    PRAD_NEW_UNSET(arena, model->profiles.items, model->profiles.count);
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, model->profiles.items + column * rows);
    }
    for (size_t row = 0; row < rows; row++) {
        model->labels.items[row] = training->positive[row];
        make_profile(model->profiles.items + row, training->columns, rows);
    }
    return PRAD_OK;
}

typedef struct neighbourhood {
    double correlations[PRAD_MOST_NEIGHBOURS]; /* Falling. */
    int labels[PRAD_MOST_NEIGHBOURS];
    double closest[2]; /* By class. */
} neighbourhood;

/* Among equals, the earlier row stays ahead. */
static void consider(neighbourhood *near, size_t k, double correlation, int label) {
    near->closest[label] = correlation > near->closest[label] ? correlation : near->closest[label];
    for (size_t place = k; place-- > 0 && correlation > near->correlations[place] + rounding;) {
        if (place + 1 < k) {
            near->correlations[place + 1] = near->correlations[place];
            near->labels[place + 1] = near->labels[place];
        }
        near->correlations[place] = correlation;
        near->labels[place] = label;
    }
}

static void score_row(const knn_learned *model, const prad_batch *batch, size_t row) {
    const size_t k = (size_t)model->k;
    const size_t features = (size_t)model->features;
    const size_t known = model->labels.count;
    double *own = batch->values + row;
    make_profile(own, features, batch->rows);
    neighbourhood near = {.closest = {-1, -1}};
    for (size_t place = 0; place < k; place++) {
        near.correlations[place] = -INFINITY;
    }
    for (size_t other = 0; other < known; other++) {
        double correlation = 0;
        for (size_t feature = 0; feature < features; feature++) {
            correlation +=
                own[feature * batch->rows] * model->profiles.items[feature * known + other];
        }
        consider(&near, k, correlation, model->labels.items[other]);
    }
    double votes = 0;
    for (size_t place = 0; place < k; place++) {
        votes += near.labels[place];
    }
    /* A missing value leaves the row without a neighbour. */
    const bool is_known = near.correlations[0] > -INFINITY;
    batch->scores[row] = is_known ? votes / (double)k : NAN;
    if (batch->margins != NULL) {
        batch->margins[row] = is_known ? near.closest[1] - near.closest[0] : NAN;
    }
}

static void apply(const void *learned, const prad_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        score_row(learned, batch, row);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)settings;
    const knn_learned *model = learned;
    const char *distance = "The distance between two rows is 1 less their correlation across";
    return model->k == 1
               ? prad_arena_format(arena,
                                   "The score is the class, 0 or 1, of the nearest of the %zu "
                                   "training rows. %s the %d features.",
                                   model->labels.count, distance, model->features)
               : prad_arena_format(arena,
                                   "The score is the share of positives among the %d nearest of "
                                   "the %zu training rows. %s the %d features.",
                                   model->k, model->labels.count, distance, model->features);
}

static double threshold(const void *learned) {
    (void)learned;
    return 0.5;
}

static size_t width(const void *learned) {
    return (size_t)((const knn_learned *)learned)->features;
}

static double seconds(const void *settings, size_t rows, size_t columns) {
    (void)settings;
    return 1e-9 * (double)(rows * rows * columns);
}

static prad_status check_learned(const void *learned, prad_error *error) {
    const knn_learned *model = learned;
    if (model->profiles.count != model->labels.count * width(model) ||
        (size_t)model->k > model->labels.count) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%zu values and %zu labels do not suit %d features and %d neighbours",
                         model->profiles.count, model->labels.count, model->features, model->k);
    }
    return PRAD_OK;
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(prad_knn_settings, k, INTEGER), .fallback = "1", .minimum = 1,
     .maximum = PRAD_MOST_NEIGHBOURS, .help = "The neighbours that vote."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(knn_learned, k, INTEGER), .minimum = 1, .maximum = PRAD_MOST_NEIGHBOURS},
    {PRAD_FIELD(knn_learned, features, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(knn_learned, labels, INTEGERS), .maximum = 1},
    /* With room for rounding. */
    {PRAD_FIELD(knn_learned, profiles, NUMBERS), .minimum = -1.001, .maximum = 1.001},
    {0},
};

const prad_step prad_knn_step = {
    .component = {.name = "knn",
                  .help = "Nearest neighbours by correlation. The model holds training values.",
                  .settings = settings_table,
                  .size = sizeof(prad_knn_settings)},
    .learned = {.name = "knn",
                .settings = learned_table,
                .size = sizeof(knn_learned),
                .check = check_learned},
    .is_learner = true,
    .refuses_gaps = true,
    .has_margins = true,
    /* Across two features, every correlation is 1 or -1. */
    .fewest_features = 3,
    .screen = &prad_neighbour_screen,
    .fit = fit,
    .apply = apply,
    .describe = describe,
    .threshold = threshold,
    .width = width,
    .seconds = seconds,
};
