#include "workflow/cohort/cohort.h"

#include "io/table_file.h"
#include "workflow/repeatability/rows.h"

#include <string.h>
#include <strings.h>

static const prad_role fixed_roles[] = {
    {PRAD_COLUMN_FACT, "patient", NULL},    {PRAD_COLUMN_FACT, "exam", NULL},
    {PRAD_COLUMN_FACT, "lesion", NULL},     {PRAD_COLUMN_FACT, "scan", NULL},
    {PRAD_COLUMN_FACT, "site", NULL},       {PRAD_COLUMN_FACT, "zone", NULL},
    {PRAD_COLUMN_FACT, "grade", NULL},      {PRAD_COLUMN_FACT, "gleason", NULL},
    {PRAD_COLUMN_FACT, "mask_label", NULL}, {PRAD_COLUMN_FACT, "x", NULL},
    {PRAD_COLUMN_FACT, "y", NULL},          {PRAD_COLUMN_FACT, "z", NULL},
    {PRAD_COLUMN_FACT, "endorectal", NULL}, {PRAD_COLUMN_FACT, "synthetic", NULL},
    {PRAD_COLUMN_IMAGE, "t2w", NULL},       {PRAD_COLUMN_IMAGE, "adc", NULL},
    {PRAD_COLUMN_IMAGE, "high_b", NULL},    {PRAD_COLUMN_IMAGE, "ktrans", NULL},
    {PRAD_COLUMN_SERIES, "dwi", NULL},      {PRAD_COLUMN_SERIES, "t2_echoes", NULL},
    {PRAD_COLUMN_SERIES, "dce", NULL},      {PRAD_COLUMN_MASK, "lesion_mask", NULL},
    {PRAD_COLUMN_MASK, "gland_mask", NULL}, {PRAD_COLUMN_MASK, "zones_mask", NULL},
};

/* People type "Lesion mask" for lesion_mask, and missing that would turn outlines into discs. */
static bool is_same_name(const char *first, const char *second) {
    for (; *first != '\0' && *second != '\0'; first++, second++) {
        if (strncasecmp(first, second, 1) != 0 &&
            !(strchr("_ -", *first) && strchr("_ -", *second))) {
            return false;
        }
    }
    return *first == *second;
}

static prad_role role_called(const char *name) {
    const size_t length = strlen(name);
    for (size_t index = 0; index < PRAD_COUNT_OF(fixed_roles); index++) {
        const prad_role *role = &fixed_roles[index];
        const size_t own = strlen(role->name);
        if (is_same_name(name, role->name)) {
            return *role;
        }
        /* One image's own mask, such as t2w_lesion_mask. */
        if (role->kind == PRAD_COLUMN_MASK && length > own + 1 &&
            is_same_name(name + length - own, role->name)) {
            return (prad_role){.kind = PRAD_COLUMN_MASK, .name = name};
        }
    }
    const char prefix[] = "image:";
    if (strncasecmp(name, prefix, strlen(prefix)) == 0 && length > strlen(prefix)) {
        name += strcspn(name, ":");
        return (prad_role){.kind = PRAD_COLUMN_IMAGE, .name = name + strspn(name, ": ")};
    }
    return (prad_role){0};
}

prad_column_kind prad_role_kind(const char *role) {
    return role_called(role).kind;
}

/* The kind counts too, since the NAME of image:NAME may be that of any other role. */
static const prad_role *find_role(const prad_cohort *cohort, prad_column_kind kind,
                                  const char *name) {
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (role->kind == kind && role->name != NULL && is_same_name(role->name, name)) {
            return role;
        }
    }
    return NULL;
}

const prad_role *prad_cohort_image_called(const prad_cohort *cohort, const char *name) {
    return find_role(cohort, PRAD_COLUMN_IMAGE, name);
}

const prad_role *prad_cohort_role(const prad_cohort *cohort, const char *role) {
    const prad_column_kind kind = prad_role_kind(role);
    const prad_role *found = find_role(cohort, kind, role);
    return found == NULL && kind == PRAD_COLUMN_OTHER ? prad_cohort_image_called(cohort, role)
                                                      : found;
}

const prad_column *prad_cohort_column(const prad_cohort *cohort, const char *role) {
    const prad_role *found = prad_cohort_role(cohort, role);
    return found != NULL ? found->column : NULL;
}

static prad_role *headed(const prad_cohort *cohort, const char *name) {
    const size_t count = cohort->table.column_count;
    size_t found = count;
    for (size_t index = 0; index < count; index++) {
        const char *heading = cohort->roles[index].column->name;
        if (strcmp(heading, name) == 0 || (found == count && strcasecmp(heading, name) == 0)) {
            found = index;
        }
    }
    return found < count ? &cohort->roles[found] : NULL;
}

