"""The groups of the repeatability bank that describe shapes and points. Arrays are [z, y, x]."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import filters, measure

import maps_oracle

Array = NDArray[Any]
Features = dict[str, float]

FOUR = ("mean", "median", "sd", "iqr")
DIVISORS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Scene:
    image: Array
    lesion: Array
    gland: Array
    spacing: tuple[float, ...]

    def crop(self, *margins: int) -> "Scene":
        sides = ndimage.find_objects((self.lesion | self.gland).astype(np.uint8))[0]
        box = tuple(
            slice(max(side.start - margin, 0), side.stop + margin)
            for side, margin in zip(sides, margins, strict=True)
        )
        return Scene(self.image[box], self.lesion[box], self.gland[box], self.spacing)

    def resample(self, spacing: Sequence[float], margins: Sequence[int]) -> "Scene":
        """About the image's centre, and only as far as the margins around the regions."""
        image, lesion, gland = self.image, self.lesion, self.gland
        for axis in range(3):
            size, step = image.shape[axis], spacing[axis] / self.spacing[axis]
            step = 1 if abs(step - 1) < 1e-4 else step
            count = int(np.ceil(size / step * (1 - 1e-6)))
            places = (size - 1) / 2 + step * (np.arange(count) - (count - 1) / 2)
            # A tie goes to the higher index, in spite of a rounded header.
            nearest = np.floor(places + 0.5 + 1e-3 / self.spacing[axis]).astype(int)
            nearest = nearest.clip(0, size - 1)
            others = tuple({0, 1, 2} - {axis})
            used = np.flatnonzero(np.take((lesion | gland).any(others), nearest))
            kept = slice(max(used[0] - margins[axis], 0), used[-1] + 1 + margins[axis])
            places = places[kept].clip(0, size - 1)
            below = image.take(places.astype(int), axis)
            above = image.take(np.ceil(places).astype(int), axis)
            shares = np.expand_dims(places % 1, others)
            image = below + shares * (above - below)
            lesion, gland = (mask.take(nearest[kept], axis) for mask in (lesion, gland))
        return Scene(image, lesion, gland, tuple(spacing))

    def slices(self) -> Iterator[tuple[Array, tuple[Array, Array]]]:
        """Each slice of the regions, with the lesion and the rest of the gland."""
        for image, lesion, gland in zip(self.image, self.lesion, self.gland, strict=True):
            if lesion.any() or gland.any():
                yield image, (lesion, gland & ~lesion)


def quotient(above: float, below: float) -> float:
    return above / below if below else 0.0


def mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if len(values) else 0.0


def describe(title: str, names: Sequence[str], own: Any, other: Any = ()) -> Features:
    """An empty list has statistics of 0."""
    lists = [np.asarray(each if len(each) else [0], float) for each in (own, other)]
    rules = maps_oracle.Conventions()
    return {
        f"{title}-{name}": maps_oracle.measure(name, lists[0], lists[1], rules, None)
        for name in names
    }


def spreads(points: Array) -> Array | None:
    return points.var(axis=0, ddof=1) / np.sqrt(len(points)) if len(points) > 3 else None


def mesh(mask: Array, side: float, method: str) -> tuple[Array, Array]:
    vertices, faces, _, _ = measure.marching_cubes(np.pad(mask, 1), 0.5, method=method)
    return side * vertices.astype(float), faces


