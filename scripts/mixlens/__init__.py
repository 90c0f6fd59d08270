"""Tested, explained strength models from a table of concrete mixes."""

__version__ = "0.2.0"
