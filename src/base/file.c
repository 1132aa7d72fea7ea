#include "base/file.h"

#include "base/bulk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static prad_status read_open_file(prad_arena *arena, int descriptor, size_t limit,
                                  prad_bytes *bytes, prad_error *error) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "this is a folder or a pipe. Name a file");
    }
    const size_t size = (size_t)facts.st_size;
    if (size > limit) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the file has %zu MiB, past the limit of %zu MiB for its kind. Check that "
                         "it is the right file",
                         size >> 20, limit >> 20);
    }
    PRAD_ASSIGN_OR_RETURN(bytes->data, prad_bulk_bytes(arena, size + 1));
    for (bytes->size = 0; bytes->size < size;) {
        const ssize_t count = read(descriptor, bytes->data + bytes->size, size - bytes->size);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "reading failed (%s)", strerror(errno));
        }
        bytes->size += count > 0 ? (size_t)count : 0;
    }
    bytes->data[bytes->size] = '\0';
    return PRAD_OK;
}

size_t prad_file_read_start(const char *path, char *start, size_t size) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return 0;
    }
    const ssize_t count = pread(descriptor, start, size, 0);
    close(descriptor);
    return count > 0 ? (size_t)count : 0;
}

prad_status prad_file_read(prad_arena *arena, const char *path, size_t limit, prad_bytes *bytes,
                           prad_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: cannot be opened (%s). Check the path", path,
                         strerror(errno));
    }
    const prad_status status = read_open_file(arena, descriptor, limit, bytes, error);
    close(descriptor);
    return prad_blame(path, status, error);
}

/* Returns 0 or the errno of the first failure. */
static int write_all(int descriptor, const char *data, size_t size) {
    int cause = 0;
    for (size_t done = 0; done < size && cause == 0;) {
        const ssize_t count = write(descriptor, data + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            cause = errno;
        }
    }
    return cause;
}

static prad_status tell_failure(const char *path, int cause, prad_error *error) {
    return cause == 0 ? PRAD_OK
                      : PRAD_FAIL(error, PRAD_ERROR_SYSTEM,
                                  "%s: cannot be written (%s). Check the folder and its free space",
                                  path, strerror(cause));
}

static prad_status write_pieces(int descriptor, const char *path, prad_next_piece next,
                                void *source, prad_error *error) {
    prad_bytes piece;
    do {
        PRAD_TRY(next(source, &piece, error));
        PRAD_TRY(tell_failure(path, write_all(descriptor, piece.data, piece.size), error));
    } while (piece.size > 0);
    return PRAD_OK;
}

prad_status prad_file_write_pieces(const char *path, prad_next_piece next, void *source,
                                   prad_error *error) {
    /* Renaming onto /dev/null or a pipe would replace it. */
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return PRAD_FAIL(error, PRAD_ERROR_SYSTEM,
                         "%s: this is a folder or a device. Name a file to write", path);
    }
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.%d" PRAD_DRAFT_ENDING, path, (int)gettid()) >=
        (int)sizeof draft) {
        return tell_failure(path, ENAMETOOLONG, error);
    }
    const int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) {
        return tell_failure(path, errno, error);
    }
    prad_status status = write_pieces(descriptor, path, next, source, error);
    const bool is_closed = close(descriptor) == 0;
    if (status == PRAD_OK && (!is_closed || rename(draft, path) != 0)) {
        status = tell_failure(path, errno, error);
    }
    if (status != PRAD_OK) {
        unlink(draft);
    }
    return status;
}

static prad_status take_whole(void *source, prad_bytes *piece, prad_error *error) {
    (void)error;
    prad_bytes *left = source;
    *piece = *left;
    left->size = 0;
    return PRAD_OK;
}

prad_status prad_file_write(const char *path, const void *data, size_t size, prad_error *error) {
    return prad_file_write_pieces(path, take_whole, &(prad_bytes){(char *)data, size}, error);
}

/* A link counts, even one that leads nowhere. */
static bool has_entry(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0;
}

prad_status prad_file_append(const char *path, const void *data, size_t size, prad_error *error) {
    const bool is_new = !has_entry(path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return tell_failure(path, errno, error);
    }
    const off_t before = lseek(descriptor, 0, SEEK_END);
    int cause = write_all(descriptor, data, size);
    cause = close(descriptor) != 0 && cause == 0 ? errno : cause;
    if (cause != 0 && is_new) {
        unlink(path);
    } else if (cause != 0 && before >= 0) {
        /* A device cannot be cut back, and need not be. */
        (void)!truncate(path, before);
    }
    return tell_failure(path, cause, error);
}

prad_status prad_file_try_appending(const char *path, prad_error *error) {
    const bool is_new = !has_entry(path);
    PRAD_TRY(prad_file_append(path, "", 0, error));
    if (is_new) {
        unlink(path);
    }
    return PRAD_OK;
}

bool prad_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool prad_folder_exists(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool prad_file_is_same(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

prad_status prad_folder_create(const char *path, prad_error *error) {
    PRAD_SCRATCH(scratch);
    char *slashed = NULL;
    PRAD_ASSIGN_OR_RETURN(slashed, prad_arena_format(&scratch, "%s/", path));
    bool made = true;
    for (char *end = strchr(slashed + 1, '/'); made && end != NULL; end = strchr(end + 1, '/')) {
        *end = '\0';
        made = prad_file_exists(slashed) || mkdir(slashed, 0777) == 0 || errno == EEXIST;
        *end = '/';
    }
    if (!made || access(slashed, W_OK | X_OK) != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_SYSTEM,
                         "%s: cannot be used as an output folder (%s). Choose another with -o",
                         path, strerror(errno));
    }
    return PRAD_OK;
}

const char *prad_path_join(prad_arena *arena, const char *folder, const char *path) {
    if (path[0] == '/' || strcmp(folder, ".") == 0) {
        return prad_arena_format(arena, "%s", path);
    }
    return prad_arena_format(arena, "%s%s%s", folder, prad_path_ends_with(folder, "/") ? "" : "/",
                             path);
}

const char *prad_path_folder(prad_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (slash == NULL) {
        return ".";
    }
    return slash == path ? "/" : prad_arena_copy_text(arena, path, (size_t)(slash - path));
}

const char *prad_path_with_ending(prad_arena *arena, const char *path, const char *ending) {
    const char *name = prad_path_name(path);
    const size_t length = strlen(name) - (prad_path_ends_with(name, ".gz") ? 3 : 0);
    const char *dot = memrchr(name, '.', length);
    const char *end = dot != NULL && dot != name ? dot : name + length;
    return prad_arena_format(arena, "%.*s%s", (int)(end - path), path, ending);
}

const char *prad_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

bool prad_path_ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}
