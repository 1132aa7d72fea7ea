"""A small use of every command, recipe and library, for test_faults.py to break.

A case makes its inputs in a folder and gives the command's arguments, which write into `out`.
"""

import shutil

import dicom_samples
import numpy as np
import outline_samples as outlines
import test_saved_formats as saved
import trees
import workbooks
from samples import (
    B_VALUES,
    box_mask,
    feature_rows,
    image_rows,
    kurtosis_signal,
    read_rows,
    save_image,
    write_rows,
)
from test_rescanned_study import study_rows

OUT = ("-o", "out")
TABLE = ("-o", "out/table.csv")
IMAGE = ("-o", "out/image.nii.gz")
BRIEF = ("--set", "validation.repeats=2", "--set", "validation.draws=100")
CASES = {}


def case(make):
    CASES[make.__name__] = make
    return make


def lesion(folder):
    save_image(folder / "image.nii.gz", np.random.default_rng(0).normal(900, 90, box_mask().shape))
    save_image(folder / "mask.nii.gz", box_mask())
    return "image.nii.gz", "mask.nii.gz"


def exams(folder, patients):
    return write_rows(folder / "cohort.csv", image_rows(folder, patients))


def series(folder):
    volumes = dicom_samples.classic(dicom_samples.voxels(2))
    for dataset, value in dicom_samples.each(volumes, (0, 800)):
        dataset.DiffusionBValue = value
    dicom_samples.write(folder, dicom_samples.flat(volumes))
    return folder


@case
def recipes(_):
    return "recipes", "default"


@case
def convert_dicom(folder):
    return "convert", series(folder / "series"), *IMAGE


@case
def convert_seg(folder):
    (folder / "seg.dcm").write_bytes(outlines.seg({"lesion": outlines.box()}))
    return "convert", "seg.dcm", *IMAGE


@case
def convert_rtstruct(folder):
    structure = {"lesion": [outlines.contour(outlines.square(), z) for z in (2, 3)]}
    (folder / "rt.dcm").write_bytes(outlines.rtstruct(structure))
    outlines.save(folder / "image.nii", outlines.noise())
    return "convert", "rt.dcm", "--reference", "image.nii", *IMAGE


@case
def convert_imagej(folder):
    (folder / "rois.zip").write_bytes(outlines.roi_set({"lesion": outlines.roi(1, position=3)}))
    outlines.save(folder / "image.nii", outlines.noise())
    return "convert", "rois.zip", "--reference", "image.nii", *IMAGE


@case
def index(folder):
    for patient in ("p1", "p2"):
        trees.exam(folder / "scans" / patient)
    series(folder / "scans/p3")
    text, row = workbooks.text, workbooks.row
    rows = [row(text("patient"), text("grade")), row(text("p1"), workbooks.number(2))]
    (folder / "labels.xlsx").write_bytes(workbooks.zipped(workbooks.parts_of("".join(rows))))
    return "index", "scans", "--labels", "labels.xlsx", *TABLE


@case
def check(folder):
    return "check", exams(folder, 2), *OUT


@case
def fit(folder):
    signal = kurtosis_signal(np.full((6, 6, 2), 1e-3), np.full((6, 6, 2), 0.7))
    np.savetxt(save_image(folder / "dwi.nii", signal).with_suffix(".bval"), B_VALUES)
    return "fit", "kurtosis", "dwi.nii", *OUT


@case
def extract_ibsi(folder):
    return "extract", *lesion(folder), "-r", "ibsi", *TABLE


@case
def extract_bank(folder):
    return "extract", *lesion(folder), "--gland", "mask.nii.gz", "-r", "merisaari2020", *TABLE


@case
def extract_copies(folder):
    return "extract", exams(folder, 2), "--images", "t2w", "--perturb", "1", *TABLE


@case
def extract_registered(folder):
    x, y, z = np.indices(box_mask().shape)
    rows = image_rows(folder, 1)
    for name, shift in (("t0.nii.gz", 0), ("k0.nii.gz", 1)):
        save_image(folder / name, 500 + 200 * np.sin((x + shift) / 3) * np.cos(y / 4) + 9 * z + y)
    (folder / "recipe.yaml").write_text(REGISTERED)
    return "extract", write_rows(folder / "cohort.csv", rows), "-r", "recipe.yaml", *TABLE


@case
def maps(folder):
    return "maps", *lesion(folder), "-r", "toivonen2019", "--features", "3-sobel,5-hog", *OUT


@case
def pyradiomics(folder):
    (folder / "params.yaml").write_text("imageType: {Original: {}, Square: {}}\n")
    return "pyradiomics", *lesion(folder), "-p", "params.yaml", "-f", "json", "-o", "out/row.json"


@case
def pyradiomics_batch(folder):
    image, mask = lesion(folder)
    write_rows(folder / "batch.csv", [{"Image": image, "Mask": mask}])
    return "pyradiomics", "batch.csv", "-f", "csv", *TABLE


@case
def train(folder):
    table = write_rows(folder / "table.csv", feature_rows(8, 3))
    return "train", table, *BRIEF, *OUT


@case
def train_sites(folder):
    rows = [row | {"site": "AB"[int(row["patient"]) % 2]} for row in feature_rows(16, 2)]
    return "train", write_rows(folder / "table.csv", rows), *BRIEF, "--permutations", "1", *OUT


@case
def train_rescans(folder):
    table = write_rows(folder / "table.csv", study_rows())
    return "train", table, "-r", "merisaari2020", "--set", "validation.draws=100", *OUT


@case
def repeatability(folder):
    rows = [row | {"scan": scan} for scan in (1, 2) for row in feature_rows(5, 3, seed=scan)]
    return "repeatability", write_rows(folder / "table.csv", rows), *OUT


@case
def run(folder):
    return "run", saved.cohort(folder), "-r", saved.SAVED / "recipe.yaml", *BRIEF, *OUT


@case
def run_voxels(folder):
    return "run", saved.glands(folder, 6), "-r", saved.SAVED / "ginsburg2017/recipe.yaml", *OUT


@case
def demo(_):
    return (
        "demo",
        "-r",
        "gaudiano2022",
        "--patients",
        "8",
        "--set",
        "pipeline.svm.repeats=1",
        "--features",
        "ADC-m-*",
        *BRIEF,
        *OUT,
    )


def predictor(recipe, cohort, step):
    def make(folder):
        shutil.copy(saved.SAVED / recipe / "model.json", folder)
        table = cohort(folder)
        return "predict", "model.json", write_rows(table, read_rows(table)[::step]), *OUT

    CASES[f"predict_{recipe}"] = make


predictor("default", lambda folder: saved.sited_cohort(folder, "A"), 5)
predictor("jensen2019", saved.zoned_cohort, 5)
predictor("gaudiano2022", saved.zoned_cohort, 5)
predictor("merisaari2020", saved.rescanned_cohort, 7)
predictor("detect", lambda folder: saved.glands(folder, 1), 1)

REGISTERED = """
format: 1
name: registered
default_images: [T2W, Ktrans]
extraction:
  images:
    - {name: T2W, columns: [t2w], bias_correction: always}
    - {name: Ktrans, columns: [ktrans], registration: rigid}
  families: [first_order]
pipeline: [scale, logistic]
"""
