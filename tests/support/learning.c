#include "support/learning.h"

#include "codec/json.h"
#include "stats/ranking.h"
#include "support/check.h"

static const prad_setting design_table[] = {
    {PRAD_FIELD(prad_design, pipeline, COMPONENTS), .registry = prad_steps},
    {PRAD_FIELD(prad_design, validation, SECTION), .section = &prad_validation_settings},
    {0},
};

prad_design design_of(prad_arena *arena, const char *pipeline, const char *validation) {
    char *text =
        prad_arena_format(arena, "{'pipeline': %s, 'validation': %s}", pipeline, validation);
    require(text != NULL, "out of memory");
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const prad_component layout = {.settings = design_table, .size = sizeof(prad_design)};
    prad_design design = {.seed = 1};
    prad_value *map = NULL;
    prad_error error;
    assert_succeeds(prad_json_parse(arena, text, strlen(text), &map, &error), error);
    assert_succeeds(prad_settings_read(arena, &layout, map, &design, &error), error);
    return design;
}

cohort blank_cohort(prad_arena *arena, size_t rows, size_t features) {
    cohort made = {.values = prad_arena_zeroed(arena, rows * features, sizeof(double)),
                   .positive = prad_arena_zeroed(arena, rows, sizeof(bool)),
                   .patient = prad_arena_zeroed(arena, rows, sizeof(size_t)),
                   .site = prad_arena_zeroed(arena, rows, sizeof(size_t))};
    const char **names = prad_arena_zeroed(arena, features, sizeof *names);
    assert_ok(prad_arena_status(arena));
    for (size_t row = 0; row < rows; row++) {
        made.patient[row] = row;
    }
    for (size_t feature = 0; feature < features; feature++) {
        names[feature] = prad_arena_format(arena, "f%zu", feature);
    }
    made.dataset = (prad_dataset){.rows = rows,
                                  .features = features,
                                  .feature_names = names,
                                  .values = made.values,
                                  .positive = made.positive,
                                  .patients = rows,
                                  .patient = made.patient,
                                  .sites = 1,
                                  .site = made.site};
    return made;
}

static void draw_labels(const cohort_plan *plan, prad_random *random, cohort *made) {
    made->dataset.patients = plan->patients;
    made->dataset.sites = plan->prevalence[1] > 0 ? 2 : 1;
    size_t row = 0;
    for (size_t patient = 0; patient < plan->patients; patient++) {
        const size_t first = row;
        const size_t end = first + plan->fewest_lesions +
                           prad_random_below(random, plan->most_lesions - plan->fewest_lesions + 1);
        for (; row < end; row++) {
            made->patient[row] = patient;
            made->site[row] = patient % made->dataset.sites;
            made->positive[row] =
                row > first && prad_random_uniform(random) < plan->likeness
                    ? made->positive[first]
                    : prad_random_uniform(random) < plan->prevalence[made->site[row]];
        }
    }
    made->dataset.rows = row;
}

cohort simulate_cohort(prad_arena *arena, const cohort_plan *plan, uint64_t seed) {
    prad_random random = prad_random_stream(seed, "simulated cohort", 0);
    cohort made = blank_cohort(arena, plan->patients * plan->most_lesions, plan->features);
    draw_labels(plan, &random, &made);
    double *value = made.values;
    for (size_t feature = 0; feature < plan->features; feature++) {
        double common = 0;
        for (size_t row = 0; row < made.dataset.rows; row++) {
            if (row == 0 || made.patient[row] != made.patient[row - 1]) {
                common = sqrt(plan->likeness) * prad_random_normal(&random);
            }
            *value++ = common + sqrt(1 - plan->likeness) * prad_random_normal(&random) +
                       plan->shift * (feature < plan->informative && made.positive[row]) +
                       plan->site_shift * (double)made.site[row];
        }
    }
    return made;
}

cohort recorded_cohort(prad_arena *arena, const prad_value *record) {
    const prad_value *positive = prad_value_find(record, "positive");
    const prad_value *patient = prad_value_find(record, "patient");
    const prad_value *values = prad_value_find(record, "values");
    const size_t rows = positive->count;
    cohort made = blank_cohort(arena, rows, values != NULL ? values->count / rows : 0);
    for (size_t row = 0; row < rows; row++) {
        made.positive[row] = positive->items[row]->number != 0;
        made.patient[row] = patient != NULL ? (size_t)patient->items[row]->number : row;
    }
    made.dataset.patients = made.patient[rows - 1] + 1;
    if (values != NULL) {
        made.dataset.values = made.values = numbers_of(arena, values);
    }
    return made;
}

