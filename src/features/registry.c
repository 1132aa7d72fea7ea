/* The list of families, and recognising their names. */
#include "features/catalogue.h"
#include "features/summary.h"

#include <string.h>

extern const prad_family prad_glcm_family, prad_region_glcm_family, prad_lbp_family,
    prad_hog_family, prad_gabor_family, prad_haar_family, prad_hu_family, prad_zernike_family,
    prad_sobel_family, prad_first_order_family;

#define ROW(name) extern const prad_family name;
#include "features/rows_bank.inc"
#include "features/rows_filters.inc"
#include "features/rows_ibsi.inc"
#include "features/rows_lesion.inc"
#include "features/rows_maps.inc"
#include "features/rows_pyrad.inc"
#include "features/rows_texture.inc"
#include "features/rows_voxel.inc"
#undef ROW
#define ROW(name) &(name).component,
const prad_component *const prad_families[] = {
    &prad_glcm_family.component,
    &prad_region_glcm_family.component,
    &prad_lbp_family.component,
    &prad_hog_family.component,
    &prad_gabor_family.component,
    &prad_haar_family.component,
    &prad_hu_family.component,
    &prad_zernike_family.component,
    &prad_sobel_family.component,
    &prad_first_order_family.component,
#include "features/rows_bank.inc"
#include "features/rows_filters.inc"
#include "features/rows_ibsi.inc"
#include "features/rows_lesion.inc"
#include "features/rows_maps.inc"
#include "features/rows_pyrad.inc"
#include "features/rows_texture.inc"
#include "features/rows_voxel.inc"
    NULL,
};

/* What follows the stem and any one pair of brackets, or NULL if `name` does not begin so. */
static const char *after_stem(const char *name, const char *stem) {
    if (*stem == '#') {
        const size_t digits = strspn(name, "0123456789");
        return digits > 0 ? after_stem(name + digits, stem + 1) : NULL;
    }
    const size_t length = strlen(stem);
    if (strncmp(name, stem, length) != 0) {
        return NULL;
    }
    const char *closing = strchr(name + length, ')');
    return name[length] == '(' && closing != NULL ? closing + 1 : name + length;
}

static bool has_stem(const char *name, const char *stem) {
    const char *rest = after_stem(name, stem);
    return rest != NULL && (*rest == '\0' || (*rest == '-' && prad_is_measure(rest + 1)));
}

/* Its family is NULL for a name that no family gives. */
static prad_feature_kind kind_of(const char *name) {
    for (const prad_component *const *entry = prad_families; *entry != NULL; entry++) {
        const prad_family *family = (const prad_family *)*entry;
        const char *title = family->title_of != NULL ? family->title_of(name) : NULL;
        if (title != NULL) {
            return (prad_feature_kind){.family = title,
                                       .is_first_order = family->kind.is_first_order};
        }
        for (size_t index = 0; index < PRAD_COUNT_OF(family->catalogues); index++) {
            if (family->catalogues[index] != NULL &&
                prad_catalogue_find(family->catalogues[index], name) != NULL) {
                return family->kind;
            }
        }
        for (size_t index = 0; index < PRAD_COUNT_OF(family->stems); index++) {
            if (family->stems[index] != NULL && has_stem(name, family->stems[index])) {
                return family->kind;
            }
        }
    }
    return (prad_feature_kind){0};
}

prad_feature_kind prad_feature_kind_of(const char *column) {
    prad_feature_kind kind = kind_of(column);
    /* A dash follows an image's name and an underscore a response's, and each may hold either. */
    for (const char *joint = "-_"; *joint != '\0'; joint++) {
        for (const char *end = strchr(column, *joint); kind.family == NULL && end != NULL;
             end = strchr(end + 1, *joint)) {
            kind = kind_of(end + 1);
        }
    }
    return kind.family != NULL ? kind : (prad_feature_kind){.family = "other"};
}

const char *prad_family_title(const prad_component *family) {
    return ((const prad_family *)family)->kind.family;
}
