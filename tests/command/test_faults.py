"""Without memory, disk space or threads, a command does all its work or else says what failed.

PROSTRAD_FULL=1 fails an allocation at every place that makes one, and not at a sample of them.
"""

import os
import subprocess
from pathlib import Path

import pytest
from fault_cases import CASES
from faults import Trial


@pytest.fixture(scope="module", params=CASES)
def trial(command, request, tmp_path_factory):
    return Trial(command, tmp_path_factory.mktemp(request.param), CASES[request.param])


def test_a_failed_allocation_is_told(trial):
    step = 1 if os.environ.get("PROSTRAD_FULL") else 97 if trial.is_sanitized else 13
    tried, faults = trial.sweep(step)
    assert tried > 0 or trial.is_sanitized
    assert faults == {}


def test_a_full_disk_leaves_only_whole_files(trial):
    count = sum(len(data) > 0 for data in trial.whole.files.values())
    writes = {(count + 1) // 2} | (set() if trial.is_sanitized else {1, count})
    for write in writes if count else ():
        outcome = trial.run(write=write)
        assert outcome.status == 1
        assert trial.fault_in(outcome, "No space left") is None
    if count:
        assert trial.run(resumes=True).files == trial.whole.files
    outcome = trial.run(folders=1)
    assert (outcome.status, outcome.files) == (1 if count else 0, {})
    assert trial.fault_in(outcome, "Read-only file system") is None


def test_one_thread_does_the_work_of_those_that_cannot_be_made(trial):
    outcome = trial.run(jobs=4, threads=1)
    assert (outcome.status, outcome.files) == (0, trial.whole.files)


def test_results_that_cannot_be_printed_are_a_failure(command):
    with Path("/dev/full").open("w", encoding="utf-8") as full:
        process = subprocess.run(
            [command, "recipes", "default"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert process.returncode == 1
    assert b"standard output cannot be written" in process.stderr
