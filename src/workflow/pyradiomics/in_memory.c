#include "workflow/pyradiomics/in_memory.h"

#include "base/number.h"
#include "codec/python.h"
#include "workflow/memory.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* NULL leaves `number` as it is. */
static prad_status read_whole(const char *name, const char *text, int least, int *number,
                              prad_error *error) {
    double value = *number;
    if (text != NULL && !(prad_number_parse(text, strlen(text), &value) && value >= least &&
                          value <= INT_MAX && value == floor(value))) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "%s: '%s' cannot be used. Give a whole number from %d", name, text, least);
    }
    *number = (int)value;
    return PRAD_OK;
}

static prad_status read_image(prad_job *job, prad_volume *image, prad_texts *notes) {
    const prad_image *held = prad_job_held_image(job, job->inputs[0]);
    if (held == NULL) {
        return prad_image_read(job->arena, job->inputs[0], image, notes, job->error);
    }
    PRAD_TRY(prad_held_read_as_stored(job->arena, held, image, notes, job->error));
    return prad_volume_check_use(job->arena, held->name, PRAD_USE_IMAGE, image, notes, job->error);
}

static prad_status read_mask(prad_job *job, prad_volume *mask, prad_texts *notes) {
    const prad_image *held = prad_job_held_image(job, job->inputs[1]);
    prad_pairs pairs;
    return held != NULL
               ? prad_held_read_as_stored(job->arena, held, mask, notes, job->error)
               : prad_volume_file_read(job->arena, job->inputs[1], mask, &pairs, notes, job->error);
}

static prad_status take_map(const void *listener, const prad_extractor_map *map,
                            prad_error *error) {
    (void)error;
    const prad_options *options = listener;
    prad_image image = prad_held_describe(map->grid, PRAD_FLOAT64);
    image.name = map->name;
    double *room = NULL;
    PRAD_ASSIGN_OR_RETURN(room, options->memory->room_for_map(options->listener, &image));
    prad_region_spread(map->region, map->values, map->blank, &map->box, room);
    return PRAD_OK;
}

/* The diagnostics come first. The value of a map is nothing. */
static prad_status hand_over(prad_job *job, const prad_value *results, const prad_texts *notes) {
    static const char prefix[] = "diagnostics_";
    prad_value diagnostics = {.kind = PRAD_VALUE_MAP, .items = results->items};
    const char **names = NULL;
    double *values = NULL;
    size_t count = 0;
    PRAD_NEW_UNSET(job->arena, names, results->count);
    PRAD_NEW_UNSET(job->arena, values, results->count);
    for (size_t index = 0; index < results->count; index++) {
        const prad_value *item = results->items[index];
        if (prad_starts_with(item->key, prefix)) {
            diagnostics.count++;
        } else if (item->kind == PRAD_VALUE_NUMBER) {
            names[count] = item->key;
            values[count++] = item->number;
        }
    }
    prad_text json = {.arena = job->arena};
    prad_python_add_json(&json, &diagnostics);
    PRAD_TRY(prad_arena_status(job->arena));
    const prad_row row = {
        "", count, names, values, notes->count, notes->items, prad_text_get(&json)};
    job->options->memory->take_row(job->options->listener, &row);
    return PRAD_OK;
}

prad_status prad_case_run_in_memory(prad_job *job, const prad_pyradiomics_parameters *parameters,
                                    bool wants_maps) {
    const prad_options *options = job->options;
    if (job->inputs[1] == NULL || (wants_maps && !prad_job_takes_maps(job))) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "results in memory need an image and a mask, and maps need room_for_map");
    }
    prad_volume image;
    prad_volume mask;
    prad_texts notes = {0};
    prad_extractor_request request = {.parameters = parameters,
                                      .image = &image,
                                      .mask = &mask,
                                      .label = parameters->settings.label,
                                      .label_channel = parameters->settings.label_channel,
                                      .take_map = wants_maps ? take_map : NULL,
                                      .listener = options,
                                      .takes_in_turn = true};
    PRAD_TRY(read_whole("label", options->label, 1, &request.label, job->error));
    PRAD_TRY(read_whole("label_channel", options->channel, 0, &request.label_channel, job->error));
    PRAD_TRY(read_image(job, &image, &notes));
    PRAD_TRY(read_mask(job, &mask, &notes));
    prad_value results = {.kind = PRAD_VALUE_MAP};
    PRAD_TRY(prad_blame(
        job->inputs[1],
        prad_extractor_execute(job->arena, &job->runtime, &request, &results, &notes, job->error),
        job->error));
    return hand_over(job, &results, &notes);
}
