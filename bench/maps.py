"""Feature maps of a real gland, against PyRadiomics and against SciPy, mahotas and PyWavelets."""

import importlib
import json
import logging
import sys
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray
from radiomics.firstorder import RadiomicsFirstOrder
from scipy import ndimage, signal, stats

import harness

if TYPE_CHECKING:
    import maps_oracle as oracle
    import pair_map_oracle as pairs
else:
    sys.path.append(str(Path(__file__).parents[1] / "tests/oracles"))
    oracle = importlib.import_module("maps_oracle")
    pairs = importlib.import_module("pair_map_oracle")

Array = NDArray[Any]
Values = dict[str, Array]

WINDOWS = (3, 5, 7)
PAIR_SAMPLE = 300
FILTERS = [
    "intensity",
    {"window_statistics": {"conventions": {"divisor": "sample"}}},
    "gabor_modulus",
    "edges",
    "haar_detail",
]
PLAIN = {"Mean": "mean", "StandardDeviation": "sd", "Range": "range"}
# All of PyRadiomics' but total energy, which is the energy times a constant.
FIRST_ORDER = {
    "Energy": "energy",
    "Entropy": "entropy",
    "Minimum": "minimum",
    "10Percentile": "p10",
    "90Percentile": "p90",
    "Maximum": "maximum",
    "Mean": "mean",
    "Median": "median",
    "InterquartileRange": "iqr",
    "Range": "range",
    "MeanAbsoluteDeviation": "mean_deviation",
    "RobustMeanAbsoluteDeviation": "robust_deviation",
    "RootMeanSquared": "rms",
    "Skewness": "skewness",
    "Kurtosis": "kurtosis",
    "Variance": "variance",
    "Uniformity": "uniformity",
}
LOCAL = ["mean", "m", "k", "s", "e", "u", "iqr", "cv", "sd", "mad"]


@dataclass(frozen=True)
class Scan:
    """One image with its masks, as arrays and as the files that are named so in `folder`."""

    folder: Path
    image: Array
    gland: Array
    lesion: Array


@dataclass(frozen=True)
class Ours:
    seconds: Array  # On one core, at the baseline instruction set, and on two cores.
    values: list[Values]  # For each scan.
    is_stable: bool  # All three ways give the same bits.
    peak_bytes: int | None


def load(setup: harness.Setup, name: str) -> Scan:
    exam = setup.data / "prostatex-exams/ProstateX-0002"
    image = sitk.ReadImage(exam / f"{name}.nii.gz", sitk.sitkFloat64)
    arrays = {"image": sitk.GetArrayFromImage(image)}
    for mask in ("gland", "lesion"):
        drawn = sitk.ReadImage(exam / f"{mask}.nii.gz") > 0
        placed = sitk.Resample(drawn, image, sitk.Transform(), sitk.sitkNearestNeighbor)
        arrays[mask] = sitk.GetArrayFromImage(placed)
    folder = setup.scratch / name
    folder.mkdir()
    for stem, array in arrays.items():
        sitk.WriteImage(sitk.GetImageFromArray(array), folder / f"{stem}.nii")
    return Scan(folder, arrays["image"], arrays["gland"] > 0, arrays["lesion"] > 0)


def time_ours(
    setup: harness.Setup, scans: Sequence[Scan], families: list[Any], of_lesion: bool = False
) -> Ours:
    seconds, values, is_stable, peak_bytes = np.zeros(3), [], True, None
    output = setup.scratch / "values.bin"
    for scan in scans:
        files = [scan.folder / f"{stem}.nii" for stem in ("image", "gland", "lesion")]
        start = [setup.programs / "maps", *files[:2], json.dumps({"families": families})]
        results = set()
        for way, (isa, cores) in enumerate((("best", 1), ("baseline", 1), ("best", 2))):
            timed = setup.time_process(
                [*start, isa, cores, 5, output, *files[2:] * of_lesion], cores
            )
            fastest, *names = timed.result.split()
            seconds[way] += float(fastest)
            results.add(output.read_bytes())
            peak_bytes = max(peak_bytes or 0, timed.peak_bytes or 0)
        values.append(dict(zip(names, np.fromfile(output).reshape(len(names), -1), strict=True)))
        is_stable &= len(results) == 1
    return Ours(seconds, values, is_stable, peak_bytes)


