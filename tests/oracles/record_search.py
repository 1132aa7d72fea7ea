"""Records scikit-learn's, SciPy's and statsmodels' answers for the tests of the subset search and
its learners."""

import itertools
from typing import Any

import numpy as np
import scipy
import sklearn
import statsmodels
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu
from sklearn.linear_model import Lasso
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.multitest import multipletests

import recording

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def table(
    random: np.random.Generator, rows: int, columns: int, positives: int, shift: float
) -> tuple[Floats, Flags]:
    """The first three columns carry the signal, and all have something in common."""
    positive = random.permutation(rows) < positives
    values = random.normal(size=(rows, columns)) + 0.5 * random.normal(size=(rows, 1))
    values[:, :3] += shift * positive[:, None]
    return np.round(values, 3), positive


def recorded(values: Floats, positive: Flags) -> dict[str, Any]:
    return {"positive": positive.astype(int).tolist(), "values": values.T.ravel().tolist()}


def neighbours(random: np.random.Generator) -> dict[str, Any]:
    values, positive = table(random, 40, 5, 15, 1)
    new, new_positive = table(random, 30, 5, 15, 1)
    distances = cdist(new, values, "correlation")
    return {
        **recorded(values, positive),
        "new": recorded(new, new_positive),
        "margins": (distances[:, ~positive].min(1) - distances[:, positive].min(1)).tolist(),
        "scores": {
            str(k): KNeighborsClassifier(k, metric="correlation", algorithm="brute")
            .fit(values, positive)
            .predict_proba(new)[:, 1]
            .tolist()
            for k in (1, 2, 5)
        },
        "min_max": MinMaxScaler().fit(values).transform(new).T.ravel().tolist(),
    }


def fit_machine(values: Floats, positive: Flags, cost: float, tolerance: float) -> SVC:
    model = SVC(kernel="linear", C=cost, tol=tolerance, max_iter=10**7)
    if model.fit(values, positive).fit_status_ != 0:
        raise RuntimeError(f"libsvm did not converge at C = {cost}")
    return model


def machine(values: Floats, positive: Flags, cost: float) -> dict[str, Any]:
    # From a C of 1, libsvm may never reach the tighter tolerance.
    model = fit_machine(values, positive, cost, 1e-8 if cost < 1 else 1e-6)
    scores = model.decision_function(values)
    found = {"c": cost, "weights": model.coef_[0].tolist(), "intercept": model.intercept_[0]}
    if scores[positive].min() < scores[~positive].max() and np.ptp(scores) > 1e-4:
        curve = Logit(positive, np.c_[np.ones(len(scores)), scores]).fit(disp=False)
        found["probabilities"] = curve.predict().tolist()
    return found


def machines(values: Floats, positive: Flags) -> dict[str, Any]:
    fits = [machine(values, positive, cost) for cost in (0.001, 0.1, 1, 30)]
    return {**recorded(values, positive), "fits": fits}


def lasso(values: Floats, positive: Flags) -> dict[str, Any]:
    """Rows are weighted by their class's share, and every seventh is held out."""
    weights = np.where(positive, positive.mean(), 1 - positive.mean())
    weights[::7] = 0
    centred = values - np.average(values, axis=0, weights=weights)
    scaled = centred / np.sqrt(np.average(centred**2, axis=0, weights=weights))
    largest = np.abs(np.average(scaled * positive[:, None], axis=0, weights=weights)).max()
    fits = []
    for penalty in largest * np.array([0.9, 0.3, 0.1, 0.01, 0.001]):
        model = Lasso(penalty, tol=1e-13, max_iter=10**6).fit(scaled, 1.0 * positive, weights)
        fits.append(
            {
                "penalty": penalty,
                "columns": np.flatnonzero(model.coef_).tolist(),
                "predictions": model.predict(scaled).tolist(),
            }
        )
    return {
        **recorded(values, positive),
        "weights": weights.tolist(),
        "largest": largest,
        "fits": fits,
    }


def rank_sum_search(values: Floats, positive: Flags) -> dict[str, Any]:
    subsets = list(itertools.combinations(range(values.shape[1]), 4))
    p, informedness = np.empty((2, len(subsets)))
    for index, subset in enumerate(subsets):
        chosen = values[:, subset]
        scores = fit_machine(chosen, positive, 1, 1e-4).decision_function(chosen)
        p[index] = mannwhitneyu(scores[positive], scores[~positive], method="asymptotic").pvalue
        informedness[index] = (scores[positive] > 0).mean() - (scores[~positive] > 0).mean()
    passed = multipletests(p, 0.001, "holm")[0]
    best = np.lexsort((p, -np.where(passed, informedness.round(12), -2)))[0]
    return {
        **recorded(values, positive),
        "subset": subsets[best],
        "significant": int(passed.sum()),
        "p": p[best],
        "merit": informedness[best],
    }


def main() -> None:
    random = np.random.default_rng(1)
    shapes = [(60, 4, 30, 1.0), (45, 3, 12, 0.7), (30, 4, 14, 5.0), (20, 25, 8, 0.5)]
    record = {
        "versions": {
            "scikit-learn": sklearn.__version__,
            "scipy": scipy.__version__,
            "statsmodels": statsmodels.__version__,
        },
        "neighbours": neighbours(random),
        "machines": [machines(*table(random, *shape)) for shape in shapes],
        "lasso": [lasso(*table(random, 50, 12, 18, 0.8)), lasso(*table(random, 30, 45, 17, 0.8))],
        "rank_sums": [rank_sum_search(*table(random, 70, 9, 32, shift)) for shift in (1.1, 0.0)],
    }
    recording.save("search", record)


if __name__ == "__main__":
    main()
