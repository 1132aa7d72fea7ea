/* Aligning an image to another of the same exam, by mutual information around the gland. */
#ifndef PRAD_PREP_REGISTRATION_H
#define PRAD_PREP_REGISTRATION_H

#include "data/volume.h"

typedef enum prad_registration {
    PRAD_REGISTER_NONE,
    PRAD_REGISTER_RIGID,
    PRAD_REGISTER_AFFINE,
} prad_registration;

typedef struct prad_alignment {
    /* From a point of the fixed image to the same tissue in the moving one, in millimetres. It is
     * the identity if the registration was rejected. */
    prad_affine transform;
    const char *rejection; /* A constant text that gives the reason, or NULL. */
    double shift_mm;       /* How far the best match takes the gland's centre. */
    double information_before;
    double information_after;
} prad_alignment;

/* Starts from the headers' geometry. `gland` is a box of the fixed image. A series takes part as
 * the mean of its frames. From that of a contrast series, the first frame is taken away, since the
 * gland stands out by its enhancement alone. */
prad_status prad_register(const prad_volume *fixed, const prad_box *gland, const prad_volume *moving,
                          bool has_contrast, prad_registration kind, prad_alignment *alignment);

#endif
