#include "workflow/model/model_file.h"

#include "base/file.h"
#include "codec/json.h"

#include <string.h>

enum {
    DOCUMENT_SIZE_LIMIT = 256 << 20
};

static const char settings_ending[] = ".settings.json";

static prad_value *start_document(prad_arena *arena, const prad_extraction *extraction,
                                  const prad_texts *fingerprints) {
    prad_value *document = prad_value_new(arena, PRAD_VALUE_MAP);
    prad_value_add(arena, document, "format", prad_value_number(arena, PRAD_MODEL_FORMAT));
    prad_value_add(arena, document, "prostrad", prad_value_text(arena, prad_version()));
    prad_value_add(arena, document, "extraction",
                   prad_settings_write(arena, &prad_extraction_settings, extraction));
    prad_value_add(arena, document, "image_settings", prad_value_texts(arena, fingerprints));
    return document;
}

static prad_status write_document(prad_job *job, prad_arena *arena, const char *path,
                                  const prad_value *document) {
    prad_text json = {.arena = arena};
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(prad_json_format(document, &json, job->error));
    return prad_file_write(path, json.bytes, json.length, job->error);
}

static bool has_part(const prad_model *model, const char *name) {
    for (size_t index = 0; index < model->parts.count; index++) {
        if (strcmp(model->parts.items[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void save_part(prad_arena *arena, const prad_model_part *part, prad_value *map) {
    prad_value_add(arena, map, "predictor", prad_predictor_save(arena, part->predictor));
    if (part->details != NULL) {
        prad_value_add(arena, map, "details", part->details);
    }
}

static void save_parts(prad_arena *arena, const prad_model *model, prad_value *document) {
    if (*model->parts.items[0].name == '\0') {
        save_part(arena, &model->parts.items[0], document);
        return;
    }
    prad_value *list =
        prad_value_add(arena, document, "parts", prad_value_new(arena, PRAD_VALUE_LIST));
    for (size_t index = 0; index < model->parts.count; index++) {
        const prad_model_part *part = &model->parts.items[index];
        prad_value *map = prad_value_add(arena, list, NULL, prad_value_new(arena, PRAD_VALUE_MAP));
        prad_value_add(arena, map, "name", prad_value_text(arena, part->name));
        save_part(arena, part, map);
    }
}

prad_status prad_model_write(prad_job *job, const prad_model *model) {
    PRAD_SCRATCH(scratch);
    prad_value *document =
        start_document(&scratch, &model->extraction, &model->extraction.fingerprints);
    prad_value_add(&scratch, document, "training_digest",
                   prad_value_text(&scratch, model->training_digest));
    save_parts(&scratch, model, document);
    prad_value_add(&scratch, document, "recipe",
                   prad_settings_write(&scratch, &prad_recipe_settings, &model->recipe));
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, "model.json", &path));
    return write_document(job, &scratch, path, document);
}

prad_status prad_image_settings_write(prad_job *job, const char *table_path,
                                      const prad_extraction *extraction,
                                      const prad_texts *fingerprints) {
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, prad_path_with_ending(&scratch, table_path, settings_ending));
    return write_document(job, &scratch, path, start_document(&scratch, extraction, fingerprints));
}

static prad_status parse_document(prad_job *job, const prad_bytes *bytes, prad_value **document,
                                  prad_extraction *extraction) {
    PRAD_TRY(prad_json_parse(job->arena, bytes->data, bytes->size, document, job->error));
    PRAD_TRY(prad_check_format(*document, PRAD_MODEL_FORMAT, job->error));
    const prad_value *settings = prad_value_find(*document, "extraction");
    const prad_value *fingerprints = prad_value_find(*document, "image_settings");
    if (prad_value_find(*document, "format") == NULL || settings == NULL || fingerprints == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "it lacks the format or the extraction");
    }
    PRAD_TRY(prad_settings_read(job->arena, &prad_extraction_settings, settings, extraction,
                                job->error));
    for (size_t index = 0; index < fingerprints->count; index++) {
        const char *text = fingerprints->items[index]->text;
        PRAD_TRY(prad_texts_add(job->arena, &extraction->fingerprints, text != NULL ? text : ""));
    }
    for (size_t index = 0; index < extraction->images.count; index++) {
        if (prad_image_is_open(extraction, &extraction->images.items[index])) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "the learned settings of %s are missing",
                             extraction->images.items[index].name);
        }
    }
    return PRAD_OK;
}

static prad_status load_part(prad_job *job, const prad_value *map, const char *name,
                             prad_model *model) {
    const prad_value *predictor = prad_value_find(map, "predictor");
    prad_model_part part = {.name = name, .details = prad_value_find(map, "details")};
    if (predictor == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "it lacks the predictor");
    }
    PRAD_TRY(prad_predictor_load(job->arena, predictor, &part.predictor, job->error));
    PRAD_GROW(job->arena, model->parts.items, model->parts.count);
    model->parts.items[model->parts.count++] = part;
    return PRAD_OK;
}

