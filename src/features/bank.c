/* Laying a bank out. */
#include "features/layout.h"

#include "base/name_index.h"

#include <string.h>

_Static_assert((int)PRAD_WINDOW_LIMIT <= (int)PRAD_WIDEST_WINDOW, "kernels must hold any window");

enum {
    FEATURE_LIMIT = 100000
};

static prad_status check_room(const prad_layout *layout, size_t count) {
    if (count >= FEATURE_LIMIT) {
        return PRAD_FAIL(layout->error, PRAD_ERROR_USAGE,
                         "%s: an image can have at most %d features. Use fewer windows, or shorten "
                         "the lists in the settings",
                         layout->family->component.name, FEATURE_LIMIT);
    }
    return PRAD_OK;
}

prad_status prad_layout_part(prad_layout *layout, const prad_part_outline *outline,
                             size_t *number) {
    prad_bank *bank = layout->bank;
    PRAD_TRY(check_room(layout, bank->parts.count));
    PRAD_GROW(layout->arena, bank->parts.items, bank->parts.count);
    if (number != NULL) {
        *number = bank->parts.count;
    }
    bank->parts.items[bank->parts.count++] =
        (prad_bank_part){.family = layout->family, .outline = *outline};
    return PRAD_OK;
}

static prad_status find_support(prad_layout *layout, prad_support support, size_t *position) {
    prad_bank *bank = layout->bank;
    for (*position = 0; *position < bank->supports.count; (*position)++) {
        const prad_support *known = &bank->supports.items[*position];
        if (known->side == support.side && known->is_eroded == support.is_eroded) {
            return PRAD_OK;
        }
    }
    PRAD_GROW(layout->arena, bank->supports.items, bank->supports.count);
    bank->supports.items[bank->supports.count++] = support;
    return PRAD_OK;
}

static void widen_reach(prad_bank *bank, const prad_bank_part *part, prad_support support) {
    const prad_part_outline *outline = &part->outline;
    for (int axis = 0; axis < 3; axis++) {
        const int margin =
            axis < 2 ? support.side / 2 + prad_part_margin(part) : outline->margin[axis];
        bank->margin[axis] = margin > bank->margin[axis] ? margin : bank->margin[axis];
    }
    bank->uses_stored |= outline->uses_stored;
    bank->uses_gland_grey |= outline->uses_gland;
    bank->uses_gland |= outline->uses_gland || outline->is_confined;
}

static prad_status add_feature(prad_layout *layout, const prad_feature *feature, const char *name) {
    prad_bank *bank = layout->bank;
    const size_t position = bank->names.count;
    PRAD_TRY(check_room(layout, position));
    PRAD_GROW(layout->arena, bank->features, position);
    bank->features[position] = *feature;
    prad_bank_part *owner = &bank->parts.items[feature->part];
    PRAD_GROW(layout->arena, owner->features.items, owner->features.count);
    owner->features.items[owner->features.count++] = position;
    return prad_texts_add(layout->arena, &bank->names, name);
}

static bool gives_maps(const prad_bank_part *part) {
    return part->family->compute_slice != NULL || part->outline.makes_maps;
}

prad_status prad_layout_feature(prad_layout *layout, size_t part, size_t output,
                                prad_support support, const char *name) {
    prad_bank *bank = layout->bank;
    const prad_summary *summary = layout->summary;
    prad_feature feature = {.part = part, .output = output, .summary = summary};
    PRAD_ASSIGN_OR_RETURN(feature.map_name, name);
    PRAD_TRY(find_support(layout, support, &feature.support));
    widen_reach(bank, &bank->parts.items[part], support);
    if (summary == NULL) {
        return add_feature(layout, &feature, name);
    }
    if (!gives_maps(&bank->parts.items[part])) {
        return PRAD_FAIL(layout->error, PRAD_ERROR_USAGE,
                         "summary: %s describes a whole region, so it has no maps to summarise. "
                         "List it beside the summary",
                         layout->family->component.name);
    }
    for (; feature.measure < summary->count; feature.measure++) {
        bank->uses_gland |= prad_summary_reads_gland(summary, feature.measure);
        PRAD_TRY(add_feature(layout, &feature,
                             prad_arena_format(layout->arena, "%s-%s", name,
                                               summary->measures[feature.measure].name)));
    }
    return PRAD_OK;
}

prad_status prad_layout_families(prad_layout *layout, const prad_instances *families) {
    for (size_t index = 0; index < families->count; index++) {
        layout->family = (const prad_family *)families->items[index].component;
        PRAD_TRY(layout->family->lay_out(layout, families->items[index].settings));
    }
    return PRAD_OK;
}

prad_status prad_check_odd_side(int side, prad_error *error) {
    return side % 2 == 1 ? PRAD_OK
                         : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                     "a window of %d pixels has no centre. Give an odd side", side);
}

static prad_status check_scale(const prad_texture_scale *scale, prad_error *error) {
    for (size_t index = 0; index < scale->windows.count; index++) {
        const int side = scale->windows.items[index];
        if (side < 3 || side > PRAD_WINDOW_LIMIT || side % 2 == 0 ||
            (index > 0 && side <= scale->windows.items[index - 1])) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "a window of %d pixels cannot be used here. Give odd sides from 3 to "
                             "%d, in rising order",
                             side, PRAD_WINDOW_LIMIT);
        }
    }
    return PRAD_OK;
}

