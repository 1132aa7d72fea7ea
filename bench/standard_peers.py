"""Times one radiomics package, in whichever Python has it. standard.py starts it.

standard_peers.py PEER JOB FOLDER... prints a line of JSON for each folder, which holds image.nii
and lesion.nii: the fastest time, the package's version, and some values under our names. JOB is
usual for PyRadiomics' classes, shapeless for those without shape, or full for IBSI's set.
"""

import contextlib
import importlib
import importlib.metadata
import json
import logging
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk

import harness

Run = Callable[[], Mapping[str, Any]]
CLASSES = ("shape", "firstorder", "glcm", "gldm", "glrlm", "glszm", "ngtdm")
BIN_WIDTH = 25
BINS = 32

# Our name, and what stands for it in pictologics, MIRP and Nyxus.
SHARED: dict[str, dict[str, tuple[str | None, ...]]] = {
    "usual": {
        "firstorder_Mean": ("_Q4LE", "stat_mean", "3MEAN"),
        "firstorder_Median": ("_Y12H", "stat_median", "3MEDIAN"),
        "glszm_SmallAreaEmphasis": ("_P001", "szm_sze_3d", None),
        "ngtdm_Coarseness": ("_QCDE", "ngt_coarseness_3d", None),
    },
    "full": {
        "morph_vol_approx": ("_YEKZ", "morph_vol_approx", None),
        "morph_diam": ("_L0JK", "morph_diam", None),
        "morph_pca_maj_axis": ("_TDIC", "morph_pca_maj_axis", None),
        "morph_moran_i": ("_N365", None, None),
        "morph_geary_c": ("_NPT7", None, None),
        "loc_peak_glob": ("_0F91", "loc_peak_glob", None),
        "stat_kurt": ("_IPH6", "stat_kurt", None),
        "ih_entropy": ("_TLU2", "ih_entropy", None),
        "szm_sze_3D": ("_P001", "szm_sze_3d", None),
        "dzm_sde_3D": ("_0GBI", "dzm_sde_3d", None),
    },
}


def renamed(values: Mapping[str, Any], job: str, column: int) -> dict[str, Any]:
    return {
        ours: next(value for name, value in values.items() if theirs in name)
        for ours, names in SHARED["full" if job == "full" else "usual"].items()
        if (theirs := names[column])
    }


