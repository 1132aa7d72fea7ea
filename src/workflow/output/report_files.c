#include "workflow/output/report_files.h"

#include "base/file.h"
#include "io/table_file.h"
#include "workflow/output/results_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 48
};

static prad_status remove_if_ours(prad_arena *arena, const char *folder, const char *name) {
    char start[sizeof PRAD_FIGURE_SIGNATURE - 1];
    const char *drawing = NULL;
    const char *numbers = NULL;
    PRAD_ASSIGN_OR_RETURN(drawing, prad_path_join(arena, folder, name));
    PRAD_ASSIGN_OR_RETURN(numbers, prad_path_with_ending(arena, drawing, ".csv"));
    /* A copy that the user made is theirs, whatever it holds. */
    if (prad_file_exists(numbers) &&
        prad_file_read_start(drawing, start, sizeof start) == sizeof start &&
        memcmp(start, PRAD_FIGURE_SIGNATURE, sizeof start) == 0) {
        remove(numbers);
        remove(drawing);
    }
    return PRAD_OK;
}

prad_status prad_figure_files_remove(prad_job *job) {
    PRAD_SCRATCH(scratch);
    const char *folder = NULL;
    PRAD_TRY(prad_job_output_path(job, "figures", &folder));
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return errno == ENOMEM ? PRAD_ERROR_MEMORY : PRAD_OK;
    }
    prad_status status = PRAD_OK;
    for (const struct dirent *entry; status == PRAD_OK && (entry = readdir(listing)) != NULL;) {
        status = remove_if_ours(&scratch, folder, entry->d_name);
    }
    closedir(listing);
    return status;
}

/* Its place on the page, then the plain letters and digits of its title. */
static const char *stem_of(prad_arena *arena, size_t position, const char *title) {
    prad_text stem = {.arena = arena};
    prad_text_add_format(&stem, "figures/%02zu", position + 1);
    bool is_in_word = false;
    for (; title != NULL && *title != '\0' && (is_in_word || stem.length < LONGEST_NAME) &&
           stem.length < 2 * (size_t)LONGEST_NAME;
         title++) {
        const char letter = (char)(*title >= 'A' && *title <= 'Z' ? *title - 'A' + 'a' : *title);
        const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        prad_text_add(&stem, is_plain && !is_in_word ? "-" : "");
        prad_text_add_bytes(&stem, &letter, is_plain);
        is_in_word = is_plain;
    }
    return prad_text_get(&stem);
}

static prad_status write_figure(prad_job *job, const prad_figure *figure, size_t position) {
    PRAD_SCRATCH(scratch);
    const char *stem = stem_of(&scratch, position, figure->title);
    const char *drawing = prad_arena_format(&scratch, "%s.svg", stem);
    const char *numbers = prad_arena_format(&scratch, "%s.csv", stem);
    const char *path = NULL;
    prad_text svg = {.arena = &scratch};
    prad_table table;
    PRAD_TRY(prad_figure_to_svg(figure, &svg));
    PRAD_TRY(prad_figure_to_table(&scratch, figure, &table));
    PRAD_TRY(prad_job_output_path(job, numbers, &path));
    PRAD_TRY(prad_table_write(&job->runtime, path, &table, job->error));
    return prad_job_write(job, drawing, &svg);
}

prad_status prad_report_files_write(prad_job *job, const prad_text *html,
                                    const prad_figures *figures) {
    const char *folder = NULL;
    PRAD_TRY(prad_arena_status(figures->arena));
    PRAD_TRY(prad_figure_files_remove(job));
    PRAD_TRY(prad_job_output_path(job, "figures", &folder));
    PRAD_TRY(figures->count > 0 ? prad_folder_create(folder, job->error) : PRAD_OK);
    for (size_t index = 0; index < figures->count; index++) {
        PRAD_TRY(write_figure(job, figures->items[index], index));
    }
    return prad_job_write(job, "report.html", html);
}

prad_status prad_study_files_write(prad_job *job, const prad_recipe *recipe, prad_report *report,
                                   prad_value *results) {
    prad_text yaml = {.arena = job->arena};
    prad_text html = {.arena = job->arena};
    const char *path = NULL;
    PRAD_TRY(prad_recipe_format(recipe, &yaml));
    report->recipe_yaml = prad_text_get(&yaml);
    PRAD_NEW(job->arena, report->figures, 1);
    report->figures->arena = job->arena;
    PRAD_TRY(prad_report_render(job->arena, report, &html));
    PRAD_TRY(report->is_external ? PRAD_OK : prad_job_write(job, "recipe.yaml", &yaml));
    PRAD_TRY(prad_results_write(job, results, &report->leaks));
    PRAD_TRY(prad_report_files_write(job, &html, report->figures));
    PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_RESULT, prad_report_sentence(job->arena, report)));
    PRAD_TRY(prad_job_output_path(job, "report.html", &path));
    return PRAD_TELL(job, RESULT, "Report: %s", path);
}
