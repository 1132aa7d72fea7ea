"""DICOM files in their encodings and folders, whole and damaged."""

import copy
import shutil
import struct
import subprocess

import numpy as np
import pydicom
import pytest
from dicom_samples import (
    ALONG_ROW,
    BIG,
    DOWN_COLUMN,
    EXPLICIT,
    IMPLICIT,
    NORMAL,
    ORIGIN,
    affine,
    classic,
    convert,
    decimals,
    each,
    enhanced,
    flat,
    item,
    save,
    voxels,
    write,
)
from pydicom.encaps import encapsulate


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "scan"


@pytest.fixture
def refusal(prostrad, tmp_path):
    def run(source):
        message = prostrad("convert", source, "-o", tmp_path / "no.nii", status=1).stderr
        assert not (tmp_path / "no.nii").exists()
        assert len(message.splitlines()) == 1, message
        return message

    return run


@pytest.fixture
def reads(prostrad, tmp_path):
    def run(source, values, step=3 * NORMAL):
        result = convert(prostrad, source, tmp_path)
        np.testing.assert_array_equal(result.values, values)
        np.testing.assert_allclose(result.affine, affine(step), atol=1e-5)
        return result.messages

    return run


@pytest.mark.parametrize("preamble", [True, False])
@pytest.mark.parametrize("syntax", [EXPLICIT, IMPLICIT, BIG])
def test_slices_are_sorted_by_position(reads, folder, syntax, preamble):
    write(folder, flat(classic(voxels())), syntax=syntax, preamble=preamble)
    assert len(reads(folder, voxels()).splitlines()) == 1


def test_nested_folders_and_stray_files(reads, folder):
    slices = flat(classic(voxels()))
    write(folder / "a", slices[:2])
    write(folder / "b/c", slices[2:])
    (folder / "notes.txt").write_text("no image")
    (folder / "a/._IM000").write_bytes(bytes(128) + b"DICM")
    (folder / "b/loop").symlink_to(folder)
    index = item(SOPClassUID="1.2.840.10008.1.3.10", SOPInstanceUID="2.25.9")
    index.DirectoryRecordSequence = []
    save(index, folder / "DICOMDIR")
    reads(folder, voxels())


@pytest.mark.parametrize("multi_frame", [False, True])
@pytest.mark.parametrize("dtype", [np.uint16, np.int16])
@pytest.mark.parametrize("tool", ["dcmcjpeg", "dcmcjpeg +el", "dcmcjpls", "dcmcrle", "dcmconv +td"])
def test_lossless_compression(reads, folder, tool, dtype, multi_frame):
    values = voxels(dtype=dtype) - dtype(2000 if dtype is np.int16 else 0)
    files = [enhanced(values, lambda *_: item())] if multi_frame else flat(classic(values))
    for path in write(folder, files):
        subprocess.run([*tool.split(), path, path.with_suffix(".dcm")], check=True)
        path.unlink()
    reads(folder, values)


# RLE states no size of its own, so only a lack of pixels shows.
@pytest.mark.parametrize(
    ("tool", "rows"),
    [("dcmcjpeg", 4), ("dcmcjpeg", 12), ("dcmcjpls", 4), ("dcmcjpls", 12), ("dcmcrle", 12)],
)
def test_compressed_pixels_of_another_size_than_the_header(refusal, folder, tool, rows):
    (path,) = write(folder, flat(classic(voxels()))[:1])
    subprocess.run([tool, path, path], check=True)
    dataset = pydicom.dcmread(path)
    dataset.Rows = rows
    dataset.save_as(path)
    assert f"{path}: its compressed pixels" in refusal(folder)


def test_lossy_jpeg_is_noted_even_without_its_flag(prostrad, folder, tmp_path):
    (path,) = write(folder, flat(classic(voxels(), BitsStored=12, HighBit=11))[:1])
    subprocess.run(["dcmcjpeg", "+ee", path, path], check=True)
    dataset = pydicom.dcmread(path)
    del dataset.LossyImageCompression
    dataset.save_as(path)
    assert "compressed with loss" in convert(prostrad, folder, tmp_path).messages


def test_a_united_imaging_grid_is_not_taken_for_a_slice(refusal, folder):
    write(folder, flat(classic(voxels(), ImageType=["ORIGINAL", "PRIMARY", "M", "VFRAME"]))[:1])
    assert "is a mosaic" in refusal(folder)


