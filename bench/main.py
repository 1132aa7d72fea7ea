"""Runs benchmark modules and prints their rows as a Markdown table. bench/run starts it."""

import argparse
import importlib
import importlib.metadata
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

from harness import Row, Setup, format_ratio, format_seconds

FOLDER = Path(__file__).parent
HEADINGS = (
    "Job",
    "prostrad",
    "Peer",
    "Peer's time",
    "Ratio",
    "Target",
    "Vectors over baseline",
    "Two threads",
    "Peak memory",
    "Agreement",
    "Peer sampled and scaled",
)


def meets_target(row: Row) -> bool:
    return row.peer_seconds >= row.target * row.seconds


def cells(row: Row) -> tuple[str, ...]:
    return (
        row.job,
        format_seconds(row.seconds),
        row.peer,
        format_seconds(row.peer_seconds),
        format_ratio(row.peer_seconds, row.seconds),
        f"{row.target:,g}x, {'met' if meets_target(row) else '**missed**'}",
        format_ratio(row.baseline_seconds, row.seconds),
        format_ratio(row.seconds, row.two_thread_seconds),
        "-" if row.peak_bytes is None else f"{row.peak_bytes / 2**20:,.0f} MiB",
        row.agreement if row.agrees else f"**Disagrees:** {row.agreement}",
        row.peer_sample or "no",
    )


def print_line(texts: tuple[str, ...]) -> None:
    print("|", " | ".join(texts), "|", flush=True)


def describe_hardware() -> str:
    processors = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", processors)
    vectors = [name for name in ("avx2", "avx512f", "asimd") if name in processors.split()]
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else platform.machine()} ({', '.join(vectors)}), {cores} cores"


def describe_peers() -> str:
    names = re.findall(r"^[\w-]+", (FOLDER.parent / "scripts/peers.txt").read_text(), re.MULTILINE)
    versions = (
        f"{name} {importlib.metadata.version(name)}"
        for name in [*names, "pyradiomics", "collageradiomics"]
    )
    return f"Python {platform.python_version()}, {', '.join(versions)}"


def modules_with(function: str) -> list[str]:
    paths = FOLDER.glob("*.py")
    return sorted(path.stem for path in paths if f"\ndef {function}(" in path.read_text())


def print_headings(headings: tuple[str, ...]) -> None:
    print()
    print_line(headings)
    print_line(("---",) * len(headings))


def main() -> int:
    # A module without a peer has `tabulate` in place of `measure`, and a table of its own.
    compared = modules_with("measure")
    modules = compared + modules_with("tabulate")
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(modules)}")
    options = parser.parse_args()
    for name in set(options.names) - set(modules):
        parser.error(f"there is no benchmark '{name}'. Choose from: {', '.join(modules)}")

    print(f"Hardware: {describe_hardware()}.\n\nPeers: {describe_peers()}.")
    names = sorted(options.names or modules, key=lambda name: name not in compared)
    if names[0] in compared:
        print_headings(HEADINGS)
    build, data = options.build.resolve(), Path(os.environ["PROSTRAD_DATA"]).resolve()
    all_agree = True
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(build / "bin/prostrad", build / "bench", data, Path(scratch))
            module = importlib.import_module(name)
            if name in compared:
                for row in module.measure(setup):
                    print_line(cells(row))
                    all_agree &= row.agrees
            else:
                lines = module.tabulate(setup)
                print_headings(next(lines))
                for line in lines:
                    print_line(line)
    # A time depends on the machine, so only a disagreement is a failure.
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
