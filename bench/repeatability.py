"""The ICC against pingouin and NumPy, and ranking with least squares against NumPy and SciPy.

The ICCs are of the test-retest glands of Schwier et al. The models are trained on the ADCk and K
features of Toivonen et al., since no public table has both rescans and grades. Our timed fits lack
the 5% of patients that the smallest hold-out tests on; the peer's have them all.
"""

import itertools
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin
from numpy.typing import NDArray
from scipy.stats import f as fisher
from scipy.stats import mannwhitneyu

import harness

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Places = NDArray[np.intp]

SAMPLED_FEATURES = 30
SAMPLED_PAIRS = 30
LABEL = "gleason_group"
IMAGES = ("ADCk", "K")
SIZES = (2, 3, 4, 5)
PENALTIES = 10.0 ** -np.arange(1, 7)
SHUFFLES = 40
ICC_COLUMNS = [
    f"{form}{end}" for form in ("icc", "icc_1_1", "icc_2_1") for end in ("", "_low", "_high")
]


def numpy_iccs(source: Path, output: Path) -> Floats:
    """From file to file, with the same three forms and their intervals but no report."""
    table = pd.read_csv(source, sep=";").sort_values(["patient", "scan"])
    table = table.drop(columns=["patient", "scan", *table.filter(like="general_info")])
    values = table.to_numpy(float).reshape(-1, 2, table.shape[1])
    n, k = values.shape[:2]
    values = values - values.mean(axis=(0, 1))
    subjects, scans = values.mean(axis=1, keepdims=True), values.mean(axis=0, keepdims=True)
    between = k * (subjects**2).sum(axis=(0, 1)) / (n - 1)
    bias = n * (scans**2).sum(axis=(0, 1)) / (k - 1)
    error = ((values - subjects - scans) ** 2).sum(axis=(0, 1)) / ((n - 1) * (k - 1))
    extra = k * (bias - error) / n
    agreement = (between - error) / (between + (k - 1) * error + extra)
    first, second = k * agreement * bias, (n + ((k - 1) * n - k) * agreement) * error
    columns = []
    for within, more, freedom in (
        (error, 0, (n - 1) * (k - 1)),
        ((bias + (n - 1) * error) / n, 0, n * (k - 1)),
        (error, extra, (k - 1) * (first + second) ** 2 / (first**2 + second**2 / (n - 1))),
    ):
        for scale in (1, 1 / fisher.isf(0.025, n - 1, freedom), fisher.isf(0.025, freedom, n - 1)):
            columns.append((scale * between - within) / (scale * between + (k - 1) * within + more))
    found = np.column_stack(columns)
    pd.DataFrame(found, table.columns, ICC_COLUMNS).to_csv(output)
    return found


def measure_icc(setup: harness.Setup) -> list[harness.Row]:
    source, output = setup.data / "qin-repeatability/gland.csv.gz", setup.scratch / "icc"
    command = [setup.command, "repeatability", source, "-o", output, "-q", "-j", 1]
    ours = setup.time_process(command, repeats=5)
    found = pd.read_csv(output / "icc.csv", index_col="feature")
    table = pd.read_csv(source, sep=";")
    names = found.sample(SAMPLED_FEATURES, random_state=0).index
    frames = [table[["patient", "scan"]].assign(value=table[name]) for name in names]
    slow = harness.time_call(
        lambda: [pingouin.intraclass_corr(frame, "patient", "scan", "value") for frame in frames]
    )
    fast = harness.time_call(lambda: numpy_iccs(source, setup.scratch / "peer.csv"), repeats=5)
    start = setup.time_process([sys.executable, "-c", "import pandas, scipy.stats"], repeats=2)
    slow_gap = np.abs([each["ICC"][2] for each in slow.result] - found.loc[names, "icc"]).max()
    fast_gap = np.abs(fast.result - found[ICC_COLUMNS].to_numpy()).max()
    sample = f"{SAMPLED_FEATURES} of {len(found):,} features"
    return [
        harness.Row(
            job=f"ICCs with intervals, {len(table)} x {len(found):,}, whole process with report",
            seconds=ours.seconds,
            peer=peer,
            peer_seconds=start.seconds + seconds,
            agrees=bool(gap < 1e-8),
            agreement=f"within {gap:.0e}; {start.seconds:.2f} s of the peer's time is its start",
            peak_bytes=ours.peak_bytes,
            peer_sample=part,
        )
        for peer, seconds, gap, part in (
            ("pingouin", slow.seconds * len(found) / SAMPLED_FEATURES, slow_gap, sample),
            ("pandas and vectorised NumPy", fast.seconds, fast_gap, None),
        )
    ]


