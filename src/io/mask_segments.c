/* A mask's segments: their names, and their regions. */
#include "io/mask_formats.h"

#include "image/drawing.h"
#include "io/dicom_privacy.h"
#include "io/encoding.h"
#include "io/mask_match.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NAME = 200
};

prad_status prad_mask_check_count(size_t count, prad_error *error) {
    return count <= PRAD_SEGMENT_LIMIT
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "it has more segments than the limit of %d. Save only those you need",
                           PRAD_SEGMENT_LIMIT);
}

/* Names reach messages and tables, which are UTF-8. */
static prad_status copy_name(prad_arena *arena, const char **name) {
    size_t length = strnlen(*name, LONGEST_NAME);
    while (length > 0 && ((unsigned char)(*name)[length] & 0xC0) == 0x80) {
        length--;
    }
    char *copy = NULL;
    PRAD_ASSIGN_OR_RETURN(copy, prad_arena_copy_text(arena, *name, length));
    prad_error unused;
    const bool is_utf8 = prad_text_decode(arena, NULL, LONGEST_NAME, &(prad_bytes){copy, length},
                                          &unused) == PRAD_OK;
    for (char *next = copy; *next != '\0'; next++) {
        const unsigned char byte = (unsigned char)*next;
        *next = (char)(byte < ' ' ? ' ' : byte > '~' && !is_utf8 ? '?' : byte);
    }
    *name = prad_header_trim(copy);
    return prad_arena_status(arena);
}

const char *prad_mask_dicom_name(prad_arena *arena, prad_dicom_item *root, prad_dicom_item *item,
                                 prad_dicom_tag tag) {
    const char *name = prad_dicom_text(arena, item, tag);
    /* A trial's patients go by names such as PROSTATE-001, which the word alone does not betray. */
    return strpbrk(name, "0123456789") == NULL &&
                   prad_segment_is_anatomy(&(prad_segment){.name = name})
               ? name
               : prad_dicom_without_identity(arena, root, name);
}

prad_status prad_mask_add(prad_arena *arena, prad_segment segment, prad_mask *mask,
                          prad_error *error) {
    if (segment.name == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    PRAD_TRY(prad_mask_check_count(mask->count + 1, error));
    PRAD_TRY(copy_name(arena, &segment.name));
    PRAD_GROW(arena, mask->segments, mask->count);
    mask->segments[mask->count++] = segment;
    return PRAD_OK;
}

prad_status prad_mask_settle_names(prad_arena *arena, prad_mask *mask) {
    PRAD_SCRATCH(scratch);
    prad_texts given = {0};
    for (size_t index = 0; index < mask->count; index++) {
        prad_segment *own = &mask->segments[index];
        if (*own->name == '\0') {
            PRAD_ASSIGN_OR_RETURN(own->name, prad_arena_format(arena, "Segment %.10g", own->label));
        }
        PRAD_TRY(prad_texts_add(&scratch, &given, own->name));
    }
    /* All that share a name are numbered, so that the bare name picks none of them. */
    for (size_t index = 0; index < given.count; index++) {
        size_t same = 0;
        size_t rank = 0;
        for (size_t other = 0; other < given.count; other++) {
            same += strcmp(given.items[other], given.items[index]) == 0;
            rank = other == index ? same : rank;
        }
        if (same > 1) {
            PRAD_ASSIGN_OR_RETURN(mask->segments[index].name,
                                  prad_arena_format(arena, "%s [%zu]", given.items[index], rank));
        }
    }
    return PRAD_OK;
}

static prad_status segment_region(prad_arena *arena, const prad_mask *mask, size_t index,
                                  const prad_volume *reference, prad_region *region,
                                  prad_texts *notes, prad_error *error) {
    const prad_segment *segment = &mask->segments[index];
    if (mask->form == PRAD_MASK_SHAPES) {
        return prad_shapes_region(arena, segment->drawing, reference, region, notes, error);
    }
    if (mask->form == PRAD_MASK_CONTOURS) {
        return prad_contours_region(arena, segment->drawing, &reference->grid, region, notes,
                                    error);
    }
    if (segment->labels != NULL) {
        return prad_labels_region(arena, segment->labels, segment->value, region, error);
    }
    *region = segment->region;
    return PRAD_OK;
}

prad_status prad_mask_region(prad_arena *arena, const prad_mask *mask, const prad_volume *reference,
                             prad_region *region, prad_texts *notes, prad_error *error) {
    if (!prad_mask_has_grid(mask) && reference == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "these outlines have no grid of their own. Name their image with "
                         "--reference");
    }
    if (reference != NULL) {
        PRAD_TRY(prad_mask_check_match(mask, reference, error));
    }
    if (mask->count == 1) {
        return segment_region(arena, mask, 0, reference, region, notes, error);
    }
    if (mask->form == PRAD_MASK_LABEL_MAP && !mask->is_chosen && mask->count > 1) {
        return prad_labels_region(arena, mask->segments->labels, NAN, region, error);
    }
    prad_region *parts = NULL;
    PRAD_NEW(arena, parts, mask->count);
    for (size_t index = 0; index < mask->count; index++) {
        PRAD_TRY(segment_region(arena, mask, index, reference, &parts[index], notes, error));
    }
    return prad_regions_unite(arena, prad_mask_has_grid(mask) ? &mask->grid : &reference->grid,
                              parts, mask->count, region, error);
}
