"""Training on feature tables."""

import json
import resource

import pytest
from samples import (
    RECIPE,
    feature_rows,
    files_in,
    headline,
    read_rows,
    results,
    trainer,
    write_rows,
)


@pytest.fixture
def train(prostrad, tmp_path):
    return trainer(prostrad, tmp_path, *RECIPE)


def test_outputs_have_their_documented_form(train):
    rows = feature_rows()
    out = train(rows)
    assert {path.name for path in out.iterdir()} == {
        "figures",
        "model.json",
        "predictions.csv",
        "recipe.yaml",
        "training.digests",
        "report.html",
        "results.json",
    }
    assert results(out)["format"] == json.loads((out / "model.json").read_text())["format"] == 1
    result = headline(out)
    assert (result["rows"], result["patients"], result["features"]) == (48, 24, 6)
    assert result["protocol"] == "leak-free"
    assert result["auc_ci"][0] < result["auc"] <= result["auc_ci"][1]
    predictions = read_rows(out / "predictions.csv")
    assert list(predictions[0]) == ["patient", "lesion", "grade", "label", "score"]
    assert [row["patient"] for row in predictions] == [row["patient"] for row in rows]
    assert [row["label"] for row in predictions] == [str(int(row["grade"] > 1)) for row in rows]


def test_predictions_leave_out_features_that_the_model_does_not_use(prostrad, train, tmp_path):
    prostrad(
        "predict",
        train(feature_rows()) / "model.json",
        tmp_path / "table.csv",
        "-o",
        tmp_path / "new",
    )
    columns = list(read_rows(tmp_path / "new/predictions.csv")[0])
    assert columns == ["patient", "lesion", "grade", "label", "score", "status"]


def test_a_row_without_values_is_blamed_on_the_table(prostrad, train, tmp_path):
    rows = feature_rows()
    model = train(rows) / "model.json"
    rows[0] |= {f"f{column}": "" for column in range(6)}
    table = write_rows(tmp_path / "new.csv", rows)
    said = prostrad("predict", model, table, "-o", tmp_path / "new", status=3).stderr
    assert "line 2" in said
    assert "the table has no value for any of the model's features" in said


def test_one_dominant_feature_gives_its_own_auc(train):
    rows = feature_rows()
    positives = [float(row["f0"]) for row in rows if row["grade"] > 1]
    negatives = [float(row["f0"]) for row in rows if row["grade"] == 1]
    wins = sum(high > low for high in positives for low in negatives)
    assert headline(train(rows))["auc"] == pytest.approx(wins / len(positives) / len(negatives))


@pytest.mark.threads
def test_neither_threads_nor_row_order_nor_instruction_set_matter(train):
    rows = feature_rows()
    share = ("--set", "pipeline.auc_filter.share=0.5")
    expected = files_in(train(rows, *share, "-j", "1", name="one"))
    assert files_in(train(rows, *share, "-j", "2", "--isa", "baseline", name="two")) == expected
    reversed_files = files_in(train(rows[::-1], *share, name="reversed"))
    for name in ("results.json", "model.json"):
        assert reversed_files[name] == expected[name]


def test_leaky_settings_are_never_called_leak_free(train):
    published = train(feature_rows(), "--protocol", "published", name="published")
    custom = train(feature_rows(), "--set", "validation.grouped=false", name="custom")
    for out, protocol in ((published, "published"), (custom, "custom")):
        assert (headline(out)["protocol"], headline(out)["optimistic"]) == (protocol, True)
        assert "held-out patient stay in training" in (out / "report.html").read_text()


def test_a_large_cohort_uses_k_fold_and_says_so(train):
    out = train(feature_rows(patients=80))
    assert "fold" in headline(out)["method"]
    assert any("leave-pair-out" in note.lower() for note in results(out)["notes"])


def test_rows_without_a_class_are_left_out(train):
    rows = feature_rows()
    for row, grade in zip(rows, ["", "NA", "N/A", 0], strict=False):
        row["grade"] = grade
    assert headline(train(rows))["rows"] == 44
    assert headline(train(rows[4:], name="clean"))["auc"] == headline(train(rows))["auc"]


