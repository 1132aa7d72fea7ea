/* Fills each class up with smoothed copies of its rows: Silverman's smoothed bootstrap, shrunk so
 * that the class keeps its mean and covariance in expectation. */
#include "base/random.h"
#include "learn/linear.h"
#include "num/symmetric.h"

#include <math.h>

typedef struct augment_settings {
    int per_class;
} augment_settings;

typedef struct augment_learned {
    int negatives; /* The rows that were added. */
    int positives;
} augment_learned;

typedef struct class_rows {
    size_t count;
    size_t *rows;
    double *means;
    prad_matrix centred; /* A line for each column. */
    double *normals;
} class_rows;

typedef struct augmenting {
    const prad_matrix_kernels *kernels;
    prad_random random;
    class_rows classes[2];
    size_t *copies; /* Of each row. */
    size_t count;   /* The rows afterwards. */
    size_t *source;
    bool *synthetic;
    double *values;
} augmenting;

static prad_status gather(prad_arena *arena, const prad_training *training, bool positive,
                          class_rows *own) {
    double *values = NULL;
    PRAD_NEW(arena, values, training->rows);
    PRAD_NEW(arena, own->rows, training->rows);
    PRAD_NEW(arena, own->means, training->columns);
    for (size_t row = 0; row < training->rows; row++) {
        own->rows[own->count] = row;
        own->count += training->positive[row] == positive;
    }
    own->centred = prad_matrix_new(arena, training->columns, own->count);
    PRAD_NEW(arena, own->normals, own->centred.length);
    PRAD_TRY(prad_arena_status(arena));
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, values);
        for (size_t index = 0; index < own->count; index++) {
            own->means[column] += values[own->rows[index]] / (double)own->count;
        }
        for (size_t index = 0; index < own->count; index++) {
            prad_matrix_line(&own->centred, column)[index] =
                values[own->rows[index]] - own->means[column];
        }
    }
    return PRAD_OK;
}

/* A normal mixture of the class's centred rows has their covariance, whatever its rank. */
static void smooth(augmenting *job, const class_rows *own, size_t place) {
    const double columns = (double)own->centred.count;
    const double width = pow(4 / ((columns + 2) * (double)own->count), 1 / (columns + 4));
    for (size_t index = 0; index < own->count; index++) {
        own->normals[index] = prad_random_normal(&job->random) / sqrt((double)own->count);
    }
    for (size_t column = 0; column < own->centred.count; column++) {
        const double noise = job->kernels->dot(prad_matrix_line(&own->centred, column),
                                               own->normals, own->centred.length);
        double *value = &job->values[column * job->count + place];
        *value = own->means[column] +
                 (*value - own->means[column] + width * noise) / sqrt(1 + width * width);
    }
}

/* A copy follows its source and has the same patient, so grouped inner folds keep them together. */
static prad_status add_rows(prad_arena *arena, augmenting *job, prad_training *training) {
    PRAD_NEW(arena, job->source, job->count);
    PRAD_NEW(arena, job->synthetic, job->count);
    PRAD_NEW(arena, job->values, job->count * training->columns);
    for (size_t row = 0, place = 0; row < training->rows; row++) {
        for (size_t copy = 0; copy <= job->copies[row]; copy++, place++) {
            job->source[place] = row;
            job->synthetic[place] = copy > 0 || (training->synthetic && training->synthetic[row]);
        }
    }
    PRAD_TRY(prad_training_keep_rows(arena, training, job->source, job->count));
    for (size_t column = 0; column < training->columns; column++) {
        prad_training_copy_column(training, column, job->values + column * job->count);
    }
    for (size_t place = 1; place < job->count; place++) {
        if (job->source[place] == job->source[place - 1]) {
            smooth(job, &job->classes[training->positive[place]], place);
        }
    }
    for (size_t index = 0; index < job->count * training->columns; index++) {
        training->largest = fmax(training->largest, fabs(job->values[index]));
    }
    prad_training_use_values(training, job->values);
    training->synthetic = job->synthetic;
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const int per_class = ((const augment_settings *)fitted->settings)->per_class;
    if (per_class == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_linear_check_size(training, "augment", error));
    PRAD_SCRATCH(scratch);
    augmenting job = {.kernels = prad_matrix_kernels_for(context->runtime->isa),
                      .random = prad_random_stream(context->seed, "augment", 0)};
    PRAD_NEW(&scratch, job.copies, training->rows);
    PRAD_TRY(gather(&scratch, training, false, &job.classes[false]));
    PRAD_TRY(gather(&scratch, training, true, &job.classes[true]));
    const size_t size = (size_t)fmax(
        per_class, fmax((double)job.classes[false].count, (double)job.classes[true].count));
    for (const class_rows *own = job.classes; own < job.classes + 2; own++) {
        for (size_t added = own->count; added < size; added++) {
            job.copies[own->rows[prad_random_below(&job.random, own->count)]]++;
        }
    }
    job.count = 2 * size;
    *(augment_learned *)fitted->learned = (augment_learned){(int)(size - job.classes[false].count),
                                                            (int)(size - job.classes[true].count)};
    return add_rows(arena, &job, training);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const augment_learned *added = learned;
    return ((const augment_settings *)settings)->per_class == 0
               ? "No rows are added."
               : prad_arena_format(arena,
                                   "Each class is filled up with smoothed copies of its training "
                                   "rows, which keep its mean and covariance: %d negative and %d "
                                   "positive copies.",
                                   added->negatives, added->positives);
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(augment_settings, per_class, INTEGER), .fallback = "100", .minimum = 0,
     .maximum = 100000,
     .help = "Each class is filled up to this or to the larger class. 0 adds nothing."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(augment_learned, negatives, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(augment_learned, positives, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_augment_step = {
    .component = {.name = "augment",
                  .help = "Fills each class up with smoothed copies of its training rows.",
                  .settings = settings_table,
                  .size = sizeof(augment_settings)},
    .learned = {.name = "augment", .settings = learned_table, .size = sizeof(augment_learned)},
    .refuses_gaps = true,
    .fit = fit,
    .describe = describe,
};
