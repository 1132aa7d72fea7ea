#include "base/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

struct prad_stop {
    bool (*should_cancel)(void *listener);
    void *listener;
    pthread_t caller;
    atomic_bool is_asked;
};

prad_status prad_stop_create(prad_arena *arena, bool (*should_cancel)(void *listener),
                             void *listener, prad_stop **stop) {
    PRAD_NEW(arena, *stop, 1);
    **stop = (prad_stop){should_cancel, listener, pthread_self(), false};
    return PRAD_OK;
}

prad_status prad_runtime_status(const prad_runtime *runtime) {
    prad_stop *stop = runtime->stop;
    if (stop == NULL) {
        return PRAD_OK;
    }
    if (!stop->is_asked && pthread_equal(stop->caller, pthread_self()) &&
        stop->should_cancel(stop->listener)) {
        stop->is_asked = true;
    }
    return stop->is_asked ? PRAD_CANCELLED : PRAD_OK;
}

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
    while (!job->failed && prad_runtime_status(&inner) == PRAD_OK &&
           (self->index = job->next++) < job->count) {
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

/* The others learn of a wish to stop only from the calling thread, so it asks while it waits. */
static void join(const prad_runtime *runtime, pthread_t thread) {
    const long second_ns = 1000000000;
    const long pause_ns = second_ns / 50;
    while (runtime->stop != NULL && prad_runtime_status(runtime) == PRAD_OK) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + pause_ns) / second_ns;
        until.tv_nsec = (until.tv_nsec + pause_ns) % second_ns;
        if (pthread_timedjoin_np(thread, NULL, &until) == 0) {
            return;
        }
    }
    pthread_join(thread, NULL);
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
                .inner = {.threads = budget / threads, .isa = runtime->isa, .stop = runtime->stop},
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
        join(runtime, workers[index].thread);
    }
    PRAD_TRY(prad_runtime_status(runtime));
    PRAD_TRY(first_failure(workers, started, error));
    report(&job, count);
    return PRAD_OK;
}
