"""Records scikit-learn's trees and forests, and neuroCombat, in models.json."""

from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from neuroCombat import neuroCombat
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import recording


def by_column(values: NDArray[Any]) -> list[float]:
    return list(values.T.ravel().tolist())


def draw_labels(scaled: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.int64]:
    odds = 1.5 * scaled[:, 0] + 2 * scaled[:, 1] * scaled[:, 2] + 1.5 * (scaled[:, 3] > 0.5) - 0.5
    return np.asarray(odds + random.logistic(size=len(odds)) > 0, dtype=np.int64)


def tree(random: np.random.Generator, leaf: int) -> dict[str, Any]:
    """With 32 equally frequent values in a column, every cut is tried."""
    values = np.column_stack([random.permutation(np.arange(640) % 32) for _ in range(6)])
    positive = draw_labels((values - 15.5) / 9, random)
    votes = [
        DecisionTreeClassifier(min_samples_leaf=leaf, random_state=seed)
        .fit(sign * values, positive)
        .predict_proba(sign * values)[:, 1]
        for seed in range(20)
        for sign in (1, -1)
    ]
    if np.ptp(votes, axis=0).any():
        print("Two cuts are equally good, so the tree is not unique; drawing again")
        return tree(random, leaf)
    return {
        "leaf": leaf,
        "values": by_column(values),
        "positive": positive.tolist(),
        "votes": votes[0].round(6).tolist(),
    }


def forest(random: np.random.Generator) -> dict[str, Any]:
    values = random.normal(size=(800, 9)).round(2)
    positive = draw_labels(values, random)
    model = RandomForestClassifier(2000, min_samples_leaf=2, random_state=0)
    model.fit(values[:500], positive[:500])
    return {
        "training": {"values": by_column(values[:500]), "positive": positive[:500].tolist()},
        "test": {"values": by_column(values[500:]), "positive": positive[500:].tolist()},
        "votes": model.predict_proba(values[500:])[:, 1].round(4).tolist(),
    }


def combat(random: np.random.Generator) -> dict[str, Any]:
    site = random.permutation(np.repeat([0, 1, 2], [30, 14, 6]))
    shifts, stretches = random.normal(size=(3, 12)), random.lognormal(sigma=0.5, size=(3, 12))
    values = random.normal(size=(len(site), 12)) * stretches[site] + shifts[site]
    values = (values * random.uniform(1, 50, 12) + 100).round(2)
    adjusted = neuroCombat(values.T, pd.DataFrame({"site": site}), "site")["data"].T
    return {
        "site": site.tolist(),
        "values": by_column(values),
        "positive": (np.arange(len(site)) % 2).tolist(),
        "adjusted": by_column(adjusted.round(8)),
    }


def main() -> None:
    random = np.random.default_rng(0)
    record = {
        "versions": {name: version(name) for name in ("numpy", "scikit-learn", "neuroCombat")},
        "trees": [tree(random, leaf) for leaf in (20, 45)],
        "forest": forest(random),
        "combat": combat(random),
    }
    recording.save("models", record)


if __name__ == "__main__":
    main()
