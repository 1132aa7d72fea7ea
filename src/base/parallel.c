#include "base/parallel.h"

#include "base/arena.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct loop {
    const prad_runtime *outer;
    prad_runtime inner;
    const char *stage;
    size_t count;
    prad_task task;
    void *shared;
    locale_t locale;
    atomic_size_t next;
    atomic_size_t done;
    atomic_bool failed;
} loop;

typedef struct worker {
    loop *loop;
    pthread_t thread;
    bool is_caller;
    prad_status status;
    size_t index;
    prad_error error;
} worker;

static void report(const loop *job, size_t done) {
    if (job->stage != NULL && job->outer->progress != NULL) {
        job->outer->progress(job->outer->listener, job->stage, done, job->count);
    }
}

static void *work(void *argument) {
    worker *self = argument;
    loop *job = self->loop;
    uselocale(job->locale);
    prad_runtime inner = job->inner;
    if (self->is_caller) {
        inner.progress = job->outer->progress;
        inner.listener = job->outer->listener;
    }
    while (!job->failed && (self->index = job->next++) < job->count) {
        self->status = job->task(job->shared, self->index, &inner, &self->error);
        if (self->status != PRAD_OK) {
            job->failed = true;
            break;
        }
        const size_t done = ++job->done;
        if (self->is_caller && done < job->count) {
            report(job, done);
        }
    }
    return NULL;
}

static prad_status first_failure(const worker *workers, size_t count, prad_error *error) {
    const worker *first = NULL;
    for (const worker *each = workers; each < workers + count; each++) {
        if (each->status != PRAD_OK && (first == NULL || each->index < first->index)) {
            first = each;
        }
    }
    return first != NULL ? PRAD_FAIL(error, first->status, "%s", first->error.message) : PRAD_OK;
}

/* Threads are made and joined per call. That costs microseconds and, unlike a pool, survives fork.
 */
prad_status prad_parallel_for(const prad_runtime *runtime, const char *stage, size_t count,
                              prad_task task, void *shared, prad_error *error) {
    if (count == 0) {
        return PRAD_OK;
    }
    const size_t budget = runtime->threads > 0 ? runtime->threads : 1;
    const size_t threads = budget < count ? budget : count;
    loop job = {.outer = runtime,
                .inner = {.threads = budget / threads, .isa = runtime->isa},
                .stage = stage,
                .count = count,
                .task = task,
                .shared = shared,
                .locale = uselocale((locale_t)0)};
    PRAD_SCRATCH(scratch);
    worker *workers = NULL;
    PRAD_NEW(&scratch, workers, threads);
    report(&job, 0);
    size_t started = 1;
    for (; started < threads; started++) {
        workers[started].loop = &job;
        /* When the system has no more threads, those that started do all the work. */
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0) {
            break;
        }
    }
    workers[0].loop = &job;
    workers[0].is_caller = true;
    work(&workers[0]);
    for (size_t index = 1; index < started; index++) {
        pthread_join(workers[index].thread, NULL);
    }
    PRAD_TRY(first_failure(workers, started, error));
    report(&job, count);
    return PRAD_OK;
}
