#include "workflow/inspection/inspection.h"

#include "base/digest.h"
#include "num/order.h"
#include "report/check_page.h"
#include "workflow/exam/loop.h"
#include "workflow/table/lesion_features.h"
#include "workflow/view/exam_view.h"

#include <math.h>

/* Wider than the report's pictures, since a misplaced outline shows against the anatomy around it.
 */
static const double overlay_side_mm = 90;

typedef struct row_work {
    const prad_inspection *inspection;
    const prad_row_visit *visit;
    prad_inspected_row *found;
    prad_arena *arena;
    prad_example drawn;
} row_work;

/* From the values of the middle slice, so that a copy in another format is found too. */
static prad_status digest_image(const prad_volume *volume, uint64_t *digest) {
    PRAD_SCRATCH(scratch);
    const int *size = volume->grid.size;
    const prad_box middle = {.start = {0, 0, size[2] / 2}, .size = {size[0], size[1], 1}};
    const size_t count = prad_box_count(&middle);
    prad_patch patch;
    PRAD_TRY(prad_volume_patch(&scratch, volume, 0, &middle, &patch));
    size_t changes = 0;
    for (size_t index = 1; index < count; index++) {
        changes += patch.values[index] != patch.values[index - 1];
    }
    /* Different patients can both have a slice that is almost blank. */
    *digest = 10 * changes > count ? prad_digest(patch.values, count * sizeof *patch.values) : 0;
    return PRAD_OK;
}

/* Scanners write b-values a little apart from the protocol's, by direction. */
static double nominal_b_value(double b_value) {
    return b_value < 200 ? 10 * round(b_value / 10) : 50 * round(b_value / 50);
}

static prad_status look_at_scanner(const row_work *work, const prad_volume *volume) {
    prad_inspected_row *found = work->found;
    const size_t count = found->b_values == NULL && volume->frames > 1 ? volume->b_values.count : 0;
    found->scanner = found->scanner != 0 ? found->scanner : volume->scanner;
    double *sorted = NULL;
    PRAD_NEW(work->arena, sorted, count);
    for (size_t index = 0; index < count; index++) {
        sorted[index] = nominal_b_value(volume->b_values.items[index]);
    }
    prad_sort(sorted, count);
    prad_text text = {.arena = work->visit->kept};
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || sorted[index] != sorted[index - 1]) {
            prad_text_add_format(&text, "%s%g", index > 0 ? ", " : "", sorted[index]);
            found->b_values = text.bytes;
        }
    }
    return prad_arena_status(text.arena);
}

static prad_status look_at_lesion(const row_work *work, prad_view *view) {
    prad_inspected_row *found = work->found;
    /* One voxel is enough to find b-values that cannot be fitted, or a unit that is unclear. */
    const prad_box box = view->lesion.count > 0 ? view->lesion.box : (prad_box){.size = {1, 1, 1}};
    prad_patch patch;
    prad_numbers values;
    const prad_texts earlier_notes = view->notes;
    PRAD_TRY(prad_view_patch(view, work->visit->runtime, &box, &patch, work->visit->error));
    view->notes = view->lesion.count > 0 ? view->notes : earlier_notes;
    PRAD_TRY(prad_lesion_note_voxels(view, &patch));
    PRAD_TRY(prad_region_values(view->arena, &view->lesion, &patch, &values));
    if (found->lesion_digest == 0 && values.count > 1) {
        found->lesion_digest = prad_digest(values.items, values.count * sizeof *values.items);
    }
    if (prad_source_is_adc(view->source) && isnan(found->median_adc)) {
        found->median_adc = prad_quantile(values.items, values.count, 0.5) *
                            (view->adc_unit > 0 ? view->adc_unit : 1);
    }
    return prad_image_settings_measure(
        view, work->visit->runtime, &values,
        &found->measures[view->source - work->inspection->plan->sources], work->visit->error);
}

static prad_status look_at_anatomy(const row_work *work, prad_view *view) {
    prad_region gland;
    const char *zone = NULL;
    prad_texts *problems = &work->found->problems;
    PRAD_TRY(prad_visit_keep_problem(work->visit, prad_view_gland(view, &gland, work->visit->error),
                                     problems));
    return prad_visit_keep_problem(work->visit, prad_view_zone(view, &zone, work->visit->error),
                                   problems);
}

