"""What the data and the models say: drivers, limits and formulas."""
