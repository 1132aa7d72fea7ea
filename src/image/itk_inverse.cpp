#include "image/itk_inverse.h"

#include <vnl/algo/vnl_matrix_inverse.h>

#include <new>

prad_status prad_itk_invert(prad_affine *affine) try {
    vnl_matrix<double> matrix(3, 3);
    for (unsigned row = 0; row < 3; row++) {
        matrix.set_row(row, affine->rows[row]);
    }
    matrix = vnl_matrix_inverse<double>(matrix).inverse();
    for (unsigned row = 0; row < 3; row++) {
        matrix.get_row(row).copy_out(affine->rows[row]);
    }
    return PRAD_OK;
} catch (const std::bad_alloc &) {
    return PRAD_ERROR_MEMORY;
}
