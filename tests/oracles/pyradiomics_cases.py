"""Parameter files that cover PyRadiomics' settings, and the comparison of two of its results."""

import ast
import math
import re
from typing import Any

Parameters = dict[str, Any]

FEW = {"firstorder": ["Mean", "Entropy", "Skewness"], "glcm": ["Contrast", "JointEntropy"]}
CLASSES = dict.fromkeys(("shape", "firstorder", "glcm", "glrlm", "glszm", "gldm"))
MR = {"normalize": True, "normalizeScale": 100, "binWidth": 5, "voxelArrayShift": 300}
POINTWISE: Parameters = {name: {} for name in ("Square", "SquareRoot", "Logarithm", "Exponential")}

SEGMENT: dict[str, Parameters] = {
    "default": {"setting": {"binWidth": 25}},
    "mr_isotropic": {
        "setting": MR | {"interpolator": "sitkBSpline", "resampledPixelSpacing": [2, 2, 2]},
        "imageType": {"Original": {}, "LoG": {"sigma": [2.0, 3.0, 5.0]}, "Wavelet": {}},
        "featureClass": CLASSES,
    },
    "mr_planar": {
        "setting": MR | {"resampledPixelSpacing": [2, 2, 0], "force2D": True},
        "imageType": {"Original": {}, "LoG": {"sigma": [3]}, "Wavelet": {}, "LBP2D": {}},
        "featureClass": CLASSES,
    },
    "mr_cropped": {
        "setting": MR | {"preCrop": True, "padDistance": 10, "removeOutliers": 2.5},
        "imageType": {"LoG": {"sigma": [1.5, 90.0]}, "Gradient": {}} | POINTWISE,
        "featureClass": FEW,
    },
    "whole_image_filters": {
        "setting": {"binCount": 32},
        "imageType": POINTWISE
        | {"Gradient": {"gradientUseSpacing": False}, "LoG": {"sigma": [2.0]}},
        "featureClass": FEW,
    },
    "spline": {"setting": {"resampledPixelSpacing": [1, 1, 1], "binWidth": 7.3}},
    "spline_on_voxels": {"setting": {"resampledPixelSpacing": [1.5, 1.5, 0]}},
    "linear": {"setting": {"resampledPixelSpacing": [1, 1, 1.5], "interpolator": "sitkLinear"}},
    "nearest": {
        "setting": {"resampledPixelSpacing": [1, 0.7, 0], "interpolator": 1, "padDistance": 0}
    },
    "same_spacing": {
        "setting": {"resampledPixelSpacing": [0, 0, 0], "padDistance": 2},
        "imageType": {
            "Wavelet": {"wavelet": "db2", "level": 2, "start_level": 1, "binWidth": 10},
            "Original": {"binCount": 16, "distances": [1, 2], "gldm_a": 1},
        },
        "featureClass": {"gldm": ["DependenceEntropy"]} | FEW | {"ngtdm": ["Contrast"]},
    },
    "coronal": {
        "setting": {"force2D": True, "force2Ddimension": 1, "preCrop": True},
        "imageType": {
            "Original": {"symmetricalGLCM": False},
            "Wavelet": {"wavelet": "haar"},
            "LBP2D": {"lbp2DRadius": 1.5, "lbp2DSamples": 6, "lbp2DMethod": "ror", "binWidth": 1},
        },
        "featureClass": FEW | {"glrlm": ["RunEntropy"]},
    },
    "weighted": {
        "setting": {"weightingNorm": "manhattan", "additionalInfo": False, "minimumROISize": 5},
        "featureClass": {"glrlm": [], "glcm": ["Idm", "Homogeneity1", "ClusterShade"]},
    },
    "sigma_range": {"setting": {"resegmentRange": [-1, 1.5], "resegmentMode": "sigma"}},
    "relative_range": {
        "setting": {"resegmentRange": [0.6], "resegmentMode": "relative", "resegmentShape": True},
        "featureClass": {
            "firstorder": ["StandardDeviation", "Energy"],
            "shape": ["Compactness1", "Compactness2", "SphericalDisproportion", "MeshVolume"],
        },
    },
    "absolute_range": {
        "setting": {"resegmentRange": [190, 150], "minimumROIDimensions": 1, "correctMask": True}
    },
}

PAIRS = ["Contrast", "Idm", "JointEntropy", "ClusterProminence", "SumAverage"]
VOXEL: dict[str, Parameters] = {
    "cubes": {"featureClass": {"firstorder": [], "glcm": PAIRS}},
    "squares": {
        "setting": {"force2D": True, "binWidth": 7.3, "voxelArrayShift": 100},
        "voxelSetting": {"kernelRadius": 2, "initValue": -1.5, "voxelBatch": 500},
        "featureClass": {"firstorder": [], "glrlm": ["RunEntropy"], "gldm": ["GrayLevelVariance"]},
    },
    "unmasked": {
        "setting": MR | {"resampledPixelSpacing": [1.5, 1.5, 0], "binCount": 20},
        "voxelSetting": {"maskedKernel": False},
        "imageType": {"Original": {"force2D": True, "force2Ddimension": 2}, "Gradient": {}},
        "featureClass": FEW | {"glszm": ["ZoneEntropy"], "ngtdm": ["Complexity"]},
    },
}


def numbers_in(value: object) -> list[float] | None:
    """The numbers of a value as it is printed, or None if it is other text."""
    text = re.sub(r"np\.float64", "", str(value))
    try:
        return [float(part.strip("() ")) for part in text.split(",")]
    except ValueError:
        return None


def differences(ours: dict[str, Any], theirs: dict[str, Any], tolerance: float) -> list[str]:
    """What differs in the names, their order and the values. Near 0 the tolerance is 1e-9."""
    if list(ours) != list(theirs):
        return [f"columns: {set(ours) ^ set(theirs) or 'in another order'}"]
    found = []
    for name, expected in theirs.items():
        given, wanted = numbers_in(ours[name]), numbers_in(expected)
        if "_Versions_" in name:
            continue
        if "_Configuration_" in name:
            agrees = ast.literal_eval(ours[name]) == ast.literal_eval(str(expected))
        elif given is None or wanted is None or name.endswith("_Hash"):
            agrees = ours[name] == str(expected)
        else:
            agrees = all(
                math.isclose(one, other, rel_tol=tolerance, abs_tol=1e-9)
                for one, other in zip(given, wanted, strict=True)
            )
        if not agrees:
            found.append(f"{name}: {ours[name]} for {expected}")
    return found
