#include "workflow/plan/offers.h"

#include <string.h>

/* Beyond this share of rows, leaving the image out costs less than leaving the rows out. */
static const double most_rows_lacking = 0.2;

typedef struct offer {
    const char *name;
    const prad_role *role;
    size_t lacking;
} offer;

typedef PRAD_LIST_OF(offer) offers;

static prad_status add_offer(prad_arena *arena, const prad_cohort *cohort, const char *name,
                             const prad_role *role, offers *found) {
    size_t lacking = 0;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        lacking += *prad_cell_if_given(role->column, row) == '\0';
    }
    PRAD_GROW(arena, found->items, found->count);
    found->items[found->count++] = (offer){name, role, lacking};
    return PRAD_OK;
}

static bool is_offered(const offers *found, const prad_role *role) {
    bool is_found = false;
    for (size_t index = 0; index < found->count; index++) {
        is_found |= found->items[index].role == role;
    }
    return is_found;
}

static prad_status find_offers(prad_arena *arena, const prad_cohort *cohort,
                               const prad_extraction *extraction, const prad_texts *listed,
                               offers *found) {
    for (size_t index = 0; index < listed->count; index++) {
        const prad_role *role = prad_cohort_image_role(cohort, extraction, listed->items[index]);
        if (role != NULL && strcmp(listed->items[index], PRAD_OTHER_IMAGE) != 0) {
            PRAD_TRY(add_offer(arena, cohort, listed->items[index], role, found));
        }
    }
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        const prad_role *role = &cohort->roles[index];
        if (role->kind == PRAD_COLUMN_IMAGE && !is_offered(found, role) &&
            prad_cohort_image_role(cohort, extraction, role->name) == role) {
            PRAD_TRY(add_offer(arena, cohort, role->name, role, found));
        }
    }
    return PRAD_OK;
}

prad_status prad_images_on_offer(prad_job *job, const prad_cohort *cohort,
                                 const prad_extraction *extraction, const prad_texts *listed,
                                 prad_texts *images) {
    const size_t rows = cohort->table.row_count;
    offers found = {0};
    PRAD_TRY(find_offers(job->arena, cohort, extraction, listed, &found));
    if (found.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no column holds images that the recipe takes. Head one t2w, adc, dwi "
                         "or image:NAME, or give it that role with --column. For a table of "
                         "features, use 'prostrad train'",
                         cohort->table.path);
    }
    size_t fewest = rows;
    for (size_t index = 0; index < found.count; index++) {
        fewest = found.items[index].lacking < fewest ? found.items[index].lacking : fewest;
    }
    *images = (prad_texts){0};
    for (const offer *each = found.items; each < found.items + found.count; each++) {
        PRAD_TRY((double)(each->lacking - fewest) <= most_rows_lacking * (double)rows
                     ? prad_texts_add(job->arena, images, each->name)
                     : PRAD_TELL(job, NOTE,
                                 "%zu of %zu rows have no %s file, so %s is left out. To use it on "
                                 "the other rows, name it in --images",
                                 each->lacking, rows, each->role->name, each->name));
    }
    return PRAD_OK;
}

static bool row_has_mask(const prad_plan *plan, const prad_source *source, prad_mask_kind kind,
                         size_t row) {
    return kind == PRAD_MASK_GLAND ? prad_plan_has_gland(plan, source, row)
                                   : *prad_plan_mask(plan, source, kind, row) != '\0';
}

/* Who has a mask may depend on the outcome, as where only cancers are outlined. So either all rows
 * get a feature or none does. */
static prad_status offer_families(prad_job *job, const prad_plan *plan, const prad_source *source,
                                  prad_mask_kind kind, const prad_instances *offered) {
    static const char *const masks[] = {"lesion outline", "gland mask", "zones mask"};
    size_t with = 0;
    size_t rows = 0;
    for (size_t row = 0; offered->count > 0 && row < plan->cohort->table.row_count; row++) {
        const bool has_image = *prad_cell_if_given(source->role->column, row) != '\0';
        rows += has_image;
        with += has_image && row_has_mask(plan, source, kind, row);
    }
    if (with == 0) {
        return PRAD_OK;
    }
    if (with < rows) {
        return PRAD_TELL(job, NOTE,
                         "%zu of %zu rows have no %s, so no row gets the features that need one",
                         rows - with, rows, masks[kind]);
    }
    const prad_instances own = *prad_image_families(&plan->extraction, source->image);
    prad_instances *joined = &source->image->families;
    joined->count = own.count + offered->count;
    PRAD_NEW(job->arena, joined->items, joined->count);
    memcpy(joined->items, own.items, own.count * sizeof *own.items);
    memcpy(joined->items + own.count, offered->items, offered->count * sizeof *own.items);
    source->image->needs_outline |= kind == PRAD_MASK_LESION;
    return PRAD_OK;
}

prad_status prad_plan_take_offers(prad_job *job, prad_plan *plan) {
    const prad_families_where_given given = plan->extraction.where_given;
    const size_t reference = prad_extraction_reference(&plan->extraction);
    plan->extraction.where_given = (prad_families_where_given){0};
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        const prad_source *source = &plan->sources[index];
        PRAD_TRY(offer_families(job, plan, source, PRAD_MASK_LESION, &given.outline));
        PRAD_TRY(offer_families(job, plan, source, PRAD_MASK_GLAND, &given.gland));
        PRAD_TRY(offer_families(job, plan, source, PRAD_MASK_ZONES, &given.zones));
        if (index == reference) {
            PRAD_TRY(offer_families(job, plan, source, PRAD_MASK_LESION, &given.shape));
        }
    }
    return PRAD_OK;
}
