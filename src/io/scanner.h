/* Telling kinds of scanner apart without keeping what a header calls them. */
#ifndef PRAD_IO_SCANNER_H
#define PRAD_IO_SCANNER_H

#include "base/digest.h"

#include <math.h>
#include <string.h>

/* 0 if neither is named. The field is rounded to half a tesla, as 2.89 T is also written 3. The
 * maker counts only without a model, since converters respell it. */
static inline uint64_t prad_scanner_digest(const char *maker, const char *model, double tesla) {
    const char *name = model != NULL && *model != '\0' ? model : maker;
    if (name == NULL || *name == '\0') {
        return 0;
    }
    return prad_digest(name, strlen(name)) +
           (tesla > 0 && tesla < 100 ? (uint64_t)lround(2 * tesla) : 0);
}

#endif
