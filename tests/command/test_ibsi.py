"""The ibsi recipes against IBSI's reference values, and their parts against plain NumPy."""

import json
import math

import nibabel
import numpy as np
import pytest
from ibsi_tables import assert_page_counts, misses, references
from samples import (
    box_mask,
    feature_numbers,
    features_of,
    headline,
    image_rows,
    read_rows,
    save_image,
    write_rows,
)

SPACING = (0.75, 1.0, 2.5)


@pytest.mark.parametrize("configuration", ["", *"abcde"])
def test_every_reference_value_is_met(prostrad, data, tmp_path, configuration):
    title, recipe, phantom, table = ("digital phantom", "ibsi", "digital", "dig_phantom")
    if configuration:
        title, recipe = f"configuration {configuration.upper()}", f"ibsi-{configuration}"
        phantom, table = "ct_radiomics", f"chest_config_{configuration}"
    folder = data / f"ibsi/ibsi_1_{phantom}_phantom/nifti"
    files = folder / "image/phantom.nii.gz", folder / "mask/mask.nii.gz"
    prostrad("extract", *files, "-r", recipe, "-o", tmp_path / "out.csv")
    ours = feature_numbers(read_rows(tmp_path / "out.csv")[0])
    expected = references(data / f"ibsi/ibsi_1_reference_values/ibsi_1_{table}.csv")
    missed = misses(ours, expected)
    assert_page_counts(f"IBSI 1, {title}", len(expected), len(expected) - len(missed))
    assert not missed
    assert set(ours) == set(expected)


@pytest.mark.parametrize("image", ["t2", "adc"])
def test_the_default_gives_a_real_lesion_every_feature_on_32_levels(
    prostrad, data, tmp_path, image
):
    exam = data / "prostatex-exams/ProstateX-0002"
    files = exam / f"{image}.nii.gz", exam / "lesion.nii.gz"
    name = {"t2": "T2W", "adc": "ADC"}[image]
    prostrad("extract", *files, "--as", name, "-r", "ibsi", "-o", tmp_path / "out.csv")
    ours = feature_numbers(read_rows(tmp_path / "out.csv")[0])
    assert all(map(math.isfinite, ours.values()))
    assert (ours[f"{name}-ih_min"], ours[f"{name}-ih_max"]) == (1, 32)
    assert (ours[f"{name}-stat_mean"] < 0.003) == (image == "adc")


@pytest.fixture
def extract(prostrad, tmp_path):
    """The row of one image and mask, under some families and settings of the image."""

    def run(voxels, mask, families=None, spacing=SPACING, status=0, **image):
        recipe = "ibsi"
        if families is not None:
            recipe = tmp_path / "recipe.yaml"
            extraction = {"images": [{"name": "other"} | image], "families": families}
            recipe.write_text(json.dumps({"format": 1, "extraction": extraction}))
        files = [
            save_image(tmp_path / name, array, spacing)
            for name, array in {"a.nii": voxels, "m.nii": mask.astype(np.uint8)}.items()
        ]
        out = tmp_path / "out.csv"
        process = prostrad("extract", *files, "-r", recipe, "-o", out, status=status)
        if status != 0:
            return process.stderr
        row = read_rows(out)[0]
        return feature_numbers(row) | {"notes": " ".join(row.values())}

    return run


def noise(shape=(32, 32, 4), seed=0):
    return np.random.default_rng(seed).normal(900, 150, shape)


def test_only_a_whole_image_of_levels_keeps_them(extract):
    """A dark lesion on a high-b image can hold just the numbers that the digital phantom does."""
    voxels = np.random.default_rng(0).integers(1, 13, (32, 32, 4)).astype(np.int16)
    kept = extract(voxels, box_mask())
    assert (kept["ih_max"], kept["ih_mean"]) == (12, pytest.approx(kept["stat_mean"]))
    for elsewhere in (0, 33):
        voxels[-1, -1, -1] = elsewhere
        dark, brighter = extract(voxels, box_mask()), extract(voxels + 100, box_mask())
        assert dark["ih_max"] == 32
        for name in ("ih_mean", "ivh_i90", "cm_contrast_3D_avg"):
            assert dark[name] == brighter[name]


def along_each_axis(voxels, spacing, weights_at):
    """Onto the grid with the same centre, by a matrix from each axis's positions and length."""
    for axis, (old, new) in enumerate(zip(SPACING, spacing, strict=True)):
        length = voxels.shape[axis]
        count = math.ceil(length * old / (new or old))
        at = (length - 1) / 2 + (np.arange(count) - (count - 1) / 2) * (new or old) / old
        voxels = np.moveaxis(np.tensordot(weights_at(at, length), voxels, (1, axis)), 0, axis)
    return voxels


def linear(at, length):
    return (1 - abs(at.clip(0, length - 1)[:, None] - np.arange(length))).clip(0)


def cubic(at, length):
    def basis(points):
        knots = np.arange(-2, length + 2)
        gap = abs(points[:, None] - knots)
        mirrored = length - 1 - abs(length - 1 - abs(knots))
        bells = ((2 - gap).clip(0) ** 3 - 4 * (1 - gap).clip(0) ** 3) / 6
        return bells @ (mirrored[:, None] == np.arange(length))

    return basis(at) @ np.linalg.inv(basis(np.arange(length)))


