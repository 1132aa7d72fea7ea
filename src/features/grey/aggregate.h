/* From a region's matrices, by slice and direction, to one value of each measure. */
#ifndef PRAD_FEATURES_GREY_AGGREGATE_H
#define PRAD_FEATURES_GREY_AGGREGATE_H

#include "features/grey/matrix.h"

typedef enum prad_grey_dimension {
    PRAD_GREY_SLICES,        /* 2D: a matrix of each slice, with their measures averaged. */
    PRAD_GREY_MERGED_SLICES, /* 2.5D: one matrix of all slices. */
    PRAD_GREY_VOLUME,        /* 3D: neighbours in other slices count too. */
    PRAD_GREY_DIMENSIONS,
} prad_grey_dimension;

typedef enum prad_grey_pooling {
    PRAD_GREY_AVERAGED, /* The mean of the directions' measures. */
    PRAD_GREY_MERGED,   /* The measures of the sum of their matrices. */
    PRAD_GREY_POOLINGS,
} prad_grey_pooling;

/* The norm of a direction's length in millimetres that weights its matrix in that sum. */
typedef enum prad_grey_weighting {
    PRAD_WEIGHT_NONE,
    PRAD_WEIGHT_MANHATTAN,
    PRAD_WEIGHT_EUCLIDEAN,
    PRAD_WEIGHT_INFINITY,
} prad_grey_weighting;

typedef struct prad_grey_aggregation {
    const prad_grey_kind *kind;
    prad_grey_dimension dimension;
    prad_integers distances;
    prad_grey_weighting weighting;
    bool wants[PRAD_GREY_POOLINGS];
    bool wanted[PRAD_GREY_MEASURES];
    prad_offsets offsets;
} prad_grey_aggregation;

/* Sets the offsets, one of each two opposites, for crops of this shape. */
prad_status prad_grey_list_offsets(prad_arena *arena, const prad_crop_shape *shape,
                                   prad_grey_convention convention, prad_grey_aggregation *how);

/* Fills the poolings that are wanted, with NaN if every matrix is empty. What the aggregation
 * decides of the scope is set here. */
prad_status prad_grey_aggregate(prad_grey_scope scope, const prad_grey_aggregation *how,
                                double values[PRAD_GREY_POOLINGS][PRAD_GREY_MEASURES]);

#endif
