"""Recipes that list groups of zones and sets of grades."""

import json

import numpy as np
import pytest
from samples import files_in, headline, read_rows, results, trainer, without, write_rows

TASKS = """
name: tasks
task:
  left_out_grades: [0]
  groups:
    - {name: PZ, zones: [PZ], images: [A]}
    - {name: TZ, zones: [TZ, anterior stroma], images: [B]}
  grade_sets:
    - {name: GG1, grades: [1]}
    - {name: GG2, grades: [2]}
    - {name: GG1+2, grades: [1, 2]}
    - {name: GG3, grades: [3]}
    - {name: GG4+5, grades: [4, 5]}
pipeline: [impute, scale, {knn: {k: 1}}]
validation: {method: k-fold, folds: 3, repeats: 2, reference: own, draws: 100}
published:
  set: {validation.grouped: false}
analyses: [grade_counts, measures, subsets, grading]
"""
SETS = {"GG1": [1], "GG2": [2], "GG1+2": [1, 2], "GG3": [3], "GG4+5": [4, 5]}
DISJOINT = ["GG1", "GG2", "GG3", "GG4+5"]


def zoned_rows(patients=40, signal=2.0, seed=0):
    """Each grade raises its own feature, but only on the image of the lesion's zone."""
    random = np.random.default_rng(seed)
    rows = []
    for index in range(2 * patients):
        grade, zone = 1 + index % 5, ("PZ", "TZ", "PZ", "AS")[index // 10 % 4]
        values = random.normal(size=(2, 6))
        values[int(zone != "PZ"), min(grade, 4)] += signal
        rows.append(
            {"patient": f"{index // 2:03}", "lesion": index % 2, "zone": zone, "grade": grade}
            | {f"{'AB'[image]}-f{at}": value for (image, at), value in np.ndenumerate(values)}
        )
    return rows


@pytest.fixture
def train(prostrad, tmp_path):
    (tmp_path / "tasks.yaml").write_text(TASKS)
    return trainer(prostrad, tmp_path, "-r", tmp_path / "tasks.yaml")


@pytest.fixture
def predict(prostrad, tmp_path):
    def run(model, rows, *options, status=0):
        table = write_rows(tmp_path / "new.csv", rows)
        return prostrad(
            "predict", model / "model.json", table, *options, "-o", tmp_path / "new", status=status
        )

    return run


def names(folder):
    return [entry["name"] for entry in results(folder)["results"]]


def quadratic_kappa(truth, predicted):
    truth, predicted = np.array(truth), np.array(predicted)
    by_chance = np.mean(np.subtract.outer(truth, predicted) ** 2)
    return 1 - np.mean((truth - predicted) ** 2) / by_chance


def test_the_headline_is_the_mean_of_every_task_in_every_group(train):
    out = train(zoned_rows(signal=6))
    mean, *tasks = results(out)["results"]
    assert names(out)[1:] == [f"{group}: {name}" for group in ("PZ", "TZ") for name in SETS]
    assert [(task["rows"], task["features"]) for task in tasks] == [(40, 6)] * 10
    assert [task["positives"] for task in tasks] == [8 * len(each) for each in SETS.values()] * 2
    assert (mean["rows"], mean["patients"], mean["features"], mean["tasks"]) == (80, 40, 12, 10)
    assert mean["auc"] == pytest.approx(np.mean([task["auc"] for task in tasks]))
    assert mean["auc"] > 0.75
    for task, features in results(out)["analyses"]["subsets"].items():
        assert {name[0] for name in features} == {"A" if task.startswith("PZ") else "B"}


def test_the_errors_of_different_tasks_partly_cancel(train):
    mean, *tasks = results(train(zoned_rows(signal=1)))["results"]
    reaches = np.abs([np.subtract(task["auc_ci"], task["auc"]) for task in tasks])
    reach = np.abs(np.subtract(mean["auc_ci"], mean["auc"]))
    assert np.all((np.linalg.norm(reaches, axis=0) / 10 <= reach) & (reach < reaches.mean(axis=0)))


def test_the_calls_give_back_each_tasks_figures(train):
    out = train(zoned_rows(signal=2))
    for task in results(out)["results"][1:]:
        name = task["name"].split(": ")[1]
        rows = read_rows(out / "predictions.csv")
        rows = [row for row in rows if (row["zone"] == "PZ") == (task["group"] == "PZ")]
        label, call = np.array(
            [[row[f"label_{name}"], row[f"call_{name}"]] for row in rows], float
        ).T
        assert list(label) == [int(row["grade"]) in SETS[name] for row in rows]
        measures = results(out)["analyses"]["measures"][task["name"]]
        sensitivity, specificity = call[label == 1].mean(), 1 - call[label == 0].mean()
        assert sensitivity == pytest.approx(measures["sensitivity"])
        assert specificity == pytest.approx(measures["specificity"])
        assert (sensitivity + specificity) / 2 == pytest.approx(task["auc"], abs=0.05)


def test_a_task_that_is_asked_twice_does_not_narrow_the_interval(train):
    twice = "task.grade_sets=[{name: One, grades: [3]}, {name: Same, grades: [3]}]"
    mean, one, _ = results(train(without(zoned_rows(), "zone"), "--set", twice))["results"]
    assert mean["auc_ci"] == pytest.approx(one["auc_ci"])


def test_a_task_gives_the_same_among_others_as_alone(train):
    rows = zoned_rows()
    among = results(train(rows))["results"][9]
    own = without([row for row in rows if row["zone"] != "PZ"], "zone")
    alone = headline(train(own, "--positive", "3", "--images", "B", name="alone"))
    assert among["name"] == "TZ: GG3"
    assert (among["auc"], among["auc_ci"]) == (alone["auc"], alone["auc_ci"])


def test_the_grade_is_that_of_the_widest_margin_and_kappa_follows(train):
    out = train(zoned_rows(signal=4))
    rows = read_rows(out / "predictions.csv")
    margins = np.array([[float(row[f"margin_{name}"]) for name in DISJOINT] for row in rows])
    predicted = [int(row["predicted_grade"]) for row in rows]
    assert predicted == list(1 + margins.argmax(axis=1)) == [int(row["score"]) for row in rows]
    assert [row["label"] for row in rows] == [row["grade"] for row in rows]
    truth = [min(int(row["grade"]), 4) for row in rows]
    grading = results(out)["analyses"]["grading"]
    assert grading["classes"] == DISJOINT
    assert grading["confusion"] == np.histogram2d(truth, predicted, [range(1, 6)] * 2)[0].tolist()
    assert grading["quadratic_kappa"] == pytest.approx(quadratic_kappa(truth, predicted))
    assert grading["quadratic_kappa"] > 0.5


def test_no_task_grades_a_lesion_with_its_own_patient(train):
    """A patient's two lesions are twins, and nothing else predicts the grade."""
    rows = zoned_rows(patients=80, signal=0)
    rows = [rows[index // 2] | {"patient": index // 2, "lesion": index} for index in range(320)]
    honest = results(train(rows))
    leaky = results(train(rows, "--protocol", "published", name="leaky"))
    assert abs(honest["analyses"]["grading"]["quadratic_kappa"]) < 0.25
    assert leaky["analyses"]["grading"]["quadratic_kappa"] > 0.5
    assert all(entry["optimistic"] for entry in leaky["results"])


def test_a_saved_model_gives_one_grade_by_the_nearest_lesions(train, predict, tmp_path):
    rows, fresh = zoned_rows(), zoned_rows(patients=10, seed=1)
    predict(train(rows), without(fresh, "grade"))
    for row, found in zip(fresh, read_rows(tmp_path / "new/predictions.csv"), strict=True):
        columns = [f"{'A' if row['zone'] == 'PZ' else 'B'}-f{at}" for at in range(6)]
        known = [each for each in rows if (each["zone"] == "PZ") == (row["zone"] == "PZ")]
        values = np.array([[each[name] for name in columns] for each in [*known, row]])
        values = (values - values[:-1].mean(axis=0)) / values[:-1].std(axis=0)
        nearest = known[np.corrcoef(values)[-1, :-1].argmax()]
        assert int(found["predicted_grade"]) == min(nearest["grade"], 4)
    assert not (tmp_path / "new/results.json").exists()


def test_new_labels_validate_every_part(train, predict, tmp_path):
    model = train(zoned_rows(signal=6))
    predict(model, zoned_rows(signal=6, seed=1))
    found = results(tmp_path / "new")
    assert {entry["protocol"] for entry in found["results"]} == {"external"}
    assert len(found["results"]) == 11
    assert found["analyses"]["grading"]["quadratic_kappa"] > 0.5
    predict(model, zoned_rows(signal=6))
    assert headline(tmp_path / "new")["protocol"] == "in-sample"
    assert "only grades" in predict(model, zoned_rows(), "--label", "lesion", status=2).stderr


def test_a_row_needs_a_zone_with_a_model_and_only_that_zones_features(train, predict, tmp_path):
    model = train(zoned_rows())
    rows = without(zoned_rows(seed=1)[:5], "grade", *(f"B-f{at}" for at in range(6)))
    rows[1]["zone"], rows[2]["zone"] = "CZ", ""
    assert "line 3" in predict(model, rows, status=3).stderr
    found = read_rows(tmp_path / "new/predictions.csv")
    assert [row["predicted_grade"] != "" for row in found] == [True, False, False, True, True]
    assert "--column zone=NAME" in predict(model, without(rows, "zone"), status=1).stderr


def test_a_small_task_and_other_zones_are_left_out_by_name(train):
    rows = zoned_rows()
    third = [row for row in rows if row["zone"] == "PZ" and row["grade"] == 3]
    for row in third[2:]:
        row["zone"] = "CZ"
    out = train(rows)
    assert "PZ: GG3" not in names(out)
    assert (headline(out)["tasks"], headline(out)["rows"]) == (9, 74)
    assert any("'PZ: GG3' is skipped: too few" in note for note in results(out)["notes"])
    assert any("'CZ', has no model: 6" in note for note in results(out)["notes"])
    assert "Its zone has no model" in (out / "report.html").read_text()
    assert len(read_rows(out / "predictions.csv")) == 74
    assert "none of the 5 tasks" in train(rows[:4], status=1)


def test_without_zones_all_rows_form_one_group(train):
    rows = without(zoned_rows(), "zone")
    out = train(rows)
    assert names(out) == ["tasks", *SETS]
    assert (headline(out)["rows"], headline(out)["features"]) == (80, 6)
    unprefixed = [{key.replace("-", "_"): cell for key, cell in row.items()} for row in rows]
    assert headline(train(unprefixed, name="plain"))["features"] == 12


def test_a_label_names_one_task(train):
    rows = [row | {"high": int(row["grade"] > 2)} for row in zoned_rows()]
    out = train(rows, "--label", "high")
    assert names(out) == ["tasks", "PZ", "TZ"]
    assert headline(out)["positives"] == 48
    assert [int(row["label"]) for row in read_rows(out / "predictions.csv")] == [
        row["high"] for row in rows
    ]
    single = train(without(rows, "zone"), "--label", "high", name="single")
    assert names(single) == ["tasks"]
    assert "predictor" in json.loads((single / "model.json").read_text())


@pytest.mark.threads
def test_neither_threads_nor_row_order_nor_a_saved_recipe_matter(prostrad, train, tmp_path):
    rows = zoned_rows()
    expected = files_in(train(rows, "--permutations", 3, "-j", 1))
    saved, again = tmp_path / "out/recipe.yaml", tmp_path / "again"
    prostrad("train", tmp_path / "table.csv", "-r", saved, "-j", 2, "-o", again)
    assert files_in(again) == expected
    reversed_files = files_in(train(rows[::-1], "--permutations", 3, name="reversed"))
    for name in ("results.json", "model.json"):
        assert reversed_files[name] == expected[name]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("task.groups.TZ.zones=TZ,peripheral", "in two groups"),
        ("task.groups.TZ.name=PZ", "repeated"),
        ("task.grade_sets.GG1.grades=6", "grades"),
    ],
)
def test_unclear_tasks_are_refused(train, setting, message):
    assert message in train(zoned_rows(), "--set", setting, status=2)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda parts: parts.clear(), "parts"),
        (lambda parts: parts[1].update(name=parts[0]["name"]), "no name of its own"),
        (lambda parts: parts[0].pop("predictor"), "lacks the predictor"),
        (lambda parts: parts[0]["details"].update(grades=[40]), "damaged"),
    ],
)
def test_a_damaged_part_is_refused(train, predict, damage, message):
    out = train(zoned_rows())
    model = json.loads((out / "model.json").read_text())
    damage(model["parts"])
    (out / "model.json").write_text(json.dumps(model))
    assert message in predict(out, zoned_rows(), status=1).stderr


