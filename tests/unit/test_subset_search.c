/* The search of subsets, against a naive one, and the protocols that are built on it. */
#include "learn/subset.h"
#include "learn/units.h"
#include "support/check.h"
#include "support/learning.h"

enum {
    FOLDS = 3,
    MOST_ROWS = 128
};

static double correlation_of(const prad_dataset *dataset, unsigned subset, size_t one,
                             size_t other) {
    double means[2] = {0};
    double sums[3] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t feature = 0; feature < dataset->features; feature++) {
            const double first = dataset->values[feature * dataset->rows + one];
            const double second = dataset->values[feature * dataset->rows + other];
            if ((subset >> feature & 1) == 0) {
                continue;
            }
            if (pass == 0) {
                means[0] += first / __builtin_popcount(subset);
                means[1] += second / __builtin_popcount(subset);
            } else {
                sums[0] += (first - means[0]) * (first - means[0]);
                sums[1] += (second - means[1]) * (second - means[1]);
                sums[2] += (first - means[0]) * (second - means[1]);
            }
        }
    }
    return fmin(sums[0], sums[1]) > 1e-20 ? sums[2] / sqrt(sums[0] * sums[1]) : 0;
}

static double naive_votes(const prad_dataset *dataset, const size_t *fold, unsigned subset, int k,
                          size_t row) {
    double correlations[MOST_ROWS];
    for (size_t other = 0; other < dataset->rows; other++) {
        correlations[other] =
            fold[other] == fold[row] ? -2 : correlation_of(dataset, subset, row, other);
    }
    double votes = 0;
    for (int taken = 0; taken < k; taken++) {
        size_t nearest = 0;
        for (size_t other = 1; other < dataset->rows; other++) {
            nearest = correlations[other] > correlations[nearest] + 1e-12 ? other : nearest;
        }
        votes += dataset->positive[nearest];
        correlations[nearest] = -2;
    }
    return votes;
}

static double naive_auc(const prad_dataset *dataset, const size_t *fold, unsigned subset, int k) {
    double votes[MOST_ROWS];
    for (size_t row = 0; row < dataset->rows; row++) {
        votes[row] = naive_votes(dataset, fold, subset, k, row);
    }
    double wins[FOLDS] = {0};
    double pairs[FOLDS] = {0};
    for (size_t one = 0; one < dataset->rows; one++) {
        for (size_t other = 0; other < dataset->rows; other++) {
            if (dataset->positive[one] && !dataset->positive[other] && fold[one] == fold[other] &&
                dataset->site[one] == dataset->site[other]) {
                wins[fold[one]] +=
                    0.5 * ((votes[one] > votes[other]) + (votes[one] >= votes[other]));
                pairs[fold[one]]++;
            }
        }
    }
    double sum = 0;
    double compared = 0;
    for (size_t index = 0; index < FOLDS; index++) {
        sum += pairs[index] > 0 ? wins[index] / pairs[index] : 0;
        compared += pairs[index] > 0;
    }
    return sum / compared;
}

/* A subset has a bit for each feature. Of two of one size, the earlier holds the lowest feature
 * that they do not share. */
static unsigned naive_search(const prad_dataset *dataset, uint64_t seed, int k, double *best_auc) {
    PRAD_SCRATCH(arena);
    prad_training whole;
    prad_units units;
    size_t fold[MOST_ROWS];
    prad_random random = prad_outer_fold_stream(seed, 0);
    assert_ok(prad_training_of(&arena, dataset, NULL, &whole));
    assert_ok(prad_units_of(&arena, &whole, true, &units));
    assert_ok(prad_units_deal(&units, &whole, FOLDS, &random, fold));
    unsigned best = 0;
    *best_auc = -1;
    for (int size = 3; size <= 6; size++) {
        for (unsigned subset = 0; subset < 1U << dataset->features; subset++) {
            const double auc =
                __builtin_popcount(subset) == size ? naive_auc(dataset, fold, subset, k) : -2;
            const unsigned differing = subset ^ best;
            if (auc > *best_auc + 1e-12 ||
                (auc > *best_auc - 1e-12 && __builtin_popcount(best) == size &&
                 (subset & differing & -differing) != 0)) {
                best = subset;
                *best_auc = auc;
            }
        }
    }
    return best;
}

