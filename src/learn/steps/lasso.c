/* Keeps the features that the LASSO uses at the penalty with the least cross-validated error. */
#include "learn/lasso_path.h"
#include "learn/ranker.h"
#include "learn/tuning.h"

#include <math.h>

enum {
    PENALTIES = 100
};

/* Of the least penalty that leaves every weight at 0. */
static const double smallest_share = 1e-4;

typedef enum weighting {
    BY_PRIOR,
    EQUALLY,
} weighting;

typedef struct lasso_settings {
    int folds;
    int fewest;
    int most;
    weighting weights;
} lasso_settings;

typedef struct lasso_learned {
    int offered;
    int kept;
    int folds;
    double lambda;
} lasso_learned;

typedef struct path {
    const prad_training *training;
    double *row_weights;
    size_t length; /* The penalties that every fit has reached. */
    double penalties[PENALTIES];
    size_t counts[PENALTIES];
    size_t *columns; /* At [penalty * PRAD_LASSO_MOST_COLUMNS + index]. */
    const size_t *fold;
    double *errors; /* At [fold * PENALTIES + penalty]; infinite beyond the fold's path. */
} path;

static prad_status weigh_rows(prad_arena *arena, weighting weights, path *whole) {
    const prad_training *training = whole->training;
    double sizes[2] = {0};
    PRAD_NEW(arena, whole->row_weights, training->rows);
    for (size_t row = 0; row < training->rows; row++) {
        sizes[training->positive[row]]++;
    }
    for (size_t row = 0; row < training->rows; row++) {
        whole->row_weights[row] = weights == BY_PRIOR ? sizes[training->positive[row]] : 1;
    }
    return PRAD_OK;
}

static prad_status follow_whole(prad_isa isa, path *whole) {
    PRAD_SCRATCH(scratch);
    prad_lasso_path *lasso = NULL;
    PRAD_TRY(prad_lasso_path_start(&scratch, isa, whole->training, whole->row_weights, &lasso));
    const double largest = prad_lasso_path_penalty(lasso);
    for (size_t at = 0; at < PENALTIES; at++) {
        whole->penalties[at] = largest * pow(smallest_share, (double)at / (PENALTIES - 1));
        if (!prad_lasso_path_descend(lasso, whole->penalties[at])) {
            break;
        }
        whole->counts[at] =
            prad_lasso_path_columns(lasso, whole->columns + at * PRAD_LASSO_MOST_COLUMNS);
        whole->length++;
    }
    return PRAD_OK;
}

static prad_status follow_fold(void *shared, size_t fold, const prad_runtime *runtime,
                               prad_error *error) {
    (void)error;
    const path *whole = shared;
    const prad_training *training = whole->training;
    PRAD_SCRATCH(scratch);
    double *weights = NULL;
    PRAD_NEW(&scratch, weights, training->rows);
    for (size_t row = 0; row < training->rows; row++) {
        weights[row] = whole->fold[row] == fold ? 0 : whole->row_weights[row];
    }
    prad_lasso_path *lasso = NULL;
    PRAD_TRY(prad_lasso_path_start(&scratch, runtime->isa, training, weights, &lasso));
    const double *predictions = prad_lasso_path_predictions(lasso);
    for (size_t at = 0; at < whole->length; at++) {
        double sum = prad_lasso_path_descend(lasso, whole->penalties[at]) ? 0 : INFINITY;
        for (size_t row = 0; row < training->rows; row++) {
            const double miss = training->positive[row] - predictions[row];
            sum += whole->fold[row] == fold ? whole->row_weights[row] * miss * miss : 0;
        }
        whole->errors[fold * PENALTIES + at] = sum;
    }
    return PRAD_OK;
}

/* With no folds, or in a tie, it is the largest. */
static size_t least_error(const path *whole, size_t folds) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t at = 0; at < whole->length; at++) {
        double sum = 0;
        for (size_t fold = 0; fold < folds; fold++) {
            sum += whole->errors[fold * PENALTIES + at];
        }
        best = sum < least ? at : best;
        least = fmin(sum, least);
    }
    return best;
}

/* The nearest penalty that keeps an allowed number of features, or as nearly so as any does. */
static size_t nearest_allowed(const path *whole, const lasso_settings *settings, size_t best) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t at = 0; at < whole->length; at++) {
        const double count = (double)whole->counts[at];
        const double excess = fmax(0, fmax(settings->fewest - count, count - settings->most));
        /* Keeping nothing is worst. */
        const double distance =
            (count == 0 ? INT32_MAX : excess) * PENALTIES + fabs((double)at - (double)best);
        nearest = distance < least ? at : nearest;
        least = fmin(distance, least);
    }
    return nearest;
}

