/* From a cohort's files to its features. */
#include "workflow/table/feature_table.h"

#include "base/name_index.h"
#include "num/present.h"
#include "workflow/exam/loop.h"
#include "workflow/inspection/inspection.h"
#include "workflow/table/lesion_features.h"

#include <math.h>

typedef struct image_work {
    const char **names; /* Of each feature of the bank, as the table has them. */
    bool *wanted;
    size_t wanted_count;
    double **columns; /* NULL for a feature that is not wanted. */
    prad_memo memo;
} image_work;

typedef struct batch {
    prad_plan *plan;
    prad_feature_table *table;
    const prad_name_index *wanted;
    image_work *images;
    prad_texts *problems; /* Of each row. */
} batch;

/* One image of one row. */
typedef struct image_step {
    const batch *work;
    const prad_source *source;
    bool finds_zone;
    bool is_extracted;
    prad_texts notes;
} image_step;

/* A feature's column holds each row's own value, and then each row's value in every copy. */
static size_t column_length(const prad_feature_table *table) {
    return (1 + table->copy_count) * table->cohort->table.row_count;
}

static prad_status measure(const batch *work, const prad_row_visit *visit, prad_view *view,
                           size_t copy) {
    const image_work *state = &work->images[view->source - work->plan->sources];
    const size_t count = prad_bank_names(view->source->bank)->count;
    double *values = NULL;
    PRAD_NEW(view->arena, values, count);
    PRAD_TRY(prad_lesion_features(view, visit->runtime, state->wanted, values, visit->error));
    for (size_t feature = 0; feature < count; feature++) {
        if (state->wanted[feature]) {
            state->columns[feature][copy * work->plan->cohort->table.row_count + visit->row] =
                values[feature];
        }
    }
    return PRAD_OK;
}

static prad_status measure_copies(const batch *work, const prad_row_visit *visit, prad_view *view) {
    if (work->table->copy_count == 0 || view->lesion.count == 0) {
        return PRAD_OK;
    }
    double noise = 0;
    PRAD_TRY(prad_view_measure_noise(view, visit->runtime, &noise, visit->error));
    for (size_t copy = 1; copy <= work->table->copy_count; copy++) {
        PRAD_SCRATCH(scratch);
        prad_view perturbed;
        PRAD_TRY(prad_view_perturb(&scratch, view, copy, noise, &perturbed));
        PRAD_TRY(measure(work, visit, &perturbed, copy));
    }
    return PRAD_OK;
}

static prad_status extract_image(image_step *step, const prad_row_visit *visit) {
    const batch *work = step->work;
    PRAD_SCRATCH(scratch);
    prad_view view;
    PRAD_TRY(prad_view_open(&scratch, visit->exam, step->source, visit->row, &view, visit->error));
    if (step->finds_zone) {
        PRAD_TRY(prad_view_zone(&view, &work->table->zones[visit->row], visit->error));
    }
    PRAD_TRY(measure(work, visit, &view, 0));
    PRAD_TRY(measure_copies(work, visit, &view));
    return prad_visit_keep_notes(visit, &view, &step->notes);
}

static prad_status compute_step(void *shared, const prad_row_visit *visit) {
    image_step *step = shared;
    const prad_status status = extract_image(step, visit);
    bool is_needed = true;
    if (status == PRAD_ERROR_INPUT) {
        PRAD_TRY(prad_row_needs_image(visit->exam, step->source, visit->row, &is_needed));
    }
    step->is_extracted = status == PRAD_OK;
    return prad_visit_keep_problem(visit, is_needed ? status : PRAD_OK,
                                   &step->work->problems[visit->row]);
}

static prad_status add_step_causes(void *shared, const prad_row_visit *visit, prad_record *record) {
    (void)visit;
    PRAD_RECORD_ADD(record, ((const image_step *)shared)->finds_zone);
    return PRAD_OK;
}

