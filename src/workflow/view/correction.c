#include "workflow/view/correction.h"

#include "base/sort.h"
#include "image/resample.h"
#include "io/cell.h"
#include "workflow/plan/masks.h"

#include <string.h>

/* With no mask, the gland is taken to be a cube this wide in the middle of the image. */
static const double assumed_gland_mm = 50;

typedef struct source_rows {
    const prad_plan *plan;
    const prad_source *source;
} source_rows;

enum {
    DECIDING_CELLS = 9
};

static void list_deciding_cells(const source_rows *rows, size_t row, const char **cells) {
    const prad_cohort *cohort = rows->plan->cohort;
    *cells++ = prad_cell(cohort->patient, row);
    *cells++ = prad_cell(cohort->exam, row);
    *cells++ = prad_cell(cohort->scan, row);
    for (int image = 0; image < 2; image++) {
        const bool is_other = image == 1 && rows->plan->anatomy != NULL;
        const prad_source *source = is_other ? rows->plan->anatomy : rows->source;
        *cells++ = prad_cell(source->role->column, row);
        *cells++ = prad_plan_mask(rows->plan, source, PRAD_MASK_GLAND, row);
        *cells++ = prad_plan_mask(rows->plan, source, PRAD_MASK_ZONES, row);
    }
}

static int compare_rows(const void *shared, size_t first, size_t second) {
    const char *cells[2][DECIDING_CELLS];
    list_deciding_cells(shared, first, cells[0]);
    list_deciding_cells(shared, second, cells[1]);
    int order = 0;
    for (int cell = 0; cell < DECIDING_CELLS && order == 0; cell++) {
        order = strcmp(cells[0][cell], cells[1][cell]);
    }
    return order;
}

static prad_status share_among_rows(prad_arena *arena, const prad_plan *plan, prad_source *source) {
    const size_t count = plan->cohort->table.row_count;
    const source_rows rows = {plan, source};
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    prad_correction *latest = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, count, compare_rows, &rows, &order));
    PRAD_NEW(arena, source->corrections, count);
    for (size_t position = 0; position < count; position++) {
        if (position == 0 || compare_rows(&rows, order[position - 1], order[position]) != 0) {
            PRAD_NEW(arena, latest, 1);
        }
        source->corrections[order[position]] = latest;
    }
    return PRAD_OK;
}

static bool are_corrected_alike(const prad_source *first, const prad_source *second) {
    return first->role == second->role &&
           first->image->registration == second->image->registration &&
           first->own_masks[PRAD_MASK_GLAND] == second->own_masks[PRAD_MASK_GLAND] &&
           first->own_masks[PRAD_MASK_ZONES] == second->own_masks[PRAD_MASK_ZONES];
}

static prad_status give_corrections(prad_arena *arena, const prad_plan *plan, prad_source *source) {
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        const prad_source *other = &plan->sources[index];
        if (other->corrections != NULL && are_corrected_alike(other, source)) {
            source->corrections = other->corrections;
            return PRAD_OK;
        }
    }
    /* Room for a bias field is more than a row's features take, so it is not set aside idly. */
    const prad_bias_correction when = source->image->bias_correction;
    const bool may_correct =
        when == PRAD_CORRECT_ALWAYS ||
        (when == PRAD_CORRECT_ENDORECTAL && prad_cohort_column(plan->cohort, "endorectal") != NULL);
    return source->image->registration != PRAD_REGISTER_NONE || may_correct
               ? share_among_rows(arena, plan, source)
               : PRAD_OK;
}

static prad_status add_anatomy(prad_job *job, prad_plan *plan) {
    const prad_role *role = prad_cohort_role(plan->cohort, PRAD_ANATOMY_COLUMN);
    if (role == NULL) {
        return PRAD_TELL(job, NOTE,
                         "There is no " PRAD_ANATOMY_COLUMN " column to register images to, so "
                         "they stay where their headers put them");
    }
    PRAD_NEW(job->arena, plan->anatomy, 1);
    PRAD_NEW(job->arena, plan->anatomy->image, 1);
    plan->anatomy->role = role;
    /* That coil's field is strong enough to lead a registration astray. */
    *plan->anatomy->image = (prad_image_recipe){
        .name = role->name, .map = "", .bias_correction = PRAD_CORRECT_ENDORECTAL};
    return prad_source_find_masks(job, plan->cohort, &(prad_texts){0}, plan->anatomy);
}

