"""Every detector, in the order in which they hear each event. Shared state comes before its readers."""

from memory_core.detectors.base import Detector

# Raise this when detectors change, so that `lapse reanalyze` knows which sessions are behind.
VERSION = 1

DETECTORS: tuple[type[Detector], ...] = ()
