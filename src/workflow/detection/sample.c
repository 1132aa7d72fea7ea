/* The first pass: a seeded sample of each exam's voxels, weighted back to the whole. */
#include "workflow/detection/study.h"

#include "base/random.h"
#include "workflow/detection/candidates.h"

#include <math.h>
#include <string.h>

typedef struct sampling {
    const prad_detection *study;
    const prad_training_set *set;
    prad_voxel_sample *sample;
    bool keeps_gaps;   /* Some step fills a missing feature. */
    size_t *first_row; /* Of the sample, by row of the table. */
    double *values;
    double *weight;
    bool *positive;
    prad_memo memo;
} sampling;

/* The voxels of one zone and class. They are cut, in storage order, into runs of nearly equal
 * length, and one voxel is drawn to stand for each run. So weights are whole numbers. */
typedef struct stratum {
    size_t size;
    size_t runs;
    size_t passed; /* Voxels so far. */
    size_t run;    /* The next to draw from. */
    size_t drawn;  /* The voxel that stands for the run before it. */
    size_t end;    /* Of that run. */
    size_t length;
} stratum;

/* Cancer is rare, so it may have up to half of the sample. Each class shares its part equally
 * between the zones, and what one zone cannot use goes to the other. */
static void share_out(stratum strata[PRAD_TERRITORIES][2], size_t quota) {
    for (size_t class = 2; class -- > 0;) {
        size_t left = class ? quota / 2 : quota;
        size_t zones = 0;
        for (size_t zone = 0; zone < PRAD_TERRITORIES; zone++) {
            zones += strata[zone][class].size > 0;
        }
        const size_t share = zones > 0 ? left / zones : 0;
        for (size_t round = 0; round < 2; round++) {
            for (size_t zone = 0; zone < PRAD_TERRITORIES; zone++) {
                stratum *each = &strata[zone][class];
                const size_t offered = round == 0 ? share : left;
                const size_t taken =
                    each->size - each->runs < offered ? each->size - each->runs : offered;
                each->runs += taken;
                left -= taken;
                quota -= taken;
            }
        }
    }
}

/* The weight of the stratum's next voxel: 0 unless it is drawn. */
static size_t next_weight(stratum *each, prad_random *random) {
    if (each->passed == each->end) {
        each->end = ++each->run * each->size / each->runs;
        each->length = each->end - each->passed;
        each->drawn = each->passed + prad_random_below(random, each->length);
    }
    return each->passed++ == each->drawn ? each->length : 0;
}

static void draw_voxels(const sampling *work, const prad_gland *gland, size_t *weights) {
    stratum strata[PRAD_TERRITORIES][2] = {0};
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        strata[gland->zone[voxel]][gland->is_cancer[voxel]].size++;
    }
    share_out(strata, work->sample->per_exam);
    prad_random random =
        prad_random_stream(work->study->design.seed, "voxels",
                           prad_detection_row_key(&work->study->cohort, gland->visit->row));
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        weights[voxel] = next_weight(&strata[gland->zone[voxel]][gland->is_cancer[voxel]], &random);
    }
}

/* Every feature at some of the gland's voxels. */
typedef struct measured {
    size_t count;
    size_t *voxel;
    double **columns;
} measured;

static prad_status measure_voxels(prad_arena *arena, const sampling *work, prad_gland *gland,
                                  const size_t *weights, bool with_cancer, measured *found) {
    const prad_voxel_features *features = &work->set->features;
    const prad_box *box = &gland->view.gland.box;
    uint8_t *flags = NULL;
    PRAD_NEW(arena, flags, prad_box_count(box));
    PRAD_NEW_UNSET(arena, found->voxel, gland->count);
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        if (weights[voxel] > 0 || (with_cancer && gland->is_cancer[voxel])) {
            flags[gland->offset[voxel]] = 1;
            found->voxel[found->count++] = voxel;
        }
    }
    prad_region voxels;
    PRAD_TRY(prad_region_from_flags(arena, &gland->view.grid, box, flags, &voxels));
    PRAD_NEW(arena, found->columns, features->names.count);
    for (size_t feature = 0; feature < features->names.count; feature++) {
        PRAD_NEW_UNSET(arena, found->columns[feature], found->count);
    }
    return prad_gland_features(gland, features, &voxels, found->columns);
}

/* An AUC per patient and zone counts a small tumour as much as a large one, so the loss does too.
 * But the rim that a tumour pushes into the other zone would then teach that cancer lies along the
 * zones' border, so a zone weighs by the root of its share of the class. Weights stay whole. */
