/* The transform that each registration found, for users to check or to apply elsewhere. */
#ifndef PRAD_WORKFLOW_OUTPUT_REGISTRATION_TABLE_H
#define PRAD_WORKFLOW_OUTPUT_REGISTRATION_TABLE_H

#include "workflow/plan/plan.h"

/* Writes registrations.csv and says so, if the plan registers any image. */
prad_status prad_plan_write_registrations(prad_job *job, const prad_plan *plan);

#endif
