/* Every map that the features summarise, in colour over a lesion of each class. */
#include "workflow/analyses/analysis.h"

#include "workflow/study/pictures.h"

#include <math.h>

enum {
    MOST_MAPS = 24
};

typedef struct map_settings {
    const char *key;
} map_settings;

static const prad_setting map_table[] = {
    {PRAD_FIELD(map_settings, key, TEXT), .fallback = "",
     .help = "A sentence that explains the maps' names."},
    {0},
};

static prad_status draw_source(prad_job *job, prad_exam *exam, const prad_source *source,
                               size_t row, prad_example *example) {
    prad_lesion_picture wanted = {.source = source, .row = row, .feature = PRAD_NO_FEATURE};
    prad_texts drawn = {0};
    PRAD_TRY(
        prad_example_add_picture(job->arena, exam, &wanted, &job->runtime, example, job->error));
    for (wanted.feature = 0;
         wanted.feature < prad_bank_names(source->bank)->count && drawn.count < MOST_MAPS;
         wanted.feature++) {
        if (!prad_source_has_own_map(source, wanted.feature)) {
            continue;
        }
        wanted.title = prad_bank_map_name(source->bank, wanted.feature);
        if (!prad_texts_has(&drawn, wanted.title)) {
            PRAD_TRY(prad_texts_add(job->arena, &drawn, wanted.title));
            PRAD_TRY(prad_example_add_picture(job->arena, exam, &wanted, &job->runtime, example,
                                              job->error));
        }
    }
    return PRAD_OK;
}

static prad_status draw_lesion(prad_chapter *chapter, const prad_study *study, size_t member) {
    prad_job *job = study->job;
    const prad_plan *plan = study->sample.table->plan;
    const size_t row = study->sample.rows[member];
    PRAD_SCRATCH(files);
    prad_exam exam = {.arena = &files, .plan = plan};
    prad_example example = {.title = prad_cohort_row_name(job->arena, plan->cohort, row)};
    PRAD_ASSIGN_OR_RETURN(example.caption,
                          prad_arena_format(job->arena, "The highest score among lesions with %s",
                                            study->dataset.positive[member]
                                                ? study->report.positive_class
                                                : study->report.negative_class));
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        const prad_texts *own = &study->report.images;
        if (prad_texts_has(own, plan->sources[image].image->name)) {
            PRAD_TRY(draw_source(job, &exam, &plan->sources[image], row, &example));
        }
    }
    return prad_chapter_pictures(chapter, &example);
}

/* The number of rows if no row of the class has a score. */
static size_t highest_of_class(const prad_study *study, bool positive) {
    const double *scores = study->headline.scores;
    size_t best = study->dataset.rows;
    for (size_t row = 0; row < study->dataset.rows; row++) {
        if (study->dataset.positive[row] == positive && !isnan(scores[row]) &&
            (best == study->dataset.rows || scores[row] > scores[best])) {
            best = row;
        }
    }
    return best;
}

static prad_status run(prad_findings *findings, const void *settings) {
    if (findings->table->plan == NULL) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_findings_chapter(findings, "Local maps", &chapter));
    prad_chapter_paragraph(chapter,
                           "Each map is in colour on the lesion's largest slice, and keeps to the "
                           "gland if there is a mask of it. %s",
                           ((const map_settings *)settings)->key);
    for (size_t index = 0; index < findings->studies.count;
         index = prad_findings_group_end(findings, index)) {
        const prad_study *study = &findings->studies.items[index];
        for (int positive = 1; positive >= 0; positive--) {
            const size_t member = highest_of_class(study, positive);
            PRAD_TRY(member < study->dataset.rows ? draw_lesion(chapter, study, member) : PRAD_OK);
        }
    }
    return PRAD_OK;
}

const prad_analysis prad_local_maps_analysis = {
    .component = {.name = "local_maps",
                  .help = "Colour maps of the local statistics, over a lesion of each class.",
                  .settings = map_table,
                  .size = sizeof(map_settings)},
    .run = run,
};
