/* The diagnostics_ columns of PyRadiomics' tables. */
#include "workflow/pyradiomics/stages.h"

#include "codec/python.h"
#include "codec/sha1.h"
#include "image/components.h"

#include <prostrad/prostrad.h>

#include <string.h>

enum {
    STRETCH = 2048
};

typedef struct diagnosis {
    prad_arena *arena;
    prad_pyradiomics_case *work;
    prad_value *values;
    const char *group;
} diagnosis;

static void put(const diagnosis *out, const char *name, prad_value *value) {
    const char *key = prad_arena_format(out->arena, "diagnostics_%s_%s", out->group, name);
    prad_value_add(out->arena, out->values, key, key != NULL ? value : NULL);
}

static void put_text(const diagnosis *out, const char *name, const char *text) {
    put(out, name, prad_value_text(out->arena, prad_arena_format(out->arena, "%s", text)));
}

static prad_value *floats(const diagnosis *out, const double *numbers) {
    return prad_value_numbers(out->arena, numbers, (size_t)out->work->grid.dimensions);
}

static prad_value *add_integers(const diagnosis *out, prad_value *list, const int *integers) {
    for (int axis = 0; axis < out->work->grid.dimensions; axis++) {
        prad_value_add(out->arena, list, NULL, prad_python_int(out->arena, integers[axis]));
    }
    return list;
}

static prad_value *integers(const diagnosis *out, const int *items) {
    return add_integers(out, prad_value_new(out->arena, PRAD_VALUE_LIST), items);
}

static void put_grid(const diagnosis *out, const prad_stated_grid *grid) {
    put(out, "Spacing", floats(out, grid->spacing_mm));
    put(out, "Size", integers(out, grid->size));
}

static void put_tally(const diagnosis *out, const prad_voxel_tally *tally) {
    put(out, "Mean", prad_python_float(out->arena, tally->sum / tally->count));
    put(out, "Minimum", prad_python_float(out->arena, tally->minimum));
    put(out, "Maximum", prad_python_float(out->arena, tally->maximum));
}

static void put_values(const diagnosis *out, const double *values, size_t count) {
    prad_voxel_tally tally = PRAD_EMPTY_TALLY;
    prad_tally_kernels_for(out->work->isa)->add(values, count, &tally);
    put_tally(out, &tally);
}

static prad_status put_outline(const diagnosis *out, const prad_stated_grid *grid,
                               const prad_region *region) {
    prad_pieces pieces;
    double centre[3];
    double centre_mm[3];
    PRAD_TRY(prad_pieces_find(out->work->arena, region, &pieces));
    prad_region_centre(region, centre);
    prad_stated_grid_point(grid, centre, centre_mm);
    put_grid(out, grid);
    put(out, "BoundingBox", add_integers(out, integers(out, region->box.start), region->box.size));
    put(out, "VoxelNum", prad_python_int(out->arena, (double)region->count));
    put(out, "VolumeNum", prad_python_int(out->arena, (double)pieces.count));
    put(out, "CenterOfMassIndex", floats(out, centre));
    put(out, "CenterOfMass", floats(out, centre_mm));
    return PRAD_OK;
}

static prad_status put_region(diagnosis *out, const char *group, const prad_region *region) {
    prad_patch patch;
    prad_numbers values;
    out->group = group;
    prad_box crop = prad_grid_box(&region->grid);
    memcpy(crop.start, out->work->start, sizeof crop.start);
    const prad_stated_grid own = prad_stated_grid_crop(&out->work->mask_grid, &crop);
    PRAD_TRY(put_outline(out, out->work->is_paired ? &own : &out->work->grid, region));
    PRAD_TRY(prad_pyradiomics_cut(out->work, &region->box, &patch));
    PRAD_TRY(prad_region_values(out->work->arena, region, &patch, &values));
    put_values(out, values.items, values.count);
    return PRAD_OK;
}

/* Of the voxels in the type in which SimpleITK holds them. */
static void hash_image(const prad_pyradiomics_case *work, prad_sha1 *hash) {
    const prad_volume *image = &work->image;
    const prad_box whole = prad_grid_box(&image->grid);
    const size_t total = prad_box_count(&whole);
    if (image->slope == 1 && image->intercept == 0) {
        prad_sha1_add(hash, image->voxels, total * prad_voxel_size(image->type));
        return;
    }
    for (size_t first = 0; first < total; first += STRETCH) {
        const size_t count = total - first < STRETCH ? total - first : STRETCH;
        double values[STRETCH];
        float singles[STRETCH];
        prad_pyradiomics_values(work, first, count, values);
        for (size_t index = 0; index < count; index++) {
            singles[index] = (float)values[index];
        }
        const bool is_single = work->type == PRAD_FLOAT32;
        prad_sha1_add(hash, is_single ? (void *)singles : values,
                      count * (is_single ? sizeof *singles : sizeof *values));
    }
}

