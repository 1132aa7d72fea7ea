"""The 1784 features of the repeatability bank, from the libraries that define them.

Each group reads no more of the image than it needs. Arrays are [z, y, x]."""

import itertools
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import pywt
from scipy import ndimage, stats
from skimage import feature, filters

import bank_shapes
import maps_oracle
import pair_map_oracle
from bank_shapes import Array, Features, Scene, describe

S4 = ("median", "sd", "skewness", "kurtosis")
S8 = ("mean", "median", "p25", "p75", "skewness", "kurtosis", "sd", "iqr")
S9 = (*S8, "relative_mean")
R9 = (*S8[:-1], "range", "cv")
S13 = (*S8, "gland_mean", "gland_median", "difference_mean", "difference_median", "separation_mean")
LAWS = {
    "L": (1, 4, 6, 4, 1),
    "E": (-1, -2, 0, 2, 1),
    "S": (-1, 0, 2, 0, -1),
    "R": (1, -4, 6, -4, 1),
    "W": (-1, 2, 0, -2, 1),
}
PAIR_MEASURES = (
    *("ASM", "contrast", "correlation", "homogeneity", "sum_average", "sum_variance"),
    *("sum_entropy", "entropy", "difference_variance", "difference_entropy"),
    *("information_1", "information_2", "difference_average"),
)


def prefixed(names: Sequence[str], *prefixes: str) -> list[str]:
    return [prefix + name for prefix in prefixes for name in names]


def summarise(maps: dict[str, Array], scene: Scene, names: Sequence[str]) -> Features:
    features: Features = {}
    for title, values in maps.items():
        features |= describe(title, names, values[scene.lesion], values[scene.gland])
    return features


