/* Nearest neighbours, the support vector machine, the LASSO, min-max scaling and augmenting. */
#include "learn/lasso_path.h"
#include "learn/ranker.h"
#include "learn/svm.h"
#include "learn/tuning.h"
#include "learn/units.h"
#include "support/check.h"
#include "support/learning.h"

static double number_at(const prad_value *map, const char *key) {
    return prad_value_find(map, key)->number;
}

static double *list_at(prad_arena *arena, const prad_value *map, const char *key) {
    return numbers_of(arena, prad_value_find(map, key));
}

static const prad_value *recorded(prad_arena *arena, const char *key) {
    return prad_value_find(read_oracle(arena, "search"), key);
}

static const prad_predictor *train_steps(prad_arena *arena, const char *pipeline,
                                         const prad_dataset *dataset) {
    const prad_design design = design_of(arena, pipeline, "{}");
    return train(arena, &design, dataset);
}

static prad_training training_of(prad_arena *arena, const prad_dataset *dataset) {
    prad_training training;
    assert_ok(prad_training_of(arena, dataset, NULL, &training));
    return training;
}

TEST(neighbours_agree_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *record = recorded(&arena, "neighbours");
    const prad_dataset known = recorded_cohort(&arena, record).dataset;
    const prad_dataset new = recorded_cohort(&arena, prad_value_find(record, "new")).dataset;
    const prad_value *by_k = prad_value_find(record, "scores");
    const double *expected_margins = list_at(&arena, record, "margins");
    const prad_runtime runtime = plain_runtime();
    for (size_t index = 0; index < by_k->count; index++) {
        const prad_predictor *predictor = train_steps(
            &arena, prad_arena_format(&arena, "[{'knn': {'k': %s}}]", by_k->items[index]->key),
            &known);
        double scores[30];
        double margins[30];
        assert_ok(prad_predictor_margins(&runtime, predictor, new.values, 30, scores, margins));
        for (size_t row = 0; row < 30; row++) {
            assert_near(scores[row], by_k->items[index]->items[row]->number, 1e-15);
            assert_near(margins[row], expected_margins[row], 1e-12);
        }
    }
}

TEST(the_earliest_of_equally_near_rows_decides) {
    PRAD_SCRATCH(arena);
    cohort known = blank_cohort(&arena, 3, 3);
    /* The last two rows differ only in scale and shift. */
    memcpy(known.values, (double[]){3, 1, 7.1, 2, 2, 7.4, 1, 4, 8}, 9 * sizeof(double));
    cohort new = blank_cohort(&arena, 3, 3);
    memcpy(new.values, (double[]){0, 5, 1, 1, 5, NAN, 5, 5, 2}, 9 * sizeof(double));
    for (int label = 0; label < 2; label++) {
        known.positive[1] = label;
        known.positive[0] = known.positive[2] = !label;
        const double *scores =
            predict(&arena, train_steps(&arena, "['knn']", &known.dataset), &new.dataset);
        assert_near(scores[0], label, 0);
        /* A row of equal values is as far from every row. */
        assert_near(scores[1], !label, 0);
        assert_true(isnan(scores[2]));
    }
}

TEST(min_max_agrees_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *record = recorded(&arena, "neighbours");
    const prad_dataset known = recorded_cohort(&arena, record).dataset;
    const cohort new = recorded_cohort(&arena, prad_value_find(record, "new"));
    prad_pipeline scaling =
        *prad_predictor_pipeline(train_steps(&arena, "['min_max', 'knn']", &known));
    scaling.count = 1;
    prad_pipeline_apply(&scaling, &(prad_batch){.rows = new.dataset.rows, .values = new.values});
    const double *expected = list_at(&arena, record, "min_max");
    for (size_t index = 0; index < new.dataset.rows *new.dataset.features; index++) {
        assert_near(new.values[index], expected[index], 1e-14);
    }
}

static double objective_of(const prad_dataset *dataset, double cost, const double *weights,
                           double intercept) {
    double sum = 0;
    for (size_t feature = 0; feature < dataset->features; feature++) {
        sum += weights[feature] * weights[feature] / 2;
    }
    for (size_t row = 0; row < dataset->rows; row++) {
        double score = intercept;
        for (size_t feature = 0; feature < dataset->features; feature++) {
            score += weights[feature] * dataset->values[feature * dataset->rows + row];
        }
        sum += cost * fmax(0, 1 - (dataset->positive[row] ? score : -score));
    }
    return sum;
}

