/* The training and the test rows of a hold-out, each with its own figures. */
#ifndef PRAD_LEARN_PARTS_H
#define PRAD_LEARN_PARTS_H

#include "learn/folds.h"

/* Sets the evaluation's `training` and `test`. */
prad_status prad_describe_parts(prad_arena *arena, const prad_trial *trial,
                                const prad_scored_whole *scored, prad_evaluation *evaluation);

#endif
