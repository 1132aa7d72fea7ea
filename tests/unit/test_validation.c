#include "support/check.h"
#include "support/learning.h"

#include "learn/folds.h"
#include "learn/tuning.h"
#include "learn/units.h"

static const char usual_steps[] =
    "[{'auc_filter': {'share': 0.2}}, 'impute', 'scale', {'logistic': {'c': [0.1, 1, 10]}}]";

static cohort ordinary_cohort(prad_arena *arena, size_t patients, bool two_sites) {
    const cohort_plan plan = {.patients = patients,
                              .features = 20,
                              .informative = 4,
                              .shift = 1,
                              .fewest_lesions = 1,
                              .most_lesions = 3,
                              .likeness = 0.5,
                              .prevalence = {0.4, two_sites ? 0.6 : 0}};
    const cohort made = simulate_cohort(arena, &plan, 1);
    for (size_t cell = 0; cell < made.dataset.rows * plan.features / 2; cell += 13) {
        made.values[cell] = NAN;
    }
    return made;
}

static void assert_matches(prad_arena *arena, const double *actual, const prad_value *answers,
                           const char *key, double tolerance) {
    const prad_value *list = prad_value_find(answers, key);
    const double *expected = numbers_of(arena, list);
    for (size_t index = 0; index < list->count; index++) {
        assert_near(actual[index], expected[index], tolerance);
    }
}

TEST(a_nested_run_agrees_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    const prad_value *study = prad_value_find(read_oracle(&arena, "learning"), "study");
    const prad_dataset dataset = recorded_cohort(&arena, study).dataset;
    const char *const penalties[] = {"l1", "l2"};
    for (size_t index = 0; index < PRAD_COUNT_OF(penalties); index++) {
        const prad_value *answers = prad_value_find(study, penalties[index]);
        const char *steps =
            prad_arena_format(&arena,
                              "[{'auc_filter': {'share': 0.4}}, 'impute', 'scale', {'logistic': "
                              "{'penalty': '%s', 'c': [10, 0.01, 0.3], 'folds': 12}}]",
                              penalties[index]);
        prad_design design = design_of(&arena, steps, "{}");
        const prad_evaluation by_pairs = evaluate(&arena, &design, &dataset);
        assert_int_equal(by_pairs.folds, 12 * 13 / 2);
        assert_matches(&arena, by_pairs.scores, answers, "wins", 0);
        assert_matches(&arena, by_pairs.tuning.fold_shares, answers, "cost_shares", 1e-15);
        assert_near(by_pairs.estimate.auc, prad_value_find(answers, "auc")->number, 1e-15);
        assert_matches(&arena, predict(&arena, train(&arena, &design, &dataset), &dataset), answers,
                       "final_scores", 1e-4);

        design.validation.interval = PRAD_INTERVAL_LEDELL;
        const prad_evaluation by_wins = evaluate(&arena, &design, &dataset);
        const prad_estimate found = by_wins.estimate;
        const double *ledell = numbers_of(&arena, prad_value_find(answers, "ledell"));
        assert_near(found.auc, ledell[0], 1e-14);
        assert_near(found.low, ledell[1], 1e-14);
        assert_near(found.high, ledell[2], 1e-14);
        assert_near(area_under(&by_wins.curve), found.auc, 1e-12);
        assert_memory_equal(&by_wins.secondary[0].estimate, &by_pairs.estimate, sizeof found);
    }
}

/* One fold, which holds out the patients from `first` up to `end`. */
typedef struct fixed_fold {
    const prad_dataset *dataset;
    size_t first;
    size_t end;
    double scores[200]; /* By row. */
} fixed_fold;

static bool is_held(const fixed_fold *fold, size_t row) {
    return fold->dataset->patient[row] >= fold->first && fold->dataset->patient[row] < fold->end;
}

static size_t hold_out_fixed(const void *state, size_t index, size_t *rows) {
    (void)index;
    const fixed_fold *fold = state;
    size_t count = 0;
    for (size_t row = 0; row < fold->dataset->rows; row++) {
        rows[count] = row;
        count += is_held(fold, row);
    }
    return count;
}

