/* Penalised logistic regression, with C chosen by inner folds or with a fixed ridge. */
#include "learn/linear.h"
#include "learn/logistic/ridge.h"
#include "learn/logistic/solver.h"
#include "learn/step.h"
#include "learn/tuning.h"

#include <math.h>

/* The solver's two penalties, and then one that needs no tuning. */
typedef enum penalty_choice {
    CHOICE_L1 = PRAD_PENALTY_L1,
    CHOICE_L2 = PRAD_PENALTY_L2,
    CHOICE_RIDGE,
} penalty_choice;

typedef struct logistic_settings {
    penalty_choice penalty;
    prad_numbers c;
    int folds;
    double ridge;
} logistic_settings;

typedef struct logistic_learned {
    prad_numbers weights;
    double intercept;
    double c;  /* 1 with a fixed ridge, which has no use for it. */
    int folds; /* Those that chose C; 0 if none did. */
} logistic_learned;

static prad_status tune_and_solve(prad_arena *scratch, const prad_fit_context *context,
                                  const prad_training *training, prad_fitted_step *fitted) {
    const logistic_settings *settings = fitted->settings;
    logistic_learned *learned = fitted->learned;
    prad_choice *choice = &fitted->choice;
    prad_logistic_problem problem = {.rows = training->rows,
                                     .features = training->columns,
                                     .values = training->stored,
                                     .positive = training->positive,
                                     .penalty = (prad_penalty)settings->penalty,
                                     .costs = choice->values};
    if (choice->values.count > 1) {
        choice->setting = "C";
        choice->folds_asked = (size_t)settings->folds;
        PRAD_TRY(prad_tuning_split(scratch, context, training, choice, &problem.fold));
        problem.folds = choice->folds_used;
    }
    prad_logistic_solver *solver = NULL;
    PRAD_TRY(prad_logistic_start(scratch, context->runtime->isa, &problem, &solver));
    if (problem.folds > 0) {
        double *scores = NULL;
        PRAD_NEW(scratch, scores, problem.costs.count * problem.rows);
        PRAD_TRY(prad_logistic_cross_validate(solver, scores));
        PRAD_TRY(prad_tuning_choose(training, problem.fold, scores, choice));
    }
    learned->c = choice->values.items[choice->chosen];
    learned->folds = (int)problem.folds;
    return prad_logistic_fit(solver, choice->chosen, learned->weights.items, &learned->intercept);
}

static prad_status solve(prad_arena *arena, const prad_fit_context *context,
                         prad_training *training, prad_fitted_step *fitted, prad_error *error) {
    const logistic_settings *settings = fitted->settings;
    logistic_learned *learned = fitted->learned;
    if (settings->penalty == CHOICE_RIDGE) {
        learned->c = 1;
        return prad_logistic_ridge_fit(context, training, settings->ridge, learned->weights.items,
                                       &learned->intercept);
    }
    if (training->weight != NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "pipeline.logistic.penalty: l1 and l2 cannot learn from a weighted sample "
                         "of voxels. Choose ridge");
    }
    PRAD_TRY(prad_tuning_values(arena, &settings->c, &fitted->choice.values));
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    PRAD_SCRATCH(scratch);
    return tune_and_solve(&scratch, context, training, fitted);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    PRAD_TRY(prad_linear_check_size(training, "logistic", error));
    prad_numbers *weights = &((logistic_learned *)fitted->learned)->weights;
    size_t *used = NULL;
    PRAD_NEW(arena, weights->items, training->columns);
    PRAD_NEW_UNSET(arena, used, training->columns);
    weights->count = training->columns;
    PRAD_TRY(solve(arena, context, training, fitted, error));
    size_t count = 0;
    for (size_t column = 0; column < weights->count; column++) {
        used[count] = column;
        count += weights->items[column] != 0;
    }
    fitted->kept = used;
    fitted->kept_count = count;
    return PRAD_OK;
}

static void apply(const void *learned, const prad_batch *batch) {
    const logistic_learned *model = learned;
    prad_linear_scores(&model->weights, model->intercept, batch);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const logistic_learned *model = learned;
    const logistic_settings *chosen = settings;
    if (chosen->penalty == CHOICE_RIDGE) {
        return prad_arena_format(arena,
                                 "Logistic regression gives the score, with a ridge of %g on the "
                                 "mean log-loss; the final model uses %zu feature%s.",
                                 chosen->ridge, model->weights.count,
                                 prad_plural(model->weights.count));
    }
    const bool is_l1 = chosen->penalty == CHOICE_L1;
    prad_text text = {.arena = arena};
    prad_text_add_format(&text, "Logistic regression with an %s penalty gives the score",
                         is_l1 ? "L1" : "L2");
    if (model->folds > 0) {
        prad_text_add_format(&text, ", with C chosen by the mean AUC of %d inner folds",
                             model->folds);
    }
    prad_text_add_format(&text, "; the final model has C = %g and uses %zu feature%s.", model->c,
                         model->weights.count, prad_plural(model->weights.count));
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static const double *weights_of(const void *learned) {
    return ((const logistic_learned *)learned)->weights.items;
}

static double even_odds(const void *learned) {
    (void)learned;
    return 0;
}

static const char *const penalties[] = {"l1", "l2", "ridge", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(logistic_settings, penalty, CHOICE), .fallback = "l1", .choices = penalties,
     .help = "l1 leaves most weights at zero; l2 shrinks them all; ridge does too, by the fixed "
             "amount below and with a free intercept."},
    {PRAD_FIELD(logistic_settings, c, NUMBERS), .fallback = "0.001, 0.01, 0.1, 1, 10",
     .minimum = 1e-6, .maximum = 1e6, .fewest = 1,
     .help = "The values of C to choose from. A smaller C penalises more."},
    {PRAD_FIELD(logistic_settings, folds, INTEGER), .fallback = "10", .minimum = 2, .maximum = 100,
     .help = "The inner folds that choose C."},
    {PRAD_FIELD(logistic_settings, ridge, NUMBER), .fallback = "1e-6", .minimum = 1e-9,
     .maximum = 1e6,
     .help = "With ridge, half of this times the squared weights joins the mean log-loss."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(logistic_learned, weights, NUMBERS), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(logistic_learned, intercept, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(logistic_learned, c, NUMBER), .minimum = 1e-6, .maximum = 1e6},
    {PRAD_FIELD(logistic_learned, folds, INTEGER), .maximum = 100},
    {0},
};

const prad_step prad_logistic_step = {
    .component = {.name = "logistic",
                  .help = "Penalised logistic regression. The score is the log odds.",
                  .settings = settings_table,
                  .size = sizeof(logistic_settings)},
    .learned = {.name = "logistic", .settings = learned_table, .size = sizeof(logistic_learned)},
    .column_lists = 1,
    .is_learner = true,
    .takes_weights = true,
    .has_log_odds = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
    .weights = weights_of,
    .threshold = even_odds,
};
