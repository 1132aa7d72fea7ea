#include "kernels/neighbours.h"

#include "kernels/vector.h"

#include <math.h>

typedef float singles __attribute__((vector_size(sizeof(vector))));
typedef int32_t singles_mask __attribute__((vector_size(sizeof(vector))));

#define SINGLE_LANES (2 * LANES)

#if defined(__AVX512F__)
#define SINGLE_INSTRUCTION(name) _mm512_##name##_ps
#elif defined(__AVX2__)
#define SINGLE_INSTRUCTION(name) _mm256_##name##_ps
#elif defined(__SSE2__)
#define SINGLE_INSTRUCTION(name) _mm_##name##_ps
#endif

VECTOR_INLINE singles singles_of(float value) {
    return value - (singles){0};
}

VECTOR_INLINE singles singles_load(const float *values) {
    singles loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

VECTOR_INLINE void singles_store(float *values, singles stored) {
    memcpy(values, &stored, sizeof stored);
}

/* `value` where the condition holds, and otherwise 0. */
VECTOR_INLINE singles singles_if(singles_mask condition, singles value) {
    return (singles)(condition & (singles_mask)value);
}

VECTOR_INLINE singles singles_max(singles first, singles second) {
#ifdef SINGLE_INSTRUCTION
    return SINGLE_INSTRUCTION(max)(first, second);
#else
    return singles_if(first > second, first) + singles_if(first <= second, second);
#endif
}

VECTOR_INLINE singles singles_min(singles first, singles second) {
#ifdef SINGLE_INSTRUCTION
    return SINGLE_INSTRUCTION(min)(first, second);
#else
    return -singles_max(-first, -second);
#endif
}

VECTOR_INLINE unsigned singles_lanes_set(singles_mask condition) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)condition);
#elif defined(SINGLE_INSTRUCTION)
    return (unsigned)SINGLE_INSTRUCTION(movemask)((singles)condition);
#else
    return (unsigned)((condition[0] & 1) | (condition[1] & 2) | (condition[2] & 4) |
                      (condition[3] & 8));
#endif
}

/* To a relative error under 5e-6: a guess from the exponent's bits, and two of Newton's steps. */
VECTOR_INLINE singles inverse_root(singles x) {
    const singles half = 0.5F * x;
    singles root = (singles)(0x5F375A86 - ((singles_mask)x >> 1));
    root *= 1.5F - half * root * root;
    return root * (1.5F - half * root * root);
}

/* The rest's columns, as lines over the rows. */
typedef struct rest_terms {
    size_t count;
    float *mean;
    float *squares;
    float *products; /* With the row that is being tested. */
    float *centred;  /* A line for each column. */
} rest_terms;

VECTOR_INLINE rest_terms centre_rest(const prad_neighbour_table *table,
                                     const prad_neighbour_lanes *lanes) {
    const size_t stride = table->stride;
    const rest_terms rest = {lanes->rest_count, lanes->spare, lanes->spare + stride,
                             lanes->spare + 2 * stride, lanes->spare + 3 * stride};
    const float share = 1 / (float)rest.count;
    for (size_t row = 0; row < stride; row += SINGLE_LANES) {
        singles mean = {0};
        for (size_t index = 0; index < rest.count; index++) {
            mean += singles_load(table->values + lanes->rest[index] * stride + row);
        }
        mean *= share;
        /* A row of equal values gets a length so small that no vote is trusted. */
        singles squares = singles_of(1e-16F);
        for (size_t index = 0; index < rest.count; index++) {
            const singles centred =
                singles_load(table->values + lanes->rest[index] * stride + row) - mean;
            singles_store(rest.centred + index * stride + row, centred);
            squares += centred * centred;
        }
        singles_store(rest.mean + row, mean);
        singles_store(rest.squares + row, squares);
    }
    return rest;
}

/* Returns how far rounding can move the difference of two correlations. Values are off by parts in
 * ten million, which turns a row the more, the shorter it is. */
VECTOR_INLINE singles measure_rows(size_t rows, const rest_terms *rest, prad_neighbour_terms *terms,
                                   size_t lane) {
    const float between_weight = sqrtf(2 * (float)rest->count / (2 + (float)rest->count));
    singles largest = {0};
    for (size_t row = 0; row < rows; row++) {
        const singles difference = singles_load(terms[row].difference + lane);
        const singles between =
            between_weight * (singles_load(terms[row].mean + lane) - rest->mean[row]);
        const singles inverse =
            inverse_root(difference * difference + between * between + rest->squares[row]);
        singles_store(terms[row].between + lane, between);
        singles_store(terms[row].inverse_length + lane, inverse);
        largest = singles_max(largest, inverse);
    }
    return 2e-5F + 8e-6F * largest;
}

VECTOR_INLINE void multiply_rest(const rest_terms *rest, size_t stride, size_t tested) {
    for (size_t row = 0; row < stride; row += SINGLE_LANES) {
        singles sum = {0};
        for (size_t index = 0; index < rest->count; index++) {
            const float *line = rest->centred + index * stride;
            sum += line[tested] * singles_load(line + row);
        }
        singles_store(rest->products + row, sum);
    }
}

