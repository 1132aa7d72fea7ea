"""--unit patient: one label per patient, and the score of the highest lesion."""

import numpy as np
import pytest
from samples import QUICK, headline, read_rows, results, write_rows

BY_PATIENT = ("--unit", "patient")
PLAIN = ("--set", "pipeline=[impute, scale, {logistic: {penalty: l2, c: [1]}}]")


def patient_rows(patients=60, seed=0):
    """One lesion of each positive patient has a high grade, and shows it."""
    random = np.random.default_rng(seed)
    rows = []
    for patient in range(patients):
        count = 1 + patient % 3
        for lesion in range(count):
            high = patient % 2 and lesion == patient // 2 % count
            grade = 4 if high else ("", 1)[lesion == 0 or patient % 5 > 0]
            value = random.normal(2 * high)
            rows.append({"patient": patient, "lesion": lesion, "grade": grade, "f": value})
    return rows


def auc_of_highest(rows):
    highest = {}
    for row in rows:
        highest[row["patient"]] = max(highest.get(row["patient"], -np.inf), row["f"])
    values = np.array(list(highest.values()))
    return np.mean(values[1::2, None] > values[::2])


def test_patients_are_compared_by_their_highest_lesion(prostrad, tmp_path):
    """Every fold's score rises with the one feature, so leave-pair-out has a closed form."""
    rows = patient_rows(40)
    options = (*BY_PATIENT, *PLAIN, "--set", "validation.method=leave-pair-out")
    done = prostrad("train", write_rows(tmp_path / "t.csv", rows), *options, "-o", tmp_path)
    assert headline(tmp_path)["auc"] == pytest.approx(auc_of_highest(rows))
    assert [headline(tmp_path)[key] for key in ("rows", "patients", "positives")] == [40, 40, 20]
    assert results(tmp_path)["unit"] == "patient"
    assert "take their highest grade" in done.stderr
    listed = read_rows(tmp_path / "predictions.csv")
    assert [(row["patient"], row["label"]) for row in listed] == [
        (str(patient), str(patient % 2)) for patient in range(40)
    ]


def test_predict_follows_the_models_unit(prostrad, tmp_path):
    table = write_rows(tmp_path / "t.csv", patient_rows())
    prostrad("train", table, *BY_PATIENT, *PLAIN, *QUICK, "-o", tmp_path / "out")
    rows = patient_rows(30, seed=1)
    arguments = (tmp_path / "out/model.json", write_rows(tmp_path / "new.csv", rows))
    prostrad("predict", *arguments, "-o", tmp_path / "patients")
    prostrad("predict", *arguments, "--unit", "lesion", "-o", tmp_path / "lesions")
    lesions = read_rows(tmp_path / "lesions/predictions.csv")
    patients = read_rows(tmp_path / "patients/predictions.csv")
    assert (len(lesions), len(patients)) == (len(rows), 30)
    for row in patients:
        own = [float(each["score"]) for each in lesions if each["patient"] == row["patient"]]
        assert float(row["score"]) == max(own)
    assert headline(tmp_path / "patients")["auc"] == pytest.approx(auc_of_highest(rows))
    prostrad("predict", arguments[0], table, "-o", tmp_path / "own")
    assert headline(tmp_path / "own")["protocol"] == "in-sample"


def test_probabilities_are_calibrated_for_patients(prostrad, tmp_path):
    """Taken from the lesions' calibration, the highest of four would be far too high."""
    random = np.random.default_rng(0)
    rows = [
        {"patient": patient, "lesion": lesion, "grade": 1 + (patient % 4 == 0)}
        | {"f": random.normal(patient % 4 == 0)}
        for patient in range(200)
        for lesion in range(4)
    ]
    table = write_rows(tmp_path / "t.csv", rows)
    prostrad("train", table, *BY_PATIENT, *QUICK, "-o", tmp_path / "out")
    held_out = [float(row["probability"]) for row in read_rows(tmp_path / "out/predictions.csv")]
    assert np.mean(held_out) == pytest.approx(0.25, abs=0.02)
    prostrad("predict", tmp_path / "out/model.json", table, "--unit", "lesion", "-o", tmp_path)
    assert {row["calibrated"] for row in read_rows(tmp_path / "predictions.csv")} == {"no"}


def test_more_lesions_alone_do_not_pass_for_signal_against_shuffles(prostrad, tmp_path):
    """The highest of more noise is higher, and the shuffles must know it."""
    random = np.random.default_rng(0)
    rows = [
        {"patient": patient, "lesion": lesion, "y_": patient % 2, "f": random.normal()}
        for patient in range(60)
        for lesion in range(1 + 5 * (patient % 2 if patient > 9 else 1 - patient % 2))
    ]
    options = (*BY_PATIENT, *PLAIN, *QUICK, "--label", "y_", "--permutations", 39)
    prostrad("train", write_rows(tmp_path / "t.csv", rows), *options, "-o", tmp_path)
    assert headline(tmp_path)["auc"] > 0.6
    assert np.mean(results(tmp_path)["null"]["aucs"]) > 0.6


@pytest.mark.parametrize("method", ["k-fold", "hold-out"])
def test_the_default_pipeline_works_by_patient_at_any_thread_count(prostrad, tmp_path, method):
    rows = [row | {"site": row["patient"] // 30} for row in patient_rows()]
    table = write_rows(tmp_path / "t.csv", rows)
    options = (*BY_PATIENT, *QUICK, "--set", f"validation.method={method}")
    for threads in (1, 2):
        prostrad("train", table, *options, "-j", threads, "-o", tmp_path / str(threads))
    assert results(tmp_path / "1") == results(tmp_path / "2")
    assert headline(tmp_path / "1")["auc"] > 0.7
    assert results(tmp_path / "1")["analyses"]["held_out_sites"]["sites"][-1]["rows"] == 60


@pytest.mark.parametrize(
    "options",
    [
        ("-r", "jensen2019"),
        ("-r", "ginsburg2017"),
        ("-r", "toivonen2019", "--protocol", "published"),
    ],
)
def test_what_cannot_be_by_patient_is_refused(prostrad, tmp_path, options):
    done = prostrad("demo", *BY_PATIENT, *options, "-o", tmp_path, status=2)
    assert "--unit patient" in done.stderr


def test_the_cohort_table_counts_patients_by_their_highest_grade(prostrad, tmp_path):
    rows = [row | {"zone": "PZ" if row["f"] > 0 else "TZ"} for row in patient_rows()]
    prostrad("train", write_rows(tmp_path / "t.csv", rows), *BY_PATIENT, *QUICK, "-o", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "The analysis has 60 patients." in page
    assert '<td class="words">1<td>30<td>30<td>0' in page
    assert '<td class="words">4<td>30<td>0<td>30' in page
    assert "subgroups" not in results(tmp_path)["analyses"]
