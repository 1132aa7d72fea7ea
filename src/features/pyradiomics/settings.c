#include "features/pyradiomics/settings.h"

#include "base/number.h"
#include "features/grey/region.h"
#include "kernels/masked_pairs.h"

#include <limits.h>
#include <string.h>

#define KEY(owner, key, field, kind, usual)                                                        \
    .name = (key), .offset = offsetof(owner, field), .type = PRAD_SETTING_##kind,                  \
    .fallback = (usual)
#define SETTING(...) KEY(prad_pyradiomics_settings, __VA_ARGS__)
#define VOXEL_SETTING(...) KEY(prad_voxel_settings, __VA_ARGS__)
#define FROM(least, most) .minimum = (least), .maximum = (most)

const prad_setting prad_pyradiomics_file_table[] = {
    {KEY(prad_pyradiomics_file, "setting", setting, DOCUMENT, NULL),
     .help = "As in a parameter file of PyRadiomics, as are the next three"},
    {KEY(prad_pyradiomics_file, "imageType", image_type, DOCUMENT, NULL),
     .help = "The filters; by default Original"},
    {KEY(prad_pyradiomics_file, "featureClass", feature_class, DOCUMENT, NULL),
     .help = "The classes and their features; by default all"},
    {KEY(prad_pyradiomics_file, "voxelSetting", voxel_setting, DOCUMENT, NULL),
     .help = "The kernel of maps"},
    {0},
};

static const prad_setting setting_table[] = {
    {SETTING("minimumROIDimensions", least_dimensions, INTEGER, "2"), FROM(1, 3)},
    {SETTING("minimumROISize", least_size, INTEGER, "0"), FROM(0, INT_MAX)},
    {SETTING("geometryTolerance", geometry_tolerance, NUMBER, "1e-6"), FROM(1e-300, 1e300)},
    {SETTING("correctMask", corrects_mask, FLAG, "false")},
    {SETTING("additionalInfo", has_diagnostics, FLAG, "true")},
    {SETTING("label", label, INTEGER, "1"), FROM(1, INT_MAX)},
    {SETTING("label_channel", label_channel, INTEGER, "0"), FROM(0, INT_MAX)},
    {SETTING("normalize", normalises, FLAG, "false")},
    {SETTING("normalizeScale", normal_scale, NUMBER, "1"), FROM(1e-30, 1e30)},
    {SETTING("removeOutliers", outlier_limit, NUMBER, "1e300"), FROM(1e-30, 1e300)},
    {SETTING("resampledPixelSpacing", spacing_mm, NUMBERS, ""), FROM(0, 1e6)},
    {SETTING("interpolator", interpolator_name, TEXT, "")},
    {SETTING("padDistance", pad_distance, INTEGER, "5"), FROM(0, 100000)},
    {SETTING("preCrop", crops, FLAG, "false")},
    {SETTING("resegmentRange", resegment_range, NUMBERS, "")},
    {SETTING("resegmentMode", resegment_mode, CHOICE, "absolute"),
     .choices = (const char *const[]){"absolute", "relative", "sigma", NULL}},
    {SETTING("resegmentShape", resegments_shape, FLAG, "false")},
    {SETTING("binWidth", bin_width, NUMBER, "25"), FROM(1e-30, 1e30)},
    {SETTING("binCount", bin_count, INTEGER, "0"), FROM(0, PRAD_MOST_GREY_LEVELS)},
    {SETTING("distances", distances, INTEGERS, "1"), FROM(1, 10), .fewest = 1},
    {SETTING("force2D", is_planar, FLAG, "false")},
    {SETTING("force2Ddimension", planar_dimension, INTEGER, "0"), FROM(0, 2)},
    {SETTING("sigma", sigmas_mm, NUMBERS, ""), FROM(1e-3, 1e3)},
    {SETTING("start_level", start_level, INTEGER, "0"), FROM(0, 100)},
    {SETTING("level", level, INTEGER, "1"), FROM(1, 100)},
    {SETTING("wavelet", wavelet, TEXT, "coif1")},
    {SETTING("gradientUseSpacing", gradient_uses_spacing, FLAG, "true")},
    {SETTING("lbp2DRadius", lbp_radius, NUMBER, "1")},
    {SETTING("lbp2DSamples", lbp_samples, INTEGER, "8")},
    {SETTING("lbp2DMethod", lbp_method, TEXT, "uniform")},
    {SETTING("voxelArrayShift", shift, INTEGER, "0")},
    {SETTING("symmetricalGLCM", is_symmetric, FLAG, "true")},
    {SETTING("weightingNorm", weighting, TEXT, "")},
    {SETTING("gldm_a", dependence_tolerance, INTEGER, "0"), FROM(0, PRAD_MOST_GREY_LEVELS)},
    {0},
};

