"""The page that Streamlit runs. Its arguments are the results folder and the workbench folder."""

import sys
from pathlib import Path

from mixlens.app.frame import show

show(*map(Path, sys.argv[1:]))