static prad_status transfer_step(void *shared, const prad_row_visit *visit, prad_record *record) {
    image_step *step = shared;
    const batch *work = step->work;
    const image_work *state = &work->images[step->source - work->plan->sources];
    const size_t rows = work->plan->cohort->table.row_count;
    const size_t features = prad_bank_names(step->source->bank)->count;
    for (size_t index = visit->row; index < column_length(work->table); index += rows) {
        for (size_t feature = 0; feature < features; feature++) {
            if (state->wanted[feature]) {
                PRAD_RECORD(record, state->columns[feature][index]);
            }
        }
    }
    if (step->finds_zone) {
        prad_record_text(record, &work->table->zones[visit->row]);
    }
    prad_record_correction(record, step->source, visit->row);
    PRAD_RECORD(record, step->is_extracted);
    record->is_provisional |= !step->is_extracted;
    PRAD_TRY(prad_record_texts(record, &step->notes));
    return prad_record_problems(record, &work->problems[visit->row]);
}

/* Each image has its own entry, so that it outlasts a change in another's learned settings. */
static prad_status extract_row(void *shared, const prad_row_visit *visit) {
    const batch *work = shared;
    const size_t row = visit->row;
    bool finds_zone = true;
    for (size_t image = 0;
         image < work->plan->extraction.images.count && work->problems[row].count == 0; image++) {
        image_step step = {work, &work->plan->sources[image],
                           .finds_zone = finds_zone && *work->table->zones[row] == '\0'};
        PRAD_TRY(prad_memo_visit(&work->images[image].memo, &step, visit));
        PRAD_TRY(prad_texts_add_new(visit->kept, &work->table->notes[row], &step.notes));
        finds_zone &= !step.is_extracted;
    }
    return PRAD_OK;
}

static prad_status tell_failures(prad_job *job, const batch *work) {
    return prad_tell_failed_rows(job, work->plan->cohort, work->problems, work->table->failures);
}

static prad_status note_shared_images(prad_job *job, const prad_inspection *inspection,
                                      prad_feature_table *table) {
    prad_texts copies = {0};
    PRAD_TRY(prad_inspection_find_copies(job, inspection, &copies, &table->linked_patients));
    if (copies.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Patients who share an image count as one in this run (%zu cases): %s. "
                           "Correct the table before you train on its features",
                           copies.count, copies.items[0]));
    }
    PRAD_TRY(prad_inspection_note_repeats(job, inspection));
    return prad_inspection_describe_adc(job, inspection, &table->adc_summary);
}

static prad_status inspect_first(prad_job *job, const batch *work, bool needs_cohort,
                                 bool *extracts) {
    prad_inspection *inspection = NULL;
    PRAD_NEW(job->arena, inspection, 1);
    inspection->plan = work->plan;
    work->table->inspection = inspection;
    PRAD_TRY(prad_inspect(job, inspection));
    for (size_t row = 0; row < work->plan->cohort->table.row_count; row++) {
        work->problems[row] = inspection->rows[row].problems;
    }
    PRAD_TRY(tell_failures(job, work));
    PRAD_TRY(prad_memo_allows_extraction(job, &inspection->memo, needs_cohort, extracts));
    if (!*extracts) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_shard_has_all_exams(&job->shard)
                 ? note_shared_images(job, inspection, work->table)
                 : PRAD_OK);
    *extracts = job->shard.stage != PRAD_SHARD_SETTLE;
    return prad_inspection_learn(job, inspection, NULL, work->plan);
}

static prad_status start_memo(prad_job *job, const batch *work, size_t image) {
    static const prad_memo_kind kind = {"features", compute_step, transfer_step,
                                        .add_causes = add_step_causes};
    const prad_source *source = &work->plan->sources[image];
    image_work *state = &work->images[image];
    PRAD_SCRATCH(scratch);
    prad_record causes = {.bytes.arena = &scratch};
    PRAD_RECORD_ADD(&causes, work->table->copy_count);
    prad_record_add(&causes, state->wanted,
                    prad_bank_names(source->bank)->count * sizeof *state->wanted);
    return prad_memo_start(job, &kind, work->plan, source, &causes, &state->memo);
}

