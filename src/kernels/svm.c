#include "kernels/svm.h"

#include "kernels/lane_sum.h"

static double aim_at_optimum(const prad_svm_rows *given) {
    const prad_svm_rows rows = *given;
    vector gap[PARTS] = {0};
    for (size_t start = 0; start < rows.length; start += PRAD_MOST_LANES) {
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const size_t at = start + part * LANES;
            const vector surplus = vector_load(rows.surplus + at);
            const vector loss = vector_load(rows.loss + at);
            const vector pull = vector_load(rows.pull + at);
            const vector slack = vector_load(rows.slack + at);
            const vector inverse = 1 / (pull * slack);
            const vector stiffness = pull * slack / (surplus * slack + loss * pull);
            vector_store(rows.inverse_pull + at, inverse * slack);
            vector_store(rows.inverse_slack + at, inverse * pull);
            vector_store(rows.stiffness + at, stiffness);
            vector_store(rows.surplus_aim + at, -surplus * pull);
            vector_store(rows.loss_aim + at, -loss * slack);
            vector_store(rows.drive + at, pull + stiffness * (loss - surplus));
            gap[part] += surplus * pull + loss * slack;
        }
    }
    return vector_total(gap);
}

static void aim_at_centre(const prad_svm_rows *given, double target) {
    const prad_svm_rows rows = *given;
    for (size_t at = 0; at < rows.length; at += LANES) {
        const vector pull_step = vector_load(rows.pull_step + at);
        const vector surplus_aim = vector_load(rows.surplus_aim + at) + target -
                                   vector_load(rows.surplus_step + at) * pull_step;
        const vector loss_aim =
            vector_load(rows.loss_aim + at) + target + vector_load(rows.loss_step + at) * pull_step;
        const vector wanted = surplus_aim * vector_load(rows.inverse_pull + at) -
                              loss_aim * vector_load(rows.inverse_slack + at);
        vector_store(rows.surplus_aim + at, surplus_aim);
        vector_store(rows.loss_aim + at, loss_aim);
        vector_store(rows.drive + at,
                     vector_load(rows.pull + at) + vector_load(rows.stiffness + at) * wanted);
    }
}

static double find_steps(const prad_svm_rows *given) {
    const prad_svm_rows rows = *given;
    vector fall = {0};
    for (size_t at = 0; at < rows.length; at += LANES) {
        const vector surplus = vector_load(rows.surplus + at);
        const vector loss = vector_load(rows.loss + at);
        const vector inverse_pull = vector_load(rows.inverse_pull + at);
        const vector inverse_slack = vector_load(rows.inverse_slack + at);
        const vector surplus_aim = vector_load(rows.surplus_aim + at);
        const vector loss_aim = vector_load(rows.loss_aim + at);
        const vector pull_step =
            vector_load(rows.stiffness + at) *
            (surplus_aim * inverse_pull - loss_aim * inverse_slack - vector_load(rows.move + at));
        const vector surplus_step = (surplus_aim - surplus * pull_step) * inverse_pull;
        const vector loss_step = (loss_aim + loss * pull_step) * inverse_slack;
        vector_store(rows.pull_step + at, pull_step);
        vector_store(rows.surplus_step + at, surplus_step);
        vector_store(rows.loss_step + at, loss_step);
        const vector primal =
            vector_min(surplus_step * loss, loss_step * surplus) / (surplus * loss);
        const vector dual = vector_min(pull_step * inverse_pull, -pull_step * inverse_slack);
        fall = vector_max(fall, -vector_min(primal, dual));
    }
    double largest = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        largest = fall[lane] > largest ? fall[lane] : largest;
    }
    return largest;
}

static double gap_after(const prad_svm_rows *given, double share) {
    const prad_svm_rows rows = *given;
    vector gap[PARTS] = {0};
    for (size_t start = 0; start < rows.length; start += PRAD_MOST_LANES) {
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const size_t at = start + part * LANES;
            const vector pull_step = share * vector_load(rows.pull_step + at);
            const vector surplus =
                vector_load(rows.surplus + at) + share * vector_load(rows.surplus_step + at);
            const vector loss =
                vector_load(rows.loss + at) + share * vector_load(rows.loss_step + at);
            gap[part] += surplus * (vector_load(rows.pull + at) + pull_step) +
                         loss * (vector_load(rows.slack + at) - pull_step);
        }
    }
    return vector_total(gap);
}

VECTOR_INLINE void add_share(double *values, const double *steps, double share) {
    vector_store(values, vector_load(values) + share * vector_load(steps));
}

static void advance(const prad_svm_rows *given, double share) {
    const prad_svm_rows rows = *given;
    for (size_t at = 0; at < rows.length; at += LANES) {
        add_share(rows.surplus + at, rows.surplus_step + at, share);
        add_share(rows.loss + at, rows.loss_step + at, share);
        add_share(rows.pull + at, rows.pull_step + at, share);
        add_share(rows.slack + at, rows.pull_step + at, -share);
    }
}

PRAD_DEFINE_KERNELS(svm) = {.aim_at_optimum = aim_at_optimum,
                            .aim_at_centre = aim_at_centre,
                            .find_steps = find_steps,
                            .gap_after = gap_after,
                            .advance = advance};
