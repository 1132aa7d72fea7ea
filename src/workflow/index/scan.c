/* Reading what each file under the root is. Only names and a summary are kept. */
#include "workflow/index/stages.h"

#include "base/file.h"
#include "base/sort.h"
#include "codec/json.h"
#include "io/walk.h"

#include <math.h>
#include <string.h>

enum {
    FILE_LIMIT = 20000000,
    SIDECAR_BYTE_LIMIT = 1 << 20
};

/* One thread's job: an image or mask file, or the files of one folder that may be DICOM. */
typedef struct parcel {
    const char *folder;
    const char *stem; /* NULL for DICOM. */
    prad_texts files;
    bool has_subfolders;
    prad_arena arena;
    prad_index_items found;
    prad_texts problems;
} parcel;

typedef struct scan {
    const prad_draft *draft;
    size_t count;
    parcel *parcels;
} scan;

/* The length of the first of the NULL-ended `endings` that the path has, or 0. */
static size_t ending_length(const char *path, const char *const *endings) {
    while (*endings != NULL && !prad_path_ends_with(path, *endings)) {
        endings++;
    }
    return *endings != NULL ? strlen(*endings) : 0;
}

static const char *below_root(const prad_draft *draft, const char *path) {
    path += strlen(draft->root);
    return path + (*path == '/');
}

const char *prad_index_cell(prad_arena *arena, const prad_draft *draft, const char *below) {
    const char *way = draft->way_to_root;
    if (*below != '\0') {
        return prad_arena_format(arena, "%s%s", way, below);
    }
    return *way != '\0' ? prad_arena_copy_text(arena, way, strlen(way) - 1) : ".";
}

static prad_status keep_numbers(prad_arena *arena, prad_numbers *numbers) {
    const prad_numbers given = *numbers;
    PRAD_NEW(arena, numbers->items, given.count);
    for (size_t index = 0; index < given.count; index++) {
        numbers->items[index] = given.items[index];
    }
    return PRAD_OK;
}

/* A file that cannot be read is listed, and the rest go on. */
static prad_status finish_item(parcel *own, prad_index_item *item, prad_status status,
                               const prad_error *error) {
    if (status != PRAD_OK) {
        return status == PRAD_ERROR_MEMORY
                   ? status
                   : PRAD_NOTE(&own->arena, &own->problems, "%s", error->message);
    }
    if (item->is_mask) {
        item->role = prad_index_mask_role(item->words);
    } else {
        prad_index_propose_image(item);
    }
    return prad_index_items_add(&own->arena, &own->found, item);
}

/* A file names its series too, and is the only way where numbers repeat or may do so below. */
static const char *series_cell(const prad_draft *draft, parcel *own,
                               const prad_dicom_listing *listing, const prad_dicom_series *series) {
    size_t namesakes = 0;
    for (size_t index = 0; index < listing->count; index++) {
        namesakes += listing->series[index].number == series->number;
    }
    if (own->has_subfolders || series->files.count == 1 ||
        (listing->count > 1 && (namesakes > 1 || series->number < 0))) {
        return prad_index_cell(&own->arena, draft, below_root(draft, series->files.items[0]));
    }
    const char *folder = prad_index_cell(&own->arena, draft, own->folder);
    return listing->count == 1 || folder == NULL
               ? folder
               : prad_arena_format(&own->arena, "%s#%d", folder, series->number);
}

static prad_status add_outlines(const prad_draft *draft, parcel *own, const prad_index_item *common,
                                const char *path, prad_error *error) {
    prad_index_item *item = NULL;
    PRAD_NEW(&own->arena, item, 1);
    *item = *common;
    item->is_mask = true;
    /* A description such as "Prostate MR" says nothing of a segment. */
    item->words &= PRAD_WORD_LESION;
    PRAD_ASSIGN_OR_RETURN(item->cell, prad_index_cell(&own->arena, draft, below_root(draft, path)));
    return finish_item(own, item, prad_mask_list(&own->arena, path, &item->mask, error), error);
}

static prad_status read_dicom(const prad_draft *draft, parcel *own, prad_error *error) {
    prad_dicom_listing listing;
    PRAD_TRY(prad_dicom_list(&own->arena, &own->files, &listing, error));
    for (size_t index = 0; index < listing.problems.count; index++) {
        PRAD_TRY(prad_texts_add(&own->arena, &own->problems, listing.problems.items[index]));
    }
    for (size_t index = 0; index < listing.count; index++) {
        const prad_dicom_series *series = &listing.series[index];
        prad_index_item *item = NULL;
        PRAD_NEW(&own->arena, item, 1);
        *item = (prad_index_item){.folder = own->folder,
                                  .stem = "",
                                  .is_dicom = true,
                                  .fills_folder = listing.count == 1 && !own->has_subfolders,
                                  .words = prad_words_in(series->description),
                                  .series = *series};
        if (strcmp(series->modality, "SEG") == 0 || strcmp(series->modality, "RTSTRUCT") == 0) {
            for (size_t file = 0; file < series->files.count; file++) {
                PRAD_TRY(add_outlines(draft, own, item, series->files.items[file], error));
            }
            continue;
        }
        /* Anonymisers blank descriptions. */
        if (*series->description == '\0' && item->fills_folder) {
            item->words = prad_words_in(prad_path_name(own->folder));
        }
        PRAD_ASSIGN_OR_RETURN(item->cell, series_cell(draft, own, &listing, series));
        PRAD_TRY(finish_item(own, item, PRAD_OK, error));
    }
    return PRAD_OK;
}

