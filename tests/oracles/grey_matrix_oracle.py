"""The features of the grey_matrices family, from PyRadiomics, mahotas, SciPy and NumPy."""

from collections.abc import Sequence
from typing import Any

import mahotas
import numpy as np
import radiomics
import SimpleITK
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]

CLASSES = ["glcm", "gldm", "glrlm", "glszm", "ngtdm"]
RUN_FEATURES = {
    "sre": "ShortRunEmphasis",
    "lre": "LongRunEmphasis",
    "glnu": "GrayLevelNonUniformity",
    "rlnu": "RunLengthNonUniformity",
    "r_perc": "RunPercentage",
    "lgre": "LowGrayLevelRunEmphasis",
    "hgre": "HighGrayLevelRunEmphasis",
    "srlge": "ShortRunLowGrayLevelEmphasis",
    "srhge": "ShortRunHighGrayLevelEmphasis",
    "lrlge": "LongRunLowGrayLevelEmphasis",
    "lrhge": "LongRunHighGrayLevelEmphasis",
}
PAIR_FEATURES = [
    *("energy", "contrast", "corr", "joint_var", "inv_diff_mom", "sum_avg", "sum_var"),
    *("sum_entr", "joint_entr", "diff_var", "diff_entr", "info_corr1", "info_corr2", "mcc"),
]
PATCH_FEATURES = [f"rlm_{tag}" for tag in RUN_FEATURES] + [f"cm_{tag}" for tag in PAIR_FEATURES]


def our_settings(parameters: dict[str, Any]) -> dict[str, Any]:
    """PyRadiomics' parameters as the settings of grey_matrices, for an image stored as LPS."""
    norm, is_planar = parameters.get("weightingNorm"), parameters.get("force2D", False)
    return {
        "convention": "pyradiomics",
        "bins": parameters.get("binCount", 0),
        "bin_width": 0 if "binCount" in parameters else parameters.get("binWidth", 25),
        "dimensions": ["2_5D" if is_planar else "3D"],
        "slice_axis": 2 - parameters.get("force2Ddimension", 0) if is_planar else 2,
        "directions": ["avg" if norm is None else "comb"],
        "weighting": "none" if norm in (None, "no_weighting") else norm,
        "distances": parameters.get("distances", [1]),
        "symmetric": parameters.get("symmetricalGLCM", True),
        "tolerance": parameters.get("gldm_a", 0),
    }


def as_image(voxels: Array, spacing: Sequence[float]) -> Any:
    image = SimpleITK.GetImageFromArray(voxels)
    image.SetSpacing(spacing)
    return image


def pyradiomics(
    image: Array,
    mask: Array,
    spacing: Sequence[float],
    parameters: dict[str, Any],
    classes: Sequence[str] = CLASSES,
) -> dict[str, float]:
    images = as_image(image, spacing), as_image(mask.astype(np.uint8), spacing)
    return {
        f"{kind}_{name}": float(value)
        for kind in classes
        for name, value in radiomics.getFeatureClasses()[kind](*images, **parameters)
        .execute()
        .items()
    }


def pyradiomics_maps(
    image: Array,
    mask: Array,
    spacing: Sequence[float],
    parameters: dict[str, Any],
    features: Sequence[str],
) -> dict[str, Array]:
    """The values at the mask's voxels, for classes such as glcm or features such as glcm_Id."""
    images = as_image(image, spacing), as_image(mask.astype(np.uint8), spacing)
    side = 2 * parameters.get("kernelRadius", 1) + 1
    maps = {}
    for kind in dict.fromkeys(word.split("_")[0] for word in features):
        peer = radiomics.getFeatureClasses()[kind](*images, voxelBased=True, **parameters)
        for word in features:
            if word.startswith(f"{kind}_"):
                peer.enableFeatureByName(word.split("_")[1])
        for name, values in peer.execute().items():
            maps[f"{side}-{kind}_{name}"] = SimpleITK.GetArrayFromImage(values)[mask]
    return maps