static void check_machine(const prad_dataset *dataset, const prad_value *fit) {
    PRAD_SCRATCH(arena);
    const double cost = number_at(fit, "c");
    const prad_predictor *predictor =
        train_steps(&arena, prad_arena_format(&arena, "[{'svm': {'c': [%g]}}]", cost), dataset);
    const double *expected = list_at(&arena, fit, "weights");
    const double *weights = NULL;
    double intercept = 0;
    assert_ok(prad_predictor_equation(&arena, predictor, &intercept, &weights));
    /* libsvm keeps its kernel in single precision, so the objective is the sharper check. */
    for (size_t feature = 0; feature < dataset->features; feature++) {
        assert_near(weights[feature], expected[feature], 1e-3);
    }
    assert_near(intercept, number_at(fit, "intercept"), 1e-3);
    assert_between(objective_of(dataset, cost, weights, intercept), 0,
                   (1 + 1e-9) * objective_of(dataset, cost, expected, number_at(fit, "intercept")));
    const prad_value *probabilities = prad_value_find(fit, "probabilities");
    const double *scores = predict(&arena, predictor, dataset);
    for (size_t row = 0; row < dataset->rows; row++) {
        const double probability = prad_predictor_probability(predictor, scores[row]);
        assert_between(probability, 1e-6, 1 - 1e-6);
        if (probabilities != NULL) {
            assert_near(probability, probabilities->items[row]->number, 1e-3);
        }
    }
}

TEST(the_support_vector_machine_agrees_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = recorded(&arena, "machines");
    for (size_t index = 0; index < cases->count; index++) {
        const prad_dataset dataset = recorded_cohort(&arena, cases->items[index]).dataset;
        const prad_value *fits = prad_value_find(cases->items[index], "fits");
        for (size_t fit = 0; fit < fits->count; fit++) {
            check_machine(&dataset, fits->items[fit]);
        }
    }
}

TEST(a_machine_that_cannot_do_better_scores_every_row_alike) {
    PRAD_SCRATCH(arena);
    cohort made = blank_cohort(&arena, 21, 1);
    for (size_t row = 0; row < 21; row++) {
        made.values[row] = (double)row;
        made.positive[row] = row == 9 || row == 13;
    }
    const double *scores =
        predict(&arena, train_steps(&arena, "['scale', 'svm']", &made.dataset), &made.dataset);
    for (size_t row = 0; row < 21; row++) {
        assert_near(scores[row], -1, 0);
    }
}

/* One model of the inner folds, with its AUC outside its fold, inside it and on all rows. */
typedef struct fold_model {
    double weights[4];
    double aucs[3];
} fold_model;

static fold_model fit_fold(const prad_dataset *dataset, const size_t *fold, size_t held_fold,
                           double cost) {
    PRAD_SCRATCH(arena);
    const size_t rows = dataset->rows;
    prad_training others = training_of(&arena, dataset);
    size_t held[60];
    prad_svm *svm = NULL;
    fold_model model = {0};
    assert_ok(prad_training_hold_out(&arena, &others, held,
                                     prad_rows_of_fold(fold, rows, held_fold, held)));
    assert_ok(prad_svm_start(&arena, PRAD_ISA_BASELINE, &others, &svm));
    prad_svm_solve(svm, cost, model.weights);
    double pairs[3] = {0};
    for (size_t pair = 0; pair < rows * rows; pair++) {
        const size_t one = pair / rows;
        const size_t other = pair % rows;
        double lead = 0;
        for (size_t feature = 0; feature < 4; feature++) {
            const double *values = dataset->values + feature * rows;
            lead += model.weights[feature] * (values[one] - values[other]);
        }
        const int inside = (fold[one] == held_fold) + (fold[other] == held_fold);
        const bool counts[] = {inside == 0, inside == 2, true};
        for (size_t part = 0; part < 3 && dataset->positive[one] > dataset->positive[other];
             part++) {
            model.aucs[part] += counts[part] && lead > 0;
            pairs[part] += counts[part];
        }
    }
    for (size_t part = 0; part < 3; part++) {
        model.aucs[part] /= pairs[part];
    }
    return model;
}

