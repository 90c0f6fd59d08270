"""Write the simulated tables and the blank templates into a folder."""

import sys
from pathlib import Path

from mixlens.recipes import get_recipe
from mixlens.simulate import ash, concrete, uhpc

folder = Path(sys.argv[1])
(folder / "templates").mkdir(parents=True, exist_ok=True)
for name, simulation in (("uhpc", uhpc), ("ash", ash), ("concrete", concrete)):
    simulation.simulate().to_csv(folder / f"{name}_demo.csv", index=False, float_format="%.10g")
for name in ("uhpc", "scm", "concrete"):
    header = ",".join(column.name for column in get_recipe(name).columns if not column.is_rare)
    (folder / "templates" / f"{name}.csv").write_text(header + "\n", encoding="utf-8")
