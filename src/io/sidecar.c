#include "io/sidecar.h"

#include "base/file.h"
#include "base/number.h"
#include "codec/json.h"
#include "io/diffusivity.h"
#include "io/scanner.h"

#include <math.h>
#include <string.h>

enum {
    SIDECAR_BYTE_LIMIT = 1 << 20
};

static prad_status read_text(prad_arena *arena, const char *path, prad_bytes *text,
                             prad_error *error) {
    PRAD_TRY(prad_file_read(arena, path, SIDECAR_BYTE_LIMIT, text, error));
    const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (prad_starts_with(text->data, byte_order_mark)) {
        text->data += strlen(byte_order_mark);
        text->size -= strlen(byte_order_mark);
    }
    return PRAD_OK;
}

static prad_status refuse_word(const char *word, size_t length, size_t position,
                               prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "value %zu, '%s', is not a number. Give one number for each volume, in plain "
                     "text with spaces, commas or line breaks between them",
                     position, prad_header_quote(word, length).text);
}

static prad_status parse_numbers(prad_arena *arena, const char *text, size_t size,
                                 prad_numbers *values, prad_error *error) {
    const char *separators = " ,;\t\r\n";
    const char *end = text + size;
    *values = (prad_numbers){0};
    PRAD_NEW_UNSET(arena, values->items, size / 2 + 1);
    while ((text += strspn(text, separators)) < end || values->count == 0) {
        const size_t length = strcspn(text, separators);
        double *value = &values->items[values->count++];
        if (length == 0 || !prad_number_parse(text, length, value) || !isfinite(*value)) {
            return refuse_word(text, length, values->count, error);
        }
        text += length;
    }
    return PRAD_OK;
}

static prad_status read_numbers(prad_arena *arena, const char *path, prad_numbers *values,
                                prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_bytes text;
    PRAD_TRY(read_text(&scratch, path, &text, error));
    const prad_status status = parse_numbers(arena, text.data, text.size, values, error);
    return prad_blame(path, status, error);
}

static prad_status read_json(prad_arena *arena, const char *path, prad_value **document,
                             prad_error *error) {
    prad_bytes text;
    PRAD_TRY(read_text(arena, path, &text, error));
    const prad_status status = prad_json_parse(arena, text.data, text.size, document, error);
    return status == PRAD_OK || status == PRAD_ERROR_MEMORY
               ? status
               : PRAD_FAIL_AT(error, PRAD_ERROR_INPUT, "%s", path);
}

/* BIDS gives seconds. A single number is repeated `repeats` times. If there are none, `times`
 * stays as it is. */
static prad_status read_times(prad_arena *arena, const char *path, const prad_value *given,
                              double per_second, size_t repeats, prad_numbers *times,
                              prad_error *error) {
    if (given == NULL) {
        return PRAD_OK;
    }
    const bool is_list = given->kind == PRAD_VALUE_LIST;
    prad_numbers found = {.count = is_list ? given->count : repeats};
    PRAD_NEW_UNSET(arena, found.items, found.count);
    for (size_t index = 0; index < found.count; index++) {
        const prad_value *item = is_list ? given->items[index] : given;
        if (item->kind != PRAD_VALUE_NUMBER) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: %s %zu is not a number. List the times in seconds", path,
                             given->key, index + 1);
        }
        found.items[index] = item->number * per_second;
    }
    *times = found.count > 0 ? found : *times;
    return PRAD_OK;
}

static const prad_value *frame_times_in(const prad_value *document) {
    const prad_value *starts = prad_value_find(document, "FrameTimesStart");
    return starts != NULL ? starts : prad_value_find(document, "VolumeTiming");
}

static uint64_t scanner_in(const prad_value *document) {
    const prad_value *maker = prad_value_find(document, "Manufacturer");
    const prad_value *model = prad_value_find(document, "ManufacturersModelName");
    const prad_value *field = prad_value_find(document, "MagneticFieldStrength");
    return prad_scanner_digest(maker != NULL ? maker->text : NULL,
                               model != NULL ? model->text : NULL,
                               field != NULL ? field->number : 0);
}

/* Whether a value of the image type is one of `words`, or the description passes `test`. */
static bool is_marked(const prad_value *document, const char *words, bool (*test)(const char *)) {
    const prad_value *type = prad_value_find(document, "ImageType");
    const prad_value *description = prad_value_find(document, "SeriesDescription");
    bool is =
        description != NULL && description->kind == PRAD_VALUE_TEXT && test(description->text);
    for (size_t index = 0; type != NULL && type->kind == PRAD_VALUE_LIST && index < type->count;
         index++) {
        const prad_value *word = type->items[index];
        is |= word->kind == PRAD_VALUE_TEXT && prad_header_is_one_of(word->text, words);
    }
    return is;
}

