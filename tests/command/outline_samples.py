"""Outline files, built from the formats' specifications. Arrays are indexed [x, y, z]."""

import io
import struct
import zipfile

import nibabel
import numpy as np
from dicom_samples import decimals, item
from pydicom.dataset import FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, ImplicitVRLittleEndian

SHAPE = (32, 32, 10)
# From indices to LPS millimetres.
GRID = np.array([[0.5, 0, 0, -7], [0, 0.5, 0, 4], [0, 0, 3, -12], [0, 0, 0, 1.0]])
IDENTITY = {"PatientName": "Quillfeather^Osric", "PatientBirthDate": "19470311"}


def noise(shape=SHAPE):
    return np.random.default_rng(0).normal(900, 150, shape).astype(np.float32)


def box(x=(6, 16), y=(17, 27), z=(2, 6), shape=SHAPE):
    mask = np.zeros(shape, np.uint8)
    mask[slice(*x), slice(*y), slice(*z)] = 1
    return mask


def shifted(grid, *voxels):
    return grid @ nibabel.affines.from_matvec(np.eye(3), voxels)


def turned(grid, degrees, axis=0):
    """Turns a grid about the middle of the base case."""
    one, other = [each for each in range(3) if each != axis]
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.eye(4)
    turn[np.ix_([one, other], [one, other])] = [[cosine, -sine], [sine, cosine]]
    middle = GRID @ [16, 16, 5, 1]
    turn[:, 3] += middle - turn @ middle
    return turn @ grid


def nifti(voxels, grid=GRID):
    return nibabel.Nifti1Image(voxels, np.diag([-1, -1, 1, 1]) @ grid)


def save(path, voxels, grid=GRID):
    nifti(voxels, grid).to_filename(path)
    return path


def load(path):
    return np.asarray(nibabel.load(path).dataobj)


def slicer(layers, segments, grid=GRID):
    """`segments` has the keys of each, such as Name. Several layers lie along the first axis."""
    voxels = np.stack(layers).astype(np.uint8)
    listed = len(layers) > 1
    vectors = ["({},{},{})".format(*grid[:3, column]) for column in range(4)]
    lines = [
        "NRRD0004",
        "type: unsigned char",
        f"dimension: {3 + listed}",
        "space: left-posterior-superior",
        "sizes: " + " ".join(map(str, voxels.shape[not listed :])),
        "space directions: " + "none " * listed + " ".join(vectors[:3]),
        "kinds: " + "list " * listed + "domain domain domain",
        "encoding: raw",
        "space origin: " + vectors[3],
    ]
    for number, keys in enumerate(segments):
        lines += [f"Segment{number}_{key}:={value}" for key, value in keys.items()]
    return "\n".join([*lines, "", ""]).encode() + voxels.tobytes("F")


def dicom_bytes(dataset, sop_class, instance=1, implicit=False):
    dataset.update(item(SOPClassUID=sop_class, SOPInstanceUID=f"2.25.{instance}", **IDENTITY))
    dataset.file_meta = FileMetaDataset()
    syntax = ImplicitVRLittleEndian if implicit else ExplicitVRLittleEndian
    dataset.file_meta.TransferSyntaxUID = syntax
    file = io.BytesIO()
    if hasattr(dataset, "original_encoding"):
        dataset.save_as(file, enforce_file_format=True)
    else:
        dataset.is_little_endian, dataset.is_implicit_VR = True, implicit
        dataset.save_as(file, write_like_original=False)
    return file.getvalue()


def pixel_elements(shape, bits):
    return {
        "Columns": shape[0],
        "Rows": shape[1],
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "PixelRepresentation": 0,
        "BitsAllocated": bits,
        "BitsStored": bits,
        "HighBit": bits - 1,
    }


