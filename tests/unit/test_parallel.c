/* The progress of a loop within a loop. */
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inner_loop_reports_from_the_calling_thread_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
