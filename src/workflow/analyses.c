/* The registry of analyses, and running those that a recipe lists. */
#include "workflow/analysis.h"

#include "report/phrase.h"
#include "workflow/results_file.h"

#define ROW(name) extern const prad_analysis name;
#include "workflow/rows_repeat.inc"
#undef ROW
#define ROW(name) &(name).component,
const prad_component *const prad_analyses[] = {
#include "workflow/rows_repeat.inc"
    NULL,
};

prad_status prad_findings_chapter(prad_findings *findings, const char *title,
                                  prad_chapter **chapter) {
    prad_arena *arena = findings->job->arena;
    prad_chapters *chapters = &findings->report->chapters;
    PRAD_GROW(arena, chapters->items, chapters->count);
    *chapter = &chapters->items[chapters->count++];
    **chapter = (prad_chapter){
        .title = title, .warning = prad_phrase_warning(findings->report), .html.arena = arena};
    return PRAD_OK;
}

prad_value *prad_findings_figures(prad_findings *findings, const char *name) {
    return prad_results_map(findings->job->arena, findings->figures, name);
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
    for (size_t index = 0; index < analyses->count; index++) {
        const prad_instance *listed = &analyses->items[index];
        if (!findings->report->is_external || analysis_of(listed)->suits_saved_models) {
            PRAD_TRY(analysis_of(listed)->run(findings, listed->settings));
        }
    }
    return prad_arena_status(findings->job->arena);
}
