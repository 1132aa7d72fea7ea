/* What a feature family implements.
 *
 * A family lays itself out as parts and features. A part is work that its features share, such as
 * one filter: it runs only if one of them is wanted, and it is what a thread takes. A feature names
 * one output of a part.
 *
 * A local family gives its outputs at each window that it is asked for, one slice at a time. Which
 * windows those are, and whether the values become a summary or a map, is up to the driver. A
 * family of the whole region sees the patch and the region in 3D, and gives one value per output,
 * or one map on a grid of its own.
 *
 * A feature of a map is its median over the region, unless a recipe lists the family under
 * `summary`, which makes a feature of each map and statistic. The family need not know.
 */
#ifndef PRAD_FEATURES_FAMILY_H
#define PRAD_FEATURES_FAMILY_H

#include "features/bank.h"
#include "image/slice.h"
#include "num/statistics.h"

/* Where in a region a local feature is taken. */
typedef struct prad_support {
    /* Of the windows that fit in the image, those with the most voxels of the region. A side of 1
     * gives every voxel; a family that wants windows there, mirrored at the image's border, has
     * half their side as its margin and calls prad_windows_widen. */
    int side;
    /* With a side of 1: only voxels with all eight neighbours in the region, if any have. */
    bool is_eroded;
} prad_support;

typedef struct prad_window_request {
    prad_windows windows;
    double **values; /* By output, with room for a vector more; NULL where it is not wanted. */
} prad_window_request;

typedef struct prad_slice_job {
    prad_arena *scratch;
    prad_isa isa;
    const void *plan;        /* The part's. */
    const prad_plane *image; /* Reaches the part's margin beyond `cover`; see prad_plane_cut. */
    const int *image_size;
    const prad_scene *scene;    /* With its missing voxels filled. */
    const prad_patch *original; /* As it came. */
    int slice;
    prad_span grey; /* With `uses_gland`: see prad_scene_grey. */
    /* With `is_confined`: `image`, but NaN outside the image, at missing voxels and, if there is a
     * gland, outside both it and the region. */
    const prad_plane *confined;
    prad_rectangle cover; /* Holds all the windows, and lies inside the image. */
    size_t request_count;
    const prad_window_request *requests; /* One per support, each with some window. */
    prad_error *error;
} prad_slice_job;

typedef struct prad_region_job {
    prad_arena *scratch;
    prad_isa isa;
    const void *plan;
    const prad_patch *patch;
    const prad_region *region; /* Not empty, and all its voxels are finite. */
    const prad_region *gland;  /* With `uses_gland`: its finite voxels; empty if there is none. */
    prad_span grey;            /* With `uses_gland`: see prad_scene_grey. */
    const bool *wanted;        /* By output, as are the next two. */
    double *values;
    const char **reasons; /* For a value that is left undefined. */
    /* With `makes_maps`, in place of the last two. */
    const bool *wanted_in_gland; /* By output: whether the map is read in the gland too. */
    const struct prad_map_taker *taker;
    const prad_region *outline; /* The region as drawn, with its missing voxels. */
    const prad_region *gland_outline;
    /* For a part with an `inner` bank: the scene as it was given, and the threads that are left. */
    const prad_scene *scene;
    const prad_runtime *runtime;
    prad_error *error;
} prad_region_job;

/* The reason to give for a feature of the gland when there is none. */
extern const char prad_no_gland[];

/* Whether the job wants one of the outputs from `first` to `last`. */
bool prad_job_wants(const prad_region_job *job, int first, int last);

/* Gives the reason to those of the outputs from `first` to `last` that are not finite. */
void prad_job_explain(const prad_region_job *job, int first, int last, const char *reason);

/* Gives the reason to all of the job's `count` outputs. */
void prad_job_leave_undefined(const prad_region_job *job, size_t count, const char *reason);

/* Hands over one wanted output of a part that `makes_maps`: its values as the patch, with the
 * region and gland on that patch's grid, which may be any. Its memory can be reused afterwards. */
prad_status prad_deliver_map(const prad_region_job *job, size_t output, const prad_scene *map);

/* The same for plain lists, which are left as they are. `gland` is NULL if there is no gland, and
 * an empty list counts as one value of 0. */
