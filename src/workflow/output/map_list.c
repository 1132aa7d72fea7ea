#include "workflow/output/map_list.h"

#include "base/file.h"
#include "base/name_index.h"
#include "io/table_file.h"
#include "io/volume_file.h"
#include "workflow/memory.h"
#include "workflow/table/feature_columns.h"

#include <string.h>

enum {
    LONGEST_STEM = 120
};

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const char *full_name(prad_arena *arena, const prad_plan *plan, const char *name) {
    return plan->unprefixed ? name
                            : prad_arena_format(arena, "%s-%s", plan->sources->image->name, name);
}

/* Two names for each feature with a map: its own, and its map's. */
static prad_status list_names(prad_arena *arena, const prad_plan *plan, prad_texts *names) {
    const prad_bank *bank = plan->sources->bank;
    for (size_t feature = 0; feature < prad_bank_names(bank)->count; feature++) {
        if (prad_bank_has_map(bank, feature)) {
            PRAD_TRY(prad_texts_add(arena, names,
                                    full_name(arena, plan, prad_bank_names(bank)->items[feature])));
            PRAD_TRY(prad_texts_add(arena, names,
                                    full_name(arena, plan, prad_bank_map_name(bank, feature))));
        }
    }
    return PRAD_OK;
}

static bool matches_either(const prad_texts *patterns, const char *const names[2]) {
    return prad_name_matches(patterns, names[0]) || prad_name_matches(patterns, names[1]);
}

static prad_status choose_maps(prad_job *job, const prad_task_recipe *task, const prad_texts *names,
                               prad_map_list *list) {
    const prad_bank *bank = list->bank;
    prad_name_index first_use;
    bool *is_listed = NULL;
    PRAD_TRY(prad_name_index_create(job->arena, names, &first_use));
    PRAD_NEW(job->arena, is_listed, names->count);
    PRAD_NEW(job->arena, list->features, names->count);
    const char *const *pair = names->items;
    for (size_t feature = 0; feature < prad_bank_names(bank)->count; feature++) {
        if (!prad_bank_has_map(bank, feature)) {
            continue;
        }
        const size_t map = prad_name_index_find(&first_use, pair[1]);
        if (!is_listed[map] &&
            (task->features.count == 0 || matches_either(&task->features, pair)) &&
            !matches_either(&task->exclude, pair)) {
            is_listed[map] = true;
            list->features[list->names.count] = feature;
            PRAD_TRY(prad_texts_add(job->arena, &list->names, pair[1]));
        }
        pair += 2;
    }
    return PRAD_OK;
}

/* Letters, digits and "_", and after the first also "." and "-". A closing bracket just ends it. */
static char *stem_of(prad_arena *arena, const char *name) {
    size_t length = strlen(name);
    length -= name[length - 1] == ')';
    char *stem = prad_arena_copy_text(arena, name, length < LONGEST_STEM ? length : LONGEST_STEM);
    for (char *letter = stem; letter != NULL && *letter != '\0'; letter++) {
        if (strchr(letter == stem ? LETTERS : LETTERS ".-", *letter) == NULL) {
            *letter = '_';
        }
    }
    return stem;
}

/* Some file systems ignore case, so stems that differ in nothing else are told apart by a number.
 */
static prad_status name_files(prad_arena *arena, prad_map_list *list) {
    prad_texts folded = {0};
    for (size_t map = 0; map < list->names.count; map++) {
        char *stem = stem_of(arena, list->names.items[map]);
        PRAD_TRY(prad_texts_add(arena, &folded, stem));
        for (; *stem != '\0'; stem++) {
            *stem = (char)(*stem >= 'A' && *stem <= 'Z' ? *stem - 'A' + 'a' : *stem);
        }
    }
    prad_name_index first_use;
    PRAD_TRY(prad_name_index_create(arena, &folded, &first_use));
    for (size_t map = 0; map < list->names.count; map++) {
        const char *stem = NULL;
        PRAD_ASSIGN_OR_RETURN(stem, stem_of(arena, list->names.items[map]));
        PRAD_TRY(prad_name_index_find(&first_use, folded.items[map]) == map
                     ? PRAD_NOTE(arena, &list->files, "%s.nii.gz", stem)
                     : PRAD_NOTE(arena, &list->files, "%s+%zu.nii.gz", stem, map + 1));
    }
    return PRAD_OK;
}

static prad_status refuse_foreign(prad_job *job, const char *path) {
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                     "%s: another program made this file, and it would be overwritten. Choose "
                     "another output with -o",
                     path);
}

static prad_status claim_paths(prad_job *job, prad_map_list *list) {
    static const char heading[] = "feature,family,file";
    char start[sizeof heading] = {0};
    const char *path = NULL;
    PRAD_TRY(prad_job_open_folder(job));
    PRAD_TRY(prad_job_output_path(job, PRAD_MAP_TABLE, &path));
    if (prad_file_read_start(path, start, sizeof start - 1) > 0 && strcmp(start, heading) != 0) {
        return refuse_foreign(job, path);
    }
    for (size_t map = 0; map < list->files.count; map++) {
        PRAD_TRY(prad_job_output_path(job, list->files.items[map], &path));
        if (prad_file_exists(path) && !prad_volume_is_ours(path)) {
            return refuse_foreign(job, path);
        }
        PRAD_TRY(prad_texts_add(job->arena, &list->paths, path));
    }
    return PRAD_OK;
}

prad_status prad_map_list_create(prad_job *job, const prad_plan *plan, prad_map_list *list) {
    prad_texts names = {0};
    *list = (prad_map_list){.bank = plan->sources->bank};
    PRAD_TRY(list_names(job->arena, plan, &names));
    if (names.count == 0) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_USAGE,
            "all the recipe's features describe a whole region, so none has a map. Use "
            "extract, or a recipe with windows or filters");
    }
    /* The recipe's own patterns are about a table, and may name other images. */
    const char *const patterns[] = {job->options->features, job->options->exclude};
    prad_task_recipe task = {0};
    PRAD_TRY(patterns[0] != NULL ? prad_texts_split(job->arena, patterns[0], &task.features)
                                 : PRAD_OK);
    PRAD_TRY(patterns[1] != NULL ? prad_texts_split(job->arena, patterns[1], &task.exclude)
                                 : PRAD_OK);
    PRAD_TRY(prad_refuse_idle_patterns(&task, &names, job->error));
    PRAD_TRY(choose_maps(job, &task, &names, list));
    if (list->names.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--exclude leaves no map. Narrow its patterns");
    }
    if (!prad_job_writes_maps(job)) {
        return PRAD_OK;
    }
    PRAD_TRY(name_files(job->arena, list));
    return claim_paths(job, list);
}

prad_status prad_map_list_write(prad_job *job, const prad_map_list *list) {
    prad_column columns[] = {{.name = "feature", .texts = list->names.items},
                             {.name = "family"},
                             {.name = "file", .texts = list->files.items}};
    PRAD_NEW(job->arena, columns[1].texts, list->names.count);
    for (size_t map = 0; map < list->names.count; map++) {
        columns[1].texts[map] =
            prad_feature_kind_of(prad_bank_names(list->bank)->items[list->features[map]]).family;
    }
    const prad_table table = {
        .row_count = list->names.count, .column_count = PRAD_COUNT_OF(columns), .columns = columns};
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, PRAD_MAP_TABLE, &path));
    return prad_table_write(&job->runtime, path, &table, job->error);
}
