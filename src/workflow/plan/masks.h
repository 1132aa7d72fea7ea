/* The part of making a plan that settles which columns of masks serve each image. */
#ifndef PRAD_WORKFLOW_PLAN_MASKS_H
#define PRAD_WORKFLOW_PLAN_MASKS_H

#include "workflow/plan/plan.h"

extern const char *const prad_mask_roles[PRAD_MASK_KINDS];

prad_status prad_source_find_masks(prad_job *job, const prad_cohort *cohort,
                                   const prad_texts *columns, prad_source *source);

bool prad_role_holds_images(const prad_role *role);

prad_status prad_plan_refuse_stray_masks(prad_job *job, const prad_plan *plan);

bool prad_cohort_has_lesion_shapes(const prad_cohort *cohort);

#endif
