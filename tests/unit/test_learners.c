/* Nearest neighbours, the support vector machine, the LASSO, min-max scaling and augmenting. */
#include "learn/lasso_path.h"
#include "learn/ranker.h"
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
        cmocka_unit_test(the_equation_gives_the_scores_from_unscaled_values),
        cmocka_unit_test(the_lasso_path_agrees_with_scikit_learn),
        cmocka_unit_test(the_lasso_keeps_the_signal_within_its_limits_and_no_copy_or_constant),
        cmocka_unit_test(augmenting_keeps_the_real_rows_and_each_class_s_mean_and_covariance),
        cmocka_unit_test(saved_models_score_alike_and_damaged_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
