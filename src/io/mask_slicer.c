/* 3D Slicer's .seg.nrrd: layers of label maps, whose segments the header's pairs describe. */
#include "io/mask_formats.h"

#include <stdlib.h>
#include <string.h>

typedef struct segment_keys {
    const char *id;
    const char *name;
    const char *label;
    const char *layer;
    bool is_given;
} segment_keys;

/* The number in a key such as Segment3_Name, with what follows it; or -1. */
static long segment_of_key(const char *key, char **field) {
    const size_t length = strlen("Segment");
    if (strncmp(key, "Segment", length) != 0 || key[length] < '0' || key[length] > '9') {
        return -1;
    }
    const long number = strtol(key + length, field, 10);
    return *(*field)++ == '_' ? number : -1;
}

bool prad_slicer_detect(const prad_pairs *pairs) {
    bool found = false;
    for (size_t index = 0; index < pairs->keys.count && !found; index++) {
        char *field = NULL;
        found = segment_of_key(pairs->keys.items[index], &field) >= 0;
    }
    return found;
}

static prad_status gather_keys(const prad_pairs *pairs, segment_keys *segments, prad_error *error) {
    for (size_t index = 0; index < pairs->keys.count; index++) {
        char *field = NULL;
        const long number = segment_of_key(pairs->keys.items[index], &field);
        if (number < 0) {
            continue;
        }
        PRAD_TRY(prad_mask_check_count((size_t)number + 1, error));
        const char *value = pairs->values.items[index];
        segment_keys *own = &segments[number];
        own->is_given = true;
        own->id = strcmp(field, "ID") == 0 ? value : own->id;
        own->name = strcmp(field, "Name") == 0 ? value : own->name;
        own->label = strcmp(field, "LabelValue") == 0 ? value : own->label;
        own->layer = strcmp(field, "Layer") == 0 ? value : own->layer;
    }
    return PRAD_OK;
}

/* Leaves `*number` as it is if the key is absent. */
static prad_status read_whole(const char *key, const char *value, double *number,
                              prad_error *error) {
    return value == NULL || (prad_header_whole_numbers(value, 1, number) && *number >= 0)
               ? PRAD_OK
               : prad_header_refuse(key, value, "a whole number", error);
}

static prad_status find_layer(prad_arena *arena, const prad_volume *volume, size_t layer,
                              prad_labels *labels, prad_error *error) {
    if (labels->mask != NULL) {
        return PRAD_OK;
    }
    const prad_box whole = prad_grid_box(&volume->grid);
    prad_volume *frame = NULL;
    PRAD_NEW(arena, frame, 1);
    *frame = *volume;
    frame->frames = 1;
    frame->voxels =
        (char *)volume->voxels + layer * prad_box_count(&whole) * prad_voxel_size(volume->type);
    return prad_labels_find(arena, frame, labels, error);
}

static prad_status add_segment(prad_arena *arena, const prad_volume *volume, prad_labels *layers,
                               const segment_keys *keys, size_t number, prad_mask *mask,
                               prad_error *error) {
    /* Before Slicer 4.11 each segment had a layer of its own, and neither of these keys. */
    double layer = keys->label == NULL && volume->frames > 1 ? (double)number : 0;
    const char *name = keys->name != NULL ? keys->name : keys->id;
    prad_segment segment = {
        .name = name != NULL ? name : "", .label = (double)number + 1, .region.grid = volume->grid};
    PRAD_TRY(read_whole("a segment's Layer", keys->layer, &layer, error));
    PRAD_TRY(read_whole("a segment's LabelValue", keys->label, &segment.label, error));
    if (layer >= (double)volume->frames) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "segment %zu is in layer %.0f, but the file has %zu, counted from 0. Save "
                         "it again from 3D Slicer",
                         number, layer, volume->frames);
    }
    prad_labels *labels = &layers[(size_t)layer];
    PRAD_TRY(find_layer(arena, volume, (size_t)layer, labels, error));
    const prad_numbers *values = &labels->values;
    if (keys->label == NULL && values->count == 1 && (volume->frames > 1 || number == 0)) {
        segment.labels = labels;
        segment.value = values->items[0];
    }
    for (size_t index = 0; segment.labels == NULL && index < values->count; index++) {
        segment.value = segment.label;
        segment.labels = values->items[index] == segment.label ? labels : NULL;
    }
    return prad_mask_add(arena, segment, mask, error);
}

prad_status prad_slicer_read(prad_arena *arena, const prad_volume *volume, const prad_pairs *pairs,
                             prad_mask *mask, prad_error *error) {
    PRAD_SCRATCH(scratch);
    segment_keys *segments = NULL;
    prad_labels *layers = NULL;
    PRAD_TRY(prad_mask_check_count(volume->frames, error));
    PRAD_NEW(&scratch, segments, PRAD_SEGMENT_LIMIT);
    PRAD_NEW(arena, layers, volume->frames);
    PRAD_TRY(gather_keys(pairs, segments, error));
    *mask = (prad_mask){.form = PRAD_MASK_SEGMENTED,
                        .grid = volume->grid,
                        .storage = volume->storage,
                        .placing = volume->placing};
    for (size_t number = 0; number < PRAD_SEGMENT_LIMIT; number++) {
        if (segments[number].is_given) {
            PRAD_TRY(add_segment(arena, volume, layers, &segments[number], number, mask, error));
        }
    }
    return PRAD_OK;
}
