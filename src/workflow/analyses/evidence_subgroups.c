#include "workflow/analyses/evidence.h"

#include "report/phrase.h"
#include "stats/subgroup.h"
#include "workflow/output/results_file.h"

#include <math.h>
#include <string.h>

typedef struct breakdown {
    const prad_study *study;
    prad_chapter *chapter;
    prad_value *figures; /* A list. */
} breakdown;

static prad_status estimate_members(const prad_study *study, const bool *is_member,
                                    prad_estimate *estimate) {
    const prad_compared *compared = &study->headline.compared;
    const prad_training_variation training = {.disagreement = compared->disagreement};
    const prad_bootstrap bootstrap = {.draws = (size_t)study->recipe->validation.draws,
                                      .seed = (uint64_t)study->recipe->seed,
                                      .training = isnan(compared->disagreement) ? NULL : &training};
    return prad_estimate_subgroup(&study->job->runtime, compared->ranking, &study->dataset,
                                  is_member, &bootstrap, estimate);
}

/* `cells` has the group of each row of the user's table. */
static prad_status add_group(const breakdown *table, const prad_cohort_group *group,
                             const char *const *cells) {
    const prad_study *study = table->study;
    prad_arena *arena = study->job->arena;
    bool *is_member = NULL;
    size_t counts[2] = {0};
    size_t tested = 0;
    PRAD_NEW(arena, is_member, study->dataset.rows);
    for (size_t row = 0; row < study->dataset.rows; row++) {
        /* A hold-out leaves its training rows without a score. */
        const bool is_tested = !isnan(study->headline.scores[row]);
        is_member[row] = is_tested && strcmp(cells[study->sample.rows[row]], group->name) == 0;
        tested += is_tested;
        counts[study->dataset.positive[row]] += is_member[row];
    }
    const size_t rows = counts[false] + counts[true];
    if (rows == 0 || rows == tested) {
        return PRAD_OK;
    }
    prad_estimate estimate;
    PRAD_TRY(estimate_members(study, is_member, &estimate));
    prad_chapter_row(table->chapter, "%s%s%s %s", study->name, *study->name != '\0' ? ": " : "",
                     group->heading, group->name);
    prad_chapter_cell(table->chapter, "%zu", rows);
    prad_chapter_cell(table->chapter, "%zu", counts[true]);
    prad_chapter_cell(table->chapter, "%s",
                      isnan(estimate.auc) ? "–" : prad_phrase_estimate(arena, &estimate));
    prad_value *entry = prad_results_estimate(arena, table->figures, group->name, &estimate);
    prad_results_text(arena, entry, "by", group->heading);
    prad_results_text(arena, entry, "model", study->headline.name);
    prad_results_number(arena, entry, "rows", (double)rows);
    prad_results_number(arena, entry, "positives", (double)counts[true]);
    return prad_evidence_add_rates(study, is_member, table->chapter, entry);
}

/* The groups are those of the cohort's table. */
static prad_status add_study(const prad_findings *findings, const breakdown *table) {
    const prad_column *site = prad_cohort_column(findings->table->cohort, "site");
    const prad_compared *compared = &table->study->headline.compared;
    const bool has_its_rows =
        compared->ranking != NULL && compared->rows == table->study->dataset.rows;
    for (size_t index = 0; has_its_rows && index < findings->report->groups.count; index++) {
        const prad_cohort_group *group = &findings->report->groups.items[index];
        if (strcmp(group->heading, "Zone") == 0) {
            PRAD_TRY(add_group(table, group, findings->table->zones));
        } else if (strcmp(group->heading, "Site") == 0) {
            PRAD_TRY(add_group(table, group, site->texts));
        }
    }
    return PRAD_OK;
}

prad_status prad_evidence_of_subgroups(prad_findings *findings) {
    static const char *const headings[] = {
        "Group", "Tested", "Positive", "AUC (95% interval)", "Sensitivity", "Specificity", NULL};
    prad_arena *arena = findings->job->arena;
    prad_chapter lines = {.html.arena = arena};
    prad_value *figures = NULL;
    PRAD_ASSIGN_OR_RETURN(figures, prad_value_new(arena, PRAD_VALUE_LIST));
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(
            add_study(findings, &(breakdown){&findings->studies.items[index], &lines, figures}));
    }
    if (figures->count == 0) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    prad_value_add(arena, findings->figures, "subgroups", figures);
    PRAD_TRY(prad_findings_chapter(findings, "By zone and site", &chapter));
    prad_chapter_paragraph(
        chapter, "The same models, with rows compared only within a group. An AUC within each zone "
                 "is often lower than the whole's, which gains from telling the zones apart. Small "
                 "groups differ by chance.");
    prad_chapter_table_begin(chapter, headings);
    prad_text_add(&chapter->html, prad_text_get(&lines.html));
    prad_chapter_table_end(chapter);
    return PRAD_OK;
}
