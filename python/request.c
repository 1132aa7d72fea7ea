/* From Python's objects to the library's options and images. */
#include "exchange.h"

#include <string.h>

typedef enum option_type {
    OPTION_TEXT,     /* bytes */
    OPTION_REPEATED, /* A tuple of bytes. */
    OPTION_FLAG,
    OPTION_COUNT,
} option_type;

typedef struct option_row {
    const char *name;
    size_t offset;
    option_type type;
} option_row;

#define OPTION(field, type)                                                                        \
    { #field, offsetof(prad_options, field), OPTION_##type }

static const option_row option_rows[] = {
    OPTION(output, TEXT),
    OPTION(recipe, TEXT),
    OPTION(set, REPEATED),
    OPTION(images, TEXT),
    OPTION(label, TEXT),
    OPTION(positive, TEXT),
    OPTION(column, REPEATED),
    OPTION(features, TEXT),
    OPTION(exclude, TEXT),
    OPTION(unit, TEXT),
    OPTION(protocol, TEXT),
    OPTION(seed, TEXT),
    OPTION(encoding, TEXT),
    OPTION(folder, TEXT),
    OPTION(compare, FLAG),
    OPTION(permutations, TEXT),
    OPTION(perturb, TEXT),
    OPTION(shard, TEXT),
    OPTION(stage, TEXT),
    OPTION(model, TEXT),
    OPTION(image_name, TEXT),
    OPTION(gland, TEXT),
    OPTION(zones, TEXT),
    OPTION(mask, TEXT),
    OPTION(b_values, TEXT),
    OPTION(echo_times, TEXT),
    OPTION(times, TEXT),
    OPTION(arrival, TEXT),
    OPTION(segment, TEXT),
    OPTION(parameters, TEXT),
    OPTION(channel, TEXT),
    OPTION(mode, TEXT),
    OPTION(threads, COUNT),
    OPTION(isa, TEXT),
    {0},
};

static bool read_repeated(PyObject *value, prad_repeated_option *option) {
    const Py_ssize_t count = PyTuple_Size(value);
    if (count < 0) {
        return false;
    }
    option->items = PyMem_Calloc((size_t)count, sizeof *option->items);
    if (option->items == NULL) {
        PyErr_NoMemory();
        return false;
    }
    option->count = (size_t)count;
    for (Py_ssize_t index = 0; index < count; index++) {
        if (!PyArg_Parse(PyTuple_GetItem(value, index), "y", &option->items[index])) {
            return false;
        }
    }
    return true;
}

static bool read_option(const option_row *row, PyObject *value, prad_options *options) {
    void *field = (char *)options + row->offset;
    switch (row->type) {
    case OPTION_TEXT:
        return PyArg_Parse(value, "y", field);
    case OPTION_REPEATED:
        return read_repeated(value, field);
    case OPTION_FLAG:
        *(bool *)field = value == Py_True;
        return true;
    default:
        *(size_t *)field = PyLong_AsSize_t(value);
        return PyErr_Occurred() == NULL;
    }
}

bool request_read_options(request *self, PyObject *options) {
    PyObject *key = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t position = 0; PyDict_Next(options, &position, &key, &value);) {
        const char *name = PyUnicode_AsUTF8AndSize(key, NULL);
        if (name == NULL) {
            return false;
        }
        const option_row *row = option_rows;
        while (row->name != NULL && strcmp(row->name, name) != 0) {
            row++;
        }
        if (row->name == NULL) {
            PyErr_Format(PyExc_TypeError, "the library has no option '%s'", name);
            return false;
        }
        if (!read_option(row, value, &self->options)) {
            return false;
        }
    }
    return true;
}

/* The buffer's axes are the frames, the slices, the rows and the columns. */
static bool read_layout(const Py_buffer *buffer, prad_image *image) {
    static const char signed_codes[] = "bhilq";
    static const char unsigned_codes[] = "BHILQ";
    const char *format = buffer->format + strspn(buffer->format, "@=<");
    const int code = strlen(format) == 1 ? *format : ' ';
    const bool is_signed = strchr(signed_codes, code) != NULL;
    if (buffer->ndim != 4 ||
        !(is_signed || strchr(unsigned_codes, code) != NULL || code == 'f' || code == 'd')) {
        PyErr_SetString(PyExc_TypeError, "voxels must be real numbers, along four axes");
        return false;
    }
    image->type = code == 'f' ? PRAD_FLOAT32
                  : code == 'd'
                      ? PRAD_FLOAT64
                      : (prad_voxel_type)(2 * __builtin_ctzl((size_t)buffer->itemsize) + is_signed);
    image->voxels = buffer->buf;
    for (int axis = 0; axis < 4; axis++) {
        image->size[axis] = (size_t)buffer->shape[3 - axis];
    }
    return true;
}

static bool read_image(request *self, PyObject *fields) {
    prad_image *image = &self->images[self->memory.image_count];
    Py_buffer *buffer = &self->buffers[self->memory.image_count];
    double(*rows)[3] = image->direction;
    double *spacing = image->spacing_mm;
    double *origin = image->origin_mm;
    PyObject *voxels = NULL;
    int has_spacing = 0;
    if (!PyArg_ParseTuple(fields, "yOdd(i(ddd)(ddd)(ddddddddd)p)", &image->name, &voxels,
                          &image->slope, &image->intercept, &image->dimensions, &spacing[0],
                          &spacing[1], &spacing[2], &origin[0], &origin[1], &origin[2], &rows[0][0],
                          &rows[0][1], &rows[0][2], &rows[1][0], &rows[1][1], &rows[1][2],
                          &rows[2][0], &rows[2][1], &rows[2][2], &has_spacing) ||
        PyObject_GetBuffer(voxels, buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
        return false;
    }
    self->memory.image_count++;
    image->direction_has_spacing = has_spacing;
    return read_layout(buffer, image);
}

bool request_read_images(request *self, PyObject *images) {
    const Py_ssize_t count = PyTuple_Size(images);
    if (count > MOST_IMAGES) {
        PyErr_SetString(PyExc_TypeError, "there are too many images");
        return false;
    }
    self->memory.images = self->images;
    for (Py_ssize_t index = 0; index < count; index++) {
        if (!read_image(self, PyTuple_GetItem(images, index))) {
            return false;
        }
    }
    return true;
}

void request_release(request *self) {
    for (size_t index = 0; index < self->memory.image_count; index++) {
        PyBuffer_Release(&self->buffers[index]);
    }
    PyMem_Free(self->options.set.items);
    PyMem_Free(self->options.column.items);
}
