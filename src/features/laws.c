/* Laws' texture maps: absolute responses of z-scored windows, averaged over the orders of the axes.
 * Each kernel adds up to 0, so z-scoring only divides by the window's standard deviation. */
#include "features/naming.h"
#include "features/regrid.h"

#include "image/border.h"
#include "image/laws.h"
#include "image/stack.h"
#include "kernels/response.h"

#include <math.h>
#include <string.h>

enum {
    MOST_MAPS = 34,
    RADIUS = PRAD_LAWS_RADIUS
};

typedef struct laws_plan {
    int axes;
    int letters;
    double size; /* Of a pixel in mm, or of a cube as a share of the largest spacing. */
    size_t map_count;
    int maps[MOST_MAPS][3]; /* Rising letters; with two axes the first is unused and 0. */
} laws_plan;

static prad_regridding regridding(const laws_plan *plan, const prad_grid *grid) {
    if (plan->axes == 2) {
        return (prad_regridding){.spacing_mm = {plan->size, plan->size},
                                 .margin = {RADIUS, RADIUS}};
    }
    double side = 0;
    for (int axis = 0; axis < 3; axis++) {
        side = fmax(side, plan->size * prad_grid_spacing_mm(grid, axis));
    }
    return (prad_regridding){.spacing_mm = {side, side, side}, .margin = {RADIUS, RADIUS, RADIUS}};
}

static void reach(const void *plan, const prad_grid *grid, int margin[3]) {
    const prad_regridding how = regridding(plan, grid);
    prad_regrid_reach(&how, grid, margin);
}

static void list_maps(laws_plan *plan) {
    for (int first = 0; first < (plan->axes == 3 ? plan->letters : 1); first++) {
        for (int second = first; second < plan->letters; second++) {
            for (int third = second > 0 ? second : 1; third < plan->letters; third++) {
                memcpy(plan->maps[plan->map_count++], (int[]){first, second, third},
                       sizeof *plan->maps);
            }
        }
    }
}

