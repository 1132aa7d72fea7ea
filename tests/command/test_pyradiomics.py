"""`prostrad pyradiomics` and the recipe of that name, against PyRadiomics' recorded answers."""

import csv
import importlib
import io
import json
import sys
from pathlib import Path

import nibabel
import numpy as np
import pyradiomics_sample
import pytest
from samples import box_mask, save_image, write_rows

ORACLES = Path(__file__).parents[1] / "oracles"
sys.path.append(str(ORACLES))
cases = importlib.import_module("pyradiomics_cases")
RECORDED = json.loads((ORACLES / "pyradiomics.json").read_text())
ANSWERS = RECORDED["answers"]


@pytest.fixture
def files(tmp_path):
    return pyradiomics_sample.write(tmp_path)


def saved(tmp_path, parameters):
    path = tmp_path / "parameters.json"
    path.write_text(parameters if isinstance(parameters, str) else json.dumps(parameters))
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def row_of(prostrad, *arguments):
    (row,) = rows_of(prostrad("pyradiomics", *arguments, "-f", "csv").stdout)
    del row["Image"], row["Mask"]
    return row


def features(row, prefix=""):
    return {
        name.removeprefix(prefix): value
        for name, value in row.items()
        if name.startswith(prefix) and name.count("_") == 2 and "diagnostics" not in name
    }


def read_map(path):
    header, data = Path(path).read_bytes().split(b"\n\n", 1)
    fields = dict(line.split(": ") for line in header.decode().splitlines()[1:])
    return np.frombuffer(data).reshape([int(size) for size in fields["sizes"].split()][::-1])


@pytest.mark.parametrize("name", [name for name in cases.SEGMENT if name in ANSWERS])
def test_the_command_and_the_recipe_give_its_values(prostrad, files, tmp_path, name):
    parameters, out = saved(tmp_path, cases.SEGMENT[name]), tmp_path / "out.csv"
    assert cases.differences(row_of(prostrad, *files, "-p", parameters), ANSWERS[name], 1e-6) == []
    prostrad("extract", files[0], f"{files[1]}#1", "-r", parameters, "-o", out)
    given = {key: value for key, value in features(rows_of(out.read_text())[0]).items() if value}
    assert cases.differences(given, features(ANSWERS[name]), 1e-6) == []


@pytest.mark.parametrize("name", cases.VOXEL)
def test_voxel_mode_gives_its_maps(prostrad, files, tmp_path, name):
    options = ["-p", saved(tmp_path, cases.VOXEL[name]), "-m", "voxel", "-od", tmp_path / "maps"]
    row = row_of(prostrad, *files, *options)
    assert list(row) == list(ANSWERS[name])
    for key, expected in features(ANSWERS[name]).items():
        assert row[key] == str(tmp_path / f"maps/Case-1_{key}.nrrd")
        voxels = read_map(row[key])
        assert list(voxels.shape[::-1]) == expected["size"]
        some = voxels.ravel()[:: RECORDED["map_step"]]
        np.testing.assert_allclose(some, expected["voxels"], 1e-6, 1e-9, err_msg=key)


def test_the_recipe_has_the_maps_of_voxel_mode(prostrad, files, tmp_path):
    row = row_of(prostrad, *files, "-m", "voxel", "-od", tmp_path)
    prostrad("maps", files[0], f"{files[1]}#1", "-r", "pyradiomics", "-o", tmp_path / "maps")
    inside = nibabel.load(files[1]).get_fdata() == 1
    box = tuple(slice(axis.min() - 1, axis.max() + 2) for axis in np.nonzero(inside))
    assert len(features(row)) == 93
    for name, path in features(row).items():
        ours = nibabel.load(tmp_path / f"maps/{name}.nii.gz").get_fdata()
        np.testing.assert_allclose(ours[inside], read_map(path).T[inside[box]], 1e-6, 1e-9)


def test_threads_and_instruction_sets_change_nothing(prostrad, files, tmp_path):
    parameters = saved(tmp_path, cases.VOXEL["cubes"] | {"setting": cases.MR})
    results = []
    for options in (["-j", 1, "--isa", "baseline"], ["-j", 3, "--isa", "avx2"], []):
        row = row_of(prostrad, *files, "-p", parameters, "-m", "voxel", "-od", tmp_path, *options)
        results.append((row, [Path(path).read_bytes() for path in features(row).values()]))
    assert results[0] == results[1] == results[2]


def test_a_batch_keeps_its_columns_and_its_failed_rows(prostrad, files, tmp_path):
    batch, out, log = tmp_path / "batch.csv", tmp_path / "out.csv", tmp_path / "log.txt"
    batch.write_text(
        "ID,Image,Mask,Label\n=1+1,gone.nii,mask.nii.gz,1\n007,image.nii.gz,mask.nii.gz,1\n"
        "8,image.nii.gz,mask.nii.gz,2\n9,image.nii.gz,mask.nii.gz,5\n"
    )
    options = ["-f", "csv", "-o", out, "--format-path", "relative", "-od", tmp_path / "each"]
    told = prostrad("pyradiomics", batch, *options, "-up", "-v", "--log-file", log, status=3).stderr
    rows = rows_of(out.read_text())
    assert list(rows[0]) == ["ID", "Image", "Mask", "Label", *ANSWERS["default"]]
    assert [row["ID"] for row in rows] == ["'=1+1", "007", "8", "9"]
    assert [row["diagnostics_Mask-original_VoxelNum"] for row in rows][2:] == ["12", ""]
    assert rows[1]["Image"] == "image.nii.gz"
    assert "line 5" in told
    assert "no label 5. Choose from 2, 1" in log.read_text()
    assert rows_of((tmp_path / "each/features_2.csv").read_text()) == [rows[1]]
    before = out.read_text()
    prostrad("pyradiomics", batch, *options, status=3)
    assert out.read_text() == 2 * before
    assert "gone.nii" in prostrad("pyradiomics", batch, "--validate", status=3).stderr
    assert "this input" in prostrad("pyradiomics", batch, "-o", files[0], status=2).stderr


