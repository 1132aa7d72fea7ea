/* A lesion as another scan might have shown it. */
#include "base/digest.h"
#include "image/resample.h"
#include "prep/perturbation.h"
#include "workflow/view/stored.h"

/* What tells a lesion from all others, wherever its row stands and whatever its files are called.
 */
static prad_status identify(const prad_view *view, uint64_t *identity) {
    const prad_plan *plan = view->exam->plan;
    const prad_cohort *cohort = plan->cohort;
    const prad_column *keys[] = {cohort->patient, cohort->exam,       cohort->lesion,
                                 cohort->scan,    cohort->mask_label, plan->point[0],
                                 plan->point[1],  plan->point[2]};
    PRAD_SCRATCH(scratch);
    prad_text text = {.arena = &scratch};
    for (size_t key = 0; key < PRAD_COUNT_OF(keys); key++) {
        prad_text_add_format(&text, "%s\n", prad_cell(keys[key], view->row));
    }
    PRAD_TRY(prad_arena_status(&scratch));
    *identity = prad_digest(text.bytes, text.length);
    return PRAD_OK;
}

prad_status prad_view_measure_noise(prad_view *view, const prad_runtime *runtime, double *noise,
                                    prad_error *error) {
    const double margin_mm = 10;
    const prad_box around = prad_view_surroundings(view, margin_mm);
    prad_view quiet = *view;
    prad_patch patch;
    quiet.notes = (prad_texts){0};
    PRAD_TRY(prad_view_stored_patch(&quiet, runtime, &around, &patch, error));
    return prad_noise_estimate(&patch, noise);
}

prad_status prad_view_perturb(prad_arena *arena, const prad_view *view, size_t copy, double noise,
                              prad_view *perturbed) {
    const prad_plan *plan = view->exam->plan;
    const prad_perturbation *sizes = &plan->extraction.perturbation;
    uint64_t identity = 0;
    PRAD_TRY(identify(view, &identity));
    *perturbed = *view;
    perturbed->arena = arena;
    perturbed->notes = (prad_texts){0};
    /* The lesion moves alike on all its images, but each has noise of its own. */
    prad_random random = prad_random_stream(plan->seed ^ identity, "perturbation", copy);
    perturbed->noise = sizes->noise * noise;
    perturbed->noise_stream =
        prad_random_stream(prad_random_bits(&random), view->source->image->name, 0);
    /* Linear interpolation would blur the copies of an original that was not resampled. */
    perturbed->uses_splines = view->source->image->interpolation == PRAD_INTERPOLATE_LINEAR &&
                              prad_grids_match(&view->grid, &view->stored);
    const bool is_drawn = plan->extraction.square.pixels == 0;
    PRAD_TRY(
        prad_region_perturb(arena, &view->lesion, sizes, is_drawn, &random, &perturbed->lesion));
    perturbed->grid = perturbed->lesion.grid;
    return PRAD_OK;
}
