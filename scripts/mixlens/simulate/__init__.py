"""Seeded generators of the simulated tables. `python -m mixlens.simulate data` rewrites them."""
