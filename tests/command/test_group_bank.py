"""The bank of 1784 features through the command."""

import math

import nibabel
import numpy as np
import pytest
from samples import (
    B_VALUES,
    box_mask,
    feature_numbers,
    read_rows,
    save_image,
    write_rows,
)

RECIPE = ("-r", "merisaari2020")


def numbers(row, image):
    return {
        name.removeprefix(f"{image}-"): value
        for name, value in feature_numbers(row).items()
        if name.startswith(f"{image}-")
    }


@pytest.fixture
def exam(tmp_path):
    lesion = box_mask()
    save_image(tmp_path / "image.nii", np.random.default_rng(0).normal(900, 80, lesion.shape))
    save_image(tmp_path / "lesion.nii", lesion)
    return ("extract", tmp_path / "image.nii", tmp_path / "lesion.nii", *RECIPE, "--as", "other")


def test_real_lesions_have_every_feature(prostrad, data, tmp_path):
    cohort, out = data / "prostatex-exams/lesions.csv", tmp_path / "features.csv"
    prostrad("extract", cohort, *RECIPE, "--images", "ADCm", "-o", out)
    rows = [numbers(row, "ADCm") for row in read_rows(out)]
    assert [len(row) for row in rows] == [1784] * 3
    for row in rows:
        assert all(map(math.isfinite, row.values()))
        assert row["intensity-median"] < row["intensity-gland_median"]
        assert 0 < row["surface(area_to_gland)"] < 0.2


def test_the_bank_runs_on_a_real_kurtosis_fit(prostrad, data, tmp_path):
    folder, out = data / "dwi-13b", tmp_path / "features.csv"
    masks = [nibabel.load(folder / f"{name}_roi.nii.gz") for name in ("tumor", "bph", "pz")]
    gland = (sum(mask.get_fdata() for mask in masks) > 0).astype(np.uint8)
    nibabel.save(nibabel.Nifti1Image(gland, masks[0].affine), tmp_path / "gland.nii")
    files = {"dwi": folder / "ivim13b.nii.gz", "lesion_mask": folder / "tumor_roi.nii.gz"}
    write_rows(tmp_path / "cohort.csv", [{"patient": "a", "gland_mask": "gland.nii", **files}])
    prostrad("extract", tmp_path / "cohort.csv", *RECIPE, "-o", out)
    (row,) = read_rows(out)
    adc, kurtosis = numbers(row, "ADCk"), numbers(row, "K")
    assert len(adc) == len(kurtosis) == 1784
    assert all(map(math.isfinite, [*adc.values(), *kurtosis.values()]))
    assert adc["intensity-relative_median"] < 0.5 < kurtosis["intensity-relative_median"]
    assert adc["surface(area)"] == kurtosis["surface(area)"]


@pytest.mark.parametrize("failures", [0, 2])
def test_only_failed_fits_near_the_lesion_are_noted(prostrad, tmp_path, failures):
    lesion = box_mask((64, 32, 4))
    rates = np.random.default_rng(0).uniform(5e-4, 2e-3, (*lesion.shape, 1))
    series = 900 * np.exp(-rates * B_VALUES)
    series[45:] = 0
    series[20 : 20 + failures, 15, 1] = 0
    np.savetxt(tmp_path / "dwi.bval", B_VALUES)
    save_image(tmp_path / "dwi.nii", series)
    save_image(tmp_path / "lesion.nii", lesion)
    row = {"patient": "a", "dwi": "dwi.nii", "lesion_mask": "lesion.nii"}
    cohort, out = write_rows(tmp_path / "cohort.csv", [row]), tmp_path / "features.csv"
    prostrad("extract", cohort, *RECIPE, "--images", "ADCm", "-o", out)
    notes = read_rows(out)[0]["extraction_notes"]
    assert ("no fit" in notes) == ("ADCm: 2 of the" in notes) == (failures > 0)


def test_a_missing_gland_is_named(prostrad, exam, tmp_path):
    prostrad(*exam, "-o", tmp_path / "features.csv")
    (row,) = read_rows(tmp_path / "features.csv")
    assert sum(map(math.isnan, numbers(row, "other").values())) == 402
    assert "no gland mask" in row["extraction_notes"]


@pytest.mark.parametrize("family", ["mean_gabor", "window_haar", "gaussian_band", "laws_2d"])
def test_maps_hold_what_the_features_summarise(prostrad, exam, tmp_path, family):
    at_one_mm = {"laws_2d": "{laws_2d: {pixels_mm: [1]}}"}.get(family, family)
    change = ("--set", f"extraction.families=[{at_one_mm}]")
    prostrad(*exam, *change, "-o", tmp_path / "features.csv")
    prostrad("maps", *exam[1:], *change, "-o", tmp_path / "maps")
    medians = numbers(read_rows(tmp_path / "features.csv")[0], "other").values()
    maps = [nibabel.load(path).get_fdata() for path in (tmp_path / "maps").glob("*.nii*")]
    found = sorted(np.nanmedian(each) for each in maps)
    assert found == pytest.approx(sorted(medians), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    ("family", "words"),
    [
        ("harris: {apertures: [2]}", "Give 1, 3, 5 or 7"),
        ("binary_zernike: {sides: [8], orders: [2]}", "Give odd sides"),
        ("binary_zernike: {sides: [9]}", "one order for each"),
        ("summary: {of: [contours]}", "no maps to summarise"),
    ],
)
def test_unusable_settings_are_refused(prostrad, exam, tmp_path, family, words):
    change = f"extraction.families=[{{{family}}}]"
    process = prostrad(*exam, "--set", change, "-o", tmp_path / "features.csv", status=2)
    assert words in process.stderr
