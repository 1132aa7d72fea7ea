#include "features/pyradiomics/settings.h"

#include "base/number.h"
#include "codec/python.h"
#include "codec/yaml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Those that PyRadiomics reports whether or not they are given, in its order. */
static const char reported_defaults[] =
    "{minimumROIDimensions: 2, minimumROISize: , normalize: false, normalizeScale: 1, "
    "removeOutliers: , resampledPixelSpacing: , interpolator: sitkBSpline, preCrop: false, "
    "padDistance: 5, distances: [1], force2D: false, force2Ddimension: 0, resegmentRange: , "
    "label: 1, additionalInfo: true}";

static const char *const type_names[] = {"Original",    "Wavelet",    "LoG",
                                         "Square",      "SquareRoot", "Logarithm",
                                         "Exponential", "Gradient",   "LBP2D"};
static const char *const filter_names[PRAD_COUNT_OF(type_names)] = {
    "original",  "pyradiomics_wavelet", "pyradiomics_log", "square", "square_root",
    "logarithm", "exponential",         "gradient",        "lbp"};
static const char *const class_names[] = {"firstorder", "glcm",  "gldm",  "glrlm",
                                          "glszm",      "ngtdm", "shape", "shape2D"};
/* PyRadiomics accepts these names, and gives no column for them. */
static const char *const withdrawn_names[] = {
    "glcm_Dissimilarity", "glcm_Homogeneity1",         "glcm_Homogeneity2",
    "glcm_SumVariance",   "gldm_DependencePercentage", "gldm_GrayLevelNonUniformityNormalized"};
static const char *const interpolator_names[] = {"", "sitkNearestNeighbor", "sitkLinear",
                                                 "sitkBSpline"};

#define TEXTS_OF(array) (&(prad_texts){PRAD_COUNT_OF(array), (const char **)(array)})

/* Our YAML reader leaves True and 3.0 as text. To Python, infinity and nan are words. */
prad_value *prad_pyradiomics_typed(prad_arena *arena, const prad_value *value) {
    double number = value->number;
    if (value->kind == PRAD_VALUE_NUMBER) {
        return (number == floor(number) ? prad_python_int : prad_python_float)(arena, number);
    }
    if (value->kind == PRAD_VALUE_TEXT) {
        const bool is_true = strcasecmp(value->text, "true") == 0;
        return is_true || strcasecmp(value->text, "false") == 0 ? prad_value_flag(arena, is_true)
               : prad_number_parse(value->text, strlen(value->text), &number) && isfinite(number)
                   ? prad_python_float(arena, number)
                   : prad_value_text(arena, value->text);
    }
    prad_value *copy = value->kind == PRAD_VALUE_FLAG ? prad_value_flag(arena, number != 0)
                                                      : prad_value_new(arena, value->kind);
    for (size_t index = 0; index < value->count; index++) {
        prad_value_add(arena, copy, value->items[index]->key,
                       prad_pyradiomics_typed(arena, value->items[index]));
    }
    return copy;
}

/* As Python updates a copy of a dictionary. */
static prad_status update(prad_arena *arena, const prad_value *base, const prad_value *changes,
                          const prad_value **result) {
    prad_value *map = NULL;
    PRAD_ASSIGN_OR_RETURN(map, prad_value_new(arena, PRAD_VALUE_MAP));
    for (size_t index = 0; index < base->count + changes->count; index++) {
        const prad_value *item =
            index < base->count ? base->items[index] : changes->items[index - base->count];
        prad_value *place = prad_value_find(map, item->key);
        if (place == NULL) {
            PRAD_ASSIGN_OR_RETURN(
                place, prad_value_add(arena, map, item->key, prad_value_new(arena, item->kind)));
        }
        *place = *item;
    }
    *result = map;
    return PRAD_OK;
}

static prad_value *typed_item(prad_arena *arena, const char *text, bool is_whole) {
    double number = 0;
    return is_whole && prad_number_parse(text, strlen(text), &number) && isfinite(number)
               ? prad_value_number(arena, number)
               : prad_value_text(arena, text);
}