static unsigned chosen_by(const prad_runtime *runtime, const prad_design *design,
                          const prad_dataset *dataset) {
    PRAD_SCRATCH(arena);
    const prad_predictor *predictor = NULL;
    prad_error error;
    assert_succeeds(prad_predictor_fit(&arena, runtime, design, dataset, &predictor, &error),
                    error);
    unsigned subset = 0;
    for (size_t input = 0; input < prad_predictor_inputs(predictor)->count; input++) {
        subset |= 1U << feature_of_input(predictor, input);
    }
    return subset;
}

static void check_against_naive(const prad_dataset *dataset, int k) {
    PRAD_SCRATCH(arena);
    prad_design design = design_of(
        &arena,
        prad_arena_format(&arena, "[{'subset_search': {'most': 6}}, {'knn': {'k': %d}}]", k),
        "{'method': 'k-fold', 'folds': 3, 'repeats': 1, 'before_split': ['subset_search'], "
        "'average': 'folds', 'interval': 'delong'}");
    double auc = 0;
    const unsigned expected = naive_search(dataset, design.seed, k, &auc);
    for (int isa = 0; isa <= (int)prad_cpu_best_isa(); isa++) {
        const prad_runtime runtime = {.threads = (size_t)isa + 1, .isa = (prad_isa)isa};
        assert_int_equal(chosen_by(&runtime, &design, dataset), expected);
    }
    /* A search before the split is reported on the folds that it was ranked on. */
    assert_near(evaluate(&arena, &design, dataset).estimate.auc, auc, 1e-12);
    prad_step unscreened = *prad_step_of(&design.pipeline.items[1]);
    unscreened.screen = NULL;
    design.pipeline.items[1].component = &unscreened.component;
    assert_int_equal(chosen_by(&(prad_runtime){.threads = 2}, &design, dataset), expected);
}

TEST(the_search_picks_what_a_naive_one_picks) {
    for (size_t seed = 0; seed < 16; seed++) {
        PRAD_SCRATCH(arena);
        const cohort_plan plan = {.patients = 18 + seed,
                                  .features = 9,
                                  .informative = 2,
                                  .shift = seed % 5 == 0 ? 5 : 0,
                                  .fewest_lesions = 1,
                                  .most_lesions = 2,
                                  .likeness = 0.3,
                                  .prevalence = {0.4, seed % 3 == 0 ? 0.6 : 0}};
        const cohort made = simulate_cohort(&arena, &plan, seed);
        const size_t rows = made.dataset.rows;
        /* Coarse values and a copied column make ties; a shift leaves single precision few digits.
         */
        for (size_t index = 0; index < rows * plan.features; index++) {
            double *value = &made.values[index];
            *value = seed % 4 == 1                        ? round(*value)
                     : seed % 4 == 2                      ? *value + 1000
                     : seed % 4 == 3 && index >= 8 * rows ? *(value - 6 * rows)
                                                          : *value;
        }
        check_against_naive(&made.dataset, 1);
        check_against_naive(&made.dataset, 2 + (int)(seed / 4));
    }
}

TEST(subsets_are_counted_and_listed_in_order) {
    double count = 0;
    for (size_t size = 3; size <= 6; size++) {
        count += prad_subset_count(38, size);
    }
    assert_near(count, 3344874, 0);
    assert_near(prad_subset_count(3, 4), 0, 0);
    prad_subset subset = prad_subset_at(9, 4, 0);
    size_t place = 0;
    for (prad_subset last = subset; prad_subset_advance(&subset, 9); last = subset) {
        assert_true(prad_subset_precedes(&last, &subset));
        assert_memory_equal(subset.items, prad_subset_at(9, 4, ++place).items, 4 * sizeof(size_t));
    }
    assert_int_equal(place + 1, 126);
}

