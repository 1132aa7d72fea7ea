/* Writing a page with its figures, and the files that go with a study's page. */
#ifndef PRAD_WORKFLOW_OUTPUT_REPORT_FILES_H
#define PRAD_WORKFLOW_OUTPUT_REPORT_FILES_H

#include "report/report.h"
#include "workflow/recipe/recipe.h"

/* Writes each figure into figures/ as SVG and CSV, in place of those of an earlier run, and then
 * report.html. */
prad_status prad_report_files_write(prad_job *job, const prad_text *html,
                                    const prad_figures *figures);

/* Writes a study's recipe.yaml, unless its model was a saved one, then its `results` and its page,
 * and tells the result. */
prad_status prad_study_files_write(prad_job *job, const prad_recipe *recipe, prad_report *report,
                                   prad_value *results);

/* Removes the figures that prostrad wrote there, unless the user has since changed how they begin.
 */
prad_status prad_figure_files_remove(prad_job *job);

#endif
