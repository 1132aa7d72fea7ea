/* Aligning an image to another of the same exam, by mutual information around the gland. */
#ifndef PRAD_PREP_REGISTRATION_H
#define PRAD_PREP_REGISTRATION_H

#include "prep/bias.h"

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

typedef struct prad_image_pair {
    const prad_volume *fixed;
    const prad_bias_field *bias; /* Of the fixed image, or NULL. */
    prad_box gland;              /* In the fixed image. */
    const prad_volume *moving;   /* A series takes part as the mean of its frames. */
    /* The first frame is taken from that, since the gland stands out by its enhancement alone. */
    bool has_contrast;
} prad_image_pair;

/* Starts from the headers' geometry. */
prad_status prad_register(const prad_image_pair *pair, prad_registration kind,
                          prad_alignment *alignment);

#endif
