#include "codec/gzip.h"

#include "base/bulk.h"

#include <libdeflate.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum {
    /* Deflate spends at least two bits on a match of 258 bytes. */
    GREATEST_RATIO = 1032,
    /* Pages that are never written cost nothing, whereas each retry inflates a member again. */
    GROWTH = 16,
    /* On maps of floats, higher levels take longer and save little. */
    LEVEL = 1
};

/* The members that have been inflated so far. */
typedef struct inflated {
    prad_arena *arena;
    prad_bytes bytes;
    size_t capacity;
} inflated;

bool prad_gzip_detect(const prad_bytes *bytes) {
    return bytes->size >= 2 && memcmp(bytes->data, "\x1f\x8b", 2) == 0;
}

/* The size of the last member modulo 2^32, or 0 if the file cannot hold what its end claims. */
static size_t claimed_size(const prad_bytes *packed) {
    size_t size = 0;
    for (size_t back = 1; back <= 4 && back <= packed->size; back++) {
        size = size << 8 | (uint8_t)packed->data[packed->size - back];
    }
    return size / GREATEST_RATIO <= packed->size ? size : 0;
}

static prad_status refuse_damage(const char *kind, prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the %s data is cut short or damaged. Copy or export the file again", kind);
}

static prad_status refuse_excess(const char *kind, size_t limit, prad_error *error) {
    return PRAD_FAIL(
        error, PRAD_ERROR_INPUT,
        "the %s data inflates past this file's limit of %zu MiB. Check that it is the right file",
        kind, limit >> 20);
}

static prad_status reserve(inflated *output, size_t capacity) {
    prad_arena fresh = {0};
    char *data = NULL;
    PRAD_ASSIGN_OR_RETURN(data, prad_bulk_bytes(&fresh, capacity + 1));
    if (output->bytes.size > 0) {
        memcpy(data, output->bytes.data, output->bytes.size);
    }
    prad_arena_free(output->arena);
    *output->arena = fresh;
    output->bytes.data = data;
    output->capacity = capacity;
    return PRAD_OK;
}

/* Some archivers pad a file with zeros. */
static void skip_member(prad_bytes *rest, size_t size) {
    while (size < rest->size && rest->data[size] == 0) {
        size++;
    }
    rest->data += size;
    rest->size -= size;
}

static prad_status inflate_members(struct libdeflate_decompressor *inflater, prad_bytes rest,
                                   size_t limit, inflated *output, prad_error *error) {
    while (rest.size > 0) {
        size_t read = 0;
        size_t written = 0;
        const enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, rest.data, rest.size, output->bytes.data + output->bytes.size,
            output->capacity - output->bytes.size, &read, &written);
        if (result == LIBDEFLATE_SUCCESS) {
            output->bytes.size += written;
            skip_member(&rest, read);
        } else if (result != LIBDEFLATE_INSUFFICIENT_SPACE) {
            return refuse_damage("gzip", error);
        } else if (output->capacity == limit) {
            return refuse_excess("gzip", limit, error);
        } else {
            const size_t base = output->capacity > rest.size ? output->capacity : rest.size;
            PRAD_TRY(reserve(output, base < limit / GROWTH ? base * GROWTH : limit));
        }
    }
    return PRAD_OK;
}

prad_status prad_gzip_inflate(prad_arena *arena, size_t limit, prad_bytes *bytes,
                              prad_error *error) {
    if (!prad_gzip_detect(bytes)) {
        return PRAD_OK;
    }
    const size_t claimed = claimed_size(bytes);
    if (claimed > limit) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "the gzip data is cut short, or inflates past this file's limit of %zu MiB. "
            "Check that it is the right file and was copied whole",
            limit >> 20);
    }
    PRAD_SCRATCH(scratch);
    inflated output = {.arena = &scratch};
    PRAD_TRY(reserve(&output, claimed));
    struct libdeflate_decompressor *inflater = NULL;
    PRAD_ASSIGN_OR_RETURN(inflater, libdeflate_alloc_decompressor());
    const prad_status status = inflate_members(inflater, *bytes, limit, &output, error);
    libdeflate_free_decompressor(inflater);
    PRAD_TRY(status);
    output.bytes.data[output.bytes.size] = '\0';
    *bytes = output.bytes;
    prad_arena_adopt(arena, &scratch);
    return PRAD_OK;
}

