"""The maps command."""

import gzip
import json

import nibabel
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from samples import (
    RECIPE,
    box_mask,
    features_of,
    files_in,
    image_rows,
    read_rows,
    save_image,
    write_rows,
)

MEAN = {"window_statistics": {"windows": [3], "statistics": ["mean"]}}
CONFINED = {"window_statistics": {"windows": [5], "statistics": ["count"], "pixels": "gland"}}


def recipe_of(folder, *families, **image):
    path = folder / "recipe.yaml"
    extraction = {"images": [{"name": "other", **image}], "families": families}
    recipe = {
        "format": 1,
        "name": "mine",
        "extraction": extraction,
        "pipeline": ["scale", "logistic"],
    }
    path.write_text(json.dumps(recipe | {"validation": {"method": "k-fold", "folds": 2}}))
    return "-r", path


def maps_in(folder):
    rows = read_rows(folder / "maps.csv")
    assert {path.name for path in folder.iterdir()} == {"maps.csv", *(row["file"] for row in rows)}
    return {row["feature"]: nibabel.load(folder / row["file"]).get_fdata() for row in rows}


def window_mean(voxels):
    padded = np.pad(voxels, ((1, 1), (1, 1), (0, 0)), "symmetric")
    return sliding_window_view(padded, (3, 3), (0, 1)).mean((3, 4))


@pytest.fixture
def voxels():
    return np.random.default_rng(0).integers(100, 900, (32, 32, 4)).astype(float)


@pytest.fixture
def image(tmp_path, voxels):
    return save_image(tmp_path / "image.nii.gz", voxels)


@pytest.fixture
def mask(tmp_path):
    return save_image(tmp_path / "mask.nii.gz", box_mask())


def test_all_labels_of_a_mask_are_mapped_and_the_rest_is_nan(prostrad, tmp_path, image, voxels):
    labels = box_mask()
    labels[0, :3, 0] = labels[-1, -1, -1] = 2
    mask = save_image(tmp_path / "labels.nii", labels)
    prostrad("maps", image, mask, *recipe_of(tmp_path, MEAN, "first_order"), "-o", tmp_path / "out")
    assert read_rows(tmp_path / "out/maps.csv") == [
        {"feature": "3-stats(mean)", "family": "Local first order", "file": "3-stats_mean.nii.gz"}
    ]
    expected = np.where(labels > 0, window_mean(voxels), np.nan)
    np.testing.assert_allclose(maps_in(tmp_path / "out")["3-stats(mean)"], expected, rtol=1e-7)


@pytest.mark.parametrize("axes", ["LPS", "RAI", "PLS", "SRP"])
def test_maps_are_stored_as_the_image_is(prostrad, tmp_path, image, voxels, axes):
    change = nibabel.orientations.ornt_transform(
        *map(nibabel.orientations.axcodes2ornt, ("LPS", axes))
    )
    stored = nibabel.load(image).as_reoriented(change)
    nibabel.save(stored, tmp_path / "stored.nii")
    prostrad("maps", tmp_path / "stored.nii", *recipe_of(tmp_path, "edges"), "-o", tmp_path / "out")
    ours = nibabel.load(tmp_path / "out/edge_gradient_x.nii.gz")
    np.testing.assert_allclose(ours.affine, stored.affine)
    expected = nibabel.orientations.apply_orientation(np.gradient(voxels, axis=0), change)
    np.testing.assert_array_equal(ours.get_fdata(), expected)


def test_blanks_of_every_length_survive_compression(prostrad, tmp_path):
    """Gaps of 0 to 299 voxels take every length code, and the rest of the image several blocks."""
    inside = np.zeros(400 * 300, np.uint8)
    inside[np.cumsum(np.arange(1, 301))] = inside[60000:100000] = 1
    inside = inside.reshape((400, 300, 1), order="F")
    voxels = np.random.default_rng(0).normal(size=inside.shape).astype(np.float32)
    files = save_image(tmp_path / "i.nii", voxels), save_image(tmp_path / "m.nii", inside)
    prostrad("maps", *files, *recipe_of(tmp_path, "intensity"), "-o", tmp_path / "out")
    packed = (tmp_path / "out/intensity.nii.gz").read_bytes()
    ours = np.frombuffer(gzip.decompress(packed)[352:], np.float32)
    np.testing.assert_array_equal(ours, np.where(inside, voxels, np.nan).ravel("F"))
    assert len(packed) < 1.1 * 4 * inside.sum()
    prostrad("convert", tmp_path / "out/intensity.nii.gz", "-o", tmp_path / "again.nii")


