/* The voxels of a region beside their neighbours. The region lies in a crop of grey levels, which
 * is 0 outside it and wide enough for every offset and for PRAD_LEVEL_OVERHANG more at its end. */
#ifndef PRAD_KERNELS_GREY_VOXELS_H
#define PRAD_KERNELS_GREY_VOXELS_H

#include "kernels/dispatch.h"

#include <stdbool.h>
#include <stdint.h>

/* The levels in the widest vector. Arrays by voxel are followed by room for so many. */
enum {
    PRAD_LEVEL_OVERHANG = 32
};

/* Voxels that follow each other along a row. */
typedef struct prad_stretch {
    uint32_t start; /* In the crop. */
    uint32_t length;
} prad_stretch;

/* Some of the region's voxels, in storage order. */
typedef struct prad_voxel_list {
    const uint16_t *crop;
    const prad_stretch *stretches;
    size_t stretch_count;
    const uint16_t *levels; /* By voxel. */
    size_t count;
} prad_voxel_list;

/* An offset is the distance in the crop from a voxel to its neighbour. */
typedef struct prad_grey_voxels_kernels {
    /* Each voxel's level and its neighbour's, or with `is_sorted` the lower and the higher. */
    void (*pair)(const prad_voxel_list *voxels, ptrdiff_t offset, bool is_sorted, uint16_t *rows,
                 uint32_t *columns);
    /* The length of the run that ends at each voxel, or 0. The offset is positive, and `lengths` is
     * room of the crop's size. */
    void (*end_runs)(const prad_voxel_list *voxels, ptrdiff_t offset, uint16_t *lengths,
                     uint32_t *columns);
    /* Bit k is set where the neighbour at offset k has the voxel's level. */
    void (*link)(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                 uint32_t *links);
    /* One more than the neighbours, at these offsets and their opposites, that are in the region
     * and within `tolerance` of the voxel's level. */
    void (*depend)(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                   uint16_t tolerance, uint32_t *columns);
    /* How many of those neighbours are in the region, and the sum of their levels. */
    void (*surround)(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                     uint32_t *counts, uint32_t *totals);
    /* The greatest row and the greatest column. */
    void (*last_cell)(const uint16_t *rows, const uint32_t *columns, size_t count,
                      uint32_t last[2]);
    /* Adds 1 at each row and column of a table, whose cells can be numbered in 32 bits. */
    void (*count)(const uint16_t *rows, const uint32_t *columns, size_t count, uint32_t width,
                  uint32_t *table);
    /* In bits, of the weights' shares of `total`. They are followed by room for a vector. */
    double (*entropy)(const double *weights, size_t count, double total);
} prad_grey_voxels_kernels;

PRAD_DECLARE_KERNELS(grey_voxels)

#endif
