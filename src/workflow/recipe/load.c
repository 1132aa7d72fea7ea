/* From a name or a file, and the options, to a recipe that can run. */
#include "workflow/recipe/recipe.h"

#include "base/embedded.h"
#include "base/file.h"
#include "codec/yaml.h"
#include "features/pyradiomics/parameters.h"
#include "workflow/recipe/override.h"

#include <string.h>

enum {
    RECIPE_SIZE_LIMIT = 1 << 20
};

static prad_status builtin_names(prad_arena *arena, prad_texts *names) {
    for (const prad_embedded_file *file = prad_builtin_recipes; file->name != NULL; file++) {
        PRAD_TRY(prad_texts_add(arena, names, prad_path_with_ending(arena, file->name, "")));
    }
    return PRAD_OK;
}

static prad_status find_text(prad_job *job, const char *name, prad_bytes *text) {
    prad_texts names = {0};
    PRAD_TRY(builtin_names(job->arena, &names));
    const char *choices = prad_texts_join(job->arena, &names, names.count);

    const size_t found = prad_texts_find(&names, name);
    if (found < names.count) {
        const char *builtin = prad_builtin_recipes[found].text;
        *text = (prad_bytes){(char *)builtin, strlen(builtin)};
        return PRAD_OK;
    }
    if (!prad_file_exists(name)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: there is no such recipe or file. The recipes are: %s", name, choices);
    }
    return prad_file_read(job->arena, name, RECIPE_SIZE_LIMIT, text, job->error);
}

/* The recipe that a parameter file of PyRadiomics stands for, with its parameters put in. */
static const char host_of_parameters[] = "pyradiomics";

static bool is_parameter_file(const prad_value *document) {
    bool has_section = false;
    for (const prad_setting *key = prad_pyradiomics_file_table; key->name != NULL; key++) {
        has_section |= prad_value_find(document, key->name) != NULL;
    }
    return has_section && prad_value_find(document, "format") == NULL;
}

static prad_status host_parameters(prad_job *job, prad_value **document) {
    prad_value *parameters = *document;
    prad_bytes text;
    PRAD_TRY(find_text(job, host_of_parameters, &text));
    PRAD_TRY(prad_yaml_parse(job->arena, text.data, text.size, document, job->error));
    prad_value *family =
        prad_value_find(prad_value_find(*document, "extraction"), "families")->items[0];
    parameters->key = family->items[0]->key;
    family->line = 0;
    family->items[0] = parameters;
    return PRAD_OK;
}

static prad_status parse(prad_job *job, const prad_bytes *text, prad_recipe *recipe) {
    prad_value *document = NULL;
    PRAD_TRY(prad_yaml_parse(job->arena, text->data, text->size, &document, job->error));
    PRAD_TRY(is_parameter_file(document) ? host_parameters(job, &document) : PRAD_OK);
    PRAD_TRY(prad_check_format(document, PRAD_RECIPE_FORMAT, job->error));
    return prad_settings_read(job->arena, &prad_recipe_settings, document, recipe, job->error);
}

prad_status prad_recipe_read(prad_job *job, const char *name, prad_recipe *recipe) {
    prad_bytes text;
    PRAD_TRY(find_text(job, name, &text));
    const prad_status status = parse(job, &text, recipe);
    if (status == PRAD_OK || status == PRAD_ERROR_MEMORY) {
        return status;
    }
    return PRAD_FAIL_AT(job->error, PRAD_ERROR_INPUT, "%s", name);
}

/* Options are short ways to say --set. */
static prad_status changes_from_options(prad_job *job, prad_value *changes) {
    const prad_options *options = job->options;
    const struct {
        const char *key;
        const char *value;
    } shorthands[] = {
        {"images", options->images},
        /* Positive values belong to their label, so a new label drops the old ones. */
        {"task.positive", options->label != NULL ? "" : NULL},
        {"task.positive", options->positive},
        {"task.label", options->label},
        {"task.features", options->features},
        {"task.exclude", options->exclude},
        {"task.unit", options->unit},
        {"protocol", options->protocol},
        {"seed", options->seed},
        {"permutations", options->permutations},
        {"extraction.perturbation.copies", options->perturb},
        {"input.encoding", options->encoding},
        {"compare", options->compare ? "true" : NULL},
    };
    for (size_t index = 0; index < PRAD_COUNT_OF(shorthands); index++) {
        if (shorthands[index].value != NULL) {
            prad_value_add(job->arena, changes, shorthands[index].key,
                           prad_value_text(job->arena, shorthands[index].value));
        }
    }
    if (options->column.count > 0) {
        const prad_texts columns = {options->column.count, options->column.items};
        prad_value_add(job->arena, changes, "input.columns",
                       prad_value_texts(job->arena, &columns));
    }
    for (size_t index = 0; index < options->set.count; index++) {
        PRAD_TRY(prad_override_parse(job->arena, options->set.items[index], changes, job->error));
    }
    return prad_arena_status(job->arena);
}

