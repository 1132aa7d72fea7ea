"""SimpleITK's images, and the stand-in for PyRadiomics' extractor beside the real one."""

import importlib
import json
import sys
from pathlib import Path

import numpy as np
import prostrad as package
import pytest
import radiomics.featureextractor
import SimpleITK as sitk
from numpy.testing import assert_allclose, assert_equal
from prostrad.pyradiomics import RadiomicsFeatureExtractor
from samples import B_VALUES, box_mask, feature_numbers, read_rows, read_voxels

sys.path.append(str(Path(__file__).parents[1] / "oracles"))
cases = importlib.import_module("pyradiomics_cases")

pytestmark = pytest.mark.filterwarnings("ignore::prostrad.Note")

VOXELS = np.random.default_rng(0).integers(20, 220, (6, 28, 32)).astype(np.int16)
MASK = box_mask(VOXELS.shape[::-1], label=2).T


def placed(array, **options):
    """Oblique, and with its rows running to the patient's right."""
    image = sitk.GetImageFromArray(array, **options)
    turn = np.reshape(sitk.Euler3DTransform((0, 0, 0), 0.1, -0.05, 0.2).GetMatrix(), (3, 3))
    image.SetSpacing((0.5, 0.75, 3))
    image.SetOrigin((11.3, -40.1, 7.7))
    image.SetDirection((turn * [-1, 1, 1]).ravel().tolist())
    return image


IMAGE, LESION = placed(VOXELS), placed(MASK)


def saved(folder, **images):
    for name, image in images.items():
        sitk.WriteImage(image, folder / f"{name}.mha")
    return [folder / f"{name}.mha" for name in images]


@pytest.mark.parametrize("recipe", ["default", "ibsi", "pyradiomics"])
def test_features_are_the_commands(prostrad, tmp_path, recipe):
    files = saved(tmp_path, image=IMAGE, mask=LESION)
    prostrad("extract", *files, "-r", recipe, "-o", tmp_path / "features.csv")
    expected = feature_numbers(read_rows(tmp_path / "features.csv")[0])
    for mask in (LESION, MASK, files[1]):
        assert_equal(package.extract(IMAGE, mask, recipe), expected)
    geometry = IMAGE.GetSpacing()[::-1], "zyx", IMAGE.GetOrigin(), IMAGE.GetDirection()
    assert_equal(package.extract(package.Image(VOXELS, *geometry), LESION, recipe), expected)
    assert_equal(sitk.GetArrayViewFromImage(IMAGE), VOXELS)


def test_a_series_is_four_dimensional_or_has_vectors(prostrad, tmp_path):
    frames = [900 * np.exp(-1e-5 * b_value * VOXELS) for b_value in B_VALUES]
    vectors = placed(np.stack(frames, axis=-1), isVector=True)
    [file] = saved(tmp_path, series=sitk.JoinSeries(list(map(placed, frames))))
    prostrad("fit", "adc", file, "--b-values", ",".join(map(str, B_VALUES)), "-o", tmp_path)
    for series in (sitk.ReadImage(file), vectors):
        found = package.fit("adc", series, b_values=B_VALUES)
        assert_equal(found["adc"], read_voxels(tmp_path / "adc.nii.gz").T)


def assert_like_pyradiomics(arguments, settings, steps, inputs=(IMAGE, LESION, 2)):
    results, states = [], []
    for kind in (RadiomicsFeatureExtractor, radiomics.featureextractor.RadiomicsFeatureExtractor):
        extractor = kind(*arguments, **settings)
        steps(extractor)
        results.append(extractor.execute(*inputs))
        states.append((extractor.settings, extractor.enabledFeatures, extractor.enabledImagetypes))
    ours, theirs = results
    assert states[0] == states[1]
    assert cases.differences({name: str(value) for name, value in ours.items()}, theirs, 1e-6) == []
    assert all(isinstance(ours[name], tuple) == isinstance(theirs[name], tuple) for name in ours)


@pytest.mark.parametrize("name", ["default", "mr_planar", "mr_cropped", "weighted", "sigma_range"])
def test_parameters_come_from_a_file_or_a_dict(tmp_path, name):
    file = tmp_path / "parameters.json"
    file.write_text(json.dumps(cases.SEGMENT[name]))
    for given in (cases.SEGMENT[name], str(file)):
        assert_like_pyradiomics([given], {}, lambda extractor: None)


def choose_features(extractor):
    extractor.disableAllFeatures()
    extractor.enableFeaturesByName(glszm=[], firstorder=["Skewness", "Mean"])
    extractor.enableFeatureClassByName("shape")
    extractor.enableImageTypeByName("LoG", customArgs={"sigma": [1.0, 2]})
    extractor.enableImageTypes(Square={"binWidth": 7})
    extractor.enableImageTypeByName("Original", False)
    extractor.settings["binWidth"] = 10
    extractor.addProvenance(False)


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({}, lambda extractor: None),
        ({"binCount": 8, "resampledPixelSpacing": None}, lambda one: one.enableAllFeatures()),
        ({"interpolator": sitk.sitkBSpline, "resampledPixelSpacing": [1, 1, 2]}, choose_features),
        ({}, choose_features),
        ({}, lambda extractor: extractor.disableAllFeatures()),
        ({}, lambda extractor: extractor.disableAllImageTypes()),
    ],
)
def test_keywords_and_methods_act_as_in_pyradiomics(settings, steps):
    assert_like_pyradiomics([], settings, steps)


def test_slices_and_channels_are_taken_as_in_pyradiomics():
    flat = IMAGE[:, :, 1], LESION[:, :, 1], 2
    assert_like_pyradiomics([], {"force2D": True}, lambda one: one.enableAllFeatures(), flat)
    channels = placed(np.stack([np.roll(MASK, 4, 2), MASK], axis=-1), isVector=True)
    assert_like_pyradiomics([], {}, lambda extractor: None, (IMAGE, channels, 2, 1))


def test_maps_are_images_as_in_pyradiomics():
    parameters = {"featureClass": {"firstorder": ["Mean", "Entropy"], "glcm": ["Contrast"]}}
    ours, theirs = (
        kind(parameters, kernelRadius=2, initValue=-1).execute(IMAGE, LESION, 2, voxelBased=True)
        for kind in (
            RadiomicsFeatureExtractor,
            radiomics.featureextractor.RadiomicsFeatureExtractor,
        )
    )
    assert list(ours) == list(theirs)
    for name in list(theirs)[-3:]:
        for read in (sitk.GetArrayFromImage, sitk.Image.GetOrigin, sitk.Image.GetDirection):
            assert_allclose(read(ours[name]), read(theirs[name]), rtol=1e-6)


def test_faults_raise_what_pyradiomics_raises():
    with pytest.raises(ValueError, match="no label 1"):
        RadiomicsFeatureExtractor().execute(IMAGE, LESION)
    with pytest.raises(OSError, match="absent.yaml"):
        RadiomicsFeatureExtractor("absent.yaml")
    with pytest.raises(ValueError, match="binWidth"):
        RadiomicsFeatureExtractor(binWith=5).execute(IMAGE, LESION, 2)
