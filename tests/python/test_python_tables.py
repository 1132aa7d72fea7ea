"""extract, train, predict and run on tables, beside the command."""

import json
import pickle

import nibabel
import numpy as np
import pandas as pd
import prostrad as package
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from prostrad import _native
from samples import (
    QUICK,
    feature_numbers,
    feature_rows,
    image_rows,
    read_rows,
    results,
    scores,
    write_rows,
)

pytestmark = pytest.mark.filterwarnings("ignore::prostrad.Note")

SETTINGS = {"validation.repeats": 2, "validation.draws": 200}


@pytest.fixture(scope="module")
def study(prostrad, tmp_path_factory):
    """A folder with a cohort, and the command's run of it in `out`."""
    folder = tmp_path_factory.mktemp("study")
    write_rows(folder / "cohort.csv", image_rows(folder, patients=14))
    prostrad("run", folder / "cohort.csv", *QUICK, "-o", folder / "out")
    prostrad("predict", folder / "out/model.json", folder / "cohort.csv", "-o", folder / "scored")
    return folder


def assert_scores(predictions, folder):
    assert_array_equal(predictions["score"], [float(score) for score in scores(folder)])


def assert_study(found, folder):
    expected = results(folder)
    assert {name: found[name] for name in expected} == expected
    assert found["model"] == json.loads((folder / "model.json").read_text())
    assert_scores(found["predictions"], folder)


def assert_features(frame, path):
    rows = [feature_numbers(row) for row in read_rows(path)]
    assert_array_equal(frame[list(rows[0])], [list(row.values()) for row in rows])


def test_run_gives_the_commands_results(study, tmp_path, monkeypatch):
    found = package.run(study / "cohort.csv", tmp_path / "out", set=SETTINGS)
    assert_study(found, study / "out")
    assert_study(found, tmp_path / "out")
    assert_features(found["features"], study / "out/features.csv")
    monkeypatch.chdir(study)
    assert_study(package.run(pd.read_csv("cohort.csv"), set=SETTINGS), study / "out")
    for model in (found, found["model"], study / "out", str(study / "out/model.json")):
        predictions = package.predict(model, "cohort.csv")
        assert_scores(predictions, study / "scored")
        assert predictions.attrs["results"] == results(study / "scored")


def test_predict_knows_the_patients_of_a_run_in_memory(study, monkeypatch):
    monkeypatch.chdir(study)
    found = package.run("cohort.csv", set=SETTINGS)
    predictions = package.predict(found, pd.read_csv("cohort.csv")[:8])
    assert predictions.attrs["results"]["results"][0]["protocol"] == "in-sample"


def test_a_cohort_may_hold_its_images(study):
    cohort = pd.read_csv(study / "cohort.csv")
    rows = cohort.to_dict("records")
    for row in rows:
        for name in ("t2w", "ktrans", "lesion_mask"):
            row[name] = nibabel.load(study / row[name])
        row["ktrans"] = package.Image(row["ktrans"].get_fdata(), (1, 1, 3))
    features = package.extract(rows, folder=study)
    assert_features(features, study / "out/features.csv")
    assert_frame_equal(features, package.extract(cohort, folder=study))
    one = package.predict(study / "out", rows[0] | {"grade": None}, folder=study)
    assert one["score"].tolist() == [float(scores(study / "scored")[0])]


def test_bare_arrays_go_only_with_each_other(study):
    files = {"t2w": "t0.nii.gz", "lesion_mask": "lesion.nii.gz"}
    arrays = {name: nibabel.load(study / file).get_fdata() for name, file in files.items()}
    options = {"recipe": "pyradiomics", "folder": study}
    assert_frame_equal(
        package.extract([{"patient": 1} | arrays], spacing=(1, 1, 3), **options),
        package.extract([{"patient": 1} | files], **options),
    )
    for mask in (files["lesion_mask"], nibabel.load(study / files["lesion_mask"])):
        row = {"patient": 1} | arrays | {"lesion_mask": mask}
        with pytest.raises(package.UsageError, match="'t2w' holds a bare array"):
            package.extract([row], spacing=(1, 1, 3), **options)


@pytest.mark.parametrize(
    "arrange",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("patient"),
        lambda frame: frame.set_index(["patient", "grade"]),
        lambda frame: frame.drop(columns="patient"),
    ],
)
def test_outputs_line_up_with_a_shuffled_frame(arrange, tmp_path):
    random = np.random.default_rng(0)
    grades = 1.0 + np.arange(30) % 2
    frame = pd.DataFrame({"patient": range(1, 31), "grade": grades, "f": random.normal(grades)})
    frame.loc[4, "grade"] = np.nan
    frame = frame.sample(frac=1, random_state=0)
    frame.to_csv(tmp_path / "table.csv", index=False)
    given, is_labelled = arrange(frame), frame["grade"].notna().to_numpy()
    trained = package.train(given, set=SETTINGS)
    labels = given.assign(found=trained["predictions"]["label"])["found"].to_numpy()
    assert_array_equal(labels[is_labelled], frame["grade"][is_labelled] - 1)
    assert_array_equal(
        given.assign(found=package.predict(trained, given)["score"])["found"],
        package.predict(trained, tmp_path / "table.csv")["score"],
    )