def test_benign_rows_stay_when_every_cancer_is_positive(train):
    rows = [row | {"grade": 0 if row["grade"] == 1 else row["grade"]} for row in feature_rows()]
    assert "one class only: 29 rows are positive" in train(rows, status=1)
    assert results(train(rows, "--positive", "1..5"))["negative_class"] == "Grade Group 0"


@pytest.mark.parametrize(
    ("column", "spelling", "options"),
    [
        ("Gleason", {1: "3+3", 2: "3 + 4 = 7", 3: "7", 5: "GS9"}, ()),
        ("y_true", {1: "-1", 2: "1", 3: "1.0", 5: "1"}, ("--label", "y_true")),
        ("cs", {1: "No", 2: "yes", 3: "YES", 5: "Yes"}, ("--label", "CS")),
        (
            "risk",
            {1: "low", 2: "mid", 3: "mid", 5: "high"},
            ("--label", "risk", "--positive", "mid,high"),
        ),
        ("isup", {1: "1", 2: "2", 3: "3", 5: "5"}, ("--column", "grade=isup")),
    ],
)
def test_labels_as_people_write_them(train, column, spelling, options):
    expected = headline(train(feature_rows(), name="clean"))
    rows = [row | {column: spelling[row["grade"]]} for row in feature_rows()]
    for row in rows:
        del row["grade"]
    assert headline(train(rows, *options)) == expected


def test_unclear_labels_name_their_cell(train):
    rows = [row | {"gleason": "3+3" if row["grade"] == 1 else "4+4"} for row in feature_rows()]
    rows[3]["gleason"] = "7"
    message = train(rows, "--label", "gleason", "--positive", "3..5", status=1)
    assert "line 5, column 'gleason': '7' could be Grade Group 2 or 3" in message
    rows = [row | {"cs": int(row["grade"] > 1)} for row in feature_rows()]
    rows[3]["cs"] = "pending"
    assert "--positive" in train(rows, "--label", "cs", status=2)
    assert "line 5, column 'cs'" in train(rows, "--label", "cs", "--positive", "1", status=1)


def test_a_copy_of_the_label_stops_the_run(train):
    rows = [row | {"risk": 10 * row["grade"]} for row in feature_rows()]
    assert "column 'risk' is the label 'grade' in another form" in train(rows, status=1)
    assert headline(train(rows, "--exclude", "risk"))["features"] == 6


def test_patients_under_another_name_stop_the_run(train):
    rows = [
        {"PatientID" if k == "patient" else k: v for k, v in row.items()} for row in feature_rows()
    ]
    assert "--column patient=PatientID" in train(rows, status=1)
    out = train(rows[::2])
    assert (headline(out)["patients"], headline(out)["features"]) == (24, 6)
    assert "each row counts as one patient" in (out / "report.html").read_text()


def test_patients_are_exact_text_and_lesions_unique(train):
    rows = feature_rows()
    rows[0]["patient"] = "7"
    assert headline(train(rows))["patients"] == 25
    assert "line 50, patient 001, lesion 1 is a duplicate of line 4" in train(
        [*rows, rows[2]], status=1
    )


def test_only_real_features_reach_the_model(train):
    extra = [
        {"": index, "diagnostics_Mask_VoxelNum": index % 7, "x": index % 5, "reader": "A"} | row
        for index, row in enumerate(feature_rows())
    ]
    assert headline(train(extra))["features"] == 6
    named = [
        row
        | {"t2_original_glcm_Id": row["f0"], "t2_wavelet-LLH_firstorder_10Percentile": row["f1"]}
        for row in extra
    ]
    assert headline(train(named))["features"] == 2
    assert headline(train(named, "--features", "f[01],t2_*"))["features"] == 4