def test_shuffles_are_shared_by_the_tasks_and_set_beside_both_protocols(train):
    rows = zoned_rows(signal=6)
    out = train(rows, "--permutations", 19, "--protocol", "published")
    found = results(out)
    tasks, null = found["results"][1:11], found["null"]
    assert null["aucs"] == pytest.approx(np.mean([task["null"]["aucs"] for task in tasks], axis=0))
    assert len(null["aucs"]) == 19
    assert max(null["aucs"]) < found["results"][0]["auc"]
    assert null["p"] == 1 / 20
    leak_free = results(train(rows, name="leak-free"))["results"]
    assert [(entry["auc"], entry["protocol"]) for entry in found["results"][11:]] == [
        (entry["auc"], "leak-free") for entry in leak_free
    ]
    page = (out / "report.html").read_text()
    assert "p = 0.05 against 19 shuffles" in page
    assert "on shuffled labels" in page
    assert "Leak-free protocol" in page


def test_a_grade_needs_the_verdict_of_every_task(train):
    split = ("--set", "validation.method=hold-out", "--set", "validation.test_share=0.6")
    rows = read_rows(train(zoned_rows(), *split) / "predictions.csv")
    is_whole = [all(row[f"margin_{name}"] for name in DISJOINT) for row in rows]
    assert [row["predicted_grade"] != "" for row in rows] == is_whole
    assert 0 < sum(is_whole) < len(rows)
