#include "features/binning.h"

const char *const prad_convention_names[] = {"ibsi", "pyradiomics", NULL};

prad_status prad_binning_check(const prad_discretisation *binning, prad_grey_convention convention,
                               prad_error *error) {
    const bool is_ibsi = convention == PRAD_GREY_IBSI;
    if (binning->bins == 1 && binning->bin_width == 0 && is_ibsi) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "one grey level has no texture. Set bins to 2 or more");
    }
    if (binning->bin_start.count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "bin_start has several values. Give one");
    }
    if (binning->bin_start.count > 0 && (binning->bin_width == 0 || !is_ibsi)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "bin_start applies to a bin_width under the convention ibsi. Remove it, "
                         "or set those");
    }
    return PRAD_OK;
}