const prad_role *prad_cohort_named(const prad_cohort *cohort, const char *name) {
    const prad_role *found = headed(cohort, name);
    return found != NULL ? found : prad_cohort_role(cohort, name);
}

prad_status prad_cohort_headings(prad_arena *arena, const prad_cohort *cohort, prad_texts *names) {
    *names = (prad_texts){0};
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        PRAD_TRY(prad_texts_add(arena, names, cohort->table.columns[index].name));
    }
    return PRAD_OK;
}

static prad_status rename_column(prad_job *job, const char *rename, bool inherited,
                                 prad_cohort *cohort) {
    const char *equals = strchr(rename, '=');
    const size_t length = equals != NULL ? (size_t)(equals - rename) : 0;
    const char *role_name = NULL;
    PRAD_ASSIGN_OR_RETURN(role_name, prad_arena_copy_text(job->arena, rename, length));
    prad_role role = role_called(role_name);
    if (role.name == NULL || equals == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--column %s: this names no role. Write ROLE=NAME, with a role such as "
                         "patient, lesion, site, grade, t2w, lesion_mask or image:NAME",
                         rename);
    }
    prad_role *target = headed(cohort, equals + 1);
    prad_role *holder = (prad_role *)find_role(cohort, role.kind, role.name);
    if (target == NULL) {
        /* Our own tables head each column with its role. */
        if (inherited || (holder != NULL && headed(cohort, "status") != NULL)) {
            return PRAD_OK;
        }
        prad_texts names;
        PRAD_TRY(prad_cohort_headings(job->arena, cohort, &names));
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--column %s: %s has no column '%s'. Did you mean '%s'?", rename,
                         cohort->table.path, equals + 1, prad_texts_nearest(&names, equals + 1));
    }
    if (holder != NULL) {
        holder->name = NULL;
    }
    role.column = target->column;
    *target = role;
    return PRAD_OK;
}

static prad_status refuse_shared_roles(prad_job *job, const prad_cohort *cohort) {
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        const prad_role *first =
            role->name != NULL ? find_role(cohort, role->kind, role->name) : role;
        if (first != NULL && first != role) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                             "%s: the columns '%s' and '%s' both have the role %s. Rename one",
                             cohort->table.path, first->column->name, role->column->name,
                             role->name);
        }
    }
    return PRAD_OK;
}

/* In a feature table, a column of numbers headed ADC is a feature rather than a list of files. */
static bool holds_only_numbers(const prad_table *table, const prad_column *column) {
    size_t row = 0;
    while (row < table->row_count && prad_cell_is_missing(column->texts[row])) {
        row++;
    }
    return column->words == 0 && row < table->row_count;
}

prad_status prad_cohort_assign_roles(prad_job *job, const prad_texts *renames, bool inherited,
                                     prad_cohort *cohort) {
    const prad_table *table = &cohort->table;
    PRAD_NEW(job->arena, cohort->roles, table->column_count);
    for (size_t index = 0; index < table->column_count; index++) {
        const prad_column *column = &table->columns[index];
        const prad_role role = role_called(column->name);
        if (role.kind <= PRAD_COLUMN_FACT || !holds_only_numbers(table, column)) {
            cohort->roles[index] = role;
        }
        cohort->roles[index].column = column;
    }
    for (size_t index = 0; index < renames->count; index++) {
        PRAD_TRY(rename_column(job, renames->items[index], inherited, cohort));
    }
    cohort->patient = prad_cohort_column(cohort, "patient");
    cohort->exam = prad_cohort_column(cohort, "exam");
    cohort->lesion = prad_cohort_column(cohort, "lesion");
    cohort->scan = prad_cohort_column(cohort, "scan");
    cohort->mask_label = prad_cohort_column(cohort, "mask_label");
    return refuse_shared_roles(job, cohort);
}

prad_status prad_cohort_read(prad_job *job, const char *path, const prad_input_recipe *input,
                             bool inherited, prad_cohort *cohort) {
    *cohort = (prad_cohort){0};
    PRAD_TRY(prad_table_read(job->arena, path, *input->encoding != '\0' ? input->encoding : NULL,
                             &cohort->table, job->error));
    if (cohort->table.row_count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: the table has headings but no rows. Add a row for each lesion", path);
    }
    PRAD_TRY(prad_cohort_assign_roles(job, &input->columns, inherited, cohort));
    PRAD_TRY(prad_cohort_check_rows(job, cohort));
    return prad_cohort_set_copies_aside(job, cohort);
}

const char *prad_cell_if_given(const prad_column *column, size_t row) {
    return prad_cell_is_missing(prad_cell(column, row)) ? "" : prad_cell(column, row);
}
