"""The default recipe: its images, zones, covariates and baselines, and what predict explains."""

import json

import numpy as np
import pytest
from samples import (
    QUICK,
    box_mask,
    feature_rows,
    features_of,
    headline,
    image_rows,
    read_rows,
    results,
    save_image,
    scores,
    write_rows,
)

COVARIATES = ("--set", "task.covariates=psad,pirads")


def baselines(folder):
    return {entry["name"]: entry for entry in results(folder)["baselines"]}


def extracted(prostrad, folder, rows):
    table = write_rows(folder / "cohort.csv", rows)
    notes = prostrad("extract", table, "-o", folder / "f.csv").stderr
    return set(features_of(read_rows(folder / "f.csv")[0])), notes


def clinical_rows(patients=60, seed=0):
    """The zone and both covariates tell the label. Each has gaps."""
    random = np.random.default_rng(seed)
    rows = feature_rows(patients, seed=seed)
    for index, row in enumerate(rows):
        high = row["grade"] > 1
        row["zone"] = "peripheral" if random.random() < 0.3 + 0.4 * high else "TZ"
        row["psad"] = f"{random.normal(high):.3f}" if index % 7 else ""
        row["pirads"] = ("low", "Mid", "high")[random.integers(2) + high] if index % 9 else "NA"
    return rows


@pytest.fixture(scope="module")
def trained(prostrad, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    table = write_rows(folder / "table.csv", clinical_rows())
    said = prostrad("train", table, *COVARIATES, *QUICK, "-o", folder / "out").stdout
    (folder / "said").write_text(said)
    return folder


def test_it_takes_the_images_and_masks_that_the_cohort_has(prostrad, tmp_path):
    rows = [row | {"image:own": row["t2w"], "adc": ""} for row in image_rows(tmp_path, 6)]
    names, notes = extracted(prostrad, tmp_path, rows)
    assert {name.split("-")[0] for name in names} == {"T2W", "Ktrans", "own"}
    assert "6 of 6 rows have no adc file" in notes
    assert {name for name in names if "volume" in name} == {"T2W-morph_volume"}
    assert "own-contrast(lesion,gland)" in names
    assert "own-contrast(lesion,zone)" not in names
    with_zones = [row | {"zones_mask": "zones.nii.gz"} for row in rows]
    assert "own-contrast(lesion,zone)" in extracted(prostrad, tmp_path, with_zones)[0]


def test_shape_needs_an_outline_on_every_row(prostrad, tmp_path):
    rows = [row | {"x": 14, "y": 16, "z": 3} for row in image_rows(tmp_path, 12)]
    prostrad("run", write_rows(tmp_path / "all.csv", rows), *QUICK, "-o", tmp_path / "out")
    assert "N4 removes its" not in (tmp_path / "out/report.html").read_text()
    rows[0]["lesion_mask"] = ""
    names, notes = extracted(prostrad, tmp_path, rows)
    assert "1 of 12 rows have no lesion outline" in notes
    assert not any("morph" in name for name in names)
    model = tmp_path / "out/model.json"
    done = prostrad("predict", model, tmp_path / "cohort.csv", "-o", tmp_path / "new", status=3)
    assert "the row has only a point" in done.stderr


def test_neither_the_grade_nor_a_masks_value_reaches_the_model(prostrad, tmp_path):
    rows = [row | {"cancer": row["grade"] > 1} for row in image_rows(tmp_path, 12)]
    options = ("--label", "cancer", *QUICK)
    prostrad("run", write_rows(tmp_path / "a.csv", rows), *options, "-o", tmp_path / "a")
    for index, row in enumerate(rows):
        mask = save_image(tmp_path / f"m{index}.nii.gz", box_mask(label=row["grade"]))
        row |= {"lesion_mask": mask.name, "mask_label": row["grade"], "grade": index % 5}
    prostrad("run", write_rows(tmp_path / "b.csv", rows), *options, "-o", tmp_path / "b")
    assert (tmp_path / "a/model.json").read_text() == (tmp_path / "b/model.json").read_text()


def test_baselines_come_with_their_difference_from_the_model(trained):
    found = baselines(trained / "out")
    sizes = {"Zone alone": 2, "Clinical covariates": 4, "All baseline inputs together": 6}
    assert {name: entry["features"] for name, entry in found.items()} == sizes
    assert headline(trained / "out")["features"] == 12
    for entry in found.values():
        assert entry["auc"] > 0.6
        assert entry["difference"] == pytest.approx(headline(trained / "out")["auc"] - entry["auc"])
        assert entry["difference_ci"][0] < entry["difference"] < entry["difference_ci"][1]
    assert "It beats every baseline" in (trained / "said").read_text()
    assert "Does radiomics add anything?" in (trained / "out/report.html").read_text()


def test_noise_beside_a_telling_zone_is_not_called_a_gain(prostrad, tmp_path):
    rows = [row | {"f0": 0} for row in clinical_rows()]
    table = write_rows(tmp_path / "t.csv", rows)
    said = prostrad("train", table, "--exclude", "psad", *QUICK, "-o", tmp_path).stdout
    assert "baseline “Zone alone”" in said
    assert "It beats" not in said


def test_the_order_of_rows_does_not_matter(prostrad, trained, tmp_path):
    table = write_rows(tmp_path / "table.csv", clinical_rows()[::-1])
    prostrad("train", table, *COVARIATES, *QUICK, "-o", tmp_path)
    assert scores(tmp_path)[::-1] == scores(trained / "out")


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("grade", 2, "cannot be a covariate"),
        ("psa", 1, "The nearest is 'psad'"),
        ("typed", 1, "line 5, column 'typed': '<0.1' is not a number"),
        ("remark", 1, "more than 12 different words"),
        ("treated", 1, "in another form"),
    ],
)
def test_a_bad_covariate_is_refused(prostrad, tmp_path, name, status, words):
    rows = clinical_rows()
    for index, row in enumerate(rows):
        row["typed"] = "<0.1" if index == 3 else index % 4
        row["remark"] = f"seen by {index}"
        row["treated"] = "surgery" if row["grade"] > 1 else "none"
    table = write_rows(tmp_path / "t.csv", rows)
    options = ("--features", "f*", "--set", f"task.covariates={name}")
    assert words in prostrad("train", table, *options, "-o", tmp_path, status=status).stderr


