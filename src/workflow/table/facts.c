#include "workflow/table/facts.h"

#include "base/sort.h"
#include "workflow/cohort/identifiers.h"
#include "workflow/cohort/outcome.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Words with more values than this name individuals, which a model must not hold. */
enum {
    MOST_LEVELS = 12
};

/* The zone or one covariate. */
typedef struct fact {
    const char *stem; /* The name of its number, or with "=" how its indicators' names begin. */
    const prad_column *column; /* NULL for the zone. */
} fact;

static const char *level_at(const prad_feature_table *table, const fact *known, size_t row) {
    return known->column != NULL ? prad_cell_if_given(known->column, row) : table->zones[row];
}

static size_t find_level(const prad_texts *levels, const char *level) {
    size_t index = 0;
    while (index < levels->count && strcasecmp(levels->items[index], level) != 0) {
        index++;
    }
    return index;
}

/* Sorted, each in its lowest spelling, so that the order of rows does not matter. */
static prad_status list_levels(prad_job *job, const prad_feature_table *table, const fact *known,
                               prad_texts *levels) {
    const prad_table *cells = &table->cohort->table;
    *levels = (prad_texts){0};
    for (size_t row = 0; row < cells->row_count && levels->count <= MOST_LEVELS; row++) {
        const char *level = level_at(table, known, row);
        const size_t found = find_level(levels, level);
        if (found < levels->count) {
            levels->items[found] =
                strcmp(level, levels->items[found]) < 0 ? level : levels->items[found];
        } else if (*level != '\0') {
            PRAD_TRY(prad_texts_add(job->arena, levels, level));
        }
    }
    if (levels->count > MOST_LEVELS) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: column '%s' has more than %d different words, such as %s. Merge "
                         "them, or %s",
                         cells->path, known->column != NULL ? known->column->name : "zone",
                         MOST_LEVELS,
                         prad_texts_join(job->arena, &(prad_texts){3, levels->items}, 3),
                         known->column != NULL ? "take it out of task.covariates"
                                               : "give --set task.zone_input=false");
    }
    prad_sort_texts(levels, strcasecmp);
    return PRAD_OK;
}

static prad_status refuse_words(prad_job *job, const prad_cohort *cohort,
                                const prad_column *column) {
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        if (!isfinite(column->numbers[row]) && *prad_cell_if_given(column, row) != '\0') {
            prad_error_set(job->error,
                           "'%s' is not a number, as this covariate must be. Correct it, or empty "
                           "the cell",
                           column->texts[row]);
            return PRAD_FAIL_AT_CELL(job->error, cohort, row, column);
        }
    }
    return PRAD_OK;
}

static bool holds_categories(const prad_cohort *cohort, const prad_column *column) {
    return column->words > prad_table_count_numbers(&cohort->table, column);
}

static prad_status find_covariate(prad_job *job, const prad_task_recipe *task,
                                  const prad_cohort *cohort, const char *name, fact *known) {
    const prad_role *role = prad_cohort_named(cohort, name);
    if (role == NULL) {
        prad_texts headings;
        PRAD_TRY(prad_cohort_headings(job->arena, cohort, &headings));
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: there is no column for the covariate '%s'. The nearest is '%s'. Add "
                         "the column, with empty cells where it is not known",
                         cohort->table.path, name, prad_texts_nearest(&headings, name));
    }
    if (role->kind != PRAD_COLUMN_OTHER || role == prad_label_role(cohort, task) ||
        prad_name_is_identifier(role->column->name)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: column '%s' is the label, an identifier or has a role, so it cannot "
                         "be a covariate. Take it out of task.covariates",
                         cohort->table.path, name);
    }
    known->column = role->column;
    PRAD_ASSIGN_OR_RETURN(known->stem,
                          prad_arena_format(job->arena, PRAD_COVARIATE_INPUT "%s", name));
    return PRAD_OK;
}

/* With a NULL level, the number. Perturbed copies have their lesion's value. */
static prad_status add_input(prad_arena *arena, const fact *known, const char *level,
                             prad_feature_table *table) {
    const size_t rows = table->cohort->table.row_count;
    double *values = NULL;
    PRAD_NEW(arena, values, (1 + table->copy_count) * rows);
    for (size_t index = 0; index < (1 + table->copy_count) * rows; index++) {
        values[index] = level != NULL ? strcasecmp(level_at(table, known, index % rows), level) == 0
                                      : known->column->numbers[index % rows];
    }
    table->facts++;
    return prad_feature_table_add(
        arena, table,
        level != NULL ? prad_arena_format(arena, "%s=%s", known->stem, level) : known->stem,
        values);
}

static prad_status add_for_training(prad_job *job, const fact *known, prad_feature_table *table) {
    if (known->column != NULL && !holds_categories(table->cohort, known->column)) {
        PRAD_TRY(refuse_words(job, table->cohort, known->column));
        return add_input(job->arena, known, NULL, table);
    }
    prad_texts levels;
    PRAD_TRY(list_levels(job, table, known, &levels));
    /* One zone tells nothing. One word may, against the empty cells. */
    for (size_t index = 0; levels.count > (known->column == NULL) && index < levels.count;
         index++) {
        PRAD_TRY(add_input(job->arena, known, levels.items[index], table));
    }
    return PRAD_OK;
}

