/* The lesions by zone and Grade Group. */
#include "workflow/analyses/analysis.h"

#include <math.h>

static const char *const zone_names[] = {"PZ", "TZ", "AS", "CZ", "Other or not given", "All"};

enum {
    ALL_ZONES = PRAD_COUNT_OF(zone_names) - 1,
    OTHER_ZONE = ALL_ZONES - 1,
    ALL_GRADES = PRAD_HIGHEST_GRADE + 1
};

typedef size_t grade_counts[ALL_ZONES + 1][ALL_GRADES + 1];

static void count_row(const char *zone_name, size_t grade, grade_counts counts) {
    const size_t zone =
        prad_texts_find(&(prad_texts){OTHER_ZONE, (const char **)zone_names}, zone_name);
    counts[zone][grade]++;
    counts[zone][ALL_GRADES]++;
    counts[ALL_ZONES][grade]++;
    counts[ALL_ZONES][ALL_GRADES]++;
}

static void add_table(prad_chapter *chapter, grade_counts counts) {
    static const char *const all_headings[] = {"Benign", "GG1", "GG2",   "GG3",
                                               "GG4",    "GG5", "Total", NULL};
    const size_t first = counts[ALL_ZONES][0] == 0;
    const char *headings[1 + PRAD_COUNT_OF(all_headings)] = {"Zone"};
    for (size_t grade = first; grade <= ALL_GRADES; grade++) {
        headings[1 + grade - first] = all_headings[grade];
    }
    prad_chapter_table_begin(chapter, headings);
    for (size_t zone = 0; zone <= ALL_ZONES; zone++) {
        if (counts[zone][ALL_GRADES] == 0) {
            continue;
        }
        prad_chapter_row(chapter, "%s", zone_names[zone]);
        for (size_t grade = first; grade <= ALL_GRADES; grade++) {
            prad_chapter_cell(chapter, "%zu", counts[zone][grade]);
        }
    }
    prad_chapter_table_end(chapter);
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    grade_counts counts = {0};
    for (size_t index = 0; index < findings->studies.count;
         index = prad_findings_group_end(findings, index)) {
        const prad_study *study = &findings->studies.items[index];
        for (size_t row = 0; study->dataset.grade != NULL && row < study->dataset.rows; row++) {
            if (!isnan(study->dataset.grade[row])) {
                count_row(findings->table->zones[study->sample.rows[row]],
                          (size_t)study->dataset.grade[row], counts);
            }
        }
    }
    if (counts[ALL_ZONES][ALL_GRADES] == counts[OTHER_ZONE][ALL_GRADES]) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_findings_chapter(findings, "Zones and grades", &chapter));
    chapter->warning = NULL;
    add_table(chapter, counts);
    return PRAD_OK;
}

const prad_analysis prad_grade_counts_analysis = {
    .component = {.name = "grade_counts", .help = "A table of the lesions by zone and grade."},
    .run = run,
    .suits_saved_models = true,
};
