"""Importers for public compilations that are not one table.

Each has `load(preparation, log)`, which returns the table and a sheet of each file that it read.
"""