def largest_error(ours: Values, theirs: Values) -> float:
    """As a share of each map's largest value."""
    if set(ours) != set(theirs):
        return np.inf
    errors = [
        np.abs(ours[name] - each).max() / (np.abs(each).max() or 1) for name, each in theirs.items()
    ]
    return float(np.nan_to_num(np.max(errors), nan=np.inf))


def row(
    job: str, ours: Ours, peer: str, peer_seconds: float, error: float, **more: Any
) -> harness.Row:
    return harness.Row(
        job=job,
        seconds=ours.seconds[0],
        peer=peer,
        peer_seconds=peer_seconds,
        agrees=ours.is_stable and error <= 1e-6,
        agreement=f"within {error:.0e} of each one's largest value",
        baseline_seconds=ours.seconds[1],
        two_thread_seconds=ours.seconds[2],
        peak_bytes=ours.peak_bytes,
        **more,
    )


def box_around(mask: Array, margin: int, step: int = 1) -> tuple[slice, ...]:
    """It starts at a multiple of `step` in the plane."""
    slices, *sides = ndimage.find_objects(mask.astype(int))[0]
    return (
        slices,
        *(slice(max(side.start - margin, 0) // step * step, side.stop + margin) for side in sides),
    )


def pyradiomics_row(
    setup: harness.Setup, scan: Scan, side: int, features: dict[str, str], levels: int
) -> harness.Row:
    settings = {
        "windows": [side],
        "statistics": list(features.values()),
        "conventions": {"kurtosis": "pearson", "bins": max(levels, 2)},
        "pixels": "gland",
    }
    ours = time_ours(setup, [scan], [{"window_statistics": settings}])
    box = box_around(scan.gland, 0)
    image, mask = (
        sitk.GetImageFromArray(each[box]) for each in (scan.image, scan.gland.astype(np.uint8))
    )

    def compute() -> Any:
        peer = RadiomicsFirstOrder(
            image,
            mask,
            voxelBased=True,
            kernelRadius=side // 2,
            force2D=True,
            binCount=levels,
            voxelBatch=5000,
        )
        for name in features:
            peer.enableFeatureByName(name)
        return peer.execute()

    peer = harness.time_call(compute)
    theirs = {
        f"{side}-stats({features[name]})": sitk.GetArrayFromImage(values)[scan.gland[box]]
        for name, values in peer.result.items()
    }
    # Where two values leave none from P10 to P90, PyRadiomics has NaN and we have 0.
    error = largest_error(
        ours.values[0], {name: np.nan_to_num(each) for name, each in theirs.items()}
    )
    job = f"{len(features)} first-order maps, window {side}, {scan.gland.sum():,} voxels"
    # It counts grey levels even when no feature needs them. One level all but spares it that.
    title = f"PyRadiomics, cropped, binCount {levels}"
    return row(job, ours, title, peer.seconds, error, target=500 if levels > 1 else 2)


def scipy_maps(scan: Scan) -> Values:
    """Each on the least crop, and the Gabor filters by FFT."""
    box = box_around(scan.gland, 3)
    image = scan.image[box]
    near = {"intensity": image} | oracle.edge_maps(image)
    for side in WINDOWS:
        size, count = (1, side, side), side * side
        mean = ndimage.uniform_filter(image, size)
        variance = (ndimage.uniform_filter(image**2, size) - mean**2) * count / (count - 1)
        near[f"{side}-stats(mean)"] = mean
        near[f"{side}-stats(sd)"] = np.sqrt(variance.clip(0))
        near[f"{side}-stats(range)"] = ndimage.morphological_gradient(image, size)
    maps = {name: values[scan.gland[box]] for name, values in near.items()}
    box = box_around(scan.gland, 15, 16)
    maps |= {
        name: values[scan.gland[box]] for name, values in oracle.haar_maps(scan.image[box]).items()
    }
    slices, rows, columns = box = box_around(scan.gland, 0)
    reach = 76
    padded = np.pad(scan.image[slices], ((0, 0), (reach, reach), (reach, reach)), "symmetric")
    for name, kernel in oracle.gabor_kernels():
        half = len(kernel) // 2
        spans = (
            slice(side.start + reach - half, side.stop + reach + half) for side in (rows, columns)
        )
        response = signal.fftconvolve(padded[:, *spans], kernel[None], "valid", axes=(1, 2))
        maps[name] = np.abs(response[scan.gland[box]])
    return maps


def exam_rows(setup: harness.Setup, scans: Sequence[Scan]) -> list[harness.Row]:
    filters = time_ours(setup, scans, FILTERS)
    everything = time_ours(setup, scans, [*FILTERS, "haralick"])
    peer = harness.time_call(lambda: [scipy_maps(scan) for scan in scans], 2)
    error = max(map(largest_error, filters.values, peer.result))
    pair_seconds, pair_error = 0.0, 0.0
    for scan, ours in zip(scans, everything.values, strict=True):
        seconds, found = mahotas_sample(scan, ours)
        pair_seconds, pair_error = pair_seconds + seconds, max(pair_error, found)
    voxels = " and ".join(f"{scan.gland.sum():,}" for scan in scans)
    return [
        row(
            f"226 maps of T2w and ADC, {voxels} gland voxels",
            everything,
            "SciPy, mahotas and PyWavelets, cropped",
            peer.seconds + pair_seconds,
            max(error, pair_error),
            target=50,
            peer_sample=f"co-occurrence at {PAIR_SAMPLE} voxels of each image",
        ),
        row(
            "The 148 of them that are not co-occurrence",
            filters,
            "SciPy and PyWavelets, cropped",
            peer.seconds,
            error,
        ),
    ]


def mahotas_sample(scan: Scan, ours: Values) -> tuple[float, float]:
    """Its time for all the gland's co-occurrence maps, and the largest error."""
    box = box_around(scan.gland, 3)
    gland = scan.gland[box]
    chosen = np.sort(np.random.default_rng(0).choice(gland.sum(), PAIR_SAMPLE, replace=False))
    voxels = np.zeros_like(gland)
    voxels[tuple(np.argwhere(gland)[chosen].T)] = True
    levels = pairs.grey_levels(scan.image[box], gland, 128)
    peer = harness.time_call(
        lambda: np.vstack([pairs.maps(levels, voxels, side, 128) for side in WINDOWS])
    )
    own = {name: values[chosen] for name, values in ours.items() if "haralick" in name}
    error = largest_error(own, dict(zip(own, peer.result, strict=True)))
    return peer.seconds * gland.sum() / PAIR_SAMPLE, error


def numpy_local_maps(scan: Scan) -> Values:
    """The ten maps, with all windows in one array."""
    counted = scan.gland | scan.lesion
    padded = np.pad(
        np.where(counted, scan.image, np.nan), ((0, 0), (4, 4), (4, 4)), constant_values=np.nan
    )
    windows = np.lib.stride_tricks.sliding_window_view(padded, (9, 9), (1, 2))[counted].reshape(
        -1, 81
    )
    mean, median = np.nanmean(windows, 1), np.nanmedian(windows, 1)
    second, third, fourth = (
        np.nanmean((windows - mean[:, None]) ** power, 1) for power in (2, 3, 4)
    )
    low, high = oracle.span_of(scan.image[scan.gland])
    bins = np.floor(32 * (windows - low) / (high - low)).clip(0, 31)
    counts = np.stack([(bins == each).sum(1) for each in range(32)], 1)
    shares = counts / counts.sum(1, keepdims=True)
    deviation = np.nanstd(windows, 1, ddof=1)
    columns = (
        mean,
        median,
        fourth / second**2,
        third / second**1.5,
        stats.entropy(shares, base=2, axis=1),
        (shares**2).sum(1),
        np.diff(np.nanpercentile(windows, (25, 75), 1, method="hazen"), axis=0)[0],
        deviation / mean,
        deviation,
        np.nanmedian(np.abs(windows - median[:, None]), 1),
    )
    maps = {name: np.zeros(counted.shape) for name in LOCAL}
    for name, values in zip(LOCAL, columns, strict=True):
        maps[name][counted] = np.nan_to_num(values)
    return maps


def local_summary_row(setup: harness.Setup, scan: Scan) -> harness.Row:
    names, rules = [*LOCAL, "mean90", "m90"], asdict(oracle.MATLAB)
    local = {
        "windows": [9],
        "statistics": LOCAL,
        "conventions": rules,
        "pixels": "gland",
        "short_names": True,
    }
    summary = {
        "of": [{"window_statistics": local}, "intensity"],
        "statistics": names,
        "conventions": rules,
        "bin_range": "gland",
    }
    ours = time_ours(setup, [scan], [{"summary": summary}], of_lesion=True)
    box = box_around(scan.gland | scan.lesion, 0)
    crop = Scan(scan.folder, scan.image[box], scan.gland[box], scan.lesion[box])

    def compute() -> dict[str, float]:
        maps = numpy_local_maps(crop) | {"intensity": crop.image}
        return oracle.summarise(maps, crop.lesion, crop.gland, names, oracle.MATLAB, crop.gland)

    peer = harness.time_call(compute, 2)
    error = largest_error(
        ours.values[0], {name: np.array(each) for name, each in peer.result.items()}
    )
    job = f"132 summaries of local maps, ADC lesion in a gland of {scan.gland.sum():,} voxels"
    return row(job, ours, "NumPy and SciPy, cropped", peer.seconds, error)


def histogram_row(setup: harness.Setup, scan: Scan) -> harness.Row:
    names = [
        "mean",
        "variance",
        "skewness",
        "kurtosis",
        "uniformity",
        "minimum",
        "maximum",
        "median",
    ]
    names += ["p10", "p20", "p30", "p40", "p75"]
    rules = oracle.Conventions("sample", "hazen", "pearson", 128)
    z, y, x = np.argwhere(scan.lesion).mean(0).astype(int)
    patch = np.zeros(scan.image.shape, np.uint8)
    patch[z, y - 30 : y + 31, x - 30 : x + 31] = 1
    sitk.WriteImage(sitk.GetImageFromArray(patch), scan.folder / "lesion.nii")
    summary = {"of": ["intensity"], "statistics": names, "conventions": asdict(rules)}
    ours = time_ours(setup, [scan], [{"summary": summary}], of_lesion=True)
    values = scan.image[patch > 0]
    peer = harness.time_call(
        lambda: {
            f"intensity-{name}": np.array(oracle.statistic(name, values, rules)) for name in names
        },
        20,
    )
    error = largest_error(ours.values[0], peer.result)
    return row(
        "13 histogram features of 61 by 61 pixels", ours, "NumPy and SciPy", peer.seconds, error
    )


def measure(setup: harness.Setup) -> list[harness.Row]:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    t2w, adc = load(setup, "t2"), load(setup, "adc")
    # The peers warn of windows that hold one pixel, and of more levels than a crop has.
    with warnings.catch_warnings(action="ignore"):
        return [
            *(pyradiomics_row(setup, t2w, side, PLAIN, 128) for side in (3, 5, 7, 9)),
            *(pyradiomics_row(setup, t2w, side, PLAIN, 1) for side in (3, 9)),
            pyradiomics_row(setup, t2w, 3, FIRST_ORDER, 256),
            pyradiomics_row(setup, t2w, 9, FIRST_ORDER, 32),
            *exam_rows(setup, [t2w, adc]),
            local_summary_row(setup, adc),
            histogram_row(setup, t2w),
        ]