def surface(scene: Scene, method: str = "lorensen") -> Features:
    side = min(scene.spacing[1:])
    cubes = scene.resample([side] * 3, [0] * 3)
    vertices, faces = mesh(cubes.lesion, side, method)
    area = measure.mesh_surface_area(vertices, faces)
    first, second, third = vertices[faces.T]
    normals = np.cross(second - first, third - first)
    volume = np.sum(first * normals) / 6
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    order = np.lexsort((np.minimum(starts, ends), np.maximum(starts, ends)))
    one, other = normals[order[::2] // 3], normals[order[1::2] // 3]
    edges = (vertices[ends] - vertices[starts])[order[::2]]
    lengths = np.linalg.norm(edges, axis=1)
    angles = np.arctan2(np.sum(np.cross(one, other) * edges, 1) / lengths, np.sum(one * other, 1))
    return {
        "surface(area)": area,
        "surface(area_to_volume)": area / abs(volume),
        "surface(area_to_gland)": area
        / measure.mesh_surface_area(*mesh(cubes.gland, side, method)),
        "surface(curvature)": np.sign(volume) * np.sum(lengths * angles) / (2 * area),
    }


def harris_response(grey: Array, block: int, aperture: int, k: float, exact: bool) -> Array:
    """OpenCV works in single precision, so its rounding decides between equal neighbours. With
    `exact`, its steps are taken in double precision, and checked against its own result."""
    single = np.abs(cv2.cornerHarris(grey, block, aperture, k))
    if not exact:
        return np.asarray(single)
    across, down = (cv2.Sobel(grey, cv2.CV_64F, x, 1 - x, ksize=aperture) for x in (1, 0))
    xx, xy, yy = (
        cv2.boxFilter(product, -1, (block, block), normalize=False)
        for product in (across * across, across * down, down * down)
    )
    response = np.abs(xx * yy - xy * xy - k * (xx + yy) ** 2)
    scale = (255.0 * block * 2 ** (aperture - 1)) ** 4
    assert np.abs(response - scale * single.astype(float)).max() <= 1e-5 * ((xx + yy) ** 2).max()
    return np.asarray(response)


def peaks(response: Array, mask: Array) -> Array:
    masked = response * mask
    return np.argwhere((masked > 0) & (masked == cv2.dilate(masked, np.ones((3, 3), np.uint8))))


def good_features(grey: Array, mask: Array, quality: float, distance: float) -> Array:
    found = cv2.goodFeaturesToTrack(grey, 1000, quality, distance, mask=mask.astype(np.uint8))
    return np.empty((0, 2)) if found is None else np.reshape(found, (-1, 2))[:, ::-1].astype(float)


def corner_features(title: str, by_slice: list[list[Array]]) -> Features:
    own, rest = (sum(len(points[side]) for points in by_slice) for side in (0, 1))
    pairs = [(spreads(lesion), spreads(other)) for lesion, other in by_slice]
    owns = [each for each, _ in pairs if each is not None]
    own_spread = mean([each.mean() for each in owns])
    rest_spread = mean([each.mean() for _, each in pairs if each is not None])
    ratios = [quotient(a.mean(), b.mean()) for a, b in pairs if a is not None and b is not None]
    values = {
        "count": own,
        "rest_count": rest,
        "count_ratio": quotient(own, rest),
        "larger_spread": mean([each.max() for each in owns]),
        "smaller_spread": mean([each.min() for each in owns]),
        "mean_spread": own_spread,
        "spread_ratio": mean(ratios),
        "relative_spread": quotient(own_spread, own_spread + rest_spread),
    }
    return {f"{title},{name})": value for name, value in values.items()}


def corners(scene: Scene, exact: bool = True) -> Features:
    def pixels(length: float) -> float:
        return round(length / mean(scene.spacing[1:]), 4)

    low = scene.image.min((1, 2), keepdims=True)
    span = np.ptp(scene.image, axis=(1, 2), keepdims=True)
    grey = (255 * ((scene.image - low) / np.where(span > 0, span, 1)) + 0.5).astype(np.uint8)
    margin = 6 + int(pixels(2))
    cropped = Scene(grey, scene.lesion, scene.gland, scene.spacing).crop(0, margin, margin)
    found: dict[str, list[list[Array]]] = {}
    for plane, masks in cropped.slices():
        for aperture, size, k in itertools.product((1, 3, 7), (2, 3, 4), (0.01, 0.05, 0.5)):
            response = harris_response(plane, max(int(pixels(size) + 0.5), 1), aperture, k, exact)
            points = [peaks(response, mask) * scene.spacing[1:] for mask in masks]
            found.setdefault(f"harris({size},{aperture},{k}", []).append(points)
        for quality in (0.001, 0.05, 0.1):
            points = [
                good_features(plane, mask, quality, pixels(2)) * scene.spacing[1:] for mask in masks
            ]
            found.setdefault(f"shi-tomasi({quality}", []).append(points)
    return {
        name: value
        for title in found
        for name, value in corner_features(title, found[title]).items()
    }


def orientation(piece: Any) -> float:
    """As regionprops has it, unless rounding would decide it for a symmetric object."""
    (a, b), (_, c) = piece.inertia_tensor
    if abs(b) > 1e-9:
        return float(piece.orientation)
    return -np.pi / 4 if abs(a - c) < 1e-9 else 0.0 if c > a else np.pi / 2


def object_features(title: str, by_slice: list[list[Any]]) -> Features:
    properties = {
        "area": "area",
        "eccentricity": "eccentricity",
        "major_axis": "axis_major_length",
        "minor_axis": "axis_minor_length",
        "intensity": "intensity_mean",
        "perimeter": "perimeter",
    }
    sides = [[piece for pieces in by_slice for piece in pieces[side]] for side in (0, 1)]
    features = {
        f"{title},all)-count": float(len(sides[0])),
        f"{title},all)-relative_count": quotient(len(sides[0]), len(sides[0]) + len(sides[1])),
    }
    for name, key in properties.items():
        lists = ([piece[key] for piece in side] for side in sides)
        features |= describe(f"{title},{name})", (*FOUR, "relative_mean"), *lists)
    angles = ([orientation(piece) for piece in side] for side in sides)
    features |= describe(f"{title},orientation)", ("sd", "iqr", "relative_mean"), *angles)
    widths = (
        [
            width.mean()
            for pieces in by_slice
            if (width := spreads(np.array([piece.centroid for piece in pieces[side]]))) is not None
        ]
        for side in (0, 1)
    )
    return features | describe(f"{title},spread)", ("mean", "median", "relative_mean"), *widths)


def frangi(plane: Array) -> Array:
    """scikit-image has a fixed floor of 1e-10 for curvatures, which shows in small units."""
    return np.asarray(filters.frangi(plane * (2.0**40 / (np.abs(plane).max() or 1))))


def edge_objects(scene: Scene) -> Features:
    whole = scene.resample((scene.spacing[0], 1, 1), (0, 10**6, 10**6))
    features: Features = {}
    for name, respond in (("frangi", frangi), ("scharr", filters.scharr)):
        by_slice = []
        for plane, masks in whole.slices():
            response = respond(plane)
            above = response > filters.threshold_otsu(response)
            by_slice.append(
                [measure.regionprops(measure.label(above & mask), plane) for mask in masks]
            )
        features |= object_features(f"objects({name}", by_slice)
    return features


def level_set(scene: Scene, divisor: int) -> list[Array]:
    """Its slices that have some pixel."""
    near = Scene(scene.image, scene.lesion, scene.lesion, scene.spacing).crop(0, 1, 1)
    values = near.image[near.lesion]
    limit = values.min() + np.ptp(values) / divisor if divisor > 1 else np.inf
    return [plane.astype(np.uint8) for plane in near.lesion & (near.image <= limit) if plane.any()]


def defects_of(contour: Array) -> Array:
    """By defect, its start, end and furthest point. OpenCV's own hull indices are out of order
    where a contour passes a pixel twice, so they are matched along the contour."""
    points = contour[:, 0]
    hull = cv2.convexHull(np.unique(points, axis=0), clockwise=True)[:, 0]
    if len(hull) < 3:
        return np.empty((0, 3, 2))
    indices = [0]
    for corner in np.roll(hull, -np.flatnonzero((hull == points[0]).all(1))[0], axis=0)[1:]:
        indices.append(indices[-1] + np.flatnonzero((points[indices[-1] :] == corner).all(1))[0])
    defects = cv2.convexityDefects(contour, np.array(indices, np.int32))
    return np.empty((0, 3, 2)) if defects is None else points[np.reshape(defects, (-1, 4))[:, :3]]


def contour_lists(plane: Array, spacing: Array) -> dict[str, Any]:
    outlines = cv2.findContours(plane, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = max(
        (np.reshape(each, (-1, 1, 2)) for each in outlines),
        key=lambda each: (cv2.contourArea(each), len(each), -each[0, 0, 1], -each[0, 0, 0]),
    )
    steps = (contour - np.roll(contour, 1, axis=0))[:, 0] * spacing
    perimeter = np.hypot(*steps.T).sum()
    area = cv2.contourArea(contour) * spacing.prod()
    start, end, far = (defects_of(contour) * spacing).transpose(1, 2, 0)
    chords = np.hypot(*(end - start))
    areas = np.abs((end - start)[0] * (far - start)[1] - (end - start)[1] * (far - start)[0]) / 2
    return {
        "perimeter": [perimeter],
        "area": [area],
        "defect_area": areas,
        "defect_chord": chords,
        "defect_depth": 2 * areas / chords,
        "chords_to_perimeter": [quotient(chords.sum(), perimeter)],
        "depth_to_area": [quotient(mean(2 * areas / chords), area)],
        "defects": [len(chords)],
    }


def contours(scene: Scene) -> Features:
    features: Features = {}
    for divisor in DIVISORS:
        spacing = np.array(scene.spacing[:0:-1])
        by_slice = [contour_lists(plane, spacing) for plane in level_set(scene, divisor)]
        for name in by_slice[0]:
            values = np.concatenate([lists[name] for lists in by_slice])
            names = FOUR[:1] if name == "defects" else FOUR
            features |= describe(f"contour({divisor},{name})", names, values)
    return features


def invariants(plane: Array) -> Array:
    """What rounding leaves of an invariant that symmetry makes 0 is taken as 0."""
    eta = measure.moments_normalized(measure.moments_central(plane))
    a, b = eta[3, 0] + eta[1, 2], eta[0, 3] + eta[2, 1]
    eighth = eta[1, 1] * (a * a - b * b) - (eta[2, 0] - eta[0, 2]) * a * b
    values = np.array([*measure.moments_hu(eta), eighth])
    values[np.abs(values) < 1e-26] *= np.arange(8)[np.abs(values) < 1e-26] > 3
    second, third, lopsided = np.sqrt(values[1:4])
    sixth, fourth = third * lopsided**3, second * lopsided**2
    scales = np.array([0, 0, 0, 0, sixth, fourth, sixth, fourth])
    values[(np.abs(values) < 1e-10 * scales) | ((scales == 0) & (np.arange(8) > 3))] = 0
    return values


def slice_hu(scene: Scene) -> Features:
    features: Features = {}
    for divisor in DIVISORS:
        by_slice = np.array([invariants(plane) for plane in level_set(scene, divisor)])
        for number, values in enumerate(by_slice.T, 1):
            cancels = abs(values.mean()) <= 1e-9 * values.std()
            features[f"slice-hu({divisor},{number})-cv"] = (
                0 if cancels else values.std() / values.mean()
            )
    return features
