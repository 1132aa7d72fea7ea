/* DICOM files gathered into series, and a series read as a volume. */
#ifndef PRAD_IO_DICOM_SERIES_H
#define PRAD_IO_DICOM_SERIES_H

#include "io/volume_file.h"

/* What the headers say of one series. A text that they lack is "". */
typedef struct prad_dicom_series {
    prad_texts files;
    int number; /* -1 if it has none. */
    const char *uid;
    const char *study_uid;
    const char *frame_uid;      /* Its frame of reference. */
    const char *referenced_uid; /* The series that a SEG or RTSTRUCT was drawn on. */
    const char *patient_id;     /* Never shown unless the user asks for it. */
    const char *modality;
    const char *description; /* With any name, birth date or accession number taken out. */
    const char *image_type;  /* Its values, with backslashes between them. */
    const char *scanning_sequence;
    const char *sequence_name;
    double repetition_time_ms; /* NaN if unknown. */
    double normal[3];          /* Of its slices, in LPS; zeros if unknown. */
    size_t slices;
    size_t frames;
    prad_numbers b_values; /* The distinct ones, rising, as for the next. */
    prad_numbers echo_times_ms;
} prad_dicom_series;

typedef struct prad_dicom_listing {
    size_t count;
    prad_dicom_series *series; /* By number, then by UID. */
    prad_texts other_files;    /* Those that are not DICOM. */
    prad_texts problems;       /* A message for each that is, but cannot be read. */
} prad_dicom_listing;

/* Whether the first bytes of a file are those of DICOM. */
bool prad_dicom_detect(const char *bytes, size_t size);

/* Reads the headers of `files`, without their pixels. */
prad_status prad_dicom_list(prad_arena *arena, const prad_texts *files, prad_dicom_listing *listing,
                            prad_error *error);

/* The '#' of a path that ends in #NUMBER, or NULL. */
const char *prad_dicom_series_mark(const char *path);

/* Reads the series in a folder and its subfolders; the series with that number, for FOLDER#NUMBER;
 * or, for a file, its whole series among the files beside it. Messages and notes name the path. A
 * lone volume read for PRAD_USE_SERIES is one part of a series, and its time is that of the day. */
prad_status prad_dicom_read(prad_arena *arena, const char *path, prad_volume_use use,
                            prad_volume *volume, prad_texts *notes, prad_error *error);

#endif
