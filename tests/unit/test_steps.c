#include "support/check.h"
#include "support/learning.h"

#include "codec/json.h"
#include "learn/pipeline.h"
#include "learn/strength.h"

#include <float.h>

/* What the steps leave for the next, at [column * rows + row]. */
static prad_training transform(prad_arena *arena, const char *steps, const prad_dataset *dataset) {
    const prad_design design = design_of(arena, steps, "{}");
    const prad_runtime runtime = plain_runtime();
    const prad_fit_context context = {.runtime = &runtime};
    prad_workspace workspace = {0};
    prad_training training;
    prad_pipeline pipeline;
    prad_error error;
    assert_ok(prad_training_of(arena, dataset, &workspace, &training));
    assert_ok(prad_pipeline_fit(arena, &context, &design.pipeline, &training, &pipeline, &error));
    assert_ok(prad_training_rewrite(&training, NULL, NULL));
    prad_arena_adopt(arena, &workspace.arena);
    training.workspace = NULL;
    return training;
}

TEST(imputing_and_scaling_agree_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *study = prad_value_find(read_oracle(&arena, "learning"), "study");
    const prad_dataset dataset = recorded_cohort(&arena, study).dataset;
    const char *const cases[][2] = {{"['impute']", "imputed"}, {"['scale']", "scaled"}};
    for (size_t index = 0; index < PRAD_COUNT_OF(cases); index++) {
        const double *actual = transform(&arena, cases[index][0], &dataset).stored;
        const double *expected = numbers_of(&arena, prad_value_find(study, cases[index][1]));
        for (size_t cell = 0; cell < dataset.rows * dataset.features; cell++) {
            if (!isnan(expected[cell]) || !isnan(actual[cell])) {
                assert_near(actual[cell], expected[cell], 1e-12);
            }
        }
    }
}

enum {
    AWKWARD_ROWS = 20,
    FLAT_COLUMNS = 4,
    AWKWARD_COLUMNS = 9
};

/* After the flat columns, each has one value for the negatives and a higher one for the positives.
 */
static cohort awkward_cohort(prad_arena *arena) {
    const double levels[AWKWARD_COLUMNS][2] = {{NAN, NAN},
                                               {0, 0},
                                               {7, 7},
                                               {M_1_PI - 1e-16, M_1_PI + 1e-16},
                                               {-1e300, 1e300},
                                               {-DBL_MAX, DBL_MAX},
                                               {0, 1e-200},
                                               {1e9, 1e9 + 1},
                                               {0.125 - 1e-9, 0.125}};
    const cohort made = blank_cohort(arena, AWKWARD_ROWS, AWKWARD_COLUMNS);
    for (size_t cell = 0; cell < (size_t)AWKWARD_ROWS * AWKWARD_COLUMNS; cell++) {
        made.positive[cell % AWKWARD_ROWS] = cell % 2;
        made.values[cell] = levels[cell / AWKWARD_ROWS][cell % 2];
    }
    return made;
}

TEST(flat_columns_scale_to_zero_and_extreme_ones_to_unit_size) {
    PRAD_SCRATCH(arena);
    const cohort made = awkward_cohort(&arena);
    const char *const orders[] = {"['impute', 'scale']", "['scale', 'impute']"};
    for (size_t order = 0; order < PRAD_COUNT_OF(orders); order++) {
        const double *scaled = transform(&arena, orders[order], &made.dataset).stored;
        for (size_t cell = 0; cell < (size_t)AWKWARD_ROWS * AWKWARD_COLUMNS; cell++) {
            const double expected = cell / AWKWARD_ROWS < FLAT_COLUMNS ? 0 : cell % 2 ? 1 : -1;
            assert_near(scaled[cell], expected, 1e-7 * fabs(expected));
        }
    }
}

TEST(huge_new_values_give_finite_scores) {
    PRAD_SCRATCH(arena);
    const cohort made = awkward_cohort(&arena);
    const prad_design design =
        design_of(&arena, "['impute', 'scale', {'logistic': {'penalty': 'l2'}}]", "{}");
    const prad_predictor *predictor = train(&arena, &design, &made.dataset);
    assert_int_equal(prad_predictor_inputs(predictor)->count, AWKWARD_COLUMNS - FLAT_COLUMNS);
    for (size_t cell = 0; cell < (size_t)AWKWARD_ROWS * AWKWARD_COLUMNS; cell++) {
        made.values[cell] = cell % 3 ? DBL_MAX : -DBL_MAX;
    }
    const double *scores = predict(&arena, predictor, &made.dataset);
    for (size_t row = 0; row < AWKWARD_ROWS; row++) {
        assert_true(isfinite(scores[row]));
    }
}

