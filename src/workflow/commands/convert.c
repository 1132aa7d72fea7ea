/* convert: any image, series or mask as NIfTI. */
#include "base/file.h"
#include "io/volume_file.h"
#include "workflow/exam/exam.h"
#include "workflow/output/label_map.h"
#include "workflow/output/sidecar_files.h"

static prad_status check_output(prad_job *job, const prad_texts *sources) {
    const char *path = job->options->output;
    if (path == NULL || prad_folder_exists(path) ||
        !(prad_path_ends_with(path, ".nii") || prad_path_ends_with(path, ".nii.gz"))) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "convert writes one .nii or .nii.gz file. Name it with -o, as in -o "
                         "image.nii.gz");
    }
    for (size_t index = 0; index < sources->count; index++) {
        if (prad_file_is_same(sources->items[index], path)) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "%s: this input would be overwritten. Choose another output with -o",
                             path);
        }
    }
    return PRAD_OK;
}

static prad_status write_volume(prad_job *job, const prad_texts *sources,
                                const prad_volume *volume) {
    const char *path = job->options->output;
    const char *folder = NULL;
    prad_texts written = {0};
    PRAD_ASSIGN_OR_RETURN(folder, prad_path_folder(job->arena, path));
    PRAD_TRY(prad_folder_create(folder, job->error));
    PRAD_TRY(prad_texts_add(job->arena, &written, path));
    PRAD_TRY(prad_sidecar_files_write(job, sources, volume, path, &written));
    PRAD_TRY(prad_volume_write(path, volume, job->error));
    const prad_grid *grid = &volume->grid;
    prad_text shape = {.arena = job->arena};
    for (int stored = 0; stored < 3; stored++) {
        prad_text_add_format(&shape, "%s%d", stored > 0 ? " x " : "",
                             grid->size[(stored + volume->storage.shift[stored]) % 3]);
    }
    if (volume->frames > 1) {
        prad_text_add_format(&shape, " x %zu", volume->frames);
    }
    return PRAD_TELL(job, RESULT, "Wrote %s voxels to %s", prad_text_get(&shape),
                     prad_texts_join(job->arena, &written, written.count));
}

static prad_status convert_mask(prad_job *job, const prad_texts *references, prad_volume *map,
                                prad_texts *notes) {
    const char *path = job->inputs[0];
    prad_volume reference;
    prad_mask mask;
    PRAD_TRY(prad_mask_open(job->arena, path, &mask, notes, job->error));
    if (references->count > 0) {
        PRAD_TRY(
            prad_volume_read(job->arena, references, PRAD_USE_ANY, &reference, notes, job->error));
    }
    prad_status status = PRAD_OK;
    if (job->options->segment != NULL) {
        status = prad_mask_choose(job->arena, job->options->segment, &mask, job->error);
    }
    if (status == PRAD_OK) {
        status = prad_label_map_make(job, &mask, references->count > 0 ? &reference : NULL, map);
    }
    return status == PRAD_OK ? status : PRAD_FAIL_AT(job->error, status, "%s", path);
}

static prad_status convert(prad_job *job) {
    const prad_options *options = job->options;
    prad_texts sources = {0};
    prad_texts references = {0};
    prad_texts notes = {0};
    prad_mask_path named;
    PRAD_TRY(prad_mask_path_read(job->arena, job->inputs[0], &named));
    PRAD_TRY(prad_paths_resolve(job->arena, ".", job->inputs[0], &sources));
    if (options->reference != NULL) {
        PRAD_TRY(prad_paths_resolve(job->arena, ".", options->reference, &references));
    }
    PRAD_TRY(check_output(job, &sources));
    PRAD_TRY(check_output(job, &references));
    PRAD_TRY(check_output(job, &(prad_texts){1, &named.file}));
    bool is_mask = options->reference != NULL || options->segment != NULL ||
                   (named.choice != NULL && !prad_folder_exists(named.file));
    if (!is_mask) {
        PRAD_TRY(prad_mask_detect(named.file, &is_mask));
    }
    prad_volume volume;
    PRAD_TRY(is_mask ? convert_mask(job, &references, &volume, &notes)
                     : prad_volume_read(job->arena, &sources, PRAD_USE_ANY, &volume, &notes,
                                        job->error));
    PRAD_TRY(prad_job_tell_notes(job, &notes));
    return write_volume(job, &sources, &volume);
}

prad_status prad_convert(const char *input, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(convert, input, NULL, options, outcome);
}