/* The k highest correlations with the rows of one class, each times the tested row's length. */
VECTOR_INLINE void find_nearest(const prad_neighbour_table *table,
                                const prad_neighbour_terms *terms, const float *products,
                                const prad_neighbour_query *query, bool positive, size_t lane,
                                size_t k, singles *nearest) {
    const singles difference = singles_load(terms[query->row].difference + lane);
    const singles between = singles_load(terms[query->row].between + lane);
    const size_t *first = table->first + positive * table->folds;
    const size_t ends[] = {first[0], first[query->fold], first[query->fold + 1],
                           first[table->folds]};
    for (size_t place = 0; place < k; place++) {
        nearest[place] = singles_of(-1e20F);
    }
    for (size_t side = 0; side < 4; side += 2) {
        for (size_t row = ends[side]; row < ends[side + 1]; row++) {
            singles value = (difference * singles_load(terms[row].difference + lane) +
                             between * singles_load(terms[row].between + lane) + products[row]) *
                            singles_load(terms[row].inverse_length + lane);
            for (size_t place = 0; place < k; place++) {
                const singles higher = singles_max(nearest[place], value);
                value = singles_min(nearest[place], value);
                nearest[place] = higher;
            }
        }
    }
}

/* The positive neighbours among the k nearest, with doubts settled in the row's favour. */
VECTOR_INLINE singles count_votes(const prad_neighbour_table *table,
                                  const prad_neighbour_terms *terms, const float *products,
                                  const prad_neighbour_query *query, size_t lane, size_t k,
                                  singles doubt) {
    singles negatives[PRAD_MOST_NEIGHBOURS];
    singles positives[PRAD_MOST_NEIGHBOURS];
    find_nearest(table, terms, products, query, false, lane, k, negatives);
    find_nearest(table, terms, products, query, true, lane, k, positives);
    const singles inverse = singles_load(terms[query->row].inverse_length + lane);
    const singles needed = query->positive ? -doubt : doubt;
    singles votes = {0};
    for (size_t place = 0; place < k; place++) {
        votes += singles_if((positives[place] - negatives[k - 1 - place]) * inverse > needed,
                            singles_of(1));
    }
    return votes;
}

/* The pairs with earlier queries that are in the wrong order, with half for a tie. */
VECTOR_INLINE singles count_wrong_pairs(const prad_neighbour_table *table, size_t index,
                                        const float *votes) {
    const prad_neighbour_query *query = &table->queries[index];
    const singles own = singles_load(votes + index * PRAD_PAIR_LANES);
    singles wrong = {0};
    for (size_t peer = query->first_peer; peer < index; peer++) {
        if (table->queries[peer].positive != query->positive) {
            const singles other = singles_load(votes + peer * PRAD_PAIR_LANES);
            const singles lead = query->positive ? own - other : other - own;
            wrong +=
                singles_if(lead < 0, singles_of(0.5F)) + singles_if(lead <= 0, singles_of(0.5F));
        }
    }
    return wrong;
}

VECTOR_INLINE unsigned screen_part(const prad_neighbour_table *table,
                                   const prad_neighbour_lanes *lanes, const rest_terms *rest,
                                   size_t lane, float allowed, bool has_one_neighbour) {
    unsigned live = lanes->live >> lane & ((1U << SINGLE_LANES) - 1);
    if (live == 0) {
        return 0;
    }
    const singles doubt = measure_rows(table->rows, rest, lanes->terms, lane);
    singles lost = {0};
    for (size_t index = 0; index < table->query_count && live != 0; index++) {
        const prad_neighbour_query *query = &table->queries[index];
        multiply_rest(rest, table->stride, query->row);
        const singles votes = count_votes(table, lanes->terms, rest->products, query, lane,
                                          has_one_neighbour ? 1 : query->k, doubt);
        singles_store(lanes->votes + index * PRAD_PAIR_LANES + lane, votes);
        lost += query->weight * (!has_one_neighbour
                                     ? count_wrong_pairs(table, index, lanes->votes + lane)
                                 : query->positive ? 1 - votes
                                                   : votes);
        live &= singles_lanes_set(lost <= allowed);
    }
    return live << lane;
}

static unsigned screen(const prad_neighbour_table *table, const prad_neighbour_lanes *lanes,
                       float allowed) {
    const rest_terms rest = centre_rest(table, lanes);
    unsigned live = 0;
    for (size_t lane = 0; lane < PRAD_PAIR_LANES; lane += SINGLE_LANES) {
        live |= table->has_one_neighbour ? screen_part(table, lanes, &rest, lane, allowed, true)
                                         : screen_part(table, lanes, &rest, lane, allowed, false);
    }
    return live;
}

PRAD_DEFINE_KERNELS(neighbours) = {.screen = screen};
