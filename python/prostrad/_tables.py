"""Between DataFrames and the table files that the library reads and writes."""

import csv
import gzip
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _native
from ._images import Held, hold, is_bare_image, is_image
from ._options import assignments, is_path
from .errors import InputError, UsageError

if TYPE_CHECKING:
    from pandas import DataFrame

# A path, a DataFrame, or what DataFrame() takes: a dict of columns, or a list of rows.
TableLike: TypeAlias = Any

FINGERPRINT = "image_settings"
ROW_NAMES = ("patient", "exam", "lesion", "scan")
IDENTIFIERS = (
    *ROW_NAMES,
    "site",
    "status",
    "extraction_notes",
    FINGERPRINT,
)
# Text that a spreadsheet would misread has an apostrophe before it; see docs/table-files.md.
NEEDS_GUARD = r"'*(?![-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$)([-=+@\t\r]|[1-9]\d{0,2},\d{3}$)"
IMAGE_FILE = r"(?i).*\.(nii|nii\.gz|hdr|img|nrrd|nhdr|mha|mhd|dcm)(#.*)?$"
NRRD_TYPES = {"f4": "float", "f8": "double"}

# What the command saves beside a table of features, by that table's fingerprints. A DataFrame has
# it in `attrs` too, for other processes, but loses those when it is merged with its labels.
_learned_settings: dict[str, str] = {}


def _settings_file(table: Path) -> Path:
    return table.with_name(Path(table.name.removesuffix(".gz")).stem + ".settings.json")


def _write_nrrd(image: Held, path: Path) -> None:
    voxels, geometry = image.voxels, image.geometry
    if (image.slope, image.intercept) != (1, 0):
        voxels = voxels.astype(float) * image.slope + image.intercept
    steps = np.reshape(geometry.direction, (3, 3)) * np.array(
        1.0 if geometry.direction_has_spacing else geometry.spacing
    )
    *directions, origin = (
        f"({','.join(repr(float(term)) for term in vector)})"
        for vector in (*steps.T, geometry.origin)
    )
    kind, is_series = voxels.dtype, len(voxels) > 1
    header = (
        f"NRRD0004\ntype: {NRRD_TYPES.get(kind.str[1:], kind.name)}\ndimension: {3 + is_series}\n"
        f"sizes: {' '.join(map(str, voxels.shape[::-1][: 3 + is_series]))}\n"
        f"kinds: domain domain domain{' list' * is_series}\nspace: left-posterior-superior\n"
        f"space directions: {' '.join(directions)}{' none' * is_series}\nspace origin: {origin}\n"
        f"endian: {'little' if np.little_endian else 'big'}\nencoding: raw\n\n"
    )
    with path.open("wb") as file:
        file.write(header.encode())
        file.write(voxels.data)


def _guarded(text: str) -> str:
    return "'" + text if text.startswith("'") and re.match(NEEDS_GUARD, text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and re.match(NEEDS_GUARD, text[1:]) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]', text) else text


def _records(lines: Iterable[str]) -> Iterator[str]:
    """The rows of a CSV file, which go on past the end of a line while a quote is open."""
    record = ""
    for line in lines:
        record += line
        if '"' not in record or record.count('"') % 2 == 0:
            yield record.rstrip("\r\n")
            record = ""


