/* The models of each territory, from all exams and from each site's alone. */
#include "workflow/detection/study.h"

#include "base/sort.h"
#include "learn/units.h"
#include "learn/weighted.h"

#include <math.h>
#include <string.h>

/* With one, the fold that holds that patient out would lack a class. */
enum {
    FEWEST_PATIENTS_IN_A_CLASS = 2
};

typedef struct fitting {
    prad_detection *study;
    prad_training_set *set;
    prad_voxel_sample sample;
    prad_training all_rows;
    bool *is_scored; /* By patient. A site's models score only those with cancer. */
} fitting;

static prad_status rows_of(prad_arena *arena, const fitting *work, prad_territory territory,
                           prad_training *rows, double **cases) {
    size_t *kept = NULL;
    size_t count = 0;
    PRAD_NEW_UNSET(arena, *cases, work->all_rows.rows);
    PRAD_NEW_UNSET(arena, kept, work->all_rows.rows);
    for (size_t row = 0; row < work->all_rows.rows; row++) {
        const uint8_t zone = work->sample.zone[row];
        kept[count] = row;
        (*cases)[count] = work->sample.cases[row];
        count += zone != PRAD_UNSAMPLED && prad_territory_holds(territory, zone);
    }
    *rows = work->all_rows;
    return prad_training_keep_rows(arena, rows, kept, count);
}

static prad_status check_classes(const prad_training *rows, size_t *patients, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_units units;
    PRAD_TRY(prad_units_of(&scratch, rows, true, &units));
    *patients = units.count;
    if (units.count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "no exam has a zones_mask that shows this zone");
    }
    if (prad_units_most_folds(&units, FEWEST_PATIENTS_IN_A_CLASS) < FEWEST_PATIENTS_IN_A_CLASS) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "of %zu patients, %zu have cancer there and %zu have benign tissue. Each "
                         "class is needed in at least %d",
                         units.count, units.with_positive, units.with_negative,
                         FEWEST_PATIENTS_IN_A_CLASS);
    }
    return PRAD_OK;
}

static int compare_strengths(const void *shared, size_t first, size_t second) {
    const double *aucs = shared;
    return PRAD_COMPARE(fabs(aucs[second] - 0.5), fabs(aucs[first] - 0.5));
}

static prad_status rank_inputs(prad_arena *arena, const prad_voxel_features *features,
                               const prad_training *rows, prad_voxel_model *model) {
    const prad_texts *inputs = prad_predictor_inputs(model->fits.whole);
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    double *aucs = NULL;
    size_t *order = NULL;
    PRAD_NEW_UNSET(&scratch, values, rows->rows);
    PRAD_NEW(&scratch, aucs, inputs->count);
    const prad_weighted_rows column = {rows->rows, values, rows->weight, rows->positive};
    for (size_t input = 0; input < inputs->count; input++) {
        prad_training_copy_column(
            rows, prad_name_index_find(&features->index, inputs->items[input]), values);
        PRAD_TRY(prad_weighted_auc(&column, &aucs[input]));
    }
    PRAD_TRY(prad_sort_positions(&scratch, inputs->count, compare_strengths, aucs, &order));
    PRAD_NEW(arena, model->ranking.items, inputs->count);
    for (; model->ranking.count < inputs->count; model->ranking.count++) {
        const size_t input = order[model->ranking.count];
        model->ranking.items[model->ranking.count] =
            (prad_ranked_feature){inputs->items[input], aucs[input]};
    }
    return PRAD_OK;
}

static const char *model_title(prad_arena *arena, const prad_training_set *set,
                               prad_territory territory) {
    const char *name =
        territory == PRAD_WHOLE_GLAND ? "whole gland's" : prad_territory_names[territory];
    return set->site == PRAD_ALL_SITES
               ? prad_arena_format(arena, "%s model", name)
               : prad_arena_format(arena, "%s model of site %s", name, set->name);
}

/* A filter may pass fewer features than a later one was to choose from. */
static prad_status note_shortage(const prad_detection *study, const char *title,
                                 const prad_voxel_model *model) {
    const prad_instances *steps = &study->design.pipeline;
    for (size_t index = 1; index < steps->count; index++) {
        const prad_value *count =
            prad_value_find(prad_settings_write(study->job->arena, steps->items[index].component,
                                                steps->items[index].settings),
                            "count");
        const size_t left = model->fits.columns_after[index - 1];
        if (count != NULL && count->number > (double)left) {
            return PRAD_TELL(study->job, NOTE,
                             "The %s has only %zu features left after %s, and uses them all in "
                             "place of the top %g",
                             title, left, steps->items[index - 1].component->name, count->number);
        }
    }
    return PRAD_OK;
}

static prad_status fit_model(const fitting *work, prad_territory territory, const char *title,
                             prad_voxel_model *model) {
    const prad_detection *study = work->study;
    prad_job *job = study->job;
    PRAD_SCRATCH(scratch);
    prad_patient_folds folds = {.design = &study->design,
                                .feature_names = work->sample.dataset.feature_names,
                                .patients = study->patients,
                                .wanted = work->is_scored};
    const prad_training *rows = &folds.rows;
    PRAD_ASSIGN_OR_RETURN(folds.stage, prad_arena_format(&scratch, "Validating the %s", title));
    double *cases = NULL;
    PRAD_TRY(rows_of(&scratch, work, territory, &folds.rows, &cases));
    folds.cases = study->recipe->detection.weigh == PRAD_WEIGH_EXAMS ? cases : NULL;
    PRAD_TRY(check_classes(rows, &model->patients, job->error));
    PRAD_NEW_UNSET(&scratch, folds.scores, rows->rows);
    prad_runtime runtime = job->runtime;
    runtime.threads = (size_t)fmin((double)runtime.threads, work->sample.fits_at_once);
    PRAD_TRY(prad_patient_folds_fit(job->arena, &runtime, &folds, &model->fits, job->error));
    double threshold = 0;
    PRAD_TRY(prad_weighted_best_threshold(
        &(prad_weighted_rows){rows->rows, folds.scores, cases, rows->positive}, &threshold));
    model->threshold = prad_odds_probability(&model->fits.scale, threshold);
    PRAD_TRY(rank_inputs(job->arena, &work->set->features, rows, model));
    return note_shortage(study, title, model);
}

