#include "workflow/model/scope.h"

#include "io/clinical.h"
#include "workflow/plan/offers.h"
#include "workflow/study/sample.h"

static const prad_setting scope_table[] = {
    {PRAD_FIELD(prad_scope, group, TEXT), .fallback = ""},
    {PRAD_FIELD(prad_scope, zones, TEXTS), .fallback = ""},
    {PRAD_FIELD(prad_scope, grade_set, TEXT), .fallback = ""},
    {PRAD_FIELD(prad_scope, grades, INTEGERS), .fallback = "", .maximum = PRAD_HIGHEST_GRADE},
    {0},
};

const prad_component prad_scope_settings = {
    .name = "task", .settings = scope_table, .size = sizeof(prad_scope)};

const char *prad_scope_name(prad_arena *arena, const prad_scope *scope) {
    return prad_arena_format(arena, "%s%s%s", scope->group,
                             *scope->group != '\0' && *scope->grade_set != '\0' ? ": " : "",
                             scope->grade_set);
}

bool prad_zones_may_occur(const prad_cohort *cohort, const prad_texts *zones) {
    const prad_column *column = prad_cohort_column(cohort, "zone");
    const prad_column *mask = prad_cohort_column(cohort, "zones_mask");
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *cell = prad_cell_if_given(column, row);
        const bool is_open = *cell == '\0' && *prad_cell_if_given(mask, row) != '\0';
        if (is_open || prad_zones_hold(zones, cell)) {
            return true;
        }
    }
    return false;
}

bool prad_task_has_grade_sets(const prad_task_recipe *task) {
    return task->grade_sets.count > 0 && *task->label == '\0' && task->positive.count == 0;
}

static const prad_texts *images_of(const prad_recipe *recipe, const prad_group_recipe *group) {
    return group->images.count > 0 ? &group->images : &recipe->default_images;
}

bool prad_cohort_gives_all(const prad_cohort *cohort, const prad_recipe *recipe,
                           const prad_texts *images) {
    bool gives = true;
    for (size_t index = 0; index < images->count; index++) {
        gives &= prad_cohort_gives_image(cohort, &recipe->extraction, images->items[index]);
    }
    return gives;
}

prad_status prad_images_for_groups(prad_job *job, const prad_recipe *recipe,
                                   const prad_cohort *cohort, prad_texts *images) {
    const size_t count = recipe->images.count > 0 ? 0 : recipe->task.groups.count;
    const prad_group_recipe *groups = recipe->task.groups.items;
    *images = (prad_texts){0};
    for (size_t index = 0; index < count; index++) {
        if (prad_zones_may_occur(cohort, &groups[index].zones)) {
            PRAD_TRY(prad_texts_add_new(job->arena, images, images_of(recipe, &groups[index])));
        }
    }
    for (size_t index = 0; index < count && images->count == 0; index++) {
        if (prad_cohort_gives_all(cohort, recipe, images_of(recipe, &groups[index]))) {
            *images = *images_of(recipe, &groups[index]);
        }
    }
    const prad_texts listed = images->count > 0 ? *images : *prad_recipe_images(recipe);
    *images = listed;
    return prad_texts_has(&listed, PRAD_OTHER_IMAGE)
               ? prad_images_on_offer(job, cohort, &recipe->extraction, &listed, images)
               : PRAD_OK;
}

prad_status prad_source_serves(prad_arena *arena, const prad_texts *zones, prad_source *source) {
    for (size_t index = 0; index < zones->count; index++) {
        const char *known = prad_zone_parse(zones->items[index]);
        const char *zone = known != NULL ? known : zones->items[index];
        PRAD_TRY(prad_texts_add_new(arena, &source->needed_zones, &(prad_texts){1, &zone}));
    }
    return PRAD_OK;
}

prad_status prad_plan_follow_groups(prad_arena *arena, const prad_recipe *recipe, prad_plan *plan) {
    for (size_t index = 0; recipe->images.count == 0 && index < recipe->task.groups.count;
         index++) {
        const prad_group_recipe *group = &recipe->task.groups.items[index];
        const prad_texts *images = images_of(recipe, group);
        const bool has_rows = prad_zones_may_occur(plan->cohort, &group->zones);
        for (size_t image = 0; has_rows && image < plan->extraction.images.count; image++) {
            if (prad_texts_has(images, plan->sources[image].image->name)) {
                PRAD_TRY(prad_source_serves(arena, &group->zones, &plan->sources[image]));
            }
        }
    }
    return PRAD_OK;
}