def first_edge(image: Any, mask: Any) -> float:
    """PyRadiomics' first bin starts at a multiple of the width."""
    least = sitk.GetArrayFromImage(image)[sitk.GetArrayFromImage(mask) > 0].min()
    return float(least // BIN_WIDTH * BIN_WIDTH)


def extractor_of(module: str, **settings: Any) -> Any:
    kind = importlib.import_module(module).RadiomicsFeatureExtractor
    extractor = kind(binWidth=BIN_WIDTH, additionalInfo=False, **settings)
    extractor.disableAllFeatures()
    for name in CLASSES:
        extractor.enableFeatureClassByName(name)
    return extractor


def unprefixed(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("original_"): value for name, value in values.items()}


def pyradiomics(image: Any, mask: Any, job: str, folder: Path) -> Run:
    extractor = extractor_of("radiomics.featureextractor")
    return lambda: unprefixed(extractor.execute(image, mask))


def flash_radiomics(image: Any, mask: Any, job: str, folder: Path) -> Run:
    """The two steps of execute, without the HDF5 file that it writes."""
    extractor = extractor_of("flash_radiomics", backend="cpu")

    def run() -> dict[str, Any]:
        case = extractor.preprocess_case(image, mask)
        values = unprefixed(extractor.extract_from_preprocessed(case))
        # It gives the excess under PyRadiomics' name.
        return values | {"firstorder_Kurtosis": values["firstorder_Kurtosis"] + 3}

    return run


def fastrad(image: Any, mask: Any, job: str, folder: Path) -> Run:
    package = importlib.import_module("fastrad")
    pair = package.load_and_align(str(folder / "image.nii"), str(folder / "lesion.nii"), crop=True)
    settings = package.FeatureSettings(bin_width=BIN_WIDTH, device="cpu")
    extractor = package.FeatureExtractor(settings)

    def run() -> dict[str, Any]:
        values = extractor.extract(*pair)
        return {
            "firstorder_Mean": values["firstorder:mean"],
            "glcm_Contrast": values["glcm:contrast"],
        }

    return run


def pictologics(image: Any, mask: Any, job: str, folder: Path) -> Run:
    # It would compile all its functions for minutes. The first run compiles those that are used.
    os.environ["PICTOLOGICS_DISABLE_WARMUP"] = "1"
    package = importlib.import_module("pictologics")
    pair = [package.load_image(str(folder / name)) for name in ("image.nii", "lesion.nii")]
    bins = {"method": "FBS", "bin_width": BIN_WIDTH, "min_val": first_edge(image, mask)}
    families = ["intensity", "glcm", "glrlm", "glszm", "ngtdm", "ngldm"]
    if job != "shapeless":
        families += ["morphology"]
    if job == "full":
        bins = {"method": "FBN", "n_bins": BINS}
        families += ["spatial_intensity", "local_intensity", "histogram", "ivh", "gldzm"]
    steps = [
        {"step": "discretise", "params": bins},
        {"step": "extract_features", "params": {"families": families}},
    ]
    pipeline = package.RadiomicsPipeline().add_config("job", steps)
    return lambda: renamed(pipeline.run(*pair, config_names=["job"])["job"].to_dict(), job, 0)


def mirp(image: Any, mask: Any, job: str, folder: Path) -> Run:
    extract = importlib.import_module("mirp").extract_features
    settings: dict[str, Any] = {
        "base_feature_families": ["statistics", "glcm", "glrlm", "glszm", "ngtdm", "ngldm"],
        "base_discretisation_method": "fixed_bin_size",
        "base_discretisation_bin_width": float(BIN_WIDTH),
        "resegmentation_intensity_range": [first_edge(image, mask), np.nan],
    }
    if job == "full":
        settings = {
            "base_feature_families": "all",
            "base_discretisation_method": "fixed_bin_number",
            "base_discretisation_n_bins": BINS,
        }
    files = {"image": str(folder / "image.nii"), "mask": str(folder / "lesion.nii")}
    return lambda: renamed(extract(**files, **settings)[0].iloc[0].to_dict(), job, 1)


def nyxus(image: Any, mask: Any, job: str, folder: Path) -> Run:
    """It takes volumes only from files, and counts bins rather than giving them a width."""
    groups = ["ALL_INTENSITY", "GLCM", "GLDM", "GLRLM", "GLSZM", "NGTDM"]
    extractor = importlib.import_module("nyxus").Nyxus3D(
        [f"*3D_{group}*" for group in groups], coarse_gray_depth=BINS, n_feature_calc_threads=1
    )
    files = [str(folder / "image.nii")], [str(folder / "lesion.nii")]
    return lambda: renamed(extractor.featurize_files(*files, False).iloc[0].to_dict(), job, 2)


def time_peer(peer: str, job: str, folder: Path) -> dict[str, Any]:
    peers = (pyradiomics, flash_radiomics, fastrad, pictologics, mirp, nyxus)
    prepare = {each.__name__: each for each in peers}[peer.lower().replace("-", "_")]
    image, mask = (sitk.ReadImage(folder / name) for name in ("image.nii", "lesion.nii"))
    run = prepare(image, mask, job, folder)
    # The first run may compile. A slow package gets one more, and a fast one many.
    first = harness.time_call(run)
    second = harness.time_call(run)
    rest = (
        harness.time_call(run, min(int(0.5 / second.seconds), 50))
        if second.seconds < 0.5
        else second
    )
    return {
        "seconds": min(timed.seconds for timed in (first, second, rest)),
        "version": importlib.metadata.version(peer),
        "values": {name: float(value) for name, value in second.result.items()},
    }


def main() -> None:
    peer, job, *folders = sys.argv[1:]
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    for folder in folders:
        with contextlib.redirect_stdout(sys.stderr):
            result = time_peer(peer, job, Path(folder))
        print(json.dumps(result))


if __name__ == "__main__":
    main()
