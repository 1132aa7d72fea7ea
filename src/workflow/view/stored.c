#include "workflow/view/stored.h"

#include "image/resample.h"
#include "io/series_join.h"
#include "prep/adc_unit.h"
#include "workflow/view/correction.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool prad_source_is_adc(const prad_source *source) {
    const char *map = source->image->map;
    return strcmp(map, "adc") == 0 || strcmp(map, "adck") == 0 ||
           strcasecmp(source->role->name, "adc") == 0;
}

prad_box prad_view_surroundings(const prad_view *view, double margin_mm) {
    const prad_box lesion =
        prad_resample_reach(&view->stored, &(prad_resampling){0}, &view->grid, &view->lesion.box);
    prad_box around = prad_box_widen_mm(&lesion, margin_mm, &view->stored);
    around.start[2] = lesion.start[2];
    around.size[2] = lesion.size[2];
    return around;
}

/* A voxel that is missing in the series is missing in its map too, rather than a failed fit. */
static prad_status mark_missing(const prad_volume *series, prad_patch *map) {
    for (size_t frame = 0; frame < series->frames; frame++) {
        PRAD_SCRATCH(scratch);
        prad_patch signal;
        PRAD_TRY(prad_volume_patch(&scratch, series, frame, &map->box, &signal));
        for (size_t voxel = 0; voxel < prad_box_count(&map->box); voxel++) {
            if (isnan(signal.values[voxel])) {
                map->values[voxel] = NAN;
            }
        }
    }
    return PRAD_OK;
}

/* Some features read whole slices, and the air in those is no news. */
static prad_status note_failures(prad_view *view, const prad_patch *map, const prad_patch *s0) {
    const double margin_mm = 20;
    const prad_box *box = &map->box;
    const prad_box near = view->lesion.count > 0 && !view->exam->plan->is_of_voxels
                              ? prad_view_surroundings(view, margin_mm)
                              : *box;
    size_t voxels = 0;
    size_t failures = 0;
    for (int z = near.start[2]; z < near.start[2] + near.size[2]; z++) {
        for (int y = near.start[1]; y < near.start[1] + near.size[1]; y++) {
            for (int x = near.start[0]; x < near.start[0] + near.size[0]; x++) {
                if (prad_box_contains(box, x, y, z)) {
                    const size_t offset = prad_box_offset(box, x, y, z);
                    voxels++;
                    failures += map->values[offset] == 0 && s0->values[offset] == 0;
                }
            }
        }
    }
    return failures == 0
               ? PRAD_OK
               : PRAD_NOTE(
                     view->arena, &view->notes,
                     "%zu of the %zu voxels in and around the lesion have no fit and count as 0",
                     failures, voxels);
}

static prad_status fit_patch(prad_view *view, const prad_runtime *runtime, const prad_box *box,
                             prad_patch *patch, prad_error *error) {
    const prad_exam_file *file = view->file;
    size_t map = 0;
    const prad_signal_model *model = prad_image_signal_model(view->source->image, &map);
    /* The b-values or echo times may have come from the recipe, after the file was checked. */
    PRAD_TRY(prad_series_check_weighting(view->arena, file->path, &file->volume, &(prad_texts){0},
                                         error));
    prad_fitted fitted;
    const prad_status status =
        prad_fit_series(view->arena, runtime, model, &file->volume, box, NULL, &fitted, error);
    if (status != PRAD_OK) {
        return PRAD_FAIL_AT(error, status, "%s", file->path);
    }
    *patch = fitted.maps[map];
    if (fitted.failures == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(mark_missing(&file->volume, patch));
    return note_failures(view, patch, &fitted.maps[model->map_count - 2]);
}

/* Some converters keep a unit's label while they rescale its values. */
static prad_status trust_declared_unit(double declared, prad_status inferred, double *factor,
                                       prad_error *error) {
    if (inferred == PRAD_OK && fabs(log10(declared / *factor)) > 2) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "it declares a unit of %g mm²/s, but its tissue has the values of %g mm²/s", declared,
            *factor);
    }
    *factor = declared;
    return PRAD_OK;
}

static prad_status adc_factor(prad_view *view, double *factor, prad_error *error) {
    static const double factors[] = {
        [PRAD_ADC_UNIT_ONE] = 1, [PRAD_ADC_UNIT_MILLI] = 1e-3, [PRAD_ADC_UNIT_MICRO] = 1e-6};
    const prad_adc_unit unit = view->exam->plan->input->adc_unit;
    const prad_volume *map = &view->file->volume;
    if (unit != PRAD_ADC_UNIT_AUTOMATIC) {
        *factor = factors[unit];
        return PRAD_OK;
    }
    prad_region gland;
    PRAD_TRY(prad_view_gland_on(view, &view->stored, &gland, error));
    prad_status status = prad_adc_unit_factor(map, gland.count > 0 ? &gland : NULL, factor, error);
    if (map->adc_unit > 0 && status != PRAD_ERROR_MEMORY) {
        status = trust_declared_unit(map->adc_unit, status, factor, error);
    }
    return status == PRAD_OK
               ? status
               : PRAD_FAIL(error, status,
                           "%s: %s. If it is an ADC map, give its unit in mm²/s with --set "
                           "input.adc_unit=1, 1e-3 or 1e-6",
                           view->file->path, error->message);
}

