/* IBSI's diagnostic features, which show what each step of processing did to the image and the
 * region. They are for checking a set-up, and say nothing about a lesion. */
#include "features/naming.h"

#include <string.h>

enum {
    IMAGE_OUTPUTS = 9,
    MASK_OUTPUTS = 14,
    OUTPUTS = 2 * IMAGE_OUTPUTS + 3 * MASK_OUTPUTS
};

static const char *const image_names[IMAGE_OUTPUTS] = {"img_dim_x", "img_dim_y", "img_dim_z",
                                                       "vox_dim_x", "vox_dim_y", "vox_dim_z",
                                                       "mean_int",  "min_int",   "max_int"};
static const char *const mask_names[MASK_OUTPUTS] = {
    "int_mask_dim_x",      "int_mask_dim_y",     "int_mask_dim_z",       "int_mask_bb_dim_x",
    "int_mask_bb_dim_y",   "int_mask_bb_dim_z",  "morph_mask_bb_dim_x",  "morph_mask_bb_dim_y",
    "morph_mask_bb_dim_z", "int_mask_vox_count", "morph_mask_vox_count", "int_mask_mean_int",
    "int_mask_min_int",    "int_mask_max_int"};

static const struct {
    const char *ending;
    const char *const *names;
    size_t count;
} steps[] = {{"_init_img", image_names, IMAGE_OUTPUTS},
             {"_interp_img", image_names, IMAGE_OUTPUTS},
             {"_init_roi", mask_names, MASK_OUTPUTS},
             {"_interp_roi", mask_names, MASK_OUTPUTS},
             {"_reseg_roi", mask_names, MASK_OUTPUTS}};

static void reach(const void *plan, const prad_grid *grid, int margin[3]) {
    (void)plan;
    memcpy(margin, grid->size, sizeof grid->size);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    const prad_part_outline outline = {
        .output_count = OUTPUTS, .reach = reach, .uses_stored = true};
    size_t part = 0;
    size_t output = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t step = 0; step < PRAD_COUNT_OF(steps); step++) {
        for (size_t index = 0; index < steps[step].count; index++) {
            PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output++, "%s%s", steps[step].names[index],
                                         steps[step].ending));
        }
    }
    return PRAD_OK;
}

static void add_sizes(const int size[3], double **next) {
    for (int axis = 0; axis < 3; axis++) {
        *(*next)++ = size[axis];
    }
}

static prad_status add_intensities(const prad_patch *patch, const prad_region *region,
                                   double **next) {
    PRAD_SCRATCH(scratch);
    prad_numbers values;
    PRAD_TRY(prad_region_values(&scratch, region, patch, &values));
    const prad_moments moments = prad_moments_of(values.items, values.count);
    *(*next)++ = moments.mean;
    *(*next)++ = moments.minimum;
    *(*next)++ = moments.maximum;
    return PRAD_OK;
}

static prad_status add_image(const prad_patch *patch, double **next) {
    PRAD_SCRATCH(scratch);
    prad_region whole;
    PRAD_TRY(prad_region_of_box(&scratch, &patch->grid, &patch->box, &whole));
    add_sizes(patch->grid.size, next);
    prad_grid_spacings_mm(&patch->grid, *next);
    *next += 3;
    return add_intensities(patch, &whole, next);
}

static prad_status add_masks(const prad_scene *scene, const prad_region *kept, double **next) {
    add_sizes(scene->patch.grid.size, next);
    add_sizes(kept->box.size, next);
    add_sizes(scene->region.box.size, next);
    *(*next)++ = (double)kept->count;
    *(*next)++ = (double)scene->region.count;
    return add_intensities(&scene->patch, kept, next);
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_scene *scene = job->scene;
    const prad_scene *stored = scene->stored;
    if (stored == NULL) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_USAGE,
            "diagnostics describes the image as it was read. List it outside filtered");
    }
    double *next = job->values;
    PRAD_TRY(add_image(&stored->patch, &next));
    PRAD_TRY(add_image(&scene->patch, &next));
    PRAD_TRY(add_masks(stored, &stored->region, &next));
    PRAD_TRY(add_masks(scene, &scene->region, &next));
    return add_masks(scene, job->region, &next);
}

static const char *title_of(const char *name) {
    const size_t length = strlen(name);
    for (size_t step = 0; step < PRAD_COUNT_OF(steps); step++) {
        const size_t own = strlen(steps[step].ending);
        if (length > own && strcmp(name + length - own, steps[step].ending) == 0) {
            return "Diagnostics";
        }
    }
    return NULL;
}

const prad_family prad_diagnostics_family = {
    .component = {.name = "diagnostics",
                  .help = "IBSI's sizes and intensities before and after each step of processing"},
    .kind = {.family = "Diagnostics"},
    .title_of = title_of,
    .lay_out = lay_out,
    .compute_region = compute_region,
};
