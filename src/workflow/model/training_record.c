#include "workflow/model/training_record.h"

#include "base/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    DIGEST_SIZE = 17,
    RECORD_SIZE_LIMIT = 256 << 20
};

/* A digest to a line: first the model's of all its rows, and then theirs, sorted. */
static const char file_name[] = "training.digests";

prad_status prad_training_record_add(prad_arena *arena, prad_texts *digests, uint64_t digest) {
    return prad_texts_add(arena, digests, prad_arena_format(arena, "%016" PRIx64, digest));
}

prad_status prad_training_record_write(prad_job *job, const prad_model *model,
                                       const prad_texts *digests) {
    PRAD_SCRATCH(scratch);
    prad_name_index sorted;
    prad_text text = {.arena = &scratch};
    PRAD_TRY(prad_name_index_create(&scratch, digests, &sorted));
    prad_text_add_format(&text, "%s\n", model->training_digest);
    for (size_t index = 0; index < digests->count; index++) {
        prad_text_add_format(&text, "%s\n", digests->items[sorted.order[index]]);
    }
    return prad_job_write(job, file_name, &text);
}

prad_status prad_training_record_read(prad_job *job, const prad_model *model,
                                      prad_name_index *record) {
    const char *folder = NULL;
    const char *path = NULL;
    prad_texts digests = {0};
    PRAD_ASSIGN_OR_RETURN(folder, prad_path_folder(job->arena, job->inputs[0]));
    PRAD_ASSIGN_OR_RETURN(path, prad_path_join(job->arena, folder, file_name));
    if (prad_file_exists(path)) {
        prad_bytes bytes;
        char *rest = NULL;
        PRAD_TRY(prad_file_read(job->arena, path, RECORD_SIZE_LIMIT, &bytes, job->error));
        const char *line = strtok_r(bytes.data, "\r\n", &rest);
        const bool is_own = line != NULL && strcmp(line, model->training_digest) == 0;
        while (is_own && (line = strtok_r(NULL, "\r\n", &rest)) != NULL) {
            PRAD_TRY(prad_texts_add(job->arena, &digests, line));
        }
    }
    return prad_name_index_create(job->arena, &digests, record);
}

bool prad_training_record_holds(const prad_name_index *record, uint64_t digest) {
    char text[DIGEST_SIZE];
    snprintf(text, sizeof text, "%016" PRIx64, digest);
    return prad_name_index_find(record, text) < record->names.count;
}
