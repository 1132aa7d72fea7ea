#include "workflow/pyradiomics/batch.h"

#include "base/file.h"
#include "io/nrrd_write.h"
#include "io/table_file.h"
#include "io/volume_file.h"
#include "workflow/single_image.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Its own spelling wins. Unless `is_exact`, any other letter case counts too. */
static const prad_column *find_column(const prad_table *table, const char *name, bool is_exact) {
    const prad_column *found = NULL;
    for (size_t index = 0; index < table->column_count; index++) {
        const char *own = table->columns[index].name;
        if (strcmp(own, name) == 0 || (!is_exact && found == NULL && strcasecmp(own, name) == 0)) {
            found = &table->columns[index];
        }
    }
    return found;
}

static prad_status read_table(prad_job *job, prad_case_list *batch) {
    const char *input = job->inputs[0];
    const bool is_batch = prad_path_ends_with(input, ".csv");
    if (is_batch == (job->inputs[1] != NULL)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: %s. Give an image and its mask, or one .csv file", input,
                         is_batch ? "a batch names its own masks" : "there is no mask");
    }
    if (is_batch) {
        PRAD_ASSIGN_OR_RETURN(batch->folder, prad_path_folder(job->arena, input));
        return prad_table_read(job->arena, input, job->options->encoding, &batch->table,
                               job->error);
    }
    batch->folder = ".";
    batch->table = (prad_table){.row_count = 1};
    PRAD_TRY(prad_add_constant_column(job, &batch->table, "Image", input));
    return prad_add_constant_column(job, &batch->table, "Mask", job->inputs[1]);
}

static prad_status path_of(prad_arena *arena, const prad_case_list *batch,
                           const prad_column *column, size_t row, const char **path) {
    *path = column->texts[row];
    if (batch->table.path != NULL && **path != '\0') {
        PRAD_ASSIGN_OR_RETURN(*path, prad_path_join(arena, batch->folder, *path));
    }
    return PRAD_OK;
}

static prad_status guard_inputs(prad_job *job, const prad_case_list *batch, const char *output) {
    PRAD_TRY(prad_job_guard_inputs(job, output));
    const char *parameters = job->options->parameters;
    bool is_input = parameters != NULL && prad_file_is_same(parameters, output);
    for (size_t cell = 0; cell < 2 * batch->table.row_count && prad_file_exists(output); cell++) {
        const char *path = NULL;
        PRAD_TRY(
            path_of(job->arena, batch, cell % 2 ? batch->masks : batch->images, cell / 2, &path));
        is_input |= prad_file_is_same(path, output);
    }
    return is_input
               ? PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                           "%s: this input would be changed. Choose another output with -o", output)
               : PRAD_OK;
}

prad_status prad_case_list_read(prad_job *job, prad_case_list *batch) {
    PRAD_TRY(read_table(job, batch));
    batch->images = find_column(&batch->table, "Image", false);
    batch->masks = find_column(&batch->table, "Mask", false);
    batch->labels = find_column(&batch->table, "Label", true);
    batch->channels = find_column(&batch->table, "Label_channel", true);
    if (batch->images == NULL || batch->masks == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: there is no column '%s'. Give the paths under Image and Mask",
                         job->inputs[0], batch->images == NULL ? "Image" : "Mask");
    }
    const prad_column *alike = find_column(&batch->table, "Label", false);
    if (alike != batch->labels) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "%s: column '%s' is only passed through. To choose the mask's label "
                           "with it, name it Label",
                           job->inputs[0], alike->name));
    }
    PRAD_NEW(job->arena, batch->cases, batch->table.row_count);
    return job->options->output != NULL ? guard_inputs(job, batch, job->options->output) : PRAD_OK;
}

/* An empty cell leaves `number` as it is. */
static prad_status read_whole(const prad_column *column, size_t row, int least, int *number,
                              prad_error *error) {
    if (column == NULL || *column->texts[row] == '\0') {
        return PRAD_OK;
    }
    const double value = column->numbers[row];
    if (!(value >= least && value <= INT_MAX && value == floor(value))) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: '%s' cannot be used. Give a whole number from %d", column->name,
                         column->texts[row], least);
    }
    *number = (int)value;
    return PRAD_OK;
}

