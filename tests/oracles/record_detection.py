"""Records scikit-learn's leave-one-patient-out fits of a small weighted sample."""

from typing import Any

import numpy as np
import sklearn
from sklearn.metrics import roc_curve

import detection_oracle as oracle
import recording

PATIENTS = 9
TOP = 4


def simulate(random: np.random.Generator) -> oracle.Sample:
    patient = np.repeat(np.arange(PATIENTS), random.integers(30, 60, PATIENTS))
    positive = (random.random(len(patient)) < 0.3) & (patient % 4 != 3)
    values = random.normal(size=(len(patient), 12))
    values += np.outer(positive, [0.5, -0.5, 0.45, 0.4, -0.4, 0.35, 0, 0, 2, 0, 0, 0])
    values[:, 3] = np.round(values[:, 3])  # Ties.
    values[:, 7] = 2 * values[:, 0]  # Collinear.
    values[patient == 2, 8] *= 60  # The strongest passes the ICC filter only without this patient.
    values[:, 9] = 5
    values[:, 10] += 1e4
    weight = np.where(positive, random.integers(1, 4, len(patient)), 20 + 9 * patient)
    return oracle.Sample(np.round(values, 4), positive, patient, weight)


def fit(sample: oracle.Sample, held: int, chosen: oracle.Whole | None = None) -> dict[str, Any]:
    training = sample.without(held)
    if chosen is None:
        chosen = oracle.choose(training, oracle.percentiles(training), TOP)
    scores = oracle.log_odds(training, chosen, sample.values)
    return {"chosen": chosen.tolist(), "scores": np.round(scores, 9).tolist()}


def main() -> None:
    sample = simulate(np.random.default_rng(4))
    table = oracle.percentiles(sample)
    whole = fit(sample, -1)
    false_rate, true_rate, thresholds = roc_curve(
        sample.positive, sample.values[:, 0], sample_weight=sample.weight
    )
    record = {
        "versions": {"scikit-learn": sklearn.__version__, "numpy": np.__version__},
        "values": sample.values.T.ravel().tolist(),
        "positive": sample.positive.astype(int).tolist(),
        "patient": sample.patient.tolist(),
        "weight": sample.weight.tolist(),
        "percentiles": table[0].T.ravel().tolist(),
        "passed": int((oracle.alphas(table) > oracle.LEAST_ALPHA).sum()),
        "aucs": oracle.aucs(sample, np.arange(sample.values.shape[1])).tolist(),
        "threshold": thresholds[np.argmax(true_rate - false_rate)],
        "whole": whole,
        "leak_free": [fit(sample, held) for held in range(PATIENTS)],
        "published": [fit(sample, held, np.array(whole["chosen"])) for held in range(PATIENTS)],
    }
    recording.save("detection", record)


if __name__ == "__main__":
    main()
