#include "workflow/study/sample.h"

#include "base/name_index.h"
#include "base/sort.h"
#include "workflow/repeatability/rows.h"
#include "workflow/table/feature_columns.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* More prefixes than this are parts of feature names, not images. */
enum {
    MOST_IMAGE_PREFIXES = 16
};

static bool is_fact(const prad_feature_table *table, size_t feature) {
    return feature + table->facts >= table->names.count;
}

prad_status prad_select_features(prad_arena *arena, const prad_feature_table *table,
                                 const prad_texts *images, const prad_texts *patterns,
                                 prad_selection *selection) {
    selection->count = 0;
    PRAD_NEW(arena, selection->items, table->names.count);
    for (size_t feature = 0; feature < table->names.count; feature++) {
        const char *name = table->names.items[feature];
        bool chosen = images == NULL || images->count == 0 || is_fact(table, feature);
        for (size_t index = 0; !chosen && index < images->count; index++) {
            chosen = prad_feature_is_of_image(name, images->items[index]);
        }
        if (chosen &&
            (patterns == NULL || patterns->count == 0 || prad_name_matches(patterns, name))) {
            selection->items[selection->count++] = feature;
        }
    }
    return PRAD_OK;
}

size_t prad_selection_facts(const prad_feature_table *table, const prad_selection *selection) {
    size_t facts = 0;
    for (size_t index = 0; index < selection->count; index++) {
        facts += is_fact(table, selection->items[index]);
    }
    return facts;
}

prad_status prad_select_named(prad_arena *arena, const prad_feature_table *table,
                              const prad_texts *names, prad_selection *selection,
                              const char **missing) {
    PRAD_SCRATCH(scratch);
    prad_name_index index;
    PRAD_TRY(prad_name_index_create(&scratch, &table->names, &index));
    PRAD_NEW(arena, selection->items, names->count);
    *missing = NULL;
    for (selection->count = 0; selection->count < names->count; selection->count++) {
        const char *name = names->items[selection->count];
        selection->items[selection->count] = prad_name_index_find(&index, name);
        if (selection->items[selection->count] == table->names.count) {
            *missing = name;
            break;
        }
    }
    return PRAD_OK;
}

/* 0 if the name has no image's prefix. */
static size_t prefix_length(const prad_feature_table *table, const char *name) {
    size_t longest = 0;
    if (table->extraction == NULL) {
        const char *dash = strchr(name, '-');
        /* These are PyRadiomics' filters. */
        const bool is_filter = prad_feature_is_of_image(name, "wavelet") ||
                               prad_feature_is_of_image(name, "log") ||
                               prad_feature_is_of_image(name, "lbp");
        return dash != NULL && isalpha((unsigned char)*name) && !is_filter ? (size_t)(dash - name)
                                                                           : 0;
    }
    for (size_t index = 0; index < table->extraction->images.count; index++) {
        const char *image = table->extraction->images.items[index].name;
        if (prad_feature_is_of_image(name, image) && strlen(image) > longest) {
            longest = strlen(image);
        }
    }
    return longest;
}

static bool is_prefix(const char *image, const char *name, size_t length) {
    return strlen(image) == length && strncmp(image, name, length) == 0;
}

prad_status prad_selection_images(prad_arena *arena, const prad_feature_table *table,
                                  const prad_selection *selection, prad_texts *images) {
    *images = (prad_texts){0};
    const size_t count = selection->count - prad_selection_facts(table, selection);
    for (size_t index = 0; index < count; index++) {
        const char *name = table->names.items[selection->items[index]];
        const size_t length = prefix_length(table, name);
        if (table->extraction == NULL && (length == 0 || images->count > MOST_IMAGE_PREFIXES)) {
            *images = (prad_texts){0};
            return PRAD_OK;
        }
        bool is_new = length > 0;
        for (size_t known = 0; known < images->count && is_new; known++) {
            is_new = !is_prefix(images->items[known], name, length);
        }
        if (is_new) {
            PRAD_TRY(prad_texts_add(arena, images, prad_arena_copy_text(arena, name, length)));
        }
    }
    return PRAD_OK;
}

prad_status prad_refuse_absent_images(prad_job *job, const prad_feature_table *table,
                                      const prad_texts *images) {
    PRAD_SCRATCH(scratch);
    for (size_t index = 0; index < images->count; index++) {
        prad_selection selection;
        PRAD_TRY(prad_select_features(&scratch, table, &(prad_texts){1, &images->items[index]},
                                      NULL, &selection));
        if (selection.count == table->facts) {
            prad_texts known;
            PRAD_TRY(prad_select_features(&scratch, table, NULL, NULL, &selection));
            PRAD_TRY(prad_selection_images(&scratch, table, &selection, &known));
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                             "%s: no feature starts with '%s-'. Leave --images out%s%s",
                             table->cohort->table.path, images->items[index],
                             known.count > 0 ? ", or choose from " : "",
                             prad_texts_join(&scratch, &known, known.count));
        }
    }
    return PRAD_OK;
}

