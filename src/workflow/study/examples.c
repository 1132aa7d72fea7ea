/* Pictures of a few lesions: each image, and the maps of the top features. */
#include "workflow/study/study.h"

#include "num/order.h"
#include "workflow/study/pictures.h"

#include <math.h>
#include <string.h>

enum {
    EXAMPLES_PER_CLASS = 3,
    MAPS_SHOWN = 3
};

static const double picture_side_mm = 64;

typedef struct shown_map {
    const char *name;
    const prad_source *source;
    size_t feature; /* In the source's bank. */
} shown_map;

typedef struct example_work {
    size_t row;
    prad_arena arena;
} example_work;

typedef struct gallery {
    const prad_study *study;
    size_t map_count;
    shown_map maps[MAPS_SHOWN];
    example_work examples[2 * EXAMPLES_PER_CLASS];
} gallery;

bool prad_source_has_own_map(const prad_source *source, size_t feature) {
    return prad_bank_has_map(source->bank, feature) &&
           strcmp(prad_bank_map_name(source->bank, feature), "intensity") != 0;
}

/* Maps of one family on one image look much the same. */
static bool is_alike(const shown_map *map, const char *name) {
    return prad_feature_is_of_image(name, map->source->image->name) &&
           strcmp(prad_feature_kind_of(name).family, prad_feature_kind_of(map->name).family) == 0;
}

static void offer_map(gallery *work, const char *name) {
    const prad_plan *plan = work->study->sample.table->plan;
    for (size_t index = 0; index < work->map_count; index++) {
        name = name != NULL && !is_alike(&work->maps[index], name) ? name : NULL;
    }
    for (size_t index = 0; name != NULL && index < plan->extraction.images.count; index++) {
        const prad_source *source = &plan->sources[index];
        if (work->map_count < MAPS_SHOWN && prad_feature_is_of_image(name, source->image->name)) {
            const prad_texts *names = prad_bank_names(source->bank);
            const size_t feature = prad_texts_find(names, name + strlen(source->image->name) + 1);
            if (feature < names->count && prad_source_has_own_map(source, feature)) {
                work->maps[work->map_count++] = (shown_map){name, source, feature};
            }
        }
    }
}

static void choose_maps(gallery *work) {
    const prad_report *report = &work->study->report;
    for (size_t index = 0; index < report->chosen.count && work->map_count < MAPS_SHOWN; index++) {
        offer_map(work, report->chosen.items[index].name);
    }
    for (size_t index = 0; index < report->surveys.count; index++) {
        offer_map(work, report->surveys.items[index].best_texture.name);
    }
}

prad_status prad_example_add_picture(prad_arena *arena, prad_exam *exam,
                                     const prad_lesion_picture *wanted, const prad_runtime *runtime,
                                     prad_example *example, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_view view;
    prad_picture picture;
    PRAD_TRY(prad_view_open(&scratch, exam, wanted->source, wanted->row, &view, error));
    PRAD_TRY(prad_view_picture(arena, &view, runtime, picture_side_mm, wanted->feature, &picture,
                               error));
    picture.title = wanted->title != NULL ? wanted->title : picture.title;
    picture.marks_centre = exam->plan->extraction.square.pixels > 0;
    PRAD_GROW(arena, example->pictures.items, example->pictures.count);
    example->pictures.items[example->pictures.count++] = picture;
    return PRAD_OK;
}

/* A lesion need not have the images of other zones. */
static bool shows_image(const prad_study *study, const prad_source *source) {
    const prad_texts *own = &study->report.images;
    return study->verdict->scope.zones.count == 0 || prad_texts_has(own, source->image->name);
}

static prad_status draw_example(void *shared, size_t index, const prad_runtime *runtime,
                                prad_error *error) {
    gallery *work = shared;
    const prad_plan *plan = work->study->sample.table->plan;
    prad_example *drawn = &work->study->report.examples.items[index];
    PRAD_SCRATCH(files);
    prad_exam exam = {.arena = &files, .plan = plan};
    example_work *example = &work->examples[index];
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        const prad_lesion_picture plain = {&plan->sources[image], example->row, PRAD_NO_FEATURE,
                                           NULL};
        if (shows_image(work->study, plain.source)) {
            PRAD_TRY(
                prad_example_add_picture(&example->arena, &exam, &plain, runtime, drawn, error));
        }
    }
    for (const shown_map *map = work->maps; map < work->maps + work->map_count; map++) {
        const prad_lesion_picture coloured = {map->source, example->row, map->feature, map->name};
        PRAD_TRY(
            prad_example_add_picture(&example->arena, &exam, &coloured, runtime, drawn, error));
    }
    return PRAD_OK;
}

/* The ends and the middle of a class, so that the pictures show failures as well as successes. */
static prad_status choose_examples(prad_study *study, const size_t *by_score, bool positive,
                                   gallery *work) {
    static const char *const places[EXAMPLES_PER_CLASS] = {"highest", "median", "lowest"};
    prad_arena *arena = study->job->arena;
    prad_report *report = &study->report;
    size_t *members = NULL;
    size_t count = 0;
    PRAD_NEW(arena, members, study->dataset.rows);
    for (size_t position = study->dataset.rows; position-- > 0;) {
        if (study->dataset.positive[by_score[position]] == positive &&
            !isnan(study->headline.scores[by_score[position]])) {
            members[count++] = by_score[position];
        }
    }
    for (size_t place = 0; place < EXAMPLES_PER_CLASS && count > 0; place++) {
        if ((place == 1 && count < 3) || (place == 2 && count < 2)) {
            continue;
        }
        const size_t member = members[place * (count - 1) / (EXAMPLES_PER_CLASS - 1)];
        const size_t row = study->sample.rows[member];
        work->examples[report->examples.count].row = row;
        report->examples.items[report->examples.count++] = (prad_example){
            .title = prad_cohort_row_name(arena, study->sample.table->cohort, row),
            .caption = prad_arena_format(
                arena, "The %s score (%.3g)%s%s among lesions with %s", places[place],
                study->headline.scores[member], *study->name != '\0' ? " in the task " : "",
                study->name, positive ? report->positive_class : report->negative_class)};
    }
    return prad_arena_status(arena);
}

prad_status prad_study_draw_examples(prad_study *study) {
    prad_job *job = study->job;
    if (study->sample.table->plan == NULL) {
        return PRAD_OK;
    }
    gallery work = {.study = study};
    size_t *by_score = NULL;
    PRAD_NEW(job->arena, by_score, study->dataset.rows);
    PRAD_NEW(job->arena, study->report.examples.items, PRAD_COUNT_OF(work.examples));
    double *scores = NULL;
    PRAD_NEW(job->arena, scores, study->dataset.rows);
    for (size_t row = 0; row < study->dataset.rows; row++) {
        scores[row] = isnan(study->headline.scores[row]) ? 0 : study->headline.scores[row];
    }
    PRAD_TRY(prad_sort_order(scores, study->dataset.rows, by_score));
    PRAD_TRY(choose_examples(study, by_score, true, &work));
    PRAD_TRY(choose_examples(study, by_score, false, &work));
    choose_maps(&work);
    const prad_status status =
        prad_parallel_for(&job->runtime, "Drawing examples", study->report.examples.count,
                          draw_example, &work, job->error);
    for (size_t index = 0; index < study->report.examples.count; index++) {
        prad_arena_adopt(job->arena, &work.examples[index].arena);
    }
    return status;
}
