/* Telling whether two tables or models were made under the same image settings. */
#include "base/digest.h"
#include "codec/json.h"
#include "workflow/recipe/extraction.h"

#include <inttypes.h>
#include <string.h>

static void remove_key(prad_value *map, const char *key) {
    size_t kept = 0;
    for (size_t index = 0; index < map->count; index++) {
        map->items[kept] = map->items[index];
        kept += strcmp(map->items[index]->key, key) != 0;
    }
    map->count = kept;
}

/* The settings of an extraction with one image, less those that change none of its values. Saved
 * tables and models hold digests of this, so a setting that is added must be absent by default. */
static prad_value *deciding_settings(prad_arena *arena, const prad_extraction *alone) {
    prad_value *settings = prad_settings_write(arena, &prad_extraction_settings, alone);
    const prad_value *unset = prad_settings_write(arena, &prad_image_settings,
                                                  &(prad_image_recipe){.name = "", .map = ""});
    if (prad_arena_status(arena) != PRAD_OK) {
        return NULL;
    }
    prad_value *image = prad_value_find(settings, "images")->items[0];
    for (const prad_setting *setting = prad_image_settings.settings; setting->name != NULL;
         setting++) {
        if (setting->offset >= offsetof(prad_image_recipe, optional) &&
            prad_value_equal(prad_value_find(image, setting->name),
                             prad_value_find(unset, setting->name))) {
            remove_key(image, setting->name);
        }
    }
    remove_key(settings, "perturbation");
    remove_key(settings, "where_given");
    if (alone->square.pixels == 0) {
        remove_key(settings, "square");
    }
    return settings;
}

const char *prad_image_fingerprint(prad_arena *arena, const prad_extraction *extraction,
                                   const prad_image_recipe *image) {
    const size_t length = strlen(image->name);
    for (size_t index = 0; index < extraction->fingerprints.count; index++) {
        const char *saved = extraction->fingerprints.items[index];
        if (strncmp(saved, image->name, length) == 0 && strrchr(saved, ':') == saved + length) {
            return saved;
        }
    }
    /* The column matters only if it holds the scanner's ADC, which differs from a fitted one. */
    prad_image_recipe settings = *image;
    settings.columns.count = prad_texts_has(&image->columns, "adc");
    settings.optional = false;
    settings.families = (prad_instances){0};
    prad_extraction alone = *extraction;
    alone.families = *prad_image_families(extraction, image);
    alone.images.count = 1;
    alone.images.items = &settings;
    PRAD_SCRATCH(scratch);
    prad_text text = {.arena = &scratch};
    prad_error error;
    const prad_value *deciding = deciding_settings(&scratch, &alone);
    if (deciding == NULL || prad_json_format(deciding, &text, &error) != PRAD_OK) {
        return NULL;
    }
    return prad_arena_format(arena, "%s:%010" PRIx64, image->name,
                             prad_digest(text.bytes, text.length) >> 24);
}
