"""The recipe merisaari2020, and its steps in other recipes."""

import json
import random

import numpy as np
import pytest
from samples import auc_of, files_in, headline, read_rows, results, trainer, write_rows

RECIPE = ("-r", "merisaari2020")
QUICK = ("--set", "validation.interval=delong")
STATISTICS = ("median", "count", "mean", "sd", "gland_mean", "gland_sd", "gland_iqr", "p25")
NO_FILTER = ("--set", "pipeline.icc_filter.enabled=false")


def study_rows(names=(1, 2), noise=0.2):
    """Every feature rises with the grade. Those at odd places are mostly noise between scans."""
    generator = np.random.default_rng(0)
    features = [f"{image}-intensity-{name}" for image in ("ADCk", "K") for name in STATISTICS]
    spread = np.resize([noise, 2], len(features))
    rows = []
    for index in range(60):
        grade = (1, 3, 2, 1, 5)[index % 5]
        own = generator.normal(size=len(features)) + 0.4 * grade
        for name in names:
            values = own + spread * generator.normal(size=len(features))
            rows.append(
                {"patient": f"P{2 * index // 3:02}", "lesion": index, "scan": name, "grade": grade}
                | dict(zip(features, values.round(4), strict=True))
            )
    return rows


@pytest.fixture
def train(prostrad, tmp_path):
    return trainer(prostrad, tmp_path, *RECIPE)


def auc_of_rows(rows):
    scores = np.array([float(row["score"]) for row in rows])
    positive = np.array([row["label"] == "1" for row in rows])
    return auc_of(scores, positive)