static prad_status refuse_repeats(const prad_texts *names, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_name_index by_name;
    PRAD_TRY(prad_name_index_create(&scratch, names, &by_name));
    for (size_t index = 1; index < names->count; index++) {
        const char *name = names->items[by_name.order[index]];
        if (strcmp(names->items[by_name.order[index - 1]], name) == 0) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "the feature '%s' would appear twice. List each family, and each "
                             "value of its settings, once",
                             name);
        }
    }
    return PRAD_OK;
}

prad_status prad_bank_create(prad_arena *arena, const prad_instances *families,
                             const prad_texture_scale *scale, const prad_bank **bank,
                             prad_error *error) {
    PRAD_TRY(check_scale(scale, error));
    prad_layout layout = {.arena = arena, .scale = scale, .error = error};
    PRAD_NEW(arena, layout.bank, 1);
    PRAD_TRY(prad_layout_families(&layout, families));
    PRAD_TRY(prad_arena_status(arena));
    *bank = layout.bank;
    return refuse_repeats(&layout.bank->names, error);
}

const prad_texts *prad_bank_names(const prad_bank *bank) {
    return &bank->names;
}

bool prad_bank_uses_gland(const prad_bank *bank) {
    return bank->uses_gland;
}

bool prad_bank_uses_stored(const prad_bank *bank) {
    return bank->uses_stored;
}

bool prad_bank_uses_zone(const prad_bank *bank) {
    return bank->uses_zone;
}

prad_box prad_bank_scope(const prad_bank *bank, const prad_region *region,
                         const prad_region *gland) {
    if (!bank->uses_gland) {
        return region->box;
    }
    return gland->count > 0 ? prad_box_around(&region->box, &gland->box)
                            : prad_whole_slices(&region->grid, &region->box);
}

prad_box prad_bank_reach(const prad_bank *bank, const prad_grid *grid, const prad_box *box) {
    if (prad_box_count(box) == 0) {
        return *box;
    }
    int margin[3];
    prad_bank_margin(bank, grid, margin);
    prad_box reach = prad_box_widen(box, margin, grid);
    for (size_t index = 0; index < bank->parts.count; index++) {
        const prad_part_outline *outline = &bank->parts.items[index].outline;
        if (outline->inner != NULL) {
            const prad_box own = outline->inner_reach(outline->plan, grid, box);
            reach = prad_box_around(&reach, &own);
        }
    }
    return reach;
}

void prad_bank_margin(const prad_bank *bank, const prad_grid *grid, int margin[3]) {
    memcpy(margin, bank->margin, sizeof bank->margin);
    for (size_t index = 0; index < bank->parts.count; index++) {
        const prad_part_outline *outline = &bank->parts.items[index].outline;
        int own[3] = {0};
        if (outline->reach != NULL) {
            outline->reach(outline->plan, grid, own);
        }
        for (int axis = 0; axis < 3; axis++) {
            margin[axis] = own[axis] > margin[axis] ? own[axis] : margin[axis];
        }
    }
}

bool prad_bank_has_map(const prad_bank *bank, size_t feature) {
    const prad_bank_part *part = &bank->parts.items[bank->features[feature].part];
    const prad_bank *inner = part->outline.inner;
    if (part->outline.has_map != NULL) {
        return part->outline.has_map[bank->features[feature].output];
    }
    return inner != NULL
               ? prad_bank_has_map(inner, bank->features[feature].output % inner->names.count)
               : part->family->compute_slice != NULL || part->outline.is_image;
}

const char *prad_bank_map_name(const prad_bank *bank, size_t feature) {
    return bank->features[feature].map_name;
}

void prad_slice_job_sample(const prad_slice_job *job, size_t output, const prad_plane *plane) {
    for (size_t index = 0; index < job->request_count; index++) {
        const prad_windows *voxels = &job->requests[index].windows;
        double *values = job->requests[index].values[output];
        for (size_t number = 0; values != NULL && number < voxels->run_count; number++) {
            const prad_pixel_run run = voxels->runs[number];
            memcpy(values, prad_plane_at(plane, run.x, run.y), (size_t)run.length * sizeof *values);
            values += run.length;
        }
    }
}

bool prad_slice_job_wants(const prad_slice_job *job, size_t first, size_t count) {
    for (size_t request = 0; request < job->request_count; request++) {
        for (size_t output = first; output < first + count; output++) {
            if (job->requests[request].values[output] != NULL) {
                return true;
            }
        }
    }
    return false;
}

prad_status prad_note_undefined(prad_arena *arena, const prad_texts *names, const char **reasons,
                                prad_texts *notes) {
    for (size_t first = 0; first < names->count; first++) {
        const char *reason = reasons[first];
        size_t count = 0;
        for (size_t index = first; reason != NULL && index < names->count; index++) {
            if (reasons[index] == reason) {
                reasons[index] = NULL;
                count++;
            }
        }
        if (count > 0) {
            PRAD_TRY(PRAD_NOTE(arena, notes, "%zu undefined, starting with %s: %s", count,
                               names->items[first], reason));
        }
    }
    return PRAD_OK;
}
