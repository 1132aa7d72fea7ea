"""All 1784 features of real lesions against the libraries that define them."""

import importlib
import os
from pathlib import Path

import pytest

FULL = bool(os.environ.get("PROSTRAD_FULL"))
EXAMS = [("0002", "adc"), ("0000", "adc"), ("0005", "adc"), ("0002", "t2")]


@pytest.mark.parametrize(("number", "sequence"), EXAMS if FULL else EXAMS[:1])
def test_every_feature_agrees(prostrad, data, tmp_path, monkeypatch, number, sequence):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "oracles")
    exam, oracle = map(importlib.import_module, ("bank_exam", "bank_oracle"))
    folder = data / f"prostatex-exams/ProstateX-{number}"
    scene, arguments = exam.write_exam(folder, sequence, tmp_path)
    prostrad(*arguments)
    ours, theirs = exam.read_features(tmp_path), oracle.extract(scene)
    assert len(ours) == 1784
    assert ours.keys() == theirs.keys()
    assert exam.disagreements(ours, theirs) == {}
