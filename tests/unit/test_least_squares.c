/* Ranking, regularised least squares and its tuning. */
#include "support/check.h"
#include "support/learning.h"

#include "learn/least_squares.h"
#include "learn/pair_tuning.h"

static const char *const criteria[] = {PRAD_CRITERION_CHOICES};

static prad_training training_of(prad_arena *arena, const prad_dataset *dataset) {
    prad_training training;
    assert_ok(prad_training_of(arena, dataset, NULL, &training));
    return training;
}

static prad_chooser *chooser_of(prad_arena *arena, const prad_training *training,
                                prad_criterion criterion, prad_isa isa) {
    const prad_runtime runtime = {.threads = 1, .isa = isa};
    const prad_ranker *ranker = NULL;
    prad_chooser *chooser = NULL;
    assert_ok(prad_ranker_make(arena, &runtime, training, criterion, true, &ranker));
    assert_ok(prad_chooser_make(arena, ranker, &chooser));
    return chooser;
}

static const prad_value *recorded_study(prad_arena *arena, prad_dataset *dataset) {
    const prad_value *study = prad_value_find(read_oracle(arena, "repeatability"), "study");
    *dataset = recorded_cohort(arena, study).dataset;
    dataset->grade = numbers_of(arena, prad_value_find(study, "grade"));
    return study;
}

TEST(the_four_rankings_agree_with_scipy_and_with_refitting) {
    PRAD_SCRATCH(arena);
    prad_dataset dataset;
    const prad_value *study = recorded_study(&arena, &dataset);
    const prad_training training = training_of(&arena, &dataset);
    double *figures = prad_arena_zeroed(&arena, dataset.features, sizeof *figures);
    double *merits = prad_arena_zeroed(&arena, dataset.features, sizeof *merits);
    for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
        const double *expected = numbers_of(&arena, prad_value_find(study, criteria[criterion]));
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            prad_ranking_figures(chooser_of(&arena, &training, criterion, isa), figures, merits);
            for (size_t feature = 0; feature < dataset.features; feature++) {
                assert_near(figures[feature], expected[feature], 1e-12);
            }
        }
    }
}

/* With grades, two images, and features that are tied, constant, skewed or copied. */
static prad_dataset awkward_dataset(prad_arena *arena, size_t features, uint64_t seed) {
    const cohort_plan plan = {.patients = 24,
                              .features = features,
                              .informative = 4,
                              .shift = 0.8,
                              .fewest_lesions = 1,
                              .most_lesions = 3,
                              .likeness = 0.3,
                              .prevalence = {0.7}};
    const cohort made = simulate_cohort(arena, &plan, seed);
    prad_dataset dataset = made.dataset;
    double *grade = prad_arena_zeroed(arena, dataset.rows, sizeof *grade);
    size_t *image = prad_arena_zeroed(arena, features, sizeof *image);
    for (size_t cell = 0; cell < features * dataset.rows; cell++) {
        const size_t feature = cell / dataset.rows;
        const size_t row = cell % dataset.rows;
        const double value = made.values[cell];
        const double forms[] = {value,       round(value),     exp(2 * value),
                                value > 1.5, made.values[row], 7};
        made.values[cell] = forms[feature % 13 < 6 ? feature % 13 : 0];
        grade[row] = dataset.positive[row] ? (double)(2 + row % 4) : 1;
        image[feature] = feature % 3 == 1;
    }
    dataset.grade = grade;
    dataset.image = image;
    return dataset;
}

static size_t rows_of_patients(const prad_dataset *dataset, size_t one, size_t other,
                               size_t *rows) {
    size_t count = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        rows[count] = row;
        count += dataset->patient[row] == one || dataset->patient[row] == other;
    }
    return count;
}

enum {
    TOP = 6,
    MOST_HELD = 7
};