static void record_fixed(void *state, size_t index, const size_t *rows, const double *scores,
                         size_t count) {
    (void)index;
    for (size_t held = 0; held < count; held++) {
        ((fixed_fold *)state)->scores[rows[held]] = scores[held];
    }
}

static prad_evaluation run_fixed(prad_arena *arena, const prad_design *design, fixed_fold *fold) {
    const prad_runtime runtime = plain_runtime();
    prad_trial trial = {.runtime = &runtime, .design = design, .dataset = fold->dataset};
    const prad_fold_plan plan = {
        .count = 1, .state = fold, .hold_out = hold_out_fixed, .record = record_fixed};
    prad_evaluation evaluation = {0};
    prad_error error;
    assert_succeeds(prad_trial_start(arena, &trial, &error), error);
    assert_succeeds(prad_run_folds(arena, &trial, &plan, &evaluation, &error), error);
    return evaluation;
}

static prad_dataset copy_training_rows(prad_arena *arena, const fixed_fold *fold) {
    const prad_dataset *all = fold->dataset;
    size_t held[PRAD_COUNT_OF(fold->scores)];
    cohort copy = blank_cohort(arena, all->rows - hold_out_fixed(fold, 0, held), all->features);
    copy.dataset.sites = all->sites;
    for (size_t row = 0, place = 0; row < all->rows; row++) {
        if (!is_held(fold, row)) {
            copy.positive[place] = all->positive[row];
            copy.patient[place] = all->patient[row];
            copy.site[place] = all->site[row];
            for (size_t feature = 0; feature < all->features; feature++) {
                copy.values[feature * copy.dataset.rows + place] =
                    all->values[feature * all->rows + row];
            }
            place++;
        }
    }
    return copy.dataset;
}

TEST(a_fold_equals_a_fit_on_a_copy_of_its_training_rows_in_any_order_of_steps) {
    PRAD_SCRATCH(arena);
    const cohort made = ordinary_cohort(&arena, 40, true);
    const char *const pipelines[] = {
        usual_steps,
        "['impute', {'auc_filter': {'share': 0.3}}, 'scale', 'logistic']",
        "['scale', {'auc_filter': {'share': 0.5}}, 'impute', {'auc_filter': {'share': 0.5}}, "
        "{'logistic': {'penalty': 'l2'}}]",
        "[{'auc_filter': {'share': 1}}, 'impute', 'logistic']",
    };
    for (size_t trial = 0; trial < 4 * PRAD_COUNT_OF(pipelines); trial++) {
        const prad_design design = design_of(&arena, pipelines[trial % 4], "{}");
        fixed_fold fold = {.dataset = &made.dataset, .first = 2 * trial, .end = 3 * trial + 1};
        run_fixed(&arena, &design, &fold);
        const prad_dataset copy = copy_training_rows(&arena, &fold);
        const double *expected = predict(&arena, train(&arena, &design, &copy), &made.dataset);
        for (size_t row = 0; row < made.dataset.rows; row++) {
            assert_near(fold.scores[row], is_held(&fold, row) ? expected[row] : 0, 0);
        }
    }
}

/* Whether the scores of the other held-out patients, and the features in use, stay bit for bit. */
static bool model_ignores_a_held_out_patient(const char *validation, size_t patient) {
    PRAD_SCRATCH(arena);
    const cohort made = ordinary_cohort(&arena, 40, true);
    const prad_design design = design_of(&arena, usual_steps, validation);
    fixed_fold before = {.dataset = &made.dataset, .first = patient, .end = patient + 6};
    fixed_fold after = before;
    const double *used_before = run_fixed(&arena, &design, &before).fold_shares;
    for (size_t row = 0; row < made.dataset.rows; row++) {
        if (made.patient[row] == patient) {
            made.positive[row] = !made.positive[row];
            for (size_t feature = 0; feature < made.dataset.features; feature++) {
                made.values[feature * made.dataset.rows + row] = feature % 5 == 4 ? NAN : 50;
            }
        }
    }
    const double *used_after = run_fixed(&arena, &design, &after).fold_shares;
    bool same = true;
    for (size_t row = 0; row < made.dataset.rows; row++) {
        same &= made.patient[row] == patient || before.scores[row] == after.scores[row];
    }
    for (size_t feature = 0; feature < made.dataset.features; feature++) {
        same &= used_before[feature] == used_after[feature];
    }
    return same;
}

