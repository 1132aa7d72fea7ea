#include "features/catalogue.h"

#include <string.h>

const prad_catalogued *prad_catalogue_find(const prad_catalogued *catalogue, const char *name) {
    for (const prad_catalogued *entry = catalogue; entry->name != NULL; entry++) {
        if (strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    return NULL;
}

static prad_status refuse(const prad_catalogued *catalogue, const char *name, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_texts names = {0};
    for (const prad_catalogued *entry = catalogue; entry->name != NULL; entry++) {
        PRAD_TRY(prad_texts_add(&scratch, &names, entry->name));
    }
    return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                     "'%s' is no feature of this family and convention. Did you mean '%s'?", name,
                     prad_texts_nearest(&names, name));
}

prad_status prad_catalogue_check(const prad_catalogued *catalogue, const prad_texts *chosen,
                                 prad_error *error) {
    for (size_t index = 0; index < chosen->count; index++) {
        if (prad_catalogue_find(catalogue, chosen->items[index]) == NULL) {
            return refuse(catalogue, chosen->items[index], error);
        }
    }
    return PRAD_OK;
}

static prad_status add(prad_layout *layout, size_t part, const prad_catalogued *entry) {
    return prad_layout_feature(layout, part, (size_t)entry->output, (prad_support){0}, entry->name);
}

prad_status prad_catalogue_lay_out(prad_layout *layout, const prad_part_outline *outline,
                                   const prad_catalogued *catalogue, const prad_texts *chosen) {
    size_t part = 0;
    PRAD_TRY(prad_catalogue_check(catalogue, chosen, layout->error));
    PRAD_TRY(prad_layout_part(layout, outline, &part));
    for (size_t index = 0; index < chosen->count; index++) {
        PRAD_TRY(add(layout, part, prad_catalogue_find(catalogue, chosen->items[index])));
    }
    for (const prad_catalogued *entry = catalogue; chosen->count == 0 && entry->name != NULL;
         entry++) {
        PRAD_TRY(entry->is_on_request ? PRAD_OK : add(layout, part, entry));
    }
    return PRAD_OK;
}