/* The model that one repeat puts forward. Its AUCs are 0 if there is none. */
static fold_model run_repeat(const prad_dataset *dataset, uint64_t seed, size_t repeat) {
    PRAD_SCRATCH(arena);
    const prad_training whole = training_of(&arena, dataset);
    prad_random random = prad_random_stream(seed, "repeated inner folds", repeat);
    const prad_fit_context context = {.seed = prad_random_bits(&random), .grouped = true};
    const size_t *fold = NULL;
    assert_ok(prad_tuning_split(&arena, &context, &whole, &(prad_choice){.folds_asked = 3}, &fold));
    const double costs[] = {0.001, 0.1, 10};
    double best_sum = 0;
    fold_model best = {0};
    for (size_t cost = 0; cost < 3; cost++) {
        fold_model forward = {0};
        double sum = 0;
        for (size_t held = 0; held < 3; held++) {
            const fold_model model = fit_fold(dataset, fold, held, costs[cost]);
            sum += model.aucs[1];
            if (model.aucs[1] <= model.aucs[0] && model.aucs[1] > forward.aucs[1]) {
                forward = model;
            }
        }
        if (sum > best_sum + 1e-9) {
            best_sum = sum;
            best = forward;
        }
    }
    return best;
}

TEST(the_best_fold_model_is_the_one_that_a_naive_search_keeps) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset =
        recorded_cohort(&arena, recorded(&arena, "machines")->items[0]).dataset;
    prad_design design = design_of(
        &arena, "[{'svm': {'c': [10, 0.1, 0.001], 'repeats': 4, 'keep': 'best-fold'}}]", "{}");
    for (design.seed = 0; design.seed < 8; design.seed++) {
        const double *weights = prad_predictor_weights(train(&arena, &design, &dataset));
        double best_auc = 0;
        double kept_auc = -1;
        for (size_t repeat = 0; repeat < 4; repeat++) {
            const fold_model model = run_repeat(&dataset, design.seed, repeat);
            best_auc = fmax(best_auc, model.aucs[2]);
            kept_auc = model.weights[0] == weights[0] ? model.aucs[2] : kept_auc;
        }
        assert_near(kept_auc, best_auc, 0);
    }
}

TEST(the_equation_gives_the_scores_from_unscaled_values) {
    PRAD_SCRATCH(arena);
    const cohort made = recorded_cohort(&arena, recorded(&arena, "machines")->items[0]);
    const size_t rows = made.dataset.rows;
    for (size_t row = 0; row < rows; row++) {
        made.values[row] = 1e-3 * made.values[row] + 5;
    }
    const prad_predictor *predictor =
        train_steps(&arena, "['impute', 'min_max', 'scale', 'svm']", &made.dataset);
    const double *scores = predict(&arena, predictor, &made.dataset);
    const double *weights = NULL;
    double intercept = 0;
    assert_ok(prad_predictor_equation(&arena, predictor, &intercept, &weights));
    for (size_t row = 0; row < rows; row++) {
        double score = intercept;
        for (size_t feature = 0; feature < made.dataset.features; feature++) {
            score += weights[feature] * made.values[feature * rows + row];
        }
        assert_near(score, scores[row], 1e-9);
    }
}

static void check_path(const prad_value *record, prad_isa isa) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = recorded_cohort(&arena, record).dataset;
    const prad_training training = training_of(&arena, &dataset);
    prad_lasso_path *lasso = NULL;
    assert_ok(
        prad_lasso_path_start(&arena, isa, &training, list_at(&arena, record, "weights"), &lasso));
    assert_near(prad_lasso_path_penalty(lasso), number_at(record, "largest"), 1e-14);
    const prad_value *fits = prad_value_find(record, "fits");
    for (size_t fit = 0; fit < fits->count; fit++) {
        assert_true(prad_lasso_path_descend(lasso, number_at(fits->items[fit], "penalty")));
        const prad_value *expected = prad_value_find(fits->items[fit], "columns");
        size_t columns[PRAD_LASSO_MOST_COLUMNS];
        assert_int_equal(prad_lasso_path_columns(lasso, columns), expected->count);
        prad_sort_columns(columns, expected->count);
        for (size_t index = 0; index < expected->count; index++) {
            assert_near(columns[index], expected->items[index]->number, 0);
        }
        const double *predictions = list_at(&arena, fits->items[fit], "predictions");
        for (size_t row = 0; row < dataset.rows; row++) {
            assert_near(prad_lasso_path_predictions(lasso)[row], predictions[row], 1e-8);
        }
    }
}

