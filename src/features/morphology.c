/* The shape of a region in space: IBSI's morphology, and PyRadiomics' shape. */
#include "features/binning.h"
#include "features/catalogue.h"

#include "data/distance.h"
#include "image/autocorrelation.h"
#include "image/hull.h"
#include "image/principal_axes.h"

typedef struct shape_settings {
    prad_grey_convention convention;
    prad_texts features;
} shape_settings;

static const prad_setting setting_table[] = {
    PRAD_CONVENTION_SETTING(shape_settings),
    PRAD_CATALOGUE_SETTING(shape_settings),
    {0},
};

enum {
    VOLUME,
    VOXEL_VOLUME,
    AREA,
    AREA_TO_VOLUME,
    COMPACTNESS_1,
    COMPACTNESS_2,
    DISPROPORTION,
    SPHERICITY,
    ASPHERICITY,
    BOX_VOLUME_DENSITY,
    BOX_AREA_DENSITY,
    INTEGRATED_INTENSITY,
    ACROSS_AXIS_0,
    ACROSS_AXIS_1,
    ACROSS_AXIS_2,
    DIAMETER,
    HULL_VOLUME_DENSITY,
    HULL_AREA_DENSITY,
    MAJOR_AXIS,
    MINOR_AXIS,
    LEAST_AXIS,
    ELONGATION,
    FLATNESS,
    ELLIPSOID_VOLUME_DENSITY,
    ELLIPSOID_AREA_DENSITY,
    CENTRE_SHIFT,
    MORAN,
    GEARY,
    OUTPUTS
};

static const prad_catalogued ibsi_names[] = {
    {"morph_volume", .output = VOLUME},
    {"morph_vol_approx", .output = VOXEL_VOLUME},
    {"morph_area_mesh", .output = AREA},
    {"morph_av", .output = AREA_TO_VOLUME},
    {"morph_comp_1", .output = COMPACTNESS_1},
    {"morph_comp_2", .output = COMPACTNESS_2},
    {"morph_sph_dispr", .output = DISPROPORTION},
    {"morph_sphericity", .output = SPHERICITY},
    {"morph_asphericity", .output = ASPHERICITY},
    {"morph_com", .output = CENTRE_SHIFT},
    {"morph_diam", .output = DIAMETER},
    {"morph_pca_maj_axis", .output = MAJOR_AXIS},
    {"morph_pca_min_axis", .output = MINOR_AXIS},
    {"morph_pca_least_axis", .output = LEAST_AXIS},
    {"morph_pca_elongation", .output = ELONGATION},
    {"morph_pca_flatness", .output = FLATNESS},
    {"morph_vol_dens_aabb", .output = BOX_VOLUME_DENSITY},
    {"morph_area_dens_aabb", .output = BOX_AREA_DENSITY},
    {"morph_vol_dens_aee", .output = ELLIPSOID_VOLUME_DENSITY},
    {"morph_area_dens_aee", .output = ELLIPSOID_AREA_DENSITY},
    {"morph_vol_dens_conv_hull", .output = HULL_VOLUME_DENSITY},
    {"morph_area_dens_conv_hull", .output = HULL_AREA_DENSITY},
    {"morph_integ_int", .output = INTEGRATED_INTENSITY},
    {"morph_moran_i", .output = MORAN},
    {"morph_geary_c", .output = GEARY},
    {0}};

static const prad_catalogued pyradiomics_names[] = {
    {"shape_Compactness1", COMPACTNESS_1, .is_on_request = true},
    {"shape_Compactness2", COMPACTNESS_2, .is_on_request = true},
    {"shape_Elongation", .output = ELONGATION},
    {"shape_Flatness", .output = FLATNESS},
    {"shape_LeastAxisLength", .output = LEAST_AXIS},
    {"shape_MajorAxisLength", .output = MAJOR_AXIS},
    {"shape_Maximum2DDiameterColumn", .output = ACROSS_AXIS_1},
    {"shape_Maximum2DDiameterRow", .output = ACROSS_AXIS_0},
    {"shape_Maximum2DDiameterSlice", .output = ACROSS_AXIS_2},
    {"shape_Maximum3DDiameter", .output = DIAMETER},
    {"shape_MeshVolume", .output = VOLUME},
    {"shape_MinorAxisLength", .output = MINOR_AXIS},
    {"shape_SphericalDisproportion", DISPROPORTION, .is_on_request = true},
    {"shape_Sphericity", .output = SPHERICITY},
    {"shape_SurfaceArea", .output = AREA},
    {"shape_SurfaceVolumeRatio", .output = AREA_TO_VOLUME},
    {"shape_VoxelVolume", .output = VOXEL_VOLUME},
    {0}};