static prad_status put_image(diagnosis *out) {
    prad_sha1 *hash = NULL;
    PRAD_ASSIGN_OR_RETURN(hash, prad_sha1_start(out->work->arena));
    hash_image(out->work, hash);
    prad_pyradiomics_tally(out->work);
    out->group = "Image-original";
    put_text(out, "Hash", prad_sha1_finish(hash));
    put_text(out, "Dimensionality", out->work->grid.dimensions == 2 ? "2D" : "3D");
    put_grid(out, &out->work->image.stated);
    put_tally(out, &out->work->tally);
    return PRAD_OK;
}

/* A copy of the item, whose own items it shares. */
static prad_value *copy_of(prad_arena *arena, const prad_value *value) {
    prad_value *copy = prad_value_new(arena, value->kind);
    if (copy != NULL) {
        *copy = *value;
    }
    return copy;
}

static prad_value *settings_of(prad_arena *arena, const prad_extractor_request *request) {
    const prad_value *shown = request->parameters->shown_settings;
    prad_value *map = prad_value_new(arena, PRAD_VALUE_MAP);
    for (size_t index = 0; index < shown->count; index++) {
        const char *key = shown->items[index]->key;
        prad_value_add(arena, map, key,
                       strcmp(key, "label") == 0 ? prad_python_int(arena, request->label)
                       : strcmp(key, "label_channel") == 0
                           ? prad_python_int(arena, request->label_channel)
                           : copy_of(arena, shown->items[index]));
    }
    if (request->label_channel != 0 && prad_value_find(shown, "label_channel") == NULL) {
        prad_value_add(arena, map, "label_channel", prad_python_int(arena, request->label_channel));
    }
    if (request->take_map != NULL) {
        prad_value_add(arena, map, "voxelBased", prad_value_flag(arena, true));
    }
    return map;
}

/* The columns stay, for scripts that count them. */
static void put_configuration(diagnosis *out, const prad_extractor_request *request) {
    static const char *const unused[] = {"Numpy", "SimpleITK", "PyWavelet", "Python"};
    out->group = "Versions";
    put(out, "PyRadiomics",
        prad_value_text(out->arena, prad_arena_format(out->arena, "prostrad %s", prad_version())));
    for (size_t index = 0; index < PRAD_COUNT_OF(unused); index++) {
        put_text(out, unused[index], "not used");
    }
    out->group = "Configuration";
    put(out, "Settings", settings_of(out->arena, request));
    put(out, "EnabledImageTypes", copy_of(out->arena, request->parameters->shown_types));
}

static prad_status put_interpolated(diagnosis *out) {
    const prad_box whole = prad_grid_box(&out->work->region.grid);
    prad_patch patch;
    PRAD_TRY(prad_pyradiomics_cut(out->work, &whole, &patch));
    out->group = "Image-interpolated";
    put_grid(out, &out->work->grid);
    put_values(out, patch.values, prad_box_count(&whole));
    return put_region(out, "Mask-interpolated", &out->work->region);
}

prad_status prad_extractor_diagnose(prad_arena *arena, const prad_extractor_request *request,
                                    prad_pyradiomics_case *work, const char *mask_hash,
                                    prad_value *values) {
    diagnosis out = {arena, work, .values = values};
    put_configuration(&out, request);
    PRAD_TRY(put_image(&out));
    out.group = "Mask-original";
    put_text(&out, "Hash", mask_hash);
    PRAD_TRY(put_outline(&out, &work->mask_grid, &work->mask));
    PRAD_TRY(prad_pyradiomics_resamples(work->parameters) ? put_interpolated(&out) : PRAD_OK);
    PRAD_TRY(work->is_corrected ? put_region(&out, "Mask-corrected", &work->region) : PRAD_OK);
    if (work->parameters->settings.resegment_range.count > 0) {
        PRAD_TRY(put_region(&out, "Mask-resegmented", &work->kept));
    }
    return prad_arena_status(arena);
}
