"""Stands in for the package `radiomics`: `from prostrad.pyradiomics import featureextractor`."""

from .._call import LOGGER as logger
from . import featureextractor
from .featureextractor import RadiomicsFeatureExtractor

__all__ = ["RadiomicsFeatureExtractor", "featureextractor", "logger", "setVerbosity"]


def setVerbosity(level: int) -> None:
    """Sets the logger's level. Above logging.WARNING, the extractor gives no notes."""
    logger.setLevel(level)
