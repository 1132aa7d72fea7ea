#include "support/check.h"

#include "base/random.h"
#include "learn/logistic/solver.h"

static double usual_costs[] = {0.001, 0.01, 0.1, 1, 10};
static double extreme_costs[] = {1e-6, 1, 1e6};
static const prad_penalty penalties[] = {PRAD_PENALTY_L1, PRAD_PENALTY_L2};

typedef struct solution {
    double *scores;  /* Held out, by cost and row. */
    double *weights; /* By cost and feature, with the intercept after the features. */
} solution;

static solution solve(prad_arena *arena, prad_isa isa, const prad_logistic_problem *problem) {
    const size_t columns = problem->features + 1;
    const solution found = {
        prad_arena_zeroed(arena, problem->costs.count * problem->rows, sizeof(double)),
        prad_arena_zeroed(arena, problem->costs.count * columns, sizeof(double))};
    prad_logistic_solver *solver = NULL;
    assert_ok(prad_logistic_start(arena, isa, problem, &solver));
    assert_ok(prad_logistic_cross_validate(solver, found.scores));
    for (size_t cost = 0; cost < problem->costs.count; cost++) {
        double *weights = found.weights + cost * columns;
        assert_ok(prad_logistic_fit(solver, cost, weights, weights + problem->features));
    }
    return found;
}

static const size_t *deal_folds(prad_arena *arena, size_t rows, size_t folds) {
    size_t *fold = prad_arena_zeroed(arena, rows, sizeof *fold);
    for (size_t row = 0; folds > 0 && row < rows; row++) {
        fold[row] = row % folds;
    }
    return fold;
}

/* Each cost's values must be within `share` of the largest of them. */
static void assert_close(const double *actual, const double *expected, size_t costs, size_t count,
                         double share) {
    for (size_t first = 0; first < costs * count; first += count) {
        double largest = 0;
        for (size_t index = first; index < first + count; index++) {
            largest = fmax(largest, fabs(expected[index]));
        }
        for (size_t index = first; index < first + count; index++) {
            assert_near(actual[index], expected[index], share * largest);
        }
    }
}

static void compare_with_oracle(prad_arena *arena, const prad_value *oracle,
                                const prad_value *table, prad_penalty penalty) {
    const prad_value *labels = prad_value_find(table, "positive");
    const prad_value *values = prad_value_find(table, "values");
    const prad_value *costs = prad_value_find(oracle, "costs");
    const size_t rows = labels->count;
    require(rows > 0, "%s", "the table is empty");
    const size_t folds = (size_t)prad_value_find(oracle, "folds")->number;
    bool *positive = prad_arena_zeroed(arena, rows, sizeof *positive);
    for (size_t row = 0; row < rows; row++) {
        positive[row] = labels->items[row]->number > 0;
    }
    const prad_logistic_problem problem = {rows,
                                           values->count / rows,
                                           numbers_of(arena, values),
                                           positive,
                                           penalty,
                                           {costs->count, numbers_of(arena, costs)},
                                           folds,
                                           deal_folds(arena, rows, folds)};
    const solution found = solve(arena, prad_cpu_best_isa(), &problem);
    const prad_value *answers = prad_value_find(table, penalty == PRAD_PENALTY_L1 ? "l1" : "l2");
    const double *weights = numbers_of(arena, prad_value_find(answers, "weights"));
    assert_close(found.weights, weights, costs->count, problem.features + 1, 1e-6);
    for (size_t index = 0; index < costs->count * (problem.features + 1); index++) {
        assert_int_equal(found.weights[index] == 0, weights[index] == 0);
    }
    assert_close(found.scores, numbers_of(arena, prad_value_find(answers, "scores")), costs->count,
                 rows, 2e-3);
}

TEST(weights_and_held_out_scores_are_those_of_liblinear) {
    PRAD_SCRATCH(arena);
    const prad_value *oracle = read_oracle(&arena, "logistic");
    const prad_value *tables = prad_value_find(oracle, "tables");
    assert_int_equal(tables->count, 3);
    for (size_t table = 0; table < tables->count; table++) {
        compare_with_oracle(&arena, oracle, tables->items[table], PRAD_PENALTY_L1);
        compare_with_oracle(&arena, oracle, tables->items[table], PRAD_PENALTY_L2);
    }
}

typedef enum trait {
    NOISE,
    SEPARABLE,
    ONE_CLASS,
    LONE_POSITIVE,
    ZEROS,
    DUPLICATES,
    NEAR_DUPLICATES,
    OUTLIERS,
    TWIN_ROWS,
    TRAIT_COUNT
} trait;

