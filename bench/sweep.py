"""Every command, recipe and feature family, on a small and a large input that is made up here.

There is no peer. The table shows what grows faster than its input, and what AVX2 does slowly.
The small image has 2 mm voxels and a lesion of about 20. The large one has pixels of 0.3 mm, and a
lesion that all but fills the gland. Each time is of the whole process, on one thread.
"""

import csv
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import SimpleITK as sitk

import harness

MOST_CPU_SECONDS = 30
SHORT_SECONDS = 0.1
ROWS = (30, 3000)
# These search every subset of the features, and would fill the benchmark's time by themselves.
SEARCHED_ROWS = {"gaudiano2022": (30, 300), "jensen2019": (30, 60)}
PATIENTS = (12, 24)
TABLE_RECIPES = (
    "default",
    "ibsi",
    "pyradiomics",
    "gaudiano2022",
    "merisaari2020",
    "jensen2019",
    "toivonen2019",
)
SUMMARISED = (
    "refined_regions window_haar gaussian_band mean_gabor lbp_code laws_2d laws_3d binary_zernike "
    "window_statistics gabor_modulus edges haar_detail statistic_maps haralick collage"
)
PLAIN = (
    "glcm region_glcm lbp hog gabor haar hu zernike sobel first_order surface harris shi_tomasi "
    "edge_objects contours slice_hu morphology planar_shape local_intensity statistics "
    "diagnostics contrast pyradiomics"
)
FILTERS = (
    "log: {sigma_mm: 3}",
    "wavelet: {wavelet: coif1}",
    "gabor: {sigma_mm: 5, wavelength_mm: 2}",
)
FAMILIES = {
    **{name: name for name in PLAIN.split()},
    **{
        name: f"summary: {{of: [{name}], statistics: [mean, median]}}"
        for name in SUMMARISED.split()
    },
    **{
        f"{name}, {bins:,} levels": f"{name}: {{bins: {bins}}}"
        for name in ("histogram", "volume_histogram", "grey_matrices")
        for bins in (8, 1000)
    },
    **{
        f"matrix_maps, {bins:,} levels": (
            f"summary: {{of: [matrix_maps: {{bins: {bins}}}], statistics: [mean]}}"
        )
        for bins in (8, 1000)
    },
    **{
        f"filtered, {one.split(':')[0]}": f"filtered: {{filters: [{one}], of: [statistics]}}"
        for one in FILTERS
    },
}


@dataclass(frozen=True)
class Scan:
    """A noisy texture, with an ellipsoid for a gland and a smaller or equal one for a lesion."""

    name: str
    spacing_mm: tuple[float, float, float]
    radius_mm: float

    def write(self, folder: Path) -> list[object]:
        """The arguments that give it to `extract` or `maps`."""
        axes = [np.arange(-40, 40, step) for step in reversed(self.spacing_mm)]
        z, y, x = np.meshgrid(*axes, indexing="ij", sparse=True)
        distance = np.sqrt((x - 0.4) ** 2 + (1.2 * y - 0.7) ** 2 + (1.1 * z - 0.9) ** 2)
        noise = np.random.default_rng(1).normal(0, 60, distance.shape)
        volumes = {
            "image": (500 + 150 * np.sin(x / 3) * np.cos(y / 4 + z / 5) + noise).astype(np.int16),
            "lesion": (distance < self.radius_mm).astype(np.uint8),
            "gland": (distance < 24).astype(np.uint8),
        }
        paths = {name: folder / f"{self.name}-{name}.nii.gz" for name in volumes}
        for name, voxels in volumes.items():
            image = sitk.GetImageFromArray(voxels)
            image.SetSpacing(self.spacing_mm)
            sitk.WriteImage(image, paths[name])
        return [paths["image"], paths["lesion"], "--gland", paths["gland"]]


SCANS = (Scan("small", (2, 2, 2), 3.7), Scan("large", (0.3, 0.3, 3), 22))


@dataclass(frozen=True)
class Job:
    name: str
    small: Sequence[object]
    large: Sequence[object]


def run_once(setup: harness.Setup, arguments: Sequence[object]) -> float:
    # A cache from the last run would spare this one its work.
    for cache in setup.scratch.glob("*/cache"):
        shutil.rmtree(cache)
    limited = ["prlimit", f"--cpu={MOST_CPU_SECONDS}", setup.command]
    return setup.time_process([*limited, *arguments, "-q", "-j", 1]).cpu_seconds


def cpu_seconds(setup: harness.Setup, arguments: Sequence[object], isa: str) -> float:
    """Short runs are the noisiest, so they count as the fastest of three."""
    times = [run_once(setup, [*arguments, "--isa", isa])]
    while len(times) < 3 and min(times) < SHORT_SECONDS:
        times.append(run_once(setup, [*arguments, "--isa", isa]))
    return min(times)


