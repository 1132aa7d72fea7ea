/* What the words in the name of a file, folder, series or segment say. */
#ifndef PRAD_WORKFLOW_INDEX_WORDS_H
#define PRAD_WORKFLOW_INDEX_WORDS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PRAD_WORD_T2 = 1 << 0,
    PRAD_WORD_DWI = 1 << 1,
    PRAD_WORD_ADC = 1 << 2,
    PRAD_WORD_HIGH_B = 1 << 3,
    PRAD_WORD_KTRANS = 1 << 4,
    PRAD_WORD_ECHOES = 1 << 5,
    PRAD_WORD_DCE = 1 << 6,
    PRAD_WORD_T1 = 1 << 7,
    PRAD_WORD_OTHER_IMAGE = 1 << 8,
    PRAD_WORD_EXPONENTIAL = 1 << 9,
    PRAD_WORD_CALCULATED = 1 << 10,
    PRAD_WORD_MAP = 1 << 11,
    PRAD_WORD_AXIAL = 1 << 12,
    PRAD_WORD_NOT_AXIAL = 1 << 13,
    PRAD_WORD_NO_FAT = 1 << 14,
    PRAD_WORD_MASK = 1 << 15,
    PRAD_WORD_LESION = 1 << 16,
    PRAD_WORD_GLAND = 1 << 17,
    PRAD_WORD_PROSTATE = 1 << 18, /* The gland in a mask's name, but part of many other names. */
    PRAD_WORD_ZONES = 1 << 19,
    PRAD_WORD_PZ = 1 << 20,
    PRAD_WORD_TZ = 1 << 21,
    PRAD_WORD_OTHER_TISSUE = 1 << 22,
    PRAD_WORD_STORAGE = 1 << 23, /* Such as "images" or "nifti". */
    PRAD_WORD_GROUP = 1 << 24,   /* Of patients, such as "site" or "train". */
    PRAD_WORD_VISIT = 1 << 25,
    PRAD_WORD_NUMBER = 1 << 26,
    PRAD_WORD_UNKNOWN = 1 << 27,

    PRAD_WORDS_OF_IMAGES = PRAD_WORD_MASK - 1,
    PRAD_WORDS_OF_MASKS = PRAD_WORD_STORAGE - PRAD_WORD_MASK,
    PRAD_WORDS_OF_CONTENT = PRAD_WORDS_OF_IMAGES | PRAD_WORDS_OF_MASKS,
};

/* Several of the above, as bits. */
typedef unsigned prad_words;

/* A word is a run of letters and digits. Case and the digits at its end do not matter. */
prad_words prad_words_in(const char *name);

/* The length of what comes before the words on content, such as "P_01" in "P_01_t2_tra". */
size_t prad_words_prefix_length(const char *name);

/* The number that follows a word for a lesion or a mask, as in "lesion_2"; otherwise -1. */
long prad_words_lesion_number(const char *name);

/* Whether it holds a date or a DICOM UID, as the folders that archives make do. */
bool prad_name_is_stamped(const char *name);

/* Whether it names only a kind of file, as "images", "t2" and "fold0" do. */
bool prad_name_is_generic(const char *name);

/* As "site_a" and "fold2" are, but not "site1_007". */
bool prad_name_is_group(const char *name);

bool prad_name_is_visit(const char *name);

#endif
