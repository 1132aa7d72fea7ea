"""For every built-in recipe, a run from images is the same in any order of rows, on any threads."""

import random

import pytest
import test_saved_formats as saved
from samples import QUICK, files_in, read_rows, write_rows
from test_invariance import OF_VOXELS, RECIPES

COHORTS = {
    "default": lambda folder: saved.sited_cohort(folder, "AB"),
    "merisaari2020": saved.rescanned_cohort,
} | dict.fromkeys(OF_VOXELS, lambda folder: saved.glands(folder, 6))
OPTIONS = {
    "gaudiano2022": ("--set", "pipeline.svm.repeats=2"),
    "merisaari2020": ("--images", "ADCk"),
    "toivonen2019": ("--images", "T2W", "--set", "validation.method=k-fold"),
    "jensen2019": ("--features", "*intensity*"),
    "ginsburg2017": ("--images", "T2W"),
}
# The other recipes of IBSI differ only in their preprocessing.
STUDIES = [recipe for recipe in RECIPES if not recipe.startswith("ibsi-")]


def unordered(files):
    """Tables follow the cohort's order, and the report names rows by their line."""
    return {
        name: sorted(data.splitlines()) if name.endswith(".csv") else data
        for name, data in files.items()
        if name != "report.html" and "cache" not in name
    }


@pytest.mark.parametrize("recipe", STUDIES)
def test_a_run_follows_identities_and_not_positions(prostrad, tmp_path, recipe):
    table = COHORTS.get(recipe, saved.zoned_cohort)(tmp_path)
    options = ("-r", recipe, *(() if recipe in OF_VOXELS else QUICK), *OPTIONS.get(recipe, ()))
    # In this order the features are learned from where they lie, and otherwise from a copy.
    rows = sorted(read_rows(table), key=lambda row: row["patient"])
    prostrad("run", write_rows(table, rows), *options, "-j", 1, "-o", tmp_path / "first")
    random.Random(0).shuffle(rows)
    prostrad("run", write_rows(table, rows), *options, "-j", 3, "-o", tmp_path / "shuffled")
    first, shuffled = (unordered(files_in(tmp_path / name)) for name in ("first", "shuffled"))
    assert "model.json" in first
    assert [name for name in first | shuffled if first.get(name) != shuffled.get(name)] == []
