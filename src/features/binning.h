/* The settings by which a family turns values into grey levels. */
#ifndef PRAD_FEATURES_BINNING_H
#define PRAD_FEATURES_BINNING_H

#include "features/grey/region.h"

extern const char *const prad_convention_names[];

/* Rows for a struct with a prad_grey_convention `convention`. */
#define PRAD_CONVENTION_SETTING(owner)                                                             \
    {                                                                                              \
        PRAD_FIELD(owner, convention, CHOICE),                                                     \
            .fallback = "ibsi", .choices = prad_convention_names,                                  \
            .help = "Whose names, bin edges and special cases to follow"                           \
    }

#define PRAD_BINNING_SETTING(owner, field, kind, default_text, most, text)                         \
    {                                                                                              \
        .name = #field, .offset = offsetof(owner, discretisation.field),                           \
        .type = PRAD_SETTING_##kind, .fallback = (default_text), .maximum = (most), .help = (text) \
    }

/* Rows for a struct with a prad_discretisation `discretisation`. */
#define PRAD_BINNING_SETTINGS(owner, default_bins)                                                 \
    PRAD_BINNING_SETTING(owner, bins, INTEGER, default_bins, PRAD_MOST_GREY_LEVELS,                \
                         "The number of grey levels over the region's range; 0 if the values are " \
                         "the levels"),                                                            \
        PRAD_BINNING_SETTING(owner, bin_width, NUMBER, "0", 1e300,                                 \
                             "Above 0, the width of a grey level in the image's unit, in place "   \
                             "of bins"),                                                           \
        PRAD_BINNING_SETTING(owner, bin_start, NUMBERS, "", 0,                                     \
                             "The value at which the first bin of that width starts; by default "  \
                             "the region's least"),                                                \
        PRAD_BINNING_SETTING(owner, keep_levels, INTEGER, "0", PRAD_MOST_GREY_LEVELS,              \
                             "An image with nothing but whole numbers from 1 to this is taken as " \
                             "grey levels, in place of bins")

/* Refuses settings that cannot be followed together. */
prad_status prad_binning_check(const prad_discretisation *binning, prad_grey_convention convention,
                               prad_error *error);

#endif
