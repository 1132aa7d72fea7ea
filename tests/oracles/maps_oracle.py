"""The map families and their summaries, from NumPy, SciPy and PyWavelets. Images are [z, y, x]."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pywt
from numpy.typing import NDArray
from scipy import ndimage, stats

Array = NDArray[Any]
Span = tuple[float, float]
Convolve = Callable[[Array, Array], Array]

WAVELENGTHS = (2 * 2**0.5, 4 * 2**0.5, 8.2, 8 * 2**0.5, 16 * 2**0.5, 32 * 2**0.5)
SHORT = {"m": "median", "k": "kurtosis", "s": "skewness", "e": "entropy", "u": "uniformity"}
SHORT |= {"mean90": "top_mean", "m90": "top_median"}
EDGE_KERNELS = {
    "sobel_x": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
    "sobel_y": [[1, 2, 1], [0, 0, 0], [-1, -2, -1]],
    "sobel_xy": [[0, 1, 2], [-1, 0, 1], [-2, -1, 0]],
    "sobel_yx": [[2, 1, 0], [1, 0, -1], [0, -1, -2]],
    "kirsch_1": [[3, 3, 3], [3, 0, 3], [-5, -5, -5]],
    "kirsch_2": [[-5, 3, 3], [-5, 0, 3], [-5, 3, 3]],
    "kirsch_3": [[3, 3, 3], [-5, 0, 3], [-5, -5, 3]],
}


@dataclass(frozen=True)
class Conventions:
    divisor: str = "population"
    percentiles: Any = "linear"
    kurtosis: str = "excess"
    bins: int = 32


MATLAB = Conventions("sample", "hazen", "pearson")


def statistic(name: str, values: Array, rules: Conventions, span: Span | None = None) -> float:
    def percentile(percent: float) -> float:
        return float(np.percentile(values, percent, method=rules.percentiles))

    def deviation() -> float:
        return 0.0 if np.ptp(values) == 0 else float(values.std(ddof=rules.divisor == "sample"))

    def shares() -> Array:
        low, high = span or (values.min(), values.max())
        counts, _ = np.histogram(values.clip(low, high), rules.bins, (low, high))
        return np.asarray(counts / values.size)

    def between(lowest: int, highest: int) -> Array:
        return np.asarray(values[(values >= percentile(lowest)) & (values <= percentile(highest))])

    formulas: dict[str, Callable[[], Any]] = {
        "mean": values.mean,
        "median": lambda: np.median(values),
        "kurtosis": lambda: (
            deviation() and stats.kurtosis(values, fisher=rules.kurtosis == "excess")
        ),
        "skewness": lambda: deviation() and stats.skew(values),
        "entropy": lambda: stats.entropy(shares(), base=2),
        "uniformity": lambda: np.sum(shares() ** 2),
        "iqr": lambda: percentile(75) - percentile(25),
        "cv": lambda: values.mean() and deviation() / values.mean(),
        "sd": deviation,
        "mad": lambda: stats.median_abs_deviation(values),
        "top_mean": lambda: between(90, 100).mean(),
        "top_median": lambda: np.median(between(90, 100)),
        "variance": lambda: deviation() ** 2,
        "minimum": values.min,
        "maximum": values.max,
        "range": lambda: np.ptp(values),
        "count": lambda: values.size,
        "energy": lambda: np.sum(values**2),
        "rms": lambda: np.sqrt(np.mean(values**2)),
        "mean_deviation": lambda: np.abs(values - values.mean()).mean(),
        "robust_deviation": lambda: (
            between(10, 90).size and statistic("mean_deviation", between(10, 90), rules)
        ),
    }
    formula = formulas.get(SHORT.get(name, name))
    return float(formula()) if formula else percentile(int(name[1:]))


def span_of(values: Array) -> Span:
    return float(values.min()), float(values.max())


def window_maps(
    image: Array,
    centres: Array,
    side: int,
    names: Sequence[str],
    rules: Conventions,
    span: Span,
    counted: Array | None = None,
) -> dict[str, Array]:
    """By statistic; NaN outside `centres`. Windows are mirrored, or hold only what is `counted`."""
    margins = ((0, 0), (side // 2,) * 2, (side // 2,) * 2)
    if counted is None:
        padded = np.pad(image, margins, "symmetric")
    else:
        padded = np.pad(np.where(counted, image, np.nan), margins, constant_values=np.nan)
    maps = {name: np.full(image.shape, np.nan) for name in names}
    for z, y, x in np.argwhere(centres):
        window = padded[z, y : y + side, x : x + side]
        for name in names:
            maps[name][z, y, x] = statistic(name, window[~np.isnan(window)], rules, span)
    return maps


def convolve(plane: Array, kernel: Array) -> Array:
    """Padded by hand, as SciPy mirrors wrongly for a kernel several times as wide as the image."""
    half = len(kernel) // 2
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(plane, half, "symmetric"), kernel.shape
    )
    return np.asarray(np.einsum("yxij,ij->yx", windows, kernel[::-1, ::-1]))


def gabor_kernels(
    wavelengths: Sequence[float] = WAVELENGTHS, directions: int = 8, width: float = 0.56
) -> Iterator[tuple[str, Array]]:
    for wavelength in wavelengths:
        sigma = width * wavelength
        y, x = np.mgrid[-int(3 * sigma) : int(3 * sigma) + 1, -int(3 * sigma) : int(3 * sigma) + 1]
        for angle in np.arange(directions) * np.pi / directions:
            wave = 2j * np.pi * (x * np.cos(angle) - y * np.sin(angle)) / wavelength
            name = f"gabor_modulus({round(wavelength, 2):g},{round(np.degrees(angle), 1):g})"
            yield name, np.exp(-(x**2 + y**2) / (2 * sigma**2) + wave)


def gabor_maps(image: Array, **settings: Any) -> dict[str, Array]:
    return {
        name: np.abs([convolve(plane, kernel) for plane in image])
        for name, kernel in gabor_kernels(**settings)
    }


def edge_maps(image: Array) -> dict[str, Array]:
    maps = {
        name: ndimage.convolve(image, [kernel], mode="reflect")
        for name, kernel in EDGE_KERNELS.items()
    }
    down, across = (
        np.gradient(image, axis=axis) if image.shape[axis] > 1 else 0 * image for axis in (1, 2)
    )
    padded = np.pad(image, ((0, 0), (0, 1), (0, 1)), "symmetric")
    maps |= {
        "gradient_x": across,
        "gradient_y": down,
        "gradient_magnitude": np.hypot(across, down),
        "difference_x": image - padded[:, :-1, 1:],
        "difference_y": image - padded[:, 1:, :-1],
        "difference_xy": image - padded[:, 1:, 1:],
    }
    return {f"edge({name})": values for name, values in maps.items()}


def haar_maps(image: Array, levels: int = 4) -> dict[str, Array]:
    details = pywt.wavedec2(image, "haar", "symmetric", levels)[:0:-1]
    z, y, x = np.indices(image.shape)
    return {
        f"haar_detail({name})": np.mean(
            [
                np.abs(bands[band][z, y >> level, x >> level])
                for level, bands in enumerate(details, 1)
            ],
            axis=0,
        )
        for band, name in enumerate(("horizontal", "vertical", "diagonal"))
    }


def measure(name: str, lesion: Array, gland: Array, rules: Conventions, span: Span | None) -> float:
    """A summary of one map, from its values in the two regions."""
    prefix, _, rest = name.partition("_")
    if prefix not in ("gland", "relative", "difference", "ratio", "separation"):
        return statistic(name, lesion, rules, span)
    if gland.size == 0:
        return np.nan
    own, other = (statistic(rest, values, rules, span) for values in (lesion, gland))
    above, below = {
        "gland": (other, 1),
        "relative": (own, own + other),
        "difference": (own - other, 1),
        "ratio": (abs(own), (own + other) / 2),
        "separation": (
            abs(own - other),
            (statistic("sd", lesion, rules) + statistic("sd", gland, rules)) / 2,
        ),
    }[prefix]
    return above / below if below else 0.0


def summarise(
    maps: dict[str, Array],
    lesion: Array,
    gland: Array,
    names: Sequence[str],
    rules: Conventions,
    binned: Array | None = None,
) -> dict[str, float]:
    """Bins span each map's values where `binned` is set, or else those in the lesion."""
    return {
        f"{title}-{name}": measure(
            name,
            values[lesion],
            values[gland],
            rules,
            None if binned is None else span_of(values[binned]),
        )
        for title, values in maps.items()
        for name in names
    }
