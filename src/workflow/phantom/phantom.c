#include "workflow/phantom/phantom.h"

#include "base/file.h"
#include "io/table_file.h"
#include "workflow/phantom/exam.h"

#include <string.h>

/* The columns from T2W to LESION_MASK name a file. */
typedef enum column {
    PATIENT,
    SITE,
    LESION,
    SCAN,
    ZONE,
    GRADE,
    ENDORECTAL,
    SYNTHETIC,
    T2W,
    DWI,
    T2_ECHOES,
    DCE,
    GLAND_MASK,
    ZONES_MASK,
    LESION_MASK,
    MASK_LABEL,
    COLUMNS,
} column;

static const char *const column_names[COLUMNS] = {
    "patient",    "site",       "lesion",      "scan",      "zone",      "grade",
    "endorectal", "synthetic",  "t2w",         "dwi",       "t2_echoes", "dce",
    "gland_mask", "zones_mask", "lesion_mask", "mask_label"};

/* Patients take the scanners in turn. */
static const struct layout {
    size_t scans;
    size_t scanner_count;
    prad_phantom_scanner scanners[3];
} layouts[] = {
    [PRAD_PHANTOM_GRADING] = {1, 1, {{NULL, 0.5, 115, 1, 0, 0, 12, true, false}}},
    [PRAD_PHANTOM_GRADES_APART] = {1, 1, {{NULL, 0.5, 115, 1, 0, 0, 12, true, false}}},
    [PRAD_PHANTOM_RESCANS] = {2, 1, {{NULL, 1, 115, 1, 0, 0, 12, false, false}}},
    [PRAD_PHANTOM_DETECTION] = {1,
                                3,
                                {{"A", 0.625, 115, 2, 0, 0.7, 5, false, true},
                                 {"B", 0.7, 100, 3, 0, 0.7, 6, false, true},
                                 {"C", 0.55, 125, 1.5, 0.6, 0.7, 5, false, true}}},
};

typedef struct findings {
    size_t count;
    prad_phantom_lesion lesions[PRAD_PHANTOM_MOST_LESIONS];
} findings;

typedef struct writing {
    const char *folder;
    const prad_phantom_cohort *cohort;
    const struct layout *layout;
    findings *findings; /* Of each patient. */
} writing;

static const prad_phantom_scanner *scanner_of(const writing *all, size_t patient) {
    return &all->layout->scanners[patient % all->layout->scanner_count];
}

static const char *patient_name(prad_arena *arena, size_t patient) {
    return prad_arena_format(arena, "phantom%03zu", patient + 1);
}

static const char *exam_name(prad_arena *arena, const writing *all, size_t patient, size_t scan) {
    const char *name = patient_name(arena, patient);
    return name != NULL && all->layout->scans > 1
               ? prad_arena_format(arena, "%s-%zu", name, scan + 1)
               : name;
}

static prad_status write_patient(void *shared, size_t patient, const prad_runtime *runtime,
                                 prad_error *error) {
    (void)runtime;
    const writing *all = shared;
    const uint64_t seed = all->cohort->seed;
    PRAD_SCRATCH(scratch);
    prad_anatomy *anatomy = NULL;
    PRAD_NEW_UNSET(&scratch, anatomy, 1);
    prad_random random = prad_random_stream(seed, "phantom anatomy", patient);
    prad_anatomy_draw(&random, anatomy);
    if (all->cohort->kind == PRAD_PHANTOM_DETECTION) {
        anatomy->lesion_count *= patient % 10 != 9;
        prad_anatomy_set_zones_apart(anatomy);
    }
    if (all->cohort->kind == PRAD_PHANTOM_GRADES_APART) {
        prad_anatomy_set_grades_apart(anatomy);
    }
    all->findings[patient].count = anatomy->lesion_count;
    memcpy(all->findings[patient].lesions, anatomy->lesions, sizeof anatomy->lesions);
    for (size_t scan = 0; scan < all->layout->scans; scan++) {
        const char *folder = NULL;
        PRAD_ASSIGN_OR_RETURN(folder, exam_name(&scratch, all, patient, scan));
        PRAD_ASSIGN_OR_RETURN(folder, prad_path_join(&scratch, all->folder, folder));
        const prad_random noise =
            prad_random_stream(seed, "phantom scan", patient * all->layout->scans + scan);
        PRAD_TRY(prad_phantom_write_exam(folder, anatomy, scanner_of(all, patient), noise, error));
        prad_anatomy_revisit(&random, anatomy);
    }
    return PRAD_OK;
}

