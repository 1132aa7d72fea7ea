/* What a recipe's `analyses` provide. Each runs once the models are validated and fitted, and adds
 * chapters to the report and figures to results.json. A new one is a file that defines a
 * prad_analysis, and a row in analyses.c. */
#ifndef PRAD_WORKFLOW_ANALYSIS_H
#define PRAD_WORKFLOW_ANALYSIS_H

#include "workflow/study.h"

/* All that a run found. Its job's arena owns whatever is added. */
typedef struct prad_findings {
    prad_job *job;
    const prad_recipe *recipe;
    const prad_feature_table *table; /* With every row, labelled or not. */
    /* One, or else one for each task that could be validated. */
    PRAD_LIST_OF(prad_study) studies;
    prad_report *report;
    prad_value *figures; /* The map that results.json holds under "analyses". */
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

prad_status prad_analyses_check(prad_job *job, const prad_recipe *recipe);
prad_status prad_analyses_run(prad_findings *findings);
prad_status prad_findings_write_results(const prad_findings *findings);

#endif
