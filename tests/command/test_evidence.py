"""What the report gives a paper: decisions, subgroups, the flow of rows, and figures as files."""

from xml.etree import ElementTree

import numpy as np
import pytest
from samples import read_rows, results, write_rows

ODD_SITE = '=North <b>"1"</b>\x01'


def lesions(count, seed):
    random = np.random.default_rng(seed)
    rows = []
    for index in range(count):
        is_north = index % 2 == 0
        positive = random.random() < (0.55 if is_north else 0.3)
        zone = "PZ" if index % 3 else "TZ"
        rows.append(
            {
                "patient": f"{seed}-{index:03}",
                "site": ODD_SITE if is_north else "South",
                "zone": zone,
                "grade": 3 if positive else 1,
                "a": round(random.normal() + 2.5 * positive * (zone == "PZ"), 1),
                "b": round(random.normal(), 1),
            }
        )
    return rows


def auc_within_sites(rows):
    wins = [
        (np.sign(float(one["score"]) - float(other["score"])) + 1) / 2
        for one in rows
        for other in rows
        if (one["label"], other["label"], one["site"]) == ("1", "0", other["site"])
    ]
    return np.mean(wins)


def figure(folder, words):
    (path,) = (folder / "figures").glob(f"*{words}*.csv")
    return read_rows(path)


@pytest.fixture(scope="module")
def study(prostrad, tmp_path_factory):
    """A model, and its validation on new rows, whose scores all come from that one model."""
    folder = tmp_path_factory.mktemp("evidence")
    rows = lesions(120, 1)
    rows[0]["grade"] = rows[1]["grade"] = ""
    table = write_rows(folder / "train.csv", rows)
    prostrad("train", table, "-r", "default", "--set=validation.repeats=2", "-o", folder / "own")
    new = write_rows(folder / "new.csv", lesions(150, 2))
    prostrad("predict", folder / "own/model.json", new, "-o", folder / "new")
    return folder


def test_subgroups_compare_their_own_rows(study):
    rows = read_rows(study / "new/predictions.csv")
    found = results(study / "new")["analyses"]["subgroups"]
    assert [entry["by"] for entry in found] == ["Zone", "Zone", "Site", "Site"]
    for entry in found:
        own = [row for row in rows if row[entry["by"].lower()].lstrip("'") == entry["name"]]
        assert entry["rows"] == len(own)
        assert entry["auc"] == pytest.approx(auc_within_sites(own), abs=1e-12)
        assert entry["auc_ci"][0] < entry["auc"] < entry["auc_ci"][1]


def test_held_out_subgroups_find_the_zone_with_the_signal(study):
    found = {entry["name"]: entry for entry in results(study / "own")["analyses"]["subgroups"]}
    assert found["PZ"]["auc_ci"][0] > 0.7
    assert found["TZ"]["auc_ci"][0] < 0.5


@pytest.mark.parametrize("run", ["own", "new"])
def test_calibration_and_net_benefit_follow_from_the_predictions(study, run):
    rows = read_rows(study / run / "predictions.csv")
    chance = np.array([float(row["probability"]) for row in rows])
    label = np.array([int(row["label"]) for row in rows])
    found = results(study / run)["analyses"]["calibration"]
    assert found["brier"] == pytest.approx(np.mean((chance - label) ** 2))

    odds = np.log(chance / (1 - chance))
    design, line = np.c_[np.ones(len(odds)), odds], np.zeros(2)
    for _ in range(50):
        fitted = 1 / (1 + np.exp(-design @ line))
        line += np.linalg.solve(
            design.T * fitted * (1 - fitted) @ design, design.T @ (label - fitted)
        )
    assert found["slope"] == pytest.approx(line[1])
    assert np.sum(1 / (1 + np.exp(-odds - found["intercept"]))) == pytest.approx(label.sum())

    benefits = figure(study / run, "decision-curve")
    assert "Site alone (in-sample)" in {row["series"] for row in benefits}
    for row in (row for row in benefits if row["series"] == "Model"):
        threshold = float(row["Threshold probability"])
        gains = np.where(label == 1, 1, -threshold / (1 - threshold))
        assert float(row["Net benefit"]) == pytest.approx(np.mean(gains * (chance >= threshold)))

    curve = [row for row in figure(study / run, "calibration") if row["series"] != "Perfect"]
    shares = [float(row["Share positive"]) for row in curve]
    assert np.mean(shares) == pytest.approx(label.mean(), abs=0.02)


