/* A linear support vector machine, with a logistic curve that turns its scores into probabilities.
 */
#include "learn/svm.h"
#include "learn/linear.h"
#include "learn/logistic/ridge.h"
#include "learn/svm_tuning.h"
#include "learn/tuning.h"
#include "num/moments.h"
#include "num/odds.h"
#include "stats/ranking.h"

#include <math.h>

typedef enum final_model {
    KEEP_REFIT,
    KEEP_BEST_FOLD,
} final_model;

typedef struct svm_settings {
    prad_numbers c;
    int folds;
    int repeats;
    final_model keep;
} svm_settings;

typedef struct svm_learned {
    prad_numbers weights;
    double intercept;
    double c;
    int folds;    /* The inner folds that were used; 0 if none were. */
    double slope; /* Of the curve's log odds against the score. */
    double offset;
} svm_learned;

static prad_status tune(const prad_fit_context *context, const prad_training *training,
                        prad_fitted_step *fitted, prad_svm_model *model) {
    const svm_settings *settings = fitted->settings;
    prad_choice *choice = &fitted->choice;
    const prad_svm_tuning tuning = {context, training, (size_t)settings->repeats, choice};
    if (choice->values.count == 1 && settings->keep == KEEP_REFIT) {
        return PRAD_OK;
    }
    choice->setting = "C";
    choice->folds_asked = (size_t)settings->folds;
    if (settings->keep == KEEP_REFIT) {
        return prad_svm_choose_cost(&tuning);
    }
    bool all_did_better = false;
    PRAD_TRY(prad_svm_choose_fold_model(&tuning, model, &all_did_better));
    if (all_did_better) {
        fitted->departure = "every inner model did better on its validation rows than on its "
                            "training rows, so none was passed over for that";
    }
    return PRAD_OK;
}

/* By maximum likelihood. Without overlap that curve would be a step, so a penalty holds it back. */
static prad_status calibrate(const prad_fit_context *context, const prad_training *training,
                             svm_learned *learned) {
    PRAD_SCRATCH(scratch);
    double *scores = NULL;
    PRAD_NEW(&scratch, scores, training->rows);
    prad_svm_score(&(prad_svm_model){learned->weights, learned->intercept}, training, scores);
    const prad_moments spread = prad_moments_of(scores, training->rows);
    const double unit = spread.deviation > 1e-12 ? spread.deviation : 1;
    const double ridge = prad_classes_overlap(scores, training->positive, training->rows)
                             ? 1e-12
                             : 1 / (double)training->rows;
    for (size_t row = 0; row < training->rows; row++) {
        scores[row] = (scores[row] - spread.mean) / unit;
    }
    prad_training scored = *training;
    scored.columns = 1;
    scored.stored = scores;
    PRAD_TRY(prad_logistic_ridge_fit(context, &scored, ridge, &learned->slope, &learned->offset));
    learned->slope /= unit;
    learned->offset -= learned->slope * spread.mean;
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const svm_settings *settings = fitted->settings;
    svm_learned *learned = fitted->learned;
    prad_choice *choice = &fitted->choice;
    PRAD_TRY(prad_svm_check(training, "svm", error));
    PRAD_TRY(prad_training_rewrite(training, NULL, NULL));
    PRAD_TRY(prad_tuning_values(arena, &settings->c, &choice->values));
    prad_svm_model model = {.weights.count = training->columns};
    PRAD_NEW(arena, model.weights.items, training->columns);
    PRAD_TRY(tune(context, training, fitted, &model));
    learned->c = choice->values.items[choice->chosen];
    learned->folds = (int)choice->folds_used;
    if (settings->keep == KEEP_REFIT || choice->folds_used == 0) {
        PRAD_SCRATCH(scratch);
        prad_svm *svm = NULL;
        PRAD_TRY(prad_svm_start(&scratch, context->runtime->isa, training, &svm));
        model.intercept = prad_svm_solve(svm, learned->c, model.weights.items);
    }
    learned->weights = model.weights;
    learned->intercept = model.intercept;
    return context->scores_only ? PRAD_OK : calibrate(context, training, learned);
}

