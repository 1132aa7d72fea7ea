"""Records texture.json: small generated regions, and the oracle's features for each."""

import importlib.metadata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import ndimage

import recording
from texture_oracle import FAMILIES, Array, Settings, extract

LIBRARIES = ("numpy", "scipy", "scikit-image", "mahotas", "PyWavelets")
SMALL = (3, 5, 7)


@dataclass(frozen=True)
class Case:
    """The image is `numerators / divisor`, which keeps the file short."""

    name: str
    numerators: Array
    divisor: float
    mask: Array
    settings: Settings
    recipe: dict[str, Any] = field(default_factory=dict)  # The same settings, by family.


def ellipses(shape: tuple[int, int, int], row: float, column: float, *radii: float) -> Array:
    """One radius per slice."""
    _, rows, columns = np.indices(shape)
    distances = np.hypot(1.2 * (rows - row), columns - column)
    return np.asarray(distances < np.reshape(radii, (-1, 1, 1)))


def voxels(shape: tuple[int, int, int], *places: tuple[int, int, int]) -> Array:
    mask = np.zeros(shape, bool)
    mask[tuple(np.transpose(places))] = True
    return mask


def cases() -> Iterator[Case]:
    random = np.random.default_rng(0)

    def tissue(shape: tuple[int, int, int]) -> Array:
        smooth = ndimage.gaussian_filter(random.normal(0, 700, shape), (0, 1.5, 1.5))
        return np.asarray(np.round(500 + smooth + random.normal(0, 50, shape)))

    plain = Settings(SMALL, (30, 110))
    shape = (1, 41, 39)
    wide = Settings(range(3, 36, 4), (1, 140))
    yield Case("wide windows", tissue(shape), 7, ellipses(shape, 21, 18, 13), wide)
    shape = (4, 21, 19)
    holed = ellipses(shape, 10, 9, 5, 0, 8, 6) & (random.random(shape) < 0.97)
    adc = Settings(range(3, 16, 2), (0, 0.004))
    yield Case("slices with a gap and holes", tissue(shape), 3e5, holed, adc)
    shape = (2, 17, 21)
    yield Case("first corner", tissue(shape), 7, ellipses(shape, 0, 1, 8, 6), plain)
    yield Case("last corner", tissue(shape), 7, ellipses(shape, 16, 20, 7, 9), plain)
    yield Case("tiny image", tissue((1, 5, 6)), 7, np.ones((1, 5, 6), bool), plain)
    yield Case("one row", tissue((1, 1, 9)), 7, np.ones((1, 1, 9), bool), plain)
    yield Case("long rows", tissue((1, 6, 141)), 7, np.ones((1, 6, 141), bool), plain)
    shape = (1, 15, 18)
    disc = ellipses(shape, 7, 8, 6)
    yield Case("flat", np.full(shape, 513), 7, disc, plain)
    yield Case("zero", np.zeros(shape), 1, disc, plain)
    yield Case("few whole numbers", tissue(shape) // 150, 1, disc, Settings(SMALL, (0, 8)))
    steps = np.where(np.indices(shape)[2] < 9, 300, 700)
    yield Case("two flat halves", steps, 7, disc, plain)
    yield Case("negative values", tissue(shape) - 500, 7, disc, Settings(SMALL, (-20, 20)))
    yield Case("one voxel", tissue(shape), 7, voxels(shape, (0, 6, 9)), plain)
    yield Case("two voxels", tissue(shape), 7, voxels(shape, (0, 6, 9), (0, 7, 10)), plain)
    yield Case("on the rim", tissue(shape), 7, voxels(shape, (0, 0, 9), (0, 1, 9)), plain)
    line = voxels(shape, *((0, 3 + step // 2, step) for step in range(2, 16)))
    yield Case("thin", tissue(shape), 7, line, plain)
    missing = np.where(random.random(shape) < 0.05, np.nan, tissue(shape))
    yield Case("missing voxels", missing, 7, disc, plain)
    pairs = {"levels": 256, "distances": [5, 2]}
    recipe: dict[str, Any] = {
        "glcm": pairs,
        "region_glcm": pairs,
        "lbp": {"points": 12},
        "hog": {"orientations": 3},
        "gabor": {"sigmas": [0.5, 4.5], "frequencies": [0.25]},
        "zernike": {"order": 16},
        "first_order": {"percentiles": [1, 99]},
    }
    shared = {key: value for each in recipe.values() for key, value in each.items()}
    other = Settings((3, 11), (30, 110), haar_levels=6, **shared)
    yield Case("other settings", tissue(shape), 7, disc, other, recipe | {"haar": {"levels": 6}})
    shape = (2, 25, 27)
    gland = ellipses(shape, 12, 13, 7, 4) & (random.random(shape) < 0.9)
    cut_out = np.where(gland, tissue(shape), np.nan)
    yield Case("missing outside the gland", cut_out, 7, ellipses(shape, 10, 16, 5, 4), plain)


def fingerprint(names: list[str]) -> str:
    """FNV-1a of the names, each ended by a line feed."""
    state = 0x811C9DC5
    for byte in "".join(f"{name}\n" for name in names).encode():
        state = (state ^ byte) * 0x01000193 % 2**32
    return f"{state:08x}"


def record(case: Case) -> dict[str, Any]:
    features = extract(case.numerators / case.divisor, case.mask, case.settings)
    names = sorted(features)
    return {
        "name": case.name,
        "families": [{name: case.recipe.get(name, {})} for name in FAMILIES],
        "windows": list(case.settings.windows),
        "grey_range": case.settings.grey_range,
        "size": case.mask.shape[::-1],
        "numerators": [None if np.isnan(each) else int(each) for each in case.numerators.ravel()],
        "divisor": case.divisor,
        "mask": "".join(str(int(each)) for each in case.mask.ravel()),
        "fingerprint_of_sorted_names": fingerprint(names),
        "values_by_sorted_name": [float(f"{features[name]:.9g}") for name in names],
    }


def main() -> None:
    # The libraries warn of LBP on floating-point images, and of more levels than a small image has.
    warnings.simplefilter("ignore", UserWarning)
    document = {
        "versions": {name: importlib.metadata.version(name) for name in LIBRARIES},
        "cases": [record(case) for case in cases()],
    }
    recording.save("texture", document, first_key="name")


if __name__ == "__main__":
    main()
