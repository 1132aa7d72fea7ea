"""Prostate MRI radiomics, from images to a validated model and a report."""

from . import _native

__version__ = _native.version()
