#include "workflow/plan/masks.h"

#include "io/mask_file.h"
#include "workflow/table/feature_columns.h"

#include <string.h>
#include <strings.h>

const char *const prad_mask_roles[PRAD_MASK_KINDS] = {"lesion_mask", "gland_mask", "zones_mask"};

/* A mask is the image's own under the image's name, or that of any column that can give it. */
prad_status prad_source_find_masks(prad_job *job, const prad_cohort *cohort,
                                   const prad_texts *columns, prad_source *source) {
    for (size_t index = 0; index <= columns->count; index++) {
        const char *prefix = index == 0 ? source->image->name : columns->items[index - 1];
        for (int kind = 0; kind < PRAD_MASK_KINDS; kind++) {
            const char *role = NULL;
            PRAD_ASSIGN_OR_RETURN(
                role, prad_arena_format(job->arena, "%s_%s", prefix, prad_mask_roles[kind]));
            if (source->own_masks[kind] == NULL) {
                source->own_masks[kind] = prad_cohort_column(cohort, role);
            }
        }
    }
    return PRAD_OK;
}

bool prad_role_holds_images(const prad_role *role) {
    return role != NULL && role->name != NULL &&
           (role->kind == PRAD_COLUMN_IMAGE || role->kind == PRAD_COLUMN_SERIES);
}

static bool is_own_mask_of_column(const prad_cohort *cohort, const char *mask) {
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (prad_role_holds_images(role) &&
            strncasecmp(mask, role->name, strlen(role->name)) == 0 &&
            prad_role_kind(mask + strlen(role->name) + 1) == PRAD_COLUMN_MASK) {
            return true;
        }
    }
    return false;
}

static bool is_mask_in_plan(const prad_plan *plan, const prad_column *column) {
    bool used = false;
    for (int kind = 0; kind < PRAD_MASK_KINDS; kind++) {
        used |= plan->masks[kind] == column;
        for (size_t index = 0; index < plan->extraction.images.count; index++) {
            used |= plan->sources[index].own_masks[kind] == column;
        }
    }
    return used;
}

/* Passing over a misnamed column of masks would measure other regions than the user drew. */
prad_status prad_plan_refuse_stray_masks(prad_job *job, const prad_plan *plan) {
    static const char *vague[] = {"mask", "masks",        "mask_path", "roi",
                                  "seg",  "segmentation", "outline"};
    const prad_cohort *cohort = plan->cohort;
    for (const prad_role *role = cohort->roles; role < cohort->roles + cohort->table.column_count;
         role++) {
        const bool is_stray =
            role->kind == PRAD_COLUMN_MASK
                ? role->name != NULL && !is_mask_in_plan(plan, role->column) &&
                      !is_own_mask_of_column(cohort, role->name)
                : role->kind == PRAD_COLUMN_OTHER && role->column->words > 0 &&
                      plan->masks[PRAD_MASK_LESION] == NULL && plan->point[0] != NULL &&
                      prad_name_matches(&(prad_texts){PRAD_COUNT_OF(vague), vague},
                                        role->column->name);
        if (is_stray) {
            return PRAD_FAIL(
                job->error, PRAD_ERROR_INPUT,
                "%s: column '%s' seems to hold masks, but no image would use them. Head it "
                "lesion_mask, or after an image's column as in t2w_lesion_mask, or remove it",
                cohort->table.path, role->column->name);
        }
    }
    return PRAD_OK;
}

/* The length of "adc" in adc_lesion_mask, or 0 if the role is no image's own mask of that kind. */
static size_t own_mask_prefix(const prad_role *role, prad_mask_kind kind) {
    const size_t ending = strlen(prad_mask_roles[kind]);
    const size_t length =
        role->kind == PRAD_COLUMN_MASK && role->name != NULL ? strlen(role->name) : 0;
    /* The first word tells the kinds apart, whatever stands for the underscore. */
    const size_t word = strcspn(prad_mask_roles[kind], "_");
    return length > ending + 1 &&
                   strncasecmp(role->name + length - ending, prad_mask_roles[kind], word) == 0
               ? length - ending - 1
               : 0;
}

static const prad_column *column_of_shapes(const prad_cohort *cohort, prad_mask_kind kind,
                                           size_t row) {
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (own_mask_prefix(role, kind) > 0 &&
            prad_mask_is_named_as_shapes(prad_cell(role->column, row))) {
            return role->column;
        }
    }
    return NULL;
}

bool prad_cohort_has_lesion_shapes(const prad_cohort *cohort) {
    bool found = false;
    for (size_t row = 0; row < cohort->table.row_count && !found; row++) {
        found = column_of_shapes(cohort, PRAD_MASK_LESION, row) != NULL;
    }
    return found;
}

static bool is_prefix(const char *name, const prad_role *mask, size_t length) {
    return strlen(name) == length && strncasecmp(name, mask->name, length) == 0;
}

const prad_role *prad_plan_mask_image(const prad_plan *plan, const prad_column *column,
                                      prad_mask_kind kind) {
    const prad_cohort *cohort = plan->cohort;
    const prad_role *mask = &cohort->roles[column - cohort->table.columns];
    const size_t length = own_mask_prefix(mask, kind);
    for (size_t index = 0; length > 0 && index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (prad_role_holds_images(role) && is_prefix(role->name, mask, length)) {
            return role;
        }
    }
    for (size_t index = 0; length > 0 && index < plan->extraction.images.count; index++) {
        if (is_prefix(plan->sources[index].image->name, mask, length)) {
            return plan->sources[index].role;
        }
    }
    return NULL;
}

const prad_column *prad_plan_mask_column(const prad_plan *plan, const prad_source *source,
                                         prad_mask_kind kind, size_t row) {
    if (*prad_cell_if_given(source->own_masks[kind], row) != '\0') {
        return source->own_masks[kind];
    }
    return *prad_cell_if_given(plan->masks[kind], row) != '\0'
               ? plan->masks[kind]
               : column_of_shapes(plan->cohort, kind, row);
}

const char *prad_plan_mask(const prad_plan *plan, const prad_source *source, prad_mask_kind kind,
                           size_t row) {
    return prad_cell(prad_plan_mask_column(plan, source, kind, row), row);
}

bool prad_plan_has_gland(const prad_plan *plan, const prad_source *source, size_t row) {
    return *prad_plan_mask(plan, source, PRAD_MASK_GLAND, row) != '\0' ||
           *prad_plan_mask(plan, source, PRAD_MASK_ZONES, row) != '\0';
}
