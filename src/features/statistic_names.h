/* How recipes and feature names spell statistics and their conventions. */
#ifndef PRAD_FEATURES_STATISTIC_NAMES_H
#define PRAD_FEATURES_STATISTIC_NAMES_H

#include "data/setting.h"
#include "num/statistics.h"

/* A section of settings that fills a prad_conventions. */
extern const prad_component prad_conventions_section;

/* Whether `text` is a statistic's name, full or short. */
bool prad_statistic_parse(const char *text, prad_statistic *statistic);

/* Refuses `text` as a statistic, and lists those that there are. */
prad_status prad_statistic_refuse(const char *text, prad_error *error);

#endif
