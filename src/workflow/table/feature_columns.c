#include "workflow/table/feature_columns.h"

#include "features/bank.h"
#include "workflow/cohort/identifiers.h"
#include "workflow/cohort/outcome.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#define PATTERNS(...)                                                                              \
    (&(const prad_texts){PRAD_COUNT_OF(((const char *[]){__VA_ARGS__})),                           \
                         (const char *[]){__VA_ARGS__}})

static bool matches(const prad_texts *patterns, const char *name, int flags) {
    for (size_t index = 0; index < patterns->count; index++) {
        if (strcmp(patterns->items[index], name) == 0 ||
            fnmatch(patterns->items[index], name, flags) == 0) {
            return true;
        }
    }
    return false;
}

bool prad_name_matches(const prad_texts *patterns, const char *name) {
    return matches(patterns, name, FNM_CASEFOLD);
}

static prad_status refuse_idle(const char *option, const prad_texts *patterns,
                               const prad_texts *names, prad_error *error) {
    for (size_t index = 0; index < patterns->count; index++) {
        size_t name = 0;
        while (name < names->count &&
               !prad_name_matches(&(prad_texts){1, &patterns->items[index]}, names->items[name])) {
            name++;
        }
        if (name == names->count) {
            return PRAD_FAIL(
                error, PRAD_ERROR_USAGE, "%s: '%s' matches no column. Did you mean '%s'?", option,
                patterns->items[index], prad_texts_nearest(names, patterns->items[index]));
        }
    }
    return PRAD_OK;
}

prad_status prad_refuse_idle_patterns(const prad_task_recipe *task, const prad_texts *names,
                                      prad_error *error) {
    PRAD_TRY(refuse_idle("--features", &task->features, names, error));
    return refuse_idle("--exclude", &task->exclude, names, error);
}

static bool is_diagnostic(const char *name) {
    return matches(PATTERNS("*diagnostics[_.]*", "general_info_*"), name, FNM_CASEFOLD);
}

/* PyRadiomics names a feature FILTER_CLASS_Name. */
typedef struct pyradiomics_class {
    const char *marker;
    const char *title;
    bool may_start_with_digit;
} pyradiomics_class;

static const pyradiomics_class pyradiomics_classes[] = {
    {"_firstorder_", "First order", true},
    {"_shape_", "Shape", false},
    {"_shape2D_", "Shape", false},
    {"_glcm_", "GLCM", false},
    {"_glrlm_", "GLRLM", false},
    {"_glszm_", "GLSZM", false},
    {"_gldm_", "GLDM", false},
    {"_ngtdm_", "NGTDM", false},
};

/* NULL for any other name. `*length` is that of the text before the class. */
static const pyradiomics_class *class_of(const char *name, size_t *length) {
    for (const char *at = *name != '\0' ? strchr(name + 1, '_') : NULL; at != NULL;
         at = strchr(at + 1, '_')) {
        for (size_t index = 0; index < PRAD_COUNT_OF(pyradiomics_classes); index++) {
            const pyradiomics_class *class = &pyradiomics_classes[index];
            const size_t own = strlen(class->marker);
            if (strncmp(at, class->marker, own) == 0 &&
                (isupper((unsigned char)at[own]) ||
                 (class->may_start_with_digit && isdigit((unsigned char)at[own])))) {
                *length = (size_t)(at - name);
                return class;
            }
        }
    }
    return NULL;
}

size_t prad_pyradiomics_prefix_length(const char *name) {
    size_t length = 0;
    class_of(name, &length);
    return length;
}

static bool is_pyradiomics_feature(const char *name) {
    return prad_pyradiomics_prefix_length(name) > 0 && !is_diagnostic(name);
}

const char *prad_feature_group(const char *name) {
    size_t length = 0;
    const pyradiomics_class *class = class_of(name, &length);
    return class != NULL ? class->title : prad_feature_kind_of(name).family;
}

static bool is_row_index(const prad_table *table, const prad_column *column) {
    if (matches(PATTERNS("", "Unnamed: *", "index", "level_0", "row", "[#]", "...[0-9]*"),
                column->name, FNM_CASEFOLD)) {
        return true;
    }
    const double first = column->numbers[0];
    bool counts_up = (first == 0 || first == 1) && table->row_count > 2;
    for (size_t row = 1; row < table->row_count && counts_up; row++) {
        counts_up = column->numbers[row] == first + (double)row;
    }
    return counts_up;
}

/* Words among numbers are refused later. Only a column with hardly a number is text. */
static bool holds_numbers(const prad_table *table, const prad_column *column) {
    return column->words == 0 || 4 * prad_table_count_numbers(table, column) > column->words;
}

static bool is_feature_by_default(const prad_table *table, size_t index, size_t first_own,
                                  bool has_pyradiomics) {
    const prad_column *column = &table->columns[index];
    if (first_own > 0) {
        return index >= first_own && holds_numbers(table, column);
    }
    if (has_pyradiomics) {
        return is_pyradiomics_feature(column->name);
    }
    return holds_numbers(table, column) && !is_diagnostic(column->name) &&
           !is_row_index(table, column) && !prad_name_is_identifier(column->name);
}

static bool may_be_feature(const prad_role *role, const prad_role *label) {
    return role->kind == PRAD_COLUMN_OTHER && role != label;
}

void prad_feature_columns_by_default(const prad_cohort *cohort, const prad_task_recipe *task,
                                     size_t first_own, bool *is_feature) {
    const prad_table *table = &cohort->table;
    const prad_role *label = prad_label_role(cohort, task);
    bool has_pyradiomics = false;
    for (size_t index = 0; index < table->column_count && !has_pyradiomics; index++) {
        has_pyradiomics = is_pyradiomics_feature(table->columns[index].name);
    }
    for (size_t index = 0; index < table->column_count; index++) {
        is_feature[index] = may_be_feature(&cohort->roles[index], label) &&
                            is_feature_by_default(table, index, first_own, has_pyradiomics);
    }
}

prad_status prad_feature_columns_choose(prad_job *job, const prad_cohort *cohort,
                                        const prad_task_recipe *task, const bool *by_default,
                                        bool *is_feature) {
    const prad_table *table = &cohort->table;
    const prad_role *label = prad_label_role(cohort, task);
    prad_texts headings;
    PRAD_TRY(prad_cohort_headings(job->arena, cohort, &headings));
    PRAD_TRY(prad_refuse_idle_patterns(task, &headings, job->error));
    bool any = false;
    for (size_t index = 0; index < table->column_count; index++) {
        const prad_column *column = &table->columns[index];
        const bool is_named = may_be_feature(&cohort->roles[index], label) &&
                              prad_name_matches(&task->features, column->name) &&
                              holds_numbers(table, column);
        is_feature[index] = (task->features.count > 0 ? is_named : by_default[index]) &&
                            !prad_name_matches(&task->exclude, column->name);
        any |= is_feature[index];
    }
    if (!any) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no column is a feature. Check --features and --exclude, or use "
                         "'prostrad run' for a table of image files",
                         table->path);
    }
    return PRAD_OK;
}
