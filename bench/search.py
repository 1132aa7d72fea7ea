"""The searches of feature subsets, against scikit-learn and numba, on real features.

Both protocols run as published. The neighbour searches share our folds. The support vector
protocols draw their own inner folds and copies, so they are compared on the search itself: from the
features that the peer's LASSO keeps, both must pick the same four.
"""

import itertools
import json
import math
import warnings
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import harness

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

SIZES = range(3, 7)
SAMPLED_SUBSETS = 200
NUMBA_FEATURES = 24
RUNS = 100
SAMPLED_RUNS = 3
MOST_KEPT = 17
# The transition zone's lesions by Grade Group in Jensen et al., and their five tasks.
GRADE_COUNTS = (22, 20, 11, 5, 4)
TASKS = ((1,), (2,), (1, 2), (3,), (4, 5))

NEIGHBOURS = {
    "pipeline": ["scale", {"subset_search": {"fewest": 3, "most": 6}}, "knn"],
    "validation": {
        "method": "k-fold",
        "folds": 3,
        "repeats": 1,
        "average": "folds",
        "grouped": False,
        "before_split": ["scale", "subset_search"],
        "interval": "delong",
    },
}


def machine_design(fewest: int, most: int) -> dict[str, Any]:
    search = {"fewest": 4, "criterion": "rank-sum", "learner": [{"svm": {"c": [1]}}]}
    return {
        "pipeline": [
            *("min_max", {"lasso": {"fewest": fewest, "most": most}}, "scale"),
            *({"subset_search": search}, "augment"),
            {"svm": {"repeats": RUNS, "keep": "best-fold"}},
        ],
        "validation": {
            "method": "margin",
            "test_share": 0.25,
            "grouped": False,
            "before_split": ["min_max", "lasso", "scale", "subset_search", "augment"],
            "interval": "stratified",
        },
    }


@dataclass(frozen=True)
class Found:
    seconds: float
    auc: float
    features: list[int]
    folds: list[int]


def validate(
    setup: harness.Setup, design: object, values: Floats, positive: Flags, *options: object
) -> Found:
    """`options` are the threads and, perhaps, "baseline"."""
    path = setup.scratch / "table.csv"
    pd.DataFrame(np.c_[positive, values]).add_prefix("c").to_csv(path, index=False)
    command = [setup.programs / "search", path, json.dumps(design), *options]
    return Found(**json.loads(setup.time_process(command, cores=1 + (2 in options)).result))


def real_table(setup: harness.Setup, rows: int, columns: int) -> tuple[Floats, Flags]:
    table = pd.read_csv(setup.data / "toivonen2019/lesion_radiomics.csv.gz")
    table = table.sample(rows, random_state=0)
    features = table.drop(columns=["id", "gleason_group"])
    features = features.loc[:, features.nunique() == rows].sample(columns, axis=1, random_state=0)
    return features.to_numpy(float), (table["gleason_group"] > 0).to_numpy()


def neighbour_auc(values: Floats, positive: Flags, folds: list[int]) -> float:
    learner = KNeighborsClassifier(1, metric="correlation", algorithm="brute")
    split = PredefinedSplit(folds)
    return float(cross_val_score(learner, values, positive, cv=split, scoring="roc_auc").mean())


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator, unused-ignore]
def numba_aucs(values: Floats, positive: Flags, fold: Integers, subsets: Integers) -> Floats:
    rows, size = len(values), subsets.shape[1]
    weights = np.array(
        [1 / 6 / np.sum((fold == fold[row]) & (positive == positive[row])) for row in range(rows)]
    )
    aucs = np.zeros(len(subsets))
    profiles = np.empty((size, rows))
    correlations = np.empty(rows)
    for index, subset in enumerate(subsets):
        for row in range(rows):
            total = squares = 0.0
            for column in subset:
                total += values[row, column]
            for column in subset:
                squares += (values[row, column] - total / size) ** 2
            factor = 1 / math.sqrt(squares)
            for place, column in enumerate(subset):
                profiles[place, row] = (values[row, column] - total / size) * factor
        for row in range(rows):
            for other in range(rows):
                correlations[other] = -4.0 * (fold[other] == fold[row])
            for place in range(size):
                for other in range(rows):
                    correlations[other] += profiles[place, row] * profiles[place, other]
            aucs[index] += weights[row] * (positive[correlations.argmax()] == positive[row])
    return aucs


