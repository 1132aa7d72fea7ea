"""DICOM series built from the standard and from the vendors' documented private elements."""

import copy
import json
from dataclasses import dataclass

import nibabel
import numpy as np
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRBigEndian, ExplicitVRLittleEndian, ImplicitVRLittleEndian

MR, ENHANCED_MR = "1.2.840.10008.5.1.4.1.1.4", "1.2.840.10008.5.1.4.1.1.4.1"
EXPLICIT, IMPLICIT, BIG = ExplicitVRLittleEndian, ImplicitVRLittleEndian, ExplicitVRBigEndian
SLICES, ROWS, COLUMNS = 5, 6, 8
# An oblique stack of pixels that are not square, so that no two axes can be confused.
ALONG_ROW, DOWN_COLUMN = np.array([0.96, 0.28, 0]), np.array([-0.224, 0.768, 0.6])
NORMAL = np.cross(ALONG_ROW, DOWN_COLUMN)
ORIGIN = np.array([-20.0, 11.0, 7.0])


def voxels(volumes=1, dtype=np.uint16):
    """By volume, slice, row and column."""
    return (
        np.random.default_rng(3).integers(1, 4000, (volumes, SLICES, ROWS, COLUMNS)).astype(dtype)
    )


def affine(step=3 * NORMAL):
    """In NIfTI's RAS."""
    lps = np.column_stack([0.5 * ALONG_ROW, 0.75 * DOWN_COLUMN, step, ORIGIN])
    return np.vstack([np.diag([-1, -1, 1]) @ lps, [0, 0, 0, 1]])


def decimals(values):
    return [f"{value:.6f}" for value in np.ravel(values)]


def item(**elements):
    dataset = Dataset()
    for keyword, value in elements.items():
        setattr(dataset, keyword, value)
    return dataset


def private(dataset, creator, tag, vr, value, block=None):
    """Adds the element that a vendor documents as `tag`, perhaps in another block."""
    group, block = tag >> 16, block or tag >> 8 & 0xFF
    dataset.add_new((group, block), "LO", creator)
    dataset.add_new((group, block << 8 | tag & 0xFF), vr, value)


def header(pixels, number, **elements):
    return item(
        **{
            "SOPClassUID": MR,
            "Modality": "MR",
            "ImageType": ["ORIGINAL", "PRIMARY", "M"],
            "StudyInstanceUID": "2.25.1",
            "SeriesInstanceUID": f"2.25.2{number}",
            "SeriesNumber": number,
            "SamplesPerPixel": 1,
            "PhotometricInterpretation": "MONOCHROME2",
            "Rows": pixels.shape[-2],
            "Columns": pixels.shape[-1],
            "BitsAllocated": 8 * pixels.itemsize,
            "BitsStored": 8 * pixels.itemsize,
            "HighBit": 8 * pixels.itemsize - 1,
            "PixelRepresentation": int(pixels.dtype.kind == "i"),
            "PixelData": pixels.tobytes(),
            **elements,
        }
    )


def classic(values, number=4, step=3 * NORMAL, **elements):
    """A list of slices for each volume. Instance numbers follow neither position nor volume."""
    numbers = np.random.default_rng(5).permutation(values.shape[0] * values.shape[1])
    volumes = [[header(pixels, number, **elements) for pixels in volume] for volume in values]
    for index, dataset in enumerate(flat(volumes)):
        dataset.InstanceNumber = int(numbers[index]) + 1
        dataset.SOPInstanceUID = f"2.25.3{number}0{index}"
        dataset.ImagePositionPatient = decimals(ORIGIN + index % values.shape[1] * step)
        dataset.ImageOrientationPatient = decimals([*ALONG_ROW, *DOWN_COLUMN])
        dataset.PixelSpacing = [0.75, 0.5]
    return volumes


def flat(volumes):
    return [dataset for volume in volumes for dataset in volume]


def each(volumes, values):
    """Every slice, with the value of its volume."""
    pairs = zip(volumes, values, strict=True)
    return [(dataset, value) for volume, value in pairs for dataset in volume]


def enhanced(values, groups_of, **elements):
    """One file with its frames shuffled. `groups_of(volume, slice)` adds functional groups."""
    places = list(np.ndindex(values.shape[:2]))
    places = [places[index] for index in np.random.default_rng(7).permutation(len(places))]
    pixels = np.stack([values[place] for place in places])
    dataset = header(pixels, 4, SOPClassUID=ENHANCED_MR, SOPInstanceUID="2.25.4", **elements)
    dataset.NumberOfFrames = len(places)
    orientation = item(ImageOrientationPatient=decimals([*ALONG_ROW, *DOWN_COLUMN]))
    dataset.SharedFunctionalGroupsSequence = [
        item(
            PlaneOrientationSequence=[orientation],
            PixelMeasuresSequence=[item(PixelSpacing=[0.75, 0.5], SliceThickness=3)],
        )
    ]
    dataset.PerFrameFunctionalGroupsSequence = []
    for volume, index in places:
        groups = groups_of(volume, index)
        position = decimals(ORIGIN + 3 * index * NORMAL)
        groups.PlanePositionSequence = [item(ImagePositionPatient=position)]
        dataset.PerFrameFunctionalGroupsSequence.append(groups)
    return dataset


def save(dataset, path, syntax=EXPLICIT, preamble=True):
    """`path` may be a binary stream."""
    dataset = copy.deepcopy(dataset)
    dataset.is_little_endian, dataset.is_implicit_VR = syntax != BIG, syntax == IMPLICIT
    if "PixelData" in dataset:
        dataset["PixelData"].VR = "OW"
        if syntax == BIG:
            dataset.PixelData = np.frombuffer(dataset.PixelData, "<u2").byteswap().tobytes()
    if preamble:
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = syntax
        dataset.file_meta.MediaStorageSOPClassUID = dataset.SOPClassUID
        dataset.file_meta.MediaStorageSOPInstanceUID = dataset.SOPInstanceUID
    dataset.save_as(path, write_like_original=not preamble)


def write(folder, datasets, prefix="IM", **options):
    """The names have no extension and follow no order. Returns each data set's path."""
    folder.mkdir(parents=True, exist_ok=True)
    names = np.random.default_rng(9).permutation(len(datasets))
    paths = [folder / f"{prefix}{name:03}" for name in names]
    for dataset, path in zip(datasets, paths, strict=True):
        save(dataset, path, **options)
    return paths


@dataclass
class Converted:
    values: np.ndarray  # As voxels() gives them.
    affine: np.ndarray
    b_values: list
    facts: dict
    messages: str


def convert(prostrad, source, folder):
    output = folder / "converted.nii"
    process = prostrad("convert", source, "-o", output)
    image = nibabel.load(output, mmap=False)
    bval, facts = output.with_suffix(".bval"), output.with_suffix(".json")
    return Converted(
        image.get_fdata().reshape(*image.shape[:3], -1).T,
        image.affine,
        [float(word) for word in bval.read_text().split()] if bval.exists() else [],
        json.loads(facts.read_text()) if facts.exists() else {},
        process.stdout + process.stderr,
    )
