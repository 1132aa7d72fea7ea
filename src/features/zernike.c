/* Moduli of the Zernike moments of the disc that each window holds, or of its brighter part. */
#include "features/naming.h"

#include "kernels/otsu.h"
#include "kernels/zernike.h"

#include <complex.h>
#include <math.h>
#include <string.h>

typedef struct zernike_settings {
    int order;
} zernike_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(zernike_settings, order, INTEGER), .fallback = "8", .minimum = 0, .maximum = 16,
     .help = "The highest order n of the polynomials"},
    {0},
};

/* R_nm(ρ) exp(imφ), which is (x + iy)^m times a polynomial in ρ². */
static double complex polynomial(int n, int m, double x, double y) {
    const int degree = (n - m) / 2;
    double coefficient = 1;
    for (int factor = 1; factor <= degree; factor++) {
        coefficient = coefficient * (n - degree + factor) / factor;
    }
    double radial = coefficient;
    for (int term = 0; term < degree; term++) {
        coefficient =
            -coefficient * (degree - term) * (n - degree - term) / (term + 1) / (n - term);
        radial = radial * (x * x + y * y) + coefficient;
    }
    double complex value = radial;
    for (int power = 0; power < m; power++) {
        value *= x + y * I;
    }
    return value;
}

static void add_moment(const prad_zernike_basis *basis, int radius, int n, int m, size_t output,
                       prad_zernike_group *group) {
    const size_t slot = group->count++;
    group->outputs[slot] = output;
    group->factors[slot] = (n + 1) / M_PI;
    prad_zernike_weights *weights = group->weights;
    for (int y = 0; y <= radius; y++) {
        for (int x = 0; x < basis->row_lengths[y]; x++, weights++) {
            const double share = (x == 0 ? 0.5 : 1) * (y == 0 ? 0.5 : 1);
            const double complex value = polynomial(n, m, (double)x / radius, (double)y / radius);
            weights->real[slot] = share * creal(value);
            weights->imaginary[slot] = share * cimag(value);
        }
    }
}