static prad_status add_part(prad_layout *layout, const laws_plan *chosen) {
    laws_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = *chosen;
    list_maps(plan);
    const prad_part_outline outline = {.plan = plan,
                                       .output_count = plan->map_count,
                                       .reach = reach,
                                       .makes_maps = true,
                                       .is_image = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    const char *size = prad_text_of_number(layout->arena, plan->size);
    for (size_t map = 0; map < plan->map_count; map++) {
        char letters[4] = {0};
        for (int axis = 0; axis < plan->axes; axis++) {
            letters[axis] = PRAD_LAWS_LETTERS[plan->maps[map][3 - plan->axes + axis]];
        }
        PRAD_TRY(
            PRAD_REGION_FEATURE(layout, part, map, "laws%dd(%s,%s)", plan->axes, size, letters));
    }
    return PRAD_OK;
}

/* What the maps of one slice are made from. */
typedef struct slice_sources {
    prad_plane through[PRAD_LAWS_KERNELS]; /* Filtered through the slices; in 2D only the first. */
    prad_plane gains;
} slice_sources;

static prad_status prepare_slice(const prad_region_job *job, const prad_plane *middle,
                                 const prad_rectangle *area, slice_sources *sources) {
    const laws_plan *plan = job->plan;
    const int beyond = plan->axes == 3 ? RADIUS : 0;
    sources->through[0] = *middle;
    for (int letter = 0; letter < plan->letters && plan->axes == 3; letter++) {
        PRAD_TRY(prad_convolve_slices(job->scratch, job->isa, middle, &prad_laws_taps[letter],
                                      &sources->through[letter]));
    }
    PRAD_TRY(prad_plane_create(job->scratch, area, &sources->gains));
    prad_response_kernels_for(job->isa)->inverse_deviation(middle - beyond, 2 * beyond + 1, RADIUS,
                                                           &sources->gains);
    return PRAD_OK;
}

/* The different orders of a map's letters along z, y and x. */
static int list_orders(const laws_plan *plan, const int letters[3], int orders[6][3]) {
    static const int permutations[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                           {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    int count = 0;
    for (int index = 0; index < (plan->axes == 3 ? 6 : 2); index++) {
        for (int axis = 0; axis < 3; axis++) {
            orders[count][axis] = letters[permutations[index][axis]];
        }
        bool is_new = true;
        for (int earlier = 0; earlier < count; earlier++) {
            is_new &= memcmp(orders[earlier], orders[count], sizeof *orders) != 0;
        }
        count += is_new;
    }
    return count;
}

/* A response that symmetry makes 0, as across an image of one slice, is not left to rounding. */
static void scale_slice(const prad_plane *sums, const prad_plane *gains, double *restrict values) {
    const prad_rectangle area = sums->area;
    for (int y = area.y; y < area.y + area.height; y++, values += area.width) {
        const double *sum = prad_plane_at(sums, area.x, y);
        const double *gain = prad_plane_at(gains, area.x, y);
        for (int x = 0; x < area.width; x++) {
            values[x] = sum[x] * gain[x] < 1e-8 ? 0 : sum[x] * gain[x];
        }
    }
}

static bool has_overflowed(const prad_plane *gains) {
    const prad_rectangle area = gains->area;
    bool overflow = false;
    for (int y = area.y; y < area.y + area.height; y++) {
        const double *row = prad_plane_at(gains, area.x, y);
        for (int x = 0; x < area.width; x++) {
            overflow |= isnan(row[x]) != 0;
        }
    }
    return overflow;
}

static prad_status make_map(const prad_region_job *job, const int letters[3],
                            const slice_sources *sources, const prad_patch *map) {
    PRAD_SCRATCH(scratch);
    const prad_filter_kernels *kernels = prad_filter_kernels_for(job->isa);
    int orders[6][3];
    const int count = list_orders(job->plan, letters, orders);
    const prad_rectangle area = sources->gains.area;
    const prad_rectangle wider = prad_rectangle_widen(&area, RADIUS, 0);
    prad_plane columns;
    prad_plane response;
    prad_plane sum;
    PRAD_TRY(prad_plane_create(&scratch, &wider, &columns));
    PRAD_TRY(prad_plane_create(&scratch, &area, &response));
    PRAD_TRY(prad_plane_create(&scratch, &area, &sum));
    const size_t length = prad_plane_length(&sum);
    for (int z = 0; z < map->box.size[2]; z++, sources++) {
        memset(sum.values, 0, length * sizeof *sum.values);
        for (int order = 0; order < count; order++) {
            const prad_plane *source = &sources->through[orders[order][0]];
            const prad_taps *down = &prad_laws_taps[orders[order][1]];
            const prad_taps *across = &prad_laws_taps[orders[order][2]];
            kernels->convolve(source, down, source->stride, false, &columns);
            kernels->convolve(&columns, across, 1, false, &response);
            kernels->add_absolute(&response, 1.0 / count, &sum);
        }
        scale_slice(&sum, &sources->gains, map->values + (ptrdiff_t)z * area.width * area.height);
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const laws_plan *plan = job->plan;
    const prad_regridding how = regridding(plan, &job->patch->grid);
    prad_scene map;
    prad_plane *slices = NULL;
    PRAD_TRY(prad_regrid_for_maps(job, plan->map_count, how, &map, &slices));
    if (map.region.count == 0) {
        return PRAD_OK;
    }
    const prad_rectangle area = prad_rectangle_of_box(&map.patch.box);
    slice_sources *sources = NULL;
    PRAD_NEW(job->scratch, sources, (size_t)map.patch.box.size[2]);
    for (int z = 0; z < map.patch.box.size[2]; z++) {
        PRAD_TRY(prepare_slice(job, &slices[how.margin[2] + z], &area, &sources[z]));
        if (has_overflowed(&sources[z].gains)) {
            return PRAD_OK; /* The driver gives the reason. */
        }
    }
    for (size_t output = 0; output < plan->map_count; output++) {
        if (job->wanted[output]) {
            PRAD_TRY(make_map(job, plan->maps[output], sources, &map.patch));
            PRAD_TRY(prad_deliver_map(job, output, &map));
        }
    }
    return PRAD_OK;
}

typedef struct flat_settings {
    prad_numbers pixels_mm;
} flat_settings;

static const prad_setting flat_table[] = {
    {PRAD_FIELD(flat_settings, pixels_mm, NUMBERS), .fallback = "2, 1", .minimum = 0.1,
     .maximum = 20, .fewest = 1, .help = "The pixel sizes that the slices are resampled to"},
    {0},
};

static prad_status lay_out_flat(prad_layout *layout, const void *settings) {
    const prad_numbers *sizes = &((const flat_settings *)settings)->pixels_mm;
    for (size_t index = 0; index < sizes->count; index++) {
        PRAD_TRY(add_part(layout, &(laws_plan){.axes = 2,
                                               .letters = PRAD_LAWS_KERNELS - 1,
                                               .size = sizes->items[index]}));
    }
    return PRAD_OK;
}

const prad_family prad_laws_2d_family = {
    .component = {.name = "laws_2d",
                  .help = "Nine maps of Laws' 5 by 5 kernels on z-scored windows",
                  .settings = flat_table,
                  .size = sizeof(flat_settings)},
    .kind = {.family = "2D Laws"},
    .stems = {"laws2d"},
    .lay_out = lay_out_flat,
    .compute_region = compute_region,
};

typedef struct cubic_settings {
    double cube_share;
} cubic_settings;

static const prad_setting cubic_table[] = {
    {PRAD_FIELD(cubic_settings, cube_share, NUMBER), .fallback = "0.5", .minimum = 0.1,
     .maximum = 4, .help = "The side of the resampled cubes, over the image's largest spacing"},
    {0},
};

static prad_status lay_out_cubic(prad_layout *layout, const void *settings) {
    return add_part(layout, &(laws_plan){.axes = 3,
                                         .letters = PRAD_LAWS_KERNELS,
                                         .size = ((const cubic_settings *)settings)->cube_share});
}

const prad_family prad_laws_3d_family = {
    .component = {.name = "laws_3d",
                  .help = "34 maps of Laws' 5 by 5 by 5 kernels on z-scored windows",
                  .settings = cubic_table,
                  .size = sizeof(cubic_settings)},
    .kind = {.family = "3D Laws"},
    .stems = {"laws3d"},
    .lay_out = lay_out_cubic,
    .compute_region = compute_region,
};
