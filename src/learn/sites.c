#include "learn/sites.h"

prad_status prad_training_sites_of(prad_arena *arena, const prad_training *training,
                                   prad_training_sites *sites) {
    *sites = (prad_training_sites){.count = 1};
    PRAD_NEW(arena, sites->of_row, training->rows);
    if (prad_training_site_name(training, 0) == NULL) {
        return PRAD_OK;
    }
    size_t *place = NULL; /* From 1. */
    PRAD_NEW(arena, place, training->sites);
    for (size_t row = 0; row < training->rows; row++) {
        if (place[training->site[row]] == 0) {
            PRAD_TRY(prad_texts_add(arena, &sites->names, prad_training_site_name(training, row)));
            place[training->site[row]] = sites->names.count;
        }
        sites->of_row[row] = place[training->site[row]] - 1;
    }
    sites->count = sites->names.count;
    return PRAD_OK;
}

size_t prad_site_find(const prad_texts *names, const char *site) {
    const char *name = site != NULL ? site : "";
    return names->count == 1 && *name == '\0' ? 0 : prad_texts_find(names, name);
}
