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

prad_status prad_keep_highest_lesions(prad_arena *arena, const prad_training *lesions,
                                      prad_batch *batch, prad_training *held) {
    size_t *patients = NULL;
    size_t *sites = NULL;
    size_t kept = 0;
    PRAD_NEW(arena, patients, batch->rows);
    PRAD_NEW(arena, sites, batch->rows);
    for (size_t index = 0; index < batch->rows; index++) {
        const size_t patient = lesions->patient[held->stored_row[index]];
        const bool is_new = kept == 0 || patient != patients[kept - 1];
        kept += is_new;
        if (is_new || batch->scores[index] > batch->scores[kept - 1]) {
            patients[kept - 1] = patient;
            sites[kept - 1] = held->site[index];
            batch->scores[kept - 1] = batch->scores[index];
            batch->margins[kept - 1] = batch->margins[index];
        }
    }
    held->rows = batch->rows = kept;
    held->stored_row = patients;
    held->site = sites;
    return PRAD_OK;
}