prad_runtime plain_runtime(void) {
    return (prad_runtime){.threads = 1, .isa = prad_cpu_best_isa()};
}

prad_evaluation evaluate(prad_arena *arena, const prad_design *design,
                         const prad_dataset *dataset) {
    const prad_runtime runtime = plain_runtime();
    prad_evaluation evaluation = {0};
    prad_error error = {0};
    assert_succeeds(prad_validate(arena, &runtime, NULL, design, dataset, &evaluation, &error),
                    error);
    return evaluation;
}

const prad_predictor *train(prad_arena *arena, const prad_design *design,
                            const prad_dataset *dataset) {
    const prad_runtime runtime = plain_runtime();
    const prad_predictor *predictor = NULL;
    prad_error error = {0};
    assert_succeeds(prad_predictor_fit(arena, &runtime, design, dataset, &predictor, &error),
                    error);
    return predictor;
}

size_t feature_of_input(const prad_predictor *predictor, size_t input) {
    return strtoul(prad_predictor_inputs(predictor)->items[input] + 1, NULL, 10);
}

prad_predictions predict_all(prad_arena *arena, const prad_predictor *predictor,
                             const prad_dataset *dataset, bool explains) {
    const size_t rows = dataset->rows;
    const size_t inputs = prad_predictor_inputs(predictor)->count;
    double *values = prad_arena_zeroed(arena, inputs * rows, sizeof *values);
    const char **sites = prad_arena_zeroed(arena, rows, sizeof *sites);
    const prad_predictions made = {
        .scores = prad_arena_zeroed(arena, rows, sizeof(double)),
        .probabilities = prad_arena_zeroed(arena, rows, sizeof(double)),
        .contributions = explains ? prad_arena_zeroed(arena, inputs * rows, sizeof(double)) : NULL};
    assert_ok(prad_arena_status(arena));
    for (size_t input = 0; input < inputs; input++) {
        memcpy(values + input * rows, dataset->values + feature_of_input(predictor, input) * rows,
               rows * sizeof *values);
    }
    for (size_t row = 0; dataset->site_names != NULL && row < rows; row++) {
        sites[row] = dataset->site_names[dataset->site[row]];
    }
    const prad_runtime runtime = plain_runtime();
    assert_ok(
        prad_predictor_predict(&runtime, predictor, &(prad_new_rows){rows, values, sites}, &made));
    return made;
}

double *predict(prad_arena *arena, const prad_predictor *predictor, const prad_dataset *dataset) {
    return predict_all(arena, predictor, dataset, false).scores;
}

double auc_of_scores(const prad_dataset *dataset, const double *scores) {
    PRAD_SCRATCH(arena);
    prad_ranking ranking;
    const prad_scored_rows scored = {
        .count = dataset->rows, .scores = scores, .positive = dataset->positive};
    assert_ok(prad_ranking_of(&arena, &scored, &ranking));
    const prad_tally tally = prad_ranking_tally(&ranking);
    return tally.wins / tally.pairs;
}

void name_sites(prad_dataset *dataset) {
    static const char *const names[] = {"north", "south", "east", "west"};
    dataset->site_names = names;
}

prad_design default_design(prad_arena *arena, const char *ensemble) {
    return design_of(arena,
                     prad_arena_format(arena,
                                       "['unskew', 'combat', 'impute', 'scale', {'ensemble': %s}]",
                                       ensemble),
                     "{'method': 'k-fold', 'repeats': 5, 'reference': 'own', 'draws': 200}");
}

double area_under(const prad_curve *curve) {
    double area = 0;
    for (size_t end = 1; end < curve->count; end++) {
        const double width = curve->false_positive_rate[end] - curve->false_positive_rate[end - 1];
        assert_true(width >= 0);
        assert_true(curve->true_positive_rate[end] >= curve->true_positive_rate[end - 1]);
        area += width * (curve->true_positive_rate[end] + curve->true_positive_rate[end - 1]) / 2;
    }
    return area;
}
