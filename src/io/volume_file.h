/* The one way to open or save an image or a mask. */
#ifndef PRAD_IO_VOLUME_FILE_H
#define PRAD_IO_VOLUME_FILE_H

#include "data/volume.h"
#include "io/text_header.h"

typedef enum prad_volume_use {
    PRAD_USE_IMAGE,  /* One 3D image in its declared units. */
    PRAD_USE_SERIES, /* Signal that is to be fitted, on one scale for all frames. */
    PRAD_USE_ANY,    /* Whichever of the two the file holds. */
} prad_volume_use;

/* Reads an image file with its sidecars, or a DICOM series by its folder, by FOLDER#NUMBER or by
 * one of its files. Several paths are joined into one series. What the user should know joins
 * `notes`. */
prad_status prad_volume_read(prad_arena *arena, const prad_texts *paths, prad_volume_use use,
                             prad_volume *volume, prad_texts *notes, prad_error *error);

/* Reads one NIfTI, NRRD or MetaImage file without its sidecars. `pairs` gets the "key:=value" lines
 * of NRRD, whose list axis becomes the frames wherever it was stored. If `volume` is NULL, only the
 * header is parsed. */
prad_status prad_volume_file_read(prad_arena *arena, const char *path, prad_volume *volume,
                                  prad_pairs *pairs, prad_texts *notes, prad_error *error);

typedef struct prad_volume_parts {
    bool is_volume; /* It is a sound header of NIfTI, NRRD or MetaImage. */
    bool is_dicom;
    const char *data_path; /* NULL unless the voxels are in another file. */
} prad_volume_parts;

/* What else the file at `path`, which holds `bytes`, would have read. */
prad_status prad_volume_find_parts(prad_arena *arena, const char *path, prad_bytes bytes,
                                   prad_volume_parts *parts);

/* Refuses a volume that cannot serve that use. */
prad_status prad_volume_check_use(prad_arena *arena, const char *path, prad_volume_use use,
                                  const prad_volume *volume, prad_texts *notes, prad_error *error);

/* Reads a 3D image, and refuses a series. */
prad_status prad_image_read(prad_arena *arena, const char *path, prad_volume *volume,
                            prad_texts *notes, prad_error *error);

/* Numbers such as b-values, from a list like "0,500,1000" or from the file of that name. */
prad_status prad_axis_read(prad_arena *arena, const char *list_or_path, prad_numbers *values,
                           prad_error *error);

/* The same for the times of a series' frames, in seconds. */
prad_status prad_frame_times_read(prad_arena *arena, const char *list_or_path, prad_numbers *values,
                                  prad_error *error);

/* Writes NIfTI in the volume's storage order: NIfTI-2 if the size needs it, else NIfTI-1. */
prad_status prad_volume_write(const char *path, const prad_volume *volume, prad_error *error);

/* Whether prad_volume_write made the file. */
bool prad_volume_is_ours(const char *path);

#endif
