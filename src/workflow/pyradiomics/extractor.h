/* PyRadiomics' feature extractor: parameters, an image and a mask in memory, to named values. */
#ifndef PRAD_WORKFLOW_PYRADIOMICS_EXTRACTOR_H
#define PRAD_WORKFLOW_PYRADIOMICS_EXTRACTOR_H

#include "features/pyradiomics/case.h"

/* From YAML or JSON, or with NULL text the defaults. Each of `changes` is NAME:VALUE. */
prad_status prad_extractor_parameters(prad_arena *arena, const char *text, size_t length,
                                      const prad_texts *changes,
                                      prad_pyradiomics_parameters *parameters, prad_error *error);

/* A map covers `box`, which lies where `grid` says. It has a value for each voxel of the region. */
typedef struct prad_extractor_map {
    const char *name;
    const prad_stated_grid *grid;
    prad_box box;
    const prad_region *region;
    const double *values;
    double blank; /* For the other voxels. */
} prad_extractor_map;

typedef struct prad_extractor_request {
    const prad_pyradiomics_parameters *parameters;
    /* As readers give them. An array from elsewhere has a `storage` of zeros and any axes. */
    const prad_volume *image;
    const prad_volume *mask; /* Its frames are its channels. */
    int label;
    int label_channel;
    /* With this the features are maps, and their values in the result are empty. It may be called
     * from several threads at once, and a map lasts only for the call. */
    prad_status (*take_map)(const void *listener, const prad_extractor_map *map, prad_error *error);
    const void *listener;
    bool takes_in_turn; /* It is then called on the calling thread alone. */
} prad_extractor_request;

/* Appends the diagnostics and the features to the map `values`, in PyRadiomics' order and as
 * codec/python.h describes. */
prad_status prad_extractor_execute(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_extractor_request *request, prad_value *values,
                                   prad_texts *notes, prad_error *error);

#endif
