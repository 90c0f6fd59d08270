"""Write the simulated tables and the blank templates into a folder."""

import sys
from pathlib import Path

from mixlens.recipes import get_recipe
from mixlens.simulate import ash, uhpc

folder = Path(sys.argv[1])
(folder / "templates").mkdir(parents=True, exist_ok=True)
for name, table in (("uhpc_demo", uhpc.simulate()), ("ash_demo", ash.simulate())):
    table.to_csv(folder / f"{name}.csv", index=False, float_format="%.10g")
for name in ("uhpc", "scm"):
    header = ",".join(column.name for column in get_recipe(name).columns)
    (folder / "templates" / f"{name}.csv").write_text(header + "\n", encoding="utf-8")