def map_settings(parameters: dict[str, Any], features: Sequence[str]) -> dict[str, Any]:
    """The settings of matrix_maps that give the same."""
    side = 2 * parameters.get("kernelRadius", 1) + 1
    return our_settings(parameters) | {"window": side, "features": list(features)}


def maximal_correlation(matrix: Array) -> float:
    occupied = matrix.sum(0) > 0
    roots = np.sqrt(matrix.sum(0)[occupied])
    scaled = matrix[np.ix_(occupied, occupied)] / np.outer(roots, roots)
    return float(np.sort(np.abs(np.linalg.eigvalsh(scaled)))[-2])


def patch_features(patch: Array, bins: int) -> dict[str, float]:
    """PATCH_FEATURES of a whole 2D patch, averaged over the four directions."""
    position = bins * (patch - patch.min()) / (patch.max() - patch.min())
    levels = 1 + np.minimum(bins - 1, np.floor(position)).astype(np.int32)
    parameters = {"binWidth": 1, "force2D": True}
    runs = pyradiomics(levels[None], np.ones_like(levels)[None], (1, 1, 1), parameters, ["glrlm"])
    matrices = [mahotas.features.texture.cooccurence(levels, turn) for turn in range(4)]
    values = [
        *(runs[f"glrlm_{name}"] for name in RUN_FEATURES.values()),
        *mahotas.features.haralick(levels, use_x_minus_y_variance=True, return_mean=True),
        np.mean([maximal_correlation(matrix) for matrix in matrices]),
    ]
    return {
        f"{tag}_2D_avg": float(value) for tag, value in zip(PATCH_FEATURES, values, strict=True)
    }


def zone_depths(levels: Array, outline: Array) -> list[tuple[int, int]]:
    """The level and the distance of each zone, in 2D or 3D. Level 0 is outside."""
    inner = (slice(1, -1),) * levels.ndim
    depths = ndimage.distance_transform_cdt(np.pad(outline, 1), "taxicab")[inner]
    zones = []
    for level in np.unique(levels[levels > 0]):
        labels, count = ndimage.label(levels == level, np.ones((3,) * levels.ndim))
        zones += [(level, depths[labels == label].min()) for label in range(1, count + 1)]
    return zones


def ibsi_features(levels: Array, outline: Array, distance: int) -> dict[str, float]:
    """A measure of each matrix that IBSI gathers in a way of its own, straight from the voxels."""

    def depth_emphasis(zones: list[tuple[int, int]]) -> float:
        return float(np.mean([(level * depth) ** 2 for level, depth in zones]))

    by_slice = [zone_depths(*pair) for pair in zip(levels, outline, strict=True) if pair[0].any()]
    side = 2 * distance + 1
    cubes = np.lib.stride_tricks.sliding_window_view(np.pad(levels, distance), (side,) * 3)
    own, cubes = levels[levels > 0], cubes[levels > 0]
    rays = cubes[:, ::distance, ::distance, ::distance].reshape(-1, 27)[:, :13]
    others = np.delete(cubes.reshape(len(own), -1), side**3 // 2, 1)
    counts = (others > 0).sum(1)
    kept = own[counts > 0]
    gaps = np.abs(kept - others.sum(1)[counts > 0] / counts[counts > 0])
    return {
        "dzm_ldhge_2D": float(np.mean([depth_emphasis(zones) for zones in by_slice])),
        "dzm_ldhge_2_5D": depth_emphasis([zone for zones in by_slice for zone in zones]),
        "dzm_ldhge_3D": depth_emphasis(zone_depths(levels, outline)),
        "cm_contrast_3D_comb": np.mean((rays - own[:, None])[rays > 0] ** 2),
        "ngt_coarseness_3D": len(kept) / np.dot(np.bincount(kept), np.bincount(kept, gaps)),
        "ngl_hde_3D": np.mean(((others == own[:, None]).sum(1) + 1) ** 2),
    }