TEST(a_held_out_patient_reaches_the_model_only_through_steps_before_the_split) {
    for (size_t patient = 0; patient < 35; patient += 5) {
        assert_true(model_ignores_a_held_out_patient("{}", patient));
        assert_false(model_ignores_a_held_out_patient("{'before_split': ['scale']}", patient));
    }
}

TEST(folds_keep_patients_together_and_hold_both_classes) {
    PRAD_SCRATCH(arena);
    const cohort made = ordinary_cohort(&arena, 25, true);
    prad_training whole;
    prad_units units;
    assert_ok(prad_training_of(&arena, &made.dataset, NULL, &whole));
    assert_ok(prad_units_of(&arena, &whole, true, &units));
    for (size_t folds = 2; folds <= prad_units_most_folds(&units, 25); folds++) {
        size_t fold[75];
        bool holds[25][2] = {0};
        prad_random random = prad_random_stream(1, "folds", folds);
        assert_ok(prad_units_deal(&units, &whole, folds, &random, fold));
        for (size_t row = 0; row < whole.rows; row++) {
            holds[fold[row]][made.positive[row]] = true;
            assert_true(row == 0 || made.patient[row] != made.patient[row - 1] ||
                        fold[row] == fold[row - 1]);
        }
        for (size_t index = 0; index < folds; index++) {
            assert_true(holds[index][false] && holds[index][true]);
        }
    }
}

TEST(tuning_compares_within_sites_and_takes_the_first_of_equals) {
    const bool positive[] = {false, false, false, true, false, true, true, true};
    const size_t site[] = {0, 0, 0, 0, 1, 1, 1, 1};
    const size_t fold[8] = {0};
    /* The first value knows only the site. The others know a little, but get the sites wrong. */
    const double scores[3][8] = {
        {0, 0, 0, 0, 1, 1, 1, 1}, {5, 5, 5, 6, 0, 1, 1, 1}, {5, 5, 5, 6, 0, 1, 1, 1}};
    prad_training training = {.rows = 8, .positive = positive, .sites = 2, .site = site};
    prad_choice choice = {.values = {.count = 3}, .folds_used = 1};
    assert_ok(prad_tuning_choose(&training, fold, scores[0], &choice));
    assert_int_equal(choice.chosen, 1);
    training.sites = 1;
    assert_ok(prad_tuning_choose(&training, fold, scores[0], &choice));
    assert_int_equal(choice.chosen, 0);
}

TEST(results_do_not_depend_on_threads_or_instruction_set) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = ordinary_cohort(&arena, 16, true).dataset;
    const char *const validations[] = {"{}", "{'pair_limit': 10, 'before_split': ['auc_filter']}",
                                       "{'grouped': false, 'interval': 'ledell'}"};
    for (size_t index = 0; index < PRAD_COUNT_OF(validations); index++) {
        const prad_design design = design_of(&arena, usual_steps, validations[index]);
        const prad_evaluation expected = evaluate(&arena, &design, &dataset);
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            const prad_runtime runtime = {.threads = 2 + isa, .isa = isa};
            prad_evaluation actual = {0};
            prad_error error;
            assert_ok(prad_validate(&arena, &runtime, NULL, &design, &dataset, &actual, &error));
            assert_memory_equal(&actual.estimate, &expected.estimate, sizeof actual.estimate);
            assert_memory_equal(actual.scores, expected.scores, dataset.rows * sizeof(double));
            assert_memory_equal(actual.fold_shares, expected.fold_shares, 20 * sizeof(double));
        }
    }
}