/* The published settings apply last, so one that the user also set must take the user's value. */
static void let_changes_win(const prad_value *changes, const prad_published *published) {
    for (size_t index = 0; index < changes->count; index++) {
        prad_value *setting = prad_value_find(published->set, changes->items[index]->key);
        if (setting != NULL) {
            *setting = *changes->items[index];
        }
    }
}

prad_status prad_recipe_apply_options(prad_job *job, prad_recipe *recipe) {
    prad_value *changes = NULL;
    PRAD_ASSIGN_OR_RETURN(changes, prad_value_new(job->arena, PRAD_VALUE_MAP));
    PRAD_TRY(changes_from_options(job, changes));
    PRAD_TRY(prad_override(job->arena, &prad_recipe_settings, changes, recipe, job->error));
    if (recipe->protocol == PRAD_PROTOCOL_PUBLISHED) {
        let_changes_win(changes, &recipe->published);
    }
    return PRAD_OK;
}

prad_status prad_recipe_load(prad_job *job, prad_recipe *recipe) {
    const char *name = job->options->recipe;
    PRAD_TRY(prad_recipe_read(job, name != NULL ? name : "default", recipe));
    return prad_recipe_apply_options(job, recipe);
}

prad_status prad_recipe_load_or_default(prad_job *job, prad_recipe *recipe) {
    if (job->options->recipe != NULL) {
        return prad_recipe_load(job, recipe);
    }
    PRAD_TRY(prad_settings_read(job->arena, &prad_recipe_settings, NULL, recipe, job->error));
    return prad_recipe_apply_options(job, recipe);
}

static prad_status apply_design_changes(prad_job *job, const prad_value *changes,
                                        prad_recipe *recipe) {
    for (size_t index = 0; index < changes->count; index++) {
        const char *key = changes->items[index]->key;
        if (strstr(key, "pipeline") != key && strstr(key, "validation") != key) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "'%s' cannot be set here. Only the pipeline and the validation can",
                             key);
        }
    }
    return prad_override(job->arena, &prad_recipe_settings, changes, recipe, job->error);
}

prad_status prad_recipe_design(prad_job *job, const prad_recipe *recipe,
                               const prad_variant *variant, prad_design *design) {
    prad_recipe changed = *recipe;
    if (recipe->protocol == PRAD_PROTOCOL_PUBLISHED) {
        const prad_status status = apply_design_changes(job, recipe->published.set, &changed);
        if (status != PRAD_OK) {
            return PRAD_FAIL_AT(job->error, status, "in the recipe's published protocol");
        }
    }
    if (variant != NULL) {
        const prad_status status = apply_design_changes(job, variant->set, &changed);
        if (status != PRAD_OK) {
            return PRAD_FAIL_AT(job->error, status,
                                "in the recipe's baseline or variant '%s', which you can remove",
                                variant->name);
        }
    }
    *design = (prad_design){.pipeline = changed.pipeline,
                            .validation = changed.validation,
                            .seed = (uint64_t)changed.seed,
                            .permutations = variant == NULL ? (size_t)changed.permutations : 0};
    return prad_design_check(design, job->error);
}

static prad_status list_recipes(prad_job *job) {
    prad_texts names = {0};
    PRAD_TRY(builtin_names(job->arena, &names));
    for (size_t index = 0; index < names.count; index++) {
        prad_recipe recipe;
        PRAD_TRY(prad_recipe_read(job, names.items[index], &recipe));
        PRAD_TRY(PRAD_TELL(job, RESULT, "%-14s %s%s%s%s", names.items[index], recipe.title,
                           *recipe.citation != '\0' ? " (" : "", recipe.citation,
                           *recipe.citation != '\0' ? ")" : ""));
    }
    return PRAD_OK;
}

static prad_status print_recipe(prad_job *job) {
    prad_recipe recipe;
    prad_text yaml = {.arena = job->arena};
    PRAD_TRY(prad_recipe_read(job, job->inputs[0], &recipe));
    PRAD_TRY(prad_recipe_apply_options(job, &recipe));
    PRAD_TRY(prad_recipe_format(&recipe, &yaml));
    return PRAD_TELL(job, RESULT, "%.*s", (int)yaml.length - 1, prad_text_get(&yaml));
}

prad_status prad_recipes(const char *name, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(name != NULL ? print_recipe : list_recipes, name, NULL, options,
                            outcome);
}
