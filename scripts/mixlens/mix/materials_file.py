"""A user's table of materials."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mixlens.core.schema import Column
from mixlens.core.settings.material import Material, MaterialRole
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError, nearest
from mixlens.sheet.headers import Match, check_absent, match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.problems import CellError
from mixlens.sheet.table import read_columns, read_number
from mixlens.sheet.units import plain

COLUMNS = (
    Column("material", "id", about="Material", aliases=("name",), required=True),
    Column("role", "text", about="Role"),
    Column("density_kg_m3", "number", "kg/m³", "Density", ("density",), telltale="dens|gravity"),
    Column("co2_kg_per_kg", "number", about="CO2 factor"),
    Column("price_per_kg", "number", about="Price"),
    Column("source", "id", about="Where the figures are from"),
)
RATES = {"co2_kg_per_kg": ("CO2", "co2|gwp|carbon"), "price_per_kg": ("price", "price|cost")}
"""Each figure per mass, with its short name and what tells its header, in any currency."""
KG_IN = {"kg": 1, "t": 1000, "tonne": 1000, "mt": 1000, "lb": 0.45359237}
POSSIBLE = {
    "density_kg_m3": (20, 20_000, "kg/m³ (3150 for a specific gravity of 3.15)"),
    "co2_kg_per_kg": (-5, 60, "kg per kg (0.84 for 840 kg per tonne)"),
    "price_per_kg": (0, float("inf"), "money per kg"),
}
FIXED_ROLES = ("cement", "water", "sand", "steel_fiber")
"""The recipes rely on what these are."""


def material_name(text: str) -> str:
    """
    >>> material_name("PVA Fibre (8 mm)")
    'pva_fiber_8_mm'
    """
    words = plain(text).replace("fibre", "fiber").replace("iser", "izer")
    return re.sub(r"[\W_]+", "_", words).strip("_")


def meant_material(text: str, known: Mapping[str, Material]) -> str:
    """Return the name of the known material that `text` means, or else a name for a new one."""
    name = material_name(text)
    by_alias = {material_name(a): m.name for m in known.values() for a in m.aliases}
    return name if name in known else by_alias.get(name, name)


def load_materials(path: Path) -> Sheet:
    return load_sheet(path, Reading(), COLUMNS)


def read_materials(sheet: Sheet, known: Mapping[str, Material]) -> list[Material]:
    path, rows = sheet.path, _rows(sheet)
    names = _names({row: cells.get("material", "") for row, cells in rows.items()}, known)
    problems, materials = [], {}
    for row, cells in rows.items():
        name = names[row]
        faults = list(_faults(name, cells, known))
        if name in materials:
            faults.append(f"column material: '{cells['material']}' is listed twice.")
        problems += [f"row {row}, {fault}" for fault in faults]
        if not faults:
            materials[name] = _material(name, cells, known.get(name), path)
    if problems:
        raise InputError(path, *problems)
    return list(materials.values())


def read_figure(figure: str, text: str) -> float:
    """Read one typed field as a cell of the file is read, or raise a CellError."""
    value = read_number(text, next(column for column in COLUMNS if column.name == figure))
    if complaint := _why_impossible(figure, value):
        raise CellError(complaint)
    return value


def unread_headers(sheet: Sheet) -> list[str]:
    return [sheet.headers[position] for position in _match(sheet)[0].unused]


def _match(sheet: Sheet) -> tuple[Match, dict[str, float]]:
    """Take the units off the headers of prices and CO2 factors, and return them as factors."""
    headers, factors = list(sheet.headers), {}
    for name, (short, telltale) in RATES.items():
        for position, header in enumerate(sheet.headers):
            if re.search(telltale, plain(header)):
                headers[position], factors[name] = short, _per_kg(header, sheet)
    named = {name: [RATES[name][0]] for name in factors}
    match = match_headers(headers, COLUMNS, named)
    check_absent(match, COLUMNS, named)
    return match, factors


def _rows(sheet: Sheet) -> dict[object, dict[str, Any]]:
    """Return the cells of each row that are not blank."""
    match, factors = _match(sheet)
    table = read_columns(replace(sheet, headers=match.headers), match, COLUMNS, Reading())
    # The advice is about a study's settings, which do not apply to this file.
    problems = [str(replace(problem, advice="")) for problem in table.problems + table.bad_cells]
    if problems:
        raise InputError(sheet.path, *problems)
    values = table.values.assign(**{name: table.values[name] * factors[name] for name in factors})
    return {row: dict(cells.dropna()) for row, cells in values.iterrows()}


def _per_kg(header: str, sheet: Sheet) -> float:
    """Return what turns a price or a CO2 factor, in the header's unit, into one per kg."""
    text = plain(header).replace("_", " ")
    per = re.search(r"(?:/|\bper\b) ?(\w+)", text)
    if not per:
        return 1
    above, below = text[: per.start()], per[1]
    if below not in KG_IN:
        problem = f"'{header}' is per {below}. Give it per {', '.join(KG_IN)}."
        raise InputError(sheet.path, problem)
    mass = re.search(r"\b(g|t|lb)(?= ?co2|\W*$)", above)
    return ({"g": 1e-3} | KG_IN)[mass[1] if mass else "kg"] / KG_IN[below]


def _names(typed: dict[object, str], known: Mapping[str, Material]) -> dict[object, str]:
    """Read "GGBS" as the slag, unless another row could be the slag too."""
    own = {row: material_name(text) for row, text in typed.items()}
    meant = {row: meant_material(text, known) for row, text in typed.items()}
    claims = list(meant.values())
    return {row: name if claims.count(name) == 1 else own[row] for row, name in meant.items()}


def _faults(name: str, cells: dict[str, Any], known: Mapping[str, Material]) -> Iterator[str]:
    if not name:
        yield "column material: the material has no name."
        return
    role = material_name(cells.get("role", ""))
    if role and role not in list(MaterialRole):
        yield f"column role: '{cells['role']}' is none of {', '.join(MaterialRole)}."
    elif role and name in FIXED_ROLES and role != known[name].role:
        yield f"column role: the role of {name} is always {known[name].role}."
    if name not in known and not (role and "density_kg_m3" in cells):
        yield (
            f"column material: '{cells['material']}' is new, so it needs `role` and "
            f"`density_kg_m3`.{nearest(name, known)}"
        )
    for figure in POSSIBLE:
        if figure in cells and (complaint := _why_impossible(figure, cells[figure])):
            yield f"column {figure}: {cells[figure]:g} {complaint}."


def _why_impossible(figure: str, value: float) -> str:
    low, high, unit = POSSIBLE[figure]
    return f"is not possible in {unit}" if value < low or value > high else ""


def _material(name: str, cells: dict[str, Any], old: Material | None, path: Path) -> Material:
    given = {figure: cells[figure] for figure in POSSIBLE if figure in cells}
    # A figure that is copied from the built-in table is no less an assumption.
    given = {
        figure: value for figure, value in given.items() if value != getattr(old, figure, None)
    }
    fields = old.model_dump() if old else {"name": name, "label": cells["material"], "assumed": ()}
    if "role" in cells:
        fields["role"] = material_name(cells["role"])
    fields["assumed"] = tuple(figure for figure in fields["assumed"] if figure not in given)
    if ("co2_kg_per_kg" in given and not fields["assumed"]) or old is None:
        fields["source"] = cells.get("source", path.name)
    return Material.model_validate(fields | given)
