/* A library to preload, which makes the system fail under the command. test_faults.py uses it.
 *
 *   FAIL_ALLOCATION=N  The Nth allocation since main began fails.
 *   FAIL_WRITE=N       The disk fills half way through the Nth write to a file.
 *   FAIL_THREADS=1     No thread can be made.
 *   FAIL_FOLDERS=1     No file or folder can be made, even by root.
 *   FAIL_SWEEP=K       At every Kth new place that allocates, a forked copy has that allocation
 *                      fail. Standard error gets "@N", what the copy printed, and "@=STATUS". A
 *                      copy that would change a file ends with WENT_ON. It needs one thread.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma GCC visibility push(default)

/* The function that this library hides: a sanitizer's, or else the C library's. */
#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static void *_Atomic next;                                                                 \
        if (next == NULL) {                                                                        \
            next = dlsym(RTLD_NEXT, #name);                                                        \
        }                                                                                          \
        (__typeof__(name) *)atomic_load(&next);                                                    \
    })

enum {
    WENT_ON = 77,
    PLACE_DEPTH = 9, /* The callers that tell one place from another. */
    PLACE_SLOTS = 1 << 20,
    OPEN_FILES = 24,
    COPY_LIMIT_S = 20
};

static struct { long allocation, write, threads, folders, sweep; } plan;
static atomic_long allocations, writes;
static bool is_copy;

/* DCMTK checks no allocation while it loads its dictionary, and OpenSSL can hang on one while it
 * starts. So the command tries for room ahead of both. */
static bool has_tried_for_room(void) {
    void *callers[PLACE_DEPTH];
    bool found = false;
    for (int depth = backtrace(callers, PLACE_DEPTH); depth-- > 0;) {
        Dl_info caller = {0};
        dladdr(callers[depth], &caller);
        found |= caller.dli_sname != NULL && strstr(caller.dli_sname, "DcmDataDictionary") != NULL;
        found |= caller.dli_fname != NULL && strstr(caller.dli_fname, "/libcrypto.") != NULL;
    }
    return found;
}

static bool is_new_place(void) {
    static bool seen[PLACE_SLOTS];
    void *callers[PLACE_DEPTH];
    uint64_t hash = 0;
    for (int depth = backtrace(callers, PLACE_DEPTH); depth-- > 0;) {
        /* Only the place in its page is the same from run to run. */
        hash = (hash + (uintptr_t)callers[depth] % 4096) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    const bool is_new = !seen[hash % PLACE_SLOTS];
    seen[hash % PLACE_SLOTS] = true;
    return is_new;
}

/* Returns true in the copy, and false once it has ended. */
static bool fork_copy(long number) {
    /* The copy shares our place in each open file. */
    off_t offsets[OPEN_FILES];
    for (int file = STDERR_FILENO + 1; file < OPEN_FILES; file++) {
        offsets[file] = lseek(file, 0, SEEK_CUR);
    }
    dprintf(STDERR_FILENO, "@%ld\n", number);
    if (fork() == 0) {
        alarm(COPY_LIMIT_S);
        is_copy = true;
        return true;
    }
    int status = 0;
    wait(&status);
    dprintf(STDERR_FILENO, "@=%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    for (int file = STDERR_FILENO + 1; file < OPEN_FILES; file++) {
        lseek(file, offsets[file], SEEK_SET);
    }
    return false;
}

static bool is_refused(void) {
    static bool is_inside;
    static long places;
    if ((plan.allocation == 0 && plan.sweep == 0) || is_inside || is_copy) {
        return false;
    }
    const int cause = errno;
    const long number = ++allocations;
    is_inside = true;
    const bool refused = plan.sweep > 0 ? is_new_place() && ++places % plan.sweep == 0 &&
                                              !has_tried_for_room() && fork_copy(number)
                                        : number == plan.allocation;
    is_inside = false;
    errno = refused ? ENOMEM : cause;
    return refused;
}

void *malloc(size_t size) {
    return is_refused() ? NULL : NEXT(malloc)(size);
}

void *calloc(size_t count, size_t size) {
    return is_refused() ? NULL : NEXT(calloc)(count, size);
}

void *realloc(void *block, size_t size) {
    return size > 0 && is_refused() ? NULL : NEXT(realloc)(block, size);
}

static void keep_copy_from_files(void) {
    if (is_copy) {
        _exit(WENT_ON);
    }
}

static bool is_read_only(void) {
    keep_copy_from_files();
    errno = plan.folders ? EROFS : errno;
    return plan.folders;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return flags & O_CREAT && is_read_only() ? -1 : NEXT(open)(path, flags, mode);
}

int mkdir(const char *path, mode_t mode) {
    return is_read_only() ? -1 : NEXT(mkdir)(path, mode);
}

int remove(const char *path) {
    return is_read_only() ? -1 : NEXT(remove)(path);
}

int unlink(const char *path) {
    return is_read_only() ? -1 : NEXT(unlink)(path);
}

ssize_t write(int file, const void *data, size_t size) {
    struct stat facts;
    if (plan.write > 0 && fstat(file, &facts) == 0 && S_ISREG(facts.st_mode)) {
        const long number = ++writes;
        if (number > plan.write) {
            errno = ENOSPC;
            return -1;
        }
        size /= number == plan.write ? 2 : 1;
    }
    return NEXT(write)(file, data, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *),
                   void *argument) {
    return plan.threads ? EAGAIN : NEXT(pthread_create)(thread, attributes, work, argument);
}

static long setting(const char *name) {
    const char *text = getenv(name);
    return text != NULL ? strtol(text, NULL, 10) : 0;
}

typedef int main_function(int count, char **words, char **environment);
static main_function *real_main;

/* No program can answer for the constructors of its libraries, so failures begin with main. */
static int failing_main(int count, char **words, char **environment) {
    is_new_place(); /* The first backtrace loads a library. */
    plan.write = setting("FAIL_WRITE");
    plan.threads = setting("FAIL_THREADS");
    plan.folders = setting("FAIL_FOLDERS");
    plan.allocation = setting("FAIL_ALLOCATION");
    plan.sweep = setting("FAIL_SWEEP");
    const int status = real_main(count, words, environment);
    plan.allocation = plan.sweep = 0;
    return status;
}

/* glibc's way into main. */
int __libc_start_main(main_function *start, int count, char **words, void *first, void *last,
                      void *unload, void *stack);
int __libc_start_main(main_function *start, int count, char **words, void *first, void *last,
                      void *unload, void *stack) {
    real_main = start;
    return NEXT(__libc_start_main)(failing_main, count, words, first, last, unload, stack);
}
