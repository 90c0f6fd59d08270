"""Importers for public compilations that are not one table. Each has `load(study, log)`."""
