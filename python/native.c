/* prostrad._native: the library's functions, called without the GIL. _native.pyi has the types. */
#include "exchange.h"

#include <string.h>

static const char capsule_name[] = "prostrad.prepared";

typedef struct function {
    const char *name;
    prad_status (*of_one)(const char *, const prad_options *, prad_outcome *);
    prad_status (*of_two)(const char *, const char *, const prad_options *, prad_outcome *);
    prad_status (*prepare)(const char *, const prad_options *, prad_prepared **, prad_outcome *);
    bool gives_rows;
} function;

static prad_status prepare_extraction(const char *Py_UNUSED(text), const prad_options *options,
                                      prad_prepared **prepared, prad_outcome *outcome) {
    return prad_prepare_extraction(options, prepared, outcome);
}

static const function functions[] = {
    {"extract_image", .of_two = prad_extract_image, .gives_rows = true},
    {"pyradiomics", .of_two = prad_pyradiomics, .gives_rows = true},
    {"maps", .of_two = prad_maps},
    {"fit", .of_two = prad_fit},
    {"predict", .of_two = prad_predict},
    {"extract", .of_one = prad_extract},
    {"train", .of_one = prad_train},
    {"run", .of_one = prad_run},
    {"prepare_extraction", .prepare = prepare_extraction},
    {"prepare_pyradiomics", .prepare = prad_prepare_pyradiomics},
    {0},
};

static const function *find_function(const char *name) {
    for (const function *each = functions; each->name != NULL; each++) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    PyErr_Format(PyExc_TypeError, "the library has no function '%s'", name);
    return NULL;
}

static void free_capsule(PyObject *capsule) {
    prad_prepared_free(PyCapsule_GetPointer(capsule, capsule_name));
}

/* Takes over `prepared`, which may be NULL. */
static PyObject *capsule_of(prad_prepared *prepared) {
    PyObject *capsule =
        prepared != NULL ? PyCapsule_New(prepared, capsule_name, free_capsule) : Py_NewRef(Py_None);
    if (capsule == NULL) {
        prad_prepared_free(prepared);
    }
    return capsule;
}

static PyObject *bytes_of(const byte_list *list) {
    return PyBytes_FromStringAndSize(list->bytes, (Py_ssize_t)list->size);
}

static PyObject *perform(const function *chosen, const char *const inputs[2], request *asked,
                         listener *hearer) {
    const prad_options *options = &asked->options;
    prad_prepared *prepared = NULL;
    prad_outcome outcome;
    listener_attach(hearer, asked, chosen->gives_rows);
    hearer->thread = PyEval_SaveThread();
    const prad_status status = chosen->of_one != NULL ? chosen->of_one(inputs[0], options, &outcome)
                               : chosen->of_two != NULL
                                   ? chosen->of_two(inputs[0], inputs[1], options, &outcome)
                                   : chosen->prepare(inputs[0], options, &prepared, &outcome);
    PyEval_RestoreThread(hearer->thread);
    if (hearer->has_raised || hearer->is_exhausted) {
        prad_prepared_free(prepared);
        return hearer->has_raised ? NULL : PyErr_NoMemory();
    }
    return Py_BuildValue("iyNNNN", status, status != PRAD_OK ? outcome.error.message : "",
                         bytes_of(&hearer->messages), bytes_of(&hearer->names),
                         bytes_of(&hearer->values), capsule_of(prepared));
}

static int optional_text(PyObject *object, void *text) {
    return object == Py_None || PyArg_Parse(object, "y", text);
}

static int optional_prepared(PyObject *object, void *prepared) {
    *(const void **)prepared =
        object != Py_None ? PyCapsule_GetPointer(object, capsule_name) : NULL;
    return PyErr_Occurred() == NULL;
}

static PyObject *call(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    const char *inputs[2] = {0};
    PyObject *options = NULL;
    PyObject *images = NULL;
    int hears_signals = 0;
    request asked = {0};
    listener hearer = {0};
    if (!PyArg_ParseTuple(arguments, "sO&O&O!O!O&OOp", &name, optional_text, &inputs[0],
                          optional_text, &inputs[1], &PyDict_Type, &options, &PyTuple_Type, &images,
                          optional_prepared, &asked.memory.prepared, &hearer.room_for_map,
                          &hearer.progress, &hears_signals)) {
        return NULL;
    }
    hearer.hears_signals = hears_signals;
    const function *chosen = find_function(name);
    PyObject *result = chosen != NULL && request_read_options(&asked, options) &&
                               request_read_images(&asked, images)
                           ? perform(chosen, inputs, &asked, &hearer)
                           : NULL;
    request_release(&asked);
    listener_release(&hearer);
    return result;
}

/* Quicker than dict(zip()), which counts with thousands of features of a small lesion. */
static PyObject *row_of(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *names = NULL;
    PyObject *values = NULL;
    Py_ssize_t number = 0;
    if (!PyArg_ParseTuple(arguments, "O!Sn", &PyDict_Type, &names, &values, &number)) {
        return NULL;
    }
    const Py_ssize_t row_size = PyDict_Size(names) * (Py_ssize_t)sizeof(double);
    if (number < 0 || (row_size > 0 && number >= PyBytes_Size(values) / row_size)) {
        return PyErr_Format(PyExc_IndexError, "there is no row %zd", number);
    }
    const char *next = PyBytes_AsString(values) + number * row_size;
    PyObject *row = PyDict_Copy(names);
    PyObject *name = NULL;
    for (Py_ssize_t position = 0; row != NULL && PyDict_Next(names, &position, &name, NULL);) {
        double value = 0;
        memcpy(&value, next, sizeof value);
        next += sizeof value;
        PyObject *item = PyFloat_FromDouble(value);
        if (item == NULL || PyDict_SetItem(row, name, item) != 0) {
            Py_CLEAR(row);
        }
        Py_XDECREF(item);
    }
    return row;
}

static PyObject *parameters(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const prad_prepared *prepared = PyCapsule_GetPointer(capsule, capsule_name);
    return prepared != NULL ? Py_BuildValue("y", prad_prepared_parameters(prepared)) : NULL;
}

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyUnicode_FromString(prad_version());
}

static PyMethodDef methods[] = {{"call", call, METH_VARARGS, NULL},
                                {"row_of", row_of, METH_VARARGS, NULL},
                                {"join_numbers", join_numbers, METH_O, NULL},
                                {"split_numbers", split_numbers, METH_VARARGS, NULL},
                                {"parameters", parameters, METH_O, NULL},
                                {"version", version, METH_NOARGS, NULL},
                                {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "prostrad._native",
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&definition);
}