def test_jpeg_2000_is_refused_with_the_remedy(refusal, folder):
    (path,) = write(folder, flat(classic(voxels()))[:1])
    dataset = pydicom.dcmread(path)
    dataset.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    dataset.PixelData = encapsulate([b"\xff\x4f\xff\x51"])
    dataset["PixelData"].VR, dataset["PixelData"].is_undefined_length = "OB", True
    dataset.save_as(path)
    message = refusal(folder)
    assert "JPEG 2000" in message and "gdcmconv --raw" in message and str(path) in message


@pytest.mark.parametrize("high_bit", [11, 13])
@pytest.mark.parametrize("dtype", [np.uint16, np.int16])
def test_bits_outside_those_stored_are_ignored(reads, folder, dtype, high_bit):
    values = voxels(dtype=int) - (2000 if dtype is np.int16 else 0)
    stored = ((values & 0xFFF) << high_bit - 11 | 0x4000).astype(dtype)
    write(folder, flat(classic(stored, BitsStored=12, HighBit=high_bit)))
    reads(folder, values)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint32, np.int32])
def test_other_widths(reads, folder, dtype):
    values = (voxels(dtype=int) * 1001 - 2000000).astype(dtype)
    write(folder, flat(classic(values)))
    reads(folder, values)


def test_a_sagittal_series_keeps_its_storage_order(prostrad, folder, tmp_path):
    slices = flat(classic(voxels(), step=np.array([-3.0, 0, 0])))
    for dataset in slices:
        dataset.ImageOrientationPatient = [0, 1, 0, 0, 0, -1]
    write(folder, slices)
    result = convert(prostrad, folder, tmp_path)
    np.testing.assert_array_equal(result.values, voxels())
    np.testing.assert_allclose(
        result.affine[:3], [[0, 0, 3, 20], [-0.5, 0, 0, -11], [0, -0.75, 0, 7]]
    )


def test_a_tilted_gantry_shears_the_grid(reads, folder):
    step = 3 * NORMAL + DOWN_COLUMN
    write(folder, flat(classic(voxels(), step=step)))
    assert "sheared by 18 degrees" in reads(folder, voxels(), step)


@pytest.mark.parametrize(
    ("elements", "spacing"),
    [({"SpacingBetweenSlices": 4, "SliceThickness": 3}, 4), ({"SliceThickness": 3}, 3), ({}, 1)],
)
def test_one_slice(reads, folder, elements, spacing):
    write(folder, flat(classic(voxels()[:, :1], **elements)))
    assert ("1 mm is assumed" in reads(folder, voxels()[:, :1], spacing * NORMAL)) == (spacing == 1)


def test_several_series_are_listed_and_one_can_be_chosen(reads, refusal, folder):
    write(folder, flat(classic(voxels(), 4, SeriesDescription="t2_tse")))
    paths = write(folder, flat(classic(voxels() + 1, 7, SeriesDescription="map")), "OTHER")
    message = refusal(folder)
    assert f"{folder}#NUMBER" in message
    assert "#4 't2_tse' (MR, 5 files), #7 'map' (MR, 5 files)" in message
    assert "#4 't2_tse'" in refusal(f"{folder}#5")
    reads(f"{folder}#4", voxels())
    reads(f"{folder}#7", voxels() + 1)
    reads(paths[2], voxels() + 1)
    paths[0].write_bytes(paths[0].read_bytes()[:-10])
    reads(f"{folder}#4", voxels())
    assert str(paths[0]) in refusal(f"{folder}#7")
    assert str(paths[0]) in refusal(paths[2])


def test_outlines_reports_and_captures_are_no_rivals(reads, folder):
    write(folder, flat(classic(voxels())))
    others = [flat(classic(voxels(), number))[0] for number in (5, 6, 7, 8, 4)]
    kinds = [("SEG", "66.4"), ("RTSTRUCT", "481.3"), ("SR", "88.11"), ("MR", "7"), ("MR", "66")]
    for dataset, (modality, ending) in zip(others, kinds, strict=True):
        dataset.Modality, dataset.SOPClassUID = modality, f"1.2.840.10008.5.1.4.1.1.{ending}"
    del (
        others[1].PixelData,
        others[2].PixelData,
        others[3].ImagePositionPatient,
        others[4].PixelData,
    )
    write(folder, others, "OTHER")
    reads(folder, voxels())


def test_a_missing_slice(refusal, folder):
    paths = write(folder, flat(classic(voxels())))
    paths[2].unlink()
    expected = f"a slice is missing: {paths[1].name} and {paths[3].name} are neighbours 6 mm apart"
    assert expected in refusal(folder)


