#include "workflow/plan/plan.h"

#include "base/file.h"
#include "workflow/cohort/outcome.h"
#include "workflow/plan/masks.h"
#include "workflow/plan/offers.h"
#include "workflow/view/correction.h"

#include <string.h>

static const prad_image_recipe *named_image(const prad_extraction *extraction, const char *name) {
    return strcmp(name, PRAD_OTHER_IMAGE) != 0 ? prad_extraction_image(extraction, name) : NULL;
}

const prad_role *prad_cohort_image_role(const prad_cohort *cohort,
                                        const prad_extraction *extraction, const char *name) {
    const prad_image_recipe *image = named_image(extraction, name);
    for (size_t index = 0; image != NULL && index < image->columns.count; index++) {
        const prad_role *role = prad_cohort_role(cohort, image->columns.items[index]);
        if (role != NULL && (role->kind == PRAD_COLUMN_IMAGE ||
                             (role->kind == PRAD_COLUMN_SERIES && *image->map != '\0'))) {
            return role;
        }
    }
    const prad_role *own = prad_cohort_image_called(cohort, name);
    if (own == NULL) {
        return NULL;
    }
    /* Case matters for a recipe's image: a column image:t2 need not hold a T2 map. */
    return (image != NULL ? strcmp(own->name, name) == 0
                          : prad_extraction_image(extraction, PRAD_OTHER_IMAGE) != NULL)
               ? own
               : NULL;
}

bool prad_cohort_gives_image(const prad_cohort *cohort, const prad_extraction *extraction,
                             const char *name) {
    return prad_cohort_image_role(cohort, extraction, name) != NULL;
}

static prad_status list_available(prad_arena *arena, const prad_cohort *cohort,
                                  const prad_extraction *extraction, prad_text *list) {
    prad_texts columns_used = {0};
    for (size_t index = 0; index < extraction->images.count + cohort->table.column_count; index++) {
        const char *name = index < extraction->images.count
                               ? extraction->images.items[index].name
                               : cohort->roles[index - extraction->images.count].name;
        const prad_role *role =
            name != NULL ? prad_cohort_image_role(cohort, extraction, name) : NULL;
        if (role != NULL &&
            (index < extraction->images.count || !prad_texts_has(&columns_used, role->name))) {
            prad_text_add_format(list, "%s%s", list->length > 0 ? "," : "", name);
            PRAD_TRY(prad_texts_add(arena, &columns_used, role->name));
        }
    }
    return PRAD_OK;
}

static prad_status refuse_image(prad_job *job, const prad_cohort *cohort,
                                const prad_extraction *extraction, const char *name) {
    if (extraction->images.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "the recipe lists no extraction.images. To take any image as it is "
                         "stored, add 'images: [{name: other}]' under extraction");
    }
    const prad_image_recipe *image = named_image(extraction, name);
    if (image != NULL) {
        prad_error_set(job->error, "%s: the image %s needs one of the columns %s, or image:%s",
                       cohort->table.path, name,
                       prad_texts_join(job->arena, &image->columns, image->columns.count), name);
    } else {
        prad_error_set(job->error,
                       "%s: '%s' is neither an image of the recipe nor a column of 3D images",
                       cohort->table.path, name);
    }
    prad_text available = {.arena = job->arena};
    PRAD_TRY(list_available(job->arena, cohort, extraction, &available));
    /* A model's images are fixed, and only a recipe has the template for other images. */
    if (available.length == 0 || prad_extraction_image(extraction, PRAD_OTHER_IMAGE) == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s. Add the column, or give one that role with --column ROLE=NAME",
                         job->error->message);
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s. This cohort works with --images %s",
                     job->error->message, prad_text_get(&available));
}

