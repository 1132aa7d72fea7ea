#include "workflow/prepared.h"

typedef struct preparation {
    prad_options options; /* First, so that the job's options lead back here. */
    prad_status (*read)(prad_job *job, prad_prepared *prepared);
    prad_prepared **prepared;
} preparation;

static prad_status keep_text(prad_arena *arena, const char **text) {
    if (*text != NULL) {
        PRAD_ASSIGN_OR_RETURN(*text, prad_arena_format(arena, "%s", *text));
    }
    return PRAD_OK;
}

static prad_status keep_texts(prad_arena *arena, prad_repeated_option *option) {
    const char **given = option->items;
    PRAD_NEW(arena, option->items, option->count);
    for (size_t index = 0; index < option->count; index++) {
        option->items[index] = given[index];
        PRAD_TRY(keep_text(arena, &option->items[index]));
    }
    return PRAD_OK;
}

/* Settings may point into the options that changed them, which the caller is free to discard. */
static prad_status keep_options(prad_arena *arena, prad_options *options) {
    const char **texts[] = {&options->images,    &options->label,   &options->positive,
                            &options->features,  &options->exclude, &options->encoding,
                            &options->image_name};
    for (size_t index = 0; index < PRAD_COUNT_OF(texts); index++) {
        PRAD_TRY(keep_text(arena, texts[index]));
    }
    PRAD_TRY(keep_texts(arena, &options->column));
    return keep_texts(arena, &options->set);
}

static prad_status prepare(prad_job *job) {
    preparation *work = (preparation *)job->options;
    prad_prepared *prepared = NULL;
    PRAD_NEW(job->arena, prepared, 1);
    PRAD_TRY(keep_options(job->arena, &work->options));
    PRAD_TRY(work->read(job, prepared));
    PRAD_TRY(prad_arena_status(job->arena));
    prad_arena_adopt(&prepared->arena, job->arena);
    *work->prepared = prepared;
    return PRAD_OK;
}

prad_status prad_prepared_create(prad_status (*read)(prad_job *job, prad_prepared *prepared),
                                 const char *input, const prad_options *options,
                                 prad_prepared **prepared, prad_outcome *outcome) {
    preparation work = {*options, read, prepared};
    work.options.should_cancel = NULL;
    work.options.memory = NULL;
    *prepared = NULL;
    return prad_job_perform(prepare, input, NULL, &work.options, outcome);
}

prad_status prad_prepared_require(const void *part, prad_error *error) {
    return part != NULL ? PRAD_OK
                        : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                    "the settings were prepared for another function");
}

const char *prad_prepared_parameters(const prad_prepared *prepared) {
    return prepared->parameters_json;
}

void prad_prepared_free(prad_prepared *prepared) {
    if (prepared != NULL) {
        /* It lies in its own arena. */
        prad_arena arena = prepared->arena;
        prad_arena_free(&arena);
    }
}