def windows(image: Array, voxels: Array, side: int) -> Array:
    """Mirrored. An even side has one more pixel before the centre than after it."""
    padded = np.pad(image, [(0, 0), *2 * [(side // 2, (side - 1) // 2)]], "symmetric")
    return np.asarray(
        np.lib.stride_tricks.sliding_window_view(padded, (side, side), (1, 2))[voxels]
    )


def statistics(scene: Scene) -> Features:
    return summarise({"intensity": scene.image}, scene, (*R9, "count"))


def gland_statistics(scene: Scene) -> Features:
    return summarise({"intensity": scene.image}, scene, prefixed(S8, "gland_", "relative_"))


def dense_core(plane: Array, mask: Array, share: float) -> Array:
    core, places, values = np.zeros_like(mask), np.argwhere(mask), plane[mask]
    if values.size and values.max() > 0:
        repeats = np.floor(1000 * (1 - values / values.max())).astype(int)
        points = places[repeats > 0]
        if len(points) > 2 and np.linalg.matrix_rank(points - points[0]) == 2:
            density = stats.gaussian_kde(places.repeat(repeats, axis=0).T)(places.T)
            core[mask] = density > share * density.max()
    return core


def refined_regions(scene: Scene) -> Features:
    near = scene.crop(0, 1, 1)
    z = near.lesion.sum((1, 2)).argmax()
    plane, largest = near.image[z], near.lesion[z]
    blocks = [np.s_[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] for y, x in np.argwhere(largest)]
    block = np.zeros_like(largest)
    block[min(blocks, key=lambda each: plane[each].mean())] = True
    core = [dense_core(*each, 0.9) for each in zip(near.image, near.lesion, strict=True)]
    regions = {
        "slice": (z, largest),
        "block": (z, block),
        "slice_core": (z, dense_core(plane, ndimage.binary_dilation(largest), 0.75)),
        "core": (..., np.array(core)),
    }
    features: Features = {}
    for name, (where, mask) in regions.items():
        lists = (near.image[where][each] for each in (mask, near.gland[where] & ~mask))
        features |= describe(f"refined({name})", prefixed(S8, "", "relative_"), *lists)
    return features


def around_lesion(scene: Scene, margin: int) -> Scene:
    return Scene(scene.image, scene.lesion, scene.lesion, scene.spacing).crop(0, margin, margin)


def gradients(scene: Scene) -> Features:
    near = around_lesion(scene, 1)
    return summarise(maps_oracle.edge_maps(near.image), near, S4)


def pair_features(title: str, levels: Array, lesion: Array, side: int, count: int) -> Features:
    features: Features = {}
    maps = pair_map_oracle.maps(levels, lesion, side, count)
    for name, values in zip(PAIR_MEASURES, maps, strict=True):
        features |= describe(f"{side}-{title}({name})", S4, values)
    return features


def haralick(scene: Scene) -> Features:
    near = scene.crop(0, 3, 3)
    levels = pair_map_oracle.grey_levels(near.image, near.gland, 128)
    features: Features = {}
    for side in (3, 5, 7):
        features |= pair_features("haralick", levels, near.lesion, side, 128)
    return features


def collage(scene: Scene) -> Features:
    near = around_lesion(scene, 8)
    levels = pair_map_oracle.angle_levels(near.image, 11, 64)
    return pair_features("collage", levels, near.lesion, 5, 64)


def wavelet(scene: Scene) -> Features:
    near = scene.crop(0, 8, 8)
    both = near.lesion | near.gland
    smooth, *levels = pywt.wavedec2(windows(near.image, both, 16), "haar", "periodization", 4)
    means = [np.abs(bands).mean((2, 3)) for bands in levels[::-1]]
    maps = {"smooth": smooth.ravel()}
    maps |= {f"detail{level}": bands.mean(0) for level, bands in enumerate(means, 1)}
    maps |= dict(zip(("horizontal", "vertical", "diagonal"), means[0], strict=True))
    names = prefixed(("median", "skewness", "range"), "", "gland_", "ratio_")
    listed = Scene(near.image[both], near.lesion[both], near.gland[both], near.spacing)
    return summarise({f"wavelet(16,{name})": each for name, each in maps.items()}, listed, names)


def bands(scene: Scene) -> Features:
    near = scene.resample((scene.spacing[0], 1, 1), (0, 8, 8))
    maps: dict[str, Array] = {}
    for width in range(1, 6):
        low = ndimage.gaussian_filter(near.image, width / 2.3548, axes=(1, 2))
        maps |= {f"band({width},low)": low, f"band({width},high)": near.image - low}
    return summarise(maps, near, S9)


def gabor(scene: Scene) -> Features:
    """Each direction is filtered once, and shared by the three averages."""
    features: Features = {}
    for wavelength in (2, 3, 5, 8, 12):
        half = len(filters.gabor_kernel(1 / wavelength)) // 2
        near = scene.crop(0, half, half)
        responses = np.array(
            [
                [filters.gabor(plane, 1 / wavelength, j * np.pi / 8)[0] for plane in near.image]
                for j in range(8)
            ]
        )
        maps = {
            f"mean-gabor({wavelength},{count})": responses[:: 8 // count].mean(0)
            for count in (2, 4, 8)
        }
        features |= summarise(maps, near, S13)
    return features


def lbp(scene: Scene) -> Features:
    """Rounding decides ties, and depends on a pixel's position. So the first corner is kept."""
    near = scene.crop(0, 10**6, 10**6)
    _, bottom, right = np.argwhere(near.lesion | near.gland).max(0) + 4
    box = np.s_[:, :bottom, :right]
    near = Scene(near.image[box], near.lesion[box], near.gland[box], near.spacing)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of floats.
        maps = {
            f"lbp-code({points},{radius})": np.array(
                [
                    feature.local_binary_pattern(each, points, radius, "uniform")
                    for each in near.image
                ]
            )
            for points, radius in itertools.product((4, 8), (1, 2, 3))
        }
    return summarise(maps, near, S13)


def laws(near: Scene, title: str, letters: str, axes: tuple[int, ...]) -> Features:
    padded = np.pad(
        near.image, [(2, 2) if axis in axes else (0, 0) for axis in range(3)], "symmetric"
    )
    both = near.lesion | near.gland
    around = np.lib.stride_tricks.sliding_window_view(padded, len(axes) * (5,), axes)[both]
    around = around.reshape(both.sum(), -1)
    deviations = around.std(1, keepdims=True)
    is_flat = deviations <= 1e-10 * np.abs(near.image[both, None])
    scores = (around - around.mean(1, keepdims=True)) / np.where(is_flat, np.inf, deviations)
    maps = {}
    for name in list(itertools.combinations_with_replacement(letters, len(axes)))[1:]:
        kernels = [
            np.prod(np.meshgrid(*(LAWS[letter] for letter in order), indexing="ij"), 0).ravel()
            for order in sorted(set(itertools.permutations(name)))
        ]
        response = np.abs(scores @ np.transpose(kernels)).mean(1)
        maps[f"{title},{''.join(name)})"] = np.where(response < 1e-8, 0, response)
    return summarise(maps, Scene(scores, near.lesion[both], near.gland[both], near.spacing), S9)


def laws_2d(scene: Scene) -> Features:
    features: Features = {}
    for size in (2, 1):
        near = scene.resample((scene.spacing[0], size, size), (0, 2, 2))
        features |= laws(near, f"laws2d({size}", "LESR", (1, 2))
    return features


def laws_3d(scene: Scene) -> Features:
    near = scene.resample([max(scene.spacing) / 2] * 3, [2] * 3)
    return laws(near, "laws3d(0.5", "LESRW", (0, 1, 2))


def zernike(scene: Scene) -> Features:
    features: Features = {}
    near = around_lesion(scene, 12)
    for side, order in ((9, 8), (15, 5), (15, 6), (17, 6), (19, 6), (21, 8), (25, 12)):
        y, x = (np.indices((side, side)) - side // 2) / (side / 2)
        disc = np.hypot(x, y) <= 1
        basis = (order + 1) / disc.sum() * disc * (x - 1j * y) ** order
        moduli = [
            abs(basis[window > filters.threshold_otsu(window)].sum())
            for window in windows(near.image, near.lesion, side)
        ]
        features |= describe(f"binary-zernike({side},{order})", R9, moduli)
    return features


# By the titles that the report gives them.
GROUPS: dict[str, Callable[[Scene], Features]] = {
    "First order": statistics,
    "Whole-gland statistics": gland_statistics,
    "Refined-region statistics": refined_regions,
    "3D shape": bank_shapes.surface,
    "Corners": bank_shapes.corners,
    "Edge objects": bank_shapes.edge_objects,
    "Gradient filters": gradients,
    "Haralick": haralick,
    "CoLlAGe": collage,
    "Wavelet": wavelet,
    "FFT band": bands,
    "2D curvature": bank_shapes.contours,
    "2D Hu": bank_shapes.slice_hu,
    "Gabor": gabor,
    "LBP": lbp,
    "2D Laws": laws_2d,
    "3D Laws": laws_3d,
    "Zernike": zernike,
}


def extract(scene: Scene, exact_corners: bool = True) -> Features:
    groups = GROUPS | {"Corners": lambda each: bank_shapes.corners(each, exact_corners)}
    return {name: value for group in groups.values() for name, value in group(scene).items()}