static double draw_value(prad_random *random, trait kind, const double *place, size_t rows,
                         size_t feature, size_t row) {
    const double noise = prad_random_normal(random);
    if (kind == ZEROS && feature % 3 > 0) {
        return 0;
    }
    if ((kind == DUPLICATES || kind == NEAR_DUPLICATES) && feature % 3 > 0) {
        return -*(place - rows) + (kind == DUPLICATES ? 0 : 1e-4 * noise);
    }
    if (kind == TWIN_ROWS && row % 2 > 0) {
        return *(place - 1);
    }
    return kind == OUTLIERS ? pow(noise, 5) / 30 : noise;
}

static prad_logistic_problem draw(prad_arena *arena, trait kind, size_t rows, size_t features,
                                  size_t folds) {
    prad_random random = prad_random_stream(rows, "logistic", features);
    double *values = prad_arena_zeroed(arena, rows * features, sizeof *values);
    bool *positive = prad_arena_zeroed(arena, rows, sizeof *positive);
    for (size_t index = 0; index < rows * features; index++) {
        values[index] = draw_value(&random, kind, values + index, rows, index / rows, index % rows);
    }
    for (size_t row = 0; row < rows && kind != ONE_CLASS; row++) {
        positive[row] = kind == LONE_POSITIVE               ? row == 0
                        : kind == SEPARABLE && features > 0 ? values[row] > 0
                                                            : prad_random_uniform(&random) < 0.4;
    }
    return (prad_logistic_problem){rows,
                                   features,
                                   values,
                                   positive,
                                   PRAD_PENALTY_L1,
                                   {PRAD_COUNT_OF(usual_costs), usual_costs},
                                   folds,
                                   deal_folds(arena, rows, folds)};
}

static double value_at(const prad_logistic_problem *problem, size_t column, size_t row) {
    return column < problem->features ? problem->values[column * problem->rows + row] : 1;
}

static double score_of(const prad_logistic_problem *problem, const double *weights, size_t row) {
    double score = 0;
    for (size_t column = 0; column <= problem->features; column++) {
        score += weights[column] * value_at(problem, column, row);
    }
    return score;
}

/* The conditions for a minimum, from the definition. Rounding grows with the cost. */
static void assert_optimal(const prad_logistic_problem *problem, double cost,
                           const double *weights) {
    PRAD_SCRATCH(arena);
    double *slopes = prad_arena_zeroed(&arena, problem->rows, sizeof *slopes);
    for (size_t row = 0; row < problem->rows; row++) {
        const double sign = problem->positive[row] ? 1 : -1;
        slopes[row] = -cost * sign / (1 + exp(sign * score_of(problem, weights, row)));
    }
    for (size_t column = 0; column <= problem->features; column++) {
        double gradient = 0;
        for (size_t row = 0; row < problem->rows; row++) {
            gradient += slopes[row] * value_at(problem, column, row);
        }
        const double weight = weights[column];
        const double missed = problem->penalty == PRAD_PENALTY_L2 ? gradient + weight
                              : weight != 0                       ? gradient + copysign(1, weight)
                                                                  : fmax(fabs(gradient) - 1, 0);
        assert_near(missed, 0, 1e-6 * cost);
    }
}

static void check_optima(prad_logistic_problem problem) {
    for (size_t penalty = 0; penalty < PRAD_COUNT_OF(penalties); penalty++) {
        PRAD_SCRATCH(arena);
        problem.penalty = penalties[penalty];
        const solution found = solve(&arena, prad_cpu_best_isa(), &problem);
        for (size_t cost = 0; cost < problem.costs.count; cost++) {
            assert_optimal(&problem, problem.costs.items[cost],
                           found.weights + cost * (problem.features + 1));
        }
        for (size_t index = 0; index < problem.costs.count * problem.rows; index++) {
            assert_true(isfinite(found.scores[index]));
        }
    }
}

TEST(awkward_tables_reach_their_optimum) {
    const size_t shapes[][2] = {{1, 3}, {3, 120}, {10, 0}, {10, 5}, {33, 33}, {40, 130}, {200, 9}};
    for (trait kind = NOISE; kind < TRAIT_COUNT; kind++) {
        for (size_t shape = 0; shape < PRAD_COUNT_OF(shapes); shape++) {
            PRAD_SCRATCH(arena);
            prad_logistic_problem problem =
                draw(&arena, kind, shapes[shape][0], shapes[shape][1], 3);
            check_optima(problem);
            problem.costs = (prad_numbers){PRAD_COUNT_OF(extreme_costs), extreme_costs};
            check_optima(problem);
            problem.folds = 0;
            problem.fold = NULL;
            check_optima(problem);
        }
    }
}

