"""The grey-level matrices of real regions, against PyRadiomics and mahotas."""

import importlib
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import SimpleITK as sitk

import harness
import maps

if TYPE_CHECKING:
    import grey_matrix_oracle as oracle
else:
    # Importing maps has put the oracles on the path.
    oracle = importlib.import_module("grey_matrix_oracle")


def saved_scan(folder: Path, image: maps.Array, mask: maps.Array) -> maps.Scan:
    """The region's own box, as both sides get it."""
    box = maps.box_around(mask, 0)
    folder.mkdir()
    for stem, array in {"image": image, "gland": mask, "lesion": mask}.items():
        sitk.WriteImage(sitk.GetImageFromArray(array[box] * 1.0), folder / f"{stem}.nii")
    return maps.Scan(folder, image[box], mask[box], mask[box])


def compare(
    setup: harness.Setup,
    job: str,
    scan: maps.Scan,
    settings: dict[str, Any],
    peer_name: str,
    peer: harness.Timed[dict[str, float]],
) -> harness.Row:
    ours = maps.time_ours(setup, [scan], [{"grey_matrices": settings}], of_lesion=True)
    theirs = {name: np.array(value) for name, value in peer.result.items()}
    error = maps.largest_error(ours.values[0], theirs)
    return maps.row(f"{len(theirs)} {job}", ours, peer_name, peer.seconds, error, target=4)


def pyradiomics_row(
    setup: harness.Setup, title: str, scan: maps.Scan, parameters: dict[str, Any]
) -> harness.Row:
    classes = oracle.CLASSES
    if "binCount" in parameters:
        # Its MCC would take minutes at 1,000 levels.
        classes = [name for name in classes if name != "glcm"]
    peer = harness.time_call(
        lambda: oracle.pyradiomics(scan.image, scan.lesion, (1, 1, 1), parameters, classes), 2
    )
    bins = "{} {}".format(*next(iter(parameters.items())))
    job = f"matrix features, {title} of {scan.lesion.sum():,} voxels, {bins}"
    settings = oracle.our_settings(parameters) | {"features": classes}
    return compare(setup, job, scan, settings, "PyRadiomics, cropped", peer)


def patch_row(setup: harness.Setup, scan: maps.Scan) -> harness.Row:
    z, y, x = np.argwhere(scan.lesion).mean(0).astype(int)
    mask = np.zeros_like(scan.lesion)
    mask[z, y - 30 : y + 31, x - 30 : x + 31] = True
    patch = saved_scan(setup.scratch / "patch", scan.image, mask)
    peer = harness.time_call(lambda: oracle.patch_features(patch.image[0], 128), 5)
    settings = {"bins": 128, "dimensions": ["2D"], "features": oracle.PATCH_FEATURES}
    job = "run-length and Haralick features of 61 by 61 pixels"
    return compare(setup, job, patch, settings, "PyRadiomics, mahotas and NumPy", peer)


def measure(setup: harness.Setup) -> list[harness.Row]:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    scan = maps.load(setup, "t2")
    lesion = saved_scan(setup.scratch / "lesion", scan.image, scan.lesion)
    gland = saved_scan(setup.scratch / "gland", scan.image, scan.gland)
    stacked = (np.tile(array, (5, 2, 1)) for array in (gland.image, gland.gland))
    glands = saved_scan(setup.scratch / "glands", *stacked)
    return [
        pyradiomics_row(setup, "lesion", lesion, {"binWidth": 25}),
        pyradiomics_row(setup, "gland", gland, {"binWidth": 25}),
        pyradiomics_row(setup, "ten glands", glands, {"binWidth": 25}),
        pyradiomics_row(setup, "gland", gland, {"binCount": 1000}),
        patch_row(setup, scan),
    ]
