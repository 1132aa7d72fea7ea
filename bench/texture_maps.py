"""Co-occurrence maps of a real gland, against PyRadiomics' voxel mode and collageradiomics."""

import dataclasses
import logging

import numpy as np
import SimpleITK as sitk
from collageradiomics import Collage
from radiomics.glcm import RadiomicsGLCM

import harness
import maps

MATCHING = {
    "JointEnergy": "ASM",
    "Contrast": "contrast",
    "Correlation": "correlation",
    "Idm": "homogeneity",
    "SumAverage": "sum_average",
    "ClusterTendency": "sum_variance",
    "SumEntropy": "sum_entropy",
    "JointEntropy": "entropy",
    "DifferenceVariance": "difference_variance",
    "DifferenceEntropy": "difference_entropy",
    "Imc1": "information_1",
    "Imc2": "information_2",
    "DifferenceAverage": "difference_average",
}
# By the number of levels: a sample, and the batch at which PyRadiomics is about fastest.
SAMPLES = {16: (12000, 2000), 32: (4000, 1000), 128: (400, 200), 256: (150, 150)}
COLLAGE_SAMPLE = 300


def sample_of(gland: maps.Array, count: int) -> tuple[maps.Array, maps.Array]:
    """Some of the gland's voxels: their positions among its own, and their mask."""
    chosen = np.sort(np.random.default_rng(0).choice(gland.sum(), count, replace=False))
    voxels = np.zeros_like(gland)
    voxels[tuple(np.argwhere(gland)[chosen].T)] = True
    return chosen, voxels


def haralick_row(setup: harness.Setup, scan: maps.Scan, side: int, levels: int) -> harness.Row:
    ours = maps.time_ours(setup, [scan], [{"haralick": {"windows": [side], "levels": levels}}])
    box = maps.box_around(scan.gland, side // 2)
    gland = scan.gland[box]
    picture = sitk.GetImageFromArray(maps.pairs.grey_levels(scan.image[box], gland, levels))
    count, batch = SAMPLES[levels]

    def time_peer(voxels: maps.Array) -> harness.Timed[dict[str, sitk.Image]]:
        peer = RadiomicsGLCM(
            picture,
            sitk.GetImageFromArray(voxels.astype(np.uint8)),
            voxelBased=True,
            kernelRadius=side // 2,
            maskedKernel=False,
            force2D=True,
            weightingNorm="no_weighting",
            binWidth=1,
            voxelBatch=batch,
        )
        for name in MATCHING:
            peer.enableFeatureByName(name)
        return harness.time_call(peer.execute)

    chosen, voxels = sample_of(gland, count)
    peer = time_peer(voxels)
    # What it spends once, such as on making the output images, is not scaled up.
    fixed = time_peer(sample_of(gland, 1)[1]).seconds
    theirs = {
        f"{side}-haralick({MATCHING[name]})": sitk.GetArrayFromImage(values)[voxels]
        for name, values in peer.result.items()
    }
    # Its levels count from 1, and rounding can take its Imc2 from 0 to the root of a negative.
    theirs[f"{side}-haralick(sum_average)"] -= 2
    error = maps.largest_error(
        {name: values[chosen] for name, values in ours.values[0].items()},
        {name: np.nan_to_num(values) for name, values in theirs.items()},
    )
    return maps.row(
        f"13 co-occurrence maps, window {side}, {levels} levels, {gland.sum():,} voxels",
        ours,
        "PyRadiomics, cropped",
        fixed + (peer.seconds - fixed) * gland.sum() / count,
        error,
        target=500,
        peer_sample=f"{count:,} voxels",
    )


def collage_row(setup: harness.Setup, scan: maps.Scan) -> harness.Row:
    ours = maps.time_ours(setup, [scan], ["collage"])
    # It fills a mask's whole box, so a square spares it any voxel that is not counted.
    z, y, x = np.argwhere(scan.gland).mean(0).astype(int)
    crop = scan.image[z, y - 40 : y + 40, x - 40 : x + 40]
    square = np.pad(np.full((60, 60), 255, np.uint8), 10)
    peer = harness.time_call(Collage(crop, square, svd_radius=5, haralick_window_size=5).execute)
    filled = np.isfinite(peer.result[..., 0]).sum()
    # It bins angles by their observed range, so the values are checked against the formula.
    box = maps.box_around(scan.gland, 8)
    chosen, voxels = sample_of(scan.gland[box], COLLAGE_SAMPLE)
    expected = maps.pairs.maps(maps.pairs.angle_levels(scan.image[box], 11, 64), voxels, 5, 64)
    own = {name: values[chosen] for name, values in ours.values[0].items()}
    row = maps.row(
        f"13 CoLlAGe maps, {scan.gland.sum():,} voxels",
        ours,
        "collageradiomics",
        peer.seconds * scan.gland.sum() / filled,
        maps.largest_error(own, dict(zip(own, expected, strict=True))),
        target=200,
        peer_sample=f"{filled:,} voxels",
    )
    return dataclasses.replace(row, agreement=f"with NumPy and mahotas, {row.agreement}")


def measure(setup: harness.Setup) -> list[harness.Row]:
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    scan = maps.load(setup, "t2")
    jobs = [(3, 16), (9, 16), (3, 32), (9, 32), (3, 128), (5, 128), (7, 128), (9, 128), (9, 256)]
    with np.errstate(invalid="ignore"):
        return [*(haralick_row(setup, scan, *job) for job in jobs), collage_row(setup, scan)]