static double value_or_missing(double value) {
    return isfinite(value) ? value : NAN;
}

bool prad_row_has_features(const prad_feature_table *table, const prad_selection *selection,
                           size_t row) {
    bool has_measures = false;
    for (size_t index = 0; index < selection->count; index++) {
        const bool is_measure = !is_fact(table, selection->items[index]);
        if (is_measure && isfinite(table->values[selection->items[index]][row])) {
            return true;
        }
        has_measures |= is_measure;
    }
    return !has_measures;
}

const char *prad_sample_cause_of_exclusion(const prad_sample *sample,
                                           const prad_selection *selection, size_t row) {
    const prad_class class = sample->classes->of_row[row];
    return sample->table->failures[row] != NULL ? sample->table->failures[row]
           : class == PRAD_CLASS_UNLABELLED     ? "It has no label"
           : class == PRAD_CLASS_LEFT_OUT       ? "Its grade is in neither class"
           : class == PRAD_CLASS_ELSEWHERE      ? "Its zone has no model"
           : class == PRAD_CLASS_TRAINED_ON     ? "The model was trained on its patient"
           : prad_row_has_features(sample->table, selection, row)
               ? NULL
               : "None of its features is defined";
}

static const char *patient_of(const prad_feature_table *table, size_t row) {
    return table->linked_patients != NULL ? table->linked_patients[row]
                                          : prad_cell(table->cohort->patient, row);
}

/* Rows that nothing names apart are ordered by their values. */
static int compare_rows(const void *shared, size_t first, size_t second) {
    const prad_sample *sample = shared;
    const prad_feature_table *table = sample->table;
    int order = strcmp(patient_of(table, first), patient_of(table, second));
    order = order != 0 ? order : prad_cohort_compare_rows(table->cohort, first, second);
    for (size_t feature = 0; feature < table->names.count && order == 0; feature++) {
        const double one = table->values[feature][first];
        const double other = table->values[feature][second];
        order = isnan(one) || isnan(other) ? !isnan(one) - !isnan(other) : PRAD_COMPARE(one, other);
    }
    return order != 0 ? order
                      : (int)sample->classes->of_row[first] - (int)sample->classes->of_row[second];
}

static prad_status number_sites(prad_arena *arena, prad_sample *sample) {
    const prad_column *column = prad_cohort_column(sample->table->cohort, "site");
    prad_dataset *labels = &sample->labels;
    prad_texts names = {0};
    size_t *site = NULL;
    PRAD_NEW(arena, site, labels->rows);
    for (size_t index = 0; index < labels->rows; index++) {
        const char *name = prad_cell_if_given(column, sample->rows[index]);
        site[index] = prad_texts_find(&names, name);
        if (site[index] == names.count) {
            PRAD_TRY(prad_texts_add(arena, &names, name));
        }
    }
    labels->site = site;
    if (names.count > 1 || (names.count == 1 && *names.items[0] != '\0')) {
        labels->site_names = names.items;
    }
    labels->sites = names.count > 0 ? names.count : 1;
    return PRAD_OK;
}

static prad_status copy_grades(prad_arena *arena, prad_sample *sample) {
    double *grade = NULL;
    PRAD_NEW(arena, grade, sample->labels.rows);
    for (size_t index = 0; index < sample->labels.rows; index++) {
        grade[index] = sample->classes->grades[sample->rows[index]];
    }
    sample->labels.grade = grade;
    return PRAD_OK;
}

static prad_status describe_rows(prad_arena *arena, prad_sample *sample) {
    const prad_column *column = sample->table->cohort->patient;
    prad_dataset *labels = &sample->labels;
    bool *positive = NULL;
    size_t *patient = NULL;
    PRAD_NEW(arena, positive, labels->rows);
    PRAD_NEW(arena, patient, labels->rows);
    for (size_t index = 0; index < labels->rows; index++) {
        const size_t row = sample->rows[index];
        positive[index] = sample->classes->of_row[row] == PRAD_CLASS_POSITIVE;
        labels->patients += index == 0 || column == NULL ||
                            strcmp(patient_of(sample->table, row),
                                   patient_of(sample->table, sample->rows[index - 1])) != 0;
        patient[index] = labels->patients - 1;
    }
    labels->positive = positive;
    labels->patient = patient;
    if (sample->table->cohort->scan != NULL) {
        PRAD_TRY(prad_number_repeats(arena, sample->table->cohort, sample->rows, labels));
    }
    if (sample->classes->grades != NULL) {
        PRAD_TRY(copy_grades(arena, sample));
    }
    return number_sites(arena, sample);
}