def test_a_column_cannot_pass_for_the_zone(prostrad, tmp_path):
    rows = [row | {"zone=PZ": row["f1"]} for row in feature_rows()]
    done = prostrad("train", write_rows(tmp_path / "t.csv", rows), "-o", tmp_path, status=1)
    assert "column 'zone=PZ' is named like" in done.stderr


def test_an_empty_covariate_tells_nothing_and_stops_nothing(prostrad, tmp_path):
    table = write_rows(tmp_path / "t.csv", [row | {"psa": ""} for row in feature_rows()])
    prostrad("train", table, "--set", "task.covariates=psa", *QUICK, "-o", tmp_path)
    assert baselines(tmp_path)["Clinical covariates"]["auc"] == 0.5


def test_predict_explains_and_flags(prostrad, trained, tmp_path):
    rows = clinical_rows(20, seed=1)
    rows[0] |= {"f0": 5}
    rows[1] |= {"f0": -2.5}
    rows[2] |= {"f3": 40}
    rows[3] |= {"zone": "CZ"}
    rows[4] |= {"zone": ""}
    model = trained / "out/model.json"
    done = prostrad("predict", model, write_rows(tmp_path / "new.csv", rows), "-o", tmp_path / "p")
    found = read_rows(tmp_path / "p/predictions.csv")
    assert found[0]["drivers"].startswith("f0 +")
    assert found[1]["drivers"].startswith("f0 -")
    assert float(found[0]["probability"]) > 0.5 > float(found[1]["probability"])
    flagged = {row["outside_inputs"] for row in found if row["outside_range"] == "yes"}
    assert flagged == {"f3", "zone=CZ"}
    assert {(row["status"], row["calibrated"]) for row in found} == {("ok", "yes")}
    assert "whose zone is empty or is none of the model's (PZ, TZ)" in done.stderr


def test_predict_needs_the_covariates(prostrad, trained, tmp_path):
    table = write_rows(tmp_path / "new.csv", feature_rows())
    done = prostrad("predict", trained / "out/model.json", table, "-o", tmp_path / "p", status=1)
    assert "no column for the covariate 'psad'" in done.stderr


def test_significant_findings_of_prostatex(prostrad, data, tmp_path):
    table = data / "prostatex/findings.csv"
    prostrad("run", table, "--label", "significant", "-o", tmp_path)
    aucs = [headline(tmp_path)["auc"]]
    assert baselines(tmp_path)["Zone alone"]["auc"] == pytest.approx(0.66, abs=0.02)
    assert "grade" not in str(json.loads((tmp_path / "model.json").read_text())["predictor"])
    for seed in (1, 2):
        options = ("--label", "significant", "--seed", seed, "--set", "baselines=[]")
        prostrad("train", tmp_path / "features.csv", *options, "-o", tmp_path / "again")
        aucs.append(headline(tmp_path / "again")["auc"])
    assert np.mean(aucs) >= 0.84


def test_an_image_may_be_named_like_another_role(prostrad, tmp_path):
    names = ("x", "zone", "site", "grade", "dwi")
    rows = [
        row | {f"image:{name}": row["ktrans"] for name in ("own", *names)} | {"zone": "PZ"}
        for row in image_rows(tmp_path, 10)
    ]
    table = write_rows(tmp_path / "cohort.csv", rows)
    prostrad("run", table, *QUICK, "-o", tmp_path / "out")
    found = features_of(read_rows(tmp_path / "out/features.csv")[0])
    assert {name.split("-")[0] for name in found} == {"T2W", "Ktrans", "own", *names}
    assert {found[f"{name}-stat_mean"] for name in names} == {found["own-stat_mean"]}
    prostrad("predict", tmp_path / "out/model.json", table, "-o", tmp_path / "new")
    prostrad("check", table, "--images", "x,dwi", "-o", tmp_path / "checked")
