/* The objects that are left when an edge filter's response is cut at the slice's Otsu threshold. */
#include "features/listing.h"
#include "features/regrid.h"

#include "image/border.h"
#include "image/frangi.h"
#include "image/objects.h"
#include "image/subregion.h"
#include "kernels/otsu.h"

#include <math.h>

typedef struct object_settings {
    double pixel_mm;
} object_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(object_settings, pixel_mm, NUMBER), .fallback = "1", .minimum = 0.1, .maximum = 20,
     .help = "The pixel size that the slices are resampled to"},
    {0},
};

enum {
    FRANGI,
    SCHARR,
    FILTERS,
    /* The region, and the gland without it. */
    SIDES = 2,
    /* The lists with an item per object come first. */
    SPREAD = 8,
    LISTS,
    FIVE = PRAD_LISTED_FOUR | PRAD_LISTED_RELATIVE_MEAN,
    WHOLE_SLICE = 1000000
};

static const prad_listing lists[LISTS + 1] = {
    {"all", PRAD_LISTED_COUNT | PRAD_LISTED_RELATIVE_COUNT},
    {"area", FIVE},
    {"eccentricity", FIVE},
    {"major_axis", FIVE},
    {"minor_axis", FIVE},
    {"intensity", FIVE},
    {"perimeter", FIVE},
    {"orientation", PRAD_LISTED_DEVIATION | PRAD_LISTED_IQR | PRAD_LISTED_RELATIVE_MEAN},
    {"spread", PRAD_LISTED_MEAN | PRAD_LISTED_MEDIAN | PRAD_LISTED_RELATIVE_MEAN},
};