/* The stream does not tell its size, so it gets all the room that it could fill. */
prad_status prad_zlib_inflate(prad_arena *arena, size_t limit, prad_bytes *bytes,
                              prad_error *error) {
    const size_t capacity =
        bytes->size < limit / GREATEST_RATIO ? bytes->size * GREATEST_RATIO : limit;
    prad_bytes output = {0};
    PRAD_NEW_UNSET(arena, output.data, capacity + 1);
    struct libdeflate_decompressor *inflater = NULL;
    PRAD_ASSIGN_OR_RETURN(inflater, libdeflate_alloc_decompressor());
    const enum libdeflate_result result = libdeflate_zlib_decompress(
        inflater, bytes->data, bytes->size, output.data, capacity, &output.size);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
        return refuse_excess("compressed", limit, error);
    }
    if (result != LIBDEFLATE_SUCCESS) {
        return refuse_damage("compressed", error);
    }
    output.data[output.size] = '\0';
    *bytes = output;
    return PRAD_OK;
}

prad_status prad_raw_inflate(const prad_bytes *packed, unsigned checksum,
                             const prad_bytes *output) {
    struct libdeflate_decompressor *inflater = NULL;
    PRAD_ASSIGN_OR_RETURN(inflater, libdeflate_alloc_decompressor());
    const enum libdeflate_result result = libdeflate_deflate_decompress(
        inflater, packed->data, packed->size, output->data, output->size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS &&
                   libdeflate_crc32(0, output->data, output->size) == checksum
               ? PRAD_OK
               : PRAD_ERROR_INPUT;
}

/* libdeflate cannot stop part of the way, so this is zlib's. */
prad_status prad_gzip_inflate_start(prad_arena *arena, unsigned size, prad_bytes *bytes,
                                    prad_error *error) {
    if (!prad_gzip_detect(bytes)) {
        return PRAD_OK;
    }
    char *start = NULL;
    PRAD_NEW(arena, start, (size_t)size + 1);
    z_stream stream = {.next_in = (Bytef *)bytes->data,
                       .avail_in = bytes->size < UINT_MAX ? (unsigned)bytes->size : UINT_MAX,
                       .next_out = (Bytef *)start,
                       .avail_out = size};
    const int gzip_wrapper = 16;
    int result = inflateInit2(&stream, MAX_WBITS + gzip_wrapper);
    while (result == Z_OK && stream.avail_out > 0) {
        result = inflate(&stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in != 0) {
            result = inflateReset(&stream);
        }
    }
    inflateEnd(&stream);
    *bytes = (prad_bytes){start, size - stream.avail_out};
    return result == Z_OK || result == Z_STREAM_END ? PRAD_OK
           : result == Z_MEM_ERROR                  ? PRAD_ERROR_MEMORY
                                                    : refuse_damage("gzip", error);
}

prad_status prad_gzip_deflate(prad_arena *arena, const void *data, size_t size,
                              prad_bytes *packed) {
    const size_t capacity = libdeflate_gzip_compress_bound(NULL, size);
    PRAD_NEW_UNSET(arena, packed->data, capacity + 1);
    struct libdeflate_compressor *deflater = NULL;
    PRAD_ASSIGN_OR_RETURN(deflater, libdeflate_alloc_compressor(LEVEL));
    packed->size = libdeflate_gzip_compress(deflater, data, size, packed->data, capacity);
    libdeflate_free_compressor(deflater);
    packed->data[packed->size] = '\0';
    return PRAD_OK;
}
