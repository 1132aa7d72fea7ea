"""The features of the grey_matrices family, from PyRadiomics, mahotas and NumPy."""

from collections.abc import Sequence
from typing import Any

import mahotas
import numpy as np
import radiomics
import SimpleITK
from numpy.typing import NDArray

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
    norm = parameters.get("weightingNorm")
    return {
        "convention": "pyradiomics",
        "bins": parameters.get("binCount", 0),
        "bin_width": 0 if "binCount" in parameters else parameters.get("binWidth", 25),
        "dimensions": ["2_5D" if parameters.get("force2D") else "3D"],
        "slice_axis": 2 - parameters.get("force2Ddimension", 0),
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
    return {f"{tag}_2D_avg": value for tag, value in zip(PATCH_FEATURES, values, strict=True)}
