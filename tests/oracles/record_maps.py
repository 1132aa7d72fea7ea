"""Records maps.json: small generated scenes, and the oracle's maps and summaries of each."""

import dataclasses
import importlib.metadata
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import ndimage

import maps_oracle as oracle
import recording
from maps_oracle import MATLAB, Array, Conventions

LIBRARIES = ("numpy", "scipy", "PyWavelets")
LOCAL = ["mean", "m", "k", "s", "e", "u", "iqr", "cv", "sd", "mad"]
TWELVE = [*LOCAL, "mean90", "m90"]
EVERY = [*TWELVE, "variance", "minimum", "maximum", "range", "count", "energy", "rms"]
EVERY += ["mean_deviation", "robust_deviation", "p0", "p10", "p37", "p100"]
COMPARED = ["gland_median", "relative_iqr", "difference_mean", "ratio_skewness", "separation_mean"]


@dataclass(frozen=True)
class Scene:
    name: str
    image: Array
    lesion: Array
    gland: Array

    @property
    def around(self) -> Array:
        """The gland, or the lesion's whole slices."""
        slices = self.lesion.any(axis=(1, 2), keepdims=True) & np.ones_like(self.lesion)
        return np.asarray(self.gland if self.gland.any() else slices)


def scenes() -> Iterator[Scene]:
    random = np.random.default_rng(0)

    def tissue(shape: tuple[int, int, int]) -> Array:
        smooth = ndimage.gaussian_filter(random.normal(0, 700, shape), (0, 1.5, 1.5))
        return np.asarray(np.round(500 + smooth + random.normal(0, 50, shape)))

    def disc(shape: tuple[int, int, int], row: int, column: int, *radii: float) -> Array:
        _, rows, columns = np.indices(shape)
        return np.asarray(np.hypot(rows - row, columns - column) < np.reshape(radii, (-1, 1, 1)))

    shape = (3, 19, 22)
    gland = disc(shape, 9, 11, 5, 8.5, 7) & (random.random(shape) < 0.95)
    lesion = disc(shape, 12, 16, 0, 3.5, 2.5)
    yield Scene("a lesion on the gland's rim", tissue(shape), lesion, gland)
    shape = (2, 13, 11)
    nothing = np.zeros(shape, bool)
    corners = disc(shape, 0, 0, 2.5, 0) | disc(shape, 12, 10, 2.5, 0)
    yield Scene("corners, signs and no gland", (tissue(shape) - 500) / 1024, corners, nothing)
    halves = np.where(np.indices(shape)[2] < 8, 300, 700) / 4
    yield Scene("flat", halves, disc(shape, 6, 2, 1.5, 0), disc(shape, 6, 2, 2.5, 2))
    yield Scene("one pixel", tissue(shape), disc(shape, 4, 4, 0, 1), disc(shape, 4, 4, 1, 0))
    shape = (1, 1, 5)
    yield Scene("one row", tissue(shape), np.ones(shape, bool), np.zeros(shape, bool))


def windows(scene: Scene, centres: Array, settings: dict[str, Any]) -> dict[str, Array]:
    counted = scene.around | scene.lesion if settings.get("pixels") == "gland" else None
    span = oracle.span_of(scene.image[scene.around])
    rules = Conventions(**settings["conventions"])
    return {
        name if settings.get("short_names") else f"{side}-stats({name})": values
        for side in settings["windows"]
        for name, values in oracle.window_maps(
            scene.image, centres, side, settings["statistics"], rules, span, counted
        ).items()
    }


def rounded(values: Any) -> list[float | None]:
    return [None if np.isnan(value) else float(f"{value:.10g}") for value in values]


def record_maps(scene: Scene) -> dict[str, Any]:
    plain = {
        "windows": [3, 5, 7],
        "statistics": ["mean", "sd", "range"],
        "conventions": {"divisor": "sample"},
    }
    mirrored = {"windows": [11], "statistics": EVERY, "conventions": {"bins": 8}}
    confined = {
        "windows": [9],
        "statistics": EVERY,
        "conventions": asdict(MATLAB),
        "pixels": "gland",
    }
    gabor = {"wavelengths": [3.5], "directions": 3, "width": 0.4}
    maps = {"intensity": scene.image}
    for settings in (plain, mirrored, confined):
        maps |= windows(scene, scene.lesion, settings)
    maps |= oracle.gabor_maps(scene.image) | oracle.gabor_maps(scene.image, **gabor)
    maps |= oracle.edge_maps(scene.image) | oracle.haar_maps(scene.image)
    families: list[Any] = [
        "intensity",
        *({"window_statistics": each} for each in (plain, mirrored, confined)),
    ]
    families += ["gabor_modulus", {"gabor_modulus": gabor}, "edges", "haar_detail"]
    return {
        "families": families,
        "values": {name: rounded(values[scene.lesion]) for name, values in maps.items()},
    }


def summary(
    scene: Scene,
    of: list[Any],
    maps: dict[str, Array],
    names: list[str],
    rules: Conventions,
    bins: str,
) -> dict[str, Any]:
    binned = scene.around if bins == "gland" else None
    values = oracle.summarise(maps, scene.lesion, scene.gland, names, rules, binned)
    settings = {"of": of, "statistics": names, "conventions": asdict(rules), "bin_range": bins}
    return {
        "families": [{"summary": settings}],
        "values": {name: rounded([value]) for name, value in values.items()},
    }


def record_summaries(scene: Scene) -> list[dict[str, Any]]:
    local = {"windows": [9], "statistics": LOCAL, "conventions": asdict(MATLAB)}
    settings = local | {"pixels": "gland", "short_names": True}
    image = {"intensity": scene.image}
    maps = windows(scene, scene.around | scene.lesion, settings) | image
    histogram = dataclasses.replace(MATLAB, bins=128)
    shape = ["median", "sd", "skewness", "kurtosis", *COMPARED]
    return [
        summary(
            scene, [{"window_statistics": settings}, "intensity"], maps, TWELVE, MATLAB, "gland"
        ),
        summary(scene, ["intensity"], image, EVERY, histogram, "lesion"),
        summary(scene, ["intensity"], image, EVERY + COMPARED, Conventions(), "lesion"),
        summary(scene, ["edges"], oracle.edge_maps(scene.image), shape, Conventions(), "lesion"),
    ]


def record(scene: Scene) -> dict[str, Any]:
    return {
        "name": scene.name,
        "size": scene.image.shape[::-1],
        "image": scene.image.ravel().tolist(),
        "lesion": "".join(str(int(each)) for each in scene.lesion.ravel()),
        "gland": "".join(str(int(each)) for each in scene.gland.ravel()),
        "maps": record_maps(scene),
        "summaries": record_summaries(scene),
    }


def main() -> None:
    # PyWavelets warns of more levels than a small image has.
    warnings.simplefilter("ignore", UserWarning)
    document = {
        "versions": {name: importlib.metadata.version(name) for name in LIBRARIES},
        "cases": [record(scene) for scene in scenes()],
    }
    recording.save("maps", document, first_key="families")


if __name__ == "__main__":
    main()
