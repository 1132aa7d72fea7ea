"""Several hospitals: held-out sites, unseen sites, and scanners that no column names."""

import json

import dicom_samples
import numpy as np
import pytest
from samples import (
    B_VALUES,
    QUICK,
    headline,
    image_rows,
    kurtosis_signal,
    read_rows,
    results,
    save_image,
    write_rows,
)


def held_out(folder):
    return {
        entry["site"]: entry for entry in results(folder)["analyses"]["held_out_sites"]["sites"]
    }


def site_rows(signal, seed=0):
    """Sites differ in prevalence, and in the level of every feature."""
    random = np.random.default_rng(seed)
    rows = []
    for index in range(240):
        site = index % 3
        label = int(random.random() < (0.15, 0.5, 0.8)[site])
        values = random.normal(size=5) + 2 * site + signal * label
        rows.append(
            {"patient": index, "site": "ABC"[site], "grade": 1 + label}
            | {f"f{column}": value for column, value in enumerate(values)}
        )
    return rows


def test_a_site_effect_is_not_presented_as_signal(prostrad, tmp_path):
    said = prostrad("train", write_rows(tmp_path / "t.csv", site_rows(0)), *QUICK, "-o", tmp_path)
    figures = results(tmp_path)["analyses"]["held_out_sites"]
    assert figures["site_alone_auc"] > 0.72
    for entry in (headline(tmp_path), held_out(tmp_path)[None]):
        assert entry["auc_ci"][0] < 0.5 < entry["auc_ci"][1]
    assert "no more than chance" in said.stdout
    assert "the site alone would score" in said.stdout
    assert not figures["extracted_again"]
    assert "could not be redone" in (tmp_path / "report.html").read_text()


def test_a_held_out_site_is_scored_as_a_new_hospital_is(prostrad, tmp_path):
    """Site C's T2w images have another histogram, which would move the landmarks."""
    rows = image_rows(tmp_path, 36)
    random = np.random.default_rng(1)
    for index, row in enumerate(rows):
        row["site"] = "ABC"[index // 12]
        noise = random.normal(size=(32, 32, 4))
        noise[9:19, 12:21] += 0.1 * row["grade"]
        save_image(tmp_path / row["t2w"], np.exp(noise) if row["site"] == "C" else 9 + noise)
    options = ("--images", "T2W", *QUICK, "--set", "baselines=[]")
    prostrad("run", write_rows(tmp_path / "all.csv", rows), *options, "-o", tmp_path / "all")
    prostrad("run", write_rows(tmp_path / "ab.csv", rows[:24]), *options, "-o", tmp_path / "ab")
    model = tmp_path / "ab/model.json"
    done = prostrad(
        "predict", model, write_rows(tmp_path / "c.csv", rows[24:]), "-o", tmp_path / "c"
    )
    for key in ("auc", "auc_ci", "rows"):
        assert held_out(tmp_path / "all")["C"][key] == headline(tmp_path / "c")[key]
    assert "uncalibrated" in done.stderr
    prostrad("predict", model, tmp_path / "all.csv", "-o", tmp_path / "mixed")
    marks = {
        (row["site"], row["calibrated"]) for row in read_rows(tmp_path / "mixed/predictions.csv")
    }
    assert marks == {("A", "yes"), ("B", "yes"), ("C", "no")}
    # The table's landmarks knew site C, so it cannot give the same figures.
    prostrad("train", tmp_path / "all/features.csv", *options, "-o", tmp_path / "table")
    assert held_out(tmp_path / "table") != held_out(tmp_path / "all")


def test_a_site_of_one_patient_has_no_auc_but_stops_nothing(prostrad, tmp_path):
    rows = site_rows(1)[:90]
    rows[0]["site"] = "<b>D"
    prostrad("train", write_rows(tmp_path / "t.csv", rows), *QUICK, "-o", tmp_path)
    assert held_out(tmp_path)["<b>D"]["auc"] is None
    assert held_out(tmp_path)[None]["auc"] > 0.8
    assert "<b>D" not in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("predicts", [True, False])
def test_check_groups_exams_by_scanner_and_b_values(prostrad, tmp_path, predicts):
    rows = image_rows(tmp_path, 24)
    random = np.random.default_rng(0)
    for index, row in enumerate(rows):
        group = index % 2 if predicts else index // 12
        header = {"ManufacturersModelName": f"SECRET{group}", "MagneticFieldStrength": 3}
        (tmp_path / f"t{index}.json").write_text(json.dumps(header))
        signal = kurtosis_signal(random.uniform(1e-3, 2e-3, (32, 32, 4)), 0).astype(np.float32)
        row["dwi"] = save_image(tmp_path / f"d{index}.nii", signal).name
        b_values = B_VALUES + (index % 3) - 600 * (index < 2) * (B_VALUES == 2000)
        (tmp_path / f"d{index}.bval").write_text(" ".join(map(str, b_values)))
    done = prostrad("check", write_rows(tmp_path / "c.csv", rows), "-o", tmp_path / "out")
    assert f"fall into {4 if predicts else 3} groups" in done.stderr
    assert "b-values 0, 200, 500, 1000, 1400, 1500" in done.stderr
    assert ("groups predict the label (AUC 1.00" in done.stderr) == predicts
    assert "SECRET" not in done.stderr + done.stdout + (tmp_path / "out/check.html").read_text()
    named = write_rows(tmp_path / "s.csv", [row | {"site": "A"} for row in rows])
    assert "groups" not in prostrad("check", named).stderr


def test_check_tells_scanners_apart_by_dicom_headers(prostrad, tmp_path):
    rows = []
    for index, (model, tesla) in enumerate([("SECRET", 3), ("SECRET", 2.89), ("SECRET", 1.5)]):
        series = dicom_samples.classic(
            dicom_samples.voxels() + index, ManufacturerModelName=model, MagneticFieldStrength=tesla
        )
        dicom_samples.write(tmp_path / f"s{index}", dicom_samples.flat(series))
        rows.append({"patient": index, "t2w": f"s{index}", "x": -19, "y": 11, "z": 11})
    said = prostrad("check", write_rows(tmp_path / "c.csv", rows)).stderr
    assert "Group 1: 2 rows" in said
    assert "Group 2: 1 row," in said
    assert "SECRET" not in said
