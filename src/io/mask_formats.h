/* The readers behind mask_file.h. Callers add the file's name to notes. */
#ifndef PRAD_IO_MASK_FORMATS_H
#define PRAD_IO_MASK_FORMATS_H

#include "io/dicom_file.h"
#include "io/mask_file.h"
#include "io/text_header.h"

/* Refuses more segments than the limit. */
prad_status prad_mask_check_count(size_t count, prad_error *error);

/* Appends a segment with a copy of its name, which may hold any bytes or be the NULL of a failed
 * allocation. */
prad_status prad_mask_add(prad_arena *arena, prad_segment segment, prad_mask *mask,
                          prad_error *error);

/* A segment's name, less what identifies the patient in the header `root`. Never NULL. */
const char *prad_mask_dicom_name(prad_arena *arena, prad_dicom_item *root, prad_dicom_item *item,
                                 prad_dicom_tag tag);

/* Gives each segment a name that no other has. */
prad_status prad_mask_settle_names(prad_arena *arena, prad_mask *mask);

/* The messages of these two name the file. */
prad_status prad_imagej_read(prad_arena *arena, const char *path, prad_mask *mask,
                             prad_texts *notes, prad_error *error);
prad_status prad_seg_read(prad_arena *arena, const char *path, prad_dicom_file *file,
                          prad_mask *mask, prad_error *error);

prad_status prad_rtstruct_read(prad_arena *arena, prad_dicom_item *root, prad_mask *mask,
                               prad_texts *notes, prad_error *error);

bool prad_slicer_detect(const prad_pairs *pairs);

/* The segments go on pointing to the volume's voxels. */
prad_status prad_slicer_read(prad_arena *arena, const prad_volume *volume, const prad_pairs *pairs,
                             prad_mask *mask, prad_error *error);

#endif
