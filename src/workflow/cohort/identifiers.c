#include "workflow/cohort/identifiers.h"

#include "base/name_index.h"
#include "workflow/table/feature_columns.h"

#include <fnmatch.h>
#include <string.h>

#define GAP "*([_. -])"
#define PERSON "@(patient|pat|pt|subject|subj|sub|case|participant|person|mrn|pid|proxid)?(s)"
#define NUMBER "@(id|uid|no|nr|num|number|code|name|key|index|idx|[#])?(.)"

/* Headings are short, and extended patterns are slow on long text. */
enum {
    LONGEST_HEADING = 48
};

static bool is_named(const char *name, const char *pattern, int flags) {
    return strlen(name) <= LONGEST_HEADING && fnmatch(pattern, name, FNM_EXTMATCH | flags) == 0;
}

static bool names_a_patient(const char *name) {
    return is_named(name,
                    "@(" PERSON "|id|name|?(*[_. -])" PERSON GAP NUMBER "|" NUMBER GAP PERSON
                    "|@(study|record)" GAP NUMBER ")",
                    FNM_CASEFOLD);
}

/* "glcm_Id" is the inverse difference, a feature. */
bool prad_name_is_identifier(const char *name) {
    return strchr(name, '(') == NULL && strcasestr(name, "glcm") == NULL &&
           (names_a_patient(name) || is_named(name, "@(*[_. -]id|id[_. -]*|fid)", FNM_CASEFOLD) ||
            is_named(name, "*[a-z]ID", 0));
}

/* Lesions that share an image share a patient. */
static bool names_an_image(const char *name) {
    return is_named(name, "@(image?(" GAP "@(path|file|name))|*Image-original_Hash)", FNM_CASEFOLD);
}

/* Codes such as P017, of which there are too many to be categories. */
static bool holds_codes(const prad_table *table, const prad_column *column, size_t distinct) {
    bool all_codes = distinct >= 10 && 4 * distinct >= table->row_count;
    for (size_t row = 0; row < table->row_count && all_codes; row++) {
        const char *cell = column->texts[row];
        all_codes = strpbrk(cell, "0123456789") != NULL && strpbrk(cell, " (,/+") == NULL;
    }
    return all_codes && column->words == table->row_count;
}

typedef struct repetition {
    size_t distinct;
    size_t first_row; /* Of the first value that repeats; equal to the next if none does. */
    size_t second_row;
} repetition;

static prad_status find_repetition(const prad_table *table, const prad_column *column,
                                   repetition *found) {
    PRAD_SCRATCH(scratch);
    prad_name_index index;
    PRAD_TRY(
        prad_name_index_create(&scratch, &(prad_texts){table->row_count, column->texts}, &index));
    *found = (repetition){0};
    for (size_t row = 0; row < table->row_count; row++) {
        const size_t first = prad_name_index_find(&index, column->texts[row]);
        found->distinct += first == row;
        if (first != row && found->second_row == 0 && *prad_cell_if_given(column, row) != '\0') {
            found->first_row = first;
            found->second_row = row;
        }
    }
    return PRAD_OK;
}

static prad_status refuse_repeats(prad_job *job, const prad_table *table, const prad_column *column,
                                  bool is_named_so) {
    repetition found;
    PRAD_TRY(find_repetition(table, column, &found));
    if (found.second_row == 0 || !(is_named_so || holds_codes(table, column, found.distinct))) {
        return PRAD_OK;
    }
    const char *quote = strpbrk(column->name, " #()") != NULL ? "'" : "";
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                     "%s: there is no patient column, and column '%s' has '%s' on lines %zu and "
                     "%zu. One patient's rows must stay together: give --column patient=%s%s%s, or "
                     "--exclude the column if it does not tell patients apart",
                     table->path, column->name, column->texts[found.first_row],
                     table->lines[found.first_row], table->lines[found.second_row], quote,
                     column->name, quote);
}

prad_status prad_refuse_hidden_patients(prad_job *job, const prad_cohort *cohort,
                                        const prad_texts *exclude) {
    if (cohort->patient != NULL) {
        return PRAD_OK;
    }
    /* The likeliest columns come first, since the message proposes one. */
    for (int round = 0; round < 2; round++) {
        for (size_t index = 0; index < cohort->table.column_count; index++) {
            const prad_column *column = &cohort->table.columns[index];
            const char *name = column->name;
            const bool is_named_so = round == 0
                                         ? names_a_patient(name)
                                         : prad_name_is_identifier(name) || names_an_image(name);
            if (cohort->roles[index].kind == PRAD_COLUMN_OTHER &&
                (is_named_so || (round == 1 && column->words > 0)) &&
                !prad_name_matches(exclude, name)) {
                PRAD_TRY(refuse_repeats(job, &cohort->table, column, is_named_so));
            }
        }
    }
    /* The scans of one lesion are one patient's. */
    if (cohort->scan != NULL && cohort->lesion != NULL &&
        !prad_name_matches(exclude, cohort->lesion->name)) {
        PRAD_TRY(refuse_repeats(job, &cohort->table, cohort->lesion, true));
    }
    return PRAD_TELL(job, NOTE,
                     "The table has no patient column, so each row counts as one patient. If "
                     "patients have several rows, name the column with --column patient=NAME");
}
