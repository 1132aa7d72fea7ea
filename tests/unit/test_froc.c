/* FROC and average precision against hand-worked cases, and their intervals against simulation. */
#include "support/check.h"

#include "base/random.h"
#include "stats/froc.h"

#include <math.h>

TEST(equal_marks_go_together_and_missed_lesions_count) {
    PRAD_SCRATCH(arena);
    prad_searched_patient patients[] = {{1, 2}, {2, 2}, {1, 0}};
    prad_mark marks[] = {{2, 0.5, false}, {0, 0.9, true},  {1, 0.5, true},
                         {2, 0.3, false}, {1, 0.2, false}, {0, 0.1, true}};
    const prad_search search = {.patients = {3, patients},
                                .marks = {6, marks},
                                .limits = {4, (double[]){0, 0.25, 0.7, 0.75}},
                                .draws = 100};
    const double expected[] = {0.25, 0.5, 0.5, 0.75};
    prad_froc froc;
    assert_ok(prad_estimate_froc(&arena, &search, &froc));
    assert_near(froc.average_precision.auc, (1 + 2.0 / 3 + 3.0 / 6) / 4, 1e-15);
    for (size_t limit = 0; limit < search.limits.count; limit++) {
        assert_near(froc.sensitivities[limit].auc, expected[limit], 0);
    }
}

TEST(one_found_lesion_is_no_certainty) {
    PRAD_SCRATCH(arena);
    const prad_search search = {.patients = {1, &(prad_searched_patient){1, 1}},
                                .marks = {1, &(prad_mark){0, 1, true}},
                                .draws = 100};
    prad_froc froc;
    assert_ok(prad_estimate_froc(&arena, &search, &froc));
    assert_near(froc.average_precision.auc, 1, 0);
    assert_near(froc.average_precision.low, 0.2065, 1e-4);
}

/* A third of patients have two lesions that are alike, and each patient has two false positives. */
static prad_froc simulate(prad_arena *arena, size_t patients, size_t trial, size_t draws) {
    prad_random random = prad_random_stream(1, "simulated marks", trial);
    prad_search search = {.limits = {1, (double[]){0.5}}, .draws = draws, .seed = trial};
    search.patients.items = prad_arena_zeroed(arena, patients, sizeof *search.patients.items);
    search.marks.items = prad_arena_zeroed(arena, 4 * patients, sizeof *search.marks.items);
    assert_ok(prad_arena_status(arena));
    for (size_t patient = 0; patient < patients; patient++) {
        const size_t lesions = patient % 3 == 0 ? 2 : 0;
        const double contrast = 1 + prad_random_normal(&random);
        search.patients.items[search.patients.count++] = (prad_searched_patient){1, lesions};
        for (size_t mark = 0; mark < 2 + lesions; mark++) {
            const double noise = prad_random_normal(&random);
            search.marks.items[search.marks.count++] =
                (prad_mark){patient, mark < 2 ? noise : contrast + noise / 2, mark >= 2};
        }
    }
    prad_froc froc;
    assert_ok(prad_estimate_froc(arena, &search, &froc));
    return froc;
}

static bool covers(const prad_estimate *estimate, double truth) {
    return estimate->low <= truth && truth <= estimate->high;
}

TEST(intervals_cover_the_truth_when_a_patient_s_lesions_are_alike) {
    const size_t trials = 500;
    PRAD_SCRATCH(arena);
    const double precision = simulate(&arena, 60000, trials, 1).average_precision.auc;
    const double upper_quartile = 0.67449;
    const double sensitivity = erfc((upper_quartile - 1) / sqrt(2 * 1.25)) / 2;
    double covered[2] = {0};
    for (size_t trial = 0; trial < trials; trial++) {
        PRAD_SCRATCH(scratch);
        const prad_froc froc = simulate(&scratch, 90, trial, 400);
        covered[0] += covers(&froc.average_precision, precision);
        covered[1] += covers(froc.sensitivities, sensitivity);
    }
    assert_between(covered[0] / (double)trials, 0.92, 0.98);
    assert_between(covered[1] / (double)trials, 0.92, 0.98);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_marks_go_together_and_missed_lesions_count),
        cmocka_unit_test(one_found_lesion_is_no_certainty),
        cmocka_unit_test(intervals_cover_the_truth_when_a_patient_s_lesions_are_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