static void apply(const void *learned, const prad_batch *batch) {
    const svm_learned *model = learned;
    prad_linear_scores(&model->weights, model->intercept, batch);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const svm_settings *asked = settings;
    const svm_learned *model = learned;
    const char *plural = prad_plural(asked->repeats);
    prad_text text = {.arena = arena};
    prad_text_add(&text, "A linear support vector machine gives the score g");
    if (model->folds > 0 && asked->keep == KEEP_BEST_FOLD) {
        prad_text_add_format(&text,
                             ". It is the best on all training rows among the fold models of %d "
                             "run%s of %d inner folds, each run with its own choice of C",
                             asked->repeats, plural, model->folds);
    } else if (model->folds > 0) {
        prad_text_add_format(&text, ", with C chosen by the mean AUC of %d run%s of %d inner folds",
                             asked->repeats, plural, model->folds);
    }
    prad_text_add_format(&text,
                         ". The final model has C = %g and calls g above 0 positive. Its "
                         "probability is 1/(1 + exp(−(a·g + c))), with a = %.4g and c = %.4g from "
                         "the training scores.",
                         model->c, model->slope, model->offset);
    return prad_arena_status(arena) == PRAD_OK ? prad_text_get(&text) : NULL;
}

static const double *weights_of(const void *learned) {
    return ((const svm_learned *)learned)->weights.items;
}

static double threshold(const void *learned) {
    (void)learned;
    return 0;
}

static double probability(const void *learned, double score) {
    const svm_learned *model = learned;
    return prad_probability_of(model->slope * score + model->offset);
}

static double seconds(const void *settings, size_t rows, size_t columns) {
    const svm_settings *asked = settings;
    const bool tunes = asked->c.count > 1 || asked->keep == KEEP_BEST_FOLD;
    const double fits = tunes ? (double)asked->c.count * asked->folds * asked->repeats : 1;
    return fits * (5e-6 + 3e-8 * (double)(rows * columns));
}

static const char *const final_models[] = {"refit", "best-fold", NULL};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(svm_settings, c, NUMBERS),
     .fallback = "0.001, 0.00316, 0.01, 0.0316, 0.1, 0.316, 1, 3.16, 10, 31.6, 100, 316, 1000",
     .minimum = 1e-4, .maximum = 1e4, .fewest = 1,
     .help = "The values of C to choose from. A smaller C penalises more."},
    {PRAD_FIELD(svm_settings, folds, INTEGER), .fallback = "3", .minimum = 2, .maximum = 100,
     .help = "The inner folds that choose C."},
    {PRAD_FIELD(svm_settings, repeats, INTEGER), .fallback = "1", .minimum = 1, .maximum = 1000,
     .help = "How often the inner folds are drawn."},
    {PRAD_FIELD(svm_settings, keep, CHOICE), .fallback = "refit", .choices = final_models,
     .help =
         "refit learns from all training rows; best-fold keeps one of the inner folds' models."},
    {0},
};

#define BOUNDED PRAD_LINEAR_LIMITS

static const prad_setting learned_table[] = {
    {PRAD_FIELD(svm_learned, weights, NUMBERS), BOUNDED},
    {PRAD_FIELD(svm_learned, intercept, NUMBER), BOUNDED},
    {PRAD_FIELD(svm_learned, c, NUMBER), .minimum = 1e-4, .maximum = 1e4},
    {PRAD_FIELD(svm_learned, folds, INTEGER), .maximum = 100},
    {PRAD_FIELD(svm_learned, slope, NUMBER), BOUNDED},
    {PRAD_FIELD(svm_learned, offset, NUMBER), BOUNDED},
    {0},
};

const prad_step prad_svm_step = {
    .component = {.name = "svm",
                  .help =
                      "A linear support vector machine, with a logistic curve for probabilities.",
                  .settings = settings_table,
                  .size = sizeof(svm_settings)},
    .learned = {.name = "svm", .settings = learned_table, .size = sizeof(svm_learned)},
    .column_lists = 1,
    .is_learner = true,
    .refuses_gaps = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
    .weights = weights_of,
    .threshold = threshold,
    .probability = probability,
    .seconds = seconds,
};
