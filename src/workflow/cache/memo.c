#include "workflow/cache/memo.h"

#include "workflow/cache/content.h"
#include "workflow/view/correction.h"

#include <stdatomic.h>
#include <string.h>

typedef struct prad_plan_cache {
    const prad_cache *store;
    prad_shard shard;
    const prad_plan *plan;      /* With all the images, where a copy may have fewer. */
    prad_row_content *contents; /* Of each row of this shard, from the first pass on. */
    atomic_bool *gave_up;
} plan_cache;

/* An exam has the last of its rows' fates. */
typedef enum fate {
    UNVISITED,
    BORROWED, /* From another shard, unchecked. */
    REUSED,
    COMPUTED,
    MISSING,
    FATES,
} fate;

prad_status prad_plan_use_cache(prad_job *job, prad_plan *plan) {
    plan_cache *cache = NULL;
    PRAD_NEW(job->arena, cache, 1);
    *cache = (plan_cache){&job->cache, job->shard, plan, NULL, NULL};
    PRAD_NEW(job->arena, cache->gave_up, 1);
    PRAD_NEW(job->arena, cache->contents, plan->cohort->table.row_count);
    plan->cache = cache;
    return PRAD_OK;
}

bool prad_plan_gave_up(const prad_plan *plan) {
    return *plan->cache->gave_up;
}

static void add_numbers(prad_record *record, const prad_numbers *numbers) {
    PRAD_RECORD_ADD(record, numbers->count);
    prad_record_add(record, numbers->items, numbers->count * sizeof *numbers->items);
}

/* The others say how the table is read, and show in its cells. */
static void add_input_settings(prad_record *record, const prad_input_recipe *input) {
    add_numbers(record, &input->b_values);
    add_numbers(record, &input->echo_times_ms);
    add_numbers(record, &input->times_s);
    add_numbers(record, &input->arrival_s);
    PRAD_RECORD_ADD(record, input->adc_unit);
}

static void add_plan(prad_record *record, const prad_plan *plan) {
    const bool flags[] = {plan->is_of_voxels, plan->rows_are_exams, plan->is_for_training};
    const uint64_t seed = plan->extraction.perturbation.copies > 0 ? plan->seed : 0;
    PRAD_RECORD_ADD(record, flags);
    PRAD_RECORD_ADD(record, seed);
    add_input_settings(record, plan->input);
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        const prad_source *source = &plan->sources[index];
        prad_record_add_text(record, source->image->name);
        prad_record_add_text(record, prad_texts_join(record->bytes.arena, &source->needed_zones,
                                                     source->needed_zones.count));
    }
}

