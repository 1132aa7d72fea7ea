/* The voxels behind a header: what every image format reduces to, and their one reader. */
#ifndef PRAD_IO_PAYLOAD_H
#define PRAD_IO_PAYLOAD_H

#include "data/volume.h"
#include "io/text_header.h"

/* The most bytes in an image file, once inflated. */
#define PRAD_IMAGE_BYTE_LIMIT ((size_t)2 << 30)

#define PRAD_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef enum prad_payload_encoding {
    PRAD_ENCODING_AS_FILE, /* Raw, in a file that may be gzipped whole. */
    PRAD_ENCODING_RAW,
    PRAD_ENCODING_DEFLATE, /* In a gzip or zlib wrapper. */
    PRAD_ENCODING_TEXT,
} prad_payload_encoding;

/* What a header claims. Numbers stay doubles until they have been checked. */
typedef struct prad_payload {
    double size[4];        /* Three axes in storage order, then the frames. */
    int axes_after_frames; /* How many of the three vary more slowly than the frame. */
    prad_affine index_to_world;
    prad_stated_grid stated;  /* But for its size. */
    prad_placing placing;     /* But for its grid. */
    const char *lacking_size; /* The field that would give the voxel sizes, if none does. */
    prad_voxel_type type;
    bool swapped; /* Its byte order is not this machine's. */
    double slope;
    double intercept;
    const char *path; /* The file with the voxels, or NULL for the header's own. */
    size_t start;     /* Where the data begins in that file, but for the skipped lines. */
    double skipped_lines;
    prad_payload_encoding encoding;
    double offset;    /* Of the first voxel in the data, once inflated. */
    bool ends_data;   /* The voxels are its last bytes, whatever comes before them. */
    prad_pairs pairs; /* Those of a NRRD header. */
} prad_payload;

/* True if the matrix spans space, at sizes and positions that arithmetic can bear. */
bool prad_geometry_is_usable(const prad_affine *index_to_world);

/* Gives a slice its third axis, at right angles to the other two. */
void prad_geometry_add_normal(prad_affine *index_to_world, double thickness);

/* Where the centre of one of the eight corner voxels lies. */
void prad_geometry_corner(const prad_affine *index_to_world, const double size[3], int corner,
                          double place[3]);

/* The farthest that a voxel of `grid` would move if `other` placed it. */
double prad_geometry_gap_mm(const prad_grid *grid, const prad_affine *other);

/* The least of the three spacings. */
double prad_geometry_finest_mm(const prad_grid *grid);

/* `names` has the spellings of each voxel type, as for prad_header_is_one_of. */
prad_status prad_payload_set_type(prad_payload *payload, const char *const names[PRAD_FLOAT64 + 1],
                                  const char *key, const char *value, prad_error *error);

/* From a count of bytes to skip, which may be absent, or -1 for all that come before the voxels. */
prad_status prad_payload_set_offset(prad_payload *payload, const char *key, const char *value,
                                    prad_error *error);

/* These fail for voxels that are not one real number, and for more axes than a series has. */
prad_status prad_payload_refuse_voxels(const char *kind, prad_error *error);
prad_status prad_payload_refuse_axes(prad_error *error);

/* Checks the claims against the limits, before any voxel is read. */
prad_status prad_payload_check(prad_arena *arena, const prad_payload *payload, prad_texts *notes,
                               prad_error *error);

/* Makes a volume of the checked payload from the `bytes` of its file, which `as_stored` owns. If
 * the volume is left in them, they pass to `arena`. The caller adds the file's name to a message.
 */
prad_status prad_payload_read(prad_arena *arena, prad_arena *as_stored, const prad_payload *payload,
                              prad_bytes bytes, prad_volume *volume, prad_error *error);

#endif