TEST(the_filter_rounds_down_and_gives_ties_to_the_lower_index) {
    assert_int_equal(prad_top_count(0.01, 4193), 41);
    assert_int_equal(prad_top_count(0.29, 100), 29);
    assert_int_equal(prad_top_count(0.01, 18), 1);
    PRAD_SCRATCH(arena);
    /* Their AUCs are 1/2, 3/4, 1/4, 3/4 with a missing value as a tie, and 0. */
    const double values[5][4] = {
        {1, 1, 1, 1}, {1, 3, 2, 4}, {4, 2, 3, 1}, {1, NAN, 2, 3}, {4, 3, 2, 1}};
    const cohort made = blank_cohort(&arena, 4, 5);
    memcpy(made.values, values, sizeof values);
    made.positive[2] = made.positive[3] = true;
    const prad_training kept = transform(&arena, "[{'auc_filter': {'share': 0.7}}]", &made.dataset);
    assert_int_equal(kept.columns, 3);
    assert_memory_equal(kept.feature, ((size_t[]){1, 2, 4}), 3 * sizeof(size_t));
}

static double count_lead(const cohort *made, size_t feature, const bool *is_held) {
    const size_t rows = made->dataset.rows;
    const double *values = made->values + feature * rows;
    double lead = 0;
    for (size_t one = 0; one < rows; one++) {
        for (size_t other = 0; other < rows; other++) {
            if (made->positive[one] && !made->positive[other] && !is_held[one] && !is_held[other]) {
                lead += (values[one] > values[other]) - (values[one] < values[other]);
            }
        }
    }
    return lead;
}

TEST(subtracting_held_out_rows_agrees_with_counting_pairs) {
    enum {
        ROWS = 37,
        FEATURES = 150
    };
    PRAD_SCRATCH(arena);
    const cohort made = blank_cohort(&arena, ROWS, FEATURES);
    prad_random random = prad_random_stream(1, "strengths", 0);
    for (size_t cell = 0; cell < (size_t)ROWS * FEATURES; cell++) {
        const size_t level = prad_random_below(&random, 1 + cell / ROWS);
        made.values[cell] = level % 7 == 0 ? NAN : (double)level;
        made.positive[cell % ROWS] = cell % 3 == 0;
    }
    const prad_runtime runtime = plain_runtime();
    prad_training whole;
    prad_rank_table table;
    assert_ok(prad_training_of(&arena, &made.dataset, NULL, &whole));
    assert_ok(prad_rank_table_make(&arena, &runtime, &whole, &table));
    for (size_t trial = 0; trial < 24; trial++) {
        bool is_held[ROWS];
        size_t held[ROWS];
        size_t count = 0;
        for (size_t row = 0; row < ROWS; row++) {
            is_held[row] = prad_random_below(&random, 30) < trial;
            held[count] = row;
            count += is_held[row];
        }
        double *subtracted = NULL;
        double measured[FEATURES];
        prad_training training = whole;
        assert_ok(prad_training_hold_out(&arena, &training, held, count));
        assert_ok(prad_measure_strengths(&runtime, &training, measured));
        assert_ok(prad_strengths_without(&arena, (prad_isa)(trial % (runtime.isa + 1)), &table,
                                         made.positive, held, count, &subtracted));
        for (size_t feature = 0; feature < FEATURES; feature++) {
            assert_near(subtracted[feature], fabs(count_lead(&made, feature, is_held)), 0);
            assert_near(measured[feature], subtracted[feature], 0);
        }
    }
}

static const char *saved_text(prad_arena *arena, const prad_predictor *predictor) {
    prad_text text = {.arena = arena};
    prad_error error;
    assert_succeeds(prad_json_format(prad_predictor_save(arena, predictor), &text, &error), error);
    return prad_text_get(&text);
}

static prad_status load_text(prad_arena *arena, const char *text, const prad_predictor **predictor,
                             prad_error *error) {
    prad_value *saved = NULL;
    assert_succeeds(prad_json_parse(arena, text, strlen(text), &saved, error), *error);
    return prad_predictor_load(arena, saved, predictor, error);
}

