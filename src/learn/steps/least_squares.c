/* Regularised least squares on the best few features, tuned by leave-pair-out. It ranks the
 * features itself, so that the ranking can be repeated inside the tuning. */
#include "learn/least_squares.h"
#include "learn/linear.h"
#include "learn/pair_tuning.h"
#include "learn/tuning.h"
#include "learn/weighted.h"

#include <math.h>

enum {
    NO_RANKING = PRAD_CRITERIA
};

typedef struct squares_settings {
    prad_criterion ranking;
    bool per_image;
    prad_integers features;
    prad_numbers lambda;
    bool rank_in_tuning;
    bool tune_by_patient;
    int pair_limit;
} squares_settings;

typedef struct squares_learned {
    prad_numbers weights;
    double intercept;
    double lambda;
    double threshold;
} squares_learned;

static bool ranks(const squares_settings *settings) {
    return (int)settings->ranking != NO_RANKING;
}

/* The sizes that `columns` allow, rising. */
static prad_status sizes_within(prad_arena *arena, const squares_settings *settings, size_t columns,
                                prad_numbers *sizes) {
    prad_numbers asked = {.count = ranks(settings) ? settings->features.count : 1};
    PRAD_NEW(arena, asked.items, asked.count);
    for (size_t index = 0; index < asked.count; index++) {
        asked.items[index] = fmin(
            ranks(settings) ? settings->features.items[index] : (double)INFINITY, (double)columns);
    }
    return prad_tuning_values(arena, &asked, sizes);
}

/* The larger comes first, and so wins a tie. */
static prad_status falling_penalties(prad_arena *arena, const squares_settings *settings,
                                     prad_numbers *penalties) {
    prad_numbers rising;
    PRAD_TRY(prad_tuning_values(arena, &settings->lambda, &rising));
    penalties->count = rising.count;
    PRAD_NEW(arena, penalties->items, rising.count);
    for (size_t index = 0; index < rising.count; index++) {
        penalties->items[index] = rising.items[rising.count - 1 - index];
    }
    return PRAD_OK;
}

static prad_status rank_columns(prad_arena *scratch, const prad_fit_context *context,
                                const prad_training *training, const squares_settings *settings,
                                size_t *columns, prad_pair_tuning *tuning) {
    const size_t most = (size_t)tuning->sizes.items[tuning->sizes.count - 1];
    tuning->columns = columns;
    if (tuning->sizes.items[0] == (double)training->columns) {
        for (size_t column = 0; column < most; column++) {
            columns[column] = column;
        }
        return PRAD_OK;
    }
    const prad_ranker *ranker = NULL;
    prad_chooser *chooser = NULL;
    PRAD_TRY(prad_ranker_make(scratch, context->runtime, training, settings->ranking,
                              settings->per_image, &ranker));
    PRAD_TRY(prad_chooser_make(scratch, ranker, &chooser));
    prad_choose_best(chooser, NULL, 0, most, columns);
    tuning->chooser = settings->rank_in_tuning ? chooser : NULL;
    return PRAD_OK;
}

/* Sets `columns` to the features in order, how many of them are kept, and the penalty. */
static prad_status tune(prad_arena *arena, const prad_fit_context *context,
                        const prad_training *training, size_t *columns, prad_fitted_step *fitted) {
    const squares_settings *settings = fitted->settings;
    PRAD_SCRATCH(scratch);
    prad_pair_tuning tuning = {.by_patient = settings->tune_by_patient && context->grouped,
                               .pair_limit = (size_t)settings->pair_limit};
    prad_numbers sizes; /* The same in every fold, however many columns reach it. */
    PRAD_TRY(sizes_within(arena, settings, SIZE_MAX, &sizes));
    PRAD_TRY(sizes_within(&scratch, settings, training->columns, &tuning.sizes));
    PRAD_TRY(falling_penalties(arena, settings, &tuning.penalties));
    PRAD_TRY(rank_columns(&scratch, context, training, settings, columns, &tuning));
    const size_t models = tuning.sizes.count * tuning.penalties.count;
    double *wins = NULL;
    size_t pairs = 1;
    PRAD_NEW(&scratch, wins, models);
    if (models > 1) {
        PRAD_TRY(prad_pair_tuning_run(&tuning, context, training, wins, &pairs));
    }
    size_t best = 0;
    for (size_t model = 1; model < models; model++) {
        best = wins[model] > wins[best] ? model : best;
    }
    const size_t size = best / tuning.penalties.count;
    const size_t penalty = best % tuning.penalties.count;
    fitted->kept_count = (size_t)tuning.sizes.items[size];
    ((squares_learned *)fitted->learned)->lambda = tuning.penalties.items[penalty];
    if (sizes.count > 1) {
        fitted->choice = (prad_choice){"the number of features", sizes, size, 0, pairs};
    } else if (tuning.penalties.count > 1) {
        fitted->choice = (prad_choice){"λ", tuning.penalties, penalty, 0, pairs};
    }
    return PRAD_OK;
}

/* Halfway between the training scores on either side of the best cut. */
static prad_status choose_threshold(const prad_training *training, const double *scores,
                                    double *threshold) {
    const prad_weighted_rows rows = {
        .count = training->rows, .values = scores, .positive = training->positive};
    double lowest_called = 0;
    PRAD_TRY(prad_weighted_best_threshold(&rows, &lowest_called));
    double below = -INFINITY;
    for (size_t row = 0; row < training->rows; row++) {
        below = scores[row] < lowest_called ? fmax(below, scores[row]) : below;
    }
    *threshold = isinf(below) ? lowest_called - 1 : below + (lowest_called - below) / 2;
    return PRAD_OK;
}

