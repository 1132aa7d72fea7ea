/* Whole files and their paths. */
#ifndef PRAD_BASE_FILE_H
#define PRAD_BASE_FILE_H

#include "base/arena.h"

/* A zero byte follows the data of every prad_bytes that the library makes. */
typedef struct prad_bytes {
    char *data;
    size_t size;
} prad_bytes;

/* Refuses a file of more than `limit` bytes before reading it. */
prad_status prad_file_read(prad_arena *arena, const char *path, size_t limit, prad_bytes *bytes,
                           prad_error *error);

/* Reads up to `size` bytes, to tell a format by. Returns how many: 0 if the file cannot be read. */
size_t prad_file_read_start(const char *path, char *start, size_t size);

/* A file is written under a name with this ending, which only a killed process leaves behind. */
#define PRAD_DRAFT_ENDING ".prostrad.part"

/* The file appears whole or not at all. */
prad_status prad_file_write(const char *path, const void *data, size_t size, prad_error *error);

/* Gives the next part of a file, or an empty one at its end. */
typedef prad_status (*prad_next_piece)(void *source, prad_bytes *piece, prad_error *error);

/* The same for a file that need not be in memory all at once. */
prad_status prad_file_write_pieces(const char *path, prad_next_piece next, void *source,
                                   prad_error *error);

/* Adds to a file, which need not exist. A failure leaves what was there. */
prad_status prad_file_append(const char *path, const void *data, size_t size, prad_error *error);

/* Fails as prad_file_append would, and leaves no new file. */
prad_status prad_file_try_appending(const char *path, prad_error *error);

bool prad_file_exists(const char *path);
bool prad_folder_exists(const char *path);
bool prad_file_is_same(const char *first, const char *second);

/* Makes the folder and its parents, and checks that it can be written to. */
prad_status prad_folder_create(const char *path, prad_error *error);

/* These return NULL when memory runs out. */
const char *prad_path_join(prad_arena *arena, const char *folder, const char *path);
const char *prad_path_folder(prad_arena *arena, const char *path);
/* The path less ".gz" and one more extension, followed by `ending`. */
const char *prad_path_with_ending(prad_arena *arena, const char *path, const char *ending);

const char *prad_path_name(const char *path);
/* Ignores case. */
bool prad_path_ends_with(const char *path, const char *ending);

#endif
