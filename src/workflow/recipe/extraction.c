#include "workflow/recipe/extraction.h"

#include "features/bank.h"
#include "prep/nyul.h"

#include <string.h>
#include <strings.h>

static prad_status check_windows(const prad_integers *windows, prad_error *error) {
    for (size_t index = 0; index < windows->count; index++) {
        if (windows->items[index] % 2 == 0 ||
            (index > 0 && windows->items[index] <= windows->items[index - 1])) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "window %d is even or out of order. List odd sides, smallest first",
                             windows->items[index]);
        }
    }
    return PRAD_OK;
}

static bool landmarks_are_usable(const prad_image_recipe *image) {
    const prad_numbers *landmarks = &image->landmarks;
    for (size_t index = 1; index < landmarks->count; index++) {
        if (landmarks->items[index] < landmarks->items[index - 1]) {
            return false;
        }
    }
    return landmarks->count == 0 || landmarks->count == PRAD_NYUL_LANDMARKS;
}

static prad_status check_map(const prad_image_recipe *image, prad_error *error) {
    size_t map = 0;
    if (*image->map == '\0' || prad_image_signal_model(image, &map) != NULL ||
        prad_image_kinetic_map(image) != PRAD_KINETIC_MAPS ||
        strcmp(image->map, PRAD_HIGH_B_MAP) == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_texts kinetic = {PRAD_KINETIC_MAPS, (const char **)prad_kinetic_names};
    return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                     "no fit gives a map '%s'. Choose from adc, adck, k, t2, " PRAD_HIGH_B_MAP
                     ", %s",
                     image->map, prad_texts_join(&scratch, &kinetic, kinetic.count));
}

static prad_status check_spacing(const prad_numbers *spacing_mm, prad_error *error) {
    bool is_usable = spacing_mm->count == 0 || spacing_mm->count == 3;
    for (size_t axis = 0; axis < spacing_mm->count; axis++) {
        is_usable &= spacing_mm->items[axis] == 0 || spacing_mm->items[axis] >= 0.1;
    }
    return is_usable ? PRAD_OK
                     : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                 "spacing_mm needs three numbers, or none. Give at least 0.1 for "
                                 "each axis, or 0 to keep it");
}

static prad_status check_image(const void *settings, prad_error *error) {
    const prad_image_recipe *image = settings;
    const prad_numbers *range = &image->grey_range;
    if (range->count != 0 && (range->count != 2 || range->items[0] >= range->items[1])) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "grey_range needs two numbers, the smaller first, or none");
    }
    if (image->standardise == PRAD_STANDARDISE_NYUL && range->count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "a standardised image has a known range. Set grey_range to [1, 4095]");
    }
    if (!landmarks_are_usable(image)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "landmarks needs %d rising numbers, or none",
                         PRAD_NYUL_LANDMARKS);
    }
    const prad_numbers *kept = &image->keep_range;
    if (kept->count > 2 || (kept->count == 2 && kept->items[0] > kept->items[1])) {
        return PRAD_FAIL(
            error, PRAD_ERROR_USAGE,
            "keep_range needs its lower end, both ends with the smaller first, or none");
    }
    PRAD_TRY(check_map(image, error));
    PRAD_TRY(check_spacing(&image->spacing_mm, error));
    PRAD_TRY(check_windows(&image->windows, error));
    return check_windows(&image->coarse_windows, error);
}

