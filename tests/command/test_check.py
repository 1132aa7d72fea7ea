"""Finding a cohort's problems without computing features."""

import re
import shutil

import nibabel
import numpy as np
import pytest
from samples import (
    B_VALUES,
    RECIPE,
    box_mask,
    files_in,
    headline,
    image_rows,
    kurtosis_signal,
    results,
    save_image,
    write_rows,
)


@pytest.fixture
def check(prostrad, tmp_path):
    def run(rows, *options, status=0):
        return prostrad("check", write_rows(tmp_path / "cohort.csv", rows), *options, status=status)

    return run


def problems(process):
    return [line for line in process.stderr.splitlines() if line.startswith("problem: ")]


def test_a_sound_cohort_passes_and_nothing_is_written(check, tmp_path):
    rows = image_rows(tmp_path, patients=4)
    before = set(files_in(tmp_path))
    process = check(rows)
    assert "found 0 problems" in process.stdout
    assert "2 positive (Grade Group 2 to 5), 2 negative" in process.stdout
    assert set(files_in(tmp_path)) == before | {"cohort.csv"}


def test_one_pass_lists_every_problem(check, tmp_path):
    rows = [row | {"lesion": 1} for row in image_rows(tmp_path, patients=9)]
    (tmp_path / "t0.nii.gz").write_bytes((tmp_path / "t0.nii.gz").read_bytes()[:900])
    rows[0]["ktrans"] = "absent.nii"
    rows[1]["grade"], rows[2]["grade"] = "04-Mar", "3+4, 4+3"
    rows[3]["lesion_mask"] = save_image(tmp_path / "far.nii", box_mask(), spacing=(3, 3, 3)).name
    rows[4]["gland_mask"] = "no-gland.nii"
    rows[5]["t2w"] = shutil.copy(tmp_path / "t6.nii.gz", tmp_path / "copy.nii.gz").name
    rows[7]["patient"] = ""
    found = problems(check([*rows, rows[8]], status=3))
    expected = [
        ("line 2,", "t0.nii.gz"),
        ("line 2,", "absent.nii"),
        ("line 3,", "04-Mar"),
        ("line 4,", "3+4, 4+3"),
        ("line 5,", "far.nii on k3.nii.gz"),
        ("line 5,", "far.nii on t3.nii.gz"),
        ("line 6,", "no-gland.nii"),
        ("line 8,", "has the same t2w image as line 7"),
        ("line 9,", "the patient is missing"),
        ("line 11,", "duplicate of line 10"),
    ]
    for parts in expected:
        assert sum(all(part in line for part in parts) for line in found) == 1, parts
    assert len(found) == len(expected)


def test_a_broken_mask_is_found_behind_a_broken_image(check, tmp_path):
    rows = image_rows(tmp_path, patients=2)
    rows[0] |= {"ktrans": "lost.nii", "t2w": "", "lesion_mask": "lost-mask.nii"}
    found = " ".join(problems(check(rows, status=3)))
    assert "lost.nii" in found
    assert "lost-mask.nii" in found


def test_no_usable_row_is_a_failure(check, tmp_path):
    rows = [row | {"t2w": "absent.nii"} for row in image_rows(tmp_path, patients=2)]
    assert "no row can be used" in check(rows, status=1).stderr


def test_whole_exams_need_no_lesion(check, tmp_path):
    rows = image_rows(tmp_path, patients=3)
    several = box_mask() + np.roll(box_mask(label=2), 11, 0)
    rows[0]["lesion_mask"] = save_image(tmp_path / "several.nii", several).name
    rows[1]["lesion_mask"] = ""
    exams = [{key: value for key, value in row.items() if key != "grade"} for row in rows]
    check(exams, "-o", tmp_path / "out")
    assert (tmp_path / "out/check.html").read_text().count("<figure") == 6
    assert len(problems(check(rows, "--images", "ktrans", status=3))) == 2


def test_a_recipe_adds_its_own_needs(check, tmp_path):
    shape = box_mask().shape
    signal = kurtosis_signal(np.full(shape, 1e-3), np.zeros(shape))[..., :3]
    np.savetxt(tmp_path / "dwi.bval", B_VALUES[:3])
    rows = [
        row | {"dwi": save_image(tmp_path / "dwi.nii", signal).name}
        for row in image_rows(tmp_path, 1)
    ]
    check(rows)
    assert "kurtosis" in problems(check(rows, *RECIPE, status=1))[0]


def adc_rows(folder):
    """Site A stores ADC in mm²/s and site B in millionths of that."""
    random = np.random.default_rng(0)
    rows = image_rows(folder, patients=12)
    for index, row in enumerate(rows):
        site, level, factor = ("A", 0.9e-3, 1) if index < 6 else ("B", 1.3e-3, 1e6)
        adc = random.normal(level, 1e-6, box_mask().shape) * factor
        row |= {"site": site, "adc": save_image(folder / f"a{index}.nii", adc).name}
    return rows


def test_median_adc_is_given_by_site(prostrad, check, tmp_path):
    sentence = "0.90 at site A (n = 6); 1.30 at site B (n = 6)"
    assert sentence in check(adc_rows(tmp_path)).stderr
    prostrad("run", tmp_path / "cohort.csv", *RECIPE, "--images", "ADCm", "-o", tmp_path / "out")
    assert sentence in (tmp_path / "out/report.html").read_text()


def test_an_unclear_unit_is_a_problem(check, tmp_path):
    rows = adc_rows(tmp_path)
    save_image(tmp_path / "a0.nii", np.random.default_rng(0).normal(50, 1, box_mask().shape))
    (found,) = problems(check(rows, status=3))
    assert "input.adc_unit" in found


@pytest.mark.threads
def test_overlays_show_each_lesion_on_each_image(check, tmp_path):
    rows = image_rows(tmp_path, patients=3)
    rows[0]["patient"] = "<script>"
    for threads in (1, 2):
        check(rows, "-j", threads, "-o", tmp_path / str(threads))
    assert files_in(tmp_path / "1") == files_in(tmp_path / "2")
    page = (tmp_path / "1/check.html").read_text()
    assert page.count("<figure") == 6
    assert "<script" not in page
    # The first edge of the outline ends at the top left corner of the lesion's first voxel.
    edges = re.findall(r'class="line lesion" d="M(\d+) (\d+)h(-\d+)', page)
    assert [(int(x) + int(run), int(y)) for x, y, run in edges] == [(9, 12)] * 6


def test_run_keeps_patients_who_share_an_image_together(prostrad, tmp_path):
    rows = image_rows(tmp_path, patients=10)
    nibabel.save(nibabel.load(tmp_path / "k0.nii.gz"), tmp_path / "again.nii")
    rows.append(rows[0] | {"patient": "alias", "ktrans": "again.nii"})
    table = write_rows(tmp_path / "cohort.csv", rows)
    prostrad("run", table, *RECIPE, "--images", "ktrans", "-o", tmp_path / "out")
    assert (headline(tmp_path / "out")["rows"], headline(tmp_path / "out")["patients"]) == (11, 10)
    assert any("share an image" in note for note in results(tmp_path / "out")["notes"])


@pytest.mark.parametrize(
    "table", ["prostatex/findings.csv", "prostatex/glands.csv", "prostatex-exams/exams.csv"]
)
def test_the_real_cohorts_are_sound(prostrad, data, table):
    assert "found 0 problems" in prostrad("check", data / table).stdout
