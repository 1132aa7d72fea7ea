/* Fitting a recipe to what a cohort offers: its images, and the masks that every row has. */
#ifndef PRAD_WORKFLOW_PLAN_OFFERS_H
#define PRAD_WORKFLOW_PLAN_OFFERS_H

#include "workflow/plan/plan.h"

/* Those of the `listed` images that nearly every row has. The name "other" among them stands for
 * each further column of 3D images. */
prad_status prad_images_on_offer(prad_job *job, const prad_cohort *cohort,
                                 const prad_extraction *extraction, const prad_texts *listed,
                                 prad_texts *images);

/* Moves the families of `where_given` that the cohort allows to the plan's images. */
prad_status prad_plan_take_offers(prad_job *job, prad_plan *plan);

#endif