/* Landmarks in the gland and in the whole image are not comparable, so a cohort uses one kind. */
static prad_status choose_landmark_region(prad_job *job, const prad_plan *plan,
                                          prad_source *source) {
    prad_image_recipe *image = source->image;
    if (image->standardise != PRAD_STANDARDISE_NYUL ||
        image->landmark_region != PRAD_LANDMARKS_AUTOMATIC) {
        return PRAD_OK;
    }
    size_t with = 0;
    size_t without = 0;
    for (size_t row = 0; row < plan->cohort->table.row_count; row++) {
        if (*prad_cell_if_given(source->role->column, row) != '\0') {
            *(prad_plan_has_gland(plan, source, row) ? &with : &without) += 1;
        }
    }
    image->landmark_region = without == 0 ? PRAD_LANDMARKS_IN_GLAND : PRAD_LANDMARKS_IN_IMAGE;
    return with == 0 || without == 0
               ? PRAD_OK
               : PRAD_TELL(job, NOTE,
                           "%zu of %zu rows have no gland mask, so every %s image is standardised "
                           "on the whole image",
                           without, with + without, image->name);
}

static prad_status refuse_empty_recipe(prad_job *job) {
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                     "the recipe names no images or no feature families. Give --images, or fill in "
                     "default_images and extraction.families");
}

static prad_status require_lesions(prad_job *job, const prad_plan *plan,
                                   const prad_source *source) {
    if (!plan->is_of_voxels && plan->masks[PRAD_MASK_LESION] == NULL &&
        source->own_masks[PRAD_MASK_LESION] == NULL &&
        (plan->point[0] == NULL || plan->point[1] == NULL || plan->point[2] == NULL) &&
        !prad_cohort_has_lesion_shapes(plan->cohort)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: nothing says where the lesions are on %s. Add a lesion_mask column, "
                         "or the columns x, y and z",
                         plan->cohort->table.path, source->image->name);
    }
    return PRAD_OK;
}

static prad_status add_source(prad_job *job, const prad_extraction *extraction, const char *name,
                              prad_plan *plan) {
    const prad_role *role = prad_cohort_image_role(plan->cohort, extraction, name);
    if (role == NULL) {
        return refuse_image(job, plan->cohort, extraction, name);
    }
    const prad_image_recipe *named = named_image(extraction, name);
    name = named != NULL ? name : role->name;
    if (prad_extraction_image(&plan->extraction, name) != NULL) {
        return PRAD_OK;
    }
    prad_source *source = &plan->sources[plan->extraction.images.count];
    source->role = role;
    source->image = &plan->extraction.images.items[plan->extraction.images.count++];
    *source->image = *(named != NULL ? named : prad_extraction_image(extraction, PRAD_OTHER_IMAGE));
    source->image->name = name;
    /* A model needs every image that it was trained on. */
    source->image->optional = false;
    if (named == NULL && prad_extraction_image_like(extraction, name) != NULL) {
        PRAD_TRY(PRAD_TELL(
            job, NOTE,
            "%s is the column as it is stored. For the recipe's own preparation of it, write %s",
            name, prad_extraction_image_like(extraction, name)->name));
    }
    /* A model keeps the column, since a fitted map and the scanner's differ by several percent. */
    source->image->columns = (prad_texts){0};
    PRAD_TRY(prad_texts_add(job->arena, &source->image->columns, role->name));
    PRAD_TRY(prad_source_find_masks(
        job, plan->cohort, named != NULL ? &named->columns : &source->image->columns, source));
    if (prad_image_families(extraction, source->image)->count == 0) {
        return refuse_empty_recipe(job);
    }
    PRAD_TRY(require_lesions(job, plan, source));
    return choose_landmark_region(job, plan, source);
}

static prad_status start_plan(prad_job *job, const prad_cohort *cohort,
                              const prad_input_recipe *input, size_t most_images, prad_plan *plan) {
    *plan = (prad_plan){.cohort = cohort,
                        .input = input,
                        .point = {prad_cohort_column(cohort, "x"), prad_cohort_column(cohort, "y"),
                                  prad_cohort_column(cohort, "z")}};
    /* A table that was made in memory holds paths as they were typed. */
    PRAD_ASSIGN_OR_RETURN(plan->folder, cohort->table.lines != NULL
                                            ? prad_path_folder(job->arena, cohort->table.path)
                                            : ".");
    plan->folder = job->options->folder != NULL ? job->options->folder : plan->folder;
    for (int kind = 0; kind < PRAD_MASK_KINDS; kind++) {
        plan->masks[kind] = prad_cohort_column(cohort, prad_mask_roles[kind]);
    }
    if (input->arrival_s.count > 1) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "input.arrival_s lists %zu times. Give one, or none",
                         input->arrival_s.count);
    }
    PRAD_NEW(job->arena, plan->extraction.images.items, most_images);
    PRAD_NEW(job->arena, plan->sources, most_images);
    return PRAD_OK;
}