def test_sensitivity_has_wilsons_interval(study):
    found = results(study / "new")["analyses"]["thresholds"]
    count = results(study / "new")["results"][0]["positives"]
    for end in found["sensitivity_ci"]:
        reach = 1.959963984540054 * np.sqrt(end * (1 - end) / count)
        assert abs(end - found["sensitivity"]) == pytest.approx(reach)


def test_the_flow_adds_up(study):
    counts = {row["group"]: int(row["count"]) for row in figure(study / "own", "flow")}
    assert counts["Rows in the table"] == 120
    assert counts["Rows left out"] == counts["It has no label"] == 2
    assert counts["Positive lesions"] + counts["Negative lesions"] == counts["Rows analysed"] == 118


def test_every_plot_is_saved_with_its_numbers(study):
    drawings = sorted((study / "own/figures").glob("*.svg"))
    assert len(drawings) == (study / "own/report.html").read_text().count('<svg class="chart"')
    for path in drawings:
        assert ElementTree.parse(path).getroot().tag == "{http://www.w3.org/2000/svg}svg"
        assert read_rows(path.with_suffix(".csv"))
    curve = [row for row in figure(study / "new", "roc") if row["series"].startswith("Model")]
    x, y = np.array([[float(cell) for cell in list(row.values())[1:]] for row in curve]).T
    area = np.sum(np.diff(x) * (y[1:] + y[:-1]) / 2)
    assert area == pytest.approx(results(study / "new")["results"][0]["auc"])


def test_a_new_run_replaces_the_figures_and_keeps_the_users(prostrad, study, tmp_path):
    prostrad("predict", study / "own/model.json", study / "new.csv", "-o", tmp_path)
    (drawing,) = (tmp_path / "figures").glob("*roc*.svg")
    (tmp_path / "figures/mine.svg").write_bytes(drawing.read_bytes())
    unlabelled = [{**row, "grade": ""} for row in lesions(5, 3)]
    table = write_rows(tmp_path / "unlabelled.csv", unlabelled)
    prostrad("predict", study / "own/model.json", table, "-o", tmp_path)
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["mine.svg"]


def test_the_site_alone_is_listed_once(study):
    page = (study / "own/report.html").read_text()
    assert page.count('<td class="words">Site alone') == 1


def test_a_hold_outs_subgroups_count_its_test_rows(prostrad, study, tmp_path):
    method = ("--set=validation.method=hold-out", "--set=validation.repeats=1")
    prostrad("train", study / "new.csv", *method, "-o", tmp_path)
    tested = [row for row in read_rows(tmp_path / "predictions.csv") if row["score"]]
    found = results(tmp_path)["analyses"]["subgroups"]
    assert sum(entry["rows"] for entry in found if entry["by"] == "Zone") == len(tested) < 60


def test_a_logistic_regression_is_judged_by_its_log_odds(prostrad, study, tmp_path):
    table = write_rows(tmp_path / "few.csv", lesions(40, 4))
    prostrad("train", table, "-r", "toivonen2019", "-o", tmp_path / "own")
    assert figure(tmp_path / "own", "decision-curve")
    prostrad("predict", tmp_path / "own/model.json", study / "new.csv", "-o", tmp_path / "new")
    rows = read_rows(tmp_path / "new/predictions.csv")
    misses = [1 / (1 + np.exp(-float(row["score"]))) - int(row["label"]) for row in rows]
    found = results(tmp_path / "new")["analyses"]["calibration"]
    assert found["brier"] == pytest.approx(np.mean(np.square(misses)))


def test_a_site_with_two_spellings_is_pointed_out(prostrad, tmp_path):
    rows = lesions(40, 5)
    rows[1]["site"] = "south"
    table = write_rows(tmp_path / "t.csv", rows)
    said = prostrad("train", table, "--set=validation.repeats=2", "-o", tmp_path).stderr
    assert "'south' and 'South' count as two sites" in said
