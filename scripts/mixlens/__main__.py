"""`python -m mixlens` is the `mixlens` command."""

from mixlens.cli import main

raise SystemExit(main())
