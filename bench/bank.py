"""The bank of 1784 features on real lesions, against its Python oracle."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import harness

if TYPE_CHECKING:
    import bank_exam
    import bank_oracle
else:
    sys.path.append(str(Path(__file__).parents[1] / "tests/oracles"))
    bank_exam = importlib.import_module("bank_exam")
    bank_oracle = importlib.import_module("bank_oracle")

COPIES = 10


def measure_exam(setup: harness.Setup, number: str) -> harness.Row:
    """Our time is the command's for each lesion of a cohort, with reading and writing. The oracle
    starts from arrays in memory."""
    folder = setup.data / f"prostatex-exams/ProstateX-{number}"
    scene, arguments = bank_exam.write_exam(folder, "adc", setup.scratch, COPIES)

    def time_ours(threads: int, *options: str) -> tuple[harness.Timed[str], dict[str, float]]:
        command = [setup.command, *arguments, "-j", threads, *options]
        return setup.time_process(command, threads, 3), bank_exam.read_features(setup.scratch)

    ours, features = time_ours(1)
    baseline, baseline_features = time_ours(1, "--isa", "baseline")
    threaded, threaded_features = time_ours(2)
    peer = harness.time_call(lambda: bank_oracle.extract(scene, exact_corners=False))
    expected = peer.result | bank_oracle.GROUPS["Corners"](scene)
    return harness.Row(
        job=f"{len(features):,} features of an ADC lesion of {scene.lesion.sum():,} voxels in a "
        f"gland of {scene.gland.sum():,}",
        seconds=ours.seconds / COPIES,
        peer="scikit-image, OpenCV, SciPy, mahotas and PyWavelets, cropped",
        peer_seconds=peer.seconds,
        agrees=features.keys() == expected.keys()
        and not bank_exam.disagreements(features, expected)
        and features == baseline_features == threaded_features,
        agreement=f"every feature within {bank_exam.RELATIVE:.0e}, relative",
        target=50,
        baseline_seconds=baseline.seconds / COPIES,
        two_thread_seconds=threaded.seconds / COPIES,
        peak_bytes=ours.peak_bytes,
    )


def measure(setup: harness.Setup) -> list[harness.Row]:
    return [measure_exam(setup, number) for number in ("0002", "0000")]
