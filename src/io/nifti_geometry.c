/* NIfTI's three ways to place voxels. Its world is RAS, so x and y change sign on the way. */
#include "io/nifti_header.h"

#include "data/distance.h"
#include "io/payload.h"

#include <math.h>
#include <string.h>

enum {
    UNITS_METRE = 1,
    UNITS_MILLIMETRE = 2,
    UNITS_MICRON = 3,
    SPACE_UNITS_MASK = 7,
    XFORM_SCANNER = 1
};

static prad_affine scaling(double x, double y, double z) {
    return (prad_affine){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

/* From LPS to RAS as well. */
static prad_affine ras_to_lps(const prad_affine *ras, double scale) {
    const prad_affine turn = scaling(-scale, -scale, scale);
    return prad_affine_compose(&turn, ras);
}

static double millimetres_per_unit(const prad_nifti_header *header) {
    const int unit = (int)header->xyzt_units & SPACE_UNITS_MASK;
    return unit == UNITS_METRE ? 1e3 : unit == UNITS_MICRON ? 1e-3 : 1;
}

/* A 2D image need not give its thickness. Any other size that is not positive spoils the matrix. */
static prad_affine voxel_sizes(const prad_nifti_header *header) {
    double sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        const double given = header->pixdim[axis + 1];
        const double missing = header->dim[axis + 1] == 1 ? 1 / millimetres_per_unit(header) : NAN;
        sizes[axis] = given > 0 ? given : missing;
    }
    return scaling(sizes[0], sizes[1], sizes[2]);
}

static prad_affine read_qform(const prad_nifti_header *header) {
    const double *given = header->quatern;
    const double squares = given[0] * given[0] + given[1] * given[1] + given[2] * given[2];
    /* The root would magnify the rounding of a half turn, which is what axial slices have. */
    const double a = 1 - squares > (header->version == 1 ? 1e-7 : 1e-15) ? sqrt(1 - squares) : 0;
    const double length = squares < 1.01 ? sqrt(a * a + squares) : NAN;
    const double b = given[0] / length;
    const double c = given[1] / length;
    const double d = given[2] / length;
    const double *offset = header->qoffset;
    const prad_affine rotation = {
        {{a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c), offset[0]},
         {2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b), offset[1]},
         {2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c, offset[2]}}};
    prad_affine sizes = voxel_sizes(header);
    sizes.rows[2][2] *= header->pixdim[0] < 0 ? -1 : 1;
    const prad_affine ras = prad_affine_compose(&rotation, &sizes);
    return ras_to_lps(&ras, millimetres_per_unit(header));
}

static prad_affine read_sform(const prad_nifti_header *header) {
    prad_grid ras = {0};
    memcpy(ras.index_to_world.rows, header->srow, sizeof header->srow);
    if (header->dim[3] == 1 && prad_grid_spacing_mm(&ras, 2) == 0) {
        /* A 2D image may leave out the normal of its slice. */
        prad_geometry_add_normal(&ras.index_to_world, voxel_sizes(header).rows[2][2]);
    }
    return ras_to_lps(&ras.index_to_world, millimetres_per_unit(header));
}

/* The greatest distance between the two places of a corner, or 0 if rounding explains them all. In
 * single precision a quaternion near a half turn holds its angle only to about 0.001 radians. */
static double gap_mm(const prad_nifti_header *header, const prad_affine *sform,
                     const prad_affine *qform) {
    const double origin[3] = {sform->rows[0][3], sform->rows[1][3], sform->rows[2][3]};
    double greatest = 0;
    bool is_real = false;
    for (int corner = 0; corner < 8; corner++) {
        double by_sform[3];
        double by_qform[3];
        prad_geometry_corner(sform, header->dim + 1, corner, by_sform);
        prad_geometry_corner(qform, header->dim + 1, corner, by_qform);
        const double gap = prad_distance(by_sform, by_qform);
        greatest = fmax(greatest, gap);
        is_real |= gap > 0.01 + 1e-3 * prad_distance(by_sform, origin);
    }
    return is_real ? greatest : 0;
}

