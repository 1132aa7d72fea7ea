/* The stages of index: files become items, items exams, and exams the rows of a cohort. */
#ifndef PRAD_WORKFLOW_INDEX_STAGES_H
#define PRAD_WORKFLOW_INDEX_STAGES_H

#include "base/name_index.h"
#include "io/dicom_series.h"
#include "io/mask_file.h"
#include "workflow/cohort/cohort.h"
#include "workflow/index/words.h"

/* In the order of the table's columns. */
typedef enum prad_index_role {
    PRAD_INDEX_T2W,
    PRAD_INDEX_DWI,
    PRAD_INDEX_ADC,
    PRAD_INDEX_HIGH_B,
    PRAD_INDEX_KTRANS,
    PRAD_INDEX_T2_ECHOES,
    PRAD_INDEX_DCE,
    PRAD_INDEX_GLAND,
    PRAD_INDEX_ZONES,
    PRAD_INDEX_LESION,
    PRAD_INDEX_NO_ROLE,
} prad_index_role;

extern const char *const prad_index_role_names[PRAD_INDEX_NO_ROLE];

/* One image file, mask file, or DICOM series in one folder. */
typedef struct prad_index_item {
    const char *folder; /* Below the root; "" for the root itself. */
    const char *stem;   /* A file's name without its endings; "" for DICOM. */
    const char *cell;   /* What names it in the table. */
    bool is_dicom;
    bool fills_folder; /* It is the only DICOM series in its folder and below. */
    bool is_mask;
    prad_words words;
    /* For other formats than DICOM it has the shape and what a sidecar gives. */
    prad_dicom_series series;
    prad_mask mask;

    prad_index_role role;    /* For a mask, of the segments that have no telling name. */
    prad_index_role part_of; /* The series that it could form with others. */
    const char *remark;      /* Why it has no role, or NULL. */

    /* Those on its path that could be a patient's or a visit's; the last may be the file's. */
    prad_texts names;
    size_t folder_names;   /* How many of them are folders. */
    const char *confirmed; /* The one of them that the file, header or sheet repeats, or NULL. */
    bool names_visit;      /* The last is a visit's, whatever it looks like. */
    const char *patient;   /* "" if none can be told. */
    size_t below_patient;  /* The position of the first name below the patient's. */
} prad_index_item;

typedef struct prad_index_items {
    size_t count;
    prad_index_item **items;
} prad_index_items;

typedef struct prad_index_lesion {
    const char *name;
    bool is_named; /* By a person, rather than by its value in a label map. */
    const prad_index_item *file;
    const prad_segment *segment;
    const char *mask_label;
} prad_index_lesion;

typedef struct prad_index_exam {
    const char *patient;
    const char *study_uid; /* "" if it has no DICOM. */
    const char *visit;     /* What its folder or files call it, or "". */
    const char *name;      /* The same, unless that holds a date or does not tell exams apart. */
    size_t siblings;       /* The patient's exams, this one included. */
    prad_index_items members;
    const char *cells[PRAD_INDEX_NO_ROLE]; /* NULL where there is none, or more than one. */
    bool has_candidates;                   /* For some role. */
    const char *empty_mask; /* The cell of a lesion mask that marks nothing, or NULL. */
    size_t lesion_count;
    prad_index_lesion *lesions;
} prad_index_exam;

typedef struct prad_index_row {
    const prad_index_exam *exam;
    const prad_index_lesion *lesion; /* Or NULL. */
    size_t sheet_row;                /* SIZE_MAX for none. */
} prad_index_row;

typedef struct prad_draft {
    prad_job *job;
    const char *root;         /* Absolute. */
    const char *table_folder; /* Absolute. */
    const char *way_to_root;  /* From the table's folder: "", or a path that ends with a slash. */
    const prad_cohort *sheet; /* Or NULL. */
    prad_name_index listed;   /* The sheet's patients, by row. */
    prad_index_items found;
    size_t exam_count;
    prad_index_exam *exams; /* By patient. */
    size_t row_count;
    prad_index_row *rows;
    size_t open_choices;
    bool is_open[PRAD_INDEX_NO_ROLE]; /* Some exam has several candidates for the role. */
    prad_texts assumed_lesions;
} prad_draft;

prad_status prad_index_items_add(prad_arena *arena, prad_index_items *list, prad_index_item *item);

/* One to a line, for the end of a message. Never NULL. */
const char *prad_index_lines(prad_arena *arena, const prad_texts *lines);

/* Tells the whole list after the heading, unless it is empty. */
prad_status prad_index_tell_list(prad_draft *draft, const char *heading, const prad_texts *list);

/* Such as "Patient 012, exam ses-2". Never NULL. */
const char *prad_index_exam_title(prad_arena *arena, const prad_index_exam *exam);

/* Finds the items, and tells each file that cannot be read as a failure. */
prad_status prad_index_scan(prad_draft *draft);

/* Makes one item of the exam's items that hold different images of one DICOM series. */
prad_status prad_index_gather(prad_draft *draft, prad_index_exam *exam);

/* The cell for a path below the root. NULL if memory runs out. */
const char *prad_index_cell(prad_arena *arena, const prad_draft *draft, const char *below);

/* Sets the role, `part_of` and the remark of an image. */
void prad_index_propose_image(prad_index_item *item);

/* The mask column that these words call for. */
prad_index_role prad_index_mask_role(prad_words words);

prad_status prad_index_find_names(prad_draft *draft);
/* "" past the last. */
const char *prad_index_name_at(const prad_index_item *item, size_t depth);
bool prad_index_names_series(const prad_index_item *item, size_t depth);
bool prad_index_names_visit(const prad_index_item *item, size_t depth);

/* Leaves the items sorted by patient. */
prad_status prad_index_find_patients(prad_draft *draft);
/* The items from `first` on that share its patient. */
prad_index_items prad_index_patient_at(prad_index_items list, size_t first);

prad_status prad_index_find_exams(prad_draft *draft);

/* Fills in an exam's cells and lesions, and tells what is ambiguous or unused. */
prad_status prad_index_choose(prad_draft *draft, prad_index_exam *exam);

/* The masks' share of that. What has no use joins `unused`. */
prad_status prad_index_choose_masks(prad_draft *draft, prad_index_exam *exam, prad_texts *unused);

/* Fills the cell if there is one candidate, and lists them if there are more. */
prad_status prad_index_settle(prad_draft *draft, prad_index_exam *exam, prad_index_role role,
                              const prad_texts *candidates);

/* Makes the rows, with the sheet's joined to them. */
prad_status prad_index_join(prad_draft *draft);

/* Tells the patients that only the folders or only the sheet have. */
prad_status prad_index_tell_unmatched(prad_draft *draft);

bool prad_index_has_point(const prad_cohort *sheet, size_t row);

prad_status prad_index_write(const prad_draft *draft);

#endif
