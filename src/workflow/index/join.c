/* Making the rows, and joining the sheet's to them where only one pairing is possible. */
#include "workflow/index/stages.h"

#include "base/file.h"
#include "base/number.h"
#include "image/outline.h"

#include <math.h>
#include <string.h>

/* The sheet's rows for one exam. */
typedef struct claims {
    size_t count;
    size_t *rows;
    size_t *lesions; /* Of each row, as a position in the exam; SIZE_MAX for none. */
} claims;

typedef struct joining {
    prad_draft *draft;
    const prad_cohort *sheet;
    prad_name_index patients;
    size_t *ranks; /* Of each row, in the order of `patients`. */
    bool *is_joined;
    prad_texts copied; /* Patients whose one row went to several. */
    prad_texts without_lesion;
    prad_texts left_out;
} joining;

static bool read_point(const prad_cohort *sheet, size_t row, double point[3]) {
    const char *axes[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++) {
        const prad_column *column = prad_cohort_column(sheet, axes[axis]);
        point[axis] = column != NULL ? column->numbers[row] : NAN;
    }
    return isfinite(point[0] + point[1] + point[2]);
}

bool prad_index_has_point(const prad_cohort *sheet, size_t row) {
    double point[3];
    return row != SIZE_MAX && read_point(sheet, row, point);
}

static prad_status add_row(prad_draft *draft, const prad_index_exam *exam,
                           const prad_index_lesion *lesion, size_t sheet_row) {
    PRAD_GROW(draft->job->arena, draft->rows, draft->row_count);
    draft->rows[draft->row_count++] = (prad_index_row){exam, lesion, sheet_row};
    return PRAD_OK;
}

static bool names_exam(const char *cell, const prad_index_exam *exam) {
    const char *session = "ses-";
    return strcmp(cell, exam->name) == 0 || strcmp(cell, exam->visit) == 0 ||
           (prad_starts_with(exam->name, session) &&
            strcmp(cell, exam->name + strlen(session)) == 0);
}

static prad_status find_claims(joining *join, const prad_index_exam *exam, claims *found) {
    const prad_cohort *sheet = join->sheet;
    prad_arena *arena = join->draft->job->arena;
    const size_t total = sheet->table.row_count;
    const size_t first = prad_name_index_find(&join->patients, exam->patient);
    if (first == total) {
        return PRAD_OK;
    }
    const size_t *rows = join->patients.order + join->ranks[first];
    const char *first_exam = prad_cell_if_given(sheet->exam, first);
    size_t count = 0;
    bool is_one_exam = true;
    for (; join->ranks[first] + count < total &&
           strcmp(prad_cell(sheet->patient, rows[count]), exam->patient) == 0;
         count++) {
        is_one_exam &= strcmp(prad_cell_if_given(sheet->exam, rows[count]), first_exam) == 0;
    }
    /* Lesion 1 of one exam need not be lesion 1 of the next, and a point lies in one exam only. */
    const bool is_on_patient = count == 1 && sheet->exam == NULL && sheet->lesion == NULL &&
                               sheet->mask_label == NULL && !prad_index_has_point(sheet, first);
    const bool is_unnamed = *first_exam == '\0' || strcmp(exam->name, exam->visit) != 0;
    const bool takes_all = is_on_patient || (exam->siblings == 1 && is_one_exam && is_unnamed);
    PRAD_NEW(arena, found->rows, count);
    PRAD_NEW(arena, found->lesions, count);
    for (size_t index = 0; index < count; index++) {
        const char *cell = prad_cell_if_given(sheet->exam, rows[index]);
        if (takes_all || (*cell != '\0' && names_exam(cell, exam))) {
            found->lesions[found->count] = SIZE_MAX;
            found->rows[found->count++] = rows[index];
        }
    }
    return PRAD_OK;
}

/* The file of the lesion in hand, which is opened once, and only if a point asks for it. */
typedef struct outlines {
    prad_arena *arena;
    const char *cell;
    prad_mask mask; /* Without segments if the file cannot be read. */
} outlines;

static void open_outlines(const prad_draft *draft, const char *cell, outlines *file) {
    if (file->cell == cell) {
        return;
    }
    prad_arena_free(file->arena);
    const char *path = prad_path_join(file->arena, draft->table_folder, cell);
    prad_texts notes = {0};
    prad_error unused;
    file->cell = cell;
    if (path == NULL ||
        prad_mask_open(file->arena, path, &file->mask, &notes, &unused) != PRAD_OK) {
        file->mask = (prad_mask){0};
    }
}

