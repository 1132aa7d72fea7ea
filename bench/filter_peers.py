"""Times one package's filters, in whichever Python has it. filters.py starts it.

filter_peers.py PEER FOLDER filters image.npy, leaves a sample of each response beside it, and
prints the fastest times as JSON.
"""

import importlib
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import harness

Array = NDArray[Any]
Jobs = dict[str, Callable[[Array], Array]]

SAMPLE = np.s_[::5, ::5]  # Of a response, for comparing.
FILTERS = {
    "Mean of 5": "mean",
    "LoG": "log",
    "Laws energy": {"laws": {"pooling": "maximum", "energy_distance": 7}},
    "Gabor in 8 directions": {"gabor": {"ellipticity": 1.5, "orientations": 8}},
    "db3 LLH": {"wavelet": {"bands": ["LLH"]}},
    "db3 LLH over rotations": {"wavelet": {"bands": ["LLH"], "pooling": "mean"}},
    "db3 level 2 HHH over rotations": {
        "wavelet": {"bands": ["HHH"], "level": 2, "pooling": "mean"}
    },
    "Simoncelli": "simoncelli",
}


def scipy_jobs() -> Jobs:
    """The filters that take it one call, or one for each axis."""
    ndimage = importlib.import_module("scipy.ndimage")
    wavelet = importlib.import_module("pywt").Wavelet("db3")

    def band(image: Array) -> Array:
        for axis, weights in enumerate([wavelet.dec_lo, wavelet.dec_lo, wavelet.dec_hi]):
            image = ndimage.convolve1d(image, [*weights, 0], axis)
        return image

    return {
        "Mean of 5": partial(ndimage.uniform_filter, size=5),
        "LoG": partial(ndimage.gaussian_laplace, sigma=1.5),
        "db3 LLH": band,
    }


def pictologics_jobs() -> Jobs:
    # It would otherwise compile all its features first, for minutes.
    os.environ["PICTOLOGICS_DISABLE_WARMUP"] = os.environ["PICTOLOGICS_NUM_THREADS"] = "1"
    filters = importlib.import_module("pictologics.filters")

    def mirrored(name: str, **settings: Any) -> Callable[[Array], Array]:
        return partial(getattr(filters, name), boundary="mirror", **settings)

    turned = partial(mirrored, rotation_invariant=True)
    return {
        "Mean of 5": mirrored("mean_filter", support=5),
        "LoG": mirrored("laplacian_of_gaussian", sigma_mm=1.5),
        "Laws energy": turned("laws_filter", kernels="L5E5E5", compute_energy=True),
        "Gabor in 8 directions": turned(
            "gabor_filter", sigma_mm=5, lambda_mm=2, gamma=1.5, delta_theta=np.pi / 8
        ),
        "db3 LLH": mirrored("wavelet_transform", wavelet="db3", decomposition="LLH"),
        "db3 LLH over rotations": turned("wavelet_transform", wavelet="db3", decomposition="LLH"),
        "db3 level 2 HHH over rotations": turned(
            "wavelet_transform", wavelet="db3", decomposition="HHH", level=2
        ),
        "Simoncelli": filters.simoncelli_wavelet,
    }


def main(peer: str, folder: Path) -> None:
    image = np.ascontiguousarray(np.load(folder / "image.npy"), np.float32)
    seconds = {}
    for title, job in {"SciPy": scipy_jobs, "pictologics": pictologics_jobs}[peer]().items():
        timed = harness.time_call(partial(job, image), 5)
        np.save(folder / f"{peer} {title}.npy", timed.result[SAMPLE])
        seconds[title] = timed.seconds
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
