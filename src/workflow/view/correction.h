/* Registrations and bias fields. Each is worked out once in a command, however many passes, lesions
 * and maps need it. */
#ifndef PRAD_WORKFLOW_VIEW_CORRECTION_H
#define PRAD_WORKFLOW_VIEW_CORRECTION_H

#include "prep/bias.h"
#include "workflow/view/view.h"

/* Of one file. The rows that share it are of one exam, and so are visited by one thread. */
typedef struct prad_correction {
    bool is_aligned;
    prad_alignment alignment;
    bool has_bias;
    prad_bias_field bias;
} prad_correction;

/* Gives each source that needs them its corrections, yet to be worked out. */
prad_status prad_plan_add_corrections(prad_job *job, prad_plan *plan);

/* Moves the view's stored grid to where the T2w image shows the same tissue, if the recipe asks. */
prad_status prad_view_align(prad_view *view, prad_error *error);

/* Divides a patch of the view's file by its bias field, if the recipe asks for that on this row. */
prad_status prad_view_remove_bias(prad_view *view, prad_patch *patch, prad_error *error);

#endif
