#include "workflow/index/words.h"

#include "base/arena.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

/* A star at either end of a spelling stands for any letters. The first row that fits decides. */
static const struct {
    prad_words meaning;
    const char *spellings;
} vocabulary[] = {
    {PRAD_WORD_OTHER_TISSUE, "normal* benign bph healthy bladder rectum urethra muscle sv seminal* "
                             "nvb body external ptv ctv femur* cz afs afms background"},
    {PRAD_WORD_LESION, "*lesion* tumor* tumour* cancer* pca cspca gtv* dil neoplasm finding"},
    {PRAD_WORD_GLAND, "*gland glands gland* wg wp wholeprostate prostatemask prostateseg*"},
    {PRAD_WORD_PROSTATE, "prostate prostata"},
    {PRAD_WORD_PZ, "pz peripheral*"},
    {PRAD_WORD_TZ, "tz transition* cg"},
    {PRAD_WORD_ZONES, "zone zones zonal pztz"},
    {PRAD_WORD_MASK, "*mask masks seg segs dseg segment* label labels labelmap roi rois roiset voi "
                     "contour* delineation* annotation* rtstruct"},
    {PRAD_WORD_ADC | PRAD_WORD_EXPONENTIAL, "eadc expadc"},
    {PRAD_WORD_EXPONENTIAL, "exp exponential"},
    {PRAD_WORD_ADC, "*adc adcmap apparent"},
    {PRAD_WORD_KTRANS, "*ktrans"},
    {PRAD_WORD_HIGH_B, "hbv highb* hib"},
    {PRAD_WORD_HIGH_B | PRAD_WORD_CALCULATED, "cdwi calcb*"},
    {PRAD_WORD_CALCULATED, "*calc calculated computed synthetic synth"},
    {PRAD_WORD_DWI, "*dwi dwi* dw *diff diffusion trace tracew ivim* dki resolve zoomit"},
    {PRAD_WORD_OTHER_IMAGE, "loc localizer* localiser* scout survey mip subtraction kep ve iauc "
                            "colfa t2star* projection screen pd pdw ct pet"},
    {PRAD_WORD_ECHOES, "mese multiecho echo echoes semc"},
    {PRAD_WORD_T2 | PRAD_WORD_MAP, "t2map*"},
    {PRAD_WORD_T2 | PRAD_WORD_NOT_AXIAL, "t2sag* t2cor* sagt2* cort2* t2wsag* t2wcor*"},
    {PRAD_WORD_T2, "t2 t2w* t2ax* t2tra* t2tse* t2fse* axt2*"},
    {PRAD_WORD_T1, "t1 t1w*"},
    {PRAD_WORD_DCE, "dce* dyn dynamic perfusion perf twist disco"},
    {PRAD_WORD_MAP, "map maps mapping"},
    {PRAD_WORD_AXIAL, "ax axial tra transverse transversal"},
    {PRAD_WORD_NOT_AXIAL, "sag sagittal cor coronal"},
    {PRAD_WORD_NO_FAT, "fs fatsat spair spir stir tirm"},
    {PRAD_WORD_STORAGE,
     "image images imagestr labelstr img data dataset dicom dicoms dcm nifti nii "
     "nrrd mha mr mri mpmri bpmri raw rawdata derivatives anat scans series "
     "resources files patients subjects cases original resampled whole "
     "anatomical export"},
    {PRAD_WORD_GROUP, "site* hospital* center* centre* clinic* cohort batch fold train training "
                      "test testing val validation internal manifest"},
    {PRAD_WORD_VISIT, "ses session visit study exam baseline followup follow fu timepoint tp pre "
                      "post retest"},
};

static bool is_word_byte(char byte) {
    const int letter = byte | 0x20;
    return (byte >= '0' && byte <= '9') || (letter >= 'a' && letter <= 'z') || (byte & 0x80) != 0;
}

/* Moves `word` past its `length` to the next word, and returns the length of that; 0 at the end. */
static size_t next_word(const char **word, size_t length) {
    *word += length;
    while (**word != '\0' && !is_word_byte(**word)) {
        ++*word;
    }
    for (length = 0; is_word_byte((*word)[length]);) {
        length++;
    }
    return length;
}

static bool is_spelt(const char *word, size_t length, const char *spelling, size_t size) {
    const bool open_start = spelling[0] == '*';
    const bool open_end = spelling[size - 1] == '*';
    spelling += open_start;
    size -= (size_t)open_start + (size_t)open_end;
    for (size_t start = 0; start + size <= length && (start == 0 || open_start); start++) {
        const size_t end = start + size;
        /* T2 may not go on with digits: T20 is something else. */
        if ((word[start] | 0x20) == spelling[0] && strncasecmp(word + start, spelling, size) == 0 &&
            (open_end || end == length ||
             (spelling[size - 1] > '9' && end + strspn(word + end, digits) == length))) {
            return true;
        }
    }
    return false;
}

