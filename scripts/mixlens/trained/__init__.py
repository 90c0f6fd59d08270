"""A trained model: its file, its domain, and the mixes that it is asked about."""
