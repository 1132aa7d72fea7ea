"""A small study on synthetic arrays: fit ADC, extract features, train, and score a new patient.

Usage: python3 study.py OUTPUT_FOLDER
"""

import sys
from typing import Any

import numpy as np
import prostrad

SPACING = (3.0, 1.0, 1.0)  # In mm, along the arrays' axes: slices, rows and columns.
B_VALUES = [0, 400, 800]


def exam(number: int, grade: int) -> dict[str, Any]:
    """A row of a cohort. Its lesion restricts diffusion the more, the higher its grade is."""
    random = np.random.default_rng(number)
    lesion = np.zeros((5, 32, 32), bool)
    lesion[1:4, 10:20, 12:22] = True
    true_adc = np.where(lesion, random.normal(1.2e-3 - 0.15e-3 * grade, 0.05e-3), 1.6e-3)
    series = np.stack([1000 * np.exp(-b_value * true_adc) for b_value in B_VALUES])
    fitted = prostrad.fit("adc", random.normal(series, 10), b_values=B_VALUES)
    return {"patient": f"{number:03}", "adc": fitted["adc"], "lesion_mask": lesion}


def main(output: str) -> None:
    first = exam(0, grade=1)
    features = prostrad.extract(first["adc"], first["lesion_mask"], "ibsi", spacing=SPACING)
    print(f"One lesion has {len(features)} features, such as {next(iter(features))}")

    cohort = [exam(number, grade) | {"grade": grade} for number, grade in enumerate([1, 3] * 12)]
    study = prostrad.run(cohort, output, spacing=SPACING)
    print(f"Held-out AUC: {study['results'][0]['auc']:.2f}")

    scored = prostrad.predict(study["model"], [exam(100, grade=3)], spacing=SPACING)
    print(scored[["patient", "score"]])


if __name__ == "__main__":
    main(sys.argv[1])
