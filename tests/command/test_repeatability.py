"""The repeatability command, on tables with repeated scans."""

import gzip
import random
from csv import DictReader

import numpy as np
import pytest
from samples import files_in, read_rows, without, write_rows


def scan_rows(names=(1, 2), lesions=12):
    """`stable` repeats well, `unstable` not at all, and `flat` is constant."""
    generator = np.random.default_rng(0)
    rows = []
    for index in range(lesions):
        own = generator.normal()
        rows += [
            {"patient": f"P{index // 2}", "lesion": index % 2 + 1, "scan": name}
            | {"stable": 10 + own + 0.1 * generator.normal(), "unstable": generator.normal()}
            | {"flat": 0.1}
            for name in names
        ]
    return rows


def consistency(values):
    """ICC(3,1) of a line per lesion: the mean covariance over the mean variance."""
    covariances = np.cov(np.transpose(values))
    scans = len(covariances)
    return (covariances.sum() / covariances.trace() - 1) / (scans - 1)


def icc_of(rows, feature, scans=2):
    return consistency(np.reshape([float(row[feature]) for row in rows], (-1, scans)))


@pytest.fixture
def measure(prostrad, tmp_path):
    def run(rows, *options, status=0):
        table = write_rows(tmp_path / "table.csv", rows)
        run.process = prostrad(
            "repeatability", table, *options, "-o", tmp_path / "out", status=status
        )
        if status == 1:
            assert not (tmp_path / "out").exists()
            return run.process.stderr
        run.page = (tmp_path / "out/report.html").read_text()
        return {row["feature"]: row for row in read_rows(tmp_path / "out/icc.csv")}

    return run


@pytest.mark.parametrize("scans", [2, 4])
def test_each_feature_gets_its_icc_or_a_reason(measure, scans):
    rows = scan_rows(range(scans))
    found = measure(rows)
    assert list(found["stable"])[:2] == ["feature", "icc"]
    for name in ("stable", "unstable"):
        assert float(found[name]["icc"]) == pytest.approx(icc_of(rows, name, scans), abs=1e-12)
        assert (found[name]["lesions"], found[name]["measurements"]) == ("12", str(scans))
    assert found["flat"]["icc"] == ""
    assert "constant" in found["flat"]["reason"]
    assert found["unstable"]["within_cv"] == ""
    assert "Bland–Altman" in measure.page
    assert "AUC against ICC" not in measure.page


@pytest.mark.parametrize(
    "names",
    [("A", "B"), ("test", "retest"), (2, 10), ("reader2", "reader10"), ("<b>", "=cmd()")],
)
def test_scans_may_have_any_names(measure, names):
    assert measure(scan_rows(names)) == measure(scan_rows())
    measure(scan_rows(names))
    assert f"scan {names[1]} less scan" in measure.page
    assert "<b>" not in measure.page


def test_names_ignore_case_and_the_spelling_of_numbers(measure):
    expected = measure(scan_rows())
    for names, other in ((("test", "retest"), "Test"), ((1, 2), "1.0")):
        rows = scan_rows(names)
        rows[0]["scan"] = other
        assert measure(rows) == expected


def test_dates_pair_by_their_order(measure):
    rows = scan_rows()
    for index, row in enumerate(rows):
        row["scan"] = f"2020-{index // 2 + 1:02}-{9 + 5 * (index % 2):02}"
    assert measure(rows) == measure(scan_rows())


def test_nothing_depends_on_the_order_of_rows_or_on_threads(measure, tmp_path):
    rows = [row | {f"f{k}": row["stable"] ** (k / 50) for k in range(150)} for row in scan_rows()]
    measure(rows, "-j", 1, "--isa", "baseline")
    expected = files_in(tmp_path / "out")
    random.Random(0).shuffle(rows)
    measure(rows, "-j", 3)
    assert files_in(tmp_path / "out") == expected


def test_a_lesion_with_one_scan_is_left_out_and_listed(measure):
    rows = scan_rows()
    found = measure(rows[1:])
    assert float(found["stable"]["icc"]) == pytest.approx(icc_of(rows[2:], "stable"))
    for text in (measure.page, measure.process.stderr):
        assert "line 2, patient P0, lesion 1, scan 2" in text
        assert "one scan only" in text


def test_unequal_numbers_of_scans_leave_the_usual_ones(measure):
    rows = scan_rows()
    assert measure([*rows, rows[0] | {"scan": 3, "stable": 99}]) == measure(rows)
    three = scan_rows((1, 2, 3))
    found = measure(three[1:])
    assert float(found["stable"]["icc"]) == pytest.approx(icc_of(three[3:], "stable", 3))
    assert "lacks a scan" in measure.page


