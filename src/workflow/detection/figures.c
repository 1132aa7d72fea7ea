/* From the exams' AUCs to the patients', their means, and the entries of results.json. */
#include "workflow/detection/study.h"

#include "stats/mean_auc.h"
#include "workflow/model/training_record.h"
#include "workflow/output/results_file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const char *const prad_territory_titles[PRAD_TERRITORIES] = {"PZ", "TZ", "Whole gland"};

/* Which of an exam's AUCs: a set's model's or, if `image` is not SIZE_MAX, an intensity's. */
typedef struct auc_source {
    prad_territory territory;
    size_t set;
    prad_scorer scorer;
    size_t image;
} auc_source;

static prad_status gather(const prad_detection *study, auc_source source, size_t site,
                          double **aucs) {
    PRAD_SCRATCH(scratch);
    double *exams = NULL;
    PRAD_NEW(&scratch, exams, study->patients);
    PRAD_NEW(study->job->arena, *aucs, study->patients);
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        if (!prad_exam_is_at(study, *row, site) || !prad_exam_has_cancer(exam)) {
            continue;
        }
        const double auc = source.image != SIZE_MAX
                               ? exam->image_aucs[source.image][source.territory]
                               : exam->aucs[source.set][source.territory][source.scorer];
        (*aucs)[exam->patient] += isnan(auc) ? 0 : auc;
        exams[exam->patient] += !isnan(auc);
    }
    for (size_t patient = 0; patient < study->patients; patient++) {
        (*aucs)[patient] = exams[patient] > 0 ? (*aucs)[patient] / exams[patient] : NAN;
    }
    return PRAD_OK;
}

prad_status prad_detection_aucs(const prad_detection *study, size_t set, prad_territory territory,
                                prad_scorer scorer, size_t site, double **aucs) {
    return gather(study, (auc_source){territory, set, scorer, SIZE_MAX}, site, aucs);
}

double prad_detection_mean(const prad_detection *study, const double *aucs, size_t *count) {
    double sum = 0;
    *count = 0;
    for (size_t patient = 0; patient < study->patients; patient++) {
        sum += isnan(aucs[patient]) ? 0 : aucs[patient];
        *count += !isnan(aucs[patient]);
    }
    return *count > 0 ? sum / (double)*count : NAN;
}

const char *prad_detection_method(const prad_detection *study) {
    return study->saved != NULL                                   ? "a saved model"
           : study->design.validation.method == PRAD_SPLIT_K_FOLD ? "k-fold by patient"
                                                                  : "leave-one-patient-out";
}

static prad_status evaluate(prad_detection *study, const char *name, prad_territory territory,
                            prad_patient_aucs *aucs) {
    prad_evaluation *evaluation = &aucs->evaluation;
    PRAD_ASSIGN_OR_RETURN(evaluation->name, name);
    evaluation->protocol = study->report.protocol;
    evaluation->method_name = prad_detection_method(study);
    prad_detection_mean(study, aucs->of_patient, &evaluation->patients);
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        const size_t *voxels = study->exams[row].voxels[territory];
        if (prad_exam_is_at(study, row, PRAD_ALL_SITES) && voxels[false] > 0 && voxels[true] > 0) {
            evaluation->rows += voxels[false] + voxels[true];
            evaluation->positives += voxels[true];
        }
    }
    const prad_mean_bootstrap bootstrap = {(size_t)study->design.validation.draws,
                                           study->design.seed, study->saved == NULL};
    return prad_estimate_mean_auc(&(prad_numbers){study->patients, aucs->of_patient}, &bootstrap,
                                  &evaluation->estimate);
}

/* NULL if no patient has an AUC, or if memory runs out. */
static prad_value *add_entry(prad_detection *study, const char *list, prad_territory territory,
                             const prad_patient_aucs *aucs) {
    prad_arena *arena = study->job->arena;
    if (aucs->evaluation.patients == 0) {
        return NULL;
    }
    prad_value *entry =
        prad_results_evaluation(arena, prad_value_find(study->results, list), &aucs->evaluation);
    prad_results_text(arena, entry, "zone", prad_territory_names[territory]);
    return entry;
}

