"""What the Python package adds to the C call and to NumPy's import, and a lesion beside peers."""

import functools
import sys
from typing import Any

import numpy as np
import prostrad
import SimpleITK as sitk
from radiomics.glcm import RadiomicsGLCM

import harness
import maps
import standard
import standard_peers

REPEATS = 1000


def import_row(setup: harness.Setup) -> harness.Row:
    ours, numpy = (
        setup.time_process([sys.executable, "-c", f"import {name}"], repeats=20).cpu_seconds
        for name in ("prostrad", "numpy")
    )
    added = f"{(ours - numpy) * 1e3:.0f} ms of processor time added"
    return harness.Row(
        "import prostrad", ours, "import numpy, and 50 ms", numpy + 0.05, True, added, 1
    )


def overhead_row(setup: harness.Setup, scan: maps.Scan, recipe: str) -> harness.Row:
    files = [scan.folder / f"{name}.nii" for name in ("image", "lesion")]
    printed = setup.time_process([setup.programs / "in_memory", *files, recipe, REPEATS]).result
    seconds, first = map(float, printed.split())
    image, mask = (sitk.GetArrayFromImage(sitk.ReadImage(file)) for file in files)
    options: Any = {"spacing": standard.SPACING_MM[::-1], "threads": 1, "quiet": True}
    ours = harness.time_call(lambda: prostrad.extract(image, mask, recipe, **options), REPEATS)
    return harness.Row(
        f"extract with {recipe}, {len(ours.result):,} features of {mask.sum():,} voxels",
        ours.seconds,
        "The C call, and 0.2 ms",
        seconds + 2e-4,
        next(iter(ours.result.values())) == first,
        f"the first feature exactly; {(ours.seconds - seconds) * 1e3:.3f} ms added",
        target=1,
    )


def peer_row(scan: maps.Scan, peer: str, job: str) -> list[harness.Row]:
    extractor = standard_peers.extractor_of("prostrad.pyradiomics")
    if job == "shapeless":
        # As near as can be to pictologics' set, which has no maximal correlation coefficient.
        pairs = [name for name, is_old in RadiomicsGLCM.getFeatureNames().items() if not is_old]
        extractor.enableFeaturesByName(glcm=[name for name in pairs if name != "MCC"])
        extractor.enableFeatureClassByName("shape", False)
    images = (sitk.ReadImage(scan.folder / f"{name}.nii") for name in ("image", "lesion"))
    ours = harness.time_call(functools.partial(extractor.execute, *images, threads=1), REPEATS)
    values = standard_peers.unprefixed(ours.result)
    return [
        harness.Row(
            f"execute, {len(values)} features of {scan.lesion.sum():,} voxels",
            ours.seconds,
            f"{peer} {theirs['version']}",
            theirs["seconds"],
            all(np.isclose(values[name], own, 1e-6) for name, own in theirs["values"].items()),
            f"{len(theirs['values'])} values within 1e-6",
            target=4,
        )
        for theirs in standard.run_peer(peer, job, [scan])
    ]


def measure(setup: harness.Setup) -> list[harness.Row]:
    whole = maps.load(setup, "t2")
    scan = standard.saved_scan(setup.scratch / "lesion", whole.image, whole.lesion, 1)
    recipes = ("default", "pyradiomics", "ibsi", "toivonen2019")
    return [
        import_row(setup),
        *(overhead_row(setup, scan, recipe) for recipe in recipes),
        *peer_row(scan, "PyRadiomics", "usual"),
        *peer_row(scan, "pictologics", "usual"),
        *peer_row(scan, "pictologics", "shapeless"),
    ]
