/* The thread budget, and the one loop that spends it. */
#ifndef PRAD_BASE_PARALLEL_H
#define PRAD_BASE_PARALLEL_H

#include "base/arena.h"
#include "base/cpu.h"

/* The wish of a caller to stop, which all the threads of its call share. */
typedef struct prad_stop prad_stop;

/* How to compute. None of it changes a result. */
typedef struct prad_runtime {
    size_t threads;
    prad_isa isa;
    /* Optional. It is called on the thread that entered the library. */
    void (*progress)(void *listener, const char *stage, size_t done, size_t total);
    void *listener;
    prad_stop *stop; /* Optional. */
} prad_runtime;

/* `should_cancel` will be asked on this thread alone. */
prad_status prad_stop_create(prad_arena *arena, bool (*should_cancel)(void *listener),
                             void *listener, prad_stop **stop);

/* PRAD_CANCELLED once the caller has asked to stop, and from then on. Every parallel loop asks
 * between its tasks, so only a task that is long by itself needs to. */
prad_status prad_runtime_status(const prad_runtime *runtime);

/* `runtime` holds the threads that are left for loops inside the task. Those loops report progress
 * only from the tasks of the calling thread. */
typedef prad_status (*prad_task)(void *shared, size_t index, const prad_runtime *runtime,
                                 prad_error *error);

/* Runs `task` for each index below `count`. After a failure no further task starts, and the failure
 * with the lowest index is returned. Progress is reported under `stage`, unless that is NULL. */
prad_status prad_parallel_for(const prad_runtime *runtime, const char *stage, size_t count,
                              prad_task task, void *shared, prad_error *error);

#endif
