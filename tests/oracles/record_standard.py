"""Records standard.json: PyRadiomics' shape and first order on rough masks, and by brute force
IBSI's hull, autocorrelation and intensity peaks."""

import logging
from typing import Any

import numpy as np
import radiomics
import scipy
import skimage
from scipy import ndimage, spatial

import grey_matrix_oracle as oracle
import recording
from grey_matrix_oracle import Array
from record_grey_matrices import SPACING, case, noise, scene

SHAPE = (13, 20, 31)
PYRADIOMICS = {"convention": "pyradiomics"}


def with_families(families: list[Any], mask: Array, values: dict[str, float]) -> dict[str, Any]:
    return case(mask, {}, values) | {"families": families}


def peer_values(image: Array, mask: Array, kind: str, **parameters: Any) -> dict[str, float]:
    """Its extractor crops to the mask, which decides the volume of a mesh with holes."""
    box = ndimage.find_objects(mask.astype(int))[0]
    return oracle.pyradiomics(image[box], mask[box], SPACING, parameters, [kind])


def usual_case(image: Array, mask: Array, parameters: dict[str, Any]) -> dict[str, Any]:
    settings = {"bin_width": parameters.get("binWidth", 0), "bins": parameters.get("binCount", 0)}
    shift = {"shift": parameters.get("voxelArrayShift", 0)}
    families = [{"morphology": PYRADIOMICS}, {"statistics": PYRADIOMICS | settings | shift}]
    values = peer_values(image, mask, "shape") | peer_values(
        image, mask, "firstorder", **parameters
    )
    return with_families(families, mask, values)


def planar_case(image: Array, mask: Array, dimension: int) -> dict[str, Any]:
    mask = mask & (np.indices(SHAPE)[dimension] == 4)
    values = peer_values(image, mask, "shape2D", force2D=True, force2Ddimension=dimension)
    return with_families([{"planar_shape": {"slice_axis": 2 - dimension}}], mask, values)


def brute_force_case(image: Array, outline: Array) -> dict[str, Any]:
    spacing = np.array(SPACING[::-1])
    mask = outline & ~np.isnan(image)
    points, values = np.argwhere(mask) * spacing, image[mask]
    weights = spatial.distance.squareform(1 / spatial.distance.pdist(points))
    gaps = values - values.mean()
    scale = weights.sum() * (gaps @ gaps)
    present = ~np.isnan(image)
    distances = spatial.distance.cdist(points, np.argwhere(present) * spacing)
    is_near = distances <= (3000 / 4 / np.pi) ** (1 / 3)
    means = is_near @ image[present] / is_near.sum(1)
    vertices = skimage.measure.marching_cubes(np.pad(outline, 1), 0.5)[0] * spacing
    hull = spatial.ConvexHull(vertices)
    results = {
        "morph_diam": spatial.distance.pdist(vertices[hull.vertices]).max(),
        "morph_moran_i": len(values) * gaps @ weights @ gaps / scale,
        "morph_geary_c": (len(values) - 1)
        / 2
        * (weights * (gaps - gaps[:, None]) ** 2).sum()
        / scale,
        "loc_peak_loc": means[values == values.max()].max(),
        "loc_peak_glob": means.max(),
    }
    families = [{"morphology": {"features": list(results)[:3]}}, "local_intensity"]
    return with_families(families, outline, results) | {"hull": [hull.volume, hull.area]}


def main() -> None:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    image = noise(1, SHAPE, 80)
    speckle = np.random.default_rng(2).random(SHAPE)
    blobs = noise(3, SHAPE, 10) > 3
    pair = np.zeros(SHAPE, bool)
    pair[2, 3, 4] = pair[3, 4, 5] = True
    one_slice = blobs & (np.indices(SHAPE)[0] == 6)
    masks = [speckle < 0.5, blobs, speckle < 0.01, one_slice, pair]
    settings: list[dict[str, Any]] = [{"binWidth": 25}, {"binCount": 9, "voxelArrayShift": 300}]
    holed = np.where(speckle > 0.97, np.nan, image.clip(max=100))
    holed[pair] = 1, 2
    scenes = [
        scene(
            image,
            [usual_case(image, mask, settings[index % 2]) for index, mask in enumerate(masks[:4])],
        ),
        scene(image, [planar_case(image, mask, axis) for mask in masks[:2] for axis in range(3)]),
        scene(holed, [brute_force_case(holed, mask) for mask in masks]),
    ]
    versions = {module.__name__: module.__version__ for module in (radiomics, scipy, skimage, np)}
    recording.save("standard", {"versions": versions, "scenes": scenes})


if __name__ == "__main__":
    main()
