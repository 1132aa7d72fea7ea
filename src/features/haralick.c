/* Maps of Haralick's measures, on grey levels that span the exam's own gland. */
#include "features/cooccurrence.h"
#include "features/pooled_pairs.h"

typedef struct haralick_settings {
    prad_integers windows;
    int levels;
} haralick_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(haralick_settings, windows, INTEGERS), .fallback = "3, 5, 7", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT, .fewest = 1, .help = "The windows' odd sides, in pixels"},
    {PRAD_FIELD(haralick_settings, levels, INTEGER), .fallback = "128", .minimum = 2,
     .maximum = PRAD_MOST_POOLED_LEVELS,
     .help = "The number of grey levels from the gland's least value to its greatest"},
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const prad_integers *windows = &((const haralick_settings *)settings)->windows;
    for (size_t index = 0; index < windows->count; index++) {
        PRAD_TRY(prad_check_odd_side(windows->items[index], error));
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const haralick_settings *chosen = settings;
    for (size_t index = 0; index < chosen->windows.count; index++) {
        const int side = chosen->windows.items[index];
        prad_pooled_plan *plan = NULL;
        PRAD_NEW(layout->arena, plan, 1);
        PRAD_TRY(prad_pooled_plan_create(layout->arena, side, chosen->levels, plan));
        const prad_part_outline outline = {
            .plan = plan, .margin = {side / 2, side / 2}, .uses_gland = true};
        PRAD_TRY(prad_pooled_lay_out(layout, outline, side, "haralick"));
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const prad_pooled_plan *plan = job->plan;
    const double span = job->grey.high - job->grey.low;
    const prad_grey_scale scale = {PRAD_GREY_NEAREST, span > 0 ? (int)plan->tables.levels : 1,
                                   job->grey.low, span};
    const prad_rectangle area = prad_pooled_area(job, plan);
    const uint16_t *levels = NULL;
    PRAD_TRY(prad_pair_levels(job->scratch, job->isa, &scale, job->image, &area, &levels));
    return prad_pooled_compute(job, plan, levels);
}

const prad_family prad_haralick_family = {
    .component = {.name = "haralick",
                  .help = "Thirteen co-occurrence measures of the window around each pixel, with "
                          "the four directions pooled",
                  .settings = setting_table,
                  .size = sizeof(haralick_settings),
                  .check = check},
    .kind = {.family = "Haralick"},
    .stems = {"#-haralick"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
