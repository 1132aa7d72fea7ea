/* A recipe's YAML, followed by up to three arguments of --set. */
#include "fuzz/target.h"

#include "workflow/recipe/recipe.h"

#include <string.h>

static void make_designs(prad_job *job, const prad_recipe *recipe) {
    prad_design design;
    fuzz_accepted(prad_recipe_design(job, recipe, NULL, &design), job->error);
    for (size_t index = 0; index < recipe->baselines.count; index++) {
        fuzz_accepted(prad_recipe_design(job, recipe, &recipe->baselines.items[index], &design),
                      job->error);
    }
}

/* Each run saves its recipe, so that it can be repeated. */
static void write_and_read_back(prad_job *job, const prad_recipe *recipe) {
    prad_text yaml = {.arena = job->arena};
    fuzz_require(prad_recipe_format(recipe, &yaml) == PRAD_OK);
    const char *path = fuzz_file(job->arena, "saved.yaml", yaml.bytes, yaml.length);
    prad_recipe copy;
    /* Aliases are written out in full, so the copy can be past a limit. */
    if (fuzz_accepted(prad_recipe_read(job, path, &copy), job->error)) {
        prad_text again = {.arena = job->arena};
        fuzz_require(prad_recipe_format(&copy, &again) == PRAD_OK);
        fuzz_require(strcmp(prad_text_get(&yaml), prad_text_get(&again)) == 0);
    } else if (strstr(job->error->message, "limit of") == NULL) {
        fuzz_fail(job->error->message, __FILE__, __LINE__);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PRAD_SCRATCH(arena);
    prad_bytes parts[4] = {0};
    const size_t count = fuzz_split(&arena, data, size, PRAD_COUNT_OF(parts), parts);
    const char *assignments[] = {parts[1].data, parts[2].data, parts[3].data};
    const prad_options options = {.recipe =
                                      fuzz_file(&arena, "study.yaml", parts[0].data, parts[0].size),
                                  .set = {.count = count - 1, .items = assignments}};
    prad_error error = {0};
    prad_job job = {.arena = &arena, .options = &options, .error = &error};
    prad_recipe recipe;
    if (fuzz_accepted(prad_recipe_load(&job, &recipe), &error)) {
        make_designs(&job, &recipe);
        write_and_read_back(&job, &recipe);
    }
    return 0;
}
