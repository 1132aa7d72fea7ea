"""Registration, N4 and resampling of a real exam in memory, against SimpleITK.

The peer works on the same crop, shrunk as far. Each side is judged by how well it recovers a known
misalignment or field that is laid over the exam's own.
"""

from pathlib import Path

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import harness

Array = NDArray[np.float64]
EXAMS = ("0000", "0001", "0002", "0003", "0004", "0005", "0007")


def read(path: Path) -> sitk.Image:
    return sitk.DICOMOrient(sitk.ReadImage(str(path), sitk.sitkFloat32), "LPS")


def index_to_world(image: sitk.Image) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    matrix[:3, 3] = image.GetOrigin()
    return matrix


class Exam:
    def __init__(self, setup: harness.Setup, name: str) -> None:
        self.setup = setup
        self.folder = setup.data / f"prostatex-exams/ProstateX-{name}"
        self.t2w = read(self.folder / "t2.nii.gz")
        self.adc = read(self.folder / "adc.nii.gz")
        gland = read(self.folder / "gland.nii.gz")
        placed = sitk.Resample(gland, self.t2w, interpolator=sitk.sitkNearestNeighbor)
        self.gland = sitk.GetArrayFromImage(placed) > 0
        self.voxels = np.argwhere(self.gland)[:, ::-1]
        self.points = index_to_world(self.t2w) @ np.c_[self.voxels, np.ones(len(self.voxels))].T
        self.centre = self.points[:3].mean(axis=1)

    def run(self, step: str, *paths: Path) -> tuple[float, list[str]]:
        program = self.setup.programs / "prepare"
        seconds, *lines = self.setup.time_process([program, step, *paths]).result.splitlines()
        return float(seconds), lines

    def save(self, image: sitk.Image) -> Path:
        sitk.WriteImage(image, str(self.setup.scratch / "image.nii"))
        return self.setup.scratch / "image.nii"

    def crop(self, image: sitk.Image, margin_mm: float, spacing_mm: float) -> sitk.Image:
        spacing = np.array(image.GetSpacing())
        margin = np.round(margin_mm / spacing).astype(int)
        low = np.maximum(self.voxels.min(axis=0) - margin, 0)
        high = np.minimum(self.voxels.max(axis=0) + 1 + margin, image.GetSize())
        cropped = sitk.RegionOfInterest(image, (high - low).tolist(), low.tolist())
        factors = np.maximum(np.round(spacing_mm / spacing), 1).astype(int)
        return sitk.BinShrink(cropped, factors.tolist())


def our_registration(exam: Exam, moving: sitk.Image) -> tuple[float, Array]:
    paths = (exam.folder / "t2.nii.gz", exam.folder / "gland.nii.gz", exam.save(moving))
    seconds, lines = exam.run("affine", *paths)
    return seconds, np.reshape([*map(float, lines[0].split()), 0, 0, 0, 1], (4, 4))


def peer_registration(exam: Exam, moving: sitk.Image) -> tuple[float, Array]:
    def register() -> Array:
        transform = sitk.AffineTransform(3)
        transform.SetCenter(exam.centre.tolist())
        method = sitk.ImageRegistrationMethod()
        method.SetMetricAsMattesMutualInformation(16)
        method.SetMetricSamplingStrategy(method.RANDOM)
        method.SetMetricSamplingPercentage(0.7, 1)
        method.SetInterpolator(sitk.sitkLinear)
        method.SetOptimizerAsRegularStepGradientDescent(1, 0.01, 200, 0.6, 1e-8)
        method.SetOptimizerScales([25.0**2] * 9 + [1.0] * 3)
        method.SetShrinkFactorsPerLevel([2, 1])
        method.SetSmoothingSigmasPerLevel([2, 0])
        method.SetInitialTransform(transform)
        method.Execute(exam.crop(exam.t2w, 10, 2), moving)
        matrix = np.eye(4)
        matrix[:3, :3] = np.reshape(transform.GetMatrix(), (3, 3))
        matrix[:3, 3] = transform.TransformPoint((0, 0, 0))
        return matrix

    timed = harness.time_call(register)
    return timed.seconds, timed.result


def misalignment(exam: Exam, random: np.random.Generator) -> Array:
    turn = Rotation.from_rotvec(random.uniform(-5, 5, 3), degrees=True).as_matrix()
    matrix = np.eye(4)
    matrix[:3, :3] = turn @ (np.eye(3) + random.uniform(-0.05, 0.05, (3, 3)))
    matrix[:3, 3] = exam.centre - matrix[:3, :3] @ exam.centre + random.uniform(-5, 5, 3)
    return matrix


