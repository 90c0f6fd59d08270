"""A project folder: its config, and the files that each study has."""