def test_every_other_slice_missing(reads, folder):
    write(folder, flat(classic(voxels(), SpacingBetweenSlices=3))[::2])
    assert "some may be missing" in reads(folder, voxels()[:, ::2], 6 * NORMAL)


@pytest.mark.parametrize("lost", [[0], [7], [14], [0, 6, 7, 8, 9]])
def test_a_slice_missing_from_one_volume(refusal, folder, lost):
    volumes = classic(voxels(3))
    for dataset, b in each(volumes, [0, 400, 800]):
        dataset.DiffusionBValue = b
    write(folder, [dataset for index, dataset in enumerate(flat(volumes)) if index not in lost])
    assert "a slice is missing or duplicated" in refusal(folder)


@pytest.mark.parametrize(
    ("shift", "expected"),
    [(0.5 * NORMAL, "unevenly spaced"), (ALONG_ROW, "lies 1 mm from its place")],
)
def test_a_slice_out_of_place(refusal, folder, shift, expected):
    slices = flat(classic(voxels()))
    slices[2].ImagePositionPatient = decimals(ORIGIN + 6 * NORMAL + shift)
    write(folder, slices)
    assert expected in refusal(folder)


def test_a_file_that_was_copied_twice_counts_once(reads, folder):
    paths = write(folder, flat(classic(voxels())))
    shutil.copy(paths[1], folder / "again")
    assert "left out 1 duplicated picture" in reads(folder, voxels())


@pytest.mark.parametrize("change", ["SOPInstanceUID", "PixelData"])
@pytest.mark.parametrize("count", [1, 5])
def test_a_duplicated_slice(refusal, folder, change, count):
    slices = flat(classic(voxels()))
    again = copy.deepcopy(slices[:count])
    for dataset in again:
        setattr(
            dataset, change, "2.25.99" if change == "SOPInstanceUID" else dataset.PixelData[::-1]
        )
    write(folder, slices + again)
    assert "a slice is duplicated" in refusal(folder)


@pytest.mark.parametrize("marked", [True, False])
def test_a_localiser_inside_the_series(reads, folder, marked):
    scout = flat(classic(voxels()[:, :1, :4]))[0]
    scout.SOPInstanceUID = "2.25.99"
    if marked:
        scout.ImageType = ["ORIGINAL", "PRIMARY", "LOCALIZER"]
    else:
        scout.ImageOrientationPatient = [0, 1, 0, 0, 0, -1]
    write(folder, flat(classic(voxels())))
    write(folder, [scout], "A")
    assert "left out 1 localiser picture" in reads(folder, voxels())


def test_a_localiser_of_three_planes(refusal, folder):
    slices = flat(classic(voxels()))[:3]
    slices[1].ImageOrientationPatient = [0, 1, 0, 0, 0, -1]
    slices[2].ImageOrientationPatient = [1, 0, 0, 0, 0, -1]
    write(folder, slices)
    assert "differ in orientation" in refusal(folder)


def test_a_mosaic_is_refused(refusal, folder):
    write(folder, flat(classic(voxels()[:, :1], ImageType=["ORIGINAL", "PRIMARY", "M", "MOSAIC"])))
    assert "is a mosaic" in refusal(folder)


