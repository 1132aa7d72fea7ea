/* Other families on the responses of filters. Each filter is a part, and the families are a bank of
 * their own that sees each response as it would see an image. */
#include "features/layout.h"
#include "features/responses/response.h"

#include "image/fill.h"

#include <math.h>

typedef struct filtered_settings {
    prad_instances filters;
    prad_instances of;
    const char *name;
    prad_numbers grey_range;
} filtered_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(filtered_settings, filters, COMPONENTS), .registry = prad_filters, .fewest = 1,
     .help = "The filters, each applied to the image itself"},
    {PRAD_FIELD(filtered_settings, of, COMPONENTS), .registry = prad_families, .fewest = 1,
     .help = "The families that are computed on each response; intensity is the response itself"},
    {PRAD_FIELD(filtered_settings, name, TEXT), .fallback = "",
     .help = "Starts the features' names in place of the response's, if there is only one"},
    {PRAD_FIELD(filtered_settings, grey_range, NUMBERS), .fallback = "",
     .help = "The lowest and highest response, for families whose grey levels span a fixed range"},
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const filtered_settings *chosen = settings;
    const prad_numbers *range = &chosen->grey_range;
    if ((range->count > 0 || prad_families_use_grey_range(&chosen->of)) &&
        !(range->count == 2 && range->items[0] < range->items[1])) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "a response has a grey range of its own. Give grey_range as its lowest "
                         "and highest value");
    }
    return PRAD_OK;
}

typedef struct filtered_plan {
    const prad_filter *filter;
    const void *settings;
    prad_texts responses;
    const prad_bank *bank;
} filtered_plan;

static prad_box filter_reach(const filtered_plan *plan, const prad_grid *grid,
                             const prad_box *box) {
    return plan->filter->apply != NULL ? plan->filter->reach(plan->settings, grid, box) : *box;
}

static prad_box reach(const void *plan, const prad_grid *grid, const prad_box *box) {
    const prad_box read = prad_bank_reach(((const filtered_plan *)plan)->bank, grid, box);
    return filter_reach(plan, grid, &read);
}

static prad_status add_features(prad_layout *layout, const filtered_plan *plan) {
    const prad_texts *names = prad_bank_names(plan->bank);
    const prad_part_outline outline = {.plan = plan,
                                       .output_count = plan->responses.count * names->count,
                                       .inner = plan->bank,
                                       .inner_reach = reach,
                                       .uses_stored = prad_bank_uses_stored(plan->bank)};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    layout->bank->uses_gland |= prad_bank_uses_gland(plan->bank);
    layout->bank->uses_zone |= prad_bank_uses_zone(plan->bank);
    for (size_t output = 0; output < outline.output_count; output++) {
        const char *response = plan->responses.items[output / names->count];
        const size_t feature = output % names->count;
        const char *map = prad_bank_map_name(plan->bank, feature);
        PRAD_TRY(prad_layout_feature(
            layout, part, output, (prad_support){0},
            prad_arena_format(layout->arena, "%s_%s", response, names->items[feature])));
        if (map != names->items[feature]) {
            PRAD_ASSIGN_OR_RETURN(layout->bank->features[layout->bank->names.count - 1].map_name,
                                  prad_arena_format(layout->arena, "%s_%s", response, map));
        }
    }
    return PRAD_OK;
}

static prad_status add_filter(prad_layout *layout, const filtered_settings *chosen,
                              const prad_instance *filter, const prad_bank *bank) {
    filtered_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = (filtered_plan){(const prad_filter *)filter->component, filter->settings, .bank = bank};
    PRAD_TRY(plan->filter->stem != NULL
                 ? prad_texts_add(layout->arena, &plan->responses, plan->filter->stem)
                 : plan->filter->name(layout->arena, plan->settings, &plan->responses));
    if (chosen->name[0] != '\0') {
        if (chosen->filters.count > 1 || plan->responses.count > 1) {
            return PRAD_FAIL(layout->error, PRAD_ERROR_USAGE,
                             "filtered: several responses would have the name '%s'. List one "
                             "response, or leave the name out",
                             chosen->name);
        }
        plan->responses.items[0] = chosen->name;
    }
    return add_features(layout, plan);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const filtered_settings *chosen = settings;
    if (layout->summary != NULL) {
        return PRAD_FAIL(layout->error, PRAD_ERROR_USAGE,
                         "summary: filtered has no maps of its own. List the summary under "
                         "filtered instead");
    }
    prad_texture_scale scale = *layout->scale;
    if (chosen->grey_range.count > 0) {
        scale.grey_low = chosen->grey_range.items[0];
        scale.grey_high = chosen->grey_range.items[1];
    }
    const prad_bank *bank = NULL;
    PRAD_TRY(prad_bank_create(layout->arena, &chosen->of, &scale, &bank, layout->error));
    for (size_t index = 0; index < chosen->filters.count; index++) {
        PRAD_TRY(add_filter(layout, chosen, &chosen->filters.items[index], bank));
    }
    return PRAD_OK;
}

