#include "workflow/output/sidecar_files.h"

#include "base/file.h"
#include "codec/json.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDECAR_BYTE_LIMIT = 1 << 20
};

typedef struct sidecar {
    const char *ending;
    prad_text text; /* Empty if the volume needs no such file. */
    const char *path;
    bool is_sources; /* The source has the same name but for its ending, and so shares it. */
} sidecar;

static void format_b_values(const prad_numbers *values, prad_text *text) {
    for (size_t index = 0; index < values->count; index++) {
        prad_text_add_number(text, values->items[index]);
        prad_text_add(text, index + 1 < values->count ? " " : "\n");
    }
}

static prad_status format_facts(prad_job *job, const prad_volume *volume, prad_text *text) {
    prad_arena *arena = job->arena;
    prad_value *facts = NULL;
    PRAD_ASSIGN_OR_RETURN(facts, prad_value_new(arena, PRAD_VALUE_MAP));
    if (volume->echo_times_ms.count > 0) {
        prad_value *list =
            prad_value_add(arena, facts, "EchoTime", prad_value_new(arena, PRAD_VALUE_LIST));
        for (size_t index = 0; index < volume->echo_times_ms.count; index++) {
            prad_value_add(arena, list, NULL,
                           prad_value_number(arena, volume->echo_times_ms.items[index] / 1000));
        }
    }
    if (volume->times_s.count > 0) {
        prad_value_add(arena, facts, "VolumeTiming",
                       prad_value_numbers(arena, volume->times_s.items, volume->times_s.count));
    }
    if (volume->adc_unit > 0) {
        const double power = round(log10(volume->adc_unit));
        const char *unit = power == 0   ? "mm^2/s"
                           : power == 6 ? "m^2/s"
                                        : prad_arena_format(arena, "10^%.0f mm^2/s", power);
        prad_value_add(arena, facts, "Units", prad_value_text(arena, unit));
    }
    if (volume->is_exponential_adc) {
        prad_value *type =
            prad_value_add(arena, facts, "ImageType", prad_value_new(arena, PRAD_VALUE_LIST));
        prad_value_add(arena, type, NULL, prad_value_text(arena, "EADC"));
    }
    /* BIDS allows it only where the volumes have no times. */
    if (volume->repetition_time_ms > 0 && volume->times_s.count == 0) {
        prad_value_add(arena, facts, "RepetitionTime",
                       prad_value_number(arena, volume->repetition_time_ms / 1000));
    }
    if (facts->count > 0) {
        prad_value_add(arena, facts, "ConversionSoftware", prad_value_text(arena, "prostrad"));
        PRAD_TRY(prad_json_format(facts, text, job->error));
    }
    return prad_arena_status(arena);
}

/* A file that is left over would be read with the new volume, and one that belongs to another image
 * must not be touched. */
static prad_status check_place(prad_job *job, const prad_texts *sources, const char *output,
                               sidecar *file) {
    PRAD_ASSIGN_OR_RETURN(file->path, prad_path_with_ending(job->arena, output, file->ending));
    if (!prad_file_exists(file->path)) {
        return PRAD_OK;
    }
    bool is_an_input = false;
    for (size_t index = 0; index < sources->count; index++) {
        const char *own = NULL;
        PRAD_ASSIGN_OR_RETURN(
            own, prad_path_with_ending(job->arena, sources->items[index], file->ending));
        is_an_input |=
            !prad_folder_exists(sources->items[index]) && prad_file_is_same(own, file->path);
    }
    prad_bytes old;
    PRAD_TRY(prad_file_read(job->arena, file->path, SIDECAR_BYTE_LIMIT, &old, job->error));
    const bool is_ours = strcmp(file->ending, ".json") == 0
                             ? strstr(old.data, "\"prostrad\"") != NULL &&
                                   strstr(old.data, "\"ConversionSoftware\"") != NULL
                             : prad_volume_is_ours(output);
    file->is_sources = is_an_input && sources->count == 1;
    if (file->is_sources || strcmp(old.data, prad_text_get(&file->text)) == 0 ||
        (is_ours && !is_an_input)) {
        return PRAD_OK;
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                     "%s: this belongs to another image, and would be overwritten or read with %s. "
                     "Remove it, or choose another output with -o",
                     file->path, output);
}

static prad_status settle(prad_job *job, const sidecar *file, prad_texts *written) {
    if (file->is_sources) {
        return PRAD_OK;
    }
    if (file->text.length > 0) {
        PRAD_TRY(prad_file_write(file->path, file->text.bytes, file->text.length, job->error));
        return prad_texts_add(job->arena, written, file->path);
    }
    if (prad_file_exists(file->path) && remove(file->path) != 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_SYSTEM,
                         "%s: this is left from an earlier image, and cannot be removed. Choose "
                         "another output with -o",
                         file->path);
    }
    return PRAD_OK;
}

prad_status prad_sidecar_files_write(prad_job *job, const prad_texts *sources,
                                     const prad_volume *volume, const char *path,
                                     prad_texts *written) {
    sidecar b_values = {.ending = ".bval", .text.arena = job->arena};
    sidecar facts = {.ending = ".json", .text.arena = job->arena};
    format_b_values(&volume->b_values, &b_values.text);
    PRAD_TRY(format_facts(job, volume, &facts.text));
    PRAD_TRY(check_place(job, sources, path, &b_values));
    PRAD_TRY(check_place(job, sources, path, &facts));
    PRAD_TRY(settle(job, &b_values, written));
    return settle(job, &facts, written);
}
