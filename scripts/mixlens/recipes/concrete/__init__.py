"""Any concrete, mortar or UHPC: several properties at several ages, from the whole mix."""

from functools import lru_cache

from mixlens.mix.materials import Materials
from mixlens.recipes import Recipe
from mixlens.recipes.concrete.columns import columns
from mixlens.recipes.concrete.features import PROPERTIES, features


@lru_cache(8)
def for_materials(materials: Materials) -> Recipe:
    return Recipe(
        name="concrete",
        paper="",
        columns=columns(materials),
        measured=PROPERTIES[0].measured,
        inputs=features(materials),
        target=PROPERTIES[0].target,
        properties=PROPERTIES,
        for_materials=for_materials,
        models=("lightgbm",),
        defaults={"split": {"test_share": 0}, "tuning": {"search": "none"}},
        not_in_form=("fiber_kg_m3", "second_fiber_kg_m3"),
    )


RECIPE = for_materials(Materials())
