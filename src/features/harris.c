/* Harris corners: the peaks of the absolute response within the region, and within the rest. */
#include "features/corner_tally.h"

#include "image/corners.h"

#include <math.h>

typedef struct harris_settings {
    prad_numbers blocks_mm;
    prad_integers apertures;
    prad_numbers k;
} harris_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(harris_settings, blocks_mm, NUMBERS), .fallback = "2, 3, 4", .minimum = 0.1,
     .maximum = 20, .fewest = 1, .help = "Sides of the blocks, which are rounded to pixels"},
    {PRAD_FIELD(harris_settings, apertures, INTEGERS), .fallback = "1, 3, 7", .minimum = 1,
     .maximum = PRAD_WIDEST_APERTURE, .fewest = 1, .help = "Odd sides of Sobel's kernels"},
    {PRAD_FIELD(harris_settings, k, NUMBERS), .fallback = "0.01, 0.05, 0.5", .minimum = 0,
     .maximum = 1, .fewest = 1, .help = "Weights of the squared trace"},
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const prad_integers *apertures = &((const harris_settings *)settings)->apertures;
    for (size_t index = 0; index < apertures->count; index++) {
        if (apertures->items[index] % 2 == 0) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "an aperture of %d has no centre. Give 1, 3, 5 or 7",
                             apertures->items[index]);
        }
    }
    return PRAD_OK;
}

/* Each part has one aperture. Its variants go by block, and then by k. */
typedef struct harris_plan {
    prad_corner_detector detector;
    int aperture;
    prad_numbers blocks_mm;
    prad_numbers k;
} harris_plan;

static int block_side(const prad_region_job *job, size_t block) {
    const harris_plan *plan = job->plan;
    const double pixels = prad_corner_pixels(&job->patch->grid, plan->blocks_mm.items[block]);
    return (int)fmin(fmax(pixels + 0.5, 1), 1e6);
}

/* How far beyond the cover the products of the gradients are read. */
static int product_margin(const prad_region_job *job) {
    int widest = 0;
    for (size_t block = 0; block < ((const harris_plan *)job->plan)->blocks_mm.count; block++) {
        widest = block_side(job, block) > widest ? block_side(job, block) : widest;
    }
    return 1 + widest / 2;
}

static void gather(const prad_plane *peaks, prad_scatter scatters[PRAD_CORNER_SIDES]) {
    const prad_rectangle area = peaks->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        const double *row = prad_plane_at(peaks, area.x, y);
        for (int x = 0; x < area.width; x++) {
            if (row[x] > 0) {
                prad_scatter_add(&scatters[(int)row[x] - 1], area.x + x, y);
            }
        }
    }
}

static prad_status detect(const prad_region_job *job, const prad_corner_slice *slice,
                          prad_scatter (*scatters)[PRAD_CORNER_SIDES]) {
    const harris_plan *plan = job->plan;
    const prad_response_kernels *kernels = prad_response_kernels_for(job->isa);
    const int margin = product_margin(job);
    const prad_rectangle area = prad_rectangle_widen(&slice->cover, margin, margin);
    prad_tensor products;
    PRAD_TRY(prad_gradient_products(slice->scratch, job->isa, &slice->grey, slice->size,
                                    plan->aperture, &area, &products));
    for (size_t block = 0; block < plan->blocks_mm.count; block++) {
        PRAD_SCRATCH(scratch);
        prad_tensor tensor;
        PRAD_TRY(prad_structure_tensor(&scratch, job->isa, &products, block_side(job, block),
                                       &slice->response.area, &tensor));
        for (size_t index = 0; index < plan->k.count; index++) {
            kernels->harris(&tensor, plan->k.items[index], &slice->response);
            kernels->peaks(&slice->response, &slice->labels, true, &slice->peaks);
            gather(&slice->peaks, *scatters++);
        }
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const harris_settings *chosen = settings;
    const size_t variants = chosen->blocks_mm.count * chosen->k.count;
    for (size_t index = 0; index < chosen->apertures.count; index++) {
        harris_plan *plan = NULL;
        PRAD_NEW(layout->arena, plan, 1);
        *plan = (harris_plan){
            {variants, detect}, chosen->apertures.items[index], chosen->blocks_mm, chosen->k};
        prad_texts names = {0};
        for (size_t variant = 0; variant < variants; variant++) {
            PRAD_TRY(PRAD_NOTE(
                layout->arena, &names, "harris(%s,%d,%s",
                prad_text_of_number(layout->arena, plan->blocks_mm.items[variant / plan->k.count]),
                plan->aperture,
                prad_text_of_number(layout->arena, plan->k.items[variant % plan->k.count])));
        }
        PRAD_TRY(prad_corners_lay_out(layout, &plan->detector, &names));
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    return prad_corners_compute(job, product_margin(job) + PRAD_WIDEST_APERTURE / 2);
}

const prad_family prad_harris_family = {
    .component = {.name = "harris",
                  .help = "The number and spread of Harris corners in the region and the gland",
                  .settings = setting_table,
                  .size = sizeof(harris_settings),
                  .check = check},
    .kind = {.family = "Corners"},
    .stems = {"harris"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
