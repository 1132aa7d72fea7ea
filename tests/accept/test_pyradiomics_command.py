"""`prostrad pyradiomics` beside PyRadiomics itself, on real exams. PROSTRAD_FULL runs them all."""

import csv
import importlib
import json
import os
import sys
from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from radiomics.featureextractor import RadiomicsFeatureExtractor

sys.path.append(str(Path(__file__).parents[1] / "oracles"))
cases = importlib.import_module("pyradiomics_cases")

IS_FULL = bool(os.environ.get("PROSTRAD_FULL"))
SLOW = ["whole_image_filters", "mr_isotropic", "same_spacing"]
LESIONS = [("0000", 3), ("0002", 2), ("0005", 3)] if IS_FULL else [("0000", 3)]


@pytest.fixture
def exam(data):
    return lambda number, name: data / f"prostatex-exams/ProstateX-{number}/{name}.nii.gz"


@pytest.fixture
def both(prostrad, tmp_path):
    """Our row and PyRadiomics' result, for one image, mask and parameter file."""

    def run(image, mask, label, parameters, mode="segment"):
        file, out = tmp_path / "parameters.json", tmp_path / "out.csv"
        file.write_text(json.dumps(parameters, indent="\t"))
        options = ["-p", file, "-l", str(label), "-f", "csv", "-o", out, "-od", tmp_path]
        prostrad("pyradiomics", image, mask, *options, "--mode", mode)
        with out.open(newline="") as text:
            (ours,) = csv.DictReader(text)
        del ours["Image"], ours["Mask"]
        sitk.ProcessObject.SetGlobalDefaultCoordinateTolerance(1e-6)
        sitk.ProcessObject.SetGlobalDefaultDirectionTolerance(1e-6)
        peer = RadiomicsFeatureExtractor(parameters)
        return ours, peer.execute(str(image), str(mask), label, voxelBased=mode == "voxel")

    return run


def tolerant(parameters):
    """The exams' masks lie up to 0.05 mm from their images' grids."""
    setting = parameters.get("setting", {})
    if setting.get("correctMask"):
        return parameters
    return parameters | {"setting": setting | {"geometryTolerance": 0.1}}


def saved(tmp_path, name, *images):
    paths = [tmp_path / f"{role}{name}" for role in ("image", "mask")]
    for image, path in zip(images, paths, strict=True):
        sitk.WriteImage(image, path)
    return paths


@pytest.mark.parametrize("name", [name for name in cases.SEGMENT if IS_FULL or name not in SLOW])
@pytest.mark.parametrize(("number", "label"), LESIONS)
def test_lesions(both, exam, name, number, label):
    found = both(exam(number, "t2"), exam(number, "lesion"), label, tolerant(cases.SEGMENT[name]))
    assert cases.differences(*found, 1e-6) == []


@pytest.mark.parametrize("name", ["default", "linear", "mr_isotropic"][: 3 if IS_FULL else 2])
@pytest.mark.parametrize("number", [f"000{n}" for n in ("012345" if IS_FULL else "0")])
def test_glands_on_another_grid(both, exam, name, number):
    """The seventh gland overhangs its ADC map, which PyRadiomics refuses."""
    parameters = cases.SEGMENT[name]
    parameters = parameters | {"setting": parameters["setting"] | {"correctMask": True}}
    found = both(exam(number, "adc"), exam(number, "gland"), 1, parameters)
    assert cases.differences(*found, 1e-6) == []


@pytest.mark.parametrize("name", cases.SEGMENT if IS_FULL else ["coronal"])
@pytest.mark.parametrize(
    ("order", "ending", "kind"),
    [
        ("RAI", ".nii", sitk.sitkInt16),
        ("SRP", ".nrrd", sitk.sitkFloat32),
        ("PIL", ".mha", sitk.sitkFloat64),
    ],
)
def test_storage_orders_formats_and_types(both, exam, tmp_path, name, order, ending, kind):
    image = sitk.ReadImage(exam("0005", "t2"), kind)[100:290, 101:290, :]
    mask = sitk.ReadImage(exam("0005", "lesion"))[100:290, 101:290, :]
    mask.CopyInformation(image)
    files = saved(tmp_path, ending, *(sitk.DICOMOrient(each, order) for each in (image, mask)))
    assert cases.differences(*both(*files, 3, cases.SEGMENT[name]), 1e-6) == []


@pytest.mark.parametrize("is_planar", [False, True])
@pytest.mark.parametrize("ending", [".nrrd", ".nii.gz"])
def test_a_2d_image(both, exam, tmp_path, ending, is_planar):
    image, mask = (sitk.ReadImage(exam("0002", name))[:, :, 9] for name in ("t2", "gland"))
    mask.CopyInformation(image)
    parameters = {
        "setting": {
            "resampledPixelSpacing": [0.8, 0.8],
            "force2D": is_planar,
            "normalize": True,
            "binWidth": 0.1,
        },
        "imageType": {
            "Original": {},
            "Wavelet": {},
            "LoG": {"sigma": [2.0]},
            "LBP2D": {},
            "Gradient": {},
        },
    }
    assert (
        cases.differences(*both(*saved(tmp_path, ending, image, mask), 1, parameters), 1e-6) == []
    )


@pytest.mark.parametrize("name", cases.VOXEL)
@pytest.mark.parametrize(("number", "label"), LESIONS)
def test_maps(both, exam, name, number, label):
    files = exam(number, "t2"), exam(number, "lesion")
    ours, theirs = both(*files, label, tolerant(cases.VOXEL[name]), "voxel")
    maps = {key: value for key, value in theirs.items() if isinstance(value, sitk.Image)}
    assert maps
    for key, expected in maps.items():
        assert Path(ours[key]).name == f"Case-1_{key}.nrrd"
        given, theirs[key] = sitk.ReadImage(ours[key]), ours[key]
        for part in ("GetSpacing", "GetOrigin", "GetDirection"):
            np.testing.assert_allclose(getattr(given, part)(), getattr(expected, part)(), atol=1e-9)
        arrays = sitk.GetArrayFromImage(given), sitk.GetArrayFromImage(expected)
        np.testing.assert_allclose(*arrays, rtol=1e-6, atol=1e-9, err_msg=key)
    assert cases.differences(ours, theirs, 1e-6) == []


def test_a_scaled_image_and_a_mask_with_channels(both, exam, tmp_path):
    source = nibabel.load(exam("0005", "t2"))
    scaled = nibabel.Nifti1Image(np.asanyarray(source.dataobj), source.affine)
    scaled.header.set_slope_inter(0.37, -41.5)
    nibabel.save(scaled, tmp_path / "scaled.nii")
    layers = [sitk.ReadImage(exam("0005", name), sitk.sitkUInt8) for name in ("gland", "lesion")]
    for layer in layers:
        layer.CopyInformation(sitk.ReadImage(tmp_path / "scaled.nii"))
    sitk.WriteImage(sitk.Compose(layers), tmp_path / "layers.seg.nrrd")
    parameters = {"setting": {"label_channel": 1, "binWidth": 3}}
    found = both(tmp_path / "scaled.nii", tmp_path / "layers.seg.nrrd", 3, parameters)
    assert cases.differences(*found, 1e-6) == []


def test_the_shape_of_one_slice(both, exam, tmp_path):
    image, mask = (sitk.ReadImage(exam("0002", name))[:, :, 9:10] for name in ("t2", "gland"))
    mask.CopyInformation(image)
    found = both(*saved(tmp_path, ".nii", image, mask), 1, {"setting": {"force2D": True}})
    assert "original_shape2D_Perimeter" in found[0]
    assert cases.differences(*found, 1e-6) == []
