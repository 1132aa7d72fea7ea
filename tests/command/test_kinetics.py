"""The kinetic maps of a contrast series, from `fit dce` and in recipes."""

import json
import re

import nibabel
import numpy as np
import pytest
from samples import box_mask, files_in, read_rows, save_image, write_rows

TIMES = np.array([0, 9, 14, 20, 27, 33, 41, 50, 64, 80.0])
TIME_LIST = ",".join(map(str, TIMES))
ARRIVAL = 3


def describe(curve, arrival=ARRIVAL):
    """The six values of one curve, straight from their definitions."""
    peak = arrival + np.argmax(curve[arrival:])
    trough = peak + 1 + np.argmin(curve[peak + 1 :]) if peak + 1 < len(curve) else None
    rise = TIMES[peak] - TIMES[arrival - 1]
    return {
        "time_to_peak": rise,
        "initial_enhancement": curve[arrival],
        "maximum_enhancement": curve[peak],
        "enhancement_ratio": curve[arrival] / curve[peak] if curve[peak] else 0,
        "uptake_rate": (curve[peak] - curve[:arrival].mean()) / rise,
        "washout_rate": (curve[peak] - curve[trough]) / (TIMES[trough] - TIMES[peak])
        if trough
        else 0,
    }


def expected_maps(series, arrival=ARRIVAL):
    described = [describe(curve, arrival) for curve in series.reshape(-1, len(TIMES))]
    return {
        name: np.reshape([each[name] for each in described], series.shape[:3])
        for name in described[0]
    }


@pytest.fixture
def series(tmp_path):
    """Small whole numbers, so that peaks and troughs often tie."""
    voxels = np.random.default_rng(0).integers(0, 5, (29, 23, 3, len(TIMES))) + 10.0
    voxels[..., ARRIVAL:] += 8
    voxels[0, 0, 0] = 0
    save_image(tmp_path / "dce.nii", voxels)
    return voxels


def assert_maps(folder, expected):
    assert set(files_in(folder)) == {f"{name}.nii.gz" for name in expected}
    for name, values in expected.items():
        found = nibabel.load(folder / f"{name}.nii.gz").get_fdata()
        np.testing.assert_allclose(found, values, rtol=1e-6, atol=1e-7, err_msg=name)


@pytest.mark.threads
def test_the_maps_follow_their_definitions(prostrad, tmp_path, series):
    expected = expected_maps(series)
    for voxel, frame in (((3, 4, 1), 1), ((5, 6, 2), 7)):
        series[(*voxel, frame)] = np.nan
        for values in expected.values():
            values[voxel] = np.nan
    path = save_image(tmp_path / "dce.nii", series)
    (tmp_path / "dce.json").write_text(json.dumps({"FrameTimesStart": TIMES.tolist()}))
    assert "arrives at 20.0 s" in prostrad("fit", "dce", path, "-j", 2, "-o", tmp_path / "a").stdout
    assert_maps(tmp_path / "a", expected)
    prostrad("fit", "dce", path, "-j", 1, "--isa", "baseline", "-o", tmp_path / "b")
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")


def test_the_arrival_is_the_mask_s_or_the_user_s(prostrad, tmp_path, series):
    mask = box_mask(series.shape[:3])
    series[mask > 0, ARRIVAL] -= 8
    given = ("fit", "dce", save_image(tmp_path / "dce.nii", series), "--times", TIME_LIST)
    prostrad(*given, "--mask", save_image(tmp_path / "mask.nii", mask), "-o", tmp_path / "a")
    later = expected_maps(series, ARRIVAL + 1)
    assert_maps(tmp_path / "a", {name: values * mask for name, values in later.items()})
    prostrad(*given, "--arrival", 27.5, "-o", tmp_path / "b")
    assert_maps(tmp_path / "b", later)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ((), 1, "10 frames and 0 times"),
        (("--times", "0,1,2"), 1, "10 frames and 3 times"),
        (("--times", "0,1,2,3,4,4,6,7,8,9"), 1, "frame 6, at 4 s, is not later"),
        (("--times", TIME_LIST, "--arrival", "0"), 1, "no frame before it"),
        (("--times", TIME_LIST, "--arrival", "500"), 1, "no frame after it"),
        (("--times", TIME_LIST, "--arrival", "soon"), 2, "not a number"),
        (("--b-values", TIME_LIST), 2, "takes --times, not --b-values"),
    ],
)
@pytest.mark.usefixtures("series")
def test_unusable_times_are_refused(prostrad, tmp_path, options, status, words):
    said = prostrad(
        "fit", "dce", tmp_path / "dce.nii", *options, "-o", tmp_path / "a", status=status
    )
    assert words in said.stderr
    assert not (tmp_path / "a").exists()


def test_a_series_without_contrast_is_refused(prostrad, tmp_path, series):
    series[..., ARRIVAL:] -= 8
    path = save_image(tmp_path / "dce.nii", series)
    said = prostrad("fit", "dce", path, "--times", TIME_LIST, "-o", tmp_path / "a", status=1)
    assert "no arrival of contrast" in said.stderr


def test_a_recipe_takes_the_maps_as_images(prostrad, tmp_path, series):
    mask = box_mask(series.shape[:3])
    save_image(tmp_path / "mask.nii", mask)
    rows = [{"patient": "a", "dce": "dce.nii", "lesion_mask": "mask.nii"}]
    names = list(describe(series[1, 1, 1]))
    recipe = {
        "format": 1,
        "name": "kinetics",
        "input": {"times_s": TIMES.tolist()},
        "default_images": names,
        "extraction": {
            "images": [{"name": name, "columns": ["dce"], "map": name} for name in names],
            "families": [{"summary": {"of": ["intensity"], "statistics": ["mean"]}}],
        },
        "pipeline": ["scale", "logistic"],
    }
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    given = ("extract", write_rows(tmp_path / "cohort.csv", rows), "-r", tmp_path / "recipe.yaml")
    for arrival, options in ((ARRIVAL, ()), (5, ("--set", "input.arrival_s=33"))):
        prostrad(*given, *options, "-o", tmp_path / "out.csv")
        (row,) = read_rows(tmp_path / "out.csv")
        assert row["extraction_notes"].count("arrives at 20.0 s") == (not options)
        for name, values in expected_maps(series, arrival).items():
            assert float(row[f"{name}-intensity-mean"]) == pytest.approx(values[mask > 0].mean())


def test_contrast_reaches_a_real_gland_at_about_47_s(prostrad, data, tmp_path):
    times = ("--times", data / "dce/dce_times_s.txt")
    said = prostrad("fit", "dce", data / "dce/dce.nii.gz", *times, "-o", tmp_path).stdout
    assert float(re.search(r"arrives at (\S+) s", said)[1]) == pytest.approx(47, abs=2)