static bool is_named_as_fact(const prad_task_recipe *task, const char *name) {
    return (task->zone_input && prad_starts_with(name, PRAD_ZONE_INPUT)) ||
           (task->covariates.count > 0 && prad_starts_with(name, PRAD_COVARIATE_INPUT));
}

/* A table from another tool offers every numeric column as a feature. The lists may be shared, so
 * they are made anew. */
static prad_status drop_covariates(prad_job *job, const prad_task_recipe *task,
                                   prad_feature_table *table) {
    const prad_feature_table all = *table;
    table->names = (prad_texts){0};
    table->values = NULL;
    for (size_t index = 0; index < all.names.count; index++) {
        if (is_named_as_fact(task, all.names.items[index])) {
            return PRAD_FAIL(
                job->error, PRAD_ERROR_INPUT,
                "%s: column '%s' is named like the inputs that are made from zones and "
                "covariates. Rename it, or leave it out with --exclude",
                table->cohort->table.path, all.names.items[index]);
        }
        if (find_level(&task->covariates, all.names.items[index]) == task->covariates.count) {
            PRAD_TRY(prad_feature_table_add(job->arena, table, all.names.items[index],
                                            all.values[index]));
        }
    }
    return PRAD_OK;
}

static const fact zone_fact = {.stem = "zone"};

prad_status prad_facts_add(prad_job *job, const prad_task_recipe *task, prad_feature_table *table) {
    PRAD_TRY(drop_covariates(job, task, table));
    PRAD_TRY(task->zone_input ? add_for_training(job, &zone_fact, table) : PRAD_OK);
    for (size_t index = 0; index < task->covariates.count; index++) {
        const char *name = task->covariates.items[index];
        fact known;
        PRAD_TRY(find_covariate(job, task, table->cohort, name, &known));
        if (find_level(&task->covariates, name) == index) {
            PRAD_TRY(add_for_training(job, &known, table));
        }
    }
    return PRAD_OK;
}

prad_status prad_facts_check(prad_job *job, const prad_task_recipe *task,
                             const prad_cohort *cohort) {
    prad_feature_table empty;
    PRAD_TRY(prad_feature_table_start(job, cohort, &empty));
    return prad_facts_add(job, task, &empty);
}

prad_status prad_facts_set_apart(prad_arena *arena, const prad_task_recipe *task,
                                 prad_texts *inputs, prad_texts *facts) {
    const prad_texts all = *inputs;
    *inputs = *facts = (prad_texts){0};
    for (size_t index = 0; index < all.count; index++) {
        const char *name = all.items[index];

        PRAD_TRY(prad_texts_add(arena, is_named_as_fact(task, name) ? facts : inputs, name));
    }
    return PRAD_OK;
}

static prad_status note_other_levels(prad_job *job, const fact *known, const prad_texts *levels,
                                     prad_feature_table *table) {
    const char *name = known->column != NULL ? known->column->name : known->stem;
    size_t count = 0;
    for (size_t row = 0; levels->count > 0 && row < table->cohort->table.row_count; row++) {
        if (table->failures[row] == NULL &&
            find_level(levels, level_at(table, known, row)) == levels->count) {
            const char *level = level_at(table, known, row);
            count++;
            PRAD_TRY(*level != '\0'
                         ? PRAD_NOTE(job->arena, &table->novelties[row], "%s=%s", name, level)
                         : PRAD_OK);
        }
    }
    return count == 0 ? PRAD_OK
                      : PRAD_TELL(job, NOTE,
                                  "Rows whose %s is empty or is none of the model's (%s), and so "
                                  "counts as none of them: %zu",
                                  name, prad_texts_join(job->arena, levels, SIZE_MAX), count);
}

static prad_status add_for_model(prad_job *job, const fact *known, const prad_texts *facts,
                                 prad_feature_table *table) {
    const size_t length = strlen(known->stem);
    prad_texts levels = {0};
    for (size_t index = 0; index < facts->count; index++) {
        const char *name = facts->items[index];
        if (known->column != NULL && strcmp(name, known->stem) == 0) {
            PRAD_TRY(refuse_words(job, table->cohort, known->column));
            PRAD_TRY(add_input(job->arena, known, NULL, table));
        } else if (prad_starts_with(name, known->stem) && name[length] == '=') {
            PRAD_TRY(prad_texts_add(job->arena, &levels, name + length + 1));
            PRAD_TRY(add_input(job->arena, known, name + length + 1, table));
        }
    }
    return note_other_levels(job, known, &levels, table);
}

prad_status prad_facts_add_named(prad_job *job, const prad_task_recipe *task,
                                 const prad_texts *facts, prad_feature_table *table) {
    PRAD_NEW(job->arena, table->novelties, table->cohort->table.row_count);
    PRAD_TRY(add_for_model(job, &zone_fact, facts, table));
    for (size_t index = 0; index < task->covariates.count; index++) {
        fact known;
        PRAD_TRY(find_covariate(job, task, table->cohort, task->covariates.items[index], &known));
        PRAD_TRY(add_for_model(job, &known, facts, table));
    }
    return PRAD_OK;
}