prad_status prad_plan_add_corrections(prad_job *job, prad_plan *plan) {
    prad_source *end = plan->sources + plan->extraction.images.count;
    for (prad_source *source = plan->sources; source < end; source++) {
        if (strcmp(source->role->name, PRAD_ANATOMY_COLUMN) == 0) {
            source->image->registration = PRAD_REGISTER_NONE;
        }
        if (source->image->registration != PRAD_REGISTER_NONE && plan->anatomy == NULL) {
            PRAD_TRY(add_anatomy(job, plan));
        }
        /* A model must not register what its training did not. */
        if (plan->anatomy == NULL) {
            source->image->registration = PRAD_REGISTER_NONE;
        }
    }
    for (prad_source *source = plan->sources; source < end; source++) {
        PRAD_TRY(give_corrections(job->arena, plan, source));
    }
    return plan->anatomy != NULL ? give_corrections(job->arena, plan, plan->anatomy) : PRAD_OK;
}

static prad_status find_gland_box(prad_view *view, prad_box *box, prad_error *error) {
    prad_region gland;
    PRAD_TRY(prad_view_gland_on(view, &view->stored, &gland, error));
    *box = gland.count > 0 ? gland.box : prad_grid_middle(&view->stored, assumed_gland_mm);
    return PRAD_OK;
}

static prad_status read_endorectal(const prad_view *view, bool *is_endorectal, prad_error *error) {
    static const char *const yes[] = {"1", "1.0", "yes", "y", "true", "x", NULL};
    static const char *const no[] = {"", "0", "0.0", "no", "n", "false", NULL};
    const char *cell =
        prad_cell_if_given(prad_cohort_column(view->exam->plan->cohort, "endorectal"), view->row);
    *is_endorectal = prad_cell_is_any_of(cell, yes);
    return *is_endorectal || prad_cell_is_any_of(cell, no)
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "endorectal is '%s', which does not say whether that coil was used. "
                           "Write yes or no",
                           cell);
}

/* Leaves `*bias` as it is if the row is not to be corrected. */
static prad_status find_bias(prad_view *view, const prad_bias_field **bias, prad_error *error) {
    const prad_bias_correction when = view->source->image->bias_correction;
    bool corrects = when == PRAD_CORRECT_ALWAYS;
    PRAD_TRY(when == PRAD_CORRECT_ENDORECTAL ? read_endorectal(view, &corrects, error) : PRAD_OK);
    if (!corrects) {
        return PRAD_OK;
    }
    prad_correction *correction = view->source->corrections[view->row];
    if (!correction->has_bias) {
        const prad_exam_file *file = view->file;
        prad_box gland;
        PRAD_TRY(find_gland_box(view, &gland, error));
        PRAD_TRY(prad_blame(file->path,
                            prad_bias_estimate(&file->volume, &gland, &correction->bias, error),
                            error));
        correction->has_bias = true;
    }
    *bias = &correction->bias;
    return PRAD_OK;
}

static prad_status find_alignment(const prad_view *view, prad_alignment *alignment,
                                  prad_error *error) {
    const prad_source *anatomy = view->exam->plan->anatomy;
    if (*prad_cell_if_given(anatomy->role->column, view->row) == '\0') {
        *alignment = (prad_alignment){PRAD_IDENTITY, .rejection = "the row has no T2w image"};
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_view target;
    PRAD_TRY(prad_view_open_image(&scratch, view->exam, anatomy, view->row, &target, error));
    prad_image_pair pair = {.fixed = &target.file->volume,
                            .moving = &view->file->volume,
                            .has_contrast = strcmp(view->source->role->name, "dce") == 0};
    PRAD_TRY(find_gland_box(&target, &pair.gland, error));
    PRAD_TRY(find_bias(&target, &pair.bias, error));
    return prad_register(&pair, view->source->image->registration, alignment);
}

prad_status prad_view_align(prad_view *view, prad_error *error) {
    if (view->source->image->registration == PRAD_REGISTER_NONE) {
        return PRAD_OK;
    }
    prad_correction *correction = view->source->corrections[view->row];
    const prad_alignment *alignment = &correction->alignment;
    if (!correction->is_aligned) {
        PRAD_TRY(find_alignment(view, &correction->alignment, error));
        correction->is_aligned = true;
    }
    if (alignment->rejection == NULL) {
        view->to_anatomy = prad_affine_invert(&alignment->transform);
        view->stored = prad_grid_moved(&view->stored, &view->to_anatomy);
        return PRAD_OK;
    }
    return !prad_source_leads_column(view->exam->plan, view->source)
               ? PRAD_OK
               : PRAD_NOTE(view->arena, &view->notes,
                           "its registration to T2w was rejected, as %s. The image stays where its "
                           "header puts it",
                           alignment->rejection);
}

prad_status prad_view_remove_bias(prad_view *view, prad_patch *patch, prad_error *error) {
    const prad_bias_field *bias = NULL;
    PRAD_TRY(find_bias(view, &bias, error));
    return bias != NULL ? prad_bias_remove(bias, patch) : PRAD_OK;
}
