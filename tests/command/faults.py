"""Runs the command while tests/faults/inject.c makes the system fail, and judges what it did."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass

from samples import files_in

COPY = re.compile(r"^@(\d+)\n(.*?)@=(-?\d+)$", re.MULTILINE | re.DOTALL)


@dataclass
class Outcome:
    status: int
    printed: str
    complaints: str
    files: dict


class Trial:
    """One case, with the outcome of a run in which nothing failed."""

    def __init__(self, command, folder, make):
        self.library = command.parents[1] / "tests/libinject.so"
        self.folder = folder
        self.is_sanitized = b"__asan_init" in command.read_bytes()
        self.words = [command, *map(str, make(folder))]
        self.whole = self.run()
        assert self.whole.status == 0, self.whole.complaints

    def run(self, jobs=1, *, resumes=False, **faults):
        output = self.folder / "out"
        if not resumes:
            shutil.rmtree(output, ignore_errors=True)
            output.mkdir()
        # Other libraries leak when they run out of memory.
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0:detect_leaks=0"
        process = subprocess.run(
            [*self.words, *(("-j", str(jobs)) if self.words[1] != "recipes" else ())],
            cwd=self.folder,
            env=os.environ
            | {"LD_PRELOAD": str(self.library), "ASAN_OPTIONS": options}
            | {f"FAIL_{name.upper()}": str(value) for name, value in faults.items()},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            timeout=600,
        )
        return Outcome(process.returncode, process.stdout, process.stderr, files_in(output))

    def fault_in(self, outcome, cause):
        """None if the command did all its work, or named the cause and left only whole files."""
        # `extract` keeps its cache only until it is done.
        left = {name: data for name, data in outcome.files.items() if ".cache/" not in name}
        wrong = [name for name, data in left.items() if self.whole.files.get(name) != data]
        if wrong:
            return f"status {outcome.status}, with other bytes in {wrong}: {outcome.complaints}"
        is_whole = (outcome.status, outcome.printed, outcome.files) == (
            0,
            self.whole.printed,
            self.whole.files,
        )
        if is_whole or is_refusal(outcome.status, outcome.complaints, cause):
            return None
        return f"status {outcome.status}: {outcome.complaints}"

    def sweep(self, step):
        """Fails an allocation at every so many places. Gives how many, and the faults by number."""
        swept = self.run(sweep=step)
        assert (swept.status, swept.files) == (0, self.whole.files)
        copies = COPY.findall(swept.complaints)
        faults = {
            int(number): self.fault_in(self.run(allocation=number), "out of memory")
            for number, complaints, status in copies
            if not is_refusal(int(status), complaints, "out of memory")
        }
        return len(copies), {number: fault for number, fault in faults.items() if fault}


def is_refusal(status, complaints, cause):
    last = complaints.strip().rpartition("\n")[2]
    return status == 1 and last.startswith("prostrad: ") and cause in last
