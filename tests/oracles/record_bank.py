"""Records bank.json: small generated exams, and the oracle's features of each."""

import importlib.metadata
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from scipy import ndimage
from skimage import filters

import bank_oracle
import bank_shapes
import recording
from bank_shapes import Array, Scene
from record_texture import fingerprint

LIBRARIES = ("numpy", "scipy", "scikit-image", "mahotas", "PyWavelets")
SHAPES = ("3D shape", "2D curvature", "2D Hu")


def ellipsoid(shape: tuple[int, ...], centre: tuple[float, ...], radii: tuple[float, ...]) -> Array:
    offsets = (np.indices(shape).T - centre) / radii
    return np.asarray(np.linalg.norm(offsets, axis=-1).T < 1)


def cases() -> Iterator[tuple[str, Scene, float, tuple[str, ...]]]:
    """With whole numbers, what they are divided by, and the groups to record if not all."""
    random = np.random.default_rng(0)

    def tissue(shape: tuple[int, ...]) -> Array:
        smooth = ndimage.gaussian_filter(random.normal(0, 1500, shape), (0.5, 1.2, 1.2))
        return np.asarray(np.round(900 + smooth + random.normal(0, 60, shape)))

    def exam(shape: Any, spacing: Any, centre: Any, radii: Any, gland: Any = None) -> Scene:
        lesion = ellipsoid(shape, centre, radii) & (random.random(shape) < 0.93)
        middle = (np.array(shape) - 1) / 2
        whole = ellipsoid(shape, tuple(middle), gland or tuple(0.45 * np.array(shape)))
        return Scene(tissue(shape), lesion, whole, spacing)

    yield "inside", exam((5, 38, 41), (5, 1.12, 1.12), (2, 20, 17), (1.7, 8, 10)), 1, ()
    corner = exam((3, 22, 19), (3, 2, 2), (0, 1, 17), (2.5, 8, 7), (3, 13, 12))
    yield "in a corner, in small units", corner, 1e6, ()
    fine = exam((4, 36, 30), (2.2, 0.5, 0.7), (1.5, 24, 11), (1.8, 9, 8))
    yield "fine oblong pixels", fine, 7, ()
    one = exam((1, 24, 25), (4, 1, 1), (0, 12, 12), (1, 5, 7), (1, 11, 11))
    yield "one slice", Scene(one.image - 900, one.lesion, one.gland, one.spacing), 1, ()
    voxel = exam((3, 17, 18), (3, 2, 2), (1, 8, 8), (0.5, 0.5, 0.5))
    yield "one voxel", voxel, 1, ()
    for share in (0.3, 0.5, 0.75):
        specks = random.random((12, 11, 12)) < share
        scene = Scene(tissue(specks.shape) // 100, specks, np.ones_like(specks), (1.5, 1.5, 1.5))
        yield f"specks on {share} of the voxels", scene, 1, (*SHAPES, "Edge objects")


def digits(mask: Array) -> str:
    return "".join(str(int(each)) for each in mask.ravel())


def record(name: str, scene: Scene, divisor: float, groups: tuple[str, ...]) -> dict[str, Any]:
    scaled = Scene(scene.image / divisor, scene.lesion, scene.gland, scene.spacing)
    recorded = {}
    for title in groups or bank_oracle.GROUPS:
        features = bank_oracle.GROUPS[title](scaled)
        names = sorted(features)
        values = [float(f"{features[each]:.9g}") for each in names]
        recorded[title] = {"fingerprint": fingerprint(names), "values_by_sorted_name": values}
    return {
        "name": name,
        "size": scene.image.shape[::-1],
        "spacing": scene.spacing[::-1],
        "numerators": scene.image.astype(int).ravel().tolist(),
        "divisor": divisor,
        "lesion": digits(scene.lesion),
        "gland": digits(scene.gland),
        "groups": recorded,
    }


def cubes() -> list[list[float]]:
    """The area, volume and curvature of each region of 2 by 2 by 2 voxels."""
    measures = []
    for case in range(1, 256):
        mask = np.reshape([case >> corner & 1 for corner in range(8)], (2, 2, 2)) > 0
        area, ratio, _, curvature = bank_shapes.surface(
            Scene(1.0 * mask, mask, mask, (1, 1, 1))
        ).values()
        measures.append([round(each, 9) for each in (area, area / ratio, curvature * area)])
    return measures


def ridges() -> list[dict[str, Any]]:
    """Frangi's response to broad waves, which the widest scales see best, and to noise."""
    random = np.random.default_rng(1)
    records = []
    for height, width, blur in ((44, 53, 5), (9, 4, 0), (2, 12, 0)):
        plane = np.round(1e4 * ndimage.gaussian_filter(random.normal(size=(height, width)), blur))
        response = filters.frangi(plane).round(7).ravel().tolist()
        pixels = plane.astype(int).ravel().tolist()
        records.append({"size": [width, height], "pixels": pixels, "response": response})
    return records


def main() -> None:
    versions = {name: importlib.metadata.version(name) for name in LIBRARIES}
    document = {
        "versions": versions | {"OpenCV": cv2.__version__},
        "cubes": cubes(),
        "ridges": ridges(),
        "cases": [record(*case) for case in cases()],
    }
    recording.save("bank", document, first_key="name")


if __name__ == "__main__":
    main()
