"""The figures of the catalogue. They read tables, and never fit a model."""
