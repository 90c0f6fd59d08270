"""The steps of the engineer's path. Each module has a `show(bench)`."""
