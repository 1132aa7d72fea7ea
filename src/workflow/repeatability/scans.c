/* Pairing the scans of each lesion by their names. */
#include "workflow/repeatability/rows.h"

#include "base/sort.h"
#include "learn/repeats.h"
#include "workflow/cohort/outcome.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    ROWS_NAMED = 4
};

typedef struct scan_list {
    const prad_cohort *cohort;
    const size_t *rows;
    size_t count;
} scan_list;

static const char *name_at(const scan_list *list, size_t position) {
    return prad_cell_if_given(list->cohort->scan, list->rows[position]);
}

/* With the year first, the order of the texts is that of the days. */
static bool are_dates(const scan_list *list) {
    bool dates = true;
    for (size_t position = 0; position < list->count && dates; position++) {
        const char *name = name_at(list, position);
        dates = (fnmatch("[12][0-9][0-9][0-9][-/.][01][0-9][-/.][0-3][0-9]*", name, 0) == 0 ||
                 fnmatch("[12][0-9][0-9][0-9][01][0-9][0-3][0-9]*", name, 0) == 0) &&
                strspn(name, "0123456789") == strspn(name_at(list, 0), "0123456789");
    }
    return dates;
}

static bool comes_later(const char *name) {
    return fnmatch("@(re?(-)@(test|scan)|repeat|second|post)*", name,
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Numbers come first and by value, so that 1 and 1.0 are one scan. Case does not matter. */
static int compare_names(const void *shared, size_t first, size_t second) {
    const scan_list *list = shared;
    const double one = list->cohort->scan->numbers[list->rows[first]];
    const double other = list->cohort->scan->numbers[list->rows[second]];
    if (!isnan(one) || !isnan(other)) {
        return isnan(one) || isnan(other) ? !isnan(other) - !isnan(one) : PRAD_COMPARE(one, other);
    }
    const char *names[] = {name_at(list, first), name_at(list, second)};
    const int order = strcasecmp(names[0], names[1]);
    if (order == 0) {
        return 0;
    }
    const int lateness = comes_later(names[0]) - comes_later(names[1]);
    const size_t lengths[] = {strlen(names[0]), strlen(names[1])};
    return lateness != 0              ? lateness
           : lengths[0] != lengths[1] ? (lengths[0] > lengths[1] ? 1 : -1)
                                      : order;
}

static bool name_one_lesion(const scan_list *list, size_t first, size_t second) {
    const prad_cohort *cohort = list->cohort;
    const prad_column *keys[] = {cohort->patient, cohort->exam, cohort->lesion};
    bool agree = cohort->patient != NULL;
    for (size_t key = 0; key < PRAD_COUNT_OF(keys); key++) {
        agree &= strcmp(prad_cell(keys[key], list->rows[first]),
                        prad_cell(keys[key], list->rows[second])) == 0;
    }
    return agree;
}

static size_t lesion_end(const scan_list *list, size_t start) {
    size_t end = start + 1;
    while (end < list->count && name_one_lesion(list, start, end)) {
        end++;
    }
    return end;
}

static prad_status number_scans(const scan_list *list, size_t *scan, size_t *scans) {
    *scans = 0;
    if (are_dates(list)) {
        for (size_t position = 0; position < list->count; position++) {
            const bool follows = position > 0 && name_one_lesion(list, position - 1, position);
            scan[position] = follows ? scan[position - 1] + (strcmp(name_at(list, position - 1),
                                                                    name_at(list, position)) != 0)
                                     : 0;
            *scans += scan[position] == *scans;
        }
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, list->count, compare_names, list, &order));
    for (size_t rank = 0; rank < list->count; rank++) {
        *scans += rank == 0 || compare_names(list, order[rank - 1], order[rank]) != 0;
        scan[order[rank]] = *scans - 1;
    }
    return PRAD_OK;
}

/* Where a scan's name repeats, nothing says which rows show the same lesion, so none do. `twins`
 * gets the first two such positions, and is otherwise left alone. */
static prad_status number_rows(prad_arena *arena, const scan_list *list, prad_dataset *labels,
                               size_t twins[2]) {
    size_t *scan = NULL;
    size_t *lesion = NULL;
    size_t *seen_before = NULL; /* By scan: 1 more than its latest position. */
    PRAD_NEW(arena, scan, list->count);
    PRAD_NEW(arena, lesion, list->count);
    PRAD_NEW(arena, seen_before, list->count);
    PRAD_TRY(number_scans(list, scan, &labels->scans));
    for (size_t start = 0, end = 0, next = 0; start < list->count; start = end) {
        end = lesion_end(list, start);
        bool is_ambiguous = false;
        for (size_t position = start; position < end; position++) {
            is_ambiguous |= seen_before[scan[position]] > start;
            if (is_ambiguous && twins[1] == 0) {
                twins[0] = seen_before[scan[position]] - 1;
                twins[1] = position;
            }
            seen_before[scan[position]] = position + 1;
        }
        for (size_t position = start; position < end; position++) {
            lesion[position] = next;
            next += is_ambiguous || position + 1 == end;
        }
    }
    labels->scan = scan;
    labels->lesion = lesion;
    return PRAD_OK;
}

prad_status prad_number_repeats(prad_arena *arena, const prad_cohort *cohort, const size_t *rows,
                                prad_dataset *labels) {
    return number_rows(arena, &(scan_list){cohort, rows, labels->rows}, labels, (size_t[2]){0});
}

static prad_status refuse_twins(prad_job *job, const scan_list *list, const size_t twins[2]) {
    const prad_cohort *cohort = list->cohort;
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: scans cannot be paired, since (%s) and (%s) name the same scan of one "
                     "lesion. Remove one, or tell the lesions apart in a lesion column (--column "
                     "lesion=NAME)",
                     cohort->table.path,
                     prad_cohort_row_name(job->arena, cohort, list->rows[twins[0]]),
                     prad_cohort_row_name(job->arena, cohort, list->rows[twins[1]]));
}

