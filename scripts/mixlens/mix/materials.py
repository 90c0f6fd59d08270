"""The materials that a study knows: the built-in ones, with the user's on top."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mixlens.core.settings.material import Material, MaterialRole
from mixlens.core.settings.preparation import Preparation
from mixlens.mix.built_in import BUILT_IN

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Material", "MaterialRole", "Materials", "materials_of"]

TABLE_COLUMNS = ("role", "density_kg_m3", "co2_kg_per_kg", "price_per_kg", "source", "label")


class Materials(Mapping[str, Material]):
    """Materials by name. Of two with one name, the later one counts."""

    def __init__(self, materials: Iterable[Material] = BUILT_IN) -> None:
        self._by_name = {material.name: material for material in materials}

    def __getitem__(self, name: str) -> Material:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __hash__(self) -> int:
        return hash(tuple(self._by_name.values()))

    def named(self, *roles: MaterialRole) -> list[str]:
        return [name for name, material in self._by_name.items() if material.role in roles]

    def updated(self, materials: Iterable[Material]) -> Self:
        return type(self)([*self.values(), *materials])

    def with_file(self, path: str | Path) -> Self:
        """Add and override by a user's table, in which a blank cell keeps the known value."""
        # Not at the top: checking a config should not wait for pandas.
        from mixlens.mix.materials_file import load_materials, read_materials

        return self.updated(read_materials(load_materials(Path(path)), self))

    def table(self) -> "pd.DataFrame":
        """Return the columns of a materials file, and each material's `label`."""
        import pandas as pd

        rows = [material.model_dump(mode="json") for material in self.values()]
        table = pd.DataFrame(rows).rename(columns={"name": "material"})
        figures = {"co2_kg_per_kg": float, "price_per_kg": float}
        return table[["material", *TABLE_COLUMNS]].astype(figures)


def materials_of(preparation: Preparation) -> Materials:
    """A prepared study carries its table, so that no later change to a file or a default acts."""
    if preparation.material_table:
        return Materials(preparation.material_table)
    return Materials().with_file(preparation.materials) if preparation.materials else Materials()
