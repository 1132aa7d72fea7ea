#include "learn/repeats.h"

#include <math.h>
#include <stdint.h>

typedef struct pairing {
    const prad_dataset *dataset;
    const size_t *rows;
    size_t count;
    size_t *place; /* Of each scan among the usual ones; SIZE_MAX for the others. */
} pairing;

static size_t row_at(const pairing *job, size_t position) {
    return job->rows != NULL ? job->rows[position] : position;
}

static size_t scan_at(const pairing *job, size_t position) {
    return job->dataset->scan != NULL ? job->dataset->scan[row_at(job, position)] : 0;
}

static size_t lesion_end(const pairing *job, size_t start) {
    const size_t *lesion = job->dataset->lesion;
    size_t end = start + 1;
    while (lesion != NULL && end < job->count &&
           lesion[row_at(job, end)] == lesion[row_at(job, start)]) {
        end++;
    }
    return end;
}

/* Sets the places and the number of the repeats. */
static void choose_repeats(const pairing *job, prad_repeats *repeats) {
    const prad_dataset *dataset = job->dataset;
    size_t lesions = 0;
    size_t rescanned = 0;
    for (size_t start = 0, end = 0; start < job->count; start = end) {
        end = lesion_end(job, start);
        lesions++;
        rescanned += end - start > 1;
        for (size_t position = start; end - start > 1 && position < end; position++) {
            job->place[scan_at(job, position)]++;
        }
    }
    for (size_t scan = 0; scan < dataset->scans; scan++) {
        job->place[scan] = 2 * job->place[scan] > rescanned ? repeats->count++ : SIZE_MAX;
    }
    repeats->are_copies = dataset->copy_count > 0 && 2 * rescanned < lesions;
    repeats->count = repeats->are_copies ? dataset->copy_count + 1 : repeats->count;
}

static void take_copies(const pairing *job, size_t start, size_t end, prad_repeats *repeats) {
    size_t first = start;
    for (size_t position = start; position < end; position++) {
        first = scan_at(job, position) < scan_at(job, first) ? position : first;
        repeats->fate[position] = PRAD_REPEAT_EXTRA;
    }
    repeats->fate[first] = PRAD_REPEAT_PAIRED;
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        repeats->row[repeats->lesions * repeats->count + repeat] = row_at(job, first);
    }
    repeats->lesions++;
}

static void take_scans(const pairing *job, size_t start, size_t end, prad_repeats *repeats) {
    size_t usual = 0;
    for (size_t position = start; end - start > 1 && position < end; position++) {
        usual += job->place[scan_at(job, position)] != SIZE_MAX;
    }
    const prad_repeat_fate fate = end - start == 1                       ? PRAD_REPEAT_SINGLE
                                  : usual == repeats->count && usual > 1 ? PRAD_REPEAT_PAIRED
                                  : usual == end - start                 ? PRAD_REPEAT_INCOMPLETE
                                                                         : PRAD_REPEAT_UNPAIRED;
    for (size_t position = start; position < end; position++) {
        const size_t place = job->place[scan_at(job, position)];
        repeats->fate[position] =
            fate == PRAD_REPEAT_PAIRED && place == SIZE_MAX ? PRAD_REPEAT_EXTRA : fate;
        if (repeats->fate[position] == PRAD_REPEAT_PAIRED) {
            repeats->row[repeats->lesions * repeats->count + place] = row_at(job, position);
        }
    }
    repeats->lesions += fate == PRAD_REPEAT_PAIRED;
}

prad_status prad_repeats_find(prad_arena *arena, const prad_dataset *dataset, const size_t *rows,
                              size_t count, prad_repeats *repeats) {
    pairing job = {.dataset = dataset, .rows = rows, .count = count};
    *repeats = (prad_repeats){.dataset = dataset};
    PRAD_NEW(arena, job.place, dataset->scans + 1);
    PRAD_NEW(arena, repeats->fate, count);
    PRAD_NEW(arena, repeats->row, count * (dataset->copy_count + 1));
    choose_repeats(&job, repeats);
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = lesion_end(&job, start);
        (repeats->are_copies ? take_copies : take_scans)(&job, start, end, repeats);
    }
    return PRAD_OK;
}

static void gather_repeat(const prad_repeats *repeats, size_t feature, size_t repeat,
                          double *line) {
    const prad_dataset *dataset = repeats->dataset;
    const double *values =
        repeats->are_copies && repeat > 0
            ? dataset->copies + (feature * dataset->copy_count + repeat - 1) * dataset->rows
            : dataset->values + feature * dataset->rows;
    for (size_t lesion = 0; lesion < repeats->lesions; lesion++) {
        line[lesion] = values[repeats->row[lesion * repeats->count + repeat]];
    }
}

void prad_repeats_gather(const prad_repeats *repeats, size_t feature,
                         const prad_measurements *measurements) {
    for (size_t repeat = 0; repeat < repeats->count; repeat++) {
        gather_repeat(repeats, feature, repeat, prad_matrix_line(&measurements->repeats, repeat));
    }
}

prad_status prad_training_use_repeat(prad_arena *arena, prad_training *training,
                                     const prad_repeats *repeats, size_t repeat) {
    size_t *rows = NULL;
    double *values = NULL;
    bool *has_gaps = NULL;
    PRAD_NEW(arena, rows, repeats->lesions);
    PRAD_NEW_UNSET(arena, values, training->columns * repeats->lesions);
    PRAD_NEW(arena, has_gaps, training->columns);
    for (size_t lesion = 0; lesion < repeats->lesions; lesion++) {
        rows[lesion] = repeats->row[lesion * repeats->count + repeat];
    }
    for (size_t feature = 0; feature < training->columns; feature++) {
        double *line = values + feature * repeats->lesions;
        gather_repeat(repeats, feature, repeat, line);
        for (size_t lesion = 0; lesion < repeats->lesions; lesion++) {
            has_gaps[feature] |= isnan(line[lesion]) != 0;
        }
    }
    training->has_gaps = has_gaps; /* A copy may lack what its original has. */
    return prad_training_replace_rows(arena, training, rows, repeats->lesions, values);
}

prad_status prad_repeats_icc(prad_isa isa, const prad_repeats *repeats, const size_t *features,
                             size_t count, double *icc) {
    PRAD_SCRATCH(scratch);
    prad_measurements measurements;
    PRAD_TRY(prad_measurements_new(&scratch, repeats->count, repeats->lesions, &measurements));
    for (size_t index = 0; index < count; index++) {
        prad_repeats_gather(repeats, features != NULL ? features[index] : index, &measurements);
        const prad_anova anova = prad_anova_of(isa, &measurements);
        icc[index] = prad_icc(&anova, PRAD_ICC_CONSISTENCY);
    }
    return PRAD_OK;
}
