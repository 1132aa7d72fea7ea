/* search TABLE DESIGN THREADS [baseline]: validates a design on a table whose first column is the
 * label and whose rows are patients. DESIGN is JSON with a `pipeline` and a `validation`. It prints
 * JSON: the time in seconds, the AUC, the first model's features and the first repeat's folds. */
#include "arguments.h"
#include "clock.h"
#include "codec/json.h"
#include "io/table_file.h"
#include "learn/units.h"
#include "learn/validate.h"

#include <stdio.h>
#include <string.h>

static const prad_setting design_table[] = {
    {PRAD_FIELD(prad_design, pipeline, COMPONENTS), .registry = prad_steps},
    {PRAD_FIELD(prad_design, validation, SECTION), .section = &prad_validation_settings},
    {0},
};

static prad_status load(prad_arena *arena, const char *path, prad_dataset *dataset,
                        prad_error *error) {
    prad_table table;
    PRAD_TRY(prad_table_read(arena, path, NULL, &table, error));
    const size_t rows = table.row_count;
    const size_t features = table.column_count - 1;
    double *values = NULL;
    bool *positive = NULL;
    size_t *patient = NULL;
    size_t *site = NULL;
    const char **names = NULL;
    PRAD_NEW(arena, values, rows * features);
    PRAD_NEW(arena, positive, rows);
    PRAD_NEW(arena, patient, rows);
    PRAD_NEW(arena, site, rows);
    PRAD_NEW(arena, names, features);
    for (size_t row = 0; row < rows; row++) {
        positive[row] = table.columns[0].numbers[row] > 0;
        patient[row] = row;
    }
    for (size_t feature = 0; feature < features; feature++) {
        names[feature] = table.columns[feature + 1].name;
        memcpy(values + feature * rows, table.columns[feature + 1].numbers, rows * sizeof *values);
    }
    *dataset = (prad_dataset){.rows = rows,
                              .features = features,
                              .feature_names = names,
                              .values = values,
                              .positive = positive,
                              .patients = rows,
                              .patient = patient,
                              .sites = 1,
                              .site = site};
    return PRAD_OK;
}

static void print_list(const char *name, const size_t *items, size_t count) {
    printf(", \"%s\": [", name);
    for (size_t index = 0; index < count; index++) {
        printf("%s%zu", index > 0 ? ", " : "", items[index]);
    }
    printf("]");
}

static prad_status print_folds(prad_arena *arena, const prad_design *design,
                               const prad_dataset *dataset) {
    prad_training whole;
    prad_units units;
    size_t *fold = NULL;
    prad_random random = prad_outer_fold_stream(design->seed, 0);
    PRAD_NEW(arena, fold, dataset->rows);
    PRAD_TRY(prad_training_of(arena, dataset, NULL, &whole));
    PRAD_TRY(prad_units_of(arena, &whole, false, &units));
    PRAD_TRY(prad_units_deal(&units, &whole, (size_t)design->validation.folds, &random, fold));
    print_list("folds", fold, dataset->rows);
    return PRAD_OK;
}

static prad_status run(char **arguments, const prad_runtime *runtime, prad_error *error) {
    PRAD_SCRATCH(arena);
    prad_dataset dataset;
    prad_design design;
    prad_value *map = NULL;
    const prad_component layout = {.settings = design_table, .size = sizeof design};
    PRAD_TRY(load(&arena, arguments[0], &dataset, error));
    PRAD_TRY(prad_json_parse(&arena, arguments[1], strlen(arguments[1]), &map, error));
    PRAD_TRY(prad_settings_read(&arena, &layout, map, &design, error));
    prad_evaluation found = {0};
    const double start = wall_seconds();
    PRAD_TRY(prad_validate(&arena, runtime, NULL, &design, &dataset, &found, error));
    printf("{\"seconds\": %.6f, \"auc\": %.17g", wall_seconds() - start, found.estimate.auc);
    print_list("features", found.fold_features[0].items, found.fold_features[0].count);
    PRAD_TRY(print_folds(&arena, &design, &dataset));
    printf("}\n");
    return PRAD_OK;
}

int main(int count, char **arguments) {
    if (count < 4) {
        return 2;
    }
    const prad_runtime runtime = runtime_of(arguments[3], arguments[4]);
    prad_error error = {0};
    if (run(arguments + 1, &runtime, &error) != PRAD_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
