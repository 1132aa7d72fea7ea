#include "base/file.h"
#include "codec/python.h"
#include "codec/yaml.h"
#include "workflow/memory.h"
#include "workflow/prepared.h"
#include "workflow/pyradiomics/batch.h"
#include "workflow/pyradiomics/in_memory.h"

#include <string.h>

enum {
    PARAMETER_SIZE_LIMIT = 1 << 20
};

/* The first of `choices` is the default. */
static prad_status choose(prad_job *job, const char *option, const char *given,
                          const prad_texts *choices, size_t *chosen) {
    *chosen = given != NULL ? prad_texts_find(choices, given) : 0;
    return *chosen < choices->count
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_USAGE, "%s: '%s' is not known. Choose from %s",
                           option, given, prad_texts_join(job->arena, choices, choices->count));
}

static prad_status read_options(prad_job *job, prad_case_list *batch, prad_case_format *format) {
    const prad_options *options = job->options;
    size_t chosen = 0;
    PRAD_TRY(choose(job, "--mode", options->mode,
                    &(prad_texts){2, (const char *[]){"segment", "voxel"}}, &chosen));
    batch->wants_maps = chosen == 1;
    PRAD_TRY(choose(job, "--format", options->format,
                    &(prad_texts){3, (const char *[]){"txt", "csv", "json"}}, &chosen));
    *format = (prad_case_format)chosen;
    PRAD_TRY(choose(job, "--format-path", options->format_path,
                    &(prad_texts){3, (const char *[]){"absolute", "relative", "basename"}},
                    &chosen));
    batch->path_format = (prad_path_format)chosen;
    return PRAD_OK;
}

/* `file` is empty unless the caller gave its text, and gets that of the options' file. */
static prad_status read_parameters(prad_job *job, prad_bytes *file,
                                   prad_pyradiomics_parameters *parameters) {
    const prad_options *options = job->options;
    const char *path = file->data == NULL ? options->parameters : NULL;
    prad_texts changes = {0};
    for (size_t index = 0; index < options->set.count; index++) {
        PRAD_TRY(prad_texts_add(job->arena, &changes, options->set.items[index]));
    }
    PRAD_TRY(options->label != NULL ? PRAD_NOTE(job->arena, &changes, "label:%s", options->label)
                                    : PRAD_OK);
    PRAD_TRY(path != NULL ? prad_file_read(job->arena, path, PARAMETER_SIZE_LIMIT, file, job->error)
                          : PRAD_OK);
    const prad_status status = prad_extractor_parameters(job->arena, file->data, file->size,
                                                         &changes, parameters, job->error);
    if (status != PRAD_OK && path != NULL) {
        return PRAD_FAIL_AT(job->error, status, "%s%s", path, changes.count > 0 ? ", with -s" : "");
    }
    PRAD_TRY(status);
    return prad_job_tell_notes(job, &parameters->notes);
}

/* Before the work, so that it is not lost to a path that cannot be written. */
static prad_status open_outputs(prad_job *job) {
    const prad_options *options = job->options;
    PRAD_TRY(options->out_dir != NULL ? prad_folder_create(options->out_dir, job->error) : PRAD_OK);
    return options->output != NULL ? prad_file_try_appending(options->output, job->error) : PRAD_OK;
}

static prad_status write_cases(prad_job *job, const prad_case_list *batch,
                               prad_case_format format) {
    prad_value cases = {.kind = PRAD_VALUE_LIST};
    prad_text text = {.arena = job->arena};
    for (size_t row = 0; row < batch->table.row_count; row++) {
        prad_value_add(job->arena, &cases, NULL, batch->cases[row].values);
    }
    PRAD_TRY(prad_arena_status(job->arena));
    PRAD_TRY(prad_cases_format(&cases, format, &text));
    if (job->options->output != NULL) {
        return prad_file_append(job->options->output, text.bytes, text.length, job->error);
    }
    text.bytes[text.length - 1] = '\0';
    return prad_job_tell(job, PRAD_MESSAGE_RESULT, text.bytes);
}

static prad_status pyradiomics(prad_job *job) {
    prad_pyradiomics_parameters own;
    const prad_memory *memory = job->options->memory;
    const prad_prepared *prepared = prad_job_takes_rows(job) ? memory->prepared : NULL;
    prad_case_list batch = {job->options,
                            .parameters = prepared != NULL ? prepared->parameters : &own};
    prad_case_format format = PRAD_CASES_AS_TEXT;
    const bool only_checks = job->options->validate;
    PRAD_TRY(read_options(job, &batch, &format));
    PRAD_TRY(prepared != NULL ? prad_prepared_require(batch.parameters, job->error)
                              : read_parameters(job, &(prad_bytes){0}, &own));
    if (prad_job_takes_rows(job)) {
        return prad_case_run_in_memory(job, batch.parameters, batch.wants_maps);
    }
    PRAD_TRY(prad_case_list_read(job, &batch));
    PRAD_TRY(only_checks ? PRAD_OK : open_outputs(job));
    PRAD_TRY(prad_case_list_run(job, &batch));
    return only_checks ? PRAD_OK : write_cases(job, &batch, format);
}

static prad_status prepare(prad_job *job, prad_prepared *prepared) {
    const char *text = job->inputs[0];
    prad_bytes file = {(char *)text, text != NULL ? strlen(text) : 0};
    prad_value *document = &(prad_value){.kind = PRAD_VALUE_MAP};
    prad_text json = {.arena = job->arena};
    PRAD_NEW(job->arena, prepared->parameters, 1);
    PRAD_TRY(read_parameters(job, &file, prepared->parameters));
    PRAD_TRY(file.data != NULL
                 ? prad_yaml_parse(job->arena, file.data, file.size, &document, job->error)
                 : PRAD_OK);
    const prad_value *typed = prad_pyradiomics_typed(job->arena, document);
    PRAD_TRY(prad_arena_status(job->arena));
    prad_python_add_json(&json, typed);
    prepared->parameters_json = prad_text_get(&json);
    return PRAD_OK;
}

prad_status prad_prepare_pyradiomics(const char *text, const prad_options *options,
                                     prad_prepared **prepared, prad_outcome *outcome) {
    return prad_prepared_create(prepare, text, options, prepared, outcome);
}

prad_status prad_pyradiomics(const char *input, const char *mask, const prad_options *options,
                             prad_outcome *outcome) {
    return prad_job_perform(pyradiomics, input, mask, options, outcome);
}
