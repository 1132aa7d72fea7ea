/* PyRadiomics' image types and classes, written as a recipe lists families. */
#include "features/pyradiomics/parameters.h"

#include "codec/python.h"

#include <math.h>
#include <string.h>

typedef struct translation {
    prad_arena *arena;
    const prad_pyradiomics_parameters *parameters;
    const prad_pyradiomics_request *request;
    int dimensions;
    prad_texts *notes;
    prad_value *families;
} translation;

/* Appends `- name: {}` to a list, and returns the settings. */
static prad_value *add_entry(const translation *work, prad_value *list, const char *name) {
    prad_value *entry =
        prad_value_add(work->arena, list, NULL, prad_value_new(work->arena, PRAD_VALUE_MAP));
    return prad_value_add(work->arena, entry, name, prad_value_new(work->arena, PRAD_VALUE_MAP));
}

static prad_value *put_list(const translation *work, prad_value *map, const char *key) {
    return prad_value_add(work->arena, map, key, prad_value_new(work->arena, PRAD_VALUE_LIST));
}

static void put_number(const translation *work, prad_value *map, const char *key, double number) {
    prad_value_add(work->arena, map, key, prad_value_number(work->arena, number));
}

static void put_text(const translation *work, prad_value *map, const char *key, const char *text) {
    prad_value_add(work->arena, map, key, prad_value_text(work->arena, text));
}

static void put_features(const translation *work, prad_value *list,
                         const prad_feature_class *chosen) {
    for (size_t index = 0; index < chosen->features.count; index++) {
        put_text(work, list, NULL, chosen->features.items[index]);
    }
}

/* PyRadiomics counts its dimensions from the slowest. */
static int slice_axis(const translation *work, const prad_pyradiomics_settings *settings) {
    const int axis = work->dimensions - 1 - settings->planar_dimension;
    return axis >= 0 ? axis : 2;
}

static void put_shared(const translation *work, const prad_pyradiomics_settings *settings,
                       prad_value *map) {
    put_number(work, map, "bins", settings->bin_count);
    put_number(work, map, "bin_width", settings->bin_count > 0 ? 0 : settings->bin_width);
    if (work->request->wants_maps) {
        put_number(work, map, "window", 2 * work->parameters->voxel.radius + 1);
    }
}

static void add_first_order(const translation *work, const prad_pyradiomics_settings *settings,
                            const prad_feature_class *chosen, prad_value *list) {
    prad_value *map =
        add_entry(work, list, work->request->wants_maps ? "statistic_maps" : "statistics");
    put_shared(work, settings, map);
    put_number(work, map, "shift", settings->shift);
    put_features(work, put_list(work, map, "features"), chosen);
    if (!work->request->wants_maps) {
        put_text(work, map, "convention", "pyradiomics");
    } else if (settings->is_planar || work->dimensions == 2) {
        put_number(work, map, "slice_axis", settings->is_planar ? slice_axis(work, settings) : 2);
    }
}

/* Returns its list of features. */
static prad_value *add_matrices(const translation *work, const prad_pyradiomics_settings *settings,
                                prad_value *list) {
    prad_value *map =
        add_entry(work, list, work->request->wants_maps ? "matrix_maps" : "grey_matrices");
    const bool is_merged = *settings->weighting != '\0';
    const bool is_weighted = is_merged && strcmp(settings->weighting, "no_weighting") != 0;
    put_shared(work, settings, map);
    put_text(work, map, "convention", "pyradiomics");
    put_text(work, map, "dimensions", settings->is_planar || work->dimensions == 2 ? "2_5D" : "3D");
    put_number(work, map, "slice_axis", settings->is_planar ? slice_axis(work, settings) : 2);
    put_text(work, map, "directions", is_merged ? "comb" : "avg");
    put_text(work, map, "weighting", is_weighted ? settings->weighting : "none");
    put_number(work, map, "symmetric", settings->is_symmetric);
    put_number(work, map, "tolerance", settings->dependence_tolerance);
    prad_value *distances = put_list(work, map, "distances");
    for (size_t index = 0; index < settings->distances.count; index++) {
        put_number(work, distances, NULL, settings->distances.items[index]);
    }
    return put_list(work, map, "features");
}

static bool is_shape(const prad_feature_class *chosen) {
    return strncmp(chosen->name, "shape", strlen("shape")) == 0;
}

/* Matrices that follow each other share an entry, and so their grey levels. */
static prad_value *classes_of(const translation *work, const prad_pyradiomics_settings *settings) {
    prad_value *list = prad_value_new(work->arena, PRAD_VALUE_LIST);
    prad_value *features = NULL;
    for (size_t index = 0; index < work->parameters->classes.count; index++) {
        const prad_feature_class *chosen = &work->parameters->classes.items[index];
        if (strcmp(chosen->name, "firstorder") == 0) {
            add_first_order(work, settings, chosen, list);
            features = NULL;
        } else if (!is_shape(chosen)) {
            features = features != NULL ? features : add_matrices(work, settings, list);
            put_features(work, features, chosen);
            if (chosen->features.count == 0) {
                put_text(work, features, NULL, chosen->name);
            }
        }
    }
    return list;
}