static bool holds_point(const prad_index_exam *exam, const prad_index_lesion *lesion,
                        const prad_mask *mask, const double *point) {
    PRAD_SCRATCH(scratch);
    const size_t position = (size_t)(lesion->segment - lesion->file->mask.segments);
    if (position >= mask->count || !prad_mask_has_grid(mask)) {
        /* Contours have no voxels yet. Extraction refuses a point that is far from its mask. */
        return exam->lesion_count == 1;
    }
    const prad_mask one = prad_mask_only(mask, position);
    prad_region region;
    prad_texts notes = {0};
    prad_error unused;
    return prad_mask_region(&scratch, &one, NULL, &region, &notes, &unused) == PRAD_OK &&
           prad_region_pick_piece(&scratch, point, &region, &notes, &unused) == PRAD_OK;
}

static bool fits(const joining *join, const prad_index_exam *exam, const prad_index_lesion *lesion,
                 size_t row, outlines *file) {
    const prad_cohort *sheet = join->sheet;
    const char *label = prad_cell_if_given(sheet->mask_label, row);
    double point[3];
    if (*label != '\0') {
        return strcmp(label, lesion->segment->name) == 0 ||
               sheet->mask_label->numbers[row] == lesion->segment->label;
    }
    if (read_point(sheet, row, point)) {
        open_outlines(join->draft, lesion->file->cell, file);
        return holds_point(exam, lesion, &file->mask, point);
    }
    const char *name = prad_cell_if_given(sheet->lesion, row);
    double number = NAN;
    return *name != '\0' &&
           (strcmp(name, lesion->name) == 0 || strcmp(name, lesion->segment->name) == 0 ||
            (prad_number_parse(lesion->name, strlen(lesion->name), &number) &&
             number == sheet->lesion->numbers[row]));
}

static bool is_placed_by_lesion(const prad_cohort *sheet, size_t row) {
    return *prad_cell_if_given(sheet->mask_label, row) == '\0' && !prad_index_has_point(sheet, row);
}

/* Gives each row the lesion that it alone fits. An exam's lesions are listed file by file. */
static prad_status find_fits(const joining *join, const prad_index_exam *exam, claims *own) {
    PRAD_SCRATCH(scratch);
    PRAD_SCRATCH(held);
    outlines file = {.arena = &held};
    size_t *matches = NULL;
    PRAD_NEW(&scratch, matches, own->count);
    for (size_t index = 0; index < exam->lesion_count; index++) {
        for (size_t claim = 0; claim < own->count; claim++) {
            if (fits(join, exam, &exam->lesions[index], own->rows[claim], &file)) {
                own->lesions[claim] = matches[claim]++ == 0 ? index : SIZE_MAX;
            }
        }
    }
    return PRAD_OK;
}

static void pair_up(const joining *join, const prad_index_exam *exam, claims *own) {
    bool all_fit = true;
    for (size_t claim = 0; claim < own->count; claim++) {
        all_fit &= own->lesions[claim] != SIZE_MAX;
    }
    for (size_t claim = 0; claim < own->count; claim++) {
        size_t *lesion = &own->lesions[claim];
        if (!is_placed_by_lesion(join->sheet, own->rows[claim])) {
            continue;
        }
        /* A value in a mask may be a grade, or 1 for all lesions. It is taken for a lesion's number
         * only if that accounts for every row. */
        if (*lesion != SIZE_MAX && !all_fit && !exam->lesions[*lesion].is_named) {
            *lesion = SIZE_MAX;
        }
        if (own->count == 1 && exam->lesion_count == 1 &&
            (!exam->lesions[0].is_named || *prad_cell(join->sheet->lesion, own->rows[0]) == '\0')) {
            *lesion = 0;
        }
    }
}

static prad_status add_joined(joining *join, const prad_index_exam *exam,
                              const prad_index_lesion *lesion, size_t row) {
    if (join->is_joined[row] && !prad_texts_has(&join->copied, exam->patient)) {
        PRAD_TRY(prad_texts_add(join->draft->job->arena, &join->copied, exam->patient));
    }
    join->is_joined[row] = true;
    return add_row(join->draft, exam, lesion, row);
}

static prad_status add_lesion_rows(joining *join, const prad_index_exam *exam, claims *own) {
    const prad_cohort *sheet = join->sheet;
    const bool is_on_exam = own->count == 1 && sheet->lesion == NULL && sheet->mask_label == NULL &&
                            !prad_index_has_point(sheet, own->rows[0]);
    for (size_t index = 0; index < exam->lesion_count; index++) {
        const size_t before = join->draft->row_count;
        for (size_t claim = 0; claim < own->count; claim++) {
            if (is_on_exam || own->lesions[claim] == index) {
                PRAD_TRY(add_joined(join, exam, &exam->lesions[index], own->rows[claim]));
            }
        }
        if (join->draft->row_count == before) {
            PRAD_TRY(add_row(join->draft, exam, &exam->lesions[index], SIZE_MAX));
        }
    }
    return PRAD_OK;
}

