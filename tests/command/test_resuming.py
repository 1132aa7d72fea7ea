"""The cache: killed runs, changed inputs, shared folders and shards."""

import json
import os
import random
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import dicom_samples
import nibabel
import numpy as np
import pytest
from samples import QUICK, files_in, image_rows, read_voxels, save_image, write_rows
from test_detection import QUICK as VOXELS
from test_detection import exam_rows

# Few features keep these quick. T2W learns landmarks from the cohort, and Ktrans a grey range.
LESIONS = ("-r", "toivonen2019", "--images", "ktrans,T2W", "--features", "*-3-*", *QUICK)
EXAMS = 8


def reused(process):
    """How many exams each kind of result was reused for."""
    found = re.findall(r"Reused the (.+) of (\d+) of \d+ exams", process.stdout)
    return {what: int(count) for what, count in found}


def entries(folder):
    return sorted(path for path in (folder / "cache").iterdir() if path.suffix != ".lock")


def rewrite(path, change):
    """Changes a file's bytes, but neither its size nor its time."""
    before = path.stat()
    path.write_bytes(change(path.read_bytes()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


class Study:
    def __init__(self, prostrad, folder, rows, options):
        self.prostrad, self.folder, self.rows, self.options = prostrad, folder, rows, options
        self.table = write_rows(folder / "cohort.csv", rows)
        self.out = folder / "out"
        self.status = 0

    def words(self, *options, name="out"):
        return ["run", self.table, *self.options, *options, "-o", self.folder / name]

    def run(self, *options, name="out", status=None):
        is_part = "--shard" in options or "--stage" in options
        expected = status if status is not None else 0 if is_part else self.status
        return self.prostrad(*self.words(*options, name=name), status=expected)

    def unbroken(self, *options):
        shutil.rmtree(self.folder / "unbroken", ignore_errors=True)
        self.run(*options, name="unbroken")
        return files_in(self.folder / "unbroken")

    def finish(self, *options):
        """Runs on from the cache, checks the outputs, and gives what was reused."""
        process = self.run(*options)
        assert files_in(self.out) == self.unbroken(*options)
        return reused(process)

    def break_a_row(self):
        (self.folder / "damaged.nii").write_bytes(b"no image")
        self.rows.append(self.rows[0] | {"patient": "damaged", "t2w": "damaged.nii"})
        write_rows(self.table, self.rows)
        self.status = 3


def lesion_study(prostrad, folder):
    rows = image_rows(folder, EXAMS)
    for row in rows:
        for column in ("ktrans", "t2w"):
            name = row[column].removesuffix(".gz")
            save_image(folder / name, read_voxels(folder / row[column]))
            row[column] = name
        row["zones_mask"] = "zones.nii.gz"
    # A lesion with a gap gives a note.
    gapped = read_voxels(folder / "k1.nii").copy()
    gapped[10, 13, 1] = np.nan
    save_image(folder / "k1.nii", gapped)
    return Study(prostrad, folder, rows, LESIONS)


def voxel_study(prostrad, folder):
    rows = [row | {"site": "AB"[index % 2]} for index, row in enumerate(exam_rows(folder, EXAMS))]
    return Study(prostrad, folder, rows, VOXELS)


@pytest.fixture
def lesions(prostrad, tmp_path):
    return lesion_study(prostrad, tmp_path)


@pytest.fixture(params=[lesion_study, voxel_study])
def study(request, prostrad, tmp_path):
    return request.param(prostrad, tmp_path)


@pytest.mark.threads
def test_a_second_run_reuses_all_but_the_failed_row(study):
    study.break_a_row()
    first = study.run()
    outputs = files_in(study.out)
    second = study.run()
    assert reused(first) == {}
    assert reused(second)["measurements"] == EXAMS
    assert len(reused(second)) >= 3
    assert all(
        count == (EXAMS // 2 if "site" in what else EXAMS) for what, count in reused(second).items()
    )
    assert (files_in(study.out), second.stderr) == (outputs, first.stderr)


def test_a_killed_run_resumes_to_the_same_bytes(study, command):
    start = time.monotonic()
    expected = study.unbroken()
    seconds = time.monotonic() - start
    draws = random.Random(0)
    for _ in range(3):
        shutil.rmtree(study.out, ignore_errors=True)
        for _ in range(2):
            with subprocess.Popen([command, *study.words("-q")]) as process:
                time.sleep(draws.uniform(0, seconds))
                process.kill()
        study.run()
        assert files_in(study.out) == expected


def test_damaged_entries_are_computed_again(study):
    study.run()
    expected = files_in(study.out)
    paths = entries(study.out)
    sound = [path.read_bytes() for path in paths]
    for index, (path, data) in enumerate(zip(paths, sound, strict=True)):
        flipped = bytes([data[0] ^ 1]) + data[1:]
        kinds = [b"", data[: len(data) // 2], data[:-1], flipped, data + b"\0", sound[index - 1]]
        path.write_bytes(kinds[index % len(kinds)])
    assert reused(study.run()) == {}
    assert files_in(study.out) == expected


def test_a_changed_image_recomputes_only_what_depends_on_it(lesions):
    lesions.run()
    before = files_in(lesions.out)
    other = (lesions.folder / "t3.nii").read_bytes()
    rewrite(lesions.folder / "t2.nii", lambda _: other[:352] + other[608:] + other[352:608])
    # The landmarks of T2W move, but the range of Ktrans does not.
    assert lesions.finish() == {"measurements": EXAMS - 1, "ktrans features": EXAMS - 1}
    assert files_in(lesions.out)["features.csv"] != before["features.csv"]


def test_labels_and_learners_extract_nothing_and_old_entries_go(lesions):
    lesions.run()
    count = len(entries(lesions.out))
    lesions.rows[0]["grade"] = 4
    write_rows(lesions.table, lesions.rows[::-1])
    assert set(lesions.finish("--set", "pipeline.logistic.penalty=l2").values()) == {EXAMS}
    for name in ("cache/0a", "report.html", "figures/roc.svg"):
        (lesions.out / f"{name}.123.prostrad.part").write_text("left by a killed run")
    (lesions.out / "cache/mine.1.part").write_text("the user's")
    assert "T2W features" not in lesions.finish("--set", "extraction.images.T2W.windows=3,9")
    assert len(entries(lesions.out)) == count + 1


def test_the_users_own_cache_folder_loses_nothing(lesions, prostrad):
    folders = lesions.out / "cache", lesions.folder / "features.csv.cache"
    own = [folder / name for folder in folders for name in ("notes.txt", "5a" * 32)]
    for path in own:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
        os.utime(path, (1, 1))
    lesions.run()
    prostrad("extract", lesions.table, "-o", lesions.folder / "features.csv")
    assert [path.read_text() for path in own] == ["mine"] * 4
    assert len(list(folders[1].iterdir())) == 2


def test_a_changed_voxel_setting_keeps_the_samples(prostrad, tmp_path):
    study = voxel_study(prostrad, tmp_path)
    study.run()
    found = study.finish("--set", "detection.candidates.most=1")
    assert (found["voxel samples"], "voxel scores" in found) == (EXAMS, False)
    assert "voxel samples" not in study.finish("--seed", "1")


def as_pair(folder, voxels):
    nibabel.save(nibabel.Nifti1Pair(voxels, np.diag([-1, -1, 3, 1])), folder / "pair.img")
    return "pair.img", folder / "pair.img"


def as_detached(folder, voxels):
    (folder / "elsewhere").mkdir()
    (folder / "elsewhere/voxels.raw").write_bytes(voxels.astype("<f8").tobytes("F"))
    (folder / "image.mhd").write_text(
        "ObjectType = Image\nNDims = 3\nDimSize = 32 32 4\nElementSpacing = 1 1 3\n"
        "ElementType = MET_DOUBLE\nElementDataFile = elsewhere/voxels.raw\n"
    )
    return "image.mhd", folder / "elsewhere/voxels.raw"


def as_dicom(folder, voxels, name="series"):
    slices = dicom_samples.classic((100 * voxels.T[None]).astype(np.uint16))[0]
    for index, dataset in enumerate(slices):
        dataset.ImagePositionPatient = [0, 0, 3 * index]
        dataset.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        dataset.PixelSpacing = [1, 1]
    return name, dicom_samples.write(folder / "series", slices)[1]


def as_one_dicom_file(folder, voxels):
    _, changed = as_dicom(folder, voxels)
    named = next(path for path in sorted(changed.parent.iterdir()) if path != changed)
    return f"series/{named.name}", changed


def as_dicom_series(folder, voxels):
    return as_dicom(folder, voxels, "series#4")


@pytest.mark.parametrize(
    "store", [as_pair, as_detached, as_dicom, as_one_dicom_file, as_dicom_series]
)
def test_every_file_of_an_image_is_watched(lesions, store):
    cell, changed = store(lesions.folder, read_voxels(lesions.folder / "k0.nii"))
    write_rows(lesions.table, [lesions.rows[0] | {"ktrans": cell}, *lesions.rows[1:]])
    lesions.run("--stage", "inspect")
    assert reused(lesions.run("--stage", "inspect")) == {"measurements": EXAMS}
    rewrite(changed, lambda data: data[:-3] + bytes([data[-3] ^ 1]) + data[-2:])
    assert reused(lesions.run("--stage", "inspect")) == {"measurements": EXAMS - 1}


def test_sidecars_masks_and_cells_are_watched(lesions):
    def measured_again():
        return EXAMS - reused(lesions.run("--stage", "inspect")).get("measurements", 0)

    assert measured_again() == EXAMS
    (lesions.folder / "k0.json").write_text(json.dumps({"EchoTime": 0.1}))
    assert measured_again() == 1
    (lesions.folder / "k0.json").unlink()
    assert measured_again() == 1
    lesions.rows[2]["lesion_mask"] = "gland.nii.gz"
    write_rows(lesions.table, lesions.rows)
    assert measured_again() == 1
    save_image(lesions.folder / "zones.nii.gz", read_voxels(lesions.folder / "gland.nii.gz"))
    assert measured_again() == EXAMS


def test_registrations_come_back_from_the_cache(lesions):
    options = ("--set", "extraction.images.other.registration=rigid")
    lesions.run(*options)
    expected = files_in(lesions.out)
    assert set(reused(lesions.run(*options)).values()) == {EXAMS}
    assert files_in(lesions.out) == expected
    assert re.search(rb"ktrans was rejected on \d of %d rows" % EXAMS, expected["report.html"])


def test_the_cache_tells_no_place_and_moves_with_its_cohort(prostrad, tmp_path):
    (tmp_path / "far").mkdir()
    study = lesion_study(prostrad, tmp_path / "here")
    shutil.copy(study.folder / "k0.nii", tmp_path / "far")
    (tmp_path / "far/k0.json").write_text("{")
    study.rows[0]["ktrans"] = tmp_path / "far/k0.nii"
    study.break_a_row()
    study.run()
    assert str(tmp_path / "far/k0.json").encode() in files_in(study.out)["features.csv"]
    for path in entries(study.out):
        assert not re.search(rb"%s|person-|damaged" % tmp_path.name.encode(), path.read_bytes())
    assert set(study.finish().values()) == {EXAMS}
    moved = Study(prostrad, study.folder.rename(tmp_path / "there"), study.rows, LESIONS)
    moved.status = 3
    assert set(moved.finish().values()) == {EXAMS - 1}


def test_two_processes_share_a_folder(study):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: study.run(), range(2)))
    assert files_in(study.out) == study.unbroken()
    assert study.finish()["measurements"] == EXAMS


def test_stages_open_only_their_own_share(study):
    """Files that a stage has no business with are away, so reading them would show."""
    study.break_a_row()
    paths = [study.folder / row["t2w"] for row in sorted(study.rows, key=lambda r: r["patient"])]

    def run_with(present, *options):
        away = [path for path in paths if path not in present]
        for path in away:
            path.rename(f"{path}.away")
        process = study.run(*options)
        for path in away:
            path.with_name(f"{path.name}.away").rename(path)
        assert "cannot be opened" not in process.stderr

    too_soon = study.run("--stage", "extract", "--shard", "3/3", name="other", status=1)
    assert "Run every shard of --stage inspect" in too_soon.stderr
    for shard in range(3):
        run_with(paths[shard::3], "--stage", "inspect", "--shard", f"{shard + 1}/3")
    run_with([], "--stage", "settle")
    for shard in range(3):
        run_with(paths[shard::3], "--stage", "extract", "--shard", f"{shard + 1}/3")
    run_with([], "--stage", "permute", "--shard", "1/2")
    assert files_in(study.out) == {}
    found = study.finish()
    assert len(found) >= 3
    assert all(count == (EXAMS // 2 if "site" in what else EXAMS) for what, count in found.items())


def test_bare_shards_do_what_they_can(lesions):
    assert "must wait for other shards to measure 4 exams" in lesions.run("--shard", "1/2").stdout
    assert "Cached the T2W features of 4 exams" in lesions.run("--shard", "2/2").stdout
    assert lesions.finish() == {"measurements": EXAMS, "ktrans features": 4, "T2W features": 4}


def test_shards_extract_at_once_if_nothing_is_learned(lesions):
    lesions.options = (*LESIONS[:3], "ktrans", *LESIONS[4:])
    fixed = ("--set", "extraction.images.other.grey_range=0,12")
    fixed += ("--set", "extraction.images.other.coarse_windows=")
    for shard in ("1/2", "2/2", "20/20"):
        lesions.run(*fixed, "--shard", shard)
    assert lesions.finish(*fixed) == {"measurements": EXAMS, "ktrans features": EXAMS}


def test_an_image_that_changes_after_its_shard_is_found(lesions):
    lesions.run("--shard", "1/1")
    shutil.copy(lesions.folder / "k4.nii", lesions.folder / "t0.nii")
    assert lesions.finish()["measurements"] == EXAMS - 1


@pytest.mark.parametrize(
    "options",
    [
        *(("--shard", text) for text in ("0/2", "3/2", "1/0", "1", "1/", "/2", "-1/2", "1/2x")),
        ("--shard", "1/99999999999999999999999"),
        ("--stage", "all"),
        ("--stage", "settle", "--shard", "1/2"),
    ],
)
def test_a_wrong_share_is_refused(prostrad, tmp_path, options):
    process = prostrad("run", "cohort.csv", *options, "-o", tmp_path / "out", status=2)
    assert options[0] in process.stderr
    assert not (tmp_path / "out").exists()


def test_predict_resumes(study, prostrad):
    study.run()
    new = study.folder / "new"
    words = ("predict", study.out / "model.json", study.table, "-o", new)
    assert reused(prostrad(*words)) == {}
    expected = files_in(new)
    assert set(reused(prostrad(*words)).values()) == {EXAMS}
    assert files_in(new) == expected
    for path in sorted(new.glob("maps/*"))[:1]:
        path.unlink()
        assert reused(prostrad(*words)) == {"voxel scores": EXAMS - 1}
        assert files_in(new) == expected


def test_extract_resumes_and_leaves_no_cache(lesions, prostrad):
    output = lesions.out / "features.csv"
    words = ("extract", lesions.table, *LESIONS[:4], "-o", output)
    prostrad(*words)
    expected = files_in(lesions.out)
    # The last file cannot be written, as on a full disk.
    shutil.rmtree(lesions.out)
    (lesions.out / "features.settings.json").mkdir(parents=True)
    prostrad(*words, status=1)
    (lesions.out / "features.settings.json").rmdir()
    assert set(reused(prostrad(*words)).values()) == {EXAMS}
    assert files_in(lesions.out) == expected
    assert sorted(path.name for path in lesions.out.iterdir()) == sorted(expected)
