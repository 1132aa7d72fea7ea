"""Records pingouin's ICCs, SciPy's rankings and scikit-learn's ridge regression."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
import pingouin
import scipy
import sklearn
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu, spearmanr
from sklearn.linear_model import Ridge

from recording import listed, save

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
FORMS = ("ICC(C,1)", "ICC(1,1)", "ICC(A,1)")


def icc_case(values: Floats) -> dict[str, Any]:
    long = pd.DataFrame(values).reset_index().melt(id_vars="index")
    table = pingouin.intraclass_corr(long, "index", "variable", "value", nan_policy="omit")
    rows = table.set_index("Type").loc[list(FORMS)]
    return {
        "repeats": values.shape[1],
        "values": listed(values),
        "icc": rows["ICC"].tolist(),
        "limits": np.concatenate(rows["CI95"].tolist()).tolist(),
    }


def icc_cases(random: np.random.Generator) -> list[dict[str, Any]]:
    cases = []
    for subjects, repeats, noise in ((15, 2, 0.3), (9, 4, 1), (3, 2, 0.2), (40, 3, 0.02)):
        truth = random.normal(size=(subjects, 1)) + 0.3 * np.arange(repeats)
        cases.append(np.round(50 + truth + noise * random.normal(size=truth.shape), 4))
    opposed = np.round(random.normal(size=(12, 1)) * [1, -0.3] + random.normal(size=(12, 2)) / 2, 3)
    gapped = cases[1].copy()
    gapped[[0, 5], [2, 0]] = np.nan
    return [icc_case(values) for values in (*cases, opposed, gapped)]


def ridge(values: Floats, positive: Flags, training: Flags, penalty: float) -> Floats:
    design = np.column_stack([np.ones(len(values)), values])
    model = Ridge(penalty, fit_intercept=False, solver="svd")
    return np.asarray(model.fit(design[training], 2.0 * positive[training] - 1).predict(design))


def pair_auc(values: Floats, positive: Flags, penalty: float) -> float:
    """By refitting."""
    leads = []
    for pair in itertools.product(np.flatnonzero(positive), np.flatnonzero(~positive)):
        scores = ridge(values, positive, ~np.isin(np.arange(len(values)), pair), penalty)
        leads.append(np.sign(np.round(scores[pair[0]] - scores[pair[1]], 10)))
    return float((1 + np.mean(leads)) / 2)


def mrmr_scores(values: Floats, grade: Floats) -> Floats:
    squares = np.minimum(spearmanr(values, grade).statistic ** 2, 1 - 1e-12)
    information = -0.5 * np.log(1 - squares)
    scores = np.full(values.shape[1], np.nan)
    while np.isnan(scores).any():
        chosen = ~np.isnan(scores)
        redundancy = information[:-1, :-1][:, chosen].sum(axis=1) / max(1, chosen.sum())
        offers = np.where(chosen, -np.inf, information[-1, :-1] - redundancy)
        scores[offers.argmax()] = offers.max()
    return scores


def study(random: np.random.Generator) -> dict[str, Any]:
    grade = random.choice([1.0, 2, 3, 5], 26, p=[0.3, 0.3, 0.2, 0.2])
    positive = grade > 1
    values = random.normal(size=(26, 12)) + grade[:, None] * np.linspace(-0.5, 0.5, 12)
    values[:, 3] = np.exp(values[:, 3])
    values[:, 4] += 2 * values[:, 0]
    values = np.round(values, 3)
    values[:, 8:10] = np.round(values[:, 8:10])
    scaled = (values - values.mean(axis=0)) / values.std(axis=0)
    everyone = np.ones_like(positive)
    return {
        "positive": positive.astype(int).tolist(),
        "grade": grade.tolist(),
        "values": listed(values),
        "auc": [pair_auc(column[:, None], positive, 1) for column in scaled.T],
        "wilcoxon": listed(
            mannwhitneyu(values[positive], values[~positive], method="asymptotic").pvalue
        ),
        "spearman": listed(np.abs(spearmanr(values, grade).statistic[-1, :-1])),
        "mrmr": listed(mrmr_scores(values, grade)),
        "scores": listed(ridge(scaled, positive, everyone, 2)),
        "pair_auc": pair_auc(values, positive, 2),
    }


def main() -> None:
    pingouin.options["round.column.CI95"] = None
    random = np.random.default_rng(0)
    libraries = (np, scipy, sklearn, pingouin)
    record = {
        "versions": {library.__name__: library.__version__ for library in libraries},
        "icc": icc_cases(random),
        "study": study(random),
    }
    save("repeatability", record)


if __name__ == "__main__":
    main()
