"""PyRadiomics' extractor, with its names. docs/pyradiomics.md lists the differences."""

import functools
import json
import logging
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from .. import _native
from .._call import LOGGER, Names, call
from .._images import ImageLike, Inputs
from .._maps import Rooms
from .._options import Common, Document, FilePath, given, is_path, to_json
from ..errors import UsageError

CLASSES = ("firstorder", "glcm", "gldm", "glrlm", "glszm", "ngtdm", "shape", "shape2D")
IMAGE_TYPES = (
    "Exponential",
    "Gradient",
    "LBP2D",
    "LoG",
    "Logarithm",
    "Original",
    "Square",
    "SquareRoot",
    "Wavelet",
)
VOXEL_SETTINGS = ("kernelRadius", "maskedKernel", "initValue", "voxelBatch")
# Older scripts pass these, and PyRadiomics no longer reads them.
IDLE_SETTINGS = ("verbose", "enableCExtensions", "voxelBased")
SITK_BSPLINE = 23  # SimpleITK's constant, which was 3 before its version 2.
DEFAULT_SETTINGS = {
    "minimumROIDimensions": 2,
    "minimumROISize": None,
    "normalize": False,
    "normalizeScale": 1,
    "removeOutliers": None,
    "resampledPixelSpacing": None,
    "interpolator": "sitkBSpline",
    "preCrop": False,
    "padDistance": 5,
    "distances": [1],
    "force2D": False,
    "force2Ddimension": 0,
    "resegmentRange": None,
    "label": 1,
    "additionalInfo": True,
}


@functools.lru_cache(maxsize=16)
def _prepare(parameters: str) -> tuple[object, Names]:
    return call("prepare_pyradiomics", (parameters.encode(), None), {}).prepared, Names()


def _as_image(voxels: Any, geometry: Any) -> Any:
    import SimpleITK

    count = geometry.dimensions
    image = SimpleITK.GetImageFromArray(voxels if count == 3 else voxels[0])
    image.SetSpacing(geometry.spacing[:count])
    image.SetOrigin(geometry.origin[:count])
    image.SetDirection(np.reshape(geometry.direction, (3, 3))[:count, :count].ravel().tolist())
    return image


