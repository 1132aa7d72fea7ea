/* The one way to open outlines, whether they are stored as voxels or as contours. */
#ifndef PRAD_IO_MASK_FILE_H
#define PRAD_IO_MASK_FILE_H

#include "image/outline.h"

enum {
    PRAD_SEGMENT_LIMIT = 1000
};

typedef enum prad_mask_form {
    PRAD_MASK_LABEL_MAP, /* Its segments have no names. In the other forms each has its own. */
    PRAD_MASK_SEGMENTED,
    PRAD_MASK_CONTOURS, /* In millimetres. */
    PRAD_MASK_SHAPES,   /* In the pixels of one image. */
} prad_mask_form;

/* Segments may overlap, and each region has its own grid. */
typedef struct prad_segment {
    const char *name; /* "" if it has none. */
    double label;     /* Its value in a label map, or its number in the file. */
    prad_region region;
    /* A file may hold dozens of segments that nobody asks for, so where one of these is set, the
     * region is made from it on demand. */
    const prad_labels *labels;
    double value; /* Its own among those labels. */
    const struct prad_drawing *drawing;
} prad_segment;

typedef struct prad_mask {
    size_t count;
    prad_segment *segments;
    prad_mask_form form;
    bool is_chosen;             /* The user named these segments. */
    prad_grid grid;             /* Of the forms that are stored as voxels. */
    prad_storage_order storage; /* Likewise. */
    prad_placing placing;
} prad_mask;

static inline bool prad_mask_has_grid(const prad_mask *mask) {
    return mask->form == PRAD_MASK_LABEL_MAP || mask->form == PRAD_MASK_SEGMENTED;
}

/* Opens a file, a folder that holds a DICOM SEG or RTSTRUCT, or PATH#SEGMENT. Regions are taken
 * with prad_mask_region. */
prad_status prad_mask_open(prad_arena *arena, const char *path, prad_mask *mask, prad_texts *notes,
                           prad_error *error);

/* The mask that a map of labels holds. It goes on pointing to the volume. */
prad_status prad_mask_of_labels(prad_arena *arena, const char *path, const prad_volume *volume,
                                prad_mask *mask, prad_error *error);

/* The segments' names and labels alone, which need no reference. The regions are left empty. */
prad_status prad_mask_list(prad_arena *arena, const char *path, prad_mask *mask, prad_error *error);

typedef struct prad_mask_path {
    const char *file;
    const char *choice; /* What follows the '#', or NULL. */
} prad_mask_path;

/* Both a file's name and a segment's may hold a '#', so the longest path that exists wins. */
prad_status prad_mask_path_read(prad_arena *arena, const char *text, prad_mask_path *path);

/* Whether a file or a folder is of a format that holds nothing but outlines. */
prad_status prad_mask_detect(const char *path, bool *is_mask);

/* Whether the name, less any #SEGMENT, is that of an ImageJ file. */
bool prad_mask_is_named_as_shapes(const char *path);

/* Callers add the file's name to the messages and notes of the functions below. */

/* All the segments together. Contours come on the reference's grid, and their box may overrun it:
 * prad_region_place clips that. */
prad_status prad_mask_region(prad_arena *arena, const prad_mask *mask, const prad_volume *reference,
                             prad_region *region, prad_texts *notes, prad_error *error);

/* A mask of one of the segments. */
prad_mask prad_mask_only(const prad_mask *mask, size_t index);

/* Keeps the segment with that name, else with that name in another case, else with that label, or
 * else those that a list such as "PZ+TZ" names. */
prad_status prad_mask_choose(prad_arena *arena, const char *choice, prad_mask *mask,
                             prad_error *error);

/* Keeps the segments that make up the whole gland. */
prad_status prad_mask_choose_gland(prad_arena *arena, prad_mask *mask, prad_error *error);

/* "PZ", "TZ", "AS" or "CZ", or NULL if the segment is no zone. */
const char *prad_mask_zone(const prad_mask *mask, size_t index);

/* Whether it is named as the gland or one of its zones. */
bool prad_segment_is_anatomy(const prad_segment *segment);

/* For messages: "1, 2, 3", or "'Lesion' (1), 'Gland' (2)". Never NULL. */
const char *prad_mask_describe(prad_arena *arena, const prad_mask *mask);

#endif
