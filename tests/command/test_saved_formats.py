"""Files that a release saved must open in every later one.

`format1` holds a run on `cohort()`, as format 1 wrote it. Its folders hold the models of
their recipes on the other cohorts here, and what those predicted. Never write those files again.
"""

import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
from samples import B_VALUES, box_mask, features_of, read_rows, save_image, scores, write_rows

SAVED = Path(__file__).parent / "format1"


def cohort(folder):
    """Made without random numbers, so that it is the same under any NumPy."""
    x, y, z = np.indices(box_mask().shape)
    save_image(folder / "lesion.nii", box_mask())
    rows = []
    for index in range(12):
        texture = (7 * x * x + 13 * y * (x + index) + 29 * z + 3 * y * y) % 101
        t2w = (900 + 3 * texture - (index % 2) * (90 + 9 * index) * (box_mask() > 0)) * (2 + index)
        name = save_image(folder / f"{index}.nii", t2w.astype(np.int16)).name
        rows.append(
            {
                "patient": f"p{index}",
                "grade": 1 + index % 2,
                "t2w": name,
                "lesion_mask": "lesion.nii",
            }
        )
    return write_rows(folder / "cohort.csv", rows)


def zoned_cohort(folder):
    """Three lesions of each of four grades in each of two zones, again without random numbers."""
    x, y, z = np.indices(box_mask().shape)
    save_image(folder / "lesion.nii", box_mask())
    rows = []
    for index in range(24):
        grade = 1 + index % 4
        texture = (7 * x * x + 13 * y * (x + index) + 29 * z + 3 * y * y) % (83 + index)
        image = 900 + 3 * texture - (40 * grade + 5 * (index % 7)) * (box_mask() > 0)
        name = save_image(folder / f"{index}.nii", image.astype(np.int16)).name
        rows.append(
            {"patient": f"p{index}", "zone": "PZ" if index < 12 else "TZ", "grade": grade}
            | {"t2w": name, "high_b": name, "adc": name, "lesion_mask": "lesion.nii"}
        )
    return write_rows(folder / "cohort.csv", rows)


