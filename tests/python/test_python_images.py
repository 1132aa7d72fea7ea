"""extract, maps and fit give the command's numbers, whatever form an image comes in."""

import json
import pickle
import warnings

import nibabel
import numpy as np
import prostrad as package
import pytest
from numpy.testing import assert_array_equal, assert_equal
from prostrad.pyradiomics import featureextractor
from samples import B_VALUES, box_mask, feature_numbers, read_rows, read_voxels, save_image

pytestmark = pytest.mark.filterwarnings("ignore::prostrad.Note")

SHAPE = (32, 28, 5)
SPACING = (0.5, 0.75, 3)
VOXELS = np.random.default_rng(0).integers(20, 120, SHAPE).astype(np.int16)
MASK = box_mask(SHAPE)


@pytest.fixture
def files(tmp_path):
    return (
        save_image(tmp_path / "image.nii.gz", VOXELS, SPACING),
        save_image(tmp_path / "mask.nii.gz", MASK, SPACING),
    )


@pytest.fixture
def by_command(prostrad, tmp_path):
    def run(*arguments):
        prostrad("extract", *arguments, "-o", tmp_path / "features.csv")
        return [feature_numbers(row) for row in read_rows(tmp_path / "features.csv")]

    return run


def assert_same(ours, theirs):
    assert list(ours) == list(theirs)
    assert_array_equal(list(ours.values()), list(theirs.values()))


@pytest.mark.parametrize("recipe", ["default", "toivonen2019", "ibsi", "pyradiomics"])
def test_every_form_of_an_image_gives_the_commands_features(files, by_command, recipe):
    [expected] = by_command(*files, "-r", recipe)
    assert np.isfinite(list(expected.values())).sum() > 10
    for image, mask, geometry in [
        (*files, {}),
        (*map(str, files), {}),
        (*map(nibabel.load, files), {}),
        (nibabel.load(files[0]), files[1], {}),
        (nibabel.load(files[0]), MASK > 0, {}),
        (VOXELS, MASK, {"spacing": SPACING}),
        (VOXELS.T.copy(), MASK.T > 0, {"spacing": SPACING[::-1]}),
        (VOXELS.swapaxes(0, 1), MASK.swapaxes(0, 1), {"spacing": (0.75, 0.5, 3), "axes": "yxz"}),
        (package.Image(VOXELS, SPACING), files[1], {}),
    ]:
        assert_same(package.extract(image, mask, recipe=recipe, **geometry), expected)


def test_any_type_and_layout_of_an_array_is_read_and_left_alone(files, by_command):
    [expected] = by_command(*files)
    unaligned = np.frombuffer(b" " + VOXELS.tobytes(), np.int16, offset=1).reshape(SHAPE)
    types = [*"bBhHiIlLqQefdg", ">i2", ">f8"]
    for array in [
        *(VOXELS.astype(kind) for kind in types),
        np.asfortranarray(VOXELS),
        np.repeat(VOXELS, 2, axis=1)[:, ::2],
        VOXELS[::-1].copy()[::-1],
        unaligned,
        VOXELS.tolist(),
    ]:
        assert_same(package.extract(array, MASK.astype(float), spacing=SPACING), expected)
        assert_array_equal(array, VOXELS)


def oblique_affine():
    turn = nibabel.eulerangles.euler2mat(0.1, 0.05, -0.2)
    return nibabel.affines.from_matvec(turn * SPACING, [11.3, -40.1, 7.7])


@pytest.mark.parametrize("recipe", ["default", "pyradiomics"])
def test_nibabel_images_keep_their_orientation_and_scaling(tmp_path, by_command, recipe):
    image = nibabel.Nifti1Image(np.asfortranarray(VOXELS * 1.37), oblique_affine())
    mask = nibabel.Nifti1Image(np.asfortranarray(MASK), oblique_affine())
    paths = tmp_path / "image.nii", tmp_path / "mask.nii"
    nibabel.save(mask, paths[1])
    nibabel.save(image, paths[0])
    assert_same(package.extract(image, mask, recipe), by_command(*paths, "-r", recipe)[0])
    assert_array_equal(image.dataobj, VOXELS * 1.37)
    nibabel.save(image, paths[0], dtype=np.int16)
    scaled = nibabel.load(paths[0])
    assert scaled.dataobj.slope != 1
    assert_same(package.extract(scaled, paths[1], recipe), by_command(*paths, "-r", recipe)[0])


def test_labels_are_chosen_or_all_returned(files, by_command):
    labels = MASK * 2
    labels[20:28, 3:9, 2:4] = 5
    save_image(files[1], labels, SPACING)
    expected = by_command(*files, "-r", "ibsi")
    found = package.extract_labels(VOXELS, labels, "ibsi", spacing=SPACING)
    assert list(found) == [2, 5]
    for label, row in zip(found, expected, strict=True):
        assert_same(found[label], row)
        assert_same(package.extract(*files, "ibsi", label=label), row)
        assert_same(package.extract(VOXELS, labels, "ibsi", spacing=SPACING, label=label), row)
    with pytest.raises(package.UsageError, match="labels 2, 5"):
        package.extract(*files)
    with pytest.raises(package.InputError, match="2, 5"):
        package.extract(*files, label=3)


