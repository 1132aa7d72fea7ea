/* The second pass: every voxel of one exam at a time, with only the features that the models use.
 */
#include "workflow/detection/study.h"

#include "base/digest.h"
#include "learn/weighted.h"
#include "workflow/detection/candidates.h"

#include <math.h>
#include <string.h>

prad_gland_scores prad_detection_predictors(const prad_detection *study,
                                            const prad_training_set *set, size_t row) {
    prad_gland_scores scores = {0};
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        const prad_patient_models *fits = &set->models[model].fits;
        const size_t patient = study->exams[row].patient;
        scores.predictors[model] = fits->without != NULL ? fits->without[patient] : fits->whole;
        scores.scales[model] = fits->without != NULL ? fits->scales_without[patient] : fits->scale;
    }
    return scores;
}

/* NaN without values, or without both classes in the territory. */
static prad_status auc_in(const prad_gland *gland, prad_territory territory, const double *values,
                          double *auc) {
    PRAD_SCRATCH(scratch);
    double *own = NULL;
    bool *is_cancer = NULL;
    PRAD_NEW_UNSET(&scratch, own, gland->count);
    PRAD_NEW_UNSET(&scratch, is_cancer, gland->count);
    size_t count = 0;
    const bool has_pairs = values != NULL && gland->view.cancer.count > 0;
    for (size_t voxel = 0; has_pairs && voxel < gland->count; voxel++) {
        own[count] = values[voxel];
        is_cancer[count] = gland->is_cancer[voxel];
        count += prad_territory_holds(territory, gland->zone[voxel]);
    }
    return prad_weighted_auc(&(prad_weighted_rows){count, own, NULL, is_cancer}, auc);
}

static prad_status measure_images(prad_arena *scratch, const prad_detection *study,
                                  prad_gland *gland, prad_exam_record *exam) {
    const prad_plan *plan = &study->sets.items->features.plan;
    double *values = NULL;
    PRAD_NEW_UNSET(scratch, values, gland->count);
    PRAD_NEW(gland->visit->kept, exam->image_aucs, plan->extraction.images.count);
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        prad_patch patch;
        PRAD_TRY(prad_gland_image(gland, plan, image, &gland->view.gland.box, &patch));
        for (size_t voxel = 0; voxel < gland->count; voxel++) {
            values[voxel] = patch.values[gland->offset[voxel]];
        }
        for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
            PRAD_TRY(auc_in(gland, territory, values, &exam->image_aucs[image][territory]));
        }
    }
    return PRAD_OK;
}

static prad_status measure_probabilities(prad_arena *scratch, const prad_gland *gland,
                                         const prad_gland_scores *scores, prad_exam_record *exam) {
    double *probabilities = NULL;
    PRAD_TRY(prad_gland_probabilities(scratch, gland, scores, true, &probabilities));
    prad_detection_bin_probabilities(gland, probabilities, exam->bins);
    double *peak = exam->peak_probability;
    peak[PRAD_PERIPHERAL] = peak[PRAD_TRANSITION] = peak[PRAD_WHOLE_GLAND] = NAN;
    size_t unscored = 0;
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        const uint8_t zone = gland->zone[voxel];
        peak[zone] = fmax(peak[zone], probabilities[voxel]);
        unscored += isnan(probabilities[voxel]) &&
                    scores->predictors[prad_model_of_zone(scores, zone)] != NULL;
    }
    peak[PRAD_WHOLE_GLAND] =
        fmax(peak[PRAD_WHOLE_GLAND], fmax(peak[PRAD_PERIPHERAL], peak[PRAD_TRANSITION]));
    return unscored == 0 ? PRAD_OK
                         : PRAD_NOTE(gland->visit->kept, &exam->notes,
                                     "%zu of the gland's %zu voxels lie beyond an image, and have "
                                     "no score. In an AUC they tie with all others",
                                     unscored, gland->count);
}

static prad_status measure_aucs(const prad_detection *study, const prad_gland *gland,
                                const prad_gland_scores *scores, double (*aucs)[PRAD_SCORERS]) {
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        const prad_territory owner = prad_detection_owner(study, territory);
        double *own = aucs[territory];
        PRAD_TRY(auc_in(gland, territory, scores->of_model[owner], &own[PRAD_OWN_MODEL]));
        own[PRAD_GLAND_MODEL] = own[PRAD_OWN_MODEL];
        if (owner != PRAD_WHOLE_GLAND) {
            PRAD_TRY(auc_in(gland, territory, scores->of_model[PRAD_WHOLE_GLAND],
                            &own[PRAD_GLAND_MODEL]));
        }
    }
    return PRAD_OK;
}

