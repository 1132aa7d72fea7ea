/* What the run can answer of CLEAR (Kocak et al. 2023), METRICS (Kocak et al. 2024) and TRIPOD+AI
 * (Collins et al. 2024). */
#include "report/section.h"

typedef enum need {
    ALWAYS,
    IMAGES,
    TRAINING,
    NO_LEAK,
    NEW_PATIENTS,
    BASELINES,
    CALIBRATION,
    THRESHOLDS,
    SITES,
    REPEATS,
} need;

static const struct item {
    const char *topic;
    const char *numbers[3]; /* In the order of the headings. */
    need need;
    const char *answer;
    const char *otherwise;
} items[] = {
    {"Flow of participants",
     {"45", "", "20a"},
     ALWAYS,
     "The flow diagram, from your table on",
     NULL},
    {"Numbers and characteristics",
     {"44", "", "20b, 21"},
     ALWAYS,
     "The cohort table. Add the demographics",
     NULL},
    {"Preprocessing, resampling and discretisation",
     {"21–24", "11", "7"},
     IMAGES,
     "Methods",
     "The features came from another tool: describe its settings"},
    {"Features and their settings",
     {"25–28", "13", "9b"},
     IMAGES,
     "Methods, and the recipe",
     "The features came from another tool: describe its settings"},
    {"Repeatability of features",
     {"31", "14", ""},
     REPEATS,
     "The ICC filter, in Methods",
     "Not assessed: it needs repeat scans or --perturb, and an ICC filter"},
    {"Missing values, scaling and selection",
     {"29, 32, 33", "15", "11, 12b"},
     ALWAYS,
     "Methods",
     NULL},
    {"The model and its tuning", {"34, 35, 37", "", "12c"}, ALWAYS, "Methods", NULL},
    {"Splitting the data",
     {"15", "18", "12a"},
     NO_LEAK,
     "By patient, with all learning inside the folds; see Methods",
     "Not met: this protocol leaks"},
    {"Internal testing",
     {"38", "26", "12c"},
     TRAINING,
     "Performance",
     "In the report of the training run"},
    {"External testing",
     {"38", "27", "12g"},
     NEW_PATIENTS,
     "This report, if the patients come from another centre",
     "Not done: run predict on another centre's cohort"},
    {"Performance and its uncertainty",
     {"39, 40, 47", "20, 21", "12e, 23a"},
     ALWAYS,
     "Performance",
     NULL},
    {"Thresholds",
     {"39", "20", "15"},
     THRESHOLDS,
     "Decisions",
     "Not assessed: no threshold was chosen within the folds"},
    {"Calibration",
     {"", "22", "12e, 23a"},
     CALIBRATION,
     "The calibration curve",
     "Not assessed: the held-out scores are not probabilities"},
    {"Comparison with simpler models",
     {"41, 42, 48", "23–25", ""},
     BASELINES,
     "The baselines. Those items also ask for a clinical one",
     "Not done: the recipe has no baseline for these data"},
    {"Several centres",
     {"36", "4, 19", "12d, 23b"},
     SITES,
     "The results by site",
     "Not assessed: the table names no two sites"},
    {"Sharing settings and the model",
     {"55, 57", "29, 30", "22"},
     ALWAYS,
     "Publish recipe.yaml and model.json",
     NULL},
};

static bool is_met(const prad_report *report, need wanted) {
    switch (wanted) {
    case IMAGES:
        return report->feature_columns.count == 0 && report->image_methods.count > 0;
    case TRAINING:
        return !report->is_external;
    case NO_LEAK:
        return report->leaks.count == 0;
    case NEW_PATIENTS:
        return report->is_external && report->leaks.count == 0;
    case BASELINES:
        return report->baselines.count > 0 || report->shows.baselines;
    case CALIBRATION:
        return report->shows.calibration;
    case THRESHOLDS:
        return report->shows.thresholds;
    case SITES:
        return report->shows.sites;
    case REPEATS:
        return report->shows.repeats;
    default:
        return true;
    }
}

prad_status prad_section_checklist(const prad_report *report, prad_text *html) {
    prad_text_add(
        html, "<p>These are the items of the reporting checklists that a run can answer. The "
              "others, such as eligibility, ethics, the imaging protocol, the reference standard "
              "and who drew the outlines, are yours.</p>\n");
    prad_element_table_begin(html, "numbers");
    prad_text_add(
        html,
        "<thead><tr><th><th>CLEAR<th>METRICS<th>TRIPOD+AI<th class=\"words\">Answer<tbody>\n");
    for (const struct item *item = items; item < items + PRAD_COUNT_OF(items); item++) {
        const bool met = is_met(report, item->need);
        prad_html_add(html, "<tr><th>%s<td>%s<td>%s<td>%s<td class=\"words%s\">%s\n", item->topic,
                      item->numbers[0], item->numbers[1], item->numbers[2], met ? "" : " aside",
                      met ? item->answer : item->otherwise);
    }
    prad_element_table_end(html);
    return PRAD_OK;
}
