/* The registry of steps. */
#include "learn/step.h"
#include "learn/validate.h"

// clang-format off
#define EACH(ROW) \
    ROW(prad_auc_filter_step) \
    ROW(prad_impute_step) \
    ROW(prad_scale_step) \
    ROW(prad_logistic_step) \
    ROW(prad_percentile_icc_step) \
    ROW(prad_unskew_step) \
    ROW(prad_combat_step) \
    ROW(prad_forest_step) \
    ROW(prad_ensemble_step) \
    ROW(prad_icc_filter_step) \
    ROW(prad_scans_step) \
    ROW(prad_rank_step) \
    ROW(prad_least_squares_step) \
    ROW(prad_subset_search_step) \
    ROW(prad_knn_step) \
    ROW(prad_min_max_step) \
    ROW(prad_lasso_step) \
    ROW(prad_augment_step) \
    ROW(prad_svm_step)
// clang-format on

#define DECLARATION(name) extern const prad_step name;
#define ENTRY(name) &(name).component,

EACH(DECLARATION)

const prad_component *const prad_steps[] = {EACH(ENTRY) NULL};