static prad_status score_with_set(const prad_detection *study, size_t set, prad_gland *gland) {
    const size_t row = gland->visit->row;
    prad_exam_record *exam = &study->exams[row];
    PRAD_SCRATCH(scratch);
    prad_gland_scores scores = prad_detection_predictors(study, &study->sets.items[set], row);
    PRAD_TRY(prad_gland_score(&scratch, gland, &study->sets.items[set].features, &scores));
    PRAD_TRY(measure_aucs(study, gland, &scores, exam->aucs[set]));
    if (set > 0) {
        return PRAD_OK;
    }
    PRAD_TRY(measure_probabilities(&scratch, gland, &scores, exam));
    if (study->saved == NULL && isnan(exam->peak_probability[PRAD_WHOLE_GLAND])) {
        return prad_detection_match(study, gland, &(prad_hills){0}, NULL);
    }
    return prad_detection_map(&scratch, study, gland, &scores);
}

static prad_status score_gland(prad_arena *scratch, const void *shared, prad_gland *gland) {
    const prad_detection *study = shared;
    prad_exam_record *exam = &study->exams[gland->visit->row];
    PRAD_TRY(study->saved != NULL ? prad_detection_count_voxels(study, gland) : PRAD_OK);
    if (prad_exam_has_cancer(exam)) {
        const prad_volume *image = gland->view.reference;
        const prad_box whole = prad_grid_box(&image->grid);
        exam->digest =
            prad_digest(image->voxels, prad_box_count(&whole) * prad_voxel_size(image->type));
        PRAD_TRY(measure_images(scratch, study, gland, exam));
    }
    PRAD_NEW(gland->visit->kept, exam->aucs, study->sets.count);
    /* The sites' models give only AUCs, and an exam without cancer has none. */
    for (size_t set = 0; set < (prad_exam_has_cancer(exam) ? study->sets.count : 1); set++) {
        PRAD_TRY(score_with_set(study, set, gland));
    }
    return PRAD_OK;
}

typedef struct scoring {
    const prad_detection *study;
    prad_memo memo;
    prad_record before; /* Of one row: what its record held before scoring added to it. */
} scoring;

static prad_status compute_row(void *shared, const prad_row_visit *visit) {
    const prad_detection *study = ((const scoring *)shared)->study;
    return prad_gland_visit(visit, score_gland, study, &study->exams[visit->row].notes,
                            &study->problems[visit->row]);
}

static prad_status add_predictors(prad_record *record, const prad_gland_scores *scores,
                                  prad_error *error) {
    PRAD_RECORD_ADD(record, scores->scales);
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        PRAD_SCRATCH(scratch);
        const prad_predictor *predictor = scores->predictors[model];
        prad_record_add_text(record, prad_territory_names[model]);
        if (predictor != NULL) {
            PRAD_TRY(
                prad_record_add_document(record, prad_predictor_save(&scratch, predictor), error));
        }
    }
    return PRAD_OK;
}

/* An entry stands only while the map that was written with it does. */
static prad_status add_map(const prad_detection *study, size_t row, prad_record *record) {
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    prad_bytes map = {0};
    prad_error unused;
    PRAD_ASSIGN_OR_RETURN(
        path, prad_path_join(&scratch, study->job->options->output, study->exams[row].map_name));
    const prad_status status = prad_file_read(&scratch, path, INT32_MAX, &map, &unused);
    prad_record_add(record, map.data, status == PRAD_OK ? map.size : 0);
    return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
}

static prad_status add_row_causes(void *shared, const prad_row_visit *visit, prad_record *record) {
    const scoring *own = shared;
    const prad_detection *study = own->study;
    prad_record_add(record, own->before.bytes.bytes, own->before.bytes.length);
    if (study->saved != NULL) {
        return add_map(study, visit->row, record);
    }
    for (size_t set = 0; set < study->sets.count; set++) {
        const prad_gland_scores scores =
            prad_detection_predictors(study, &study->sets.items[set], visit->row);
        PRAD_TRY(add_predictors(record, &scores, visit->error));
    }
    return PRAD_OK;
}