/* Such as "(line 2, patient 7, scan A), (line 3, patient 7, scan C) and 4 more". */
static prad_status name_rows(prad_arena *arena, const scan_list *list, const prad_repeats *repeats,
                             prad_repeat_fate fate, const char **named) {
    prad_texts names = {0};
    for (size_t position = 0; position < list->count; position++) {
        if (repeats->fate[position] == fate) {
            PRAD_TRY(PRAD_NOTE(arena, &names, "(%s)",
                               prad_cohort_row_name(arena, list->cohort, list->rows[position])));
        }
    }
    *named = names.count > 0 ? prad_texts_join(arena, &names, ROWS_NAMED) : NULL;
    return prad_arena_status(arena);
}

static prad_status refuse_unpaired(prad_job *job, const scan_list *list,
                                   const prad_repeats *repeats) {
    const char *named = NULL;
    PRAD_TRY(name_rows(job->arena, list, repeats, PRAD_REPEAT_UNPAIRED, &named));
    if (named == NULL && !prad_repeats_suffice(repeats)) {
        PRAD_TRY(name_rows(job->arena, list, repeats, PRAD_REPEAT_INCOMPLETE, &named));
    }
    if (named == NULL) {
        return PRAD_OK;
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: these scans cannot be paired with those of the other lesions: %s. Give "
                     "every lesion's scans the same names, such as 1 and 2, or write each as a "
                     "date, such as 2020-03-31",
                     list->cohort->table.path, named);
}

static prad_status refuse_too_few(prad_job *job, const prad_cohort *cohort, const char *remedy) {
    const char *cause =
        cohort->scan == NULL ? "there is no scan column, so no lesion has a repeat"
        : cohort->patient == NULL
            ? "there is no patient column (--column patient=NAME), so no lesion has a repeat"
        : cohort->exam != NULL
            ? "fewer than two lesions have a repeat. Rows of different exams are different "
              "lesions; --column scan=exam makes them repeats"
            : "fewer than two lesions have a repeat";
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: %s. %s", cohort->table.path, cause, remedy);
}

static int compare_rows(const void *cohort, size_t first, size_t second) {
    return prad_cohort_compare_rows(cohort, first, second);
}

prad_status prad_require_repeats(prad_job *job, const prad_cohort *cohort, size_t copies,
                                 const char *remedy) {
    PRAD_SCRATCH(scratch);
    prad_dataset labels = {.rows = cohort->table.row_count, .copy_count = copies};
    size_t *rows = NULL;
    size_t twins[2] = {0};
    prad_repeats repeats;
    PRAD_TRY(prad_sort_positions(&scratch, labels.rows, compare_rows, cohort, &rows));
    const scan_list list = {cohort, rows, labels.rows};
    if (cohort->scan != NULL) {
        PRAD_TRY(number_rows(&scratch, &list, &labels, twins));
    }
    PRAD_TRY(prad_repeats_find(&scratch, &labels, NULL, labels.rows, &repeats));
    if (twins[1] > 0 && !repeats.are_copies) {
        return refuse_twins(job, &list, twins);
    }
    PRAD_TRY(refuse_unpaired(job, &list, &repeats));
    return prad_repeats_suffice(&repeats) ? PRAD_OK : refuse_too_few(job, cohort, remedy);
}

static bool needs_repeats(const prad_recipe *recipe) {
    return !isnan(prad_icc_filter_threshold(&recipe->pipeline));
}

static prad_status refuse_two_labels(prad_job *job, const prad_cohort *cohort,
                                     const prad_column *label) {
    PRAD_SCRATCH(scratch);
    prad_dataset labels = {.rows = cohort->table.row_count};
    size_t *rows = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, labels.rows, compare_rows, cohort, &rows));
    PRAD_TRY(prad_number_repeats(&scratch, cohort, rows, &labels));
    for (size_t position = 1; position < labels.rows; position++) {
        const size_t one = rows[position - 1];
        const size_t other = rows[position];
        if (labels.lesion[position] == labels.lesion[position - 1] &&
            label->numbers[one] != label->numbers[other] &&
            strcasecmp(prad_cell_if_given(label, one), prad_cell_if_given(label, other)) != 0) {
            prad_error_set(job->error,
                           "this is '%s', but the same lesion has '%s' on line %zu. Give all scans "
                           "of a lesion its one label",
                           label->texts[other], label->texts[one], cohort->table.lines[one]);
            return PRAD_FAIL_AT_CELL(job->error, cohort, other, label);
        }
    }
    return PRAD_OK;
}

prad_status prad_recipe_require_repeats(prad_job *job, const prad_recipe *recipe,
                                        const prad_cohort *cohort, size_t copies) {
    if (needs_repeats(recipe)) {
        PRAD_TRY(prad_require_repeats(job, cohort, copies,
                                      "The recipe's ICC filter needs them: " PRAD_REPEATS_REMEDY));
    }
    const prad_role *label = prad_label_role(cohort, &recipe->task);
    const bool joins_scans = needs_repeats(recipe) || prad_pipeline_joins_scans(&recipe->pipeline);
    return joins_scans && label != NULL && cohort->scan != NULL
               ? refuse_two_labels(job, cohort, label->column)
               : PRAD_OK;
}

bool prad_recipe_wants_rescans(const prad_recipe *recipe) {
    return needs_repeats(recipe) && recipe->extraction.perturbation.copies == 0;
}
