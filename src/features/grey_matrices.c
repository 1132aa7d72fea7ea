/* The grey-level matrices of a whole region. They are one part, and so share one discretisation. */
#include "features/grey_settings.h"

#include <math.h>

typedef struct grey_plan {
    prad_grey_settings settings;
    prad_grey_request request;
    prad_grey_columns columns; /* By output. */
} grey_plan;

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const prad_grey_settings *chosen = settings;
    grey_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    plan->settings = *chosen;
    plan->request =
        (prad_grey_request){chosen->discretisation, chosen->convention, chosen->slice_axis, 1};
    for (size_t index = 0; index < chosen->distances.count; index++) {
        plan->request.margin = (int)fmax(plan->request.margin, chosen->distances.items[index]);
    }
    PRAD_TRY(prad_grey_choose(layout->arena, chosen, &plan->columns, layout->error));
    size_t part = 0;
    PRAD_TRY(prad_layout_part(
        layout, &(prad_part_outline){.plan = plan, .output_count = plan->columns.count}, &part));
    for (size_t output = 0; output < plan->columns.count; output++) {
        PRAD_TRY(prad_layout_feature(layout, part, output, (prad_support){0},
                                     plan->columns.items[output].name));
    }
    return PRAD_OK;
}

static bool is_wanted_of(const prad_region_job *job, size_t output, size_t kind,
                         prad_grey_dimension dimension) {
    const prad_grey_column *column = &((const grey_plan *)job->plan)->columns.items[output];
    return job->wanted[output] && column->kind == kind && column->dimension == dimension;
}

static prad_status compute_kind(const prad_region_job *job, prad_grey_scope scope, size_t kind,
                                prad_grey_dimension dimension) {
    const grey_plan *plan = job->plan;
    const prad_grey_column *columns = plan->columns.items;
    prad_grey_aggregation how = {.kind = &prad_grey_kinds[kind],
                                 .dimension = dimension,
                                 .distances = plan->settings.distances,
                                 .weighting = plan->settings.weighting};
    bool wanted[PRAD_GREY_MEASURES] = {0};
    for (size_t output = 0; output < plan->columns.count; output++) {
        if (is_wanted_of(job, output, kind, dimension)) {
            wanted[columns[output].measure] = how.wants[columns[output].pooling] = true;
        }
    }
    if (!how.wants[PRAD_GREY_AVERAGED] && !how.wants[PRAD_GREY_MERGED]) {
        return PRAD_OK;
    }
    double values[PRAD_GREY_POOLINGS][PRAD_GREY_MEASURES];
    scope.wanted = wanted;
    PRAD_TRY(prad_grey_aggregate(scope, &how, values));
    for (size_t output = 0; output < plan->columns.count; output++) {
        if (is_wanted_of(job, output, kind, dimension)) {
            job->values[output] = values[columns[output].pooling][columns[output].measure];
            job->reasons[output] =
                isnan(job->values[output]) ? "no voxel of the region has a neighbour in it" : NULL;
        }
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const grey_plan *plan = job->plan;
    prad_grey_region grey;
    PRAD_TRY(prad_grey_region_create(job, &plan->request, &grey));
    prad_grey_scope scope = {.isa = job->isa,
                             .grey = &grey,
                             .convention = plan->settings.convention,
                             .is_symmetric = plan->settings.symmetric,
                             .tolerance = plan->settings.tolerance};
    const size_t room = job->region->count + PRAD_LEVEL_OVERHANG;
    PRAD_NEW_UNSET(job->scratch, scope.rows, room);
    PRAD_NEW_UNSET(job->scratch, scope.columns, room);
    PRAD_NEW_UNSET(job->scratch, scope.totals, room);
    PRAD_NEW_UNSET(job->scratch, scope.lengths, grey.shape.length);
    PRAD_NEW_UNSET(job->scratch, scope.zones, grey.shape.length);
    for (size_t kind = 0; kind < PRAD_GREY_KINDS; kind++) {
        for (prad_grey_dimension dimension = 0; dimension < PRAD_GREY_DIMENSIONS; dimension++) {
            PRAD_TRY(compute_kind(job, scope, kind, dimension));
        }
    }
    return PRAD_OK;
}

static const char *title_of(const char *name) {
    const prad_grey_kind *kind = prad_grey_kind_of(name);
    return kind != NULL ? kind->title : NULL;
}

const prad_family prad_grey_matrices_family = {
    .component = {.name = "grey_matrices",
                  .help = "The region's matrices of pairs, runs, zones and neighbourhoods, as IBSI "
                          "or PyRadiomics defines them",
                  .settings = prad_grey_setting_table,
                  .size = sizeof(prad_grey_settings),
                  .check = prad_grey_settings_check},
    .kind = {.family = "Grey-level matrices"},
    .title_of = title_of,
    .lay_out = lay_out,
    .compute_region = compute_region,
};
