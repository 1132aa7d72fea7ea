"""Co-occurrence maps of a real gland, against PyRadiomics' voxel mode and collageradiomics."""

import dataclasses
import importlib
import logging
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import SimpleITK as sitk
from collageradiomics import Collage
from radiomics import getFeatureClasses
from radiomics.glcm import RadiomicsGLCM

import harness
import maps

if TYPE_CHECKING:
    import grey_matrix_oracle as oracle
    import pair_map_oracle as pairs
else:
    # Importing maps has put the oracles on the path.
    oracle = importlib.import_module("grey_matrix_oracle")
    pairs = importlib.import_module("pair_map_oracle")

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
SAMPLES = {16: (12000, 2000), 32: (4000, 1000), 128: (400, 100), 256: (150, 50)}
VOXEL_MODE_SAMPLE = 1000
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
    picture = sitk.GetImageFromArray(pairs.grey_levels(scan.image[box], gland, levels))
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


def voxel_mode_row(
    setup: harness.Setup, scan: maps.Scan, features: list[str], parameters: dict[str, Any]
) -> harness.Row:
    ours = maps.time_ours(
        setup, [scan], [{"matrix_maps": oracle.map_settings(parameters, features)}]
    )
    box = maps.box_around(scan.gland, 0)
    gland = scan.gland[box]
    images = [sitk.GetImageFromArray(each) for each in (scan.image[box], gland.astype(np.uint8))]
    kind = features[0].split("_")[0]
    peer = getFeatureClasses()[kind](*images, voxelBased=True, voxelBatch=250, **parameters)
    for word in features:
        if word != kind:
            peer.enableFeatureByName(word.split("_")[1])

    def time_peer(voxels: maps.Array) -> harness.Timed[dict[str, sitk.Image]]:
        peer.labelledVoxelCoordinates = np.argwhere(voxels).T
        return harness.time_call(peer.execute)

    fixed = time_peer(sample_of(gland, 1)[1]).seconds
    chosen, voxels = sample_of(gland, VOXEL_MODE_SAMPLE)
    timed = time_peer(voxels)
    side = 2 * parameters["kernelRadius"] + 1
    theirs = {
        f"{side}-{kind}_{name}": sitk.GetArrayFromImage(values)[voxels]
        for name, values in timed.result.items()
    }
    # It has no JointAverage where a direction is empty.
    own = {
        name: np.where(np.isnan(theirs[name]), 0, values[chosen])
        for name, values in ours.values[0].items()
    }
    shape = "square" if parameters["force2D"] else "cube"
    return maps.row(
        f"{len(own)} {kind} maps as PyRadiomics', {shape} of {side}, {gland.sum():,} voxels",
        ours,
        "PyRadiomics, cropped",
        fixed + (timed.seconds - fixed) * gland.sum() / VOXEL_MODE_SAMPLE,
        maps.largest_error(own, {name: np.nan_to_num(each) for name, each in theirs.items()}),
        target=500 if kind == "glcm" else 2,
        peer_sample=f"{VOXEL_MODE_SAMPLE:,} voxels",
    )


def voxel_mode_rows(setup: harness.Setup, scan: maps.Scan) -> list[harness.Row]:
    names = RadiomicsGLCM.getFeatureNames()
    glcm = [f"glcm_{name}" for name, is_retired in names.items() if not is_retired]
    glcm.remove("glcm_MCC")
    jobs = [(glcm, 1, True), (glcm, 4, True), (glcm, 1, False)]
    jobs += [([kind], 1, True) for kind in oracle.CLASSES if kind != "glcm"]
    return [
        voxel_mode_row(
            setup, scan, features, {"binWidth": 25, "kernelRadius": radius, "force2D": is_planar}
        )
        for features, radius, is_planar in jobs
    ]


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
    expected = pairs.maps(pairs.angle_levels(scan.image[box], 11, 64), voxels, 5, 64)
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
    # PyRadiomics warns of windows with an empty direction.
    with warnings.catch_warnings(action="ignore"):
        return [
            *(haralick_row(setup, scan, *job) for job in jobs),
            *voxel_mode_rows(setup, scan),
            collage_row(setup, scan),
        ]
