/* The registry of steps. */
#include "learn/step.h"
#include "learn/validate.h"

extern const prad_step prad_auc_filter_step, prad_impute_step, prad_scale_step, prad_logistic_step;

#define ROW(name) extern const prad_step name;
#include "learn/rows_detect.inc"
#include "learn/rows_model.inc"
#include "learn/rows_repeat.inc"
#include "learn/rows_search.inc"
#undef ROW
#define ROW(name) &(name).component,
const prad_component *const prad_steps[] = {
    &prad_auc_filter_step.component,
    &prad_impute_step.component,
    &prad_scale_step.component,
    &prad_logistic_step.component,
#include "learn/rows_detect.inc"
#include "learn/rows_model.inc"
#include "learn/rows_repeat.inc"
#include "learn/rows_search.inc"
    NULL,
};
