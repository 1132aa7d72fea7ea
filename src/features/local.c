/* The driver of local families over a region: values at the sites, then their summary. */
#include "features/extraction.h"

#include "kernels/dispatch.h"

static prad_status cut_slices(prad_arena *arena, const prad_stage *stage, prad_survey *survey,
                              const bool *needed, const prad_demand *demands) {
    const prad_box *box = &survey->voxels.box;
    PRAD_NEW(arena, survey->slices, (size_t)box->size[2]);
    for (int z = 0; z < box->size[2]; z++) {
        prad_rectangle area = {0};
        bool is_confined = false;
        for (size_t support = 0; support < stage->bank->supports.count; support++) {
            if (needed[support] && survey->sites[support].slices[z].count > 0) {
                const int margin = demands[support].margin;
                const prad_rectangle read =
                    prad_rectangle_widen(&survey->sites[support].slices[z].cover, margin, margin);
                area = prad_rectangle_join(&area, &read);
                is_confined |= demands[support].is_confined;
            }
        }
        if (area.width > 0) {
            PRAD_TRY(prad_stage_cut(arena, stage, box->start[2] + z, &area, is_confined,
                                    &survey->slices[z]));
        }
    }
    return PRAD_OK;
}

prad_status prad_survey_prepare(prad_arena *arena, const prad_stage *stage, prad_survey *survey) {
    const prad_bank *bank = stage->bank;
    bool *needed = NULL;
    prad_demand *demands = NULL;
    PRAD_NEW(arena, needed, bank->supports.count);
    PRAD_NEW(arena, demands, bank->supports.count);
    for (size_t index = 0; index < bank->names.count && survey->voxels.count > 0; index++) {
        const prad_feature *feature = &bank->features[index];
        const prad_bank_part *part = &bank->parts.items[feature->part];
        if (prad_survey_wants(survey, index) && part->family->compute_slice != NULL) {
            needed[feature->support] = true;
            prad_demand_add(&demands[feature->support], part);
        }
    }
    PRAD_NEW(arena, survey->sites, bank->supports.count);
    PRAD_TRY(prad_sites_of_region(arena, &survey->voxels, bank->supports.items, needed,
                                  bank->supports.count, survey->sites));
    return cut_slices(arena, stage, survey, needed, demands);
}

/* The values of a part's wanted outputs at a survey's sites. */
typedef struct harvest {
    const prad_stage *stage;
    const prad_survey *survey;
    const prad_bank_part *part;
    double **next; /* By support, then output: where the next slice's values go, or NULL. */
    bool *is_used; /* By support. */
    prad_window_request *requests;
    prad_error *error;
} harvest;

static const prad_feature *feature_at(const harvest *crop, size_t index) {
    return &crop->stage->bank->features[crop->part->features.items[index]];
}

static double **slot_of(const harvest *crop, const prad_feature *feature) {
    return &crop->next[feature->support * crop->part->outline.output_count + feature->output];
}

static bool wants_map(const harvest *crop, size_t first) {
    for (size_t index = 0; index < prad_features_per_map(feature_at(crop, first)); index++) {
        if (prad_survey_wants(crop->survey, crop->part->features.items[first + index])) {
            return true;
        }
    }
    return false;
}

static size_t room_for(const harvest *crop, size_t index) {
    const prad_feature *feature = feature_at(crop, index);
    const size_t count = crop->survey->sites[feature->support].count;
    return feature->measure == 0 && count > 0 && wants_map(crop, index)
               ? prad_padded_to_lanes(count) + PRAD_MOST_LANES
               : 0;
}

static prad_status start_harvest(prad_arena *arena, harvest *crop) {
    const size_t supports = crop->stage->bank->supports.count;
    PRAD_NEW(arena, crop->next, supports * crop->part->outline.output_count);
    PRAD_NEW(arena, crop->is_used, supports);
    PRAD_NEW(arena, crop->requests, supports);
    size_t total = 0;
    for (size_t index = 0; index < crop->part->features.count; index++) {
        total += room_for(crop, index);
    }
    double *values = NULL;
    PRAD_NEW_UNSET(arena, values, total);
    for (size_t index = 0; index < crop->part->features.count; index++) {
        const size_t room = room_for(crop, index);
        if (room > 0) {
            *slot_of(crop, feature_at(crop, index)) = values;
            crop->is_used[feature_at(crop, index)->support] = true;
            values += room;
        }
    }
    return PRAD_OK;
}

static prad_status harvest_slice(const harvest *crop, prad_isa isa, int z) {
    const prad_survey *survey = crop->survey;
    const size_t outputs = crop->part->outline.output_count;
    size_t count = 0;
    for (size_t support = 0; support < crop->stage->bank->supports.count; support++) {
        if (crop->is_used[support] && survey->sites[support].slices[z].count > 0) {
            crop->requests[count++] = (prad_window_request){survey->sites[support].slices[z],
                                                            crop->next + support * outputs};
        }
    }
    if (count > 0) {
        PRAD_TRY(prad_stage_compute(crop->stage, &survey->slices[z], crop->part, isa,
                                    crop->requests, count, crop->error));
    }
    for (size_t index = 0; index < count; index++) {
        const prad_window_request *request = &crop->requests[index];
        for (size_t output = 0; output < outputs; output++) {
            if (request->values[output] != NULL) {
                request->values[output] += request->windows.count;
            }
        }
    }
    return PRAD_OK;
}

static prad_status gather(prad_arena *arena, prad_isa isa, harvest *crop) {
    PRAD_TRY(start_harvest(arena, crop));
    for (int z = 0; z < crop->survey->voxels.box.size[2]; z++) {
        PRAD_TRY(harvest_slice(crop, isa, z));
    }
    return PRAD_OK;
}

static prad_numbers gathered(const harvest *crop, size_t index) {
    const prad_feature *feature = feature_at(crop, index);
    double *end = crop->next != NULL ? *slot_of(crop, feature) : NULL;
    const size_t count = crop->survey->sites[feature->support].count;
    return end != NULL ? (prad_numbers){count, end - count} : (prad_numbers){0};
}

prad_status prad_local_extract(const prad_region_extraction *extraction, const prad_bank_part *part,
                               prad_isa isa, prad_error *error) {
    PRAD_SCRATCH(scratch);
    harvest region = {
        .stage = &extraction->stage, .survey = &extraction->region, .part = part, .error = error};
    harvest around = {
        .stage = &extraction->stage, .survey = &extraction->around, .part = part, .error = error};
    PRAD_TRY(gather(&scratch, isa, &region));
    if (extraction->around.voxels.count > 0) {
        PRAD_TRY(gather(&scratch, isa, &around));
    }
    for (size_t index = 0; index < part->features.count; index++) {
        const size_t position = part->features.items[index];
        const prad_numbers values = gathered(&region, index);
        if (values.count > 0 && feature_at(&region, index)->measure == 0) {
            prad_summarise_map(extraction, part, index, isa, values, gathered(&around, index),
                               extraction->gland.count > 0);
        } else if (values.count == 0 && prad_survey_wants(region.survey, position)) {
            extraction->reasons[position] =
                "no window of this size that is centred in the region fits in the image";
        }
    }
    return PRAD_OK;
}
