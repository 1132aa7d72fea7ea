/* The AUCs of shuffled labels, shared out and resumed through the cache.
 *
 * A shuffle can take less time than writing a file. So each share is one entry, which is named by
 * its first shuffle and written again as it fills. */
#include "workflow/study/study.h"

#include "codec/json.h"
#include "learn/permutation.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct shuffles {
    const prad_cache *cache;
    prad_design design;
    const prad_dataset *dataset;
    prad_cache_key causes;
    _Atomic double *aucs; /* Of all the design's shuffles: NaN until known. */
    size_t first;         /* Of this job's share. */
    size_t end;
    PRAD_LIST_OF(size_t) missing; /* From the share, when the job began. */
    _Atomic time_t saved;
} shuffles;

static prad_status add_array(prad_text *causes, const void *items, size_t size) {
    prad_cache_key digest = {0};
    PRAD_TRY(items != NULL ? prad_sha256_of(items, size, &digest) : PRAD_OK);
    prad_text_add_bytes(causes, &digest, sizeof digest);
    return PRAD_OK;
}

static void add_names(prad_text *causes, const char *const *names, size_t count) {
    for (size_t index = 0; names != NULL && index < count; index++) {
        prad_text_add_format(causes, "%zu:%s", strlen(names[index]), names[index]);
    }
}

_Static_assert(sizeof(prad_dataset) == 20 * sizeof(size_t), "add_dataset must read every field");

static prad_status add_dataset(prad_text *causes, const prad_dataset *dataset) {
    const size_t rows = dataset->rows;
    const size_t features = dataset->features;
    const struct {
        const void *items;
        size_t size;
    } arrays[] = {
        {dataset->values, features * rows * sizeof(double)},
        {dataset->positive, rows * sizeof(bool)},
        {dataset->patient, rows * sizeof(size_t)},
        {dataset->site, rows * sizeof(size_t)},
        {dataset->lesion, rows * sizeof(size_t)},
        {dataset->scan, rows * sizeof(size_t)},
        {dataset->grade, rows * sizeof(double)},
        {dataset->weight, rows * sizeof(double)},
        {dataset->copies, features * dataset->copy_count * rows * sizeof(double)},
        {dataset->image, features * sizeof(size_t)},
        {dataset->is_covariate, features * sizeof(bool)},
    };
    prad_text_add_format(causes, "%zu %zu %zu %zu %zu %zu\n", rows, features, dataset->patients,
                         dataset->sites, dataset->scans, dataset->copy_count);
    add_names(causes, dataset->feature_names, features);
    add_names(causes, dataset->site_names, dataset->sites);
    for (size_t index = 0; index < PRAD_COUNT_OF(arrays); index++) {
        PRAD_TRY(add_array(causes, arrays[index].items, arrays[index].size));
    }
    return PRAD_OK;
}

/* The number of shuffles is left out: it decides none of them, and a longer run can so go on from a
 * shorter one. */
static prad_status digest_causes(shuffles *run, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_design *design = &run->design;
    prad_text causes = {.arena = &scratch};
    prad_text_add_bytes(&causes, &design->seed, sizeof design->seed);
    PRAD_TRY(prad_json_format(
        prad_settings_write(&scratch, &prad_validation_settings, &design->validation), &causes,
        error));
    for (size_t index = 0; index < design->pipeline.count; index++) {
        const prad_instance *step = &design->pipeline.items[index];
        prad_text_add(&causes, step->component->name);
        PRAD_TRY(prad_json_format(prad_settings_write(&scratch, step->component, step->settings),
                                  &causes, error));
    }
    for (const prad_dataset *dataset = run->dataset; dataset != NULL; dataset = dataset->lesions) {
        PRAD_TRY(add_dataset(&causes, dataset));
    }
    return prad_cache_key_of("study", &causes, &run->causes);
}

static prad_status key_of_share(const shuffles *run, size_t first, prad_cache_key *key) {
    PRAD_SCRATCH(scratch);
    prad_text causes = {.arena = &scratch};
    prad_text_add_bytes(&causes, &run->causes, sizeof run->causes);
    prad_text_add_format(&causes, "%zu", first);
    return prad_cache_key_of("shuffles", &causes, key);
}

static prad_status load_share(shuffles *run, size_t first) {
    PRAD_SCRATCH(scratch);
    prad_cache_key key;
    prad_bytes entry;
    PRAD_TRY(key_of_share(run, first, &key));
    PRAD_TRY(prad_cache_get(&scratch, run->cache, &key, &entry));
    const size_t count = entry.size / sizeof(double);
    for (size_t index = 0; index < count && first + index < run->design.permutations; index++) {
        double auc = 0;
        memcpy(&auc, entry.data + index * sizeof auc, sizeof auc);
        if (!isnan(auc)) {
            run->aucs[first + index] = auc;
        }
    }
    return PRAD_OK;
}