static void assert_noted(prad_arena *arena, const prad_evaluation *evaluation, const char *words) {
    const char *notes = prad_texts_join(arena, &evaluation->notes, 99);
    require(strstr(notes, words) != NULL, "'%s' lacks '%s'", notes, words);
}

TEST(departures_that_the_data_force_are_noted) {
    PRAD_SCRATCH(arena);
    const cohort made = ordinary_cohort(&arena, 20, false);
    for (size_t row = 0; row < made.dataset.rows; row++) {
        made.positive[row] = made.patient[row] < 3;
    }
    prad_design design = design_of(&arena, usual_steps, "{}");
    const prad_evaluation pairs = evaluate(&arena, &design, &made.dataset);
    assert_noted(&arena, &pairs, "too small for 10 inner folds");
    assert_noted(&arena, &pairs, "In 3 of");
    design.validation.pair_limit = (int)made.dataset.rows - 1;
    const prad_evaluation folds = evaluate(&arena, &design, &made.dataset);
    assert_int_equal(folds.folds, 3 * 10);
    assert_noted(&arena, &folds, "grouped k-fold");
    assert_noted(&arena, &folds, "3 folds in place of 5");
    assert_near(area_under(&folds.curve), folds.estimate.auc, 1e-12);
}

static void assert_not_validated(const cohort *made, const char *steps, const char *validation,
                                 prad_status status, const char *words) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = plain_runtime();
    const prad_design design = design_of(&arena, steps, validation);
    prad_evaluation evaluation = {0};
    prad_error error = {0};
    const prad_status found =
        prad_validate(&arena, &runtime, NULL, &design, &made->dataset, &evaluation, &error);
    assert_refused(found, error, words);
    assert_int_equal(found, status);
}

TEST(designs_and_cohorts_that_cannot_run_are_refused) {
    PRAD_SCRATCH(arena);
    cohort made = blank_cohort(&arena, 10, 2);
    const char *steps = "['logistic']";
    assert_not_validated(&made, "['scale']", "{}", PRAD_ERROR_USAGE, "not a learner");
    assert_not_validated(&made, "['logistic', 'logistic']", "{}", PRAD_ERROR_USAGE, "step 1 of 2");
    assert_not_validated(&made, steps, "{'before_split': 'logistic'}", PRAD_ERROR_USAGE,
                         "before_split: 'logistic'");
    assert_not_validated(&made, steps, "{}", PRAD_ERROR_INPUT, "0 positive and 10 negative");
    made.positive[0] = made.positive[1] = true;
    assert_not_validated(&made, steps, "{}", PRAD_ERROR_INPUT, "2 with a positive row and 8");
    made.positive[2] = true;
    made.values[0] = 1e300;
    assert_not_validated(&made, steps, "{}", PRAD_ERROR_INPUT, "'scale'");
    made.values[15] = NAN;
    assert_not_validated(&made, steps, "{}", PRAD_ERROR_INPUT, "'f1' has missing values");
    made.dataset.sites = 2;
    made.site[0] = made.site[1] = made.site[2] = 1;
    assert_not_validated(&made, steps, "{}", PRAD_ERROR_INPUT, "none of the 2 sites");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nested_run_agrees_with_scikit_learn),
        cmocka_unit_test(a_fold_equals_a_fit_on_a_copy_of_its_training_rows_in_any_order_of_steps),
        cmocka_unit_test(a_held_out_patient_reaches_the_model_only_through_steps_before_the_split),
        cmocka_unit_test(folds_keep_patients_together_and_hold_both_classes),
        cmocka_unit_test(tuning_compares_within_sites_and_takes_the_first_of_equals),
        cmocka_unit_test(results_do_not_depend_on_threads_or_instruction_set),
        cmocka_unit_test(departures_that_the_data_force_are_noted),
        cmocka_unit_test(designs_and_cohorts_that_cannot_run_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
