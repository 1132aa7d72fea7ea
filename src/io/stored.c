#include "io/stored.h"

#include "base/text.h"
#include "codec/gzip.h"

prad_status prad_stored_read(prad_arena *arena, const char *path, size_t limit, prad_bytes *bytes,
                             prad_error *error) {
    PRAD_SCRATCH(as_stored);
    PRAD_TRY(prad_file_read(&as_stored, path, limit, bytes, error));
    if (!prad_gzip_detect(bytes)) {
        prad_arena_adopt(arena, &as_stored);
        return PRAD_OK;
    }
    const prad_status status = prad_gzip_inflate(arena, limit, bytes, error);
    return prad_blame(path, status, error);
}

prad_status prad_stored_write(const char *path, const void *data, size_t size, prad_error *error) {
    if (!prad_path_ends_with(path, ".gz")) {
        return prad_file_write(path, data, size, error);
    }
    PRAD_SCRATCH(scratch);
    prad_bytes packed;
    PRAD_TRY(prad_gzip_deflate(&scratch, data, size, &packed));
    return prad_file_write(path, packed.data, packed.size, error);
}

prad_status prad_stored_write_pieces(const char *path, prad_next_piece next, void *source,
                                     prad_error *error) {
    if (!prad_path_ends_with(path, ".gz")) {
        return prad_file_write_pieces(path, next, source, error);
    }
    PRAD_SCRATCH(scratch);
    prad_text whole = {.arena = &scratch};
    prad_bytes piece;
    do {
        PRAD_TRY(next(source, &piece, error));
        prad_text_add_bytes(&whole, piece.data, piece.size);
    } while (piece.size > 0);
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_stored_write(path, prad_text_get(&whole), whole.length, error);
}
