"""Records pair_maps.json: the haralick and collage maps of small generated images."""

from typing import Any

import mahotas
import numpy as np
import scipy
from scipy import ndimage

import pair_map_oracle as oracle
import recording

SHAPE = (2, 13, 19)


def case(family: str, settings: dict[str, Any], seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    image = np.rint(ndimage.gaussian_filter(random.normal(0, 900, SHAPE), (0, 1, 1)))
    # A flat corner, and a ramp whose gradient points exactly along a diagonal.
    image[0, :7, :8] = 40
    image[1, :7, :8] = 9 * np.subtract.outer(np.arange(7), np.arange(8))
    gland = np.zeros(SHAPE, bool)
    gland[:, :10, :15] = True
    voxels = random.random(SHAPE) < 0.04
    voxels[:, 0, :3] = voxels[1, -2:, -4:] = True
    if family == "haralick":
        picture = oracle.grey_levels(image, gland, settings["levels"])
        sides, levels = settings["windows"], settings["levels"]
    else:
        picture = oracle.angle_levels(image, settings["gradient_window"], settings["angles"])
        sides, levels = [settings["window"]], settings["angles"]
    values = np.concatenate([oracle.maps(picture, voxels, side, levels) for side in sides])
    return {
        "families": [{family: settings}],
        "size": SHAPE[::-1],
        "image": image.astype(int).ravel().tolist(),
        "gland": "".join(map(str, gland.ravel().astype(int))),
        "voxels": "".join(map(str, voxels.ravel().astype(int))),
        "maps": [[float(f"{value:.12g}") for value in row] for row in values],
    }


def main() -> None:
    cases = [
        case("haralick", {"windows": [3, 5, 7], "levels": 128}, 1),
        case("haralick", {"windows": [3, 9], "levels": 4}, 2),
        case("haralick", {"windows": [5, 31], "levels": 1000}, 3),
        case("collage", {"gradient_window": 11, "window": 5, "angles": 64}, 4),
        case("collage", {"gradient_window": 3, "window": 3, "angles": 16}, 5),
    ]
    versions = {module.__name__: module.__version__ for module in (mahotas, np, scipy)}
    recording.save("pair_maps", {"versions": versions, "cases": cases})


if __name__ == "__main__":
    main()
