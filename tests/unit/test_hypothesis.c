#include "support/check.h"

#include "stats/agreement.h"
#include "stats/delong.h"
#include "stats/distribution.h"

static double number_at(const prad_value *map, const char *key) {
    return prad_value_find(map, key)->number;
}

static void assert_close(double actual, double expected) {
    assert_near(actual, expected, 1e-9 * fabs(expected) + 1e-300);
}

static void assert_test(prad_test test, const prad_value *recorded, const char *key) {
    const prad_value *expected = prad_value_find(recorded, key);
    /* SciPy counts the exact Ansari-Bradley distribution in single precision. */
    const double tolerance = strcmp(key, "ansari") == 0 ? 1e-6 : 1e-9;
    require(fabs(test.p / expected->items[1]->number - 1) < tolerance, "%s: p is %.17g, not %.17g",
            key, test.p, expected->items[1]->number);
    assert_close(test.statistic, expected->items[0]->number);
}

TEST(tails_and_critical_values_match_scipy) {
    PRAD_SCRATCH(arena);
    const prad_value *tails = prad_value_find(read_oracle(&arena, "hypothesis"), "tails");
    assert_true(tails->count > 0);
    for (size_t index = 0; index < tails->count; index++) {
        const prad_value *row = tails->items[index];
        const double value = number_at(row, "value");
        const double first = number_at(row, "first");
        const double second = number_at(row, "second");
        assert_close(prad_student_tail(second == 1 ? -value : value, first),
                     number_at(row, "student"));
        assert_close(prad_chi_squared_tail(value, first), number_at(row, "chi_squared"));
        assert_close(prad_fisher_tail(value, first, second), number_at(row, "fisher"));
        assert_close(prad_fisher_critical(0.025, first, second), number_at(row, "fisher_critical"));
        assert_close(prad_student_critical(0.975, first), -number_at(row, "student_critical"));
    }
}

static void check_tests_of_groups(const prad_value *recorded, const prad_numbers groups[3]) {
    prad_test test;
    const size_t count = groups[0].count;
    assert_test(prad_t_test(&groups[0], &groups[1]), recorded, "t");
    assert_test(prad_paired_t_test(groups[0].items, groups[2].items, count), recorded, "paired");
    assert_ok(prad_rank_sum_test(&groups[0], &groups[1], PRAD_EITHER_IS_GREATER, &test));
    assert_test(test, recorded, "rank_sum");
    assert_ok(prad_rank_sum_test(&groups[0], &groups[1], PRAD_FIRST_IS_GREATER, &test));
    assert_test(test, recorded, "greater");
    assert_ok(prad_kruskal_wallis_test(groups, 3, &test));
    assert_test(test, recorded, "kruskal");
    assert_ok(prad_ansari_bradley_test(&groups[0], &groups[1], &test));
    assert_test(test, recorded, "ansari");
    assert_ok(prad_spearman_test(groups[0].items, groups[2].items, count, &test));
    assert_test(test, recorded, "spearman");
}

static void check_agreement(prad_arena *arena, const prad_value *recorded,
                            const prad_numbers groups[3]) {
    const size_t count = groups[0].count;
    double scores[3 * 70];
    for (size_t judge = 0; judge < 3; judge++) {
        memcpy(scores + judge * count, groups[judge].items, count * sizeof *scores);
    }
    prad_test test;
    assert_ok(prad_kendall_concordance(scores, 3, count, &test));
    assert_test(test, recorded, "kendall");
    assert_close(prad_quadratic_kappa(numbers_of(arena, prad_value_find(recorded, "confusion")), 5),
                 number_at(recorded, "kappa"));
    double *p = numbers_of(arena, prad_value_find(recorded, "p"));
    const double *holm = numbers_of(arena, prad_value_find(recorded, "holm"));
    assert_ok(prad_holm(p, count, p));
    for (size_t index = 0; index < count; index++) {
        assert_close(p[index], holm[index]);
    }
}

static void check_delong(prad_arena *arena, const prad_value *recorded,
                         const prad_numbers groups[3]) {
    const double *labels = numbers_of(arena, prad_value_find(recorded, "positive"));
    const double *expected = numbers_of(arena, prad_value_find(recorded, "delong"));
    bool positive[70];
    for (size_t row = 0; row < groups[0].count; row++) {
        positive[row] = labels[row] > 0;
    }
    prad_estimate estimate;
    prad_test test;
    assert_ok(prad_delong_estimate(groups[0].items, positive, groups[0].count, &estimate));
    assert_close(estimate.auc, expected[0]);
    assert_close(estimate.low, fmax(expected[0] - PRAD_NORMAL_95 * expected[1], 0));
    assert_ok(prad_delong_test(groups[0].items, groups[2].items, positive, groups[0].count, &test));
    assert_near(test.statistic, expected[2], 1e-9);
}

TEST(tests_match_their_oracles) {
    PRAD_SCRATCH(arena);
    const prad_value *cases = prad_value_find(read_oracle(&arena, "hypothesis"), "cases");
    assert_true(cases->count > 0);
    for (size_t index = 0; index < cases->count; index++) {
        const prad_value *lists = prad_value_find(cases->items[index], "groups");
        prad_numbers groups[3];
        for (size_t group = 0; group < 3; group++) {
            groups[group] =
                (prad_numbers){lists->items[group]->count, numbers_of(&arena, lists->items[group])};
        }
        check_tests_of_groups(cases->items[index], groups);
        check_agreement(&arena, cases->items[index], groups);
        check_delong(&arena, cases->items[index], groups);
    }
}

TEST(missing_values_are_left_out_and_empty_groups_give_no_test) {
    const prad_numbers whole = {3, (double[]){1, 2, 4}};
    const prad_numbers gapped = {5, (double[]){NAN, 1, 2, NAN, 4}};
    const prad_numbers other = {3, (double[]){3, 7, 9}};
    const prad_numbers none = {1, (double[]){NAN}};
    prad_test tests[2];
    assert_true(prad_t_test(&whole, &other).p == prad_t_test(&gapped, &other).p);
    assert_ok(prad_kruskal_wallis_test((prad_numbers[]){whole, other}, 2, &tests[0]));
    assert_ok(prad_kruskal_wallis_test((prad_numbers[]){gapped, none, other}, 3, &tests[1]));
    assert_true(tests[0].p == tests[1].p);
    assert_ok(prad_rank_sum_test(&whole, &none, PRAD_EITHER_IS_GREATER, &tests[0]));
    assert_ok(prad_ansari_bradley_test(&none, &whole, &tests[1]));
    assert_true(isnan(tests[0].p) && isnan(tests[1].p) && isnan(prad_t_test(&none, &other).p));
    double p[] = {0.02, NAN, 0.01};
    assert_ok(prad_holm(p, 3, p));
    assert_true(p[0] == 0.02 && isnan(p[1]) && p[2] == 0.02);
    assert_true(isnan(prad_fisher_critical(0.025, NAN, 3)) && isnan(prad_student_tail(NAN, 3)) &&
                isnan(prad_chi_squared_tail(NAN, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_and_critical_values_match_scipy),
        cmocka_unit_test(tests_match_their_oracles),
        cmocka_unit_test(missing_values_are_left_out_and_empty_groups_give_no_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
