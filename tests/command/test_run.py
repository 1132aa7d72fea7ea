"""The main job, the demo, and applying their models."""

import json
import re
import shutil

import pytest
from samples import (
    RECIPE,
    features_of,
    files_in,
    headline,
    image_rows,
    read_rows,
    results,
    scores,
    write_rows,
)

IMAGES = ("--images", "ktrans,T2W")


@pytest.fixture(scope="module")
def trained(prostrad, tmp_path_factory):
    """A folder with cohort.csv and its run in `out`. The L2 model uses both images."""
    folder = tmp_path_factory.mktemp("trained")
    table = write_rows(folder / "cohort.csv", image_rows(folder, patients=12))
    ridge = ("--set", "pipeline.logistic.penalty=l2", "--set", "pipeline.auc_filter.share=0.3")
    prostrad("run", table, *RECIPE, *IMAGES, *ridge, "-o", folder / "out")
    return folder


@pytest.fixture
def other_cohort(tmp_path):
    return write_rows(tmp_path / "other/cohort.csv", image_rows(tmp_path / "other", 8, seed=1))


@pytest.mark.threads
def test_the_demo_is_the_same_at_any_thread_count(prostrad, tmp_path):
    for threads in (1, 2):
        prostrad("demo", "--patients", 10, "-j", threads, "-o", tmp_path / str(threads))
    assert files_in(tmp_path / "1") == files_in(tmp_path / "2")
    assert headline(tmp_path / "1")["name"] == "default"
    assert results(tmp_path / "1")["synthetic"]
    assert "synthetic" in (tmp_path / "1/report.html").read_text().lower()
    cohort = tmp_path / "1/cohort/cohort.csv"
    prostrad(
        "extract", cohort, *RECIPE, "--images", "ADCm,ADCk,K,T2,T2W", "-o", tmp_path / "all.csv"
    )
    assert len(features_of(read_rows(tmp_path / "all.csv")[0])) == 7105


def test_the_demo_runs_another_recipe(prostrad, tmp_path):
    prostrad("demo", *RECIPE, "--patients", 10, "-o", tmp_path)
    assert headline(tmp_path)["features"] == 2 * 1281 + 1631


def test_the_demo_spares_a_real_cohort(prostrad, tmp_path):
    (tmp_path / "cohort").mkdir()
    (tmp_path / "cohort/cohort.csv").write_text("patient,grade\n1,2\n")
    assert "would be overwritten" in prostrad("demo", "-o", tmp_path, status=2).stderr


def test_the_report_stands_alone_and_the_model_names_nobody(trained):
    page = (trained / "out/report.html").read_text()
    assert "data:image/png" in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert "person-" not in (trained / "out/model.json").read_text()


def test_training_on_the_saved_features_repeats_the_run(prostrad, trained, tmp_path):
    out = trained / "out"
    prostrad("train", out / "features.csv", "-r", out / "recipe.yaml", "-o", tmp_path)
    for name in ("results.json", "model.json", "predictions.csv"):
        assert (tmp_path / name).read_text() == (out / name).read_text()


def test_images_and_features_give_the_same_scores(prostrad, trained, tmp_path):
    model = trained / "out/model.json"
    prostrad("predict", model, trained / "cohort.csv", "-o", tmp_path / "images")
    prostrad("predict", model, trained / "out/features.csv", "-o", tmp_path / "table")
    assert scores(tmp_path / "images") == scores(tmp_path / "table")
    assert len(set(scores(tmp_path / "images"))) == 12
    for name in ("images", "table"):
        result = headline(tmp_path / name)
        assert (result["protocol"], result["optimistic"]) == ("in-sample", True)


def test_a_score_does_not_depend_on_the_other_rows(prostrad, trained, other_cohort, tmp_path):
    model = trained / "out/model.json"
    prostrad("predict", model, other_cohort, "-o", tmp_path / "all")
    assert (headline(tmp_path / "all")["protocol"], headline(tmp_path / "all")["auc"]) == (
        "external",
        1,
    )
    row = read_rows(other_cohort)[3]
    del row["grade"]
    prostrad("predict", model, write_rows(other_cohort, [row]), "-o", tmp_path / "one")
    assert scores(tmp_path / "one") == scores(tmp_path / "all")[3:4]
    assert set(files_in(tmp_path / "one")) == {"predictions.csv"}


def test_a_table_needs_the_models_image_settings(prostrad, trained, other_cohort, tmp_path):
    model = trained / "out/model.json"
    prostrad("extract", other_cohort, *RECIPE, *IMAGES, "-o", tmp_path / "own.csv")
    refusal = prostrad("predict", model, tmp_path / "own.csv", "-o", tmp_path / "no", status=1)
    assert "--model" in refusal.stderr
    prostrad("extract", other_cohort, "--model", model, "-o", tmp_path / "fitting.csv")
    prostrad("predict", model, tmp_path / "fitting.csv", "-o", tmp_path / "table")
    prostrad("predict", model, other_cohort, "-o", tmp_path / "images")
    assert scores(tmp_path / "table") == scores(tmp_path / "images")


