#include "workflow/cache/store.h"

#include "codec/hex.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char lock_name[] = "prostrad.lock";
/* Other programs name files by their SHA-256 too, and "cache" is a common name for a folder. */
static const char entry_ending[] = ".prostrad";

enum {
    NAME_LENGTH = 2 * sizeof(prad_cache_key),
    /* An entry is its content, its key, and a digest of both. */
    TRAILER_SIZE = 2 * sizeof(prad_cache_key),
};

prad_status prad_cache_open(const char *folder, prad_cache *cache, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    PRAD_ASSIGN_OR_RETURN(path, prad_path_join(&scratch, folder, lock_name));
    PRAD_TRY(prad_folder_create(folder, error));
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lock < 0) {
        return PRAD_FAIL(error, PRAD_ERROR_SYSTEM,
                         "%s: cannot be written (%s). Check the folder and its free space", path,
                         strerror(errno));
    }
    *cache = (prad_cache){.folder = folder, .lock = lock};
    /* The lock only holds off pruning, and a file system without locks is never pruned. */
    flock(lock, LOCK_SH);
    struct stat facts;
    if (futimens(lock, NULL) == 0 && fstat(lock, &facts) == 0) {
        cache->opened = facts.st_mtim;
    }
    return PRAD_OK;
}

void prad_cache_close(prad_cache *cache) {
    if (cache->folder != NULL) {
        close(cache->lock);
    }
    *cache = (prad_cache){0};
}

/* Adds the notes of the loaded object that holds this code. One is the linker's digest of it, which
 * tells apart two builds of one version. */
static int add_build_notes(struct dl_phdr_info *object, size_t size, void *text) {
    (void)size;
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    bool is_ours = false;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < end; part++) {
        is_ours |= part->p_type == PT_LOAD &&
                   (uintptr_t)lock_name - (object->dlpi_addr + part->p_vaddr) < part->p_memsz;
    }
    for (const ElfW(Phdr) *part = object->dlpi_phdr; is_ours && part < end; part++) {
        if (part->p_type == PT_NOTE) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
            const void *notes = (const void *)(object->dlpi_addr + part->p_vaddr);
            prad_text_add_bytes(text, notes, part->p_memsz);
        }
    }
    return is_ours;
}

prad_status prad_cache_key_of(const char *kind, const prad_text *causes, prad_cache_key *key) {
    PRAD_SCRATCH(scratch);
    prad_text all = {.arena = &scratch};
    PRAD_TRY(prad_arena_status(causes->arena));
    prad_text_add_format(&all, "prostrad " PRAD_VERSION " %s\n", kind);
    dl_iterate_phdr(add_build_notes, &all);
    prad_text_add_bytes(&all, prad_text_get(causes), causes->length);
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_sha256_of(all.bytes, all.length, key);
}

static const char *path_of(prad_arena *arena, const prad_cache *cache, const prad_cache_key *key) {
    char name[NAME_LENGTH + sizeof entry_ending];
    prad_hex_write(key->bytes, sizeof key->bytes, name);
    memcpy(name + NAME_LENGTH, entry_ending, sizeof entry_ending);
    return prad_path_join(arena, cache->folder, name);
}

prad_status prad_cache_get(prad_arena *arena, const prad_cache *cache, const prad_cache_key *key,
                           prad_bytes *entry) {
    *entry = (prad_bytes){0};
    if (cache->folder == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    prad_bytes file;
    prad_error ignored;
    PRAD_ASSIGN_OR_RETURN(path, path_of(&scratch, cache, key));
    const prad_status status = prad_file_read(arena, path, INT32_MAX, &file, &ignored);
    if (status != PRAD_OK || file.size < TRAILER_SIZE) {
        return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
    }
    prad_cache_key trailer[2] = {*key};
    const size_t size = file.size - TRAILER_SIZE;
    PRAD_TRY(prad_sha256_of(file.data, size + sizeof *key, &trailer[1]));
    if (memcmp(file.data + size, trailer, TRAILER_SIZE) == 0) {
        file.data[size] = '\0';
        *entry = (prad_bytes){file.data, size};
        /* Its time marks it as used, for pruning. */
        utimensat(AT_FDCWD, path, NULL, 0);
    }
    return PRAD_OK;
}

prad_status prad_cache_put(const prad_cache *cache, const prad_cache_key *key, const void *data,
                           size_t size, prad_error *error) {
    if (cache->folder == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const char *path = NULL;
    char *file = NULL;
    prad_cache_key digest;
    PRAD_ASSIGN_OR_RETURN(path, path_of(&scratch, cache, key));
    PRAD_NEW_UNSET(&scratch, file, size + TRAILER_SIZE);
    memcpy(file, data, size);
    memcpy(file + size, key, sizeof *key);
    PRAD_TRY(prad_sha256_of(file, size + sizeof *key, &digest));
    memcpy(file + size + sizeof *key, &digest, sizeof digest);
    return prad_file_write(path, file, size + TRAILER_SIZE, error);
}

static bool is_earlier(struct timespec first, struct timespec second) {
    return first.tv_sec != second.tv_sec ? first.tv_sec < second.tv_sec
                                         : first.tv_nsec < second.tv_nsec;
}

typedef enum sweep {
    DRAFTS,
    UNUSED_ENTRIES,
    ALL_ENTRIES,
} sweep;

/* Only files with our names are touched, since the folder may be the user's too. A draft that was
 * written to during this run is that of a command without a cache, which may still be at work. */
static void sweep_folder(const prad_cache *cache, const char *path, sweep goal) {
    DIR *folder = path != NULL ? opendir(path) : NULL;
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *file; (file = readdir(folder)) != NULL;) {
        const char *name = file->d_name;
        const bool is_draft = prad_path_ends_with(name, PRAD_DRAFT_ENDING);
        const bool is_entry = goal != DRAFTS && strspn(name, PRAD_HEX_DIGITS) == NAME_LENGTH &&
                              strcmp(name + NAME_LENGTH, entry_ending) == 0;
        struct stat facts;
        if ((is_draft || is_entry) &&
            fstatat(dirfd(folder), name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
            (goal == ALL_ENTRIES || is_earlier(facts.st_mtim, cache->opened))) {
            unlinkat(dirfd(folder), name, 0);
        }
    }
    closedir(folder);
}

/* False if another run has the cache open. */
static bool tidy(const prad_cache *cache, sweep goal) {
    static const char *const outputs[] = {"..", "../figures", "../maps"};
    if (cache->folder == NULL || flock(cache->lock, LOCK_EX | LOCK_NB) != 0) {
        return false;
    }
    PRAD_SCRATCH(scratch);
    for (size_t index = 0; index < PRAD_COUNT_OF(outputs); index++) {
        sweep_folder(cache, prad_path_join(&scratch, cache->folder, outputs[index]), DRAFTS);
    }
    sweep_folder(cache, cache->folder, goal);
    return true;
}

void prad_cache_prune(const prad_cache *cache) {
    tidy(cache, UNUSED_ENTRIES);
}

void prad_cache_discard(const prad_cache *cache) {
    PRAD_SCRATCH(scratch);
    const char *lock =
        tidy(cache, ALL_ENTRIES) ? prad_path_join(&scratch, cache->folder, lock_name) : NULL;
    if (lock != NULL) {
        unlink(lock);
        rmdir(cache->folder);
    }
}
