/* Images from memory and results into it, for prad_extract_image, prad_maps, prad_fit and
 * prad_pyradiomics. Point prad_options.memory at a prad_memory. */
#ifndef PROSTRAD_MEMORY_H
#define PROSTRAD_MEMORY_H

#include <prostrad/image.h>
#include <prostrad/prostrad.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Settings that were read once for many calls. They are constant, so threads may share them. */
typedef struct prad_prepared prad_prepared;

/* The features of one label. All of it lasts only for the call that hands it over. */
typedef struct prad_row {
    const char *label; /* Its value or its segment's name; "" if the mask is empty. */
    size_t count;
    const char *const *names;
    const double *values; /* NaN where a feature is undefined. */
    size_t note_count;
    const char *const *notes;
    const char *diagnostics; /* From prad_pyradiomics, as a JSON object; otherwise NULL. */
} prad_row;

typedef struct prad_memory {
    /* Wherever an input, `gland`, `zones` or `mask` is the name of one of these, it stands in for a
     * file, and passes the same checks. A mask is a map of labels. */
    size_t image_count;
    const prad_image *images;

    /* Optional. It takes the place of the options that it was prepared from, which must still be
     * given. prad_maps and prad_fit do not use it. */
    const prad_prepared *prepared;

    /* With these, `output` is optional. Both are called on the calling thread, with the options'
     * listener. */
    void (*take_row)(void *listener, const prad_row *row);
    /* Returns room for the voxels of `map`, or NULL if there is none. They are filled before the
     * function ends, in the order in which the input stores its own. */
    void *(*room_for_map)(void *listener, const prad_image *map);
} prad_memory;

/* For prad_extract_image: reads `recipe` or `model`, with `set` and its short forms. Calls are
 * quickest if they have the same `image_name`, and a `gland` only if there is one here. */
PRAD_API prad_status prad_prepare_extraction(const prad_options *options, prad_prepared **prepared,
                                             prad_outcome *outcome);

/* For prad_pyradiomics: reads `text`, which is a parameter file's, or with NULL `parameters`.
 * With it, prad_pyradiomics takes only `label` and `channel` from the options. */
PRAD_API prad_status prad_prepare_pyradiomics(const char *text, const prad_options *options,
                                              prad_prepared **prepared, prad_outcome *outcome);

/* The parameters of such a preparation as a JSON object, with the sections that they had. */
PRAD_API const char *prad_prepared_parameters(const prad_prepared *prepared);

/* Accepts NULL. */
PRAD_API void prad_prepared_free(prad_prepared *prepared);

#ifdef __cplusplus
}
#endif

#endif
