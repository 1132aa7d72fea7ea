"""Features of filtered images against PyRadiomics, and IBSI's filters against their peers."""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from radiomics.featureextractor import RadiomicsFeatureExtractor

import filter_peers as peers
import harness
import maps

SIGMAS_MM = [1.0, 3.0, 5.0]
CONVENTION = {"convention": "pyradiomics"}
BINNED = CONVENTION | {"bin_width": 25}
FILTERS = [
    "original",
    "pyradiomics_wavelet",
    *({"pyradiomics_log": {"sigma_mm": sigma}} for sigma in SIGMAS_MM),
]
FAMILIES = [
    {"filtered": {"filters": ["original"], "of": [{"morphology": CONVENTION}]}},
    {"filtered": {"filters": FILTERS, "of": [{"statistics": BINNED}, {"grey_matrices": BINNED}]}},
]


def save(path: Path, voxels: maps.Array, spacing: tuple[float, ...]) -> sitk.Image:
    image = sitk.GetImageFromArray(voxels)
    image.SetSpacing(spacing)
    sitk.WriteImage(image, path)
    return image


def feature_row(
    setup: harness.Setup, title: str, image: maps.Array, mask: maps.Array
) -> harness.Row:
    """Both sides get the crop that PyRadiomics would make, in memory."""
    places = np.argwhere(mask)
    box = tuple(map(slice, np.maximum(places.min(0) - 5, 0), places.max(0) + 6))
    scan = maps.Scan(setup.scratch / title, image[box], mask[box], mask[box])
    scan.folder.mkdir()
    arrays = {"image": scan.image, "gland": scan.gland, "lesion": scan.lesion}
    given, _, drawn = (
        save(scan.folder / f"{stem}.nii", array.astype(np.int16), (0.5, 0.5, 3))
        for stem, array in arrays.items()
    )
    extractor = RadiomicsFeatureExtractor(preCrop=True, additionalInfo=False)
    extractor.enableImageTypes(Wavelet={}, LoG={"sigma": SIGMAS_MM})
    peer = harness.time_call(lambda: extractor.execute(given, drawn), 3)
    ours = maps.time_ours(setup, [scan], FAMILIES, of_lesion=True)
    error = maps.largest_error(ours.values[0], peer.result)
    job = f"{len(peer.result):,} features with wavelets and LoG, {title} of {mask.sum():,} voxels"
    return maps.row(job, ours, "PyRadiomics with preCrop", peer.seconds, error, target=15)


def time_peers(folder: Path) -> dict[str, dict[str, float]]:
    """By filter, each peer's seconds. Their responses are left in the folder."""
    seconds: dict[str, dict[str, float]] = {title: {} for title in peers.FILTERS}
    newer = os.environ.get("PROSTRAD_NEWER_PYTHON", sys.executable)
    for peer, python in {"SciPy": sys.executable, "pictologics": newer}.items():
        with harness.pinned(1):
            process = subprocess.run(
                [python, peers.__file__, peer, folder], stdout=subprocess.PIPE, check=False
            )
        for title, taken in json.loads(process.stdout or "{}").items():
            seconds[title][peer] = taken
    return seconds


def filter_rows(setup: harness.Setup, image: maps.Array) -> list[harness.Row]:
    """IBSI's settings are for cubes of 1 mm, which the voxels are taken to be."""
    folder, rows = setup.scratch, []
    save(folder / "image.nii", image, (1, 1, 1))
    np.save(folder / "image.npy", image.T)
    for title, timings in time_peers(folder).items():
        start = [
            setup.programs / "filters",
            folder / "image.nii",
            json.dumps({"filters": [peers.FILTERS[title]]}),
        ]
        baseline, best = (
            setup.time_process([*start, isa, repeats, folder / "response.bin"])
            for isa, repeats in (("baseline", 2), ("best", 7))
        )
        ours = np.fromfile(folder / "response.bin").reshape(image.shape).T[peers.SAMPLE]
        for peer, seconds in timings.items():
            error = np.abs(np.load(folder / f"{peer} {title}.npy") - ours).max() / np.ptp(ours)
            rows.append(
                harness.Row(
                    job=f"{title}, {image.size:,} voxels",
                    seconds=float(best.result),
                    peer=f"{peer}, in floats",
                    peer_seconds=seconds,
                    agrees=error <= 1e-3,
                    agreement=f"within {error:.0e} of the response's range",
                    baseline_seconds=float(baseline.result),
                    peak_bytes=best.peak_bytes,
                )
            )
    return rows


def measure(setup: harness.Setup) -> list[harness.Row]:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    scan = maps.load(setup, "t2")
    return [
        feature_row(setup, "lesion", scan.image, scan.lesion),
        feature_row(setup, "gland", scan.image, scan.gland),
        *filter_rows(setup, scan.image),
    ]
