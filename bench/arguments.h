/* What the benchmark programs make of their arguments. */
#ifndef PRAD_BENCH_ARGUMENTS_H
#define PRAD_BENCH_ARGUMENTS_H

#include "base/parallel.h"
#include "codec/yaml.h"
#include "data/setting.h"

#include <stdlib.h>
#include <string.h>

/* The best that the processor has, unless `name` is "baseline". It may be NULL. */
static inline prad_isa isa_named(const char *name) {
    return name != NULL && strcmp(name, "baseline") == 0 ? PRAD_ISA_BASELINE : prad_cpu_best_isa();
}

static inline prad_runtime runtime_of(const char *threads, const char *isa) {
    return (prad_runtime){.threads = strtoul(threads, NULL, 10), .isa = isa_named(isa)};
}

/* From YAML with one key, as in "families: [edges]". */
static inline prad_status read_components(prad_arena *arena, const char *yaml, const char *key,
                                          const prad_component *const *registry,
                                          prad_instances *instances, prad_error *error) {
    const prad_setting table[] = {
        {.name = key, .type = PRAD_SETTING_COMPONENTS, .registry = registry, .fewest = 1}, {0}};
    prad_value *map = NULL;
    PRAD_TRY(prad_yaml_parse(arena, yaml, strlen(yaml), &map, error));
    return prad_settings_read(arena, &(prad_component){.settings = table}, map, instances, error);
}

#endif
