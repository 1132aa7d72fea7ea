#include "workflow/job.h"

#include "base/file.h"
#include "io/table_file.h"

#include <locale.h>
#include <string.h>

const char *prad_version(void) {
    return PRAD_VERSION;
}

static prad_status choose_isa(const char *name, prad_isa *isa, prad_error *error) {
    *isa = prad_cpu_best_isa();
    if (name == NULL) {
        return PRAD_OK;
    }
    for (prad_isa known = 0; prad_isa_names[known] != NULL; known++) {
        if (strcmp(prad_isa_names[known], name) == 0) {
            *isa = known < *isa ? known : *isa;
            return PRAD_OK;
        }
    }
    return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                     "--isa: '%s' is not known. Choose from baseline, avx2, avx512", name);
}

static prad_status perform(prad_status (*work)(prad_job *job), prad_job *job) {
    const prad_options *options = job->options;
    job->runtime = (prad_runtime){.threads = options->threads ? options->threads : prad_cpu_count(),
                                  .progress = options->progress,
                                  .listener = options->listener};
    PRAD_TRY(choose_isa(options->isa, &job->runtime.isa, job->error));
    if (options->should_cancel != NULL) {
        PRAD_TRY(prad_stop_create(job->arena, options->should_cancel, options->listener,
                                  &job->runtime.stop));
    }
    /* The host program's locale must not reach the numbers in our files. */
    locale_t neutral = (locale_t)0;
    PRAD_ASSIGN_OR_RETURN(neutral, newlocale(LC_ALL_MASK, "C", (locale_t)0));
    locale_t host = uselocale(neutral);
    const prad_status status = work(job);
    uselocale(host);
    freelocale(neutral);
    PRAD_TRY(prad_runtime_status(&job->runtime));
    /* Text that was cut short can make good input look bad. */
    PRAD_TRY(prad_arena_status(job->arena));
    return status;
}

prad_status prad_job_perform(prad_status (*work)(prad_job *job), const char *first,
                             const char *second, const prad_options *options,
                             prad_outcome *outcome) {
    PRAD_SCRATCH(arena);
    *outcome = (prad_outcome){0};
    prad_job job = {
        .arena = &arena, .inputs = {first, second}, .options = options, .error = &outcome->error};
    const prad_status status = perform(work, &job);
    prad_cache_close(&job.cache);
    outcome->failed_rows = job.failures.count;
    if (status == PRAD_ERROR_MEMORY) {
        prad_error_set(job.error, "out of memory. Use fewer threads (-j) or a larger machine");
    }
    if (status == PRAD_CANCELLED) {
        prad_error_set(job.error, "cancelled");
    }
    return status;
}

prad_status prad_job_tell(prad_job *job, prad_message_kind kind, const char *text) {
    PRAD_TRY(prad_runtime_status(&job->runtime));
    if (text == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    if (kind == PRAD_MESSAGE_NOTE) {
        if (prad_texts_has(&job->notes, text)) {
            return PRAD_OK;
        }
        PRAD_TRY(prad_texts_add(job->arena, &job->notes, text));
    }
    if (kind == PRAD_MESSAGE_FAILED_ROW) {
        PRAD_TRY(prad_texts_add(job->arena, &job->failures, text));
    }
    if (job->options->message != NULL) {
        job->options->message(job->options->listener, kind, text);
    }
    return PRAD_OK;
}

prad_status prad_job_problem(prad_job *job, prad_status status) {
    return status == PRAD_ERROR_INPUT && job->lists_problems
               ? PRAD_TELL(job, FAILED_ROW, "%s", job->error->message)
               : status;
}

prad_status prad_job_tell_notes(prad_job *job, const prad_texts *notes) {
    for (size_t index = 0; index < notes->count; index++) {
        PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_NOTE, notes->items[index]));
    }
    return PRAD_OK;
}

prad_status prad_job_open_folder(prad_job *job) {
    const char *folder = job->options->output;
    if (folder == NULL || *folder == '\0') {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE, "no output folder. Name one with -o");
    }
    return prad_folder_create(folder, job->error);
}

prad_status prad_job_open_cache(prad_job *job) {
    const char *folder = NULL;
    PRAD_TRY(prad_job_output_path(job, "cache", &folder));
    return prad_cache_open(folder, &job->cache, job->error);
}

/* An input may name a sheet after its file. */
static bool is_file_of(prad_job *job, const char *input, const char *path) {
    const char *file = prad_table_file_of(job->arena, input);
    return prad_file_is_same(file != NULL ? file : input, path);
}

prad_status prad_job_guard_inputs(prad_job *job, const char *path) {
    const prad_options *options = job->options;
    const char *inputs[] = {job->inputs[0], job->inputs[1], options->model, options->mask,
                            options->gland};
    for (size_t index = 0; index < PRAD_COUNT_OF(inputs); index++) {
        if (inputs[index] != NULL && is_file_of(job, inputs[index], path)) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "%s: this input would be overwritten. Choose another output with -o",
                             path);
        }
    }
    /* Every output comes this way, and none may hold text that was cut short. */
    return prad_arena_status(job->arena);
}

prad_status prad_job_output_path(prad_job *job, const char *name, const char **path) {
    /* A study goes on without a step that failed, but none that was cut short may be written. */
    PRAD_TRY(prad_runtime_status(&job->runtime));
    PRAD_ASSIGN_OR_RETURN(*path, prad_path_join(job->arena, job->options->output, name));
    return prad_job_guard_inputs(job, *path);
}

prad_status prad_job_write(prad_job *job, const char *name, const prad_text *text) {
    const char *path = NULL;
    PRAD_TRY(prad_arena_status(text->arena));
    PRAD_TRY(prad_job_output_path(job, name, &path));
    return prad_file_write(path, prad_text_get(text), text->length, job->error);
}

bool prad_job_folder_has(prad_job *job, const char *name) {
    const char *path = prad_path_join(job->arena, job->options->output, name);
    return path != NULL && prad_file_exists(path);
}