def measure_registration(exams: list[Exam]) -> harness.Row:
    random = np.random.default_rng(0)
    seconds = np.zeros((len(exams), 2))
    errors = np.zeros((len(exams), 2))
    for index, exam in enumerate(exams):
        known = misalignment(exam, random)
        back = np.linalg.inv(known)
        moved = sitk.Resample(exam.adc, sitk.AffineTransform(back[:3, :3].ravel(), back[:3, 3]))
        to_voxels = np.linalg.inv(index_to_world(exam.adc))
        for side, register in enumerate((our_registration, peer_registration)):
            seconds[index, side], found = register(exam, moved)
            wrong = to_voxels @ (found - known @ register(exam, exam.adc)[1]) @ exam.points
            errors[index, side] = np.linalg.norm(wrong, axis=0).mean()
    ours, peer = (f"{np.median(each):.2f} (worst {each.max():.2f})" for each in errors.T)
    return harness.Row(
        job="Register a misaligned ADC map to T2w, affine, mean of 7 exams",
        seconds=seconds[:, 0].mean(),
        peer="SimpleITK",
        peer_seconds=seconds[:, 1].mean(),
        agrees=errors[:, 0].max() <= 0.5,
        agreement=f"a median of {ours} voxels from the known transform; the peer {peer}",
    )


def our_correction(exam: Exam, image: sitk.Image) -> tuple[float, Array]:
    output = exam.setup.scratch / "values.raw"
    seconds, _ = exam.run("bias", exam.save(image), exam.folder / "gland.nii.gz", output)
    return seconds, np.fromfile(output).reshape(exam.gland.shape)


def peer_correction(exam: Exam, image: sitk.Image) -> tuple[float, Array]:
    def correct() -> Array:
        shrunk = exam.crop(image, 20, 6)
        method = sitk.N4BiasFieldCorrectionImageFilter()
        method.SetMaximumNumberOfIterations([20, 20])
        method.SetBiasFieldFullWidthAtHalfMaximum(0.5)
        method.Execute(shrunk, shrunk > 0.15 * float(np.median(sitk.GetArrayViewFromImage(shrunk))))
        # The spline is stretched over whichever image it is asked for.
        cropped = exam.crop(image, 20, 0)
        field = sitk.Resample(
            method.GetLogBiasFieldAsImage(cropped), image, useNearestNeighborExtrapolator=True
        )
        return np.asarray(sitk.GetArrayFromImage(image / sitk.Exp(field)), float)

    timed = harness.time_call(correct)
    return timed.seconds, timed.result


def measure_correction(exam: Exam) -> harness.Row:
    z, y, x = np.indices(exam.gland.shape)
    coil = exam.voxels.mean(axis=0)
    coil[1] = exam.voxels[:, 1].max() + 12 / exam.t2w.GetSpacing()[1]
    across, down, along = (
        (index - at) * step
        for index, at, step in zip((x, y, z), coil, exam.t2w.GetSpacing(), strict=True)
    )
    field = 0.5 + 2.5 / (1 + (across**2 + down**2 + along**2 / 4) / 25**2)
    plain = exam.t2w + 1
    biased = sitk.GetImageFromArray((sitk.GetArrayFromImage(plain) * field).astype(np.float32))
    biased.CopyInformation(plain)
    seconds, left = [], []
    for correct in (our_correction, peer_correction):
        taken, corrected = correct(exam, biased)
        ratio = (corrected / correct(exam, plain)[1])[exam.gland]
        seconds.append(taken)
        left.append(np.log(ratio).std() / np.log(field[exam.gland]).std())
    return harness.Row(
        job="Remove an endorectal coil's field from T2w by N4",
        seconds=seconds[0],
        peer="SimpleITK, with our crop and settings",
        peer_seconds=seconds[1],
        agrees=left[0] < 0.5,
        agreement=f"{left[0]:.0%} of the known field is left in the gland; the peer {left[1]:.0%}",
    )


def measure_resampling(exam: Exam) -> harness.Row:
    output = exam.setup.scratch / "values.raw"
    paths = (exam.folder / "adc.nii.gz", exam.folder / "t2.nii.gz", output)
    seconds = min(exam.run("resample", *paths)[0] for _ in range(3))
    peer = harness.time_call(
        lambda: sitk.Resample(exam.adc, exam.t2w, outputPixelType=sitk.sitkFloat64), 3
    )
    difference = np.fromfile(output) - sitk.GetArrayFromImage(peer.result).ravel()
    largest = np.nanmax(np.abs(difference)) / sitk.GetArrayViewFromImage(exam.adc).max()
    return harness.Row(
        job="Resample an ADC map onto its T2w image, linear",
        seconds=seconds,
        peer="SimpleITK",
        peer_seconds=peer.seconds,
        agrees=largest < 1e-4,
        agreement=f"every voxel within {largest:.0e} of the largest value",
    )


def measure(setup: harness.Setup) -> list[harness.Row]:
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
    exams = [Exam(setup, name) for name in EXAMS]
    return [measure_registration(exams), measure_correction(exams[0]), measure_resampling(exams[0])]
