/* Keeps the features whose distribution has much the same shape in every patient: Cronbach's alpha
 * of a table with a row per percentile and a column per patient. */
#include "learn/patient_table.h"

#include <math.h>

enum {
    PERCENTILES = 19
};

typedef struct icc_settings {
    double above;
} icc_settings;

typedef struct icc_learned {
    int offered;
    int kept;
} icc_learned;

/* Sums over the patients who have values. */
typedef struct profile {
    double patients;
    double squares;         /* Of their percentiles' distances from their own mean. */
    double at[PERCENTILES]; /* Of those distances. */
} profile;

static double sum_of_squares(const double at[PERCENTILES]) {
    double squares = 0;
    for (size_t index = 0; index < PERCENTILES; index++) {
        squares += at[index] * at[index];
    }
    return squares;
}

static prad_status profile_of(const prad_weighted_rows *rows, profile *own) {
    double shares[PERCENTILES];
    double values[PERCENTILES];
    for (size_t index = 0; index < PERCENTILES; index++) {
        shares[index] = (double)(index + 1) / (PERCENTILES + 1);
    }
    PRAD_TRY(prad_weighted_quantiles(rows, shares, PERCENTILES, values));
    if (isnan(values[0])) {
        return PRAD_OK;
    }
    /* Measured from the first, equal percentiles have no variance at all. */
    double mean = 0;
    for (size_t index = 0; index < PERCENTILES; index++) {
        mean += (values[index] - values[0]) / PERCENTILES;
    }
    for (size_t index = 0; index < PERCENTILES; index++) {
        own->at[index] = values[index] - values[0] - mean;
    }
    own->patients = 1;
    own->squares = sum_of_squares(own->at);
    return PRAD_OK;
}

static profile joined(profile first, const profile *second) {
    first.patients += second->patients;
    first.squares += second->squares;
    for (size_t index = 0; index < PERCENTILES; index++) {
        first.at[index] += second->at[index];
    }
    return first;
}

/* NaN for a constant feature, or for one patient. */
static double alpha_of(profile sums) {
    return sums.patients < 2
               ? NAN
               : sums.patients / (sums.patients - 1) * (1 - sums.squares / sum_of_squares(sums.at));
}

/* Those before a patient join those after, so not even rounding carries a held-out value. */
static prad_status measure_alphas(const prad_weighted_rows *column, const prad_units *patients,
                                  double *alphas) {
    PRAD_SCRATCH(scratch);
    profile *own = NULL;
    profile *from = NULL;
    PRAD_NEW(&scratch, own, patients->count);
    PRAD_NEW(&scratch, from, patients->count + 1);
    for (size_t patient = patients->count; patient-- > 0;) {
        const prad_weighted_rows rows = prad_weighted_part(column, patients->first_row[patient],
                                                           patients->first_row[patient + 1]);
        PRAD_TRY(profile_of(&rows, &own[patient]));
        from[patient] = joined(own[patient], &from[patient + 1]);
    }
    profile before = {0};
    for (size_t patient = 0; patient < patients->count; patient++) {
        alphas[patient] = alpha_of(joined(before, &from[patient + 1]));
        before = joined(before, &own[patient]);
    }
    alphas[patients->count] = alpha_of(before);
    return PRAD_OK;
}

static prad_status prepare(prad_arena *arena, const prad_runtime *runtime, const void *settings,
                           const prad_training *whole, const void **prepared) {
    (void)settings;
    const prad_patient_table *table = NULL;
    PRAD_TRY(prad_patient_table_make(arena, runtime, whole, measure_alphas, &table));
    *prepared = table;
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    const double above = ((const icc_settings *)fitted->settings)->above;
    double *alphas = NULL;
    size_t *kept = NULL;
    PRAD_TRY(
        prad_patient_figures(arena, context, context->prepared, training, measure_alphas, &alphas));
    PRAD_NEW(arena, kept, training->columns);
    size_t count = 0;
    for (size_t column = 0; column < training->columns; column++) {
        kept[count] = column;
        count += alphas[column] > above;
    }
    if (count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "no feature has an ICC above %g across the training patients. Add "
                         "patients, or lower pipeline.percentile_icc.above",
                         above);
    }
    *(icc_learned *)fitted->learned = (icc_learned){(int)training->columns, (int)count};
    fitted->kept = kept;
    fitted->kept_count = count;
    return prad_training_keep(arena, training, kept, count);
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    const icc_learned *counts = learned;
    return prad_arena_format(arena,
                             "Features are kept if the ICC (Cronbach's alpha) of the training "
                             "patients' percentiles 5, 10, …, 95 is above %g: %d of %d pass.",
                             ((const icc_settings *)settings)->above, counts->kept,
                             counts->offered);
}

static const prad_setting settings_table[] = {
    {PRAD_FIELD(icc_settings, above, NUMBER), .fallback = "0.9", .minimum = -1, .maximum = 1,
     .help = "A feature is kept if its alpha is above this."},
    {0},
};

static const prad_setting learned_table[] = {
    {PRAD_FIELD(icc_learned, offered, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(icc_learned, kept, INTEGER), .maximum = INT32_MAX},
    {0},
};

const prad_step prad_percentile_icc_step = {
    .component = {.name = "percentile_icc",
                  .help = "Keeps the features whose voxels are spread alike in every patient.",
                  .settings = settings_table,
                  .size = sizeof(icc_settings)},
    .learned = {.name = "percentile_icc", .settings = learned_table, .size = sizeof(icc_learned)},
    .takes_weights = true,
    .prepare = prepare,
    .fit = fit,
    .describe = describe,
};
