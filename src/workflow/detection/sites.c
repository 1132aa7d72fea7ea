/* The table of training sets against test sites, and the t-tests within it. */
#include "workflow/detection/study.h"

#include "codec/html.h"
#include "stats/hypothesis.h"
#include "workflow/output/results_file.h"

#include <math.h>

/* A zone's voxels at one site, scored by one model of one set. */
typedef struct side {
    size_t set;
    prad_scorer scorer;
    double mean;
    size_t patients;
} side;

typedef struct contrast {
    prad_territory zone;
    size_t site;
    side sides[2];
    double student_p;
    double paired_p;
    double holm_p; /* The paired one, adjusted over its table. */
} contrast;

typedef PRAD_LIST_OF(contrast) contrasts;

/* It is left out if fewer than `fewest_sides` have patients. */
static prad_status add_contrast(const prad_detection *study, contrast made, size_t fewest_sides,
                                contrasts *list) {
    double *aucs[2];
    size_t sides = 0;
    for (size_t index = 0; index < 2; index++) {
        side *each = &made.sides[index];
        PRAD_TRY(prad_detection_aucs(study, each->set, made.zone, each->scorer, made.site,
                                     &aucs[index]));
        each->mean = prad_detection_mean(study, aucs[index], &each->patients);
        sides += each->patients > 0;
    }
    made.student_p = prad_t_test(&(prad_numbers){study->patients, aucs[0]},
                                 &(prad_numbers){study->patients, aucs[1]})
                         .p;
    made.paired_p = prad_paired_t_test(aucs[0], aucs[1], study->patients).p;
    if (sides >= fewest_sides) {
        PRAD_GROW(study->job->arena, list->items, list->count);
        list->items[list->count++] = made;
    }
    return PRAD_OK;
}

static prad_status adjust(const contrasts *list) {
    PRAD_SCRATCH(scratch);
    double *p = NULL;
    PRAD_NEW(&scratch, p, list->count);
    for (size_t index = 0; index < list->count; index++) {
        p[index] = list->items[index].paired_p;
    }
    PRAD_TRY(prad_holm(p, list->count, p));
    for (size_t index = 0; index < list->count; index++) {
        list->items[index].holm_p = p[index];
    }
    return PRAD_OK;
}

static prad_status contrast_models(const prad_detection *study, contrasts *list) {
    for (prad_territory zone = 0; zone < PRAD_WHOLE_GLAND; zone++) {
        for (size_t set = 0; set < study->sets.count; set++) {
            contrast made = {zone, PRAD_ALL_SITES,
                             .sides = {{.set = set, .scorer = PRAD_OWN_MODEL},
                                       {.set = set, .scorer = PRAD_GLAND_MODEL}}};
            PRAD_TRY(set == 0 ? add_contrast(study, made, 1, list) : PRAD_OK);
            for (made.site = 0; made.site < study->sites.count; made.site++) {
                PRAD_TRY(add_contrast(study, made, 1, list));
            }
        }
    }
    return adjust(list);
}

static prad_status contrast_sets(const prad_detection *study, contrasts *list) {
    for (prad_territory zone = 0; zone < PRAD_WHOLE_GLAND; zone++) {
        for (size_t site = 0; site < study->sites.count; site++) {
            for (size_t first = 0; first < study->sets.count; first++) {
                for (size_t second = first + 1; second < study->sets.count; second++) {
                    const contrast made = {zone, site, .sides = {{.set = first}, {.set = second}}};
                    PRAD_TRY(add_contrast(study, made, 2, list));
                }
            }
        }
    }
    return adjust(list);
}

static const char *test_name(const prad_detection *study, size_t site) {
    return site == PRAD_ALL_SITES ? "All sites" : study->sites.items[site];
}

static void add_first_side(prad_chapter *chapter, const contrast *each, prad_value *entry) {
    prad_arena *arena = chapter->html.arena;
    const size_t patients = each->sides[each->sides[0].patients == 0].patients;
    prad_chapter_cell(chapter, "%zu", patients);
    prad_chapter_cell(chapter, "%.2f", each->sides[0].mean);
    prad_results_text(arena, entry, "zone", prad_territory_names[each->zone]);
    prad_results_number(arena, entry, "patients", (double)patients);
    prad_results_number(arena, entry, "auc", each->sides[0].mean);
}

/* The cells and the figures that both tables of tests end with. */
static void add_tests(prad_chapter *chapter, const contrast *each, const char *second_key,
                      prad_value *entry) {
    prad_arena *arena = chapter->html.arena;
    add_first_side(chapter, each, entry);
    prad_chapter_cell(chapter, "%.2f", each->sides[1].mean);
    prad_chapter_p_value(chapter, each->student_p);
    prad_chapter_p_value(chapter, each->paired_p);
    prad_chapter_p_value(chapter, each->holm_p);
    prad_results_number(arena, entry, second_key, each->sides[1].mean);
    prad_results_number(arena, entry, "student_p", each->student_p);
    prad_results_number(arena, entry, "paired_p", each->paired_p);
    prad_results_number(arena, entry, "holm_p", each->holm_p);
}

