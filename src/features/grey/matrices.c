/* The grey-level matrices of a whole region. They are one part, and so share one discretisation. */
#include "features/grey/plan.h"

#include <math.h>

static prad_status lay_out(prad_layout *layout, const void *settings) {
    return prad_grey_lay_out(layout, settings, (prad_part_outline){0});
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_grey_plan *plan = job->plan;
    prad_grey_region grey;
    prad_grey_work work;
    PRAD_TRY(prad_grey_region_create(job, &plan->request, &grey));
    PRAD_TRY(prad_grey_work_create(job->scratch, job->isa, plan, job->wanted, &grey,
                                   job->region->count, &work));
    PRAD_TRY(prad_grey_work_run(&work, job->values));
    for (size_t output = 0; output < plan->columns.count; output++) {
        if (isnan(job->values[output])) {
            job->reasons[output] = "no voxel of the region has a neighbour in it";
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
                  .settings = prad_grey_setting_table + 1,
                  .size = sizeof(prad_grey_settings),
                  .check = prad_grey_settings_check},
    .kind = {.family = "Grey-level matrices"},
    .title_of = title_of,
    .lay_out = lay_out,
    .compute_region = compute_region,
};