static prad_status estimate_model(prad_detection *study, prad_territory territory,
                                  prad_scorer scorer) {
    prad_arena *arena = study->job->arena;
    const prad_territory owner =
        scorer == PRAD_OWN_MODEL ? prad_detection_owner(study, territory) : PRAD_WHOLE_GLAND;
    const prad_voxel_model *model = &study->sets.items->models[owner];
    prad_patient_aucs *aucs = &study->models[territory][scorer];
    const char *name = scorer == PRAD_OWN_MODEL
                           ? prad_territory_titles[territory]
                           : prad_arena_format(arena, "%s in %s", prad_territory_titles[owner],
                                               prad_territory_titles[territory]);
    PRAD_TRY(prad_detection_aucs(study, 0, territory, scorer, PRAD_ALL_SITES, &aucs->of_patient));
    PRAD_TRY(evaluate(study, name, territory, aucs));
    aucs->evaluation.folds = model->fits.folds;
    aucs->evaluation.features =
        study->saved != NULL ? model->ranking.count : study->sets.items->features.names.count;
    prad_value *entry = add_entry(study, "results", territory, aucs);
    if (entry != NULL && study->saved == NULL) {
        prad_results_number(arena, entry, "training_patients", (double)model->patients);
    }
    return PRAD_OK;
}

/* The patients' AUCs of one image's intensity, and how far they lie above 1/2 in all. */
typedef struct intensity {
    const char *image;
    double *aucs;
    double excess;
} intensity;

/* The image and direction that did best on the patients other than `held`, which may be none. */
static size_t best_image(const intensity *images, size_t count, size_t held, bool *falls) {
    size_t best = 0;
    double most = -1;
    for (size_t image = 0; image < count; image++) {
        const double excess =
            images[image].excess - (held != SIZE_MAX ? images[image].aucs[held] - 0.5 : 0);
        if (fabs(excess) > most) {
            most = fabs(excess);
            best = image;
            *falls = excess < 0;
        }
    }
    return best;
}

/* A saved model brings its own choice. Otherwise the other patients choose for each patient. */
static prad_status add_baseline(prad_detection *study, const char *name, prad_territory territory,
                                const intensity *images, size_t count, prad_patient_aucs *aucs) {
    prad_arena *arena = study->job->arena;
    bool falls = study->baselines[territory].falls;
    PRAD_NEW(arena, aucs->of_patient, study->patients);
    for (size_t patient = 0; patient < study->patients; patient++) {
        const size_t image = study->saved == NULL ? best_image(images, count, patient, &falls) : 0;
        const double auc = images[image].aucs[patient];
        aucs->of_patient[patient] = falls ? 1 - auc : auc;
    }
    PRAD_TRY(evaluate(study, name, territory, aucs));
    aucs->evaluation.features = count;
    const size_t image = study->saved == NULL ? best_image(images, count, SIZE_MAX, &falls) : 0;
    aucs->baseline = (prad_baseline){images[image].image, falls};
    prad_value *entry = add_entry(study, "baselines", territory, aucs);
    if (entry != NULL) {
        prad_results_text(arena, entry, "image", images[image].image);
        prad_results_text(arena, entry, "cancer_is", falls ? "lower" : "higher");
    }
    return PRAD_OK;
}

/* Those of all images or, for a saved model, of its baseline's. None if no choice can be made. */
static prad_status gather_intensities(prad_detection *study, prad_territory territory,
                                      intensity **images, size_t *count) {
    const prad_extraction *extraction = &study->plan.extraction;
    const char *saved = study->baselines[territory].image;
    PRAD_NEW(study->job->arena, *images, extraction->images.count);
    for (size_t image = 0; image < extraction->images.count; image++) {
        intensity *each = *images + *count;
        size_t patients = 0;
        each->image = extraction->images.items[image].name;
        PRAD_TRY(gather(study, (auc_source){.territory = territory, .image = image}, PRAD_ALL_SITES,
                        &each->aucs));
        each->excess = prad_detection_mean(study, each->aucs, &patients) - 0.5;
        each->excess *= (double)patients;
        *count +=
            study->saved == NULL ? patients > 1 : saved != NULL && strcmp(saved, each->image) == 0;
    }
    return PRAD_OK;
}

