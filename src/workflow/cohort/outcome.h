/* The class of each row, from its label. */
#ifndef PRAD_WORKFLOW_COHORT_OUTCOME_H
#define PRAD_WORKFLOW_COHORT_OUTCOME_H

#include "workflow/cohort/cohort.h"

typedef enum prad_class {
    PRAD_CLASS_UNLABELLED,
    PRAD_CLASS_LEFT_OUT,   /* It has a grade that the task does not compare. */
    PRAD_CLASS_ELSEWHERE,  /* It has a class, in a zone that the task is not for. */
    PRAD_CLASS_TRAINED_ON, /* It has a class, but the saved model learned from its patient. */
    PRAD_CLASS_NEGATIVE,
    PRAD_CLASS_POSITIVE,
    PRAD_CLASS_COUNT,
} prad_class;

static inline bool prad_class_takes_part(prad_class class) {
    return class == PRAD_CLASS_NEGATIVE || class == PRAD_CLASS_POSITIVE;
}

typedef struct prad_classes {
    const prad_column *column; /* NULL when the rows have no labels. */
    prad_class *of_row;
    /* Of each row: its Grade Group, or NaN. NULL unless the column holds grades. */
    double *grades;
    size_t counts[PRAD_CLASS_COUNT];
    const char *positive_name;
    const char *negative_name;
    /* The positive values, as they were given or found. Empty if the recipe's grades decide. */
    prad_texts positive_values;
} prad_classes;

typedef struct prad_value_range {
    double low;
    double high;
} prad_value_range;

/* Reads one positive value, such as 2..5. A number is a range of one, and a word gives NaN. */
prad_value_range prad_value_range_of(const char *text);

typedef struct prad_grade_column {
    const prad_column *column; /* NULL if the table has no grades. */
    bool is_gleason;
} prad_grade_column;

/* Grade Groups go before Gleason scores. */
prad_grade_column prad_grade_column_of(const prad_cohort *cohort);

/* The column that the task predicts, or NULL if the table lacks it. */
const prad_role *prad_label_role(const prad_cohort *cohort, const prad_task_recipe *task);

prad_status prad_classes_find(prad_job *job, const prad_cohort *cohort,
                              const prad_task_recipe *task, prad_classes *classes);

/* Refuses labels of one class only, with the counts. */
prad_status prad_classes_require_both(prad_job *job, const prad_cohort *cohort,
                                      const prad_classes *classes);

#endif
