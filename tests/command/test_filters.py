"""Filtered images, through the command."""

import ibsi_filters
import ibsi_tables
import nibabel
import numpy as np
import pytest
from ibsi_filters import filtered, write_recipe
from numpy.lib.stride_tricks import sliding_window_view
from samples import box_mask, read_rows, save_image


@pytest.fixture
def voxels():
    return np.random.default_rng(0).normal(900, 150, (32, 32, 4)).round()


def cube_mean(voxels, padding="symmetric"):
    return sliding_window_view(np.pad(voxels, 1, padding), (3, 3, 3)).mean((3, 4, 5))


def extract(prostrad, folder, voxels, families, status=0, **image):
    save_image(folder / "image.nii", voxels)
    save_image(folder / "mask.nii", box_mask())
    recipe = write_recipe(folder, families, **image)
    arguments = folder / "image.nii", folder / "mask.nii", "-r", recipe, "-o", folder / "out.csv"
    process = prostrad("extract", *arguments, status=status)
    return process.stderr if status else read_rows(folder / "out.csv")[0]


def test_resegmentation_looks_at_the_unfiltered_image(prostrad, tmp_path, voxels):
    family = filtered("smooth", "mean", {"side": 3}, "statistics")
    row = extract(prostrad, tmp_path, voxels, [family], keep_range=[0, 800])
    expected = cube_mean(voxels)[(box_mask() > 0) & (voxels <= 800)]
    assert expected.max() > 800
    assert float(row["smooth_stat_mean"]) == pytest.approx(expected.mean())
    assert float(row["smooth_stat_max"]) == pytest.approx(expected.max())


def test_filters_can_be_chained(prostrad, tmp_path, voxels):
    second = filtered("second", "mean", {"side": 3, "padding": "periodic"})
    row = extract(prostrad, tmp_path, voxels, [filtered("first", "mean", {"side": 3}, second)])
    expected = cube_mean(cube_mean(voxels), "wrap")[box_mask() > 0]
    assert float(row["first_second_intensity"]) == pytest.approx(np.median(expected))


def test_every_family_works_on_a_response(prostrad, tmp_path, voxels):
    families = ["diagnostics", "morphology", "local_intensity", "gabor", "laws_3d", "haralick"]
    ours = extract(
        prostrad,
        tmp_path,
        voxels,
        [{"filtered": {"filters": ["original", "mean"], "of": families}}],
    )
    plain = extract(prostrad, tmp_path, voxels, families)
    names = [name.removeprefix("original_") for name in ours if name.startswith("original_")]
    assert len(names) > 100
    assert [ours[f"original_{name}"] for name in names] == [plain[name] for name in names]
    assert ours["mean-5-3D_morph_volume"] == plain["morph_volume"]
    assert float(ours["mean-5-3D_loc_peak_glob"]) != float(plain["loc_peak_glob"])


def test_maps_writes_a_response_and_its_maps(prostrad, tmp_path, voxels):
    save_image(tmp_path / "image.nii", voxels)
    save_image(tmp_path / "mask.nii", box_mask())
    summary = {"summary": {"of": ["intensity"], "statistics": ["mean", "sd"]}}
    windows = {"window_statistics": {"windows": [3], "statistics": ["maximum"]}}
    family = {"filters": [{"mean": {"side": 3}}], "of": [summary, windows, "statistics"]}
    recipe = write_recipe(tmp_path, [{"filtered": family}])
    prostrad(
        "maps", tmp_path / "image.nii", tmp_path / "mask.nii", "-r", recipe, "-o", tmp_path / "maps"
    )
    rows = read_rows(tmp_path / "maps/maps.csv")
    assert [row["feature"] for row in rows] == ["mean-3-3D_intensity", "mean-3-3D_3-stats(maximum)"]
    assert "other" not in [row["family"] for row in rows]
    response = cube_mean(voxels)
    padded = np.pad(response, ((1, 1), (1, 1), (0, 0)), "symmetric")
    greatest = sliding_window_view(padded, (3, 3), (0, 1)).max((3, 4))
    for row, expected in zip(rows, (response, greatest), strict=True):
        ours = nibabel.load(tmp_path / "maps" / row["file"]).get_fdata()
        np.testing.assert_allclose(ours, np.where(box_mask(), expected, np.nan), rtol=1e-6)


@pytest.mark.parametrize(
    ("family", "words", "status"),
    [
        (filtered("", "mean", {"side": 4}), "Give an odd side", 1),
        (filtered("", "laws", {"kernels": "L5W3"}), "'L5W3' names no Laws filter", 1),
        (filtered("", "wavelet", {"bands": ["LLH", "LH"]}), "'LH' cannot be a band", 1),
        (filtered("", "wavelet", {"wavelet": "db21"}), "db21", 1),
        (filtered("one", "wavelet", {}), "several responses would have the name 'one'", 2),
        (filtered("", "mean", {}, "glcm"), "Give grey_range", 1),
        ({"summary": {"of": [filtered("", "mean", {})]}}, "List the summary under filtered", 2),
    ],
)
def test_bad_settings_are_refused(prostrad, tmp_path, voxels, family, words, status):
    assert words in extract(prostrad, tmp_path, voxels, [family], status)


def test_ibsi_response_maps(prostrad, data, tmp_path):
    errors = ibsi_filters.map_errors(prostrad, data, tmp_path)
    met = sum(error <= 0.01 for error in errors.values())
    assert met == 30, errors
    ibsi_tables.assert_page_counts("IBSI 2, response maps", len(errors), met)


def test_ibsi_feature_values(prostrad, data, tmp_path):
    ours, expected = ibsi_filters.feature_values(prostrad, data, tmp_path)
    misses = ibsi_tables.misses(ours, expected)
    assert not misses
    ibsi_tables.assert_page_counts(
        "IBSI 2, feature values", len(expected), len(expected) - len(misses)
    )
