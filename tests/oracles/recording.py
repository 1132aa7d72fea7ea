"""How the recorders save their answers."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def listed(values: NDArray[np.float64]) -> list[float | None]:
    """Column by column, with None for NaN."""
    return [None if np.isnan(value) else float(value) for value in values.T.ravel()]


def save(name: str, record: object, first_key: str | None = None) -> None:
    """Writes NAME.json beside this file. An object that begins with `first_key` starts a line."""
    text = json.dumps(record, separators=(",", ":"))
    if first_key is not None:
        text = text.replace(f'{{"{first_key}"', f'\n{{"{first_key}"')
    Path(__file__).with_name(f"{name}.json").write_text(text + "\n")
