"""Masks that would be placed on the wrong tissue if their headers were taken at their word."""

import io

import nibabel
import numpy as np
import outline_samples as make
import pydicom
import pytest
from dicom_samples import affine as scan_affine
from dicom_samples import classic, flat, item, write
from outline_samples import GRID, box, load, noise, save
from samples import RECIPE, read_rows, write_rows

TO_LPS = np.diag([-1, -1, 1, 1])
SCAN = TO_LPS @ scan_affine()


def with_two_forms(path, voxels):
    """As after SPM's coregistration. ITK reads the qform of such a file, and nibabel the sform."""
    image = make.nifti(voxels)
    image.set_qform(TO_LPS @ make.shifted(GRID, 4, 0, 0), "scanner")
    image.set_sform(TO_LPS @ GRID, "aligned")
    image.to_filename(path)
    return path


@pytest.fixture
def place(prostrad, tmp_path):
    """The mask on the image's grid, or the message."""

    def run(mask, image, status=0):
        output = tmp_path / "placed.nii"
        process = prostrad("convert", mask, "--reference", image, "-o", output, status=status)
        return process.stderr if status else load(output)

    return run


@pytest.mark.parametrize("verb", ["extract", "pyradiomics"])
@pytest.mark.parametrize("doubled", ["image", "mask"])
def test_a_file_that_lies_at_the_qform_of_the_other(prostrad, tmp_path, doubled, verb):
    paths = [
        with_two_forms(tmp_path / f"{name}.nii", voxels)
        if name == doubled
        else save(tmp_path / f"{name}.nii", voxels, make.shifted(GRID, 4, 0, 0))
        for name, voxels in [("image", noise()), ("mask", box())]
    ]
    message = prostrad(verb, *paths, "-o", tmp_path / "out.csv", status=1).stderr
    assert f"the {doubled}'s qform and sform disagree" in message
    assert "2.00 mm" in message


def test_a_mask_that_lies_at_the_sform(place, tmp_path):
    image = with_two_forms(tmp_path / "image.nii", noise())
    np.testing.assert_array_equal(place(save(tmp_path / "mask.nii", box()), image), box())
    np.testing.assert_array_equal(place(with_two_forms(tmp_path / "both.nii", box()), image), box())


@pytest.mark.parametrize("affine", [np.eye(4), TO_LPS, np.diag([-2, -2, 3, 1])])
def test_a_mask_that_lost_its_geometry(place, tmp_path, affine):
    image = save(tmp_path / "image.nii", noise(), make.shifted(np.diag([2, 2, 3, 1]), -16, -16, -1))
    nibabel.Nifti1Image(box(), affine).to_filename(tmp_path / "mask.nii")
    assert "lost its geometry" in place(tmp_path / "mask.nii", image, status=1)


def outline(path, kind, frame, grid):
    if kind == "SEG":
        dataset = pydicom.dcmread(io.BytesIO(make.seg({"Lesion": box()}, grid=grid)))
        dataset.FrameOfReferenceUID = frame
    else:
        contours = [make.contour(make.square(), z, grid) for z in range(2, 6)]
        dataset = pydicom.dcmread(io.BytesIO(make.rtstruct({"Lesion": contours})))
        dataset.ReferencedFrameOfReferenceSequence = [item(FrameOfReferenceUID=frame)]
    dataset.save_as(path)
    return path


@pytest.mark.parametrize("kind", ["SEG", "RTSTRUCT"])
def test_an_outline_from_another_frame_of_reference(place, tmp_path, kind):
    scan, path = tmp_path / "scan", tmp_path / "outline.dcm"
    write(scan, flat(classic(noise().T[None].astype("u2"), FrameOfReferenceUID="2.25.7")))
    between_slices = make.shifted(SCAN, 0, 0, 0.3)
    for frame, grid in [("2.25.7", between_slices), ("2.25.8", SCAN)]:
        np.testing.assert_array_equal(place(outline(path, kind, frame, grid), scan), box())
    message = place(outline(path, kind, "2.25.8", between_slices), scan, status=1)
    assert "drawn on another scan" in message


def test_single_bits_that_are_padded_frame_by_frame(place, tmp_path):
    shape = (33, 29, 10)
    mask, path = box(z=(0, 10), shape=shape), tmp_path / "seg.dcm"
    image = save(tmp_path / "image.nii", noise(shape))
    path.write_bytes(make.seg({"Lesion": mask}))
    np.testing.assert_array_equal(place(path, image), mask)
    dataset = pydicom.dcmread(path)
    frames = mask.T.reshape(10, -1)
    dataset.PixelData = np.packbits(frames, axis=1, bitorder="little").tobytes()
    dataset.save_as(path)
    assert "would be read shifted" in place(path, image, status=1)


def test_a_contour_that_was_cut_short(place, tmp_path):
    contour = make.contour(make.square(), 3)
    contour.NumberOfContourPoints = 9
    (tmp_path / "rs.dcm").write_bytes(make.rtstruct({"Lesion": [contour]}))
    image = save(tmp_path / "image.nii", noise())
    assert "points are missing" in place(tmp_path / "rs.dcm", image, status=1)


def test_zones_whose_labels_are_swapped(prostrad, tmp_path):
    behind, in_front = box((2, 30), (16, 30), (1, 8)), box((8, 24), (4, 16), (1, 8))
    row = {
        "t2w": save(tmp_path / "image.nii", noise()),
        "lesion_mask": save(tmp_path / "lesion.nii", box()),
    }
    right = behind + 2 * in_front
    rows = [
        {"patient": index, "zones_mask": save(tmp_path / f"zones{index}.nii", zones)} | row
        for index, zones in enumerate([right, 2 * behind + in_front, right[:, ::-1]])
    ]
    cohort, output = write_rows(tmp_path / "cohort.csv", rows), tmp_path / "features.csv"
    prostrad("extract", cohort, *RECIPE, "--images", "T2W", "-o", output, status=3)
    usual, swapped, mirrored = read_rows(output)
    assert mirrored["status"] == "ok"
    assert (usual["status"], usual["zone"]) == ("ok", "PZ")
    assert "6.5 mm in front of label 2's" in swapped["status"]


@pytest.mark.parametrize(("registration", "status"), [("rigid", 0), ("none", 1)])
def test_a_registered_image_may_have_its_own_frame(prostrad, tmp_path, registration, status):
    values = noise().T[None].astype("u2")
    write(tmp_path / "t2w", flat(classic(values, FrameOfReferenceUID="2.25.7")))
    write(tmp_path / "adc", flat(classic(values, FrameOfReferenceUID="2.25.8")))
    mask = outline(tmp_path / "seg.dcm", "SEG", "2.25.7", make.shifted(SCAN, 0, 0, 0.3))
    row = {"patient": 1, "t2w": "t2w", "adc": "adc", "lesion_mask": mask}
    options = ("--images", "ADCm", "--set", f"extraction.images.ADCm.registration={registration}")
    cohort, output = write_rows(tmp_path / "cohort.csv", [row]), tmp_path / "features.csv"
    message = prostrad("extract", cohort, *RECIPE, *options, "-o", output, status=status).stderr
    assert ("drawn on another scan" in message) == status
