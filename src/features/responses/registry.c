/* The list of filters. */
#include "features/responses/response.h"

extern const prad_filter prad_mean_filter, prad_log_filter, prad_laws_filter, prad_gabor_filter,
    prad_wavelet_filter, prad_simoncelli_filter, prad_pyradiomics_wavelet_filter,
    prad_pyradiomics_log_filter, prad_gradient_filter, prad_square_filter, prad_square_root_filter,
    prad_logarithm_filter, prad_exponential_filter, prad_lbp_filter;

static const prad_filter original = {
    .component = {.name = "original", .help = "The image itself"},
    .stem = "original",
};

const prad_component *const prad_filters[] = {
    &original.component,
    &prad_mean_filter.component,
    &prad_log_filter.component,
    &prad_laws_filter.component,
    &prad_gabor_filter.component,
    &prad_wavelet_filter.component,
    &prad_simoncelli_filter.component,
    &prad_pyradiomics_wavelet_filter.component,
    &prad_pyradiomics_log_filter.component,
    &prad_gradient_filter.component,
    &prad_square_filter.component,
    &prad_square_root_filter.component,
    &prad_logarithm_filter.component,
    &prad_exponential_filter.component,
    &prad_lbp_filter.component,
    NULL,
};
