/* The report of detection: its sentence, its methods, and the order of its chapters. */
#include "workflow/detection/study.h"

#include "base/file.h"
#include "report/phrase.h"
#include "workflow/output/report_files.h"
#include "workflow/plan/description.h"

prad_status prad_detection_start_chapter(prad_detection *study, const char *title,
                                         prad_chapter **chapter) {
    return prad_report_add_chapter(study->job->arena, &study->report, title, chapter);
}

static void add_figure(prad_text *text, const prad_detection *study, prad_territory territory) {
    const prad_evaluation *model = &study->models[territory][PRAD_OWN_MODEL].evaluation;
    const prad_evaluation *raw = &study->intensities[territory].evaluation;
    prad_text_add_format(
        text, "%.2f in the %s (95%% interval %.2f to %.2f; %s", model->estimate.auc,
        territory == PRAD_WHOLE_GLAND ? "whole gland" : model->name, model->estimate.low,
        model->estimate.high, prad_phrase_count(text->arena, model->patients, "patient"));
    if (raw->patients > 0) {
        prad_text_add_format(text, "; raw intensity %.2f", raw->estimate.auc);
    }
    prad_text_add(text, model->estimate.high < 0.5   ? "; worse than chance)"
                        : model->estimate.low <= 0.5 ? "; perhaps no more than chance)"
                                                     : ")");
}

/* The whole gland's figure stands in where a zone has none. */
static const char *result_sentence(const prad_detection *study) {
    prad_text text = {.arena = study->job->arena};
    prad_text_add_format(&text, "%s AUC per patient, for cancer against benign voxels: ",
                         study->report.leaks.count > 0 ? "Optimistic mean" : "Mean");
    size_t told = 0;
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES && told < 2; territory++) {
        if (study->models[territory][PRAD_OWN_MODEL].evaluation.patients > 0) {
            prad_text_add(&text, told++ > 0 ? " and " : "");
            add_figure(&text, study, territory);
        }
    }
    size_t patients = 0;
    for (size_t patient = 0; patient < study->patients; patient++) {
        patients += study->summaries[patient][PRAD_WHOLE_GLAND].voxels > 0;
    }
    prad_text_add_format(
        &text, ", from %s on %s.", prad_detection_method(study),
        prad_phrase_count(text.arena, patients,
                          study->report.is_synthetic ? "synthetic patient" : "patient"));
    return prad_text_get(&text);
}

static prad_status describe_models(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    prad_texts *methods = &study->report.model_methods;
    if (study->saved == NULL) {
        PRAD_TRY(
            PRAD_NOTE(arena, methods,
                      "Training sees a seeded sample of at most %zu voxels of each exam, drawn "
                      "within each zone and class and weighted back to the whole gland. Scoring "
                      "uses every voxel.",
                      study->sampled_per_exam));
    }
    if (study->recipe->detection.weigh == PRAD_WEIGH_EXAMS) {
        PRAD_TRY(PRAD_NOTE(
            arena, methods,
            "In fitting, each exam's cancer and each exam's benign tissue weigh about the "
            "same. Platt's scaling with a knee, fitted to the same training voxels at "
            "their true frequencies, then turns the score into a probability."));
    }
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        const prad_predictor *predictor = study->sets.items->models[territory].fits.whole;
        prad_texts steps = {0};
        prad_text text = {.arena = arena};
        if (predictor == NULL) {
            continue;
        }
        PRAD_TRY(prad_predictor_describe(arena, predictor, &steps));
        prad_text_add_format(&text, "%s:", prad_territory_titles[territory]);
        for (size_t step = 0; step < steps.count; step++) {
            prad_text_add_format(&text, " %s", steps.items[step]);
        }
        prad_text_add_format(&text, " A candidate lesion must reach a probability of %.2g.",
                             study->sets.items->models[territory].threshold);
        PRAD_TRY(prad_texts_add(arena, methods, prad_text_get(&text)));
    }
    return PRAD_OK;
}

static const char *origin_of_settings(const prad_detection *study) {
    if (study->saved != NULL) {
        return "Learned image settings, such as landmarks, are the model's. These exams did not "
               "contribute to them.";
    }
    return study->sets.count > 1 && study->recipe->protocol != PRAD_PROTOCOL_PUBLISHED
               ? "Learned image settings, such as landmarks, use no labels. The saved model's come "
                 "from all exams. The models of one site use that site's alone, on every site."
               : "Learned image settings, such as landmarks, use no labels. They were learned "
                 "once, "
                 "on all exams, and are stored in the model.";
}

static prad_status gather_remarks(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const bool failed = study->failures[*row] != NULL;
        const prad_texts *texts =
            failed ? &(prad_texts){1, &study->failures[*row]} : &study->exams[*row].notes;
        prad_row_remarks *remarks = failed ? &study->report.exclusions : &study->report.row_notes;
        for (size_t index = 0; index < texts->count; index++) {
            PRAD_GROW(arena, remarks->items, remarks->count);
            remarks->items[remarks->count++] = (prad_row_remark){
                prad_cohort_row_name(arena, &study->cohort, *row), texts->items[index]};
        }
    }
    return PRAD_OK;
}

static prad_status describe_study(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    prad_report *report = &study->report;
    const prad_plan *plan = &study->sets.items->features.plan;
    report->title = study->recipe->title;
    report->citation = study->recipe->citation;
    report->source = prad_path_name(study->cohort.table.path);
    report->sentence = result_sentence(study);
    report->table_rows = prad_detection_rows(study);
    report->shows = (prad_report_topics){
        .baselines = true, .calibration = true, .sites = study->sites.count > 1};
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        PRAD_TRY(prad_texts_add(arena, &report->images, plan->sources[image].image->name));
    }
    PRAD_TRY(prad_plan_describe(arena, plan, &report->image_methods));
    PRAD_TRY(prad_texts_add(arena, &report->image_methods, origin_of_settings(study)));
    PRAD_TRY(describe_models(study));
    return gather_remarks(study);
}

prad_status prad_detection_report(prad_detection *study) {
    static prad_status (*const chapters[])(prad_detection *) = {
        prad_detection_describe_cohort,  prad_detection_describe_performance,
        prad_detection_describe_lesions, prad_detection_describe_calibration,
        prad_detection_draw_examples,    prad_detection_compare_sets,
        prad_detection_list_features,    prad_detection_correlate,
        prad_detection_compare_sizes};
    PRAD_TRY(describe_study(study));
    for (size_t index = 0; index < PRAD_COUNT_OF(chapters); index++) {
        PRAD_TRY(chapters[index](study));
    }
    study->report.notes = study->job->notes;
    return prad_study_files_write(study->job, study->recipe, &study->report, study->results);
}
