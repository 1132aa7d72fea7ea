"""IBSI's tables of reference values, and the counts that docs/features/ibsi.md gives of them."""

import math
import os
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/features/ibsi.md"


def references(table):
    """By tag, the value and the tolerance. One of 0 means equal at the three digits given."""

    def half_digit(value):
        return 0.5 * 10 ** (math.floor(math.log10(abs(value))) - 2) if value else 0

    lines = [line.split(";") for line in table.read_text().splitlines()[1:]]
    return {
        tag: (float(value), float(room) or half_digit(float(value)))
        for value, room, tag in lines
        if value
    }


def misses(ours, expected):
    return {
        tag: (ours.get(tag), value)
        for tag, (value, room) in expected.items()
        if not abs(ours.get(tag, math.nan) - value) <= room * (1 + 1e-9)
    }


def assert_page_counts(title, total, met):
    """With PROSTRAD_WRITE_COUNTS set, the page's row is written first."""
    row = f"| {title} | {total} | {met} |"
    if os.environ.get("PROSTRAD_WRITE_COUNTS"):
        stale = re.compile(rf"^\| {re.escape(title)} \| \d+ \| \d+ \|$", re.MULTILINE)
        PAGE.write_text(stale.sub(row, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    assert row in PAGE.read_text(encoding="utf-8").splitlines(), f"{PAGE.name} should have: {row}"
