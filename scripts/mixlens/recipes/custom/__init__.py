"""Any target from any columns, under the UHPC paper's protocol. The study names the columns."""

from dataclasses import replace

from mixlens.core.schema import Feature
from mixlens.recipes import uhpc

RECIPE = replace(
    uhpc.RECIPE,
    name="custom",
    columns=(),
    measured="",
    inputs=(),
    target=Feature(""),
    extras=(),
    defaults={},
    lever=None,
    not_in_form=(),
    level_names={},
)