/* One filter's run, for features or for maps. */
typedef struct filtering {
    prad_filter_job filter;
    const prad_region_job *job;
    bool has_missing;
    const prad_region *voxels; /* NULL for features. */
    const prad_map_column *columns;
    size_t column_count;
} filtering;

static prad_status map_response(const filtering *work, size_t response, const prad_scene *scene) {
    PRAD_SCRATCH(scratch);
    const prad_bank *bank = ((const filtered_plan *)work->job->plan)->bank;
    prad_map_column *own = NULL;
    size_t count = 0;
    PRAD_NEW(&scratch, own, work->column_count);
    for (size_t index = 0; index < work->column_count; index++) {
        own[count] = work->columns[index];
        own[count].feature %= bank->names.count;
        count += work->columns[index].feature / bank->names.count == response;
    }
    return prad_bank_maps(work->job->runtime, bank, scene, work->voxels, own, count,
                          work->job->error);
}

static prad_status describe(const filtering *work, size_t response, const prad_scene *scene) {
    const prad_region_job *job = work->job;
    const filtered_plan *plan = job->plan;
    const size_t first = response * plan->bank->names.count;
    const prad_status status =
        work->voxels != NULL
            ? map_response(work, response, scene)
            : prad_bank_extract(job->runtime, plan->bank, scene, job->wanted + first,
                                job->values + first, job->reasons + first, job->error);
    return prad_blame(plan->responses.items[response], status, job->error);
}

static prad_status deliver(const prad_filter_job *filter, size_t response,
                           const prad_patch *values) {
    const filtering *work = (const filtering *)filter;
    prad_scene scene = *work->job->scene;
    if (work->has_missing) {
        prad_patch_copy_missing(&scene.patch, values);
    }
    scene.patch = *values;
    return describe(work, response, &scene);
}

static prad_status run(filtering *work, const prad_box *box, const bool *wanted,
                       const char **reason) {
    const prad_region_job *job = work->job;
    const filtered_plan *plan = job->plan;
    const prad_scene *scene = job->scene;
    if (plan->filter->apply == NULL) {
        return describe(work, 0, scene);
    }
    const prad_box scope = prad_bank_scope(plan->bank, &scene->region, &scene->gland);
    const prad_box both = prad_bank_uses_gland(plan->bank) ? prad_box_around(&scope, box) : *box;
    prad_patch image = scene->patch;
    work->filter = (prad_filter_job){.scratch = job->scratch,
                                     .isa = job->runtime->isa,
                                     .settings = plan->settings,
                                     .image = &image,
                                     .is_single = scene->is_single,
                                     .box = prad_bank_reach(plan->bank, &image.grid, &both),
                                     .wanted = wanted,
                                     .deliver = deliver,
                                     .reason = reason};
    /* The driver's filling makes a copy, unless it finds nothing to fill. */
    work->has_missing = job->patch->values != scene->patch.values;
    if (work->has_missing) {
        const prad_box read = filter_reach(plan, &image.grid, &work->filter.box);
        PRAD_TRY(prad_patch_fill_all(job->scratch, &scene->patch, &read, &image));
    }
    return plan->filter->apply(&work->filter);
}

static prad_status compute_region(const prad_region_job *job) {
    const filtered_plan *plan = job->plan;
    const size_t each = plan->bank->names.count;
    const size_t outputs = plan->responses.count * each;
    bool *wanted = NULL;
    PRAD_NEW(job->scratch, wanted, plan->responses.count);
    for (size_t output = 0; output < outputs; output++) {
        wanted[output / each] |= job->wanted[output];
        job->values[output] = NAN;
    }
    const char *reason = NULL;
    PRAD_TRY(run(&(filtering){.job = job}, &job->scene->region.box, wanted, &reason));
    if (reason != NULL) {
        prad_job_leave_undefined(job, outputs, reason);
    }
    return PRAD_OK;
}

static prad_status compute_maps(const prad_region_job *job, const prad_region *voxels,
                                const prad_map_column *columns, size_t count) {
    const filtered_plan *plan = job->plan;
    bool *wanted = NULL;
    PRAD_NEW(job->scratch, wanted, plan->responses.count);
    for (size_t index = 0; index < count; index++) {
        wanted[columns[index].feature / plan->bank->names.count] = true;
    }
    filtering work = {.job = job, .voxels = voxels, .columns = columns, .column_count = count};
    const char *reason = NULL;
    PRAD_TRY(run(&work, &voxels->box, wanted, &reason));
    return reason == NULL ? PRAD_OK
                          : PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                                      "%s: %s. Change the filter's settings, or leave it out",
                                      plan->responses.items[0], reason);
}

const prad_family prad_filtered_family = {
    .component = {.name = "filtered",
                  .help = "Other families on the responses of filters",
                  .settings = setting_table,
                  .size = sizeof(filtered_settings),
                  .check = check},
    .kind = {.family = "Filtered images"},
    .lay_out = lay_out,
    .compute_region = compute_region,
    .compute_maps = compute_maps,
};