static bool is_wide_enough(const prad_stated_grid *grid, double sigma_mm) {
    bool is_wide = true;
    for (int axis = 0; grid != NULL && axis < grid->dimensions; axis++) {
        is_wide &= grid->size[axis] >= fmax(4, ceil(sigma_mm / grid->spacing_mm[axis]) + 1);
    }
    return is_wide;
}

static prad_status add_laplacians(const translation *work, const prad_image_type *type,
                                  prad_value *filters) {
    const prad_numbers *sigmas = &type->settings.sigmas_mm;
    for (size_t index = 0; index < sigmas->count; index++) {
        prad_text label = {.arena = work->arena};
        prad_python_add_text(&label, type->sigmas->items[index]);
        PRAD_TRY(prad_arena_status(work->arena));
        if (!is_wide_enough(work->request->grid, sigmas->items[index])) {
            PRAD_TRY(PRAD_NOTE(work->arena, work->notes,
                               "the image is too small for LoG with a sigma of %s mm, which is "
                               "left out",
                               prad_text_get(&label)));
            continue;
        }
        char *point = strchr(prad_text_get(&label), '.');
        if (point != NULL) {
            *point = '-';
        }
        prad_value *map = add_entry(work, filters, type->filter);
        put_number(work, map, "sigma_mm", sigmas->items[index]);
        put_text(work, map, "label", prad_text_get(&label));
        if (work->dimensions == 2) {
            put_number(work, map, "dimensions", 2);
        }
    }
    return sigmas->count > 0 ? PRAD_OK
                             : prad_texts_add(work->arena, work->notes,
                                              "LoG has no sigma, and so gives no features");
}

static void add_filter(const translation *work, const prad_image_type *type, prad_value *filters) {
    static const char *const planes[2][3] = {{"y", "x", "xy"}, {"yz", "xz", "xy"}};
    const prad_pyradiomics_settings *settings = &type->settings;
    const bool is_flat = work->dimensions == 2;
    const char *plane = planes[!is_flat][slice_axis(work, settings)];
    prad_value *map = add_entry(work, filters, type->filter);
    if (strcmp(type->filter, "pyradiomics_wavelet") == 0) {
        put_text(work, map, "wavelet", settings->wavelet);
        put_number(work, map, "level", settings->level);
        put_number(work, map, "start_level", settings->start_level);
        put_text(work, map, "axes", settings->is_planar ? plane : is_flat ? "xy" : "xyz");
    } else if (strcmp(type->filter, "gradient") == 0) {
        put_number(work, map, "use_spacing", settings->gradient_uses_spacing);
    } else if (strcmp(type->filter, "lbp") == 0) {
        put_number(work, map, "radius", settings->lbp_radius);
        put_number(work, map, "samples", settings->lbp_samples);
        put_text(work, map, "method", settings->lbp_method);
        put_text(work, map, "axes", is_flat ? "xy" : plane);
    }
}

static prad_status add_filtered(const translation *work, prad_value *filters, prad_value *of) {
    PRAD_TRY(prad_arena_status(work->arena));
    if (filters->count > 0 && of->count > 0) {
        prad_value *map = add_entry(work, work->families, "filtered");
        prad_value_add(work->arena, map, "filters", filters);
        prad_value_add(work->arena, map, "of", of);
    }
    return PRAD_OK;
}

static prad_status add_type(const translation *work, const prad_image_type *type) {
    prad_value *filters = prad_value_new(work->arena, PRAD_VALUE_LIST);
    if (strcmp(type->filter, "pyradiomics_log") == 0) {
        PRAD_TRY(add_laplacians(work, type, filters));
    } else {
        add_filter(work, type, filters);
    }
    return add_filtered(work, filters, classes_of(work, &type->settings));
}

/* Why a class of shapes is left out, or NULL. */
static const char *obstacle_to(const translation *work, const prad_feature_class *chosen) {
    const prad_pyradiomics_settings *settings = &work->parameters->settings;
    const prad_box *box = work->request->box;
    if (strcmp(chosen->name, "shape") == 0) {
        return work->dimensions == 3 ? NULL : "the image is 2D. Use shape2D";
    }
    if (work->dimensions == 2) {
        return NULL;
    }
    if (!settings->is_planar) {
        return "the image is 3D. Set force2D";
    }
    const bool is_flat =
        box != NULL ? box->size[slice_axis(work, settings)] == 1 : chosen->is_named;
    return is_flat ? NULL : "the mask lies on several slices";
}

