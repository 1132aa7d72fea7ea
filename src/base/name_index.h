/* Finding a name among thousands. */
#ifndef PRAD_BASE_NAME_INDEX_H
#define PRAD_BASE_NAME_INDEX_H

#include "base/text.h"

typedef struct prad_name_index {
    prad_texts names;
    size_t *order; /* The positions of the names in strcmp order; equal names keep theirs. */
} prad_name_index;

prad_status prad_name_index_create(prad_arena *arena, const prad_texts *names,
                                   prad_name_index *index);

/* The first position of `name`, or the number of names if it is absent. */
size_t prad_name_index_find(const prad_name_index *index, const char *name);

#endif
