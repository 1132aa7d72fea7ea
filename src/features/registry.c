/* The list of families, and recognising their names. */
#include "features/catalogue.h"
#include "features/summary.h"

#include <string.h>

// clang-format off
#define EACH(ROW) \
    ROW(prad_glcm_family) \
    ROW(prad_region_glcm_family) \
    ROW(prad_lbp_family) \
    ROW(prad_hog_family) \
    ROW(prad_gabor_family) \
    ROW(prad_haar_family) \
    ROW(prad_hu_family) \
    ROW(prad_zernike_family) \
    ROW(prad_sobel_family) \
    ROW(prad_first_order_family) \
    ROW(prad_refined_regions_family) \
    ROW(prad_surface_family) \
    ROW(prad_harris_family) \
    ROW(prad_shi_tomasi_family) \
    ROW(prad_edge_objects_family) \
    ROW(prad_window_haar_family) \
    ROW(prad_gaussian_band_family) \
    ROW(prad_contours_family) \
    ROW(prad_slice_hu_family) \
    ROW(prad_mean_gabor_family) \
    ROW(prad_lbp_code_family) \
    ROW(prad_laws_2d_family) \
    ROW(prad_laws_3d_family) \
    ROW(prad_binary_zernike_family) \
    ROW(prad_filtered_family) \
    ROW(prad_morphology_family) \
    ROW(prad_planar_shape_family) \
    ROW(prad_local_intensity_family) \
    ROW(prad_statistics_family) \
    ROW(prad_histogram_family) \
    ROW(prad_volume_histogram_family) \
    ROW(prad_diagnostics_family) \
    ROW(prad_contrast_family) \
    ROW(prad_summary_family) \
    ROW(prad_intensity_family) \
    ROW(prad_window_statistics_family) \
    ROW(prad_gabor_modulus_family) \
    ROW(prad_edges_family) \
    ROW(prad_haar_detail_family) \
    ROW(prad_statistic_maps_family) \
    ROW(prad_pyradiomics_family) \
    ROW(prad_haralick_family) \
    ROW(prad_collage_family) \
    ROW(prad_grey_matrices_family) \
    ROW(prad_matrix_maps_family) \
    ROW(prad_gland_scores_family) \
    ROW(prad_gland_position_family)
// clang-format on

#define DECLARATION(name) extern const prad_family name;
#define ENTRY(name) &(name).component,

EACH(DECLARATION)

const prad_component *const prad_families[] = {EACH(ENTRY) NULL};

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