def _is_float(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind == "f"


def _joined(floats: "DataFrame") -> list[str]:
    return [_native.join_numbers(row.tobytes()) for row in floats.to_numpy(float)]


def _plain_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return str(value)


def _has_place(cell: object) -> bool:
    if isinstance(cell, str):
        return re.match(IMAGE_FILE, cell) is not None
    return is_path(cell) or (is_image(cell) and not is_bare_image(cell))


def _check_bare_arrays(frame: "DataFrame") -> None:
    """They lie at the origin, and so on one another, but not where the row's other images do."""
    for name, column in frame.items():
        rows = [is_bare_image(cell) for cell in column] if column.dtype == object else []
        if any(rows) and any(map(_has_place, frame[rows].to_numpy().ravel())):
            raise UsageError(
                f"the column '{name}' holds a bare array, so nothing says how it lies on the "
                "row's other images. Give them all as arrays, or this as a prostrad.Image with "
                "its origin and direction"
            )


class Source:
    """A table as a file. The cells of a DataFrame go there as text, and come back as they were."""

    def __init__(self, table: TableLike, options: dict[str, Any], scratch: Path) -> None:
        self._options, self._scratch = options, scratch
        self._image_files: dict[int, Path] = {}
        self._frame = None if is_path(table) else self._as_frame(table)
        self.path = table
        if self._frame is not None:
            _check_bare_arrays(self._frame)
            self.path = scratch / "DataFrame.csv"
            self._write(self._frame)
            options.setdefault("folder", ".")
            options["encoding"] = ""  # UTF-8, whatever the recipe says of its files.

    @staticmethod
    def _as_frame(table: TableLike) -> "DataFrame":
        import pandas as pd

        if isinstance(table, Mapping) and any(
            np.isscalar(cell) or is_path(cell) or is_image(cell) for cell in table.values()
        ):
            table = [table]
        if not isinstance(table, pd.DataFrame | Mapping | list):
            raise TypeError(f"a table is a path or a DataFrame, not {type(table).__name__}")
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
        if not frame.columns.is_unique:
            twice = frame.columns[frame.columns.duplicated()][0]
            raise InputError(f"the DataFrame has two columns called '{twice}'. Rename one")
        named = [name for name in frame.index.names if name is not None and name not in frame]
        # An index that kept its names would clash with those columns in a merge.
        nameless = frame.index.set_names([None] * frame.index.nlevels)
        return (frame.reset_index(named) if named else frame).set_axis(nameless)

    def _text(self, value: Any) -> str:
        if not is_image(value):
            return _guarded(_plain_text(value))
        if id(value) not in self._image_files:
            path = self._scratch / f"image-{len(self._image_files) + 1}.nrrd"
            _write_nrrd(hold(value, self._options), path)
            self._image_files[id(value)] = path
        return str(self._image_files[id(value)])

    def _texts(self, column: Any) -> list[str]:
        if _is_float(column.dtype):
            return _joined(column.to_frame())
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
            return list(map(str, column.tolist()))
        cells = zip(column.tolist(), column.isna().tolist(), strict=True)
        return ["" if is_missing else self._text(value) for value, is_missing in cells]

    def _pieces(self, frame: "DataFrame") -> Iterator[list[str]]:
        """Each row's text for one column, or for neighbouring columns of floats at once."""
        end = 0
        for are_floats, dtypes in groupby(frame.dtypes, _is_float):
            start, end = end, end + len(list(dtypes))
            columns = frame.iloc[:, start:end]
            if are_floats:
                yield _joined(columns)
            else:
                yield from (list(map(_quoted, self._texts(each))) for _, each in columns.items())

    def _write(self, frame: "DataFrame") -> None:
        headings = [_quoted(_guarded(str(name))) for name in frame]
        rows = [headings, *zip(*self._pieces(frame), strict=True)] if headings else []
        with self.path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            # A blank line would be no row.
            file.writelines((",".join(row) or '""') + "\r\n" for row in rows)
        marks = frame[FINGERPRINT].dropna().tolist() if FINGERPRINT in frame else []
        settings = _learned_settings.get(marks[0], frame.attrs.get(FINGERPRINT)) if marks else None
        if settings is not None:
            _settings_file(self.path).write_text(settings, encoding="utf-8")

    def _own_columns(self, role: str) -> list[Any]:
        """Roles ignore case, so an output's `patient` may have been `Patient`."""
        if self._frame is None:
            return []
        roles = (
            os.fsdecode(item).partition("=")
            for item in assignments(self._options.get("column", ()))
        )
        heading = {key.lower(): heading for key, _, heading in roles}.get(role, role)
        return [self._frame[name] for name in self._frame if str(name).lower() == heading.lower()]

    def _column(self, name: str, texts: list[str]) -> Any:
        """With the caller's own values where they fit, so that the two tables can be merged."""
        import pandas as pd

        for own in self._own_columns(name):
            rows = {_unguarded(text): row for row, text in enumerate(self._texts(own))}
            if all(text in rows for text in texts):
                return own.iloc[[rows[text] for text in texts]].reset_index(drop=True)
        if name not in IDENTIFIERS and not any(re.match(r"0\d|.*_", text) for text in texts):
            for kind in (int, float):
                try:
                    return pd.Series([kind(text or "nan") for text in texts], dtype=kind)
                except (ValueError, OverflowError):
                    continue
        return pd.Series(texts, dtype=str)

    def _with_own_index(self, output: "DataFrame") -> "DataFrame":
        """pandas assigns columns by index, so a fresh one would give scores to the wrong rows."""
        if self._frame is None:
            return output
        pairs = [
            (self._texts(own[0]), self._texts(output[name]))
            for name in ROW_NAMES
            if name in output and (own := self._own_columns(name))
        ]
        if not pairs and "line" in output and not self._own_columns("line"):
            pairs = [
                ([str(row + 2) for row in range(len(self._frame))], self._texts(output["line"]))
            ]
        if len(output) == len(self._frame) and all(own == found for own, found in pairs):
            return output.set_axis(self._frame.index)
        rows = {key: row for row, key in enumerate(zip(*(own for own, _ in pairs), strict=True))}
        keys = list(zip(*(found for _, found in pairs), strict=True))
        if len(rows) < len(self._frame) or not all(key in rows for key in keys):
            return output
        return output.set_axis(self._frame.index[[rows[key] for key in keys]])

    def read(self, path: Path, has_features: bool = False) -> "DataFrame":
        """A table that the library wrote from this one."""
        import pandas as pd

        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8", errors="replace", newline=""
        ) as file:
            names = list(map(_unguarded, next(csv.reader(file))))
            records = list(_records(file))
        lead = names.index("status") + 1 if has_features else len(names)
        values = np.empty((len(records), len(names) - lead))
        rows = list(csv.reader(map(_native.split_numbers, records, (row.data for row in values))))
        frame = pd.DataFrame(
            {
                name: self._column(name, [_unguarded(row[index]) for row in rows])
                for index, name in enumerate(names[:lead])
            }
        )
        if not has_features:
            return self._with_own_index(frame)
        frame = pd.concat([frame, pd.DataFrame(values, columns=names[lead:])], axis=1)
        frame = self._with_own_index(frame)
        settings = _settings_file(path).read_text(encoding="utf-8")
        frame.attrs[FINGERPRINT] = _learned_settings[frame[FINGERPRINT].iloc[0]] = settings
        return frame
