"""Records scikit-learn's and SciPy's answers for the tests of statistics and learning."""

import itertools
from typing import Any

import numpy as np
import scipy
import sklearn
from numpy.typing import NDArray
from scipy.stats import norm, spearmanr
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from recording import listed, save

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
COSTS = [0.01, 0.3, 10.0]


def ledell(scores: Floats, positive: Flags) -> list[float]:
    wins = (np.sign(scores[positive, None] - scores[None, ~positive]) + 1) / 2
    variance = wins.mean(1).var() / positive.sum() + wins.mean(0).var() / (~positive).sum()
    reach = norm.ppf(0.975) * np.sqrt(variance)
    auc = roc_auc_score(positive, scores)
    return [auc, max(0, auc - reach), min(1, auc + reach)]


def statistics(random: np.random.Generator, decimals: int) -> dict[str, Any]:
    positive = random.random(40) < 0.4
    scores = np.round(random.normal(size=40) + positive, decimals)
    other = np.round(scores + random.normal(size=40), decimals)
    other[::7] = np.nan
    false_rate, true_rate, _ = roc_curve(positive, scores)
    return {
        "positive": positive.astype(int).tolist(),
        "scores": listed(scores),
        "other": listed(other),
        "ledell": ledell(scores, positive),
        "false_positive_rate": listed(false_rate),
        "true_positive_rate": listed(true_rate),
        "spearman": spearmanr(scores, other, nan_policy="omit").statistic,
    }


def strongest(values: Floats, positive: Flags, keep: int) -> list[int]:
    lead = np.nansum(np.sign(values[positive, None] - values[None, ~positive]), axis=(0, 1))
    return sorted(np.argsort(-np.abs(lead), kind="stable")[:keep].tolist())


def fit_and_score(
    values: Floats, positive: Flags, patient: Floats, train: Flags, penalty: str
) -> tuple[Floats, float]:
    """Every patient has a row of each class, so with as many inner folds as patients each fold is
    one patient, whatever the random stream."""
    kept = values[:, strongest(values[train], positive[train], 4)]
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    scaled.fit(kept[train])
    learner = LogisticRegression(
        solver="liblinear",
        l1_ratio=float(penalty == "l1"),
        tol=1e-9,
        max_iter=10**5,
        random_state=0,
    )
    search = GridSearchCV(
        learner, {"C": COSTS}, scoring="roc_auc", cv=PredefinedSplit(patient[train])
    )
    search.fit(scaled.transform(kept[train]), positive[train])
    return search.decision_function(scaled.transform(kept)), search.best_params_["C"]


def nested(values: Floats, positive: Flags, patient: Floats, penalty: str) -> dict[str, Any]:
    wins = np.zeros((len(patient), len(patient)))
    chosen = []
    for first, second in itertools.combinations_with_replacement(np.unique(patient), 2):
        train = (patient != first) & (patient != second)
        scores, cost = fit_and_score(values, positive, patient, train, penalty)
        chosen.append(cost)
        pairs = np.outer(patient == first, patient == second)
        pairs = (pairs | pairs.T) & ~np.eye(len(patient), dtype=bool)
        wins[pairs] = ((np.sign(scores[:, None] - scores[None, :]) + 1) / 2)[pairs]
    final, _ = fit_and_score(values, positive, patient, patient >= 0, penalty)
    return {
        "wins": listed(wins.sum(1)),
        "auc": wins[np.ix_(positive, ~positive)].mean(),
        "ledell": ledell(wins.sum(1), positive),
        "cost_shares": [chosen.count(cost) / len(chosen) for cost in COSTS],
        "final_scores": listed(final),
    }


def study(random: np.random.Generator) -> dict[str, Any]:
    patient = np.repeat(np.arange(12.0), 2)
    positive = np.tile([True, False], 12)
    values = random.normal(size=(24, 10)) + np.outer(positive, np.linspace(1.2, -0.6, 10))
    values = np.round(values * np.logspace(-1, 3, 10) + 5, 4)
    values[random.random(values.shape) < 0.08] = np.nan
    imputed = SimpleImputer(strategy="median").fit_transform(values)
    return {
        "patient": listed(patient),
        "positive": positive.astype(int).tolist(),
        "values": listed(values),
        "scaled": listed(StandardScaler().fit_transform(values)),
        "imputed": listed(imputed),
        "l1": nested(values, positive, patient, "l1"),
        "l2": nested(values, positive, patient, "l2"),
    }


def main() -> None:
    random = np.random.default_rng(1)
    record = {
        "versions": {"scikit-learn": sklearn.__version__, "scipy": scipy.__version__},
        "statistics": [statistics(random, decimals) for decimals in (0, 1, 4)],
        "study": study(random),
    }
    save("learning", record)


if __name__ == "__main__":
    main()
