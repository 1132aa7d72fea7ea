/* Rows of numbers to and from CSV, where Python's repr() and float() would outlast a study. */
#include "exchange.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* Spells it as repr() does, without ".0", since the number may be a name: 100000, not 1e+05.
   Returns the end of the text, or NULL with an exception set. */
static char *spell(double number, char *text) {
    const size_t length = prad_number_format(number, text);
    const bool wants_exponent = number != 0 && (fabs(number) < 1e-4 || fabs(number) >= 1e16);
    if (wants_exponent == (memchr(text, 'e', length) != NULL)) {
        return text + length;
    }
    char *spelled = PyOS_double_to_string(number, 'r', 0, 0, NULL);
    char *end = spelled != NULL ? stpcpy(text, spelled) : NULL;
    PyMem_Free(spelled);
    return end;
}

PyObject *join_numbers(PyObject *Py_UNUSED(module), PyObject *doubles) {
    const char *bytes = PyBytes_AsString(doubles);
    if (bytes == NULL) {
        return NULL;
    }
    const size_t count = (size_t)PyBytes_Size(doubles) / sizeof(double);
    char *text = PyMem_Calloc(count, PRAD_NUMBER_SIZE);
    if (text == NULL) {
        return PyErr_NoMemory();
    }
    char *end = text;
    for (size_t index = 0; end != NULL && index < count; index++) {
        double number = 0;
        memcpy(&number, bytes + index * sizeof number, sizeof number);
        if (index > 0) {
            *end++ = ',';
        }
        end = isnan(number) ? end : spell(number, end);
    }
    PyObject *joined = end != NULL ? PyUnicode_FromStringAndSize(text, end - text) : NULL;
    PyMem_Free(text);
    return joined;
}

PyObject *split_numbers(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *text = NULL;
    Py_ssize_t length = 0;
    Py_buffer doubles;
    if (!PyArg_ParseTuple(arguments, "s#w*", &text, &length, &doubles)) {
        return NULL;
    }
    const char *end = text + length;
    for (size_t left = (size_t)doubles.len / sizeof(double); end != NULL && left > 0; left--) {
        const char *comma = memrchr(text, ',', (size_t)(end - text));
        double number = NAN;
        const bool is_read =
            comma != NULL &&
            (comma + 1 == end || prad_number_parse(comma + 1, (size_t)(end - comma - 1), &number));
        memcpy((char *)doubles.buf + (left - 1) * sizeof number, &number, sizeof number);
        end = is_read ? comma : NULL;
    }
    PyBuffer_Release(&doubles);
    return end != NULL ? PyUnicode_FromStringAndSize(text, end - text)
                       : PyErr_Format(PyExc_ValueError, "a row does not end in its features");
}
