"""Records SciPy's, statsmodels' and scikit-learn's answers for the statistical tests."""

from typing import Any

import numpy as np
import scipy
import sklearn
import statsmodels
from numpy.typing import NDArray
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.multitest import multipletests

import recording

Floats = NDArray[np.float64]


def pair(result: Any) -> list[float]:
    return [float(result[0]), float(result[1])]


def tails() -> list[dict[str, float]]:
    return [
        {
            "value": value,
            "first": first,
            "second": second,
            "student": stats.t.sf(-value if second == 1 else value, first),
            "chi_squared": stats.chi2.sf(value, first),
            "fisher": stats.f.sf(value, first, second),
            "fisher_critical": stats.f.isf(0.025, first, second),
            "student_critical": stats.t.isf(0.025, first),
        }
        for value in (0.01, 0.9, 2.5, 40.0, 1700.0)
        for first in (1, 2.5, 14, 1783)
        for second in (1, 7.3, 900)
    ]


def placements(scores: Floats, positive: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    wins = (np.sign(scores[positive, None] - scores[None, ~positive]) + 1) / 2
    return wins.mean(1), wins.mean(0)


def delong(first: Floats, second: Floats, positive: NDArray[np.bool_]) -> list[float]:
    """The first AUC, its standard error, and the z of the difference, by the paper's matrices."""
    one, other = placements(first, positive), placements(second, positive)
    matrix = np.sum([np.cov(one[side], other[side]) / len(one[side]) for side in (0, 1)], axis=0)
    contrast = np.array([1, -1])
    gap = one[0].mean() - other[0].mean()
    return [one[0].mean(), np.sqrt(matrix[0, 0]), gap / np.sqrt(contrast @ matrix @ contrast)]


def groups(random: np.random.Generator, size: int, decimals: int) -> dict[str, Any]:
    first, second, third = (
        np.round(random.normal(mean, spread, count) * 4, decimals)
        for mean, spread, count in ((0.6, 1, size), (0, 2, size + 3), (0.2, 1, size))
    )
    positive = random.permutation(size) % 3 == 0
    ranks = stats.rankdata([first, second[:size], third], axis=1)
    friedman = stats.friedmanchisquare(*ranks.T)
    truth, guess = random.integers(0, 5, (2, 40))
    p = random.random(size) ** 4
    return {
        "groups": [first.tolist(), second.tolist(), third.tolist()],
        "t": pair(stats.ttest_ind(first, second)),
        "paired": pair(stats.ttest_rel(first, third)),
        "rank_sum": pair(stats.mannwhitneyu(first, second, method="asymptotic")),
        "greater": pair(
            stats.mannwhitneyu(first, second, alternative="greater", method="asymptotic")
        ),
        "kruskal": pair(stats.kruskal(first, second, third)),
        "ansari": pair(stats.ansari(first - np.median(first), second - np.median(second))),
        "spearman": pair(stats.spearmanr(first, third)),
        "kendall": [friedman[0] / (3 * (size - 1)), friedman[1]],
        "positive": positive.astype(int).tolist(),
        "delong": delong(first, third, positive),
        "p": p.tolist(),
        "holm": multipletests(p, method="holm")[1].tolist(),
        "confusion": confusion_matrix(truth, guess).ravel().tolist(),
        "kappa": cohen_kappa_score(truth, guess, weights="quadratic"),
    }


def main() -> None:
    random = np.random.default_rng(1)
    record = {
        "versions": {
            "scikit-learn": sklearn.__version__,
            "scipy": scipy.__version__,
            "statsmodels": statsmodels.__version__,
        },
        "tails": tails(),
        "cases": [groups(random, size, decimals) for size in (8, 21, 70) for decimals in (0, 6)],
    }
    recording.save("hypothesis", record)


if __name__ == "__main__":
    main()
