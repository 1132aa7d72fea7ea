/* Grey-level co-occurrence in windows. */
#include "features/cooccurrence.h"

#include <math.h>

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const prad_pair_settings *chosen = settings;
    const prad_pair_plan *plans = NULL;
    PRAD_TRY(prad_pair_plans(layout, chosen, &plans));
    for (size_t index = 0; index < layout->scale->windows.count; index++) {
        const int side = layout->scale->windows.items[index];
        const char *stem = NULL;
        PRAD_ASSIGN_OR_RETURN(stem, prad_arena_format(layout->arena, "%d-glcm", side));
        PRAD_TRY(prad_pair_lay_out(layout, plans, chosen->distances.count, side * M_SQRT2 - 1,
                                   (prad_support){.side = side}, stem));
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const prad_pair_plan *plan = job->plan;
    const prad_window_request *request = job->requests;
    prad_pair_field field = {
        .area = job->cover, .cell_count = plan->cell_count, .terms = plan->terms};
    PRAD_TRY(prad_pair_levels(job->scratch, job->isa, &plan->scale, job->image, &job->cover,
                              &field.levels));
    PRAD_NEW_UNSET(job->scratch, field.cells, (size_t)job->cover.width * (size_t)job->cover.height);
    PRAD_NEW_UNSET(job->scratch, field.entries, plan->cell_count);
    prad_pair_sums sums[PRAD_PAIR_DIRECTIONS];
    PRAD_TRY(prad_pair_sums_create(job->scratch, PRAD_DIRECTED_SUMS, request->windows.count,
                                   PRAD_PAIR_DIRECTIONS, sums));
    for (size_t direction = 0; direction < PRAD_PAIR_DIRECTIONS; direction++) {
        field.across = plan->offsets[direction].across;
        field.down = plan->offsets[direction].down;
        prad_cooccurrence_kernels_for(job->isa)->gather(&field, &request->windows,
                                                        &sums[direction]);
    }
    prad_pair_outputs(job->isa, sums, request->windows.count, request->values);
    return PRAD_OK;
}

const prad_family prad_glcm_family = {
    .component = {.name = "glcm",
                  .help = "Six co-occurrence measures in each window, as their mean and range over "
                          "four directions",
                  .settings = prad_pair_setting_table,
                  .size = sizeof(prad_pair_settings)},
    .kind = {.family = "GLCM"},
    .stems = {"#-glcm"},
    .uses_grey_range = true,
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