def test_tables_of_two_extractions_cannot_be_joined(prostrad, trained, other_cohort, tmp_path):
    prostrad("extract", other_cohort, *RECIPE, *IMAGES, "-o", tmp_path / "own.csv")
    others = [row | {"patient": "b" + row["patient"]} for row in read_rows(tmp_path / "own.csv")]
    joined = write_rows(tmp_path / "joined.csv", read_rows(trained / "out/features.csv") + others)
    message = prostrad("train", joined, *RECIPE, "-o", tmp_path / "out", status=1).stderr
    assert "line 14, column 'image_settings'" in message


def test_without_its_settings_a_model_scores_only_tables(prostrad, trained, tmp_path):
    table = shutil.copy(trained / "out/features.csv", tmp_path / "moved.csv")
    assert "not images" in prostrad("train", table, *RECIPE, "-o", tmp_path / "out").stderr
    model = tmp_path / "out/model.json"
    prostrad("predict", model, table, "-o", tmp_path / "table")
    refusal = prostrad("predict", model, trained / "cohort.csv", "-o", tmp_path / "no", status=1)
    assert "cannot work from images" in refusal.stderr


def test_a_model_that_learned_in_the_gland_needs_one(prostrad, trained, other_cohort, tmp_path):
    rows = read_rows(other_cohort)
    rows[0]["gland_mask"] = ""
    write_rows(other_cohort, rows)
    prostrad("predict", trained / "out/model.json", other_cohort, "-o", tmp_path / "out", status=3)
    first, second, *_ = read_rows(tmp_path / "out/predictions.csv")
    assert (first["score"], second["status"]) == ("", "ok")
    assert "gland_mask" in first["status"]


def test_a_run_finishes_without_its_failed_rows(prostrad, tmp_path):
    rows = image_rows(tmp_path, patients=11)
    rows[2]["ktrans"] = "lost.nii.gz"
    table = write_rows(tmp_path / "cohort.csv", rows)
    process = prostrad(
        "run", table, *RECIPE, "--images", "Ktrans", "-q", "-o", tmp_path / "out", status=3
    )
    assert "line 4, patient person-2" in process.stderr
    assert process.stdout == ""
    assert headline(tmp_path / "out")["rows"] == 10
    assert "lost.nii.gz" in (tmp_path / "out/report.html").read_text()


def test_compare_runs_the_variants_that_the_cohort_allows(prostrad, trained, tmp_path):
    prostrad(
        "run", trained / "cohort.csv", *RECIPE, "--images", "ktrans", "--compare", "-o", tmp_path
    )
    first, *cells = results(tmp_path)["results"]
    sizes = {cell["name"]: cell["features"] for cell in cells}
    assert (len(cells), sizes["T2W: All, L2"], sizes["T2W: First order, L1"]) == (12, 1631, 18)
    assert [cell["auc"] for cell in cells if cell["name"] == "ktrans: Top 1%, L1"] == [first["auc"]]
    assert len(results(tmp_path)["single_features"]) == 4


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda model: model.update(format=2), "Use a newer prostrad"),
        (lambda model: model.pop("predictor"), "lacks the predictor"),
        (lambda model: model["extraction"]["images"][1].update(landmarks=[]), "settings of T2W"),
    ],
)
def test_a_damaged_model_is_refused(prostrad, trained, tmp_path, damage, words):
    model = json.loads((trained / "out/model.json").read_text())
    damage(model)
    (tmp_path / "model.json").write_text(json.dumps(model))
    arguments = ("predict", tmp_path / "model.json", trained / "cohort.csv", "-o", tmp_path / "out")
    assert words in prostrad(*arguments, status=1).stderr


def test_predict_spares_the_models_own_outputs(prostrad, trained):
    out = trained / "out"
    before = files_in(out)
    prostrad("predict", out / "model.json", trained / "cohort.csv", "-o", out, status=2)
    assert files_in(out) == before


def test_an_earlier_report_does_not_outlive_its_predictions(
    prostrad, trained, other_cohort, tmp_path
):
    predict = ("predict", trained / "out/model.json", other_cohort, "-o", tmp_path / "out")
    prostrad(*predict)
    write_rows(other_cohort, [row | {"grade": ""} for row in read_rows(other_cohort)])
    prostrad(*predict)
    assert set(files_in(tmp_path / "out")) == {"predictions.csv"}