/* Those of the file's own name, or else of the nearest folder that says what it holds. */
static prad_status file_words(const parcel *own, prad_words *words) {
    const prad_words telling = PRAD_WORDS_OF_CONTENT & ~(prad_words)PRAD_WORD_MASK;
    *words = prad_words_in(own->stem + prad_words_prefix_length(own->stem));
    /* A folder such as "cancer" may sort patients, so it does not make a named image a mask. */
    const prad_words barred = strcasestr(own->stem, "image") != NULL ? PRAD_WORDS_OF_MASKS : 0;
    PRAD_SCRATCH(scratch);
    char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, prad_arena_format(&scratch, "/%s", own->folder));
    for (char *slash = NULL; (slash = strrchr(path, '/')) != NULL; *slash = '\0') {
        const prad_words above = prad_words_in(slash + 1) & ~barred;
        const bool is_plain = prad_name_is_generic(slash + 1);

        if ((*words & telling) == 0 && (is_plain || (above & PRAD_WORD_NUMBER) == 0)) {
            *words |= above & (is_plain ? PRAD_WORDS_OF_CONTENT
                                        : PRAD_WORDS_OF_CONTENT & ~(prad_words)PRAD_WORD_PROSTATE);
        } else if (is_plain && (above & (PRAD_WORD_STORAGE | PRAD_WORDS_OF_IMAGES)) == 0) {
            *words |= above & PRAD_WORD_MASK;
        }
    }
    return PRAD_OK;
}

/* Converters keep the scanner's description in a sidecar. It is never shown. */
static prad_words sidecar_words(const char *path) {
    PRAD_SCRATCH(scratch);
    const char *sidecar = prad_path_with_ending(&scratch, path, ".json");
    prad_bytes text;
    prad_value *document = NULL;
    prad_error unused;
    if (sidecar == NULL ||
        prad_file_read(&scratch, sidecar, SIDECAR_BYTE_LIMIT, &text, &unused) != PRAD_OK ||
        prad_json_parse(&scratch, text.data, text.size, &document, &unused) != PRAD_OK) {
        return 0;
    }
    const prad_value *description = prad_value_find(document, "SeriesDescription");
    return description != NULL && description->kind == PRAD_VALUE_TEXT
               ? prad_words_in(description->text) & PRAD_WORDS_OF_IMAGES
               : 0;
}

static prad_status read_shape(prad_arena *arena, const char *path, prad_index_item *item,
                              prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_volume volume;
    prad_texts notes = {0};
    PRAD_TRY(
        prad_volume_read(&scratch, &(prad_texts){1, &path}, PRAD_USE_ANY, &volume, &notes, error));
    /* Slices lie across the coarsest axis. Fine voxels all round serve as axial. */
    int across = 2;
    for (int axis = 0; axis < 2; axis++) {
        if (prad_grid_spacing_mm(&volume.grid, axis) >
            1.5 * prad_grid_spacing_mm(&volume.grid, across)) {
            across = axis;
        }
    }
    item->series.normal[across] = 1;
    item->series.slices = (size_t)volume.grid.size[across];
    item->series.frames = volume.frames;
    item->series.b_values = volume.b_values;
    item->series.echo_times_ms = volume.echo_times_ms;
    const prad_words described = sidecar_words(path);
    item->words |= (item->words & PRAD_WORDS_OF_IMAGES) == 0
                       ? described
                       : described & (PRAD_WORD_EXPONENTIAL | PRAD_WORD_NO_FAT);
    PRAD_TRY(keep_numbers(arena, &item->series.b_values));
    return keep_numbers(arena, &item->series.echo_times_ms);
}

static prad_status read_file(const prad_draft *draft, parcel *own, prad_error *error) {
    static const prad_dicom_series no_header = {.uid = "",
                                                .study_uid = "",
                                                .frame_uid = "",
                                                .referenced_uid = "",
                                                .patient_id = "",
                                                .modality = "",
                                                .description = "",
                                                .image_type = "",
                                                .scanning_sequence = "",
                                                .sequence_name = "",
                                                .repetition_time_ms = NAN};
    const char *path = own->files.items[0];
    prad_index_item *item = NULL;
    PRAD_NEW(&own->arena, item, 1);
    *item = (prad_index_item){.folder = own->folder, .stem = own->stem, .series = no_header};
    PRAD_ASSIGN_OR_RETURN(item->cell, prad_index_cell(&own->arena, draft, below_root(draft, path)));
    PRAD_TRY(file_words(own, &item->words));
    if (ending_length(path, (const char *[]){".seg.nrrd", ".roi", ".zip", NULL}) > 0) {
        item->words |= PRAD_WORD_MASK;
    }
    /* "prostate_t2" is an image, and "prostate" a mask. */
    const prad_words weak = (item->words & PRAD_WORDS_OF_IMAGES) != 0 ? PRAD_WORD_PROSTATE : 0;
    item->is_mask = (item->words & PRAD_WORDS_OF_MASKS & ~weak) != 0;
    const prad_status status = item->is_mask ? prad_mask_list(&own->arena, path, &item->mask, error)
                                             : read_shape(&own->arena, path, item, error);
    return finish_item(own, item, status, error);
}

