"""From images to feature tables."""

import json

import numpy as np
import pytest
from samples import (
    B_VALUES,
    RECIPE,
    box_mask,
    features_of,
    image_rows,
    kurtosis_signal,
    read_rows,
    read_voxels,
    save_image,
    write_rows,
)


@pytest.fixture
def extract(prostrad, tmp_path):
    def run(rows, images, *options, status=0):
        table = write_rows(tmp_path / "cohort.csv", rows)
        out = tmp_path / "features.csv"
        process = prostrad(
            "extract", table, *RECIPE, "--images", images, *options, "-o", out, status=status
        )
        return read_rows(out) if status in (0, 3) else process.stderr

    return run


def learned(folder):
    return json.loads((folder / "features.settings.json").read_text())["extraction"]["images"]


def test_any_image_gets_windows_and_grey_levels_from_the_cohort(extract, tmp_path):
    rows = image_rows(tmp_path, patients=5)
    table = extract(rows, "ktrans")
    lesions = [read_voxels(tmp_path / row["ktrans"])[box_mask() > 0] for row in rows]
    assert len(features_of(table[0])) == 1281
    for row, lesion in zip(table, lesions, strict=True):
        assert float(row["ktrans-all-stats(mean)"]) == pytest.approx(lesion.mean(), rel=1e-12)
    expected = np.median([np.percentile(lesion, [1, 99]) for lesion in lesions], axis=0)
    assert learned(tmp_path)[0]["grey_range"] == pytest.approx(expected, rel=1e-12)


def test_t2w_is_standardised_in_the_gland(extract, tmp_path):
    rows = image_rows(tmp_path, patients=4)
    # A second lesion must not make its image count twice.
    rows = [row | {"lesion": 1} for row in rows] + [rows[0] | {"lesion": 2}]
    table = extract(rows, "T2W")
    gland = read_voxels(tmp_path / "gland.nii.gz") > 0
    images = [read_voxels(tmp_path / row["t2w"]) for row in rows[:4]]
    own = [np.percentile(image[gland], [*range(0, 100, 10), 99.8]) for image in images]
    standard = np.mean([1 + 4094 * (at - at[0]) / (at[-1] - at[0]) for at in own], axis=0)
    assert learned(tmp_path)[0]["landmarks"] == pytest.approx(standard, rel=1e-12)
    assert len(features_of(table[0])) == 1631
    for row, image, at in zip(table, images, own, strict=False):
        expected = np.median(np.interp(image[box_mask() > 0], at, standard))
        assert float(row["T2W-all-stats(p050)"]) == pytest.approx(expected, rel=1e-9)


def test_one_row_without_a_gland_moves_all_to_the_whole_image(extract, tmp_path):
    rows = image_rows(tmp_path, patients=3)
    without = extract([row | {"gland_mask": ""} for row in rows], "T2W")
    rows[1]["gland_mask"] = ""
    assert extract(rows, "T2W") == without


def test_maps_are_fitted_from_the_series(extract, tmp_path):
    shape = box_mask().shape
    save_image(
        tmp_path / "dwi.nii.gz", kurtosis_signal(np.full(shape, 1.1e-3), np.full(shape, 0.9))
    )
    rows = [row | {"dwi": "dwi.nii.gz"} for row in image_rows(tmp_path, patients=1)]
    assert "b-values" in extract(rows, "K", status=1)
    b_values = "input.b_values=" + ",".join(map(str, B_VALUES))
    (row,) = extract(rows, "ADCk,K", "--set", b_values)
    assert float(row["ADCk-all-stats(mean)"]) == pytest.approx(1.1e-3, rel=1e-4)
    assert float(row["K-all-stats(mean)"]) == pytest.approx(0.9, rel=1e-4)


def test_finished_adc_maps_may_mix_units(extract, tmp_path):
    adc = np.random.default_rng(0).uniform(0.7e-3, 1.7e-3, box_mask().shape)
    rows = image_rows(tmp_path, patients=3)
    for row, factor in zip(rows, (1, 1e3, 1e6), strict=True):
        row["adc"] = save_image(tmp_path / f"adc{factor:.0f}.nii", adc * factor).name
    means = [float(row["ADCm-all-stats(mean)"]) for row in extract(rows, "ADCm")]
    assert means == pytest.approx([adc[box_mask() > 0].mean()] * 3, rel=1e-12)