prad_status prad_memo_start(prad_job *job, const prad_memo_kind *kind, const prad_plan *plan,
                            const prad_source *source, const prad_record *causes, prad_memo *memo) {
    *memo = (prad_memo){.kind = kind, .plan = plan};
    if (plan->cache == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_record all = {.bytes.arena = &scratch};
    prad_extraction extraction = plan->extraction;
    if (source != NULL) {
        extraction.images.count = 1;
        extraction.images.items = source->image;
    }
    add_plan(&all, plan);
    PRAD_TRY(prad_record_add_document(
        &all, prad_settings_write(&scratch, &prad_extraction_settings, &extraction), job->error));
    if (causes != NULL) {
        PRAD_TRY(prad_arena_status(causes->bytes.arena));
        prad_record_add(&all, causes->bytes.bytes, causes->bytes.length);
    }
    PRAD_NEW(job->arena, memo->fates, plan->cohort->table.row_count);
    return prad_cache_key_of(kind->name, &all.bytes, &memo->settings);
}

/* One row's entry. It ends with the digest of the row's files, or with zeros if it is provisional.
 */
typedef struct lookup {
    const prad_memo *memo;
    void *shared;
    const prad_row_visit *visit;
    prad_cache_key key;
    prad_record record;
} lookup;

static prad_status find_key(lookup *work) {
    const prad_memo *memo = work->memo;
    prad_record causes = {.bytes.arena = work->record.bytes.arena};
    PRAD_RECORD_ADD(&causes, memo->settings);
    PRAD_TRY(prad_row_add_cells(&causes, memo->plan->cache->plan, work->visit->row));
    if (memo->kind->add_causes != NULL) {
        PRAD_TRY(memo->kind->add_causes(work->shared, work->visit, &causes));
    }
    work->record.folders = causes.folders;
    return prad_cache_key_of(memo->kind->name, &causes.bytes, &work->key);
}

/* With NULL for `content`, any entry will do. */
static prad_status load(const lookup *work, const prad_row_content *content, bool *is_loaded) {
    const prad_cache *store = work->memo->plan->cache->store;
    prad_record record = work->record;
    prad_bytes *entry = &record.unread;
    const size_t digest_size = sizeof content->digest;
    PRAD_TRY(prad_cache_get(record.bytes.arena, store, &work->key, entry));
    *is_loaded =
        entry->size >= digest_size &&
        (content == NULL || (content->is_sure && memcmp(entry->data + entry->size - digest_size,
                                                        &content->digest, digest_size) == 0));
    if (!*is_loaded) {
        return PRAD_OK;
    }
    entry->size -= digest_size;
    PRAD_TRY(work->memo->kind->transfer(work->shared, work->visit, &record));
    PRAD_TRY(prad_arena_status(record.bytes.arena));
    PRAD_TRY(prad_arena_status(record.kept));
    return !record.is_broken && entry->size == 0
               ? PRAD_OK
               : PRAD_FAIL(work->visit->error, PRAD_ERROR_SYSTEM,
                           "%s: another build of prostrad filled this cache. Delete it",
                           store->folder);
}

static prad_status save(const lookup *work, const prad_row_content *content) {
    const plan_cache *cache = work->memo->plan->cache;
    prad_record record = work->record;
    bool stands = false;
    PRAD_TRY(work->memo->kind->transfer(work->shared, work->visit, &record));
    PRAD_TRY(prad_row_content_stands(content, &stands));
    const prad_cache_key digest =
        stands && !record.is_provisional ? content->digest : (prad_cache_key){0};
    PRAD_RECORD_ADD(&record, digest);
    PRAD_TRY(prad_arena_status(record.bytes.arena));
    const prad_status status = prad_cache_put(cache->store, &work->key, record.bytes.bytes,
                                              record.bytes.length, work->visit->error);
    /* The cache is all that a shard makes, but a whole run can do without it. */
    return status != PRAD_ERROR_SYSTEM || prad_shard_is_partial(&cache->shard) ? status : PRAD_OK;
}

static prad_status compute(lookup *work, const prad_row_content *content) {
    PRAD_TRY(work->memo->kind->compute(work->shared, work->visit));
    work->memo->fates[work->visit->row] = COMPUTED;
    PRAD_TRY(work->memo->kind->writes_its_causes ? find_key(work) : PRAD_OK);
    return save(work, content);
}

static prad_status visit_own(lookup *work) {
    const plan_cache *cache = work->memo->plan->cache;
    const prad_row_visit *visit = work->visit;
    prad_row_content *content = &cache->contents[visit->row];
    bool is_loaded = false;
    if (content->watched.data == NULL) {
        PRAD_TRY(prad_row_content_read(visit->kept, visit->exam, cache->plan, visit->row, content));
    }
    PRAD_TRY(load(work, content, &is_loaded));
    work->memo->fates[visit->row] = REUSED;
    return is_loaded ? PRAD_OK : compute(work, content);
}

/* These stages have no share of the exams, and need them all. They make up for a lost entry. */
static bool fills_gaps(const prad_shard *shard) {
    return shard->stage == PRAD_SHARD_SETTLE || shard->stage == PRAD_SHARD_PERMUTE;
}

static prad_status visit_other(lookup *work) {
    const plan_cache *cache = work->memo->plan->cache;
    const prad_row_visit *visit = work->visit;
    bool is_loaded = false;
    PRAD_TRY(load(work, NULL, &is_loaded));
    work->memo->fates[visit->row] = is_loaded ? BORROWED : MISSING;
    if (is_loaded || !fills_gaps(&cache->shard)) {
        return PRAD_OK;
    }
    if (cache->shard.gives_up) {
        *cache->gave_up = true;
        return PRAD_FAIL(visit->error, PRAD_ERROR_INPUT, "the cache lacks an exam");
    }
    prad_row_content content;
    PRAD_TRY(prad_row_content_read(work->record.bytes.arena, visit->exam, cache->plan, visit->row,
                                   &content));
    return compute(work, &content);
}

prad_status prad_memo_visit(const prad_memo *memo, void *shared, const prad_row_visit *visit) {
    const plan_cache *cache = memo->plan->cache;
    if (cache == NULL) {
        return memo->kind->compute(shared, visit);
    }
    const prad_shard *shard = &cache->shard;
    const bool is_own = !fills_gaps(shard) && prad_shard_has(shard, visit->exam_number);
    if (!is_own && !fills_gaps(shard) &&
        (!memo->kind->is_needed_by_all || shard->stage == PRAD_SHARD_INSPECT)) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    lookup work = {memo, shared, visit, .record = {.bytes.arena = &scratch, .kept = visit->kept}};
    PRAD_TRY(find_key(&work));
    return is_own ? visit_own(&work) : visit_other(&work);
}

static prad_status count_exams(const prad_memo *memo, size_t counts[FATES]) {
    const prad_cohort *cohort = memo->plan->cohort;
    const size_t rows = cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    uint8_t last = UNVISITED;
    PRAD_TRY(prad_plan_row_order(&scratch, memo->plan, &order));
    for (size_t position = 0; position < rows; position++) {
        const size_t row = order[position];
        last = memo->fates[row] > last ? memo->fates[row] : last;
        if (position + 1 == rows || prad_compare_exams(cohort, row, order[position + 1]) != 0) {
            counts[last]++;
            last = UNVISITED;
        }
    }
    return PRAD_OK;
}

prad_status prad_memo_tell(prad_job *job, const prad_memo *memo, const char *what) {
    size_t counts[FATES] = {0};
    PRAD_TRY(memo->fates != NULL ? count_exams(memo, counts) : PRAD_OK);
    const size_t reused = counts[REUSED] + (fills_gaps(&job->shard) ? counts[BORROWED] : 0);
    const size_t exams = reused + counts[COMPUTED];
    if (reused > 0) {
        return PRAD_TELL(job, RESULT, "Reused the %s of %zu of %zu exams", what, reused, exams);
    }
    return exams > 0 && prad_shard_is_partial(&job->shard)
               ? PRAD_TELL(job, RESULT, "Cached the %s of %zu exams", what, exams)
               : PRAD_OK;
}

prad_status prad_memo_allows_extraction(prad_job *job, const prad_memo *inspected,
                                        bool needs_cohort, bool *extracts) {
    const prad_shard_stage stage = job->shard.stage;
    size_t counts[FATES] = {0};
    PRAD_TRY(inspected->fates != NULL ? count_exams(inspected, counts) : PRAD_OK);
    *extracts = stage != PRAD_SHARD_INSPECT && !(needs_cohort && counts[MISSING] > 0);
    if (*extracts || stage == PRAD_SHARD_INSPECT) {
        return PRAD_OK;
    }
    if (stage == PRAD_SHARD_EXTRACT) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: the measurements of %zu exams are missing, and the recipe learns "
                         "settings from all. Run every shard of --stage inspect, and then --stage "
                         "settle, with the same options",
                         job->cache.folder, counts[MISSING]);
    }
    return PRAD_TELL(job, RESULT,
                     "The features must wait for other shards to measure %zu exams, since the "
                     "recipe learns settings from all. Run this shard again after them, or leave "
                     "its features to the run without --shard",
                     counts[MISSING]);
}

void prad_record_correction(prad_record *record, const prad_source *source, size_t row) {
    if (source == NULL || source->corrections == NULL) {
        return;
    }
    prad_correction *known = source->corrections[row];
    prad_correction found = *known;
    PRAD_RECORD(record, found.is_aligned);
    if (found.is_aligned) {
        PRAD_RECORD(record, found.alignment.transform);
        prad_record_text(record, &found.alignment.rejection);
        PRAD_RECORD(record, found.alignment.shift_mm);
        PRAD_RECORD(record, found.alignment.information_before);
        PRAD_RECORD(record, found.alignment.information_after);
    }
    PRAD_RECORD(record, found.has_bias);
    if (found.has_bias) {
        PRAD_RECORD(record, found.bias);
    }
    if (found.is_aligned && !known->is_aligned) {
        known->is_aligned = true;
        known->alignment = found.alignment;
    }
    if (found.has_bias && !known->has_bias) {
        known->has_bias = true;
        known->bias = found.bias;
    }
}
