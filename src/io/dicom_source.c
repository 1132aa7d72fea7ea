#include "io/dicom_source.h"

#include "num/present.h"

#include <math.h>
#include <string.h>
#include <strings.h>

prad_dicom_item *prad_source_holder(const prad_dicom_source *source, prad_dicom_tag group,
                                    prad_dicom_tag tag) {
    prad_dicom_item *const places[] = {prad_dicom_first(source->own, group),
                                       prad_dicom_first(source->shared, group), source->own_classic,
                                       source->shared_classic};
    for (size_t i = 0; i < PRAD_COUNT_OF(places); i++) {
        if (prad_dicom_has(places[i], tag)) {
            return places[i];
        }
    }
    return source->root;
}

static void read_numbers(prad_dicom_item *item, prad_dicom_tag tag, const char *type,
                         double *values, size_t count) {
    if (prad_dicom_numbers(item, tag, type, values, count) < count) {
        prad_fill_missing(values, count);
    }
}

void prad_source_numbers(const prad_dicom_source *source, prad_dicom_tag group, prad_dicom_tag tag,
                         double *values, size_t count) {
    read_numbers(prad_source_holder(source, group, tag), tag, NULL, values, count);
}

double prad_source_number(const prad_dicom_source *source, prad_dicom_tag group,
                          prad_dicom_tag tag) {
    return prad_dicom_number(prad_source_holder(source, group, tag), tag);
}

const char *prad_source_text(const prad_dicom_source *source, prad_dicom_tag group,
                             prad_dicom_tag tag) {
    return prad_dicom_text(source->scratch, prad_source_holder(source, group, tag), tag);
}

/* Some anonymisers drop a creator and keep its elements, which then lie where the vendor puts them.
 */
static prad_dicom_tag locate(const prad_dicom_source *source, prad_dicom_item *item,
                             const prad_dicom_vendor_tag *wanted) {
    const prad_dicom_tag found = prad_dicom_private(item, wanted->creator, wanted->tag);
    const prad_dicom_tag usual_creator = (wanted->tag & 0xFFFF0000) | (wanted->tag >> 8 & 0xFF);
    const bool is_orphan = found == 0 &&
                           strncasecmp(source->manufacturer, wanted->manufacturer,
                                       strlen(wanted->manufacturer)) == 0 &&
                           prad_dicom_has(item, wanted->tag) &&
                           !prad_dicom_has(item, usual_creator);
    return is_orphan ? wanted->tag : found;
}

static prad_dicom_item *vendor_holder(const prad_dicom_source *source,
                                      const prad_dicom_vendor_tag *wanted, prad_dicom_tag *tag) {
    prad_dicom_item *const places[] = {source->own_classic, source->shared_classic, source->root};
    for (size_t i = 0; i < PRAD_COUNT_OF(places); i++) {
        *tag = locate(source, places[i], wanted);
        if (*tag != 0) {
            return places[i];
        }
    }
    return NULL;
}

void prad_source_vendor_numbers(const prad_dicom_source *source, const prad_dicom_vendor_tag *tag,
                                double *values, size_t count) {
    prad_dicom_tag found = 0;
    prad_dicom_item *item = vendor_holder(source, tag, &found);
    read_numbers(item, found, tag->type, values, count);
}

double prad_source_vendor_number(const prad_dicom_source *source,
                                 const prad_dicom_vendor_tag *tag) {
    double value = NAN;
    prad_source_vendor_numbers(source, tag, &value, 1);
    return value;
}

const char *prad_source_vendor_text(const prad_dicom_source *source,
                                    const prad_dicom_vendor_tag *tag) {
    prad_dicom_tag found = 0;
    prad_dicom_item *item = vendor_holder(source, tag, &found);
    return prad_dicom_text(source->scratch, item, found);
}

bool prad_dicom_has_value(const char *values, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = strstr(values, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == values || at[-1] == '\\') && (at[length] == '\0' || at[length] == '\\')) {
            return true;
        }
    }
    return false;
}