static prad_status kinetic_patch(prad_view *view, const prad_runtime *runtime, const prad_box *box,
                                 prad_patch *patch, prad_error *error) {
    const prad_plan *plan = view->exam->plan;
    const prad_volume *series = &view->file->volume;
    prad_region gland;
    size_t arrival = 0;
    PRAD_TRY(prad_view_gland_on(view, &view->stored, &gland, error));
    PRAD_TRY(prad_blame(
        view->file->path,
        prad_kinetics_arrival(series, &plan->input->arrival_s, &gland, &arrival, error), error));
    if (plan->input->arrival_s.count == 0 && prad_source_leads_column(plan, view->source)) {
        PRAD_TRY(PRAD_NOTE(view->arena, &view->notes,
                           "the contrast arrives at %.1f s, in frame %zu",
                           series->times_s.items[arrival], arrival + 1));
    }
    const prad_kinetic_map map = prad_image_kinetic_map(view->source->image);
    prad_patch maps[PRAD_KINETIC_MAPS];
    PRAD_TRY(prad_kinetics_map(view->arena, runtime, series, arrival, box, maps, error));
    *patch = maps[map];
    return map >= PRAD_INITIAL_ENHANCEMENT ? prad_view_remove_bias(view, patch, error) : PRAD_OK;
}

static prad_status high_b_patch(prad_view *view, const prad_box *box, prad_patch *patch,
                                prad_error *error) {
    const prad_volume *series = &view->file->volume;
    const prad_numbers *b_values = &series->b_values;
    if (b_values->count != series->frames) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it has %zu volumes and %zu b-values. Give one for each, in a .bval "
                         "file of the same name or in input.b_values",
                         view->file->path, series->frames, b_values->count);
    }
    const double highest = prad_moments_of(b_values->items, b_values->count).maximum;
    bool *chosen = NULL;
    PRAD_NEW(view->arena, chosen, series->frames);
    for (size_t frame = 0; frame < series->frames; frame++) {
        /* Scanners report the directions of one shell a little apart. */
        chosen[frame] = b_values->items[frame] >= highest - 0.02 * fabs(highest);
    }
    PRAD_TRY(prad_volume_mean(view->arena, series, chosen, box, patch));
    return prad_view_remove_bias(view, patch, error);
}

/* Stored values need no unit, but a known one must be the recipe's. */
static prad_status check_stored_unit(prad_view *view, prad_error *error) {
    const double expected = view->source->image->stored_adc_unit;
    const prad_status status = adc_factor(view, &view->adc_unit, error);
    if (status != PRAD_OK) {
        view->adc_unit = 0;
        return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
    }
    return expected == 0 || prad_units_agree(view->adc_unit, expected)
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "%s: its unit is %g mm²/s, and the features are of values stored in %g "
                           "mm²/s. Rescale the map",
                           view->file->path, view->adc_unit, expected);
}

static prad_status plain_patch(prad_view *view, const prad_box *box, prad_patch *patch,
                               prad_error *error) {
    prad_volume volume = view->file->volume;
    if (prad_source_is_adc(view->source) && view->source->image->stored_values) {
        PRAD_TRY(check_stored_unit(view, error));
    } else if (prad_source_is_adc(view->source)) {
        double factor = 1;
        PRAD_TRY(adc_factor(view, &factor, error));
        volume.slope *= factor;
        volume.intercept *= factor;
    }
    /* A series with nothing to fit is only ever looked at, and its last frame shows the most. */
    PRAD_TRY(prad_volume_patch(view->arena, &volume, volume.frames - 1, box, patch));
    return prad_view_remove_bias(view, patch, error);
}

prad_status prad_view_stored_patch(prad_view *view, const prad_runtime *runtime,
                                   const prad_box *box, prad_patch *patch, prad_error *error) {
    const prad_image_recipe *image = view->source->image;
    if (view->source->role->kind != PRAD_COLUMN_SERIES || *image->map == '\0') {
        PRAD_TRY(plain_patch(view, box, patch, error));
    } else if (prad_image_kinetic_map(image) != PRAD_KINETIC_MAPS) {
        PRAD_TRY(kinetic_patch(view, runtime, box, patch, error));
    } else if (strcmp(image->map, PRAD_HIGH_B_MAP) == 0) {
        PRAD_TRY(high_b_patch(view, box, patch, error));
    } else {
        /* A bias field scales every frame alike, and so leaves rates of decay as they are. */
        PRAD_TRY(fit_patch(view, runtime, box, patch, error));
    }
    patch->grid = view->stored;
    return PRAD_OK;
}
