#include "features/pyradiomics/case.h"

#include "num/moments.h"

#include <math.h>
#include <string.h>

enum {
    STRETCH = 2048
};

prad_voxel_type prad_pyradiomics_type(const prad_volume *file) {
    if ((file->slope == 1 && file->intercept == 0) || file->type == PRAD_FLOAT64) {
        return file->type;
    }
    /* ITK scales NIfTI in single precision. DICOM stays whole if its scale is. */
    const bool is_whole =
        file->slope == floor(file->slope) && file->intercept == floor(file->intercept);
    return file->stated.dimensions > 0 ? PRAD_FLOAT32 : is_whole ? PRAD_INT32 : PRAD_FLOAT64;
}

void prad_pyradiomics_values(const prad_pyradiomics_case *work, size_t first, size_t count,
                             double *values) {
    prad_volume_values(&work->image, first, count, values);
    const bool is_rounded =
        work->type == PRAD_FLOAT32 &&
        (work->image.slope != 1 || work->image.intercept != 0 || work->image.type != PRAD_FLOAT32);
    for (size_t index = 0; is_rounded && index < count; index++) {
        values[index] = prad_to_single(values[index]);
    }
}

void prad_pyradiomics_tally(prad_pyradiomics_case *work) {
    const prad_box whole = prad_grid_box(&work->image.grid);
    const size_t total = work->tally.count > 0 ? 0 : prad_box_count(&whole);
    work->tally = total > 0 ? PRAD_EMPTY_TALLY : work->tally;
    for (size_t first = 0; first < total; first += STRETCH) {
        double values[STRETCH];
        const size_t count = total - first < STRETCH ? total - first : STRETCH;
        prad_pyradiomics_values(work, first, count, values);
        prad_tally_kernels_for(work->isa)->add(values, count, &work->tally);
    }
}

/* By ITK's formula, with n - 1. */
static double deviation_of(const prad_voxel_tally *tally) {
    return sqrt((tally->squares - tally->sum * tally->sum / tally->count) / (tally->count - 1));
}

static void normalise(const prad_pyradiomics_case *work, prad_patch *patch) {
    const prad_pyradiomics_settings *settings = &work->parameters->settings;
    const double mean = work->tally.sum / work->tally.count;
    const double factor = 1 / deviation_of(&work->tally);
    const double limit = settings->outlier_limit;
    const double scale = settings->normal_scale;
    for (size_t voxel = 0, count = prad_box_count(&patch->box); voxel < count; voxel++) {
        const double score = (patch->values[voxel] - mean) * factor;
        patch->values[voxel] = (score > limit ? limit : score < -limit ? -limit : score) * scale;
    }
}

/* No feature depends on where the grid lies, and this one has its spacing to the last bit. */
static prad_grid upright(const prad_stated_grid *stated) {
    prad_stated_grid turned = *stated;
    turned.axes = PRAD_IDENTITY;
    return prad_stated_grid_placed(&turned);
}

prad_status prad_pyradiomics_cut(const prad_pyradiomics_case *work, const prad_box *box,
                                 prad_patch *patch) {
    *patch = work->resampled;
    patch->grid = upright(&work->grid);
    if (patch->values != NULL) {
        return PRAD_OK;
    }
    const prad_box whole = prad_grid_box(&work->image.grid);
    const int *start = work->start;
    const int x = box->start[0];
    patch->box = *box;
    PRAD_NEW_UNSET(work->arena, patch->values, prad_box_count(box));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            prad_pyradiomics_values(
                work, prad_box_offset(&whole, start[0] + x, start[1] + y, start[2] + z),
                (size_t)box->size[0], patch->values + prad_box_offset(box, x, y, z));
        }
    }
    if (work->parameters->settings.normalises) {
        normalise(work, patch);
    }
    return PRAD_OK;
}

static bool is_single(const prad_pyradiomics_case *work) {
    return work->type == PRAD_FLOAT32 && !work->parameters->settings.normalises;
}

static double threshold(const prad_pyradiomics_case *work, const prad_moments *moments,
                        double end) {
    const prad_resegment_mode mode = work->parameters->settings.resegment_mode;
    end = is_single(work) ? prad_to_single(end) : end;
    const double value = mode == PRAD_RESEGMENT_ABSOLUTE ? end
                         : mode == PRAD_RESEGMENT_RELATIVE
                             ? moments->maximum * end
                             : moments->mean + moments->deviation * end;
    return is_single(work) ? prad_to_single(value) : value;
}