TEST(the_lasso_path_agrees_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = recorded(&arena, "lasso");
    for (size_t index = 0; index < cases->count; index++) {
        for (int isa = 0; isa <= (int)prad_cpu_best_isa(); isa++) {
            check_path(cases->items[index], (prad_isa)isa);
        }
    }
}

static const cohort_plan shifted_five = {.patients = 150,
                                         .features = 40,
                                         .informative = 5,
                                         .shift = 1.5,
                                         .fewest_lesions = 1,
                                         .most_lesions = 1,
                                         .prevalence = {0.4}};

TEST(the_lasso_keeps_the_signal_within_its_limits_and_no_copy_or_constant) {
    PRAD_SCRATCH(arena);
    const cohort made = simulate_cohort(&arena, &shifted_five, 1);
    const size_t rows = made.dataset.rows;
    for (size_t row = 0; row < rows; row++) {
        made.values[5 * rows + row] = 7 - 3 * made.values[row];
        made.values[6 * rows + row] = 0.1;
    }
    const prad_predictor *chosen = train_steps(&arena, "['lasso', 'knn']", &made.dataset);
    assert_between(prad_predictor_inputs(chosen)->count, 5, 30);
    for (size_t input = 0; input < prad_predictor_inputs(chosen)->count; input++) {
        const size_t feature = feature_of_input(chosen, input);
        assert_true(input < 5 ? feature == input : feature > 6);
    }
    const prad_predictor *few =
        train_steps(&arena, "[{'lasso': {'fewest': 1, 'most': 3}}, 'knn']", &made.dataset);
    assert_between(prad_predictor_inputs(few)->count, 1, 3);
    const prad_predictor *many =
        train_steps(&arena, "[{'lasso': {'fewest': 35, 'most': 38}}, 'knn']", &made.dataset);
    assert_between(prad_predictor_inputs(many)->count, 35, 38);
}

/* The weighted squared error of all folds, each by a path that starts afresh. */
static double cross_validated_error(const prad_training *whole, const size_t *fold,
                                    double penalty) {
    double sizes[2] = {0};
    for (size_t row = 0; row < whole->rows; row++) {
        sizes[whole->positive[row]]++;
    }
    double sum = 0;
    for (size_t held = 0; held < 4; held++) {
        PRAD_SCRATCH(arena);
        double weights[150];
        for (size_t row = 0; row < whole->rows; row++) {
            weights[row] = fold[row] == held ? 0 : sizes[whole->positive[row]];
        }
        prad_lasso_path *path = NULL;
        assert_ok(prad_lasso_path_start(&arena, PRAD_ISA_BASELINE, whole, weights, &path));
        assert_true(prad_lasso_path_descend(path, penalty));
        for (size_t row = 0; row < whole->rows; row++) {
            const double miss = whole->positive[row] - prad_lasso_path_predictions(path)[row];
            sum += (sizes[whole->positive[row]] - weights[row]) * miss * miss;
        }
    }
    return sum;
}

TEST(no_other_penalty_has_a_smaller_cross_validated_error) {
    PRAD_SCRATCH(arena);
    /* With a signal, so that the best penalty keeps some features. */
    const prad_dataset dataset = simulate_cohort(&arena, &shifted_five, 3).dataset;
    const prad_design design =
        design_of(&arena, "[{'lasso': {'folds': 4, 'most': 40}}, 'knn']", "{}");
    const prad_value *saved = prad_predictor_save(&arena, train(&arena, &design, &dataset));
    const double chosen =
        number_at(prad_value_find(prad_value_find(saved, "learned")->items[0], "values"), "lambda");
    const prad_training whole = training_of(&arena, &dataset);
    const size_t *fold = NULL;
    assert_ok(prad_tuning_split(&arena, &(prad_fit_context){.seed = design.seed, .grouped = true},
                                &whole, &(prad_choice){.folds_asked = 4}, &fold));
    const double least = cross_validated_error(&whole, fold, chosen);
    for (int step = -20; step <= 40; step++) {
        assert_true(cross_validated_error(&whole, fold, chosen * pow(1e-4, step / 99.0)) >= least);
    }
}

