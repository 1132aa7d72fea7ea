"""Shuffles of the labels are shared out and resumed through the cache."""

import re
import subprocess
import time

import pytest
from samples import QUICK, feature_rows, files_in, image_rows, results, write_rows

OPTIONS = ("-r", "toivonen2019", *QUICK, "--set", "baselines=[]")


@pytest.fixture
def train(prostrad, tmp_path):
    """A function that trains, and gives a shard's counts of computed and cached shuffles."""

    def run(name, count, *options, rows=None, recipe=OPTIONS):
        table = write_rows(tmp_path / "table.csv", rows or feature_rows(12, 3))
        options = (*recipe, "--permutations", count, *options, "-o", tmp_path / name)
        said = prostrad("train", table, *options).stdout
        counts = re.findall(r"(\d+) computed, (\d+) from the cache", said)
        return [(int(computed), int(cached)) for computed, cached in counts]

    return run


def entries(folder):
    """An entry that is written again is a new file."""
    return {path: path.stat().st_ino for path in folder.glob("cache/*.prostrad")}


@pytest.mark.threads
@pytest.mark.parametrize("options", [(), ("--unit", "patient"), ("--protocol", "published")])
def test_shards_give_the_bytes_of_one_process(train, tmp_path, options):
    rows = feature_rows(16, 3)
    for index, row in enumerate(rows):
        row["grade"] = 1 + index // 2 % 2
    train("whole", 7, *options, "-j", 1, rows=rows)
    shares = [train("out", 7, *options, "--shard", f"{i}/3", "-j", 2, rows=rows) for i in (3, 1, 2)]
    assert shares == [[(3, 0)], [(2, 0)], [(2, 0)]]
    assert not files_in(tmp_path / "out")
    filled = entries(tmp_path / "out")
    assert len(filled) == 3
    train("out", 7, *options, rows=rows)
    assert entries(tmp_path / "out") == filled
    assert files_in(tmp_path / "out") == files_in(tmp_path / "whole")


def test_other_shares_and_numbers_reuse_what_there_is(train, tmp_path):
    assert train("out", 6, "--shard", "2/2") == [(3, 0)]
    assert train("out", 8, "--shard", "1/2") == [(3, 1)]
    assert train("out", 2, "--shard", "1/5") == [(0, 0)]
    assert train("out", 9, "--shard", "1/1") == [(3, 6)]
    train("out", 5)
    train("whole", 5)
    assert results(tmp_path / "out")["null"] == results(tmp_path / "whole")["null"]


def test_a_truncated_entry_is_computed_again(train, tmp_path):
    train("out", 4, "--shard", "1/1")
    (entry,) = entries(tmp_path / "out")
    entry.write_bytes(entry.read_bytes()[:-8])
    assert train("out", 4, "--shard", "1/1") == [(4, 0)]


def test_whatever_decides_a_shuffle_is_in_its_key(train):
    def changed(**cells):
        rows = [row | {"site": "ab"[index // 12]} for index, row in enumerate(feature_rows(12, 3))]
        rows[11] |= cells
        return rows

    def computed(*options, **cells):
        return train("out", 1, "--shard", "1/1", *options, rows=changed(**cells))[0][0]

    assert [computed(), computed(), computed("--set", "title=Another")] == [1, 0, 0]
    for cells in ({"f2": 0.5}, {"grade": 1}, {"patient": "005a"}, {"site": "b"}):
        assert computed(**cells) == 1, cells
    for options in (
        ("--seed", 5),
        ("--protocol", "published"),
        ("--exclude", "f1"),
        ("--set", "validation.method=k-fold", "--set", "validation.folds=3"),
        ("--set", "pipeline.logistic.c=[2]"),
    ):
        assert computed(*options) == 1, options


def test_a_killed_run_keeps_its_shuffles(command, train, tmp_path):
    table = write_rows(tmp_path / "table.csv", feature_rows(12, 3))
    words = [command, "train", table, *OPTIONS, "--permutations", "100000", "-j", "1"]
    with subprocess.Popen([*words, "-o", tmp_path / "out"]) as process:
        while process.poll() is None and not entries(tmp_path / "out"):
            time.sleep(0.02)
        process.kill()
    assert not files_in(tmp_path / "out")
    assert train("out", 1, "--shard", "1/1") == [(0, 1)]
    train("out", 5)
    train("whole", 5)
    assert files_in(tmp_path / "out") == files_in(tmp_path / "whole")


def test_a_shard_of_a_cohort_shuffles_once_all_features_are_cached(prostrad, tmp_path):
    cohort = write_rows(tmp_path / "cohort.csv", image_rows(tmp_path))
    words = ("run", cohort, "--images", "t2w", *QUICK, "--permutations", 5, "-o")

    def shard(number):
        return prostrad(*words, tmp_path / "out", "--shard", f"{number}/2").stdout

    assert "The shuffles must wait" in shard(1)
    assert "3 computed, 0 from the cache" in shard(2)
    assert "2 computed, 0 from the cache" in shard(1)
    filled = entries(tmp_path / "out")
    prostrad(*words, tmp_path / "out")
    prostrad(*words, tmp_path / "whole")
    assert entries(tmp_path / "out") == filled
    assert files_in(tmp_path / "out") == files_in(tmp_path / "whole")


def test_a_shard_refuses_what_a_whole_run_does(prostrad, tmp_path):
    table = write_rows(tmp_path / "table.csv", feature_rows(2, 3))
    words = ("train", table, *OPTIONS, "-o", tmp_path / "out")
    assert "--permutations" in prostrad(*words, "--shard", "1/2", status=2).stderr
    whole = prostrad(*words, "--permutations", 4, status=1).stderr
    assert prostrad(*words, "--permutations", 4, "--shard", "1/2", status=1).stderr == whole
