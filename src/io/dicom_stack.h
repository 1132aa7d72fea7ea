/* The frames of a series put in order: slices by position, volumes by b-value, echo and time. This
 * touches no file. Messages and notes leave the series' path to the caller. */
#ifndef PRAD_IO_DICOM_STACK_H
#define PRAD_IO_DICOM_STACK_H

#include "base/text.h"
#include "io/dicom_frame.h"

typedef struct prad_dicom_stack {
    size_t slices;
    size_t volumes;
    /* Slice s of volume v is at s * volumes + v. */
    const prad_dicom_frame **frames;
    /* The frames whose header repeats that of one in the stack, each after the one it repeats. */
    size_t copy_count;
    const prad_dicom_frame *(*copies)[2];
    prad_affine index_to_world; /* Of columns, rows and slices. */
    prad_numbers b_values;      /* As in prad_volume. */
    prad_numbers echo_times_ms;
    prad_numbers times_s;
} prad_dicom_stack;

/* Removes what a scanner mixed into the image: localisers, derived maps, phase. Some frame is
 * always left. `wants_one_image` refuses to choose between an image and its ADC map. */
prad_status prad_dicom_select(prad_arena *arena, prad_dicom_frames *frames, bool wants_one_image,
                              prad_texts *notes, prad_error *error);

/* Refuses frames that do not fill one evenly spaced grid. It may change their times. */
prad_status prad_dicom_stack_build(prad_arena *arena, prad_dicom_frames *frames,
                                   prad_dicom_stack *stack, prad_texts *notes, prad_error *error);

/* Sets the b-values, echo times and times of a stack whose frames are in order. */
prad_status prad_dicom_stack_axes(prad_arena *arena, prad_dicom_stack *stack, prad_texts *notes,
                                  prad_error *error);

/* Orders the frames at one position. With 0, only their numbers and UIDs may differ. */
int prad_dicom_compare_volumes(const prad_dicom_frame *first, const prad_dicom_frame *second);

/* A unit vector across the frame's plane. False, with zeros, if it has no usable orientation. */
bool prad_dicom_normal(const prad_dicom_frame *frame, double normal[3]);

/* Whether two frames agree, but for rounding, in orientation, size and pixel spacing. */
bool prad_dicom_shares_plane(const prad_dicom_frame *frame, const prad_dicom_frame *model);

/* How many different positions the frames have along `normal`. */
prad_status prad_dicom_count_slices(const prad_dicom_frames *frames, const double normal[3],
                                    size_t *slices);

/* The distinct numbers of `values`, rising and without NaN, in place. */
void prad_dicom_distinct(prad_numbers *values);

#endif
