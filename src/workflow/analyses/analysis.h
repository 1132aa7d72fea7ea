/* What a recipe's `analyses` provide. Each runs once the models are validated and fitted, and adds
 * chapters to the report and figures to results.json. A new one is a file that defines a
 * prad_analysis, and a row in workflow/analyses/registry.c. */
#ifndef PRAD_WORKFLOW_ANALYSES_ANALYSIS_H
#define PRAD_WORKFLOW_ANALYSES_ANALYSIS_H

#include "workflow/study/study.h"

/* All that a run found. Its job's arena owns whatever is added. */
typedef struct prad_findings {
    prad_job *job;
    const prad_recipe *recipe;
    const prad_feature_table *table; /* With every row, labelled or not. */
    /* One, or else one for each task that could be validated. */
    PRAD_LIST_OF(prad_study) studies;
    prad_verdicts verdicts;    /* Those of the studies, and of any other part of a saved model. */
    const prad_sample *sample; /* The rows that are in any study. */
    prad_report *report;       /* The one study's, or else that of the tasks together. */
    prad_value *results;       /* A list, whose entries follow the studies' in results.json. */
    prad_value *figures;       /* The map that results.json holds under "analyses". */
} prad_findings;

typedef struct prad_analysis {
    prad_component component;
    /* Optional: refuses what cannot run, before any long work. */
    prad_status (*check)(prad_job *job, const prad_recipe *recipe, const void *settings);
    /* One that does not suit the data tells a note, or says nothing, and returns PRAD_OK. */
    prad_status (*run)(prad_findings *findings, const void *settings);
    /* It runs too when a saved model is validated. The studies then hold the model's inputs alone,
     * and their scores are the model's. */
    bool suits_saved_models;
} prad_analysis;

/* Starts a chapter, marked as optimistic if the run is. It stays valid until the next is started.
 */
prad_status prad_findings_chapter(prad_findings *findings, const char *title,
                                  prad_chapter **chapter);

/* A new map in results.json, at analyses.NAME. NULL if memory runs out. */
prad_value *prad_findings_figures(prad_findings *findings, const char *name);

/* The position after the last study that is in the group of study `first`. */
size_t prad_findings_group_end(const prad_findings *findings, size_t first);

/* The task's name within its group. */
const char *prad_study_short_name(const prad_study *study);

/* A heading for the study's group, if the rows are divided. */
void prad_study_head_group(const prad_study *study, prad_chapter *chapter);

/* A heading for the study's task, and the map for its figures. A recipe that lists no tasks gets no
 * heading, and `figures` itself. */
prad_value *prad_study_head_task(const prad_study *study, prad_chapter *chapter,
                                 prad_value *figures);

/* The parts of a run that concern all of its studies. */

prad_status prad_analyses_check(prad_job *job, const prad_recipe *recipe);
prad_status prad_analyses_run(prad_findings *findings);
/* Sets `report`, and fills in all but its chapters. */
prad_status prad_findings_describe(prad_findings *findings);
/* Repeats every study on shuffled labels, and sets a published protocol beside the leak-free one.
 */
prad_status prad_findings_test_chance(prad_findings *findings);
/* One number for all that the predictors read of their rows, to know them again. */
prad_status prad_findings_digest(const prad_findings *findings, const char **digest);
prad_status prad_findings_write_model(const prad_findings *findings);
/* The document of results.json. */
prad_status prad_findings_results(const prad_findings *findings, prad_value **made);
/* Writes the recipe, the results and the page, and tells the result. */
prad_status prad_findings_write_report(prad_findings *findings);

/* The mean of the AUCs of an evaluation for each study, with its interval. */
prad_status prad_findings_mean_estimate(const prad_findings *findings,
                                        const prad_evaluation *evaluations, prad_estimate *mean);

#endif