static prad_status add_group(prad_job *job, const prad_task_recipe *task, prad_scope scope,
                             prad_scopes *scopes) {
    const bool has_sets = prad_task_has_grade_sets(task);
    for (size_t index = 0; index < (has_sets ? task->grade_sets.count : 1); index++) {
        scope.grade_set = has_sets ? task->grade_sets.items[index].name : "";
        scope.grades = has_sets ? task->grade_sets.items[index].grades : (prad_integers){0};
        PRAD_GROW(job->arena, scopes->items, scopes->count);
        scopes->items[scopes->count++] = scope;
    }
    return PRAD_OK;
}

static bool has_rows_in(const prad_feature_table *table, const prad_texts *zones) {
    bool found = false;
    for (size_t row = 0; row < table->cohort->table.row_count && !found; row++) {
        found = prad_zones_hold(zones, table->zones[row]);
    }
    return found;
}

/* The images of the first group that has any among the features; NULL if none has. */
static prad_status first_group_images(const prad_recipe *recipe, const prad_feature_table *table,
                                      const prad_texts **images) {
    PRAD_SCRATCH(scratch);
    *images = NULL;
    for (size_t index = 0;
         recipe->images.count == 0 && index < recipe->task.groups.count && *images == NULL;
         index++) {
        const prad_texts *own = images_of(recipe, &recipe->task.groups.items[index]);
        prad_selection selection;
        PRAD_TRY(prad_select_features(&scratch, table, own, NULL, &selection));
        *images = own->count > 0 && selection.count > 0 ? own : NULL;
    }
    return PRAD_OK;
}

prad_status prad_scopes_find(prad_job *job, const prad_recipe *recipe,
                             const prad_feature_table *table, const prad_texts *images,
                             prad_scopes *scopes) {
    const prad_task_recipe *task = &recipe->task;
    const prad_texts *first = NULL;
    *scopes = (prad_scopes){0};
    PRAD_TRY(first_group_images(recipe, table, &first));
    for (size_t index = 0; index < task->groups.count; index++) {
        const prad_group_recipe *group = &task->groups.items[index];
        const prad_scope scope = {.group = group->name,
                                  .zones = group->zones,
                                  .images = first != NULL ? *images_of(recipe, group) : *images};
        if (has_rows_in(table, &group->zones)) {
            PRAD_TRY(add_group(job, task, scope, scopes));
        }
    }
    if (scopes->count > 0) {
        return PRAD_OK;
    }
    if (task->groups.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "No row has a zone that the recipe's groups list, so all form one "
                           "group, with the features of %s",
                           first != NULL       ? prad_texts_join(job->arena, first, SIZE_MAX)
                           : images->count > 0 ? prad_texts_join(job->arena, images, SIZE_MAX)
                                               : "the whole table"));
    }
    return add_group(job, task,
                     (prad_scope){.group = "", .images = first != NULL ? *first : *images}, scopes);
}

prad_status prad_scope_read_labels(prad_job *job, const prad_task_recipe *task,
                                   const prad_scope *scope, const prad_cohort *cohort,
                                   prad_classes *classes) {
    prad_task_recipe own = *task;
    own.positive_grades = scope->grades.count > 0 ? scope->grades : task->positive_grades;
    return prad_classes_find(job, cohort, &own, classes);
}

prad_status prad_scopes_check_labels(prad_job *job, const prad_task_recipe *task,
                                     const prad_cohort *cohort) {
    prad_scopes scopes = {0};
    prad_status both = PRAD_ERROR_INPUT;
    PRAD_TRY(add_group(job, task, (prad_scope){0}, &scopes));
    for (size_t index = 0; index < scopes.count; index++) {
        prad_classes classes;
        PRAD_TRY(prad_scope_read_labels(job, task, &scopes.items[index], cohort, &classes));
        both = both == PRAD_OK ? both : prad_classes_require_both(job, cohort, &classes);
    }
    return both;
}

prad_status prad_scope_classes(prad_job *job, const prad_task_recipe *task, const prad_scope *scope,
                               const prad_feature_table *table, prad_classes *classes) {
    PRAD_TRY(prad_scope_read_labels(job, task, scope, table->cohort, classes));
    for (size_t row = 0; row < table->cohort->table.row_count; row++) {
        prad_class *class = &classes->of_row[row];
        if (prad_class_takes_part(*class) && !prad_zones_hold(&scope->zones, table->zones[row])) {
            classes->counts[*class]--;
            *class = PRAD_CLASS_ELSEWHERE;
            classes->counts[*class]++;
        }
    }
    return PRAD_OK;
}
