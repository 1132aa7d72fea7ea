/* What a DICOM header says of each of its pictures, whichever vendor wrote it and wherever. */
#ifndef PRAD_IO_DICOM_FRAME_H
#define PRAD_IO_DICOM_FRAME_H

#include "io/dicom_file.h"

/* Scanners put several of these into one series. */
typedef enum prad_dicom_content {
    PRAD_CONTENT_MAGNITUDE,
    PRAD_CONTENT_ADC,
    PRAD_CONTENT_EXPONENTIAL_ADC,
    PRAD_CONTENT_OTHER_MAP,
    PRAD_CONTENT_PHASE,
    PRAD_CONTENT_REAL,
    PRAD_CONTENT_IMAGINARY,
    PRAD_CONTENT_WATER,
    PRAD_CONTENT_FAT,
    PRAD_CONTENT_IN_PHASE,
    PRAD_CONTENT_OPPOSED_PHASE,
    PRAD_CONTENT_COMPUTED_B,
    PRAD_CONTENT_LOCALISER,
    PRAD_CONTENT_COUNT
} prad_dicom_content;

/* A value is the stored number * slope + intercept. */
typedef struct prad_dicom_scale {
    double slope;
    double intercept;
} prad_dicom_scale;

/* A number that the header lacks is NaN. */
typedef struct prad_dicom_frame {
    const char *path;
    const char *instance_uid;
    size_t file;  /* Its position among the files of its series. */
    size_t index; /* Its position in that file. */
    prad_dicom_content content;
    bool is_mosaic;

    double size[2];       /* Columns, rows. */
    double spacing_mm[2]; /* Along a row, then down a column. */
    double orientation[6];
    double position_mm[3];
    double slice_spacing_mm;
    double thickness_mm;
    uint64_t frame_of_reference; /* As in prad_placing. */

    double b_value;
    double gradient[3];
    bool is_diffusion; /* Scanners also write b = 0 into images that are not. */
    bool is_trace;     /* Its b is above 0 and it has no one direction. */
    double echo_time_ms;
    double repetition_time_ms;
    double time_point;
    double time_offset_s;
    double time_of_day_s;
    double trigger_time_s;
    double acquisition_number;
    double instance_number;

    double bits_allocated;
    bool is_signed;
    prad_dicom_scale declared;
    bool has_curved_scale; /* Its values come from a table or from several lines, not from that. */
    double philips_slope;  /* The gain that Philips chose for this picture. */
    double adc_unit;       /* As in prad_volume. */
    uint64_t scanner;      /* The same. */
} prad_dicom_frame;

typedef struct prad_dicom_frames {
    size_t count;
    prad_dicom_frame *items;
} prad_dicom_frames;

/* Gives one frame for each item of per-frame functional groups, and else one in all. `path` is not
 * copied, and `file` is left 0. */
prad_status prad_dicom_frames_read(prad_arena *arena, const char *path, prad_dicom_item *root,
                                   prad_dicom_frames *frames);

/* A digest of the item's frame of reference, or 0 if it names none. */
uint64_t prad_dicom_frame_of_reference(prad_arena *arena, prad_dicom_item *item);

#endif
