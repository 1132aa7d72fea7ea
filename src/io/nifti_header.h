/* The fields of a NIfTI-1 or NIfTI-2 header that matter here, under their names in nifti1.h. */
#ifndef PRAD_IO_NIFTI_HEADER_H
#define PRAD_IO_NIFTI_HEADER_H

#include "base/file.h"
#include "base/text.h"
#include "data/placing.h"
#include "data/stated_grid.h"

typedef struct prad_nifti_header {
    int version;
    bool swapped;
    bool is_pair; /* The voxels are in a file of their own. */
    double dim[8];
    double datatype;
    double bitpix;
    double pixdim[8];
    double vox_offset;
    double scl_slope;
    double scl_inter;
    double xyzt_units;
    double qform_code;
    double sform_code;
    double quatern[3];
    double qoffset[3];
    double srow[12];
} prad_nifti_header;

/* The bytes of a header and of the four flags that follow it: where voxels can start. */
size_t prad_nifti_least_offset(int version);

/* 1 or 2 from the size that a header declares in either byte order, else 0. */
int prad_nifti_version(const prad_bytes *bytes, bool *swapped);

bool prad_nifti_is_ours(const prad_bytes *bytes);

prad_status prad_nifti_header_parse(const prad_bytes *bytes, prad_nifti_header *header,
                                    prad_error *error);

/* Fills the first prad_nifti_least_offset bytes of a single file, in this machine's byte order. */
void prad_nifti_header_format(const prad_nifti_header *header, char *bytes);

/* The sform if there is a usable one, else the qform, else the voxel sizes along LPS. The axes past
 * dim[0] must have been given the length 1. */
prad_status prad_nifti_geometry_read(prad_arena *arena, const prad_nifti_header *header,
                                     prad_affine *index_to_world, prad_placing *placing,
                                     prad_texts *notes);

/* Sets the sform, and the qform that is nearest to it. */
void prad_nifti_geometry_write(const prad_grid *grid, prad_nifti_header *header);

/* What ITK makes of that matrix: directions from its single precision, and sizes from pixdim. */
prad_stated_grid prad_nifti_geometry_stated(const prad_nifti_header *header,
                                            const prad_affine *index_to_world);

#endif
