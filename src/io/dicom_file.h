/* One DICOM file: its elements and its decoded frames. The one adapter to DCMTK, which no
 * exception leaves.
 *
 * Any number of threads may use it, each with its own files. Functions that look up an element
 * accept a NULL item and the tag 0, and then find nothing, so lookups can be chained. */
#ifndef PRAD_IO_DICOM_FILE_H
#define PRAD_IO_DICOM_FILE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "data/volume.h"

enum {
    PRAD_DICOM_DEPTH_LIMIT = 32,    /* Sequences inside one another. */
    PRAD_DICOM_FRAME_LIMIT = 200000 /* In a file, or in the files of one folder. */
};

typedef struct prad_dicom_file prad_dicom_file;

/* The data set, or an item of a sequence. It lives as long as its file. */
typedef struct prad_dicom_item prad_dicom_item;

/* 0x00280010 is (0028,0010). */
typedef uint32_t prad_dicom_tag;

typedef struct prad_dicom_items {
    size_t count;
    prad_dicom_item **items;
} prad_dicom_items;

typedef struct prad_dicom_pixels {
    size_t columns;
    size_t rows;
    size_t frames;
    prad_voxel_type type; /* Frames of single bits are decoded to PRAD_UINT8, as 0 and 1. */
    bool is_lossy;        /* Its transfer syntax always loses detail. */
} prad_dicom_pixels;

/* Declares a file that is closed when its scope ends. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare.
#define PRAD_DICOM_FILE(name)                                                                      \
    prad_dicom_file *name __attribute__((cleanup(prad_dicom_close))) = NULL
// NOLINTEND(bugprone-macro-parentheses)

/* Reads the header. Pixels and other long values stay on disk until they are asked for, but a file
 * that is cut short within them is refused here. Messages, here and below, name the path. */
prad_status prad_dicom_open(const char *path, prad_dicom_file **file, prad_error *error);

/* The same, but a damaged file is left open, with the elements that come before the damage. */
prad_status prad_dicom_open_partly(const char *path, prad_dicom_file **file, prad_error *error);

/* Sets `*file`, which may be NULL already, to NULL. */
void prad_dicom_close(prad_dicom_file **file);

prad_dicom_item *prad_dicom_root(prad_dicom_file *file);

/* Where `item` keeps the private element that its vendor documents as `tag`, or 0. The creator's
 * case is ignored. */
prad_dicom_tag prad_dicom_private(prad_dicom_item *item, const char *creator, prad_dicom_tag tag);

bool prad_dicom_has(prad_dicom_item *item, prad_dicom_tag tag);

/* UTF-8 without padding or control characters, with backslashes between values. It is "" if the
 * element is absent, or if memory ran out, which marks the arena. */
const char *prad_dicom_text(prad_arena *arena, prad_dicom_item *item, prad_dicom_tag tag);

/* Returns how many numbers the element holds, and stores the first `capacity`. If one of them is
 * not a finite number, it holds none. `type`, such as "IS" or "FL", says how to read an element
 * that the file types UN or OB; NULL asks the standard's dictionary. */
size_t prad_dicom_numbers(prad_dicom_item *item, prad_dicom_tag tag, const char *type,
                          double *values, size_t capacity);

/* The first number of a public element, or NaN. */
double prad_dicom_number(prad_dicom_item *item, prad_dicom_tag tag);

/* The value as stored, or NULL. It lives as long as the file. */
const unsigned char *prad_dicom_bytes(prad_dicom_item *item, prad_dicom_tag tag, size_t *size);

/* The items of a sequence, also of one typed UN; none if it is absent. */
prad_status prad_dicom_sequence(prad_arena *arena, prad_dicom_item *item, prad_dicom_tag tag,
                                prad_dicom_items *items);

/* The first of those, or NULL. */
prad_dicom_item *prad_dicom_first(prad_dicom_item *item, prad_dicom_tag tag);

bool prad_dicom_has_pixels(prad_dicom_file *file);

/* Describes the pixels, and refuses those that cannot be decoded or exceed the limits. */
prad_status prad_dicom_describe(prad_dicom_file *file, prad_dicom_pixels *pixels,
                                prad_error *error);

/* Decodes one frame into columns * rows values of the described type, with the bits outside
 * BitsStored cleared or filled with the sign. */
prad_status prad_dicom_decode(prad_dicom_file *file, size_t frame, void *values, prad_error *error);

#ifdef __cplusplus
}
#endif

#endif
