"""Records what PyRadiomics gives for the sample of tests/command/test_pyradiomics.py."""

import importlib
import sys
import tempfile
from pathlib import Path

import radiomics
import SimpleITK
from radiomics.featureextractor import RadiomicsFeatureExtractor

import pyradiomics_cases as cases
import recording

sys.path.append(str(Path(__file__).parents[1] / "command"))
sample = importlib.import_module("pyradiomics_sample")

LEFT_OUT = {"mr_isotropic"}  # It has a thousand columns.
MAP_STEP = 23


def shown(value: object) -> object:
    if isinstance(value, SimpleITK.Image):
        voxels = SimpleITK.GetArrayFromImage(value).ravel()[::MAP_STEP]
        return {"size": value.GetSize(), "voxels": [float(f"{each:.10g}") for each in voxels]}
    return str(value)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [str(path) for path in sample.write(Path(folder))]
        answers = {
            name: {
                key: shown(value)
                for key, value in RadiomicsFeatureExtractor(parameters)
                .execute(*files, voxelBased=name in cases.VOXEL)
                .items()
            }
            for name, parameters in (cases.SEGMENT | cases.VOXEL).items()
            if name not in LEFT_OUT
        }
    versions = {"pyradiomics": radiomics.__version__, "SimpleITK": SimpleITK.__version__}
    document = {"versions": versions, "map_step": MAP_STEP, "answers": answers}
    recording.save("pyradiomics", document)


if __name__ == "__main__":
    main()