def test_a_model_of_extracted_features_scores_images(study):
    cohort = pd.read_csv(study / "cohort.csv")
    features = package.extract(cohort.drop(columns="grade"), folder=study)
    merged = cohort[["patient", "grade"]].merge(features)
    trained = pickle.loads(pickle.dumps(package.train(merged, set=SETTINGS)))
    assert_scores(trained["predictions"], study / "out")
    assert_scores(package.predict(trained, study / "cohort.csv"), study / "scored")
    assert_scores(package.predict(trained, merged), study / "scored")
    files = [study / cohort[name][0] for name in ("t2w", "lesion_mask", "gland_mask")]
    alone = package.extract(*files[:2], gland=files[2], model=trained, image_name="T2W")
    assert alone and alone == features.loc[0, list(alone)].to_dict()


def test_train_keeps_floats_and_identifiers_exactly(prostrad, tmp_path):
    rows = feature_rows()
    for row, name in zip(rows, ["=1+1", "'=1", "1,234", 'a "b"\nc', "7", "7.0", "é"], strict=False):
        row["patient"] = name
    rows = [row | {"exam": "NA", "f1": repr(float(np.float32(row["f1"])))} for row in rows]
    rows[3]["f2"] = ""
    frame = pd.DataFrame(rows)
    for name in frame.filter(regex=r"^f\d"):
        frame[name] = [float(text or "nan") for text in frame[name]]
    rows[1]["patient"] = "''=1"
    table = write_rows(tmp_path / "table.csv", rows)
    prostrad("train", table, *QUICK, "--positive", "2,3,5", "--seed", 3, "-o", tmp_path / "out")
    for given in (table, frame.astype({"f1": np.float32}), frame.set_index("patient")):
        found = package.train(given, set=SETTINGS, positive=[2, 3, 5], seed=3)
        assert_study(found, tmp_path / "out")
        for name in ("patient", "exam", "lesion", "grade"):
            assert list(map(str, found["predictions"][name])) == list(map(str, frame[name]))


def test_identifiers_keep_the_types_that_they_came_in():
    frame = pd.DataFrame(feature_rows()).apply(pd.to_numeric)
    frame = frame.assign(cancer=frame.pop("grade") > 1).rename(columns={"patient": "id"})
    options = {"label": "cancer", "column": {"patient": "id"}, "set": SETTINGS}
    predictions = package.train(frame, **options)["predictions"]
    merged = frame.merge(predictions, left_on=["id", "lesion"], right_on=["patient", "lesion"])
    assert len(merged) == len(frame)
    assert_array_equal(merged["label"], frame["cancer"])


def test_a_failed_row_is_told_and_marked(study):
    cohort = pd.read_csv(study / "cohort.csv")[:3]
    cohort.loc[1, "t2w"] = "absent.nii"
    with pytest.warns(package.FailedRowWarning, match="person-1.*absent.nii"):
        features = package.extract(cohort, folder=study, quiet=True)
    assert [status[:6] for status in features["status"]] == ["ok", "failed", "ok"]
    assert features.iloc[1, features.columns.get_loc("status") + 1 :].isna().all()


def test_a_bad_table_is_an_exception(tmp_path):
    with pytest.raises(package.InputError, match=r"^DataFrame\.csv: "):
        package.train(pd.DataFrame({"patient": [1, 2], "f": [0.5, 1.5]}))
    with pytest.raises(FileNotFoundError):
        package.train(tmp_path / "absent.csv")


def test_floats_are_spelled_as_python_does_and_read_back_exactly():
    bits = np.random.default_rng(0).integers(0, 2**64, 20_000, dtype=np.uint64).view(float)
    round_ones = [digits * 10.0**power for digits in (1, -12, np.pi) for power in range(-9, 25)]
    numbers = np.r_[bits, round_ones, 0.0, -0.0, 5e-324, np.inf, -np.inf, np.nan, 2.0**53 + 2]
    text = _native.join_numbers(numbers.tobytes())
    spelled = [repr(number).removesuffix(".0").replace("nan", "") for number in numbers.tolist()]
    assert text.split(",") == spelled
    found = np.empty_like(numbers)
    assert _native.split_numbers('"é,1",' + text, found.data) == '"é,1"'
    assert_array_equal(found, numbers)
    for row in ("name,1", "name,one,2"):
        with pytest.raises(ValueError, match="does not end in its features"):
            _native.split_numbers(row, np.empty(2).data)


def test_names_with_quotes_and_line_breaks_come_back_from_extract(study):
    names = ['a "b", c', "d\ne", 'f"\r\n1,2']
    cohort = pd.read_csv(study / "cohort.csv").head(3)
    plain = package.extract(cohort, folder=study)
    found = package.extract(cohort.assign(patient=names), folder=study)
    assert found["patient"].tolist() == names
    assert_frame_equal(found.select_dtypes(float), plain.select_dtypes(float), check_exact=True)
