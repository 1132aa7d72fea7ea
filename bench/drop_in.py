"""`prostrad pyradiomics` beside PyRadiomics' own command: whole processes, from files to files."""

import csv
import json
import math
import sys
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from radiomics.glcm import RadiomicsGLCM

import harness

PEER = [sys.executable, "-c", "from radiomics.scripts import parse_args; parse_args()"]
SETTING = {"geometryTolerance": 1e-3}
LESIONS = {"0000": 3, "0002": 2, "0005": 3}


def values_agree(ours: str, theirs: str) -> bool:
    def agrees(name: str, one: str, other: str) -> bool:
        if name.endswith("_Hash") or not name.startswith("original_"):
            return not name.endswith("_Hash") or one == other
        if other.endswith(".nrrd"):
            first, second = (sitk.GetArrayFromImage(sitk.ReadImage(path)) for path in (one, other))
            # PyRadiomics leaves JointAverage undefined in some windows.
            return bool((np.isclose(first, second, 1e-6, 1e-7) | np.isnan(second)).all())
        return math.isclose(float(one), float(other), rel_tol=1e-6)

    rows = zip(csv.DictReader(ours.splitlines()), csv.DictReader(theirs.splitlines()), strict=True)
    return all(agrees(name, one[name], other[name]) for one, other in rows for name in other)


def compare(
    setup: harness.Setup, job: str, inputs: list[object], parameters: object, target: float
) -> harness.Row:
    file = setup.scratch / "parameters.json"
    file.write_text(json.dumps(parameters))
    arguments = [*inputs, "-p", file, "-f", "csv", "-v", 2]
    ours = [setup.command, "pyradiomics", *arguments]
    theirs = [*PEER, *arguments]
    if "voxel" in inputs:
        ours += ["-od", setup.scratch / "ours"]
        theirs += ["-od", setup.scratch / "theirs"]
    timed, peer = setup.time_process(ours, repeats=7), setup.time_process(theirs)
    return harness.Row(
        job,
        timed.seconds,
        "PyRadiomics' command",
        peer.seconds,
        values_agree(timed.result, peer.result),
        "every value within 1e-6, and the hashes",
        target,
        setup.time_process([*ours, "--isa", "baseline"], repeats=3).seconds,
        setup.time_process([*ours, "-j", 2], cores=2, repeats=5).seconds,
        timed.peak_bytes,
    )


def file_of(setup: harness.Setup, exam: str, name: str) -> Path:
    return setup.data / f"prostatex-exams/ProstateX-{exam}/{name}.nii.gz"


def batch_of(setup: harness.Setup, name: str, copies: int, exams: dict[str, int]) -> Path:
    path = setup.scratch / name
    lines = [
        f"{file_of(setup, exam, 't2')},{file_of(setup, exam, 'lesion')},{label}\n"
        for exam, label in exams.items()
    ]
    path.write_text("Image,Mask,Label\n" + "".join(lines * copies))
    return path


def measure(setup: harness.Setup) -> list[harness.Row]:
    plain = {"setting": SETTING}
    one, many = batch_of(setup, "one.csv", 1, {"0002": 2}), batch_of(setup, "many.csv", 8, LESIONS)
    rows = [
        compare(setup, "One lesion from .nii.gz, 107 features", [one], plain, 15),
        compare(setup, "A batch of 24 lesions", [many], plain, 2),
    ]
    gland: list[object] = [file_of(setup, "0002", name) for name in ("t2", "gland")]
    pairs = [name for name, is_old in RadiomicsGLCM.getFeatureNames().items() if not is_old]
    pairs.remove("MCC")
    for kind, features, radius in (
        ("firstorder", [], 1),
        ("firstorder", [], 4),
        ("glcm", pairs, 1),
    ):
        parameters = {
            "setting": SETTING | {"force2D": True},
            "featureClass": {kind: features},
            "voxelSetting": {"kernelRadius": radius, "voxelBatch": 2000},
        }
        job = f"{len(features) or 18} {kind} maps of a gland as NRRD, window {2 * radius + 1}"
        rows.append(compare(setup, job, [*gland, "--mode", "voxel"], parameters, 500))
    return rows