@pytest.mark.parametrize("spacing", [[0.6, 0.6, 0], [1.3, 1.3, 1.3]])
@pytest.mark.parametrize("weights", [linear, cubic])
def test_interpolation_and_resegmentation_agree_with_matrices(extract, spacing, weights):
    """The image is far wider than the spline's reach, and the lesion meets its edge."""
    voxels = noise((120, 20, 6))
    mask = np.zeros(voxels.shape, bool)
    mask[50:66, :9, 1:] = noise((16, 9, 5), 1) > 780
    ours = extract(
        voxels,
        mask,
        ["statistics", {"morphology": {"features": ["morph_vol_approx"]}}],
        spacing_mm=spacing,
        interpolation=weights.__name__,
        mask_threshold=0.37,
        keep_range=[700, 1200],
        keep_deviations=2,
    )
    outline = along_each_axis(mask.astype(float), spacing, linear) >= 0.37
    values = along_each_axis(voxels, spacing, weights)[outline]
    values = values[(values >= 700) & (values <= 1200)]
    values = values[abs(values - values.mean()) <= 2 * values.std()]
    assert 100 < values.size < outline.sum()
    assert ours["stat_energy"] == pytest.approx((values**2).sum(), rel=1e-7)
    assert ours["stat_var"] == pytest.approx(values.var(), rel=1e-6)
    voxel_mm3 = np.prod([new or old for old, new in zip(SPACING, spacing, strict=True)])
    assert ours["morph_vol_approx"] == pytest.approx(outline.sum() * voxel_mm3)


def test_a_missing_voxel_does_not_spread_through_a_spline(extract):
    voxels = np.full((32, 32, 4), 7.0)
    voxels[12, 14, 1] = np.nan
    settings = {"spacing_mm": [0.375, 0.5, 0], "interpolation": "cubic"}
    ours = extract(voxels, box_mask(), ["statistics"], **settings)
    assert ours["stat_energy"] == pytest.approx(49 * 4 * (box_mask().sum() - 1))


@pytest.mark.parametrize("slices", [1, 2])
def test_a_lesion_that_resampling_loses_is_reported(extract, slices):
    mask = np.zeros((32, 32, slices), bool)
    mask[3, 3, 0] = True
    settings = {"spacing_mm": [20, 20, 1], "interpolation": "cubic", "mask_threshold": 0.5}
    ours = extract(noise(mask.shape), mask, ["statistics"], **settings)
    assert math.isnan(ours["stat_mean"])
    assert "fill no resampled voxel" in ours["notes"]


def test_storage_order_changes_no_feature(prostrad, extract, tmp_path):
    first = extract(noise(), box_mask() * (noise(seed=1) > 850))
    for name in ("a.nii", "m.nii"):
        turned = nibabel.load(tmp_path / name).as_reoriented([[2, -1], [0, 1], [1, -1]])
        turned.to_filename(tmp_path / f"turned-{name}")
    files = tmp_path / "turned-a.nii", tmp_path / "turned-m.nii"
    prostrad("extract", *files, "-r", "ibsi", "-o", tmp_path / "turned.csv")
    del first["notes"]
    assert feature_numbers(read_rows(tmp_path / "turned.csv")[0]) == first


@pytest.mark.parametrize(
    ("scale", "least", "highest"), [(1, 1, 6), (1, 2, 32), (1.5, 1, 32), (10, 1, 32)]
)
def test_only_an_image_of_levels_from_1_keeps_them(extract, scale, least, highest):
    voxels = least + scale * np.random.default_rng(0).integers(0, 6, (32, 32, 4)).astype(float)
    assert extract(voxels, box_mask())["ih_max"] == highest


@pytest.mark.parametrize("voxels", [1, 2, 30])
def test_a_tiny_or_flat_lesion_has_a_reason_for_what_is_undefined(extract, voxels):
    mask = np.zeros((32, 32, 4), bool)
    mask[:, :, 1].flat[40 : 40 + voxels] = True
    ours = extract(noise(), mask)
    assert ours["morph_vol_approx"] == voxels * np.prod(SPACING)
    assert ours["morph_pca_least_axis"] == 0
    assert 0 < ours["morph_vol_dens_conv_hull"] <= 1 + 1e-12
    assert math.isnan(ours["morph_vol_dens_aee"])
    assert "lie in one plane" in ours["notes"]
    assert "too large" not in ours["notes"]


def test_a_flat_lesion_has_all_but_its_autocorrelation(extract):
    ours = extract(np.full((32, 32, 4), -3.0), box_mask())
    assert "has no autocorrelation" in ours.pop("notes")
    undefined = [name for name, value in ours.items() if math.isnan(value)]
    assert undefined == ["morph_moran_i", "morph_geary_c"]


def test_a_range_that_keeps_nothing_is_reported(extract):
    ours = extract(noise(), box_mask(), ["statistics"], keep_range=[-10, 10])
    assert math.isnan(ours["stat_mean"])
    assert "re-segmentation keeps no voxel" in ours["notes"]


@pytest.mark.parametrize(
    ("family", "words"),
    [
        ({"morphology": {"features": ["morph_volum"]}}, "Did you mean 'morph_volume'"),
        ({"volume_histogram": {"discrete": True}}, "apply to a bin_width"),
        ({"volume_histogram": {"bin_width": 5, "bin_end": 900}}, "Raise bin_end"),
        ({"histogram": {"bin_width": 1e6}}, "in one grey level"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(extract, family, words):
    assert words in extract(noise(), box_mask(), [family], status=1)


def test_a_cohort_runs_from_images_to_a_model(prostrad, tmp_path):
    cohort = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path, patients=16))
    prostrad("run", cohort, "-r", "ibsi", "--images", "T2W,ktrans", "-o", tmp_path / "out")
    assert headline(tmp_path / "out")["auc"] > 0.9
    row = features_of(read_rows(tmp_path / "out/features.csv")[0])
    assert len(row) == 2 * 482
