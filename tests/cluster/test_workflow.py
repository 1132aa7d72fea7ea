"""The Snakemake workflow gives the bytes of one process, though a job is killed on the way."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

WORKFLOW = Path(__file__).resolve().parents[2] / "workflow"
AWKWARD = """a b's "{log}" $HOME `id`;"""
COHORT, OUTPUT, RECIPE = f"{AWKWARD}/cohort.csv", f"out {AWKWARD}", f"{AWKWARD}.yaml"
OPTIONS = ["--permutations", 6, "--set", "title=" + AWKWARD]

# Stands for the command. It ends the first attempt at one shard once the cache grows, and lists
# the cache as the last job finds it.
SABOTEUR = """#!/usr/bin/env bash
list() { ls -i "$TEST_OUTPUT/cache" | grep -E '[.]prostrad$'; }
echo "$*" | grep -oE -e '--stage [a-z]+( --shard [0-9/]+)?' >>calls || list >found
if [[ $* == *'--stage extract --shard 1/'* ]] && mkdir killed 2>/dev/null; then
  before=$(list)
  "$TEST_COMMAND" "$@" &
  while kill -0 $! && [[ $(list) == "$before" ]]; do :; done
  kill -KILL $!
  [[ -z $SLURM_JOB_ID ]] || { scancel "$SLURM_JOB_ID" && sleep 60; }
  kill -KILL $$
fi
exec "$TEST_COMMAND" "$@"
"""


@pytest.fixture(scope="module")
def demo(prostrad, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    prostrad("demo", "--patients", 16, "-o", folder)
    return folder


@pytest.fixture
def place(prostrad, demo, tmp_path):
    """A folder to work in, with a cohort, a recipe and the workflow's settings."""
    place = tmp_path / "my study"
    shutil.copytree(demo / "cohort", place / AWKWARD)
    shutil.copytree(WORKFLOW, place / "the workflow")
    (place / RECIPE).write_text(prostrad("recipes", "default").stdout)
    (place / "saboteur").write_text(SABOTEUR)
    (place / "saboteur").chmod(0o755)
    settings = {"cohort": COHORT, "output": OUTPUT, "recipe": RECIPE, "options": OPTIONS}
    settings |= {"shards": 2, "threads": 1, "memory_mb": 500, "command": "./saboteur"}
    (place / "study.json").write_text(json.dumps(settings))
    return place


@pytest.fixture
def snakemake(command, place):
    def run(*options, environment=None, status=0):
        inherited = {name: value for name, value in os.environ.items() if "SLURM" not in name}
        words = ["-s", "the workflow/Snakefile", "--configfile", "study.json", *options]
        process = subprocess.run(
            [sys.executable, "-m", "snakemake", *words],
            cwd=place,
            env=(environment or inherited) | {"TEST_COMMAND": str(command), "TEST_OUTPUT": OUTPUT},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )
        assert process.returncode == status, process.stdout
        return process.stdout

    return run


def outputs(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "cache"
    }


def check_against_one_process(prostrad, place, failed_rows=0):
    status = 3 if failed_rows else 0
    shutil.rmtree(place / "alone", ignore_errors=True)
    prostrad("run", COHORT, "-r", RECIPE, *OPTIONS, "-o", "alone", cwd=place, status=status)
    made = outputs(place / OUTPUT)
    assert made == outputs(place / "alone")
    assert len(json.loads(made["results.json"])["null"]["aucs"]) == 6
    assert re.search(rb'"landmarks": \[\s*\d', made["features.settings.json"])
    # The last job only tried failed rows again: each other entry is the very file that it found.
    entries = (place / OUTPUT / "cache").glob("*.prostrad")
    left = {(str(entry.stat().st_ino), entry.name) for entry in entries}
    found = {tuple(line.split()) for line in (place / "found").read_text().splitlines()}
    assert len(left) > 16 and len(left - found) == failed_rows
    return made


def check_calls(place):
    shared = [f"{stage} --shard {i}/2" for stage in ("inspect", "extract", "permute") for i in "12"]
    expected = [f"--stage {job}" for job in (*shared, "settle", "extract --shard 1/2")]
    assert sorted((place / "calls").read_text().splitlines()) == sorted(expected)


def test_on_one_machine_and_again_after_images_change(prostrad, snakemake, place):
    snakemake("--cores", "2")
    check_calls(place)
    first = check_against_one_process(prostrad, place)

    with (place / COHORT).open() as table:
        images = sorted({place / AWKWARD / row["t2w"] for row in csv.DictReader(table)})
    (place / "calls").unlink()
    (place / "killed").rmdir()
    images[0].write_bytes(b"damaged")
    said = snakemake("--cores", "2")
    check_calls(place)
    assert str(images[0].relative_to(place / AWKWARD)) in said
    assert check_against_one_process(prostrad, place, 1)["features.csv"] != first["features.csv"]


def test_on_slurm(prostrad, snakemake, place, slurm):
    profile = ("--profile", "the workflow/profiles/slurm", "--seconds-between-status-checks", "1")
    snakemake(*profile, environment=slurm.environment)
    check_calls(place)
    check_against_one_process(prostrad, place)
    assert Counter(slurm.ask("squeue", "-h", "-t", "all", "-o", "%j %T %m %l")) == {
        "prostrad-inspect COMPLETED 500M 1:00:00": 2,
        "prostrad-settle COMPLETED 500M 1:00:00": 1,
        "prostrad-extract CANCELLED 500M 1:00:00": 1,
        "prostrad-extract COMPLETED 500M 1:00:00": 1,
        "prostrad-extract COMPLETED 1000M 2:00:00": 1,
        "prostrad-permute COMPLETED 500M 1:00:00": 2,
        "prostrad-finish COMPLETED 500M 1:00:00": 1,
    }


def test_the_manual_s_way_with_sbatch_alone(command, prostrad, demo, tmp_path, slurm):
    page = (WORKFLOW.parent / "docs/cluster.md").read_text()
    page = page.replace("1-20", "1-2").replace("1000", "6")
    script, steps = re.findall("```sh\n(.*?)```", page.split("## With sbatch")[1], re.DOTALL)[:2]
    place = shutil.copytree(demo / "cohort", tmp_path / "study")
    (place / "job.sh").write_text(script.replace("task=4 --mem=8G", "task=1 --mem=500M"))
    environment = slurm.environment | {"PATH": f"{command.parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", steps], cwd=place, env=environment, check=True)
    slurm.wait_until(lambda: not slurm.ask("squeue", "-h"))
    assert slurm.ask("squeue", "-h", "-t", "all", "-o", "%T") == ["COMPLETED"] * 8
    said = "".join(log.read_text() for log in place.glob("slurm-*.out"))
    assert said.count("3 computed, 0 from the cache") == 2
    prostrad("run", "cohort.csv", "--permutations", 6, "-o", "alone", cwd=place)
    assert outputs(place / "out") == outputs(place / "alone")


def test_mistakes_stop_the_workflow(snakemake, place):
    assert "'shard' is not a setting" in snakemake("-c1", "--config", "shard=3", status=1)
    said = snakemake("-c1", "--config", "recipe=absent", "retries=0", status=1)
    assert "absent: there is no such recipe" in said
    assert not (place / OUTPUT).exists()