static prad_status load_parts(prad_job *job, const prad_value *document, prad_model *model) {
    const prad_value *list = prad_value_find(document, "parts");
    if (list == NULL) {
        return load_part(job, document, "", model);
    }
    if (list->count == 0 || list->count > PRAD_MODEL_MOST_PARTS) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "it must have 1 to %d parts",
                         PRAD_MODEL_MOST_PARTS);
    }
    for (size_t index = 0; index < list->count; index++) {
        const prad_value *name = prad_value_find(list->items[index], "name");
        if (name == NULL || name->text == NULL || *name->text == '\0' ||
            has_part(model, name->text)) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "part %zu has no name of its own",
                             index + 1);
        }
        PRAD_TRY(load_part(job, list->items[index], name->text, model));
    }
    return PRAD_OK;
}

static prad_status parse_model(prad_job *job, const prad_bytes *bytes, prad_model *model) {
    prad_value *document = NULL;
    PRAD_TRY(parse_document(job, bytes, &document, &model->extraction));
    const prad_value *recipe = prad_value_find(document, "recipe");
    if (recipe == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "it lacks the recipe");
    }
    const prad_value *digest = prad_value_find(document, "training_digest");
    model->training_digest = digest != NULL && digest->text != NULL ? digest->text : "";

    PRAD_TRY(
        prad_settings_read(job->arena, &prad_recipe_settings, recipe, &model->recipe, job->error));
    return load_parts(job, document, model);
}

/* Only what describes the new data can change. The rest is what the model learned under. */
static prad_status refuse_fixed_settings(prad_job *job) {
    static const char *const free_keys[] = {"input.",
                                            "task.label=",
                                            "task.positive",
                                            "task.left_out",
                                            "task.exclude=",
                                            "seed=",
                                            "validation.draws=",
                                            "detection.candidates.",
                                            "detection.examples=",
                                            "detection.labels_are_grades="};
    const prad_repeated_option *set = &job->options->set;
    for (size_t index = 0; index < set->count; index++) {
        bool is_free = false;
        for (size_t key = 0; key < PRAD_COUNT_OF(free_keys); key++) {
            is_free |= prad_starts_with(set->items[index], free_keys[key]);
        }
        if (!is_free) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "--set %s: a model fixes this. Only input.*, the task's label and "
                             "classes, seed, validation.draws, and detection's candidates, "
                             "examples and labels_are_grades can be set",
                             set->items[index]);
        }
    }
    return PRAD_OK;
}

prad_status prad_model_read(prad_job *job, const char *path, prad_model *model) {
    *model = (prad_model){0};
    prad_bytes bytes;
    PRAD_TRY(prad_file_read(job->arena, path, DOCUMENT_SIZE_LIMIT, &bytes, job->error));
    const prad_status status = parse_model(job, &bytes, model);
    if (status != PRAD_OK) {
        return PRAD_FAIL(job->error, status == PRAD_ERROR_MEMORY ? status : PRAD_ERROR_INPUT,
                         "%s: this is not a model that can be used: %s. A model is the model.json "
                         "that run or train wrote",
                         path, job->error->message);
    }
    model->trained_unit = model->recipe.task.unit;
    /* These were true of the training files, and would misread others without a sign. */
    model->recipe.input.encoding = "";
    model->recipe.input.arrival_s = (prad_numbers){0};
    model->recipe.input.adc_unit = PRAD_ADC_UNIT_AUTOMATIC;
    model->recipe.images = (prad_texts){0};
    PRAD_TRY(refuse_fixed_settings(job));
    return prad_recipe_apply_options(job, &model->recipe);
}

prad_status prad_model_require_images(prad_job *job, const char *path, const prad_model *model) {
    if (model->extraction.images.count == 0) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_INPUT,
            "%s: the model was trained on a table without image settings, so it cannot "
            "work from images. Apply it to a table with the same features",
            path);
    }
    return PRAD_OK;
}

prad_status prad_image_settings_read(prad_job *job, const char *table_path,
                                     const prad_texts *fingerprints,
                                     const prad_extraction **extraction) {
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, prad_path_with_ending(job->arena, table_path, settings_ending));
    *extraction = NULL;
    bool belongs = prad_file_exists(path);
    prad_extraction *settings = NULL;
    PRAD_NEW(job->arena, settings, 1);
    if (belongs) {
        prad_bytes bytes;
        prad_value *document = NULL;
        PRAD_TRY(prad_file_read(job->arena, path, DOCUMENT_SIZE_LIMIT, &bytes, job->error));
        const prad_status status = parse_document(job, &bytes, &document, settings);
        if (status != PRAD_OK) {
            return PRAD_FAIL(job->error, status == PRAD_ERROR_MEMORY ? status : PRAD_ERROR_INPUT,
                             "%s: %s. Extract the table again", path, job->error->message);
        }
    }
    for (size_t index = 0; index < settings->fingerprints.count; index++) {
        belongs &= prad_texts_has(fingerprints, settings->fingerprints.items[index]);
    }
    if (!belongs) {
        return PRAD_TELL(job, NOTE,
                         "%s is missing or belongs to another extraction, so the model can score "
                         "feature tables but not images",
                         prad_path_name(path));
    }
    *extraction = settings;
    return PRAD_OK;
}
