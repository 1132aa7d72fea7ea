#include "support/check.h"

#include "base/random.h"
#include "num/order.h"

enum {
    LONGEST = 400
};

static int compare(const void *first, const void *second) {
    const double one = *(const double *)first;
    const double other = *(const double *)second;
    return (one > other) - (one < other);
}

/* Some draws have few distinct values, to exercise ties. */
static void draw(double *values, size_t count) {
    prad_random random = prad_random_stream(1, "order", count);
    for (size_t index = 0; index < count; index++) {
        values[index] = (double)prad_random_below(&random, count % 2 ? 5 : 100000) - 2;
    }
}

TEST(sorting_and_quantiles_agree_with_qsort) {
    for (size_t count = 1; count <= LONGEST; count++) {
        double expected[LONGEST];
        double values[LONGEST];
        draw(expected, count);
        qsort(expected, count, sizeof *expected, compare);
        draw(values, count);
        prad_sort(values, count);
        assert_memory_equal(values, expected, count * sizeof *values);
        for (int tenth = 0; tenth <= 10; tenth++) {
            draw(values, count);
            assert_near(prad_quantile(values, count, tenth / 10.0),
                        prad_quantile_of_sorted(expected, count, tenth / 10.0), 0);
        }
    }
}

TEST(many_whole_numbers_are_sorted_whatever_the_last_value_is) {
    enum {
        MANY = 1001
    };
    const double lasts[] = {1, -2000, 2000, 0.5, 1e-300, 1e9, -INFINITY};
    for (size_t index = 0; index < PRAD_COUNT_OF(lasts); index++) {
        double expected[MANY];
        double values[MANY];
        draw(values, MANY);
        values[MANY - 1] = lasts[index];
        memcpy(expected, values, sizeof values);
        qsort(expected, MANY, sizeof *expected, compare);
        double spread[MANY];
        memcpy(spread, values, sizeof values);
        prad_sort(values, MANY);
        assert_memory_equal(values, expected, sizeof values);
        assert_ok(prad_sort_spread(spread, MANY, expected[0], expected[MANY - 1]));
        assert_memory_equal(spread, expected, sizeof values);
    }
}

TEST(quantiles_interpolate_linearly) {
    const double sorted[] = {1, 2, 4, 8};
    assert_near(prad_quantile_of_sorted(sorted, 4, 0.5), 3, 0);
    assert_near(prad_quantile_of_sorted(sorted, 4, 0.75), 5, 0);
    assert_near(prad_quantile_of_sorted(sorted, 4, 1), 8, 0);
    assert_true(isnan(prad_quantile_of_sorted(sorted, 0, 0.5)));
}

TEST(ranks_agree_with_counting) {
    for (size_t count = 1; count <= 60; count++) {
        double values[LONGEST];
        double ranks[LONGEST];
        draw(values, count);
        assert_ok(prad_ranks(values, count, ranks));
        for (size_t index = 0; index < count; index++) {
            double expected = 0.5;
            for (size_t other = 0; other < count; other++) {
                expected +=
                    (values[other] < values[index]) + 0.5 * (values[other] == values[index]);
            }
            assert_near(ranks[index], expected, 0);
        }
    }
}

/* Clusters within clusters need every round of finer keys. */
static void the_order_is_stable_however_close_or_far_the_values_are(void **state) {
    (void)state;
    enum {
        COUNT = 3000
    };
    static const double centres[] = {-INFINITY, -1e300, -1, -0.0, 0, 5e-324, 1, 1.5, INFINITY};
    static double values[COUNT];
    static size_t order[COUNT];
    prad_random random = prad_random_stream(0, "order", 0);
    for (size_t index = 0; index < COUNT; index++) {
        const double coarse = 0x1p-25 * (double)prad_random_below(&random, 3);
        const double fine = 0x1p-52 * (double)prad_random_below(&random, 20);
        values[index] =
            centres[prad_random_below(&random, PRAD_COUNT_OF(centres))] * (1 + coarse + fine);
    }
    for (size_t count = 1; count <= COUNT; count += 1 + count / 4) {
        assert_ok(prad_sort_order(values, count, order));
        for (size_t index = 0; index < count; index++) {
            size_t before = 0;
            for (size_t other = 0; other < count; other++) {
                before += values[other] < values[index] ||
                          (values[other] == values[index] && other < index);
            }
            assert_int_equal(order[before], index);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_and_quantiles_agree_with_qsort),
        cmocka_unit_test(many_whole_numbers_are_sorted_whatever_the_last_value_is),
        cmocka_unit_test(quantiles_interpolate_linearly),
        cmocka_unit_test(ranks_agree_with_counting),
        cmocka_unit_test(the_order_is_stable_however_close_or_far_the_values_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
