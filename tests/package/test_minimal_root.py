"""The repaired wheel, used by an ordinary user in a minimal system that has only Python."""

import csv
import json
import os
import platform
import shutil
import sys

import pydicom
import pytest

AS_ROOT = () if os.geteuid() == 0 else ("sudo",)
ENVIRONMENT = ("env", "-i", "-C", "/study", "PATH=/tmp/venv/bin:/usr/bin:/bin", "HOME=/tmp")
EXTRACT = """import json, prostrad, sys
print(json.dumps(prostrad.extract(sys.argv[1], sys.argv[2], recipe="ibsi")))"""


def apt_mirror(call, release):
    targets = call("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Release: {release}")
    return targets.split()[0]


@pytest.fixture(scope="module")
def root(call, tmp_path_factory):
    folder = tmp_path_factory.mktemp("system") / "root"
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    options = ("--variant=minbase", "--include=python3-venv")
    try:
        mirror = apt_mirror(call, release)
        call(*AS_ROOT, "debootstrap", *options, release, folder, mirror)
        call(*AS_ROOT, "install", "-d", "-m", "777", folder / "study")
        yield folder
    finally:
        call(*AS_ROOT, "rm", "-rf", "--one-file-system", folder)


@pytest.fixture(scope="module")
def inside(call, root, wheel):
    """Runs a program in that system's /study, once the wheel is installed there."""

    def run(*words):
        return call(*AS_ROOT, "chroot", "--userspec=65534:65534", root, *ENVIRONMENT, *words)

    version = run("python3", "-c", "import platform; print(platform.python_version())").strip()
    download = ("download", "--only-binary=:all:", "--python-version", version)
    call(sys.executable, "-m", "pip", *download, "--dest", root / "study/wheels", wheel)
    run("python3", "-m", "venv", "/tmp/venv")
    run("pip", "install", "--no-compile", "--no-index", "--find-links=wheels", "prostrad")
    return run


def test_the_system_has_none_of_what_we_build_with(root, inside):
    packages = inside("dpkg-query", "--show", "--showformat=${Package} ").split()
    ours = ("dcmtk", "insight", "qhull", "deflate", "libpng", "yaml", "jansson", "libzip", "xml2")
    assert "python3" in packages
    assert [name for name in packages if any(part in name for part in ours)] == []
    assert not list(root.glob("usr/bin/*cc"))
    assert inside("id", "-u") == "65534\n"


def test_the_main_job_gives_the_same_bytes(root, inside, demo, check_study):
    shutil.copytree(demo / "cohort", root / "study/cohort")
    inside("prostrad", "run", "cohort/cohort.csv", "-o", "command")
    assert inside("python", "-m", "prostrad", "--version") == inside("prostrad", "--version")
    inside("python", "-c", "import prostrad; prostrad.run('cohort/cohort.csv', output='python')")
    check_study(root / "study/command")
    check_study(root / "study/python")


def test_itk_corrects_bias(prostrad, root, inside, demo, tmp_path):
    exam = shutil.copytree(demo / "cohort/phantom001", root / "study/exam")
    words = ("extract", "t2w.nii.gz", "lesion_mask.nii.gz", "--as", "T2W")
    corrected = (*words, "--set", "extraction.images.T2W.bias_correction=always")
    prostrad(*words, "-o", tmp_path / "plain.csv", cwd=exam)
    prostrad(*corrected, "-o", tmp_path / "corrected.csv", cwd=exam)
    inside("env", "-C", "exam", "prostrad", *corrected, "-o", "../corrected.csv")
    found = (root / "study/corrected.csv").read_bytes()
    assert found == (tmp_path / "corrected.csv").read_bytes()
    assert found != (tmp_path / "plain.csv").read_bytes()


# Implicit VR cannot be read without the dictionary.
@pytest.mark.parametrize("recode", ["dcmconv +te", "dcmconv +ti", "dcmcjpeg", "dcmcjpls"])
def test_real_dicom_is_read(call, prostrad, root, inside, data, tmp_path, recode):
    source, exam = data / "dicom/philips-sarcoma-mr-rtstruct", root / "study" / tmp_path.name
    (exam / "image").mkdir(parents=True)
    exam.chmod(0o777)
    for path in (source / "image").iterdir():
        call(*recode.split(), path, exam / "image" / path.name)
    shutil.copytree(source / "mask", exam / "mask")
    inputs = ("image", next((source / "mask").iterdir()).relative_to(source))
    prostrad("extract", *inputs, "-r", "ibsi", "-o", tmp_path / "expected.csv", cwd=source)

    inside("env", "-C", exam.name, "prostrad", "extract", *inputs, "-r", "ibsi", "-o", "found.csv")
    assert (exam / "found.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()
    found = json.loads(inside("env", "-C", exam.name, "python", "-c", EXTRACT, *inputs))
    with (tmp_path / "expected.csv").open() as file:
        (expected,) = csv.DictReader(file)
    assert len(found) > 100
    assert found == {key: float(expected[key]) for key in found}


@pytest.mark.filterwarnings("ignore:The value length")  # Of a text that the scanner wrote.
def test_character_sets_are_converted(root, inside, data):
    folder = root / "study/cyrillic"
    folder.mkdir()
    source = data / "dicom/philips-sarcoma-mr-rtstruct"
    shutil.copytree(source / "image", folder / "image")
    contours = pydicom.dcmread(next((source / "mask").iterdir()))
    contours.SpecificCharacterSet = "ISO_IR 144"
    contours.StructureSetROISequence[0].ROIName = "Очаг".encode("iso-8859-5")
    contours.save_as(folder / "contours.dcm")
    table = "patient,t2w,lesion_mask,mask_label\nИван,image,contours.dcm,Очаг\n"
    (folder / "cohort.csv").write_bytes(table.encode("windows-1251"))
    options = ("--encoding", "windows-1251", "-o", "cyrillic.csv")
    inside("prostrad", "extract", "cyrillic/cohort.csv", *options)
    with (root / "study/cyrillic.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["patient"], row["status"]) == ("Иван", "ok")
