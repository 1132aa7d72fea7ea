/* The chapter on whole lesions: FROC and average precision. */
#include "workflow/detection/study.h"

#include "report/phrase.h"
#include "stats/froc.h"
#include "workflow/output/results_file.h"

/* The curve is taken at every sixteenth of a false positive per exam, up to four. */
enum {
    STEPS_IN_ONE = 16,
    LIMITS = 4 * STEPS_IN_ONE + 1
};

typedef struct lesion_tally {
    size_t exams;
    size_t exams_without;
    size_t tumours;
    size_t hits;
} lesion_tally;

static prad_status gather(prad_arena *arena, const prad_detection *study, prad_search *search,
                          lesion_tally *sum) {
    size_t patient = SIZE_MAX;
    PRAD_NEW(arena, search->patients.items, study->patients);
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        if (!prad_exam_has_truth(study, *row)) {
            continue;
        }
        search->patients.count += exam->patient != patient;
        patient = exam->patient;
        const size_t last = search->patients.count - 1;
        search->patients.items[last].exams++;
        search->patients.items[last].lesions += exam->targets;
        sum->exams++;
        sum->exams_without += exam->targets == 0;
        sum->tumours += exam->targets;
        for (size_t index = 0; index < exam->candidates.count; index++) {
            const prad_candidate *each = &exam->candidates.items[index];
            sum->hits += each->fate == PRAD_HIT;
            if (each->fate != PRAD_SECOND_HIT) {
                PRAD_GROW(arena, search->marks.items, search->marks.count);
                search->marks.items[search->marks.count++] =
                    (prad_mark){last, each->peak_probability, each->fate == PRAD_HIT};
            }
        }
    }
    return PRAD_OK;
}

static void record(const prad_detection *study, const prad_search *search, const lesion_tally *sum,
                   const prad_froc *froc) {
    prad_arena *arena = study->job->arena;
    prad_value *entry = prad_results_map(arena, study->figures, "lesions");
    prad_results_number(arena, entry, "least_overlap",
                        study->recipe->detection.candidates.least_overlap);
    prad_results_number(arena, entry, "patients", (double)search->patients.count);
    prad_results_number(arena, entry, "exams", (double)sum->exams);
    prad_results_number(arena, entry, "exams_without_cancer", (double)sum->exams_without);
    prad_results_number(arena, entry, "tumours", (double)sum->tumours);
    prad_results_number(arena, entry, "hits", (double)sum->hits);
    prad_results_number(arena, entry, "false_positives", (double)(search->marks.count - sum->hits));
    prad_results_interval(arena, entry, "average_precision", "average_precision_ci",
                          &froc->average_precision);
    prad_value *curve = prad_results_list(arena, entry, "froc");
    for (size_t limit = 0; limit < LIMITS; limit++) {
        prad_value *point = prad_results_map(arena, curve, NULL);
        prad_results_number(arena, point, "false_positives_per_exam", search->limits.items[limit]);
        prad_results_interval(arena, point, "sensitivity", "sensitivity_ci",
                              &froc->sensitivities[limit]);
    }
}

static void show(prad_chapter *chapter, const prad_search *search, const prad_froc *froc) {
    prad_arena *arena = chapter->html.arena;
    const double *limits = search->limits.items;
    prad_chapter_table_begin(chapter, (const char *[]){"", "Estimate (95% interval)", NULL});
    prad_chapter_row(chapter, "Average precision");
    prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &froc->average_precision));
    for (size_t limit = STEPS_IN_ONE / 4; limit < LIMITS; limit *= 2) {
        prad_chapter_row(chapter, "Sensitivity at %.3g false positive%s per exam", limits[limit],
                         limit == STEPS_IN_ONE ? "" : "s");
        prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &froc->sensitivities[limit]));
    }
    prad_chapter_table_end(chapter);
    double shares[LIMITS];
    double lows[LIMITS];
    double highs[LIMITS];
    for (size_t limit = 0; limit < LIMITS; limit++) {
        shares[limit] = froc->sensitivities[limit].auc;
        lows[limit] = froc->sensitivities[limit].low;
        highs[limit] = froc->sensitivities[limit].high;
    }
    const prad_point_series curve = {
        .count = LIMITS, .x = limits, .y = shares, .is_line = true, .low = lows, .high = highs};
    prad_chapter_points(chapter, "FROC curve, with its 95% interval at each point.",
                        &(prad_point_plot){{.title = "False positives per exam"},
                                           {"Share of tumours found", 0, 1},
                                           .series_count = 1,
                                           .series = &curve});
}

prad_status prad_detection_describe_lesions(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    const prad_candidate_recipe *rule = &study->recipe->detection.candidates;
    PRAD_SCRATCH(scratch);
    double limits[LIMITS];
    for (size_t limit = 0; limit < LIMITS; limit++) {
        limits[limit] = (double)limit / STEPS_IN_ONE;
    }
    prad_search search = {.limits = {LIMITS, limits},
                          .draws = (size_t)study->design.validation.draws,
                          .seed = study->design.seed};
    lesion_tally sum = {0};
    PRAD_TRY(gather(&scratch, study, &search, &sum));
    if (sum.tumours == 0) {
        return PRAD_OK;
    }
    prad_froc froc;
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_estimate_froc(&scratch, &search, &froc));
    record(study, &search, &sum, &froc);
    PRAD_TRY(prad_detection_start_chapter(study, "Lesions found", &chapter));
    prad_chapter_paragraph(
        chapter,
        "Each map gives up to %d candidate lesions, ranked by their peak probability. They find "
        "%zu of %s, with %s in %s, %zu of them without a tumour.",
        rule->most, sum.hits, prad_phrase_count(arena, sum.tumours, "tumour"),
        prad_phrase_count(arena, search.marks.count - sum.hits, "false positive"),
        prad_phrase_count(arena, sum.exams, "exam"), sum.exams_without);
    show(chapter, &search, &froc);
    prad_chapter_aside(
        chapter,
        "A candidate hits a tumour if their intersection is at least %.3g of their union. Each "
        "hits "
        "at most one, and a second hit on a tumour counts as neither right nor wrong. Intervals "
        "resample patients.%s",
        rule->least_overlap,
        study->saved != NULL ? ""
                             : " Each map comes from a model fitted without that patient. Before "
                               "the maps are pooled, each model's odds are moved from the "
                               "prevalence in its training patients to that in all.");
    return PRAD_OK;
}