static prad_status apply_change(prad_arena *arena, const char *change, const prad_value **map,
                                prad_error *error) {
    const char *text = strchr(change, ':');
    if (text == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "-s %s: there is no colon. Write it as in -s binWidth:10", change);
    }
    const char *name = NULL;
    PRAD_ASSIGN_OR_RETURN(name, prad_arena_copy_text(arena, change, (size_t)(text++ - change)));
    const prad_setting *setting = prad_pyradiomics_setting(name);
    const prad_setting_type type = setting != NULL ? setting->type : PRAD_SETTING_TEXT;
    const bool is_list = type == PRAD_SETTING_INTEGERS || type == PRAD_SETTING_NUMBERS;
    prad_texts items = {0};
    PRAD_TRY(is_list ? prad_texts_split(arena, text, &items) : PRAD_OK);
    prad_value *value = is_list ? prad_value_new(arena, PRAD_VALUE_LIST)
                                : typed_item(arena, text, type == PRAD_SETTING_INTEGER);
    for (size_t index = 0; index < items.count; index++) {
        prad_value_add(arena, value, NULL,
                       typed_item(arena, items.items[index], type == PRAD_SETTING_INTEGERS));
    }
    prad_value *changes = prad_value_new(arena, PRAD_VALUE_MAP);
    prad_value_add(arena, changes, name, value);
    PRAD_TRY(prad_arena_status(arena));
    return update(arena, *map, changes, map);
}

static prad_status find_name(prad_arena *arena, const char *place, const prad_texts *known,
                             const char *name, size_t *position, prad_error *error) {
    *position = prad_texts_find(known, name);
    return *position < known->count
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE, "%s: '%s' is not supported. Choose from %s",
                           place, name, prad_texts_join(arena, known, known->count));
}

static prad_status read_interpolator(prad_pyradiomics_parameters *parameters, prad_error *error) {
    static const char *const numbers[] = {"", "1", "2", "3"};
    const char *name = parameters->settings.interpolator_name;
    const size_t by_number = prad_texts_find(TEXTS_OF(numbers), name);
    const size_t by_name = prad_texts_find(TEXTS_OF(interpolator_names), name);
    if (by_number > PRAD_SITK_SPLINE && by_name > PRAD_SITK_SPLINE) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "setting.interpolator: '%s' is not supported. Choose from "
                         "sitkNearestNeighbor, sitkLinear, sitkBSpline",
                         name);
    }
    parameters->interpolator =
        (prad_pyradiomics_interpolator)(by_name < by_number ? by_name : by_number);
    return PRAD_OK;
}

static prad_status check_own_settings(const char *place, const prad_value *own, prad_error *error) {
    if (own->kind != PRAD_VALUE_MAP && own->kind != PRAD_VALUE_NOTHING) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "%s: settings are needed here. Write {} for none",
                         place);
    }
    for (size_t index = 0; index < own->count; index++) {
        const prad_setting *setting = prad_pyradiomics_setting(own->items[index]->key);
        if (setting != NULL && setting->offset < offsetof(prad_pyradiomics_settings, bin_width)) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "%s.%s: this cannot differ between image types. Move it to 'setting', "
                             "or remove it",
                             place, setting->name);
        }
    }
    return PRAD_OK;
}

static prad_status read_type(prad_arena *arena, const prad_value *shared, const prad_value *own,
                             prad_image_type *type, prad_error *error) {
    size_t position = 0;
    const char *place = NULL;
    const prad_value *map = NULL;
    PRAD_TRY(find_name(arena, "imageType", TEXTS_OF(type_names), own->key, &position, error));
    PRAD_ASSIGN_OR_RETURN(place, prad_arena_format(arena, "imageType.%s", own->key));
    PRAD_TRY(check_own_settings(place, own, error));
    PRAD_TRY(update(arena, shared, own, &map));
    PRAD_TRY(prad_pyradiomics_settings_read(arena, place, map, &type->settings, error));
    type->filter = filter_names[position];
    const prad_value *sigmas = prad_value_find(map, "sigma");
    type->sigmas = sigmas != NULL ? prad_pyradiomics_typed(arena, sigmas) : NULL;
    PRAD_TRY(prad_arena_status(arena));
    return sigmas == NULL || sigmas->count == type->settings.sigmas_mm.count
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                           "%s.sigma: a list is needed here. Write it as in [1.0, 3.0]", place);
}

static prad_status read_types(prad_arena *arena, const prad_value *shared, const prad_value *types,
                              prad_pyradiomics_parameters *parameters, prad_error *error) {
    if (types->count == 0) {
        prad_value *usual = prad_value_new(arena, PRAD_VALUE_MAP);
        prad_value_add(arena, usual, type_names[0], prad_value_new(arena, PRAD_VALUE_MAP));
        PRAD_TRY(prad_arena_status(arena));
        types = usual;
    }
    PRAD_NEW(arena, parameters->types.items, types->count);
    parameters->types.count = types->count;
    for (size_t index = 0; index < types->count; index++) {
        PRAD_TRY(
            read_type(arena, shared, types->items[index], &parameters->types.items[index], error));
    }
    parameters->shown_types = prad_pyradiomics_typed(arena, types);
    return prad_arena_status(arena);
}

