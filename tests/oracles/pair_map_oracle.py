"""The maps of the haralick and collage families, a window at a time with mahotas."""

from typing import Any

import numpy as np
from mahotas.features.texture import haralick_features
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]

# Our measures among mahotas' thirteen. The difference average follows them.
MAHOTAS_POSITIONS = [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12]


def measures(window: Array, levels: int) -> list[float]:
    matrix = np.zeros((levels, levels), np.int32)
    for first, second in (
        (window[:, :-1], window[:, 1:]),
        (window[:-1], window[1:]),
        (window[:-1, :-1], window[1:, 1:]),
        (window[:-1, 1:], window[1:, :-1]),
    ):
        np.add.at(matrix, (first, second), 1)
    matrix = matrix + matrix.T
    rows, columns = np.nonzero(matrix)
    gap = np.average(np.abs(rows - columns), weights=matrix[rows, columns])
    values = haralick_features([matrix], use_x_minus_y_variance=True)[0]
    return [*values[MAHOTAS_POSITIONS], gap]


def maps(picture: Array, voxels: Array, side: int, levels: int) -> Array:
    """By measure, the values at the marked voxels of a volume of levels."""
    padded = np.pad(picture, [(0, 0), *2 * [2 * (side // 2,)]], "symmetric")
    return np.transpose(
        [measures(padded[z, y : y + side, x : x + side], levels) for z, y, x in np.argwhere(voxels)]
    )


def grey_levels(image: Array, gland: Array, levels: int) -> Array:
    low, high = image[gland].min(), image[gland].max()
    nearest = np.floor((levels - 1) * (image - low) / (high - low) + 0.5)
    return np.asarray(np.clip(nearest, 0, levels - 1), int)


def angle_levels(image: Array, side: int, bins: int) -> Array:
    down, across = np.gradient(image.astype(float), axis=(1, 2))

    def total(values: Array) -> Array:
        return np.asarray(ndimage.convolve(values, np.ones((1, side, side)), mode="reflect"))

    angle = np.arctan2(2 * total(across * down), total(across**2) - total(down**2)) / 2
    return np.asarray(np.floor(np.mod(angle, np.pi) / np.pi * bins) % bins, int)