/* Leaving an optional image out for all rows keeps the patients who lack it. */
static bool is_dispensed_with(const prad_job *job, const prad_cohort *cohort,
                              const prad_extraction *extraction, const char *name) {
    const prad_image_recipe *image = named_image(extraction, name);
    if (image == NULL || !image->optional || job->options->images != NULL) {
        return false;
    }
    const prad_role *role = prad_cohort_image_role(cohort, extraction, name);
    bool is_lacking = role == NULL;
    for (size_t row = 0; row < cohort->table.row_count && !is_lacking; row++) {
        is_lacking = *prad_cell_if_given(role->column, row) == '\0';
    }
    return is_lacking;
}

/* One empty cell costs every row the image, so the user is shown where it is. */
static prad_status tell_gaps(prad_job *job, const prad_cohort *cohort, const char *column) {
    const prad_role *role = prad_cohort_role(cohort, column);
    const size_t rows = cohort->table.row_count;
    size_t lacking = 0;
    size_t first = 0;
    for (size_t row = 0; role != NULL && row < rows; row++) {
        if (*prad_cell_if_given(role->column, row) == '\0' && lacking++ == 0) {
            first = row;
        }
    }
    return lacking == 0 || lacking == rows
               ? PRAD_OK
               : PRAD_TELL(job, NOTE,
                           "The %s cell is empty in %zu of %zu rows (the first is %s), so no row's "
                           "%s file is used. To use them, fill in those cells or remove those rows",
                           column, lacking, rows, prad_cohort_row_name(job->arena, cohort, first),
                           column);
}

static prad_status add_sources(prad_job *job, const prad_extraction *extraction,
                               const prad_texts *images, prad_plan *plan) {
    const prad_extraction room = plan->extraction;
    plan->extraction = *extraction;
    plan->extraction.images = room.images;
    prad_texts left_out = {0};
    prad_texts columns = {0};
    for (size_t index = 0; index < images->count; index++) {
        const char *name = images->items[index];
        if (!is_dispensed_with(job, plan->cohort, extraction, name)) {
            PRAD_TRY(add_source(job, extraction, name, plan));
            continue;
        }
        const prad_texts *own = &named_image(extraction, name)->columns;
        const char *column = own->count > 0 ? own->items[0] : name;
        PRAD_TRY(prad_texts_add(job->arena, &left_out, name));
        if (!prad_texts_has(&columns, column)) {
            PRAD_TRY(prad_texts_add(job->arena, &columns, column));
            PRAD_TRY(tell_gaps(job, plan->cohort, column));
        }
    }
    if (plan->extraction.images.count == 0) {
        return left_out.count > 0 ? refuse_image(job, plan->cohort, extraction, left_out.items[0])
                                  : refuse_empty_recipe(job);
    }
    if (left_out.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE, "Not every row has a %s file, so the run goes on without %s",
                           prad_texts_join(job->arena, &columns, columns.count),
                           prad_texts_join(job->arena, &left_out, left_out.count)));
    }
    PRAD_TRY(prad_plan_take_offers(job, plan));
    PRAD_TRY(prad_plan_add_corrections(job, plan));
    return prad_job_problem(job, prad_plan_refuse_stray_masks(job, plan));
}

prad_status prad_plan_create(prad_job *job, const prad_cohort *cohort,
                             const prad_input_recipe *input, const prad_extraction *extraction,
                             const prad_texts *images, prad_plan *plan) {
    PRAD_TRY(start_plan(job, cohort, input, images->count, plan));
    return add_sources(job, extraction, images, plan);
}

