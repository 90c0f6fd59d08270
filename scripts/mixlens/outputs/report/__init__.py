"""The report of a study: its answers in words, then every figure and table, then the methods."""