class RadiomicsFeatureExtractor:
    """Takes a parameter file or its content as a dict, and settings as keywords."""

    def __init__(self, parameters: Document | None = None, /, **settings: Any) -> None:
        self.featureClassNames = list(CLASSES)
        self.settings: dict[str, Any] = {}
        self.enabledImagetypes: dict[str, Any] = {}
        self.enabledFeatures: dict[str, Any] = {}
        if parameters is None:
            self._apply({"featureClass": {name: [] for name in CLASSES if name != "shape2D"}})
        elif isinstance(parameters, Mapping):
            self.loadJSONParams(to_json(parameters))
        else:
            self.loadParams(parameters)
        self.settings.update(settings)

    def _apply(self, document: Mapping[str, Any]) -> None:
        self.enabledImagetypes = document.get("imageType") or {"Original": {}}
        self.enabledFeatures = document.get("featureClass") or {name: [] for name in CLASSES}
        self.settings = json.loads(to_json(DEFAULT_SETTINGS))
        self.settings.update(document.get("setting") or {}, **document.get("voxelSetting") or {})

    def loadParams(self, paramsFile: FilePath) -> None:
        if not is_path(paramsFile):
            raise TypeError("parameters are a file or a dict")
        prepared = call("prepare_pyradiomics", (None, None), {"parameters": paramsFile}).prepared
        self._apply(json.loads(_native.parameters(prepared)))

    def loadJSONParams(self, JSON_configuration: str) -> None:
        document = json.loads(JSON_configuration)
        if unknown := document.keys() - {"setting", "voxelSetting", "imageType", "featureClass"}:
            raise UsageError(
                f"'{min(unknown)}' is no section of the parameters. Put it under 'setting', or "
                "give settings as keywords"
            )
        self._apply(document)
        _prepare(self._parameters())

    def addProvenance(self, provenance_on: bool = True) -> None:
        self.settings["additionalInfo"] = provenance_on

    def enableAllImageTypes(self) -> None:
        """All but LBP3D, which prostrad lacks."""
        self.enabledImagetypes.update({name: {} for name in IMAGE_TYPES})

    def disableAllImageTypes(self) -> None:
        self.enabledImagetypes = {}

    def enableImageTypeByName(
        self, imageType: str, enabled: bool = True, customArgs: dict[str, Any] | None = None
    ) -> None:
        if enabled:
            self.enabledImagetypes[imageType] = customArgs or {}
        else:
            self.enabledImagetypes.pop(imageType, None)

    def enableImageTypes(self, **enabledImagetypes: dict[str, Any]) -> None:
        self.enabledImagetypes.update(enabledImagetypes)

    def enableAllFeatures(self) -> None:
        self.enabledFeatures.update({name: [] for name in CLASSES})

    def disableAllFeatures(self) -> None:
        self.enabledFeatures = {}

    def enableFeatureClassByName(self, featureClass: str, enabled: bool = True) -> None:
        if enabled:
            self.enabledFeatures[featureClass] = []
        else:
            self.enabledFeatures.pop(featureClass, None)

    def enableFeaturesByName(self, **enabledFeatures: list[str] | None) -> None:
        self.enabledFeatures.update(enabledFeatures)

    def _classes(self) -> dict[str, Any]:
        """Those that give columns. With no image type only shape does."""
        if self.enabledImagetypes:
            return self.enabledFeatures
        return {name: own for name, own in self.enabledFeatures.items() if name.startswith("shape")}

    def _parameters(self) -> str:
        settings = {name: own for name, own in self.settings.items() if name not in IDLE_SETTINGS}
        if settings.get("interpolator") == SITK_BSPLINE:
            settings["interpolator"] = "sitkBSpline"
        voxel = {name: settings.pop(name) for name in VOXEL_SETTINGS if name in settings}
        return to_json(
            {
                "setting": settings,
                "voxelSetting": voxel,
                "imageType": self.enabledImagetypes,
                # In a parameter file, no class stands for all of them.
                "featureClass": self._classes() or {"firstorder": ["Mean"]},
            }
        )

    def execute(
        self,
        imageFilepath: ImageLike,
        maskFilepath: ImageLike,
        label: int | None = None,
        label_channel: int | None = None,
        voxelBased: bool = False,
        **common: Unpack[Common],
    ) -> OrderedDict[str, Any]:
        """The diagnostics, then the features. With `voxelBased` each is an image of SimpleITK."""
        prepared, names = _prepare(self._parameters())
        options = given("execute", Common, common)
        if label is not None:
            options["label"] = label
        if label_channel is not None:
            options["channel"] = label_channel
        options["mode"] = "voxel" if voxelBased else "segment"
        options.setdefault("quiet", LOGGER.level > logging.WARNING)
        inputs, rooms = Inputs(imageFilepath, options), Rooms() if voxelBased else None
        mask = inputs.mask(maskFilepath)
        reply = call("pyradiomics", (inputs.image, mask), options, inputs.held, prepared, rooms)
        result: OrderedDict[str, Any] = OrderedDict(
            (name, tuple(value) if isinstance(value, list) else value)
            for name, value in json.loads(reply.diagnostics).items()
        )
        if not self.enabledImagetypes and result:
            result["diagnostics_Configuration_EnabledImageTypes"] = {}
        if self._classes():
            result.update(zip(names.of(reply), np.frombuffer(reply.values), strict=True))
        if self._classes() and rooms is not None:
            for name, voxels in rooms.arrays.items():
                result[name] = _as_image(voxels, rooms.geometries[name])
        return result
