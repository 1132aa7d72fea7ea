/* DICOM Segmentation (PS3.3 C.8.20): binary, fractional with two values, or a label map. */
#include "io/mask_formats.h"

#include "image/drawing.h"
#include "io/dicom_source.h"
#include "io/dicom_tags.h"
#include "io/mask_seg_grid.h"

#include <math.h>
#include <string.h>

enum {
    TAG_PADDING_VALUE = 0x00280120,
    TAG_SEGMENTATION_TYPE = 0x00620001,
    TAG_SEGMENTS = 0x00620002,
    TAG_SEGMENT_NUMBER = 0x00620004,
    TAG_SEGMENT_LABEL = 0x00620005,
    GROUP_SEGMENT = 0x0062000A,
    TAG_REFERENCED_SEGMENT = 0x0062000B,
    TAG_PROPERTY_TYPE = 0x0062000F,
};

typedef struct segment_slices {
    size_t count;
    prad_region *regions;
    size_t last_frame; /* From 1, so that a label map's frame is searched once for each label. */
} segment_slices;

typedef struct reading {
    prad_arena *scratch;
    prad_error *error;
    prad_mask *mask;
    prad_dicom_pixels pixels;
    prad_dicom_items frames;
    prad_dicom_item *shared;
    prad_seg_grid stack;
    bool is_label_map;
    double background;
    unsigned inside; /* The one value other than 0 that has been seen, or 0. */
    segment_slices *slices;
    void *values;   /* Of one frame. */
    uint8_t *flags; /* Likewise. */
    double held;    /* Voxels in the boxes of all regions. */
} reading;

static size_t find_segment(const prad_mask *mask, double number) {
    size_t index = 0;
    while (index < mask->count && mask->segments[index].label != number) {
        index++;
    }
    return index;
}

static prad_status list_segments(prad_arena *arena, reading *at, prad_dicom_item *root) {
    prad_dicom_items listed;
    PRAD_TRY(prad_dicom_sequence(at->scratch, root, TAG_SEGMENTS, &listed));
    for (size_t index = 0; index < listed.count; index++) {
        prad_dicom_item *item = listed.items[index];
        prad_segment segment = {
            .name = prad_mask_dicom_name(at->scratch, root, item, TAG_SEGMENT_LABEL),
            .label = prad_dicom_number(item, TAG_SEGMENT_NUMBER)};
        if (*segment.name == '\0') {
            segment.name =
                prad_mask_dicom_name(at->scratch, root, prad_dicom_first(item, TAG_PROPERTY_TYPE),
                                     PRAD_TAG_CODE_MEANING);
        }
        if (isnan(segment.label) || find_segment(at->mask, segment.label) < at->mask->count) {
            return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                             "segment %zu has no number of its own. Export the file again",
                             index + 1);
        }
        if (!at->is_label_map || segment.label != at->background) {
            PRAD_TRY(prad_mask_add(arena, segment, at->mask, at->error));
        }
    }
    PRAD_NEW(at->scratch, at->slices, at->mask->count);
    return prad_arena_status(at->scratch);
}

static prad_status count_held(reading *at, const prad_region *region) {
    at->held += (double)prad_box_count(&region->box);
    return at->held <= PRAD_REGION_VOXEL_LIMIT
               ? PRAD_OK
               : PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                           "its segments span more voxels than the limit of %.3g. Export only "
                           "those you need",
                           PRAD_REGION_VOXEL_LIMIT);
}

static prad_status slices_of(reading *at, size_t frame, double number, segment_slices **own) {
    const size_t index = find_segment(at->mask, number);
    if (index == at->mask->count) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "frame %zu is of a segment that the file does not list. Export it again",
                         frame + 1);
    }
    *own = &at->slices[index];
    return PRAD_OK;
}

static prad_status add_slice(reading *at, size_t frame, segment_slices *own, const uint8_t *flags) {
    const prad_window whole = {.size = {(int)at->pixels.columns, (int)at->pixels.rows}};
    PRAD_GROW(at->scratch, own->regions, own->count);
    prad_region *region = &own->regions[own->count++];
    PRAD_TRY(prad_region_from_stored_slice(at->scratch, &at->stack.image, at->stack.slices[frame],
                                           &whole, flags, region));
    return count_held(at, region);
}

static unsigned value_at(const reading *at, size_t pixel) {
    return at->pixels.type == PRAD_UINT8 ? ((const uint8_t *)at->values)[pixel]
                                         : ((const uint16_t *)at->values)[pixel];
}

