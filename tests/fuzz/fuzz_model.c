/* model.json: it is read, its features are laid out, and it scores a row. */
#include "fuzz/target.h"

#include "features/bank.h"
#include "workflow/model/model_file.h"

#include <math.h>

static void lay_out_features(prad_arena *arena, const prad_extraction *extraction) {
    for (size_t index = 0; index < extraction->images.count; index++) {
        const prad_image_recipe *image = &extraction->images.items[index];
        const prad_texture_scale scale = {image->windows, image->grey_range.items[0],
                                          image->grey_range.items[1]};
        const prad_bank *bank = NULL;
        prad_error error = {0};
        fuzz_check_text(prad_image_fingerprint(arena, extraction, image));
        fuzz_accepted(prad_bank_create(arena, &extraction->families, &scale, &bank, &error),
                      &error);
    }
}

static void score(prad_arena *arena, const prad_predictor *predictor) {
    const prad_texts *inputs = prad_predictor_inputs(predictor);
    double *values = prad_arena_zeroed(arena, inputs->count + 1, sizeof *values);
    fuzz_require(values != NULL);
    values[0] = NAN;
    double result = 0;
    prad_texts sentences = {0};
    fuzz_require(prad_predictor_apply(&(prad_runtime){.threads = 1}, predictor, values, 1,
                                      &result) == PRAD_OK);
    fuzz_require(prad_predictor_describe(arena, predictor, &sentences) == PRAD_OK);
    fuzz_check_texts(&sentences);
    fuzz_check_texts(inputs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PRAD_SCRATCH(arena);
    const char *path = fuzz_file(&arena, "model.json", data, size);
    prad_error error = {0};
    prad_job job = {.arena = &arena, .options = &(prad_options){0}, .error = &error};
    prad_model model;
    if (fuzz_accepted(prad_model_read(&job, path, &model), &error)) {
        lay_out_features(&arena, &model.extraction);
        for (size_t index = 0; index < model.parts.count; index++) {
            score(&arena, model.parts.items[index].predictor);
        }
    }
    return 0;
}