def test_a_point_gives_a_disc_of_5_mm(extract, tmp_path):
    (row,) = image_rows(tmp_path, patients=1)
    del row["lesion_mask"]
    (found,) = extract([row | {"x": 15.2, "y": 14.3, "z": 6.4}], "ktrans")
    x, y = np.indices((32, 32))
    disc = read_voxels(tmp_path / row["ktrans"])[..., 2][np.hypot(x - 15.2, y - 14.3) <= 5]
    assert float(found["ktrans-all-stats(mean)"]) == pytest.approx(disc.mean(), rel=1e-12)


def test_the_zone_comes_from_the_zones_mask(extract, tmp_path):
    rows = [row | {"zones_mask": "zones.nii.gz"} for row in image_rows(tmp_path, patients=2)]
    rows[1]["lesion_mask"] = save_image(tmp_path / "front.nii", np.roll(box_mask(), -7, 1)).name
    assert [row["zone"] for row in extract(rows, "ktrans")] == ["PZ", "TZ"]


def test_an_image_can_have_its_own_mask(extract, tmp_path):
    (row,) = image_rows(tmp_path, patients=1)
    moved = np.roll(box_mask(), 5, 0)
    (found,) = extract(
        [row | {"Ktrans lesion mask": save_image(tmp_path / "own.nii", moved).name}], "ktrans"
    )
    expected = read_voxels(tmp_path / row["ktrans"])[moved > 0].mean()
    assert float(found["ktrans-all-stats(mean)"]) == pytest.approx(expected, rel=1e-12)


def test_bad_rows_fail_alone_and_change_no_other(extract, tmp_path):
    rows = image_rows(tmp_path, patients=9)
    clean = extract(rows[:4], "ktrans,T2W")
    (tmp_path / "t5.nii.gz").write_bytes((tmp_path / "t5.nii.gz").read_bytes()[:3000])
    two_labels = box_mask() + np.roll(box_mask(label=2), 11, 0)
    rows[4]["ktrans"] = "absent.nii.gz"
    rows[6]["t2w"] = ""
    rows[7]["lesion_mask"] = save_image(tmp_path / "two.nii", two_labels).name
    rows[8]["lesion_mask"] = save_image(tmp_path / "far.nii", box_mask(), spacing=(3, 3, 3)).name
    table = extract(rows, "ktrans,T2W", status=3)
    assert table[:4] == clean
    causes = ["absent.nii.gz", "t5.nii.gz", "column 't2w' names no file", "mask_label", "outside"]
    for row, cause in zip(table[4:], causes, strict=True):
        assert row["status"].startswith("failed: ")
        assert cause in row["status"]
        assert set(features_of(row).values()) == {""}


def test_nothing_is_written_when_every_row_fails(extract, tmp_path):
    rows = [row | {"ktrans": "absent.nii"} for row in image_rows(tmp_path, patients=2)]
    assert "no row could be finished" in extract(rows, "ktrans", status=1)
    assert list(tmp_path.glob("features*")) == []


def test_an_empty_lesion_keeps_its_row_with_the_reason(extract, tmp_path):
    rows = image_rows(tmp_path, patients=2)
    rows[1]["lesion_mask"] = save_image(tmp_path / "none.nii", box_mask(label=0)).name
    row = extract(rows, "ktrans")[1]
    assert (row["status"], set(features_of(row).values())) == ("ok", {""})
    assert "no voxels" in row["extraction_notes"]


def test_a_missing_image_says_what_would_work(extract, tmp_path):
    assert "works with --images T2W,ktrans" in extract(image_rows(tmp_path, 1), "K", status=1)


def test_other_columns_pass_through(extract, tmp_path):
    rows = [row | {"psa": "4.50", "status": "alive"} for row in image_rows(tmp_path, patients=1)]
    (row,) = extract(rows, "ktrans")
    assert (row["psa"], row["table_status"], row["status"]) == ("4.50", "alive", "ok")