static const prad_setting image_table[] = {
    {PRAD_FIELD(prad_image_recipe, name, TEXT),
     .help = "The prefix of its features. The image named '" PRAD_OTHER_IMAGE
             "' gives the settings for any other column of the cohort."},
    {PRAD_FIELD(prad_image_recipe, columns, TEXTS), .fallback = "",
     .help = "Where it comes from: the first of these columns that the cohort has."},
    {PRAD_FIELD(prad_image_recipe, map, TEXT), .fallback = "",
     .help = "The map to make when the column is a series: adc, adck, k, t2, high_b, or a kinetic "
             "map such as time_to_peak."},
    {PRAD_FIELD(prad_image_recipe, standardise, CHOICE), .fallback = "none",
     .choices = (const char *const[]){"none", "nyul", "zscore", "log", NULL},
     .help = "none, nyul to match histogram landmarks across exams, zscore for a mean of 0 and a "
             "deviation of 1 over the whole volume, or log for skewed values such as Ktrans."},
    {PRAD_FIELD(prad_image_recipe, landmark_region, CHOICE), .fallback = "auto",
     .choices = (const char *const[]){"auto", "gland", "image", NULL},
     .help = "Where landmarks are measured: gland, image, or auto for the gland if every row has "
             "one."},
    {PRAD_FIELD(prad_image_recipe, landmarks, NUMBERS), .fallback = "",
     .help = "Nyúl's 11 standard landmarks. If empty, they are learned on the cohort."},
    {PRAD_FIELD(prad_image_recipe, grey_range, NUMBERS), .fallback = "",
     .help = "The values that the grey levels span. If empty, the medians over the cohort of each "
             "lesion's 1st and 99th percentiles."},
    {PRAD_FIELD(prad_image_recipe, windows, INTEGERS), .fallback = "3, 5, 7", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT, .fewest = 1, .help = "Sides of the texture windows, in pixels."},
    {PRAD_FIELD(prad_image_recipe, coarse_windows, INTEGERS), .fallback = "", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT,
     .help = "If given, these replace them when the cohort's median pixel is coarse."},
    {PRAD_FIELD(prad_image_recipe, coarse_pixel_mm, NUMBER), .fallback = "0.8", .maximum = 100,
     .help = "The width from which a pixel is coarse."},
    {PRAD_FIELD(prad_image_recipe, optional, FLAG), .fallback = "false",
     .help = "As a default image, it is left out with a note unless every row has it."},
    {PRAD_FIELD(prad_image_recipe, registration, CHOICE), .fallback = "none",
     .choices = (const char *const[]){"none", "rigid", "affine", NULL},
     .help = "To the T2w image, by mutual information around the gland: none, rigid or affine."},
    {PRAD_FIELD(prad_image_recipe, bias_correction, CHOICE), .fallback = "never",
     .choices = (const char *const[]){"never", "endorectal", "always", NULL},
     .help = "When N4 removes the coil's bias field: never, endorectal for the rows so marked, or "
             "always."},
    {PRAD_FIELD(prad_image_recipe, spacing_mm, NUMBERS), .fallback = "", .maximum = 100,
     .help = "The voxel size to resample to, along rows, columns and slices. 0 keeps an axis."},
    {PRAD_FIELD(prad_image_recipe, interpolation, CHOICE), .fallback = "linear",
     .choices = (const char *const[]){"linear", "nearest", "cubic", NULL},
     .help = "How voxels are resampled: linear, nearest, or cubic for B-splines."},
    {PRAD_FIELD(prad_image_recipe, mask_threshold, NUMBER), .fallback = "0", .maximum = 1,
     .help = "Above 0, the lesion's mask is resampled linearly and cut at this share. With 0 it "
             "takes the nearest voxel."},
    {PRAD_FIELD(prad_image_recipe, rounded, FLAG), .fallback = "false",
     .help = "Whether resampled values are rounded to whole numbers, as for CT."},
    {PRAD_FIELD(prad_image_recipe, keep_range, NUMBERS), .fallback = "",
     .help = "The lowest value, and optionally the highest, of the lesion's voxels that features "
             "count. Its shape stays as drawn."},
    {PRAD_FIELD(prad_image_recipe, keep_deviations, NUMBER), .fallback = "0", .maximum = 100,
     .help = "Above 0, voxels further than so many standard deviations from the mean of those in "
             "that range are left out too."},
    {PRAD_FIELD(prad_image_recipe, needs_outline, FLAG), .fallback = "false",
     .help = "Whether a lesion that is only a point is refused. where_given sets it."},
    {PRAD_FIELD(prad_image_recipe, stored_values, FLAG), .fallback = "false",
     .help =
         "Keeps an ADC map in the unit of its file, which must then be the same in every exam."},
    {PRAD_FIELD(prad_image_recipe, stored_adc_unit, NUMBER), .fallback = "0", .maximum = 1,
     .help = "That unit in mm²/s. If 0, it is found on the cohort."},
    {PRAD_FIELD(prad_image_recipe, families, COMPONENTS), .registry = prad_families,
     .help = "If given, these replace the extraction's families for this image."},
    {0},
};

