"""Changes to the saved materials. None is saved that would leave the file unreadable."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mixlens.app.text import as_typed
from mixlens.app.workspace import Row, SavedSheet, as_table, filled
from mixlens.errors import InputError
from mixlens.mix.materials import Materials
from mixlens.mix.materials_file import meant_material, read_figure, read_materials
from mixlens.predict import Predictor
from mixlens.sheet.headers import match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import CellError

MATERIAL, ROLE, DENSITY = "material", "role", "density_kg_m3"
COLUMNS = (MATERIAL, ROLE, DENSITY, "co2_kg_per_kg", "price_per_kg")


def by_material(rows: list[Row], materials: Materials) -> dict[str, Row]:
    return {meant_material(row.get(MATERIAL, ""), materials): row for row in rows}


@dataclass(frozen=True)
class MaterialSheet:
    saved: SavedSheet
    trained: Predictor

    def as_saved(self, name: str, figure: str, text: str) -> str:
        """Return a typed figure as it is saved, or raise a CellError."""
        number = as_typed(read_figure(figure, text))
        if figure == DENSITY and not number and name not in self.trained.materials:
            raise CellError("is no density, which a material of your own needs")
        return number

    def set_figure(self, name: str, figure: str, text: str) -> None:
        with self._change() as rows:
            row = self._row(rows, name)
            row[figure] = self.as_saved(name, figure, text)
            if len(filled(row)) == 1:
                row.clear()

    def add(self, label: str, role: str, density: str) -> None:
        """List a material, so that a mix may hold it. A known one keeps its role and density."""
        known = self.trained.materials
        name = meant_material(label, known)
        if name in known:
            cells = {ROLE: str(known[name].role)}
        elif not name or match_headers([name], self.trained.layout.columns, {}).positions:
            raise InputError("material", f"'{label}' cannot name a material. Choose another name.")
        elif not density.strip():
            raise InputError("density", "give the material's density.")
        else:
            try:
                density = self.as_saved(name, DENSITY, density)
            except CellError as error:
                raise InputError("density", f"'{density}' {error}.") from None
            cells = {MATERIAL: label, ROLE: role, DENSITY: density}
        with self._change() as rows:
            self._row(rows, name).update(cells)

    def remove(self, name: str) -> None:
        with self._change() as rows:
            self._row(rows, name).clear()

    def _row(self, rows: list[Row], name: str) -> Row:
        row = by_material(rows, self.trained.materials).get(name)
        if row is None:
            rows.append(row := {MATERIAL: name})
        return row

    @contextmanager
    def _change(self) -> Iterator[list[Row]]:
        with self.saved.change(COLUMNS) as rows:
            yield rows
            if left := [row for row in rows if row]:
                sheet = Sheet.of(self.saved.path, as_table(left, COLUMNS).rename(lambda i: i + 2))
                read_materials(sheet, self.trained.materials)