static prad_status read_parcel(void *shared, size_t index, const prad_runtime *runtime,
                               prad_error *error) {
    (void)runtime;
    const scan *work = shared;
    parcel *own = &work->parcels[index];
    return own->stem != NULL ? read_file(work->draft, own, error)
                             : read_dicom(work->draft, own, error);
}

/* By folder, and so that a folder comes just before those in it. */
static int compare_folders(const void *shared, size_t first, size_t second) {
    const prad_texts *files = shared;
    const char *paths[] = {files->items[first], files->items[second]};
    const size_t lengths[] = {(size_t)(prad_path_name(paths[0]) - paths[0]),
                              (size_t)(prad_path_name(paths[1]) - paths[1])};
    const int order = memcmp(paths[0], paths[1], lengths[lengths[1] < lengths[0]]);
    return order != 0 ? order : PRAD_COMPARE(lengths[0], lengths[1]);
}

static prad_status add_parcel(scan *work, const char *path, const char *stem) {
    prad_arena *arena = work->draft->job->arena;
    const char *below = below_root(work->draft, path);
    const size_t length = (size_t)(prad_path_name(below) - below);
    PRAD_GROW(arena, work->parcels, work->count);
    parcel *added = &work->parcels[work->count++];
    added->stem = stem;
    PRAD_ASSIGN_OR_RETURN(added->folder, prad_arena_copy_text(arena, below, length - (length > 0)));
    return prad_texts_add(arena, &added->files, path);
}

static prad_status make_parcels(scan *work, const prad_texts *files) {
    static const char *const volumes[] = {".nii.gz", ".nii", ".seg.nrrd", ".nrrd", ".nhdr", ".mha",
                                          ".mhd",    ".hdr", ".roi",      ".zip",  NULL};
    static const char *const others[] = {".json", ".bval", ".bvec", ".csv", ".tsv",      ".xlsx",
                                         ".raw",  ".zraw", ".gz",   ".txt", "/DICOMDIR", NULL};
    prad_arena *arena = work->draft->job->arena;
    size_t *order = NULL;
    PRAD_TRY(prad_sort_positions(arena, files->count, compare_folders, files, &order));
    size_t open = SIZE_MAX; /* The latest parcel of DICOM. */
    for (size_t next = 0; next < files->count; next++) {
        const char *path = files->items[order[next]];
        const char *name = prad_path_name(path);
        const size_t ending = ending_length(name, volumes);
        if (ending_length(path, others) > ending ||
            (prad_path_ends_with(name, ".zip") && strcasestr(name, "roi") == NULL)) {
            continue;
        }
        if (ending > 0) {
            const char *stem = NULL;
            PRAD_ASSIGN_OR_RETURN(stem, prad_arena_copy_text(arena, name, strlen(name) - ending));
            PRAD_TRY(add_parcel(work, path, stem));
            continue;
        }
        if (open != SIZE_MAX) {
            parcel *latest = &work->parcels[open];
            const char *first = latest->files.items[0];
            const size_t length = (size_t)(prad_path_name(first) - first);
            const bool is_inside = strncmp(first, path, length) == 0;
            if (is_inside && path + length == name) {
                PRAD_TRY(prad_texts_add(arena, &latest->files, path));
                continue;
            }
            latest->has_subfolders = is_inside;
        }
        open = work->count;
        PRAD_TRY(add_parcel(work, path, NULL));
    }
    return PRAD_OK;
}

prad_status prad_index_scan(prad_draft *draft) {
    prad_job *job = draft->job;
    prad_texts files = {0};
    scan work = {.draft = draft};
    PRAD_TRY(prad_folder_files(job->arena, draft->root, true, FILE_LIMIT, &files, job->error));
    PRAD_TRY(make_parcels(&work, &files));
    const prad_status status =
        prad_parallel_for(&job->runtime, "Reading", work.count, read_parcel, &work, job->error);
    for (size_t index = 0; index < work.count; index++) {
        prad_arena_adopt(job->arena, &work.parcels[index].arena);
    }
    PRAD_TRY(status);
    for (size_t index = 0; index < work.count; index++) {
        const parcel *done = &work.parcels[index];
        for (size_t each = 0; each < done->problems.count; each++) {
            PRAD_TRY(PRAD_TELL(job, FAILED_ROW, "%s", done->problems.items[each]));
        }
        for (size_t each = 0; each < done->found.count; each++) {
            PRAD_TRY(prad_index_items_add(job->arena, &draft->found, done->found.items[each]));
        }
    }
    return PRAD_OK;
}