def sited_cohort(folder, sites):
    """The same lesions, with a zones mask and a covariate, dealt among the sites."""
    x, y, _ = np.indices(box_mask().shape)
    zones = (np.maximum(abs(x - 16), abs(y - 16)) < 13) * (1 + (y < 9))
    save_image(folder / "zones.nii", zones.astype(np.uint8))
    rows = [
        row | {"site": sites[index // 3 % len(sites)], "psa": index % 5, "zones_mask": "zones.nii"}
        for index, row in enumerate(read_rows(zoned_cohort(folder)))
    ]
    return write_rows(folder / "cohort.csv", rows)


def glands(folder, patients):
    """Also without random numbers. Cancer is darker than the PZ and brighter than the TZ."""
    spacing = (0.8, 0.8, 3)
    x, y, z = np.indices((28, 28, 3))
    zones = (np.maximum(abs(x - 14), abs(y - 14)) < 11) * (1 + (y < 15))
    save_image(folder / "zones.nii", zones.astype(np.uint8), spacing)
    rows = []
    for index in range(patients):
        cancer = (abs(x - 9 - index) < 3) & (abs(abs(y - 14) - 6) < 3) & (z > 0)
        texture = (7 * x * x + 13 * y * (x + index) + 29 * z + 3 * y * y) % 101
        t2w = (np.where(cancer, 600, np.take([300, 700, 500], zones)) + 3 * texture) * (2 + index)
        rows.append(
            {
                "patient": f"p{index}",
                "t2w": save_image(folder / f"{index}.nii", t2w.astype(np.int16), spacing).name,
                "zones_mask": "zones.nii",
                "lesion_mask": save_image(
                    folder / f"cancer{index}.nii", cancer.astype(np.uint8), spacing
                ).name,
            }
        )
    return write_rows(folder / "glands.csv", rows)


def numbers(cells):
    return [float(cell) for cell in cells]


def test_the_model_gives_its_scores_from_images_and_tables(prostrad, tmp_path):
    model, table = SAVED / "model.json", cohort(tmp_path)
    prostrad("extract", table, "--model", model, "-o", tmp_path / "fresh.csv")
    for source in (table, SAVED / "features.csv", tmp_path / "fresh.csv"):
        prostrad("predict", model, source, "-o", tmp_path / "out")
        assert numbers(scores(tmp_path / "out")) == pytest.approx(numbers(scores(SAVED)), rel=1e-9)


def test_the_recipe_gives_its_features(prostrad, tmp_path):
    prostrad("run", cohort(tmp_path), "-r", SAVED / "recipe.yaml", "-o", tmp_path / "out")
    pairs = zip(
        read_rows(tmp_path / "out/features.csv"), read_rows(SAVED / "features.csv"), strict=True
    )
    for fresh, saved in pairs:
        assert list(features_of(fresh)) == list(features_of(saved))
        assert numbers(features_of(fresh).values()) == pytest.approx(
            numbers(features_of(saved).values()), rel=1e-9
        )


def test_the_table_still_brings_its_image_settings(prostrad, tmp_path):
    saved = shutil.copytree(SAVED, tmp_path / "saved")
    prostrad("train", saved / "features.csv", "-r", saved / "recipe.yaml", "-o", tmp_path / "out")
    prostrad("predict", tmp_path / "out/model.json", cohort(tmp_path), "-o", tmp_path / "scored")
    assert len(set(scores(tmp_path / "scored"))) == 12


@pytest.mark.parametrize(
    ("recipe", "columns"),
    [
        ("jensen2019", ("predicted_grade", "score_GG1+2", "margin_GG1", "margin_GG4+5")),
        ("gaudiano2022", ("score", "probability")),
    ],
)
def test_searched_models_predict_as_they_did(prostrad, tmp_path, recipe, columns):
    prostrad(
        "predict", SAVED / recipe / "model.json", zoned_cohort(tmp_path), "-o", tmp_path / "out"
    )
    fresh = read_rows(tmp_path / "out/predictions.csv")
    saved = read_rows(SAVED / recipe / "predictions.csv")
    for column in columns:
        expected = numbers(row[column] for row in saved)
        assert len(set(expected)) > 1
        assert numbers(row[column] for row in fresh) == pytest.approx(expected, abs=1e-7)


def test_the_default_model_predicts_as_it_did_at_its_own_sites_and_a_new_one(prostrad, tmp_path):
    table = sited_cohort(tmp_path, "ABC")
    prostrad("predict", SAVED / "default/model.json", table, "-o", tmp_path / "out")
    fresh = read_rows(tmp_path / "out/predictions.csv")
    saved = read_rows(SAVED / "default/predictions.csv")
    assert {row["calibrated"] for row in saved} == {"yes", "no"}
    for one, other in zip(fresh, saved, strict=True):
        for column in ("score", "probability"):
            assert float(one[column]) == pytest.approx(float(other[column]), abs=1e-7)
        for column in ("calibrated", "outside_range"):
            assert one[column] == other[column]
        # Two inputs can tie, so only the sizes are compared.
        assert one["drivers"].split()[1::2] == other["drivers"].split()[1::2]


def assert_saved_map(folder, recipe):
    name = "p0_probability.nii.gz"
    fresh, saved = nibabel.load(folder / "maps" / name), nibabel.load(SAVED / recipe / name)
    assert (fresh.affine == saved.affine).all()
    assert fresh.get_fdata() == pytest.approx(saved.get_fdata(), abs=1e-6)


@pytest.mark.parametrize("recipe", ["ginsburg2017", "detect"])
def test_the_voxel_model_gives_its_map_and_candidates(prostrad, tmp_path, recipe):
    prostrad("predict", SAVED / recipe / "model.json", glands(tmp_path, 1), "-o", tmp_path / "out")
    assert_saved_map(tmp_path / "out", recipe)
    tables = (read_rows(folder / "candidates.csv") for folder in (tmp_path / "out", SAVED / recipe))
    for fresh, saved in zip(*tables, strict=True):
        assert fresh["zone"] == saved["zone"]
        for name in ("x", "y", "z", "volume_cm3", "peak_probability"):
            assert float(fresh[name]) == pytest.approx(float(saved[name]), abs=1e-6)


def test_the_voxel_recipe_gives_that_model_again(prostrad, tmp_path):
    prostrad(
        "run", glands(tmp_path, 6), "-r", SAVED / "ginsburg2017/recipe.yaml", "-o", tmp_path / "run"
    )
    prostrad("predict", tmp_path / "run/model.json", glands(tmp_path, 1), "-o", tmp_path / "out")
    assert_saved_map(tmp_path / "out", "ginsburg2017")


def rescanned_cohort(folder):
    """Two diffusion scans of each of 16 lesions, again without random numbers."""
    x, y, z = np.indices(box_mask().shape)
    save_image(folder / "lesion.nii", box_mask())
    save_image(folder / "gland.nii", (np.maximum(abs(x - 15), abs(y - 15)) < 12).astype(np.uint8))
    rows = []
    for index in range(16):
        grade = 1 + index % 2
        texture = (7 * x * x + 13 * y * (x + index) + 29 * z + 3 * y * y) % (83 + index)
        lesion = (12 * grade + 4 * (index % 5)) * box_mask()
        for scan in (1, 2):
            noise = (5 * x * y + 11 * scan * (x + index) + 17 * z * y) % 13
            decay = 1e-5 * (110 + texture / 2 + noise - lesion)[..., None] * B_VALUES
            kurtosis = (0.5 + (texture % 17 + noise + lesion) / 200)[..., None]
            series = 3000 * np.exp(-decay + kurtosis * decay**2 / 6)
            path = save_image(folder / f"{index}-{scan}.nii", series.astype(np.int16))
            np.savetxt(path.with_suffix(".bval"), B_VALUES)
            rows.append(
                {"patient": f"p{index}", "lesion": 1, "scan": scan, "grade": grade}
                | {"dwi": path.name, "lesion_mask": "lesion.nii", "gland_mask": "gland.nii"}
            )
    return write_rows(folder / "cohort.csv", rows)


def test_the_model_of_rescans_predicts_as_it_did(prostrad, tmp_path):
    saved = SAVED / "merisaari2020"
    prostrad("predict", saved / "model.json", rescanned_cohort(tmp_path), "-o", tmp_path / "out")
    expected = numbers(scores(saved))
    assert len(set(expected)) > 16
    assert numbers(scores(tmp_path / "out")) == pytest.approx(expected, abs=1e-6)
