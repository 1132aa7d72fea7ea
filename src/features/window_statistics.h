/* Running the kernel of first-order statistics on the windows of a slice. */
#ifndef PRAD_FEATURES_WINDOW_STATISTICS_H
#define PRAD_FEATURES_WINDOW_STATISTICS_H

#include "features/family.h"
#include "kernels/window_statistics.h"

/* Gives the survey the exchanges that sort `size` values. */
prad_status prad_window_plan_sorting(prad_arena *arena, int size, prad_window_survey *survey);

/* For the job's one request, with windows that reach so far along each axis. The slices on either
 * side of `plane` lie before and after it in memory. */
prad_status prad_window_measure(const prad_slice_job *job, const prad_plane *plane,
                                const int radius[3], prad_window_survey *survey);

#endif
