/* Files that may be gzipped. */
#ifndef PRAD_IO_STORED_H
#define PRAD_IO_STORED_H

#include "base/file.h"

/* Reads a file and, if its content is gzip, inflates it to at most `limit` bytes. */
prad_status prad_stored_read(prad_arena *arena, const char *path, size_t limit, prad_bytes *bytes,
                             prad_error *error);

/* Writes a file whole, gzipped if its name ends in ".gz". */
prad_status prad_stored_write(const char *path, const void *data, size_t size, prad_error *error);
prad_status prad_stored_write_pieces(const char *path, prad_next_piece next, void *source,
                                     prad_error *error);

#endif
