"""`run` on 2,000 small exams, beside ten times its cost on 200, and again from its cache."""

import csv
import shutil
from pathlib import Path

import numpy as np
import SimpleITK as sitk

import harness

FEW, MANY = 200, 2000
SHAPE = (8, 48, 48)
# Time counts as in proportion up to a quarter more.
TARGET = 0.8


def save(path: Path, voxels: np.ndarray) -> str:
    image = sitk.GetImageFromArray(voxels)
    image.SetSpacing((0.8, 0.8, 3))
    sitk.WriteImage(image, path)
    return path.name


def write_exams(folder: Path) -> list[dict[str, object]]:
    """Every file is different. Lesions of a high grade are darker, but the classes overlap."""
    random = np.random.default_rng(0)
    z, y, x = np.indices(SHAPE)
    rows = []
    for index in range(MANY):
        centre, radius = random.uniform(18, 30, 2), random.uniform(4, 7)
        lesion = np.hypot(np.hypot(x - centre[0], y - centre[1]), 3.75 * (z - 4)) < radius
        gland = np.hypot(x - 24, y - 24) < random.uniform(17, 22)
        is_high = index % 3 == 0
        row: dict[str, object] = {"patient": index, "grade": 3 if is_high else 1}
        for name, level in {"t2w": 500, "adc": 1300}.items():
            darkening = random.normal(0.3 + 0.08 * is_high, 0.08)
            voxels = level * random.normal(1 - darkening * lesion, 0.12)
            row[name] = save(folder / f"{index}_{name}.nii.gz", voxels.astype(np.int16))
        for name, mask in {"lesion_mask": lesion, "gland_mask": gland}.items():
            row[name] = save(folder / f"{index}_{name}.nii.gz", mask.astype(np.uint8))
        rows.append(row)
    return rows


def write_table(path: Path, rows: list[dict[str, object]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def measure(setup: harness.Setup) -> list[harness.Row]:
    rows = write_exams(setup.scratch)
    output = setup.scratch / "out"

    def run(count: int) -> harness.Timed[str]:
        table = write_table(setup.scratch / "cohort.csv", rows[:count])
        return setup.time_process([setup.command, "run", table, "-j", 1, "-o", output])

    few = run(FEW)
    shutil.rmtree(output)
    many = run(MANY)
    features = (output / "features.csv").read_bytes()
    again = run(MANY)
    is_same = features == (output / "features.csv").read_bytes()

    columns = features.partition(b"\n")[0].partition(b",status,")[2].count(b",") + 1
    growth = ((many.peak_bytes or 0) - (few.peak_bytes or 0)) / 2**20
    table_growth = 8 * columns * (MANY - FEW) / 2**20
    return [
        harness.Row(
            job=f"Run {MANY:,} exams with {columns:,} features, in processor time",
            seconds=many.cpu_seconds,
            peer="prostrad itself",
            peer_seconds=few.cpu_seconds * MANY / FEW,
            agrees=features.count(b",ok,") == MANY,
            agreement=f"Peak memory grows by {growth:.0f} MiB, the table by {table_growth:.0f}",
            target=TARGET,
            peak_bytes=many.peak_bytes,
            peer_sample=f"{FEW} of {MANY:,} exams",
        ),
        harness.Row(
            job="The same run again, from its cache",
            seconds=again.cpu_seconds,
            peer="The first run",
            peer_seconds=many.cpu_seconds,
            agrees=is_same,
            agreement="The same features, byte for byte",
            target=1,
            peak_bytes=again.peak_bytes,
        ),
    ]
