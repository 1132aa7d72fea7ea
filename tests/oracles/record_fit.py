"""Records SciPy's bounded multi-start fits of generated signals in fit.json."""

import runpy
from pathlib import Path

import numpy as np
import scipy

import recording

HERE = Path(__file__).parent
VOXELS = 48


def main() -> None:
    reference = runpy.run_path(str(HERE.parent / "accept" / "fit_against_scipy.py"))
    generator = np.random.default_rng(0)
    diffusion = generator.uniform(0.05e-3, 3e-3, (VOXELS, 1))
    excess = generator.uniform(0, np.minimum(2, 1.5e-3 / diffusion))
    amplitude = np.geomspace(1000, 25, VOXELS)[:, None]
    tissue = np.stack([diffusion, excess, amplitude])
    relaxing = np.stack([generator.uniform(10, 500, (VOXELS, 1)), amplitude])
    protocols = [
        ("KURTOSIS", "KURTOSIS", reference["TWELVE_B_VALUES"], tissue),
        ("KURTOSIS", "KURTOSIS", np.array([1500.0, 50, 500, 1000, 500, 2000]), tissue),
        ("ADC", "KURTOSIS", reference["TWELVE_B_VALUES"], tissue),
        ("ADC", "KURTOSIS", np.array([50.0, 400, 800]), tissue),
        ("T2", "T2", np.arange(20.0, 101, 20), relaxing),
    ]
    cases = []
    for fitted, generated, axis, truth in protocols:
        model = reference[fitted]
        signals = reference["rician"](reference[generated].signal(axis, truth), 10, generator)
        signals = signals.round(1)
        fits = [model.fit(axis, signal) for signal in signals]
        errors = [model.error(axis, *pair) for pair in zip(fits, signals, strict=True)]
        cases.append(
            {
                "model": model.name,
                "axis": axis.tolist(),
                "signals": signals.T.ravel().tolist(),
                "first_map": [float(f"{fit[0]:.9g}") for fit in fits],
                "errors": [float(f"{error:.9g}") for error in errors],
            }
        )
    record = {"versions": {"numpy": np.__version__, "scipy": scipy.__version__}, "cases": cases}
    recording.save("fit", record)


if __name__ == "__main__":
    main()