const prad_component prad_image_settings = {.name = "image",
                                            .settings = image_table,
                                            .size = sizeof(prad_image_recipe),
                                            .check = check_image};

static prad_status check_extraction(const void *settings, prad_error *error) {
    const prad_extraction *extraction = settings;
    for (size_t index = 0; index < extraction->images.count; index++) {
        const prad_image_recipe *image = &extraction->images.items[index];
        if (prad_extraction_image(extraction, image->name) != image) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE, "two images are named '%s'. Rename one",
                             image->name);
        }
    }
    return PRAD_OK;
}

static const prad_setting square_table[] = {
    {PRAD_FIELD(prad_square, pixels, INTEGER), .fallback = "0", .maximum = PRAD_SQUARE_LIMIT,
     .help = "Its side. With 0, lesions keep their outlines or discs."},
    {PRAD_FIELD(prad_square, pixel_mm, NUMBER), .fallback = "0.5", .minimum = 0.1, .maximum = 100,
     .help = "The size that its pixels are resampled to."},
    {0},
};

static const prad_component square_settings = {
    .name = "square", .settings = square_table, .size = sizeof(prad_square)};

static const prad_setting perturbation_table[] = {
    {PRAD_FIELD(prad_perturbation, copies, INTEGER), .fallback = "0", .maximum = 100,
     .help = "Of each lesion (--perturb)."},
    {PRAD_FIELD(prad_perturbation, noise, NUMBER), .fallback = "1", .maximum = 10,
     .help = "The deviation of the added noise, in multiples of the image's own."},
    {PRAD_FIELD(prad_perturbation, shift_voxels, NUMBER), .fallback = "0.5", .maximum = 2,
     .help = "The largest shift along each axis, in widths of a pixel."},
    {PRAD_FIELD(prad_perturbation, rotation_degrees, NUMBER), .fallback = "5", .maximum = 45,
     .help = "The largest rotation within the slice."},
    {PRAD_FIELD(prad_perturbation, contour_mm, NUMBER), .fallback = "0.75", .maximum = 10,
     .help = "How far the outline moves in or out, as a root mean square."},
    {0},
};

static const prad_component perturbation_settings = {
    .name = "perturbation", .settings = perturbation_table, .size = sizeof(prad_perturbation)};

static const prad_setting where_given_table[] = {
    {PRAD_FIELD(prad_families_where_given, shape, COMPONENTS), .registry = prad_families,
     .help = "With lesion outlines, on the T2w image or else the first."},
    {PRAD_FIELD(prad_families_where_given, outline, COMPONENTS), .registry = prad_families,
     .help = "With lesion outlines, on each image."},
    {PRAD_FIELD(prad_families_where_given, gland, COMPONENTS), .registry = prad_families,
     .help = "With a gland or zones mask, on each image."},
    {PRAD_FIELD(prad_families_where_given, zones, COMPONENTS), .registry = prad_families,
     .help = "With a zones mask, on each image."},
    {0},
};

static const prad_component where_given_settings = {.name = "where_given",
                                                    .settings = where_given_table,
                                                    .size = sizeof(prad_families_where_given)};

