"""Records in nifti.json small files that nibabel wrote, and how it reads them along LPS."""

import itertools
from typing import Any

import nibabel
import numpy as np
from scipy.spatial.transform import Rotation

import recording

# Most of nibabel has no annotations.
library: Any = nibabel

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
UNITS = [("mm", 1.0), ("meter", 1e3), ("micron", 1e-3), ("unknown", 1.0), ("mm", 1.0)]


def write(number: int, axes: tuple[int, ...], signs: tuple[int, ...]) -> bytes:
    """Each number gives another mixture of version, byte order, type, unit and form."""
    generator = np.random.default_rng(number)
    image_class = library.Nifti2Image if number % 3 == 0 else library.Nifti1Image
    header = image_class.header_class(endianness="<>"[number // 10 % 2])
    dtype = np.dtype(TYPES[number % 10])
    header.set_data_dtype(dtype)
    shape = (4, 3, 2, 2) if number % 7 == 0 else (4, 3, 2)
    values = generator.integers(0 if dtype.kind == "u" else -100, 120, shape).astype(dtype)
    if dtype.kind == "f":
        values[1, 1, 1] = np.nan
    unit, millimetres = UNITS[number // 2 % 5]
    header.set_xyzt_units(unit, "sec")
    tilt = Rotation.from_rotvec(generator.uniform(-0.3, 0.3, 3)).as_matrix()
    affine = np.eye(4)
    affine[:3, :3] = tilt @ (np.eye(3)[:, axes] * signs * [0.5, 0.7, 3]) / millimetres
    affine[:3, 3] = generator.uniform(-100, 100, 3) / millimetres
    image = image_class(values, None, header)
    image.set_qform(affine, int(number % 4 != 1))
    image.set_sform(affine, int(number % 4 != 2))
    if number % 6 < 2:
        image.header.extensions.append(library.nifti1.Nifti1Extension("comment", b"a remark"))
    if number % 9 < 3:
        image.header.set_slope_inter(0.25, -3)
    return bytes(image.to_bytes())


def read(number: int, content: bytes) -> dict[str, object]:
    image = (library.Nifti2Image if number % 3 == 0 else library.Nifti1Image).from_bytes(content)
    orientations = library.orientations
    turn = orientations.ornt_transform(
        orientations.io_orientation(image.affine), orientations.axcodes2ornt("LPS")
    )
    turned = image.as_reoriented(turn)
    affine = (
        np.diag([-1, -1, 1]) @ turned.affine[:3] * dict(UNITS)[image.header.get_xyzt_units()[0]]
    )
    return {
        "file": content.hex(),
        "size": turned.shape[:3],
        "affine": affine.round(9).ravel().tolist(),
        "values": [None if np.isnan(v) else v for v in turned.get_fdata().ravel("F").tolist()],
    }


def main() -> None:
    orders = itertools.product(
        itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)
    )
    cases = [read(number, write(number, *order)) for number, order in enumerate(orders)]
    record = {"versions": {"nibabel": nibabel.__version__}, "cases": cases}
    recording.save("nifti", record)


if __name__ == "__main__":
    main()