prad_status prad_deliver_values(const prad_region_job *job, size_t output,
                                const prad_numbers *region, const prad_numbers *gland);

/* The bank under construction. */
typedef struct prad_layout {
    prad_arena *arena; /* Lives as long as the bank. */
    const prad_texture_scale *scale;
    prad_error *error;
    const struct prad_family *family;
    struct prad_bank *bank;
    const struct prad_summary *summary; /* Of the maps that are being added, or NULL. */
} prad_layout;

typedef struct prad_family {
    prad_component component;
    prad_feature_kind kind;
    /* How its names begin, up to any bracket, with # for a window's side. */
    const char *stems[4];
    /* Optional, beside them: the family for people of a name, or NULL if it is not one of these. */
    const char *(*title_of)(const char *name);
    const struct prad_catalogued *catalogues[2]; /* Or its names in full; see catalogue.h. */
    bool uses_grey_range;                        /* That of the layout's scale. */
    prad_status (*lay_out)(prad_layout *layout, const void *settings);
    /* One of these two. */
    prad_status (*compute_slice)(const prad_slice_job *job);
    prad_status (*compute_region)(const prad_region_job *job);
    /* For parts with an `inner` bank: as prad_bank_maps, but a column's `feature` is an output. */
    prad_status (*compute_maps)(const prad_region_job *job, const prad_region *voxels,
                                const prad_map_column *columns, size_t count);
} prad_family;

typedef struct prad_part_outline {
    const void *plan; /* Whatever the part needs; it must live in the layout's arena. */
    size_t output_count;
    int margin[3]; /* The voxels that it reads beyond its windows, or beyond the region. */
    /* Optional, for a family of the whole region: sets a margin that depends on the grid. */
    void (*reach)(const void *plan, const prad_grid *grid, int margin[3]);
    /* Optional: a bank that the part computes on images of its own making. Output i is that bank's
     * feature i modulo their number. Such a part says what it reads for the voxels of a box. */
    const prad_bank *inner;
    prad_box (*inner_reach)(const void *plan, const prad_grid *grid, const prad_box *box);
    const bool *has_map; /* Optional, by output, where it differs from the inner bank. */
    bool uses_gland;
    bool uses_stored; /* See prad_scene. */
    bool is_confined; /* For a local family: see the job's `confined`. */
    bool makes_maps;  /* For a family of the whole region: see prad_deliver_map. */
    bool is_image;    /* Those maps hold their value, or NaN, at every voxel of their patches. */
} prad_part_outline;

/* Parts are numbered in the order of adding. `number` may be NULL. */
prad_status prad_layout_part(prad_layout *layout, const prad_part_outline *outline, size_t *number);

/* Features appear in the order of adding. A family of the whole region gives a support of zeros.
 * `name` may be the NULL of a failed allocation. */
prad_status prad_layout_feature(prad_layout *layout, size_t part, size_t output,
                                prad_support support, const char *name);

/* Adds a feature of the windows of one side, with a formatted name. */
#define PRAD_WINDOW_FEATURE(layout, part, output, window_side, format, ...)                        \
    prad_layout_feature(                                                                           \
        (layout), (part), (output), (prad_support){.side = (window_side)},                         \
        prad_arena_format((layout)->arena, "%d-" format, (window_side), __VA_ARGS__))

/* Refuses a side that is even. The settings' limits see to the rest. */
prad_status prad_check_odd_side(int side, prad_error *error);

/* Windows of `side` around the same centres. */
static inline prad_windows prad_windows_widen(const prad_windows *windows, int side) {
    const int more = (side - windows->side) / 2;
    prad_windows wider = *windows;
    wider.side = side;
    wider.cover = prad_rectangle_widen(&windows->cover, more, more);
    return wider;
}

/* Fills a plane as a job's `confined`, from slice `z` of a patch of the scene, which may be any. */
void prad_scene_confine(const prad_scene *scene, const prad_patch *patch, int z,
                        const prad_plane *plane);

/* Gives `output` the pixels of `plane` at the centres of each request that wants it. */
void prad_slice_job_sample(const prad_slice_job *job, size_t output, const prad_plane *plane);

/* Whether any request of the job wants one of `count` outputs from `first`. */
bool prad_slice_job_wants(const prad_slice_job *job, size_t first, size_t count);

#endif
