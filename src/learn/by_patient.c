#include "learn/by_patient.h"

prad_status prad_lesions_of_patients(prad_arena *arena, const prad_dataset *patients,
                                     const prad_dataset **lesions) {
    prad_dataset *labelled = NULL;
    bool *positive = NULL;
    double *grade = NULL;
    PRAD_NEW(arena, labelled, 1);
    *labelled = *patients->lesions;
    PRAD_NEW(arena, positive, labelled->rows);
    PRAD_NEW(arena, grade, labelled->rows);
    for (size_t row = 0; row < labelled->rows; row++) {
        positive[row] = patients->positive[labelled->patient[row]];
        grade[row] = patients->grade != NULL ? patients->grade[labelled->patient[row]] : 0;
    }
    labelled->positive = positive;
    labelled->grade = patients->grade != NULL ? grade : NULL;
    *lesions = labelled;
    return PRAD_OK;
}

prad_status prad_list_lesions(const prad_training *lesions, size_t *list, size_t *count) {
    PRAD_SCRATCH(scratch);
    bool *is_listed = NULL;
    PRAD_NEW(&scratch, is_listed, lesions->dataset->patients);
    for (size_t index = 0; index < *count; index++) {
        is_listed[list[index]] = true;
    }
    *count = 0;
    for (size_t row = 0; row < lesions->rows; row++) {
        if (is_listed[lesions->patient[row]]) {
            list[(*count)++] = row;
        }
    }
    return PRAD_OK;
}

/* Lists the positions of each patient's highest score, and returns their number. `rows` has the row
 * of each score, or is NULL for 0, 1, 2 and so on. */
static size_t find_highest(const size_t *patient, const size_t *rows, const double *scores,
                           size_t count, size_t *highest) {
    size_t kept = 0;
    size_t last = 0;
    for (size_t index = 0; index < count; index++) {
        const size_t own = patient[rows != NULL ? rows[index] : index];
        const bool is_new = kept == 0 || own != last;
        last = own;
        kept += is_new;
        if (is_new || scores[index] > scores[highest[kept - 1]]) {
            highest[kept - 1] = index;
        }
    }
    return kept;
}

prad_status prad_keep_highest_lesions(prad_arena *arena, const prad_training *lesions,
                                      prad_batch *batch, prad_training *held) {
    size_t *patients = NULL;
    size_t *sites = NULL;
    size_t *highest = NULL;
    PRAD_NEW(arena, patients, batch->rows);
    PRAD_NEW(arena, sites, batch->rows);
    PRAD_NEW(arena, highest, batch->rows);
    batch->rows =
        find_highest(lesions->patient, held->stored_row, batch->scores, batch->rows, highest);
    for (size_t index = 0; index < batch->rows; index++) {
        patients[index] = lesions->patient[held->stored_row[highest[index]]];
        sites[index] = held->site[highest[index]];
        batch->scores[index] = batch->scores[highest[index]];
        batch->margins[index] = batch->margins[highest[index]];
    }
    held->rows = batch->rows;
    held->stored_row = patients;
    held->site = sites;
    return PRAD_OK;
}

prad_status prad_training_keep_highest(prad_arena *arena, prad_training *training, double *scores) {
    size_t *highest = NULL;
    PRAD_NEW(arena, highest, training->rows);
    const size_t count = find_highest(training->patient, NULL, scores, training->rows, highest);
    for (size_t index = 0; index < count; index++) {
        scores[index] = scores[highest[index]];
    }
    return prad_training_keep_rows(arena, training, highest, count);
}
