"""`train` with `default`, against tuned ridge logistic regression and a forest from scikit-learn.

All three are fitted on the same training rows and scored on the same held-out ones. Our time is
that of the whole command: 25 folds, the final model and the report. The peers' is that of 26 fits
of each.
"""

import json
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

import harness
from model_tables import SCENARIOS, Flags, Floats, forest, ridge, write_table

Rows = NDArray[np.intp]

FITS = 26
NEW_ROWS = 1000
# The final model does not depend on how it is validated.
BRIEF_VALIDATION = ("folds=2", "repeats=1", "interval=delong")
TOLERANCE = 0.03


@dataclass(frozen=True)
class Table:
    name: str
    values: Floats
    positive: Flags
    patients: Rows

    def write(self, path: Path, rows: Rows) -> Path:
        return write_table(path, self.values[rows], self.positive[rows], self.patients[rows])

    def folds(self, seed: int) -> list[tuple[Rows, Rows]]:
        splitter = StratifiedGroupKFold(5, shuffle=True, random_state=seed)
        return list(splitter.split(self.values, self.positive, self.patients))


@dataclass(frozen=True)
class Comparison:
    """Mean AUCs, and the seconds that the two peers need between them for one fit."""

    ours: float
    ridge: float
    forest: float
    peer_seconds: float

    @property
    def lead(self) -> float:
        return self.ours - max(self.ridge, self.forest)


def simulated(index: int, seed: int) -> tuple[Table, tuple[Rows, Rows]]:
    """A scenario's table followed by new rows, and the split between them."""
    scenario = SCENARIOS[index]
    values, positive = scenario.draw(seed, NEW_ROWS)
    rows = np.arange(len(values))
    name = f"{scenario.name}, {scenario.rows:,} x {scenario.features:,}"
    return Table(name, values, positive, rows), (rows[: scenario.rows], rows[scenario.rows :])


def toivonen(data: Path) -> Table:
    table = pd.read_csv(data / "toivonen2019/lesion_radiomics.csv.gz")
    values = table.drop(columns=["id", "gleason_group"]).to_numpy(float)
    positive = (table["gleason_group"] > 0).to_numpy()
    return Table("toivonen2019, 100 x 7,105", values, positive, pd.factorize(table["id"])[0])


def train_arguments(source: Path, output: Path) -> list[object]:
    return ["train", source, "-r", "default", "--label", "outcome", "-o", output, "-q", "-j", 1]


def our_auc(command: Path, scratch: Path, table: Table, training: Rows, test: Rows) -> float:
    def run(*arguments: object) -> None:
        subprocess.run(
            [str(word) for word in (command, *arguments)], check=True, capture_output=True
        )

    brief = [word for setting in BRIEF_VALIDATION for word in ("--set", f"validation.{setting}")]
    run(
        *train_arguments(table.write(scratch / "training.csv", training), scratch / "model"), *brief
    )
    source = table.write(scratch / "test.csv", test)
    run("predict", scratch / "model/model.json", source, "-o", scratch / "tested", "-q", "-j", 1)
    return float(json.loads((scratch / "tested/results.json").read_text())["results"][0]["auc"])


def compare(
    command: Path, scratch: Path, splits: Iterable[tuple[Table, tuple[Rows, Rows]]]
) -> Comparison:
    figures = []
    for table, (training, test) in splits:
        start = time.process_time()
        peers = [
            peer.fit(table.values[training], table.positive[training]).predict_proba(
                table.values[test]
            )[:, 1]
            for peer in (ridge(), forest())
        ]
        seconds = time.process_time() - start
        aucs = [roc_auc_score(table.positive[test], scores) for scores in peers]
        figures.append([our_auc(command, scratch, table, training, test), *aucs, seconds])
    return Comparison(*np.mean(figures, axis=0).tolist())


def measure_table(setup: harness.Setup, table: Table) -> harness.Row:
    source = table.write(setup.scratch / "whole.csv", np.arange(len(table.values)))
    command = [setup.command, *train_arguments(source, setup.scratch / "trained")]
    ours = setup.time_process(command)
    with harness.pinned(1):
        found = compare(setup.command, setup.scratch, [(table, fold) for fold in table.folds(0)])
    return harness.Row(
        job=f"Training with default: {table.name}",
        seconds=ours.seconds,
        peer="scikit-learn, tuned ridge and 300 trees",
        peer_seconds=found.peer_seconds * FITS,
        agrees=found.lead > -TOLERANCE,
        agreement=f"AUC {found.ours:.3f}; ridge {found.ridge:.3f}, forest {found.forest:.3f}",
        target=10,
        baseline_seconds=setup.time_process([*command, "--isa", "baseline"]).seconds,
        two_thread_seconds=setup.time_process([*command[:-1], 2], cores=2).seconds,
        peak_bytes=ours.peak_bytes,
        peer_sample=f"5 of {FITS} fits",
    )


def measure(setup: harness.Setup) -> list[harness.Row]:
    tables = [toivonen(setup.data)]
    for index in (1, 10):
        table, (rows, _) = simulated(index, 0)
        tables.append(Table(table.name, table.values[rows], table.positive[rows], rows))
    return [measure_table(setup, table) for table in tables]
