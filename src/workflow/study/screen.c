/* Looking over the features before any model is fitted. */
#include "workflow/study/study.h"

#include "workflow/table/feature_columns.h"

#include <math.h>

enum {
    FEW_VALUES = 10,
    COLUMNS_NAMED = 3
};

/* The number of distinct values if they are few and each goes with one class; otherwise 0. */
static size_t values_that_fix_label(const prad_dataset *dataset, const double *column,
                                    bool with_missing, size_t class_counts[2]) {
    double values[FEW_VALUES];
    bool classes[FEW_VALUES];
    size_t count = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        if (isnan(column[row]) && !with_missing) {
            continue;
        }
        const double value = isnan(column[row]) ? INFINITY : column[row];
        size_t known = 0;
        while (known < count && values[known] != value) {
            known++;
        }
        if (known == count && count < FEW_VALUES) {
            values[count] = value;
            classes[count++] = dataset->positive[row];
        }
        if (known == count || classes[known] != dataset->positive[row]) {
            return 0;
        }
        class_counts[dataset->positive[row]]++;
    }
    return count;
}

static double log_binomial(size_t first, size_t second) {
    double sum = 0;
    for (size_t term = 1; term <= first; term++) {
        sum += log((double)(second + term) / (double)term);
    }
    return sum;
}

/* In a small table an honest column can fix the label by luck. At most 2^values of all the ways to
 * label the rows are fixed by it, and that chance must be small over all the columns. */
static bool is_label_in_disguise(const prad_dataset *dataset, const double *column) {
    /* A missing cell can be a value too: a grade is often blank just where there is no cancer. */
    for (int with_missing = 0; with_missing < 2; with_missing++) {
        size_t counts[2] = {0, 0};
        const size_t values = values_that_fix_label(dataset, column, with_missing, counts);
        if (values > 0 && (double)values * log(2) - log_binomial(counts[0], counts[1]) +
                                  log((double)dataset->features) <
                              log(0.01)) {
            return true;
        }
    }
    return false;
}

/* A few discordant rows do not make the pathologist's grade a feature of the images. */
static bool is_named_as_grade(const char *name) {
    static const char *names[] = {
        "isup",     "isup[_ ]g*",     "gg",         "ggg",          "gs",
        "gleason*", "grade[_ ]group", "gradegroup", "*[_ ]gleason", "*[_ ]isup"};
    return prad_name_matches(&(prad_texts){PRAD_COUNT_OF(names), names}, name);
}

static prad_status refuse_label_copies(const prad_study *study) {
    const prad_dataset *dataset = &study->dataset;
    const prad_feature_table *table = study->sample.table;
    const size_t first_fact = dataset->features - prad_selection_facts(table, &study->selection);
    for (size_t feature = table->plan != NULL ? first_fact : 0; feature < dataset->features;
         feature++) {
        const char *name = dataset->feature_names[feature];
        if (feature < first_fact && is_named_as_grade(name) &&
            !prad_texts_has(&study->recipe->task.features, name)) {
            return PRAD_FAIL(
                study->job->error, PRAD_ERROR_INPUT,
                "%s: column '%s' is named as a grade, and would give the label away. Leave it out "
                "with --exclude, or name it in --features if it is known before the outcome",
                table->cohort->table.path, name);
        }
        if (is_label_in_disguise(dataset, dataset->values + feature * dataset->rows) &&
            !prad_feature_is_known(name)) {
            return PRAD_FAIL(study->job->error, PRAD_ERROR_INPUT,
                             "%s: column '%s' is the label '%s' in another form: each of its few "
                             "values goes with one class. Leave it out %s",
                             table->cohort->table.path, name, study->sample.classes->column->name,
                             feature < first_fact ? "with --exclude"
                                                  : "of task.covariates or task.zone_input");
        }
    }
    return PRAD_OK;
}

typedef enum column_flaw {
    FLAW_EMPTY,
    FLAW_CONSTANT,
    FLAW_GAPS,
    FLAW_NONE,
} column_flaw;

static column_flaw flaw_of(const double *column, size_t rows) {
    size_t given = 0;
    double first = NAN;
    bool varies = false;
    for (size_t row = 0; row < rows; row++) {
        if (!isnan(column[row])) {
            first = given++ == 0 ? column[row] : first;
            varies |= column[row] != first;
        }
    }
    return given == 0 ? FLAW_EMPTY : !varies ? FLAW_CONSTANT : given < rows ? FLAW_GAPS : FLAW_NONE;
}

prad_status prad_study_screen_features(prad_study *study) {
    static const char *const descriptions[] = {
        [FLAW_EMPTY] = "Features with no finite value, which get no weight",
        [FLAW_CONSTANT] = "Constant features, which get no weight",
        [FLAW_GAPS] = "Features with empty or infinite values, which are imputed inside each fold"};
    const prad_dataset *dataset = &study->dataset;
    PRAD_TRY(refuse_label_copies(study));
    PRAD_SCRATCH(scratch);
    prad_texts flawed[FLAW_NONE] = {0};
    for (size_t feature = 0; feature < dataset->features; feature++) {
        const column_flaw flaw = flaw_of(dataset->values + feature * dataset->rows, dataset->rows);
        if (flaw != FLAW_NONE) {
            PRAD_TRY(prad_texts_add(&scratch, &flawed[flaw], dataset->feature_names[feature]));
        }
    }
    for (column_flaw flaw = 0; flaw < FLAW_NONE; flaw++) {
        if (flawed[flaw].count > 0) {
            PRAD_TRY(PRAD_TELL(study->job, NOTE, "%s: %s", descriptions[flaw],
                               prad_texts_join(&scratch, &flawed[flaw], COLUMNS_NAMED)));
        }
    }
    return PRAD_OK;
}