static const prad_setting extraction_table[] = {
    {PRAD_FIELD(prad_extraction, images, SECTIONS), .section = &prad_image_settings,
     .help = "The images that can be asked for, and how each comes from the cohort."},
    {PRAD_FIELD(prad_extraction, disc_radius_mm, NUMBER), .fallback = "5", .minimum = 0.1,
     .maximum = 100, .help = "The region around a lesion that is given as a point."},
    {PRAD_FIELD(prad_extraction, families, COMPONENTS), .registry = prad_families,
     .help = "The features of each image."},
    {PRAD_FIELD(prad_extraction, where_given, SECTION), .section = &where_given_settings,
     .help = "Further features, if every row has the mask that they need."},
    {PRAD_FIELD(prad_extraction, square, SECTION), .section = &square_settings,
     .help = "A square on one slice, centred on the lesion, that serves as its region."},
    {PRAD_FIELD(prad_extraction, perturbation, SECTION), .section = &perturbation_settings,
     .help = "Altered copies of each lesion, which show how robust its features are."},
    {0},
};

const prad_component prad_extraction_settings = {.name = "extraction",
                                                 .settings = extraction_table,
                                                 .size = sizeof(prad_extraction),
                                                 .check = check_extraction};

const prad_image_recipe *prad_extraction_image(const prad_extraction *extraction,
                                               const char *name) {
    for (size_t index = 0; index < extraction->images.count; index++) {
        if (strcmp(extraction->images.items[index].name, name) == 0) {
            return &extraction->images.items[index];
        }
    }
    return NULL;
}

const prad_image_recipe *prad_extraction_image_like(const prad_extraction *extraction,
                                                    const char *name) {
    const prad_image_recipe *found = prad_extraction_image(extraction, name);
    for (size_t index = 0; index < extraction->images.count && found == NULL; index++) {
        if (strcasecmp(extraction->images.items[index].name, name) == 0) {
            found = &extraction->images.items[index];
        }
    }
    return found;
}

const prad_signal_model *prad_image_signal_model(const prad_image_recipe *image, size_t *map) {
    for (const prad_signal_model *const *model = prad_signal_models; *model != NULL; model++) {
        /* The last two maps, S0 and the error, belong to every model and so name none. */
        for (*map = 0; *map + 2 < (*model)->map_count; (*map)++) {
            if (strcmp((*model)->maps[*map], image->map) == 0) {
                return *model;
            }
        }
    }
    return NULL;
}

prad_kinetic_map prad_image_kinetic_map(const prad_image_recipe *image) {
    const prad_texts names = {PRAD_KINETIC_MAPS, (const char **)prad_kinetic_names};
    return (prad_kinetic_map)prad_texts_find(&names, image->map);
}

size_t prad_extraction_reference(const prad_extraction *extraction) {
    for (size_t index = 0; index < extraction->images.count; index++) {
        const prad_texts *columns = &extraction->images.items[index].columns;
        if (prad_texts_has(columns, PRAD_ANATOMY_COLUMN)) {
            return index;
        }
    }
    return 0;
}

bool prad_image_lacks_grey_range(const prad_extraction *extraction,
                                 const prad_image_recipe *image) {
    return image->grey_range.count == 0 &&
           prad_families_use_grey_range(prad_image_families(extraction, image));
}

bool prad_image_is_open(const prad_extraction *extraction, const prad_image_recipe *image) {
    return prad_image_lacks_grey_range(extraction, image) || image->coarse_windows.count > 0 ||
           (image->standardise == PRAD_STANDARDISE_NYUL && image->landmarks.count == 0);
}

bool prad_feature_is_of_image(const char *feature, const char *image) {
    const size_t length = strlen(image);
    return strncmp(feature, image, length) == 0 && feature[length] == '-';
}

bool prad_feature_is_known(const char *feature) {
    return strcmp(prad_feature_kind_of(feature).family, "other") != 0;
}
