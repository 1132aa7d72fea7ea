/* IBSI's mean filter. */
#include "features/family.h"
#include "features/responses/shared.h"

typedef struct mean_settings {
    int side;
    int dimensions;
    prad_border padding;
} mean_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(mean_settings, side, INTEGER), .fallback = "5", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT, .help = "The odd number of voxels along each axis"},
    PRAD_DIMENSIONS_SETTING(mean_settings),
    PRAD_PADDING_SETTING(mean_settings, "mirror"),
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    return prad_check_odd_side(((const mean_settings *)settings)->side, error);
}

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const mean_settings *chosen = settings;
    return PRAD_NOTE(arena, names, "mean-%d-%dD", chosen->side, chosen->dimensions);
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const mean_settings *chosen = settings;
    return prad_filter_reach(chosen->padding, chosen->dimensions, chosen->side / 2, grid, box);
}

static prad_status apply(const prad_filter_job *job) {
    const mean_settings *chosen = job->settings;
    const prad_convolution how = {.isa = job->isa, .border = chosen->padding};
    prad_patch mean;
    PRAD_TRY(prad_filter_mean(job->scratch, &how, chosen->dimensions, chosen->side / 2, job->image,
                              &job->box, &mean));
    return job->deliver(job, 0, &mean);
}

const prad_filter prad_mean_filter = {
    .component = {.name = "mean",
                  .help = "The mean of a cube or square of voxels",
                  .settings = setting_table,
                  .size = sizeof(mean_settings),
                  .check = check},
    .name = name,
    .reach = reach,
    .apply = apply,
};