static prad_status add_shape(const translation *work, const char *name, const char *family) {
    for (size_t index = 0; index < work->parameters->classes.count; index++) {
        const prad_feature_class *chosen = &work->parameters->classes.items[index];
        if (strcmp(chosen->name, name) != 0) {
            continue;
        }
        const char *obstacle = obstacle_to(work, chosen);
        if (obstacle != NULL) {
            return chosen->is_named ? PRAD_NOTE(work->arena, work->notes, "%s is left out, as %s",
                                                name, obstacle)
                                    : PRAD_OK;
        }
        prad_value *filters = prad_value_new(work->arena, PRAD_VALUE_LIST);
        prad_value *of = prad_value_new(work->arena, PRAD_VALUE_LIST);
        prad_value *map = add_entry(work, of, family);
        put_text(work, filters, NULL, "original");
        put_features(work, put_list(work, map, "features"), chosen);
        if (strcmp(name, "shape") == 0) {
            put_text(work, map, "convention", "pyradiomics");
        } else if (work->dimensions == 3) {
            put_number(work, map, "slice_axis", slice_axis(work, &work->parameters->settings));
        }
        PRAD_TRY(add_filtered(work, filters, of));
    }
    return PRAD_OK;
}

/* The names of our maps have the window's side after the response, as in original_3-glcm_Id. */
static prad_status name_columns(const translation *work, const prad_bank *bank, prad_texts *names) {
    const prad_texts *ours = prad_bank_names(bank);
    *names = work->request->wants_maps ? (prad_texts){0} : *ours;
    for (size_t index = 0; work->request->wants_maps && index < ours->count; index++) {
        const char *name = ours->items[index];
        PRAD_TRY(PRAD_NOTE(work->arena, names, "%.*s_%s", (int)strcspn(name, "_"), name,
                           strrchr(name, '-') + 1));
    }
    return PRAD_OK;
}

/* Whether the request has the columns of one that names no grid. */
static bool is_usual(const translation *work) {
    const prad_pyradiomics_parameters *parameters = work->parameters;
    translation usual = *work;
    usual.request = &(prad_pyradiomics_request){0};
    bool is_same = !work->request->wants_maps && work->dimensions == 3;
    for (size_t index = 0; is_same && index < parameters->classes.count; index++) {
        const prad_feature_class *chosen = &parameters->classes.items[index];
        is_same = !is_shape(chosen) ||
                  (obstacle_to(work, chosen) == NULL) == (obstacle_to(&usual, chosen) == NULL);
    }
    for (size_t index = 0; index < parameters->types.count; index++) {
        const prad_numbers *sigmas = &parameters->types.items[index].settings.sigmas_mm;
        for (size_t sigma = 0; sigma < sigmas->count; sigma++) {
            is_same &= is_wide_enough(work->request->grid, sigmas->items[sigma]);
        }
    }
    return is_same;
}

prad_status prad_pyradiomics_bank(prad_arena *arena, const prad_pyradiomics_parameters *parameters,
                                  const prad_pyradiomics_request *request, const prad_bank **bank,
                                  prad_texts *names, prad_texts *notes, prad_error *error) {
    static const prad_setting table[] = {
        {.name = "as", .type = PRAD_SETTING_COMPONENTS, .registry = prad_families}, {0}};
    static const prad_component recipe = {.settings = table, .size = sizeof(prad_instances)};
    translation work = {arena, parameters, request,
                        request->grid != NULL ? request->grid->dimensions : 3, .notes = notes};
    if (parameters->usual_bank != NULL && is_usual(&work)) {
        *bank = parameters->usual_bank;
        *names = *prad_bank_names(*bank);
        return prad_texts_add_new(arena, notes, &parameters->usual_notes);
    }
    prad_value *document = prad_value_new(arena, PRAD_VALUE_MAP);
    work.families = put_list(&work, document, table->name);
    if (!request->wants_maps) {
        PRAD_TRY(add_shape(&work, "shape", "morphology"));
        PRAD_TRY(add_shape(&work, "shape2D", "planar_shape"));
    }
    for (size_t index = 0; index < parameters->types.count; index++) {
        PRAD_TRY(add_type(&work, &parameters->types.items[index]));
    }
    prad_instances families;
    PRAD_TRY(prad_arena_status(arena));
    const prad_status status = prad_settings_read(arena, &recipe, document, &families, error);
    if (status == PRAD_ERROR_USAGE) {
        /* The keys before the cause are ours, and mean nothing to the file's author. */
        const prad_error whole = *error;
        const char *cause = strstr(whole.message, ": ");
        prad_error_set(error, "%s", cause != NULL ? cause + 2 : whole.message);
    }
    PRAD_TRY(status);
    PRAD_TRY(
        prad_bank_create(arena, &families, &(prad_texture_scale){.grey_high = 1}, bank, error));
    return name_columns(&work, *bank, names);
}
