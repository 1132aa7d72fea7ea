/* Outlines whose position cannot mean what it would be taken to mean on an image. */
#ifndef PRAD_IO_MASK_MATCH_H
#define PRAD_IO_MASK_MATCH_H

#include "io/mask_file.h"

/* Refuses a mask that has the image's voxels but, through a fault of a header, not its place. The
 * caller adds the file's name to the message. */
prad_status prad_mask_check_headers(const prad_placing *mask, const prad_placing *image,
                                    prad_error *error);

/* The same, and refuses DICOM outlines that were drawn in another frame of reference. */
prad_status prad_mask_check_match(const prad_mask *mask, const prad_volume *image,
                                  prad_error *error);

/* Refuses zones that go by their labels alone, if the TZ's wraps around the back of the PZ's. */
prad_status prad_mask_check_zones(const prad_mask *mask, const prad_volume *image,
                                  prad_error *error);

#endif