static prad_status estimate_baselines(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    intensity *images[PRAD_TERRITORIES] = {0};
    size_t counts[PRAD_TERRITORIES] = {0};
    for (prad_territory each = 0; each < PRAD_TERRITORIES; each++) {
        PRAD_TRY(gather_intensities(study, each, &images[each], &counts[each]));
        if (counts[each] > 0) {
            PRAD_TRY(add_baseline(study, prad_territory_titles[each], each, images[each],
                                  counts[each], &study->intensities[each]));
        }
    }
    for (prad_territory each = 0; each < PRAD_TERRITORIES; each++) {
        for (size_t image = 0; counts[each] > 1 && image < counts[each]; image++) {
            PRAD_GROW(arena, study->single_images.items, study->single_images.count);
            PRAD_TRY(add_baseline(study,
                                  prad_arena_format(arena, "%s: %s", prad_territory_titles[each],
                                                    images[each][image].image),
                                  each, &images[each][image], 1,
                                  &study->single_images.items[study->single_images.count++]));
        }
    }
    return PRAD_OK;
}

const char *prad_detection_digest(const prad_detection *study) {
    uint64_t sum = 0;
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        sum += prad_exam_is_at(study, row, PRAD_ALL_SITES) ? study->exams[row].digest : 0;
    }
    return prad_arena_format(study->job->arena, "%016" PRIx64, sum);
}

static prad_status name_protocol(prad_detection *study) {
    prad_report *report = &study->report;
    if (study->saved == NULL) {
        report->protocol = prad_protocol_name(study->recipe, &study->design);
        return prad_protocol_leaks(study->job, study->recipe, &report->leaks);
    }
    const char *digest = NULL;
    PRAD_ASSIGN_OR_RETURN(digest, prad_detection_digest(study));
    report->is_external = true;
    prad_name_index record;
    PRAD_TRY(prad_training_record_read(study->job, study->saved, &record));
    const bool is_whole = strcmp(digest, study->saved->training_digest) == 0;
    size_t trained = 0;
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        trained += prad_exam_is_at(study, row, PRAD_ALL_SITES) &&
                   (is_whole || prad_training_record_holds(&record, study->exams[row].digest));
    }
    const bool is_in_sample = trained > 0;
    report->protocol = is_in_sample ? "in-sample" : "external";
    return !is_in_sample
               ? PRAD_OK
               : PRAD_NOTE(study->job->arena, &report->leaks,
                           "The model was trained on %zu of these exams, so this is no validation.",
                           trained);
}

prad_status prad_detection_estimate(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    study->report.is_synthetic |= prad_cohort_is_synthetic(&study->cohort);
    PRAD_TRY(prad_detection_summarise(study));
    PRAD_TRY(name_protocol(study));
    study->results =
        prad_results_start(arena, "cancer voxel", "benign voxel", study->report.is_synthetic);
    study->figures = prad_results_map(arena, study->results, "detection");
    PRAD_TRY(prad_arena_status(arena));
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        PRAD_TRY(estimate_model(study, territory, PRAD_OWN_MODEL));
    }
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        study->models[territory][PRAD_GLAND_MODEL] = study->models[territory][PRAD_OWN_MODEL];
        if (prad_detection_owner(study, territory) != PRAD_WHOLE_GLAND) {
            study->models[territory][PRAD_GLAND_MODEL] = (prad_patient_aucs){0};
            PRAD_TRY(estimate_model(study, territory, PRAD_GLAND_MODEL));
        }
    }
    return estimate_baselines(study);
}
