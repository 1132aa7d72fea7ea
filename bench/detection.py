"""Leave-one-patient-out of the detection pipeline, against NumPy and scikit-learn.

Both learn from one weighted sample of the real Ktrans glands, with SciPy's Gaussian derivatives as
features. The peer takes each patient's percentiles once for all folds, and that is not timed.
"""

import importlib
import itertools
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import nibabel
import numpy as np
import pandas as pd
from scipy import ndimage

import harness

if TYPE_CHECKING:
    import detection_oracle as oracle
else:
    sys.path.append(str(Path(__file__).parents[1] / "tests/oracles"))
    oracle = importlib.import_module("detection_oracle")

SCALES = (0.5, 0.7, 1, 1.4, 2, 3)
ORDERS = ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2))
PER_CLASS = 1000
TOP = 10
SAMPLED_FOLDS = 2
TOLERANCE = 1e-6


def read(path: Path) -> oracle.Floats:
    return np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj, dtype=float)


def sample_exam(paths: list[Path], patient: int) -> oracle.Floats:
    """Rows of features, then the class, the patient and the weight."""
    image, zones, cancer = map(read, paths)
    box = ndimage.find_objects((zones > 0).astype(int))[0]
    image, zones, cancer = image[box], zones[box], cancer[box]
    maps = [
        ndimage.gaussian_filter(form, scale, order, axes=(0, 1))
        for form in (image, np.log(np.abs(image) + 0.01))
        for scale, order in itertools.product(SCALES, ORDERS)
    ]
    parts = []
    for positive in (False, True):
        voxels = np.flatnonzero((zones > 0) & ((cancer > 0) == positive))
        weight = len(voxels) // PER_CLASS + 1
        facts = [np.full(image.shape, fact) for fact in (positive, patient, weight)]
        parts.append(np.column_stack([each.flat[voxels[::weight]] for each in maps + facts]))
    return np.vstack(parts)


def measure(setup: harness.Setup) -> list[harness.Row]:
    folder = setup.data / "prostatex"
    exams = pd.read_csv(folder / "glands.csv")[["ktrans", "zones_mask", "lesion_mask"]].to_numpy()
    table = np.vstack(
        [sample_exam([folder / name for name in names], row) for row, names in enumerate(exams)]
    )
    table.T.tofile(setup.scratch / "sample")
    patients, weights = table[:, -2:].T.astype(np.int64)
    sample = oracle.Sample(table[:, :-3], table[:, -3] > 0, patients, weights)
    command = [setup.programs / "detection", setup.scratch / "sample", sample.values.shape[1]]
    ours = setup.time_process([*command, 1])
    seconds, *scores = map(float, ours.result.split())
    baseline = setup.time_process([*command, 1, "baseline"]).result.split()[0]
    threaded = setup.time_process([*command, 2], cores=2).result.split()[0]
    held = np.unique(patients[sample.positive])
    owners = patients[np.isin(patients, held)]
    percentiles = oracle.percentiles(sample)

    def check_fold(patient: int) -> harness.Timed[float]:
        def fit() -> float:
            training = sample.without(patient)
            chosen = oracle.choose(training, np.delete(percentiles, patient, axis=0), TOP)
            expected = oracle.log_odds(training, chosen, sample.values[patients == patient])
            return float(np.abs(expected - np.array(scores)[owners == patient]).max())

        return harness.time_call(fit)

    folds = [*map(check_fold, np.random.default_rng(0).choice(held, SAMPLED_FOLDS, replace=False))]
    gap = max(fold.result for fold in folds)
    return [
        harness.Row(
            job=f"Leave-one-patient-out, {len(table):,} voxels x {sample.values.shape[1]}",
            seconds=seconds,
            peer="NumPy and scikit-learn",
            peer_seconds=float(np.mean([fold.seconds for fold in folds])) * (len(held) + 1),
            agrees=gap <= TOLERANCE,
            agreement=f"held-out log odds within {gap:.0e}",
            baseline_seconds=float(baseline),
            two_thread_seconds=float(threaded),
            peak_bytes=ours.peak_bytes,
            peer_sample=f"{SAMPLED_FOLDS} of {len(held) + 1} fits",
        )
    ]
