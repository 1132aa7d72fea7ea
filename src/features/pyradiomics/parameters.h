/* PyRadiomics' parameters, and the families of ours that give its features. */
#ifndef PRAD_FEATURES_PYRADIOMICS_PARAMETERS_H
#define PRAD_FEATURES_PYRADIOMICS_PARAMETERS_H

#include "data/stated_grid.h"
#include "features/bank.h"

/* A parameter file as it was written. */
typedef struct prad_pyradiomics_file {
    const prad_value *setting;
    const prad_value *image_type;
    const prad_value *feature_class;
    const prad_value *voxel_setting;
} prad_pyradiomics_file;

extern const prad_setting prad_pyradiomics_file_table[];

/* In the order of SimpleITK's numbers, with none in the place of 0. */
typedef enum prad_pyradiomics_interpolator {
    PRAD_SITK_NONE,
    PRAD_SITK_NEAREST,
    PRAD_SITK_LINEAR,
    PRAD_SITK_SPLINE,
} prad_pyradiomics_interpolator;

typedef enum prad_resegment_mode {
    PRAD_RESEGMENT_ABSOLUTE,
    PRAD_RESEGMENT_RELATIVE,
    PRAD_RESEGMENT_SIGMA,
} prad_resegment_mode;

/* A number that is not given, and has no default, is 0. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order has a meaning. */
typedef struct prad_pyradiomics_settings {
    int least_dimensions;
    int least_size;
    double geometry_tolerance;
    bool corrects_mask;
    bool has_diagnostics;
    int label;
    int label_channel;
    bool normalises;
    double normal_scale;
    double outlier_limit;
    prad_numbers spacing_mm;
    const char *interpolator_name;
    int pad_distance;
    bool crops;
    prad_numbers resegment_range;
    prad_resegment_mode resegment_mode;
    bool resegments_shape;
    /* An image type may have its own of those from here on. */
    double bin_width;
    int bin_count;
    prad_integers distances;
    bool is_planar;
    int planar_dimension;
    prad_numbers sigmas_mm;
    int start_level;
    int level;
    const char *wavelet;
    bool gradient_uses_spacing;
    double lbp_radius;
    int lbp_samples;
    const char *lbp_method;
    int shift;
    bool is_symmetric;
    const char *weighting;
    int dependence_tolerance;
} prad_pyradiomics_settings;

typedef struct prad_voxel_settings {
    int radius;
    bool is_masked;
    const char *blank_text; /* It may be nan. */
    int batch;
    double blank;
} prad_voxel_settings;

typedef struct prad_image_type {
    const char *filter; /* Ours. */
    prad_pyradiomics_settings settings;
    const prad_value *sigmas; /* As Python holds them, since 3 and 3.0 give different names. */
} prad_image_type;

typedef struct prad_feature_class {
    const char *name;
    prad_texts features; /* With the class's name in front. None stands for all. */
    bool is_named;       /* The parameters list it. */
} prad_feature_class;

typedef struct prad_pyradiomics_parameters {
    prad_pyradiomics_settings settings;
    prad_pyradiomics_interpolator interpolator;
    prad_voxel_settings voxel;
    PRAD_LIST_OF(prad_image_type) types;
    PRAD_LIST_OF(prad_feature_class) classes;
    /* As PyRadiomics reports them; see codec/python.h. */
    const prad_value *shown_settings;
    const prad_value *shown_types;
    prad_texts notes;
    /* For an image that leaves nothing out. Making it takes longer than a small lesion does. */
    const prad_bank *usual_bank;
    prad_texts usual_notes;
} prad_pyradiomics_parameters;

/* `file` is NULL for the defaults. Each of `changes` is NAME:VALUE, for one of `setting`. What we
 * do not support is refused by its name, as PRAD_ERROR_USAGE. */
prad_status prad_pyradiomics_read(prad_arena *arena, const prad_pyradiomics_file *file,
                                  const prad_texts *changes,
                                  prad_pyradiomics_parameters *parameters, prad_error *error);

/* A copy of what our YAML reader gives, with the types that Python's would; see codec/python.h. */
prad_value *prad_pyradiomics_typed(prad_arena *arena, const prad_value *value);

static inline bool prad_pyradiomics_resamples(const prad_pyradiomics_parameters *parameters) {
    return parameters->interpolator != PRAD_SITK_NONE && parameters->settings.spacing_mm.count > 0;
}

typedef struct prad_pyradiomics_request {
    bool wants_maps;
    /* The grid and the region's box, which decide what PyRadiomics leaves out. If they are NULL,
     * the image is 3D and the columns do not depend on it. */
    const prad_stated_grid *grid;
    const prad_box *box;
} prad_pyradiomics_request;

/* The bank, in the order of PyRadiomics' columns, and the names of those. */
prad_status prad_pyradiomics_bank(prad_arena *arena, const prad_pyradiomics_parameters *parameters,
                                  const prad_pyradiomics_request *request, const prad_bank **bank,
                                  prad_texts *names, prad_texts *notes, prad_error *error);

#endif
