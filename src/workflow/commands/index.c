/* index: a draft of the cohort table from a tree of folders. */
#include "base/file.h"
#include "workflow/index/stages.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static prad_status check_paths(prad_job *job) {
    const char *path = job->options->output;
    if (path == NULL || *prad_path_name(path) == '\0' || prad_folder_exists(path) ||
        prad_path_ends_with(path, ".xlsx")) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "index writes one CSV file. Name it with -o, as in -o cohort.csv");
    }
    if (prad_file_exists(path)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: the file exists, and may hold your edits. Remove it, or choose "
                         "another name with -o",
                         path);
    }
    if (!prad_folder_exists(job->inputs[0])) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: this is not a folder. Name the one that holds the patients' images",
                         job->inputs[0]);
    }
    return PRAD_OK;
}

static prad_status resolve(prad_job *job, const char *path, const char **absolute) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved) == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: cannot be opened (%s). Check the path",
                         path, strerror(errno));
    }
    PRAD_ASSIGN_OR_RETURN(*absolute, prad_arena_format(job->arena, "%s", resolved));
    return PRAD_OK;
}

/* Links are resolved first, since ".." from a linked folder leads to its real parent. */
static prad_status find_way_to_root(prad_draft *draft) {
    prad_job *job = draft->job;
    const char *folder = NULL;
    PRAD_ASSIGN_OR_RETURN(folder, prad_path_folder(job->arena, job->options->output));
    PRAD_TRY(prad_folder_create(folder, job->error));
    PRAD_TRY(resolve(job, folder, &draft->table_folder));
    PRAD_TRY(resolve(job, job->inputs[0], &draft->root));
    const char *from = prad_path_join(job->arena, draft->table_folder, "");
    const char *to = prad_path_join(job->arena, draft->root, "");
    if (from == NULL || to == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    size_t shared = 0;
    for (size_t index = 0; from[index] != '\0' && from[index] == to[index]; index++) {
        shared = from[index] == '/' ? index + 1 : shared;
    }
    prad_text way = {.arena = job->arena};
    for (const char *rest = from + shared; *rest != '\0'; rest++) {
        prad_text_add(&way, *rest == '/' ? "../" : "");
    }
    prad_text_add(&way, to + shared);
    draft->way_to_root = prad_text_get(&way);
    return prad_arena_status(job->arena);
}

static prad_status read_sheet(prad_job *job, prad_cohort *sheet) {
    const prad_options *options = job->options;
    const prad_input_recipe input = {.columns = {options->column.count, options->column.items},
                                     .encoding = options->encoding ? options->encoding : ""};
    PRAD_TRY(prad_cohort_read(job, options->labels, &input, false, sheet));
    return prad_cohort_require_patients(job, sheet);
}

static prad_status tell_summary(const prad_draft *draft) {
    size_t patients = 0;
    size_t exams = 0;
    size_t joined = 0;
    for (size_t index = 0; index < draft->row_count; index++) {
        const prad_index_row *row = &draft->rows[index];
        patients += index == 0 || strcmp(row->exam->patient, row[-1].exam->patient) != 0;
        exams += index == 0 || row->exam != row[-1].exam;
        joined += row->sheet_row != SIZE_MAX;
    }
    prad_text text = {.arena = draft->job->arena};
    prad_text_add_format(&text, "Wrote %s. Patients: %zu, exams: %zu, rows: %zu",
                         draft->job->options->output, patients, exams, draft->row_count);
    if (draft->sheet != NULL) {
        prad_text_add_format(&text, ", joined to the sheet: %zu", joined);
    }
    if (draft->open_choices > 0) {
        prad_text_add_format(&text, ", ambiguous cells to fill in: %zu", draft->open_choices);
    }
    return PRAD_TELL(draft->job, RESULT, "%s. Read it through, then run 'prostrad check' on it",
                     prad_text_get(&text));
}

static prad_status draft_rows(prad_draft *draft) {
    PRAD_TRY(prad_index_scan(draft));
    if (draft->found.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_index_find_patients(draft));
    PRAD_TRY(prad_index_find_exams(draft));
    for (size_t index = 0; index < draft->exam_count; index++) {
        PRAD_TRY(prad_index_gather(draft, &draft->exams[index]));
        PRAD_TRY(prad_index_choose(draft, &draft->exams[index]));
    }
    PRAD_TRY(prad_index_tell_list(
        draft, "Taken for lesions, although their names do not say what they outline",
        &draft->assumed_lesions));
    PRAD_TRY(prad_index_join(draft));
    return draft->sheet != NULL ? prad_index_tell_unmatched(draft) : PRAD_OK;
}

static prad_status draft_cohort(prad_job *job) {
    prad_cohort sheet;
    prad_draft draft = {.job = job};
    PRAD_TRY(check_paths(job));
    if (job->options->labels != NULL) {
        PRAD_TRY(read_sheet(job, &sheet));
        draft.sheet = &sheet;
        const prad_texts patients = {sheet.table.row_count, sheet.patient->texts};
        PRAD_TRY(prad_name_index_create(job->arena, &patients, &draft.listed));
    } else if (job->options->column.count > 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--column names a column of the sheet. Give the sheet with --labels");
    }
    PRAD_TRY(find_way_to_root(&draft));
    PRAD_TRY(draft_rows(&draft));
    if (draft.row_count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no exam gives a row. It takes DICOM, or NIfTI, NRRD or MetaImage "
                         "files with names such as t2, adc, dwi and lesion. Unpack any archives",
                         job->inputs[0]);
    }
    PRAD_TRY(prad_index_write(&draft));
    return tell_summary(&draft);
}

prad_status prad_index(const char *root, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(draft_cohort, root, NULL, options, outcome);
}
