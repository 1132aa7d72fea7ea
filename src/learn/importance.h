/* How much each input of a predictor moves its scores. */
#ifndef PRAD_LEARN_IMPORTANCE_H
#define PRAD_LEARN_IMPORTANCE_H

#include "learn/predictor.h"

/* A linear learner's weights. For another, each input's standard deviation of contributions over
 * the dataset that it was fitted on, negative if they tend to fall as the value rises. NULL if the
 * learner cannot tell, or the predictor was loaded. */
prad_status prad_predictor_importances(prad_arena *arena, const prad_runtime *runtime,
                                       const prad_predictor *predictor, const prad_dataset *dataset,
                                       const double **importances);

#endif