def numba_search(values: Floats, positive: Flags, folds: list[int]) -> tuple[float, list[int]]:
    """The seconds for each subset, and the winner."""
    columns = range(values.shape[1])
    lists = [np.array(list(itertools.combinations(columns, size))) for size in SIZES]
    numba_aucs(values, positive, np.array(folds), lists[0][:1])
    timed = harness.time_call(
        lambda: [numba_aucs(values, positive, np.array(folds), subsets) for subsets in lists]
    )
    aucs = np.concatenate(timed.result).round(12)
    winner = next(itertools.islice(itertools.chain(*lists), int(aucs.argmax()), None))
    return timed.seconds / len(aucs), winner.tolist()


def measure_neighbours(setup: harness.Setup) -> list[harness.Row]:
    values, positive = real_table(setup, sum(GRADE_COUNTS), 38)
    scaled = np.ascontiguousarray(scale(values))
    count = sum(math.comb(38, size) for size in SIZES)
    random = np.random.default_rng(0)
    grade = random.permutation(np.repeat(np.arange(1, 6), GRADE_COUNTS))
    tasks = [np.isin(grade, grades) for grades in TASKS]

    def all_tasks(*options: object) -> float:
        return sum(validate(setup, NEIGHBOURS, values, task, *options).seconds for task in tasks)

    ours = validate(setup, NEIGHBOURS, values, positive, 1)
    sample = [random.choice(38, 6, replace=False) for _ in range(SAMPLED_SUBSETS)]
    peer = harness.time_call(
        lambda: max(neighbour_auc(scaled[:, subset], positive, ours.folds) for subset in sample)
    )
    gap = abs(neighbour_auc(scaled[:, ours.features], positive, ours.folds) - ours.auc)
    fewer = validate(setup, NEIGHBOURS, values[:, :NUMBA_FEATURES], positive, 1)
    numba_seconds, winner = numba_search(scaled[:, :NUMBA_FEATURES].copy(), positive, fewer.folds)
    job = f"Nearest neighbours on {count:,} subsets, {len(values)} x 38"
    return [
        harness.Row(
            job=job,
            seconds=ours.seconds,
            peer="scikit-learn cross_val_score",
            peer_seconds=peer.seconds / SAMPLED_SUBSETS * count,
            agrees=gap < 1e-12 and peer.result <= ours.auc,
            agreement=f"the winner's AUC within {gap:.0e}; no sampled subset is better",
            target=20_000,
            baseline_seconds=validate(setup, NEIGHBOURS, values, positive, 1, "baseline").seconds,
            two_thread_seconds=validate(setup, NEIGHBOURS, values, positive, 2).seconds,
            peer_sample=f"{SAMPLED_SUBSETS} subsets",
        ),
        harness.Row(
            job=f"{job}, for five tasks with random grades",
            seconds=all_tasks(1),
            peer="numba",
            peer_seconds=numba_seconds * count * len(TASKS),
            agrees=winner == fewer.features,
            agreement=f"the same winner among {NUMBA_FEATURES} features",
            two_thread_seconds=all_tasks(2),
            peer_sample=f"one task's subsets of {NUMBA_FEATURES} features",
        ),
    ]


def peer_lasso(values: Floats, positive: Flags) -> Integers:
    weights = np.where(positive, positive.mean(), 1 - positive.mean())
    folds = StratifiedKFold(10, shuffle=True, random_state=0).split(values, positive)
    lasso = LassoCV(eps=1e-4, cv=list(folds)).fit(values, 1.0 * positive, sample_weight=weights)
    path = lasso.path(values, positive - positive.mean(), alphas=lasso.alphas_)[1]
    first = np.argmax(np.count_nonzero(path, axis=0) >= MOST_KEPT)
    return np.sort(np.argsort(-np.abs(path[:, first]))[:MOST_KEPT])