prad_status prad_sample_create(prad_arena *arena, const prad_feature_table *table,
                               const prad_classes *classes, const prad_selection *selection,
                               prad_sample *sample) {
    const size_t rows = table->cohort->table.row_count;
    *sample = (prad_sample){.table = table, .classes = classes};
    PRAD_TRY(prad_sort_positions(arena, rows, compare_rows, sample, &sample->rows));
    PRAD_NEW(arena, sample->exclusions.items, rows);
    for (size_t position = 0; position < rows; position++) {
        if (prad_sample_cause_of_exclusion(sample, selection, sample->rows[position]) == NULL) {
            sample->rows[sample->labels.rows++] = sample->rows[position];
        }
        const char *cause = prad_sample_cause_of_exclusion(sample, selection, position);
        if (cause != NULL) {
            sample->exclusions.items[sample->exclusions.count++] =
                (prad_row_remark){prad_cohort_row_name(arena, table->cohort, position), cause};
        }
    }
    return describe_rows(arena, sample);
}

/* Numbers the images as prad_selection_images lists them. */
static prad_status number_images(prad_arena *arena, const prad_feature_table *table,
                                 const prad_selection *selection, prad_dataset *dataset) {
    PRAD_SCRATCH(scratch);
    prad_texts images;
    size_t *image = NULL;
    PRAD_TRY(prad_selection_images(&scratch, table, selection, &images));
    if (images.count < 2) {
        return PRAD_OK;
    }
    PRAD_NEW(arena, image, selection->count);
    for (size_t index = 0; index < selection->count; index++) {
        const char *name = dataset->feature_names[index];
        const size_t length = prefix_length(table, name);
        for (size_t known = 0; known < images.count; known++) {
            image[index] = is_prefix(images.items[known], name, length) ? known : image[index];
        }
    }
    dataset->image = image;
    return PRAD_OK;
}

static prad_status mark_facts(prad_arena *arena, const prad_feature_table *table,
                              const prad_selection *selection, prad_dataset *dataset) {
    bool *is_covariate = NULL;
    PRAD_NEW(arena, is_covariate, selection->count);
    for (size_t index = 0; index < selection->count; index++) {
        is_covariate[index] = is_fact(table, selection->items[index]);
        dataset->is_covariate = is_covariate[index] ? is_covariate : dataset->is_covariate;
    }
    return PRAD_OK;
}

static void take_rows(const prad_sample *sample, const double *column, double *values) {
    for (size_t row = 0; row < sample->labels.rows; row++) {
        values[row] = value_or_missing(column[sample->rows[row]]);
    }
}

/* True if the table's own memory is what copy_values would make. */
static bool is_laid_out(const prad_sample *sample, const prad_selection *selection) {
    const prad_feature_table *table = sample->table;
    const size_t rows = sample->labels.rows;
    bool fits = selection->count > 0 && rows == table->cohort->table.row_count;
    for (size_t row = 0; fits && row < rows; row++) {
        fits = sample->rows[row] == row;
    }
    for (size_t index = 0; fits && index < selection->count; index++) {
        const double *column = table->values[selection->items[index]];
        fits = index == 0 || column == table->values[selection->items[index - 1]] + rows;
        for (size_t row = 0; fits && row < rows; row++) {
            /* Digests see a NaN's sign. */
            fits = isfinite(column[row]) || (isnan(column[row]) && !signbit(column[row]));
        }
    }
    return fits && table->copy_count == 0;
}

static prad_status copy_values(prad_arena *arena, const prad_sample *sample,
                               const prad_selection *selection, prad_dataset *dataset) {
    const prad_feature_table *table = sample->table;
    const size_t rows = sample->labels.rows;
    double *values = NULL;
    double *copies = NULL;
    PRAD_NEW_UNSET(arena, values, selection->count * rows);
    PRAD_NEW_UNSET(arena, copies, selection->count * table->copy_count * rows);
    for (size_t index = 0; index < selection->count; index++) {
        const double *column = table->values[selection->items[index]];
        take_rows(sample, column, values + index * rows);
        for (size_t copy = 0; copy < table->copy_count; copy++) {
            take_rows(sample, column + (copy + 1) * table->cohort->table.row_count,
                      copies + (index * table->copy_count + copy) * rows);
        }
    }
    dataset->values = values;
    dataset->copies = copies;
    return PRAD_OK;
}

prad_status prad_sample_dataset(prad_arena *arena, const prad_sample *sample,
                                const prad_selection *selection, prad_dataset *dataset) {
    const prad_feature_table *table = sample->table;
    const char **names = NULL;
    PRAD_NEW(arena, names, selection->count);
    for (size_t index = 0; index < selection->count; index++) {
        names[index] = table->names.items[selection->items[index]];
    }
    *dataset = sample->labels;
    dataset->features = selection->count;
    PRAD_TRY(mark_facts(arena, table, selection, dataset));
    if (sample->lesions != NULL) {
        prad_dataset *lesions = NULL;
        PRAD_NEW(arena, lesions, 1);
        PRAD_TRY(prad_sample_dataset(arena, sample->lesions, selection, lesions));
        dataset->lesions = lesions;
    }
    dataset->feature_names = names;
    dataset->copy_count = table->copy_count;
    if (is_laid_out(sample, selection)) {
        dataset->values = dataset->copies = table->values[selection->items[0]];
    } else {
        PRAD_TRY(copy_values(arena, sample, selection, dataset));
    }
    return number_images(arena, table, selection, dataset);
}
