"""Simulated feature tables, and the scikit-learn models that `default` is compared with on them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegressionCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rule = Callable[[Floats, np.random.Generator], Floats]


def dense(values: Floats, random: np.random.Generator) -> Floats:
    return values @ random.normal(size=values.shape[1])


def sparse(values: Floats, random: np.random.Generator) -> Floats:
    return np.asarray(values[:, :4] @ random.choice([-1.0, 1.0], 4))


def interactions(values: Floats, _: np.random.Generator) -> Floats:
    first, second, third, fourth = values[:, :4].T
    return np.asarray(first * second + 0.7 * first + third * (fourth > 0))


def thresholds(values: Floats, _: np.random.Generator) -> Floats:
    first, second, third, fourth = values[:, :4].T
    return np.asarray(1.0 * (first > 0.5) + (np.abs(second) > 1) + (third > 0) * (fourth < 0.3))


@dataclass(frozen=True)
class Scenario:
    name: str
    rule: Rule
    rows: int
    features: int
    shared: float = 0.0  # The share of a feature's variance that comes from eight common factors.
    heavy: bool = False  # A third of the features are log-normal, and a third have long tails.
    offset: float = 0.0  # Of the log odds, whose standard deviation is 2.

    def draw(self, seed: int, new_rows: int) -> tuple[Floats, Flags]:
        """The table's rows, and then so many more from the same source."""
        random = np.random.default_rng([seed, self.rows, self.features])
        rows = self.rows + new_rows
        factors = random.normal(size=(rows, 8))[:, np.arange(self.features) % 8]
        values = np.sqrt(1 - self.shared) * random.normal(size=factors.shape)
        values += np.sqrt(self.shared) * factors
        signal = self.rule(values, random)
        odds = 2 * (signal - signal.mean()) / signal.std() + self.offset
        if self.heavy:
            values[:, 0::3] = np.exp(1.2 * values[:, 0::3])
            values[:, 1::3] = np.sinh(1.5 * values[:, 1::3])
        return values.round(4), odds + random.logistic(size=rows) > 0


SCENARIOS = (
    Scenario("dense", dense, 40, 10),
    Scenario("dense", dense, 200, 30, shared=0.4),
    Scenario("dense", dense, 1000, 100),
    Scenario("dense, wide", dense, 100, 1000, shared=0.6),
    Scenario("dense, rare positives", dense, 300, 30, shared=0.4, offset=-3.5),
    Scenario("sparse", sparse, 60, 20, shared=0.3),
    Scenario("sparse", sparse, 300, 100, shared=0.3),
    Scenario("sparse, wide", sparse, 120, 1000, shared=0.3),
    Scenario("interactions", interactions, 150, 10),
    Scenario("interactions", interactions, 600, 40, shared=0.3),
    Scenario("interactions", interactions, 3000, 20),
    Scenario("thresholds", thresholds, 80, 10),
    Scenario("thresholds", thresholds, 400, 50, shared=0.3),
    Scenario("thresholds", thresholds, 2000, 10),
    Scenario("heavy tails", dense, 150, 60, shared=0.5, heavy=True),
    Scenario("heavy tails, sparse", sparse, 500, 30, heavy=True),
)


def write_table(path: Path, values: Floats, positive: Flags, patients: NDArray[np.intp]) -> Path:
    table = pd.DataFrame(values).add_prefix("f")
    table.insert(0, "outcome", positive.astype(int))
    table.insert(0, "patient", [f"p{patient:05}" for patient in patients])
    table.to_csv(path, index=False)
    return path


def ridge() -> Pipeline:
    search = LogisticRegressionCV(
        Cs=10,
        cv=5,
        scoring="neg_log_loss",
        l1_ratios=(0,),
        max_iter=1000,
        use_legacy_attributes=False,
    )
    return make_pipeline(StandardScaler(), search)


def forest() -> RandomForestClassifier:
    return RandomForestClassifier(n_estimators=300, random_state=0)
