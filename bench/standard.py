"""The standard features of a real lesion and gland in memory, beside each package that runs."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk

import harness
import maps
import standard_peers as peers

PYRADIOMICS = {"convention": "pyradiomics"}
SPACING_MM = (0.5, 0.5, 3.0)


def usual(**bins: float) -> list[Any]:
    """PyRadiomics' 107 features."""
    return [
        {"morphology": PYRADIOMICS},
        {"statistics": PYRADIOMICS | bins},
        {"grey_matrices": PYRADIOMICS | bins},
    ]


def full(bins: int) -> list[Any]:
    """IBSI's features, with the matrices in 3D and their directions averaged."""
    binned = [{family: {"bins": bins}} for family in ("histogram", "grey_matrices")]
    return ["morphology", "local_intensity", "statistics", "volume_histogram", *binned]


def saved_scan(folder: Path, image: maps.Array, mask: maps.Array, margin: int) -> maps.Scan:
    """The region's box, with `margin` pixels around it and the slices that reach as far."""
    box = maps.box_around(mask, margin)
    slices = round(margin * SPACING_MM[0] / SPACING_MM[2] + 0.4)
    box = (slice(max(box[0].start - slices, 0), box[0].stop + slices), *box[1:])
    folder.mkdir()
    for stem, array in {"image": image.astype(np.int16), "gland": mask, "lesion": mask}.items():
        volume = sitk.GetImageFromArray(
            array[box].astype(np.int16 if stem == "image" else np.uint8)
        )
        volume.SetSpacing(SPACING_MM)
        sitk.WriteImage(volume, folder / f"{stem}.nii")
    return maps.Scan(folder, image[box], mask[box], mask[box])


def run_peer(peer: str, job: str, scans: Sequence[maps.Scan]) -> list[dict[str, Any]]:
    """Empty, with a word on why, for a package that is missing or fails."""
    newer = os.environ.get("PROSTRAD_NEWER_PYTHON", sys.executable)
    python = sys.executable if peer == "PyRadiomics" else newer
    arguments = [python, peers.__file__, peer, job, *(str(scan.folder) for scan in scans)]
    with harness.pinned(1):
        process = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        cause = process.stderr.strip().rpartition("\n")[2]
        print(f"{peer} did not run: {cause}", file=sys.stderr)
        return []
    return [json.loads(line) for line in process.stdout.splitlines() if line.startswith("{")]


def peer_rows(
    setup: harness.Setup, job: str, scans: dict[str, maps.Scan], remarks: dict[str, str]
) -> list[harness.Row]:
    width = usual(bin_width=peers.BIN_WIDTH)
    families = {"usual": width, "shapeless": width[1:], "full": full(peers.BINS)}[job]
    ours = [maps.time_ours(setup, [scan], families, of_lesion=True) for scan in scans.values()]
    rows = []
    for peer, remark in remarks.items():
        results = run_peer(peer, job, list(scans.values()))
        for (title, scan), own, result in zip(scans.items(), ours, results, strict=False):
            values = own.values[0]
            theirs = {
                name: np.array(result["values"][name])
                for name in values
                if name in result["values"]
            }
            error = maps.largest_error({name: values[name] for name in theirs}, theirs)
            kind = "IBSI features" if job == "full" else "features"
            rows.append(
                maps.row(
                    f"{len(values)} {kind}, {title} of {scan.lesion.sum():,} voxels",
                    own,
                    f"{peer} {result['version']}, cropped{remark}; {len(theirs)} values compared",
                    result["seconds"],
                    error,
                    target=2 if job == "full" else 4,
                )
            )
    return rows


def proportion_rows(setup: harness.Setup, gland: maps.Scan, large: maps.Scan) -> list[harness.Row]:
    """Against the gland's time, scaled by voxels and levels. A job may take twice that."""
    rows = []
    for title, make in {"107 features": lambda bins: usual(bins=bins), "IBSI's set": full}.items():
        base = maps.time_ours(setup, [gland], make(32), of_lesion=True)
        for scan, bins in ((gland, 32), (large, 32), (gland, 1000), (large, 1000)):
            ours = maps.time_ours(setup, [scan], make(bins), of_lesion=True)
            scaled = base.seconds[0] * scan.lesion.sum() / gland.lesion.sum() * bins / 32
            job = f"{title}, {scan.lesion.sum():,} voxels, {bins:,} levels"
            reference = "Our own time for the gland at 32 levels, scaled by voxels and levels"
            mean = next(value for name, value in ours.values[0].items() if name.endswith("ean"))
            error = abs(mean[0] / scan.image[scan.lesion].mean() - 1)
            rows.append(maps.row(job, ours, reference, scaled, error, target=0.5))
    return rows


def measure(setup: harness.Setup) -> list[harness.Row]:
    scan = maps.load(setup, "t2")

    def regions(margin: int) -> dict[str, maps.Scan]:
        return {
            title: saved_scan(setup.scratch / f"{title}{margin}", scan.image, mask, margin)
            for title, mask in {"lesion": scan.lesion, "gland": scan.gland}.items()
        }

    # The intensity peaks read 6.2 mm beyond a region.
    tight, wide = regions(1), regions(13)
    box = maps.box_around(scan.gland, 0)
    image, mask = (np.tile(array[box], (2, 1, 5)) for array in (scan.image, scan.gland))
    large = saved_scan(setup.scratch / "large", image, mask, 0)
    # These cannot leave out the costly shape features that only IBSI has.
    shapeless = {"pictologics": "", "Nyxus": ", from files", "MIRP": ", from files"}
    usual_peers = dict.fromkeys(["PyRadiomics", "flash-radiomics", "fastrad"], "")
    return [
        *peer_rows(setup, "usual", tight, usual_peers | {"pictologics": ", with IBSI's shapes"}),
        *peer_rows(setup, "shapeless", tight, shapeless),
        *peer_rows(setup, "full", wide, {"pictologics": "", "MIRP": ", from files"}),
        *proportion_rows(setup, wide["gland"], large),
    ]