TEST(fits_with_hundreds_of_weights_reach_their_optimum) {
    PRAD_SCRATCH(arena);
    check_optima(draw(&arena, NOISE, 300, 320, 0));
    check_optima(draw(&arena, DUPLICATES, 300, 320, 0));
}

/* The score of `row` under a final fit on a table without it. */
static double score_without(prad_logistic_problem problem, size_t row, size_t cost) {
    PRAD_SCRATCH(arena);
    const prad_logistic_problem whole = problem;
    double *values = prad_arena_zeroed(&arena, whole.rows * whole.features, sizeof *values);
    bool *positive = prad_arena_zeroed(&arena, whole.rows, sizeof *positive);
    problem = (prad_logistic_problem){whole.rows - 1,
                                      whole.features,
                                      values,
                                      positive,
                                      whole.penalty,
                                      {1, &whole.costs.items[cost]},
                                      0,
                                      NULL};
    for (size_t kept = 0; kept < problem.rows; kept++) {
        positive[kept] = whole.positive[kept + (kept >= row)];
        for (size_t feature = 0; feature < whole.features; feature++) {
            values[feature * problem.rows + kept] = value_at(&whole, feature, kept + (kept >= row));
        }
    }
    return score_of(&whole, solve(&arena, prad_cpu_best_isa(), &problem).weights, row);
}

TEST(leaving_one_out_equals_separate_fits) {
    enum {
        ROWS = 37,
        COSTS = PRAD_COUNT_OF(usual_costs)
    };
    for (size_t features = 6; features < 200; features *= 20) {
        for (size_t penalty = 0; penalty < PRAD_COUNT_OF(penalties); penalty++) {
            PRAD_SCRATCH(arena);
            prad_logistic_problem problem = draw(&arena, NOISE, ROWS, features, ROWS);
            problem.penalty = penalties[penalty];
            double expected[COSTS * ROWS];
            for (size_t index = 0; index < PRAD_COUNT_OF(expected); index++) {
                expected[index] = score_without(problem, index % ROWS, index / ROWS);
            }
            assert_close(solve(&arena, prad_cpu_best_isa(), &problem).scores, expected, COSTS, ROWS,
                         2e-3);
        }
    }
}

TEST(equal_rows_tie_exactly) {
    for (size_t features = 5; features < 200; features *= 30) {
        for (size_t penalty = 0; penalty < PRAD_COUNT_OF(penalties); penalty++) {
            PRAD_SCRATCH(arena);
            prad_logistic_problem problem = draw(&arena, TWIN_ROWS, 30, features, 5);
            size_t fold[30];
            for (size_t row = 0; row < problem.rows; row++) {
                fold[row] = row / 6;
            }
            problem.fold = fold;
            problem.penalty = penalties[penalty];
            const double *scores = solve(&arena, prad_cpu_best_isa(), &problem).scores;
            for (size_t index = 0; index < problem.costs.count * problem.rows; index += 2) {
                assert_near(scores[index], scores[index + 1], 0);
            }
        }
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    const size_t shapes[][2] = {{13, 5}, {61, 45}, {45, 301}, {290, 310}};
    for (size_t index = 0; index < 2 * PRAD_COUNT_OF(shapes); index++) {
        PRAD_SCRATCH(arena);
        const size_t *shape = shapes[index / 2];
        prad_logistic_problem problem = draw(&arena, NOISE, shape[0], shape[1], 7);
        problem.penalty = penalties[index % 2];
        const size_t bytes = problem.costs.count * sizeof(double);
        const solution plain = solve(&arena, PRAD_ISA_BASELINE, &problem);
        for (prad_isa isa = PRAD_ISA_AVX2; isa <= prad_cpu_best_isa(); isa++) {
            const solution found = solve(&arena, isa, &problem);
            assert_memory_equal(found.scores, plain.scores, bytes * problem.rows);
            assert_memory_equal(found.weights, plain.weights, bytes * (problem.features + 1));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_and_held_out_scores_are_those_of_liblinear),
        cmocka_unit_test(awkward_tables_reach_their_optimum),
        cmocka_unit_test(fits_with_hundreds_of_weights_reach_their_optimum),
        cmocka_unit_test(leaving_one_out_equals_separate_fits),
        cmocka_unit_test(equal_rows_tie_exactly),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