def test_a_map_holds_what_extract_gives_for_one_voxel(prostrad, tmp_path, image):
    point = np.zeros((32, 32, 4), np.uint8)
    point[14, 17, 2] = 1
    mask = save_image(tmp_path / "point.nii", point)
    prostrad("extract", image, mask, *RECIPE, "--as", "K", "-o", tmp_path / "row.csv")
    features = features_of(read_rows(tmp_path / "row.csv")[0])
    choice = ("--features", "k-3-*,K-15-*", "--exclude", "*glcm*,*gabor(2*")
    prostrad("maps", image, *RECIPE, "--as", "K", *choice, "-o", tmp_path / "out")
    maps = maps_in(tmp_path / "out")
    assert list(maps) == [
        name
        for name in features
        if name.startswith(("K-3-", "K-15-")) and "gabor(2" not in name and "glcm" not in name
    ]
    for name, values in maps.items():
        assert values[14, 17, 2] == np.float32(features[name]), name
    assert np.isnan(maps["K-15-hog"][6, 17, 2])


def test_summaries_give_each_map_once(prostrad, tmp_path, image, mask):
    local = {"windows": [3], "statistics": ["cv", "m"], "short_names": True}
    summary = {"of": [{"window_statistics": local}], "statistics": ["m", "sd"]}
    recipe = recipe_of(tmp_path, {"summary": summary})
    prostrad("maps", image, mask, *recipe, "-o", tmp_path / "all")
    assert list(maps_in(tmp_path / "all")) == ["cv", "m"]
    prostrad("maps", image, mask, *recipe, "--features", "cv-sd", "-o", tmp_path / "one")
    assert list(maps_in(tmp_path / "one")) == ["cv"]


def test_the_mask_stands_in_for_a_gland_that_is_not_given(prostrad, tmp_path, image, mask):
    gland = np.zeros((32, 32, 4), np.uint8)
    gland[8:, :] = 1
    gland = save_image(tmp_path / "gland.nii", gland)
    counts = []
    for index, inputs in enumerate(([mask], [mask, "--gland", gland], [])):
        out = tmp_path / str(index)
        said = prostrad("maps", image, *inputs, *recipe_of(tmp_path, CONFINED), "-o", out).stderr
        assert ("add --gland" in said) == (index == 0)
        counts.append(maps_in(out)["5-stats(count)"][9, 12, 1])
    assert counts == [9, 20, 25]


def test_extract_summarises_with_and_without_a_gland(prostrad, tmp_path, image, mask, voxels):
    summary = {"of": ["intensity"], "statistics": ["mean", "gland_mean"]}
    recipe = recipe_of(tmp_path, {"summary": summary}, grey_range=[0, 1])
    gland = save_image(tmp_path / "gland.nii", np.ones(voxels.shape, np.uint8))
    prostrad("extract", image, mask, *recipe, "--gland", gland, "-o", tmp_path / "with.csv")
    prostrad("extract", image, mask, *recipe, "-o", tmp_path / "without.csv")
    (given,), (lacking,) = read_rows(tmp_path / "with.csv"), read_rows(tmp_path / "without.csv")
    assert float(given["intensity-mean"]) == pytest.approx(voxels[box_mask() > 0].mean(), rel=1e-12)
    assert float(given["intensity-gland_mean"]) == pytest.approx(voxels.mean(), rel=1e-12)
    assert features_of(lacking) == features_of(given) | {"intensity-gland_mean": ""}
    assert "no gland mask" in str(lacking)
    assert "gland mask" not in str(given)
    assert "grey range" not in str(given)


def test_only_a_model_resamples_and_its_maps_come_back(prostrad, tmp_path):
    recipe = recipe_of(tmp_path, "edges", spacing_mm=[0.5, 0.5, 3])
    cohort = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path, patients=8))
    prostrad("run", cohort, *recipe, "--images", "ktrans", "-o", tmp_path / "run")
    ramp = save_image(tmp_path / "ramp.nii", 2.0 * np.indices((32, 32, 4))[0])
    inputs = (ramp, tmp_path / "lesion.nii.gz", "--as", "ktrans")
    said = prostrad("maps", *inputs, *recipe, "-o", tmp_path / "own").stderr
    assert "own pixels" in said
    prostrad("maps", *inputs, "--model", tmp_path / "run/model.json", "-o", tmp_path / "seen")
    choice = ("--model", tmp_path / "run/model.json", "--features", "*sobel_x)")
    prostrad("maps", *inputs, *choice, "-o", tmp_path / "one")
    assert list(maps_in(tmp_path / "one")) == ["ktrans-edge(sobel_x)"]
    for folder, slope in (("own", 2), ("seen", 1)):
        ours = maps_in(tmp_path / folder)["ktrans-edge(gradient_x)"]
        np.testing.assert_allclose(ours, np.where(box_mask(), slope, np.nan), rtol=1e-6)


@pytest.mark.parametrize("name", ["../up", "=a b", "é" * 150])
def test_names_stay_in_the_folder_and_apart(prostrad, tmp_path, image, mask, name):
    prostrad(
        "maps", image, mask, *recipe_of(tmp_path, "edges"), "--as", name, "-o", tmp_path / "out"
    )
    files = [row["file"] for row in read_rows(tmp_path / "out/maps.csv")]
    assert len({file.lower() for file in files}) == len(maps_in(tmp_path / "out")) == 13
    assert all(file.isascii() and file[0] not in ".-=" and " " not in file for file in files)


