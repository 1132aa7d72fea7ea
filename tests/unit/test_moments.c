#include "support/check.h"

#include "num/moments.h"

/* One in four is a Bernoulli variable, whose moments have a closed form. */
static void check_bernoulli(double offset, double scale) {
    const double values[] = {offset, offset + scale, offset, offset};
    const prad_moments moments = prad_moments_of(values, PRAD_COUNT_OF(values));
    assert_near(moments.minimum, offset, 0);
    assert_near(moments.maximum, offset + scale, 0);
    assert_near(moments.mean / (offset + scale / 4), 1, 1e-14);
    const double sorted[] = {offset, offset, offset, offset + scale};
    assert_near(prad_mean_of_sorted(sorted, PRAD_COUNT_OF(sorted)), moments.mean, 0);
    assert_near(moments.deviation / scale, sqrt(3) / 4, 1e-14);
    assert_near(moments.skewness, 2 / sqrt(3), 1e-14);
    assert_near(moments.excess_kurtosis, -2.0 / 3, 1e-14);
}

TEST(moments_hold_at_any_offset_and_scale) {
    check_bernoulli(0, 1);
    check_bernoulli(1e15, 1);
    check_bernoulli(-3, 2);
    check_bernoulli(0, 1e300);
    check_bernoulli(0, 1e-300);
}

TEST(equal_values_have_no_spread) {
    const prad_moments moments = prad_moments_of((const double[]){0.1, 0.1, 0.1}, 3);
    assert_near(moments.mean, 0.1, 0);
    assert_near(moments.deviation, 0, 0);
    assert_near(moments.skewness, 0, 0);
    assert_near(moments.excess_kurtosis, 0, 0);
    assert_true(isnan(prad_moments_of(NULL, 0).mean));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moments_hold_at_any_offset_and_scale),
        cmocka_unit_test(equal_values_have_no_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
