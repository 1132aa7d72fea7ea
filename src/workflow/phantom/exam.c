#include "workflow/phantom/exam.h"

#include "base/file.h"
#include "codec/json.h"
#include "io/volume_file.h"
#include "workflow/phantom/scan.h"

static const double b_values[] = {0, 100, 300, 500, 700, 900, 1100, 1300, 1500, 1700, 1900, 2000};
static const double echo_times_ms[] = {20, 40, 60, 80, 100};
static const double since_arrival_s[] = {-40, -20, 0, 20, 40, 60, 90, 120, 160, 200};

typedef struct exam {
    prad_arena *arena;
    const char *folder;
    prad_anatomy *anatomy;
    const prad_phantom_scanner *scanner;
    prad_random random;
    prad_error *error;
} exam;

static const char *file_path(const exam *visit, const char *name, const char *ending) {
    return prad_arena_format(visit->arena, "%s/%s%s", visit->folder, name, ending);
}

static prad_status write_volume(const exam *visit, const char *name, const prad_volume *volume) {
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, file_path(visit, name, ".nii.gz"));
    return prad_volume_write(path, volume, visit->error);
}

static prad_status write_sidecar(const exam *visit, const char *name, const char *ending,
                                 const prad_text *text) {
    const char *path = file_path(visit, name, ending);
    PRAD_TRY(prad_arena_status(visit->arena));
    return prad_file_write(path, text->bytes, text->length, visit->error);
}

/* BIDS has the settings in seconds, and counts a series' times from its first frame. */
static prad_status write_times(const exam *visit, const char *name, const char *key,
                               const prad_acquisition *acquisition, double origin,
                               double per_second) {
    double *seconds = NULL;
    PRAD_NEW(visit->arena, seconds, acquisition->frames);
    for (size_t frame = 0; frame < acquisition->frames; frame++) {
        seconds[frame] = (acquisition->settings[frame] - origin) / per_second;
    }
    prad_value *document = prad_value_new(visit->arena, PRAD_VALUE_MAP);
    prad_value_add(visit->arena, document, key,
                   prad_value_numbers(visit->arena, seconds, acquisition->frames));
    prad_text sidecar = {.arena = visit->arena};
    PRAD_TRY(prad_json_format(document, &sidecar, visit->error));
    return write_sidecar(visit, name, ".json", &sidecar);
}

static prad_status write_scan(exam *visit, const char *name, double pixel_mm,
                              prad_acquisition acquisition, prad_phantom_field *field) {
    prad_volume volume;
    acquisition.noise *= visit->scanner->noise;
    acquisition.coil_bias = visit->scanner->coil_bias;
    PRAD_TRY(prad_phantom_sample(visit->arena, visit->anatomy, pixel_mm, field));
    PRAD_TRY(prad_phantom_scan(visit->arena, field, &acquisition, &visit->random, &volume));
    if (visit->scanner->motion_mm > 0) {
        prad_anatomy_move(&visit->random, visit->scanner->motion_mm, visit->anatomy);
    }
    return write_volume(visit, name, &volume);
}

static prad_status write_t2w_and_masks(exam *visit) {
    const prad_acquisition t2w = {.signal = prad_phantom_spin_echo,
                                  .frames = 1,
                                  .settings = &visit->scanner->t2w_echo_time_ms,
                                  .gain = 400 + 600 * prad_random_uniform(&visit->random),
                                  .noise = 0.013};
    prad_phantom_field field;
    prad_phantom_masks masks;
    PRAD_TRY(write_scan(visit, "t2w", visit->scanner->t2w_pixel_mm, t2w, &field));
    PRAD_TRY(prad_phantom_outline(visit->arena, &field, &masks));
    PRAD_TRY(write_volume(visit, "gland_mask", &masks.gland));
    PRAD_TRY(write_volume(visit, "zones_mask", &masks.zones));
    return write_volume(visit, "lesion_mask", &masks.lesions);
}

static prad_status write_dwi(exam *visit) {
    const prad_acquisition dwi = {.signal = prad_phantom_diffusion,
                                  .frames = visit->scanner->b_value_count,
                                  .settings = b_values,
                                  .gain = 330,
                                  .noise = 0.008};
    prad_phantom_field field;
    PRAD_TRY(write_scan(visit, "dwi", 1.12, dwi, &field));
    prad_text sidecar = {.arena = visit->arena};
    for (size_t frame = 0; frame < dwi.frames; frame++) {
        prad_text_add_number(&sidecar, b_values[frame]);
        prad_text_add(&sidecar, frame + 1 < dwi.frames ? " " : "\n");
    }
    return write_sidecar(visit, "dwi", ".bval", &sidecar);
}

static prad_status write_echoes(exam *visit) {
    const prad_acquisition echoes = {.signal = prad_phantom_spin_echo,
                                     .frames = PRAD_COUNT_OF(echo_times_ms),
                                     .settings = echo_times_ms,
                                     .gain = 280,
                                     .noise = 0.014};
    prad_phantom_field field;
    PRAD_TRY(write_scan(visit, "t2_echoes", 0.9, echoes, &field));
    return write_times(visit, "t2_echoes", "EchoTime", &echoes, 0, 1000);
}

static prad_status write_contrast(exam *visit) {
    const prad_acquisition dce = {.signal = prad_phantom_enhancement,
                                  .frames = PRAD_COUNT_OF(since_arrival_s),
                                  .settings = since_arrival_s,
                                  .gain = 300 + 200 * prad_random_uniform(&visit->random),
                                  .noise = 0.02};
    prad_phantom_field field;
    PRAD_TRY(write_scan(visit, "dce", 1.5, dce, &field));
    return write_times(visit, "dce", "FrameTimesStart", &dce, since_arrival_s[0], 1);
}

prad_status prad_phantom_write_exam(const char *folder, const prad_anatomy *anatomy,
                                    const prad_phantom_scanner *scanner, prad_random random,
                                    prad_error *error) {
    PRAD_SCRATCH(scratch);
    exam visit = {&scratch, folder, NULL, scanner, random, error};
    PRAD_NEW_UNSET(&scratch, visit.anatomy, 1);
    *visit.anatomy = *anatomy;
    PRAD_TRY(prad_folder_create(folder, error));
    PRAD_TRY(write_t2w_and_masks(&visit));
    PRAD_TRY(write_dwi(&visit));
    PRAD_TRY(scanner->has_echoes ? write_echoes(&visit) : PRAD_OK);
    return scanner->has_contrast ? write_contrast(&visit) : PRAD_OK;
}
