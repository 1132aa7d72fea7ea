/* What the predictors of a run made of the rows of a table, and the Grade Group that they give. */
#ifndef PRAD_WORKFLOW_MODEL_VERDICTS_H
#define PRAD_WORKFLOW_MODEL_VERDICTS_H

#include "workflow/model/scope.h"

/* Of one task. Each list has an item per row of the table, NaN for a row that it did not score. */
typedef struct prad_verdict {
    prad_scope scope;
    prad_classes classes; /* Zeroed if the rows have no labels. */
    double *scores;
    double *margins; /* How clearly a row is positive. NULL without a threshold. */
    double *calls;   /* The share of the models that held the row out and called it positive. */
    double *probabilities; /* NULL if the learner is not calibrated. */
} prad_verdict;

typedef PRAD_LIST_OF(prad_verdict) prad_verdicts;

/* Whether a task's grades hold no other task's of its group, so that it has a say in grading. */
bool prad_verdict_grades(const prad_verdicts *verdicts, const prad_verdict *verdict);

/* The task with the widest margin for the row among those with a say; the first of equals. NULL
 * unless they are two or more, and all gave it one. */
const prad_verdict *prad_verdicts_choose(const prad_verdicts *verdicts, size_t row);

/* A set of several grades is called by its lowest. */
int prad_lowest_grade(const prad_integers *grades);

/* The columns of predictions.csv that follow the identity, from `label` on. `*is_scored` says of
 * each row whether any task scored it. */
prad_status prad_verdicts_tabulate(prad_arena *arena, const prad_verdicts *verdicts, size_t rows,
                                   prad_table *columns, bool **is_scored);

#endif