def test_a_gland_and_settings_reach_the_extraction(files, by_command, tmp_path):
    gland = np.zeros(SHAPE, np.uint8)
    gland[4:28, 4:26] = 1
    path = save_image(tmp_path / "gland.nii", gland, SPACING)
    arguments = "--as", "T2W", "--gland", path, "--set", "extraction.images.T2W.windows=[3,5]"
    [expected] = by_command(*files, "-r", "toivonen2019", *arguments)
    options = {"image_name": "T2W", "set": {"extraction.images.T2W.windows": [3, 5]}}
    found = package.extract(VOXELS, MASK, "toivonen2019", spacing=SPACING, gland=gland, **options)
    assert_same(found, expected)


def test_a_recipe_that_was_edited_is_read_again(files, tmp_path):
    recipe = tmp_path / "recipe.yaml"
    for name, value in (("Maximum", VOXELS[MASK > 0].max()), ("Minimum", VOXELS[MASK > 0].min())):
        document = {"featureClass": {"firstorder": [name]}}
        recipe.write_text(json.dumps(document))
        for given in (recipe, document):
            assert package.extract(*files, given) == {f"original_firstorder_{name}": value}


def test_an_undefined_feature_is_nan_with_a_note():
    with pytest.warns(package.Note, match="no voxels") as caught:
        found = package.extract(VOXELS, 0 * MASK, "ibsi", spacing=SPACING)
    assert caught[0].filename == __file__
    assert found and np.isnan(list(found.values())).all()
    with warnings.catch_warnings(action="error"):
        package.extract(VOXELS, 0 * MASK, "ibsi", spacing=SPACING, quiet=True)


def test_maps_are_the_commands_in_the_images_own_order(prostrad, tmp_path):
    paths = tmp_path / "image.nii", tmp_path / "mask.nii"
    # Stored with its slices first and its rows reversed.
    affine = np.array([[0, 0, -0.5, 0], [0, 0.75, 0, 0], [3, 0, 0, 0], [0, 0, 0, 1]])
    for path, array in zip(paths, (VOXELS, MASK), strict=True):
        nibabel.save(nibabel.Nifti1Image(array[:, ::-1].T, affine), path)
    prostrad("maps", *paths, "-r", "toivonen2019", "--features", "3-*", "-o", tmp_path / "maps")
    expected = {
        row["feature"]: read_voxels(tmp_path / "maps" / row["file"])
        for row in read_rows(tmp_path / "maps/maps.csv")
    }
    options = {"recipe": "toivonen2019", "features": ["3-*"]}
    assert len(expected) > 10
    assert_equal(package.maps(*paths, **options), expected)
    assert_equal(package.maps(*map(nibabel.load, paths), **options), expected)
    found = package.maps(VOXELS, MASK, spacing=SPACING, output=tmp_path / "again", **options)
    assert_equal({name: array[:, ::-1].T for name, array in found.items()}, expected)
    assert read_rows(tmp_path / "again/maps.csv") == read_rows(tmp_path / "maps/maps.csv")


@pytest.mark.parametrize(
    ("model", "option", "steps"),
    [
        ("adc", "b_values", B_VALUES),
        ("kurtosis", "b_values", B_VALUES),
        ("t2", "echo_times", [20, 40, 60, 80, 100, 120]),
        ("dce", "times", [0, 10, 20, 40, 80, 160]),
    ],
)
def test_fits_are_the_commands(prostrad, files, tmp_path, model, option, steps):
    curve = [1, 1, 2, 3, 2.8, 2.5] if model == "dce" else np.exp(-np.arange(6) / 3)
    series = VOXELS[..., None] * np.array(curve) + np.random.default_rng(1).random((*SHAPE, 6))
    path = save_image(tmp_path / "series.nii", series, SPACING)
    listed = "--" + option.replace("_", "-"), ",".join(map(str, steps))
    prostrad("fit", model, path, *listed, "--mask", files[1], "-o", tmp_path / "fit")
    expected = {
        file.name.removesuffix(".nii.gz"): read_voxels(file)
        for file in (tmp_path / "fit").iterdir()
    }
    options = {option: steps}
    assert len(expected) > 2
    assert_equal(package.fit(model, path, files[1], **options), expected)
    assert_equal(package.fit(model, nibabel.load(path), mask=MASK, **options), expected)
    assert_equal(package.fit(model, series, MASK > 0, **options), expected)
    found = package.fit(model, series.T, MASK.T, spacing=SPACING[::-1], **options)
    assert_equal({name: array.T for name, array in found.items()}, expected)


def test_a_list_of_signals_is_fitted_like_an_image():
    truth = np.array([0.8e-3, 1.1e-3, 1.9e-3])
    fitted = package.fit("adc", 900 * np.exp(-np.outer(truth, B_VALUES)), b_values=B_VALUES)
    assert fitted["adc"] == pytest.approx(truth, rel=1e-5)