typedef struct shape_plan {
    bool is_ibsi;
    prad_cube_cases cases;
} shape_plan;

static const prad_catalogued *catalogue_of(const shape_settings *chosen) {
    return chosen->convention == PRAD_GREY_IBSI ? ibsi_names : pyradiomics_names;
}

static prad_status check(const void *settings, prad_error *error) {
    const shape_settings *chosen = settings;
    return prad_catalogue_check(catalogue_of(chosen), &chosen->features, error);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const shape_settings *chosen = settings;
    shape_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    plan->is_ibsi = chosen->convention == PRAD_GREY_IBSI;
    prad_cube_cases_fill(!plan->is_ibsi, &plan->cases);
    return prad_catalogue_lay_out(layout,
                                  &(prad_part_outline){.plan = plan, .output_count = OUTPUTS},
                                  catalogue_of(chosen), &chosen->features);
}

static void measure_size(const prad_region *region, const prad_surface *surface, double *values) {
    const double volume = surface->volume_mm3;
    const double area = surface->area_mm2;
    const double sphere_area = cbrt(36 * M_PI * volume * volume);
    double sides[3];
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = region->box.size[axis] * prad_grid_spacing_mm(&region->grid, axis);
    }
    values[VOLUME] = volume;
    values[VOXEL_VOLUME] = (double)region->count * prad_grid_voxel_mm3(&region->grid);
    values[AREA] = area;
    values[AREA_TO_VOLUME] = area / volume;
    values[COMPACTNESS_1] = volume / (sqrt(M_PI * area) * area);
    values[COMPACTNESS_2] = 36 * M_PI * volume * volume / (area * area * area);
    values[DISPROPORTION] = area / sphere_area;
    values[SPHERICITY] = sphere_area / area;
    values[ASPHERICITY] = area / sphere_area - 1;
    values[BOX_VOLUME_DENSITY] = volume / (sides[0] * sides[1] * sides[2]);
    values[BOX_AREA_DENSITY] =
        area / (2 * (sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0]));
}

static prad_status measure_hulls(const prad_region_job *job, const prad_surface *surface) {
    double *values = job->values;
    double spacing_mm[3];
    prad_vertices corners = {0};
    prad_grid_spacings_mm(&job->outline->grid, spacing_mm);
    /* The planes across the last axis serve the hull in space too. */
    for (int axis = 0; axis < 3; axis++) {
        if (job->wanted[ACROSS_AXIS_0 + axis] || axis == 2) {
            PRAD_TRY(prad_hull_in_planes(job->scratch, &surface->vertices, job->outline->box.size,
                                         axis, &corners));
            values[ACROSS_AXIS_0 + axis] = prad_hull_planar_diameter_mm(&corners, axis, spacing_mm);
        }
    }
    PRAD_TRY(prad_hull_diameter_mm(&corners, spacing_mm, &values[DIAMETER]));
    if (prad_job_wants(job, HULL_VOLUME_DENSITY, HULL_AREA_DENSITY)) {
        double volume = 0;
        double area = 0;
        PRAD_TRY(prad_hull_measure(&corners, spacing_mm, &volume, &area));
        values[HULL_VOLUME_DENSITY] = surface->volume_mm3 / volume;
        values[HULL_AREA_DENSITY] = surface->area_mm2 / area;
        prad_job_explain(job, HULL_VOLUME_DENSITY, HULL_AREA_DENSITY,
                         "the voxels are too flat for a convex hull to be found");
    }
    return PRAD_OK;
}

/* IBSI's series in Legendre's polynomials, to the 20 terms that it names. `term` is the polynomial
 * times the power of the eccentricities, which needs no division by them. */
