"""Fixtures for using prostrad as it is once installed, away from the checkout."""

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def checkout(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture(scope="session")
def call(tmp_path_factory):
    """Runs a program outside the checkout, with added variables, and returns what it printed."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*words, status=0, **variables):
        process = subprocess.run(
            list(map(str, words)),
            cwd=elsewhere,
            env=inherited | {name: str(value) for name, value in variables.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        assert process.returncode == status, process.stdout
        return process.stdout

    return run


@pytest.fixture(scope="session")
def demo(prostrad, tmp_path_factory):
    """A cohort, with what the checkout's own command makes of it in `expected`."""
    folder = tmp_path_factory.mktemp("demo")
    prostrad("demo", "--patients", 16, "-o", folder)
    prostrad("run", folder / "cohort/cohort.csv", "-o", folder / "expected")
    return folder


@pytest.fixture(scope="session")
def check_study(demo):
    def check(folder):
        for name in (
            "features.csv",
            "predictions.csv",
            "results.json",
            "model.json",
            "report.html",
        ):
            assert (folder / name).read_bytes() == (demo / "expected" / name).read_bytes(), name

    return check


@pytest.fixture(scope="session")
def wheel(call, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(checkout / "scripts/wheel", folder)
    (path,) = folder.iterdir()
    return path