/* With no image to place them on, masks can still be unreadable. */
static prad_status read_masks_alone(const row_work *work, const prad_source *source) {
    const prad_row_visit *visit = work->visit;
    for (prad_mask_kind kind = 0; kind < PRAD_MASK_KINDS; kind++) {
        const char *cell = prad_plan_mask(visit->exam->plan, source, kind, visit->row);
        prad_exam_file *file = NULL;
        if (*cell != '\0') {
            PRAD_TRY(prad_visit_keep_problem(
                visit, prad_exam_open(visit->exam, cell, PRAD_COLUMN_MASK, &file, visit->error),
                &work->found->problems));
        }
    }
    return PRAD_OK;
}

static prad_status draw(row_work *work, prad_view *view) {
    PRAD_GROW(work->arena, work->drawn.pictures.items, work->drawn.pictures.count);
    prad_picture *picture = &work->drawn.pictures.items[work->drawn.pictures.count];
    PRAD_TRY(prad_view_picture(work->arena, view, work->visit->runtime, overlay_side_mm,
                               PRAD_NO_FEATURE, picture, work->visit->error));
    work->drawn.pictures.count++;
    return PRAD_OK;
}

static prad_status inspect_image(row_work *work, size_t image) {
    const prad_inspection *inspection = work->inspection;
    const prad_row_visit *visit = work->visit;
    const prad_source *source = &inspection->plan->sources[image];
    prad_inspected_row *found = work->found;
    if (inspection->is_lenient && *prad_cell_if_given(source->role->column, visit->row) == '\0') {
        return PRAD_NOTE(visit->kept, &found->notes, "column '%s' names no file",
                         source->role->column->name);
    }
    PRAD_SCRATCH(scratch);
    prad_view view;
    const prad_status opened =
        prad_view_open(&scratch, visit->exam, source, visit->row, &view, visit->error);
    PRAD_TRY(prad_visit_keep_problem(visit, opened, &found->problems));
    if (!prad_view_has_image(&view)) {
        return inspection->checks_all_masks ? read_masks_alone(work, source) : PRAD_OK;
    }
    PRAD_TRY(digest_image(&view.file->volume, &found->image_digests[image]));
    PRAD_TRY(look_at_scanner(work, &view.file->volume));
    if (inspection->checks_all_masks) {
        PRAD_TRY(look_at_anatomy(work, &view));
    }
    PRAD_TRY(opened == PRAD_OK ? look_at_lesion(work, &view) : PRAD_OK);
    PRAD_TRY(prad_visit_keep_notes(visit, &view, &found->notes));
    return inspection->draws && opened == PRAD_OK ? draw(work, &view) : PRAD_OK;
}

/* An image that the lesion can do without gives no problem, and then no measure either. */
static prad_status try_image(row_work *work, size_t image) {
    const prad_row_visit *visit = work->visit;
    prad_inspected_row *found = work->found;
    const prad_texts earlier = found->problems;
    PRAD_TRY(prad_visit_keep_problem(visit, inspect_image(work, image), &found->problems));
    bool is_needed = true;
    if (found->problems.count > earlier.count) {
        PRAD_TRY(prad_row_needs_image(visit->exam, &work->inspection->plan->sources[image],
                                      visit->row, &is_needed));
    }
    if (!is_needed) {
        found->problems = earlier;
        found->measures[image].file = NULL;
        found->is_excused |=
            *prad_cell_if_given(work->inspection->plan->sources[image].role->column, visit->row) !=
            '\0';
    }
    return PRAD_OK;
}

static prad_status look_at_gland(row_work *work, prad_view *view, const prad_region *gland) {
    const prad_row_visit *visit = work->visit;
    const ptrdiff_t image = view->source - work->inspection->plan->sources;
    prad_patch patch;
    prad_numbers values;
    PRAD_TRY(digest_image(&view->file->volume, &work->found->image_digests[image]));
    PRAD_TRY(look_at_scanner(work, &view->file->volume));
    PRAD_TRY(prad_view_patch(view, visit->runtime, &gland->box, &patch, visit->error));
    PRAD_TRY(prad_region_values(view->arena, gland, &patch, &values));
    if (2 * values.count < gland->count) {
        return PRAD_FAIL(visit->error, PRAD_ERROR_INPUT,
                         "%s: it covers only %zu of the gland's %zu voxels. Check that the files "
                         "are of the same exam",
                         view->file->path, values.count, gland->count);
    }
    if (values.count < gland->count && prad_source_leads_column(view->exam->plan, view->source)) {
        PRAD_TRY(
            PRAD_NOTE(view->arena, &view->notes,
                      "%zu of the gland's %zu voxels lie beyond the image or are missing in it",
                      gland->count - values.count, gland->count));
    }
    PRAD_TRY(prad_image_settings_measure(view, visit->runtime, &values,
                                         &work->found->measures[image], visit->error));
    PRAD_TRY(prad_visit_keep_notes(visit, view, &work->found->notes));
    return work->inspection->draws ? draw(work, view) : PRAD_OK;
}

