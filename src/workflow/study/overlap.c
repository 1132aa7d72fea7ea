#include "workflow/study/overlap.h"

#include "base/digest.h"
#include "workflow/model/training_record.h"

#include <math.h>
#include <string.h>

/* Of each row of the table, a digest of the values that the predictor reads. */
static prad_status digest_inputs(prad_arena *arena, const prad_predictor *predictor,
                                 const prad_feature_table *table, uint64_t **digests) {
    const size_t rows = table->cohort->table.row_count;
    prad_selection inputs;
    const char *missing = NULL;
    PRAD_TRY(prad_select_named(arena, table, prad_predictor_inputs(predictor), &inputs, &missing));
    PRAD_NEW(arena, *digests, rows);
    for (size_t input = 0; missing == NULL && input < inputs.count; input++) {
        for (size_t row = 0; row < rows; row++) {
            const double placed[] = {table->values[inputs.items[input]][row], (double)input};
            (*digests)[row] += isnan(placed[0]) ? 0 : prad_digest(placed, sizeof placed);
        }
    }
    return PRAD_OK;
}

/* Two cohorts may well use the same names, or hold a lesion of the same size, but hardly both. */
static uint64_t with_patient(const prad_cohort *cohort, size_t row, uint64_t of_inputs) {
    const char *patient = prad_cell(cohort->patient, row);
    const uint64_t both[] = {of_inputs, prad_digest(patient, strlen(patient))};
    return prad_digest(both, sizeof both);
}

/* Coarse inputs, such as one score from 1 to 5, would pass strangers off as training patients. */
static prad_status tell_rows_apart(const prad_sample *sample, const uint64_t *digests,
                                   bool *are_apart) {
    PRAD_SCRATCH(scratch);
    prad_texts texts = {0};
    prad_name_index sorted;
    for (size_t index = 0; index < sample->labels.rows; index++) {
        PRAD_TRY(prad_training_record_add(&scratch, &texts, digests[sample->rows[index]]));
    }
    PRAD_TRY(prad_name_index_create(&scratch, &texts, &sorted));
    size_t repeats = 0;
    for (size_t index = 0; index < texts.count; index++) {
        repeats += prad_name_index_find(&sorted, texts.items[index]) != index;
    }
    *are_apart = 10 * repeats <= texts.count;
    return PRAD_OK;
}

prad_status prad_overlap_record(const prad_findings *findings, const prad_model *model) {
    PRAD_SCRATCH(scratch);
    prad_texts record = {0};
    for (size_t part = 0; part < findings->studies.count; part++) {
        const prad_study *study = &findings->studies.items[part];
        const prad_sample *sample = study->sample.lesions ? study->sample.lesions : &study->sample;
        uint64_t *digests = NULL;
        bool are_apart = false;
        PRAD_TRY(digest_inputs(&scratch, study->predictor, findings->table, &digests));
        PRAD_TRY(tell_rows_apart(sample, digests, &are_apart));
        for (size_t index = 0; are_apart && index < sample->labels.rows; index++) {
            const size_t row = sample->rows[index];
            PRAD_TRY(prad_training_record_add(
                &scratch, &record, with_patient(findings->table->cohort, row, digests[row])));
        }
    }
    return prad_training_record_write(findings->job, model, &record);
}

/* Marks the recorded rows, and the other rows of their patients. */
static prad_status find_trained(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, bool *is_trained) {
    const prad_cohort *cohort = table->cohort;
    PRAD_SCRATCH(scratch);
    prad_name_index record;
    prad_name_index patients;
    prad_texts names = {0};
    PRAD_TRY(prad_training_record_read(job, model, &record));
    for (size_t part = 0; part < model->parts.count; part++) {
        uint64_t *digests = NULL;
        PRAD_TRY(digest_inputs(&scratch, model->parts.items[part].predictor, table, &digests));
        for (size_t row = 0; row < cohort->table.row_count; row++) {
            /* A row with no values is like any other such. */
            if (digests[row] != 0 &&
                prad_training_record_holds(&record, with_patient(cohort, row, digests[row]))) {
                is_trained[row] = true;
                PRAD_TRY(prad_texts_add(&scratch, &names, prad_cell(cohort->patient, row)));
            }
        }
    }
    PRAD_TRY(prad_name_index_create(&scratch, &names, &patients));
    for (size_t row = 0; cohort->patient != NULL && row < cohort->table.row_count; row++) {
        is_trained[row] =
            prad_name_index_find(&patients, prad_cell(cohort->patient, row)) < names.count;
    }
    return PRAD_OK;
}

static bool takes_part(const prad_verdicts *verdicts, size_t row) {
    bool found = false;
    for (size_t part = 0; part < verdicts->count; part++) {
        found |= prad_class_takes_part(verdicts->items[part].classes.of_row[row]);
    }
    return found;
}

static void leave_out(prad_classes *classes, size_t row) {
    if (classes->grades != NULL) {
        classes->grades[row] = NAN;
    }
    if (prad_class_takes_part(classes->of_row[row])) {
        classes->counts[classes->of_row[row]]--;
        classes->of_row[row] = PRAD_CLASS_TRAINED_ON;
        classes->counts[PRAD_CLASS_TRAINED_ON]++;
    }
}

prad_status prad_overlap_leave_out(prad_job *job, const prad_model *model,
                                   const prad_feature_table *table, const prad_verdicts *verdicts,
                                   bool *is_whole) {
    const size_t rows = table->cohort->table.row_count;
    bool *is_trained = NULL;
    PRAD_NEW(job->arena, is_trained, rows);
    PRAD_TRY(find_trained(job, model, table, is_trained));
    size_t counts[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        counts[is_trained[row]] += table->failures[row] == NULL && takes_part(verdicts, row);
    }
    *is_whole = counts[true] > 0 && counts[false] == 0;
    if (*is_whole || counts[true] == 0) {
        return PRAD_OK;
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t part = 0; is_trained[row] && part < verdicts->count; part++) {
            leave_out(&verdicts->items[part].classes, row);
        }
    }
    return PRAD_TELL(job, NOTE,
                     "The model was trained on the patients of %zu of the %zu labelled rows. They "
                     "have scores, but are left out of the validation",
                     counts[true], counts[true] + counts[false]);
}