TEST(the_search_by_rank_sums_agrees_with_scikit_learn_scipy_and_statsmodels) {
    PRAD_SCRATCH(arena);
    const prad_design design = design_of(
        &arena, "[{'subset_search': {'fewest': 4, 'criterion': 'rank-sum'}}, {'svm': {'c': [1]}}]",
        "{}");
    const prad_value *cases = prad_value_find(read_oracle(&arena, "search"), "rank_sums");
    for (size_t index = 0; index < cases->count; index++) {
        const prad_value *record = cases->items[index];
        const prad_dataset dataset = recorded_cohort(&arena, record).dataset;
        const prad_predictor *predictor = train(&arena, &design, &dataset);
        for (size_t input = 0; input < 4; input++) {
            assert_near(feature_of_input(predictor, input),
                        prad_value_find(record, "subset")->items[input]->number, 0);
        }
        const prad_value *learned = prad_value_find(
            prad_value_find(prad_predictor_save(&arena, predictor), "learned")->items[0], "values");
        const char *const keys[] = {"significant", "merit", "p"};
        for (size_t key = 0; key < PRAD_COUNT_OF(keys); key++) {
            const double expected = prad_value_find(record, keys[key])->number;
            assert_near(prad_value_find(learned, keys[key])->number, expected, 1e-3 * expected);
        }
    }
}

static const char neighbours[] =
    "['impute', 'scale', {'subset_search': {'fewest': 3, 'most': %d}}, 'knn']";
static const char neighbours_as_published[] =
    "{'method': 'k-fold', 'folds': 3, 'repeats': 1, 'grouped': false, 'average': 'folds', "
    "'before_split': ['impute', 'scale', 'subset_search'], 'interval': 'stratified'}";
static const char machine[] =
    "['impute', 'min_max', {'lasso': {'most': %d}}, 'scale', {'subset_search': {'fewest': 4, "
    "'criterion': 'rank-sum', 'learner': [{'svm': {'c': [1]}}]}}, 'augment', "
    "{'svm': {'repeats': 3, 'keep': 'best-fold'}}]";
static const char machine_as_published[] =
    "{'method': 'margin', 'test_share': 0.25, 'grouped': false, 'interval': 'stratified', "
    "'before_split': ['impute', 'min_max', 'lasso', 'scale', 'subset_search', 'augment']}";
static const char nested[] =
    "{'method': 'k-fold', 'folds': 3, 'repeats': 2, 'reference': 'own', 'draws': 100}";

#define PIPELINE(arena, name, most) prad_arena_format((arena), (name), (most))

static cohort table_of(prad_arena *arena, size_t rows, size_t features, uint64_t seed) {
    const cohort_plan plan = {
        .patients = rows, .features = features, .fewest_lesions = 1, .most_lesions = 1};
    const cohort made = simulate_cohort(arena, &plan, seed);
    for (size_t row = 0; row < rows; row++) {
        made.positive[row] = row % 5 < 2;
    }
    return made;
}

static double mean_on_noise(const char *pipeline, const char *validation, size_t tables,
                            double *least) {
    double sum = 0;
    *least = 1;
    for (size_t seed = 0; seed < tables; seed++) {
        PRAD_SCRATCH(arena);
        const prad_design design = design_of(&arena, pipeline, validation);
        const prad_dataset dataset = table_of(&arena, 50, 38, seed).dataset;
        const double auc = evaluate(&arena, &design, &dataset).estimate.auc;
        sum += auc;
        *least = fmin(*least, auc);
    }
    print_message("mean %.3f, least %.3f\n", sum / (double)tables, *least);
    return sum / (double)tables;
}

