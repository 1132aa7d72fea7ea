/* The area and curvature of the region's surface, on cubes of the smallest in-plane spacing. */
#include "features/listing.h"
#include "features/regrid.h"

#include "image/mesh.h"
#include "image/surface.h"
#include "num/quotient.h"

#include <math.h>

enum {
    AREA,
    AREA_TO_VOLUME,
    AREA_TO_GLAND,
    CURVATURE,
    OUTPUTS
};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    static const char *const names[OUTPUTS] = {"area", "area_to_volume", "area_to_gland",
                                               "curvature"};
    (void)settings;
    size_t part = 0;
    prad_cube_cases *cases = NULL;
    PRAD_NEW(layout->arena, cases, 1);
    prad_cube_cases_fill(false, cases);
    PRAD_TRY(prad_layout_part(
        layout, &(prad_part_outline){.plan = cases, .output_count = OUTPUTS, .uses_gland = true},
        &part));
    for (size_t output = 0; output < OUTPUTS; output++) {
        PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "surface(%s)", names[output]));
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_grid *grid = &job->patch->grid;
    const double side = fmin(prad_grid_spacing_mm(grid, 0), prad_grid_spacing_mm(grid, 1));
    const prad_regridding how = {.spacing_mm = {side, side, side},
                                 .has_gland = job->wanted[AREA_TO_GLAND]};
    /* A missing value makes no hole in a shape. */
    prad_region_job drawn = *job;
    drawn.region = job->outline;
    drawn.gland = job->gland_outline;
    prad_scene cubes;
    PRAD_TRY(prad_regrid_regions(&drawn, OUTPUTS, &how, &cubes));
    if (cubes.region.count == 0) {
        return PRAD_OK;
    }
    prad_mesh mesh;
    PRAD_TRY(prad_mesh_create(job->scratch, &cubes.region, &mesh));
    prad_surface surface;
    PRAD_TRY(prad_surface_measure(job->scratch, &cubes.region, job->plan, &surface));
    const double area = surface.area_mm2;
    job->values[AREA] = area;
    job->values[AREA_TO_VOLUME] = area / surface.volume_mm3;
    PRAD_TRY(prad_mesh_curvature_mm(&mesh, &job->values[CURVATURE]));
    job->values[CURVATURE] /= area;
    PRAD_TRY(prad_surface_measure(job->scratch, &cubes.gland, job->plan, &surface));
    job->values[AREA_TO_GLAND] = prad_quotient_or_zero(area, surface.area_mm2);
    job->reasons[AREA_TO_GLAND] = drawn.gland->count == 0 ? prad_no_gland : NULL;
    return PRAD_OK;
}

const prad_family prad_surface_family = {
    .component = {.name = "surface",
                  .help = "The area and mean curvature of the region's surface mesh"},
    .kind = {.family = "3D shape"},
    .stems = {"surface"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