/* Where BIDS' RepetitionTime is that of whole volumes, the other key has DICOM's. */
static double repetition_time_ms(const prad_value *document) {
    const prad_value *time = prad_value_find(document, "RepetitionTimeExcitation");
    time = time != NULL ? time : prad_value_find(document, "RepetitionTime");
    return time != NULL && time->kind == PRAD_VALUE_NUMBER ? 1000 * time->number : 0;
}

static prad_status read_facts(prad_arena *arena, const char *path, prad_volume_use use,
                              bool is_alone, prad_volume *volume, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_value *document = NULL;
    PRAD_TRY(read_json(&scratch, path, &document, error));
    if (use == PRAD_USE_SERIES && is_marked(document, "CALC_BVALUE|", prad_describes_computed_b)) {
        return prad_blame(path, prad_refuse_computed_b(error), error);
    }
    volume->scanner = scanner_in(document);
    volume->repetition_time_ms = repetition_time_ms(document);
    const prad_value *units = prad_value_find(document, "Units");
    if (units != NULL && units->kind == PRAD_VALUE_TEXT) {
        volume->adc_unit = prad_diffusivity_unit(units->text);
    }
    volume->is_exponential_adc =
        volume->adc_unit == 0 && is_marked(document, "EADC|EXP|", prad_describes_exponential_adc);
    const bool is_whole = is_alone && volume->frames > 1;
    const size_t repeats = is_whole || volume->echo_times_ms.count > 0 ? 0 : volume->frames;
    PRAD_TRY(read_times(arena, path, prad_value_find(document, "EchoTime"), 1000, repeats,
                        &volume->echo_times_ms, error));
    PRAD_TRY(read_times(arena, path, frame_times_in(document), 1, 1, &volume->times_s, error));
    if (volume->times_s.count != 0 && volume->times_s.count != volume->frames) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it has %zu frame times for %zu volumes. Give one for each volume",
                         path, volume->times_s.count, volume->frames);
    }
    return PRAD_OK;
}

prad_status prad_sidecars_read(prad_arena *arena, const char *path, prad_volume_use use,
                               bool is_alone, prad_volume *volume, prad_texts *notes,
                               prad_error *error) {
    const char *bval = prad_path_with_ending(arena, path, ".bval");
    const char *json = prad_path_with_ending(arena, path, ".json");
    if (bval == NULL || json == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    if (use != PRAD_USE_IMAGE && prad_file_exists(bval)) {
        PRAD_TRY(read_numbers(arena, bval, &volume->b_values, error));
    }
    if (!prad_file_exists(json)) {
        return PRAD_OK;
    }
    /* Most images need nothing from their JSON, so a fault in it does not stop them. A series may
     * have its times there, and must not be fitted to others. */
    prad_volume informed = *volume;
    const prad_status status = read_facts(arena, json, use, is_alone, &informed, error);
    *volume = status == PRAD_OK ? informed : *volume;
    return status == PRAD_ERROR_INPUT && use != PRAD_USE_SERIES
               ? PRAD_NOTE(arena, notes, "%s. Until then the file is ignored", error->message)
               : status;
}

static prad_status read_axis(prad_arena *arena, const char *list_or_path, bool is_of_echoes,
                             prad_numbers *values, prad_error *error) {
    if (!prad_file_exists(list_or_path)) {
        const prad_status status =
            parse_numbers(arena, list_or_path, strlen(list_or_path), values, error);
        return status == PRAD_ERROR_INPUT
                   ? PRAD_FAIL(error, PRAD_ERROR_USAGE,
                               "'%s' is neither a file nor a list of numbers. Check the path, or "
                               "give a list such as 0,500,1000",
                               list_or_path)
                   : status;
    }
    if (!prad_path_ends_with(list_or_path, ".json")) {
        return read_numbers(arena, list_or_path, values, error);
    }
    prad_value *document = NULL;
    *values = (prad_numbers){0};
    PRAD_TRY(read_json(arena, list_or_path, &document, error));
    const prad_value *listed =
        is_of_echoes ? prad_value_find(document, "EchoTime") : frame_times_in(document);
    PRAD_TRY(read_times(arena, list_or_path, listed, is_of_echoes ? 1000 : 1, 0, values, error));
    return values->count > 0
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "%s: it has no list under %s. List the times there in seconds",
                           list_or_path, is_of_echoes ? "EchoTime" : "FrameTimesStart");
}

prad_status prad_axis_read(prad_arena *arena, const char *list_or_path, prad_numbers *values,
                           prad_error *error) {
    return read_axis(arena, list_or_path, true, values, error);
}

prad_status prad_frame_times_read(prad_arena *arena, const char *list_or_path, prad_numbers *values,
                                  prad_error *error) {
    return read_axis(arena, list_or_path, false, values, error);
}
