/* One task from features to figures: validation, the final model, and all that the report says. */
#ifndef PRAD_WORKFLOW_STUDY_STUDY_H
#define PRAD_WORKFLOW_STUDY_STUDY_H

#include "workflow/model/model_file.h"
#include "workflow/model/verdicts.h"
#include "workflow/study/sample.h"

typedef struct prad_study {
    prad_job *job;
    const prad_recipe *recipe;
    const char *name; /* Of its task, or "" if the recipe lists none. */
    prad_verdict
        *verdict; /* Its scope, its classes, and its held-out scores by the table's rows. */
    prad_sample sample;
    prad_selection selection; /* The headline's features. */
    prad_dataset dataset;     /* The sample with those. */
    prad_dataset validated;   /* The same, before any patient takes its highest lesion's values. */
    const prad_predictor *predictor;
    prad_evaluation headline;
    prad_report report;
    prad_texts *baseline_inputs; /* Of each of the report's baselines. */
    size_t evaluations;          /* Of the comparisons, for showing progress. */
    size_t most_evaluations;
} prad_study;

/* Refuses a recipe with a design that cannot run, before any long work. */
prad_status prad_study_check_recipe(prad_job *job, const prad_recipe *recipe);

/* Validates and trains each of the recipe's tasks, and writes every output but the features. The
 * features are those of `images`, or all for an empty list, unless a group names its own. A shard
 * only computes its share of the shuffles. */
prad_status prad_study_train(prad_job *job, const prad_recipe *recipe,
                             const prad_feature_table *table, const prad_texts *images);

/* Measures a saved model by a verdict for each of its parts, and writes the results and the report.
 */
prad_status prad_study_external(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, const prad_verdicts *verdicts);

/* Validates the recipe's design, changed by `variant` unless that is NULL, on any dataset. */
prad_status prad_study_evaluate(prad_study *study, const char *name, const prad_variant *variant,
                                const prad_dataset *dataset, prad_evaluation *evaluation);

/* The parts of a study, each of which fills in some of its report. */

/* Draws the sample, for a study that has its job, recipe, name, verdict and selection. */
prad_status prad_study_start(prad_study *study, const prad_feature_table *table);

/* The study's rows with these features. If they are its own, they are not copied. */
prad_status prad_study_dataset(prad_arena *arena, const prad_study *study,
                               const prad_selection *selection, prad_dataset *dataset);
/* Validates, fits the final model and fills the verdict. */
prad_status prad_study_fit(prad_study *study);
/* Validates the verdict of a saved predictor instead. */
prad_status prad_study_measure(prad_study *study);
/* Refuses a feature that is the label in another form, and notes those that cannot help. */
prad_status prad_study_screen_features(prad_study *study);
/* The headline, the baselines and the comparisons. */
prad_status prad_study_validate(prad_study *study);
/* Sets the headline beside shuffled labels, of which it computes those that the cache lacks. */
prad_status prad_study_shuffle(prad_study *study);
/* Instead of all the other parts: computes the job's share of the shuffles, into the cache. */
prad_status prad_study_shuffle_share(prad_study *study);
prad_status prad_study_describe_cohort(prad_study *study);
prad_status prad_study_describe_features(prad_study *study);
prad_status prad_study_survey_images(prad_study *study);
prad_status prad_study_describe_images(prad_study *study);
prad_status prad_study_draw_examples(prad_study *study);

#endif