def test_images_select_columns_by_prefix(train):
    prefixes = {"f0": "T2-a", "f1": "T2W-a", "f2": "T2W-b", "f3": "K-a", "f4": "K-b", "f5": "K-c"}
    rows = [{prefixes.get(k, k): v for k, v in row.items()} for row in feature_rows()]
    assert headline(train(rows, "--images", "T2,K"))["features"] == 4
    assert "choose from T2, T2W, K" in train(rows, "--images", "ADCm", status=1)


def test_gaps_are_imputed_and_words_refused(train):
    rows = [row | {"empty": "", "constant": 2} for row in feature_rows()]
    rows[1]["f0"], rows[2]["f1"] = "", "inf"
    out = train(rows, "--set", "pipeline.auc_filter.share=1")
    assert headline(out)["rows"] == 48
    notes = " ".join(results(out)["notes"])
    assert all(part in notes for part in (": empty", ": constant", ": f0, f1"))
    rows[4]["f2"] = "<0.1"
    assert "line 6, column 'f2': '<0.1' is not a number" in train(rows, status=1)


def test_users_text_stays_text(train):
    rows = [{"<script>x" if k == "f0" else k: v for k, v in row.items()} for row in feature_rows()]
    rows[0] |= {"patient": "=1+1<script>", "grade": ""}
    rows[1]["patient"] = "=cmd"
    out = train(rows)
    assert "<script" not in (out / "report.html").read_text()
    assert not read_rows(out / "predictions.csv")[0]["patient"].startswith("=")


def test_a_failed_write_leaves_no_partial_file(prostrad, tmp_path):
    table = write_rows(tmp_path / "table.csv", feature_rows())
    out = tmp_path / "out"
    message = prostrad(
        *("train", table, *RECIPE, "-o", out),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    ).stderr
    assert "cannot be written" in message
    assert files_in(out) == {}


@pytest.mark.parametrize(
    "heading",
    ["patient_num", "Patient #", "Pt No", "PatNr", "subj", "anon_case_id", "Image", "who"],
)
def test_repeating_identifiers_are_found_by_name_or_by_form(train, heading):
    prefix = "P" if heading == "who" else ""
    rows = [{heading: prefix + row.pop("patient")} | row for row in feature_rows()]
    assert "--column patient=" in train(rows, status=1)


def test_facts_about_patients_are_not_identifiers(train):
    rows = [{"patient_age": 50 + int(row.pop("patient"))} | row for row in feature_rows()]
    assert headline(train(rows))["features"] == 7


def test_a_pattern_ignores_case_and_must_match(train):
    assert headline(train(feature_rows(), "--exclude", "F5"))["features"] == 5
    assert "'f55' matches no column" in train(feature_rows(), "--exclude", "f4,f55", status=2)


def test_yes_has_many_spellings_and_pending_is_none(train):
    words = {1: ("no", "N", "0"), 2: ("yes",) * 3, 3: ("Y", "TRUE", "1"), 5: ("pos",) * 3}
    rows = [row | {"cs": words[row["grade"]][i % 3]} for i, row in enumerate(feature_rows())]
    assert headline(train(rows, "--label", "cs"))["positives"] == 29
    rows[0]["cs"] = "pending"
    assert "line 2, column 'cs'" in train(rows, "--label", "cs", "--positive", "yes", status=1)


def test_a_second_grade_column_is_no_feature(train):
    rows = [row | {"ISUP": row["grade"]} for row in feature_rows()]
    rows[0]["ISUP"] = 3
    assert "column 'ISUP' is named as a grade" in train(rows, status=1)


def test_a_missing_patient_is_not_a_patient(train):
    rows = feature_rows()
    rows[5]["patient"] = "NA"
    assert "line 7, column 'patient'" in train(rows, status=1)


def test_a_recipe_in_the_output_folder_survives(prostrad, train, tmp_path):
    out = train(feature_rows())
    again = ("train", tmp_path / "table.csv", "-r", out / "recipe.yaml", "-o", out)
    prostrad(*again)
    (out / "recipe.yaml").write_text("# Mine\npipeline: [scale, logistic]\n")
    assert "would be overwritten" in prostrad(*again, status=2).stderr