static prad_status prepare_to_extract(prad_job *job, const batch *work, size_t image) {
    prad_source *source = &work->plan->sources[image];
    image_work *state = &work->images[image];
    PRAD_TRY(prad_source_make_bank(job, work->plan, source));
    const prad_texts *names = prad_bank_names(source->bank);
    PRAD_NEW(job->arena, state->names, names->count);
    PRAD_NEW(job->arena, state->wanted, names->count);
    PRAD_NEW(job->arena, state->columns, names->count);
    for (size_t feature = 0; feature < names->count; feature++) {
        const char *name = names->items[feature];
        if (!work->plan->unprefixed) {
            PRAD_ASSIGN_OR_RETURN(
                name, prad_arena_format(job->arena, "%s-%s", source->image->name, name));
        }
        state->names[feature] = name;
        state->wanted[feature] = work->wanted == NULL || prad_name_index_find(work->wanted, name) <
                                                             work->wanted->names.count;
        state->wanted_count += state->wanted[feature];
    }
    return start_memo(job, work, image);
}

/* The columns lie end to end, as a dataset's do, so that one may do without a copy of them. */
static prad_status lay_out_columns(prad_arena *arena, const batch *work) {
    const size_t images = work->plan->extraction.images.count;
    const size_t length = column_length(work->table);
    size_t cells = 0;
    for (size_t image = 0; image < images; image++) {
        cells += work->images[image].wanted_count * length;
    }
    double *next = NULL;
    PRAD_NEW_UNSET(arena, next, cells);
    prad_fill_missing(next, cells);
    for (size_t image = 0; image < images; image++) {
        const image_work *state = &work->images[image];
        const size_t features = prad_bank_names(work->plan->sources[image].bank)->count;
        for (size_t feature = 0; feature < features; feature++) {
            if (state->wanted[feature]) {
                state->columns[feature] = next;
                next += length;
            }
        }
    }
    return PRAD_OK;
}

static prad_status gather_image(prad_job *job, const batch *work, size_t image) {
    const prad_source *source = &work->plan->sources[image];
    const image_work *state = &work->images[image];
    prad_feature_table *table = work->table;
    const char *what = NULL;
    PRAD_ASSIGN_OR_RETURN(what, prad_arena_format(job->arena, "%s features", source->image->name));
    PRAD_TRY(prad_memo_tell(job, &state->memo, what));
    for (size_t feature = 0; feature < prad_bank_names(source->bank)->count; feature++) {
        double *column = state->columns[feature];
        if (column == NULL) {
            continue;
        }
        for (size_t index = 0; index < column_length(table); index++) {
            const size_t row = index % table->cohort->table.row_count;
            column[index] = table->failures[row] == NULL ? column[index] : NAN;
        }
        PRAD_TRY(prad_feature_table_add(job->arena, table, state->names[feature], column));
    }
    return prad_texts_add(job->arena, &table->fingerprints,
                          prad_image_fingerprint(job->arena, table->extraction, source->image));
}

prad_status prad_feature_table_extract(prad_job *job, prad_plan *plan, const prad_texts *wanted,
                                       prad_feature_table *table) {
    const size_t images = plan->extraction.images.count;
    PRAD_TRY(prad_feature_table_start(job, plan->cohort, table));
    table->plan = plan;
    table->copy_count = wanted == NULL ? (size_t)plan->extraction.perturbation.copies : 0;
    table->extraction = &plan->extraction;
    prad_name_index index;
    batch work = {.plan = plan, .table = table};
    if (wanted != NULL) {
        PRAD_TRY(prad_name_index_create(job->arena, wanted, &index));
        work.wanted = &index;
    }
    PRAD_NEW(job->arena, work.images, images);
    PRAD_NEW(job->arena, work.problems, plan->cohort->table.row_count);
    bool needs_cohort = false;
    for (size_t image = 0; image < images; image++) {
        const prad_source *source = &plan->sources[image];
        needs_cohort |= prad_image_is_open(&plan->extraction, source->image) ||
                        (source->image->stored_values && prad_source_is_adc(source));
    }
    bool extracts = true;
    if (needs_cohort || plan->is_for_training) {
        PRAD_TRY(inspect_first(job, &work, needs_cohort, &extracts));
    }
    if (!extracts) {
        return PRAD_OK;
    }
    for (size_t image = 0; image < images; image++) {
        PRAD_TRY(prepare_to_extract(job, &work, image));
    }
    PRAD_TRY(lay_out_columns(job->arena, &work));
    PRAD_TRY(prad_for_each_row(job, plan, "Extracting features", extract_row, &work));
    PRAD_TRY(tell_failures(job, &work));
    for (size_t image = 0; image < images; image++) {
        PRAD_TRY(gather_image(job, &work, image));
    }
    return PRAD_OK;
}