/* Earlier runs may have been shared out differently, so any shuffle may start an entry. */
static prad_status load(shuffles *run, prad_arena *arena) {
    PRAD_NEW(arena, run->aucs, run->design.permutations);
    PRAD_NEW(arena, run->missing.items, run->end - run->first);
    for (size_t index = 0; index < run->design.permutations; index++) {
        run->aucs[index] = NAN;
    }
    for (size_t index = 0; index < run->end; index++) {
        PRAD_TRY(load_share(run, index));
        if (index >= run->first && isnan(atomic_load(&run->aucs[index]))) {
            run->missing.items[run->missing.count++] = index;
        }
    }
    return PRAD_OK;
}

static prad_status copy_aucs(prad_arena *arena, const shuffles *run, prad_numbers *aucs) {
    aucs->count = run->design.permutations;
    PRAD_NEW_UNSET(arena, aucs->items, aucs->count);
    for (size_t index = 0; index < aucs->count; index++) {
        aucs->items[index] = run->aucs[index];
    }
    return PRAD_OK;
}

/* It runs on past the share's end, to keep what the entry that it replaces held there. */
static prad_status save(const shuffles *run, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_cache_key key;
    prad_numbers aucs;
    PRAD_TRY(copy_aucs(&scratch, run, &aucs));
    while (aucs.count > run->end && isnan(aucs.items[aucs.count - 1])) {
        aucs.count--;
    }
    PRAD_TRY(key_of_share(run, run->first, &key));
    return prad_cache_put(run->cache, &key, aucs.items + run->first,
                          (aucs.count - run->first) * sizeof(double), error);
}

static prad_status run_shuffle(void *shared, size_t task, const prad_runtime *runtime,
                               prad_error *error) {
    shuffles *run = shared;
    const size_t index = run->missing.items[task];
    double auc = 0;
    PRAD_TRY(prad_null_auc(runtime, &run->design, run->dataset, index, &auc, error));
    run->aucs[index] = auc;
    const time_t now = time(NULL);
    return atomic_exchange(&run->saved, now) != now ? save(run, error) : PRAD_OK;
}

static prad_status start(prad_study *study, shuffles *run) {
    prad_job *job = study->job;
    const prad_shard *shard = &job->shard;
    const size_t shares = prad_shard_is_partial(shard) ? shard->count : 1;
    *run = (shuffles){.cache = &job->cache, .dataset = &study->validated};
    PRAD_TRY(prad_recipe_design(job, study->recipe, NULL, &run->design));
    run->first = run->design.permutations * shard->index / shares;
    run->end = run->design.permutations * (shard->index + 1) / shares;
    PRAD_TRY(digest_causes(run, job->error));
    return load(run, job->arena);
}

static prad_status finish(const prad_study *study, shuffles *run) {
    prad_job *job = study->job;
    const char *stage = NULL;
    if (run->missing.count == 0) {
        return PRAD_OK;
    }
    PRAD_ASSIGN_OR_RETURN(
        stage, prad_arena_format(job->arena, "Shuffling the labels of %s", study->headline.name));
    run->saved = time(NULL);
    PRAD_TRY(prad_blame(
        study->sample.table->cohort->table.path,
        prad_parallel_for(&job->runtime, stage, run->missing.count, run_shuffle, run, job->error),
        job->error));
    return save(run, job->error);
}

prad_status prad_study_shuffle(prad_study *study) {
    prad_null *null = &study->report.null;
    shuffles run;
    PRAD_TRY(start(study, &run));
    PRAD_TRY(finish(study, &run));
    PRAD_TRY(copy_aucs(study->job->arena, &run, &null->aucs));
    null->p = prad_null_p(&null->aucs, study->headline.estimate.auc);
    return PRAD_OK;
}

prad_status prad_study_shuffle_share(prad_study *study) {
    const char *name = *study->name != '\0' ? study->name : study->recipe->name;
    shuffles run;
    PRAD_TRY(start(study, &run));
    if (run.missing.count > 0) {
        /* Shuffles count on the checks that the real labels go through. */
        PRAD_TRY(prad_study_screen_features(study));
        PRAD_TRY(prad_study_evaluate(study, name, NULL, run.dataset, &study->headline));
    }
    PRAD_TRY(finish(study, &run));
    return PRAD_TELL(study->job, RESULT, "Shuffles of %s: %zu computed, %zu from the cache", name,
                     run.missing.count, run.end - run.first - run.missing.count);
}
