"""Detection at full size: all 192 PROSTATEx glands, and the memory of a large cohort."""

import json
import os
import subprocess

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


def write_exam(folder, index, shape, zones):
    random = np.random.default_rng(index)
    cancer = np.zeros(shape, np.uint8)
    cancer[8:24, 26:42, 1:3] = index % 3 == 0
    volumes = {
        "t2w": random.normal(300 - 30.0 * cancer, 40),
        "adc": random.normal(1400 - 100.0 * cancer, 200),
        "dce": random.normal([100, 100, 200, 260, 240], 5, (*shape, 5)),
        "zones_mask": zones,
        "lesion_mask": cancer,
    }
    for name, voxels in volumes.items():
        image = nibabel.Nifti1Image(voxels.astype(np.int16), np.diag([0.625, 0.625, 3, 1]))
        nibabel.save(image, folder / f"{name}{index}.nii")
    times = {"FrameTimesStart": [0, 20, 40, 60, 80]}
    (folder / f"dce{index}.json").write_text(json.dumps(times))
    return {"patient": index} | {name: f"{name}{index}.nii" for name in volumes}


def test_memory_for_200_exams_of_50000_voxels_and_232_features(command, tmp_path):
    zones = np.zeros((68, 68, 13))
    zones[2:-2, 2:-2] = 1
    zones[2:-2, 2:34] = 2
    rows = [write_exam(tmp_path, index, zones.shape, zones) for index in range(200)]
    pd.DataFrame(rows).to_csv(tmp_path / "cohort.csv", index=False)
    words = ["run", "cohort.csv", "-r", "ginsburg2017", "-o", "out", "-j", "2", "-q"]
    with subprocess.Popen([command, *words], cwd=tmp_path) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    found = json.loads((tmp_path / "out/results.json").read_text())
    assert found["results"][0]["features"] == 232
    assert found["detection"]["voxels"] >= 200 * 50_000
    assert usage.ru_maxrss < 2 * 1024**2  # In KiB.
