"""Records responses.json: PyRadiomics' image types, and IBSI's filters written out in full."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pywt
import radiomics
import scipy
import SimpleITK as sitk
import skimage
from numpy.typing import NDArray
from radiomics import imageoperations
from scipy import ndimage

import recording

Array = NDArray[np.float64]
Case = tuple[str, dict[str, Any], dict[str, Array]]

SIZE = (37, 14, 7)  # Arrays are indexed by x, y and z.
SPACING = (0.6, 0.8, 2.5)
MODES = {
    "mirror": "symmetric",
    "reflect": "reflect",
    "zero": "constant",
    "nearest": "edge",
    "periodic": "wrap",
}
LAWS = {"E3": [-1, 0, 1], "L5": [1, 4, 6, 4, 1], "E5": [-1, -2, 0, 2, 1], "W5": [-1, 2, 0, -2, 1]}


def pad(image: Array, widths: Any, padding: str) -> Array:
    mode: Any = MODES[padding]
    return np.asarray(np.pad(image, widths, mode))


def convolve(image: Array, kernel: NDArray[Any], padding: str) -> Array:
    kernel = np.atleast_3d(kernel)
    padded = pad(image, [(side // 2, side // 2) for side in kernel.shape], padding)
    return np.asarray(scipy.signal.fftconvolve(padded, kernel, "valid"))


def outer(kernels: list[Any]) -> Array:
    """The product of kernels, centred in a square or cube."""
    side = max(map(len, kernels))
    product = np.ones(())
    for kernel in kernels:
        product = np.multiply.outer(product, np.pad(kernel, (side - len(kernel)) // 2))
    return product


def pooled(image: Array, kernels: list[Array], pooling: str, padding: str) -> Array:
    """Applies the kernels in turn, under each rotation of them all."""
    dimensions = kernels[0].ndim
    responses = []
    for order in itertools.permutations(range(dimensions)):
        for signs in itertools.product((1, -1), repeat=dimensions):
            if np.linalg.det(np.eye(dimensions)[list(order)] * signs) > 0:
                response = image
                for kernel in kernels:
                    turned = kernel.transpose(order)[tuple(slice(None, None, s) for s in signs)]
                    response = convolve(response, turned, padding)
                responses.append(response)
    pools = {"none": responses[0], "mean": np.mean(responses, 0), "maximum": np.max(responses, 0)}
    return np.asarray(pools[pooling])


def wavelet_kernels(name: str, band: str, level: int) -> list[Array]:
    filters = {"L": pywt.Wavelet(name).dec_lo, "H": pywt.Wavelet(name).dec_hi}
    return [
        outer([np.append(np.kron(filters[letter], np.eye(2**step)[0]), 0) for letter in letters])
        for step, letters in enumerate(["L" * len(band)] * (level - 1) + [band])
    ]


def gabor(image: Array, angles: list[float], planes: list[tuple[int, ...]], padding: str) -> Array:
    responses = []
    for axes, angle in itertools.product(planes, np.radians(angles)):
        x, y = np.meshgrid(*(np.arange(-30, 31) * SPACING[a] for a in axes[:2]), indexing="ij")
        turned = (x + 1j * y) * np.exp(-1j * angle)
        kernel = np.exp(
            -(turned.real**2 + (0.8 * turned.imag) ** 2) / 8 + 2j * np.pi * turned.real / 3
        )
        response = np.abs(convolve(image.transpose(axes), kernel, padding))
        responses.append(response.transpose(np.argsort(axes)))
    return np.asarray(np.mean(responses, 0))


def simoncelli(image: Array, level: int, dimensions: int) -> Array:
    axes = range(dimensions)
    grids = np.meshgrid(*(np.linspace(-1, 1, image.shape[a]) for a in axes), indexing="ij")
    radius = np.linalg.norm(grids, axis=0) * 2 ** (level - 1)
    gain = np.fft.ifftshift(np.cos(np.pi / 2 * np.log2(2 * radius.clip(0.25, 1))))
    return np.fft.ifftn(np.fft.fftn(image, axes=axes) * np.atleast_3d(gain), axes=axes).real


def separable_cases(image: Array) -> Iterator[Case]:
    settings: dict[str, Any]
    for padding in MODES:
        mean = convolve(image, np.ones((17, 17, 17)), padding) / 17**3
        yield "mean", {"side": 17, "padding": padding}, {"mean-17-3D": mean}
        response = pooled(image, wavelet_kernels("db2", "HLH", 2), "none", padding)
        settings = {"wavelet": "db2", "bands": ["HLH"], "level": 2, "padding": padding}
        yield "wavelet", settings, {"db2-2-HLH": response}
    for name, band, level, pooling in [
        ("sym4", "LHL", 1, "mean"),
        ("coif1", "LH", 1, "mean"),
        ("haar", "HHL", 3, "mean"),
        ("bior2.2", "LLH", 1, "maximum"),
    ]:
        response = pooled(image, wavelet_kernels(name, band, level), pooling, "mirror")
        settings = {"wavelet": name, "bands": [band], "level": level, "pooling": pooling}
        yield (
            "wavelet",
            settings,
            {f"{name}-{level}-{band}-{pooling.removesuffix('imum')}": response},
        )
    for names in (["E3", "L5", "W5"], ["E5", "W5"], ["E5", "E5", "E5"]):
        kernel = outer([np.array(LAWS[name]) / np.linalg.norm(LAWS[name]) for name in names])
        response = pooled(image, [kernel], "maximum", "periodic")
        energy = convolve(np.abs(response), outer([np.ones(5) / 5] * len(names)), "periodic")
        settings = {"kernels": "".join(names), "pooling": "maximum", "padding": "periodic"}
        yield "laws", settings, {f"laws-{''.join(names)}-max": response}
        yield (
            "laws",
            settings | {"energy_distance": 2},
            {f"laws-{''.join(names)}-max-energy2": energy},
        )
    for dimensions in (2, 3):
        sigmas = 2 / np.array(SPACING) * (np.arange(3) < dimensions)
        response = np.sum(
            [
                ndimage.gaussian_filter(image, sigmas, 2 * (np.arange(3) == axis))
                * (SPACING[0] / SPACING[axis]) ** 2
                for axis in range(dimensions)
            ],
            0,
        )
        yield "log", {"sigma_mm": 2, "dimensions": dimensions}, {f"log-2mm-{dimensions}D": response}


def spectral_cases(image: Array) -> Iterator[Case]:
    wave = {"sigma_mm": 2, "wavelength_mm": 3, "ellipticity": 0.8}
    response = gabor(image, [30], [(0, 1, 2)], "zero")
    yield (
        "gabor",
        wave | {"angle_deg": 30, "padding": "zero"},
        {"gabor-2mm-3mm-0.8-30deg-1-2D": response},
    )
    response = gabor(image, [0, 60, 120], [(0, 1, 2), (0, 2, 1), (1, 2, 0)], "mirror")
    yield (
        "gabor",
        wave | {"orientations": 3, "three_planes": True},
        {"gabor-2mm-3mm-0.8-0deg-3-3D": response},
    )
    for level, dimensions in [(1, 3), (2, 3), (2, 2)]:
        response = simoncelli(image, level, dimensions)
        yield (
            "simoncelli",
            {"level": level, "dimensions": dimensions},
            {f"simoncelli-{level}-{dimensions}D": response},
        )
    response = simoncelli(pad(image, [(8, 9), (8, 8), (8, 9)], "mirror"), 1, 3)[8:-9, 8:-8, 8:-9]
    yield "simoncelli", {"padding": "mirror"}, {"simoncelli-1-3D": response}


def peer(image: NDArray[Any], kind: str, **parameters: Any) -> dict[str, Array]:
    given = sitk.GetImageFromArray(image.T)
    given.SetSpacing(SPACING[: image.ndim])
    made = getattr(imageoperations, f"get{kind}Image")(given, None, **parameters)
    return {name: sitk.GetArrayFromImage(response).T for response, name, _ in made}


def wavelet_cases(image: NDArray[Any]) -> Iterator[Case]:
    kind = "pyradiomics_wavelet"
    yield kind, {}, peer(image, "Wavelet")
    deep = {"wavelet": "db2", "level": 2, "start_level": 1}
    yield kind, deep, peer(image, "Wavelet", **deep)
    for dimension, (axes, name) in enumerate([("xy", "haar"), ("xz", "rbio1.3"), ("yz", "sym2")]):
        responses = peer(image, "Wavelet", wavelet=name, force2D=True, force2Ddimension=dimension)
        yield kind, {"wavelet": name, "axes": axes}, responses


def other_peer_cases(image: Array) -> Iterator[Case]:
    for sigma in (0.3, 1.0, 4.5):
        yield "pyradiomics_log", {"sigma_mm": sigma}, peer(image, "LoG", sigma=[sigma])
    slices = [peer(image[..., z], "LoG", sigma=[2.0]) for z in range(SIZE[2])]
    flat = {name: np.dstack([each[name] for each in slices]) for name in slices[0]}
    yield "pyradiomics_log", {"sigma_mm": 2, "dimensions": 2}, flat
    for spaced in (True, False):
        yield (
            "gradient",
            {"use_spacing": spaced},
            peer(image, "Gradient", gradientUseSpacing=spaced),
        )
    for kind in ("square", "square_root", "logarithm", "exponential"):
        yield kind, {}, peer(image, kind.title().replace("_", ""))
    for method, radius, samples, dimension in [
        ("uniform", 1, 8, 0),
        ("default", 1.5, 9, 2),
        ("ror", 2, 12, 1),
        ("nri_uniform", 1, 5, 0),
    ]:
        ring = {"lbp2DMethod": method, "lbp2DRadius": radius, "lbp2DSamples": samples}
        responses = peer(
            image.astype(int), "LBP2D", force2D=True, force2Ddimension=dimension, **ring
        )
        axes = ["xy", "xz", "yz"][dimension]
        yield (
            "lbp",
            {"method": method, "radius": radius, "samples": samples, "axes": axes},
            responses,
        )


def main() -> None:
    random = np.random.default_rng(0)
    image = random.integers(-300, 900, SIZE).astype(float)
    corners = np.ravel_multi_index(
        np.array(list(itertools.product(*((0, n - 1) for n in SIZE)))).T, SIZE, order="F"
    )
    places = np.append(corners, random.choice(image.size, 24, replace=False))
    # The tolerance is a share of the greatest response. ITK's are floats, and wavelets are exact.
    groups = [
        (separable_cases(image), 1e-12, False),
        (spectral_cases(image), 1e-7, False),
        (wavelet_cases(image), 0, False),
        (wavelet_cases(image.astype(np.float32)), 0, True),
        (other_peer_cases(image), 2e-7, False),
    ]
    cases = [
        {
            "families": [{"filtered": {"filters": [{kind: settings}], "of": ["intensity"]}}],
            "tolerance": tolerance,
            "is_single": is_single,
            "responses": {
                name: values.ravel("F")[places].tolist() for name, values in responses.items()
            },
        }
        for group, tolerance, is_single in groups
        for kind, settings, responses in group
    ]
    record = {
        "versions": {m.__name__: m.__version__ for m in (radiomics, pywt, sitk, skimage, scipy)},
        "size": SIZE,
        "spacing": SPACING,
        "image": image.ravel("F").astype(int).tolist(),
        "places": places.tolist(),
        "cases": cases,
    }
    recording.save("responses", record)


if __name__ == "__main__":
    main()