class Peer:
    """The same learner: Wilcoxon's top features of each image in turn, then least squares."""

    def __init__(self, table: pd.DataFrame) -> None:
        features = table.drop(columns=["id", LABEL])
        values = features.to_numpy(float)
        self.names = features.columns
        self.values = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-300)
        self.positive = (table[LABEL] > 0).to_numpy()
        self.labels = 2.0 * self.positive - 1
        self.patient = table["id"].to_numpy()

    def design(self, rows: Flags) -> tuple[Places, Floats]:
        classes = (self.values[rows & self.positive], self.values[rows & ~self.positive])
        order = np.argsort(mannwhitneyu(*classes, method="asymptotic").pvalue, kind="stable")
        tops = [order[self.names[order].str.startswith(f"{image}-")][:3] for image in IMAGES]
        best = np.column_stack(tops).ravel()[: max(SIZES)]
        return best, np.column_stack([np.ones(len(rows)), self.values[:, best]])

    def hats(self, design: Floats, rows: Flags) -> Floats:
        """For each size and penalty, the map from the labels of `rows` to every score."""
        maps = []
        for size in SIZES:
            own = design[rows, : size + 1]
            equations = own.T @ own + PENALTIES[:, None, None] * np.eye(size + 1)
            maps.append(design[:, : size + 1] @ np.linalg.solve(equations, own.T))
        return np.concatenate(maps)

    def patient_pairs(self) -> list[tuple[int, int]]:
        sides = (np.unique(self.patient[side]) for side in (self.positive, ~self.positive))
        return list(itertools.product(*sides))

    def ranked_again(self, pair: tuple[int, int]) -> Floats:
        rows = ~np.isin(self.patient, pair)
        return np.asarray(self.hats(self.design(rows)[1], rows) @ self.labels[rows])

    def published(self) -> tuple[set[str], Floats]:
        """Ranks once, and tunes in closed form over all pairs at a time."""
        everyone = np.ones_like(self.positive)
        best, design = self.design(everyone)
        hats = self.hats(design, everyone)
        residuals, free = self.labels - hats @ self.labels, np.eye(len(everyone)) - hats
        one, other = np.flatnonzero(self.positive)[:, None], np.flatnonzero(~self.positive)[None]
        a, b, d = free[:, one, one], free[:, one, other], free[:, other, other]
        gaps = ((d + b) * residuals[:, one] - (a + b) * residuals[:, other]) / (a * d - b * b)
        chosen = int(np.sign(np.round(2 - gaps, 9)).sum(axis=(1, 2)).argmax())
        kept = best[: SIZES[chosen // len(PENALTIES)]]
        return set(self.names[kept]), hats[chosen] @ self.labels


def trainer(setup: harness.Setup, source: Path, nested: bool) -> Callable[..., float]:
    flag = str(nested).lower()
    settings = (
        *("pipeline.icc_filter.enabled=false", "analyses=[]", "baselines=[]"),
        *("validation.interval=delong", "validation.test_share=0.05"),
        *(f"pipeline.least_squares.{key}={flag}" for key in ("rank_in_tuning", "tune_by_patient")),
    )
    command = [setup.command, "train", source, "-r", "merisaari2020", "-q"]
    command += ["-o", setup.scratch / "model", "--column", "patient=id", "--label", LABEL]
    command += [word for setting in settings for word in ("--set", setting)]

    def seconds_per_fit(*options: object, cores: int = 1) -> float:
        """What further shuffles add, each of which is one whole fit."""

        def seconds(shuffles: int) -> float:
            # The output folder's cache would hand back the shuffles of an earlier run.
            shutil.rmtree(setup.scratch / "model", ignore_errors=True)
            words = [*command, *options, "-j", cores, "--permutations", shuffles]
            return setup.time_process(words, cores).seconds

        return (seconds(2 + SHUFFLES) - seconds(2)) / SHUFFLES

    return seconds_per_fit


def final_model_gap(setup: harness.Setup, source: Path, peer: Peer) -> float:
    model, output = setup.scratch / "model/model.json", setup.scratch / "predicted"
    setup.time_process([setup.command, "predict", model, source, "-o", output, "-q"])
    names, scores = peer.published()
    if names != set(json.loads(model.read_text())["predictor"]["inputs"]):
        return np.inf
    return float(np.abs(pd.read_csv(output / "predictions.csv")["score"] - scores).max())


def measure_models(setup: harness.Setup) -> list[harness.Row]:
    table = pd.read_csv(setup.data / "toivonen2019/lesion_radiomics.csv.gz")
    table = table.filter(regex=f"^(id|{LABEL}|({'|'.join(IMAGES)})-.*)$")
    source = setup.scratch / "table.csv"
    table.to_csv(source, index=False)
    peer = Peer(table)
    pairs = peer.patient_pairs()
    sample = np.random.default_rng(0).choice(len(pairs), SAMPLED_PAIRS, replace=False)
    sampled = harness.time_call(lambda: [peer.ranked_again(pairs[index]) for index in sample])
    peer_seconds = {
        False: harness.time_call(lambda: Peer(table).published(), repeats=3).seconds,
        True: sampled.seconds * len(pairs) / SAMPLED_PAIRS,
    }
    rows, gap = [], np.inf
    for nested in (False, True):
        time_fit = trainer(setup, source, nested)
        seconds = time_fit()
        gap = gap if nested else final_model_gap(setup, source, peer)
        rows.append(
            harness.Row(
                job=f"Least squares tuned by leave-pair-out, {len(table)} x {len(peer.names):,}, "
                + ("ranked for each pair of patients" if nested else "ranked once"),
                seconds=seconds,
                peer="vectorised NumPy and SciPy",
                peer_seconds=peer_seconds[nested],
                agrees=gap < 1e-8,
                agreement=f"when ranked once, the same features and scores within {gap:.0e}",
                baseline_seconds=time_fit("--isa", "baseline"),
                two_thread_seconds=time_fit(cores=2),
                peer_sample=f"{SAMPLED_PAIRS} of {len(pairs):,} pairs" if nested else None,
            )
        )
    return rows


def measure(setup: harness.Setup) -> list[harness.Row]:
    return measure_icc(setup) + measure_models(setup)