/* A table's leak-free AUC has a standard deviation under 0.1, so the mean of 20 has 0.02. */
TEST(on_noise_only_the_leaky_protocols_score_well) {
    PRAD_SCRATCH(arena);
    double least = 0;
    mean_on_noise(PIPELINE(&arena, neighbours, 6), neighbours_as_published, 2, &least);
    assert_between(least, 0.85, 1);
    const double neighbours_nested =
        mean_on_noise(PIPELINE(&arena, neighbours, 4), nested, 20, &least);
    assert_near(neighbours_nested, 0.5, 0.06);
    const double leaky =
        mean_on_noise(PIPELINE(&arena, machine, 12), machine_as_published, 20, &least);
    assert_between(leaky, 0.7, 1);
    const double machine_nested = mean_on_noise(PIPELINE(&arena, machine, 8), nested, 20, &least);
    assert_near(machine_nested, 0.5, 0.06);
}

TEST(a_planted_subset_is_found) {
    PRAD_SCRATCH(arena);
    const cohort made = table_of(&arena, 600, 20, 1);
    const unsigned planted = 1U << 2 | 1U << 7 | 1U << 11 | 1U << 19;
    double sign = 1;
    for (size_t feature = 0; feature < 20; feature++) {
        for (size_t row = 0; (planted >> feature & 1) != 0 && row < 600; row++) {
            made.values[feature * 600 + row] += sign * 1.4 * made.positive[row];
        }
        sign = (planted >> feature & 1) != 0 ? -sign : sign;
    }
    const char *const pipelines[] = {PIPELINE(&arena, neighbours, 4), PIPELINE(&arena, machine, 8)};
    const prad_runtime runtime = plain_runtime();
    for (size_t index = 0; index < PRAD_COUNT_OF(pipelines); index++) {
        const prad_design design = design_of(&arena, pipelines[index], nested);
        assert_int_equal(chosen_by(&runtime, &design, &made.dataset), planted);
        assert_between(evaluate(&arena, &design, &made.dataset).estimate.auc, 0.8, 1);
    }
}

TEST(the_margin_split_tests_a_quarter_of_the_filled_classes) {
    PRAD_SCRATCH(arena);
    const prad_design design =
        design_of(&arena, PIPELINE(&arena, machine, 8), machine_as_published);
    const prad_dataset dataset = table_of(&arena, 50, 12, 1).dataset;
    const prad_evaluation found = evaluate(&arena, &design, &dataset);
    const prad_confusion *calls = &found.test.confusion;
    assert_int_equal(found.training.count, 150);
    assert_near(calls->true_positives + calls->false_negatives, 25, 0);
    assert_near(calls->true_negatives + calls->false_positives, 25, 0);
    assert_memory_equal(&found.estimate, &found.test.estimate, sizeof found.estimate);
    size_t real = 0;
    for (size_t index = 0; index < found.test.count; index++) {
        if (!found.test.synthetic[index]) {
            assert_near(found.scores[found.test.row[index]], found.test.scores[index], 0);
            real++;
        }
    }
    for (size_t index = 0; index < found.training.count; index++) {
        if (!found.training.synthetic[index]) {
            assert_true(isnan(found.scores[found.training.row[index]]));
            real++;
        }
    }
    assert_int_equal(real, 50);
}

TEST(threads_and_instruction_sets_change_no_bit) {
    PRAD_SCRATCH(arena);
    const prad_design design = design_of(&arena, PIPELINE(&arena, machine, 8), nested);
    const prad_dataset dataset = table_of(&arena, 45, 14, 1).dataset;
    const prad_evaluation expected = evaluate(&arena, &design, &dataset);
    for (int isa = 0; isa <= (int)prad_cpu_best_isa(); isa++) {
        const prad_runtime runtime = {.threads = 13 - 5 * (size_t)isa, .isa = (prad_isa)isa};
        prad_evaluation found = {0};
        prad_error error;
        assert_succeeds(prad_validate(&arena, &runtime, NULL, &design, &dataset, &found, &error),
                        error);
        assert_memory_equal(found.calls.probabilities, expected.calls.probabilities,
                            dataset.rows * sizeof(double));
    }
}

