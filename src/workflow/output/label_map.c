#include "workflow/output/label_map.h"

#include "io/payload.h"

#include <math.h>

typedef struct placed_segments {
    size_t count;
    const prad_segment *segments;
    prad_region *regions;
    double *values; /* What each is written as. */
    bool overlap;
} placed_segments;

static prad_status place_segment(prad_job *job, const prad_mask *one, const prad_volume *reference,
                                 const prad_grid *grid, prad_region *region) {
    const prad_segment *segment = one->segments;
    prad_texts notes = {0};
    PRAD_TRY(prad_mask_region(job->arena, one, reference, region, &notes, job->error));
    PRAD_TRY(prad_region_place(job->arena, region, grid, 1, region, &notes, job->error));
    for (size_t index = 0; index < notes.count; index++) {
        PRAD_TRY(*segment->name != '\0'
                     ? PRAD_TELL(job, NOTE, "'%s': %s", segment->name, notes.items[index])
                     : PRAD_TELL(job, NOTE, "label %.10g: %s", segment->label, notes.items[index]));
    }
    return PRAD_OK;
}

/* The file's own labels are kept if they tell its segments apart. */
static void choose_values(const prad_mask *mask, double *values) {
    bool are_usable = mask->form == PRAD_MASK_LABEL_MAP || mask->count > 1;
    for (size_t index = 0; index < mask->count; index++) {
        const double label = mask->segments[index].label;
        are_usable &= label >= 1 && label <= UINT16_MAX && label == round(label);
        for (size_t other = 0; other < index; other++) {
            are_usable &= mask->segments[other].label != label;
        }
    }
    for (size_t index = 0; index < mask->count; index++) {
        values[index] = are_usable ? mask->segments[index].label : (double)index + 1;
    }
}

static prad_status place_segments(prad_job *job, const prad_mask *mask,
                                  const prad_volume *reference, const prad_grid *grid,
                                  placed_segments *placed) {
    *placed = (placed_segments){.count = mask->count, .segments = mask->segments};
    PRAD_NEW(job->arena, placed->regions, mask->count);
    PRAD_NEW(job->arena, placed->values, mask->count);
    choose_values(mask, placed->values);
    size_t voxels = 0;
    for (size_t index = 0; index < mask->count; index++) {
        const prad_mask one = prad_mask_only(mask, index);
        PRAD_TRY(place_segment(job, &one, reference, grid, &placed->regions[index]));
        voxels += placed->regions[index].count;
    }
    prad_region whole;
    PRAD_TRY(
        prad_regions_unite(job->arena, grid, placed->regions, mask->count, &whole, job->error));
    placed->overlap = whole.count < voxels;
    return PRAD_OK;
}

static prad_status paint(prad_job *job, const placed_segments *placed, prad_volume *map) {
    const prad_box whole = prad_grid_box(&map->grid);
    const size_t count = prad_box_count(&whole);
    map->frames = placed->overlap ? placed->count : 1;
    for (size_t index = 0; index < placed->count; index++) {
        map->type = placed->values[index] > UINT8_MAX ? PRAD_UINT16 : map->type;
    }
    const size_t size = prad_voxel_size(map->type);
    if ((double)(count * size) * (double)map->frames > (double)PRAD_IMAGE_BYTE_LIMIT) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "its label map would pass the limit of 2 GiB. Choose one segment with "
                         "--segment, or a smaller grid with --reference");
    }
    PRAD_ASSIGN_OR_RETURN(map->voxels, prad_arena_zeroed(job->arena, count * map->frames, size));
    for (size_t index = 0; index < placed->count; index++) {
        char *frame = (char *)map->voxels + (placed->overlap ? index * count * size : 0);
        prad_region_paint(&placed->regions[index], (uint16_t)placed->values[index], &whole,
                          map->type, frame);
    }
    return PRAD_OK;
}

static prad_status tell_legend(prad_job *job, const placed_segments *placed) {
    if (placed->overlap) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "The segments overlap, so each has a volume of its own along the fourth "
                           "axis. For a 3D mask, choose one with --segment"));
    }
    for (size_t index = 0; index < placed->count; index++) {
        const prad_segment *segment = &placed->segments[index];
        prad_text line = {.arena = job->arena};
        prad_text_add_format(&line, "Label %.0f", placed->values[index]);
        if (placed->overlap) {
            prad_text_add_format(&line, ", in volume %zu", index + 1);
        }
        prad_text_add(&line, ": ");
        if (*segment->name != '\0') {
            prad_text_add_format(&line, "%s, ", segment->name);
        } else if (segment->label != placed->values[index]) {
            prad_text_add_format(&line, "was %.10g, ", segment->label);
        }
        PRAD_TRY(PRAD_TELL(job, RESULT, "%s%zu voxels", prad_text_get(&line),
                           placed->regions[index].count));
    }
    return PRAD_OK;
}

prad_status prad_label_map_make(prad_job *job, const prad_mask *mask, const prad_volume *reference,
                                prad_volume *map) {
    *map = (prad_volume){.grid = reference != NULL ? reference->grid : mask->grid,
                         .storage = reference != NULL ? reference->storage : mask->storage,
                         .type = PRAD_UINT8,
                         .slope = 1};
    placed_segments placed;
    PRAD_TRY(place_segments(job, mask, reference, &map->grid, &placed));
    PRAD_TRY(paint(job, &placed, map));
    return tell_legend(job, &placed);
}