static prad_value *add_entry(const prad_detection *study, const contrast *each, prad_value *list) {
    prad_arena *arena = study->job->arena;
    prad_value *entry = prad_results_map(arena, list, NULL);
    prad_results_text(arena, entry, "train", study->sets.items[each->sides[0].set].name);
    prad_results_text(arena, entry, "test", test_name(study, each->site));
    return entry;
}

static void start_row(prad_chapter *chapter, const prad_detection *study, const contrast *each) {
    const char *zone = prad_territory_names[each->zone];
    if (study->sites.count > 0) {
        prad_chapter_row(chapter, "%s: %s → %s", zone, study->sets.items[each->sides[0].set].name,
                         test_name(study, each->site));
    } else {
        prad_chapter_row(chapter, "%s", zone);
    }
}

static void show_models(prad_chapter *chapter, const prad_detection *study, const contrasts *list) {
    prad_value *entries = prad_results_list(study->job->arena, study->figures, "site_table");
    prad_chapter_table_begin(
        chapter, (const char *[]){study->sites.count > 0 ? "Zone: train → test" : "Zone",
                                  "Patients", "Zone's model", "Whole gland's model", "Student p",
                                  "Paired p", "Holm p", NULL});
    for (const contrast *each = list->items; each < list->items + list->count; each++) {
        start_row(chapter, study, each);
        add_tests(chapter, each, "gland_model_auc", add_entry(study, each, entries));
    }
    prad_chapter_table_end(chapter);
}

static void show_sets(prad_chapter *chapter, const prad_detection *study, const contrasts *list) {
    prad_arena *arena = study->job->arena;
    prad_value *entries = prad_results_list(arena, study->figures, "training_set_tests");
    prad_chapter_fold_begin(chapter, "One training set against another, on the same patients");
    prad_chapter_table_begin(chapter, (const char *[]){"Zone and test site", "Trained on",
                                                       "Patients", "First", "Second", "Student p",
                                                       "Paired p", "Holm p", NULL});
    for (const contrast *each = list->items; each < list->items + list->count; each++) {
        const char *other = study->sets.items[each->sides[1].set].name;
        prad_chapter_row(chapter, "%s at %s", prad_territory_names[each->zone],
                         test_name(study, each->site));
        prad_chapter_words(chapter, "%s, or %s", study->sets.items[each->sides[0].set].name, other);
        prad_value *entry = add_entry(study, each, entries);
        prad_results_text(arena, entry, "other_train", other);
        add_tests(chapter, each, "other_auc", entry);
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
}

/* With one model for all zones, there is only its AUC to show. */
static void show_sites(prad_chapter *chapter, const prad_detection *study, const contrasts *list) {
    prad_arena *arena = study->job->arena;
    prad_value *entries = prad_results_list(arena, study->figures, "site_table");
    prad_chapter_table_begin(chapter,
                             (const char *[]){"Zone: train → test", "Patients", "Mean AUC", NULL});
    for (const contrast *each = list->items; each < list->items + list->count; each++) {
        prad_value *entry = add_entry(study, each, entries);
        start_row(chapter, study, each);
        add_first_side(chapter, each, entry);
    }
    prad_chapter_table_end(chapter);
}

prad_status prad_detection_compare_sets(prad_detection *study) {
    contrasts models = {0};
    contrasts sets = {0};
    PRAD_TRY(contrast_models(study, &models));
    PRAD_TRY(contrast_sets(study, &sets));
    const bool has_zone_models = prad_detection_has_zone_models(study);
    if (models.count == 0 || (!has_zone_models && study->sites.count == 0)) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_detection_start_chapter(
        study, study->sites.count > 0 ? "Zones and sites" : "Zones", &chapter));
    prad_chapter_paragraph(chapter, "%s, by the mean AUC on that zone's voxels.%s",
                           has_zone_models ? "Each zone's own model against the whole gland's"
                                           : "The model in each zone",
                           study->sets.count > 1
                               ? " A patient of the training set is scored by the model fitted "
                                 "without them, and any other by the model of the whole set."
                               : "");
    (has_zone_models ? show_models : show_sites)(chapter, study, &models);
    if (sets.count > 0) {
        show_sets(chapter, study, &sets);
    }
    if (has_zone_models || sets.count > 0) {
        prad_chapter_aside(
            chapter, "Student's test treats the two lists of AUCs as unrelated. They come from "
                     "the same patients, so prefer the paired test. Holm's p adjusts that one "
                     "for all the lines of its table.");
    }
    return PRAD_OK;
}
