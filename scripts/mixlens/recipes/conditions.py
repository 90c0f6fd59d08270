"""Inputs that say how a mix was cured and tested, which several recipes share."""

from dataclasses import replace

from mixlens.core.schema import Feature


def _stated(name: str, about: str, unit: str, column: str, categorical: bool = False) -> Feature:
    return Feature(name, about, unit, (column,), categorical, condition=True, optional=True)


CURING = replace(
    _stated("curing", "Curing", "", "curing", categorical=True), measures="curing_temperature_c"
)
CURING_TEMPERATURE = _stated(
    "curing_temperature_c", "Curing temperature", "°C", "curing_temperature_c"
)
CEMENT_GRADE = Feature(
    "cement_grade_mpa", "Cement grade", "MPa", ("cement_grade_mpa",), optional=True
)


def specimen_features(column: str) -> tuple[Feature, Feature]:
    return (
        _stated("specimen_shape", "Specimen shape", "", column, categorical=True),
        _stated("specimen_size_mm", "Specimen size", "mm", column),
    )
