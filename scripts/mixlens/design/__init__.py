"""Which mix to batch, and which mixes to cast."""