/* Every feature is scored on the rows that stay, with no bound and no corrected ranks. */
static void assert_best_in_turn(prad_arena *arena, const prad_training *training,
                                prad_criterion criterion, const size_t *chosen) {
    double *figures = prad_arena_zeroed(arena, training->columns, sizeof *figures);
    double *merits = prad_arena_zeroed(arena, training->columns, sizeof *merits);
    prad_chooser *afresh = chooser_of(arena, training, criterion, PRAD_ISA_BASELINE);
    size_t expected[TOP];
    prad_choose_best(afresh, NULL, 0, TOP, expected);
    assert_memory_equal(chosen, expected, sizeof expected);
    prad_ranking_figures(afresh, figures, merits);
    const double sign = criterion == PRAD_RANK_BY_WILCOXON ? -1 : 1;
    for (size_t turn = 0; criterion != PRAD_RANK_BY_MRMR && turn < TOP; turn++) {
        const double own = sign * figures[chosen[turn]];
        figures[chosen[turn]] = NAN;
        assert_int_equal(training->dataset->image[chosen[turn]], turn % 2);
        for (size_t column = 0; column < training->columns; column++) {
            assert_false(training->dataset->image[column] == turn % 2 &&
                         sign * figures[column] > own + 1e-14);
        }
    }
}

TEST(holding_patients_out_equals_ranking_afresh) {
    for (size_t trial = 0; trial < 6 * (size_t)PRAD_CRITERIA; trial++) {
        PRAD_SCRATCH(arena);
        const prad_criterion criterion = (prad_criterion)(trial % PRAD_CRITERIA);
        const prad_dataset dataset = awkward_dataset(&arena, 150, trial);
        const prad_training whole = training_of(&arena, &dataset);
        prad_chooser *chooser = chooser_of(&arena, &whole, criterion, prad_cpu_best_isa());
        for (size_t patient = 0; patient < dataset.patients; patient += 2) {
            size_t held[MOST_HELD];
            size_t chosen[TOP];
            const size_t count = rows_of_patients(&dataset, patient, patient / 2, held);
            prad_training rest = whole;
            prad_choose_best(chooser, held, count, TOP, chosen);
            assert_ok(prad_training_hold_out(&arena, &rest, held, count));
            assert_best_in_turn(&arena, &rest, criterion, chosen);
        }
    }
}

/* The instruction sets differ in the number of rows from which they sort rather than count. */
TEST(every_instruction_set_ranks_to_the_same_bits) {
    PRAD_SCRATCH(arena);
    const cohort_plan plan = {.patients = 101,
                              .features = TOP,
                              .fewest_lesions = 1,
                              .most_lesions = 1,
                              .prevalence = {0.6}};
    const cohort made = simulate_cohort(&arena, &plan, 0);
    for (size_t row = 0; row < made.dataset.rows; row++) {
        made.values[row] = row % 7 == 0 ? NAN : round(made.values[row]);
    }
    const prad_training training = training_of(&arena, &made.dataset);
    for (prad_criterion criterion = PRAD_RANK_BY_AUC; criterion < PRAD_CRITERIA; criterion++) {
        double plain[TOP];
        double figures[TOP];
        double merits[TOP];
        prad_ranking_figures(chooser_of(&arena, &training, criterion, PRAD_ISA_BASELINE), plain,
                             merits);
        for (prad_isa isa = PRAD_ISA_BASELINE; isa <= prad_cpu_best_isa(); isa++) {
            prad_ranking_figures(chooser_of(&arena, &training, criterion, isa), figures, merits);
            assert_memory_equal(figures, plain, sizeof plain);
        }
    }
}

/* A new model, on a training set that lacks the held rows. */
static void predict_by_refitting(const prad_dataset *dataset, const size_t *columns,
                                 size_t features, double penalty, const size_t *held, size_t count,
                                 double *scores) {
    PRAD_SCRATCH(arena);
    prad_training rest = training_of(&arena, dataset);
    prad_least_squares model;
    double *weights =
        prad_arena_zeroed(&arena, prad_padded_to_lanes(features + 1), sizeof *weights);
    assert_ok(prad_training_hold_out(&arena, &rest, held, count));
    assert_ok(prad_least_squares_new(&arena, PRAD_ISA_BASELINE, rest.rows, features, true, &model));
    prad_least_squares_load(&model, &rest, columns, NULL, 0);
    prad_least_squares_solve(&model, penalty);
    prad_least_squares_weights(&model, features, weights);
    for (size_t index = 0; index < count; index++) {
        scores[index] = weights[0];
        for (size_t place = 0; place < features; place++) {
            const size_t column = columns != NULL ? columns[place] : place;
            scores[index] +=
                weights[place + 1] * dataset->values[column * dataset->rows + held[index]];
        }
    }
}