static prad_status transfer_candidates(prad_record *record, prad_exam_record *exam) {
    PRAD_RECORD(record, exam->targets);
    PRAD_RECORD(record, exam->candidates.count);
    PRAD_RECORD_ROOM(record, exam->candidates.items, exam->candidates.count);
    for (size_t index = 0; index < exam->candidates.count; index++) {
        prad_candidate *candidate = &exam->candidates.items[index];
        PRAD_RECORD(record, candidate->peak_mm);
        PRAD_RECORD(record, candidate->zone);
        PRAD_RECORD(record, candidate->volume_cm3);
        PRAD_RECORD(record, candidate->peak_probability);
        PRAD_RECORD(record, candidate->cancer_share);
        PRAD_RECORD(record, candidate->overlap);
        PRAD_RECORD(record, candidate->fate);
    }
    return PRAD_OK;
}

static prad_status transfer_row(void *shared, const prad_row_visit *visit, prad_record *record) {
    const prad_detection *study = ((const scoring *)shared)->study;
    const size_t images = study->plan.extraction.images.count;
    prad_exam_record *exam = &study->exams[visit->row];
    PRAD_TRY(prad_record_problems(record, &study->problems[visit->row]));
    if (study->problems[visit->row].count > 0) {
        return PRAD_OK;
    }
    prad_detection_transfer_counts(exam, record);
    if (prad_exam_has_cancer(exam)) {
        PRAD_RECORD(record, exam->digest);
        PRAD_RECORD_ROOM(record, exam->image_aucs, images);
        prad_record_bytes(record, exam->image_aucs, images * sizeof *exam->image_aucs);
    }
    PRAD_RECORD_ROOM(record, exam->aucs, study->sets.count);
    prad_record_bytes(record, exam->aucs, study->sets.count * sizeof *exam->aucs);
    PRAD_RECORD(record, exam->peak_probability);
    PRAD_RECORD(record, exam->bins);
    for (size_t image = 0; image < images; image++) {
        prad_record_correction(record, &study->plan.sources[image], visit->row);
    }
    PRAD_TRY(transfer_candidates(record, exam));
    return prad_record_texts(record, &exam->notes);
}

static prad_status score_row(void *shared, const prad_row_visit *visit) {
    const scoring *work = shared;
    if (work->study->problems[visit->row].count > 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    scoring own = {work->study, work->memo, {.bytes.arena = &scratch}};
    prad_detection_add_count_causes(work->study, visit->row, &own.before);
    PRAD_TRY(prad_record_texts(&own.before, &work->study->exams[visit->row].notes));
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_memo_visit(&work->memo, &own, visit);
}

static prad_status add_set(prad_record *record, const prad_detection *study,
                           const prad_training_set *set) {
    prad_error *error = study->job->error;
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        PRAD_RECORD_ADD(record, set->models[model].threshold);
        PRAD_RECORD_ADD(record, set->models[model].fits.scale);
    }
    if (study->saved != NULL) {
        const prad_gland_scores scores = prad_detection_predictors(study, set, 0);
        PRAD_TRY(add_predictors(record, &scores, error));
    }
    return prad_record_add_document(record,
                                    prad_settings_write(record->bytes.arena,
                                                        &prad_extraction_settings,
                                                        &set->features.plan.extraction),
                                    error);
}

prad_status prad_detection_score(prad_detection *study) {
    static const prad_memo_kind kind = {"voxel scores", compute_row, transfer_row, add_row_causes,
                                        .writes_its_causes = true};
    prad_job *job = study->job;
    PRAD_SCRATCH(scratch);
    prad_record causes = {.bytes.arena = &scratch};
    scoring work = {.study = study};
    PRAD_TRY(prad_record_add_document(
        &causes, prad_settings_write(&scratch, &prad_detection_settings, &study->recipe->detection),
        job->error));
    for (size_t set = 0; set < study->sets.count; set++) {
        PRAD_TRY(add_set(&causes, study, &study->sets.items[set]));
    }
    PRAD_TRY(prad_memo_start(job, &kind, &study->plan, NULL, &causes, &work.memo));
    PRAD_TRY(prad_for_each_row(job, &study->plan, "Scoring every voxel", score_row, &work));
    PRAD_TRY(prad_memo_tell(job, &work.memo, "voxel scores"));
    return prad_tell_failed_rows(job, &study->cohort, study->problems, study->failures);
}
