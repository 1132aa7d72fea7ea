/* The tables of PyRadiomics' settings, under its names. */
#ifndef PRAD_FEATURES_PYRADIOMICS_SETTINGS_H
#define PRAD_FEATURES_PYRADIOMICS_SETTINGS_H

#include "features/pyradiomics/parameters.h"

/* `place` names the map in messages. */
prad_status prad_pyradiomics_settings_read(prad_arena *arena, const char *place,
                                           const prad_value *map,
                                           prad_pyradiomics_settings *settings, prad_error *error);

prad_status prad_voxel_settings_read(prad_arena *arena, const prad_value *map,
                                     prad_voxel_settings *settings, prad_error *error);

/* NULL if `setting` has no such key. */
const prad_setting *prad_pyradiomics_setting(const char *name);

#endif
