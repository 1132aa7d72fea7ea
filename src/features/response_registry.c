/* The list of filters. */
#include "features/response.h"

static prad_status name_original(prad_arena *arena, const void *settings, prad_texts *names) {
    (void)settings;
    return prad_texts_add(arena, names, "original");
}

static const prad_filter original = {
    .component = {.name = "original", .help = "The image itself"},
    .name = name_original,
};

const prad_component *const prad_filters[] = {
    &original.component,
    NULL,
};
