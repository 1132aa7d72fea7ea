"""The detection pipeline in NumPy and scikit-learn, with nothing shared between its fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]
Flags = NDArray[np.bool_]

RIDGE = 1e-6
LEAST_ALPHA = 0.9


@dataclass(frozen=True)
class Sample:
    """A row per voxel, which stands for `weight` voxels."""

    values: Floats
    positive: Flags
    patient: Whole
    weight: Whole

    def without(self, patient: int) -> "Sample":
        kept = self.patient != patient
        return Sample(self.values[kept], self.positive[kept], self.patient[kept], self.weight[kept])


def percentiles(sample: Sample) -> Floats:
    """By patient, percentile and feature."""
    rows = [sample.patient == patient for patient in np.unique(sample.patient)]
    wholes = (np.repeat(sample.values[own], sample.weight[own], axis=0) for own in rows)
    return np.array([np.percentile(whole, np.arange(5, 100, 5), axis=0) for whole in wholes])


def alphas(table: Floats) -> Floats:
    patients = len(table)
    with np.errstate(invalid="ignore"):
        ratio = table.var(axis=1).sum(axis=0) / table.sum(axis=0).var(axis=0)
    return np.asarray(patients / (patients - 1) * (1 - ratio))


def aucs(sample: Sample, columns: Whole) -> Floats:
    return np.array(
        [
            roc_auc_score(sample.positive, sample.values[:, column], sample_weight=sample.weight)
            for column in columns
        ]
    )


def choose(sample: Sample, table: Floats, count: int) -> Whole:
    passed = np.flatnonzero(alphas(table) > LEAST_ALPHA)
    strength = np.round(np.abs(aucs(sample, passed) - 0.5), 13)
    return np.sort(passed[np.argsort(-strength, kind="stable")[:count]])


def log_odds(sample: Sample, chosen: Whole, values: Floats) -> Floats:
    """Those of `values`, by a model of the chosen features."""
    scaler = StandardScaler().fit(sample.values[:, chosen], sample_weight=sample.weight)
    model = LogisticRegression(
        C=1 / (RIDGE * sample.weight.sum()), solver="newton-cholesky", tol=1e-12, max_iter=1000
    )
    model.fit(scaler.transform(sample.values[:, chosen]), sample.positive, sample.weight)
    return np.asarray(model.decision_function(scaler.transform(values[:, chosen])))