/* Moments are numbered by n, then m. */
static prad_status create_basis(prad_arena *arena, int radius, int order, prad_zernike_basis *basis,
                                size_t *count) {
    PRAD_NEW(arena, basis->row_lengths, (size_t)radius + 1);
    size_t pixels = 0;
    for (int y = 0; y <= radius; y++) {
        basis->row_lengths[y] = (int)sqrt(radius * radius - y * y) + 1;
        pixels += (size_t)basis->row_lengths[y];
    }
    PRAD_NEW(arena, basis->groups, ((size_t)order + 1) * ((size_t)order + 1));
    prad_zernike_group *open[2] = {NULL, NULL};
    *count = 0;
    for (int n = 0; n <= order; n++) {
        prad_zernike_group **group = &open[n % 2];
        for (int m = n % 2; m <= n; m += 2) {
            if (*group == NULL || (*group)->count == PRAD_ZERNIKE_GROUP) {
                *group = &basis->groups[basis->group_count++];
                (*group)->is_odd = n % 2 == 1;
                PRAD_NEW(arena, (*group)->weights, pixels);
            }
            add_moment(basis, radius, n, m, (*count)++, *group);
        }
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    for (size_t window = 0; window < layout->scale->windows.count; window++) {
        const int side = layout->scale->windows.items[window];
        prad_zernike_basis *basis = NULL;
        PRAD_NEW(layout->arena, basis, 1);
        prad_part_outline outline = {.plan = basis};
        PRAD_TRY(create_basis(layout->arena, side / 2, ((const zernike_settings *)settings)->order,
                              basis, &outline.output_count));
        size_t part = 0;
        PRAD_TRY(prad_layout_part(layout, &outline, &part));
        for (size_t output = 0; output < outline.output_count; output++) {
            PRAD_TRY(PRAD_WINDOW_FEATURE(layout, part, output, side, "zernike(%zu)", output));
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const prad_rectangle area = job->cover;
    prad_plane positive;
    PRAD_TRY(prad_plane_create(job->scratch, &area, &positive));
    for (int y = area.y; y < area.y + area.height; y++) {
        const double *from = prad_plane_at(job->image, area.x, y);
        double *to = prad_plane_at(&positive, area.x, y);
        for (int x = 0; x < area.width; x++) {
            to[x] = from[x] > 0 ? from[x] : 0;
        }
    }
    prad_zernike_kernels_for(job->isa)->moduli(&positive, &job->requests->windows, job->plan,
                                               job->requests->values);
    return PRAD_OK;
}

const prad_family prad_zernike_family = {
    .component = {.name = "zernike",
                  .help = "The moduli of the Zernike moments of the disc in each window",
                  .settings = setting_table,
                  .size = sizeof(zernike_settings)},
    .kind = {.family = "Zernike"},
    .stems = {"#-zernike"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};

typedef struct binary_settings {
    prad_integers sides;
    prad_integers orders;
} binary_settings;

static const prad_setting binary_setting_table[] = {
    {PRAD_FIELD(binary_settings, sides, INTEGERS), .fallback = "9, 15, 15, 17, 19, 21, 25",
     .minimum = 3, .maximum = PRAD_WINDOW_LIMIT, .fewest = 1,
     .help = "Odd sides of the windows, in pixels"},
    {PRAD_FIELD(binary_settings, orders, INTEGERS), .fallback = "8, 5, 6, 6, 6, 8, 12",
     .minimum = 0, .maximum = 32, .fewest = 1, .help = "For each side, the n of the moment (n, n)"},
    {0},
};

static prad_status check_binary(const void *settings, prad_error *error) {
    const binary_settings *chosen = settings;
    bool is_valid = chosen->sides.count == chosen->orders.count;
    for (size_t index = 0; index < chosen->sides.count; index++) {
        is_valid &= chosen->sides.items[index] % 2 == 1;
    }
    return is_valid ? PRAD_OK
                    : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                "the sides do not suit. Give odd sides, and one order for each");
}

/* The weights of a window's pixels, row by row and padded to whole vectors. */
typedef struct binary_plan {
    int side;
    double factor;
    double *real;
    double *imaginary;
} binary_plan;

static prad_status create_binary_plan(prad_arena *arena, int side, int order, binary_plan *plan) {
    const size_t length = prad_padded_to_lanes((size_t)side * (size_t)side);
    PRAD_NEW(arena, plan->real, length);
    PRAD_NEW(arena, plan->imaginary, length);
    int inside = 0;
    for (int pixel = 0; pixel < side * side; pixel++) {
        const int x = 2 * (pixel % side - side / 2);
        const int y = 2 * (pixel / side - side / 2);
        if (x * x + y * y <= side * side) {
            const double complex value =
                polynomial(order, order, (double)x / side, (double)y / side);
            plan->real[pixel] = creal(value);
            plan->imaginary[pixel] = cimag(value);
            inside++;
        }
    }
    plan->side = side;
    plan->factor = (order + 1.0) / inside;
    return PRAD_OK;
}

static prad_status lay_out_binary(prad_layout *layout, const void *settings) {
    const binary_settings *chosen = settings;
    for (size_t index = 0; index < chosen->sides.count; index++) {
        const int side = chosen->sides.items[index];
        const int order = chosen->orders.items[index];
        binary_plan *plan = NULL;
        PRAD_NEW(layout->arena, plan, 1);
        PRAD_TRY(create_binary_plan(layout->arena, side, order, plan));
        PRAD_TRY(prad_layout_map(
            layout, plan, side / 2,
            prad_arena_format(layout->arena, "binary-zernike(%d,%d)", side, order)));
    }
    return PRAD_OK;
}

static double binary_modulus(const prad_slice_job *job, int x, int y, double *window) {
    const binary_plan *plan = job->plan;
    const prad_otsu_kernels *kernels = prad_otsu_kernels_for(job->isa);
    const int half = plan->side / 2;
    const size_t side = (size_t)plan->side;
    for (size_t row = 0; row < side; row++) {
        memcpy(window + row * side, prad_plane_at(job->image, x - half, y - half + (int)row),
               side * sizeof *window);
    }
    const double threshold = kernels->threshold(window, side * side);
    const size_t length = prad_padded_to_lanes(side * side);
    const double real = kernels->weigh_above(window, plan->real, length, threshold);
    const double imaginary = kernels->weigh_above(window, plan->imaginary, length, threshold);
    /* The product keeps an overflow visible. */
    return plan->factor * sqrt(real * real + imaginary * imaginary) + 0 * threshold;
}

static prad_status compute_binary(const prad_slice_job *job) {
    const size_t side = (size_t)((const binary_plan *)job->plan)->side;
    const prad_windows *windows = &job->requests->windows;
    double *next = job->requests->values[0];
    double *window = NULL;
    PRAD_NEW(job->scratch, window, side * side + PRAD_MOST_LANES);
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        for (int x = run->x; x < run->x + run->length; x++) {
            *next++ = binary_modulus(job, x, run->y, window);
        }
    }
    return PRAD_OK;
}

const prad_family prad_binary_zernike_family = {
    .component = {.name = "binary_zernike",
                  .help = "Maps of a Zernike moment of each window, cut at its Otsu threshold",
                  .settings = binary_setting_table,
                  .size = sizeof(binary_settings),
                  .check = check_binary},
    .kind = {.family = "Zernike"},
    .stems = {"binary-zernike"},
    .lay_out = lay_out_binary,
    .compute_slice = compute_binary,
};