def peer_search(values: Floats, positive: Flags) -> list[int]:
    subsets = list(itertools.combinations(range(values.shape[1]), 4))
    p, informedness = np.empty((2, len(subsets)))
    for index, subset in enumerate(subsets):
        chosen = values[:, subset]
        scores = SVC(kernel="linear").fit(chosen, positive).decision_function(chosen)
        p[index] = mannwhitneyu(scores[positive], scores[~positive], method="asymptotic").pvalue
        informedness[index] = (scores[positive] > 0).mean() - (scores[~positive] > 0).mean()
    order = np.argsort(p)
    passed = np.empty(len(p), dtype=bool)
    passed[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)) <= 0.001
    return list(subsets[np.lexsort((p, -np.where(passed, informedness.round(12), -2)))[0]])


def peer_training_rows(values: Floats, positive: Flags) -> tuple[Floats, Flags]:
    """Three quarters of each filled class, by the margin rule."""
    random = np.random.default_rng(0)
    classes = []
    for rows in values[~positive], values[positive]:
        width, mean, added = (2 / 3 / len(rows)) ** (1 / 8), rows.mean(0), 100 - len(rows)
        noise = random.multivariate_normal(np.zeros(4), np.cov(rows.T), added)
        copies = (random.choice(rows, added) - mean + width * noise) / math.hypot(1, width)
        classes.append(np.r_[rows, mean + copies])
    filled, labels = np.concatenate(classes), np.arange(200) >= 100
    scores = SVC(kernel="linear").fit(filled, labels).decision_function(filled)
    order = np.lexsort((np.where(labels, scores, -scores), labels))
    training = order[np.arange(200) % 4 != 2]
    return filled[training], labels[training]


def peer_run(values: Floats, positive: Flags, run: int) -> float:
    folds = StratifiedKFold(3, shuffle=True, random_state=run)
    costs = {"C": np.logspace(-3, 3, 13)}
    search = GridSearchCV(SVC(kernel="linear"), costs, cv=folds, scoring="roc_auc")
    scores = search.fit(values, positive).decision_function(values)
    return float(roc_auc_score(positive, scores))


def measure_machine(setup: harness.Setup) -> harness.Row:
    values, _ = real_table(setup, 100, 132)
    scaled = scale(values)
    # The table's own classes are too unequal, so a noisy mixture of features gives the label.
    mixture = scaled[:, :4].sum(1) + np.random.default_rng(0).normal(0, 1.5, len(values))
    positive = mixture > np.median(mixture)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        lasso = harness.time_call(lambda: peer_lasso(scaled, positive))
    kept = scaled[:, lasso.result]
    search = harness.time_call(lambda: peer_search(kept, positive))
    rows, labels = peer_training_rows(kept[:, search.result], positive)
    runs = harness.time_call(lambda: [peer_run(rows, labels, run) for run in range(SAMPLED_RUNS)])
    design = machine_design(MOST_KEPT, MOST_KEPT)
    return harness.Row(
        job=f"LASSO, {math.comb(MOST_KEPT, 4):,} subsets and {RUNS} runs of tuning, 100 x 132",
        seconds=validate(setup, design, values, positive, 1).seconds,
        peer="scikit-learn LassoCV, SVC, GridSearchCV",
        peer_seconds=lasso.seconds + search.seconds + runs.seconds / SAMPLED_RUNS * RUNS,
        agrees=validate(setup, design, kept, positive, 1).features == search.result,
        agreement=f"the same four features from the peer's {MOST_KEPT}",
        target=20,
        baseline_seconds=validate(setup, design, values, positive, 1, "baseline").seconds,
        two_thread_seconds=validate(setup, design, values, positive, 2).seconds,
        peer_sample=f"{SAMPLED_RUNS} of {RUNS} runs",
    )


def measure(setup: harness.Setup) -> list[harness.Row]:
    return [*measure_neighbours(setup), measure_machine(setup)]
