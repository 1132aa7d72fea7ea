/* The library's callbacks. All are called on the thread that gave up the GIL. */
#include "exchange.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Soon enough for Ctrl-C, and seldom enough that waiting for the GIL costs little. */
static const double look_interval_s = 0.05;

static void add_bytes(listener *self, byte_list *list, const void *bytes, size_t size) {
    if (list->size + size >= list->capacity) {
        const size_t capacity = 2 * (list->size + size) + 4096;
        char *grown = realloc(list->bytes, capacity);
        if (grown == NULL) {
            self->is_exhausted = true;
            return;
        }
        list->bytes = grown;
        list->capacity = capacity;
    }
    memcpy(list->bytes + list->size, bytes, size);
    list->size += size;
}

static void add_message(listener *self, char kind, const char *text) {
    add_bytes(self, &self->messages, &kind, 1);
    add_bytes(self, &self->messages, text, strlen(text) + 1);
}

static void take_message(void *shared, prad_message_kind kind, const char *text) {
    static const char letters[] = {
        [PRAD_MESSAGE_RESULT] = 'R', [PRAD_MESSAGE_NOTE] = 'N', [PRAD_MESSAGE_FAILED_ROW] = 'F'};
    add_message(shared, letters[kind], text);
}

static void take_row(void *shared, const prad_row *row) {
    listener *self = shared;
    add_message(self, 'L', row->label);
    if (row->diagnostics != NULL) {
        add_message(self, 'D', row->diagnostics);
    }
    for (size_t index = 0; index < row->note_count; index++) {
        add_message(self, 'N', row->notes[index]);
    }
    for (size_t index = 0; self->values.size == 0 && index < row->count; index++) {
        add_bytes(self, &self->names, row->names[index], strlen(row->names[index]) + 1);
    }
    add_bytes(self, &self->values, row->values, row->count * sizeof *row->values);
}

static void resume_python(listener *self) {
    PyEval_RestoreThread(self->thread);
}

/* An exception stays set until the library has stopped. */
static void leave_python(listener *self) {
    self->has_raised = PyErr_Occurred() != NULL;
    self->thread = PyEval_SaveThread();
}

/* Python keeps the array that it returns until the call has ended. */
static void *room_for_map(void *shared, const prad_image *map) {
    listener *self = shared;
    if (self->has_raised) {
        return NULL;
    }
    const double(*rows)[3] = map->direction;
    const double *spacing = map->spacing_mm;
    const double *origin = map->origin_mm;
    Py_buffer buffer = {0};
    resume_python(self);
    PyObject *array = PyObject_CallFunction(
        self->room_for_map, "ss(nnn)(i(ddd)(ddd)(ddddddddd))", map->name,
        map->type == PRAD_FLOAT32 ? "f" : "d", map->size[2], map->size[1], map->size[0],
        map->dimensions, spacing[0], spacing[1], spacing[2], origin[0], origin[1], origin[2],
        rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2], rows[2][0],
        rows[2][1], rows[2][2]);
    void *room = NULL;
    if (array != NULL && PyObject_GetBuffer(array, &buffer, PyBUF_WRITABLE) == 0) {
        room = buffer.buf;
        PyBuffer_Release(&buffer);
    }
    Py_XDECREF(array);
    leave_python(self);
    return room;
}

static void take_progress(void *shared, const char *stage, size_t done, size_t total) {
    listener *self = shared;
    if (!self->has_raised) {
        resume_python(self);
        Py_XDECREF(PyObject_CallFunction(self->progress, "snn", stage, done, total));
        leave_python(self);
    }
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool should_cancel(void *shared) {
    listener *self = shared;
    if (self->hears_signals && !self->has_raised && now_s() >= self->next_look_s) {
        resume_python(self);
        PyErr_CheckSignals();
        leave_python(self);
        self->next_look_s = now_s() + look_interval_s;
    }
    return self->has_raised;
}

void listener_attach(listener *self, request *to, bool takes_rows) {
    self->next_look_s = now_s() + look_interval_s;
    to->options.listener = self;
    to->options.message = take_message;
    to->options.should_cancel = should_cancel;
    to->options.progress = self->progress != Py_None ? take_progress : NULL;
    to->memory.take_row = takes_rows ? take_row : NULL;
    to->memory.room_for_map = self->room_for_map != Py_None ? room_for_map : NULL;
    to->options.memory = takes_rows || self->room_for_map != Py_None ? &to->memory : NULL;
}

void listener_release(listener *self) {
    free(self->messages.bytes);
    free(self->names.bytes);
    free(self->values.bytes);
}
