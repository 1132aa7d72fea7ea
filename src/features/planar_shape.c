/* PyRadiomics' 2D shape, of a region that lies in one slice. Its outline is the middle section of
 * the surface that marching cubes gives. */
#include "features/catalogue.h"
#include "features/grey/region.h"

#include "image/hull.h"
#include "image/principal_axes.h"

#include <math.h>

enum {
    AREA,
    PIXEL_AREA,
    PERIMETER,
    PERIMETER_TO_AREA,
    SPHERICITY,
    DISPROPORTION,
    DIAMETER,
    MAJOR_AXIS,
    MINOR_AXIS,
    ELONGATION,
    OUTPUTS
};

static const prad_catalogued catalogue[] = {
    {"shape2D_Elongation", .output = ELONGATION},
    {"shape2D_MajorAxisLength", .output = MAJOR_AXIS},
    {"shape2D_MaximumDiameter", .output = DIAMETER},
    {"shape2D_MeshSurface", .output = AREA},
    {"shape2D_MinorAxisLength", .output = MINOR_AXIS},
    {"shape2D_Perimeter", .output = PERIMETER},
    {"shape2D_PerimeterSurfaceRatio", .output = PERIMETER_TO_AREA},
    {"shape2D_PixelSurface", .output = PIXEL_AREA},
    {"shape2D_SphericalDisproportion", DISPROPORTION, .is_on_request = true},
    {"shape2D_Sphericity", .output = SPHERICITY},
    {0}};

typedef struct planar_settings {
    int slice_axis;
    prad_texts features;
} planar_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(planar_settings, slice_axis, INTEGER), .fallback = "2", .maximum = 2,
     .help = "The axis across the slice: 0 for sagittal, 1 for coronal and 2 for axial"},
    PRAD_CATALOGUE_SETTING(planar_settings),
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    return prad_catalogue_check(catalogue, &((const planar_settings *)settings)->features, error);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    return prad_catalogue_lay_out(layout,
                                  &(prad_part_outline){.plan = settings, .output_count = OUTPUTS},
                                  catalogue, &((const planar_settings *)settings)->features);
}

/* Marching squares, with pixels that touch at a corner kept apart. A box that is one voxel thick
 * holds its flags as a plane, whichever axis that is. */
static void march(const prad_region *slice, const double pixel_mm[2], double *values) {
    static const double areas[5] = {0, 0.125, 0.5, 0.875, 1};
    const double corner_mm = hypot(pixel_mm[0], pixel_mm[1]) / 2;
    for (int y = 0; y <= slice->box.size[1]; y++) {
        for (int x = 0; x <= slice->box.size[0]; x++) {
            bool inside[4];
            int count = 0;
            for (int corner = 0; corner < 4; corner++) {
                inside[corner] = prad_region_contains(slice, x - corner % 2, y - corner / 2, 0);
                count += inside[corner];
            }
            const bool is_saddle = count == 2 && inside[0] == inside[3];
            values[AREA] += is_saddle ? 2 * areas[1] : areas[count];
            values[PERIMETER] += is_saddle    ? 2 * corner_mm
                                 : count == 2 ? pixel_mm[inside[0] != inside[1]]
                                              : count % 2 * corner_mm;
        }
    }
    values[AREA] *= pixel_mm[0] * pixel_mm[1];
    values[PIXEL_AREA] = (double)slice->count * pixel_mm[0] * pixel_mm[1];
}

/* The planes above and below the middle one hold the pixels' centres, which are never further
 * apart. The vertices do not depend on the triangles, so there need be none. */
static prad_status measure_diameter(const prad_region_job *job, int axis) {
    static const prad_cube_cases no_triangles;
    prad_surface surface;
    prad_vertices corners;
    double spacing_mm[3];
    prad_grid_spacings_mm(&job->outline->grid, spacing_mm);
    PRAD_TRY(prad_surface_measure(job->scratch, job->outline, &no_triangles, &surface));
    PRAD_TRY(prad_hull_in_planes(job->scratch, &surface.vertices, job->outline->box.size, axis,
                                 &corners));
    job->values[DIAMETER] = prad_hull_planar_diameter_mm(&corners, axis, spacing_mm);
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const int slice_axis = ((const planar_settings *)job->plan)->slice_axis;
    const prad_region *region = job->outline;
    double *values = job->values;
    if (region->box.size[slice_axis] > 1) {
        prad_job_leave_undefined(job, OUTPUTS, "a 2D shape needs a region in one slice");
        return PRAD_OK;
    }
    prad_region slice = {.box.size[2] = 1, .inside = region->inside, .count = region->count};
    double pixel_mm[2];
    for (int axis = 0; axis < 2; axis++) {
        slice.box.size[axis] = region->box.size[prad_grid_axis(slice_axis, axis)];
        pixel_mm[axis] = prad_grid_spacing_mm(&region->grid, prad_grid_axis(slice_axis, axis));
    }
    double variances[3];
    march(&slice, pixel_mm, values);
    prad_region_variances_mm2(region, variances);
    values[PERIMETER_TO_AREA] = values[PERIMETER] / values[AREA];
    values[SPHERICITY] = 2 * sqrt(M_PI * values[AREA]) / values[PERIMETER];
    values[DISPROPORTION] = 1 / values[SPHERICITY];
    values[MAJOR_AXIS] = 4 * sqrt(variances[0]);
    values[MINOR_AXIS] = 4 * sqrt(variances[1]);
    values[ELONGATION] = sqrt(variances[1] / variances[0]);
    prad_job_explain(job, ELONGATION, ELONGATION, "the region is one pixel");
    return measure_diameter(job, slice_axis);
}

const prad_family prad_planar_shape_family = {
    .component = {.name = "planar_shape",
                  .help = "PyRadiomics' 2D shape, of a region in one slice",
                  .settings = setting_table,
                  .size = sizeof(planar_settings),
                  .check = check},
    .kind = {.family = "2D shape"},
    .catalogues = {catalogue},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
