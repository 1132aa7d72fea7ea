"""jensen2019 and gaudiano2022 through the command. Their searches are cut down to save time."""

import json
import re

import numpy as np
import pytest
from samples import (
    features_of,
    files_in,
    headline,
    image_rows,
    read_rows,
    results,
    scores,
    write_rows,
)

JENSEN = ("-r", "jensen2019", "--set", "validation.draws=100")
GAUDIANO = ("-r", "gaudiano2022", "--set", "validation.draws=100")
PUBLISHED = ("--protocol", "published")
SHUFFLES = ("--permutations", 19)
FEW_FOLDS = ("--set", "validation.folds=3", "--set", "validation.repeats=2")
FEW_SUBSETS = ("--set", "pipeline.subset_search.most=3")
FEW_RUNS = ("--set", "pipeline.svm.repeats=3", "--set", "pipeline.lasso.most=8")


def noise_rows(seed, rows=50, features=38, shifts=()):
    """`shifts` are added to the first features of the positive rows."""
    values = np.random.default_rng(seed).normal(size=(rows, features))
    labels = np.arange(rows) % 2
    values[:, : len(shifts)] += np.outer(labels, shifts)
    return [
        {"patient": index, "outcome": labels[index]}
        | {f"f{column}": value for column, value in enumerate(values[index])}
        for index in range(rows)
    ]


@pytest.fixture
def train(prostrad, tmp_path):
    def run(rows, *options, name="out"):
        table = write_rows(tmp_path / "table.csv", rows)
        label = ("--label", "outcome") if "outcome" in rows[0] else ()
        prostrad("train", table, *label, *options, "-o", tmp_path / name)
        return tmp_path / name

    return run


def mean_auc(train, tables, *options):
    return np.mean([headline(train(noise_rows(seed), *options))["auc"] for seed in range(tables)])


def test_the_nearest_neighbour_search_scores_on_noise_only_as_published(train):
    five = ("--set", "pipeline.subset_search.most=5")
    out = train(noise_rows(0), *JENSEN, *PUBLISHED, *five)
    found = headline(out)
    (measures,) = results(out)["analyses"]["measures"].values()
    assert measures["repeat_aucs"] == pytest.approx([found["auc"]])
    assert found["auc"] > 0.85
    assert (found["protocol"], found["optimistic"], found["features"]) == ("published", True, 38)
    assert mean_auc(train, 20, *JENSEN, *FEW_SUBSETS, *FEW_FOLDS) == pytest.approx(0.5, abs=0.05)


def test_the_signature_scores_on_noise_only_as_published(train):
    plain = (*GAUDIANO, *FEW_RUNS, "--set", "baselines=[]")
    assert mean_auc(train, 20, *plain, *PUBLISHED) > 0.7
    assert mean_auc(train, 20, *plain, *FEW_FOLDS) == pytest.approx(0.5, abs=0.05)


def inputs_on_show(out):
    """The model's features, each of which the report must name."""
    inputs = json.loads((out / "model.json").read_text())["predictor"]["inputs"]
    page = (out / "report.html").read_text()
    assert all(re.search(rf"[> ]{name}[<,]", page) for name in inputs)
    return inputs


def test_the_nearest_neighbour_search_finds_a_planted_subset(train):
    """The class is the shape of three features, which takes all three to see."""
    rows = noise_rows(1, rows=80)
    random = np.random.default_rng(0)
    for row in rows:
        angle = np.pi / 3 * (2 * random.integers(3) + row["outcome"]) + random.normal(0, 0.1)
        for place, name in enumerate(("f5", "f17", "f30")):
            row[name] = np.cos(angle + place * 2 * np.pi / 3)
    out = train(rows, *JENSEN, *FEW_FOLDS, "--set", "pipeline.subset_search.most=4")
    planted = ["f5", "f17", "f30"]
    assert inputs_on_show(out) == results(out)["analyses"]["subsets"]["jensen2019"] == planted
    assert headline(out)["auc"] > 0.85