static prad_status add_label_frame(reading *at, size_t frame) {
    const size_t count = at->pixels.columns * at->pixels.rows;
    for (size_t pixel = 0; pixel < count; pixel++) {
        const unsigned label = value_at(at, pixel);
        if (label == at->background || (pixel > 0 && label == value_at(at, pixel - 1))) {
            continue;
        }
        segment_slices *own = NULL;
        PRAD_TRY(slices_of(at, frame, label, &own));
        if (own->last_frame != frame + 1) {
            own->last_frame = frame + 1;
            for (size_t each = 0; each < count; each++) {
                at->flags[each] = value_at(at, each) == label;
            }
            PRAD_TRY(add_slice(at, frame, own, at->flags));
        }
    }
    return PRAD_OK;
}

static prad_status add_segment_frame(reading *at, size_t frame) {
    const uint8_t *values = at->values;
    uint8_t highest = 0;
    uint8_t lowest_less_one = UINT8_MAX;
    for (size_t pixel = 0, count = at->pixels.columns * at->pixels.rows; pixel < count; pixel++) {
        const uint8_t less_one = (uint8_t)(values[pixel] - 1);
        highest = values[pixel] > highest ? values[pixel] : highest;
        lowest_less_one = less_one < lowest_less_one ? less_one : lowest_less_one;
    }
    if (highest == 0) {
        return PRAD_OK;
    }
    at->inside = at->inside > 0 ? at->inside : highest;
    if (highest != at->inside || lowest_less_one + 1 != highest) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "this is a soft mask: a fractional segmentation with more than two "
                         "values. Apply a threshold, and export the result as a binary one");
    }
    const prad_dicom_source source = {.shared = at->shared, .own = at->frames.items[frame]};
    const double number = prad_source_number(&source, GROUP_SEGMENT, TAG_REFERENCED_SEGMENT);
    segment_slices *own = at->slices;
    if (!isnan(number) || at->mask->count != 1) {
        PRAD_TRY(slices_of(at, frame, number, &own));
    }
    return add_slice(at, frame, own, values);
}

static prad_status prepare(prad_arena *arena, reading *at, const char *path,
                           prad_dicom_item *root) {
    const double padding = prad_dicom_number(root, TAG_PADDING_VALUE);
    at->background = isnan(padding) ? 0 : padding;
    at->is_label_map =
        strcmp(prad_dicom_text(at->scratch, root, TAG_SEGMENTATION_TYPE), "LABELMAP") == 0;
    at->shared = prad_dicom_first(root, PRAD_TAG_SHARED_GROUPS);
    PRAD_TRY(prad_dicom_sequence(at->scratch, root, PRAD_TAG_PER_FRAME_GROUPS, &at->frames));
    if (at->pixels.type != PRAD_UINT8 && (at->pixels.type != PRAD_UINT16 || !at->is_label_map)) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "its pixels are of a type that no segmentation has. Export it again");
    }
    if (at->frames.count != at->pixels.frames) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "it has %zu frames, but says where %zu lie. Export it again",
                         at->pixels.frames, at->frames.count);
    }
    prad_dicom_frames frames;
    PRAD_TRY(prad_dicom_frames_read(at->scratch, path, root, &frames));
    PRAD_TRY(prad_seg_grid_find(at->scratch, &frames, &at->stack, at->error));
    *at->mask = (prad_mask){.form = PRAD_MASK_SEGMENTED,
                            .grid = at->stack.image.grid,
                            .storage = at->stack.image.storage,
                            .placing = at->stack.image.placing};
    at->mask->placing.frame = frames.items[0].frame_of_reference;
    const size_t count = at->pixels.columns * at->pixels.rows;
    PRAD_ASSIGN_OR_RETURN(at->values, prad_arena_unset(at->scratch, count, sizeof(uint16_t)));
    PRAD_NEW_UNSET(at->scratch, at->flags, count);
    return list_segments(arena, at, root);
}

static prad_status stack_slices(prad_arena *arena, reading *at) {
    at->held = 0;
    for (size_t index = 0; index < at->mask->count; index++) {
        prad_region *region = &at->mask->segments[index].region;
        PRAD_TRY(prad_regions_unite(arena, &at->mask->grid, at->slices[index].regions,
                                    at->slices[index].count, region, at->error));
        PRAD_TRY(count_held(at, region));
    }
    return PRAD_OK;
}

prad_status prad_seg_read(prad_arena *arena, const char *path, prad_dicom_file *file,
                          prad_mask *mask, prad_error *error) {
    PRAD_SCRATCH(scratch);
    reading at = {.scratch = &scratch, .error = error, .mask = mask};
    PRAD_TRY(prad_dicom_describe(file, &at.pixels, error));
    PRAD_TRY(prad_blame(path, prepare(arena, &at, path, prad_dicom_root(file)), error));
    for (size_t frame = 0; frame < at.pixels.frames; frame++) {
        PRAD_TRY(prad_dicom_decode(file, frame, at.values, error));
        PRAD_TRY(prad_blame(
            path, at.is_label_map ? add_label_frame(&at, frame) : add_segment_frame(&at, frame),
            error));
    }
    return prad_blame(path, stack_slices(arena, &at), error);
}
