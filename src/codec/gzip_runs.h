/* Gzip for data that is long runs of one word between stretches of noise, as a masked map of floats
 * is. A compressor would spend most of a command's time on finding the runs and failing to shorten
 * the noise. Here the caller names the runs, and the rest is stored (RFC 1951 and 1952). */
#ifndef PRAD_CODEC_GZIP_RUNS_H
#define PRAD_CODEC_GZIP_RUNS_H

#include "base/text.h"

#include <stdint.h>

/* As with any prad_text, prad_arena_status tells at the end whether memory ran out. */
typedef struct prad_gzip_runs {
    prad_text packed;
    uint32_t checksum;
    uint32_t size;
} prad_gzip_runs;

/* With room for `expected` bytes, which it may outgrow. */
prad_gzip_runs prad_gzip_runs_start(prad_arena *arena, size_t expected);
void prad_gzip_runs_add(prad_gzip_runs *stream, const void *data, size_t size);
/* The word's four bytes as they lie in memory, `count` times. */
void prad_gzip_runs_repeat(prad_gzip_runs *stream, uint32_t word, size_t count);
void prad_gzip_runs_finish(prad_gzip_runs *stream);

#endif
