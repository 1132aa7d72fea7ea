"""Records grey_matrices.json: PyRadiomics' texture classes under many settings, and the run-length
and Haralick features of a patch from PyRadiomics, mahotas and NumPy."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import mahotas
import numpy as np
import radiomics
from scipy import ndimage

from grey_matrix_oracle import PATCH_FEATURES, Array, our_settings, patch_features, pyradiomics

SHAPE = (5, 9, 37)
SPACING = (0.5, 0.7, 1.2)
PARAMETERS: list[dict[str, Any]] = [
    {"binWidth": 25},
    {"binWidth": 2},
    {"binCount": 7},
    {"binCount": 40, "distances": [1, 2], "gldm_a": 3},
    {"binWidth": 9, "distances": [3], "symmetricalGLCM": False},
    {"binWidth": 20, "force2D": True, "symmetricalGLCM": False},
    {"binWidth": 20, "force2D": True, "force2Ddimension": 1, "weightingNorm": "euclidean"},
    {"binWidth": 20, "force2D": True, "force2Ddimension": 2, "symmetricalGLCM": False},
    {"binWidth": 30, "weightingNorm": "manhattan"},
    {"binWidth": 30, "weightingNorm": "infinity", "distances": [1, 2]},
    {"binWidth": 30, "weightingNorm": "no_weighting"},
    {"binWidth": 150},
]


def noise(seed: int, shape: tuple[int, ...], spread: float) -> Array:
    values = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1)
    return np.asarray(np.rint(values / values.std() * spread))


def case(mask: Array, settings: dict[str, Any], values: dict[str, float]) -> dict[str, Any]:
    return {
        "families": [{"grey_matrices": settings}],
        "mask": "".join(map(str, mask.ravel().astype(int))),
        "values": [float(f"{value:.12g}") for value in values.values()],
        "names": list(values),
    }


def scene(image: Array, cases: list[dict[str, Any]]) -> dict[str, Any]:
    """The cases of one image share their names."""
    names = [record.pop("names") for record in cases]
    assert all(listed == names[0] for listed in names)
    return {
        "size": image.shape[::-1],
        "spacing": SPACING,
        "image": image.ravel().tolist(),
        "names": names[0],
        "cases": cases,
    }


def peer_scene(image: Array, jobs: list[tuple[Array, dict[str, Any]]]) -> dict[str, Any]:
    return scene(
        image,
        [
            case(mask, our_settings(parameters), pyradiomics(image, mask, SPACING, parameters))
            for mask, parameters in jobs
        ],
    )


def patch_scene(patch: Array) -> dict[str, Any]:
    settings = {"bins": 128, "dimensions": ["2D"], "features": PATCH_FEATURES}
    return scene(patch[None], [case(np.ones_like(patch), settings, patch_features(patch, 128))])


def main() -> None:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    warnings.simplefilter("ignore", RuntimeWarning)
    image = noise(1, SHAPE, 60)
    ragged = noise(2, SHAPE, 10) > -6
    one_slice, scattered = np.zeros((2, *SHAPE), bool)
    one_slice[2] = ragged[2]
    scattered[::2, ::2, ::3] = scattered[0, 0, :9] = scattered[2, :, 0] = True
    jobs = [(ragged, parameters) for parameters in PARAMETERS]
    jobs += [(mask, {"binWidth": 25}) for mask in (one_slice, scattered)]
    scenes = [
        peer_scene(image, jobs),
        # Tenths lie on, or an ulp beside, the edges of these bins.
        peer_scene(
            noise(3, SHAPE, 8) / 10, [(ragged, {"binWidth": 0.1}), (ragged, {"binCount": 25})]
        ),
        peer_scene(np.full(SHAPE, -7.0), [(ragged, {"binWidth": 25}), (ragged, {"binCount": 9})]),
        patch_scene(noise(4, (61, 61), 200)),
        patch_scene(np.random.default_rng(5).integers(0, 999, (15, 15)).astype(float)),
    ]
    versions = {module.__name__: module.__version__ for module in (radiomics, mahotas, np)}
    record = json.dumps({"versions": versions, "scenes": scenes}, separators=(",", ":"))
    Path(__file__).with_name("grey_matrices.json").write_text(record + "\n")


if __name__ == "__main__":
    main()
