"""A new project, with a study drafted from what a sheet holds."""
