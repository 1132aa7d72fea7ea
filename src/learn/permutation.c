#include "learn/permutation.h"

#include "base/random.h"
#include "base/sort.h"

#include <stdlib.h>

typedef struct lesion {
    size_t patient;
    size_t site;
    size_t first_row;
    size_t rows;
} lesion;

/* A patient's lesions, in order of site. */
typedef struct patient {
    const lesion *lesions;
    size_t count;
    size_t joined; /* In a dataset of patients: the lesions that its one row stands for. */
} patient;

static int compare_lesions(const void *first, const void *second) {
    const lesion *one = first;
    const lesion *other = second;
    return one->patient != other->patient ? PRAD_COMPARE(one->patient, other->patient)
           : one->site != other->site     ? PRAD_COMPARE(one->site, other->site)
                                          : PRAD_COMPARE(one->first_row, other->first_row);
}

/* 0 for patients who may swap labels. A patient who was seen at several sites swaps only with one
 * who has as many lesions at each. */
static int compare_kinds(const patient *one, const patient *other) {
    int order = PRAD_COMPARE(one->count, other->count);
    order = order != 0 ? order : PRAD_COMPARE(one->joined, other->joined);
    for (size_t index = 0; order == 0 && index < one->count; index++) {
        order = PRAD_COMPARE(one->lesions[index].site, other->lesions[index].site);
    }
    return order;
}

static int compare_patients(const void *first, const void *second) {
    const patient *one = first;
    const patient *other = second;
    const int order = compare_kinds(one, other);
    return order != 0 ? order : PRAD_COMPARE(one->lesions->patient, other->lesions->patient);
}

/* In order of kind. Returns their number. */
static size_t list_patients(const prad_dataset *dataset, lesion *lesions, patient *patients) {
    size_t lesion_count = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        if (row == 0 || dataset->lesion == NULL ||
            dataset->lesion[row] != dataset->lesion[row - 1]) {
            lesions[lesion_count++] = (lesion){dataset->patient[row], dataset->site[row], row, 0};
        }
        lesions[lesion_count - 1].rows++;
    }
    qsort(lesions, lesion_count, sizeof *lesions, compare_lesions);
    size_t count = 0;
    for (size_t index = 0; index < lesion_count; index++) {
        if (index == 0 || lesions[index].patient != lesions[index - 1].patient) {
            patients[count++].lesions = &lesions[index];
        }
        patients[count - 1].count++;
    }
    for (size_t row = 0; dataset->lesions != NULL && row < dataset->lesions->rows; row++) {
        patients[dataset->lesions->patient[row]].joined++;
    }
    qsort(patients, count, sizeof *patients, compare_patients);
    return count;
}

/* One step of Fisher and Yates's shuffle, inside out: `last` joins the shuffled items from `first`.
 */
static void shuffle_in(prad_random *random, size_t *order, size_t first, size_t last) {
    const size_t place = first + prad_random_below(random, last - first + 1);
    order[last] = order[place];
    order[place] = last;
}

static void hand_over(const patient *giver, const patient *taker, prad_random *random,
                      size_t *order, size_t *source) {
    for (size_t index = 0, first = 0; index < taker->count; index++) {
        first = taker->lesions[index].site == taker->lesions[first].site ? first : index;
        shuffle_in(random, order, first, index);
    }
    for (size_t index = 0; index < taker->count; index++) {
        const lesion *taking = &taker->lesions[index];
        for (size_t row = 0; row < taking->rows; row++) {
            source[taking->first_row + row] = giver->lesions[order[index]].first_row;
        }
    }
}

prad_status prad_shuffle_sources(const prad_dataset *dataset, uint64_t seed, size_t index,
                                 size_t *source) {
    PRAD_SCRATCH(scratch);
    lesion *lesions = NULL;
    patient *patients = NULL;
    size_t *giver = NULL;
    size_t *order = NULL;
    PRAD_NEW(&scratch, lesions, dataset->rows);
    PRAD_NEW(&scratch, patients, dataset->rows);
    PRAD_NEW(&scratch, giver, dataset->rows);
    PRAD_NEW(&scratch, order, dataset->rows);
    const size_t count = list_patients(dataset, lesions, patients);
    prad_random random = prad_random_stream(seed, "shuffled labels", index);
    for (size_t taker = 0, first = 0; taker < count; taker++) {
        first = compare_kinds(&patients[first], &patients[taker]) == 0 ? first : taker;
        shuffle_in(&random, giver, first, taker);
    }
    for (size_t taker = 0; taker < count; taker++) {
        hand_over(&patients[giver[taker]], &patients[taker], &random, order, source);
    }
    return PRAD_OK;
}

prad_status prad_null_auc(const prad_runtime *runtime, const prad_design *design,
                          const prad_dataset *dataset, size_t index, double *auc,
                          prad_error *error) {
    PRAD_SCRATCH(scratch);
    size_t *source = NULL;
    bool *positive = NULL;
    double *grade = NULL;
    PRAD_NEW(&scratch, source, dataset->rows);
    PRAD_NEW(&scratch, positive, dataset->rows);
    PRAD_NEW(&scratch, grade, dataset->rows);
    PRAD_TRY(prad_shuffle_sources(dataset, design->seed, index, source));
    for (size_t row = 0; row < dataset->rows; row++) {
        positive[row] = dataset->positive[source[row]];
        grade[row] = dataset->grade != NULL ? dataset->grade[source[row]] : 0;
    }
    prad_dataset shuffled = *dataset;
    shuffled.positive = positive;
    shuffled.grade = dataset->grade != NULL ? grade : NULL;
    prad_design refolded = *design;
    prad_random random = prad_random_stream(design->seed, "shuffled folds", index);
    refolded.seed = prad_random_bits(&random);
    return prad_validate_shuffled(runtime, &refolded, &shuffled, auc, error);
}

double prad_null_p(const prad_numbers *aucs, double observed) {
    size_t reached = 0;
    for (size_t index = 0; index < aucs->count; index++) {
        /* Equal means may round differently. */
        reached += aucs->items[index] >= observed - 1e-12;
    }
    return (double)(1 + reached) / (double)(1 + aucs->count);
}
