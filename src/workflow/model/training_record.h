/* The digests of what a model was trained on, so that `predict` can know those rows again. They lie
 * beside the model and not in it: a model is shared, and whoever held a patient's images could tell
 * from a digest that the patient took part. */
#ifndef PRAD_WORKFLOW_MODEL_TRAINING_RECORD_H
#define PRAD_WORKFLOW_MODEL_TRAINING_RECORD_H

#include "base/name_index.h"
#include "workflow/model/model_file.h"

#include <stdint.h>

prad_status prad_training_record_add(prad_arena *arena, prad_texts *digests, uint64_t digest);

prad_status prad_training_record_write(prad_job *job, const prad_model *model,
                                       const prad_texts *digests);

/* The model is the job's first input. The record is empty unless its own lies beside it. */
prad_status prad_training_record_read(prad_job *job, const prad_model *model,
                                      prad_name_index *record);

bool prad_training_record_holds(const prad_name_index *record, uint64_t digest);

#endif