static void reach(const void *plan, const prad_grid *grid, int margin[3]) {
    prad_regrid_reach(plan, grid, margin);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const double pixel_mm = ((const object_settings *)settings)->pixel_mm;
    const size_t each = prad_listing_outputs(lists);
    prad_regridding *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = (prad_regridding){{pixel_mm, pixel_mm, 0}, {WHOLE_SLICE, WHOLE_SLICE, 0}, true};
    const prad_part_outline outline = {
        .plan = plan, .output_count = FILTERS * each, .reach = reach, .uses_gland = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    PRAD_TRY(prad_listing_lay_out(layout, part, FRANGI * each, "objects", "frangi", lists));
    return prad_listing_lay_out(layout, part, SCHARR * each, "objects", "scharr", lists);
}

typedef struct object_search {
    const prad_region_job *job;
    bool wanted[FILTERS];
    prad_grid grid;
    prad_region sides[SIDES];
    prad_frangi *frangi;
    prad_plane responses[2];
    prad_patch response; /* Without the padding. */
    prad_numbers found[FILTERS][SIDES][LISTS];
    bool has_overflowed;
} object_search;

static prad_status add_objects(prad_arena *arena, const prad_objects *objects,
                               prad_numbers found[LISTS]) {
    prad_scatter scatter = {0};
    for (size_t index = 0; index < objects->count; index++) {
        const prad_object *object = &objects->items[index];
        const double values[SPREAD] = {1,
                                       object->area,
                                       object->eccentricity,
                                       object->major_axis,
                                       object->minor_axis,
                                       object->mean_value,
                                       object->perimeter,
                                       object->orientation};
        for (size_t list = 0; list < SPREAD; list++) {
            PRAD_TRY(prad_listing_add(arena, &found[list], values[list]));
        }
        prad_scatter_add(&scatter, object->centre[0], object->centre[1]);
    }
    double spreads[2];
    return prad_scatter_spreads(&scatter, spreads)
               ? prad_listing_add(arena, &found[SPREAD], (spreads[0] + spreads[1]) / 2)
               : PRAD_OK;
}

/* Leaves it in the first of the responses. The slice reaches a pixel beyond the image. */
static void respond(const object_search *search, int filter, const prad_plane *slice) {
    static const double across[9] = {3, 0, -3, 10, 0, -10, 3, 0, -3};
    static const double down[9] = {3, 10, 3, 0, 0, 0, -3, -10, -3};
    const prad_filter_kernels *kernels = prad_filter_kernels_for(search->job->isa);
    const prad_plane *responses = search->responses;
    if (filter == FRANGI) {
        const prad_plane inside = prad_plane_part(slice, &responses->area);
        prad_frangi_apply(search->frangi, &inside, responses);
    } else {
        kernels->contrast(slice, across, &responses[0]);
        kernels->contrast(slice, down, &responses[1]);
        kernels->modulus(&responses[0], &responses[1], M_SQRT1_2 / 16, &responses[0]);
    }
}

static prad_status cut_response(object_search *search, int filter, const prad_patch *image,
                                const prad_region sides[SIDES]) {
    PRAD_SCRATCH(scratch);
    prad_patch *response = &search->response;
    response->box = image->box;
    prad_patch_paste(response, image->box.start[2], search->responses);
    const double threshold = prad_otsu_kernels_for(search->job->isa)
                                 ->threshold(response->values, prad_box_count(&image->box));
    search->has_overflowed |= isnan(threshold) != 0;
    for (int side = 0; side < SIDES; side++) {
        prad_region above;
        prad_objects objects;
        PRAD_TRY(prad_region_keep(&scratch, &sides[side], response,
                                  (prad_span){nextafter(threshold, INFINITY), INFINITY}, &above));
        PRAD_TRY(prad_objects_find(&scratch, &above, image, &objects));
        PRAD_TRY(add_objects(search->job->scratch, &objects, search->found[filter][side]));
    }
    return PRAD_OK;
}

static prad_status search_slice(object_search *search, int z) {
    const prad_region sides[SIDES] = {prad_region_slice(&search->sides[0], z),
                                      prad_region_slice(&search->sides[1], z)};
    if (sides[0].count + sides[1].count == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_box box = prad_whole_slices(&search->grid, &(prad_box){{0, 0, z}, {1, 1, 1}});
    const prad_rectangle area = prad_rectangle_widen(&search->responses->area, 1, 1);
    prad_patch image;
    prad_plane slice;
    PRAD_TRY(prad_regrid_values(&scratch, search->job, &search->grid, &box, &image));
    PRAD_TRY(prad_plane_cut(&scratch, &image, z, &area, &slice));
    for (int filter = 0; filter < FILTERS; filter++) {
        if (search->wanted[filter]) {
            respond(search, filter, &slice);
            PRAD_TRY(cut_response(search, filter, &image, sides));
        }
    }
    return PRAD_OK;
}

static prad_status start_search(const prad_scene *scene, object_search *search) {
    prad_arena *arena = search->job->scratch;
    const int *size = scene->patch.grid.size;
    const prad_rectangle whole = {0, 0, size[0], size[1]};
    search->grid = scene->patch.grid;
    search->sides[0] = scene->region;
    PRAD_TRY(prad_region_without(arena, &scene->gland, &scene->region, &search->sides[1]));
    PRAD_TRY(prad_plane_create(arena, &whole, &search->responses[0]));
    PRAD_TRY(prad_plane_create(arena, &whole, &search->responses[1]));
    PRAD_NEW(arena, search->response.values, (size_t)size[0] * (size_t)size[1] + PRAD_MOST_LANES);
    return prad_frangi_create(arena, search->job->isa, size, &search->frangi);
}

static prad_status compute_region(const prad_region_job *job) {
    const size_t each = prad_listing_outputs(lists);
    prad_scene scene;
    PRAD_TRY(prad_regrid_regions(job, FILTERS * each, job->plan, &scene));
    if (scene.region.count == 0) {
        return PRAD_OK;
    }
    object_search search = {.job = job};
    for (size_t output = 0; output < FILTERS * each; output++) {
        search.wanted[output / each] |= job->wanted[output];
        job->values[output] = NAN;
    }
    PRAD_TRY(start_search(&scene, &search));
    const prad_box *box = &scene.patch.box;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        PRAD_TRY(search_slice(&search, z));
    }
    for (size_t filter = 0; filter < FILTERS && !search.has_overflowed; filter++) {
        prad_listing_measure(job, filter * each, lists, search.found[filter][0],
                             job->gland->count > 0 ? search.found[filter][1] : NULL);
    }
    return PRAD_OK;
}

const prad_family prad_edge_objects_family = {
    .component = {.name = "edge_objects",
                  .help = "The number, size and shape of objects in Frangi and Scharr responses",
                  .settings = setting_table,
                  .size = sizeof(object_settings)},
    .kind = {.family = "Edge objects"},
    .stems = {"objects"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
