/* Which of a bank's maps to write, and into which files. */
#ifndef PRAD_WORKFLOW_OUTPUT_MAP_LIST_H
#define PRAD_WORKFLOW_OUTPUT_MAP_LIST_H

#include "workflow/plan/plan.h"

typedef struct prad_map_list {
    const prad_bank *bank;
    size_t *features; /* For each map, one of the bank's features that has it. */
    prad_texts names;
    prad_texts files;
    prad_texts paths;
} prad_map_list;

/* The maps of the plan's one image that --features and --exclude leave. If they are to be written,
 * it opens the output folder, and refuses to overwrite an input or another program's file. */
prad_status prad_map_list_create(prad_job *job, const prad_plan *plan, prad_map_list *list);

#define PRAD_MAP_TABLE "maps.csv"

prad_status prad_map_list_write(prad_job *job, const prad_map_list *list);

#endif
