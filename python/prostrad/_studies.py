"""The functions that take a table: a cohort, or features."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ._call import call, scratch_folder, with_files
from ._options import (
    CohortOptions,
    Document,
    FilePath,
    PredictOptions,
    RunOptions,
    TrainOptions,
    given,
)
from ._tables import Source, TableLike
from .errors import UsageError

if TYPE_CHECKING:
    from pandas import DataFrame


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _output(options: dict[str, Any], output: FilePath | None, otherwise: Path) -> Path:
    options["output"] = otherwise if output is None else output
    return Path(os.fsdecode(options["output"]))


def extract_cohort(
    cohort: TableLike, recipe: Document | None, options: Mapping[str, Any]
) -> "DataFrame":
    import pandas  # noqa: F401 (Its absence should show before the work, not after it.)

    chosen = given("extract(cohort)", CohortOptions, options)
    with scratch_folder() as scratch:
        chosen = with_files(chosen if recipe is None else chosen | {"recipe": recipe}, scratch)
        source = Source(cohort, chosen, scratch)
        path = _output(chosen, chosen.get("output"), scratch / "features.csv")
        call("extract", (source.path, None), chosen, scratch=scratch)
        return source.read(path, has_features=True)


def _study(
    function: str, table: TableLike, output: FilePath | None, options: dict[str, Any]
) -> dict[str, Any]:
    import pandas  # noqa: F401

    is_share = "shard" in options or "stage" in options
    if is_share and output is None:
        raise UsageError("a shard leaves its work in the output folder, so name one")
    with scratch_folder() as scratch:
        options = with_files(options, scratch)
        source = Source(table, options, scratch)
        folder = _output(options, output, scratch / "results")
        call(function, (source.path, None), options, scratch=scratch)
        if is_share:
            return {}
        results: dict[str, Any] = _read_json(folder / "results.json")
        results["predictions"] = source.read(folder / "predictions.csv")
        results["model"] = _read_json(folder / "model.json")
        results["training_digests"] = (folder / "training.digests").read_text(encoding="ascii")
        results["report"] = (folder / "report.html").read_text(encoding="utf-8")
        is_of_voxels = results["model"]["recipe"].get("detection", {}).get("regions")
        if function == "run" and not is_of_voxels:
            results["features"] = source.read(folder / "features.csv", has_features=True)
        return results


def run(
    cohort: TableLike, output: FilePath | None = None, **options: Unpack[RunOptions]
) -> dict[str, Any]:
    """From a cohort's images to a validated model. Returns what `train` does, and "features"."""
    return _study("run", cohort, output, given("run", RunOptions, options))


def train(
    table: TableLike, output: FilePath | None = None, **options: Unpack[TrainOptions]
) -> dict[str, Any]:
    """Validates and trains on a table of features.

    Returns what results.json holds, with the held-out "predictions" as a DataFrame, the "model" as
    a dict and the "report" as HTML. By its "training_digests", `predict` knows the training
    patients. With `output`, the command's files stay in that folder.
    """
    return _study("train", table, output, given("train", TrainOptions, options))


def predict(
    model: Document,
    table: TableLike,
    output: FilePath | None = None,
    **options: Unpack[PredictOptions],
) -> "DataFrame":
    """Scores a cohort or a table of features. With labels, `attrs["results"]` has the validation.

    `model` is what `train` or `run` returned, its "model", their output folder or a model.json.
    """
    import pandas  # noqa: F401

    chosen = given("predict", PredictOptions, options)
    with scratch_folder() as scratch:
        file = with_files({"model": model}, scratch)["model"]
        if isinstance(model, dict) and "training_digests" in model:
            (scratch / "training.digests").write_text(model["training_digests"], encoding="ascii")
        source = Source(table, chosen, scratch)
        folder = _output(chosen, output, scratch / "results")
        call("predict", (file, source.path), chosen, scratch=scratch)
        predictions = source.read(folder / "predictions.csv")
        if (folder / "results.json").exists():
            predictions.attrs["results"] = _read_json(folder / "results.json")
        return predictions