static double ellipsoid_area(const double axes[3]) {
    const double first = 1 - axes[1] * axes[1] / (axes[0] * axes[0]);
    const double second = 1 - axes[2] * axes[2] / (axes[0] * axes[0]);
    double earlier = 0;
    double term = 1;
    double sum = 0;
    for (int degree = 0; degree <= 20; degree++) {
        sum += term / (1 - 4 * degree * degree);
        const double next =
            ((2 * degree + 1) * (first + second) / 2 * term - degree * first * second * earlier) /
            (degree + 1);
        earlier = term;
        term = next;
    }
    return M_PI * axes[0] * axes[1] * sum;
}

static void measure_axes(const prad_region_job *job, const prad_surface *surface) {
    const double count = (double)job->outline->count;
    const bool is_of_sample = ((const shape_plan *)job->plan)->is_ibsi && count > 1;
    double *values = job->values;
    double *axes = values + MAJOR_AXIS;
    prad_region_variances_mm2(job->outline, axes);
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = 4 * sqrt(axes[axis] * (is_of_sample ? count / (count - 1) : 1));
    }
    values[ELONGATION] = axes[1] / axes[0];
    values[FLATNESS] = axes[2] / axes[0];
    values[ELLIPSOID_VOLUME_DENSITY] =
        surface->volume_mm3 / (M_PI / 6 * axes[0] * axes[1] * axes[2]);
    values[ELLIPSOID_AREA_DENSITY] = surface->area_mm2 / ellipsoid_area(axes);
    prad_job_explain(job, ELONGATION, ELLIPSOID_AREA_DENSITY,
                     "the voxels of the region lie in one plane");
}

static double centre_shift(const prad_region_job *job, const double *values) {
    double weighted[3] = {0};
    double total = 0;
    for (prad_region_run run = {0}; prad_region_next_run(job->region, &run);) {
        for (int x = run.x; x < run.x + run.length; x++, values++) {
            weighted[0] += *values * x;
            weighted[1] += *values * run.y;
            weighted[2] += *values * run.z;
            total += *values;
        }
    }
    double shift[3];
    prad_region_centre(job->outline, shift);
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] = (shift[axis] - job->region->box.start[axis] - weighted[axis] / total) *
                      prad_grid_spacing_mm(&job->region->grid, axis);
    }
    return sqrt(prad_dot(shift, shift));
}

static prad_status measure_intensities(const prad_region_job *job) {
    prad_numbers voxels;
    PRAD_TRY(prad_region_values(job->scratch, job->region, job->patch, &voxels));
    const prad_moments moments = prad_moments_of(voxels.items, voxels.count);
    double *values = job->values;
    values[INTEGRATED_INTENSITY] = values[VOLUME] * moments.mean;
    values[CENTRE_SHIFT] = centre_shift(job, voxels.items);
    prad_job_explain(job, CENTRE_SHIFT, CENTRE_SHIFT, "the region's values add up to 0");
    values[MORAN] = values[GEARY] = NAN;
    if (moments.deviation > 0 && prad_job_wants(job, MORAN, GEARY)) {
        for (size_t index = 0; index < voxels.count; index++) {
            voxels.items[index] = (voxels.items[index] - moments.mean) / moments.deviation;
        }
        const double count = (double)voxels.count;
        prad_weighted_pairs sums;
        PRAD_TRY(prad_sum_pairs(job->isa, job->region, voxels.items, &sums));
        values[MORAN] = sums.products / sums.ones;
        values[GEARY] = (count - 1) / count * (sums.squares - sums.products) / sums.ones;
    }
    prad_job_explain(job, MORAN, GEARY, "the region is flat, so it has no autocorrelation");
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    prad_surface surface;
    PRAD_TRY(prad_surface_measure(job->scratch, job->outline,
                                  &((const shape_plan *)job->plan)->cases, &surface));
    measure_size(job->outline, &surface, job->values);
    measure_axes(job, &surface);
    if (prad_job_wants(job, ACROSS_AXIS_0, HULL_AREA_DENSITY)) {
        PRAD_TRY(measure_hulls(job, &surface));
    }
    return job->wanted[INTEGRATED_INTENSITY] || prad_job_wants(job, CENTRE_SHIFT, GEARY)
               ? measure_intensities(job)
               : PRAD_OK;
}

const prad_family prad_morphology_family = {
    .component = {.name = "morphology",
                  .help = "IBSI's morphology, or PyRadiomics' shape",
                  .settings = setting_table,
                  .size = sizeof(shape_settings),
                  .check = check},
    .kind = {.family = "3D shape"},
    .catalogues = {ibsi_names, pyradiomics_names},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
