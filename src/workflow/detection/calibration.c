/* The chapter on whether a voxel's probability is the share of such voxels that are cancer, and on
 * what acting on it would gain. */
#include "workflow/detection/study.h"

#include "stats/calibration.h"
#include "workflow/output/results_file.h"

#include <math.h>

/* Most voxels have a low probability, so the bins are narrow there. */
static const double edges[PRAD_PROBABILITY_BINS + 1] = {0,   0.001, 0.002, 0.005, 0.01, 0.02, 0.05,
                                                        0.1, 0.2,   0.35,  0.5,   0.75, 1};

/* A bin that fewer patients reach tells of them and not of the model, so it is not drawn. */
enum {
    FEWEST_PATIENTS = 3
};

void prad_detection_bin_probabilities(const prad_gland *gland, const double *probabilities,
                                      prad_probability_bin *bins) {
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        if (isnan(probabilities[voxel])) {
            continue;
        }
        size_t bin = 0;
        for (size_t edge = 1; edge < PRAD_PROBABILITY_BINS; edge++) {
            bin += probabilities[voxel] >= edges[edge];
        }
        bins[bin].voxels++;
        bins[bin].predicted += probabilities[voxel];
        bins[bin].cancer_voxels += gland->is_cancer[voxel];
    }
}

static prad_probability_bin pool_bin(const prad_detection *study, size_t bin, size_t *patients) {
    prad_probability_bin sum = {0};
    size_t counted = SIZE_MAX;
    *patients = 0;
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        if (prad_exam_has_truth(study, *row) && exam->bins[bin].voxels > 0) {
            sum.voxels += exam->bins[bin].voxels;
            sum.predicted += exam->bins[bin].predicted;
            sum.cancer_voxels += exam->bins[bin].cancer_voxels;
            *patients += exam->patient != counted;
            counted = exam->patient;
        }
    }
    return sum;
}

static void add_bin(prad_chapter *chapter, prad_value *entries, size_t bin, size_t patients,
                    const prad_probability_bin *sum) {
    prad_arena *arena = chapter->html.arena;
    prad_chapter_row(chapter, "%.3g%% to %.3g%%", 100 * edges[bin], 100 * edges[bin + 1]);
    prad_chapter_cell(chapter, "%zu", patients);
    prad_chapter_cell(chapter, "%.0f", sum->voxels);
    prad_chapter_cell(chapter, "%.2f%%", 100 * sum->predicted / sum->voxels);
    prad_chapter_cell(chapter, "%.2f%%", 100 * sum->cancer_voxels / sum->voxels);
    prad_value *entry = prad_results_map(arena, entries, NULL);
    prad_results_number(arena, entry, "from", edges[bin]);
    prad_results_number(arena, entry, "to", edges[bin + 1]);
    prad_results_number(arena, entry, "patients", (double)patients);
    prad_results_number(arena, entry, "voxels", sum->voxels);
    prad_results_number(arena, entry, "predicted", sum->predicted / sum->voxels);
    prad_results_number(arena, entry, "observed", sum->cancer_voxels / sum->voxels);
}

/* Each bin's lower edge is a threshold, which the bins from there on reach. */
static void draw_decisions(const prad_detection *study, prad_chapter *chapter) {
    double benefits[PRAD_PROBABILITY_BINS];
    double of_all[PRAD_PROBABILITY_BINS];
    double voxels = 0;
    double cancer = 0;
    for (size_t bin = PRAD_PROBABILITY_BINS; bin-- > 0;) {
        size_t patients = 0;
        const prad_probability_bin sum = pool_bin(study, bin, &patients);
        voxels += sum.voxels;
        cancer += sum.cancer_voxels;
        benefits[bin] = prad_benefit_of_acting(cancer, voxels - cancer, edges[bin]);
    }
    for (size_t bin = 0; bin < PRAD_PROBABILITY_BINS; bin++) {
        const double gain = prad_benefit_of_acting(cancer, voxels - cancer, edges[bin]);
        benefits[bin] /= voxels;
        of_all[bin] = gain > -cancer ? gain / voxels : NAN;
    }
    const prad_point_series series[] = {{.label = "Model",
                                         .count = PRAD_PROBABILITY_BINS,
                                         .x = edges,
                                         .y = benefits,
                                         .is_line = true},
                                        {.label = "Act on all",
                                         .count = PRAD_PROBABILITY_BINS,
                                         .x = edges,
                                         .y = of_all,
                                         .is_line = true}};
    prad_chapter_points(chapter, "Decision curve of voxels. Acting on none gives 0",
                        &(prad_point_plot){.x = {.title = "Threshold probability"},
                                           .y = {.title = "Net benefit"},
                                           .series_count = 2,
                                           .series = series,
                                           .rule_count = 1,
                                           .rules = &(prad_plot_rule){0}});
}

static void plot_bins(prad_chapter *chapter, const double *predicted, const double *observed,
                      size_t count) {
    const double ends[] = {0, predicted[count - 1]};
    const prad_point_series series[] = {{.count = count, .x = predicted, .y = observed},
                                        {.count = 2, .x = ends, .y = ends, .is_line = true}};
    prad_chapter_points(chapter,
                        "Calibration of voxels: each point is a range of probabilities that "
                        "three or more patients reach. On the line, the probability is right.",
                        &(prad_point_plot){{.title = "Mean probability"},
                                           {.title = "Share that is cancer"},
                                           .series_count = 2,
                                           .series = series});
}

prad_status prad_detection_describe_calibration(prad_detection *study) {
    prad_chapter *chapter = NULL;
    prad_value *entries = prad_results_list(study->job->arena, study->figures, "calibration");
    double predicted[PRAD_PROBABILITY_BINS];
    double observed[PRAD_PROBABILITY_BINS];
    double totals[2] = {0}; /* Of cancer voxels: expected, then outlined. */
    size_t count = 0;
    PRAD_TRY(prad_detection_start_chapter(study, "Calibration", &chapter));
    prad_chapter_fold_begin(chapter, "Voxels by their probability");
    prad_chapter_table_begin(chapter, (const char *[]){"Probability", "Patients", "Voxels",
                                                       "Mean probability", "Cancer", NULL});
    for (size_t bin = 0; bin < PRAD_PROBABILITY_BINS; bin++) {
        size_t patients = 0;
        const prad_probability_bin sum = pool_bin(study, bin, &patients);
        if (patients > 0) {
            add_bin(chapter, entries, bin, patients, &sum);
        }
        if (patients >= FEWEST_PATIENTS) {
            predicted[count] = sum.predicted / sum.voxels;
            observed[count++] = sum.cancer_voxels / sum.voxels;
        }
        totals[0] += sum.predicted;
        totals[1] += sum.cancer_voxels;
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
    prad_chapter_paragraph(chapter,
                           "The probabilities of all scored voxels add up to %.0f voxels of "
                           "cancer, and %.0f are outlined. Exams without cancer are included.",
                           totals[0], totals[1]);
    if (count > 0) {
        plot_bins(chapter, predicted, observed, count);
        draw_decisions(study, chapter);
    }
    return PRAD_OK;
}