def test_the_figures_of_each_scan_are_those_of_the_predictions(train):
    folder = train(study_rows())
    predictions = read_rows(folder / "predictions.csv")
    tested = {row["patient"] for row in predictions}
    assert len(tested) == 12
    assert len(predictions) == sum(row["patient"] in tested for row in study_rows())
    models = results(folder)["analyses"]["scan_models"]["models"]
    assert [model["name"] for model in models[:4]] == [
        "Trained on the average",
        "Trained on scan 1",
        "Trained on scan 2",
        "Each scan by its own model",
    ]
    assert models[0]["auc"] == pytest.approx(auc_of_rows(predictions))
    assert headline(folder)["auc"] == pytest.approx(auc_of_rows(predictions))
    for index, scan in enumerate("12"):
        own = [row for row in predictions if row["scan"] == scan]
        assert models[0]["secondary"][index]["auc"] == pytest.approx(auc_of_rows(own))
        assert models[3]["secondary"][index] == models[1 + index]["secondary"][index]
    selected = models[0]["selected"][0]
    assert min(selected.values()) > 0.8
    assert {name.split("-")[0] for name in selected} == {"ADCk", "K"}
    lesions = {row["lesions"] for row in read_rows(folder / "icc.csv")}
    assert lesions == {str(60 - len(predictions) // 2)}


def test_the_report_has_the_papers_tables_and_figures(train):
    folder = train(study_rows(), "--compare", *QUICK)
    found = results(folder)
    names = [entry["name"] for entry in found["results"][1:]]
    assert len(names) == 2 * 2 * (4 + 2)
    assert "Trained per scan (ADCk): MRMR, With the ICC filter" in names
    assert "Trained on the average (ADCk, K): Lesion median, GG1–2 against higher" in names
    assert {entry["positives"] for entry in found["results"]} == {72, 48}
    rankings = found["analyses"]["rankings"]["K"]
    assert rankings["MRMR"]["top"] == list(range(2, 9))
    assert rankings["MRMR"]["shared"][-1] == 8
    assert set(rankings["groups"]) == {"ICC", "AUC", "Wilcoxon", "Spearman", "MRMR"}
    page = (folder / "report.html").read_text()
    for words in ("Same label", "DeLong", "Kruskal", "Kendall", "AUC against ICC", "Median ICC"):
        assert words in page


def test_the_published_protocol_is_marked(train):
    folder = train(study_rows(), "--protocol", "published", "--compare")
    assert all(
        entry["optimistic"] for entry in results(folder)["results"] if "Trained" in entry["name"]
    )
    assert "which also gave the ranking" in (folder / "report.html").read_text()


def test_no_output_depends_on_row_order_threads_or_instruction_set(train):
    rows = study_rows()
    first = files_in(train(rows, "--compare", *QUICK, "-j", 1, "--isa", "baseline"))
    assert files_in(train(rows, "--compare", *QUICK, "-j", 3)) == first
    random.Random(0).shuffle(rows)
    assert files_in(train(rows, "--compare", *QUICK))["results.json"] == first["results.json"]


def test_one_negative_test_patient_gives_a_wide_interval(train):
    rows = [row | {"grade": 1 if row["patient"] < "P03" else 3} for row in study_rows()]
    low, high = headline(train(rows))["auc_ci"]
    assert high - low > 0.6


def test_perfect_separation_is_as_sure_as_the_test_patients_allow(train):
    rows = [row | {"ADCk-intensity-median": 1 + (row["grade"] > 1)} for row in study_rows()]
    found = results(train(rows, "--features", "ADCk-intensity-median"))
    # With 8 and 8 patients, (1 - t)² = 1.96² V(t) at t = 0.75; with all 40 it is above 0.9.
    for entry in (found["results"][0], found["analyses"]["scan_models"]["models"][0]):
        assert entry["auc"] == 1
        assert 0.6 < entry["auc_ci"][0] < 0.85


def test_a_filter_that_rests_on_few_lesions_is_noted(train):
    rows = [row for row in study_rows() if row["scan"] == 1 or row["lesion"] < 9]
    assert any("mostly luck" in note for note in results(train(rows, *QUICK))["notes"])


def test_the_model_scores_single_scans(prostrad, train, tmp_path):
    model = train(study_rows(), *QUICK) / "model.json"
    assert "P00" not in model.read_text()
    table = write_rows(tmp_path / "new.csv", study_rows(names=["only"]))
    prostrad("predict", model, table, "-o", tmp_path / "new")
    assert headline(tmp_path / "new")["auc"] > 0.6


def test_without_repeats_the_message_says_what_to_do(train):
    rows = study_rows(names=[1])
    message = train(rows, status=1)
    assert "--perturb" in message
    assert NO_FILTER[1] in message
    folder = train(rows, *NO_FILTER, *QUICK, "--compare")
    assert headline(folder)["auc"] > 0.6
    assert "Not run" in (folder / "report.html").read_text()


def test_perturbed_copies_feed_the_filter_and_are_no_lesions(train):
    rows = study_rows(names=["1", "1-p1", "1-p2"])
    rows = [row | {"perturbation": index % 3} for index, row in enumerate(rows)]
    folder = train(rows, *QUICK, "--compare")
    assert (headline(folder)["rows"], headline(folder)["features"]) == (60, 16)
    assert {row["scan"] for row in read_rows(folder / "predictions.csv")} == {"1"}
    figures = results(folder)["analyses"]["repeatability"]
    assert (figures["kind"], figures["features_above"]) == ("robustness", 8)


def test_a_lesion_with_one_scan_stays_and_is_listed(train):
    folder = train(study_rows()[1:], *QUICK)
    assert headline(folder)["rows"] == 119
    assert "line 2, patient P00, lesion 0, scan 2" in (folder / "report.html").read_text()


def test_the_scans_of_a_lesion_share_one_label(train):
    rows = study_rows()
    rows[3]["grade"] = 1
    assert "line 5, column 'grade': this is '1', but the same lesion has '3'" in train(
        rows, status=1
    )


def test_scans_with_no_patient_column_cannot_be_split_apart(train):
    rows = [{key: row[key] for key in list(row)[1:]} for row in study_rows()]
    assert "--column patient=lesion" in train(rows, *NO_FILTER, status=1)


def test_if_no_feature_repeats_the_model_says_nothing(train):
    folder = train(study_rows(noise=2), *QUICK)
    assert headline(folder)["auc"] == 0.5
    assert any("No feature has an ICC above" in note for note in results(folder)["notes"])


@pytest.mark.parametrize("above", [0.8, 1])
@pytest.mark.parametrize("ranking", ["auc", "mrmr"])
def test_the_steps_serve_any_recipe(prostrad, tmp_path, ranking, above):
    steps = [{"icc_filter": {"above": above}}, {"rank": {"by": ranking, "count": 3}}, "scale"]
    recipe = tmp_path / "recipe.yaml"
    validation = {"method": "k-fold", "repeats": 1, "interval": "ledell"}
    recipe.write_text(json.dumps({"pipeline": [*steps, "logistic"], "validation": validation}))
    table = write_rows(tmp_path / "table.csv", study_rows())
    prostrad("train", table, "-r", recipe, "-o", tmp_path / "out")
    auc = headline(tmp_path / "out")["auc"]
    assert auc > 0.65 if above < 1 else auc == 0.5


FEW_FEATURES = (
    "--set",
    "extraction.families=[{summary: {of: [intensity, edges], statistics: [median, count]}}]",
)


@pytest.mark.parametrize(
    ("options", "kind"), [((), "test-retest"), (("--perturb", 1), "robustness")]
)
def test_it_runs_on_a_phantom_cohort(prostrad, tmp_path, options, kind):
    prostrad("demo", *RECIPE, *FEW_FEATURES, *QUICK, *options, "--patients", 12, "-o", tmp_path)
    found = results(tmp_path)["analyses"]["repeatability"]
    assert found["kind"] == kind
    tested = {row["patient"] for row in read_rows(tmp_path / "predictions.csv")}
    rows = [row for row in read_rows(tmp_path / "features.csv") if row["patient"] not in tested]
    rows.sort(key=lambda row: (row["patient"], row["lesion"], row["scan"]))
    values = np.reshape([float(row["ADCk-intensity-median"]) for row in rows], (-1, 2))
    covariances = np.cov(values.T)
    expected = 2 * covariances[0, 1] / covariances.trace()
    assert found["icc"]["ADCk-intensity-median"] == pytest.approx(expected)
    if options:
        cohort = tmp_path / "cohort/cohort.csv"
        assert (
            "--perturb" in prostrad("run", cohort, *RECIPE, "-o", tmp_path / "x", status=1).stderr
        )
