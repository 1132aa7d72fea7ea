"""The recipe `detect` on all 192 PROSTATEx glands, and its lesion figures beside picai_eval."""

import json

import numpy as np
import pandas as pd
import pytest
import SimpleITK
from picai_eval import evaluate
from scipy import ndimage


@pytest.fixture(scope="module")
def trained(prostrad, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("detect")
    prostrad("run", data / "prostatex" / "glands.csv", "-r", "detect", "-o", folder)
    return folder


def test_each_zone_beats_raw_ktrans(trained):
    found = json.loads((trained / "results.json").read_text())
    for index, zone in enumerate(("PZ", "TZ")):
        model, baseline = found["results"][index], found["baselines"][index]
        assert model["name"] == baseline["name"] == zone
        assert model["auc"] >= baseline["auc"] + 0.03


def detection_map(path, candidates, threshold):
    """PI-CAI's form: each candidate filled with its confidence."""
    image = SimpleITK.ReadImage(path)
    chances = SimpleITK.GetArrayFromImage(image)
    filled = np.zeros_like(chances)
    for line in candidates.itertuples():
        peak = image.TransformPhysicalPointToIndex((line.x, line.y, line.z))[::-1]
        pieces, _ = ndimage.label(chances >= max(threshold, chances[peak] / 2), np.ones((3, 3, 3)))
        filled[pieces == pieces[peak]] = chances[peak]
    return filled


def tumours(path):
    image = SimpleITK.ReadImage(path)
    pieces, _ = ndimage.label(SimpleITK.GetArrayFromImage(image), np.ones((3, 3, 3)))
    volumes_cm3 = np.bincount(pieces.ravel()) * np.prod(image.GetSpacing()) / 1000
    return ((pieces > 0) & (volumes_cm3[pieces] >= 0.01)).astype(np.int32)


def test_lesion_figures_are_those_of_picai_eval(prostrad, data, trained, tmp_path):
    table = data / "prostatex" / "glands.csv"
    prostrad("predict", trained / "model.json", table, "-o", tmp_path)
    model = (trained / "model.json").read_text()
    threshold = float(model.split('"threshold":')[1].split(",")[0])
    candidates = pd.read_csv(tmp_path / "candidates.csv")
    exams = pd.read_csv(table)
    maps = [
        detection_map(
            tmp_path / "maps" / f"{patient}_probability.nii.gz",
            candidates[candidates.patient == patient],
            threshold,
        )
        for patient in exams.patient
    ]
    peer = evaluate(maps, [tumours(table.parent / path) for path in exams.lesion_mask], verbose=0)
    ours = json.loads((tmp_path / "results.json").read_text())["detection"]["lesions"]
    assert ours["tumours"] == peer.num_lesions
    assert ours["average_precision"] == pytest.approx(peer.AP, abs=1e-9)
    for point in ours["froc"][1:]:
        wanted = peer.lesion_TPR_at_FPR(point["false_positives_per_exam"])
        assert point["sensitivity"] == pytest.approx(wanted, abs=1e-6)