static const prad_setting voxel_table[] = {
    {VOXEL_SETTING("kernelRadius", radius, INTEGER, "1"),
     FROM(1, (PRAD_WIDEST_MASKED_WINDOW - 1) / 2.0)},
    {VOXEL_SETTING("maskedKernel", is_masked, FLAG, "true")},
    {VOXEL_SETTING("initValue", blank_text, TEXT, "0")},
    /* It bounds PyRadiomics' memory and changes no value. */
    {VOXEL_SETTING("voxelBatch", batch, INTEGER, "1"), FROM(1, INT_MAX)},
    {0},
};

static bool is_any_of(const char *text, const char *const *words, size_t count) {
    return prad_texts_find(&(prad_texts){count, (const char **)words}, text) < count;
}

static prad_status check(const void *chosen, prad_error *error) {
    static const char *const norms[] = {"", "euclidean", "manhattan", "infinity", "no_weighting"};
    static const char *const methods[] = {"uniform", "default", "ror"};
    const prad_pyradiomics_settings *settings = chosen;
    if (!is_any_of(settings->weighting, norms, PRAD_COUNT_OF(norms))) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "weightingNorm: '%s' is not known. Choose from euclidean, manhattan, "
                         "infinity, no_weighting",
                         settings->weighting);
    }
    if (!is_any_of(settings->lbp_method, methods, PRAD_COUNT_OF(methods))) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "lbp2DMethod: '%s' is not supported. Choose from uniform, default, ror",
                         settings->lbp_method);
    }
    if (settings->spacing_mm.count == 1 || settings->spacing_mm.count > 3) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "resampledPixelSpacing: a number is needed for each axis. Give 2 or 3");
    }
    return settings->resegment_range.count <= 2
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                           "resegmentRange: this is no range. Give its lower end, or both ends");
}

/* Messages then give the line, the place and the key. */
static prad_status read_at(prad_arena *arena, const char *place, const prad_component *component,
                           const prad_value *map, void *settings, prad_error *error) {
    const prad_setting table[] = {
        {.name = place, .type = PRAD_SETTING_SECTION, .section = component}, {0}};
    prad_value section = *map;
    section.key = place;
    const prad_value outer = {
        .kind = PRAD_VALUE_MAP, .count = 1, .items = (prad_value *[]){&section}};
    return prad_settings_read(arena, &(prad_component){.settings = table, .size = component->size},
                              &outer, settings, error);
}

prad_status prad_pyradiomics_settings_read(prad_arena *arena, const char *place,
                                           const prad_value *map,
                                           prad_pyradiomics_settings *settings, prad_error *error) {
    static const prad_component component = {
        .settings = setting_table, .size = sizeof *settings, .check = check};
    for (size_t index = 0; index < map->count; index++) {
        if (strncmp(map->items[index]->key, "lbp3D", strlen("lbp3D")) == 0) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "%s.%s: LBP3D is not supported. Remove its settings", place,
                             map->items[index]->key);
        }
    }
    return read_at(arena, place, &component, map, settings, error);
}

prad_status prad_voxel_settings_read(prad_arena *arena, const prad_value *map,
                                     prad_voxel_settings *settings, prad_error *error) {
    static const prad_component component = {.settings = voxel_table, .size = sizeof *settings};
    PRAD_TRY(read_at(arena, "voxelSetting", &component, map, settings, error));
    const char *text = settings->blank_text;
    /* YAML's own spelling is .nan. */
    text += text[0] == '.' && (text[1] == 'n' || text[1] == 'N');
    return prad_number_parse(text, strlen(text), &settings->blank)
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                           "voxelSetting.initValue: '%s' is not a number. Give one, or nan", text);
}

const prad_setting *prad_pyradiomics_setting(const char *name) {
    for (const prad_setting *setting = setting_table; setting->name != NULL; setting++) {
        if (strcmp(setting->name, name) == 0) {
            return setting;
        }
    }
    return NULL;
}
