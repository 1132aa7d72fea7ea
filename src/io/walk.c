#include "io/walk.h"

#include "base/file.h"
#include "base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>

typedef struct folder_identity {
    dev_t device;
    ino_t inode;
} folder_identity;

typedef struct folder_walk {
    prad_arena *arena;
    prad_arena *scratch;
    const char *root;
    bool recurse;
    size_t file_limit;
    void *visited; /* A search tree of folder_identity. */
    prad_texts *files;
} folder_walk;

static int compare_identities(const void *first, const void *second) {
    const folder_identity *a = first;
    const folder_identity *b = second;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return PRAD_COMPARE(a->inode, b->inode);
}

static void leave_to_arena(void *identity) {
    (void)identity;
}

static prad_status mark_visited(folder_walk *walk, const struct stat *facts, bool *is_new) {
    folder_identity *identity = NULL;
    PRAD_NEW(walk->scratch, identity, 1);
    *identity = (folder_identity){facts->st_dev, facts->st_ino};
    folder_identity **found = NULL;
    PRAD_ASSIGN_OR_RETURN(found, tsearch(identity, &walk->visited, compare_identities));
    *is_new = *found == identity;
    return PRAD_OK;
}

/* Sorted, so that a folder which two links reach is always listed under the same one. */
static prad_status list_names(prad_arena *arena, const char *folder, prad_texts *names,
                              prad_error *error) {
    DIR *stream = opendir(folder);
    int cause = errno;
    prad_status status = PRAD_OK;
    while (stream != NULL && status == PRAD_OK) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        cause = errno;
        if (entry == NULL) {
            break;
        }
        if (entry->d_name[0] != '.') {
            status = PRAD_NOTE(arena, names, "%s", entry->d_name);
        }
    }
    if (stream != NULL) {
        closedir(stream);
    }
    if (cause == ENOMEM) {
        return PRAD_ERROR_MEMORY;
    }
    if (cause != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: cannot list the folder: %s", folder,
                         strerror(cause));
    }
    prad_sort_texts(names, strcmp);
    return status;
}

static prad_status add_file(folder_walk *walk, const char *path, prad_error *error) {
    if (walk->files->count == walk->file_limit) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it holds more than the limit of %zu files. Name a folder inside it",
                         walk->root, walk->file_limit);
    }
    return PRAD_NOTE(walk->arena, walk->files, "%s", path);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static prad_status visit(folder_walk *walk, const char *folder, int depth, prad_error *error) {
    if (depth > PRAD_FOLDER_DEPTH_LIMIT) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its folders are nested deeper than the limit of %d. Name a folder "
                         "inside it",
                         walk->root, PRAD_FOLDER_DEPTH_LIMIT);
    }
    PRAD_SCRATCH(scratch);
    prad_texts names = {0};
    PRAD_TRY(list_names(&scratch, folder, &names, error));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = NULL;
        PRAD_ASSIGN_OR_RETURN(path, prad_path_join(&scratch, folder, names.items[i]));
        struct stat facts;
        bool is_new = false;
        if (stat(path, &facts) != 0) {
            if (errno == ENOENT || errno == ELOOP) {
                continue; /* A link to nothing. */
            }
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: cannot read: %s", path, strerror(errno));
        }
        if (S_ISREG(facts.st_mode)) {
            PRAD_TRY(add_file(walk, path, error));
        } else if (S_ISDIR(facts.st_mode) && walk->recurse) {
            PRAD_TRY(mark_visited(walk, &facts, &is_new));
        }
        if (is_new) {
            PRAD_TRY(visit(walk, path, depth + 1, error));
        }
    }
    return PRAD_OK;
}

prad_status prad_folder_files(prad_arena *arena, const char *folder, bool recurse,
                              size_t file_limit, prad_texts *files, prad_error *error) {
    PRAD_SCRATCH(scratch);
    *files = (prad_texts){0};
    folder_walk walk = {arena, &scratch, folder, recurse, file_limit, NULL, files};
    struct stat facts;
    bool is_new = false;
    if (stat(folder, &facts) == 0) {
        PRAD_TRY(mark_visited(&walk, &facts, &is_new));
    }
    const prad_status status = visit(&walk, folder, 0, error);
    tdestroy(walk.visited, leave_to_arena);
    prad_sort_texts(files, strcmp);
    return status;
}
