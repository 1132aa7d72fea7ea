/* The chapters on the cohort, and on each model beside the raw intensity. */
#include "workflow/detection/study.h"

#include "codec/html.h"
#include "report/phrase.h"
#include "stats/hypothesis.h"
#include "workflow/output/results_file.h"

#include <math.h>

typedef struct tally {
    size_t patients;
    size_t with_cancer;
    size_t voxels[2];
    size_t outside;
} tally;

static tally count_voxels(const prad_detection *study, prad_territory territory, size_t site) {
    tally sum = {0};
    size_t counted[2] = {SIZE_MAX, SIZE_MAX};
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        const size_t *voxels = exam->voxels[territory];
        if (!prad_exam_is_at(study, *row, site) || voxels[false] + voxels[true] == 0) {
            continue;
        }
        sum.patients += counted[false] != exam->patient;
        counted[false] = exam->patient;
        if (voxels[true] > 0) {
            sum.with_cancer += counted[true] != exam->patient;
            counted[true] = exam->patient;
        }
        sum.voxels[false] += voxels[false];
        sum.voxels[true] += voxels[true];
        sum.outside += exam->cancer_outside;
    }
    return sum;
}

static void add_tally(prad_chapter *chapter, const char *name, const tally *sum) {
    const size_t voxels = sum->voxels[false] + sum->voxels[true];
    prad_chapter_row(chapter, "%s", name);
    prad_chapter_cell(chapter, "%zu", sum->patients);
    prad_chapter_cell(chapter, "%zu", sum->with_cancer);
    prad_chapter_cell(chapter, "%zu", voxels);
    prad_chapter_cell(chapter, "%zu", sum->voxels[true]);
    prad_chapter_cell(chapter, "%.1f%%", 100 * (double)sum->voxels[true] / (double)voxels);
}

prad_status prad_detection_describe_cohort(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_detection_start_chapter(study, "Cohort", &chapter));
    chapter->warning = NULL;
    prad_chapter_table_begin(chapter, (const char *[]){"", "Patients", "With cancer", "Voxels",
                                                       "Cancer voxels", "Share", NULL});
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        const tally sum = count_voxels(study, territory, PRAD_ALL_SITES);
        if (sum.patients > 0) {
            add_tally(chapter, prad_territory_titles[territory], &sum);
        }
    }
    for (size_t site = 0; site < study->sites.count; site++) {
        const tally sum = count_voxels(study, PRAD_WHOLE_GLAND, site);
        if (sum.patients > 0) {
            add_tally(chapter, prad_html_plain(arena, "Site %s", study->sites.items[site]), &sum);
        }
    }
    prad_chapter_table_end(chapter);
    const tally all = count_voxels(study, PRAD_WHOLE_GLAND, PRAD_ALL_SITES);
    prad_chapter_aside(
        chapter, "%s (%s of those outlined) lie outside the gland's mask, and are left out.",
        prad_phrase_count(arena, all.outside, "cancer voxel"),
        prad_phrase_share(arena, (double)all.outside / (double)(all.outside + all.voxels[true])));
    prad_results_number(arena, study->figures, "patients", (double)all.patients);
    prad_results_number(arena, study->figures, "voxels",
                        (double)(all.voxels[false] + all.voxels[true]));
    prad_results_number(arena, study->figures, "cancer_voxels", (double)all.voxels[true]);
    prad_results_number(arena, study->figures, "cancer_voxels_outside_gland", (double)all.outside);
    return PRAD_OK;
}

static void add_estimate(prad_chapter *chapter, const prad_patient_aucs *aucs) {
    prad_chapter_cell(chapter, "%s",
                      aucs->evaluation.patients > 0
                          ? prad_phrase_estimate(chapter->html.arena, &aucs->evaluation.estimate)
                          : "–");
}

static const char *baseline_name(prad_arena *arena, const prad_baseline *baseline) {
    return prad_html_plain(arena, "%s %s", baseline->falls ? "low" : "high", baseline->image);
}

static void add_territory(prad_chapter *chapter, const prad_detection *study,
                          prad_territory territory) {
    const prad_patient_aucs *own = &study->models[territory][PRAD_OWN_MODEL];
    const prad_patient_aucs *by_gland = &study->models[territory][PRAD_GLAND_MODEL];
    const prad_patient_aucs *raw = &study->intensities[territory];
    const size_t patients = (own->evaluation.patients > 0 ? own : by_gland)->evaluation.patients;
    if (patients == 0) {
        return;
    }
    prad_chapter_row(chapter, "%s", prad_territory_titles[territory]);
    prad_chapter_cell(chapter, "%zu", patients);
    add_estimate(chapter, own);
    if (prad_detection_has_zone_models(study)) {
        add_estimate(chapter, by_gland);
    }
    add_estimate(chapter, raw);
    if (raw->evaluation.patients == 0) {
        prad_chapter_words(chapter, "–");
        prad_chapter_p_value(chapter, NAN);
        return;
    }
    prad_chapter_words(chapter, "%s", baseline_name(chapter->html.arena, &raw->baseline));
    prad_chapter_p_value(chapter,
                         prad_paired_t_test(own->of_patient, raw->of_patient, study->patients).p);
}

