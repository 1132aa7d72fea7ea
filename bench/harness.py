"""What every benchmark module shares: its surroundings, its timers and its rows of results."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One job, timed for us and for one peer. Times are seconds for the whole job."""

    job: str
    seconds: float  # Ours, on one core.
    peer: str
    peer_seconds: float  # Already scaled up, if the peer was sampled.
    agrees: bool
    agreement: str  # What was compared and how close it came, such as "AUC within 0.001".
    target: float = 2.0  # The least ratio of the peer's time to ours.
    baseline_seconds: float | None = None  # Ours, at the baseline instruction set.
    two_thread_seconds: float | None = None
    peak_bytes: int | None = None
    peer_sample: str | None = None  # Such as "20 of 4,950 folds"; None if it did the whole job.


@dataclass(frozen=True)
class Timed(Generic[T]):
    """The fastest of some runs, with a callable's result or a process's standard output."""

    seconds: float
    cpu_seconds: float
    result: T
    peak_bytes: int | None = None  # Known for a process only.


@contextmanager
def pinned(cores: int) -> Iterator[None]:
    """Keeps this thread, and the processes that it starts, on so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def time_call(function: Callable[[], T], repeats: int = 1) -> Timed[T]:
    """Times a Python callable on one core."""

    def run() -> Timed[T]:
        start, cpu_start = time.perf_counter(), time.process_time()
        result = function()
        return Timed(time.perf_counter() - start, time.process_time() - cpu_start, result)

    with pinned(1):
        return min((run() for _ in range(repeats)), key=lambda timed: timed.seconds)


@dataclass(frozen=True)
class Setup:
    """Where a benchmark module finds things."""

    command: Path  # The prostrad command.
    programs: Path  # The folder in which bench/NAME.c is built as NAME.
    data: Path  # The real data.
    scratch: Path  # An empty folder, removed afterwards.

    def time_process(
        self,
        arguments: Sequence[object],
        cores: int = 1,
        repeats: int = 1,
        environment: Mapping[str, str] | None = None,
    ) -> Timed[str]:
        """Times a process, which must succeed. `environment` adds to the present one."""
        figures = self.scratch / "stopwatch.txt"

        def run() -> Timed[str]:
            output = subprocess.check_output(
                [str(word) for word in (self.programs / "stopwatch", figures, *arguments)],
                env={**os.environ, **(environment or {})},
                text=True,
            )
            seconds, cpu_seconds, peak_bytes = figures.read_text().split()
            return Timed(float(seconds), float(cpu_seconds), output, int(peak_bytes))

        with pinned(cores):
            return min((run() for _ in range(repeats)), key=lambda timed: timed.seconds)


def format_seconds(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def format_ratio(slow: float | None, fast: float | None) -> str:
    if slow is None or fast is None:
        return "-"
    ratio = slow / fast
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:,.0f}x"