static prad_status inspect_exam(row_work *work) {
    const prad_row_visit *visit = work->visit;
    PRAD_SCRATCH(scratch);
    prad_exam_view whole;
    PRAD_TRY(prad_exam_view_open(&scratch, visit->exam, visit->row, &whole, visit->error));
    for (size_t image = 0; image < work->inspection->plan->extraction.images.count; image++) {
        PRAD_TRY(prad_visit_keep_problem(
            visit, look_at_gland(work, &whole.views[image], &whole.gland), &work->found->problems));
    }
    return PRAD_OK;
}

static prad_status compute_row(void *shared, const prad_row_visit *visit) {
    const prad_inspection *inspection = shared;
    const size_t images = inspection->plan->extraction.images.count;
    PRAD_SCRATCH(scratch);
    row_work work = {inspection, visit, &inspection->rows[visit->row], .arena = &scratch};
    prad_inspected_row *found = work.found;
    if (inspection->plan->is_of_voxels) {
        PRAD_TRY(prad_visit_keep_problem(visit, inspect_exam(&work), &found->problems));
    }
    for (size_t image = 0; image < images && !inspection->plan->is_of_voxels; image++) {
        PRAD_TRY(try_image(&work, image));
    }
    if (work.drawn.pictures.count > 0) {
        prad_text html = {.arena = &scratch};
        work.drawn.title = prad_cohort_row_name(&scratch, inspection->plan->cohort, visit->row);
        PRAD_TRY(prad_check_page_add_lesion(&html, &work.drawn));
        PRAD_ASSIGN_OR_RETURN(found->overlays,
                              prad_arena_copy_text(visit->kept, html.bytes, html.length));
    }
    return PRAD_OK;
}

static void transfer_measure(prad_record *record, const char *file, prad_image_measure *measure) {
    bool contributes = measure->file != NULL;
    PRAD_RECORD(record, contributes);
    measure->file = contributes ? file : NULL;
    PRAD_RECORD(record, measure->pixel_mm);
    PRAD_RECORD(record, measure->grey_low);
    PRAD_RECORD(record, measure->grey_high);
    PRAD_RECORD(record, measure->adc_unit);
    PRAD_RECORD(record, measure->landmarks);
}

/* The notes, the overlays and what is known of the scanner serve `check`, which has no cache. */
static prad_status transfer_row(void *shared, const prad_row_visit *visit, prad_record *record) {
    const prad_inspection *inspection = shared;
    const prad_plan *plan = inspection->plan;
    prad_inspected_row *found = &inspection->rows[visit->row];
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        const prad_source *source = &plan->sources[image];
        transfer_measure(record, prad_cell(source->role->column, visit->row),
                         &found->measures[image]);
        PRAD_RECORD(record, found->image_digests[image]);
        prad_record_correction(record, source, visit->row);
    }
    PRAD_RECORD(record, found->lesion_digest);
    PRAD_RECORD(record, found->median_adc);
    record->is_provisional |= found->is_excused;
    return prad_record_problems(record, &found->problems);
}

static prad_status inspect_row(void *shared, const prad_row_visit *visit) {
    const prad_inspection *inspection = shared;
    const size_t images = inspection->plan->extraction.images.count;
    prad_inspected_row *found = &inspection->rows[visit->row];
    found->median_adc = NAN;
    PRAD_NEW(visit->kept, found->measures, images);
    PRAD_NEW(visit->kept, found->image_digests, images);
    return prad_memo_visit(&inspection->memo, shared, visit);
}

prad_status prad_inspect(prad_job *job, prad_inspection *inspection) {
    PRAD_NEW(job->arena, inspection->rows, inspection->plan->cohort->table.row_count);
    static const prad_memo_kind kind = {"inspection", compute_row, transfer_row,
                                        .is_needed_by_all = true};
    PRAD_TRY(prad_memo_start(job, &kind, inspection->plan, NULL, NULL, &inspection->memo));
    PRAD_TRY(prad_for_each_row(job, inspection->plan, "Checking exams", inspect_row, inspection));
    return prad_memo_tell(job, &inspection->memo, "measurements");
}
