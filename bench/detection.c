/* detection FILE FEATURES THREADS [baseline]: leaves each patient with cancer out of the pipeline
 * of ginsburg2017 in turn. FILE holds columns of doubles: the features, then each row's class,
 * patient and weight. It prints the seconds, then the held-out log odds of each such patient's
 * rows. */
#include "arguments.h"
#include "base/file.h"
#include "clock.h"
#include "learn/patient_folds.h"
#include "workflow/recipe/recipe.h"

#include <stdio.h>
#include <stdlib.h>

static prad_status load(prad_job *job, const char *path, size_t features, prad_dataset *sample) {
    prad_bytes bytes;
    PRAD_TRY(prad_file_read(job->arena, path, SIZE_MAX, &bytes, job->error));
    const size_t rows = bytes.size / sizeof(double) / (features + 3);
    const double *values = (const void *)bytes.data;
    prad_texts names = {0};
    bool *positive = NULL;
    size_t *patient = NULL;
    PRAD_NEW(job->arena, positive, rows);
    PRAD_NEW(job->arena, patient, rows);
    for (size_t feature = 0; feature < features; feature++) {
        PRAD_TRY(PRAD_NOTE(job->arena, &names, "%zu", feature));
    }
    for (size_t row = 0; row < rows; row++) {
        positive[row] = values[features * rows + row] != 0;
        patient[row] = (size_t)values[(features + 1) * rows + row];
    }
    *sample = (prad_dataset){.rows = rows,
                             .features = features,
                             .feature_names = names.items,
                             .values = values,
                             .positive = positive,
                             .patients = patient[rows - 1] + 1,
                             .patient = patient,
                             .weight = values + (features + 2) * rows};
    return PRAD_OK;
}

static prad_status print_score(prad_job *job, const prad_dataset *sample,
                               const prad_predictor *predictor, size_t row) {
    const prad_texts *inputs = prad_predictor_inputs(predictor);
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    double score = 0;
    PRAD_NEW(&scratch, values, inputs->count);
    for (size_t input = 0; input < inputs->count; input++) {
        values[input] =
            sample->values[strtoul(inputs->items[input], NULL, 10) * sample->rows + row];
    }
    PRAD_TRY(prad_predictor_apply(&job->runtime, predictor, values, 1, &score));
    printf("%.17g\n", score);
    return PRAD_OK;
}

static prad_status time_folds(prad_job *job, const char *path, size_t features) {
    prad_recipe recipe;
    prad_design design;
    prad_dataset sample;
    PRAD_TRY(prad_recipe_read(job, "ginsburg2017", &recipe));
    PRAD_TRY(prad_recipe_design(job, &recipe, NULL, &design));
    PRAD_TRY(load(job, path, features, &sample));
    bool *has_cancer = NULL;
    PRAD_NEW(job->arena, has_cancer, sample.patients);
    for (size_t row = 0; row < sample.rows; row++) {
        has_cancer[sample.patient[row]] |= sample.positive[row];
    }
    prad_patient_folds folds = {.design = &design,
                                .feature_names = sample.feature_names,
                                .patients = sample.patients,
                                .wanted = has_cancer};
    prad_patient_models models;
    PRAD_NEW(job->arena, folds.scores, sample.rows);
    const double start = wall_seconds();
    PRAD_TRY(prad_training_of(job->arena, &sample, NULL, &folds.rows));
    PRAD_TRY(prad_patient_folds_fit(job->arena, &job->runtime, &folds, &models, job->error));
    printf("%.6f\n", wall_seconds() - start);
    for (size_t row = 0; row < sample.rows; row++) {
        const prad_predictor *predictor = models.without[sample.patient[row]];
        PRAD_TRY(predictor != NULL ? print_score(job, &sample, predictor, row) : PRAD_OK);
    }
    return PRAD_OK;
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: detection FILE FEATURES THREADS [baseline]\n", stderr);
        return 2;
    }
    PRAD_SCRATCH(arena);
    prad_error error = {0};
    prad_job job = {.arena = &arena,
                    .options = &(prad_options){0},
                    .runtime = runtime_of(arguments[3], arguments[4]),
                    .error = &error};
    if (time_folds(&job, arguments[1], strtoul(arguments[2], NULL, 10)) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
