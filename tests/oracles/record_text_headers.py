"""Records text_headers.json: small NRRD and MetaImage files, and what SimpleITK reads in them.

SimpleITK and pynrrd write some. The rest are typed, as other programs and people write them.
"""

import gzip
import importlib.metadata
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nrrd
import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import recording

Array = NDArray[Any]
TYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
LAYOUTS = ("volume", "vector", "series", "slice")
random = np.random.default_rng(0)


def voxels(shape: tuple[int, ...], kind: str) -> Array:
    low = 0 if "u" in kind else -100
    return (random.integers(low, 120, shape) / (4 if "f" in kind else 1)).astype(kind)


def by_simpleitk(folder: Path, number: int) -> Path:
    ending = ("nrrd", "nhdr", "mha", "mhd")[number % 4]
    layout = LAYOUTS[number // 8]
    shape = {"volume": (2, 3, 4), "vector": (2, 3, 4, 2), "series": (2, 2, 3, 4), "slice": (3, 4)}
    values = voxels(shape[layout], TYPES[number % 10])
    image = sitk.GetImageFromArray(values, isVector=layout == "vector")
    axes = image.GetDimension()
    direction = np.eye(4)
    direction[:3, :3] = Rotation.random(random_state=number).as_matrix() * (-1) ** number
    if layout == "slice":
        direction[:2, :2] = [[0.28, -0.96], [0.96, 0.28]]
    image.SetDirection(direction[:axes, :axes].ravel().tolist())
    image.SetSpacing((0.5, 0.7, 3, 1)[:axes])
    image.SetOrigin((-31.5, 12.25, 80, 0)[:axes])
    path = folder / f"image.{ending}"
    sitk.WriteImage(image, str(path), useCompression=number // 4 % 2 == 1)
    return path


def by_pynrrd(folder: Path, number: int) -> Path:
    list_axis = number % 4
    shape, kinds = [4, 3, 2], ["domain"] * 3
    directions = Rotation.random(random_state=number).as_matrix() * [[0.5], [0.7], [3]]
    if number >= 4:
        shape.insert(list_axis, 3)
        kinds.insert(list_axis, "list")
        directions = np.insert(directions, list_axis, np.nan, axis=0)
    header = {
        "space": ("RAS", "left-anterior-superior", "LPS", "right-anterior-superior")[number % 4],
        "space directions": directions,
        "space origin": [10, -20, 30.5],
        "kinds": kinds,
        "encoding": ("raw", "gzip", "ascii")[number % 3],
        "remark": "a: b := c",
    }
    path = folder / ("image.nhdr" if number % 5 == 1 else "image.nrrd")
    nrrd.write(str(path), voxels(tuple(shape), "<>"[number % 2] + TYPES[9 - number]), header)
    return path


def typed() -> Iterator[tuple[str, str, bytes, bytes | None]]:
    """The file's ending, its header, the data after it, and the data in image.raw."""
    values = voxels((24,), "<i2")
    little, big = values.tobytes(), values.astype(">i2").tobytes()
    words = " ".join(map(str, values)).encode() + b"\n"
    start = "NRRD0005\n# A comment: with a colon\ndimension: 3\nsizes: 4 3 2\n"
    plain = start + "type: signed short int\nendian: little\n"
    placed = plain + "space: LAS\nspace origin: (1,2,3)\n"
    placed += "space directions: (0,0.5,0) ( -0.7, 0, 0 ) (0,0,3)\n"
    detached = placed + "datafile: ./image.raw\n"
    yield "nrrd", (placed + "encoding: raw\n\n").replace("\n", "\r\n"), little, None
    yield "nrrd", placed + "Encoding: RAW\nbyte skip: 3\n\n", b"abc" + little, None
    yield "nrrd", placed + "encoding: txt\n\n", words.replace(b" ", b", "), None
    yield "nhdr", detached + "encoding: raw\nbyteskip: -1\n", b"", b"front" + little
    yield "nhdr", detached + "encoding: raw\nline skip: 2\nbyte skip: 1\n", b"", b"a\nb\nc" + little
    skipped = b"a line\n" + gzip.compress(b"five!" + little, mtime=0)
    yield "nhdr", detached + "encoding: gz\nlineskip: 1\nbyte skip: 5\n", b"", skipped
    yield "nrrd", plain + "encoding: raw\n\n", little, None
    sized = plain + "encoding: raw\nspacings: 0.5 0.7 3\n"
    yield "nrrd", sized + "\n", little, None
    yield "nrrd", sized + "axis mins: 1 2 3\n\n", little, None
    yield "nrrd", sized + "axis mins: 1 2 3\ncenterings: node cell node\n\n", little, None

    least = "NDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\n"
    local, beside = "ElementDataFile = LOCAL\n", "ElementDataFile = image.raw\n"
    turn = "0 1 0 0 0 1 1 0 0\n"
    spaced = least + "ElementSpacing = 0.5 0.7 3\n"
    yield "mha", least + local, little, None
    yield "mha", (spaced + "Rotation = " + turn + local).replace("\n", "\r\n"), little, None
    yield "mha", spaced + "Position = 1 2 3\nOrientation = " + turn + local, little, None
    yield "mha", spaced + "Origin = 4 5 6\nOffset = 1 2 3\n" + local, little, None
    yield "mha", least + "ElementSize = 2 3 4\nElementByteOrderMSB = True\n" + local, big, None
    yield "mha", spaced + "ElementSize = 2 3 4\nBinaryDataByteOrderMSB = True\n" + local, big, None
    yield "mha", spaced + "BinaryData = False\nAnatomicalOrientation = LPS\n" + local, words, None
    yield "mha", spaced.replace("SHORT", "LONG") + local, values.astype("<i4").tobytes(), None
    yield "mha", spaced + "HeaderSize = 201\n" + local, bytes(83) + little, None
    yield "mhd", spaced + "HeaderSize = 5\n" + beside, b"", b"front" + little
    yield "mhd", spaced + "HeaderSize = -1\n" + beside.strip(), b"", b"front" + little
    yield "mhd", spaced + "CompressedData = True\n" + beside, b"", zlib.compress(little)
    yield "mhd", spaced + "CompressedData = True\n" + beside, b"", gzip.compress(little, mtime=0)


def frames_of(image: sitk.Image) -> list[sitk.Image]:
    if image.GetDimension() == 2:
        return [sitk.JoinSeries([image])]
    if image.GetDimension() == 4:
        return [image[:, :, :, frame] for frame in range(image.GetSize()[3])]
    count = image.GetNumberOfComponentsPerPixel()
    if count > 1:
        return [sitk.VectorIndexSelectionCast(image, frame) for frame in range(count)]
    return [image]


def record(path: Path) -> dict[str, Any]:
    """The voxels as stored, and the matrix that places them."""
    frames = frames_of(sitk.ReadImage(str(path)))
    first = frames[0]
    matrix = np.reshape(first.GetDirection(), (3, 3)) * first.GetSpacing()
    case = {
        "name": path.name,
        "files": {each.name: each.read_bytes().hex() for each in sorted(path.parent.iterdir())},
        "size": first.GetSize(),
        "affine": np.column_stack([matrix, first.GetOrigin()]).round(9).ravel().tolist(),
        "values": np.ravel([sitk.GetArrayFromImage(frame) for frame in frames]).tolist(),
    }
    for each in path.parent.iterdir():
        each.unlink()
    return case


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [record(by_simpleitk(folder, number)) for number in range(32)]
        cases += [record(by_pynrrd(folder, number)) for number in range(10)]
        for ending, header, attached, detached in typed():
            path = folder / f"image.{ending}"
            path.write_bytes(header.encode() + attached)
            if detached is not None:
                (folder / "image.raw").write_bytes(detached)
            cases.append(record(path))
    versions = {name: importlib.metadata.version(name) for name in ("SimpleITK", "pynrrd")}
    recording.save("text_headers", {"versions": versions, "cases": cases}, first_key="name")


if __name__ == "__main__":
    main()