typedef struct case_run {
    const prad_case_list *batch;
    size_t row;
    const char *paths[2]; /* Of the image and the mask, as are the next. */
    prad_arena arenas[2];
    prad_volume volumes[2];
    prad_texts notes[2];
} case_run;

static const char *map_path(prad_arena *arena, const case_run *run, const char *name) {
    const char *folder = run->batch->options->out_dir != NULL ? run->batch->options->out_dir : ".";
    return prad_arena_format(arena, "%s%sCase-%zu_%s.nrrd", folder,
                             prad_path_ends_with(folder, "/") ? "" : "/", run->row + 1, name);
}

static prad_status write_map(const void *listener, const prad_extractor_map *map,
                             prad_error *error) {
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, map_path(&scratch, listener, map->name));
    return prad_nrrd_write_map(path, map->grid, &map->box, map->region, map->values, map->blank,
                               error);
}

static prad_status read_file(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    (void)runtime;
    case_run *run = shared;
    prad_pairs pairs;
    return index == 0 ? prad_image_read(run->arenas, run->paths[0], run->volumes, run->notes, error)
                      : prad_volume_file_read(&run->arenas[1], run->paths[1], &run->volumes[1],
                                              &pairs, &run->notes[1], error);
}

/* A result replaces a cell of the same name, as when a table of results is the batch. */
static prad_status add_results(const case_run *run, prad_listed_case *own,
                               const prad_value *results) {
    const prad_value cells = *own->values;
    for (size_t index = 0; index < results->count; index++) {
        prad_value *value = results->items[index];
        if (value->kind == PRAD_VALUE_NOTHING) {
            value->kind = PRAD_VALUE_TEXT;
            PRAD_ASSIGN_OR_RETURN(value->text, map_path(&own->arena, run, value->key));
        }
        if (run->batch->options->skip_nans && value->kind == PRAD_VALUE_NUMBER &&
            isnan(value->number)) {
            continue;
        }
        prad_value *earlier = prad_value_find(&cells, value->key);
        if (earlier != NULL) {
            *earlier = *value;
        } else {
            prad_value_add(&own->arena, own->values, value->key, value);
        }
    }
    return prad_arena_status(&own->arena);
}

static prad_status check_files(const case_run *run, prad_error *error) {
    for (size_t index = 0; index < 2; index++) {
        if (*run->paths[index] == '\0') {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "no %s is named. Fill in the cell",
                             index == 0 ? "image" : "mask");
        }
        if (run->batch->options->validate && !prad_file_exists(run->paths[index])) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: there is no such file. Check the path",
                             run->paths[index]);
        }
    }
    return PRAD_OK;
}

static prad_status extract(case_run *run, const prad_runtime *runtime, prad_error *error) {
    const prad_case_list *batch = run->batch;
    prad_listed_case *own = &batch->cases[run->row];
    prad_extractor_request request = {batch->parameters,
                                      run->volumes,
                                      run->volumes + 1,
                                      batch->parameters->settings.label,
                                      batch->parameters->settings.label_channel,
                                      batch->wants_maps ? write_map : NULL,
                                      .listener = run};
    PRAD_TRY(path_of(run->arenas, batch, batch->images, run->row, &run->paths[0]));
    PRAD_TRY(path_of(run->arenas, batch, batch->masks, run->row, &run->paths[1]));
    PRAD_TRY(read_whole(batch->labels, run->row, 1, &request.label, error));
    PRAD_TRY(read_whole(batch->channels, run->row, 0, &request.label_channel, error));
    PRAD_TRY(check_files(run, error));
    if (batch->options->validate) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_parallel_for(runtime, NULL, 2, read_file, run, error));
    for (size_t file = 0; file < 2; file++) {
        for (size_t index = 0; index < run->notes[file].count; index++) {
            PRAD_TRY(PRAD_NOTE(&own->arena, &own->notes, "%s", run->notes[file].items[index]));
        }
    }
    prad_value results = {.kind = PRAD_VALUE_MAP};
    PRAD_TRY(prad_blame(
        run->paths[1],
        prad_extractor_execute(&own->arena, runtime, &request, &results, &own->notes, error),
        error));
    return add_results(run, own, &results);
}

