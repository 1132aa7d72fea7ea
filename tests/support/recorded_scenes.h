/* The images, masks and banks of the recorded answers about grey-level matrices. */
#ifndef PRAD_TESTS_RECORDED_SCENES_H
#define PRAD_TESTS_RECORDED_SCENES_H

#include "support/banks.h"

/* From "size" and "image", with "spacing" if there is one. */
prad_patch recorded_image(prad_arena *arena, const prad_value *record);

/* From a text of 0 and 1, one for each voxel of the image. */
prad_region marked_region(prad_arena *arena, const prad_patch *image, const char *marks);

/* The bank of the record's "families". */
const prad_bank *recorded_bank(prad_arena *arena, const prad_value *record);

/* The same from YAML such as "families: [haralick]". */
prad_status written_bank(prad_arena *arena, const char *yaml, const prad_bank **bank,
                         prad_error *error);

/* Every case of every scene of an oracle gives its values, in the same bits on any processor. */
void assert_recorded_cases(const char *oracle);

#endif