/* The mean of the first column times the second, each to the given power, over one class. */
static double moment_of(const prad_training *training, bool positive, int first, int second) {
    double sum = 0;
    double count = 0;
    for (size_t row = 0; row < training->rows; row++) {
        if (training->positive[row] == positive) {
            sum += pow(training->stored[row], first) *
                   pow(training->stored[training->rows + row], second);
            count++;
        }
    }
    return sum / count;
}

TEST(augmenting_keeps_the_real_rows_and_each_class_s_mean_and_covariance) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset =
        recorded_cohort(&arena, recorded(&arena, "machines")->items[0]).dataset;
    const prad_training real = training_of(&arena, &dataset);
    prad_training filled = real;
    prad_design design = design_of(&arena, "[{'augment': {'per_class': 40000}}]", "{}");
    const prad_runtime runtime = plain_runtime();
    prad_pipeline pipeline;
    prad_error error;
    assert_succeeds(prad_pipeline_fit(&arena, &(prad_fit_context){.runtime = &runtime},
                                      &design.pipeline, &filled, &pipeline, &error),
                    error);
    assert_int_equal(filled.rows, 80000);
    size_t kept = 0;
    for (size_t row = 0; row < filled.rows; row++) {
        const size_t origin = filled.origin[row];
        assert_int_equal(filled.patient[row], dataset.patient[origin]);
        assert_int_equal(filled.positive[row], dataset.positive[origin]);
        assert_int_equal(filled.synthetic[row], filled.stored[row] != dataset.values[origin]);
        kept += !filled.synthetic[row];
    }
    assert_int_equal(kept, dataset.rows);
    const int powers[][2] = {{1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}};
    for (size_t index = 0; index < 2 * PRAD_COUNT_OF(powers); index++) {
        const int *power = powers[index / 2];
        /* About four standard errors of a second moment. */
        assert_near(moment_of(&filled, index % 2, power[0], power[1]),
                    moment_of(&real, index % 2, power[0], power[1]), 0.06);
    }
}

TEST(saved_models_score_alike_and_damaged_ones_are_refused) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = simulate_cohort(&arena, &shifted_five, 2).dataset;
    const char *const pipelines[] = {
        "['min_max', {'lasso': {'most': 6}}, 'scale', {'subset_search': {'criterion': 'rank-sum', "
        "'learner': [{'svm': {'c': [1]}}]}}, 'augment', {'svm': {'keep': 'best-fold'}}]",
        "['impute', 'scale', {'subset_search': {'most': 3}}, 'knn']"};
    prad_value *saved = NULL;
    const prad_predictor *loaded = NULL;
    prad_error error;
    for (size_t index = 0; index < PRAD_COUNT_OF(pipelines); index++) {
        const prad_predictor *predictor = train_steps(&arena, pipelines[index], &dataset);
        saved = prad_predictor_save(&arena, predictor);
        assert_succeeds(prad_predictor_load(&arena, saved, &loaded, &error), error);
        assert_memory_equal(predict(&arena, loaded, &dataset), predict(&arena, predictor, &dataset),
                            dataset.rows * sizeof(double));
    }
    const prad_value *model =
        prad_value_find(prad_value_find(saved, "learned")->items[3], "values");
    prad_value_find(model, "profiles")->count -= dataset.rows;
    assert_refused(prad_predictor_load(&arena, saved, &loaded, &error), error, "do not suit");
    prad_value_find(model, "features")->number--;
    assert_refused(prad_predictor_load(&arena, saved, &loaded, &error), error,
                   "2 features for 3 inputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_agree_with_scikit_learn),
        cmocka_unit_test(the_earliest_of_equally_near_rows_decides),
        cmocka_unit_test(min_max_agrees_with_scikit_learn),
        cmocka_unit_test(the_support_vector_machine_agrees_with_scikit_learn),
        cmocka_unit_test(a_machine_that_cannot_do_better_scores_every_row_alike),
        cmocka_unit_test(the_best_fold_model_is_the_one_that_a_naive_search_keeps),
        cmocka_unit_test(the_equation_gives_the_scores_from_unscaled_values),
        cmocka_unit_test(the_lasso_path_agrees_with_scikit_learn),
        cmocka_unit_test(the_lasso_keeps_the_signal_within_its_limits_and_no_copy_or_constant),
        cmocka_unit_test(no_other_penalty_has_a_smaller_cross_validated_error),
        cmocka_unit_test(augmenting_keeps_the_real_rows_and_each_class_s_mean_and_covariance),
        cmocka_unit_test(saved_models_score_alike_and_damaged_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
