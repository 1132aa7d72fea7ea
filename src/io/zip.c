#include "io/zip.h"

#include "codec/gzip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zip.h>

enum {
    SIGNATURE_SIZE = 4,
    OPENSSL_ROOM = 4 << 20
};

bool prad_zip_detect(const prad_bytes *bytes) {
    /* A member's header, or the end record of an archive that has none. */
    return bytes->size >= SIGNATURE_SIZE && (memcmp(bytes->data, "PK\3\4", SIGNATURE_SIZE) == 0 ||
                                             memcmp(bytes->data, "PK\5\6", SIGNATURE_SIZE) == 0);
}

static prad_status explain(zip_error_t *cause, prad_error *error) {
    switch (zip_error_code_zip(cause)) {
    case ZIP_ER_MEMORY:
        return PRAD_ERROR_MEMORY;
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the zip archive is encrypted. Save it without a password");
    default:
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the zip archive is damaged or cut short (%s). Copy or save it again",
                         zip_error_strerror(cause));
    }
}

/* libzip tells the count only once it has built every entry, so their signatures are counted. */
static prad_status check_member_count(const prad_bytes *bytes, prad_error *error) {
    const char *end = bytes->data + bytes->size;
    const char *next = bytes->data;
    for (size_t count = 0; count <= PRAD_ZIP_MEMBER_LIMIT; count++) {
        next = memmem(next, (size_t)(end - next), "PK\1\2", SIGNATURE_SIZE);
        if (next == NULL) {
            return PRAD_OK;
        }
        next += SIGNATURE_SIZE;
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the zip archive has more than the limit of %d members. Check that it is the "
                     "right file",
                     PRAD_ZIP_MEMBER_LIMIT);
}

static prad_status list_members(prad_arena *arena, prad_zip *archive, prad_error *error) {
    const size_t count = (size_t)zip_get_num_entries(archive->handle, 0);
    PRAD_NEW(arena, archive->members, count);
    for (; archive->count < count; archive->count++) {
        prad_zip_member *member = &archive->members[archive->count];
        zip_stat_t facts;
        if (zip_stat_index(archive->handle, archive->count, 0, &facts) != 0) {
            return explain(zip_get_error(archive->handle), error);
        }
        member->size = facts.size;
        PRAD_ASSIGN_OR_RETURN(member->name,
                              prad_arena_copy_text(arena, facts.name, strlen(facts.name)));
    }
    return PRAD_OK;
}

/* Some builds of libzip seed a hash table from OpenSSL, which can hang if memory runs out while it
 * starts. So first see that it fits. */
static prad_status check_room(void) {
    void *volatile room = malloc(OPENSSL_ROOM);
    const prad_status status = room != NULL ? PRAD_OK : PRAD_ERROR_MEMORY;
    free(room);
    return status;
}

prad_status prad_zip_open(prad_arena *arena, const prad_bytes *bytes, prad_zip *archive,
                          prad_error *error) {
    *archive = (prad_zip){0};
    PRAD_TRY(check_member_count(bytes, error));
    PRAD_TRY(check_room());
    zip_error_t cause;
    zip_error_init(&cause);
    errno = 0;
    zip_source_t *source = zip_source_buffer_create(bytes->data, bytes->size, 0, &cause);
    archive->handle = source != NULL ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (archive->handle == NULL) {
        /* libzip blames the archive for some of its own failed allocations. */
        if (errno == ENOMEM) {
            zip_error_set(&cause, ZIP_ER_MEMORY, 0);
        }
        zip_source_free(source);
    }
    const prad_status status =
        archive->handle != NULL ? list_members(arena, archive, error) : explain(&cause, error);
    zip_error_fini(&cause);
    return status;
}

size_t prad_zip_find(const prad_zip *archive, const char *name) {
    size_t index = 0;
    while (index < archive->count && strcasecmp(archive->members[index].name, name) != 0) {
        index++;
    }
    return index;
}

static prad_status refuse_content(size_t size, prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the zip archive is damaged: a member does not hold the %zu bytes that it "
                     "declares. Copy or save it again",
                     size);
}

/* Asking for one byte more than is declared finds a false size, and makes libzip check the sum. */
static prad_status read_declared(zip_t *handle, size_t index, zip_flags_t flags,
                                 const prad_bytes *bytes, prad_error *error) {
    zip_file_t *file = zip_fopen_index(handle, index, flags);
    if (file == NULL) {
        return explain(zip_get_error(handle), error);
    }
    char extra = 0;
    const zip_int64_t size = zip_fread(file, bytes->data, bytes->size);
    const zip_int64_t more = size >= 0 ? zip_fread(file, &extra, 1) : size;
    prad_status status = PRAD_OK;
    if (more < 0) {
        status = explain(zip_file_get_error(file), error);
    } else if (more > 0 || (size_t)size != bytes->size) {
        status = refuse_content(bytes->size, error);
    }
    zip_fclose(file);
    return status;
}

/* libdeflate is about three times as fast as the zlib that libzip would use. */
static prad_status inflate_member(zip_t *handle, const zip_stat_t *facts, const prad_bytes *bytes,
                                  prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_bytes packed = {.size = facts->comp_size};
    PRAD_NEW_UNSET(&scratch, packed.data, packed.size);
    PRAD_TRY(read_declared(handle, facts->index, ZIP_FL_COMPRESSED, &packed, error));
    const prad_status status = prad_raw_inflate(&packed, facts->crc, bytes);
    return status == PRAD_ERROR_INPUT ? refuse_content(bytes->size, error) : status;
}

prad_status prad_zip_read(prad_arena *arena, const prad_zip *archive, size_t index, size_t limit,
                          prad_bytes *bytes, prad_error *error) {
    const prad_zip_member *member = &archive->members[index];
    if (member->size > limit) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "'%.200s' unpacks to %zu bytes, past the limit of %zu. Check that it is "
                         "the right file",
                         member->name, member->size, limit);
    }
    bytes->size = member->size;
    PRAD_NEW_UNSET(arena, bytes->data, bytes->size + 1);
    bytes->data[bytes->size] = '\0';
    zip_stat_t facts;
    if (zip_stat_index(archive->handle, index, 0, &facts) != 0) {
        return explain(zip_get_error(archive->handle), error);
    }
    return facts.comp_method == ZIP_CM_DEFLATE && facts.comp_size < bytes->size
               ? inflate_member(archive->handle, &facts, bytes, error)
               : read_declared(archive->handle, index, 0, bytes, error);
}

void prad_zip_close(prad_zip *archive) {
    if (archive->handle != NULL) {
        zip_discard(archive->handle);
        archive->handle = NULL;
    }
}
