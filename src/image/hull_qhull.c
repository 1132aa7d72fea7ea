/* The one use of Qhull. */
#include "image/hull.h"

#include <libqhull_r/qhull_ra.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>

prad_status prad_hull_measure(const prad_vertices *corners, const double spacing_mm[3],
                              double *volume_mm3, double *area_mm2) {
    PRAD_SCRATCH(scratch);
    double *points = NULL;
    qhT *hull = NULL;
    PRAD_NEW_UNSET(&scratch, points, 3 * corners->count);
    PRAD_NEW(&scratch, hull, 1);
    for (size_t index = 0; index < corners->count; index++) {
        prad_vertex_mm(&corners->items[index], spacing_mm, points + 3 * index);
    }
    /* Without a file of its own, Qhull writes its complaints to the standard error. */
    char unread[64];
    FILE *complaints = corners->count <= INT_MAX ? fmemopen(unread, sizeof unread, "w") : NULL;
    if (complaints == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    qh_zero(hull, complaints);
    /* FA asks for the volume and the area. */
    const int failure = qh_new_qhull(hull, 3, (int)corners->count, points, False,
                                     (char[]){"qhull FA"}, NULL, complaints);
    *volume_mm3 = failure == qh_ERRnone ? hull->totvol : NAN;
    *area_mm2 = failure == qh_ERRnone ? hull->totarea : NAN;
    int blocks_left = 0;
    int bytes_left = 0;
    qh_freeqhull(hull, !qh_ALL);
    qh_memfreeshort(hull, &blocks_left, &bytes_left);
    (void)fclose(complaints);
    return failure == qh_ERRmem ? PRAD_ERROR_MEMORY : PRAD_OK;
}