static prad_status plot_patients(prad_chapter *chapter, const prad_detection *study) {
    prad_arena *arena = study->job->arena;
    prad_numbers groups[3 * PRAD_TERRITORIES];
    prad_point_series series[PRAD_TERRITORIES + 1];
    prad_box_plot boxes = {.values = {"AUC of a patient", 0, 1}, .groups = groups};
    prad_point_plot points = {
        {"AUC of the raw intensity", 0, 1}, {"AUC of the model", 0, 1}, .series = series};
    for (prad_territory each = 0; each < PRAD_TERRITORIES; each++) {
        static const char *const kinds[] = {"model", "whole gland's model", "raw intensity"};
        const prad_patient_aucs *shown[] = {&study->models[each][PRAD_OWN_MODEL],
                                            &study->models[each][PRAD_GLAND_MODEL],
                                            &study->intensities[each]};
        for (size_t kind = 0; kind < PRAD_COUNT_OF(kinds); kind++) {
            if (shown[kind]->evaluation.patients > 0 &&
                (prad_detection_owner(study, each) != PRAD_WHOLE_GLAND || kind != 1)) {
                groups[boxes.names.count] =
                    (prad_numbers){study->patients, shown[kind]->of_patient};
                PRAD_TRY(PRAD_NOTE(arena, &boxes.names, "%s: %s", prad_territory_titles[each],
                                   kinds[kind]));
            }
        }
        if (shown[0]->evaluation.patients > 0 && shown[2]->evaluation.patients > 0 &&
            (each != PRAD_WHOLE_GLAND || points.series_count == 0)) {
            series[points.series_count++] =
                (prad_point_series){.label = prad_territory_titles[each],
                                    .count = study->patients,
                                    .x = shown[2]->of_patient,
                                    .y = shown[0]->of_patient};
        }
    }
    prad_chapter_boxes(chapter, "The patients' AUCs.", &boxes);
    if (points.series_count > 0) {
        static const double ends[] = {0, 1};
        series[points.series_count++] =
            (prad_point_series){.count = 2, .x = ends, .y = ends, .is_line = true};
        prad_chapter_points(chapter, "Each patient. Above the line, the model does better.",
                            &points);
    }
    return PRAD_OK;
}

static void list_single_images(prad_chapter *chapter, const prad_detection *study) {
    if (study->single_images.count == 0) {
        return;
    }
    prad_chapter_fold_begin(chapter, "Each image's raw intensity");
    prad_chapter_table_begin(chapter,
                             (const char *[]){"", "Cancer is", "AUC (95% interval)", NULL});
    for (size_t index = 0; index < study->single_images.count; index++) {
        const prad_patient_aucs *single = &study->single_images.items[index];
        prad_chapter_row(chapter, "%s", single->evaluation.name);
        prad_chapter_cell(chapter, "%s", single->baseline.falls ? "lower" : "higher");
        add_estimate(chapter, single);
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
}

prad_status prad_detection_describe_performance(prad_detection *study) {
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_detection_start_chapter(study, "Performance", &chapter));
    prad_chapter_paragraph(
        chapter,
        "A patient's AUC compares that patient's cancer and benign voxels, all scored by %s. The "
        "table gives the mean over the patients who have both, with its 95%% interval. An AUC "
        "below 0.5 is an inverted ranking, and is shown as it is.",
        study->saved != NULL ? "the saved model" : "a model fitted without that patient");
    static const char *const with_zone_models[] = {
        "Voxels",        "Patients", "Own model",          "Whole gland's model",
        "Raw intensity", "Which",    "p, own against raw", NULL};
    static const char *const with_one_model[] = {
        "Voxels", "Patients", "Model", "Raw intensity", "Which", "p, model against raw", NULL};
    prad_chapter_table_begin(chapter, prad_detection_has_zone_models(study) ? with_zone_models
                                                                            : with_one_model);
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        add_territory(chapter, study, territory);
    }
    prad_chapter_table_end(chapter);
    prad_chapter_aside(
        chapter, "%s Intervals resample patients, never voxels%s. p is from a paired t-test.",
        study->saved != NULL
            ? "The raw intensity's image and direction were chosen in training."
            : "For each patient, the other patients choose the raw intensity's image "
              "and direction.",
        study->saved != NULL ? "" : ", and allow for the variance of training");
    PRAD_TRY(plot_patients(chapter, study));
    list_single_images(chapter, study);
    return PRAD_OK;
}
