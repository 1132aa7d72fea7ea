/* DICOM RT Structure Set (PS3.3 C.8.8.5 and C.8.8.6). Its references to images are not used. */
#include "io/mask_formats.h"

#include "image/drawing.h"
#include "io/dicom_frame.h"
#include "io/dicom_tags.h"

#include <math.h>
#include <string.h>

enum {
    TAG_STRUCTURES = 0x30060020,
    TAG_ROI_NUMBER = 0x30060022,
    TAG_ROI_NAME = 0x30060026,
    TAG_ROI_CONTOURS = 0x30060039,
    TAG_CONTOURS = 0x30060040,
    TAG_GEOMETRIC_TYPE = 0x30060042,
    TAG_SLAB_THICKNESS = 0x30060044,
    TAG_POINT_COUNT = 0x30060046,
    TAG_CONTOUR_DATA = 0x30060050,
    TAG_REFERENCED_ROI = 0x30060084,
    MOST_NAMED = 6
};

typedef struct structure {
    double number;
    const char *name;
    bool has_others; /* Points or open lines. */
} structure;

typedef struct reading {
    prad_arena *arena;
    prad_arena *scratch;
    prad_error *error;
    size_t count;
    structure *structures;
    prad_drawing *drawings; /* One for each. */
    size_t points;
} reading;

static prad_status read_points(reading *at, prad_dicom_item *item, prad_contour *contour) {
    /* Each number takes a digit and a backslash at least. */
    size_t size = 0;
    prad_dicom_bytes(item, TAG_CONTOUR_DATA, &size);
    const size_t capacity = size / 2 + 1;
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    PRAD_NEW_UNSET(&scratch, values, capacity);
    const size_t count = prad_dicom_numbers(item, TAG_CONTOUR_DATA, "DS", values, capacity);
    /* An explicit length of two bytes cuts long contours short. A writer may count a closing point
     * that it leaves out. */
    const bool is_cut = 3 * (prad_dicom_number(item, TAG_POINT_COUNT) - 1) > (double)count;
    bool is_sound = count > 0 && count <= capacity && count % 3 == 0 && !is_cut;
    for (size_t index = 0; is_sound && index < count; index++) {
        is_sound = fabs(values[index]) <= PRAD_COORDINATE_LIMIT;
    }
    if (!is_sound) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "a contour's points are missing or damaged. Export the file again");
    }
    contour->count = count / 3;
    at->points += contour->count;
    if (at->points > PRAD_POINT_LIMIT) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "it has more points than the limit of %d. Export only the structures that "
                         "you need",
                         PRAD_POINT_LIMIT);
    }
    PRAD_NEW_UNSET(at->arena, contour->points, contour->count);
    memcpy(contour->points, values, count * sizeof *values);
    return PRAD_OK;
}

static prad_status add_contour(reading *at, size_t index, prad_dicom_item *item) {
    const char *type = prad_dicom_text(at->scratch, item, TAG_GEOMETRIC_TYPE);
    if (strcmp(type, "CLOSED_PLANAR") != 0 && strcmp(type, "CLOSEDPLANAR_XOR") != 0) {
        at->structures[index].has_others = true;
        return prad_arena_status(at->scratch);
    }
    if (prad_dicom_number(item, TAG_POINT_COUNT) == 0) {
        return PRAD_OK;
    }
    prad_drawing *drawing = &at->drawings[index];
    const double thickness = prad_dicom_number(item, TAG_SLAB_THICKNESS);
    if (thickness > 0 && thickness < PRAD_COORDINATE_LIMIT) {
        drawing->spacing_mm = thickness;
    }
    PRAD_GROW(at->arena, drawing->contours, drawing->count);
    return read_points(at, item, &drawing->contours[drawing->count++]);
}

static prad_status add_contours(reading *at, prad_dicom_item *holder) {
    const double number = prad_dicom_number(holder, TAG_REFERENCED_ROI);
    size_t index = 0;
    while (index < at->count && at->structures[index].number != number) {
        index++;
    }
    prad_dicom_items contours;
    PRAD_TRY(prad_dicom_sequence(at->scratch, holder, TAG_CONTOURS, &contours));
    if (index == at->count && contours.count > 0) {
        return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                         "it has contours for structure %g, which it does not list. Export the "
                         "file again",
                         number);
    }
    for (size_t each = 0; each < contours.count; each++) {
        PRAD_TRY(add_contour(at, index, contours.items[each]));
    }
    return PRAD_OK;
}

static prad_status read_structures(reading *at, prad_dicom_item *root) {
    prad_dicom_items listed;
    prad_dicom_items drawn;
    PRAD_TRY(prad_dicom_sequence(at->scratch, root, TAG_STRUCTURES, &listed));
    PRAD_TRY(prad_dicom_sequence(at->scratch, root, TAG_ROI_CONTOURS, &drawn));
    PRAD_TRY(prad_mask_check_count(listed.count, at->error));
    PRAD_NEW(at->scratch, at->structures, listed.count);
    PRAD_NEW(at->arena, at->drawings, listed.count);
    for (; at->count < listed.count; at->count++) {
        prad_dicom_item *item = listed.items[at->count];
        structure *own = &at->structures[at->count];
        own->number = prad_dicom_number(item, TAG_ROI_NUMBER);
        if (isnan(own->number)) {
            return PRAD_FAIL(at->error, PRAD_ERROR_INPUT,
                             "structure %zu has no number. Export the file again", at->count + 1);
        }
        own->name = prad_mask_dicom_name(at->scratch, root, item, TAG_ROI_NAME);
    }
    for (size_t index = 0; index < drawn.count; index++) {
        PRAD_TRY(add_contours(at, drawn.items[index]));
    }
    return prad_drawings_arrange(at->drawings, at->count);
}

/* 0 also where the structures lie in several frames of reference. */
static uint64_t frame_of(prad_arena *arena, prad_dicom_item *root) {
    prad_dicom_items frames;
    const bool is_one =
        prad_dicom_sequence(arena, root, PRAD_TAG_RT_FRAMES_OF_REFERENCE, &frames) == PRAD_OK &&
        frames.count == 1;
    return is_one ? prad_dicom_frame_of_reference(arena, frames.items[0]) : 0;
}

prad_status prad_rtstruct_read(prad_arena *arena, prad_dicom_item *root, prad_mask *mask,
                               prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    reading at = {.arena = arena, .scratch = &scratch, .error = error};
    prad_texts others = {0};
    PRAD_TRY(read_structures(&at, root));
    *mask = (prad_mask){.form = PRAD_MASK_CONTOURS, .placing.frame = frame_of(&scratch, root)};
    for (size_t index = 0; index < at.count; index++) {
        const structure *own = &at.structures[index];
        if (at.drawings[index].count > 0) {
            const prad_segment segment = {
                .name = own->name, .label = own->number, .drawing = &at.drawings[index]};
            PRAD_TRY(prad_mask_add(arena, segment, mask, error));
        }
        if (own->has_others || at.drawings[index].count == 0) {
            PRAD_TRY(PRAD_NOTE(&scratch, &others, "'%s'", own->name));
        }
    }
    const char *named = prad_texts_join(&scratch, &others, MOST_NAMED);
    PRAD_TRY(prad_arena_status(&scratch));
    if (mask->count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "it has no closed contour%s%s: points and open lines enclose nothing. "
                         "Export a structure that was outlined",
                         others.count > 0 ? " in " : "", named);
    }
    return others.count > 0
               ? PRAD_NOTE(arena, notes, "points, open lines and empty structures are left out: %s",
                           named)
               : PRAD_OK;
}
