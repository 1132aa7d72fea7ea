/* The progress of a loop within a loop, and stopping one. */
#include "base/parallel.h"
#include "support/check.h"

#include <pthread.h>
#include <string.h>

enum {
    OUTER_TASKS = 4,
    INNER_TASKS = 3
};

typedef struct hearing {
    pthread_t caller;
    size_t inner_reports;
    size_t own_tasks; /* The outer ones that the caller ran. */
    bool was_on_another_thread;
} hearing;

static void hear(void *listener, const char *stage, size_t done, size_t total) {
    (void)done;
    hearing *heard = listener;
    heard->was_on_another_thread |= !pthread_equal(pthread_self(), heard->caller);
    heard->inner_reports += strcmp(stage, "inner") == 0 && total == INNER_TASKS;
}

static prad_status idle(void *shared, size_t index, const prad_runtime *runtime,
                        prad_error *error) {
    (void)shared;
    (void)index;
    (void)runtime;
    (void)error;
    return PRAD_OK;
}

static prad_status run_inner(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    (void)index;
    hearing *heard = shared;
    if (pthread_equal(pthread_self(), heard->caller)) {
        heard->own_tasks++;
    }
    return prad_parallel_for(runtime, "inner", INNER_TASKS, idle, NULL, error);
}

TEST(an_inner_loop_reports_from_the_calling_thread_alone) {
    for (size_t threads = 1; threads <= OUTER_TASKS; threads++) {
        hearing heard = {.caller = pthread_self()};
        const prad_runtime runtime = {.threads = threads, .progress = hear, .listener = &heard};
        prad_error error = {0};
        assert_ok(prad_parallel_for(&runtime, "outer", OUTER_TASKS, run_inner, &heard, &error));
        assert_false(heard.was_on_another_thread);
        assert_int_equal(heard.inner_reports, heard.own_tasks * (INNER_TASKS + 1));
    }
}

static bool agree_when_asked_again(void *listener) {
    hearing *heard = listener;
    heard->was_on_another_thread |= !pthread_equal(pthread_self(), heard->caller);
    return ++heard->inner_reports > 5;
}

/* On the calling thread it ends at once, so that this thread has nothing left but to wait. */
static prad_status work_until_stopped(void *shared, size_t index, const prad_runtime *runtime,
                                      prad_error *error) {
    (void)index;
    (void)error;
    const hearing *heard = shared;
    while (!pthread_equal(pthread_self(), heard->caller)) {
        PRAD_TRY(prad_runtime_status(runtime));
    }
    return PRAD_OK;
}

TEST(a_wish_to_stop_reaches_every_thread_and_lasts) {
    PRAD_SCRATCH(arena);
    hearing heard = {.caller = pthread_self()};
    prad_runtime runtime = {.threads = 3};
    prad_error error;
    assert_ok(prad_stop_create(&arena, agree_when_asked_again, &heard, &runtime.stop));
    prad_status status = PRAD_OK;
    for (int round = 0; round < 6 && status == PRAD_OK; round++) {
        status = prad_parallel_for(&runtime, NULL, 3, work_until_stopped, &heard, &error);
    }
    assert_int_equal(status, PRAD_CANCELLED);
    assert_int_equal(prad_parallel_for(&runtime, NULL, 1, idle, NULL, &error), PRAD_CANCELLED);
    assert_false(heard.was_on_another_thread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inner_loop_reports_from_the_calling_thread_alone),
        cmocka_unit_test(a_wish_to_stop_reaches_every_thread_and_lasts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
