/* The best few features under a criterion, in order, on the training rows or on all but a few of
 * them. A bound passes over the features that cannot win, so the answer is that of ranking afresh
 * at a small part of the cost. Ties go to the earlier column. */
#ifndef PRAD_LEARN_RANKER_H
#define PRAD_LEARN_RANKER_H

#include "learn/relevance.h"

#define PRAD_PER_IMAGE_HELP "Whether each image's features are ranked apart, and taken in turn."
#define PRAD_PER_IMAGE_PHRASE ", with the images ranked apart and taken in turn"

/* Constant once made, so threads share one. */
typedef struct prad_ranker prad_ranker;

/* With `per_image`, each image's features are ranked apart, and the images take turns. */
prad_status prad_ranker_make(prad_arena *arena, const prad_runtime *runtime,
                             const prad_training *training, prad_criterion criterion,
                             bool per_image, const prad_ranker **ranker);

/* One thread's room for choosing, again and again. */
typedef struct prad_chooser prad_chooser;

prad_status prad_chooser_make(prad_arena *arena, const prad_ranker *ranker, prad_chooser **chooser);

/* Sets `columns` to the best `count`, which must not exceed the columns that there are. */
void prad_choose_best(prad_chooser *chooser, const size_t *held, size_t held_count, size_t count,
                      size_t *columns);

/* Puts chosen columns in the rising order in which a step passes them on. */
void prad_sort_columns(size_t *columns, size_t count);

/* Of each column on all the rows: prad_relevance_figure or, for MRMR, the score with which it was
 * chosen; NaN for a constant one. `merits` are higher for those that rank earlier in their image.
 */
void prad_ranking_figures(prad_chooser *chooser, double *figures, double *merits);

#endif