static prad_status add_exam(joining *join, const prad_index_exam *exam) {
    prad_draft *draft = join->draft;
    prad_arena *arena = draft->job->arena;
    claims own = {0};
    if (join->sheet != NULL) {
        PRAD_TRY(find_claims(join, exam, &own));
        PRAD_TRY(find_fits(join, exam, &own));
        pair_up(join, exam, &own);
    }
    PRAD_TRY(add_lesion_rows(join, exam, &own));
    bool has_region = exam->lesion_count > 0;
    for (size_t claim = 0; claim < own.count; claim++) {
        const size_t row = own.rows[claim];
        const bool has_point = prad_index_has_point(join->sheet, row);
        const bool is_disc = has_point && *prad_cell_if_given(join->sheet->mask_label, row) == '\0';
        if (exam->lesion_count == 0 || (own.lesions[claim] == SIZE_MAX && is_disc)) {
            PRAD_TRY(add_joined(join, exam, NULL, row));
            has_region |= has_point;
        }
    }
    if (has_region) {
        return PRAD_OK;
    }
    const char *title = prad_index_exam_title(arena, exam) + strlen("Patient ");
    if (join->sheet != NULL && own.count == 0 && exam->empty_mask != NULL) {
        return prad_texts_add(arena, &join->left_out, title);
    }
    PRAD_TRY(prad_texts_add(arena, &join->without_lesion, title));
    return own.count > 0 ? PRAD_OK : add_row(draft, exam, NULL, SIZE_MAX);
}

static prad_status tell_unpaired(const joining *join) {
    const prad_draft *draft = join->draft;
    prad_arena *arena = draft->job->arena;
    prad_texts lines = {0};
    bool *has_images = NULL; /* By the first row of a patient. */
    PRAD_NEW(arena, has_images, join->sheet->table.row_count + 1);
    for (size_t index = 0; index < draft->row_count; index++) {
        const prad_index_row *row = &draft->rows[index];
        const size_t first = prad_name_index_find(&join->patients, row->exam->patient);
        has_images[first] = true;
        if (row->sheet_row == SIZE_MAX && first < join->sheet->table.row_count) {
            PRAD_TRY(PRAD_NOTE(arena, &lines, "folders: patient %s, exam %s%s%s",
                               row->exam->patient, row->exam->name,
                               row->lesion != NULL ? ", mask_label " : "",
                               row->lesion != NULL ? row->lesion->mask_label : ""));
        }
    }
    for (size_t index = 0; index < draft->exam_count; index++) {
        has_images[prad_name_index_find(&join->patients, draft->exams[index].patient)] = true;
    }
    for (size_t row = 0; row < join->sheet->table.row_count; row++) {
        const char *patient = prad_cell(join->sheet->patient, row);
        if (!join->is_joined[row] && has_images[prad_name_index_find(&join->patients, patient)]) {
            PRAD_TRY(PRAD_NOTE(arena, &lines, "sheet: %s",
                               prad_cohort_row_name(arena, join->sheet, row)));
        }
    }
    return lines.count == 0
               ? PRAD_OK
               : PRAD_TELL(draft->job, NOTE,
                           "These are not joined, since nothing says which goes with which. Give "
                           "the sheet an exam or mask_label column, or fill in the table:\n  %s",
                           prad_index_lines(arena, &lines));
}

prad_status prad_index_join(prad_draft *draft) {
    prad_arena *arena = draft->job->arena;
    joining join = {.draft = draft, .sheet = draft->sheet, .patients = draft->listed};
    if (join.sheet != NULL) {
        const size_t rows = join.sheet->table.row_count;

        PRAD_NEW(arena, join.is_joined, rows);
        PRAD_NEW(arena, join.ranks, rows);
        for (size_t rank = 0; rank < rows; rank++) {
            join.ranks[join.patients.order[rank]] = rank;
        }
    }
    for (size_t index = 0; index < draft->exam_count; index++) {
        PRAD_TRY(draft->exams[index].has_candidates ? add_exam(&join, &draft->exams[index])
                                                    : PRAD_OK);
    }
    PRAD_TRY(prad_index_tell_list(draft,
                                  "No lesion is outlined, so these rows need a mask or a "
                                  "point before extraction",
                                  &join.without_lesion));
    PRAD_TRY(prad_index_tell_list(
        draft, "Left out, with an empty lesion mask and no row in the sheet", &join.left_out));
    PRAD_TRY(prad_index_tell_list(draft,
                                  "The sheet has one row for several lesions or exams, and "
                                  "each of them gets it",
                                  &join.copied));
    return join.sheet != NULL ? tell_unpaired(&join) : PRAD_OK;
}
