"""Writes the files that the manual's commands name, from phantoms: desk.py PROSTRAD FOLDER."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import openpyxl
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, MRImageStorage, RTStructureSetStorage, generate_uid

Row = dict[str, str]
PATIENTS, NEW_PATIENTS = 16, 4
GLEASON = {"1": "3+3", "2": "3+4", "3": "4+3", "4": "4+4", "5": "4+5"}
B_VALUES = (0, 500, 900)
MASKS = {"lesion_mask": "lesion", "gland_mask": "gland", "zones_mask": "zones"}


def write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def read_table(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def header(patient: str, series: str, kind: str) -> Dataset:
    file = Dataset()
    file.file_meta = FileMetaDataset()
    file.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    file.is_little_endian, file.is_implicit_VR = True, False
    file.SOPClassUID, file.SOPInstanceUID = kind, generate_uid()
    file.PatientID, file.SeriesDescription = patient, series
    file.StudyInstanceUID = generate_uid(entropy_srcs=[patient])
    file.FrameOfReferenceUID = generate_uid(entropy_srcs=[patient, "frame"])
    file.SeriesInstanceUID = generate_uid(entropy_srcs=[patient, series])
    return file


def load(path: Path) -> tuple[Any, Any]:
    """The voxels with an axis of volumes, and the matrix from their indices to LPS."""
    image: Any = nibabel.load(path)
    voxels = np.asarray(image.dataobj).reshape(*image.shape[:3], -1)
    return voxels.clip(0).astype("<u2"), np.diag([-1, -1, 1, 1]) @ image.affine


def write_series(source: Path, folder: Path, number: int, b_values: dict[int, int]) -> None:
    """`b_values` is by volume, and empty for an image that has none."""
    voxels, to_world = load(source)
    spacing = np.linalg.norm(to_world[:3, :3], axis=0)
    folder.mkdir(parents=True)
    file = header(folder.parent.name, folder.name, MRImageStorage)
    file.Modality, file.SeriesNumber, file.ImageType = "MR", number, ["ORIGINAL", "PRIMARY"]
    file.ImageOrientationPatient = (to_world[:3, :2] / spacing[:2]).T.round(8).ravel().tolist()
    file.PixelSpacing = spacing[[1, 0]].round(6).tolist()
    file.Columns, file.Rows = voxels.shape[:2]
    file.SamplesPerPixel, file.PhotometricInterpretation = 1, "MONOCHROME2"
    file.BitsAllocated, file.BitsStored, file.HighBit, file.PixelRepresentation = 16, 16, 15, 0
    for volume in b_values or [0]:
        if b_values:
            file.DiffusionBValue = b_values[volume]
        for z in range(voxels.shape[2]):
            file.SOPInstanceUID = generate_uid()
            file.ImagePositionPatient = (to_world @ [0, 0, z, 1])[:3].round(6).tolist()
            file.PixelData = voxels[:, :, z, volume].T.tobytes()
            file.save_as(folder / f"{volume}-{z}.dcm", write_like_original=False)


def write_exam(phantom: Path, folder: Path) -> None:
    listed = [round(float(word)) for word in (phantom / "dwi.bval").read_text().split()]
    write_series(phantom / "t2w.nii.gz", folder / "t2_tse_tra", 4, {})
    chosen = {listed.index(b): b for b in B_VALUES}
    write_series(phantom / "dwi.nii.gz", folder / "ep2d_diff", 6, chosen)
    for role, name in MASKS.items():
        shutil.copy(phantom / f"{role}.nii.gz", folder / f"{name}.nii.gz")


def write_structures(phantom: Path, path: Path) -> None:
    """A square named GTV on a middle slice."""
    _, to_world = load(phantom / "t2w.nii.gz")
    corners = [(to_world @ [x, y, 3, 1])[:3] for x, y in ((60, 60), (80, 60), (80, 80), (60, 80))]
    file = header(phantom.name, "outlines", RTStructureSetStorage)
    name, outline, contour = Dataset(), Dataset(), Dataset()
    name.ROINumber, name.ROIName = 1, "GTV"
    name.ReferencedFrameOfReferenceUID = file.FrameOfReferenceUID
    contour.ContourGeometricType, contour.NumberOfContourPoints = "CLOSED_PLANAR", 4
    contour.ContourData = np.ravel(corners).round(4).tolist()
    outline.ReferencedROINumber, outline.ContourSequence = 1, [contour]
    file.Modality = "RTSTRUCT"
    file.StructureSetROISequence, file.ROIContourSequence = [name], [outline]
    file.save_as(path, write_like_original=False)


def write_sheet(path: Path, rows: list[Row]) -> None:
    book = openpyxl.Workbook()
    book.active.append(["ID", "Lesion", "Gleason", "psa_density"])
    for row in rows:
        cells = [int(row["lesion"]), GLEASON[row["grade"]], float(row["psa_density"])]
        book.active.append([row["patient"], *cells])
    book.save(path)


def write_cohorts(desk: Path, rows: list[Row]) -> None:
    """With made-up covariates, which know nothing of the grade."""
    patients = list(dict.fromkeys(row["patient"] for row in rows))
    for line, row in enumerate(rows):
        row["psa_density"] = f"{0.1 + patients.index(row['patient']) % 7 * 0.03:.2f}"
        row["pirads"] = str(3 + line % 3)
    known = [row for row in rows if row["patient"] in patients[:PATIENTS]]
    write_table(desk / "cohort.csv", known)
    write_table(desk / "new_cohort.csv", rows[len(known) :])
    write_sheet(desk / "pathology.xlsx", known)
    for place, patient in enumerate(patients):
        write_exam(desk / patient, desk / ("scans" if place < PATIENTS else "new_scans") / patient)
    exams = {row["patient"]: row for row in rows}
    roles = ["patient", "t2w", "dwi", *MASKS]
    by_exam = [{role: row[role] for role in roles} for row in exams.values()]
    write_table(desk / "exams.csv", by_exam[:3])
    write_table(desk / "new_exams.csv", by_exam[-1:])


def write_single_files(desk: Path, phantom: Path) -> None:
    for role, name in {**MASKS, "t2w": "t2"}.items():
        shutil.copy(phantom / f"{role}.nii.gz", desk / f"{name}.nii.gz")
    (desk / "exam").symlink_to(f"scans/{phantom.name}")
    (desk / "t2").symlink_to("exam/t2_tse_tra")
    write_series(phantom / "dwi.nii.gz", desk / phantom.name / "dwi-b50", 7, {0: 50})
    write_series(phantom / "dwi.nii.gz", desk / phantom.name / "dwi-b800", 8, {5: 800})
    for name in ("dwi-b50", "dwi-b800"):
        (phantom / name).rename(desk / name)
    write_structures(phantom, desk / "RS.dcm")
    write_table(desk / "batch.csv", [{"Image": "t2.nii.gz", "Mask": "lesion.nii.gz"}])
    (desk / "params.yaml").write_text("featureClass:\n  firstorder: [Mean]\n  glcm: [Contrast]\n")


def lay(command: Path, desk: Path) -> None:
    def run(*arguments: object) -> None:
        words = [str(word) for word in (command, *arguments)]
        subprocess.run(words, cwd=desk, check=True, stdout=subprocess.DEVNULL)

    desk.mkdir(parents=True, exist_ok=True)
    run("demo", "-q", f"--patients={PATIENTS + NEW_PATIENTS}", "-o", "made")
    rows = read_table(desk / "made/cohort/cohort.csv")
    for folder in (desk / "made/cohort").glob("*/"):
        if folder.is_dir():
            folder.rename(desk / folder.name)
    write_cohorts(desk, rows)
    phantom = desk / rows[0]["patient"]
    write_single_files(desk, phantom)
    run("fit", "adc", phantom / "dwi.nii.gz", "-q", "-o", "made")
    for name in ("adc.nii.gz", "model.json", "features.csv", "features.settings.json"):
        (desk / "made" / name).rename(desk / name)
    shutil.rmtree(desk / "made")
    rescans = [
        {"patient": f"{patient:03}", "scan": scan, "volume": str(patient + shift * (patient % 3))}
        for patient in range(1, 9)
        for scan, shift in (("test", 0), ("retest", 0.2))
    ]
    write_table(desk / "rescans.csv", rescans)


if __name__ == "__main__":
    lay(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