prad_status prad_nifti_geometry_read(prad_arena *arena, const prad_nifti_header *header,
                                     prad_affine *index_to_world, prad_placing *placing,
                                     prad_texts *notes) {
    if (header->sform_code <= 0 && header->qform_code <= 0) {
        const double unit = millimetres_per_unit(header);
        const prad_affine units = scaling(unit, unit, unit);
        const prad_affine sizes = voxel_sizes(header);
        *index_to_world = prad_affine_compose(&units, &sizes);
        return prad_texts_add(arena, notes,
                              "the header gives no orientation (neither qform nor sform), so its "
                              "axes are taken as left, posterior and superior from the origin");
    }
    const prad_affine sform = read_sform(header);
    const prad_affine qform = read_qform(header);
    *index_to_world = header->sform_code > 0 ? sform : qform;
    if (header->sform_code <= 0 || header->qform_code <= 0 || !prad_geometry_is_usable(&qform)) {
        return PRAD_OK;
    }
    if (!prad_geometry_is_usable(&sform)) {
        *index_to_world = qform;
        return prad_texts_add(arena, notes, "the sform is damaged, so the qform is used");
    }
    const double gap = gap_mm(header, &sform, &qform);
    *placing = (prad_placing){.has_qform = gap > 0, .qform = qform};
    return gap == 0
               ? PRAD_OK
               : PRAD_NOTE(arena, notes,
                           "qform and sform disagree by up to %.2f mm. The sform is used", gap);
}

prad_stated_grid prad_nifti_geometry_stated(const prad_nifti_header *header,
                                            const prad_affine *index_to_world) {
    const double unit = millimetres_per_unit(header);
    prad_grid grid = {.index_to_world = *index_to_world};
    for (int term = 0; term < 9 && unit == 1; term++) {
        double *value = &grid.index_to_world.rows[term / 3][term % 3];
        *value = prad_to_single(*value);
    }
    prad_stated_grid stated = prad_stated_grid_of(&grid, header->dim[0] < 3 ? 2 : 3);
    for (int axis = 0; axis < 3; axis++) {
        const double length = prad_stated_length_mm(&grid, axis);
        const double given = header->pixdim[axis + 1] * unit;
        for (int row = 0; row < 3; row++) {
            stated.axes.rows[row][axis] = grid.index_to_world.rows[row][axis] / length;
        }
        /* Where pixdim contradicts the matrix, the matrix places the voxels. */
        if (axis < stated.dimensions && fabs(given - length) < 1e-3 * length) {
            stated.spacing_mm[axis] = given;
        }
    }
    return stated;
}

/* Averaging a matrix with its inverse transpose converges on the nearest orthogonal one. */
static void remove_shear(prad_affine *directions) {
    for (int round = 0; round < 24; round++) {
        const prad_affine inverse = prad_affine_invert(directions);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                directions->rows[row][column] += inverse.rows[column][row];
                directions->rows[row][column] /= 2;
            }
        }
    }
}

/* Row i of the table is the quaternion times four times its own part i. The row with the largest
 * part suffers least from rounding. */
static void write_quaternion(const prad_affine *rotation, double quatern[3]) {
    const double *x = rotation->rows[0];
    const double *y = rotation->rows[1];
    const double *z = rotation->rows[2];
    const double products[4][4] = {{1 + x[0] + y[1] + z[2], z[1] - y[2], x[2] - z[0], y[0] - x[1]},
                                   {z[1] - y[2], 1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0]},
                                   {x[2] - z[0], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
                                   {y[0] - x[1], x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2]}};
    int largest = 0;
    for (int part = 1; part < 4; part++) {
        largest = products[part][part] > products[largest][largest] ? part : largest;
    }
    const double *row = products[largest];
    for (int part = 1; part < 4; part++) {
        quatern[part - 1] = row[part] / ((row[0] < 0 ? -2 : 2) * sqrt(row[largest]));
    }
}

void prad_nifti_geometry_write(const prad_grid *grid, prad_nifti_header *header) {
    const prad_affine ras = ras_to_lps(&grid->index_to_world, 1);
    memcpy(header->srow, ras.rows, sizeof header->srow);
    double *pixdim = header->pixdim;
    pixdim[0] = prad_affine_determinant(&ras) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        pixdim[axis + 1] = prad_grid_spacing_mm(grid, axis);
        header->qoffset[axis] = ras.rows[axis][3];
    }
    const prad_affine unscale = scaling(1 / pixdim[1], 1 / pixdim[2], pixdim[0] / pixdim[3]);
    prad_affine rotation = prad_affine_compose(&ras, &unscale);
    remove_shear(&rotation);
    write_quaternion(&rotation, header->quatern);
    header->qform_code = XFORM_SCANNER;
    header->sform_code = XFORM_SCANNER;
    header->xyzt_units = UNITS_MILLIMETRE;
}
