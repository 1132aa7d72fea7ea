/* Adding a picture of a lesion to an example. */
#ifndef PRAD_WORKFLOW_STUDY_PICTURES_H
#define PRAD_WORKFLOW_STUDY_PICTURES_H

#include "workflow/view/view.h"

typedef struct prad_lesion_picture {
    const prad_source *source;
    size_t row;
    size_t feature; /* Of the source's bank, whose map lies over the image; or PRAD_NO_FEATURE. */
    const char *title; /* NULL for the image's name. */
} prad_lesion_picture;

/* Whether the feature has a map that is not just the image again. */
bool prad_source_has_own_map(const prad_source *source, size_t feature);

prad_status prad_example_add_picture(prad_arena *arena, prad_exam *exam,
                                     const prad_lesion_picture *wanted, const prad_runtime *runtime,
                                     prad_example *example, prad_error *error);

#endif