def seg(masks, kind="BINARY", grid=GRID, names=None, declare_spacing=True):
    """`masks` maps names to arrays. Empty frames are left out, and the rest are stored downwards.

    For LABELMAP it holds one array, and `names` maps its values to names.
    """
    spacing = np.linalg.norm(grid[:3, :3], axis=0)
    frames, groups = [], []
    for number, mask in enumerate(masks.values(), 1):
        for z in np.flatnonzero(mask.any(axis=(0, 1)))[::-1]:
            frames.append(mask[:, :, z].T)
            position = item(ImagePositionPatient=decimals((grid @ [0, 0, z, 1])[:3]))
            groups.append(item(PlanePositionSequence=[position]))
            if kind != "LABELMAP":
                groups[-1].SegmentIdentificationSequence = [item(ReferencedSegmentNumber=number)]
    measures = item(PixelSpacing=decimals(spacing[1::-1]), SliceThickness=decimals(spacing[2]))
    if declare_spacing:
        measures.SpacingBetweenSlices = decimals(spacing[2])
    orientation = item(ImageOrientationPatient=decimals((grid[:3, :2] / spacing[:2]).T))
    pixels = np.array(frames)
    bits = 1 if kind == "BINARY" else 8 * pixels.itemsize
    stored = (np.packbits(pixels, bitorder="little") if bits == 1 else pixels).tobytes()
    dataset = item(
        Modality="SEG",
        SegmentationType=kind,
        NumberOfFrames=len(frames),
        SegmentSequence=[
            item(SegmentNumber=number, SegmentLabel=name)
            for number, name in (names or dict(enumerate(masks, 1))).items()
        ],
        SharedFunctionalGroupsSequence=[
            item(PixelMeasuresSequence=[measures], PlaneOrientationSequence=[orientation])
        ],
        PerFrameFunctionalGroupsSequence=groups,
        **pixel_elements(pixels.shape[:0:-1], bits),
    )
    dataset.add_new("PixelData", "OW" if bits > 8 else "OB", stored + bytes(len(stored) % 2))
    return dicom_bytes(dataset, "1.2.840.10008.5.1.4.1.1.66." + "47"[kind == "LABELMAP"])


def square(x=(6, 16), y=(17, 27)):
    """The corners of a box's pixels, counted from the image's corner."""
    return [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]


def contour(corners, z, grid=GRID, kind="CLOSED_PLANAR"):
    points = nibabel.affines.apply_affine(grid, [(x - 0.5, y - 0.5, z) for x, y in corners])
    return item(
        ContourGeometricType=kind, NumberOfContourPoints=len(points), ContourData=decimals(points)
    )


def rtstruct(structures, implicit=True):
    """`structures` maps names to contours. The two sequences are in opposite orders."""
    numbered = list(enumerate(structures.items(), 1))
    dataset = item(
        Modality="RTSTRUCT",
        StructureSetROISequence=[item(ROINumber=n, ROIName=name) for n, (name, _) in numbered],
        ROIContourSequence=[
            item(ReferencedROINumber=n, ContourSequence=drawn) for n, (_, drawn) in numbered[::-1]
        ],
    )
    return dicom_bytes(dataset, "1.2.840.10008.5.1.4.1.1.481.3", implicit=implicit)


def roi(kind, bounds=(6, 17, 16, 27), points=(), path=(), name="", **fields):
    """`bounds` is left, top, right, bottom. Floats among them or the points make it sub-pixel."""
    left, top, right, bottom = bounds
    is_exact = any(isinstance(number, float) for number in [*bounds, *sum(points, ())])
    header = bytearray(64)
    whole = [int(number) for number in (top, left, bottom, right)]
    struct.pack_into(">4sHBx4hH", header, 0, b"Iout", 228, kind, *whole, len(points))
    body = np.array(path, ">f4").tobytes()
    if points:
        body = (np.array(points) - [int(left), int(top)]).T.astype(">i2").tobytes()
        body += np.array(points, ">f4").T.tobytes() * is_exact
    elif is_exact:
        struct.pack_into(">4f", header, 18, left, top, right - left, bottom - top)
    struct.pack_into(">I", header, 36, len(path))
    options = 128 * is_exact + fields.get("spline", 0)
    last = [fields.get(key, 0) for key in ("corner", "position")]
    struct.pack_into(
        ">HH2xHII", header, 48, fields.get("subtype", 0), options, *last, 64 + len(body)
    )
    second = bytearray(64)
    struct.pack_into(">8xI4xII", second, 0, fields.get("z", 0), 128 + len(body), len(name))
    struct.pack_into(">I", second, 12, fields.get("frame", 0))
    second[30] = fields.get("group", 0)
    return bytes(header + body + second) + name.encode("utf-16-be")


def roi_set(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name + ".roi"), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