def test_the_signature_finds_a_planted_subset_and_its_equation_is_the_model(
    prostrad, train, tmp_path
):
    rows = noise_rows(1, rows=800, features=20, shifts=(1.2, -1.2, 1.2, -1.2))
    out = train(rows, *GAUDIANO, *FEW_RUNS, *FEW_FOLDS)
    signature = results(out)["analyses"]["signature"]
    assert inputs_on_show(out) == list(signature["weights"]) == ["f0", "f1", "f2", "f3"]
    assert headline(out)["auc"] > 0.85
    assert [each["name"] for each in results(out)["baselines"]] == ["Without augmentation"]
    assert all(0 <= float(row["probability"]) <= 1 for row in read_rows(out / "predictions.csv"))

    prostrad("predict", out / "model.json", tmp_path / "table.csv", "-o", tmp_path / "new")
    found = np.array(scores(tmp_path / "new"), float)
    values = np.array([[row[name] for name in signature["weights"]] for row in rows])
    assert found == pytest.approx(
        signature["intercept"] + values @ list(signature["weights"].values())
    )
    chances = np.array([row["probability"] for row in read_rows(tmp_path / "new/predictions.csv")])
    log_odds = -np.log(1 / chances.astype(float) - 1)
    assert np.corrcoef(found, log_odds)[0, 1] == pytest.approx(1)
    positive = np.array([row["outcome"] for row in rows]) == 1
    training = signature["sets"][0]
    assert training["false_positives"] == np.sum((found > 0) & ~positive)
    assert training["sensitivity"] == pytest.approx(np.mean(found[positive] > 0))
    assert training["ppv"] == pytest.approx(np.mean(positive[found > 0]))
    assert training["npv"] == pytest.approx(np.mean(~positive[found <= 0]))


def test_a_hopeless_search_is_refused_with_a_size_that_works(prostrad, tmp_path):
    def train(features, *options, status=0):
        table = write_rows(tmp_path / "table.csv", noise_rows(0, features=features))
        limit = ("--set", "pipeline.subset_search.hours=0.00001", "--label", "outcome")
        return prostrad(
            "train", table, *JENSEN, *limit, *options, "-o", tmp_path / "out", status=status
        ).stderr

    message = train(38, status=1)
    assert "38 features have 3344874 subsets of 3 to 6" in message
    most = int(re.search(r"at most (\d+) features", message)[1])
    train(most)
    train(most + 1, status=1)
    train(38, "--set", re.search(r"set (\S+most=\d)", message)[1])


def graded_rows():
    rows = noise_rows(2, rows=60, features=8)
    for index, row in enumerate(rows):
        del row["outcome"]
        row["grade"] = 1 + index % 5
        row["f0"] += 1.5 * row["grade"]
    return rows


def test_the_published_split_tests_a_quarter_of_the_augmented_rows(train):
    out = train(graded_rows(), *GAUDIANO, *FEW_RUNS, *PUBLISHED)
    found = results(out)
    training, test, unaugmented = found["analyses"]["signature"]["sets"]
    assert (training["rows"], test["rows"], unaugmented["rows"]) == (150, 50, 15)
    assert training["synthetic_rows"] + test["synthetic_rows"] == 140
    assert test["auc"] == found["results"][0]["auc"]
    assert len(scores(out)) == 50 - test["synthetic_rows"]
    assert len(found["leaks"]) >= 4
    page = (out / "report.html").read_text()
    for part in ("Training set: ROC curve", "Test set: sorted scores", "Kruskal–Wallis", "Ansari"):
        assert part in page


def test_grades_are_compared_by_their_held_out_scores(prostrad, train, tmp_path):
    out = train(graded_rows(), *GAUDIANO, *FEW_RUNS, *FEW_FOLDS)
    prostrad("predict", out / "model.json", tmp_path / "table.csv", "-o", tmp_path / "new")
    rows = read_rows(tmp_path / "new/predictions.csv")
    score, grade = np.array([[row["score"], row["grade"]] for row in rows], float).T
    fitted = results(tmp_path / "new")["analyses"]["scores_by_grade"]
    assert fitted["medians"]["GG3–5"] == pytest.approx(np.median(score[grade >= 3]))
    tests = {(each["groups"], each["test"]): each for each in fitted["tests"]}
    assert len(tests) == len(fitted["tests"]) == 3 + 2 * 8
    wins = np.sum(np.subtract.outer(score[grade >= 3], score[grade == 2]) > 0)
    assert tests["GG2, GG3–5", "Rank-sum, one-sided"]["statistic"] == wins
    assert tests["GG2, GG3–5", "Rank-sum, one-sided"]["p"] < 0.001
    held_out = results(out)["analyses"]["scores_by_grade"]
    assert held_out["medians"].keys() == fitted["medians"].keys()
    assert held_out["medians"] != fitted["medians"]


@pytest.mark.parametrize("groups", ["1", "2, 1", "1..3, 3", "1, 9", "low, high"])
def test_unclear_groups_of_grades_are_refused(prostrad, groups):
    setting = f"analyses.scores_by_grade.comparisons=['{groups}']"
    assert "rising" in prostrad("recipes", "gaudiano2022", "--set", setting, status=2).stderr


