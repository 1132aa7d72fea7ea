"""Records grey_matrices.json: PyRadiomics' texture classes under many settings, IBSI's own ways
of gathering, and the run-length and Haralick features of a patch."""

import logging
import warnings
from typing import Any

import mahotas
import numpy as np
import radiomics
from scipy import ndimage

import grey_matrix_oracle as oracle
import recording
from grey_matrix_oracle import Array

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
        "image": [None if np.isnan(value) else value for value in image.ravel()],
        "names": names[0],
        "cases": cases,
    }


def peer_scene(image: Array, jobs: list[tuple[Array, dict[str, Any]]]) -> dict[str, Any]:
    return scene(
        image,
        [
            case(
                mask,
                oracle.our_settings(parameters),
                oracle.pyradiomics(image, mask, SPACING, parameters),
            )
            for mask, parameters in jobs
        ],
    )


def patch_scene(patch: Array) -> dict[str, Any]:
    settings = {"bins": 128, "dimensions": ["2D"], "features": oracle.PATCH_FEATURES}
    return scene(
        patch[None], [case(np.ones_like(patch), settings, oracle.patch_features(patch, 128))]
    )


def ibsi_scene() -> dict[str, Any]:
    """Some voxels of the outline are missing, at its edge too, and one stands alone."""
    shape = (9, 12, 20)
    levels = (noise(6, shape, 1.2).clip(-3, 3) + 4).astype(int)
    outline = noise(7, shape, 10) > -17
    outline[-4:, -4:, -4:] = False
    outline[-1, -1, -1] = True
    missing = noise(8, shape, 10) > 14
    missing[0] = missing[:, :, 0] = missing[4] = True
    missing[-1, -1, -1] = False
    cases = []
    for distance in (1, 2):
        values = oracle.ibsi_features(levels * (outline & ~missing), outline, distance)
        cases.append(case(outline, {}, values))
        cases[-1]["families"] = [
            {"grey_matrices": {"bins": 0, "distances": [distance], **settings}}
            for settings in (
                {"features": ["dzm_ldhge"], "dimensions": ["2D", "2_5D", "3D"]},
                {"features": ["cm_contrast", "ngt_coarseness", "ngl_hde"], "directions": ["comb"]},
            )
        ]
    return scene(np.where(missing, np.nan, levels), cases)


def map_case(seed: int, parameters: dict[str, Any], features: list[str]) -> dict[str, Any]:
    """Some windows at the ragged mask's edge lack a direction."""
    shape = (3, 4, 9)
    image, mask = noise(seed, shape, 60), np.random.default_rng(seed).random(shape) < 0.7
    maps = oracle.pyradiomics_maps(image, mask, SPACING, parameters, features)
    return {
        "families": [{"matrix_maps": oracle.map_settings(parameters, features)}],
        "size": shape[::-1],
        "spacing": SPACING,
        "image": image.ravel().tolist(),
        **dict.fromkeys(("gland", "voxels"), "".join(map(str, mask.ravel().astype(int)))),
        "maps": [
            [None if np.isnan(value) else float(f"{value:.12g}") for value in values]
            for values in maps.values()
        ],
    }


def map_cases() -> list[dict[str, Any]]:
    # PyRadiomics has no value of these two where a direction is empty.
    pairs = [
        f"glcm_{name}"
        for name, is_retired in radiomics.getFeatureClasses()["glcm"].getFeatureNames().items()
        if not is_retired and name not in ("MCC", "JointAverage")
    ]
    others = ["glrlm_RunEntropy", "glszm_ZoneEntropy", "gldm_DependenceEntropy", "ngtdm_Strength"]
    wide = {"binWidth": 25, "kernelRadius": 2}
    return [
        map_case(1, {"binWidth": 25}, pairs + others),
        map_case(2, {**wide, "binWidth": 5, "force2D": True, "distances": [1, 2]}, pairs + others),
        map_case(3, {**wide, "force2D": True, "force2Ddimension": 1}, pairs[:2] + others),
        map_case(4, {**wide, "force2D": True, "force2Ddimension": 2}, pairs[:2] + others),
        map_case(5, {**wide, "weightingNorm": "euclidean"}, ["glcm_MCC", "glcm_JointAverage"]),
        map_case(6, {**wide, "symmetricalGLCM": False}, ["glcm_SumSquares"]),
    ]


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
        ibsi_scene(),
        patch_scene(noise(4, (61, 61), 200)),
        patch_scene(np.random.default_rng(5).integers(0, 999, (15, 15)).astype(float)),
    ]
    versions = {module.__name__: module.__version__ for module in (radiomics, mahotas, np)}
    recording.save("grey_matrices", {"versions": versions, "scenes": scenes, "maps": map_cases()})


if __name__ == "__main__":
    main()