def family_jobs(setup: harness.Setup) -> Iterator[Job]:
    scans = [scan.write(setup.scratch) for scan in SCANS]
    recipe = setup.scratch / "recipe.yaml"
    for name, family in FAMILIES.items():
        recipe.write_text(
            "format: 1\nname: sweep\nextraction:\n"
            "  images: [{name: other, grey_range: [0, 1000], windows: [3, 15]}]\n"
            f"  families:\n    - {family}\n"
        )
        options = ["-r", recipe, "-o", setup.scratch / "features.csv"]
        yield Job(f"`extract`: {name}", *(["extract", *scan, *options] for scan in scans))
    yield Job(
        "`maps`",
        *(["maps", *scan, "-r", "default", "-o", setup.scratch / "maps"] for scan in scans),
    )


def write_table(path: Path, features: Sequence[str], rows: int, scans: int) -> Path:
    """Features that share ten factors, of which one follows the grade."""
    random = np.random.default_rng(2)
    loadings = random.normal(size=(10, len(features)))
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["patient", "zone", "grade", *(["scan"] * (scans > 1)), *features])
        for lesion in range(rows // scans):
            grade = 1 + lesion % 5
            factors = random.normal(size=10) + np.eye(10)[0] * grade / 2
            values = 20 + factors @ loadings + random.normal(0, 2, len(features))
            for scan in range(scans):
                start = [f"p{lesion}", ("PZ", "TZ")[lesion % 2], grade, *([scan] * (scans > 1))]
                noisy = values + random.normal(size=len(features))
                writer.writerow([*start, *noisy.round(5).tolist()])
    return path


def recipe_jobs(setup: harness.Setup) -> Iterator[Job]:
    folder, out = setup.scratch, ("-o", setup.scratch / "out")
    yield Job("`demo`", *(["demo", "--patients", n, "-o", folder / f"{n}"] for n in PATIENTS))
    exam = folder / f"{PATIENTS[0]}/cohort/phantom001"
    for model, series in (("kurtosis", "dwi"), ("t2", "t2_echoes")):
        fit = ["fit", model, exam / f"{series}.nii.gz", "-o", folder / model]
        yield Job(
            f"`fit {model}`: lesion and image", [*fit, "--mask", exam / "lesion_mask.nii.gz"], fit
        )
    cohorts = [folder / f"{n}/cohort/cohort.csv" for n in PATIENTS]
    yield Job("`check`", *(["check", cohort, "-o", folder / "check"] for cohort in cohorts))
    for recipe in ("detect", "ginsburg2017"):
        yield Job(
            f"`demo`: {recipe}",
            *(
                ["demo", "--patients", n, "-r", recipe, "-o", folder / f"{recipe}-{n}"]
                for n in PATIENTS
            ),
        )
    for recipe in TABLE_RECIPES:
        extracted = folder / f"{recipe}.csv"
        yield Job(
            f"`extract`: {recipe}",
            *(["extract", cohort, "-r", recipe, "-o", extracted] for cohort in cohorts),
        )
        with extracted.open(newline="") as file:
            names = next(csv.reader(file))
        features = names[names.index("status") + 1 :]
        scans = 2 if recipe == "merisaari2020" else 1
        rows = SEARCHED_ROWS.get(recipe, ROWS)
        tables = [write_table(folder / f"{n}.csv", features, n, scans) for n in rows]
        size = f"{recipe}, {rows[0]} and {rows[1]:,} rows of {len(features):,} features"
        yield Job(f"`train`: {size}", *(["train", one, "-r", recipe, *out] for one in tables))
        saved, scores = folder / "out/model.json", ("-o", folder / "scores")
        yield Job(f"`predict`: {size}", *(["predict", saved, one, *scores] for one in tables))
        if scans > 1:
            yield Job(
                "`repeatability`", *(["repeatability", one, "-o", folder / "icc"] for one in tables)
            )


def tabulate(setup: harness.Setup) -> Iterator[tuple[str, ...]]:
    """The headings, and then a row for each job."""
    yield ("Job", "Small, CPU time", "Large, CPU time", "Large, AVX2 over AVX-512")
    for jobs in (family_jobs(setup), recipe_jobs(setup)):
        for job in jobs:
            small = cpu_seconds(setup, job.small, "avx512")
            large = cpu_seconds(setup, job.large, "avx512")
            narrow = cpu_seconds(setup, job.large, "avx2")
            times = map(harness.format_seconds, (small, large))
            yield (job.name, *times, harness.format_ratio(narrow, large))