static prad_status save_case(const prad_case_list *batch, size_t row, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_text text = {.arena = &scratch};
    const prad_value alone = {
        .kind = PRAD_VALUE_LIST, .count = 1, .items = &batch->cases[row].values};
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(
        path, prad_arena_format(&scratch, "%s/features_%zu.csv", batch->options->out_dir, row + 1));
    if (batch->table.path != NULL && prad_file_is_same(path, batch->table.path)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "%s: this input would be overwritten. Choose another --out-dir", path);
    }
    PRAD_TRY(prad_cases_format(&alone, PRAD_CASES_AS_CSV, &text));
    return prad_file_write(path, text.bytes, text.length, error);
}

static prad_status start_case(const prad_case_list *batch, size_t row) {
    prad_arena *arena = &batch->cases[row].arena;
    prad_value *values = batch->cases[row].values = prad_value_new(arena, PRAD_VALUE_MAP);
    for (size_t index = 0; index < batch->table.column_count; index++) {
        const prad_column *column = &batch->table.columns[index];
        const char *text = column->texts[row];
        if (column == batch->images || column == batch->masks) {
            PRAD_TRY(path_of(arena, batch, column, row, &text));
            PRAD_ASSIGN_OR_RETURN(text,
                                  prad_case_path(arena, text, batch->path_format, batch->folder));
        }
        prad_value_add(arena, values, column->name, prad_value_text(arena, text));
    }
    return prad_arena_status(arena);
}

static prad_status run_case(void *shared, size_t row, const prad_runtime *runtime,
                            prad_error *error) {
    const prad_case_list *batch = shared;
    prad_listed_case *own = &batch->cases[row];
    case_run run = {batch, .row = row};
    PRAD_TRY(start_case(batch, row));
    const prad_status status = extract(&run, runtime, error);
    prad_arena_free(&run.arenas[0]);
    prad_arena_free(&run.arenas[1]);
    if (status == PRAD_ERROR_INPUT) {
        PRAD_ASSIGN_OR_RETURN(own->failure, prad_arena_format(&own->arena, "%s", error->message));
        return PRAD_OK;
    }
    PRAD_TRY(status);
    const bool saves =
        batch->options->out_dir != NULL && !batch->wants_maps && !batch->options->validate;
    return saves ? save_case(batch, row, error) : PRAD_OK;
}

static prad_status tell_case(prad_job *job, const prad_case_list *batch, size_t row) {
    const prad_listed_case *own = &batch->cases[row];
    const char *place = "";
    if (batch->table.path != NULL) {
        PRAD_ASSIGN_OR_RETURN(place, prad_arena_format(job->arena, "%s: line %zu: ",
                                                       batch->table.path, batch->table.lines[row]));
    }
    for (size_t index = 0; index < own->notes.count; index++) {
        PRAD_TRY(PRAD_TELL(job, NOTE, "%s%s", place, own->notes.items[index]));
    }
    if (own->failure != NULL && batch->table.path == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s", own->failure);
    }
    return own->failure != NULL ? PRAD_TELL(job, FAILED_ROW, "%s%s", place, own->failure) : PRAD_OK;
}

prad_status prad_case_list_run(prad_job *job, prad_case_list *batch) {
    const size_t rows = batch->table.row_count;
    const prad_status status = prad_parallel_for(&job->runtime, rows > 1 ? "Extracting" : NULL,
                                                 rows, run_case, batch, job->error);
    for (size_t row = 0; row < rows; row++) {
        prad_arena_adopt(job->arena, &batch->cases[row].arena);
    }
    PRAD_TRY(status);
    for (size_t row = 0; row < rows; row++) {
        PRAD_TRY(tell_case(job, batch, row));
    }
    return job->failures.count < rows
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                           "%s: no case could be finished. See the problems above",
                           batch->table.path);
}