/* A model that the data cannot give is skipped, unless that leaves the cohort with none. */
static prad_status fit_models(const fitting *work) {
    prad_job *job = work->study->job;
    const prad_texts *wanted = &work->study->recipe->detection.regions;
    bool any = work->set->site != PRAD_ALL_SITES;
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        if (!prad_texts_has(wanted, prad_territory_names[territory])) {
            continue;
        }
        prad_voxel_model *model = &work->set->models[territory];
        const char *title = NULL;
        PRAD_ASSIGN_OR_RETURN(title, model_title(job->arena, work->set, territory));
        const prad_status status = fit_model(work, territory, title, model);
        any |= status == PRAD_OK;
        if (status != PRAD_ERROR_INPUT) {
            PRAD_TRY(status);
            continue;
        }
        *model = (prad_voxel_model){0};
        PRAD_TRY(PRAD_TELL(job, NOTE, "The %s is skipped: %s", title, job->error->message));
    }
    return any ? PRAD_OK
               : PRAD_FAIL_AT(job->error, PRAD_ERROR_INPUT, "%s: no model could be trained",
                              work->study->cohort.table.path);
}

static prad_status train_set(prad_detection *study, prad_training_set *set) {
    PRAD_SCRATCH(scratch);
    fitting work = {.study = study, .set = set};
    PRAD_TRY(prad_detection_sample(&scratch, study, set, &work.sample));
    if (prad_shard_is_partial(&study->job->shard)) {
        return PRAD_OK;
    }
    if (set->site == PRAD_ALL_SITES) {
        study->sampled_per_exam = work.sample.per_exam;
        PRAD_TRY(prad_detection_note_masks(study));
    }
    PRAD_TRY(prad_training_of(&scratch, &work.sample.dataset, NULL, &work.all_rows));
    PRAD_NEW(&scratch, work.is_scored, study->patients);
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        work.is_scored[study->exams[row].patient] |=
            set->site == PRAD_ALL_SITES || prad_exam_has_cancer(&study->exams[row]);
    }
    return fit_models(&work);
}

/* Other sites test a site's models, so they have no part in its image settings. */
static prad_status add_set(prad_detection *study, const prad_inspection *inspection, size_t site) {
    prad_job *job = study->job;
    const bool shares_settings = study->recipe->protocol == PRAD_PROTOCOL_PUBLISHED;
    bool *chosen = NULL;
    bool any = false;
    PRAD_NEW(job->arena, chosen, prad_detection_rows(study));
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        chosen[row] = prad_exam_is_at(study, row, shares_settings ? PRAD_ALL_SITES : site);
        any |= prad_exam_is_at(study, row, site);
    }
    if (!any) {
        return PRAD_OK;
    }
    prad_training_set *set = &study->sets.items[study->sets.count++];
    set->site = site;
    set->name = site == PRAD_ALL_SITES ? "All sites" : study->sites.items[site];
    PRAD_TRY(prad_plan_copy(job->arena, &study->plan, &set->features.plan));
    PRAD_TRY(prad_inspection_learn(job, inspection, chosen, &set->features.plan));
    PRAD_TRY(prad_voxel_features_list(job, &study->recipe->task, &set->features));
    return job->shard.stage == PRAD_SHARD_SETTLE ? PRAD_OK : train_set(study, set);
}

static prad_status inspect(prad_detection *study, prad_inspection *inspection, bool *samples) {
    prad_job *job = study->job;
    PRAD_TRY(prad_inspect(job, inspection));
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        study->problems[row] = inspection->rows[row].problems;
    }
    PRAD_TRY(prad_tell_failed_rows(job, &study->cohort, study->problems, study->failures));
    /* The size of each exam's sample depends on how many can be used. */
    PRAD_TRY(prad_memo_allows_extraction(job, &inspection->memo, true, samples));
    if (!*samples) {
        return PRAD_OK;
    }
    prad_texts copies = {0};
    const char **linked = NULL;
    PRAD_TRY(prad_inspection_find_copies(job, inspection, &copies, &linked));
    if (copies.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Patients who share an image count as one in this run (%zu cases): %s",
                           copies.count, copies.items[0]));
    }
    return prad_detection_order_rows(study, linked);
}

prad_status prad_detection_train(prad_detection *study) {
    prad_job *job = study->job;
    if (!prad_detection_has_outlines(study)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no row has a lesion_mask, so there is no cancer to learn from. Add "
                         "that column, or name it with --column lesion_mask=NAME",
                         study->cohort.table.path);
    }
    study->plan.is_for_training = true;
    prad_inspection inspection = {.plan = &study->plan};
    bool samples = true;
    PRAD_TRY(prad_plan_use_cache(job, &study->plan));
    PRAD_TRY(inspect(study, &inspection, &samples));
    if (!samples) {
        return PRAD_OK;
    }
    PRAD_NEW(job->arena, study->sets.items, 1 + study->sites.count);
    PRAD_TRY(add_set(study, &inspection, PRAD_ALL_SITES));
    for (size_t site = 0; site < study->sites.count; site++) {
        PRAD_TRY(add_set(study, &inspection, site));
    }
    return PRAD_OK;
}