/* Between two penalties, the count can leap past the limit. The first to have joined then stay. */
static prad_status keep_columns(prad_arena *arena, const path *whole, size_t at,
                                prad_training *training, prad_fitted_step *fitted) {
    const size_t most = (size_t)((const lasso_settings *)fitted->settings)->most;
    const size_t count = whole->counts[at] < most ? whole->counts[at] : most;
    size_t *kept = NULL;
    PRAD_NEW(arena, kept, count);
    for (size_t index = 0; index < count; index++) {
        kept[index] = whole->columns[at * PRAD_LASSO_MOST_COLUMNS + index];
    }
    prad_sort_columns(kept, count);
    fitted->kept = kept;
    fitted->kept_count = count;
    ((lasso_learned *)fitted->learned)->kept = (int)count;
    return prad_training_keep(arena, training, kept, count);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const lasso_settings *settings = fitted->settings;
    PRAD_SCRATCH(scratch);
    path whole = {.training = training};
    prad_choice choice = {.folds_asked = (size_t)settings->folds};
    PRAD_NEW_UNSET(&scratch, whole.columns, (size_t)PENALTIES * PRAD_LASSO_MOST_COLUMNS);
    PRAD_NEW(&scratch, whole.errors, choice.folds_asked * PENALTIES);
    PRAD_TRY(weigh_rows(&scratch, settings->weights, &whole));
    PRAD_TRY(follow_whole(context->runtime->isa, &whole));
    PRAD_TRY(prad_tuning_split(&scratch, context, training, &choice, &whole.fold));
    PRAD_TRY(
        prad_parallel_for(context->runtime, NULL, choice.folds_used, follow_fold, &whole, error));
    if (choice.folds_used < choice.folds_asked) {
        fitted->departure = "a class was too small for all of the LASSO's folds, so it used fewer";
    }
    const size_t at = nearest_allowed(&whole, settings, least_error(&whole, choice.folds_used));
    *(lasso_learned *)fitted->learned = (lasso_learned){.offered = (int)training->columns,

                                                        .folds = (int)choice.folds_used,
                                                        .lambda = whole.penalties[at]};
    return keep_columns(arena, &whole, at, training, fitted);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const lasso_settings *asked = settings;
    const lasso_learned *found = learned;
    return prad_arena_format(
        arena,
        "The LASSO%s keeps %d of %d features, at λ = %.3g. Of the penalties "
        "that keep %d to %d, that is the nearest to the least squared error "
        "over %d inner folds.",
        asked->weights == BY_PRIOR ? ", with rows weighted by their class's share," : "",
        found->kept, found->offered, found->lambda, asked->fewest, asked->most, found->folds);
}

static prad_status check_settings(const void *settings, prad_error *error) {
    const lasso_settings *asked = settings;
    return prad_check_size_range(asked->fewest, asked->most, error);
}

static const char *const weightings[] = {"prior", "equal", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(lasso_settings, folds, INTEGER), .fallback = "10", .minimum = 2, .maximum = 100,
     .help = "The inner folds that choose the penalty."},
    {PRAD_FIELD(lasso_settings, fewest, INTEGER), .fallback = "4", .minimum = 1,
     .maximum = PRAD_LASSO_MOST_COLUMNS, .help = "The penalty is lowered to keep this many."},
    {PRAD_FIELD(lasso_settings, most, INTEGER), .fallback = "30", .minimum = 1,
     .maximum = PRAD_LASSO_MOST_COLUMNS, .help = "It is raised to keep no more than this."},
    {PRAD_FIELD(lasso_settings, weights, CHOICE), .fallback = "prior", .choices = weightings,
     .help = "prior weighs each row by its class's share of the rows."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(lasso_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(lasso_learned, kept, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(lasso_learned, folds, INTEGER), .maximum = 100},
    {PRAD_FIELD(lasso_learned, lambda, NUMBER), .maximum = 1},
    {0},
};

const prad_step prad_lasso_step = {
    .component = {.name = "lasso",
                  .help = "Keeps the features that a cross-validated LASSO uses.",
                  .settings = settings_table,
                  .size = sizeof(lasso_settings),
                  .check = check_settings},
    .learned = {.name = "lasso", .settings = learned_table, .size = sizeof(lasso_learned)},
    .refuses_gaps = true,
    .fit = fit,
    .describe = describe,
};
