"""The learning of the recipe `default`, through `train` and `predict`."""

import csv
import json

import numpy as np
import pytest

SITES = ('St Mary\'s, "north"', "<b>süd</b>", "1.50")
QUICK = ("--set", "validation.repeats=2", "--set", "pipeline.ensemble.forest.trees=40")


def draw_rows(seed, count=150):
    """Two features tell the grade, and every feature is far higher at each further site."""
    random = np.random.default_rng(seed)
    site = np.arange(count) % 3
    grade = random.choice([0, 1, 2, 4], count)
    values = random.normal(size=(count, 6)) + 4 * site[:, None]
    values[:, :2] += 1.5 * (grade > 1)[:, None]
    return [
        [f"patient-{seed}-{row:03}", SITES[site[row]], grade[row], *values[row]]
        for row in range(count)
    ]


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["patient", "site", "grade", *"abcdef"], *rows])
    return path


def predictions(folder):
    with (folder / "predictions.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def trained(prostrad, tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    table = write(folder / "table.csv", draw_rows(1))
    prostrad("train", table, "-r", "default", "-o", folder, "-j", 1, *QUICK)
    return folder


def test_benign_rows_are_negative_and_every_row_gets_a_probability(trained):
    headline = json.loads((trained / "results.json").read_text())["results"][0]
    assert headline["rows"] == 150
    assert headline["auc"] > 0.85
    chances = [float(row["probability"]) for row in predictions(trained)]
    assert np.mean(chances) == pytest.approx(
        np.mean([row[2] > 1 for row in draw_rows(1)]), abs=0.03
    )


def test_the_model_holds_no_patient_and_no_value(trained):
    text = (trained / "model.json").read_text()
    assert "patient-1-" not in text
    assert not [value for row in draw_rows(1) for value in row[3:] if f"{value:.12f}"[:12] in text]


def test_new_rows_are_harmonised_by_the_name_of_their_site(prostrad, trained, tmp_path):
    rows = draw_rows(2, 600)[::-1]
    prostrad("predict", trained / "model.json", write(tmp_path / "new.csv", rows), "-o", tmp_path)
    chances = np.array([float(row["probability"]) for row in predictions(tmp_path)])
    positive = np.array([row[2] > 1 for row in rows])
    for site in SITES:
        own = np.array([row[1] == site for row in rows])
        assert np.mean((chances[own] - positive[own]) ** 2) < 0.16


@pytest.mark.threads
def test_the_order_of_rows_and_the_threads_change_nothing(prostrad, trained, tmp_path):
    table = write(tmp_path / "table.csv", draw_rows(1)[::-1])
    prostrad("train", table, "-r", "default", "-o", tmp_path, "-j", 3, *QUICK)
    assert (tmp_path / "model.json").read_bytes() == (trained / "model.json").read_bytes()
    assert predictions(tmp_path)[::-1] == predictions(trained)


@pytest.mark.parametrize(
    ("step", "path", "value"),
    [
        ("ensemble", ("forest", "trees", 0), "5000:6:0 1 2"),
        ("ensemble", ("forest", "columns"), 7),
        ("ensemble", ("calibration", "site_intercepts"), [0]),
        ("ensemble", ("shares",), [1]),
        ("combat", ("sites",), ["one"]),
        ("combat", ("sites",), []),
        ("unskew", ("spreads", 0), 0),
    ],
)
def test_a_damaged_model_is_refused(prostrad, trained, tmp_path, step, path, value):
    model = json.loads((trained / "model.json").read_text())
    place = next(item for item in model["predictor"]["learned"] if item["step"] == step)["values"]
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    damaged = tmp_path / "model.json"
    damaged.write_text(json.dumps(model))
    refused = prostrad("predict", damaged, trained / "table.csv", "-o", tmp_path / "out", status=1)
    assert "damaged" in refused.stderr
    assert step in refused.stderr


def test_an_unknown_member_is_refused(prostrad):
    setting = "pipeline.ensemble.members=[boosting]"
    assert "ridge, lasso" in prostrad("recipes", "default", "--set", setting, status=2).stderr


@pytest.mark.parametrize(("rescanned", "kept"), [(0, "abcdef"), (5, "abcdef"), (60, "abc")])
def test_the_icc_filter_acts_only_on_enough_repeats(prostrad, tmp_path, rescanned, kept):
    """The last three features do not repeat."""
    random = np.random.default_rng(3)
    lines = ["patient,lesion,scan,grade,a,b,c,d,e,f"]
    for patient in range(60):
        steady = random.normal(size=3)
        for scan in range(1 + (patient < rescanned)):
            values = [*(steady + 0.1 * random.normal(size=3)), *random.normal(size=3)]
            lines.append(",".join(map(str, [f"p{patient}", 1, scan, patient % 3, *values])))
    table = tmp_path / "table.csv"
    table.write_text("\n".join(lines))
    prostrad("train", table, "-r", "default", "-o", tmp_path / "out", *QUICK)
    assert json.loads((tmp_path / "out/model.json").read_text())["predictor"]["inputs"] == [*kept]