def test_a_series_is_fitted_on_the_way_to_its_features(files, by_command, tmp_path):
    series = 900 * np.exp(-1e-5 * VOXELS[..., None] * B_VALUES)
    path = save_image(tmp_path / "dwi.nii", series, SPACING)
    (tmp_path / "dwi.bval").write_text(" ".join(map(str, B_VALUES)))
    [expected] = by_command(path, files[1], "-r", "toivonen2019", "--as", "ADCm")
    options = {"spacing": SPACING, "b_values": B_VALUES, "image_name": "ADCm"}
    assert_same(package.extract(series, MASK, "toivonen2019", **options), expected)


def test_the_stand_in_for_pyradiomics_gives_the_commands_table(prostrad, files, tmp_path):
    parameters = tmp_path / "parameters.yaml"
    parameters.write_text(
        "imageType:\n  Original: {}\n  LoG: {sigma: [1.0]}\nsetting:\n  binWidth: 5\n"
    )
    process = prostrad("pyradiomics", *files, "-p", parameters, "-s", "force2D:true", "-f", "json")
    [expected] = json.loads(process.stdout)
    del expected["Image"], expected["Mask"]
    extractor = featureextractor.RadiomicsFeatureExtractor(parameters, force2D=True)
    assert extractor.settings["binWidth"] == 5
    for inputs in (files, map(nibabel.load, files)):
        found = pickle.loads(pickle.dumps(extractor)).execute(*inputs)
        assert list(found) == list(expected)
        assert json.loads(json.dumps(found)) == expected


@pytest.mark.parametrize(
    ("arguments", "options", "kind", "words"),
    [
        ((VOXELS, MASK), {}, ValueError, "needs its spacing"),
        ((VOXELS.T, MASK.T), {"spacing": SPACING}, ValueError, "looks reversed"),
        ((VOXELS, MASK), {"spacing": SPACING[::-1]}, ValueError, "looks reversed"),
        ((np.ones((12, 20, 20)),) * 2, {"spacing": SPACING}, ValueError, "looks reversed"),
        ((VOXELS, MASK), {"spacing": 1}, ValueError, "which axis"),
        ((VOXELS[..., 2:3], MASK[..., 2:3]), {"spacing": 1}, ValueError, "which axis"),
        ((np.ma.masked_less(VOXELS, 30), MASK), {"spacing": SPACING}, ValueError, "hides some"),
        ((VOXELS, np.ma.masked_equal(MASK, 1)), {"spacing": SPACING}, ValueError, "hides some"),
        ((VOXELS, MASK), {"spacing": (1, 1)}, ValueError, "one for each axis"),
        ((VOXELS, MASK), {"spacing": (1, -1, 3)}, ValueError, "spacing of -1"),
        ((VOXELS, MASK), {"spacing": (1, np.nan, 3)}, ValueError, "spacing of nan"),
        ((VOXELS, MASK), {"spacing": 1, "axes": "xxz"}, ValueError, "does not fit"),
        ((VOXELS, MASK.T), {"spacing": SPACING}, ValueError, "the image has"),
        ((VOXELS[:0], MASK[:0]), {"spacing": 1}, ValueError, "no voxels"),
        ((VOXELS * 1j, MASK), {"spacing": SPACING}, ValueError, "real numbers"),
        ((np.stack([VOXELS] * 2, 3), MASK), {"spacing": SPACING}, ValueError, "series of 2"),
        ((VOXELS, "mask.nii.gz"), {"spacing": SPACING}, ValueError, "bare array"),
        (("image.nii.gz", MASK), {}, ValueError, "bare array"),
        (("image.nii.gz", "mask.nii.gz"), {"spacing": 1}, ValueError, "has its own"),
        (("absent.nii.gz", "mask.nii.gz"), {}, FileNotFoundError, "absent.nii.gz"),
        (("image.nii.gz", "absent.nii.gz"), {}, FileNotFoundError, "absent.nii.gz"),
        (("image.nii.gz", "mask.nii.gz"), {"recipe": "none"}, ValueError, "no such recipe"),
        (("image.nii.gz", "mask.nii.gz"), {"threads": 0}, ValueError, "threads"),
        (("image.nii.gz", "mask.nii.gz"), {"output": "image.nii.gz/a.csv"}, OSError, "folder"),
        (
            (package.Image(VOXELS, SPACING, origin=(500, 0, 0)), "mask.nii.gz"),
            {},
            ValueError,
            "mask.nii.gz",
        ),
    ],
)
def test_failures_are_exceptions(files, monkeypatch, arguments, options, kind, words):
    monkeypatch.chdir(files[0].parent)
    with pytest.raises(kind, match=words) as caught:
        package.extract(*arguments, **options)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, package.Error)
    assert (type(copy), str(copy)) == (caught.type, str(caught.value))


def test_an_option_of_another_function_is_refused(files):
    with pytest.raises(TypeError, match="no option 'permutations'"):
        package.extract(*files, permutations=5)
