/* The tasks of a recipe: which rows each predictor is for, and which grades it picks out. */
#ifndef PRAD_WORKFLOW_MODEL_SCOPE_H
#define PRAD_WORKFLOW_MODEL_SCOPE_H

#include "workflow/cohort/outcome.h"
#include "workflow/table/feature_table.h"

typedef struct prad_scope {
    const char *group;     /* "" if the rows are not divided. */
    prad_texts zones;      /* None for every row. */
    const char *grade_set; /* "" for the recipe's one label. */
    prad_integers grades;
    prad_texts images; /* None for every feature. A model does not keep them. */
} prad_scope;

typedef PRAD_LIST_OF(prad_scope) prad_scopes;

/* Describes prad_scope, for the parts of a model. */
extern const prad_component prad_scope_settings;

/* Such as "PZ: GG1". It is "" for the one task of a recipe that lists none. NULL if memory runs
 * out. */
const char *prad_scope_name(prad_arena *arena, const prad_scope *scope);

/* Whether the table shows, or a zones mask may yet show, a lesion in one of `zones`. */
bool prad_zones_may_occur(const prad_cohort *cohort, const prad_texts *zones);

/* Whether the recipe's grade sets apply, which a label or positive values of the user's end. */
bool prad_task_has_grade_sets(const prad_task_recipe *task);

bool prad_cohort_gives_all(const prad_cohort *cohort, const prad_recipe *recipe,
                           const prad_texts *images);

/* The images to take from a cohort: the user's, those of the groups that it has, or the default. */
prad_status prad_images_for_groups(prad_job *job, const prad_recipe *recipe,
                                   const prad_cohort *cohort, prad_texts *images);

/* Adds `zones` to those whose lesions cannot do without the image. */
prad_status prad_source_serves(prad_arena *arena, const prad_texts *zones, prad_source *source);

/* Lets a lesion do without the images of other zones' groups. */
prad_status prad_plan_follow_groups(prad_arena *arena, const prad_recipe *recipe, prad_plan *plan);

/* A scope for each grade set in each group that has rows, group by group. `images` serve where no
 * group names its own. */
prad_status prad_scopes_find(prad_job *job, const prad_recipe *recipe,
                             const prad_feature_table *table, const prad_texts *images,
                             prad_scopes *scopes);

/* Refuses labels that cannot be read, or that give no task both classes, before any long work. */
prad_status prad_scopes_check_labels(prad_job *job, const prad_task_recipe *task,
                                     const prad_cohort *cohort);

/* The classes of one task, for the rows of every zone. */
prad_status prad_scope_read_labels(prad_job *job, const prad_task_recipe *task,
                                   const prad_scope *scope, const prad_cohort *cohort,
                                   prad_classes *classes);

/* The same, with the rows of other zones left out. */
prad_status prad_scope_classes(prad_job *job, const prad_task_recipe *task, const prad_scope *scope,
                               const prad_feature_table *table, prad_classes *classes);

#endif