static void balance_strata(const uint8_t *zone, const bool *positive, size_t count,
                           double *weight) {
    const double class_weight = 1e6;
    double totals[2] = {0};
    double in_zone[PRAD_TERRITORIES][2] = {0};
    for (size_t row = 0; row < count; row++) {
        totals[positive[row]] += weight[row];
        in_zone[zone[row]][positive[row]] += weight[row];
    }
    for (size_t row = 0; row < count; row++) {
        weight[row] = ceil(class_weight * weight[row] /
                           sqrt(totals[positive[row]] * in_zone[zone[row]][positive[row]]));
    }
}

static prad_status store_rows(const sampling *work, const prad_gland *gland, const size_t *weights,
                              const measured *found) {
    const prad_dataset *dataset = &work->sample->dataset;
    const size_t first = work->first_row[gland->visit->row];
    PRAD_SCRATCH(scratch);
    size_t *kept = NULL;
    size_t count = 0;
    PRAD_NEW_UNSET(&scratch, kept, found->count);
    for (size_t index = 0; index < found->count; index++) {
        const size_t voxel = found->voxel[index];
        bool is_usable = weights[voxel] > 0;
        for (size_t feature = 0; is_usable && feature < dataset->features; feature++) {
            const double value = found->columns[feature][index];
            is_usable = isfinite(value) || (isnan(value) && work->keeps_gaps);
        }
        if (is_usable) {
            work->sample->zone[first + count] = gland->zone[voxel];
            work->positive[first + count] = gland->is_cancer[voxel];
            work->sample->cases[first + count] = work->weight[first + count] =
                (double)weights[voxel];
            kept[count++] = index;
        }
    }
    if (work->study->recipe->detection.weigh == PRAD_WEIGH_EXAMS) {
        balance_strata(work->sample->zone + first, work->positive + first, count,
                       work->weight + first);
    }
    for (size_t feature = 0; feature < dataset->features; feature++) {
        double *column = work->values + feature * dataset->rows + first;
        for (size_t row = 0; row < count; row++) {
            column[row] = found->columns[feature][kept[row]];
        }
    }
    return count > 0 ? PRAD_OK
                     : PRAD_FAIL(gland->visit->error, PRAD_ERROR_INPUT,
                                 "no sampled voxel has all of its features. Check that every image "
                                 "covers the gland");
}

typedef PRAD_LIST_OF(size_t) positions;

static prad_status add_tumour(const sampling *work, const prad_gland *gland, const measured *found,
                              const positions *members, size_t voxels) {
    prad_arena *kept = gland->visit->kept;
    prad_exam_record *exam = &work->study->exams[gland->visit->row];
    size_t in_zone[PRAD_TERRITORIES] = {0};
    for (size_t index = 0; index < members->count; index++) {
        in_zone[gland->zone[found->voxel[members->items[index]]]]++;
    }
    prad_tumour tumour = {.zone = in_zone[PRAD_WHOLE_GLAND] > 0 ? PRAD_WHOLE_GLAND
                                  : in_zone[PRAD_TRANSITION] > in_zone[PRAD_PERIPHERAL]
                                      ? PRAD_TRANSITION
                                      : PRAD_PERIPHERAL,
                          .volume_cm3 = (double)voxels * exam->voxel_cm3};
    PRAD_NEW(kept, tumour.means, work->sample->dataset.features);
    for (size_t feature = 0; feature < work->sample->dataset.features; feature++) {
        double sum = 0;
        for (size_t index = 0; index < members->count; index++) {
            sum += found->columns[feature][members->items[index]];
        }
        tumour.means[feature] = sum / (double)members->count;
    }
    PRAD_GROW(kept, exam->tumours.items, exam->tumours.count);
    exam->tumours.items[exam->tumours.count++] = tumour;
    return PRAD_OK;
}

static prad_status measure_tumours(const sampling *work, const prad_gland *gland,
                                   const measured *found) {
    const prad_region *cancer = &gland->view.cancer;
    PRAD_SCRATCH(scratch);
    prad_cancer_pieces pieces;
    positions *members = NULL;
    PRAD_TRY(prad_cancer_pieces_find(&scratch, cancer, &pieces));
    PRAD_NEW(&scratch, members, pieces.count);
    for (size_t index = 0; index < found->count; index++) {
        if (gland->is_cancer[found->voxel[index]]) {
            int at[3];
            prad_box_voxel(&gland->view.gland.box, gland->offset[found->voxel[index]], at);
            positions *own =
                &members[pieces.piece_at[prad_box_offset(&cancer->box, at[0], at[1], at[2])]];
            PRAD_GROW(&scratch, own->items, own->count);
            own->items[own->count++] = index;
        }
    }
    for (size_t piece = 0; piece < pieces.count; piece++) {
        if (members[piece].count > 0 && pieces.voxels[piece] > 0) {
            PRAD_TRY(add_tumour(work, gland, found, &members[piece], pieces.voxels[piece]));
        }
    }
    return PRAD_OK;
}