static prad_status solve(prad_arena *arena, prad_isa isa, const prad_training *training,
                         const prad_fitted_step *fitted, prad_error *error) {
    squares_learned *learned = fitted->learned;
    const size_t count = fitted->kept_count;
    PRAD_SCRATCH(scratch);
    prad_least_squares model;
    double *weights = NULL;
    double *scores = NULL;
    PRAD_TRY(prad_least_squares_new(&scratch, isa, training->rows, count, false, &model));
    PRAD_NEW(&scratch, weights, prad_padded_to_lanes(count + 1));
    PRAD_NEW(&scratch, scores, training->rows);
    prad_least_squares_load(&model, training, fitted->kept, NULL, 0);
    prad_least_squares_solve(&model, learned->lambda);
    prad_least_squares_weights(&model, count, weights);
    learned->intercept = weights[0];
    learned->weights.count = training->columns;
    PRAD_NEW(arena, learned->weights.items, training->columns);
    for (size_t index = 0; index < count; index++) {
        if (!(fabs(weights[index + 1]) <= PRAD_LINEAR_LARGEST)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "the features are too far apart in size for least squares. Put the "
                             "step 'scale' before 'least_squares' in the pipeline");
        }
        learned->weights.items[fitted->kept[index]] = weights[index + 1];
    }
    const prad_batch batch = {
        .rows = training->rows, .values = (double *)training->stored, .scores = scores};
    prad_linear_scores(&learned->weights, learned->intercept, &batch);
    return choose_threshold(training, scores, &learned->threshold);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    size_t *columns = NULL;
    PRAD_TRY(prad_linear_check_size(training, "least_squares", error));
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    PRAD_NEW_UNSET(arena, columns, training->columns);
    PRAD_TRY(tune(arena, context, training, columns, fitted));
    prad_sort_columns(columns, fitted->kept_count);
    fitted->kept = columns;
    return solve(arena, context->runtime->isa, training, fitted, error);
}

static void apply(const void *learned, const prad_batch *batch) {
    const squares_learned *model = learned;
    prad_linear_scores(&model->weights, model->intercept, batch);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const squares_settings *own = settings;
    const squares_learned *model = learned;
    prad_text text = {.arena = arena};
    prad_text_add(&text, "Regularised least squares on labels of ±1 gives the score");
    if (ranks(own)) {
        prad_text_add_format(&text, ", from the features that rank highest by %s%s",
                             prad_criterion_phrase(own->ranking),
                             own->per_image ? PRAD_PER_IMAGE_PHRASE : "");
    }
    if (own->lambda.count > 1 || (ranks(own) && own->features.count > 1)) {
        prad_text_add_format(&text, ". It is tuned by leave-pair-out AUC on the training rows%s%s",
                             own->tune_by_patient ? "" : ", regardless of their patients",
                             !ranks(own)           ? ""
                             : own->rank_in_tuning ? ", ranking afresh for each pair"
                                                   : ", which also gave the ranking");
    }
    prad_text_add_format(&text,
                         ". The final model has λ = %g and %zu feature%s, and calls a score above "
                         "%.3g positive, which maximises sensitivity plus specificity in training.",
                         model->lambda, model->weights.count, prad_plural(model->weights.count),
                         model->threshold);
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static const double *weights_of(const void *learned) {
    return ((const squares_learned *)learned)->weights.items;
}

static double threshold_of(const void *learned) {
    return ((const squares_learned *)learned)->threshold;
}

static const char *const rankings[] = {PRAD_CRITERION_CHOICES, "none", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(squares_settings, ranking, CHOICE), .fallback = "none", .choices = rankings,
     .help = "As for the step 'rank', or none to use every feature."},
    {PRAD_FIELD(squares_settings, per_image, FLAG), .fallback = "false",
     .help = PRAD_PER_IMAGE_HELP},
    {PRAD_FIELD(squares_settings, features, INTEGERS), .fallback = "2, 3, 4, 5", .minimum = 1,
     .maximum = 100, .fewest = 1, .help = "The numbers of top features to choose from."},
    {PRAD_FIELD(squares_settings, lambda, NUMBERS), .fallback = "0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6",
     .minimum = 1e-6, .maximum = 1e9, .fewest = 1, .help = "The penalties to choose from."},
    {PRAD_FIELD(squares_settings, rank_in_tuning, FLAG), .fallback = "true",
     .help = "Whether the tuning ranks the features afresh for each held-out pair."},
    {PRAD_FIELD(squares_settings, tune_by_patient, FLAG), .fallback = "true",
     .help = "Whether the tuning holds a pair out with all other rows of its patients."},
    {PRAD_FIELD(squares_settings, pair_limit, INTEGER), .fallback = "5000", .minimum = 1,
     .maximum = 1000000, .help = "With more pairs than this, so many are drawn at random."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(squares_learned, weights, NUMBERS), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(squares_learned, intercept, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(squares_learned, lambda, NUMBER), .minimum = 1e-6, .maximum = 1e9},
    {PRAD_FIELD(squares_learned, threshold, NUMBER)},
    {0},
};

const prad_step prad_least_squares_step = {
    .component = {.name = "least_squares",
                  .help = "Regularised least squares, on all features or on the best few.",
                  .settings = settings_table,
                  .size = sizeof(squares_settings)},
    .learned = {.name = "least_squares",
                .settings = learned_table,
                .size = sizeof(squares_learned)},
    .column_lists = 1,
    .is_learner = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
    .weights = weights_of,
    .threshold = threshold_of,
};
