/* The registry of analyses, and running those that a recipe lists. */
#include "workflow/analyses/analysis.h"

#include "report/phrase.h"
#include "workflow/analyses/evidence.h"
#include "workflow/output/results_file.h"

// clang-format off
#define EACH(ROW) \
    ROW(prad_grade_counts_analysis) \
    ROW(prad_measures_analysis) \
    ROW(prad_subsets_analysis) \
    ROW(prad_grading_analysis) \
    ROW(prad_signature_analysis) \
    ROW(prad_scores_by_grade_analysis) \
    ROW(prad_local_maps_analysis) \
    ROW(prad_added_value_analysis) \
    ROW(prad_held_out_sites_analysis) \
    ROW(prad_scan_models_analysis) \
    ROW(prad_repeatability_analysis) \
    ROW(prad_rankings_analysis)
// clang-format on

#define DECLARATION(name) extern const prad_analysis name;
#define ENTRY(name) &(name).component,

EACH(DECLARATION)

const prad_component *const prad_analyses[] = {EACH(ENTRY) NULL};

prad_status prad_findings_chapter(prad_findings *findings, const char *title,
                                  prad_chapter **chapter) {
    return prad_report_add_chapter(findings->job->arena, findings->report, title, chapter);
}

prad_value *prad_findings_figures(prad_findings *findings, const char *name) {
    return prad_results_map(findings->job->arena, findings->figures, name);
}

size_t prad_findings_group_end(const prad_findings *findings, size_t first) {
    const prad_study *studies = findings->studies.items;
    size_t end = first + 1;
    while (end < findings->studies.count &&
           prad_phrase_is_same(studies[end].verdict->scope.group,
                               studies[first].verdict->scope.group)) {
        end++;
    }
    return end;
}

const char *prad_study_short_name(const prad_study *study) {
    const char *set = study->verdict->scope.grade_set;
    return *set != '\0' ? set : study->report.positive_class;
}

void prad_study_head_group(const prad_study *study, prad_chapter *chapter) {
    const prad_texts *images = &study->report.images;
    if (*study->verdict->scope.group != '\0') {
        prad_chapter_heading(chapter, "%s%s%s", study->verdict->scope.group,
                             images->count > 0 ? ", from " : "",
                             prad_texts_join(chapter->html.arena, images, SIZE_MAX));
    }
}

prad_value *prad_study_head_task(const prad_study *study, prad_chapter *chapter,
                                 prad_value *figures) {
    if (*study->name == '\0') {
        return figures;
    }
    prad_chapter_heading(chapter, "%s", study->name);
    return prad_results_map(study->job->arena, figures, study->name);
}

static const prad_analysis *analysis_of(const prad_instance *instance) {
    return (const prad_analysis *)instance->component;
}

prad_status prad_analyses_check(prad_job *job, const prad_recipe *recipe) {
    for (size_t index = 0; index < recipe->analyses.count; index++) {
        const prad_instance *listed = &recipe->analyses.items[index];
        if (analysis_of(listed)->check != NULL) {
            PRAD_TRY(analysis_of(listed)->check(job, recipe, listed->settings));
        }
    }
    return PRAD_OK;
}

prad_status prad_analyses_run(prad_findings *findings) {
    const prad_instances *analyses = &findings->recipe->analyses;
    PRAD_TRY(prad_evidence_of_decisions(findings));
    PRAD_TRY(prad_evidence_of_subgroups(findings));
    for (size_t index = 0; index < analyses->count; index++) {
        const prad_instance *listed = &analyses->items[index];
        if (!findings->report->is_external || analysis_of(listed)->suits_saved_models) {
            PRAD_TRY(analysis_of(listed)->run(findings, listed->settings));
        }
    }
    return prad_arena_status(findings->job->arena);
}
