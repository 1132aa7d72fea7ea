"""Detection on all 192 PROSTATEx glands, with its baseline checked against scikit-learn."""

import json

import nibabel
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


def raw_aucs(folder, label):
    """On each exam's own grid, without resampling."""
    for row in pd.read_csv(folder / "glands.csv").itertuples():
        paths = (row.ktrans, row.zones_mask, row.lesion_mask)
        image, zones, cancer = (np.asarray(nibabel.load(folder / path).dataobj) for path in paths)
        if cancer[zones == label].any():
            yield roc_auc_score(cancer[zones == label] > 0, image[zones == label])


def test_ktrans_of_192_patients(prostrad, data, tmp_path):
    folder = data / "prostatex"
    prostrad(
        "run", folder / "glands.csv", "-r", "ginsburg2017", "--images", "ktrans", "-o", tmp_path
    )
    found = json.loads((tmp_path / "results.json").read_text())
    for index, zone in enumerate(("PZ", "TZ")):
        model, baseline = found["results"][index], found["baselines"][index]
        assert model["name"] == baseline["name"] == zone
        assert model["training_patients"] == 192
        assert model["auc_ci"][0] > 0.5
        assert baseline["auc"] == pytest.approx(np.mean([*raw_aucs(folder, index + 1)]), abs=0.01)
    assert (tmp_path / "report.html").stat().st_size < 3e6