def test_a_missing_value_costs_its_own_feature_one_lesion(measure):
    rows = scan_rows()
    rows[0]["stable"] = ""
    found = measure(rows)
    assert (found["stable"]["lesions"], found["unstable"]["lesions"]) == ("11", "12")
    assert float(found["stable"]["icc"]) == pytest.approx(icc_of(rows[2:], "stable"))


@pytest.mark.parametrize(("name", "words"), [(3, "cannot be paired"), (1, "duplicate")])
def test_scans_that_cannot_be_paired_are_named(measure, name, words):
    rows = scan_rows()
    rows[5]["scan"] = name
    message = measure(rows, status=1)
    assert words in message
    assert f"line 7, patient P1, lesion 1, scan {name}" in message


def test_without_a_lesion_column_a_patient_has_one_lesion(measure):
    rows = scan_rows()
    message = measure(without(rows, "lesion"), status=1)
    assert "patient P0, scan 1" in message
    assert "lesion column" in message
    expected = float(measure(rows)["stable"]["icc"])
    for kept, dropped in (("patient", "lesion"), ("lesion", "patient")):
        named = [row | {kept: index // 2} for index, row in enumerate(rows)]
        assert float(measure(without(named, dropped))["stable"]["icc"]) == pytest.approx(expected)


def test_follow_up_exams_are_repeats_only_when_the_user_says_so(measure):
    rows = [row | {"exam": row["scan"]} for row in scan_rows()]
    assert "--column scan=exam" in measure(rows, status=1)
    assert "--column scan=NAME" in measure(without(rows, "scan"), status=1)
    assert measure(without(rows, "scan"), "--column", "scan=exam") == measure(scan_rows())


def test_labels_add_auc_against_icc_and_exclude_no_lesion(measure):
    rows = [row | {"grade": ("", 1, 3)[index // 2 % 3]} for index, row in enumerate(scan_rows())]
    assert measure(rows)["stable"]["lesions"] == "12"
    assert "AUC against ICC" in measure.page
    measure([row | {"grade": 1} for row in rows])
    assert "AUCs are left out" in measure.page


def perturbed_rows():
    return [
        row | {"perturbation": index % 3}
        for index, row in enumerate(scan_rows(("1", "1-p1", "1-p2")))
    ]


def test_perturbed_copies_measure_robustness(measure):
    rows = perturbed_rows()
    found = measure(rows[::-1])
    assert list(found) == ["stable", "unstable", "flat"]
    assert float(found["stable"]["icc"]) == pytest.approx(icc_of(rows, "stable", 3))
    assert "Robustness of the features" in measure.page
    assert "not test-retest" in measure.process.stdout


def test_a_copy_needs_its_original(measure):
    assert "scan 1-p1: this perturbed copy has no original" in measure(
        perturbed_rows()[1:], status=1
    )


def test_the_names_of_pyradiomics_give_the_groups(measure):
    names = {"original_glcm_Id": "GLCM", "wavelet-HH_firstorder_10Percentile": "First order"}
    found = measure([row | dict.fromkeys(names, row["stable"]) for row in scan_rows()])
    assert {name: row["group"] for name, row in found.items()} == names
    assert "ICC(3,1) by filter" in measure.page


def test_a_study_is_not_overwritten(prostrad, tmp_path):
    (tmp_path / "results.json").write_text("{}")
    (tmp_path / "report.html").write_text("kept")
    prostrad("repeatability", write_rows(tmp_path / "t.csv", scan_rows()), "-o", tmp_path, status=2)
    assert (tmp_path / "report.html").read_text() == "kept"


@pytest.mark.parametrize("region", ["gland", "tumour"])
def test_real_test_retest_tables_need_no_option(prostrad, data, tmp_path, region):
    table = data / f"qin-repeatability/{region}.csv.gz"
    prostrad("repeatability", table, "-o", tmp_path)
    with gzip.open(table, "rt") as file:
        rows = sorted(
            DictReader(file, delimiter=";"), key=lambda row: (row["patient"], row["scan"])
        )
    found = {row["feature"]: float(row["icc"]) for row in read_rows(tmp_path / "icc.csv")}
    assert len(found) == 1019
    assert min(found.values()) < 0
    assert found == pytest.approx({name: icc_of(rows, name) for name in found}, abs=1e-9)
