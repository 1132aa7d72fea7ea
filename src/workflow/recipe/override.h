/* Changing settings by dotted keys, such as pipeline.logistic.penalty. */
#ifndef PRAD_WORKFLOW_RECIPE_OVERRIDE_H
#define PRAD_WORKFLOW_RECIPE_OVERRIDE_H

#include "data/setting.h"

/* `changes` maps dotted keys to values, and they apply in order. An item of a list is reached by
 * its name. An unknown key is refused, with the nearest one. */
prad_status prad_override(prad_arena *arena, const prad_component *component,
                          const prad_value *changes, void *settings, prad_error *error);

/* Adds KEY=VALUE to `changes`. A value in brackets or braces is YAML; any other is plain text. */
prad_status prad_override_parse(prad_arena *arena, const char *assignment, prad_value *changes,
                                prad_error *error);

#endif