static void assert_closed_form(const prad_dataset *dataset, size_t features, double penalty) {
    PRAD_SCRATCH(arena);
    const prad_training training = training_of(&arena, dataset);
    prad_least_squares model;
    assert_ok(prad_least_squares_new(&arena, prad_cpu_best_isa(), dataset->rows, features, false,
                                     &model));
    assert_ok(prad_least_squares_allow_held(&arena, MOST_HELD, &model));
    prad_least_squares_load(&model, &training, NULL, NULL, 0);
    prad_least_squares_solve_for_held(&model, penalty);
    for (size_t trial = 0; trial < 2 * dataset->patients; trial++) {
        size_t held[MOST_HELD] = {trial / 4, dataset->patients + trial / 8};
        const size_t count =
            trial % 2 == 0 ? 2 : rows_of_patients(dataset, trial / 2, trial / 5, held);
        double closed[MOST_HELD];
        double refitted[MOST_HELD];
        prad_least_squares_held_out(&model, held, count, closed);
        predict_by_refitting(dataset, NULL, features, penalty, held, count, refitted);
        for (size_t index = 0; index < count; index++) {
            assert_near(closed[index], refitted[index], 1e-6);
        }
    }
}

TEST(the_closed_form_equals_refitting_for_pairs_and_for_patients) {
    PRAD_SCRATCH(arena);
    const cohort_plan plan = {.patients = 20,
                              .features = 70,
                              .fewest_lesions = 1,
                              .most_lesions = 3,
                              .prevalence = {0.6}};
    const prad_dataset dataset = simulate_cohort(&arena, &plan, 0).dataset;
    const size_t sizes[] = {0, 2, 5, 20, 70};
    for (size_t index = 0; index < PRAD_COUNT_OF(sizes); index++) {
        assert_closed_form(&dataset, sizes[index], 3);
        assert_closed_form(&dataset, sizes[index], 1e-6);
    }
}

TEST(more_features_than_rows_give_the_weights_of_the_plain_equations) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = awkward_dataset(&arena, 90, 0);
    const prad_training training = training_of(&arena, &dataset);
    double weights[2][96];
    for (size_t is_nested = 0; is_nested < 2; is_nested++) {
        prad_least_squares model;
        assert_ok(prad_least_squares_new(&arena, prad_cpu_best_isa(), dataset.rows,
                                         dataset.features, is_nested, &model));
        assert_int_equal(model.is_dual, !is_nested);
        prad_least_squares_load(&model, &training, NULL, NULL, 0);
        prad_least_squares_solve(&model, 1);
        prad_least_squares_weights(&model, dataset.features, weights[is_nested]);
    }
    for (size_t index = 0; index <= dataset.features; index++) {
        assert_near(weights[0][index], weights[1][index], 1e-9);
    }
}

TEST(scores_and_the_pairs_auc_agree_with_scikit_learn) {
    PRAD_SCRATCH(arena);
    prad_dataset dataset;
    const prad_value *study = recorded_study(&arena, &dataset);
    const prad_design design =
        design_of(&arena, "['scale', {'least_squares': {'lambda': [2]}}]", "{}");
    const double *scores = predict(&arena, train(&arena, &design, &dataset), &dataset);
    const double *expected = numbers_of(&arena, prad_value_find(study, "scores"));
    for (size_t row = 0; row < dataset.rows; row++) {
        assert_near(scores[row], expected[row], 1e-12);
    }
    const prad_runtime runtime = plain_runtime();
    const prad_training training = training_of(&arena, &dataset);
    const prad_pair_tuning tuning = {.sizes = {1, (double[]){(double)dataset.features}},
                                     .penalties = {1, (double[]){2}},
                                     .pair_limit = SIZE_MAX};
    double wins = 0;
    size_t pairs = 0;
    assert_ok(prad_pair_tuning_run(&tuning, &(prad_fit_context){.runtime = &runtime}, &training,
                                   &wins, &pairs));
    assert_near(wins / (double)pairs, prad_value_find(study, "pair_auc")->number, 1e-15);
}

