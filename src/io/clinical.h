/* Grades and zones as people write them. Callers add the cell's place to a message. */
#ifndef PRAD_IO_CLINICAL_H
#define PRAD_IO_CLINICAL_H

#include "base/error.h"

#include <math.h>
#include <stdbool.h>

/* The Grade Groups that a cell can mean, from 0 (benign) to 5. A bare Gleason 7 is 2 to 3. */
typedef struct prad_grade {
    int lowest;
    int highest;
} prad_grade;

/* NaN if the cell can mean several. */
static inline double prad_grade_exact(prad_grade grade) {
    return grade.lowest == grade.highest ? (double)grade.lowest : NAN;
}

/* Reads a cell that is not missing. `is_gleason` says that its column is headed as Gleason scores
 * rather than as Grade Groups, which decides what a bare number means. */
prad_status prad_grade_parse(const char *text, bool is_gleason, prad_grade *grade,
                             prad_error *error);

/* "PZ", "TZ", "AS" or "CZ", or NULL if the text names none of them. */
const char *prad_zone_parse(const char *text);

#endif