def test_the_three_layouts_agree(prostrad, files):
    options = [*files, "-s", "binWidth:10", "-s", "distances:1,2"]
    row = row_of(prostrad, *options)
    (case,) = json.loads(prostrad("pyradiomics", *options, "-f", "json").stdout)
    assert prostrad("pyradiomics", *options).stdout.splitlines()[2:] == [
        f"Case-1_{name}: {value}" for name, value in row.items()
    ]
    assert {name: repr(value) for name, value in features(case).items()} == features(row)
    assert case["diagnostics_Configuration_Settings"]["distances"] == [1, 2]
    assert case["diagnostics_Versions_PyRadiomics"].startswith("prostrad")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("imageType: {LBP3D: {}}", "LBP3D"),
        ("setting: {interpolator: sitkGaussian}", "sitkGaussian"),
        ("setting: {binwidth: 3}", "Did you mean 'binWidth'"),
        ("setting: {binWidth: 0}", "binWidth"),
        ("imageType: {LBP2D: {lbp2DMethod: var}}", "lbp2DMethod"),
        ("imageType: {Original: {normalize: True}}", "Original.normalize"),
        ("imageType: {Wavelet: {wavelet: morl}}", "morl"),
        ("featureClass: {glcm: [Contrats]}", "Contrats"),
        ("settings: {}", "settings"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(prostrad, files, tmp_path, text, named):
    assert named in prostrad("pyradiomics", *files, "-p", saved(tmp_path, text), status=2).stderr


def test_our_checks_of_geometry_apply(prostrad, files, tmp_path):
    mask, moved = nibabel.load(files[1]), tmp_path / "moved.nii"
    nibabel.save(nibabel.as_closest_canonical(mask), moved)
    turned = features(row_of(prostrad, files[0], moved))
    assert cases.differences(turned, features(ANSWERS["default"]), 1e-6) == []
    nibabel.save(
        nibabel.Nifti1Image(np.asanyarray(mask.dataobj), mask.affine + 5 * np.eye(4, k=3)), moved
    )
    for options in ([], ["-s", "resampledPixelSpacing:1,1,1"]):
        assert "outside" in prostrad("pyradiomics", files[0], moved, *options, status=1).stderr
    small = prostrad("pyradiomics", *files, "-l", 2, "-s", "minimumROIDimensions:3", status=1)
    assert "minimumROIDimensions" in small.stderr


def test_the_recipe_keeps_stored_adc_values_and_refuses_mixed_units(prostrad, files, tmp_path):
    image, cohort, out = nibabel.load(files[0]), tmp_path / "cohort.csv", tmp_path / "out.csv"
    for name, factor in (("a", 5), ("b", 6), ("c", 5e-6)):
        scaled = nibabel.Nifti1Image(image.get_fdata() * factor, image.affine)
        nibabel.save(scaled, tmp_path / f"{name}.nii")
    rows = "patient,adc,lesion_mask\n1,a.nii,mask.nii.gz#1\n2,{}.nii,mask.nii.gz#1\n"
    arguments = ["extract", cohort, "-r", "pyradiomics", "--images", "ADC", "-o", out]
    cohort.write_text(rows.format("b"))
    prostrad(*arguments)
    expected = features(row_of(prostrad, tmp_path / "a.nii", files[1]))
    assert cases.differences(features(rows_of(out.read_text())[0], "ADC-"), expected, 1e-12) == []
    cohort.write_text(rows.format("c"))
    assert "one unit" in prostrad(*arguments, status=1).stderr


def test_a_model_refuses_adc_maps_in_another_unit(prostrad, tmp_path):
    random, lesion = np.random.default_rng(0), box_mask()
    save_image(tmp_path / "lesion.nii", lesion)
    rows = []
    for index in range(12):
        voxels = random.normal(1300, 100, lesion.shape) - 400.0 * (index % 2) * lesion
        save_image(tmp_path / f"{index}.nii", voxels)
        row = {"patient": index, "grade": 1 + index % 2, "adc": f"{index}.nii"}
        rows.append(row | {"lesion_mask": "lesion.nii"})
    cohort, study, out = tmp_path / "cohort.csv", tmp_path / "study", tmp_path / "out.csv"
    write_rows(cohort, rows)
    prostrad("run", cohort, "-r", "pyradiomics", "--images", "ADC", "-o", study)
    write_rows(cohort, rows[-1:])
    prostrad("predict", study / "model.json", cohort, "-o", out)
    for factor in (1e-3, 1e-6):
        save_image(tmp_path / rows[-1]["adc"], voxels * factor)
        refusal = prostrad("predict", study / "model.json", cohort, "-o", out, status=1)
        assert "Rescale the map" in refusal.stderr


def test_the_norm_named_infinity_is_reported_as_a_word(prostrad, files):
    output = prostrad("pyradiomics", *files, "-s", "weightingNorm:infinity", "-f", "json").stdout
    (case,) = json.loads(output)
    assert case["diagnostics_Configuration_Settings"]["weightingNorm"] == "infinity"
