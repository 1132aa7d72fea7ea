/* The list of filters. */
#include "features/responses/response.h"

// clang-format off
#define EACH(ROW) \
    ROW(prad_mean_filter) \
    ROW(prad_log_filter) \
    ROW(prad_laws_filter) \
    ROW(prad_gabor_filter) \
    ROW(prad_wavelet_filter) \
    ROW(prad_simoncelli_filter) \
    ROW(prad_pyradiomics_wavelet_filter) \
    ROW(prad_pyradiomics_log_filter) \
    ROW(prad_gradient_filter) \
    ROW(prad_square_filter) \
    ROW(prad_square_root_filter) \
    ROW(prad_logarithm_filter) \
    ROW(prad_exponential_filter) \
    ROW(prad_lbp_filter)
// clang-format on

#define DECLARATION(name) extern const prad_filter name;
#define ENTRY(name) &(name).component,

EACH(DECLARATION)

static const prad_filter original = {
    .component = {.name = "original", .help = "The image itself"},
    .stem = "original",
};

const prad_component *const prad_filters[] = {&original.component, EACH(ENTRY) NULL};
