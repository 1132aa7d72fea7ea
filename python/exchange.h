/* What passes between Python and one call of the library. */
#ifndef PRAD_PYTHON_EXCHANGE_H
#define PRAD_PYTHON_EXCHANGE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <prostrad/memory.h>

enum {
    MOST_IMAGES = 4 /* An image, its mask, the gland and the zones. */
};

/* The options and images, which point into the Python objects that they were read from. */
typedef struct request {
    prad_options options;
    prad_memory memory;
    prad_image images[MOST_IMAGES];
    Py_buffer buffers[MOST_IMAGES];
} request;

/* These return false with an exception set. Start from zeros, and release even after a failure. */
bool request_read_options(request *self, PyObject *options);
bool request_read_images(request *self, PyObject *images);
void request_release(request *self);

typedef struct byte_list {
    char *bytes;
    size_t size;
    size_t capacity;
} byte_list;

/* Results gather here without the GIL, since taking it back can mean a wait for another thread. */
typedef struct listener {
    PyThreadState *thread;
    PyObject *room_for_map; /* These two are callables, or None. */
    PyObject *progress;
    bool hears_signals;
    bool has_raised;
    bool is_exhausted;
    double next_look_s;
    byte_list messages; /* Each is a letter for its kind, its text and a zero. */
    byte_list names;    /* Of the first row, each with a zero. */
    byte_list values;
} listener;

/* Points the request's callbacks at the listener. */
void listener_attach(listener *self, request *to, bool takes_rows);
void listener_release(listener *self);

/* Functions of the module, which _native.pyi describes. */
PyObject *join_numbers(PyObject *module, PyObject *doubles);
PyObject *split_numbers(PyObject *module, PyObject *arguments);

#endif
