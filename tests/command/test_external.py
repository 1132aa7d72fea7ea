"""What `predict` may call an external validation, and how sure it may be."""

import json
import shutil

import numpy as np
import pytest
from samples import (
    QUICK,
    feature_rows,
    headline,
    image_rows,
    results,
    scores,
    trainer,
    write_rows,
)


@pytest.fixture
def train(prostrad, tmp_path):
    return trainer(prostrad, tmp_path, *QUICK)


@pytest.fixture
def predict(prostrad, tmp_path):
    def run(folder, rows, name="new"):
        table = write_rows(tmp_path / "new.csv", rows)
        run.said = prostrad("predict", folder / "model.json", table, "-o", tmp_path / name).stderr
        return tmp_path / name

    return run


def strangers():
    return [row | {"patient": f"s{row['patient']}"} for row in feature_rows(seed=1)]


def test_training_patients_are_scored_but_not_validated(train, predict):
    model = train(feature_rows())
    alone = headline(predict(model, strangers(), "alone"))
    # The last is a lesion that the model never saw, of a patient that it did.
    known = [*feature_rows()[:9], feature_rows(seed=2)[9]]
    mixed = predict(model, strangers() + known)
    assert "10 of the 58 labelled rows" in predict.said
    assert headline(mixed) == alone
    assert (alone["protocol"], alone["rows"]) == ("external", 48)
    assert len(set(scores(mixed))) == 58
    assert "trained on its patient" in (mixed / "report.html").read_text()
    assert headline(predict(model, known))["protocol"] == "in-sample"


def test_a_shared_name_or_a_coarse_value_makes_no_training_patient(train, predict):
    found = headline(predict(train(feature_rows()), feature_rows(seed=1)))
    assert (found["protocol"], found["rows"]) == ("external", 48)
    old, new = (
        [row | {"f0": round(float(row["f0"]))} for row in feature_rows(seed=seed)]
        for seed in (0, 1)
    )
    found = headline(predict(train(old, "--features", "f0"), new))
    assert (found["protocol"], found["rows"]) == ("external", 48)


def test_the_record_of_another_model_is_ignored(train, predict):
    model, other = train(feature_rows()), train(strangers(), name="other")
    shutil.copy(other / "training.digests", model)
    assert headline(predict(model, strangers()))["rows"] == 48


@pytest.mark.parametrize("positives", [1, 2, 3])
def test_a_few_positives_give_a_wide_interval(train, predict, positives):
    """One new positive may outrank any share of the negatives, so its own says little."""
    rows = [row | {"patient": index} for index, row in enumerate(strangers())]
    negatives = [row for row in rows if row["grade"] == 1]
    middle = sorted(negatives, key=lambda row: float(row["f0"]))[len(negatives) // 2]
    alike = [middle | {"patient": f"x{index}", "grade": 3} for index in range(positives)]
    low, high = headline(predict(train(feature_rows()), negatives + alike))["auc_ci"]
    assert high - low > 1.96 / np.sqrt(12 * positives)


def test_two_perfect_models_may_still_differ(train):
    rows = [
        row
        | {"f0": float(row["f0"]) + 50 * (row["grade"] > 1)}
        | {"psad": float(row["f1"]) + 50 * (row["grade"] > 1)}
        for row in feature_rows()
    ]
    found = results(train(rows, "--set", "task.covariates=psad"))
    baseline = found["baselines"][0]
    assert (found["results"][0]["auc"], baseline["auc"]) == (1, 1)
    assert baseline["difference_ci"] == pytest.approx(
        [found["results"][0]["auc_ci"][0] - 1, 1 - baseline["auc_ci"][0]]
    )
    assert baseline["difference_ci"][1] > 0.05


def test_image_settings_of_a_newer_format_are_refused(prostrad, tmp_path):
    table, settings = tmp_path / "features.csv", tmp_path / "features.settings.json"
    prostrad("extract", write_rows(tmp_path / "cohort.csv", image_rows(tmp_path)), "-o", table)
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format": 2, "new": 1}))
    said = prostrad("train", table, "-o", tmp_path / "out", status=1).stderr
    assert "features.settings.json: it has format 2" in said
    assert "Use a newer prostrad" in said
