/* What families of the whole region ask of their job, and tell it. */
#include "features/family.h"

#include <math.h>
#include <string.h>

bool prad_job_wants(const prad_region_job *job, int first, int last) {
    const int count = last - first + 1;
    return memchr(job->wanted + first, true, (size_t)count) != NULL;
}

void prad_job_explain(const prad_region_job *job, int first, int last, const char *reason) {
    for (int output = first; output <= last; output++) {
        if (!isfinite(job->values[output]) && job->reasons[output] == NULL) {
            job->reasons[output] = reason;
        }
    }
}

void prad_job_leave_undefined(const prad_region_job *job, size_t count, const char *reason) {
    for (size_t output = 0; output < count; output++) {
        job->reasons[output] = reason;
    }
}
