#include "workflow/study/patient_unit.h"

#include "base/sort.h"
#include "workflow/detection/detection.h"
#include "workflow/model/scope.h"

#include <math.h>
#include <string.h>

prad_status prad_patient_unit_check(prad_job *job, const prad_recipe *recipe) {
    if (recipe->task.unit != PRAD_UNIT_PATIENT) {
        return PRAD_OK;
    }
    if (prad_recipe_is_of_voxels(recipe)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--unit patient is for models of lesions, and this recipe scores voxels. "
                         "Leave it out");
    }
    if (prad_task_has_grade_sets(&recipe->task) || recipe->task.groups.count > 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--unit patient needs one model for all of a patient's lesions. Give "
                         "--set 'task.groups=[]' --set 'task.grade_sets=[]'");
    }
    prad_design design;
    PRAD_TRY(prad_recipe_design(job, recipe, NULL, &design));
    return design.validation.grouped
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                           "--unit patient holds out whole patients, which this protocol does not. "
                           "Use --protocol leak-free, with validation.grouped true");
}

/* The position after the last row, in `order`, of the patient at `first`. */
static size_t patient_end(const prad_cohort *cohort, const size_t *order, size_t first) {
    size_t end = first + 1;
    while (cohort->patient != NULL && end < cohort->table.row_count &&
           strcmp(cohort->patient->texts[order[end]], cohort->patient->texts[order[first]]) == 0) {
        end++;
    }
    return end;
}

static bool is_worse(const prad_classes *classes, size_t row, size_t other) {
    const double *grades = classes->grades;
    const bool are_graded = grades != NULL && classes->of_row[row] != PRAD_CLASS_UNLABELLED &&
                            classes->of_row[other] != PRAD_CLASS_UNLABELLED &&
                            !isnan(grades[row]) && !isnan(grades[other]);
    return are_graded ? grades[row] > grades[other] : classes->of_row[row] > classes->of_row[other];
}

/* True if the rows had different classes. */
static bool share_class(const size_t *rows, size_t count, prad_classes *classes) {
    size_t worst = rows[0];
    bool differ = false;
    for (size_t index = 1; index < count; index++) {
        worst = is_worse(classes, rows[index], worst) ? rows[index] : worst;
    }
    for (size_t index = 0; index < count; index++) {
        prad_class *class = &classes->of_row[rows[index]];
        differ |= *class != PRAD_CLASS_UNLABELLED && *class != classes->of_row[worst];
        *class = classes->of_row[worst];
        if (classes->grades != NULL) {
            classes->grades[rows[index]] = classes->grades[worst];
        }
    }
    return differ;
}

prad_status prad_classes_share_by_patient(prad_job *job, const prad_cohort *cohort,
                                          prad_classes *classes) {
    PRAD_SCRATCH(scratch);
    const size_t rows = cohort->table.row_count;
    size_t *order = NULL;
    size_t mixed = 0;
    PRAD_TRY(prad_sort_positions(&scratch, rows, prad_cohort_compare_lesions, cohort, &order));
    for (size_t first = 0, end = 0; first < rows; first = end) {
        end = patient_end(cohort, order, first);
        mixed += share_class(order + first, end - first, classes);
    }
    return mixed == 0 ? PRAD_OK
                      : PRAD_TELL(job, NOTE, "Patients whose rows differ in class, and who %s: %zu",
                                  classes->grades != NULL ? "take their highest grade"
                                                          : "count as positive",
                                  mixed);
}

prad_status prad_sample_join_patients(prad_arena *arena, prad_sample *sample) {
    prad_sample *lesions = NULL;
    PRAD_NEW(arena, lesions, 1);
    *lesions = *sample;
    const prad_dataset *own = &lesions->labels;
    bool *positive = NULL;
    size_t *patient = NULL;
    size_t *site = NULL;
    double *grade = NULL;
    PRAD_NEW(arena, sample->rows, own->patients);
    PRAD_NEW(arena, positive, own->patients);
    PRAD_NEW(arena, patient, own->patients);
    PRAD_NEW(arena, site, own->patients);
    PRAD_NEW(arena, grade, own->patients);
    for (size_t row = own->rows; row-- > 0;) {
        const size_t owner = own->patient[row];
        sample->rows[owner] = lesions->rows[row];
        patient[owner] = owner;
        site[owner] = own->site[row];
        positive[owner] |= own->positive[row];
        grade[owner] = own->grade != NULL ? own->grade[row] : NAN;
    }
    sample->lesions = lesions;
    sample->labels = (prad_dataset){.rows = own->patients,
                                    .positive = positive,
                                    .patients = own->patients,
                                    .patient = patient,
                                    .sites = own->sites,
                                    .site = site,
                                    .site_names = own->site_names,
                                    .grade = own->grade != NULL ? grade : NULL};
    return PRAD_OK;
}

static bool is_higher(const double *scores, size_t row, size_t other) {
    return scores[row] > scores[other] || (isnan(scores[other]) && !isnan(scores[row]));
}

void prad_sample_follow_highest(prad_sample *sample, const double *scores) {
    const prad_sample *lesions = sample->lesions;
    for (size_t index = 0; index < lesions->labels.rows; index++) {
        size_t *highest = &sample->rows[lesions->labels.patient[index]];
        *highest =
            is_higher(scores, lesions->rows[index], *highest) ? lesions->rows[index] : *highest;
    }
}

prad_status prad_keep_highest_scores(const prad_cohort *cohort, double *scores) {
    PRAD_SCRATCH(scratch);
    const size_t rows = cohort->table.row_count;
    size_t *order = NULL;
    PRAD_TRY(prad_sort_positions(&scratch, rows, prad_cohort_compare_lesions, cohort, &order));
    for (size_t first = 0, end = 0; first < rows; first = end) {
        size_t highest = order[first];
        end = patient_end(cohort, order, first);
        for (size_t index = first + 1; index < end; index++) {
            const size_t lower = is_higher(scores, order[index], highest) ? highest : order[index];
            highest = lower == highest ? order[index] : highest;
            scores[lower] = NAN;
        }
    }
    return PRAD_OK;
}