def test_shuffled_labels_show_what_the_published_search_is_worth(train):
    out = train(noise_rows(3), *JENSEN, *FEW_SUBSETS, *PUBLISHED, *SHUFFLES)
    found = results(out)
    published, leak_free = found["results"]
    aucs = np.array(found["null"]["aucs"])
    assert aucs.mean() > 0.75 > leak_free["auc"]
    assert found["null"]["p"] == (1 + np.sum(aucs >= published["auc"] - 1e-12)) / 20
    assert leak_free["protocol"] == "leak-free"


def zoned_cohort(folder):
    """Each lesion has only the image of its zone."""
    rows = image_rows(folder, patients=24)
    for index, row in enumerate(rows):
        row["zone"] = "PZ" if index < 12 else "TZ"
        row["high_b"] = row.pop("ktrans")
        row["t2w" if index < 12 else "high_b"] = ""
    return write_rows(folder / "cohort.csv", rows)


@pytest.mark.parametrize(
    ("options", "count"),
    [((*JENSEN, *FEW_SUBSETS), 2 * 38), ((*GAUDIANO, *FEW_RUNS, "--images", "ktrans"), 132)],
)
def test_images_tables_and_saved_files_agree(prostrad, tmp_path, options, count):
    folder, out = tmp_path / "images", tmp_path / "out"
    if "jensen2019" in options:
        cohort = zoned_cohort(folder)
    else:
        cohort = write_rows(folder / "cohort.csv", image_rows(folder, patients=16))
    prostrad("run", cohort, *options, *FEW_FOLDS, "-o", out)
    assert len(features_of(read_rows(out / "features.csv")[0])) == count
    assert "<image" in (out / "report.html").read_text()
    prostrad("run", cohort, "-r", out / "recipe.yaml", "-o", tmp_path / "again")
    assert files_in(tmp_path / "again") == files_in(out)
    prostrad("train", out / "features.csv", "-r", out / "recipe.yaml", "-o", tmp_path / "table")
    assert results(tmp_path / "table")["results"] == results(out)["results"]
    for name, source in {"one": cohort, "other": out / "features.csv"}.items():
        prostrad("predict", out / "model.json", source, "-o", tmp_path / name)
        assert headline(tmp_path / name)["protocol"] == "in-sample"
    assert scores(tmp_path / "one") == scores(tmp_path / "other")
    assert "" not in scores(tmp_path / "one")
    assert "person-" not in (out / "model.json").read_text()


@pytest.mark.parametrize("protocol", ["leak-free", "published"])
def test_real_findings_are_graded(prostrad, data, tmp_path, protocol):
    table, options = data / "prostatex/findings.csv", ("--protocol", protocol, "-o", tmp_path)
    prostrad("run", table, *JENSEN, *FEW_SUBSETS, *options)
    assert (headline(tmp_path)["rows"], headline(tmp_path)["tasks"]) == (103, 10)
    grades = [row["predicted_grade"] for row in read_rows(tmp_path / "predictions.csv")]
    assert len(grades) == results(tmp_path)["analyses"]["grading"]["rows"] == 103
    assert set(grades) <= set("1234")
    prostrad("run", table, *GAUDIANO, *FEW_RUNS, "--images", "adc_rank", *options)
    assert headline(tmp_path)["features"] == 132
    assert "Local maps" in (tmp_path / "report.html").read_text()


def test_local_features_come_from_real_adc_maps(prostrad, data, tmp_path):
    table = data / "prostatex-exams/lesions.csv"
    prostrad("extract", table, "-r", "gaudiano2022", "-o", tmp_path / "features.csv")
    rows = [features_of(row) for row in read_rows(tmp_path / "features.csv")]
    assert np.isfinite(np.array([list(row.values()) for row in rows], float)).sum() == 3 * 132
    assert all(4e-4 < float(row["ADC-intensity-m"]) < 1.6e-3 for row in rows)


@pytest.mark.parametrize("recipe", [(*GAUDIANO, *FEW_RUNS), ("-r", "toivonen2019")])
def test_no_shuffle_matches_a_real_signal(train, recipe):
    out = train(graded_rows(), *recipe, "--set", "validation.method=k-fold", *FEW_FOLDS, *SHUFFLES)
    null = results(out)["null"]
    assert (len(null["aucs"]), null["p"]) == (19, 0.05)
    assert np.mean(null["aucs"]) == pytest.approx(0.5, abs=0.1)
    assert "p = 0.05 against 19 shuffles" in (out / "report.html").read_text()
