/* Wording that several parts of a report share. The results are plain text and never NULL. */
#ifndef PRAD_REPORT_PHRASE_H
#define PRAD_REPORT_PHRASE_H

#include "report/report.h"

/* "1 patient", "2 patients". */
const char *prad_phrase_count(prad_arena *arena, size_t count, const char *noun);

/* A percentage that is 0% or 100% only when it is exactly so. */
const char *prad_phrase_share(prad_arena *arena, double share);

/* "0.88 (0.82–0.95)". */
const char *prad_phrase_estimate(prad_arena *arena, const prad_estimate *estimate);

const char *prad_phrase_class(const prad_report *report, bool positive);
const char *prad_phrase_row(const prad_report *report);

/* Of the headline, such as "52 lesions of 40 patients". */
const char *prad_phrase_size(prad_arena *arena, const prad_report *report);

/* "optimistic" if the protocol leaks, else NULL. It goes wherever a validated result does. */
const char *prad_phrase_warning(const prad_report *report);

/* False if either is NULL. */
bool prad_phrase_is_same(const char *first, const char *second);

#endif