def test_an_image_and_its_mask_give_a_row_per_label(prostrad, tmp_path):
    image_rows(tmp_path, patients=1)
    labels = box_mask(label=3) + np.roll(box_mask(label=7), 11, 0)
    inputs = (tmp_path / "k0.nii.gz", save_image(tmp_path / "labels.nii", labels))
    prostrad("extract", *inputs, *RECIPE, "-o", tmp_path / "plain.csv")
    prostrad("extract", *inputs, *RECIPE, "--as", "K", "-o", tmp_path / "named.csv")
    for name, column in (("plain.csv", "all-stats(mean)"), ("named.csv", "K-all-stats(mean)")):
        found = {int(row["mask_label"]): float(row[column]) for row in read_rows(tmp_path / name)}
        expected = {
            label: read_voxels(tmp_path / "k0.nii.gz")[labels == label].mean() for label in (3, 7)
        }
        assert found == pytest.approx(expected, rel=1e-12)


def test_the_cohort_is_not_overwritten(prostrad, tmp_path):
    table = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path, patients=1))
    before = table.read_bytes()
    prostrad("extract", table, *RECIPE, "--images", "ktrans", "-o", table, status=2)
    assert table.read_bytes() == before


@pytest.mark.parametrize("heading", ["t2_lesion_mask", "mask"])
def test_a_misnamed_column_of_masks_is_not_passed_over(extract, tmp_path, heading):
    rows = [row | {"x": 15, "y": 15, "z": 3} for row in image_rows(tmp_path, patients=1)]
    rows[0][heading] = rows[0].pop("lesion_mask")
    assert f"column '{heading}' seems to hold masks" in extract(rows, "T2W", status=1)


def test_fitted_and_scanner_adc_have_different_digests(extract, tmp_path):
    adc = np.full(box_mask().shape, 1.1e-3)
    (row,) = image_rows(tmp_path, patients=1)
    np.savetxt(tmp_path / "dwi.bval", B_VALUES)
    series = save_image(tmp_path / "dwi.nii", kurtosis_signal(adc, 0 * adc)).name
    (fitted,) = extract([row | {"dwi": series}], "ADCm")
    (scanner,) = extract([row | {"adc": save_image(tmp_path / "adc.nii", adc).name}], "ADCm")
    assert fitted["image_settings"] != scanner["image_settings"]


def test_a_voxel_missing_from_the_series_is_missing_from_its_map(extract, tmp_path):
    adc = np.full(box_mask().shape, 1.1e-3)
    signal = kurtosis_signal(adc, 0 * adc)
    signal[12, 15, 1, 2] = np.nan
    np.savetxt(tmp_path / "dwi.bval", B_VALUES)
    (row,) = image_rows(tmp_path, patients=1)
    (found,) = extract([row | {"dwi": save_image(tmp_path / "dwi.nii", signal).name}], "ADCm")
    assert float(found["ADCm-all-stats(p000)"]) == pytest.approx(1.1e-3, rel=1e-4)
    assert "1 of the lesion's 180 voxels are NaN" in found["extraction_notes"]


def test_a_declared_unit_that_the_tissue_contradicts_is_refused(extract, tmp_path):
    (row,) = image_rows(tmp_path, patients=1)
    save_image(tmp_path / "adc.nii", np.random.default_rng(0).normal(1100, 50, box_mask().shape))
    (tmp_path / "adc.json").write_text('{"Units": "mm^2/s"}')
    assert "declares a unit of 1 mm²/s" in extract([row | {"adc": "adc.nii"}], "ADCm", status=1)


def test_a_recipe_without_images_says_what_to_add(prostrad, tmp_path):
    (row,) = image_rows(tmp_path, patients=1)
    recipe, mask = tmp_path / "mine.yaml", tmp_path / row["lesion_mask"]
    command = ("extract", mask, mask, "-r", recipe, "-o", tmp_path / "out.csv")
    recipe.write_text("extraction:\n  families: [statistics, morphology]\n")
    advice = prostrad(*command, status=2).stderr.split("'")[1]
    recipe.write_text(f"{recipe.read_text()}  {advice}\n")
    prostrad(*command)
    assert read_rows(tmp_path / "out.csv")[0]["stat_mean"] == "1"
