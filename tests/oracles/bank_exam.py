"""Gives the command and the bank's oracle the same real lesion, and compares their features."""

import csv
import importlib
from pathlib import Path
from typing import Any

import numpy as np

from bank_shapes import Features, Scene

# Most of these functions have no types.
nibabel: Any = importlib.import_module("nibabel")
processing: Any = importlib.import_module("nibabel.processing")
orientations = nibabel.orientations

RELATIVE = 1e-6
ABSOLUTE = 1e-7


def write_exam(
    folder: Path, sequence: str, scratch: Path, copies: int = 1
) -> tuple[Scene, list[object]]:
    """Writes a cohort with the masks on the image's grid, and a patient for each copy. Returns the
    scene, and the command's arguments."""
    stored = nibabel.load(folder / f"{sequence}.nii.gz")
    turn = orientations.ornt_transform(
        orientations.io_orientation(stored.affine), orientations.axcodes2ornt("LPS")
    )
    image = stored.as_reoriented(turn)
    masks = []
    for name in ("lesion", "gland"):
        drawn = nibabel.load(folder / f"{name}.nii.gz")
        masks.append(processing.resample_from_to(drawn, image, order=0).get_fdata() > 0)
    for name, values in zip(("image", "lesion", "gland"), (image.dataobj, *masks), strict=True):
        written = nibabel.Nifti1Image(np.asarray(values, np.float32), image.affine)
        nibabel.save(written, scratch / f"{name}.nii")
    image = nibabel.load(scratch / "image.nii")
    spacing = tuple(np.linalg.norm(image.affine[:3, 2::-1], axis=0))
    rows = [f"{patient},image.nii,lesion.nii,gland.nii\n" for patient in range(copies)]
    (scratch / "cohort.csv").write_text(
        "patient,image:map,lesion_mask,gland_mask\n" + "".join(rows)
    )
    options = ("-r", "merisaari2020", "--images", "map", "-q", "-o", scratch / "features.csv")
    scene = Scene(image.get_fdata().T.copy(), masks[0].T, masks[1].T, spacing)
    return scene, ["extract", scratch / "cohort.csv", *options]


def read_features(scratch: Path) -> Features:
    with (scratch / "features.csv").open() as table:
        row = next(csv.DictReader(table))
    return {
        name.removeprefix("map-"): float(value or "nan")
        for name, value in row.items()
        if name.startswith("map-")
    }


def disagreements(ours: Features, theirs: Features) -> dict[str, tuple[float, float]]:
    """The absolute part allows for what rounding leaves of a 0, even under a square root."""
    return {
        name: (ours[name], value)
        for name, value in theirs.items()
        if not abs(ours[name] - value) <= RELATIVE * abs(value) + ABSOLUTE
    }