@pytest.mark.parametrize("syntax", [EXPLICIT, IMPLICIT])
def test_an_end_slice_cut_anywhere_is_an_error_that_names_it(refusal, folder, syntax):
    path = write(folder, flat(classic(voxels())), syntax=syntax)[-1]
    whole = path.read_bytes()
    pixel_element = whole.index(b"\xe0\x7f\x10\x00")
    for length in [*range(132, len(whole), 41), pixel_element, len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert f"{path}: " in refusal(folder), length
    path.write_bytes(b"")
    assert path.name in refusal(path.rename(path.with_suffix(".dcm")).parent)


def test_a_long_file_cut_in_its_pixels(refusal, folder):
    path = write(folder, flat(classic(np.tile(voxels(), (1, 1, 10, 10)))))[0]
    path.write_bytes(path.read_bytes()[:-100])
    assert f"{path}: the DICOM file is cut short" in refusal(folder)


def test_an_enormous_claim(refusal, folder):
    write(folder, flat(classic(voxels(), Rows=65535, Columns=65535)))
    assert "past the limit" in refusal(folder)


@pytest.mark.parametrize("depth", [33, 100000])
def test_deep_nesting(refusal, folder, depth):
    (path,) = write(folder, flat(classic(voxels()))[:1], syntax=IMPLICIT)
    opening = struct.pack("<HHIHHI", 0x0040, 0xA730, 0xFFFFFFFF, 0xFFFE, 0xE000, 0xFFFFFFFF)
    closing = struct.pack("<HHIHHI", 0xFFFE, 0xE00D, 0, 0xFFFE, 0xE0DD, 0)
    start, mark, end = path.read_bytes().partition(b"\xe0\x7f\x10\x00")
    path.write_bytes(start + opening * depth + closing * depth + mark + end)
    assert "deeper than the limit of 32" in refusal(folder)


@pytest.mark.parametrize(
    "description",
    [
        "t2 Zyxwell Quörina 19470321 ACC7750319",
        "t2_ZYXWELL_QUÖRINA_21.03.1947_acc-7750319",
        "t2 3/21/47 zyxwellQuörina",
    ],
)
def test_nothing_shows_who_the_patient_is(prostrad, tmp_path, description):
    person = {
        "SpecificCharacterSet": "ISO_IR 100",
        "PatientName": "Zyxwell^Quörina",
        "PatientBirthDate": "19470321",
        "AccessionNumber": "ACC7750319",
        "SeriesDescription": description,
    }
    exam, out = tmp_path / "exams/p1", tmp_path / "out"
    out.mkdir()
    write(exam, flat(classic(voxels(), 4, **person)))
    write(
        exam,
        flat(classic(voxels(), 5, **person))[:2] + flat(classic(voxels(), 5, **person))[3:],
        "GAP",
    )
    point = ",".join(decimals(ORIGIN + 2 * ALONG_ROW + 2 * DOWN_COLUMN + 6 * NORMAL))
    cohort = tmp_path / "cohort.csv"
    cohort.write_text(
        f"patient,t2w,x,y,z\na,{exam}#4,{point}\nb,{exam}#5,{point}\nc,{exam},{point}\n"
    )
    runs = [
        prostrad("convert", exam, "-o", out / "no.nii", status=1),
        prostrad("convert", f"{exam}#5", "-o", out / "no.nii", status=1),
        prostrad("convert", f"{exam}#4", "-o", out / "t2.nii"),
        prostrad(
            "extract",
            cohort,
            "-r",
            "toivonen2019",
            "--images",
            "t2w",
            "-o",
            out / "features.csv",
            status=3,
        ),
        prostrad("check", cohort, "-o", out / "check", status=3),
        prostrad("index", exam.parent, "-o", out / "index.csv"),
    ]
    assert "#4 't2" in runs[0].stderr
    shown = [run.stdout + run.stderr for run in runs]
    shown += [path.read_text(errors="ignore") for path in out.rglob("*") if path.is_file()]
    for secret in ["zyxwell", "rina", "19470321", "03.1947", "21/47", "acc7750319", "-7750319"]:
        assert not any(secret in text.lower() for text in shown), secret


@pytest.mark.threads
def test_exams_are_read_side_by_side(prostrad, tmp_path):
    point = ",".join(decimals(ORIGIN + 2 * ALONG_ROW + 2 * DOWN_COLUMN + 6 * NORMAL))
    for exam in range(6):
        for path in write(tmp_path / f"e{exam}", flat(classic(voxels() + exam)), syntax=IMPLICIT):
            subprocess.run([("dcmcjpeg", "dcmcjpls", "dcmcrle")[exam % 3], path, path], check=True)
    cohort = tmp_path / "cohort.csv"
    cohort.write_text("patient,t2w,x,y,z\n" + "".join(f"{i},e{i},{point}\n" for i in range(6)))
    tables = [tmp_path / f"out{threads}/features.csv" for threads in (1, 4)]
    for threads, table in zip((1, 4), tables, strict=True):
        table.parent.mkdir()
        prostrad(
            "extract", cohort, "-r", "toivonen2019", "--images", "t2w", "-j", threads, "-o", table
        )
    assert tables[0].read_bytes() == tables[1].read_bytes()


def test_respelled_identifiers_stay_out_of_the_list_of_series(refusal, folder):
    person = {
        "SpecificCharacterSet": "ISO_IR 192",
        "PatientName": "Müllerschön^Hans",
        "AccessionNumber": "ACC998877",
    }
    for number, text in ((4, "t2 MUELLERSCHOEN"), (5, "adc 998877")):
        write(
            folder, flat(classic(voxels(), number, SeriesDescription=text, **person)), f"S{number}"
        )
    message = refusal(folder)
    assert "'adc *'" in message
    assert "LLERSCH" not in message
