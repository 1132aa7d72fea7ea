/* Vectors of the native width, for the sources in this folder only. */
#ifndef PRAD_KERNELS_VECTOR_H
#define PRAD_KERNELS_VECTOR_H

#include "kernels/dispatch.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The vector extensions have no minimum, maximum, square root or test of all lanes, so those few
 * name an instruction. */
#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES ((size_t)8)
#define INSTRUCTION(name) _mm512_##name##_pd
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES ((size_t)4)
#define INSTRUCTION(name) _mm256_##name##_pd
#elif defined(__SSE2__)
#include <emmintrin.h>
#define LANES ((size_t)2)
#define INSTRUCTION(name) _mm_##name##_pd
#else
#define LANES ((size_t)2)
#endif

#define VECTOR_INLINE static inline __attribute__((always_inline))

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));
/* A comparison gives all ones in each lane where it holds. */
typedef __typeof__((vector){0} < (vector){0}) vector_mask;
typedef uint64_t vector_bits __attribute__((vector_size(sizeof(vector))));
typedef int32_t vector_integers __attribute__((vector_size(LANES * sizeof(int32_t))));

VECTOR_INLINE vector vector_of(double value) {
    return value - (vector){0};
}

VECTOR_INLINE vector vector_load(const double *values) {
    vector loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

/* For a vector that several products use. GCC would load it again for each. */
VECTOR_INLINE vector vector_load_once(const double *values) {
    vector loaded = vector_load(values);
#ifdef __x86_64__
    __asm__("" : "+v"(loaded));
#endif
    return loaded;
}

/* 0, 1, 2 and so on. */
VECTOR_INLINE vector vector_lane_numbers(void) {
    static const double numbers[PRAD_MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vector_load(numbers);
}

VECTOR_INLINE void vector_store(double *values, vector stored) {
    memcpy(values, &stored, sizeof stored);
}

VECTOR_INLINE vector vector_select(vector_mask condition, vector yes, vector no) {
    return (vector)((condition & (vector_mask)yes) | (~condition & (vector_mask)no));
}

VECTOR_INLINE vector vector_one_where(vector_mask condition) {
    return vector_select(condition, vector_of(1), vector_of(0));
}

VECTOR_INLINE vector vector_abs(vector x) {
    return (vector)((vector_bits)x & (UINT64_MAX >> 1));
}

/* Gives `second` where either is NaN. */
VECTOR_INLINE vector vector_min(vector first, vector second) {
#ifdef INSTRUCTION
    return INSTRUCTION(min)(first, second);
#else
    return vector_select(first < second, first, second);
#endif
}

/* Gives `second` where either is NaN. */
VECTOR_INLINE vector vector_max(vector first, vector second) {
#ifdef INSTRUCTION
    return INSTRUCTION(max)(first, second);
#else
    return vector_select(first > second, first, second);
#endif
}

VECTOR_INLINE vector vector_sqrt(vector x) {
#ifdef INSTRUCTION
    return INSTRUCTION(sqrt)(x);
#else
    return (vector){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
#endif
}

/* Bit i is set if the condition holds in lane i. */
VECTOR_INLINE unsigned vector_lanes_set(vector_mask condition) {
#if defined(__AVX512F__)
    return _mm512_movepi64_mask((__m512i)condition);
#elif defined(INSTRUCTION)
    return (unsigned)INSTRUCTION(movemask)((vector)condition);
#else
    return (unsigned)((condition[0] & 1) | (condition[1] & 2));
#endif
}

VECTOR_INLINE bool vector_any(vector_mask condition) {
    return vector_lanes_set(condition) != 0;
}

/* e^x to a relative error under 1e-12, with x held to [-700, 700]. */
VECTOR_INLINE vector vector_exp(vector x) {
    /* Adding 1.5 * 2^52 rounds to an integer and leaves that integer in the low bits. */
    const double rounder = 0x1.8p52;
    const double ln2 = 0.6931471805599453;
    x = vector_min(vector_of(700), vector_max(vector_of(-700), x));
    const vector shifted = x * (1 / ln2) + rounder;
    const vector r = x - (shifted - rounder) * ln2;
    /* Taylor's series to degree 10 on |r| <= ln(2)/2, paired up to shorten the dependent chain. */
    const vector r2 = r * r;
    const vector r4 = r2 * r2;
    const vector low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const vector middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const vector high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800);
    const vector series = low + r4 * (middle + r4 * high);
    return series * (vector)(((vector_bits)shifted + 1023) << 52);
}

/* ln(x) to an error under 1e-12, for finite x of at least 1e-307. */
VECTOR_INLINE vector vector_log(vector x) {
    /* x = 2^exponent * m, with m between the roots of 1/2 and 2. */
    const uint64_t one = 0x3FF0000000000000U;
    const uint64_t root_of_half = 0x3FE6A09E667F3BCDU;
    const vector_bits biased = ((vector_bits)x + (one - root_of_half)) >> 52;
    const vector m = (vector)((vector_bits)x - (biased << 52) + one);
    const vector exponent = (vector)(biased | 0x4330000000000000U) - (0x1p52 + 1023);
    /* ln(m) = 2 atanh(s). */
    const vector s = (m - 1) / (m + 1);
    const vector s2 = s * s;
    const vector s4 = s2 * s2;
    const vector low = (2 + s2 * (2.0 / 3)) + s4 * (2.0 / 5 + s2 * (2.0 / 7));
    const vector high = (2.0 / 9 + s2 * (2.0 / 11)) + s4 * (2.0 / 13 + s2 * (2.0 / 15));
    return exponent * 0.6931471805599453 + s * (low + s4 * s4 * high);
}

#endif
