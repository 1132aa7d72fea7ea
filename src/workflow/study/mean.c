/* The mean AUC of several tasks. Its interval is that of a sum of correlated errors: on each side,
 * every task's own reach stands for its spread (Zou and Donner 2008). */
#include "workflow/analyses/analysis.h"

#include <math.h>

/* Sets, for each patient of the whole run, how far they pull one task's AUC. */
static void spread_influences(const prad_study *study, const prad_evaluation *evaluation,
                              const size_t *patient_of_row, double *pulls) {
    const prad_sample *sample = &study->sample;
    const prad_numbers *influences = &evaluation->errors.influences;
    for (size_t row = 0; influences->count == sample->labels.patients && row < sample->labels.rows;
         row++) {
        pulls[patient_of_row[sample->rows[row]]] = influences->items[sample->labels.patient[row]];
    }
}

/* Errors are never taken to cancel, and those that show no spread are taken to go together. */
static double correlation_of(const double *one, const double *other, size_t patients) {
    double products = 0;
    double one_squares = 0;
    double other_squares = 0;
    for (size_t patient = 0; patient < patients; patient++) {
        products += one[patient] * other[patient];
        one_squares += one[patient] * one[patient];
        other_squares += other[patient] * other[patient];
    }
    const double scale = sqrt(one_squares * other_squares);
    return scale > 0 ? fmax(0, products / scale) : 1;
}

static prad_status find_pulls(prad_arena *arena, const prad_findings *findings,
                              const prad_evaluation *evaluations, double **pulls) {
    const prad_sample *whole = findings->sample;
    size_t *patient_of_row = NULL;
    PRAD_NEW(arena, patient_of_row, findings->table->cohort->table.row_count);
    PRAD_NEW(arena, *pulls, findings->studies.count * whole->labels.patients);
    for (size_t row = 0; row < whole->labels.rows; row++) {
        patient_of_row[whole->rows[row]] = whole->labels.patient[row];
    }
    for (size_t task = 0; task < findings->studies.count; task++) {
        spread_influences(&findings->studies.items[task], &evaluations[task], patient_of_row,
                          *pulls + task * whole->labels.patients);
    }
    return PRAD_OK;
}

prad_status prad_findings_mean_estimate(const prad_findings *findings,
                                        const prad_evaluation *evaluations, prad_estimate *mean) {
    const size_t tasks = findings->studies.count;
    const size_t patients = findings->sample->labels.patients;
    if (tasks == 1) {
        *mean = evaluations->estimate;
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    double *pulls = NULL;
    PRAD_TRY(find_pulls(&scratch, findings, evaluations, &pulls));
    double auc = 0;
    double below = 0;
    double above = 0;
    for (size_t first = 0; first < tasks; first++) {
        const prad_estimate *one = &evaluations[first].estimate;
        auc += one->auc / (double)tasks;
        for (size_t second = 0; second < tasks; second++) {
            const prad_estimate *other = &evaluations[second].estimate;
            const double correlation =
                correlation_of(pulls + first * patients, pulls + second * patients, patients);
            below += correlation * (one->auc - one->low) * (other->auc - other->low);
            above += correlation * (one->high - one->auc) * (other->high - other->auc);
        }
    }
    *mean = (prad_estimate){auc, fmax(0, auc - sqrt(below) / (double)tasks),
                            fmin(1, auc + sqrt(above) / (double)tasks)};
    return PRAD_OK;
}
