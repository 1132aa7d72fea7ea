"""Records liblinear's optima, through scikit-learn, in logistic.json."""

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

import recording

COSTS = [0.001, 0.01, 0.1, 1.0, 10.0]
FOLDS = 4
TOLERANCE = 1e-10
# Rows, features, and the strength of the signal. The last table is wide enough to be screened.
TABLES = {"tall": (90, 7, 1.0), "separable": (21, 5, 100.0), "wide": (26, 150, 2.0)}


def fit(
    values: NDArray[np.float64], positive: NDArray[np.bool_], l1_ratio: float, cost: float
) -> NDArray[np.float64]:
    """The weights, then the intercept."""
    model = LogisticRegression(
        solver="liblinear",
        l1_ratio=l1_ratio,
        C=cost,
        tol=TOLERANCE,
        max_iter=10_000,
        random_state=0,
    ).fit(values, positive)
    return np.append(model.coef_, model.intercept_)


def answers(
    values: NDArray[np.float64], positive: NDArray[np.bool_], l1_ratio: float
) -> dict[str, list[float]]:
    fold = np.arange(len(positive)) % FOLDS
    scores = np.zeros((len(COSTS), len(positive)))
    for index, cost in enumerate(COSTS):
        for out in range(FOLDS):
            weights = fit(values[fold != out], positive[fold != out], l1_ratio, cost)
            scores[index, fold == out] = values[fold == out] @ weights[:-1] + weights[-1]
    final = np.array([fit(values, positive, l1_ratio, cost) for cost in COSTS])
    return {
        "weights": [float(f"{weight:.10g}") for weight in final.ravel()],
        "scores": [float(f"{score:.7g}") for score in scores.ravel()],
    }


def record(name: str, rows: int, features: int, signal: float) -> dict[str, object]:
    random = np.random.default_rng(rows)
    values = np.round(random.normal(size=(rows, features)) + random.normal(size=(rows, 1)), 3)
    positive = signal * (values[:, 0] - values[:, 1] + 0.4) + random.logistic(size=rows) > 0
    return {
        "name": name,
        "values": values.T.ravel().tolist(),
        "positive": positive.astype(int).tolist(),
        "l1": answers(values, positive, 1.0),
        "l2": answers(values, positive, 0.0),
    }


def main() -> None:
    document = {
        "versions": {"scikit-learn": sklearn.__version__, "numpy": np.__version__},
        "tolerance": TOLERANCE,
        "costs": COSTS,
        "folds": FOLDS,
        "tables": [record(name, *shape) for name, shape in TABLES.items()],
    }
    recording.save("logistic", document)


if __name__ == "__main__":
    main()
