#include "image/itk_spline.h"

#include <math.h>
#include <stdlib.h>

/* The terms after which the pole's powers are below ITK's tolerance of 1e-10. */
enum {
    HORIZON = 18
};

static double causal_start(const double *line, size_t stride, size_t length, double pole) {
    double power = pole;
    double sum = line[0];
    if (length > HORIZON) {
        for (size_t index = 1; index < HORIZON; index++) {
            sum += power * line[index * stride];
            power *= pole;
        }
        return sum;
    }
    const double inverse = 1 / pole;
    double mirrored = pow(pole, (double)(length - 1));
    sum += mirrored * line[(length - 1) * stride];
    mirrored *= mirrored * inverse;
    for (size_t index = 1; index + 1 < length; index++) {
        sum += (power + mirrored) * line[index * stride];
        power *= pole;
        mirrored *= inverse;
    }
    return sum / (1 - power * power);
}

/* `stride` lines that lie side by side. */
static void fit_lines(double *block, size_t stride, size_t length) {
    const double pole = sqrt(3) - 2;
    const double gain = (1 - pole) * (1 - 1 / pole);
    const size_t count = stride * length;
    for (size_t place = 0; place < count; place++) {
        block[place] *= gain;
    }
    for (size_t place = 0; place < stride; place++) {
        block[place] = causal_start(block + place, stride, length, pole);
    }
    for (size_t place = stride; place < count; place++) {
        block[place] += pole * block[place - stride];
    }
    for (size_t place = count - stride; place < count; place++) {
        block[place] = pole / (pole * pole - 1) * (pole * block[place - stride] + block[place]);
    }
    for (size_t place = count - stride; place-- > 0;) {
        block[place] = pole * (block[place + stride] - block[place]);
    }
}

void prad_itk_spline_fit(prad_patch *image) {
    const size_t total = prad_box_count(&image->box);
    size_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t length = (size_t)image->box.size[axis];
        for (size_t first = 0; length > 1 && first < total; first += stride * length) {
            fit_lines(image->values + first, stride, length);
        }
        stride *= length;
    }
}

typedef struct taps {
    int voxels[4];
    double weights[4];
} taps;

static taps taps_at(double at, int size) {
    const int below = (int)floorf((float)at);
    const double share = at - below;
    const double last = 1.0 / 6 * share * share * share;
    const double first = 1.0 / 6 + 0.5 * share * (share - 1) - last;
    const double third = share + first - 2 * last;
    taps found = {.weights = {first, 1 - first - third - last, third, last}};
    for (int tap = 0; tap < 4 && size > 1; tap++) {
        const int folded = abs(below - 1 + tap) % (2 * size - 2);
        found.voxels[tap] = folded < size ? folded : 2 * size - 2 - folded;
    }
    return found;
}

double prad_itk_spline_value(const prad_patch *coefficients, int dimensions, const double at[3]) {
    const prad_box *box = &coefficients->box;
    const taps along = taps_at(at[0], box->size[0]);
    const taps down = taps_at(at[1], box->size[1]);
    const taps through = dimensions == 3 ? taps_at(at[2], box->size[2]) : (taps){.weights = {1}};
    double sum = 0;
    for (int z = 0; z < 4; z++) {
        for (int y = 0; y < 4; y++) {
            const double *row =
                coefficients->values + prad_box_offset(box, 0, down.voxels[y], through.voxels[z]);
            for (int x = 0; x < 4; x++) {
                sum +=
                    along.weights[x] * down.weights[y] * through.weights[z] * row[along.voxels[x]];
            }
        }
    }
    return sum;
}