static prad_status validate(const prad_design *design, const prad_dataset *dataset,
                            prad_error *error) {
    PRAD_SCRATCH(arena);
    const prad_runtime runtime = plain_runtime();
    prad_evaluation unused = {0};
    return prad_validate(&arena, &runtime, NULL, design, dataset, &unused, error);
}

TEST(searches_that_cannot_run_are_refused_with_the_count) {
    PRAD_SCRATCH(arena);
    prad_design design = design_of(&arena, PIPELINE(&arena, neighbours, 6), nested);
    const cohort wide = table_of(&arena, 50, 300, 1);
    prad_dataset dataset = wide.dataset;
    prad_error error;
    assert_refused(validate(&design, &dataset, &error), error, "982740930535 subsets");
    dataset.features = 38;
    design.permutations = 1000000;
    assert_refused(validate(&design, &dataset, &error), error, "6000006 times");
    dataset.features = 2;
    assert_refused(validate(&design, &dataset, &error), error, "at least 3 features");
    design = design_of(&arena, "[{'subset_search': {'criterion': 'rank-sum'}}, 'svm']", nested);
    assert_refused(validate(&design, &wide.dataset, &error), error, "at most 5000000");
    design = design_of(&arena, "['scale', 'svm']", nested);
    assert_refused(validate(&design, &wide.dataset, &error), error, "up to 256 features");
    design = design_of(&arena, "['svm']", "{'method': 'margin'}");
    assert_refused(validate(&design, &dataset, &error), error, "cannot be leak-free");
    wide.values[0] = NAN;
    design = design_of(&arena, "['lasso', 'impute', 'svm']", nested);
    assert_refused(validate(&design, &dataset, &error), error, "lasso: it meets missing values");
}

TEST(awkward_tables_give_a_result) {
    PRAD_SCRATCH(arena);
    const char *const designs[][2] = {{PIPELINE(&arena, neighbours, 6), nested},
                                      {PIPELINE(&arena, neighbours, 6), neighbours_as_published},
                                      {PIPELINE(&arena, machine, 30), nested},
                                      {PIPELINE(&arena, machine, 30), machine_as_published}};
    for (size_t index = 0; index < 6 * PRAD_COUNT_OF(designs); index++) {
        /* With three positive rows, and only so many columns that are not constant or missing. */
        const size_t varying = index / PRAD_COUNT_OF(designs);
        const cohort made = table_of(&arena, 9, 7, index);
        made.positive[0] = false;
        for (size_t at = varying * 9; at < 63; at++) {
            made.values[at] = at % 4 == 0 || at >= 54 ? NAN : 1e300;
        }
        const char *const *chosen = designs[index % PRAD_COUNT_OF(designs)];
        const prad_design design = design_of(&arena, chosen[0], chosen[1]);
        const prad_evaluation found = evaluate(&arena, &design, &made.dataset);
        assert_between(found.estimate.auc, varying > 0 ? 0 : 0.5, varying > 0 ? 1 : 0.5);
        assert_true(varying > 2 || found.notes.count > 0);
        const prad_predictor *loaded = NULL;
        prad_error error;
        const prad_value *saved =
            prad_predictor_save(&arena, train(&arena, &design, &made.dataset));
        assert_succeeds(prad_predictor_load(&arena, saved, &loaded, &error), error);
        assert_true(isfinite(predict(&arena, loaded, &made.dataset)[0]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_picks_what_a_naive_one_picks),
        cmocka_unit_test(subsets_are_counted_and_listed_in_order),
        cmocka_unit_test(the_search_by_rank_sums_agrees_with_scikit_learn_scipy_and_statsmodels),
        cmocka_unit_test(on_noise_only_the_leaky_protocols_score_well),
        cmocka_unit_test(a_planted_subset_is_found),
        cmocka_unit_test(the_margin_split_tests_a_quarter_of_the_filled_classes),
        cmocka_unit_test(threads_and_instruction_sets_change_no_bit),
        cmocka_unit_test(searches_that_cannot_run_are_refused_with_the_count),
        cmocka_unit_test(awkward_tables_give_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
