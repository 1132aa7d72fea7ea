"""What a host program relies on: its threads, Ctrl-C, fork, its locale and a light import."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dicom_samples
import nibabel
import numpy as np
import pandas as pd
import prostrad as package
import pytest
from numpy.testing import assert_equal
from samples import box_mask, feature_rows, files_in, image_rows, write_rows

pytestmark = pytest.mark.filterwarnings("ignore::prostrad.Note")

EXAMPLES = Path(__file__).parents[2] / "examples"
ENDLESS = {"permutations": 10_000, "set": {"validation.repeats": 50}}


def run_python(*arguments, **environment):
    found_in = str(Path(package.__file__).parents[1])
    process = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"PYTHONPATH": found_in} | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


def features_of(seed):
    """With bias correction, so that ITK takes part."""
    image = np.random.default_rng(seed).normal(900, 50, (32, 32, 4))
    settings = {"extraction.images.T2W.bias_correction": "always"}
    options = {"spacing": (1, 1, 3), "image_name": "T2W", "set": settings, "threads": 2}
    return package.extract(image, box_mask(), **options)


def test_threads_and_forked_children_get_the_same_features():
    expected = [features_of(seed) for seed in range(4)]
    assert expected[0] != expected[1]
    with ThreadPoolExecutor(4) as threads:
        assert_equal(list(threads.map(features_of, range(4))), expected)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert_equal(pool.map_async(features_of, range(4)).get(60), expected)
        with pytest.raises(package.MissingFileError):
            pool.apply_async(package.extract, ("absent.nii", "absent.nii")).get(60)


def test_a_forked_child_reads_dicom_after_its_parent_did(tmp_path):
    voxels = dicom_samples.voxels()
    dicom_samples.write(tmp_path / "series", dicom_samples.flat(dicom_samples.classic(voxels)))
    mask = nibabel.Nifti1Image(np.ones(voxels[0].T.shape, np.uint8), dicom_samples.affine())
    arguments = tmp_path / "series", mask, "pyradiomics"
    expected = package.extract(*arguments)
    assert expected["original_firstorder_Maximum"] == voxels.max()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_equal(pool.apply_async(package.extract, arguments).get(60), expected)


@pytest.mark.parametrize("threads", [1, 3])
def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(tmp_path, threads):
    table = write_rows(tmp_path / "table.csv", feature_rows(patients=60))
    output = tmp_path / "out"
    has_ended = threading.Event()

    # The library makes the folder, so this thread can see it only if the GIL is free.
    def interrupt():
        while not has_ended.wait(0.01):
            if output.exists():
                os.kill(os.getpid(), signal.SIGINT)
                return

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            package.train(table, output, threads=threads, **ENDLESS)
    finally:
        has_ended.set()
        signal.signal(signal.SIGINT, earlier)
    assert files_in(output) == {}


def test_a_run_that_is_stopped_at_any_stage_resumes_to_the_same_files(tmp_path):
    cohort = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path, patients=12))
    options = {"set": {"validation.repeats": 2, "validation.draws": 200}, "permutations": 2}
    package.run(cohort, tmp_path / "whole", **options)
    whole = files_in(tmp_path / "whole")
    stopped = set()

    def stop_once(stage, done, total):
        if stage not in stopped and 2 * done >= total:
            stopped.add(stage)
            raise KeyboardInterrupt

    while True:
        try:
            package.run(cohort, tmp_path / "broken", progress=stop_once, **options)
            break
        except KeyboardInterrupt:
            assert files_in(tmp_path / "broken").items() <= whole.items()
    assert len(stopped) >= 3
    assert files_in(tmp_path / "broken") == whole


def test_a_decimal_comma_in_the_host_changes_nothing(tmp_path):
    (tmp_path / "comma.def").write_text(
        'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    # It complains of the categories that are left out, and writes the locale all the same.
    subprocess.run(["localedef", "-c", "-i", "comma.def", "./comma"], cwd=tmp_path, check=False)
    cohort = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path, patients=2))
    script = f"""
import locale, prostrad
locale.setlocale(locale.LC_NUMERIC, "comma")
assert locale.str(1.5) == "1,5"
print(prostrad.extract({str(cohort)!r}, recipe="toivonen2019", images="T2W", threads=2).to_csv())
assert locale.str(1.5) == "1,5"
"""
    expected = package.extract(cohort, recipe="toivonen2019", images="T2W")
    assert run_python("-c", script, LOCPATH=str(tmp_path)) == expected.to_csv() + "\n"


def test_arrays_need_no_library_but_numpy():
    script = """
import sys, numpy, prostrad
prostrad.extract(numpy.eye(9), numpy.ones((9, 9)), spacing=1)
print(sorted({"pandas", "nibabel", "SimpleITK"} & sys.modules.keys()))
"""
    assert run_python("-c", script) == "[]\n"


def test_the_example_runs(tmp_path):
    printed = run_python(EXAMPLES / "study.py", tmp_path)
    assert float(printed.split("Held-out AUC: ")[1].split()[0]) > 0.8
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 24