/* A cell that stays NULL is in a column that this kind of cohort lacks. */
static prad_status describe_exam(prad_arena *arena, const writing *all, size_t patient, size_t scan,
                                 const char *cells[COLUMNS]) {
    const prad_phantom_scanner *scanner = scanner_of(all, patient);
    const char *folder = NULL;
    PRAD_ASSIGN_OR_RETURN(folder, exam_name(arena, all, patient, scan));
    for (column file = T2W; file <= LESION_MASK; file++) {
        if ((file != T2_ECHOES || scanner->has_echoes) && (file != DCE || scanner->has_contrast)) {
            cells[file] = prad_arena_format(arena, "%s/%s.nii.gz", folder, column_names[file]);
        }
    }
    cells[PATIENT] = patient_name(arena, patient);
    cells[SYNTHETIC] = "yes";
    if (all->layout->scans > 1) {
        cells[SCAN] = prad_arena_format(arena, "%zu", scan + 1);
    }
    if (scanner->site != NULL) {
        cells[SITE] = scanner->site;
        cells[ENDORECTAL] = scanner->coil_bias > 0 ? "yes" : "no";
    }
    return PRAD_OK;
}

static void add_row(prad_arena *arena, const char *cells[COLUMNS], int grade, prad_table *table) {
    cells[GRADE] = prad_arena_format(arena, "%d", grade);
    for (column index = 0; index < COLUMNS; index++) {
        table->columns[index].texts[table->row_count] = cells[index];
    }
    table->row_count++;
}

static prad_status add_exam(prad_arena *arena, const writing *all, size_t patient, size_t scan,
                            prad_table *table) {
    const findings *found = &all->findings[patient];
    const bool is_one_row = all->cohort->kind == PRAD_PHANTOM_DETECTION;
    const char *cells[COLUMNS] = {0};
    PRAD_TRY(describe_exam(arena, all, patient, scan, cells));
    int highest = 0;
    for (size_t index = 0; index < found->count; index++) {
        const prad_phantom_lesion *lesion = &found->lesions[index];
        highest = lesion->grade > highest ? lesion->grade : highest;
        if (!is_one_row) {
            cells[LESION] = cells[MASK_LABEL] = prad_arena_format(arena, "%zu", index + 1);
            cells[ZONE] = lesion->zone == PRAD_PHANTOM_PERIPHERAL ? "PZ" : "TZ";
            add_row(arena, cells, lesion->grade, table);
        }
    }
    if (is_one_row) {
        add_row(arena, cells, highest, table);
    }
    return prad_arena_status(arena);
}

static prad_status write_table(prad_arena *arena, const prad_runtime *runtime, const writing *all,
                               prad_error *error) {
    const size_t scans = all->layout->scans;
    const size_t exams = all->cohort->patients * scans;
    prad_column columns[COLUMNS] = {0};
    prad_table table = {.columns = columns};
    for (column index = 0; index < COLUMNS; index++) {
        columns[index].name = column_names[index];
        PRAD_NEW(arena, columns[index].texts, exams * PRAD_PHANTOM_MOST_LESIONS);
    }
    for (size_t exam = 0; exam < exams; exam++) {
        PRAD_TRY(add_exam(arena, all, exam / scans, exam % scans, &table));
    }
    for (column index = 0; index < COLUMNS; index++) {
        if (columns[index].texts[0] != NULL) {
            columns[table.column_count++] = columns[index];
        }
    }
    PRAD_ASSIGN_OR_RETURN(table.path, prad_path_join(arena, all->folder, "cohort.csv"));
    return prad_table_write(runtime, table.path, &table, error);
}

prad_status prad_phantom_write_cohort(const prad_runtime *runtime, const char *folder,
                                      const prad_phantom_cohort *cohort, prad_error *error) {
    PRAD_SCRATCH(scratch);
    writing all = {.folder = folder, .cohort = cohort, .layout = &layouts[cohort->kind]};
    PRAD_NEW(&scratch, all.findings, cohort->patients);
    PRAD_TRY(prad_folder_create(folder, error));
    PRAD_TRY(prad_parallel_for(runtime, "Making phantoms", cohort->patients, write_patient, &all,
                               error));
    return write_table(&scratch, runtime, &all, error);
}