@pytest.mark.parametrize("file", ["intensity.nii.gz", "maps.csv"])
def test_only_its_own_files_are_overwritten(prostrad, tmp_path, image, file):
    arguments = ("maps", image, *recipe_of(tmp_path, "intensity", MEAN), "-o", tmp_path / "out")
    prostrad(*arguments)
    prostrad(*arguments)
    (tmp_path / "out" / file).write_bytes(image.read_bytes())
    before = files_in(tmp_path / "out")
    assert "would be overwritten" in prostrad(*arguments, status=2).stderr
    assert files_in(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("family", "options", "status", "words"),
    [
        ("first_order", (), 2, "none has a map"),
        ("edges", ("--features", "edge(sobel)"), 2, "Did you mean 'edge(sobel_x)'"),
        ("edges", ("--exclude", "*"), 2, "leaves no map"),
        ({"window_statistics": {"windows": [4]}}, (), 1, "odd side"),
        ({"window_statistics": {"short_names": True}}, (), 1, "one window"),
        ({"window_statistics": {"statistics": ["p101"]}}, (), 1, "'p101' is not a statistic"),
        ({"summary": {"of": ["edges"], "statistics": ["gland_"]}}, (), 1, "not a statistic"),
        ({"summary": {"of": ["first_order"]}}, (), 2, "no maps to summarise"),
        ({"summary": {"of": [{"summary": {"of": ["edges"]}}]}}, (), 1, "no maps to summarise"),
    ],
)
def test_impossible_requests_are_refused(prostrad, tmp_path, image, family, options, status, words):
    arguments = ("maps", image, *recipe_of(tmp_path, family), *options, "-o", tmp_path / "out")
    assert words in prostrad(*arguments, status=status).stderr
    assert not (tmp_path / "out").exists()


def test_an_empty_mask_is_refused(prostrad, tmp_path, image):
    mask = save_image(tmp_path / "empty.nii", box_mask(label=0))
    said = prostrad("maps", image, mask, *RECIPE, "-o", tmp_path / "out", status=1).stderr
    assert "empty.nii: the mask has no voxel" in said


@pytest.mark.threads
def test_threads_do_not_change_the_files(prostrad, tmp_path, image, mask):
    recipe = recipe_of(tmp_path, MEAN, CONFINED, "edges", "haar_detail")
    for threads in (1, 5):
        prostrad("maps", image, mask, *recipe, "-j", threads, "-o", tmp_path / str(threads))
    assert files_in(tmp_path / "1") == files_in(tmp_path / "5")


def test_more_maps_than_are_held_at_once(prostrad, tmp_path):
    """Thirteen maps of this size are past the 128 MiB of a batch."""
    voxels = np.random.default_rng(0).integers(0, 200, (512, 512, 11), np.uint8)
    image = save_image(tmp_path / "large.nii", voxels)
    recipe = recipe_of(tmp_path, "edges", grey_range=[0, 1])
    prostrad("maps", image, *recipe, "-o", tmp_path / "out")
    last = nibabel.load(tmp_path / "out/edge_difference_xy.nii.gz").get_fdata()
    np.testing.assert_array_equal(last[:-1, :-1], voxels[:-1, :-1] - voxels[1:, 1:].astype(int))
    for path in (tmp_path / "out").iterdir():
        path.unlink()


def test_a_real_gland_is_mapped_on_the_grid_of_its_adc(prostrad, tmp_path, data):
    exam = data / "prostatex-exams/ProstateX-0002"
    inputs = (exam / "adc.nii.gz", exam / "zones.nii.gz")
    prostrad("maps", *inputs, *recipe_of(tmp_path, MEAN), "-o", tmp_path / "out")
    adc, ours = nibabel.load(inputs[0]), nibabel.load(tmp_path / "out/3-stats_mean.nii.gz")
    np.testing.assert_allclose(ours.affine, adc.affine, atol=1e-4)
    inside = ~np.isnan(ours.get_fdata())
    assert 1000 < inside.sum() < inside.size / 10
    np.testing.assert_allclose(ours.get_fdata()[inside], window_mean(adc.get_fdata())[inside], 1e-6)


def test_the_default_recipe_has_maps(prostrad, tmp_path, image, voxels):
    prostrad("maps", image, "-o", tmp_path / "out")
    maps = maps_in(tmp_path / "out")
    assert len(maps) == 9
    assert maps["5-stats(mean)"][9, 9, 1] == pytest.approx(voxels[7:12, 7:12, 1].mean())


def test_the_default_recipe_fits_adc_from_a_series(prostrad, tmp_path, voxels):
    adc = voxels * 2e-6
    series = save_image(tmp_path / "dwi.nii", 1000 * np.exp(-adc[..., None] * [0, 400, 800]))
    (tmp_path / "dwi.bval").write_text("0 400 800")
    prostrad("maps", series, "--as", "ADC", "-o", tmp_path / "out")
    assert maps_in(tmp_path / "out")["ADC-intensity"] == pytest.approx(adc, rel=1e-4)
