#include "codec/gzip_runs.h"

#include <libdeflate.h>

enum {
    LONGEST_STORED = 65535,
    LONGEST_MATCH = 258,
    SHORTEST_MATCH = 3,
    WORDS_AT_ONCE = 2048,
};

/* Bits on their way into the stream, the first in the lowest place. */
typedef struct bits {
    prad_text *packed;
    uint64_t held;
    int count;
} bits;

static void put(bits *out, uint32_t value, int count) {
    out->held |= (uint64_t)value << out->count;
    out->count += count;
    if (out->count >= 32) {
        const uint8_t bytes[] = {(uint8_t)out->held, (uint8_t)(out->held >> 8),
                                 (uint8_t)(out->held >> 16), (uint8_t)(out->held >> 24)};
        prad_text_add_bytes(out->packed, bytes, sizeof bytes);
        out->held >>= 32;
        out->count -= 32;
    }
}

/* A stored block starts on a byte, and so does whatever follows it. */
static void put_stored_header(bits *out, bool is_last, size_t size) {
    put(out, is_last, 3);
    put(out, 0, -out->count & 7);
    put(out, (uint32_t)size | ~(uint32_t)size << 16, 32);
    for (; out->count > 0; out->count -= 8, out->held >>= 8) {
        prad_text_add_bytes(out->packed, &(uint8_t){(uint8_t)out->held}, 1);
    }
}

/* Huffman codes go in from their highest bit. */
static uint32_t reversed(uint32_t code, int count) {
    uint32_t result = 0;
    for (int bit = 0; bit < count; bit++) {
        result |= (code >> bit & 1) << (count - 1 - bit);
    }
    return result;
}

/* A copy from four bytes back, in the fixed codes. */
static void put_match(bits *out, size_t length) {
    const uint32_t excess = (uint32_t)length - SHORTEST_MATCH;
    if (length == LONGEST_MATCH) {
        put(out, reversed(0xC5, 8), 8);
    } else {
        const int extra = excess < 8 ? 0 : 29 - __builtin_clz(excess);
        const uint32_t symbol = 257 + 4 * (uint32_t)extra + (excess >> extra);
        const int width = symbol < 280 ? 7 : 8;
        put(out, reversed(symbol < 280 ? symbol - 256 : symbol - 280 + 0xC0, width), width);
        put(out, excess & ((1U << extra) - 1), extra);
    }
    put(out, reversed(3, 5), 5);
}

prad_gzip_runs prad_gzip_runs_start(prad_arena *arena, size_t expected) {
    /* Deflate, with no name or time, from an unknown system. */
    static const uint8_t header[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};
    prad_gzip_runs stream = {
        .packed = {.arena = arena, .bytes = prad_arena_unset(arena, expected + 1, 1)}};
    if (stream.packed.bytes != NULL) {
        stream.packed.capacity = expected + 1;
        stream.packed.bytes[0] = '\0';
    }
    prad_text_add_bytes(&stream.packed, header, sizeof header);
    return stream;
}

static void count_in(prad_gzip_runs *stream, const void *data, size_t size) {
    stream->checksum = libdeflate_crc32(stream->checksum, data, size);
    stream->size += (uint32_t)size;
}

void prad_gzip_runs_add(prad_gzip_runs *stream, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += LONGEST_STORED) {
        const size_t length = size - done < LONGEST_STORED ? size - done : LONGEST_STORED;
        put_stored_header(&(bits){.packed = &stream->packed}, false, length);
        prad_text_add_bytes(&stream->packed, (const char *)data + done, length);
        count_in(stream, (const char *)data + done, length);
    }
}

void prad_gzip_runs_repeat(prad_gzip_runs *stream, uint32_t word, size_t count) {
    uint32_t words[WORDS_AT_ONCE];
    for (size_t index = 0; index < count && index < WORDS_AT_ONCE; index++) {
        words[index] = word;
    }
    const size_t stored = count > 4 ? 1 : count;
    prad_gzip_runs_add(stream, words, stored * sizeof word);
    if (stored == count) {
        return;
    }
    for (size_t done = 1; done < count; done += WORDS_AT_ONCE) {
        count_in(stream, words,
                 sizeof word * (count - done < WORDS_AT_ONCE ? count - done : WORDS_AT_ONCE));
    }
    const uint32_t fixed_block = 2;
    bits out = {.packed = &stream->packed};
    put(&out, fixed_block, 3);
    for (size_t left = (count - 1) * sizeof word; left > 0;) {
        const size_t length = left <= LONGEST_MATCH                   ? left
                              : left < LONGEST_MATCH + SHORTEST_MATCH ? left - SHORTEST_MATCH
                                                                      : LONGEST_MATCH;
        put_match(&out, length);
        left -= length;
    }
    /* The block's end, and an empty one to reach a whole byte. */
    put(&out, 0, 7);
    put_stored_header(&out, false, 0);
}

void prad_gzip_runs_finish(prad_gzip_runs *stream) {
    bits out = {.packed = &stream->packed};
    put_stored_header(&out, true, 0);
    put(&out, stream->checksum, 32);
    put(&out, stream->size, 32);
}
