#include "features/grey/plan.h"

#include <math.h>

prad_status prad_grey_lay_out(prad_layout *layout, const prad_grey_settings *settings,
                              prad_part_outline outline) {
    prad_grey_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    plan->settings = *settings;
    plan->request = (prad_grey_request){.discretisation = settings->discretisation,
                                        .convention = settings->convention,
                                        .slice_axis = settings->slice_axis};
    for (size_t index = 0; index < settings->distances.count; index++) {
        plan->request.margin = (int)fmax(plan->request.margin, settings->distances.items[index]);
    }
    PRAD_TRY(prad_grey_choose(layout->arena, settings, &plan->columns, layout->error));
    size_t part = 0;
    outline.plan = plan;
    outline.output_count = plan->columns.count;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    const bool is_map = settings->window > 0;
    for (size_t output = 0; output < plan->columns.count; output++) {
        const char *name = plan->columns.items[output].name;
        PRAD_TRY(prad_layout_feature(
            layout, part, output, (prad_support){.side = is_map},
            is_map ? prad_arena_format(layout->arena, "%d-%s", settings->window, name) : name));
    }
    return PRAD_OK;
}

static size_t task_of(const prad_grey_column *column) {
    return column->kind * PRAD_GREY_DIMENSIONS + column->dimension;
}

prad_status prad_grey_work_create(prad_arena *arena, prad_isa isa, const prad_grey_plan *plan,
                                  const bool *wanted, const prad_grey_region *grey, size_t voxels,
                                  prad_grey_work *work) {
    const prad_grey_settings *settings = &plan->settings;
    *work = (prad_grey_work){.plan = plan,
                             .scope = {.isa = isa,
                                       .grey = grey,
                                       .convention = settings->convention,
                                       .is_symmetric = settings->symmetric,
                                       .tolerance = settings->tolerance}};
    for (size_t output = 0; output < plan->columns.count; output++) {
        const prad_grey_column *column = &plan->columns.items[output];
        prad_grey_aggregation *task = &work->tasks[task_of(column)];
        if (wanted[output] && task->kind == NULL) {
            *task = (prad_grey_aggregation){.kind = &prad_grey_kinds[column->kind],
                                            .dimension = column->dimension,
                                            .distances = settings->distances,
                                            .weighting = settings->weighting};
            PRAD_TRY(prad_grey_list_offsets(arena, &grey->shape, settings->convention, task));
        }
        task->wanted[column->measure] |= wanted[output];
        task->wants[column->pooling] |= wanted[output];
    }
    PRAD_NEW_UNSET(arena, work->scope.rows, voxels + PRAD_LEVEL_OVERHANG);
    PRAD_NEW_UNSET(arena, work->scope.columns, voxels + PRAD_LEVEL_OVERHANG);
    PRAD_NEW_UNSET(arena, work->scope.totals, voxels + PRAD_LEVEL_OVERHANG);
    PRAD_NEW_UNSET(arena, work->scope.lengths, grey->shape.length);
    PRAD_NEW_UNSET(arena, work->scope.zones, grey->shape.length);
    return PRAD_OK;
}

prad_status prad_grey_work_run(const prad_grey_work *work, double *values) {
    double results[PRAD_COUNT_OF(work->tasks)][PRAD_GREY_POOLINGS][PRAD_GREY_MEASURES];
    for (size_t task = 0; task < PRAD_COUNT_OF(work->tasks); task++) {
        if (work->tasks[task].kind != NULL) {
            PRAD_TRY(prad_grey_aggregate(work->scope, &work->tasks[task], results[task]));
        }
    }
    for (size_t output = 0; output < work->plan->columns.count; output++) {
        const prad_grey_column *column = &work->plan->columns.items[output];
        if (work->tasks[task_of(column)].kind != NULL) {
            values[output] = results[task_of(column)][column->pooling][column->measure];
        }
    }
    return PRAD_OK;
}