TEST(a_saved_predictor_equals_the_one_in_memory) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset =
        recorded_cohort(&arena, prad_value_find(read_oracle(&arena, "learning"), "study")).dataset;
    const char *const pipelines[] = {
        "[{'auc_filter': {'share': 0.6}}, 'impute', 'scale', 'logistic']",
        "['scale', 'impute', {'logistic': {'penalty': 'l2'}}]",
        "['impute', 'scale', {'logistic': {'c': 0.001}}]", /* It uses no feature. */
    };
    for (size_t index = 0; index < PRAD_COUNT_OF(pipelines); index++) {
        const prad_design design = design_of(&arena, pipelines[index], "{}");
        const prad_predictor *fitted = train(&arena, &design, &dataset);
        const prad_predictor *loaded = NULL;
        prad_error error;
        assert_succeeds(load_text(&arena, saved_text(&arena, fitted), &loaded, &error), error);
        assert_int_equal(prad_predictor_inputs(loaded)->count == 0, index == 2);
        assert_memory_equal(predict(&arena, loaded, &dataset), predict(&arena, fitted, &dataset),
                            dataset.rows * sizeof(double));
        assert_string_equal(saved_text(&arena, loaded), saved_text(&arena, fitted));
        prad_texts sentences[2] = {0};
        assert_ok(prad_predictor_describe(&arena, fitted, &sentences[0]));
        assert_ok(prad_predictor_describe(&arena, loaded, &sentences[1]));
        assert_int_equal(sentences[1].count, design.pipeline.count);
        assert_string_equal(prad_texts_join(&arena, &sentences[0], 9),
                            prad_texts_join(&arena, &sentences[1], 9));
    }
}

static const char sound_model[] =
    "{\"inputs\": [\"f0\"], \"pipeline\": [\"scale\", \"logistic\"], \"learned\": ["
    "{\"step\": \"scale\", \"values\": {\"means\": [1], \"deviations\": [2]}}, "
    "{\"step\": \"logistic\", \"values\": {\"weights\": [3], \"intercept\": 4, \"c\": 1, "
    "\"folds\": 0}}]}";

TEST(a_damaged_predictor_is_refused) {
    PRAD_SCRATCH(arena);
    const char *const damages[][3] = {
        {"[\"f0\"]", "[\"f0\", \"f1\"]", "1 for 2 inputs"},
        {"[3]", "[]", "weights: there are 0"},
        {"[3]", "[1e200]", "out of range"},
        {"[1]", "[null]", "means"},
        {"[2]", "[-2]", "standard deviation"},
        {"\"intercept\": 4,", "", "intercept"},
        {"[\"scale\", ", "[", "2 items for 1 steps"},
        {"[\"scale\", ", "[\"impute\", ", "'scale' learned"},
        {"\"logistic\"]", "\"boosting\"]", "'boosting' is not known"},
        {"\"logistic\"]", "\"scale\"]", "not a learner"},
        {sound_model, "{}", "inputs"},
    };
    const prad_predictor *predictor = NULL;
    prad_error error;
    for (size_t index = 0; index < PRAD_COUNT_OF(damages); index++) {
        const char *place = strstr(sound_model, damages[index][0]);
        const char *text =
            prad_arena_format(&arena, "%.*s%s%s", (int)(place - sound_model), sound_model,
                              damages[index][1], place + strlen(damages[index][0]));
        assert_refused(load_text(&arena, text, &predictor, &error), error, damages[index][2]);
    }
    assert_refused(prad_predictor_load(&arena, NULL, &predictor, &error), error, "damaged");
}

TEST(a_predictor_scores_each_row_and_names_a_gap_that_it_cannot_fill) {
    PRAD_SCRATCH(arena);
    const prad_predictor *predictor = NULL;
    prad_error error;
    assert_succeeds(load_text(&arena, sound_model, &predictor, &error), error);
    const cohort made = blank_cohort(&arena, 150, 1);
    for (size_t row = 0; row < 150; row++) {
        made.values[row] = (double)row;
    }
    const double *scores = predict(&arena, predictor, &made.dataset);
    for (size_t row = 0; row < 150; row++) {
        assert_near(scores[row], 4 + 3 * ((double)row - 1) / 2, 0);
    }
    made.values[70] = NAN;
    assert_true(isnan(predict(&arena, predictor, &made.dataset)[70]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imputing_and_scaling_agree_with_scikit_learn),
        cmocka_unit_test(flat_columns_scale_to_zero_and_extreme_ones_to_unit_size),
        cmocka_unit_test(huge_new_values_give_finite_scores),
        cmocka_unit_test(the_filter_rounds_down_and_gives_ties_to_the_lower_index),
        cmocka_unit_test(subtracting_held_out_rows_agrees_with_counting_pairs),
        cmocka_unit_test(a_saved_predictor_equals_the_one_in_memory),
        cmocka_unit_test(a_damaged_predictor_is_refused),
        cmocka_unit_test(a_predictor_scores_each_row_and_names_a_gap_that_it_cannot_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