static prad_status read_class(prad_arena *arena, const prad_value *list,
                              prad_pyradiomics_parameters *parameters, prad_error *error) {
    size_t position = 0;
    PRAD_TRY(find_name(arena, "featureClass", TEXTS_OF(class_names), list->key, &position, error));
    prad_feature_class chosen = {class_names[position], .is_named = true};
    bool is_list = list->kind == PRAD_VALUE_LIST || list->kind == PRAD_VALUE_NOTHING;
    for (size_t index = 0; is_list && index < list->count; index++) {
        const char *name = NULL;
        is_list = list->items[index]->kind == PRAD_VALUE_TEXT;
        PRAD_ASSIGN_OR_RETURN(name, prad_arena_format(arena, "%s_%s", chosen.name,
                                                      is_list ? list->items[index]->text : ""));
        if (prad_texts_find(TEXTS_OF(withdrawn_names), name) < PRAD_COUNT_OF(withdrawn_names)) {
            PRAD_TRY(PRAD_NOTE(arena, &parameters->notes,
                               "PyRadiomics has withdrawn %s, so it has no column", name));
        } else {
            PRAD_TRY(prad_texts_add_new(arena, &chosen.features, &(prad_texts){1, &name}));
        }
    }
    if (!is_list) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "featureClass.%s: a list of names is needed here. Leave it empty for all",
                         chosen.name);
    }
    if (list->count == 0 || chosen.features.count > 0) {
        parameters->classes.items[parameters->classes.count++] = chosen;
    }
    return PRAD_OK;
}

static prad_status read_classes(prad_arena *arena, const prad_value *classes, bool has_file,
                                prad_pyradiomics_parameters *parameters, prad_error *error) {
    PRAD_NEW(arena, parameters->classes.items, PRAD_COUNT_OF(class_names) + classes->count);
    for (size_t index = 0; index < classes->count; index++) {
        PRAD_TRY(read_class(arena, classes->items[index], parameters, error));
    }
    /* Without any file PyRadiomics leaves out the last. */
    const size_t usual = PRAD_COUNT_OF(class_names) - (has_file ? 0 : 1);
    for (size_t index = 0; classes->count == 0 && index < usual; index++) {
        parameters->classes.items[parameters->classes.count++].name = class_names[index];
    }
    return PRAD_OK;
}

prad_status prad_pyradiomics_read(prad_arena *arena, const prad_pyradiomics_file *file,
                                  const prad_texts *changes,
                                  prad_pyradiomics_parameters *parameters, prad_error *error) {
    static const prad_value empty = {.kind = PRAD_VALUE_MAP};
    const prad_pyradiomics_file given =
        file != NULL ? *file : (prad_pyradiomics_file){&empty, &empty, &empty, &empty};
    *parameters = (prad_pyradiomics_parameters){0};
    prad_value *defaults = NULL;
    const prad_value *map = NULL;
    PRAD_TRY(
        prad_yaml_parse(arena, reported_defaults, strlen(reported_defaults), &defaults, error));
    PRAD_TRY(update(arena, defaults, given.setting, &map));
    for (size_t index = 0; index < changes->count; index++) {
        PRAD_TRY(apply_change(arena, changes->items[index], &map, error));
    }
    PRAD_TRY(prad_pyradiomics_settings_read(arena, "setting", map, &parameters->settings, error));
    PRAD_TRY(read_interpolator(parameters, error));
    PRAD_TRY(prad_voxel_settings_read(arena, given.voxel_setting, &parameters->voxel, error));
    PRAD_TRY(read_types(arena, map, given.image_type, parameters, error));
    PRAD_TRY(read_classes(arena, given.feature_class, file != NULL, parameters, error));
    PRAD_TRY(update(arena, map, given.voxel_setting, &map));
    parameters->shown_settings = prad_pyradiomics_typed(arena, map);
    PRAD_TRY(prad_arena_status(arena));
    /* This also checks the names of features and wavelets, which only the families know. */
    prad_texts names;
    return prad_pyradiomics_bank(arena, parameters, &(prad_pyradiomics_request){0},
                                 &parameters->usual_bank, &names, &parameters->usual_notes, error);
}