static prad_status sample_gland(prad_arena *scratch, const void *shared, prad_gland *gland) {
    const sampling *work = shared;
    const bool is_first = work->set == work->study->sets.items;
    size_t *weights = NULL;
    measured found = {0};
    PRAD_TRY(is_first ? prad_detection_count_voxels(work->study, gland) : PRAD_OK);
    PRAD_NEW_UNSET(scratch, weights, gland->count);
    draw_voxels(work, gland, weights);
    PRAD_TRY(measure_voxels(scratch, work, gland, weights, is_first, &found));
    PRAD_TRY(store_rows(work, gland, weights, &found));
    return is_first ? measure_tumours(work, gland, &found) : PRAD_OK;
}

static prad_status compute_row(void *shared, const prad_row_visit *visit) {
    const sampling *work = shared;
    return prad_gland_visit(visit, sample_gland, work, &work->study->exams[visit->row].notes,
                            &work->study->problems[visit->row]);
}

static prad_status add_row_causes(void *shared, const prad_row_visit *visit, prad_record *record) {
    const sampling *work = shared;
    prad_detection_add_count_causes(work->study, visit->row, record);
    return prad_record_texts(record, &work->study->exams[visit->row].notes);
}

static prad_status transfer_tumours(prad_record *record, size_t features, prad_exam_record *exam) {
    PRAD_RECORD(record, exam->tumours.count);
    PRAD_RECORD_ROOM(record, exam->tumours.items, exam->tumours.count);
    for (size_t index = 0; index < exam->tumours.count; index++) {
        prad_tumour *tumour = &exam->tumours.items[index];
        PRAD_RECORD(record, tumour->zone);
        PRAD_RECORD(record, tumour->volume_cm3);
        PRAD_RECORD_ROOM(record, tumour->means, features);
        prad_record_bytes(record, tumour->means, features * sizeof *tumour->means);
    }
    return PRAD_OK;
}

static prad_status transfer_row(void *shared, const prad_row_visit *visit, prad_record *record) {
    const sampling *work = shared;
    const prad_voxel_sample *sample = work->sample;
    prad_exam_record *exam = &work->study->exams[visit->row];
    const size_t first = work->first_row[visit->row];
    const size_t count = sample->per_exam;
    prad_record_bytes(record, sample->zone + first, count * sizeof *sample->zone);
    prad_record_bytes(record, sample->cases + first, count * sizeof *sample->cases);
    prad_record_bytes(record, work->positive + first, count * sizeof *work->positive);
    prad_record_bytes(record, work->weight + first, count * sizeof *work->weight);
    for (size_t feature = 0; feature < sample->dataset.features; feature++) {
        prad_record_bytes(record, work->values + feature * sample->dataset.rows + first,
                          count * sizeof *work->values);
    }
    if (work->set == work->study->sets.items) {
        prad_detection_transfer_counts(exam, record);
        PRAD_TRY(transfer_tumours(record, sample->dataset.features, exam));
    }
    PRAD_TRY(prad_record_texts(record, &exam->notes));
    return prad_record_problems(record, &work->study->problems[visit->row]);
}

static prad_status sample_row(void *shared, const prad_row_visit *visit) {
    const sampling *work = shared;
    return prad_exam_is_at(work->study, visit->row, work->set->site)
               ? prad_memo_visit(&work->memo, shared, visit)
               : PRAD_OK;
}

static prad_status start_memo(sampling *work) {
    static const prad_memo_kind kind = {"voxel sample", compute_row, transfer_row,
                                        .add_causes = add_row_causes};
    const prad_detection *study = work->study;
    const bool is_first = work->set == study->sets.items;
    PRAD_SCRATCH(scratch);
    prad_record causes = {.bytes.arena = &scratch};
    prad_texts names = work->set->features.names;
    PRAD_TRY(prad_record_texts(&causes, &names));
    PRAD_RECORD_ADD(&causes, is_first);
    PRAD_RECORD_ADD(&causes, work->keeps_gaps);
    PRAD_RECORD_ADD(&causes, work->sample->per_exam);
    PRAD_RECORD_ADD(&causes, study->design.seed);
    PRAD_RECORD_ADD(&causes, study->recipe->detection.weigh);
    return prad_memo_start(study->job, &kind, &work->set->features.plan, NULL, &causes,
                           &work->memo);
}