/* Ranks and fits afresh without the patients of one pair. */
static double naive_win(const prad_dataset *dataset, size_t positive, size_t negative,
                        size_t features, double penalty) {
    PRAD_SCRATCH(arena);
    size_t held[MOST_HELD];
    size_t columns[TOP];
    double scores[MOST_HELD];
    const size_t count =
        rows_of_patients(dataset, dataset->patient[positive], dataset->patient[negative], held);
    prad_training rest = training_of(&arena, dataset);
    assert_ok(prad_training_hold_out(&arena, &rest, held, count));
    prad_choose_best(chooser_of(&arena, &rest, PRAD_RANK_BY_WILCOXON, PRAD_ISA_BASELINE), NULL, 0,
                     features, columns);
    predict_by_refitting(dataset, columns, features, penalty, held, count, scores);
    double lead = 0;
    for (size_t index = 0; index < count; index++) {
        lead += ((held[index] == positive) - (held[index] == negative)) * scores[index];
    }
    return fabs(lead) < 1e-9 ? 0.5 : lead > 0;
}

TEST(tuning_ranks_afresh_without_the_patients_of_each_pair) {
    PRAD_SCRATCH(arena);
    const prad_dataset dataset = awkward_dataset(&arena, 30, 1);
    const prad_training training = training_of(&arena, &dataset);
    const prad_runtime runtime = plain_runtime();
    const prad_pair_tuning tuning = {
        .sizes = {2, (double[]){2, 5}},
        .penalties = {2, (double[]){30, 1e-3}},
        .by_patient = true,
        .pair_limit = SIZE_MAX,
        .chooser = chooser_of(&arena, &training, PRAD_RANK_BY_WILCOXON, runtime.isa)};
    double wins[4] = {0};
    size_t pairs = 0;
    assert_ok(prad_pair_tuning_run(&tuning, &(prad_fit_context){.runtime = &runtime}, &training,
                                   wins, &pairs));
    for (size_t model = 0; model < PRAD_COUNT_OF(wins); model++) {
        double expected = 0;
        for (size_t one = 0; one < dataset.rows; one++) {
            for (size_t other = 0; other < dataset.rows; other++) {
                if (dataset.positive[one] && !dataset.positive[other]) {
                    expected +=
                        naive_win(&dataset, one, other, (size_t)tuning.sizes.items[model / 2],
                                  tuning.penalties.items[model % 2]);
                }
            }
        }
        assert_near(wins[model], expected, 0);
    }
}

TEST(the_threshold_lies_halfway_across_the_best_cut) {
    PRAD_SCRATCH(arena);
    const cohort made = blank_cohort(&arena, 8, 1);
    for (size_t row = 0; row < 8; row++) {
        made.values[row] = (double)row;
        made.positive[row] = row == 0 || row > 2;
    }
    const prad_design design = design_of(&arena, "['least_squares']", "{}");
    const prad_predictor *predictor = train(&arena, &design, &made.dataset);
    const double *scores = predict(&arena, predictor, &made.dataset);
    assert_near(prad_predictor_threshold(predictor), (scores[2] + scores[3]) / 2, 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_four_rankings_agree_with_scipy_and_with_refitting),
        cmocka_unit_test(holding_patients_out_equals_ranking_afresh),
        cmocka_unit_test(every_instruction_set_ranks_to_the_same_bits),
        cmocka_unit_test(the_closed_form_equals_refitting_for_pairs_and_for_patients),
        cmocka_unit_test(more_features_than_rows_give_the_weights_of_the_plain_equations),
        cmocka_unit_test(scores_and_the_pairs_auc_agree_with_scikit_learn),
        cmocka_unit_test(tuning_ranks_afresh_without_the_patients_of_each_pair),
        cmocka_unit_test(the_threshold_lies_halfway_across_the_best_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
