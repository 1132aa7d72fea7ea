/* The passes over the rows in an interior-point step of the support vector machine. */
#ifndef PRAD_KERNELS_SVM_H
#define PRAD_KERNELS_SVM_H

#include "kernels/dispatch.h"

/* Each row has label * score + loss - 1 = surplus. These four stay positive, and at the optimum
 * surplus * pull and loss * slack are 0. pull + slack = C. */
typedef struct prad_svm_rows {
    size_t length; /* A multiple of PRAD_MOST_LANES. */
    double *surplus;
    double *loss;
    double *pull; /* The dual weight. */
    double *slack;
    /* The kernels' own. */
    double *inverse_pull;
    double *inverse_slack;
    double *surplus_aim; /* What the step is to add to surplus * pull. */
    double *loss_aim;
    double *surplus_step;
    double *loss_step;
    double *pull_step;
    /* Newton's equations give each row the new pull `drive` - `stiffness` * `move`, where `move` is
     * the change in label * score. */
    double *stiffness;
    double *drive;
    double *move;
} prad_svm_rows;

typedef struct prad_svm_kernels {
    /* Sets the stiffness, and the drive that would make both products 0. Returns their sum. */
    double (*aim_at_optimum)(const prad_svm_rows *rows);
    /* Sets the drive that would make each product `target`, allowing for the last step's curvature.
     */
    void (*aim_at_centre)(const prad_svm_rows *rows, double target);
    /* Turns the moves into steps. Returns the largest share by which any value would fall. */
    double (*find_steps)(const prad_svm_rows *rows);
    /* The sum of the products, were so much of the step taken. */
    double (*gap_after)(const prad_svm_rows *rows, double share);
    void (*advance)(const prad_svm_rows *rows, double share);
} prad_svm_kernels;

PRAD_DECLARE_KERNELS(svm)

#endif