/* Voxels that are not finite go too, so that the checks and diagnostics count what features see. */
static prad_status resegment(prad_pyradiomics_case *work) {
    const prad_numbers *range = &work->parameters->settings.resegment_range;
    prad_span span = {-INFINITY, INFINITY};
    prad_patch patch;
    prad_numbers values;
    PRAD_TRY(prad_pyradiomics_cut(work, &work->region.box, &patch));
    PRAD_TRY(prad_region_values(work->arena, &work->region, &patch, &values));
    if (values.count < work->region.count) {
        PRAD_TRY(PRAD_NOTE(work->arena, &work->notes,
                           "%zu of the mask's %zu voxels are NaN or infinite and are left out",
                           work->region.count - values.count, work->region.count));
    } else if (range->count == 0) {
        return PRAD_OK;
    }
    if (range->count > 0 && values.count > 0) {
        const prad_moments moments = prad_moments_of(values.items, values.count);
        const double last = range->items[range->count - 1];
        span.low = threshold(work, &moments, fmin(range->items[0], last));
        span.high =
            range->count == 2 ? threshold(work, &moments, fmax(range->items[0], last)) : INFINITY;
    }
    return prad_region_keep(work->arena, &work->region, &patch, span, &work->kept);
}

prad_status prad_pyradiomics_prepare(prad_pyradiomics_case *work, prad_error *error) {
    if (work->parameters->settings.normalises) {
        prad_pyradiomics_tally(work);
        if (!(deviation_of(&work->tally) > 0 && work->tally.minimum < work->tally.maximum)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "the image is flat, so it cannot be normalised. Check the file");
        }
    }
    PRAD_TRY(prad_pyradiomics_place(work, error));
    work->region.grid = upright(&work->grid);
    work->kept = work->region;
    return work->region.count > 0 ? resegment(work) : PRAD_OK;
}

prad_status prad_pyradiomics_check_size(const prad_pyradiomics_case *work, prad_error *error) {
    const prad_pyradiomics_settings *settings = &work->parameters->settings;
    const int *size = work->kept.box.size;
    const int dimensions = (size[0] > 1) + (size[1] > 1) + (size[2] > 1);
    const char *stage = work->kept.count < work->region.count          ? "re-segmented "
                        : prad_pyradiomics_resamples(work->parameters) ? "resampled "
                                                                       : "";
    if (work->kept.count < 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the %smask has %s, and features need two. Check the mask", stage,
                         work->kept.count == 0 ? "no voxel" : "one voxel");
    }
    if (dimensions < settings->least_dimensions) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the %smask extends along %d of the axes. Lower minimumROIDimensions from "
                         "%d to use it",
                         stage, dimensions, settings->least_dimensions);
    }
    return work->kept.count > (size_t)settings->least_size
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "the %smask has %zu voxels, and needs more than %d. Lower "
                           "minimumROISize to use it",
                           stage, work->kept.count, settings->least_size);
}

prad_box prad_pyradiomics_map_box(const prad_pyradiomics_case *work) {
    const int radius = work->parameters->voxel.radius;
    return prad_box_widen(&work->kept.box, (int[]){radius, radius, radius}, &work->kept.grid);
}

/* PyRadiomics measures the shape that lies within the box of the re-segmented mask. */
static prad_status shape_region(const prad_pyradiomics_case *work, prad_region *shape) {
    const prad_pyradiomics_settings *settings = &work->parameters->settings;
    const prad_box *box = &work->kept.box;
    if (settings->resegment_range.count == 0 || settings->resegments_shape) {
        *shape = settings->resegment_range.count == 0 ? work->region : work->kept;
        return PRAD_OK;
    }
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(work->arena, flags, prad_box_count(box));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            memcpy(flags + prad_box_offset(box, box->start[0], y, z),
                   work->region.inside + prad_box_offset(&work->region.box, box->start[0], y, z),
                   (size_t)box->size[0]);
        }
    }
    return prad_region_from_flags(work->arena, &work->region.grid, box, flags, shape);
}

prad_status prad_pyradiomics_scene(const prad_pyradiomics_case *work, const prad_bank *bank,
                                   bool wants_maps, prad_scene *scene) {
    *scene = (prad_scene){.region = work->kept, .is_single = is_single(work)};
    if (!wants_maps) {
        scene->kept = work->kept.count < work->region.count ? &work->kept : NULL;
        PRAD_TRY(shape_region(work, &scene->region));
    } else if (work->parameters->voxel.is_masked) {
        scene->gland = work->kept;
    } else {
        const prad_box box = prad_pyradiomics_map_box(work);
        PRAD_TRY(prad_region_of_box(work->arena, &work->kept.grid, &box, &scene->gland));
    }
    const prad_box scope = prad_bank_scope(bank, &scene->region, &scene->gland);
    const prad_box reach = prad_bank_reach(bank, &work->kept.grid, &scope);
    return prad_pyradiomics_cut(work, &reach, &scene->patch);
}