prad_status prad_plan_exams(prad_job *job, const prad_cohort *cohort,
                            const prad_input_recipe *input, const prad_extraction *extraction,
                            const prad_texts *images, prad_plan *plan) {
    PRAD_TRY(start_plan(job, cohort, input, images->count, plan));
    plan->is_of_voxels = plan->rows_are_exams = true;
    PRAD_TRY(add_sources(job, extraction, images, plan));
    const prad_source *reference = &plan->sources[prad_extraction_reference(&plan->extraction)];
    bool has_gland = false;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        has_gland |= prad_plan_has_gland(plan, reference, row);
    }
    return has_gland ? PRAD_OK
                     : PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                                 "%s: nothing says where the glands are. Add a zones_mask or "
                                 "gland_mask column",
                                 cohort->table.path);
}

prad_status prad_plan_copy(prad_arena *arena, const prad_plan *plan, prad_plan *copy) {
    const size_t count = plan->extraction.images.count;
    *copy = *plan;
    PRAD_NEW(arena, copy->extraction.images.items, count);
    PRAD_NEW(arena, copy->sources, count);
    for (size_t index = 0; index < count; index++) {
        copy->extraction.images.items[index] = plan->extraction.images.items[index];
        copy->sources[index] = plan->sources[index];
        copy->sources[index].image = &copy->extraction.images.items[index];
    }
    return PRAD_OK;
}

prad_status prad_source_make_bank(prad_job *job, const prad_plan *plan, prad_source *source) {
    if (source->keeps_bank) {
        return PRAD_OK;
    }
    const prad_image_recipe *image = source->image;
    prad_texture_scale scale = {.windows = image->windows};
    if (image->grey_range.count > 0) {
        scale.grey_low = image->grey_range.items[0];
        scale.grey_high = image->grey_range.items[1];
    }
    return prad_bank_create(job->arena, prad_image_families(&plan->extraction, image), &scale,
                            &source->bank, job->error);
}

bool prad_source_leads_column(const prad_plan *plan, const prad_source *source) {
    const prad_source *first = plan->sources;
    while (first->role != source->role) {
        first++;
    }
    return strcmp(first->image->name, source->image->name) == 0;
}

static prad_status add_column(prad_job *job, const prad_role *role, prad_plan *plan) {
    prad_source *source = &plan->sources[plan->extraction.images.count];
    source->role = role;
    source->image = &plan->extraction.images.items[plan->extraction.images.count++];
    *source->image = (prad_image_recipe){.name = role->name,
                                         .map = role->kind != PRAD_COLUMN_SERIES       ? ""
                                                : strcmp(role->name, "dwi") == 0       ? "adc"
                                                : strcmp(role->name, "t2_echoes") == 0 ? "t2"
                                                                                       : ""};
    return prad_source_find_masks(job, plan->cohort, &source->image->columns, source);
}

prad_status prad_plan_columns(prad_job *job, const prad_cohort *cohort, const prad_recipe *recipe,
                              prad_plan *plan) {
    const prad_texts *names = &recipe->images;
    PRAD_TRY(
        start_plan(job, cohort, &recipe->input, cohort->table.column_count + names->count, plan));
    plan->extraction.disc_radius_mm = recipe->extraction.disc_radius_mm;
    plan->rows_are_exams = cohort->lesion == NULL && cohort->mask_label == NULL &&
                           plan->point[0] == NULL && prad_label_role(cohort, &recipe->task) == NULL;
    for (size_t index = 0; index < names->count; index++) {
        const prad_role *role = prad_cohort_image_called(cohort, names->items[index]);
        role = role != NULL ? role : prad_cohort_role(cohort, names->items[index]);
        if (!prad_role_holds_images(role)) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "--images: %s has no column of images called '%s'. For a recipe's "
                             "image, give -r too",
                             cohort->table.path, names->items[index]);
        }
        PRAD_TRY(add_column(job, role, plan));
    }
    for (size_t index = 0; names->count == 0 && index < cohort->table.column_count; index++) {
        PRAD_TRY(prad_role_holds_images(&cohort->roles[index])
                     ? add_column(job, &cohort->roles[index], plan)
                     : PRAD_OK);
    }
    if (plan->extraction.images.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no column holds images. Head one t2w, adc, dwi or image:NAME, or "
                         "give it that role with --column",
                         cohort->table.path);
    }
    return prad_job_problem(job, prad_plan_refuse_stray_masks(job, plan));
}