static prad_words meaning_of(const char *word, size_t length) {
    if (strspn(word, digits) == length) {
        return PRAD_WORD_NUMBER;
    }
    for (size_t row = 0; row < PRAD_COUNT_OF(vocabulary); row++) {
        for (const char *spelling = vocabulary[row].spellings; *spelling != '\0';) {
            const size_t size = (size_t)(strchrnul(spelling, ' ') - spelling);
            if (is_spelt(word, length, spelling, size)) {
                return vocabulary[row].meaning;
            }
            spelling += size + (spelling[size] == ' ');
        }
    }
    return PRAD_WORD_UNKNOWN;
}

/* As in "b1400" or "high b". */
static bool names_high_b(const char *word, size_t length) {
    const char *next = word;
    const size_t next_length = next_word(&next, length);
    if (length == 4 && strncasecmp(word, "high", length) == 0) {
        return (next_length == 1 && (*next | 0x20) == 'b') || strncasecmp(next, "bval", 4) == 0;
    }
    const long b = length == 5 && (*word | 0x20) == 'b' ? strtol(word + 1, NULL, 10) : 0;
    return b >= 1000 && b <= 5000 && b % 50 == 0;
}

static prad_words meaning_in_context(const char *word, size_t length) {
    return names_high_b(word, length) ? PRAD_WORD_HIGH_B : meaning_of(word, length);
}

prad_words prad_words_in(const char *name) {
    prad_words words = strcasestr(name, "t2*") != NULL ? PRAD_WORD_OTHER_IMAGE : 0;
    for (size_t length = 0; (length = next_word(&name, length)) > 0;) {
        words |= meaning_in_context(name, length);
    }
    return words;
}

/* Patients are also called "Prostate_01" or "PCa12". */
static bool starts_identifier(const char *word, size_t length) {
    const size_t letters = strcspn(word, digits);
    return letters <= length + 1 && strspn(word + letters, digits) >= 2 &&
           (strncasecmp(word, "prostate", strlen("prostate")) == 0 ||
            strncasecmp(word, "pca", strlen("pca")) == 0);
}

size_t prad_words_prefix_length(const char *name) {
    size_t end = 0;
    const char *word = name;
    for (size_t length = 0; (length = next_word(&word, length)) > 0;) {
        const prad_words meaning = meaning_in_context(word, length);
        if ((meaning & PRAD_WORDS_OF_CONTENT) != 0 && !starts_identifier(word, length)) {
            break;
        }
        end = (size_t)(word - name) + length;
    }
    return end;
}

long prad_words_lesion_number(const char *name) {
    for (size_t length = 0; (length = next_word(&name, length)) > 0;) {
        const size_t letters = strcspn(name, digits);
        if (letters <= length + 1 && name[letters] != '\0' &&
            (meaning_of(name, length) & (PRAD_WORD_LESION | PRAD_WORD_MASK)) != 0) {
            return strtol(name + letters, NULL, 10);
        }
    }
    return -1;
}

static bool is_year(const char *text) {
    return strncmp(text, "19", 2) == 0 || strncmp(text, "20", 2) == 0;
}

/* `text` starts a run of digits. */
static bool starts_date(const char *text) {
    const size_t first = strspn(text, digits);
    if (first == 8 || first == 14) {
        return is_year(text) && strncmp(text + 4, "01", 2) >= 0 && strncmp(text + 4, "12", 2) <= 0;
    }
    const char gap = text[first];
    if (gap == '\0' || strchr("-_.", gap) == NULL || strspn(text + first + 1, digits) != 2 ||
        text[first + 3] != gap) {
        return false;
    }
    const char *last = text + first + 4;
    return (first == 4 && is_year(text) && strspn(last, digits) == 2) ||
           (first == 2 && strspn(last, digits) == 4 && is_year(last));
}

bool prad_name_is_stamped(const char *name) {
    const size_t shortest_uid = 16;
    for (name += strcspn(name, digits); *name != '\0'; name += strcspn(name, digits)) {
        if (starts_date(name) || (name[1] == '.' && strspn(name, "0123456789.") >= shortest_uid)) {
            return true;
        }
        name += strspn(name, digits);
    }
    return false;
}

bool prad_name_is_generic(const char *name) {
    /* A number makes it the name of something: "Prostate01", "MR_7". */
    for (const char *digit = name; *(digit += strcspn(digit, digits)) != '\0'; digit++) {
        if (digit == name || (digit[-1] | 0x20) != 't') {
            return false;
        }
    }
    const prad_words words = prad_words_in(name);
    return (words & ~(prad_words)(PRAD_WORDS_OF_CONTENT | PRAD_WORD_STORAGE)) == 0;
}

bool prad_name_is_group(const char *name) {
    return (prad_words_in(name) & PRAD_WORD_GROUP) != 0 && fnmatch("*[0-9]*[0-9]*", name, 0) != 0;
}

bool prad_name_is_visit(const char *name) {
    return prad_name_is_stamped(name) || (prad_words_in(name) & PRAD_WORD_VISIT) != 0;
}
