"""Moved."""

from .calibration import Calibration as Calibration
