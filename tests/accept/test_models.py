"""The recipe `default` against the better of scikit-learn's tuned ridge and forest, table by table.

With PROSTRAD_FULL=1 it takes every scenario and more draws, and `pytest -s` prints the figures of
docs/studies/default.md.
"""

import importlib
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

FULL = os.environ.get("PROSTRAD_FULL") == "1"


@pytest.fixture
def models(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "bench")
    return importlib.import_module("models")


def mean_lead(models, command, scratch, splits_by_table):
    leads = []
    for splits in splits_by_table:
        found = models.compare(command, scratch, splits)
        print(
            f"| {splits[0][0].name} | {found.ours:.3f} | {found.ridge:.3f} | {found.forest:.3f} |",
            flush=True,
        )
        leads.append(found.lead)
    print(f"Mean lead {np.mean(leads):.4f}")
    return np.mean(leads)


def test_simulated_tables(models, command, tmp_path):
    chosen = range(0, len(models.SCENARIOS), 1 if FULL else 4)
    # Seeds below 10 were used in designing the recipe.
    seeds = range(10, 13 if FULL else 12)
    splits = ([models.simulated(index, seed) for seed in seeds] for index in chosen)
    assert mean_lead(models, command, tmp_path, splits) >= 0


def bundled_tables(models, count):
    for name, load, is_positive in (
        ("breast cancer", datasets.load_breast_cancer, lambda target: target == 0),
        ("diabetes, upper half", datasets.load_diabetes, lambda target: target > np.median(target)),
        ("wine, second cultivar", datasets.load_wine, lambda target: target == 1),
        ("digits, odd", datasets.load_digits, lambda target: target % 2 == 1),
    )[:count]:
        values, target = load(return_X_y=True)
        title = f"{name}, {len(values):,} x {values.shape[1]}"
        yield models.Table(title, values, is_positive(target), np.arange(len(values)))


def real_tables(models, prostrad, data, scratch):
    yield models.toivonen(data)
    extracted = scratch / "findings.csv"
    prostrad("extract", data / "prostatex/findings.csv", "-r", "default", "-o", extracted)
    table = pd.read_csv(extracted)
    values = table.iloc[:, table.columns.get_loc("status") + 1 :].dropna(axis=1, how="all")
    yield models.Table(
        f"PROSTATEx findings, {len(values)} x {values.shape[1]}",
        values.fillna(values.median()).to_numpy(float),
        (table["significant"] == table["significant"].max()).to_numpy(),
        pd.factorize(table["patient"])[0],
    )
    yield from bundled_tables(models, 4)


def test_real_tables(models, command, prostrad, data, tmp_path):
    tables = real_tables(models, prostrad, data, tmp_path) if FULL else bundled_tables(models, 2)
    splits = (
        [(table, fold) for seed in range(2 if FULL else 1) for fold in table.folds(seed)]
        for table in tables
    )
    # Two tables and one draw of folds cannot show a mean more closely.
    assert mean_lead(models, command, tmp_path, splits) >= (0 if FULL else -0.005)
