"""Explicit formulas: one that is found in the data, and those that a study brings."""
