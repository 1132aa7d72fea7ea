/* The inside of a bank, for its drivers. */
#ifndef PRAD_FEATURES_LAYOUT_H
#define PRAD_FEATURES_LAYOUT_H

#include "features/summary.h"

typedef struct prad_feature {
    size_t part;
    size_t output;
    size_t support; /* Its position among the bank's. */
    const char *map_name;
    const prad_summary *summary; /* NULL for the median, and for a feature without a map. */
    size_t measure;              /* Its position among the summary's. */
} prad_feature;

typedef struct prad_bank_part {
    const prad_family *family;
    prad_part_outline outline;
    PRAD_LIST_OF(size_t) features;
} prad_bank_part;

struct prad_bank {
    prad_texts names;
    prad_feature *features; /* One per name. */
    PRAD_LIST_OF(prad_bank_part) parts;
    PRAD_LIST_OF(prad_support) supports;
    int margin[3]; /* The furthest that any feature reads beyond a region. */
    bool uses_gland;
    bool uses_stored;
    bool uses_zone;
    bool uses_gland_grey; /* Some part is told the gland's grey range. */
};

prad_status prad_layout_families(prad_layout *layout, const prad_instances *families);

/* The bank's margin, or that of a part on this grid if it is wider. */
void prad_bank_margin(const prad_bank *bank, const prad_grid *grid, int margin[3]);

/* The part's margin in the plane of a slice. */
static inline int prad_part_margin(const prad_bank_part *part) {
    const int *margin = part->outline.margin;
    return margin[0] > margin[1] ? margin[0] : margin[1];
}

#endif