/* Sets how many voxels each exam gives, and how many fits can run beside them. */
static void share_memory(const prad_detection *study, size_t exams, size_t features,
                         prad_voxel_sample *sample) {
    const prad_detection_recipe *settings = &study->recipe->detection;
    /* Fitting needs about this many numbers for a row, besides its features. Unless a filter comes
     * first, it also makes two copies of those. */
    const size_t overhead = 64;
    const size_t copied =
        prad_step_of(study->design.pipeline.items)->apply != NULL ? 2 * features : 0;
    const double numbers = ldexp(settings->sample_megabytes, 20) / sizeof(double) / (double)exams;
    const double affordable = numbers / (double)(features + copied + overhead);
    sample->per_exam =
        (size_t)fmax(PRAD_FEWEST_SAMPLE_VOXELS, fmin(settings->sample_voxels, affordable));
    const double spare = numbers / (double)sample->per_exam - (double)features;
    sample->fits_at_once = copied > 0 ? fmax(1, spare / (double)(copied + overhead)) : INFINITY;
}

/* Gives each exam of the set its own rows, so that threads fill them in any order. */
static prad_status lay_out_rows(prad_arena *arena, sampling *work) {
    const prad_detection *study = work->study;
    prad_voxel_sample *sample = work->sample;
    const prad_texts *names = &work->set->features.names;
    size_t exams = 0;
    for (size_t row = 0; row < prad_detection_rows(study); row++) {
        exams += prad_exam_is_at(study, row, work->set->site);
    }
    share_memory(study, exams, names->count, sample);
    const size_t rows = exams * sample->per_exam;
    size_t *patient = NULL;
    size_t *site = NULL;
    PRAD_NEW(arena, work->first_row, prad_detection_rows(study));
    PRAD_NEW(arena, work->values, rows * names->count);
    PRAD_NEW(arena, work->weight, rows);
    PRAD_NEW(arena, work->positive, rows);
    PRAD_NEW(arena, sample->zone, rows);
    PRAD_NEW(arena, sample->cases, rows);
    PRAD_NEW(arena, patient, rows);
    PRAD_NEW(arena, site, rows);
    memset(sample->zone, PRAD_UNSAMPLED, rows);
    for (size_t position = 0, next = 0; next < rows; position++) {
        const size_t row = study->order[position];
        work->first_row[row] = next;
        for (size_t slot = 0;
             prad_exam_is_at(study, row, work->set->site) && slot < sample->per_exam; slot++) {
            patient[next++] = study->exams[row].patient;
        }
    }
    sample->dataset = (prad_dataset){.rows = rows,
                                     .features = names->count,
                                     .feature_names = names->items,
                                     .values = work->values,
                                     .positive = work->positive,
                                     .weight = work->weight,
                                     .patients = study->patients,
                                     .patient = patient,
                                     .sites = 1,
                                     .site = site};
    return PRAD_OK;
}

prad_status prad_detection_sample(prad_arena *arena, prad_detection *study,
                                  const prad_training_set *set, prad_voxel_sample *sample) {
    prad_job *job = study->job;
    sampling work = {.study = study, .set = set, .sample = sample};
    for (size_t index = 0; index < study->design.pipeline.count; index++) {
        work.keeps_gaps |= prad_step_of(&study->design.pipeline.items[index])->fills_gaps;
    }
    const char *stage = "Sampling voxels";
    const char *what = "voxel samples";
    if (set->site != PRAD_ALL_SITES) {
        PRAD_ASSIGN_OR_RETURN(what, prad_arena_format(arena, "%s for site %s", what, set->name));
        PRAD_ASSIGN_OR_RETURN(stage, prad_arena_format(arena, "%s of site %s", stage, set->name));
    }
    PRAD_TRY(lay_out_rows(arena, &work));
    PRAD_TRY(start_memo(&work));
    PRAD_TRY(prad_for_each_row(job, &study->plan, stage, sample_row, &work));
    PRAD_TRY(prad_memo_tell(job, &work.memo, what));
    return prad_tell_failed_rows(job, &study->cohort, study->problems, study->failures);
}
