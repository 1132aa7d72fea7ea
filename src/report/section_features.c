#include "report/plot.h"
#include "report/section.h"

#include <math.h>

enum {
    MOST_CHARTED = 20,
    MOST_CORRELATED = 20,
};

typedef struct feature_table {
    const prad_chosen_feature *features;
    const char *warning;
    bool has_folds;
    double largest_weight;
} feature_table;

static void add_header(const feature_table *table, bool charted, prad_text *html) {
    const int span = charted ? 2 : 1;
    prad_element_table_begin(html, charted ? "numbers" : "numbers long");
    prad_text_add(html, "<thead><tr><th class=\"words\">Feature<th class=\"words\">Family");
    if (table->has_folds) {
        prad_html_add(html, "<th colspan=\"%d\">Folds that chose it", span);
        prad_element_badge(html, table->warning);
    }
    prad_html_add(html, "<th colspan=\"%d\">Weight in the final model<th>Own AUC", span);
    prad_element_badge(html, "in-sample");
    prad_text_add(html, "<tbody>\n");
}

static void add_feature(const feature_table *table, const prad_chosen_feature *feature,
                        bool charted, prad_text *html) {
    prad_html_add(html, "<tr><td%s>%s<td%s>%s", charted ? " class=name" : "", feature->name,
                  charted ? " class=words" : "", feature->family);
    if (table->has_folds) {
        prad_html_add(html, "<td>%s", prad_phrase_share(html->arena, feature->fold_share));
        if (charted) {
            prad_text_add(html, "<td>");
            prad_element_bar(html, feature->fold_share);
        }
    }
    const double weight = feature->in_final_model ? feature->weight : NAN;
    if (isfinite(weight)) {
        prad_html_add(html, fabs(weight) < 0.001 ? "<td>%.1g" : "<td>%.3f", weight);
    } else {
        prad_html_add(html, "<td>%s", feature->in_final_model ? "used" : "–");
    }
    if (charted) {
        prad_text_add(html, "<td>");
        prad_element_signed_bar(html, weight / table->largest_weight);
    }
    prad_html_add(html, "<td>%.2f %s\n", fmax(feature->auc, 1 - feature->auc),
                  feature->auc > 0.5   ? "↑"
                  : feature->auc < 0.5 ? "↓"
                                       : "");
}

static void add_features(const feature_table *table, size_t first, size_t end, prad_text *html) {
    add_header(table, first == 0, html);
    for (size_t index = first; index < end; index++) {
        add_feature(table, &table->features[index], first == 0, html);
    }
    prad_element_table_end(html);
}

static void add_chosen(const prad_report *report, prad_text *html) {
    const size_t count = report->chosen.count;
    feature_table table = {.features = report->chosen.items,
                           .warning = prad_phrase_warning(report)};
    size_t in_final_model = 0;
    size_t in_folds = 0;
    for (size_t index = 0; index < count; index++) {
        const prad_chosen_feature *feature = &table.features[index];
        in_folds += feature->fold_share > 0;
        if (feature->in_final_model) {
            in_final_model++;
            table.largest_weight = fmax(table.largest_weight, fabs(feature->weight));
        }
    }
    table.has_folds = in_folds > 0;
    prad_html_add(html, "<p>The %s uses %s.",
                  report->is_external ? "saved model" : "final model, fitted on all rows,",
                  prad_phrase_count(html->arena, in_final_model, "feature"));
    if (table.has_folds && report->headline != NULL) {
        prad_html_add(html, " The models of the %s used %zu between them.",
                      prad_phrase_count(html->arena, report->headline->folds, "validation fold"),
                      in_folds);
    }
    prad_text_add(html, "</p>\n");
    add_features(&table, 0, count < MOST_CHARTED ? count : MOST_CHARTED, html);
    if (count > MOST_CHARTED) {
        prad_element_fold_begin(
            html, prad_phrase_count(html->arena, count - MOST_CHARTED, "more feature"));
        add_features(&table, MOST_CHARTED, count, html);
        prad_element_fold_end(html);
    }
    prad_html_add(html,
                  "<p class=\"aside\">Weights are per standard deviation. A positive weight, or ↑, "
                  "means that higher values point to %s.%s</p>\n",
                  prad_phrase_class(report, true),
                  table.has_folds ? " Folds share most of their rows, so another cohort would "
                                    "agree with them less than they do with each other."
                                  : "");
}

static void add_tuning(const prad_tuning *tuning, prad_text *html) {
    prad_text_add(html, "<h3>Tuning</h3>\n");
    prad_element_table_begin(html, "numbers narrow");
    prad_html_add(html, "<thead><tr><th>%s<th colspan=\"2\">Folds that chose it<tbody>\n",
                  tuning->setting);
    for (size_t index = 0; index < tuning->values.count; index++) {
        prad_html_add(html, "<tr><td>%.6g<td>%s<td>", tuning->values.items[index],
                      prad_phrase_share(html->arena, tuning->fold_shares[index]));
        prad_element_bar(html, tuning->fold_shares[index]);
    }
    prad_element_table_end(html);
}

static void add_correlations(const prad_correlations *correlations, prad_text *html) {
    const size_t all = correlations->names.count;
    const size_t count = all < MOST_CORRELATED ? all : MOST_CORRELATED;
    prad_html_add(html, "<figure><h3>Correlations between the top %zu features</h3>\n", count);
    prad_plot_heat_map(html, correlations, count, "Spearman’s ρ");
    prad_text_add(html, "<figcaption class=\"aside\">Features that correlate strongly can stand in "
                        "for each other in a model.</figcaption></figure>\n");
}

prad_status prad_section_features(const prad_report *report, prad_text *html) {
    if (report->tasks.count > 0) {
        return prad_section_of_tasks(report, prad_section_features, html);
    }
    if (report->chosen.count > 0) {
        add_chosen(report, html);
    }
    const prad_evaluation *headline = report->headline;
    if (headline != NULL && headline->tuning.setting != NULL && headline->tuning.values.count > 0) {
        add_tuning(&headline->tuning, html);
    }
    if (report->correlations.names.count > 1) {
        add_correlations(&report->correlations, html);
    }
    return PRAD_OK;
}
