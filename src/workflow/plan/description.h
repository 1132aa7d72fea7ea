/* Sentences for a report on how images were prepared. */
#ifndef PRAD_WORKFLOW_PLAN_DESCRIPTION_H
#define PRAD_WORKFLOW_PLAN_DESCRIPTION_H

#include "workflow/plan/plan.h"

/* Where the image comes from, and all that is done to it before its features. */
void prad_image_describe(const prad_image_recipe *image, const prad_cohort *cohort,
                         prad_text *text);

/* Adds a sentence on how each column's registrations went, once the rows have been visited. */
prad_status prad_plan_describe_registrations(prad_arena *arena, const prad_plan *plan,
                                             prad_texts *sentences);

/* Both, for every image. */
prad_status prad_plan_describe(prad_arena *arena, const prad_plan *plan, prad_texts *sentences);

#endif
