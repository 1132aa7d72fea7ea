"""PyRadiomics' texture classes on real exams, for regions and in its voxel mode."""

import importlib
import json
import sys
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from samples import read_rows

sys.path.append(str(Path(__file__).parents[1] / "oracles"))
oracle = importlib.import_module("grey_matrix_oracle")

PARAMETERS = [
    {},
    {"binWidth": 7.3},
    {"binCount": 64},
    {"force2D": True},
    {"force2D": True, "force2Ddimension": 1},
    {"distances": [1, 2], "gldm_a": 2},
    {"symmetricalGLCM": False},
    {"weightingNorm": "euclidean"},
    {"weightingNorm": "no_weighting", "force2D": True},
    {"binWidth": 5000},
]


@pytest.fixture
def run(prostrad, data, tmp_path):
    """Runs a command with one family on a real T2w image, and returns its arrays and spacing."""

    def with_family(command, exam, mask, family, out):
        folder = data / f"prostatex-exams/ProstateX-{exam}"
        files = folder / "t2.nii.gz", tmp_path / "mask.nii"
        image = sitk.DICOMOrient(sitk.ReadImage(files[0], sitk.sitkFloat64), "LPS")
        drawn = sitk.DICOMOrient(sitk.ReadImage(folder / f"{mask}.nii.gz") > 0, "LPS")
        sitk.WriteImage(drawn, files[1])
        extraction = {"images": [{"name": "other"}], "families": [family]}
        recipe = tmp_path / "recipe.yaml"
        recipe.write_text(json.dumps({"format": 1, "name": "matrices", "extraction": extraction}))
        prostrad(command, *files, "-r", recipe, "-o", out)
        return sitk.GetArrayFromImage(image), sitk.GetArrayFromImage(drawn) > 0, image.GetSpacing()

    return with_family


def cropped(image, mask, spacing):
    box = tuple(slice(axis.min(), axis.max() + 1) for axis in np.nonzero(mask))
    return image[box], mask[box], spacing


@pytest.mark.parametrize("parameters", PARAMETERS, ids=str)
@pytest.mark.parametrize(("exam", "mask"), [("0002", "lesion"), ("0005", "gland")])
def test_features(run, tmp_path, exam, mask, parameters):
    out = tmp_path / "features.csv"
    scan = run("extract", exam, mask, {"grey_matrices": oracle.our_settings(parameters)}, out)
    ours, theirs = read_rows(out)[0], oracle.pyradiomics(*cropped(*scan), parameters)
    assert {name: float(ours[name]) for name in theirs} == pytest.approx(theirs, 1e-6, 1e-12)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("parameters", [{}, {"force2D": True, "kernelRadius": 3}], ids=str)
def test_maps(run, tmp_path, parameters):
    out = tmp_path / "maps"
    family = {"matrix_maps": oracle.map_settings(parameters, oracle.CLASSES)}
    image, mask, spacing = run("maps", "0002", "lesion", family, out)
    theirs = oracle.pyradiomics_maps(*cropped(image, mask, spacing), parameters, oracle.CLASSES)
    rows = read_rows(out / "maps.csv")
    assert len(rows) == len(theirs)
    for row, (name, expected) in zip(rows, theirs.items(), strict=True):
        assert row["feature"].endswith(name)
        written = sitk.DICOMOrient(sitk.ReadImage(out / row["file"]), "LPS")
        ours = sitk.GetArrayFromImage(written)[mask]
        # Where a direction is empty PyRadiomics has no JointAverage, and no MCC for any voxel.
        known = ~np.isnan(expected) if name.endswith("JointAverage") else slice(None)
        if not name.endswith("MCC") or np.nan_to_num(expected).any():
            np.testing.assert_allclose(ours[known], expected[known], 1e-6, 1e-7, err_msg=name)
